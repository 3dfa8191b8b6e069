//! What a draft of the input spec learns from a problem, besides its cases.

use super::{ProblemContext, ValidationMode};
use crate::error::Error;
use crate::inputs::draft::Oracle;
use crate::judging::case::Content;
use crate::model::{CaseSettings, Event};
use std::time::Instant;

impl ProblemContext<'_> {
    /// Lets `learn` ask the validator programs until the deadline. An input is legal if any of `subtasks` allows it.
    pub fn ask_validators<T>(
        &self,
        subtasks: &[&CaseSettings],
        deadline: Instant,
        learn: impl FnOnce(Oracle) -> T,
    ) -> Result<T, Error> {
        let (mut asked, mut failure) = (0, None);
        let mut ask = |input: &[u8]| {
            if failure.is_some() || Instant::now() >= deadline {
                return None;
            }
            asked += 1;
            self.engine.observe(Event::Status(format!("asking the validator: {asked} inputs")));
            self.is_legal(input, subtasks).unwrap_or_else(|error| {
                failure = Some(error);
                None
            })
        };
        let learnt = learn(&mut ask);
        failure.map_or(self.engine.check_cancelled(), Err)?;
        Ok(learnt)
    }

    /// `None` if a validator gave no verdict, as when it ran out of time.
    fn is_legal(&self, input: &[u8], subtasks: &[&CaseSettings]) -> Result<Option<bool>, Error> {
        let mut verdict = Some(false);
        for settings in subtasks {
            match self.validate(&mut Content::of_bytes(input), settings, ValidationMode::Probe)? {
                None => return Ok(Some(true)),
                Some(rejection) if rejection.is_about_the_input() => {}
                Some(_) => verdict = None,
            }
        }
        Ok(verdict)
    }
}
