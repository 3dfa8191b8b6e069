//! When a labelled submission is stopped on a case, and which cases it need not run because its label is decided.

use crate::engine::{NEAR_LIMIT, StopRule};
use crate::judging::case::RunLimits;
use crate::judging::scoring::{Skippable, is_clearly_slow, left_without_points};
use crate::model::{Bound, CaseResult, Expectation, Grading, Limits, Problem, TestGroup, Verdict};
use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

/// The second failure shows that a wrong submission does not fail only one case.
const ENOUGH: usize = 2;

/// Lets a too-slow submission show its margin, and stops it so late that load cannot be the cause.
pub fn run_limits(problem: &Problem, limits: Limits) -> RunLimits {
    RunLimits::with_overrun(limits, problem.timing.too_slow_margin.max(NEAR_LIMIT.end))
}

/// The cases on which a failure may not be the submission's fault, and so stops nothing.
#[derive(Clone, Debug, Default)]
pub struct Unreliable {
    /// The input is invalid, or a file cannot be read.
    pub unusable: BTreeSet<usize>,
    /// No accepted submission passes, so the answer may be wrong. That does not explain a timeout.
    pub disputed: BTreeSet<usize>,
}

#[derive(Clone)]
pub struct LabelRule<'a> {
    problem: &'a Problem,
    expectation: &'a Expectation,
    time_limit: Duration,
    unreliable: &'a Unreliable,
    failures: usize,
    timeouts: usize,
    /// Some timeout has the full margin.
    is_clearly_slow: bool,
    /// It timed out where its label does not allow that.
    has_forbidden_timeout: bool,
    skippable: Skippable,
    /// The cases of the groups that a failure has left with no points.
    scoreless: Vec<Range<usize>>,
}

impl<'a> LabelRule<'a> {
    pub fn new(
        problem: &'a Problem,
        expectation: &'a Expectation,
        time_limit: Duration,
        unreliable: &'a Unreliable,
    ) -> Self {
        Self {
            problem,
            expectation,
            time_limit,
            unreliable,
            failures: 0,
            timeouts: 0,
            is_clearly_slow: false,
            has_forbidden_timeout: false,
            skippable: Skippable::default(),
            scoreless: Vec::new(),
        }
    }

    fn counts(&self, case: usize, verdict: Verdict) -> bool {
        match verdict {
            _ if self.unreliable.unusable.contains(&case) => false,
            Verdict::TimeLimit => true,
            Verdict::JudgeError => false,
            _ => verdict.is_failure() && !self.unreliable.disputed.contains(&case),
        }
    }

    /// Whether no later case can change whether the label is met, unless it changes the score.
    fn is_decided(&self) -> bool {
        let root = &self.problem.scoring.root;
        let is_about_outcome = self.expectation.requirements.iter().all(|rule| {
            let is_about_cases = !rule.permitted.is_empty() || !rule.required.is_empty() || rule.message.is_some();
            !is_about_cases && (rule.score.is_none() || root.is_scored())
        });
        self.has_forbidden_timeout || (is_about_outcome && first_failure_decides(root))
    }

    /// Whether the score is known without this case.
    fn has_score_without(&self, case: usize) -> bool {
        !self.problem.scoring.root.is_scored()
            || self.skippable.contains(case)
            || self.scoreless.iter().any(|cases| cases.contains(&case))
    }
}

impl StopRule for LabelRule<'_> {
    fn skips(&self, case: usize) -> bool {
        let has_timed_out = self.timeouts >= ENOUGH && self.has_score_without(case);
        // The results of accepted submissions are the evidence for the answers, so only timeouts stop them.
        if self.expectation.is_accepted() {
            return has_timed_out;
        }
        // A later case may still show the margin.
        if self.expectation.has_bound(Bound::Upper) && self.timeouts > 0 && !self.is_clearly_slow {
            return false;
        }
        // A second timeout often costs more than all the other cases, so one clear timeout is enough here.
        let has_failed_enough = self.failures >= ENOUGH || self.is_clearly_slow;
        (has_failed_enough && self.skippable.contains(case)) || (has_timed_out && self.is_decided())
    }

    fn record(&mut self, case: usize, result: &CaseResult) {
        if !self.counts(case, result.verdict) {
            return;
        }
        let is_new = usize::from(result.same_as.is_none());
        self.failures += is_new;
        if result.verdict == Verdict::TimeLimit {
            self.timeouts += is_new;
            self.is_clearly_slow |= is_clearly_slow(&self.problem.timing, result, self.time_limit);
            let mut rules = self.expectation.requirements.iter().filter(|rule| rule.covers(&result.name));
            self.has_forbidden_timeout |=
                rules.any(|it| !it.permitted.is_empty() && !it.permitted.contains(&result.verdict));
        }
        self.skippable.add_failure(&self.problem.scoring, case);
        if result.points.is_none() && !self.scoreless.iter().any(|cases| cases.contains(&case)) {
            self.scoreless.extend(left_without_points(&self.problem.scoring, case));
        }
    }
}

