//! The programs that a search relies on: the validators decide whether an input is legal, the trusted solution answers
//! it, and the checker or the comparison judges an output.

use super::case::NewCase;
use super::error::SearchError;
use super::parallel;
use super::points::shortfall;
use super::subtask::Subtask;
use super::trusted::{Patience, Solved, Trusted, Unsolved};
use crate::engine::{Engine, ProblemContext, Rejection, Reuse, RunStore, ValidationMode, WarmRuns, with_sanitizers};
use crate::error::Error;
use crate::exec::compile::{Build, Program};
use crate::judging::case::{Content, RunLimits, data_size};
use crate::model::{
    CaseResult, CaseSettings, Cause, Code, Event, Finding, Hint, Limits, Problem, Role, Source, TestCase, TimeLimit,
    Verdict,
};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A run is stopped at this multiple of its limit, which is so late that load cannot be the cause.
pub const CLEARLY_LATE: f64 = 1.6;
/// A brute force may be too slow even for a sample, so it gets only this long to show that it is wrong.
const TRUSTED_GLANCE: Duration = Duration::from_secs(1);

pub struct Jury<'a> {
    pub context: &'a ProblemContext<'a>,
    pub engine: &'a Engine,
    pub problem: &'a Problem,
    pub trusted: Option<Trusted<'a>>,
    /// There is at least one.
    pub subtasks: Vec<Arc<Subtask>>,
    /// `screening` has the methods that use these.
    pub warm: WarmRuns,
    /// The limits for a language that has none of its own.
    limits: Limits,
    /// Under `--debug`, a program and the build of it that runs in its place.
    sanitized: Option<[Arc<Program>; 2]>,
}

impl<'a> Jury<'a> {
    /// Builds the programs. If `only_subtasks` is not empty, new inputs must belong to one of those.
    pub fn open(
        context: &'a ProblemContext<'a>,
        trusted: Option<&'a Source>,
        limits: Limits,
        only_subtasks: &[&CaseSettings],
    ) -> Result<Self, SearchError> {
        let ProblemContext { engine, problem, .. } = *context;
        if problem.kind.max_passes().is_some() {
            return Err(SearchError::unsupported(problem, "is a multi-pass problem, and those cannot be searched"));
        }
        if problem.lacks_interactor() {
            let why = Hint::with_program("is interactive, so a search needs an --interactor", Role::Interactor);
            return Err(SearchError::unsupported(problem, &why.worded(&problem.paths)));
        }
        let subtasks = Subtask::all(problem, context.spec()?, only_subtasks);
        let trusted = build_programs(context, trusted)?;
        context.case_judge()?;
        context.check_found_checker()?;
        if let Some(finding) = context.junk_finding(&problem.cases, limits)? {
            return Err(SearchError::Stopped(Box::new(Finding { code: Code::SearchStopped, ..finding })));
        }
        let jury =
            Self { context, engine, problem, trusted, subtasks, warm: WarmRuns::default(), limits, sanitized: None };
        if let Some(trusted) = &jury.trusted {
            jury.check_interactor(&trusted.program)?;
        }
        Ok(jury)
    }

    /// From now on `program` runs with sanitizers or overflow checks. Returns whether its language has any.
    pub fn sanitize(&mut self, source: &Source, program: &Arc<Program>) -> Result<bool, SearchError> {
        self.engine.observe(Event::Status(format!("building {} with sanitizers", source.name)));
        let cannot_be_built =
            |why| SearchError::stopped(self.problem, source, format!("cannot be built for --debug: {why}"));
        let sanitized = self.context.build_for_debugging(source)?.map_err(cannot_be_built)?;
        self.sanitized = (sanitized.digest != program.digest).then(|| [program.clone(), sanitized]);
        Ok(self.sanitized.is_some())
    }

    /// Refuses an interactor that needs an answer file, since a new input has none.
    pub fn check_interactor(&self, program: &Arc<Program>) -> Result<(), SearchError> {
        let has_files = |case: &&TestCase| case.input.recipe().is_none() && case.answer.is_some();
        let (Some(_), Some(case)) = (self.problem.kind.interactor(), self.problem.cases.iter().find(has_files)) else {
            return Ok(());
        };
        let fails_without_answer = self.context.answer_within(program, case, self.trusted_limits(program))?.is_err();
        if fails_without_answer && !self.judge_ignoring_points(program, case)?.verdict.is_failure() {
            let why = "has an interactor that needs each case's answer file, which cannot be made for a new input";
            return Err(SearchError::unsupported(self.problem, why));
        }
        Ok(())
    }

    /// The problem's limits as they apply to a program's language.
    pub fn limits_of(&self, program: &Program) -> Limits {
        self.context.limits_in(program.language.as_ref(), self.limits)
    }

    pub(super) fn trusted_limits(&self, program: &Program) -> Limits {
        self.context.trusted_limits(program, TimeLimit::Fixed(self.limits.time))
    }

