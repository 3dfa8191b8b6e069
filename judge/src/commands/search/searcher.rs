//! Turns bytes into valid cases with trusted answers, judges programs on them, and shrinks them.

use super::points::shortfall;
use super::trusted::{TimeBudget, Trusted, Unsolved};
use crate::engine::{Engine, ProblemContext, Rejection, Reuse, RunStore, ValidationMode};
use crate::error::Error;
use crate::exec::compile::Program;
use crate::inputs::{Budget, Guide, shrink};
use crate::judging::case::{Content, RunLimits};
use crate::model::{
    AnswerUse, CaseResult, CaseSettings, Cause, Code, Data, Event, Finding, Limits, Problem, Source, TestCase,
    TimeLimit, Verdict,
};
use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// A run is stopped at this multiple of its limit, which is so late that load cannot be the cause.
pub const CLEARLY_LATE: f64 = 1.6;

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

pub struct Search<'a> {
    pub context: &'a ProblemContext<'a>,
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    /// Those of a language that has none of its own.
    limits: Limits,
    pub trusted: Option<Trusted<'a>>,
    /// For new inputs.
    pub settings: Arc<CaseSettings>,
}

impl<'a> Search<'a> {
    /// Builds all the programs that a search relies on.
    pub fn open(
        context: &'a ProblemContext<'a>,
        trusted: Option<&'a Source>,
        limits: Limits,
        settings: Arc<CaseSettings>,
    ) -> Result<Self, SearchError> {
        let ProblemContext { engine, problem, .. } = *context;
        if problem.kind.max_passes().is_some() {
            return Err(SearchError::unsupported(problem, "is a multi-pass problem, and those cannot be searched"));
        }
        context.spec()?;
        let validators = problem.programs.validators.iter().map(|validator| &validator.source);
        let needed: Vec<_> = trusted.into_iter().chain(validators).collect();
        let mut seen = HashSet::new();
        let generators = problem.programs.stress.iter().map(|it| &it.generator).chain(&problem.programs.generator);
        let sources: Vec<_> = needed.iter().copied().chain(generators.filter(|it| seen.insert(*it))).collect();
        let programs = engine.each(sources.len(), |at| {
            let source = sources[at];
            engine.observe(Event::Status(format!("building {}", source.name)));
            let build = match at {
                0 if trusted.is_some() => context.build_solution(source)?,
                _ if at < needed.len() => context.build_tool(source)?,
                _ if problem.programs.generator.is_some() => context.build_generator(source)?,
                // The search can do without the generator of one of the package's own cases.
                _ => return Ok(context.build_generator(source)?.ok()),
            };
            let stopped =
                |why| SearchError::stopped(problem, source, format!("{} cannot be built: {why}", source.name));
            build.map(Some).map_err(stopped)
        })?;
        context.case_judge()?;
        if let Some(finding) = context.junk_finding(&problem.cases, limits)? {
            return Err(SearchError::Stopped(Box::new(Finding { code: Code::SearchStopped, ..finding })));
        }
        let trusted =
            trusted.zip(programs.into_iter().flatten().next()).map(|(source, program)| Trusted::new(source, program));
        let search = Self { context, engine, problem, limits, trusted, settings };
        search.trusted.iter().try_for_each(|trusted| search.check_interactor(&trusted.program))?;
        Ok(search)
    }

    /// A new input has no answer file, which some interactors need.
    pub fn check_interactor(&self, program: &Arc<Program>) -> Result<(), SearchError> {
        let has_files = |case: &&TestCase| case.input.recipe().is_none() && case.answer.is_some();
        let case = self.problem.cases.iter().find(has_files).filter(|_| self.problem.kind.interactor().is_some());
        let Some(case) = case else { return Ok(()) };
        let fails_without_answer = self.context.answer_within(program, case, self.trusted_limits(program))?.is_err();
        if fails_without_answer && !self.judge(program, case)?.verdict.is_failure() {
            let why = "has an interactor that needs each case's answer file, which cannot be made for a new input";
            return Err(SearchError::unsupported(self.problem, why));
        }
        Ok(())
    }

    /// The problem's limits as they apply to a program's language.
    pub fn limits_of(&self, program: &Program) -> Limits {
        self.context.limits_in(program.language.as_ref(), self.limits)
    }

    fn trusted_limits(&self, program: &Program) -> Limits {
        self.context.trusted_limits(program, TimeLimit::Fixed(self.limits.time))
    }

