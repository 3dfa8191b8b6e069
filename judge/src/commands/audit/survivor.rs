//! A mutant that has passed the data, and the proof that this is a gap.

use super::disputes::Disputes;
use super::original::{Baseline, Original};
use crate::exec::compile::Program;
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
    program: Arc<Program>,
    baseline: Arc<Baseline>,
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
        program: Arc<Program>,
        baseline: Arc<Baseline>,
    ) -> Self {
        let mutation = original.describe(problem, change);
        let effort = Effort::default();
        Self { mutation, proof: None, effort, original, change, program, baseline, checker_failure: OnceLock::new() }
    }

    /// The verdict of one quick run.
    pub fn glance(&self, jury: &Jury, case: &NewCase) -> Result<Verdict, SearchError> {
        let time = self.baseline.timeout(jury.limits_of(&self.baseline.program).time, case.input.len());
        let result = jury.glance(&self.program, case, time)?;
        if result.verdict == Verdict::JudgeError {
            self.checker_failure.get_or_init(|| format!("on a new input: {}", result.message));
        }
        Ok(result.verdict)
    }

    /// Whether it fails a case in one quick run.
    pub fn seems_to_fail(&self, jury: &Jury, case: &NewCase) -> Result<bool, SearchError> {
        Ok(is_own_fault(self.glance(jury, case)?))
    }

    /// Only this function makes proofs. The mutant must fail twice, the second time under the real limits.
    pub fn try_to_break(&self, jury: &Jury, disputes: &Disputes, case: &NewCase) -> Result<Option<Proof>, SearchError> {
        if !self.seems_to_fail(jury, case)? {
            return Ok(None);
        }
        let control = jury.judge(&self.baseline.program, case)?;
        if !control.may_be_right() {
            disputes.record(&self.mutation.program, case, control);
            return Ok(None);
        }
        if disputes.compare(case)?.is_contested {
            return Ok(None);
        }
        let mut result = jury.judge(&self.program, case)?;
        // In a shared build, the switches may be what took it over a limit, or overflowed its stack.
        let may_be_switches = is_own_fault(result.verdict) && result.verdict != Verdict::WrongAnswer;
        if may_be_switches && !self.is_far_from_limits(jury, &control, case) {
            let Ok(alone) = self.original.build_alone(self.change, jury)? else { return Ok(None) };
            result = jury.judge(&alone, case)?;
        }
        Ok(is_own_fault(result.verdict).then(|| Proof { case: case.clone(), result }))
    }

    /// Whether the original, whose run is `control`, needed so little that no switch could matter.
    fn is_far_from_limits(&self, jury: &Jury, control: &CaseResult, case: &NewCase) -> bool {
        let limits = jury.limits_of(&self.program);
        case.input.len() <= SMALL && control.cpu() * 8 < limits.time && control.memory_kib * 1024 * 4 < limits.memory
    }
}

fn is_own_fault(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Verdict::JudgeError
}
