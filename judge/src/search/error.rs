//! Why a search cannot go on.

use crate::error::Error;
use crate::model::{Code, Finding, Problem, Source};

#[derive(Debug)]
pub enum SearchError {
    /// The judge could not do its job.
    Judge(Error),
    /// A program that the search relies on is at fault.
    Stopped(Box<Finding>),
}

impl From<Error> for SearchError {
    fn from(error: Error) -> Self {
        Self::Judge(error)
    }
}

impl SearchError {
    /// The problem lacks something, or is of a kind that cannot be searched. `why` follows its name.
    pub fn unsupported(problem: &Problem, why: &str) -> Self {
        Error::Usage(format!("{} {why}", problem.name)).into()
    }

    pub fn stopped(problem: &Problem, culprit: &Source, message: String) -> Self {
        Self::Stopped(Box::new(problem.finding(Code::SearchStopped, &culprit.path(), message)))
    }
}
