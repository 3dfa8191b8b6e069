use super::paths::present;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Native,
    Kattis,
    Polygon,
    Zip,
    Plain,
}

/// The file that marks each kind of package, strongest first.
pub const MANIFESTS: [(&str, Format); 4] = [
    ("problem.toml", Format::Native),
    ("problem.yaml", Format::Kattis),
    ("problem.xml", Format::Polygon),
    ("domjudge-problem.ini", Format::Kattis),
];

impl Format {
    pub fn of(path: &Path) -> Self {
        let has = |names: &[&str]| names.iter().any(|name| present(&path.join(name)));
        if path.is_file() {
            Self::Zip
        } else if let Some((_, format)) = MANIFESTS.iter().find(|(name, _)| has(&[name])) {
            *format
        } else if has(&["data/secret", "data/sample"])
            && has(&["problem_statement", "submissions", "output_validators", "output_validator", ".timelimit"])
        {
            Self::Kattis
        } else {
            Self::Plain
        }
    }
}
