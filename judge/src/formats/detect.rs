//! Which reader a folder or a file needs.

use super::messages::near_miss;
use super::paths::present;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Native,
    Kattis,
    Polygon,
    LibraryChecker,
    Task,
    Zip,
    Plain,
}

/// The file that marks each kind of package, in order of priority.
pub const MANIFESTS: [(&str, Layout); 6] = [
    ("problem.toml", Layout::Native),
    ("problem.yaml", Layout::Kattis),
    ("problem.xml", Layout::Polygon),
    ("domjudge-problem.ini", Layout::Kattis),
    ("task.yaml.orig", Layout::Task),
    ("task.yaml", Layout::Task),
];

/// The manifests of formats that are not read.
const OTHER_FORMATS: [(&str, &str); 3] =
    [("task.toml", "task-maker"), ("problem.json", "TPS"), ("problem.rbx.yml", "rbx")];

/// The format that a file of this name is the manifest of, if that format is not read.
pub fn other_format(name: &str) -> Option<&'static str> {
    OTHER_FORMATS.iter().find(|(manifest, _)| *manifest == name).map(|(_, format)| *format)
}

/// The manifest that this name is, or is a slip for.
pub fn intended_manifest(name: &str) -> Option<&'static str> {
    // That is a contest's list of problems.
    near_miss(name, &MANIFESTS.map(|(name, _)| name)).filter(|_| name != "problems.yaml")
}

/// The file that stands for a whole package.
pub fn manifest_in(folder: &Path) -> Option<PathBuf> {
    MANIFESTS.iter().map(|(name, _)| folder.join(name)).find(|path| present(path))
}

impl Layout {
    pub fn of(path: &Path) -> Self {
        let has = |names: &[&str]| names.iter().any(|name| present(&path.join(name)));
        if path.is_file() {
            Self::Zip
        } else if let Some((_, format)) = MANIFESTS.iter().find(|(name, _)| has(&[name])) {
            *format
        } else if has(&["info.toml"]) && has(&["gen", "sol"]) {
            // The name alone is too common.
            Self::LibraryChecker
        } else if has(&["data/secret", "data/sample"])
            && has(&["problem_statement", "submissions", "output_validators", "output_validator", ".timelimit"])
        {
            Self::Kattis
        } else {
            Self::Plain
        }
    }
}
