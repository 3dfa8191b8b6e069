//! `run` in shards. Each judges some of a problem's cases, and merging grades them together.

use super::rules::Rules;
use super::{Error, Fingerprints, Share, stays_whole};
use crate::engine::{Engine, ProblemContext};
use crate::judging::scoring::{grade, skippable_after};
use crate::model::{CaseResult, Finding, GroupRules, NotChecked, Problem, Report, Run, TestGroup, Verdict, Workflow};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;

#[derive(Serialize, Deserialize)]
pub(super) struct Work {
    fail_fast: bool,
    /// The problems that could not be read.
    broken: Vec<NotChecked>,
    /// One for each of the others.
    parts: Vec<Part>,
}

#[derive(Default, Serialize, Deserialize)]
struct Part {
    problem: String,
    /// With these, the runs are of some of the cases and not yet graded.
    rules: Option<Rules>,
    runs: Vec<Run>,
    findings: Vec<Finding>,
    not_checked: Vec<NotChecked>,
}

pub struct RunShard {
    share: Share,
    prints: Fingerprints,
    work: Work,
}

impl RunShard {
    /// Drops the problems that another shard has whole.
    pub fn new(share: Share, prints: Fingerprints, fail_fast: bool, problems: &mut Vec<Problem>) -> Self {
        let part = |problem: &Problem| Part {
            problem: problem.name.clone(),
            rules: (!stays_whole(problem)).then(|| Rules::of(problem)),
            ..Part::default()
        };
        let parts = problems.iter().map(part).collect();
        let mut dealt = share.deal_whole(problems).into_iter();
        problems.retain(|_| dealt.next() != Some(Some(false)));
        Self { share, prints, work: Work { fail_fast, broken: Vec::new(), parts } }
    }

    /// Leaves the prepared problems only this shard's cases.
    pub fn narrow(&self, engine: &Engine, problems: &mut Vec<Problem>, raw: bool) {
        for (place, part) in self.work.parts.iter().enumerate().filter(|(_, part)| part.rules.is_some()) {
            let Some(problem) = problems.iter_mut().find(|problem| problem.name == part.problem) else { continue };
            // Equal cases go to one shard, where they run once.
            let (context, mut turns) = (ProblemContext::new(engine, problem, raw), HashMap::new());
            let is_own = |case: &usize| {
                let next = place + turns.len();
                self.share.has(*turns.entry(context.original_of(*case).unwrap_or(*case)).or_insert(next))
            };
            let own: Vec<_> = (0..problem.cases.len()).filter(is_own).collect();
            drop(context);
            problem.groups = ungraded(problem, &own);
            problem.cases = own.iter().map(|&case| problem.cases[case].clone()).collect();
        }
        problems.retain(|problem| !problem.cases.is_empty());
    }

    /// Turns the report on the narrowed problems into the shard's.
    pub fn wrap(mut self, mut report: Report) -> Result<Report, Error> {
        self.work.broken = report.not_checked.clone();
        let mut shown = Vec::new();
        for part in &mut self.work.parts {
            part.runs = report.runs.extract_if(.., |run| run.problem == part.problem).collect();
            part.findings = report.findings.iter().filter(|it| it.problem == part.problem).cloned().collect();
            part.not_checked = self.work.broken.extract_if(.., |it| it.problem == part.problem).collect();
            let names = part.rules.as_ref().map(|rules| rules.restore().1);
            shown.extend(part.runs.iter().map(|run| unfinished(run, names.as_deref())));
        }
        self.share.seal(Report { runs: shown, ..report }, self.prints, &self.work)
    }
}

/// The groups of the cases in `own`: no scores, but a failure still skips the next cases that it makes pointless.
fn ungraded(problem: &Problem, own: &[usize]) -> TestGroup {
    let reach = |&case: &usize| {
        skippable_after(problem, case)
            .iter()
            .fold(case + 1, |end, skippable| if skippable.start == end { skippable.end } else { end })
    };
    let reaches: Vec<_> = own.iter().map(reach).collect();
    let mut end = 0;
    let stretches = reaches.chunk_by(|a, b| a == b).map(|stretch| {
        end += stretch.len();
        let rules = GroupRules { stop_on_failure: true, ..GroupRules::default() };
        TestGroup::of_cases("", end - stretch.len()..end, rules).into()
    });
    TestGroup { members: stretches.collect(), ..TestGroup::default() }
}

/// A run as a shard shows it: the other shards' cases are skipped, and it has not passed.
fn unfinished(run: &Run, names: Option<&[&str]>) -> Run {
    let mut run = run.clone();
    if let Some(names) = names {
        let mut own: HashMap<_, _> = run.cases.drain(..).map(|case| (case.name.clone(), case)).collect();
        run.cases = names.iter().map(|name| own.remove(*name).unwrap_or_else(|| skipped(name))).collect();
    }
    // A grader may accept a run and still give it less than the best score.
    if run.verdict == Verdict::Accepted && run.score.zip(run.max_score).is_none_or(|(score, most)| score >= most - 1e-9)
    {
        (run.verdict, run.score, run.groups, run.message) = (Verdict::Skipped, None, Vec::new(), None);
    }
    run
}

fn skipped(name: &str) -> CaseResult {
    CaseResult { name: name.to_owned(), ..CaseResult::default() }
}

