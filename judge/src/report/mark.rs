//! What stands for a result in a report: its verdict, unless it has passed with points that may not be all of them.

use crate::judging::scoring::{is_partial, is_perfect};
use crate::model::{CaseResult, Points, Run, Verdict};
use std::fmt;

/// In the order of `Verdict`, with the other passes right after a full one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark {
    pub verdict: Verdict,
    pub credit: Credit,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Credit {
    /// The verdict says all.
    #[default]
    Plain,
    /// It has points, and nothing says how many it could have had.
    Scored,
    Partial,
}

impl Mark {
    pub fn of_case(run: &Run, case: &CaseResult) -> Self {
        let has_open_score =
            matches!(case.points, Some(Points::Score(_))) && case.max_points.or(run.max_score).is_none();
        let credit = match case.verdict {
            _ if is_partial(run, case) => Credit::Partial,
            Verdict::Accepted if has_open_score => Credit::Scored,
            _ => Credit::Plain,
        };
        Self { verdict: case.verdict, credit }
    }

    pub fn of_run(run: &Run) -> Self {
        let credit = match run.verdict {
            Verdict::Accepted if !is_perfect(run) => Credit::Partial,
            Verdict::Accepted if run.cases.iter().any(|case| Self::of_case(run, case).credit == Credit::Scored) => {
                Credit::Scored
            }
            _ => Credit::Plain,
        };
        Self { verdict: run.verdict, credit }
    }

    /// The first failure, or else the furthest from a full pass.
    pub fn worst(marks: impl Iterator<Item = Self> + Clone) -> Option<Self> {
        marks.clone().find(|mark| mark.verdict.is_failure()).or_else(|| marks.max())
    }

    pub fn is_full_pass(self) -> bool {
        self == Verdict::Accepted.into()
    }

    /// Whether it is known to have lost something.
    pub fn falls_short(self) -> bool {
        self.verdict.is_failure() || self.credit == Credit::Partial
    }

    pub fn code(self) -> &'static str {
        match self.credit {
            Credit::Plain => self.verdict.code(),
            Credit::Scored => "SCORED",
            Credit::Partial => "PARTIAL",
        }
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
        Self { verdict, credit: Credit::Plain }
    }
}

impl fmt::Display for Mark {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
