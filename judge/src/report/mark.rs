//! What stands for a result in a report: its verdict, unless it has passed with only some of the points.

use crate::judging::scoring::{is_partial, is_perfect};
use crate::model::{CaseResult, Run, Verdict};
use std::fmt;

/// In the order of `Verdict`, with a partial pass right after a full one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    pub verdict: Verdict,
    pub is_partial: bool,
}

impl Mark {
    pub fn of_case(run: &Run, case: &CaseResult) -> Self {
        Self { verdict: case.verdict, is_partial: is_partial(run, case) }
    }

    pub fn of_run(run: &Run) -> Self {
        Self { verdict: run.verdict, is_partial: run.verdict == Verdict::Accepted && !is_perfect(run) }
    }

    /// The first failure, or else the furthest from a full pass.
    pub fn worst(marks: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        marks.clone().find(|mark| mark.verdict.is_failure()).or_else(|| marks.max())
    }

    pub fn is_full_pass(self) -> bool {
        self.verdict == Verdict::Accepted && !self.is_partial
    }

    pub fn code(self) -> &'static str {
        if self.is_partial { "PARTIAL" } else { self.verdict.code() }
    }

    /// As one character.
    pub fn letter(self) -> &'static str {
        match self.verdict {
            _ if self.is_full_pass() => "·",
            Verdict::Unchecked => "?",
            Verdict::Skipped => "-",
            _ => &self.code()[..1],
        }
    }
}

impl From<Verdict> for Mark {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, is_partial: false }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
