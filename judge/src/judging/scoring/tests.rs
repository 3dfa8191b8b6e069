use super::*;
use crate::model::Verdict::{Accepted, JudgeError, RuntimeError, Skipped, TimeLimit, Unchecked, WrongAnswer};
use crate::model::{
    Aggregation, CaseResult, Grader, Grading, GroupRules, Objective, Points, Run, Scoring, TestGroup, Timing, Verdict,
};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use std::time::Duration;

fn legacy(flags: &str, stop_on_failure: bool) -> GroupRules {
    let grader = Grader {
        is_custom: false,
        flags: flags.split_whitespace().map(str::to_owned).collect(),
        accept_score: 10.0,
        reject_score: 1.0,
        range: (Some(0.0), None),
        objective: Some(Objective::Max),
    };
    GroupRules { stop_on_failure, requires: Vec::new(), grading: Grading::Grader(Box::new(grader)) }
}

fn points(aggregation: Aggregation, worth: Option<f64>) -> GroupRules {
    GroupRules { grading: Grading::Points { aggregation, worth }, ..GroupRules::default() }
}

/// Groups `0`, `1`, ... of `size` cases each.
fn problem(root: GroupRules, groups: Vec<GroupRules>, size: usize) -> Scoring {
    let group =
        |(at, rules): (usize, _)| TestGroup::of_cases(&at.to_string(), at * size..(at + 1) * size, rules).into();
    let members = groups.into_iter().enumerate().map(group).collect();
    Scoring { root: TestGroup { name: String::new(), members, rules: root }, ..Scoring::default() }
}

fn results(verdicts: &[Verdict]) -> Vec<CaseResult> {
    verdicts.iter().map(|&verdict| CaseResult { verdict, ..CaseResult::default() }).collect()
}

fn graded(scoring: &Scoring, cases: &mut [CaseResult]) -> Run {
    let mut run = Run { cases: cases.to_vec(), ..Run::default() };
    grade(scoring, &mut run, NO_GRADER);
    cases.clone_from_slice(&run.cases);
    run
}

#[test]
fn the_default_grader_follows_each_flag() {
    for (flags, verdict, score) in [
        ("", RuntimeError, 13.0),
        ("first_error", WrongAnswer, 13.0),
        ("first_error worst_error", RuntimeError, 13.0),
        ("always_accept avg", Accepted, 3.25),
        ("accept_if_any_accepted min", Accepted, 1.0),
        ("min max", RuntimeError, 10.0),
        ("ignore_sample", TimeLimit, 1.0),
    ] {
        let problem = problem(legacy("", true), vec![legacy(flags, false)], 4);
        let grade = graded(&problem, &mut results(&[WrongAnswer, Accepted, RuntimeError, TimeLimit]));
        assert_eq!((grade.groups[0].verdict, grade.groups[0].score), (verdict, Some(score)), "{flags}");
        assert_eq!(grade.score, Some(if verdict == Accepted { score } else { 0.0 }), "{flags}");
    }
}

#[test]
fn no_grader_accepts_a_judge_error_or_an_unchecked_case() {
    let problem = problem(legacy("always_accept", false), vec![legacy("always_accept", false)], 2);
    for verdict in [JudgeError, Unchecked, Skipped] {
        let grade = graded(&problem, &mut results(&[Accepted, verdict]));
        assert_eq!((grade.verdict, grade.score), (verdict, None));
    }
}

