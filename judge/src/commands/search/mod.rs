//! Looks for an input that makes a predicate true, and shrinks it.
//!
//! `Search` turns bytes into valid cases with trusted answers. `Generator` and `vary` supply the bytes.

mod found;
mod generator;
mod points;

pub use found::{describe, input_of, save};
pub use generator::{Generated, Generator};
pub use points::shortfall;

use crate::engine::prepare::trusted_terms;
use crate::engine::{Engine, ProblemContext, Rejection, RerunPolicy};
use crate::exec::compile::Program;
use crate::exec::process::{End, Stop};
use crate::inputs::{Budget, shrink};
use crate::judging::case::{CaseJudge, Content, RunLimits};
use crate::model::{
    CaseResult, CaseSettings, Data, Event, Finding, Limits, Problem, Severity, Source, TestCase, Verdict,
};
use std::io::Cursor;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// The code of the finding that ends a search, because one of the programs that it relies on is at fault.
pub const STOPPED: &str = "search-stopped";

/// A run is stopped at this multiple of its limit: so far past it that load cannot be the cause.
pub const CLEARLY_LATE: f64 = 1.6;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Process(#[from] crate::error::Error),
    /// The problem lacks a part, or is of a kind that cannot be searched.
    #[error("{0}")]
    Unfit(String),
    #[error("{}", .0.message)]
    Fault(Box<Finding>),
}

/// What the user asked of one search.
pub struct Plan {
    pub seed: u64,
    /// Nothing starts after this.
    pub deadline: Instant,
    /// Where to write the cases found.
    pub save: Option<PathBuf>,
}

/// Why some bytes are not a case.
pub enum Flaw<'a> {
    Invalid(&'a Source, Rejection),
    /// The trusted solution fails on them.
    Unsolved(CaseResult),
}

pub struct Search<'a> {
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    pub trusted: &'a Source,
    pub trusted_program: Arc<Program>,
    case_judge: &'a CaseJudge<'a>,
    validators: Vec<Arc<Program>>,
}

impl<'a> Search<'a> {
    /// Builds all the programs that a search relies on.
    pub fn open(context: &'a ProblemContext<'_>) -> Result<Self, Error> {
        let ProblemContext { engine, problem, .. } = *context;
        let unfit = |why: &str| Error::Unfit(format!("{} {why}", problem.name));
        if problem.passes.is_some() {
            return Err(unfit("is a multi-pass problem, and those cannot be searched"));
        }
        let trusted = problem.reference.as_ref().ok_or_else(|| {
            unfit("has no trusted solution; name one with --against, or as `reference` in problem.toml")
        })?;
        let tools = problem.validators.iter().map(|validator| &validator.source).chain(&problem.generator);
        let sources: Vec<&Source> = [trusted].into_iter().chain(tools).collect();
        let mut programs = engine.each(sources.len(), |at| {
            let source = sources[at];
            engine.observe(Event::Status(format!("building {}", source.name)));
            let build = if at == 0 { engine.build_solution(source, problem, false) } else { engine.build_tool(source) };
            build?.map_err(|why| fault(problem, source, format!("{} cannot be built: {why}", source.name)))
        })?;
        let trusted_program = programs.remove(0);
        programs.truncate(problem.validators.len());
        let case_judge = context.case_judge()?.map_err(|why| Error::Unfit(why.to_string()))?;
        let search = Self { engine, problem, trusted, trusted_program, case_judge, validators: programs };
        search.check_interactor()?;
        Ok(search)
    }

    /// A new input comes with no answer file, which some interactors cannot do without.
    fn check_interactor(&self) -> Result<(), Error> {
        let answered = |case: &&TestCase| matches!(case.input, Data::File(_)) && case.answer.is_some();
        let case = self.problem.cases.iter().find(answered).filter(|_| self.problem.interactor.is_some());
        let Some(case) = case else { return Ok(()) };
        if self.solve(case)?.is_err() && !self.prove(&self.trusted_program, case)?.verdict.is_failure() {
            let why = "needs each case's answer file, which cannot be made for a new input";
            return Err(Error::Unfit(format!("the interactor of {} {why}", self.problem.name)));
        }
        Ok(())
    }

