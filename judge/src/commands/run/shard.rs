//! The results of `run`, in a form that shards can save. Each shard judges some cases, and merging grades them together.

use super::rule::RunRule;
use crate::commands::shard::Assignment;
use crate::engine::CaseSet;
use crate::judging::scoring::{NO_GRADER, grade, is_perfect};
use crate::model::{Finding, GroupRules, NotChecked, Report, Run, Scoring, TestGroup, Verdict, Workflow};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Clone, Serialize, Deserialize)]
pub struct Work {
    pub(super) fail_fast: bool,
    pub(super) unreadable: Vec<NotChecked>,
    /// One for each problem that could be read.
    pub(super) parts: Vec<Part>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Part {
    problem: String,
    /// Set if the runs are not graded yet, and have the cases of other shards as `SKIPPED`.
    pub scoring: Option<Scoring>,
    pub runs: Vec<Run>,
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
}

/// Equal cases go to one shard, where they run once.
pub fn own_cases(cases: &CaseSet<'_>, assignment: Assignment) -> Vec<bool> {
    let mut units = HashMap::new();
    let is_own = |case| {
        let next = units.len();
        assignment.has(*units.entry(cases.original_of(case)).or_insert(next))
    };
    (0..cases.all().len()).map(is_own).collect()
}

impl Work {
    pub(super) fn into_report(self) -> Report {
        let mut report = Report { not_checked: self.unreadable, ..Report::new(Workflow::Run) };
        for part in self.parts {
            report.runs.extend(part.runs);
            report.findings.extend(part.findings);
            report.not_checked.extend(part.not_checked);
        }
        report
    }

    /// What one shard shows: a program can fail in it, but never pass.
    pub(super) fn shard_report(&self) -> Report {
        let mut shown = self.clone();
        for part in &mut shown.parts {
            for run in &mut part.runs {
                if part.scoring.is_some() && run.is_built() {
                    let root = TestGroup::of_cases("", 0..run.cases.len(), GroupRules::default());
                    grade(&Scoring { root, ..Scoring::default() }, run, NO_GRADER);
                }
                if is_perfect(run) {
                    (run.verdict, run.score, run.groups, run.message) = (Verdict::Skipped, None, Vec::new(), None);
                }
            }
        }
        shown.into_report()
    }
}

/// `shards` are in order, and have the same fingerprints.
pub fn merge(shards: Vec<Work>) -> Result<Report, String> {
    let mut shards = shards.into_iter();
    let mut whole = shards.next().ok_or("there are no shards")?;
    for shard in shards {
        whole.parts.iter_mut().zip(shard.parts).try_for_each(|(part, other)| part.absorb(other))?;
    }
    for part in &mut whole.parts {
        if part.is_empty() {
            return Err(format!("no shard has judged {}", part.problem));
        }
        let Some(scoring) = &part.scoring else { continue };
        for run in part.runs.iter_mut().filter(|run| run.is_built()) {
            RunRule::new(scoring, whole.fail_fast, None).apply(&mut run.cases);
            grade(scoring, run, NO_GRADER);
        }
    }
    Ok(whole.into_report())
}

impl Part {
    pub fn new(problem: &str) -> Self {
        Self { problem: problem.to_owned(), ..Self::default() }
    }

    fn is_empty(&self) -> bool {
        self.runs.is_empty() && self.not_checked.is_empty()
    }

    fn absorb(&mut self, mut other: Self) -> Result<(), String> {
        if self.is_empty() {
            // The problem may be in a folder of another name on that machine.
            other.runs.iter_mut().for_each(|run| run.problem.clone_from(&self.problem));
            other.findings.iter_mut().for_each(|finding| finding.problem.clone_from(&self.problem));
            *self = Self { problem: std::mem::take(&mut self.problem), ..other };
            return Ok(());
        }
        if !other.is_empty() && self.runs.len() != other.runs.len() {
            let why = self.not_checked.iter().chain(&other.not_checked).map(|it| format!(": {}", it.why));
            return Err(format!("only some of the shards could judge {}{}", self.problem, why.collect::<String>()));
        }
        for (run, other) in self.runs.iter_mut().zip(other.runs) {
            if run.is_built() != other.is_built() {
                let why = run.message.as_ref().or(other.message.as_ref()).map_or("", String::as_str);
                return Err(format!("only some of the shards could build {}: {why}", run.program));
            }
            for (case, other) in run.cases.iter_mut().zip(other.cases).filter(|(_, it)| it.verdict != Verdict::Skipped)
            {
                *case = other;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Aggregation, CaseResult, Grading};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    /// For each group: whether each case passes, whether it stops on a failure, and whether it needs the one before.
    fn scoring(groups: &[(Vec<bool>, bool, bool)], root_stops: bool) -> Scoring {
        let rules = |stop_on_failure, requires, worth| GroupRules {
            stop_on_failure,
            requires,
            grading: Grading::Points { aggregation: Aggregation::Sum, worth },
        };
        let mut root = TestGroup { rules: rules(root_stops, Vec::new(), None), ..TestGroup::default() };
        for (at, (passes, stops, needs)) in groups.iter().enumerate() {
            let span = root.span().end..root.span().end + passes.len();
            let requires = Vec::from_iter(at.checked_sub(1).filter(|_| *needs).map(|before| format!("g{before}")));
            root.members.push(TestGroup::of_cases(&format!("g{at}"), span, rules(*stops, requires, Some(10.0))).into());
        }
        Scoring { root, ..Scoring::default() }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn what_shards_skip_changes_no_grade(
            groups in prop::collection::vec(
                (prop::collection::vec(prop::bool::weighted(0.8), 1..5), any::<bool>(), any::<bool>()),
                1..5,
            ),
            root_stops: bool,
            fail_fast: bool,
            count in 1..5usize,
        ) {
            let scoring = scoring(&groups, root_stops);
            let passes = groups.iter().flat_map(|group| &group.0);
            let verdicts = passes.map(|&passes| if passes { Verdict::Accepted } else { Verdict::WrongAnswer });
            let all: Vec<_> = verdicts.map(|verdict| CaseResult { verdict, ..CaseResult::default() }).collect();
            let judge = |own: Option<&[bool]>| {
                let mut run = Run { cases: all.clone(), ..Run::default() };
                RunRule::new(&scoring, fail_fast, own).apply(&mut run.cases);
                run
            };
            let shards = (0..count).map(|shard| {
                let own: Vec<_> = (0..all.len()).map(|case| case % count == shard).collect();
                let part = Part { scoring: Some(scoring.clone()), runs: vec![judge(Some(&own))], ..Part::default() };
                let saved = serde_json::to_string(&Work { fail_fast, unreadable: Vec::new(), parts: vec![part] });
                serde_json::from_str(&saved.unwrap()).unwrap()
            });
            let merged = merge(shards.collect()).unwrap().runs.remove(0);
            let mut whole = judge(None);
            grade(&scoring, &mut whole, NO_GRADER);
            prop_assert_eq!(format!("{merged:?}"), format!("{whole:?}"));
        }
    }
}