    /// The input of one of the problem's own cases as a program gets it, unless it has more than `max_bytes`.
    pub fn read(&self, case: &TestCase, max_bytes: u64) -> Result<Option<Arc<[u8]>>, SearchError> {
        let bytes = self.context.case_judge()?.input(case)?.bytes(max_bytes + 1)?;
        Ok((bytes.len() as u64 <= max_bytes).then(|| bytes.into()))
    }

    /// The answer file of one of the problem's own cases, unless a solution wrote it or it has more than `max_bytes`.
    pub fn read_answer(&self, case: &TestCase, max_bytes: u64) -> Result<Option<Arc<[u8]>>, SearchError> {
        let is_stored = case.answered_by.is_none()
            && case.answer.as_ref().and_then(data_size).is_some_and(|size| (1..=max_bytes).contains(&size));
        let answer = if is_stored { self.context.case_judge()?.answer(case)? } else { None };
        Ok(answer.map(|mut answer| answer.bytes(u64::MAX)).transpose()?.map(Arc::from))
    }

    /// Makes an input into cases: one for each way in which the subtasks that allow it judge an output, so usually
    /// just one. If no subtask allows it, the inner error is the first one's reason.
    pub fn admit(&self, input: &Arc<[u8]>) -> Result<Result<Vec<NewCase>, Rejection>, SearchError> {
        let mut cases: Vec<NewCase> = Vec::new();
        let mut first_rejection = None;
        for subtask in &self.subtasks {
            if cases.iter().any(|case| case.subtask.is_judged_like(subtask)) {
                continue;
            }
            match self.context.validate(
                &mut Content::of_bytes(input.clone()),
                &subtask.settings,
                ValidationMode::New,
            )? {
                None => cases.push(NewCase::unanswered(input.clone(), subtask.clone())),
                Some(rejection) => first_rejection = first_rejection.or(Some(rejection)),
            }
        }
        Ok(match first_rejection {
            Some(rejection) if cases.is_empty() => Err(rejection),
            _ => Ok(cases),
        })
    }

    /// Runs the trusted solution for the answer to a case.
    pub fn solve(&self, case: NewCase, patience: Patience) -> Result<Solved, SearchError> {
        match &self.trusted {
            Some(trusted) => Ok(trusted.solve(self.context, case, self.limits.time, patience)?),
            None => Ok(Solved::not_run(case)),
        }
    }

    /// Like `solve`, but stops the search if the trusted solution fails an input that it is meant to solve.
    pub fn solve_or_blame(&self, case: NewCase, patience: Patience, origin: &str) -> Result<Solved, SearchError> {
        let solved = self.solve(case, patience)?;
        match &solved.unsolved {
            Some(Unsolved::TooSlow(result) | Unsolved::Failed(result)) if patience == Patience::Full => {
                Err(self.blame(origin, result))
            }
            _ => Ok(solved),
        }
    }

    /// The error for a `failure` of the trusted solution, the checker or the interactor on the input from `origin`.
    pub fn blame(&self, origin: &str, failure: &CaseResult) -> SearchError {
        let (role, culprit) = match failure.cause.and_then(|cause| self.problem.kind.program_for(cause)) {
            Some(interactor) if failure.cause == Some(Cause::Interactor) => ("interactor", Some(interactor)),
            Some(checker) => ("checker", Some(checker)),
            None => ("trusted solution", self.trusted.as_ref().map(|trusted| trusted.source)),
        };
        let how = format!("on the input of `{origin}`: {}, {}", failure.verdict, failure.message);
        match culprit {
            Some(culprit) => {
                SearchError::stopped(self.problem, culprit, format!("the {role} {} fails {how}", culprit.name))
            }
            None => SearchError::unsupported(self.problem, &format!("cannot be judged {how}")),
        }
    }

    /// A result that can be reported: under the problem's limits, and not affected by load. It is `Unchecked` if the
    /// case has no answer and checking the output needs one.
    pub fn judge(&self, program: &Arc<Program>, case: &NewCase) -> Result<CaseResult, SearchError> {
        let result = self.judge_ignoring_points(program, &case.to_test_case())?;
        self.require_full_credit(result, case)
    }

    /// Like `judge`, but an output that earns too few points is still accepted.
    pub fn judge_ignoring_points(&self, program: &Arc<Program>, case: &TestCase) -> Result<CaseResult, SearchError> {
        self.run(program, case, RunLimits::with_overrun(self.limits_of(program), CLEARLY_LATE))
    }

    /// A single run that is stopped at `time`. It is good for choosing what to `judge`, but not for a report.
    pub fn glance(&self, program: &Arc<Program>, case: &NewCase, time: Duration) -> Result<CaseResult, SearchError> {
        let result = self.glance_ignoring_points(program, &case.to_test_case(), time)?;
        self.require_full_credit(result, case)
    }

    pub fn glance_ignoring_points(
        &self,
        program: &Arc<Program>,
        case: &TestCase,
        time: Duration,
    ) -> Result<CaseResult, SearchError> {
        self.run(program, case, RunLimits::quick(Limits { time, ..self.limits_of(program) }))
    }

