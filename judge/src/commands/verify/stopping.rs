//! When a labelled submission is stopped on a case, and which cases it need not run because its label is decided.

use crate::engine::{NEAR_LIMIT, StopRule};
use crate::judging::case::RunLimits;
use crate::judging::scoring::{Skippable, is_clearly_slow, left_without_points};
use crate::model::{Bound, CaseResult, Expectation, Grading, Limits, Problem, Requirement, TestGroup, Verdict};
use std::collections::BTreeSet;
use std::ops::Range;
use std::time::Duration;

/// The second failure shows that a wrong submission does not fail only one case.
const FAILURES_TO_STOP: usize = 2;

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
    /// The cases that timed out with the full margin.
    clear_timeouts: Vec<&'a str>,
    /// Skip the cases that `is_postponable` names.
    postpones: bool,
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
            clear_timeouts: Vec::new(),
            postpones: false,
            has_forbidden_timeout: false,
            skippable: Skippable::default(),
            scoreless: Vec::new(),
        }
    }

    pub fn postponing(self) -> Self {
        Self { postpones: true, ..self }
    }

    /// Whether these results lack a case that this rule needs.
    pub fn needs_more_than(mut self, results: &[CaseResult]) -> bool {
        results.iter().enumerate().any(|(case, result)| {
            let is_needed = !self.skips(case);
            if is_needed {
                self.record(case, result);
            }
            is_needed && result.verdict == Verdict::Skipped
        })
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

    /// Whether skipping the case can affect only the label's rules about single cases.
    fn is_postponable(&self, case: usize) -> bool {
        first_failure_decides(&self.problem.scoring.root) && !self.unreliable.disputed.contains(&case)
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
        let has_timed_out = self.timeouts >= FAILURES_TO_STOP && self.has_score_without(case);
        // The results of accepted submissions are the evidence for the answers, so only timeouts stop them.
        if self.expectation.is_accepted() {
            return has_timed_out;
        }
        // A later case may still show the margin.
        if self.expectation.has_bound(Bound::Upper) && self.timeouts > 0 && self.clear_timeouts.is_empty() {
            return false;
        }
        // A second timeout often costs more than all the other cases, so one clear timeout is enough here.
        let has_failed_enough = self.failures >= FAILURES_TO_STOP || !self.clear_timeouts.is_empty();
        let can_wait = self.postpones && self.is_postponable(case);
        (has_failed_enough && self.skippable.contains(case)) || (has_timed_out && (self.is_decided() || can_wait))
    }

    /// Such a timeout does not show its margin, so the label must allow it, and it must decide no score.
    fn stops_at_limit(&self, case: usize) -> bool {
        let name = &self.problem.cases[case].name;
        let mut rules = self.expectation.requirements.iter().filter(|rule| rule.covers(name));
        let is_indifferent = |rule: &Requirement| {
            let has_shown_timeout = self.clear_timeouts.iter().any(|case| rule.covers(case));
            let may_need_it =
                rule.message.is_some() || !(rule.required.is_empty() || rule.required.contains(&Verdict::TimeLimit));
            has_shown_timeout && allows_timeout(rule) && !may_need_it && rule.bound != Some(Bound::Lower)
        };
        !self.clear_timeouts.is_empty()
            && !self.expectation.is_accepted()
            && self.has_score_without(case)
            && rules.all(is_indifferent)
    }

    fn is_running_ahead_costly(&self) -> bool {
        self.postpones && self.expectation.has_bound(Bound::Upper) && !self.problem.scoring.root.is_scored()
    }

    fn record(&mut self, case: usize, result: &CaseResult) {
        if !self.counts(case, result.verdict) {
            return;
        }
        let is_new = usize::from(result.same_as.is_none());
        self.failures += is_new;
        if result.verdict == Verdict::TimeLimit {
            self.timeouts += is_new;
            let name = self.problem.cases[case].name.as_str();
            self.clear_timeouts.extend(is_clearly_slow(&self.problem.timing, result, self.time_limit).then_some(name));
            let mut rules = self.expectation.requirements.iter().filter(|rule| rule.covers(name));
            self.has_forbidden_timeout |= !rules.all(allows_timeout);
        }
        self.skippable.add_failure(&self.problem.scoring, case);
        if result.points.is_none() && !self.scoreless.iter().any(|cases| cases.contains(&case)) {
            self.scoreless.extend(left_without_points(&self.problem.scoring, case));
        }
    }
}