#[test]
fn a_checkers_points_are_limited_to_the_cases_worth() {
    use Aggregation::{Min, PassFail, Sum};
    for (aggregation, worth, given, score) in [
        (Sum, Some(10.0), Some(Points::Fraction(0.5)), Some(7.5)),
        (Sum, Some(10.0), Some(Points::Score(1.0)), Some(6.0)),
        (Min, Some(10.0), Some(Points::Score(6.0)), Some(6.0)),
        (PassFail, Some(10.0), None, Some(10.0)),
        (Sum, Some(10.0), Some(Points::Score(6.0)), None),
        (Sum, Some(10.0), Some(Points::Score(-1.0)), None),
        (Min, Some(10.0), Some(Points::Fraction(1.5)), None),
        (PassFail, Some(10.0), Some(Points::Fraction(0.5)), None),
        (Sum, None, None, None),
    ] {
        let mut cases = results(&[Accepted, Accepted]);
        cases[0].points = given;
        let grade = graded(&problem(points(Sum, worth), vec![points(aggregation, worth)], 2), &mut cases);
        let verdict = if score.is_some() { Accepted } else { JudgeError };
        assert_eq!(
            (grade.verdict, cases[0].verdict, grade.score),
            (verdict, verdict, score),
            "{aggregation:?} {given:?}"
        );
    }
}

#[test]
fn a_derived_limit_is_the_next_multiple_of_the_resolution() {
    let timing = Timing { accepted_margin: 5.0, resolution: Duration::from_millis(500), ..Timing::default() };
    for (slowest, limit) in [(0, 500), (100, 500), (101, 1000), (700, 3500)] {
        assert_eq!(limit_for(&timing, Duration::from_millis(slowest)), Duration::from_millis(limit));
    }
}

fn any_problem() -> impl Strategy<Value = Scoring> {
    let flags = ["", "first_error min", "always_accept", "accept_if_any_accepted", "ignore_sample", "max"];
    let by_grader = move || (0..flags.len(), any::<bool>()).prop_map(move |(at, stop)| legacy(flags[at], stop));
    let graded =
        (by_grader(), prop::collection::vec(by_grader(), 4)).prop_map(|(root, groups)| problem(root, groups, 3));
    let aggregations = [Aggregation::PassFail, Aggregation::Sum, Aggregation::Min];
    let scored = prop::collection::vec((0..3usize, 0..16u8), 4).prop_map(move |choices| {
        let group = |(at, (aggregation, mask)): (usize, (usize, u8))| GroupRules {
            requires: (0..at).filter(|earlier| mask >> earlier & 1 == 1).map(|earlier| earlier.to_string()).collect(),
            ..points(aggregations[aggregation], Some(25.0))
        };
        problem(points(Aggregation::Sum, Some(100.0)), choices.into_iter().enumerate().map(group).collect(), 3)
    });
    prop_oneof![graded, scored]
}

fn any_verdicts() -> impl Strategy<Value = Vec<Verdict>> {
    prop::collection::vec(prop_oneof![8 => Just(Accepted), 1 => Just(WrongAnswer), 1 => Just(TimeLimit)], 12)
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(1000) })]

    /// Whatever order the cases finish in, `Skippable` holds only cases that grading would discard.
    #[test]
    fn skipping_cases_changes_no_result(problem in any_problem(), verdicts in any_verdicts()) {
        let (mut all, mut some) = (results(&verdicts), results(&verdicts));
        let mut skippable = Skippable::default();
        for failed in (0..verdicts.len()).filter(|at| verdicts[*at].is_failure()) {
            skippable.add_failure(&problem, failed);
        }
        (0..verdicts.len()).filter(|&at| skippable.contains(at)).for_each(|at| some[at].verdict = Skipped);
        let grades = [graded(&problem, &mut all), graded(&problem, &mut some)];
        prop_assert_eq!(format!("{:?} {all:?}", grades[0]), format!("{:?} {some:?}", grades[1]));
    }

    #[test]
    fn stopping_early_gives_the_true_score_or_none(problem in any_problem(), verdicts in any_verdicts(), stop in 0..12usize) {
        let whole = graded(&problem, &mut results(&verdicts));
        let mut cut = results(&verdicts);
        cut[stop..].iter_mut().for_each(|case| case.verdict = Skipped);
        let part = graded(&problem, &mut cut);
        prop_assert!(part.score.is_none() || part.score == whole.score);
        prop_assert!(part.verdict != Accepted || whole.verdict == Accepted && part.score.is_some());
    }
}
