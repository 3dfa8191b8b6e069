//! Which cases a submission need not run, because its label is decided.

use crate::judging::scoring::skippable_after;
use crate::model::{Bound, CaseResult, Expectation, Grading, Problem, TestGroup, Verdict};
use std::ops::Range;

/// A second failure shows that a wrong submission does not hang on one case.
const ENOUGH: usize = 2;

/// Told of a submission's sound failures in case order, it gives the same at any job count.
#[derive(Clone)]
pub struct Stopping<'a> {
    problem: &'a Problem,
    expectation: &'a Expectation,
    failures: usize,
    timeouts: usize,
    /// Some case took all the margin that a too-slow submission must take.
    is_clearly_slow: bool,
    /// It timed out where its label forbids that.
    is_refuted: bool,
    skippable: Vec<Range<usize>>,
}

impl<'a> Stopping<'a> {
    pub fn new(problem: &'a Problem, expectation: &'a Expectation) -> Self {
        Self {
            problem,
            expectation,
            failures: 0,
            timeouts: 0,
            is_clearly_slow: false,
            is_refuted: false,
            skippable: Vec::new(),
        }
    }

    pub fn fail(&mut self, case: usize, result: &CaseResult, time_limit_ms: f64) {
        self.failures += usize::from(result.same_as.is_none());
        if result.verdict == Verdict::TimeLimit {
            self.timeouts += usize::from(result.same_as.is_none());
            self.is_clearly_slow |= is_clearly_slow(self.problem, result, time_limit_ms);
            let mut rules = self.expectation.requirements.iter().filter(|rule| rule.covers(&result.name));
            self.is_refuted |= rules.any(|it| !it.permitted.is_empty() && !it.permitted.contains(&result.verdict));
        }
        for range in skippable_after(self.problem, case) {
            if !self.skippable.iter().any(|known| known.start <= range.start && range.end <= known.end) {
                self.skippable.push(range);
            }
        }
    }

    pub fn skips(&self, case: usize) -> bool {
        // What an accepted submission gets on every case is the evidence for the answers, unless it only times out.
        if self.expectation.is_accepted() {
            return self.timeouts >= ENOUGH;
        }
        let rules = || self.expectation.requirements.iter();
        if rules().any(|rule| rule.bound == Some(Bound::Upper)) && self.timeouts > 0 && !self.is_clearly_slow {
            return false;
        }
        let is_decided = || {
            let of_the_verdict = rules().all(|rule| {
                rule.scope.is_none() && !rule.overall.is_empty() && rule.score.is_none() && rule.message.is_none()
            });
            self.is_refuted || (of_the_verdict && first_failure_decides(&self.problem.groups))
        };
        // A second timeout often costs more than the rest of the row, so the package's own rules may spare it.
        let is_moot =
            (self.failures >= ENOUGH || self.is_clearly_slow) && self.skippable.iter().any(|it| it.contains(&case));
        is_moot || (self.timeouts >= ENOUGH && is_decided())
    }
}

/// A program that was stopped while it waited would pass under no limit.
pub fn is_clearly_slow(problem: &Problem, result: &CaseResult, time_limit_ms: f64) -> bool {
    let waited = result.verdict == Verdict::TimeLimit && result.cpu_ms <= time_limit_ms;
    waited || result.cpu_ms >= time_limit_ms * problem.timing.too_slow_margin
}

fn first_failure_decides(group: &TestGroup) -> bool {
    !matches!(group.rules.grading, Grading::Grader(_)) && group.subgroups().all(first_failure_decides)
}
