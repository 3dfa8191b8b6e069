use serde::{Deserialize, Serialize};
use std::fmt;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Verdict {
    #[serde(rename = "AC")]
    Accepted,
    #[serde(rename = "WA")]
    WrongAnswer,
    #[serde(rename = "TLE")]
    TimeLimit,
    #[serde(rename = "MLE")]
    MemoryLimit,
    #[serde(rename = "OLE")]
    OutputLimit,
    #[serde(rename = "RTE")]
    RuntimeError,
    #[serde(rename = "CE")]
    CompileError,
    /// A checker, an interactor or the judge itself failed.
    #[serde(rename = "JE")]
    JudgeError,
    /// The program ran, but there was nothing to check its output with.
    #[serde(rename = "UNCHECKED")]
    Unchecked,
    #[default]
    #[serde(rename = "SKIPPED")]
    Skipped,
}

impl Verdict {
    pub fn code(self) -> &'static str {
        match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RTE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::Unchecked => "UNCHECKED",
            Self::Skipped => "SKIPPED",
        }
    }

    /// Whether the program failed, or judging it did.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Unchecked | Self::Skipped)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}

/// The reason for a verdict that has several possible reasons. Code must check this, never the message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cause {
    /// `RTE`: a signal killed the program.
    Signal,
    /// `TLE`: it exceeded the limit on elapsed time, but not the one on CPU time.
    Waiting,
    /// `TLE`: it kept asking until the interactor ran out of time.
    Endless,
    /// `JE`: this checker failed or does not compile. The index is in `Kind::checkers`.
    Checker(usize),
    /// `JE`: the interactor failed or does not compile.
    Interactor,
    /// `JE`: the checker or the interactor gave points that are invalid for the case.
    Points,
    /// `JE`: the package's grader failed.
    Grader,
    /// `JE`: the judge or the machine failed.
    Judge,
    /// `UNCHECKED`: the output differs from the answer, and the statement says that several are right.
    SeveralAnswers,
    /// `SKIPPED`: the language of the program, or of its checker, is not known.
    UnknownLanguage,
}

impl Cause {
    /// Whether a timeout with this cause would also happen on a faster machine.
    pub fn is_not_slowness(self) -> bool {
        matches!(self, Self::Waiting | Self::Endless)
    }
}
