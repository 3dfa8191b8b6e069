//! Turns bytes into valid cases with trusted answers, judges programs on them, and shrinks them.

use super::found::input_of;
use super::points::shortfall;
use crate::engine::{Engine, ProblemContext, Rejection, Reuse, RunStore, ValidationMode};
use crate::error::Error;
use crate::exec::compile::Program;
use crate::inputs::{Budget, Guide, shrink};
use crate::judging::case::{Content, RunLimits};
use crate::model::{
    CaseResult, CaseSettings, Cause, Code, Data, Event, Finding, Limits, Problem, Source, TestCase, TimeLimit, Verdict,
};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A run is stopped at this multiple of its limit, which is so late that load cannot be the cause.
pub const CLEARLY_LATE: f64 = 1.6;

/// How many of the problem's cases, and of what size, help to guess the format of its inputs.
const GUIDING_CASES: usize = 8;
const MAX_GUIDING_BYTES: u64 = 64 * 1024;

#[derive(Debug)]
pub enum SearchError {
    Judge(Error),
    /// A program that the search relies on is at fault.
    Stopped(Box<Finding>),
}

impl From<Error> for SearchError {
    fn from(error: Error) -> Self {
        Self::Judge(error)
    }
}

impl SearchError {
    /// The problem lacks something, or is of a kind that cannot be searched. `why` follows its name.
    pub fn unsupported(problem: &Problem, why: &str) -> Self {
        Error::Usage(format!("{} {why}", problem.name)).into()
    }

    pub fn stopped(problem: &Problem, culprit: &Source, message: String) -> Self {
        Self::Stopped(Box::new(problem.finding(Code::SearchStopped, &culprit.path(), message)))
    }
}

/// Why some bytes are not a case.
pub enum Unusable {
    Invalid(Rejection),
    /// The trusted solution fails on them.
    Unsolved(CaseResult),
}

pub struct Search<'a> {
    pub context: &'a ProblemContext<'a>,
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    pub limits: Limits,
    pub trusted: &'a Source,
    pub trusted_program: Arc<Program>,
}

impl<'a> Search<'a> {
    /// Builds all the programs that a search relies on.
    pub fn open(
        context: &'a ProblemContext<'a>,
        trusted: Option<&'a Source>,
        limits: Limits,
    ) -> Result<Self, SearchError> {
        let ProblemContext { engine, problem, .. } = *context;
        if problem.kind.max_passes().is_some() {
            return Err(SearchError::unsupported(problem, "is a multi-pass problem, and those cannot be searched"));
        }
        let Some(trusted) = trusted else {
            let why = "has no trusted solution; name one with --against, or as `reference` in problem.toml";
            return Err(SearchError::unsupported(problem, why));
        };
        context.spec()?;
        let validators = problem.programs.validators.iter().map(|validator| &validator.source);
        let sources: Vec<_> = [trusted].into_iter().chain(validators).chain(&problem.programs.generator).collect();
        let mut programs = engine.each(sources.len(), |at| {
            let source = sources[at];
            engine.observe(Event::Status(format!("building {}", source.name)));
            let build = if at == 0 { context.build_solution(source) } else { context.build_tool(source) };
            build?
                .map_err(|why| SearchError::stopped(problem, source, format!("{} cannot be built: {why}", source.name)))
        })?;
        context.case_judge()?;
        let search = Self { context, engine, problem, limits, trusted, trusted_program: programs.remove(0) };
        search.check_interactor()?;
        Ok(search)
    }

    /// A new input has no answer file, which some interactors need.
    fn check_interactor(&self) -> Result<(), SearchError> {
        let has_files = |case: &&TestCase| case.input.path().is_some() && case.answer.is_some();
        let case = self.problem.cases.iter().find(has_files).filter(|_| self.problem.kind.interactor().is_some());
        let Some(case) = case else { return Ok(()) };
        let fails_without_answer =
            self.context.answer(&self.trusted_program, case, self.time_limit(), Reuse::Fresh)?.is_err();
        if fails_without_answer && !self.judge(&self.trusted_program, case)?.verdict.is_failure() {
            let why = "has an interactor that needs each case's answer file, which cannot be made for a new input";
            return Err(SearchError::unsupported(self.problem, why));
        }
        Ok(())
    }

