//! A new input that an unmutated program fails.

use crate::exec::compile::Program;
use crate::inputs::Budget;
use crate::model::{CaseResult, Verdict};
use crate::search::{self, InputSpace, Jury, NewCase, Patience, SearchError};
use std::sync::Arc;

#[derive(Clone)]
pub struct Failure {
    pub case: NewCase,
    pub result: CaseResult,
}

impl Failure {
    /// A timeout is left as it is, since each of its edits takes too long.
    pub fn is_worth_shrinking(&self) -> bool {
        self.result.verdict != Verdict::TimeLimit
    }

    /// The same verdict of `program` on a simpler input, which has an answer if this one has.
    pub fn shrunk(
        &self,
        program: &Arc<Program>,
        jury: &Jury,
        space: &InputSpace,
        budget: Budget,
    ) -> Result<Option<Self>, SearchError> {
        let Some(guide) = space.guide_for_shrinking(&self.case.input) else { return Ok(None) };
        let shrunk = search::shrink(jury, &self.case, &guide, budget, |edited| {
            let case = jury.solve(edited, Patience::Short)?.case;
            if self.case.answer.is_some() && case.answer.is_none() {
                return Ok(None);
            }
            let result = jury.judge(program, &case)?;
            Ok((result.verdict == self.result.verdict).then_some(Self { case, result }))
        })?;
        Ok(shrunk.simplest)
    }
}
