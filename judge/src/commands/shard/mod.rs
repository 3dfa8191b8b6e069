//! What `run --shard` and `verify --shard` share: how work is split, and how a shard's work is saved.

mod fingerprint;

pub use fingerprint::Fingerprints;

use crate::error::Error;
use crate::model::{NotChecked, NotCheckedKind, Problem, Report, Shard};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::str::FromStr;

const MAX_SHARDS: usize = 10_000;

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    pub index: usize,
    pub count: usize,
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let share = numbers.map(|(index, count)| Self { index, count }).filter(|share| share.is_valid());
        share.ok_or_else(|| format!("write it like 2/4, with I from 1 to N and N at most {MAX_SHARDS}"))
    }
}

/// A shard's part of one problem.
#[derive(Clone, Copy, Debug)]
pub enum Assignment {
    All,
    Nothing,
    /// Units of work go to the shards in turn. `offset` spreads the first units of different problems.
    Units {
        share: Share,
        offset: usize,
    },
}

impl Assignment {
    pub fn has(self, unit: usize) -> bool {
        match self {
            Self::All => true,
            Self::Nothing => false,
            Self::Units { share, offset } => share.has(offset + unit),
        }
    }
}

impl Share {
    pub fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MAX_SHARDS
    }

    fn has(self, turn: usize) -> bool {
        turn % self.count + 1 == self.index
    }

    /// Marks `report` as this shard's, and adds what merging needs.
    pub fn mark(self, mut report: Report, fingerprints: Fingerprints, work: impl Serialize) -> Result<Report, Error> {
        let Self { index, count } = self;
        let work = checksum(&work).and_then(|checksum| serde_json::to_value(SavedWork { checksum, work }));
        let work = work.map_err(|error| Error::Usage(format!("cannot save the shard: {error}")))?;
        let why = format!("this is shard {index} of {count}; `judge report` merges the shards' --json files");
        let last = report.runs.last().map(|run| &run.problem).or(report.findings.last().map(|it| &it.problem));
        let problem = last.cloned().unwrap_or_else(|| format!("shard {index} of {count}"));
        // So that a shard cannot be mistaken for the whole.
        let rest = NotChecked::new(&problem, "the work of the other shards", why);
        report.not_checked.push(rest.with_kind(NotCheckedKind::OtherShards));
        Ok(Report { shard: Some(Shard { index, count, fingerprints: fingerprints.into_list(), work }), ..report })
    }
}

/// For each problem, the part that this machine does. With no `share`, that is all of it.
pub fn assign(share: Option<Share>, problems: &[&Problem]) -> Vec<Assignment> {
    let Some(share) = share else { return vec![Assignment::All; problems.len()] };
    let mut turns = 0..;
    let assign = |(offset, problem): (usize, &&Problem)| {
        // Machines would derive different limits, and merging cannot run a grader.
        if !problem.time_limit.is_derived() && problem.scoring.grader.is_none() {
            Assignment::Units { share, offset }
        } else if turns.next().is_some_and(|turn| share.has(turn)) {
            Assignment::All
        } else {
            Assignment::Nothing
        }
    };
    problems.iter().enumerate().map(assign).collect()
}

/// The checksum lets merging rely on the indices and lengths in `work`.
#[derive(Serialize, Deserialize)]
struct SavedWork<T> {
    checksum: String,
    work: T,
}

fn checksum(work: &impl Serialize) -> serde_json::Result<String> {
    Ok(blake3::hash(&serde_json::to_vec(work)?).to_string())
}

/// The `work` that `Share::mark` was given.
pub fn work_of<T: Serialize + DeserializeOwned>(shard: &Shard) -> Result<T, String> {
    let saved = SavedWork::<T>::deserialize(&shard.work).map_err(|error| error.to_string())?;
    let is_intact = checksum(&saved.work).is_ok_and(|checksum| checksum == saved.checksum);
    if is_intact { Ok(saved.work) } else { Err("its checksum is wrong".to_owned()) }
}