    /// How the trusted solution fails the first of these cases that it does, other than by being slow.
    pub fn trusted_failure_on(
        &self,
        cases: &[&TestCase],
        deadline: Instant,
    ) -> Result<Option<CaseResult>, SearchError> {
        let Some(trusted) = &self.trusted else { return Ok(None) };
        let failure = parallel::first(self.engine, cases, deadline, |case| {
            let result = self.glance_ignoring_points(&trusted.program, case, TRUSTED_GLANCE)?;
            let is_wrong = matches!(result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError);
            Ok(is_wrong.then(|| CaseResult { name: case.name.clone(), ..result }))
        })?;
        Ok(failure.map(|(_, result)| result))
    }

    /// Judges the trusted solution itself. `None` if there is none, or the case has no answer.
    pub fn judge_trusted(&self, case: &TestCase) -> Result<Option<CaseResult>, SearchError> {
        let Some(trusted) = self.trusted.as_ref().filter(|_| case.answer.is_some()) else { return Ok(None) };
        self.run(&trusted.program, case, RunLimits::new(self.trusted_limits(&trusted.program))).map(Some)
    }

    /// A `JE` is always the checker's or the interactor's fault. A failure of the judge is an `Err`.
    fn run(&self, program: &Arc<Program>, case: &TestCase, limits: RunLimits) -> Result<CaseResult, SearchError> {
        if let Some([_, sanitized]) = self.sanitized.as_ref().filter(|[plain, _]| Arc::ptr_eq(plain, program)) {
            let memory = with_sanitizers(limits.limits).limits.memory;
            let result =
                self.run(sanitized, case, RunLimits { limits: Limits { memory, ..limits.limits }, ..limits })?;
            // The time and the memory of the sanitizers are not the program's, so only its ordinary build can exceed a limit.
            let is_within_limits =
                result.verdict != Verdict::TimeLimit && result.memory_kib * 1024 <= limits.limits.memory;
            if is_within_limits || matches!(result.verdict, Verdict::RuntimeError | Verdict::WrongAnswer) {
                return Ok(result);
            }
        }
        let store = RunStore::new(self.context, program.clone(), 0, Reuse::Fresh)?;
        let result = store.result_on(self.context, case, limits)?;
        if result.cause == Some(Cause::Judge) { Err(Error::MachineBusy.into()) } else { Ok(result) }
    }

    /// Turns an accepted output that earns too few points into a `WA`.
    fn require_full_credit(&self, result: CaseResult, case: &NewCase) -> Result<CaseResult, SearchError> {
        if result.verdict != Verdict::Accepted || result.points.is_none() {
            return Ok(result);
        }
        let trusted_result = self.judge_trusted(&case.to_test_case())?;
        if self.trusted.is_some() && trusted_result.is_none() {
            // Nothing shows how many points this input allows.
            return Ok(CaseResult { verdict: Verdict::Unchecked, ..result });
        }
        let trusted_points = trusted_result.and_then(|trusted| trusted.points);
        Ok(match shortfall(self.problem, result.points, trusted_points, case.subtask.full_points) {
            Some(message) => {
                CaseResult { verdict: Verdict::WrongAnswer, message, detail: Some(Box::default()), ..result }
            }
            None => result,
        })
    }
}

/// Builds the trusted solution, the validators and the generators in parallel, and returns the first.
fn build_programs<'a>(
    context: &ProblemContext<'a>,
    trusted: Option<&'a Source>,
) -> Result<Option<Trusted<'a>>, SearchError> {
    #[derive(PartialEq)]
    enum Role {
        Trusted,
        Validator,
        Generator,
    }
    let programs = &context.problem.programs;
    let mut wanted = Vec::from_iter(trusted.map(|source| (source, Role::Trusted)));
    wanted.extend(programs.validators.iter().map(|validator| (&validator.source, Role::Validator)));
    for generator in programs.stress.iter().map(|recipe| &recipe.generator).chain(&programs.generator) {
        if !wanted.contains(&(generator, Role::Generator)) {
            wanted.push((generator, Role::Generator));
        }
    }
    let builds: Vec<Build> = context.engine.each(wanted.len(), |index| {
        let (source, role) = &wanted[index];
        context.engine.observe(Event::Status(format!("building {}", source.name)));
        match role {
            Role::Trusted => context.build_solution(source),
            Role::Validator => context.build_tool(source),
            Role::Generator => context.build_generator(source),
        }
    })?;
    let mut built = None;
    for ((source, role), build) in wanted.into_iter().zip(builds) {
        match (role, build) {
            (Role::Trusted, Ok(program)) => built = Some(Trusted::new(source, program)),
            (_, Ok(_)) => {}
            // The search can do without the generator of one of the package's own cases.
            (Role::Generator, Err(_)) if programs.generator.is_none() => {}
            (_, Err(why)) => {
                return Err(SearchError::stopped(
                    context.problem,
                    source,
                    format!("{} cannot be built: {why}", source.name),
                ));
            }
        }
    }
    Ok(built)
}
