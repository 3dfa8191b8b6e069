//! Collects the findings of one problem, and what could not be checked.

use crate::judging::compare::clip;
use crate::model::{Code, Finding, NotChecked, Problem, Report, Severity, Workflow};
use std::path::Path;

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

/// The first line of a compiler's message that names an error.
pub fn first_error(message: &str) -> String {
    let mut lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
    let line = lines.clone().find(|line| line.to_lowercase().contains("error")).or_else(|| lines.next());
    clip(line.unwrap_or("no message"), 300)
}