fn first_failure_decides(group: &TestGroup) -> bool {
    !matches!(group.rules.grading, Grading::Grader(_)) && group.subgroups().all(first_failure_decides)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::{Accepted, JudgeError, TimeLimit, WrongAnswer};
    use crate::model::{Cause, GroupRules, Requirement, Scoring};

    fn overall(verdict: Verdict) -> Requirement {
        let bound = (verdict == TimeLimit).then_some(Bound::Upper);
        Requirement { overall: vec![verdict], bound, ..Requirement::default() }
    }

    fn every_case(permitted: &[Verdict]) -> Requirement {
        Requirement { permitted: permitted.to_vec(), ..Requirement::default() }
    }

    /// Takes a letter for each case, and returns them with `-` for the skipped ones.
    /// `T` is a timeout with the margin, `t` one without, `z` one while waiting, and `=` a copy of an earlier `T`.
    fn ran(label: Requirement, stop_on_failure: bool, unreliable: &Unreliable, letters: &str) -> String {
        let root = TestGroup::of_cases("", 0..letters.len(), GroupRules { stop_on_failure, ..GroupRules::default() });
        let problem = Problem { scoring: Scoring { root, ..Scoring::default() }, ..Problem::default() };
        let expectation = Expectation { label: String::new(), requirements: vec![label] };
        let mut rule = LabelRule::new(&problem, &expectation, Duration::from_secs(1), unreliable);
        let step = |(case, letter): (usize, char)| {
            if rule.skips(case) {
                return '-';
            }
            let (verdict, cpu_ms) = match letter {
                'T' | '=' => (TimeLimit, 1500.0),
                't' => (TimeLimit, 1100.0),
                'z' => (TimeLimit, 1.0),
                'W' => (WrongAnswer, 1.0),
                'J' => (JudgeError, 1.0),
                _ => (Accepted, 1.0),
            };
            let (cause, same_as) = ((letter == 'z').then_some(Cause::Waiting), (letter == '=').then(String::new));
            rule.record(case, &CaseResult { verdict, cpu_ms, cause, same_as, ..CaseResult::default() });
            letter
        };
        letters.chars().enumerate().map(step).collect()
    }

    #[test]
    fn a_submission_stops_when_its_label_is_decided() {
        for (label, stop_on_failure, results, expected) in [
            (overall(WrongAnswer), true, ".W.W..", ".W.W--"),
            (overall(WrongAnswer), true, "JJW...", "JJW..."),
            (overall(WrongAnswer), false, "WWWW..", "WWWW.."),
            (overall(TimeLimit), true, ".T.T..", ".T----"),
            (overall(TimeLimit), true, ".z.T..", ".z----"),
            (overall(TimeLimit), true, "tttT..", "tttT--"),
            (overall(TimeLimit), false, ".T.T..", ".T.T--"),
            (overall(TimeLimit), false, "T=.T..", "T=.T--"),
            (every_case(&[Accepted, TimeLimit]), false, "TTTT..", "TTTT.."),
            (every_case(&[Accepted, WrongAnswer]), false, "WTWT..", "WTWT--"),
            (every_case(&[Accepted]), true, "WWWT.T.", "WWWT.T-"),
        ] {
            assert_eq!(ran(label, stop_on_failure, &Unreliable::default(), results), expected);
        }
    }

    #[test]
    fn a_failure_on_an_unreliable_case_stops_nothing() {
        let unreliable = Unreliable { unusable: [0].into(), disputed: [1].into() };
        assert_eq!(ran(overall(WrongAnswer), true, &unreliable, "WWW.W."), "WWW.W-");
        assert_eq!(ran(overall(TimeLimit), true, &unreliable, "TTT..."), "TT----");
    }
}
