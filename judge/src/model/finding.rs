use super::{Code, Diff, Severity};
use serde::{Deserialize, Serialize};
use std::path::Path;

/// An error, a warning or a note about a problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub severity: Severity,
    pub code: Code,
    pub problem: String,
    /// The file at fault.
    pub path: String,
    pub line: Option<u64>,
    pub message: String,
    #[serde(rename = "mend", default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
}

impl Finding {
    /// A finding with the default severity and help of its code.
    pub fn new(code: Code, problem: &str, path: &Path, message: impl Into<String>) -> Self {
        Self {
            severity: code.severity(),
            help: code.help().map(str::to_owned),
            code,
            problem: problem.to_owned(),
            path: path.display().to_string(),
            line: None,
            message: message.into(),
            diff: None,
        }
    }

    pub fn at_line(self, line: Option<u64>) -> Self {
        Self { line, ..self }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub fn with_diff(self, diff: Option<Diff>) -> Self {
        Self { diff, ..self }
    }
}

/// A check that could not be performed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NotChecked {
    pub problem: String,
    pub what: String,
    pub why: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<NotCheckedKind>,
}

/// The kinds of `NotChecked` that matter to the exit status or to a problem's state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum NotCheckedKind {
    /// The whole problem could not be read, judged or searched.
    Problem,
    /// The checker or the interactor failed on the output of some mutants, or there is none and one is needed.
    Mutants,
    /// The work that belongs to other shards.
    OtherShards,
    /// Work that the command has yet to do. No finished report has this.
    Pending,
}

impl NotChecked {
    pub fn new(problem: &str, what: impl Into<String>, why: impl Into<String>) -> Self {
        Self { problem: problem.to_owned(), what: what.into(), why: why.into(), kind: None }
    }

    pub fn whole_problem(problem: &str, why: &dyn std::fmt::Display) -> Self {
        Self::new(problem, "the problem", why.to_string()).with_kind(NotCheckedKind::Problem)
    }

    pub fn with_kind(self, kind: NotCheckedKind) -> Self {
        Self { kind: Some(kind), ..self }
    }
}
