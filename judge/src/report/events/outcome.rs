//! What a verdict means for the program, so that no editor has to know the verdicts.

use crate::model::Verdict;
use crate::report::mark::Mark;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    Passed,
    Failed,
    /// It failed on an input that may be illegal.
    Doubtful,
    /// It may be right or wrong: nothing could check it, or the checker failed.
    Undecided,
    Skipped,
}

impl From<Mark> for Outcome {
    fn from(mark: Mark) -> Self {
        match mark.verdict {
            Verdict::Skipped => Self::Skipped,
            Verdict::Unchecked | Verdict::JudgeError => Self::Undecided,
            _ if mark.falls_short() => Self::Failed,
            _ => Self::Passed,
        }
    }
}
