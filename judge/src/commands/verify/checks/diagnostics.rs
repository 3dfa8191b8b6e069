//! Collects the findings of one problem, and what could not be checked.

use crate::judging::compare::clip;
use crate::model::{Code, Data, Finding, NotChecked, Problem, Report, Severity, TestCase, Workflow};
use std::path::{Path, PathBuf};

/// `verify` has no `--lang`, so the advice of `BuildError::UnknownLanguage` does not apply.
pub const UNKNOWN_LANGUAGE: &str =
    "its language is not known; `judge doctor` lists the languages, and judge.toml can add one";

pub struct Diagnostics<'a> {
    pub problem: &'a Problem,
    pub report: Report,
}

impl<'a> Diagnostics<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self { problem, report: Report { problems: vec![problem.summary()], ..Report::new(Workflow::Verify) } }
    }

    pub fn add(&mut self, finding: Finding) {
        self.report.findings.push(finding);
    }

    pub fn has(&self, code: &Code) -> bool {
        self.report.findings.iter().any(|finding| finding.code == *code)
    }

    pub fn has_error_at(&self, path: &Path) -> bool {
        let shown = self.problem.paths.shown(path);
        self.report
            .findings
            .iter()
            .any(|finding| finding.severity == Severity::Error && Path::new(&finding.path) == shown)
    }

    pub fn skip(&mut self, what: impl Into<String>, why: impl Into<String>) {
        self.report.not_checked.push(NotChecked::new(&self.problem.name, what, why));
    }
}

/// A generated input has no file that its author knows, so the case's name stands for it.
pub fn file_of(problem: &Problem, case: &TestCase, data: &Data) -> PathBuf {
    data.path().cloned().unwrap_or_else(|| problem.paths.data.join(&case.name))
}

pub fn input_of(problem: &Problem, case: &TestCase) -> PathBuf {
    file_of(problem, case, &case.input)
}

/// The first line of a compiler's message that names an error.
pub fn first_error(message: &str) -> String {
    let mut lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.clone().find(|line| line.to_lowercase().contains("error")).or_else(|| lines.next());
    clip(line.unwrap_or("no message"), 300)
}
