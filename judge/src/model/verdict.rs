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
    /// The program ran, but there was nothing to hold its output against.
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

    /// Whether the program, or the judging of it, went wrong.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Accepted | Self::Unchecked | Self::Skipped)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.code())
    }
}
