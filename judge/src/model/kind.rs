//! How a problem's outputs are judged.

use super::{Cause, CheckerSpec, Source};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Kind {
    /// The output is compared with the answer, by the case's `Comparison`.
    #[default]
    Compared,
    /// Every checker must accept the output. There is at least one.
    Checked(Vec<CheckerSpec>),
    /// The program talks to the interactor. Any checkers then read the file that the interactor wrote.
    Interactive { interactor: Box<CheckerSpec>, checkers: Vec<CheckerSpec> },
    /// The checker or the interactor may write the input of another pass.
    MultiPass { max_passes: u32, each_pass: Box<Kind> },
}

/// Whether a case needs an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnswerUse {
    Required,
    /// A checker decides, and it might not read the answer.
    Optional,
    /// An interactor decides alone. It gets the answer file if there is one, but none can be computed.
    NotComputed,
}

impl Kind {
    pub fn new(checkers: Vec<CheckerSpec>, interactor: Option<CheckerSpec>, max_passes: Option<u32>) -> Self {
        let single = match interactor {
            Some(interactor) => Self::Interactive { interactor: Box::new(interactor), checkers },
            None if checkers.is_empty() => Self::Compared,
            None => Self::Checked(checkers),
        };
        match max_passes {
            Some(max_passes) => Self::MultiPass { max_passes, each_pass: Box::new(single) },
            None => single,
        }
    }

    pub fn checkers(&self) -> &[CheckerSpec] {
        match self {
            Self::Compared => &[],
            Self::Checked(checkers) | Self::Interactive { checkers, .. } => checkers,
            Self::MultiPass { each_pass, .. } => each_pass.checkers(),
        }
    }

    pub fn interactor(&self) -> Option<&CheckerSpec> {
        match self {
            Self::Compared | Self::Checked(_) => None,
            Self::Interactive { interactor, .. } => Some(interactor),
            Self::MultiPass { each_pass, .. } => each_pass.interactor(),
        }
    }

    pub fn max_passes(&self) -> Option<u32> {
        if let Self::MultiPass { max_passes, .. } = self { Some(*max_passes) } else { None }
    }

    /// The interactor and the checkers, in the order in which they run.
    pub fn programs(&self) -> impl DoubleEndedIterator<Item = &CheckerSpec> {
        self.interactor().into_iter().chain(self.checkers())
    }

    /// The checker or interactor that runs last.
    pub fn final_checker(&self) -> Option<&Source> {
        self.programs().next_back().map(|checker| &checker.source)
    }

    /// The checker or interactor that is responsible for a `JE` with this cause.
    pub fn program_for(&self, cause: Cause) -> Option<&Source> {
        match cause {
            Cause::Checker(index) => self.checkers().get(index).map(|checker| &checker.source),
            Cause::Interactor => self.interactor().map(|interactor| &interactor.source),
            Cause::Points => self.final_checker(),
            _ => None,
        }
    }

    pub fn is_compared(&self) -> bool {
        matches!(self, Self::Compared)
    }

    /// Whether a stored output can be checked without running the program that wrote it.
    pub fn checks_output_files(&self) -> bool {
        matches!(self, Self::Compared | Self::Checked(_))
    }

    pub fn answer_use(&self) -> AnswerUse {
        match self {
            Self::Compared => AnswerUse::Required,
            Self::Interactive { checkers, .. } if checkers.is_empty() => AnswerUse::NotComputed,
            Self::Checked(_) | Self::Interactive { .. } => AnswerUse::Optional,
            Self::MultiPass { each_pass, .. } => each_pass.answer_use(),
        }
    }
}