/// `works` are in the order of their shards.
pub(super) fn merge(works: Vec<Work>) -> Result<Report, String> {
    let mut report = Report::new(Workflow::Run);
    let (fail_fast, problems) = (works[0].fail_fast, works[0].parts.len());
    report.not_checked.clone_from(&works[0].broken);
    let mut shards: Vec<_> = works.into_iter().map(|work| work.parts.into_iter()).collect();
    for _ in 0..problems {
        let parts: Vec<_> = shards.iter_mut().filter_map(Iterator::next).collect();
        let name = parts[0].problem.clone();
        let mut parts = parts.into_iter().filter(|part| !part.runs.is_empty() || !part.not_checked.is_empty());
        let mut whole = parts.next().ok_or_else(|| format!("no shard has judged {name}"))?;
        for part in parts {
            whole.absorb(part)?;
        }
        for mut run in whole.runs {
            if let Some(rules) = &whole.rules {
                finish(&mut run, rules, fail_fast)?;
            }
            report.runs.push(Run { problem: name.clone(), ..run });
        }
        report.findings.extend(whole.findings.into_iter().map(|it| Finding { problem: name.clone(), ..it }));
        report.not_checked.extend(whole.not_checked);
    }
    Ok(report)
}

impl Part {
    fn absorb(&mut self, other: Self) -> Result<(), String> {
        if self.runs.len() != other.runs.len() {
            let why = self.not_checked.iter().chain(&other.not_checked).map(|it| format!(": {}", it.why));
            return Err(format!("only some of the shards could judge {}{}", self.problem, why.collect::<String>()));
        }
        for (run, other) in self.runs.iter_mut().zip(other.runs) {
            if is_built(run) != is_built(&other) {
                let why = run.message.as_ref().or(other.message.as_ref()).map_or("", String::as_str);
                return Err(format!("only some of the shards could build {}: {why}", run.program));
            }
            run.cases.extend(other.cases);
        }
        Ok(())
    }
}

/// Nothing skips a shard's first case.
fn is_built(run: &Run) -> bool {
    run.cases.iter().any(|case| case.verdict != Verdict::Skipped)
}

/// Puts the cases in order, and does what one machine does once it has them all.
fn finish(run: &mut Run, rules: &Rules, fail_fast: bool) -> Result<(), String> {
    let (problem, names) = rules.restore();
    let mut found: HashMap<_, _> = run.cases.drain(..).map(|case| (case.name.clone(), case)).collect();
    let mut stopped = false;
    for name in names {
        let case = found.remove(name).ok_or_else(|| format!("no shard has judged {} on {name}", run.program))?;
        let failed = case.verdict.is_failure();
        run.cases.push(if stopped { skipped(name) } else { case });
        stopped |= fail_fast && failed;
    }
    if is_built(run) {
        let grade = grade(&problem, &mut run.cases, &|_, _, _| Err("it cannot be run while merging".into()));
        (run.verdict, run.score, run.max_score, run.groups, run.message) =
            (grade.verdict, grade.score, grade.max_score, grade.groups, grade.message);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Aggregation, Data, Grading, TestCase};
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    /// For each group: whether each case passes, whether it stops on a failure, and whether it needs the one before.
    fn problem(groups: &[(Vec<bool>, bool, bool)], root_stops: bool) -> Problem {
        let mut problem = Problem::default();
        let rules = |stop_on_failure, requires, worth| GroupRules {
            stop_on_failure,
            requires,
            grading: Grading::Points { aggregation: Aggregation::Sum, worth },
        };
        problem.groups.rules = rules(root_stops, Vec::new(), None);
        for (at, (passes, stops, needs)) in groups.iter().enumerate() {
            let span = problem.cases.len()..problem.cases.len() + passes.len();
            problem.cases.extend(span.clone().map(|index| TestCase {
                name: index.to_string(),
                input: Data::Bytes([].into()),
                answer: None,
                answered_by: None,
                settings: Default::default(),
            }));
            let requires = Vec::from_iter(at.checked_sub(1).filter(|_| *needs).map(|before| format!("g{before}")));
            let group = TestGroup::of_cases(&format!("g{at}"), span, rules(*stops, requires, Some(10.0)));
            problem.groups.members.push(group.into());
        }
        problem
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
            count in 1..5usize,
        ) {
            let problem = problem(&groups, root_stops);
            let passes = groups.iter().flat_map(|group| &group.0);
            let verdicts = passes.map(|&passes| if passes { Verdict::Accepted } else { Verdict::WrongAnswer });
            let mut all: Vec<_> = (problem.cases.iter().zip(verdicts))
                .map(|(case, verdict)| CaseResult { verdict, ..skipped(&case.name) })
                .collect();
            let mut merged = Run::default();
            for shard in 0..count.min(all.len()) {
                let own: Vec<_> = (shard..all.len()).step_by(count).collect();
                let mut cases: Vec<_> = own.iter().map(|&case| all[case].clone()).collect();
                let part = Problem { groups: ungraded(&problem, &own), ..Problem::default() };
                grade(&part, &mut cases, &|_, _, _| unreachable!());
                merged.cases.extend(cases);
            }
            let saved = serde_json::to_string(&Rules::of(&problem)).unwrap();
            finish(&mut merged, &serde_json::from_str(&saved).unwrap(), false).unwrap();
            let whole = grade(&problem, &mut all, &|_, _, _| unreachable!());
            let shown = |cases: &[CaseResult]| cases.iter().map(|case| case.verdict).collect::<Vec<_>>();
            prop_assert_eq!(shown(&merged.cases), shown(&all));
            prop_assert_eq!((merged.verdict, merged.score, merged.groups), (whole.verdict, whole.score, whole.groups));
        }
    }
}
