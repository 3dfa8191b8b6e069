//! One program on all the cases of one problem.

use super::{Docket, Engine, Steady};
use crate::cache::Key;
use crate::compile::{Program, Unbuilt};
use crate::model::{CaseResult, Data, Event, Limits, MIB, Run, Source, Verdict};
use crate::process::{Error, machine_name};
use crate::scoring::moot_after;
use crate::trial::{Referee, SANITIZED, Terms};
use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

/// The most cases of one run that keep their evidence.
const EXPLAINED: usize = 500;

#[derive(Clone, Copy, Debug)]
pub struct Policy {
    pub terms: Terms,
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
        Self { terms: Terms::of(limits), fail_fast: false, debug: false, diagnose: false, cached: false }
    }
}

/// Its steps may be called from any thread: `ready`, `judge_case` for the cases in order, then `finish`.
pub struct Attempt<'a> {
    pub docket: &'a Docket<'a>,
    pub source: &'a Source,
    policy: Policy,
    ready: OnceLock<Result<Result<Ready<'a>, (Verdict, String)>, Error>>,
    steady: Steady,
    results: Vec<OnceLock<CaseResult>>,
    /// By original, for the cases that have one or are one.
    shared: Mutex<HashMap<usize, Arc<OnceLock<Result<CaseResult, Error>>>>>,
    moot: Vec<AtomicBool>,
    first_failure: AtomicUsize,
    explained: Mutex<BTreeSet<usize>>,
}

struct Ready<'a> {
    program: Arc<Program>,
    referee: &'a Referee<'a>,
    terms: Terms,
    /// All that a result depends on, but for the case.
    key: Option<Key>,
}

