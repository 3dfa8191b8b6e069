//! Splits a command's work into shards, and merges their reports into the one that it would have given whole.

mod fingerprint;
mod outline;
mod rules;
mod run;
mod saved;
mod verify;

pub use fingerprint::Fingerprints;
pub use run::RunShard;
pub use saved::merge;
pub use verify::VerifyShard;

use crate::model::{NotChecked, Problem, Report, Shard};
use rules::Rules;
use serde::Serialize;
use std::str::FromStr;

/// What every shard lists as not checked, so that it cannot be taken for the whole.
pub const THE_REST: &str = "what the other shards have";

const MAX_SHARDS: usize = 10_000;

#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Error(String);

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Share {
    index: usize,
    count: usize,
}

impl FromStr for Share {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split_once('/').and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)));
        let share = numbers.map(|(index, count)| Self { index, count }).filter(|share| share.is_valid());
        share.ok_or_else(|| format!("write it like 2/4, with I from 1 to N and N at most {MAX_SHARDS}"))
    }
}

impl Share {
    fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= MAX_SHARDS
    }

    /// Units of work are dealt like cards, the one of turn 0 to the first shard.
    fn has(self, turn: usize) -> bool {
        turn % self.count + 1 == self.index
    }

    /// For each problem that `stays_whole`, whether it is this shard's.
    fn deal_whole(self, problems: &[Problem]) -> Vec<Option<bool>> {
        let mut turns = 0..;
        problems
            .iter()
            .map(|problem| stays_whole(problem).then(|| turns.next().is_some_and(|it| self.has(it))))
            .collect()
    }

    /// Marks `report` as this shard's, and adds what merging needs.
    fn seal(self, mut report: Report, prints: Fingerprints, work: &impl Serialize) -> Result<Report, Error> {
        let Self { index, count } = self;
        let work = serde_json::to_value(work).map_err(|error| Error(format!("cannot save the shard: {error}")))?;
        let why = format!("this is shard {index} of {count}; `judge report` merges the shards' --json files");
        let last = report.runs.last().map(|run| &run.problem).or(report.findings.last().map(|it| &it.problem));
        let problem = last.cloned().unwrap_or_else(|| format!("shard {index} of {count}"));
        report.not_checked.push(NotChecked { problem, what: THE_REST.into(), why });
        Ok(Report { shard: Some(Shard { index, count, fingerprints: prints.into_list(), work }), ..report })
    }
}

/// Machines would derive different limits, and merging cannot run a grader.
fn stays_whole(problem: &Problem) -> bool {
    problem.timing.derive || !Rules::graders(&problem.groups).is_empty()
}
