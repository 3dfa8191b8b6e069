//! Which reader a folder or a file needs.

use super::paths::present;
use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Native,
    Kattis,
    Polygon,
    Zip,
    Plain,
}

/// The file that marks each kind of package, in order of priority.
pub const MANIFESTS: [(&str, Layout); 4] = [
    ("problem.toml", Layout::Native),
    ("problem.yaml", Layout::Kattis),
    ("problem.xml", Layout::Polygon),
    ("domjudge-problem.ini", Layout::Kattis),
];

impl Layout {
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
