//! What a command tells its observer while it works.

use super::{CaseResult, Severity};
use serde::Serialize;

/// An event is sent from any thread. Those with results are made only for an observer that wants them.
#[derive(Clone, Debug)]
pub enum Event {
    /// This many steps were added to the total.
    Planned(u64),
    Finished {
        failed: bool,
    },
    /// The current activity, in a few words.
    Status(String),
    /// These cases are about to be judged.
    Loaded(Box<CaseList>),
    /// A case has a verdict that grading will not change.
    Judged {
        problem: String,
        program: String,
        result: Box<CaseResult>,
    },
    /// All that is known to be wrong at a line of this program's sources.
    Diagnosed {
        program: String,
        diagnostics: Vec<Diagnostic>,
    },
}

/// A compile error, a compiler's warning or a crash, in one of the user's files.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Diagnostic {
    pub severity: Severity,
    pub path: String,
    /// It is counted from 1, and is `None` for an error of the whole program, such as the linker's.
    pub line: Option<u64>,
    pub message: String,
}

/// The cases of a problem, with the files in which the user can edit them.
#[derive(Clone, Debug, Serialize)]
pub struct CaseList {
    pub problem: String,
    pub title: Option<String>,
    pub cases: Vec<ListedCase>,
    /// The files in which other tools keep some of the cases.
    pub saved_in: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct ListedCase {
    pub name: String,
    /// The arguments of `judge run` that select it.
    pub select: Vec<String>,
    /// It is `None` if the input has no file of its own, and so is `answer`.
    pub input: Option<String>,
    pub answer: Option<String>,
    /// The file that would be its answer, if it has none.
    pub new_answer: Option<String>,
}

/// What an editor has to know of a solution before it starts a search.
#[derive(Clone, Debug, Serialize)]
pub struct SolutionFacts {
    pub language: String,
    /// The trusted solution that a search uses if none is named.
    pub trusted: Option<String>,
    /// The other solutions in its folder.
    pub others: Vec<String>,
    /// Nothing but the cases says what a legal input is, and a pasted statement would be used.
    pub wants_statement: bool,
}