    /// The trusted solution, the checker or the interactor failed on the input from `origin`.
    pub fn blame_for(&self, origin: &str, failure: &CaseResult) -> SearchError {
        let (role, source) = match failure.cause.and_then(|cause| self.problem.kind.program_for(cause)) {
            Some(interactor) if failure.cause == Some(Cause::Interactor) => ("interactor", Some(interactor)),
            Some(checker) => ("checker", Some(checker)),
            None => ("trusted solution", self.trusted.as_ref().map(|it| it.source)),
        };
        let how = format!("on the input of `{origin}`: {}, {}", failure.verdict, failure.message);
        match source {
            Some(it) => SearchError::stopped(self.problem, it, format!("the {role} {} fails {how}", it.name)),
            None => SearchError::unsupported(self.problem, &format!("cannot be judged {how}")),
        }
    }

    /// The first rejection of a new input, by the spec or by a validator.
    pub fn validate(&self, input: &Arc<[u8]>) -> Result<Option<Rejection>, SearchError> {
        Ok(self.context.validate(&mut Content::of_bytes(input.clone()), &self.settings, ValidationMode::New)?)
    }

    pub fn unanswered(&self, input: &Arc<[u8]>) -> TestCase {
        TestCase::new("", Data::Bytes(input.clone()), self.settings.clone())
    }

    /// The case with a valid input, and why it has no answer if it has none.
    pub fn solve(
        &self,
        input: &Arc<[u8]>,
        time_budget: TimeBudget,
    ) -> Result<(TestCase, Option<Unsolved>), SearchError> {
        let mut case = self.unanswered(input);
        let unsolved = match &self.trusted {
            Some(trusted) => trusted.solve(self.context, &mut case, self.limits.time, time_budget)?,
            None => Some(Unsolved::NoTrustedSolution),
        };
        Ok((case, unsolved))
    }

    /// The input of one of the problem's own cases as a program gets it, unless it has more than `max` bytes.
    pub fn read(&self, case: &TestCase, max: u64) -> Result<Option<Arc<[u8]>>, SearchError> {
        let bytes = self.context.case_judge()?.input(case)?.bytes(max + 1)?;
        Ok((bytes.len() as u64 <= max).then(|| bytes.into()))
    }

    /// A verdict that can be reported: under the problem's limits, and not affected by load.
    pub fn judge(&self, program: &Arc<Program>, case: &TestCase) -> Result<CaseResult, SearchError> {
        let result = self.result(program, case, RunLimits::with_overrun(self.limits_of(program), CLEARLY_LATE))?;
        // With no answer, a checker's verdict means nothing.
        let lacks_answer = case.answer.is_none() && self.problem.kind.answer_use() != AnswerUse::NotComputed;
        if lacks_answer && matches!(result.verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::JudgeError) {
            return Ok(CaseResult { verdict: Verdict::Unchecked, message: String::new(), cause: None, ..result });
        }
        self.compare_points(result, case)
    }

    /// One run that is stopped at `time`, to choose what to `judge`.
    pub fn judge_quickly(
        &self,
        program: &Arc<Program>,
        case: &TestCase,
        time: Duration,
    ) -> Result<CaseResult, SearchError> {
        let limits = RunLimits::quick(Limits { time, ..self.limits_of(program) });
        self.compare_points(self.result(program, case, limits)?, case)
    }

    /// `None` with no trusted solution, or no answer from it.
    pub fn judge_trusted(&self, case: &TestCase) -> Result<Option<CaseResult>, SearchError> {
        let trusted = self.trusted.as_ref().filter(|_| case.answer.is_some());
        trusted.map(|it| self.result(&it.program, case, RunLimits::new(self.trusted_limits(&it.program)))).transpose()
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
        let Some(message) = shortfall(self.problem, result.points, self.judge_trusted(case)?.and_then(|it| it.points))
        else {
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

    /// The simplest valid edit of `input` that `fails`, if there is one, and whether the time was enough.
    pub fn shrink<T: Send>(
        &self,
        input: &Arc<[u8]>,
        guide: &Guide,
        budget: Budget,
        fails: impl Fn(&Arc<[u8]>) -> Result<Option<T>, SearchError> + Sync,
    ) -> Result<(Option<T>, bool), SearchError> {
        let mut best = None;
        let attempt = |input: &Arc<[u8]>| if self.validate(input)?.is_some() { Ok(None) } else { fails(input) };
        let shrunk = shrink(input.clone(), guide, self.engine.jobs(), budget, |batch| {
            let Some((at, found)) = self.first(batch, budget.deadline, attempt)? else {
                return Ok::<_, SearchError>(None);
            };
            self.engine.observe(Event::Status(format!("shrinking: {} bytes left", batch[at].len())));
            best = Some(found);
            Ok(Some(at))
        })?;
        Ok((best, shrunk))
    }
}