impl Engine {
    /// Judges the attempts through one queue: builds first, then the cases in order.
    pub fn judge(&self, attempts: &[Attempt<'_>]) -> Result<Vec<Run>, Error> {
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

impl<'a> Attempt<'a> {
    pub fn new(docket: &'a Docket<'a>, source: &'a Source, policy: Policy) -> Self {
        let count = docket.problem.cases.len();
        Self {
            docket,
            source,
            policy,
            ready: OnceLock::new(),
            steady: Steady::default(),
            results: vec![OnceLock::new(); count],
            shared: Mutex::default(),
            moot: (0..count).map(|_| AtomicBool::new(false)).collect(),
            first_failure: AtomicUsize::new(usize::MAX),
            explained: Mutex::default(),
        }
    }

    pub fn build(&self) -> Result<(), Error> {
        self.ready().map(drop)
    }

    fn ready(&self) -> Result<&Result<Ready<'a>, (Verdict, String)>, Error> {
        self.ready.get_or_init(|| self.get_ready()).as_ref().map_err(Clone::clone)
    }

    fn get_ready(&self) -> Result<Result<Ready<'a>, (Verdict, String)>, Error> {
        let Docket { engine, problem, .. } = *self.docket;
        engine.observe(Event::Status(format!("building {}", self.source.name)));
        let (program, referee) =
            match (engine.build_solution(self.source, problem, self.policy.debug)?, self.docket.referee()?) {
                (Ok(program), Ok(referee)) => (program, referee),
                (_, Err(Unbuilt::Rejected(why))) => return Ok(Err((Verdict::JudgeError, why))),
                (Err(Unbuilt::Rejected(why)), _) => return Ok(Err((Verdict::CompileError, why))),
                (Err(Unbuilt::Unavailable(why)), _) | (_, Err(Unbuilt::Unavailable(why))) => {
                    return Ok(Err((Verdict::Skipped, why)));
                }
            };
        engine.observe(Event::Status("judging".into()));
        let sanitized = self.policy.debug && program.has_sanitizers();
        let terms = if sanitized { room_for_sanitizers(self.policy.terms) } else { self.policy.terms };
        let key = self.policy.cached.then(|| {
            let arbiters = referee
                .checkers
                .iter()
                .chain(&referee.interactor)
                .map(|it| (it.program.digest, it.protocol, it.interactive));
            let rules =
                (problem.passes, &problem.input_file, &problem.output_file, problem.crlf_is_normal, referee.raw);
            let own = problem.reference.as_ref().is_some_and(|reference| program.is_made_from(reference));
            Key::new("result").value(&(
                program.digest,
                own,
                Vec::from_iter(arbiters),
                rules,
                terms,
                machine_name(),
                engine.runner.level(),
            ))
        });
        Ok(Ok(Ready { program, referee, terms, key }))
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
                moot_after(self.docket.problem, case)
                    .into_iter()
                    .flatten()
                    .for_each(|later| self.moot[later].store(true, Relaxed));
            }
            if result.detail.is_some() {
                self.explained.lock().unwrap().insert(case);
            }
            let _ = self.results[case].set(result);
        }
        self.docket.engine.observe(Event::Finished { failed });
        Ok(())
    }

    fn is_skipped(&self, case: usize) -> bool {
        self.moot[case].load(Relaxed) || (self.policy.fail_fast && case > self.first_failure.load(Relaxed))
    }

    /// Cases with the same content and settings run once.
    fn shared_result(&self, ready: &Ready<'_>, case: usize) -> Result<CaseResult, Error> {
        let (problem, original) = (self.docket.problem, self.docket.original_of(case));
        let mut result = match original {
            None => self.result(ready, case)?,
            Some(original) => {
                let cell = self.shared.lock().unwrap().entry(original).or_default().clone();
                let result = cell.get_or_init(|| self.result(ready, case)).clone()?;
                CaseResult { same_as: (original != case).then(|| problem.cases[original].name.clone()), ..result }
            }
        };
        // The result may come from an equal case, or from the cache.
        result.name.clone_from(&problem.cases[case].name);
        if let (Some(detail), Data::File(path)) = (&mut result.detail, &problem.cases[case].input) {
            detail.input_path = Some(problem.shown(path).display().to_string());
        }
        Ok(result)
    }

    fn result(&self, ready: &Ready<'_>, case: usize) -> Result<CaseResult, Error> {
        let Docket { engine, problem, .. } = *self.docket;
        let key = ready.key.clone().and_then(|key| Some(key.bytes(self.docket.digest(case).ok()?.as_bytes()).digest()));
        if let Some(result) = key.and_then(|key| serde_json::from_slice(&engine.cache.recall(&key)?).ok()) {
            return Ok(CaseResult { cached: true, ..result });
        }
        let has_room = self.explained.lock().unwrap().range(..case).nth(EXPLAINED - 1).is_none();
        let terms = Terms { explain: ready.terms.explain && (has_room || key.is_some()), ..ready.terms };
        let result = self.steady.judge(engine, ready.referee, &ready.program, &problem.cases[case], terms)?;
        if let (Some(key), Ok(bytes)) =
            (key.filter(|_| result.verdict != Verdict::JudgeError), serde_json::to_vec(&result))
        {
            engine.cache.remember(&key, &bytes);
        }
        Ok(result)
    }

    /// The same at any job count: what ran only because a failure was not yet known is skipped after all.
    pub fn finish(&self) -> Result<Run, Error> {
        let Docket { engine, problem, .. } = *self.docket;
        let result = |(index, case): (usize, &crate::model::TestCase)| match self.results[index].get() {
            Some(result) if !self.is_skipped(index) => result.clone(),
            _ => CaseResult { name: case.name.clone(), ..CaseResult::default() },
        };
        let mut run = Run {
            problem: problem.name.clone(),
            program: self.source.name.clone(),
            time_limit_ms: self.policy.terms.limits.time.as_secs_f64() * 1000.0,
            memory_limit_kib: self.policy.terms.limits.memory / 1024,
            cases: problem.cases.iter().enumerate().map(result).collect(),
            ..Run::default()
        };
        let ready = match self.ready()? {
            Ok(ready) => ready,
            Err((verdict, message)) => return Ok(Run { verdict: *verdict, message: Some(message.clone()), ..run }),
        };
        run.language = ready.program.language.as_ref().map(|language| language.title().to_owned());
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
        let Docket { engine, problem, .. } = *self.docket;
        let crashed = |case: &CaseResult| case.verdict == Verdict::RuntimeError && case.message.starts_with("signal");
        let Some(index) = run.cases.iter().position(crashed) else { return Ok(()) };
        engine.observe(Event::Status("rebuilding with sanitizers".into()));
        let rerun = engine.build_solution(self.source, problem, true).and_then(|build| {
            let terms = room_for_sanitizers(ready.terms);
            build
                .ok()
                .map(|program| engine.sharing(|| ready.referee.judge(&program, &problem.cases[index], terms)))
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
fn room_for_sanitizers(terms: Terms) -> Terms {
    let Limits { time, memory, output } = terms.limits;
    Terms::of(Limits { time: time * 5, memory: memory * 3 + 512 * MIB, output })
}
