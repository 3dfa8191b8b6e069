//! Shrinks a case: the edits come from `inputs::shrink`, and this validates and tries them in parallel.

use super::case::NewCase;
use super::error::SearchError;
use super::jury::Jury;
use super::parallel;
use crate::inputs::{self, Budget, Guide};
use crate::model::Event;
use std::sync::Arc;

pub struct Shrunk<T> {
    /// What `still_fails` gave for the simplest edit, or `None` if no edit fails.
    pub simplest: Option<T>,
    /// Whether every edit was tried before the deadline.
    pub is_complete: bool,
}

/// Looks for the simplest legal edit of `case` for which `still_fails` gives a value. That gets the edits without answers.
pub fn shrink<T: Send>(
    jury: &Jury,
    case: &NewCase,
    guide: &Guide,
    budget: Budget,
    still_fails: impl Fn(NewCase) -> Result<Option<T>, SearchError> + Sync,
) -> Result<Shrunk<T>, SearchError> {
    let try_edit = |input: &Arc<[u8]>| {
        // A smaller input may belong to another subtask, but that must judge outputs in the same way.
        let cases = jury.admit(input)?.unwrap_or_default();
        match cases.into_iter().find(|edited| edited.subtask.is_judged_like(&case.subtask)) {
            Some(edited) => still_fails(edited),
            None => Ok(None),
        }
    };
    let mut simplest = None;
    let is_complete = inputs::shrink(case.input.clone(), guide, jury.engine.jobs(), budget, |edits| {
        let Some((index, failure)) = parallel::first(jury.engine, edits, budget.deadline, try_edit)? else {
            return Ok::<_, SearchError>(None);
        };
        jury.engine.observe(Event::Status(format!("shrinking: {} bytes left", edits[index].len())));
        simplest = Some(failure);
        Ok(Some(index))
    })?;
    Ok(Shrunk { simplest, is_complete })
}
