//! What the checks of one problem have found, and what they could not look at.

use crate::model::{Data, Finding, NotChecked, Problem, Severity, TestCase};
use std::path::{Path, PathBuf};

pub struct Diagnostics<'a> {
    pub problem: &'a Problem,
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
    /// How many inputs some validator has ruled on.
    pub validated: u64,
}

impl<'a> Diagnostics<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, findings: Vec::new(), not_checked: Vec::new(), validated: 0 }
    }

    /// An empty `mend` is none.
    pub fn add(
        &mut self,
        severity: Severity,
        code: &str,
        path: &Path,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> &mut Finding {
        let finding = Finding::new(severity, code, &self.problem.name, &self.problem.shown(path), message);
        let at = self.findings.len();
        self.findings.push(Finding { help: Some(help.into()).filter(|help| !help.is_empty()), ..finding });
        &mut self.findings[at]
    }

    pub fn skip(&mut self, what: impl Into<String>, why: impl Into<String>) {
        self.not_checked.push(NotChecked { problem: self.problem.name.clone(), what: what.into(), why: why.into() });
    }

    /// A generated case has no file that its author knows, and goes by its name.
    pub fn file_of(&self, case: &TestCase, data: &Data) -> PathBuf {
        let folder = &self.problem.data;
        match data {
            Data::File(path) if path.is_relative() || (folder.is_absolute() && path.starts_with(folder)) => {
                path.clone()
            }
            _ => folder.join(&case.name),
        }
    }

    pub fn input_of(&self, case: &TestCase) -> PathBuf {
        self.file_of(case, &case.input)
    }
}

/// The first line of a compiler's message that names an error.
pub fn gist(message: &str) -> String {
    let mut lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.clone().find(|line| line.to_lowercase().contains("error")).or_else(|| lines.next());
    crate::judging::compare::clip(line.unwrap_or("no message"), 300)
}

/// Why a program cannot be built, without advice that only `run` can take.
pub fn unavailable(why: &str) -> &str {
    let unknown = "its language is not known; `judge doctor` lists the languages, and judge.toml can add one";
    if why.contains("--lang") { unknown } else { why }
}
