//! A mutant that has passed the data, and the proof that this is a gap.

use super::disputes::Disputes;
use super::original::{AuditedCase, Baseline, Original, Survival};
use crate::model::{CaseResult, Mutation, Problem, Verdict};
use crate::mutation::Change;
use crate::search::{Jury, NewCase, SMALL, SearchError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

pub struct Survivor<'a> {
    pub mutation: Mutation,
    pub proof: Option<Proof>,
    pub effort: Effort,
    original: &'a Original<'a>,
    change: &'a Change,
    survival: Survival,
    baseline: Arc<Baseline>,
    data: &'a [AuditedCase],
    /// Whether it passes the data in ordinary runs. That is tested only when it is about to prove a gap.
    is_confirmed: OnceLock<bool>,
    /// How the checker or the interactor first failed on its output.
    pub checker_failure: OnceLock<String>,
}

/// How far the hunt for a survivor has come.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    /// It has been tried on so many of the witnesses, and on so many of the pool's cases.
    pub witnesses: usize,
    pub pooled: usize,
    pub time: Duration,
}

/// A case that the mutant fails under the problem's limits, that its original passes, and that no accepted
/// submission contests.
pub struct Proof {
    pub case: NewCase,
    pub result: CaseResult,
}

impl Effort {
    pub fn inputs(self) -> usize {
        self.witnesses + self.pooled
    }
}

impl<'a> Survivor<'a> {
    pub fn new(
        problem: &Problem,
        original: &'a Original<'a>,
        change: &'a Change,
        survival: Survival,
        baseline: Arc<Baseline>,
        data: &'a [AuditedCase],
    ) -> Self {
        Self {
            mutation: original.describe(problem, change),
            proof: None,
            effort: Effort::default(),
            original,
            change,
            survival,
            baseline,
            data,
            is_confirmed: OnceLock::new(),
            checker_failure: OnceLock::new(),
        }
    }

    /// Whether the data has killed it after all, in an ordinary run.
    pub fn is_killed(&self) -> bool {
        self.is_confirmed.get() == Some(&false)
    }

    /// The verdict of one quick run, which may be warm.
    pub fn glance(&self, jury: &Jury, case: &NewCase) -> Result<Verdict, SearchError> {
        self.glance_warm(jury, case)?.map_or_else(|| self.glance_ordinary(jury, case), Ok)
    }

    fn timeout(&self, jury: &Jury, case: &NewCase) -> Duration {
        self.baseline.timeout(jury.limits_of(&self.baseline.program).time, case.input.len())
    }

    fn glance_warm(&self, jury: &Jury, case: &NewCase) -> Result<Option<Verdict>, SearchError> {
        let result = jury.glance_warm(&self.survival.program, &case.to_test_case(), self.timeout(jury, case))?;
        Ok(result.map(|result| result.verdict))
    }

    fn glance_ordinary(&self, jury: &Jury, case: &NewCase) -> Result<Verdict, SearchError> {
        let result = jury.glance(&self.survival.program, case, self.timeout(jury, case))?;
        if result.verdict == Verdict::JudgeError {
            self.checker_failure.get_or_init(|| format!("on a new input: {}", result.message));
        }
        Ok(result.verdict)
    }

    /// Whether it fails a case in one quick run.
    pub fn seems_to_fail(&self, jury: &Jury, case: &NewCase) -> Result<bool, SearchError> {
        Ok(is_own_fault(self.glance(jury, case)?))
    }

    /// Only this function makes proofs. The mutant must fail two ordinary runs, the second time under the real limits.
    pub fn try_to_break(&self, jury: &Jury, disputes: &Disputes, case: &NewCase) -> Result<Option<Proof>, SearchError> {
        if self.is_killed() {
            return Ok(None);
        }
        let warm = self.glance_warm(jury, case)?;
        if warm.is_some_and(|verdict| !is_own_fault(verdict)) {
            return Ok(None);
        }
        if !is_own_fault(self.glance_ordinary(jury, case)?) {
            if warm.is_some_and(|verdict| verdict != Verdict::TimeLimit) {
                jury.warm.retire(&self.survival.program);
            }
            return Ok(None);
        }
        let control = jury.judge(&self.baseline.program, case)?;
        if !control.may_be_right() {
            disputes.record(self.original.source, case, control);
            return Ok(None);
        }
        if disputes.compare(case)?.is_contested {
            return Ok(None);
        }
        let mut result = jury.judge(&self.survival.program, case)?;
        // In a shared build, the switches may be what took it over a limit, or overflowed its stack.
        let may_be_switches = is_own_fault(result.verdict) && result.verdict != Verdict::WrongAnswer;
        if may_be_switches && !self.is_far_from_limits(jury, &control, case) {
            let Ok(alone) = self.original.build_alone(self.change, jury)? else { return Ok(None) };
            result = jury.judge(&alone, case)?;
        }
        let is_gap = is_own_fault(result.verdict) && self.passes_data(jury)?;
        Ok(is_gap.then(|| Proof { case: case.clone(), result }))
    }

    fn passes_data(&self, jury: &Jury) -> Result<bool, SearchError> {
        if let Some(&known) = self.is_confirmed.get() {
            return Ok(known);
        }
        let is_confirmed = self.baseline.confirms(&self.survival, jury, self.data)?;
        Ok(*self.is_confirmed.get_or_init(|| is_confirmed))
    }

    /// Whether the original, whose run is `control`, needed so little that no switch could matter.
    fn is_far_from_limits(&self, jury: &Jury, control: &CaseResult, case: &NewCase) -> bool {
        let limits = jury.limits_of(&self.survival.program);
        case.input.len() <= SMALL && control.cpu() * 8 < limits.time && control.memory_kib * 1024 * 4 < limits.memory
    }
}

pub fn is_own_fault(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Verdict::JudgeError
}
