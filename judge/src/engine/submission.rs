//! One program on all the cases of one problem.

use super::context::{digest_of, rules_key};
use super::{Engine, ProblemContext, RerunPolicy};
use crate::error::Error;
use crate::exec::cache::{Digest, Key};
use crate::exec::compile::{BuildError, Program};
use crate::judging::case::{CaseJudge, RunLimits, SANITIZED};
use crate::judging::scoring::skippable_after;
use crate::model::{CaseResult, Data, Event, Limits, MIB, Run, Source, TestCase, Verdict};
use std::collections::BTreeSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// The most cases of one run that keep their evidence.
const EXPLAINED: usize = 500;

#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub terms: RunLimits,
    pub fail_fast: bool,
    /// Build with sanitizers, where the language has them.
    pub debug: bool,
    /// Run the first case that crashes again, with sanitizers, for its hint.
    pub diagnose: bool,
    /// Reuse and keep results in the cache.
    pub cached: bool,
}

impl Policy {
    pub fn of(limits: Limits) -> Self {
        Self { terms: RunLimits::of(limits), fail_fast: false, debug: false, diagnose: false, cached: false }
    }
}

/// Its steps may be called from any thread: `ready`, `judge_case` for the cases in order, then `finish`.
pub struct SubmissionRun<'a> {
    pub context: &'a ProblemContext<'a>,
    pub source: &'a Source,
    policy: Policy,
    ready: OnceLock<Result<Readiness<'a>, Error>>,
    steady: RerunPolicy,
    results: Vec<OnceLock<CaseResult>>,
    /// By the first of the cases that are equal.
    shared: Vec<OnceLock<Result<CaseResult, Error>>>,
    skippable: Vec<AtomicBool>,
    first_failure: AtomicUsize,
    explained: Mutex<BTreeSet<usize>>,
}

/// The error is the whole run's verdict, and why.
type Readiness<'a> = Result<Ready<'a>, (Verdict, String)>;

struct Ready<'a> {
    program: Arc<Program>,
    case_judge: &'a CaseJudge<'a>,
    terms: RunLimits,
    /// All that a result depends on, but for the case.
    key: Option<Key>,
}

impl Ready<'_> {
    fn key_for(&self, case: impl FnOnce() -> Result<Digest, Error>) -> Option<Key> {
        Some(self.key.clone()?.bytes(case().ok()?.as_bytes()))
    }
}

impl Engine {
    /// Judges the attempts through one queue: builds first, then the cases in order.
    pub fn judge(&self, attempts: &[SubmissionRun<'_>]) -> Result<Vec<Run>, Error> {
        let cases =
            attempts.iter().flat_map(|attempt| (0..attempt.results.len()).map(move |case| (attempt, Some(case))));
        let steps: Vec<_> = attempts.iter().map(|attempt| (attempt, None)).chain(cases).collect();
        self.observe(Event::Planned((steps.len() - attempts.len()) as u64));
        self.each(steps.len(), |step| match steps[step] {
            (attempt, None) => attempt.build(),
            (attempt, Some(case)) => attempt.judge_case(case),
        })?;
        self.each(attempts.len(), |index| attempts[index].finish())
    }
}

impl<'a> SubmissionRun<'a> {
    pub fn new(context: &'a ProblemContext<'a>, source: &'a Source, policy: Policy) -> Self {
        let count = context.problem.cases.len();
        Self {
            context,
            source,
            policy,
            ready: OnceLock::new(),
            steady: RerunPolicy::default(),
            results: vec![OnceLock::new(); count],
            shared: vec![OnceLock::new(); count],
            skippable: (0..count).map(|_| AtomicBool::new(false)).collect(),
            first_failure: AtomicUsize::new(usize::MAX),
            explained: Mutex::default(),
        }
    }

    pub fn build(&self) -> Result<(), Error> {
        self.ready().map(drop)
    }

    fn ready(&self) -> Result<&Readiness<'a>, Error> {
        self.ready.get_or_init(|| self.get_ready()).as_ref().map_err(Clone::clone)
    }

