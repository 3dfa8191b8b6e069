//! Compares a stored case with what its recipe gives now.

use crate::engine::{ProblemContext, Reuse};
use crate::error::Error;
use crate::judging::case::{Content, Normalize};
use crate::model::{Data, Recipe, TestCase};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Freshness {
    /// They are equal, or there is no case to compare.
    #[default]
    Fresh,
    Stale(Data),
    GeneratorFailed(String),
}

impl Freshness {
    pub fn of(context: &ProblemContext<'_>, case: &TestCase, recipe: &Recipe) -> Result<Self, Error> {
        // How the file was saved, and whether it can be read, are findings of their own.
        let digest = |data: &Data| Content::open(data, Normalize::All)?.0.digest();
        let generated = match context.generate(recipe, Reuse::Cached)? {
            Ok(output) => digest(&Data::File(context.engine.save(output)?))?,
            Err(why) => return Ok(Self::GeneratorFailed(why)),
        };
        let is_stale = digest(&case.input).is_ok_and(|stored| stored != generated);
        Ok(if is_stale { Self::Stale(case.input.clone()) } else { Self::Fresh })
    }
}
