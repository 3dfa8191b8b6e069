//! One program on the cases of one problem.

use super::{CaseSet, Reuse, RunStore};
use crate::error::Error;
use crate::exec::compile::BuildError;
use crate::judging::case::{Player, RunLimits, classify};
use crate::model::{CaseResult, Cause, Data, Event, Limits, MIB, Run, Source, TestCase, Verdict};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// A program that the user named. It is always run again.
    Named,
    /// The same, built with sanitizers or overflow checks where the language has them.
    Debug,
    /// One of the problem's submissions, which may be meant to fail. Its runs are cached.
    Labelled,
}

pub struct SubmissionRun<'a> {
    pub cases: &'a CaseSet<'a>,
    pub source: &'a Source,
    pub(super) purpose: Purpose,
    store: OnceLock<Result<Result<RunStore, NotBuilt>, Error>>,
    /// The cases that the progress bar has counted.
    counted: OnceLock<Vec<AtomicBool>>,
}

/// The verdict of the whole run, when the program or a checker could not be built.
struct NotBuilt {
    verdict: Verdict,
    cause: Option<Cause>,
    message: String,
}

impl NotBuilt {
    fn skipped(error: &BuildError, message: String) -> Self {
        let cause = matches!(error, BuildError::UnknownLanguage(_)).then_some(Cause::UnknownLanguage);
        Self { verdict: Verdict::Skipped, cause, message }
    }
}

impl<'a> SubmissionRun<'a> {
    pub fn new(cases: &'a CaseSet<'a>, source: &'a Source, purpose: Purpose) -> Self {
        Self { cases, source, purpose, store: OnceLock::new(), counted: OnceLock::new() }
    }

    /// The problem's limits as they apply to its language.
    pub fn limits(&self, general: Limits) -> Limits {
        self.cases.context.limits_for(self.source, general)
    }

    /// Builds on first use. `None` if the program or a checker could not be built.
    pub fn store(&self) -> Result<Option<&RunStore>, Error> {
        Ok(self.built()?.as_ref().ok())
    }

    fn built(&self) -> Result<&Result<RunStore, NotBuilt>, Error> {
        self.store.get_or_init(|| self.build()).as_ref().map_err(Error::clone)
    }

    fn build(&self) -> Result<Result<RunStore, NotBuilt>, Error> {
        let context = self.cases.context;
        context.engine.observe(Event::Status(format!("{}: building {}", context.problem.name, self.source.name)));
        let build = context.engine.build(self.source, context.build_context(self.purpose == Purpose::Debug))?;
        Ok(match (build, context.build_checkers()?) {
            (_, Err(checker)) if checker.error.is_compile_error() => Err(NotBuilt {
                verdict: Verdict::JudgeError,
                cause: Some(checker.role),
                message: checker.message.clone(),
            }),
            (Err(BuildError::Rejected(message)), _) => {
                Err(NotBuilt { verdict: Verdict::CompileError, cause: None, message })
            }
            (Err(error), _) => Err(NotBuilt::skipped(&error, error.to_string())),
            (_, Err(checker)) => Err(NotBuilt::skipped(&checker.error, checker.message.clone())),
            (Ok(program), Ok(_)) => {
                let reuse = if self.purpose == Purpose::Labelled { Reuse::Cached } else { Reuse::Fresh };
                Ok(RunStore::new(context, program, self.cases.all().len(), reuse)?)
            }
        })
    }

    /// `None` if it could not be built.
    pub(super) fn result(&self, case: usize, limits: RunLimits) -> Result<Option<CaseResult>, Error> {
        let Some(store) = self.store()? else { return Ok(None) };
        store.result(self.cases, case, self.relaxed(store, limits)).map(Some)
    }

    /// Runs the program once, on what the player types. Returns its result, and the case that this input makes.
    pub fn converse(
        &self,
        limits: RunLimits,
        player: &mut dyn Player,
    ) -> Result<Option<(CaseResult, TestCase)>, Error> {
        let Some(store) = self.store()? else { return Ok(None) };
        let (context, limits) = (self.cases.context, self.relaxed(store, limits));
        let case = TestCase::new("stdin", Data::of_text(""), context.problem.last_settings().clone().into());
        let (measurement, typed) = context.case_judge()?.converse(&store.program, &case, limits, player)?;
        let result = CaseResult { name: case.name.clone(), ..classify(&measurement, limits.limits) };
        Ok(Some((result, TestCase { input: Data::Bytes(typed.into()), ..case })))
    }

    fn relaxed(&self, store: &RunStore, limits: RunLimits) -> RunLimits {
        let is_sanitized = self.purpose == Purpose::Debug && !store.program.debug_flags().is_empty();
        if is_sanitized { RunLimits { in_full: limits.in_full, ..with_sanitizers(limits.limits) } } else { limits }
    }

    /// Adds its cases to the progress bar's total. Each counts once, however many jobs it is in.
    pub fn plan_progress(&self) -> &[AtomicBool] {
        self.counted.get_or_init(|| {
            self.cases.context.engine.observe(Event::Planned(self.cases.context.problem.cases.len() as u64));
            self.cases.context.problem.cases.iter().map(|_| AtomicBool::new(false)).collect()
        })
    }

    /// Adds the skipped cases to the progress bar again, because they will run after all.
    pub fn count_again(&self, results: &[CaseResult]) {
        let skipped = self.plan_progress().iter().zip(results).filter(|(_, case)| case.verdict == Verdict::Skipped);
        let count = skipped.filter(|(counted, _)| counted.swap(false, Relaxed)).count();
        self.cases.context.engine.observe(Event::Planned(count as u64));
    }

    pub(super) fn count_progress(&self, case: usize, result: Option<&CaseResult>) {
        if self.plan_progress().get(case).is_some_and(|counted| !counted.swap(true, Relaxed)) {
            let failed = self.purpose != Purpose::Labelled && result.is_some_and(|it| it.verdict.is_failure());
            self.cases.context.engine.observe(Event::Finished { failed });
        }
    }

    /// A run of these results, not yet graded. If it could not be built, it has its verdict and a message.
    pub fn run(&self, cases: Vec<CaseResult>, limits: Limits) -> Result<Run, Error> {
        let mut run = Run { cases, ..Run::new(&self.cases.context.problem.name, &self.source.name, limits) };
        match self.built()? {
            Ok(store) => run.language = store.program.language.as_ref().map(|language| language.title().to_owned()),
            Err(why) => (run.verdict, run.cause, run.message) = (why.verdict, why.cause, Some(why.message.clone())),
        }
        Ok(run)
    }
}

/// Sanitizers use time and memory that are not the program's.
pub fn with_sanitizers(Limits { time, memory, output }: Limits) -> RunLimits {
    RunLimits::new(Limits { time: time * 5, memory: memory * 3 + 512 * MIB, output })
}
