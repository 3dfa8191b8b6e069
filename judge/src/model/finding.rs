use serde::{Deserialize, Serialize};
use std::path::Path;

use super::Diff;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Error,
    /// Sets the exit status only with `--strict`.
    Warning,
    /// Never sets the exit status.
    Note,
}

/// Something about a problem that its user should know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub severity: Severity,
    /// Stable and kebab-case, such as `invalid-input`.
    pub code: String,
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
    // The codes that decide an exit status, or where a finding is shown.
    pub const UNREADABLE_PROBLEM: &str = "unreadable-problem";
    pub const NO_CASES: &str = "no-cases";
    pub const JUDGE_ERROR: &str = "judge-error";
    pub const COUNTEREXAMPLE: &str = "counterexample";
    pub const PROVEN_GAP: &str = "proven-gap";

    pub fn new(severity: Severity, code: &str, problem: &str, path: &Path, message: impl Into<String>) -> Self {
        Self {
            severity,
            code: code.to_owned(),
            problem: problem.to_owned(),
            path: path.display().to_string(),
            line: None,
            message: message.into(),
            help: None,
            diff: None,
        }
    }

    pub fn at_line(self, line: Option<u64>) -> Self {
        Self { line, ..self }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

/// A check that was due and could not be made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NotChecked {
    pub problem: String,
    pub what: String,
    pub why: String,
}
