//! The measured runs of one program. Every command gets its results here.

use super::keys::{CaseKey, judging_key};
use super::rerun::{RerunPolicy, beside_others};
use super::{CaseSet, ProblemContext, Reuse};
use crate::error::{Error, IoContext};
use crate::exec::cache::Key;
use crate::exec::compile::Program;
use crate::exec::process::{End, Stop};
use crate::judging::case::{Measurement, RunLimits, classify};
use crate::judging::compare::head;
use crate::model::{CaseResult, Cause, Detail, Limits, MAX_DETAILS, TestCase, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// A measurement serves every time limit that the program was not stopped too early for.
/// The memory and output limits must be the same in all calls.
pub struct RunStore {
    pub program: Arc<Program>,
    /// All that a measurement depends on, except the case and the limits. `None` if the cache is not used.
    key: Option<Key>,
    policy: Mutex<RerunPolicy>,
    /// By index in the `CaseSet`. Equal cases share the slot of the first.
    slots: Vec<Mutex<Option<Result<MeasuredRun, Error>>>>,
    /// The slots that hold evidence.
    explained: Mutex<BTreeSet<usize>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct MeasuredRun {
    measurement: Measurement,
    /// The time limit for which the rerun policy has been applied, if it has.
    time_limit: Option<Duration>,
    stop_at: Duration,
    load: Load,
    #[serde(skip)]
    cached: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Load {
    Parallel,
    SingleJob,
    RerunAlone,
}

impl MeasuredRun {
    fn serves(&self, limits: RunLimits) -> bool {
        !matches!(self.measurement.end(), End::Stopped(Stop::Cpu | Stop::Wall)) || self.stop_at >= limits.stop_at
    }

    fn result(&self, limits: Limits) -> CaseResult {
        CaseResult {
            cached: self.cached,
            rerun_alone: self.load == Load::RerunAlone,
            ..classify(&self.measurement, limits)
        }
    }
}

/// One case that a result is needed for.
#[derive(Clone, Copy)]
struct Request<'a> {
    context: &'a ProblemContext<'a>,
    case: &'a TestCase,
    limits: RunLimits,
    explain: bool,
}

impl RunStore {
    /// `cases` is the size of the `CaseSet` that `result` is called with.
    pub fn new(context: &ProblemContext<'_>, program: Arc<Program>, cases: usize, reuse: Reuse) -> Result<Self, Error> {
        let mut key = None;
        if reuse == Reuse::Cached {
            let is_reference = context.problem.programs.reference.as_ref().is_some_and(|it| program.is_built_from(it));
            key = Some(judging_key("run", &context.case_judge()?).value(&(program.digest, is_reference)));
        }
        let slots = (0..cases).map(|_| Mutex::default()).collect();
        Ok(Self { program, key, policy: Mutex::default(), slots, explained: Mutex::default() })
    }

    /// The result on one of `cases`. If the judge fails on it, that is the case's `JE`.
    pub fn result(&self, cases: &CaseSet<'_>, index: usize, limits: RunLimits) -> Result<CaseResult, Error> {
        let (context, case, original) = (cases.context, &cases.all()[index], cases.original_of(index));
        let explain = self.key.is_some() || self.may_explain(original);
        let mut slot = self.slots[original].lock().unwrap();
        let run = match slot.take() {
            Some(Err(error)) => Err(error),
            known => {
                self.update(known.and_then(Result::ok), Request { context, case, limits, explain }, || cases.key(index))
            }
        };
        let mut result = match slot.insert(run) {
            Ok(run) => run.result(limits.limits),
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            Err(error) => CaseResult {
                verdict: Verdict::JudgeError,
                cause: Some(Cause::Judge),
                message: error.to_string(),
                ..CaseResult::default()
            },
        };
        if explain && result.verdict == Verdict::TimeLimit && result.detail.is_none() {
            // It passed under the higher limit that it was measured with, so it has no evidence.
            let mut content = context.case_judge()?.input(case)?;
            let input = content.start().and_then(head).context(|| format!("read case {}", case.name))?;
            result.detail = Some(Box::new(Detail { input, ..Detail::default() }));
        }
        if result.detail.is_some() {
            self.explained.lock().unwrap().insert(original);
        }
        result.same_as = (original != index).then(|| cases.all()[original].name.clone());
        Ok(for_case(result, context, case))
    }

    /// The result on a case that is not in the `CaseSet`. A run that is not reported gets no evidence.
    pub fn result_on(
        &self,
        context: &ProblemContext<'_>,
        case: &TestCase,
        limits: RunLimits,
    ) -> Result<CaseResult, Error> {
        let request = Request { context, case, limits, explain: limits.may_rerun };
        Ok(for_case(self.update(None, request, || CaseKey::of(case).ok())?.result(limits.limits), context, case))
    }

    /// Bounds the memory that a program uses if it fails 100,000 cases.
    fn may_explain(&self, slot: usize) -> bool {
        self.explained.lock().unwrap().range(..slot).nth(MAX_DETAILS - 1).is_none()
    }

    /// A run that serves the request: the known one, the cache's, or else a new one.
    fn update(
        &self,
        known: Option<MeasuredRun>,
        request: Request<'_>,
        case_key: impl FnOnce() -> Option<CaseKey>,
    ) -> Result<MeasuredRun, Error> {
        let Request { context: context @ ProblemContext { engine, .. }, case, limits, .. } = request;
        let keys = self.key.clone().and_then(|key| {
            let (key, case_key) = (key.value(&(limits.limits.memory, limits.limits.output)), case_key()?);
            Some((key.bytes(case_key.digest.as_bytes()).digest(), case_key))
        });
        let known = known.or_else(|| Some(MeasuredRun { cached: true, ..engine.read_cached(&keys?.0)? }));
        let run = match known.filter(|run| run.serves(limits)) {
            Some(run) if run.time_limit == Some(limits.limits.time) || !self.should_rerun(&run, limits) => {
                return Ok(run);
            }
            Some(run) => run,
            None if engine.jobs() == 1 => engine.run_shared(|| self.measure(request, Load::SingleJob))?,
            None => {
                let request = Request { limits: beside_others(limits), ..request };
                engine.run_shared(|| self.measure(request, Load::Parallel))?
            }
        };
        let run = if self.should_rerun(&run, limits) { engine.run_alone(|| self.rerun(run, request))? } else { run };
        if let Some((key, case_key)) = keys.filter(|_| !run.measurement.has_judge_error())
            && case_key.is_current(case)
            && self.program.is_unchanged()
            && context.case_judge()?.checkers.are_unchanged()
        {
            engine.write_cached(&key, &run);
        }
        Ok(run)
    }

    fn should_rerun(&self, run: &MeasuredRun, RunLimits { limits, may_rerun, .. }: RunLimits) -> bool {
        let (end, was_alone) = (run.measurement.end(), run.load != Load::Parallel);
        // A starved run has no verdict at all.
        (may_rerun || end == End::Stopped(Stop::Starved))
            && self.policy.lock().unwrap().should_rerun(&run.result(limits), end, was_alone, limits.time)
    }

    fn rerun(&self, first: MeasuredRun, request: Request<'_>) -> Result<MeasuredRun, Error> {
        // Another case may have confirmed the same deadlock while this one waited for the other jobs.
        if !self.should_rerun(&first, request.limits) {
            return Ok(first);
        }
        let second = self.measure(request, Load::RerunAlone)?;
        self.policy.lock().unwrap().record(&second.result(request.limits.limits));
        Ok(second)
    }

    fn measure(
        &self,
        Request { context, case, limits, explain }: Request<'_>,
        load: Load,
    ) -> Result<MeasuredRun, Error> {
        let mut judge = context.case_judge()?;
        // The cache cannot hold texts, and no editor shows the cases of the submissions whose runs go there.
        judge.keeps_texts &= self.key.is_none();
        let measurement = judge.measure(&self.program, case, limits, explain)?;
        let time_limit = limits.may_rerun.then_some(limits.limits.time);
        Ok(MeasuredRun { measurement, time_limit, stop_at: limits.stop_at, load, cached: false })
    }
}

/// A measurement does not know its case's name or path, because it may come from an equal case or from the cache.
fn for_case(mut result: CaseResult, context: &ProblemContext<'_>, case: &TestCase) -> CaseResult {
    if let (Some(detail), Some(path)) = (&mut result.detail, case.input.path()) {
        // A generated input is deleted when the command ends, so its path is of no use.
        let shown = context.problem.paths.shown(path);
        detail.input_path = (!shown.starts_with(&context.engine.scratch)).then(|| shown.display().to_string());
    }
    CaseResult { name: case.name.clone(), ..result }
}
