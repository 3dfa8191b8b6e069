//! `judge stress`: searches generated inputs for one that a program fails, and shrinks it.

use super::named::NamedProgram;
use super::search::{self, CLEARLY_LATE, Generated, Generator, Options, Plan, Search, SearchError, search_each};
use super::session::{Session, Setup, only};
use crate::error::Error;
use crate::exec::compile::{BuildError, Program};
use crate::inputs::Budget;
use crate::model::{
    CaseResult, Code, Counterexample, Event, Report, Run, Source, Stress, TestCase, Verdict, Workflow, show_duration,
};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

const DEFAULT_DURATION: Duration = Duration::from_secs(30);
/// How many more inputs are generated after a failure, to look for a smaller one that fails.
const MORE_INPUTS: usize = 200;
/// The same, where no validator allows edits.
const MORE_INPUTS_UNEDITED: usize = 1000;

struct Failure {
    seed: u64,
    command: String,
    generated_bytes: usize,
    case: TestCase,
    result: CaseResult,
}

struct Tester<'a> {
    search: &'a Search<'a>,
    program: &'a Arc<Program>,
    deadline: Instant,
}

pub fn stress(setup: &Setup, program: &NamedProgram, options: &Options) -> Result<Report, Error> {
    let session = Session::open(setup)?;
    let locations = session.locate(std::slice::from_ref(&program.file))?;
    only(&locations)?;
    search_each(session, &locations, options, (Workflow::Stress, DEFAULT_DURATION), |plan, report| {
        stress_problem(plan, &program.source_for(plan.context.problem), report)
    })
}

fn stress_problem(plan: &Plan<'_>, source: &Source, report: &mut Report) -> Result<(), SearchError> {
    let problem = plan.context.problem;
    let Some(generator_source) = Generator::source(problem) else {
        let help = "name one with --generator, which gets a seed as its last argument, or draft an input spec with `judge spec --write`";
        return Err(SearchError::unsupported(problem, &format!("has no generator; {help}")));
    };
    let search = plan.open()?;
    let mut run = Run::new(&problem.name, &source.name, plan.limits);
    search.engine.observe(Event::Status(format!("building {}", source.name)));
    let program = match plan.context.build_solution(source)? {
        Ok(program) => program,
        Err(BuildError::Rejected(why)) => {
            report.runs.push(Run { verdict: Verdict::CompileError, message: Some(why), ..run });
            return Ok(());
        }
        Err(why) => return Err(Error::Usage(why.to_string()).into()),
    };
    if program.is_built_from(search.trusted) && problem.kind.is_compared() {
        let why = "is the trusted solution, and would only be compared with itself; name another with --against";
        return Err(Error::Usage(format!("{} {why}", source.name)).into());
    }
    run.language = program.language.as_ref().map(|language| language.title().to_owned());

    let tester = Tester { search: &search, program: &program, deadline: plan.deadline };
    let mut stress = Stress {
        problem: problem.name.clone(),
        program: source.name.clone(),
        against: search.trusted.name.clone(),
        seed: plan.seed,
        next_seed: plan.seed,
        ..Stress::default()
    };
    let mut generator = Generator::new(&search, generator_source, plan.seed);
    if let Some(first) = tester.first_failure(&mut generator, &mut stress)? {
        let seed = first.seed;
        let mut failure = tester.smallest_generated(Generator::new(&search, generator_source, seed), first)?;
        let not_shrunk = tester.shrink(&mut failure)?;
        let case = match &plan.save {
            Some(folder) => search::save(&failure.case, folder, "stress")?,
            None => search::describe(&failure.case, "stress-1".into()),
        };
        let Failure { command, generated_bytes, mut result, .. } = failure;
        result.name.clone_from(&case.name);
        result.detail.iter_mut().for_each(|detail| {
            (detail.input_path, detail.input) = (case.saved.clone(), case.input.clone());
        });
        let input = if search.has_validator() { "a valid input" } else { "a generated input" };
        let message = format!("{} on {input}, found from seed {seed}: {}", result.verdict, result.message);
        report.findings.push(problem.finding(Code::Counterexample, &source.path(), message));
        stress.counterexample = Some(Counterexample {
            verdict: result.verdict,
            seed,
            again: None,
            generated_by: command,
            generated_bytes: generated_bytes as u64,
            not_shrunk,
            case,
        });
        (run.verdict, run.cases) = (result.verdict, vec![result]);
    } else if stress.tried > 0 {
        run.verdict = Verdict::Accepted;
        if generator.is_exhausted() {
            let message = format!("the generator gave only {} different inputs, and then repeated them", stress.tried);
            report.findings.push(problem.finding(Code::GeneratorRepeats, &generator_source.path(), message));
        }
    } else {
        run.message = Some("the time ran out before the first input; give a longer --duration".into());
    }
    report.runs.push(run);
    report.stress.push(stress);
    Ok(())
}

