//! Which cases `run` skips.

use crate::engine::StopRule;
use crate::judging::scoring::Skippable;
use crate::model::{CaseResult, Scoring};

#[derive(Clone)]
pub struct RunRule<'a> {
    scoring: &'a Scoring,
    fail_fast: bool,
    /// The cases of this shard, if the problem is split.
    own_cases: Option<&'a [bool]>,
    first_failure: usize,
    skippable: Skippable,
}

impl<'a> RunRule<'a> {
    pub fn new(scoring: &'a Scoring, fail_fast: bool, own_cases: Option<&'a [bool]>) -> Self {
        Self { scoring, fail_fast, own_cases, first_failure: usize::MAX, skippable: Skippable::default() }
    }

    /// Applies the rule to results that are already known.
    pub fn apply(mut self, results: &mut [CaseResult]) {
        for (case, result) in results.iter_mut().enumerate() {
            if self.skips(case) {
                *result = CaseResult::skipped(&result.name);
            } else {
                self.record(case, result);
            }
        }
    }
}

impl StopRule for RunRule<'_> {
    fn skips(&self, case: usize) -> bool {
        self.own_cases.is_some_and(|own| !own[case])
            || (self.fail_fast && case > self.first_failure)
            || self.skippable.contains(case)
    }

    fn record(&mut self, case: usize, result: &CaseResult) {
        if result.verdict.is_failure() {
            self.first_failure = self.first_failure.min(case);
            self.skippable.add_failure(self.scoring, case);
        }
    }
}
