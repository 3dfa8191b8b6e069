//! Whether anything confirms the answers of a problem's right solution.

use crate::model::{Code, Finding, Problem, Source, Submission};

/// A note if there is exactly one right solution. Copies of it, as the reference often is, confirm nothing.
pub fn single_right(problem: &Problem, submissions: &[Submission]) -> Option<Finding> {
    // A contestant's trusted solution is not there to make the answers.
    let is_contestants = problem.paths.beside.is_some() && problem.programs.submissions.is_empty();
    if is_contestants {
        return None;
    }
    let mut right = submissions.iter().filter(|it| it.expectation.is_accepted()).map(|it| &it.source);
    let first = right.next()?;
    let mut message = "is the only right solution, so no other confirms the answers".to_owned();
    for other in right {
        if !is_copy(other, first) {
            return None;
        }
        message += &format!("; {} is a copy of it", other.name);
    }
    Some(problem.finding(Code::SingleSolution, &first.path(), message))
}

/// Two binaries of one project share a path, which is then no plain source.
fn is_copy(source: &Source, original: &Source) -> bool {
    let content = |source: &Source| {
        let path = Some(source.path()).filter(|path| path.is_file() && source.entry.is_none())?;
        std::fs::read(path).ok()
    };
    content(source).is_some_and(|own| Some(own) == content(original))
}
