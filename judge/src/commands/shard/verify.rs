//! `verify` in shards. Each judges some of a problem's submissions, and merging holds them all against their labels.

use super::outline::Outline;
use super::{Error, Fingerprints, Share};
use crate::commands::verify::{Part, assemble};
use crate::model::{Finding, Problem, Report, Severity};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, HashMap};

#[derive(Serialize, Deserialize)]
pub(super) struct Work {
    /// The problems that could not be read.
    broken: Vec<Finding>,
    /// Whether this machine could build one program of each kind.
    toolchains: BTreeMap<String, bool>,
    /// One for each of the others, unless this shard has nothing of it.
    parts: Vec<Option<(Outline, Part)>>,
}

pub struct VerifyShard {
    share: Share,
    prints: Fingerprints,
    /// By name: a problem's place, and whether it is this shard's if it stays whole.
    problems: HashMap<String, (usize, Option<bool>)>,
}

impl VerifyShard {
    pub fn new(share: Share, prints: Fingerprints, problems: &[Problem]) -> Self {
        let names = problems.iter().map(|problem| problem.name.clone());
        Self { share, prints, problems: names.zip(share.deal_whole(problems).into_iter().enumerate()).collect() }
    }

    pub fn has(&self, problem: &Problem, unit: usize) -> bool {
        let (place, whole) = self.problems[&problem.name];
        whole.unwrap_or_else(|| self.share.has(place + unit))
    }

    pub fn wrap(
        self,
        gathered: Vec<(Problem, Part)>,
        broken: Vec<Finding>,
        toolchains: BTreeMap<String, bool>,
    ) -> Result<Report, Error> {
        let mut parts: Vec<_> = self.problems.iter().map(|_| None).collect();
        for (problem, part) in &gathered {
            parts[self.problems[&problem.name].0] = Some((Outline::of(problem), part.clone()));
        }
        let mut report = assemble(gathered);
        // Those, such as the one on the time limit, sum up all the submissions.
        report.findings.retain(|finding| finding.severity != Severity::Note);
        report.findings.extend(broken.clone());
        self.share.seal(report, self.prints, &Work { broken, toolchains, parts })
    }
}

/// `works` are in the order of their shards.
pub(super) fn merge(works: Vec<Work>) -> Result<Report, String> {
    let differs = |(name, built): &(&String, &bool)| works.iter().any(|it| it.toolchains.get(*name) != Some(built));
    if let Some((name, _)) = works[0].toolchains.iter().find(differs) {
        return Err(format!("only some of the shards could build {name}; give all machines the same toolchains"));
    }
    let (broken, problems) = (works[0].broken.clone(), works[0].parts.len());
    let mut shards: Vec<_> = works.into_iter().map(|work| work.parts.into_iter()).collect();
    let mut gathered = Vec::new();
    for _ in 0..problems {
        let mut parts: Vec<_> = shards.iter_mut().filter_map(|parts| parts.next()?).collect();
        let first =
            parts.iter().position(|(_, part)| part.has_first_unit()).ok_or("no shard has one of the problems")?;
        let (outline, mut whole) = parts.remove(first);
        let problem = outline.restore()?;
        parts.into_iter().for_each(|(_, part)| whole.absorb(part));
        if !whole.is_all_of(&problem) {
            return Err(format!("some submissions of {} were judged by no shard", problem.name));
        }
        gathered.push((problem, whole));
    }
    let mut report = assemble(gathered);
    report.findings.extend(broken);
    Ok(report)
}
