//! Compares a stored input with what the package describes now.

use crate::engine::{ProblemContext, Reuse};
use crate::error::Error;
use crate::judging::case::{Content, Normalize};
use crate::model::Data;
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
    pub fn of(context: &ProblemContext<'_>, stored: &Data, described: &Data) -> Result<Self, Error> {
        // How the file was saved, and whether it can be read, are findings of their own.
        let digest = |data: &Data| Content::open(data, Normalize::All)?.0.digest();
        let expected = match described.recipe().map(|it| context.generate_input(it, Reuse::Cached)).transpose()? {
            Some(Ok(output)) => digest(&Data::File(context.engine.save(output)?))?,
            Some(Err(why)) => return Ok(Self::GeneratorFailed(why)),
            None => digest(described)?,
        };
        let is_stale = digest(stored).is_ok_and(|stored| stored != expected);
        Ok(if is_stale { Self::Stale(stored.clone()) } else { Self::Fresh })
    }
}