fn allows_timeout(rule: &Requirement) -> bool {
    rule.permitted.is_empty() || rule.permitted.contains(&Verdict::TimeLimit)
}

fn first_failure_decides(group: &TestGroup) -> bool {
    !matches!(group.rules.grading, Grading::Grader(_)) && group.subgroups().all(first_failure_decides)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Verdict::{Accepted, JudgeError, TimeLimit, WrongAnswer};
    use crate::model::{Cause, Data, GroupRules, Scope, Scoring, TestCase};

    fn overall(verdict: Verdict) -> Requirement {
        let bound = (verdict == TimeLimit).then_some(Bound::Upper);
        Requirement { overall: vec![verdict], bound, ..Requirement::default() }
    }

    fn every_case(permitted: &[Verdict]) -> Requirement {
        Requirement { permitted: permitted.to_vec(), ..Requirement::default() }
    }

    fn problem(cases: usize, stop_on_failure: bool) -> Problem {
        let root = TestGroup::of_cases("", 0..cases, GroupRules { stop_on_failure, ..GroupRules::default() });
        let case = |at: usize| TestCase::new(at.to_string(), Data::Bytes([].into()), Default::default());
        Problem {
            cases: (0..cases).map(case).collect(),
            scoring: Scoring { root, ..Scoring::default() },
            ..Problem::default()
        }
    }

    fn ran(label: Requirement, stop_on_failure: bool, unreliable: &Unreliable, letters: &str) -> String {
        let expectation = Expectation { label: String::new(), requirements: vec![label] };
        let problem = problem(letters.len(), stop_on_failure);
        follow(LabelRule::new(&problem, &expectation, Duration::from_secs(1), unreliable), letters).replace('s', "T")
    }

    /// Takes a letter for each case, and returns them with `-` for the skipped ones, and `s` for a `T` that is stopped at
    /// the limit. `T` is a timeout with the margin, `t` one without, `z` one while waiting, and `=` a copy of an earlier `T`.
    fn follow(mut rule: LabelRule<'_>, letters: &str) -> String {
        let step = |(case, letter): (usize, char)| {
            if rule.skips(case) {
                return '-';
            }
            let letter = if letter == 'T' && rule.stops_at_limit(case) { 's' } else { letter };
            let (verdict, cpu_ms) = match letter {
                's' => (TimeLimit, 1001.0),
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
    fn timeouts_that_decide_nothing_are_stopped_at_the_limit_or_postponed() {
        let too_slow = Requirement { bound: Some(Bound::Upper), ..every_case(&[Accepted, TimeLimit]) };
        let on_4 = |bound| Requirement { scope: Scope::try_from("4".to_owned()).ok(), bound, ..Requirement::default() };
        let disputed = Unreliable { disputed: [4].into(), ..Unreliable::default() };
        for (other_rule, unreliable, results, in_full, postponing) in [
            (None, &Unreliable::default(), ".TTTTT", ".Tssss", ".Ts---"),
            (None, &Unreliable::default(), "tttTTT", "tttTss", "tttT--"),
            (None, &disputed, "TTTTWT", "TsssWs", "Ts--W-"),
            (Some(on_4(Some(Bound::Upper))), &Unreliable::default(), "TTTTTT", "TsssTs", "Ts----"),
            (Some(on_4(Some(Bound::Lower))), &Unreliable::default(), "TTTTTT", "TsssTs", "Ts----"),
        ] {
            let requirements = [too_slow.clone()].into_iter().chain(other_rule).collect();
            let (problem, expectation) = (problem(6, false), Expectation { label: String::new(), requirements });
            let rule = LabelRule::new(&problem, &expectation, Duration::from_secs(1), unreliable);
            assert_eq!([follow(rule.clone(), results), follow(rule.postponing(), results)], [in_full, postponing]);
        }
    }

    #[test]
    fn a_failure_on_an_unreliable_case_stops_nothing() {
        let unreliable = Unreliable { unusable: [0].into(), disputed: [1].into() };
        assert_eq!(ran(overall(WrongAnswer), true, &unreliable, "WWW.W."), "WWW.W-");
        assert_eq!(ran(overall(TimeLimit), true, &unreliable, "TTT..."), "TT----");
    }
}