    fn get_ready(&self) -> Result<Readiness<'a>, Error> {
        let ProblemContext { engine, problem, .. } = *self.context;
        engine.observe(Event::Status(format!("building {}", self.source.name)));
        let (program, case_judge) =
            match (engine.build_solution(self.source, problem, self.policy.debug)?, self.context.case_judge()?) {
                (Ok(program), Ok(case_judge)) => (program, case_judge),
                (_, Err(BuildError::Rejected(why))) => return Ok(Err((Verdict::JudgeError, why))),
                (Err(BuildError::Rejected(why)), _) => return Ok(Err((Verdict::CompileError, why))),
                (Err(BuildError::Unavailable(why)), _) | (_, Err(BuildError::Unavailable(why))) => {
                    return Ok(Err((Verdict::Skipped, why)));
                }
            };
        engine.observe(Event::Status("judging".into()));
        let sanitized = self.policy.debug && program.has_sanitizers();
        let terms = if sanitized { room_for_sanitizers(self.policy.terms) } else { self.policy.terms };
        let key = self.policy.cached.then(|| {
            let own = problem.reference.as_ref().is_some_and(|reference| program.is_made_from(reference));
            rules_key("result", case_judge).value(&(program.digest, own, terms))
        });
        Ok(Ok(Ready { program, case_judge, terms, key }))
    }

    pub fn judge_case(&self, case: usize) -> Result<(), Error> {
        let mut failed = false;
        if let Ok(ready) = self.ready()?
            && !self.is_skipped(case)
        {
            let result = self.shared_result(ready, case)?;
            failed = result.verdict.is_failure();
            if failed {
                self.first_failure.fetch_min(case, Relaxed);
                skippable_after(self.context.problem, case)
                    .into_iter()
                    .flatten()
                    .for_each(|later| self.skippable[later].store(true, Relaxed));
            }
            if result.detail.is_some() {
                self.explained.lock().unwrap().insert(case);
            }
            let _ = self.results[case].set(result);
        }
        self.context.engine.observe(Event::Finished { failed });
        Ok(())
    }

    fn is_skipped(&self, case: usize) -> bool {
        self.skippable[case].load(Relaxed) || (self.policy.fail_fast && case > self.first_failure.load(Relaxed))
    }

    /// For a caller with its own rule of what to skip. `None` if the program or its checker is not built.
    pub fn result_of(&self, case: usize) -> Result<Option<CaseResult>, Error> {
        self.ready()?.as_ref().ok().map(|ready| self.shared_result(ready, case)).transpose()
    }

    /// The result on a case that is not one of the problem's.
    pub fn result_on(&self, case: &TestCase) -> Result<Option<CaseResult>, Error> {
        let result = |ready: &Ready<'_>| self.result(ready, case, ready.key_for(|| digest_of(case)), true);
        self.ready()?.as_ref().ok().map(result).transpose()
    }

    /// What the program writes on a case, unless it fails.
    pub fn output_on(&self, case: usize) -> Result<Option<Data>, Error> {
        let ProblemContext { engine, problem, .. } = *self.context;
        let Ok(ready) = self.ready()? else { return Ok(None) };
        let key = ready.key_for(|| self.context.digest(case)).map(|key| key.bytes("output").digest());
        if let Some(output) = key.and_then(|key| engine.cache.recall(&key)) {
            return Ok(Some(Data::Bytes(output.into())));
        }
        let solved = engine.sharing(|| ready.case_judge.solve(&ready.program, &problem.cases[case], ready.terms))?;
        let Ok(mut output) = solved else { return Ok(None) };
        let output = output.bytes(u64::MAX)?;
        key.inspect(|key| engine.cache.remember(key, &output));
        Ok(Some(Data::Bytes(output.into())))
    }

    /// A case runs once, and so do cases with the same content and settings.
    fn shared_result(&self, ready: &Ready<'_>, index: usize) -> Result<CaseResult, Error> {
        let (problem, original) = (self.context.problem, self.context.original_of(index).unwrap_or(index));
        let case = &problem.cases[index];
        let result = self.shared[original].get_or_init(|| {
            let has_room = self.explained.lock().unwrap().range(..index).nth(EXPLAINED - 1).is_none();
            self.result(ready, case, ready.key_for(|| self.context.digest(index)), has_room)
        });
        // The result may come from an equal case, or from the cache.
        let same_as = (original != index).then(|| problem.cases[original].name.clone());
        let mut result = CaseResult { name: case.name.clone(), same_as, ..result.clone()? };
        if let (Some(detail), Data::File(path)) = (&mut result.detail, &case.input) {
            detail.input_path = Some(problem.shown(path).display().to_string());
        }
        Ok(result)
    }

    fn result(&self, ready: &Ready<'_>, case: &TestCase, key: Option<Key>, explain: bool) -> Result<CaseResult, Error> {
        let (engine, key) = (self.context.engine, key.map(|key| key.digest()));
        if let Some(result) = key.and_then(|key| engine.recall(&key)) {
            return Ok(CaseResult { cached: true, ..result });
        }
        let terms = RunLimits { explain: ready.terms.explain && (explain || key.is_some()), ..ready.terms };
        let result = self.steady.judge(engine, ready.case_judge, &ready.program, case, terms)?;
        key.filter(|_| result.verdict != Verdict::JudgeError).inspect(|key| engine.remember(key, &result));
        Ok(result)
    }

    /// A run of these results, not yet graded. If nothing could be built, it has its verdict and a message.
    pub fn run_of(&self, cases: Vec<CaseResult>) -> Result<Run, Error> {
        let mut run = Run {
            problem: self.context.problem.name.clone(),
            program: self.source.name.clone(),
            time_limit_ms: self.policy.terms.limits.time.as_secs_f64() * 1000.0,
            memory_limit_kib: self.policy.terms.limits.memory / 1024,
            cases,
            ..Run::default()
        };
        match self.ready()? {
            Ok(ready) => run.language = ready.program.language.as_ref().map(|language| language.title().to_owned()),
            Err((verdict, message)) => (run.verdict, run.message) = (*verdict, Some(message.clone())),
        }
        Ok(run)
    }

    /// The same at any job count: what ran only because a failure was not yet known is skipped after all.
    pub fn finish(&self) -> Result<Run, Error> {
        let ProblemContext { engine, problem, .. } = *self.context;
        let result = |(index, case): (usize, &TestCase)| match self.results[index].get() {
            Some(result) if !self.is_skipped(index) => result.clone(),
            _ => CaseResult { name: case.name.clone(), ..CaseResult::default() },
        };
        let mut run = self.run_of(problem.cases.iter().enumerate().map(result).collect())?;
        let Ok(ready) = self.ready()? else { return Ok(run) };
        run.cases
            .iter_mut()
            .filter(|case| case.detail.is_some())
            .skip(EXPLAINED)
            .for_each(|case| (case.detail, case.hint) = (None, None));
        engine.grade(problem, &mut run)?;
        if self.policy.diagnose && !self.policy.debug && ready.program.has_sanitizers() {
            self.diagnose(ready, &mut run)?;
        }
        Ok(run)
    }

    /// Only ever changes a hint.
    fn diagnose(&self, ready: &Ready<'_>, run: &mut Run) -> Result<(), Error> {
        let ProblemContext { engine, problem, .. } = *self.context;
        let crashed = |case: &CaseResult| case.verdict == Verdict::RuntimeError && case.message.starts_with("signal");
        let Some(index) = run.cases.iter().position(crashed) else { return Ok(()) };
        engine.observe(Event::Status("rebuilding with sanitizers".into()));
        let rerun = engine.build_solution(self.source, problem, true).and_then(|build| {
            let terms = room_for_sanitizers(ready.terms);
            build
                .ok()
                .map(|program| engine.sharing(|| ready.case_judge.judge(&program, &problem.cases[index], terms)))
                .transpose()
        });
        match rerun {
            Ok(Some(trial)) if trial.result.hint.as_ref().is_some_and(|hint| hint.starts_with(SANITIZED)) => {
                run.cases[index].hint = trial.result.hint
            }
            Err(Error::Cancelled) => return Err(Error::Cancelled),
            _ => {}
        }
        Ok(())
    }
}

/// Sanitizers cost time and memory that are not the program's.
fn room_for_sanitizers(terms: RunLimits) -> RunLimits {
    let Limits { time, memory, output } = terms.limits;
    RunLimits::of(Limits { time: time * 5, memory: memory * 3 + 512 * MIB, output })
}