    pub fn time_limit(&self) -> TimeLimit {
        TimeLimit::Fixed(self.limits.time)
    }

    pub fn has_validator(&self) -> bool {
        self.problem.programs.has_input_validator()
    }

    /// The trusted solution, the checker or the interactor failed on the input that `command` wrote.
    pub fn blame_for(&self, command: &str, failure: &CaseResult) -> SearchError {
        let (role, source) = match failure.cause.and_then(|cause| self.problem.kind.program_for(cause)) {
            Some(interactor) if failure.cause == Some(Cause::Interactor) => ("interactor", interactor),
            Some(checker) => ("checker", checker),
            None => ("trusted solution", self.trusted),
        };
        let how = format!("{}, {}", failure.verdict, failure.message);
        let message = format!("the {role} {} fails on the input of `{command}`: {how}", source.name);
        SearchError::stopped(self.problem, source, message)
    }

    /// The case with this input, if every validator accepts it and the trusted solution answers it.
    pub fn case(
        &self,
        input: &Arc<[u8]>,
        settings: &Arc<CaseSettings>,
    ) -> Result<Result<TestCase, Unusable>, SearchError> {
        if let Some(rejection) =
            self.context.validate(&mut Content::of_bytes(input.clone()), settings, ValidationMode::New)?
        {
            return Ok(Err(Unusable::Invalid(rejection)));
        }
        let case = TestCase::new("", Data::Bytes(input.clone()), settings.clone());
        Ok(match self.context.answer(&self.trusted_program, &case, self.time_limit(), Reuse::Fresh)? {
            Ok(mut answer) => Ok(TestCase { answer: Some(Data::Bytes(answer.bytes(u64::MAX)?.into())), ..case }),
            Err(failure) => Err(Unusable::Unsolved(failure)),
        })
    }

    /// The input of one of the problem's own cases as a program gets it, unless it has more than `max` bytes.
    pub fn read(&self, case: &TestCase, max: u64) -> Result<Option<Arc<[u8]>>, SearchError> {
        let bytes = self.context.case_judge()?.input(case)?.bytes(max + 1)?;
        Ok((bytes.len() as u64 <= max).then(|| bytes.into()))
    }

    /// A verdict that can be reported: under the problem's limits, and not affected by load.
    pub fn judge(&self, program: &Arc<Program>, case: &TestCase) -> Result<CaseResult, SearchError> {
        self.compare_points(self.result(program, case, RunLimits::with_overrun(self.limits, CLEARLY_LATE))?, case)
    }

    /// One run that is stopped at `time`, to choose what to `judge`.
    pub fn judge_quickly(
        &self,
        program: &Arc<Program>,
        case: &TestCase,
        time: Duration,
    ) -> Result<CaseResult, SearchError> {
        self.compare_points(self.result(program, case, RunLimits::quick(Limits { time, ..self.limits }))?, case)
    }

    pub fn judge_trusted(&self, case: &TestCase) -> Result<CaseResult, SearchError> {
        self.result(&self.trusted_program, case, RunLimits::new(self.context.trusted_limits(self.time_limit())))
    }

    /// A `JE` is always the checker's or the interactor's. A failure of the judge is an `Err`.
    fn result(&self, program: &Arc<Program>, case: &TestCase, limits: RunLimits) -> Result<CaseResult, SearchError> {
        let result =
            RunStore::new(self.context, program.clone(), 0, Reuse::Fresh)?.result_on(self.context, case, limits)?;
        if result.cause == Some(Cause::Judge) { Err(Error::MachineBusy.into()) } else { Ok(result) }
    }