impl Tester<'_> {
    fn first_failure(&self, generator: &mut Generator, stress: &mut Stress) -> Result<Option<Failure>, SearchError> {
        while Instant::now() < self.deadline && !generator.is_exhausted() {
            let batch = generator.batch(self.deadline)?;
            let started = AtomicU64::new(0);
            let found = self.search.first(&batch, self.deadline, |generated| {
                started.fetch_add(1, Relaxed);
                self.try_input(generator, generated)
            })?;
            let tried = found.as_ref().map_or(started.into_inner(), |(at, _)| *at as u64 + 1);
            stress.tried += tried;
            if let Some(last) = batch[..tried as usize].last() {
                stress.next_seed = last.seed.wrapping_add(1);
            }
            if let Some((_, failure)) = found {
                return Ok(Some(failure));
            }
            let left = show_duration(Duration::from_secs((self.deadline - Instant::now()).as_secs()));
            let status = format!("{} inputs passed · seed {} · {left} left", stress.tried, stress.next_seed);
            self.search.engine.observe(Event::Status(status));
        }
        Ok(None)
    }

    fn try_input(&self, generator: &Generator, generated: &Generated) -> Result<Option<Failure>, SearchError> {
        let Generated { seed, command, input } = generated;
        let case = generator.case(generated)?;
        let result = self.search.judge(self.program, &case)?;
        if result.verdict == Verdict::Accepted {
            return Ok(None);
        }
        // An answer that the checker rejects, or that the trusted solution does not give twice, proves nothing.
        let trusted = self.search.judge_trusted(&case)?;
        match [&result, &trusted].map(|result| result.verdict) {
            [_, verdict] if verdict != Verdict::Accepted => Err(self.search.blame_for(command, &trusted)),
            [Verdict::JudgeError, _] => Err(self.search.blame_for(command, &result)),
            _ => {
                Ok(Some(Failure { seed: *seed, command: command.clone(), generated_bytes: input.len(), case, result }))
            }
        }
    }

    /// `generator` starts at the seed of `best`, so that a search from that seed ends with the same input.
    fn smallest_generated(&self, mut generator: Generator, mut best: Failure) -> Result<Failure, SearchError> {
        let (mut left, deadline) = match self.search.has_validator() {
            true => (MORE_INPUTS, Instant::now() + (self.deadline - Instant::now()) / 3),
            false => (MORE_INPUTS_UNEDITED, self.deadline),
        };
        while left > 0 && Instant::now() < deadline && !generator.is_exhausted() {
            let status = format!("{} from seed {}; looking for a smaller input", best.result.verdict, best.seed);
            self.search.engine.observe(Event::Status(status));
            let smaller = generator.batch(deadline).and_then(|mut batch| {
                batch.truncate(left);
                left -= batch.len();
                batch.retain(|generated| generated.input.len() < best.generated_bytes);
                batch.sort_by_key(|generated| generated.input.len());
                self.search.first(&batch, deadline, |generated| self.try_input(&generator, generated))
            });
            match smaller {
                Ok(smaller) => best = smaller.map_or(best, |(_, failure)| failure),
                // Keep the failure that was found, even if a later seed stops the search.
                Err(SearchError::Stopped(_)) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(best)
    }

    /// Says why, if the input may not be as small as it can be.
    fn shrink(&self, failure: &mut Failure) -> Result<Option<String>, SearchError> {
        if !self.search.has_validator() {
            let why = "it is the smallest failing input that the generator gave; with no validator, an edit could \
                       break the problem's rules unnoticed, so name one with --validator or write an input spec";
            return Ok(Some(why.into()));
        }
        let verdict = failure.result.verdict;
        let is_slow = verdict == Verdict::TimeLimit;
        let limit = self.search.limits.time;
        let late = limit.mul_f64(CLEARLY_LATE);
        // Shrinking a slow run would otherwise end just at the limit, where the next run might pass.
        let is_borderline = |result: &CaseResult| (limit..late).contains(&result.cpu());
        let last_start = if is_slow { self.deadline.checked_sub(late).unwrap_or(self.deadline) } else { self.deadline };
        let budget = Budget { deadline: last_start, lowering_time: Duration::MAX };
        // Without a checker or an interactor, a trusted output is the answer itself and needs no second run.
        let has_checker = !self.search.problem.kind.is_compared();
        let (smaller, finished) = self.search.shrink(&failure.case, budget, |case| {
            let result = self.search.judge(self.program, case)?;
            let recurs = result.verdict == verdict && !(is_slow && is_borderline(&result));
            Ok((recurs && (!has_checker || self.search.judge_trusted(case)?.verdict == Verdict::Accepted))
                .then_some(result))
        })?;
        if let Some(smaller) = smaller {
            (failure.case, failure.result) = smaller;
        }
        Ok((!finished).then(|| "the time ran out while shrinking; search again with a longer --duration".into()))
    }
}