    pub fn has_validator(&self) -> bool {
        !self.validators.is_empty()
    }

    pub fn blame(&self, source: &Source, message: String) -> Error {
        fault(self.problem, source, message)
    }

    /// The trusted solution fails on the input that `command` wrote, or whatever rules on an output does.
    pub fn blame_for(&self, command: &str, failure: &CaseResult) -> Error {
        let arbiters = (self.problem.interactor.iter().map(|it| ("interactor", &it.source)))
            .chain(self.problem.checkers.iter().map(|it| ("checker", &it.source)))
            .filter(|_| failure.verdict == Verdict::JudgeError);
        let likeliest =
            arbiters.min_by_key(|(role, it)| (!failure.message.contains(&it.name), !failure.message.contains(role)));
        let (role, source) = likeliest.unwrap_or(("trusted solution", self.trusted));
        let how = format!("{}, {}", failure.verdict, failure.message);
        self.blame(source, format!("the {role} {} fails on the input of `{command}`: {how}", source.name))
    }

    /// The case with this input, if every validator accepts it and the trusted solution answers it.
    pub fn case(&self, input: &Arc<[u8]>, settings: &Arc<CaseSettings>) -> Result<Result<TestCase, Flaw<'a>>, Error> {
        for (at, (validator, program)) in self.problem.validators.iter().zip(&self.validators).enumerate() {
            let args = settings.validator_args.get(at).map_or(&[][..], Vec::as_slice);
            let mut content = Content::Memory(Cursor::new(input.clone()));
            if let Some(rejection) = self.engine.validate(validator, program, args, &mut content)? {
                return Ok(Err(Flaw::Invalid(&validator.source, rejection)));
            }
        }
        let (input, settings) = (Data::Bytes(input.clone()), settings.clone());
        let case = TestCase { name: String::new(), input, answer: None, answered_by: None, settings };
        Ok(match self.solve(&case)? {
            Ok(mut answer) => Ok(TestCase { answer: Some(Data::Bytes(answer.bytes(u64::MAX)?.into())), ..case }),
            Err(failure) => Err(Flaw::Unsolved(failure)),
        })
    }

    fn solve(&self, case: &TestCase) -> Result<Result<Content, CaseResult>, crate::error::Error> {
        self.engine.sharing(|| self.case_judge.solve(&self.trusted_program, case, trusted_terms(self.problem)))
    }

    /// The input of one of the problem's own cases as a program gets it, unless it has more than `most` bytes.
    pub fn read(&self, case: &TestCase, most: u64) -> Result<Option<Arc<[u8]>>, Error> {
        let bytes = self.case_judge.input(case)?.bytes(most + 1)?;
        Ok((bytes.len() as u64 <= most).then(|| bytes.into()))
    }

    /// A verdict that can be reported: under the problem's limits, and not swayed by load.
    pub fn prove(&self, program: &Program, case: &TestCase) -> Result<CaseResult, Error> {
        let limits = self.problem.limits;
        self.judge(program, case, RunLimits { limits, stop_at: limits.time.mul_f64(CLEARLY_LATE), explain: true })
    }

    /// A `JE` is always the checker's or the interactor's: the judge's own troubles are `Err`.
    pub fn judge(&self, program: &Program, case: &TestCase, terms: RunLimits) -> Result<CaseResult, Error> {
        let result = RerunPolicy::default().judge(self.engine, self.case_judge, program, case, terms)?;
        let result = if result.verdict == Verdict::JudgeError { self.once(program, case, terms)? } else { result };
        self.against_trusted_points(result, case)
    }

    /// One run that is stopped at `time`, with no evidence: good for choosing what to prove.
    pub fn sift(&self, program: &Program, case: &TestCase, time: Duration) -> Result<CaseResult, Error> {
        let terms = RunLimits { limits: Limits { time, ..self.problem.limits }, stop_at: time, explain: false };
        self.against_trusted_points(self.once(program, case, terms)?, case)
    }

    fn once(&self, program: &Program, case: &TestCase, terms: RunLimits) -> Result<CaseResult, Error> {
        let trial = self.engine.sharing(|| self.case_judge.judge(program, case, terms))?;
        if trial.result.verdict == Verdict::JudgeError && trial.end == End::Stopped(Stop::Starved) {
            return Err(crate::error::Error::MachineBusy.into());
        }
        Ok(trial.result)
    }

    /// On a case that a search made, fewer points than the trusted solution earns is a `WA`.
    fn against_trusted_points(&self, result: CaseResult, case: &TestCase) -> Result<CaseResult, Error> {
        if result.verdict != Verdict::Accepted || result.points.is_none() || !matches!(case.input, Data::Bytes(_)) {
            return Ok(result);
        }
        let trusted = self.once(&self.trusted_program, case, trusted_terms(self.problem))?;
        let Some(message) = shortfall(self.problem, result.points, trusted.points) else { return Ok(result) };
        Ok(CaseResult { verdict: Verdict::WrongAnswer, message, detail: Some(Box::default()), ..result })
    }

    /// What `task` makes of each item, in parallel. Items that `deadline` finds waiting give `None`.
    pub fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        deadline: Instant,
        task: impl Fn(&I) -> Result<T, Error> + Sync,
    ) -> Result<Vec<Option<T>>, Error> {
        self.engine.each(items.len(), |at| (Instant::now() < deadline).then(|| task(&items[at])).transpose())
    }

    /// The first item of which `task` makes something or an error, just as if they were tried one at a time.
    pub fn first<I: Sync, T: Send>(
        &self,
        items: &[I],
        deadline: Instant,
        task: impl Fn(&I) -> Result<Option<T>, Error> + Sync,
    ) -> Result<Option<(usize, T)>, Error> {
        let earliest = AtomicUsize::new(usize::MAX);
        let outcomes = self.engine.each(items.len(), |at| {
            let is_wanted = at < earliest.load(Relaxed) && Instant::now() < deadline;
            let outcome = is_wanted.then(|| task(&items[at]).transpose()).flatten();
            Ok::<_, Error>(outcome.inspect(|_| _ = earliest.fetch_min(at, Relaxed)))
        })?;
        outcomes.into_iter().enumerate().find_map(|(at, outcome)| Some(outcome?.map(|found| (at, found)))).transpose()
    }

    /// The simplest valid edit of `case` that `fails`, if there is one, and whether the time was enough.
    pub fn shrink<T: Send>(
        &self,
        case: &TestCase,
        budget: Budget,
        fails: impl Fn(&TestCase) -> Result<Option<T>, Error> + Sync,
    ) -> Result<(Option<(TestCase, T)>, bool), Error> {
        let mut best = None;
        let attempt = |input: &Arc<[u8]>| {
            let Ok(edited) = self.case(input, &case.settings)? else { return Ok(None) };
            Ok(fails(&edited)?.map(|failure| (edited, failure)))
        };
        let shrunk = shrink(input_of(case).clone(), self.engine.jobs(), budget, |batch| {
            let Some((at, found)) = self.first(batch, budget.deadline, attempt)? else { return Ok::<_, Error>(None) };
            self.engine.observe(Event::Status(format!("shrinking: {} bytes left", batch[at].len())));
            best = Some(found);
            Ok(Some(at))
        })?;
        Ok((best, shrunk))
    }
}

fn fault(problem: &Problem, source: &Source, message: String) -> Error {
    let path = problem.shown(&source.path());
    Error::Fault(Box::new(Finding::new(Severity::Error, STOPPED, &problem.name, &path, message)))
}