    /// On a case that a search made, earning fewer points than the trusted solution is a `WA`.
    fn compare_points(&self, result: CaseResult, case: &TestCase) -> Result<CaseResult, SearchError> {
        if result.verdict != Verdict::Accepted || result.points.is_none() || !matches!(case.input, Data::Bytes(_)) {
            return Ok(result);
        }
        let Some(message) = shortfall(self.problem, result.points, self.judge_trusted(case)?.points) else {
            return Ok(result);
        };
        Ok(CaseResult { verdict: Verdict::WrongAnswer, message, detail: Some(Box::default()), ..result })
    }

    /// Runs `task` on each item, in parallel. An item that has not started by `deadline` gives `None`.
    pub fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        deadline: Instant,
        task: impl Fn(&I) -> Result<T, SearchError> + Sync,
    ) -> Result<Vec<Option<T>>, SearchError> {
        self.engine.each(items.len(), |at| (Instant::now() < deadline).then(|| task(&items[at])).transpose())
    }

    /// The first item for which `task` gives a value or an error, as if they were tried one at a time.
    pub fn first<I: Sync, T: Send>(
        &self,
        items: &[I],
        deadline: Instant,
        task: impl Fn(&I) -> Result<Option<T>, SearchError> + Sync,
    ) -> Result<Option<(usize, T)>, SearchError> {
        let earliest = AtomicUsize::new(usize::MAX);
        let outcomes = self.engine.each(items.len(), |at| {
            let is_wanted = at < earliest.load(Relaxed) && Instant::now() < deadline;
            let outcome = is_wanted.then(|| task(&items[at]).transpose()).flatten();
            Ok::<_, SearchError>(outcome.inspect(|_| _ = earliest.fetch_min(at, Relaxed)))
        })?;
        outcomes.into_iter().enumerate().find_map(|(at, outcome)| Some(outcome?.map(|found| (at, found)))).transpose()
    }

    /// The spec for inputs with these settings, or else drafts from `inputs` and the problem's first cases.
    pub fn guide(&self, settings: &CaseSettings, inputs: &[&[u8]]) -> Result<Guide, SearchError> {
        if let Some(spec) = self.context.spec()? {
            return Ok(Guide::exact(spec.select(&settings.groups)));
        }
        let stored = self.problem.cases.iter().filter(|case| case.input.path().is_some()).take(GUIDING_CASES);
        let stored: Vec<_> = stored.map(|case| self.read(case, MAX_GUIDING_BYTES)).collect::<Result<_, _>>()?;
        Ok(Guide::guessed(&Vec::from_iter(stored.iter().flatten().map(|it| &it[..]).chain(inputs.iter().copied()))))
    }

    /// The simplest valid edit of `case` that `fails`, if there is one, and whether the time was enough.
    pub fn shrink<T: Send>(
        &self,
        case: &TestCase,
        budget: Budget,
        fails: impl Fn(&TestCase) -> Result<Option<T>, SearchError> + Sync,
    ) -> Result<(Option<(TestCase, T)>, bool), SearchError> {
        let mut best = None;
        let attempt = |input: &Arc<[u8]>| {
            let Ok(edited) = self.case(input, &case.settings)? else { return Ok(None) };
            Ok(fails(&edited)?.map(|failure| (edited, failure)))
        };
        let shrunk = shrink(
            input_of(case).clone(),
            &self.guide(&case.settings, &[input_of(case)])?,
            self.engine.jobs(),
            budget,
            |batch| {
                let Some((at, found)) = self.first(batch, budget.deadline, attempt)? else {
                    return Ok::<_, SearchError>(None);
                };
                self.engine.observe(Event::Status(format!("shrinking: {} bytes left", batch[at].len())));
                best = Some(found);
                Ok(Some(at))
            },
        )?;
        Ok((best, shrunk))
    }
}
