//! Searches generated inputs for one that a program fails, and shrinks it.

use crate::commands::search::{self, CLEARLY_LATE, Error, Generated, Generator, Plan, Search};
use crate::engine::ProblemContext;
use crate::engine::prepare::trusted_terms;
use crate::exec::compile::{BuildError, Program};
use crate::inputs::Budget;
use crate::model::{
    CaseResult, Counterexample, Event, Finding, Report, Run, Severity, Source, Stress, TestCase, Verdict, show_duration,
};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How many more inputs are generated, after a failure, in the hope of a smaller one that fails.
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

struct Hunt<'a> {
    search: &'a Search<'a>,
    program: &'a Program,
    deadline: Instant,
}

/// Adds to `report` what was done, even if it then ends in an error.
pub fn stress(context: &ProblemContext, source: &Source, plan: &Plan, report: &mut Report) -> Result<(), Error> {
    let ProblemContext { engine, problem, .. } = *context;
    let no_generator = || {
        let help = "name one with --generator, or as `generator` in problem.toml; it gets a seed as its last argument";
        Error::Unfit(format!("{} has no generator; {help}", problem.name))
    };
    let generator_source = problem.generator.as_ref().ok_or_else(no_generator)?;
    let search = Search::open(context)?;
    let mut run = Run {
        problem: problem.name.clone(),
        program: source.name.clone(),
        time_limit_ms: problem.limits.time.as_secs_f64() * 1000.0,
        memory_limit_kib: problem.limits.memory / 1024,
        ..Run::default()
    };
    engine.observe(Event::Status(format!("building {}", source.name)));
    let program = match engine.build_solution(source, problem, false)? {
        Ok(program) => program,
        Err(BuildError::Unavailable(why)) => return Err(Error::Unfit(why)),
        Err(BuildError::Rejected(why)) => {
            report.runs.push(Run { verdict: Verdict::CompileError, message: Some(why), ..run });
            return Ok(());
        }
    };
    if program.is_made_from(search.trusted) && problem.checkers.is_empty() && problem.interactor.is_none() {
        let why = "is the trusted solution, and would only be held against itself; name another with --against";
        return Err(Error::Unfit(format!("{} {why}", source.name)));
    }
    run.language = program.language.as_ref().map(|language| language.title().to_owned());

    let hunt = Hunt { search: &search, program: &program, deadline: plan.deadline };
    let mut stress = Stress {
        problem: problem.name.clone(),
        program: source.name.clone(),
        against: search.trusted.name.clone(),
        seed: plan.seed,
        next_seed: plan.seed,
        ..Stress::default()
    };
    let mut generator = Generator::new(&search, generator_source, plan.seed);
    if let Some(first) = hunt.first_failure(&mut generator, &mut stress)? {
        let seed = first.seed;
        let mut failure = hunt.smallest_generated(Generator::new(&search, generator_source, seed), first)?;
        let not_shrunk = hunt.shrink(&mut failure)?;
        let case = match &plan.save {
            Some(folder) => search::save(&failure.case, folder, "stress")?,
            None => search::describe(&failure.case, "stress-1".into()),
        };
        let Failure { command, generated_bytes, mut result, .. } = failure;
        result.name.clone_from(&case.name);
        result.detail.iter_mut().for_each(|detail| {
            (detail.input_path, detail.input) = (case.saved.clone(), case.input.clone());
        });
        let message = format!("{} on a valid input, found from seed {seed}: {}", result.verdict, result.message);
        let message = if search.has_validator() { message } else { message.replacen("a valid", "a generated", 1) };
        report.findings.push(Finding::new(
            Severity::Error,
            Finding::COUNTEREXAMPLE,
            &problem.name,
            &source.path(),
            message,
        ));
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
            let message = format!("the generator only repeats itself after {} different inputs", stress.tried);
            let path = problem.shown(&generator_source.path());
            let finding = Finding::new(Severity::Warning, "generator-repeats", &problem.name, &path, message);
            report.findings.push(finding.help("let its last argument seed its choices, and give it more to choose"));
        }
    } else {
        run.message = Some("the time ran out before the first input; give a longer --duration".into());
    }
    report.runs.push(run);
    report.stress.push(stress);
    Ok(())
}

impl Hunt<'_> {
    fn first_failure(&self, generator: &mut Generator, stress: &mut Stress) -> Result<Option<Failure>, Error> {
        while Instant::now() < self.deadline && !generator.is_exhausted() {
            let batch = generator.batch(self.deadline)?;
            let started = AtomicU64::new(0);
            let found = self.search.first(&batch, self.deadline, |generated| {
                started.fetch_add(1, Relaxed);
                self.attempt(generator, generated)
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

    fn attempt(&self, generator: &Generator, generated: &Generated) -> Result<Option<Failure>, Error> {
        let Generated { seed, command, input } = generated;
        let case = generator.case(generated)?;
        let result = self.search.prove(self.program, &case)?;
        if result.verdict == Verdict::Accepted {
            return Ok(None);
        }
        // An answer that the checker rejects, or that the trusted solution does not give twice, proves nothing.
        let control = self.control(&case)?;
        match [&result, &control].map(|result| result.verdict) {
            [_, verdict] if verdict != Verdict::Accepted => Err(self.search.blame_for(command, &control)),
            [Verdict::JudgeError, _] => Err(self.search.blame_for(command, &result)),
            _ => {
                Ok(Some(Failure { seed: *seed, command: command.clone(), generated_bytes: input.len(), case, result }))
            }
        }
    }

    fn control(&self, case: &TestCase) -> Result<CaseResult, Error> {
        self.search.judge(&self.search.trusted_program, case, trusted_terms(self.search.problem))
    }

    /// `generator` starts at the seed of `best`, so that a search from that seed ends with the same input.
    fn smallest_generated(&self, mut generator: Generator, mut best: Failure) -> Result<Failure, Error> {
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
                self.search.first(&batch, deadline, |generated| self.attempt(&generator, generated))
            });
            match smaller {
                Ok(smaller) => best = smaller.map_or(best, |(_, failure)| failure),
                // The failure at hand is worth more than a fault on some later seed.
                Err(Error::Fault(_)) => break,
                Err(error) => return Err(error),
            }
        }
        Ok(best)
    }

    /// Says why, if the input may not be as small as it can be.
    fn shrink(&self, failure: &mut Failure) -> Result<Option<String>, Error> {
        if !self.search.has_validator() {
            let why = "it is the smallest failing input that the generator gave; with no validator, an edit could \
                       break the problem's rules unnoticed, so name one with --validator";
            return Ok(Some(why.into()));
        }
        let verdict = failure.result.verdict;
        let is_slow = verdict == Verdict::TimeLimit;
        let limit = self.search.problem.limits.time;
        let late = limit.mul_f64(CLEARLY_LATE);
        // Shrinking a slow run would otherwise end just at the limit, where the next run might pass.
        let is_borderline =
            |result: &CaseResult| (limit..late).contains(&Duration::from_secs_f64(result.cpu_ms / 1000.0));
        let last_start = if is_slow { self.deadline.checked_sub(late).unwrap_or(self.deadline) } else { self.deadline };
        let budget = Budget { deadline: last_start, lowering: Duration::MAX };
        // Without a checker or an interactor, a trusted output is the answer itself and needs no second run.
        let is_ruled = !self.search.problem.checkers.is_empty() || self.search.problem.interactor.is_some();
        let (smaller, finished) = self.search.shrink(&failure.case, budget, |case| {
            let result = self.search.prove(self.program, case)?;
            let recurs = result.verdict == verdict && !(is_slow && is_borderline(&result));
            Ok((recurs && (!is_ruled || self.control(case)?.verdict == Verdict::Accepted)).then_some(result))
        })?;
        if let Some(smaller) = smaller {
            (failure.case, failure.result) = smaller;
        }
        Ok((!finished).then(|| "the time ran out while shrinking; search again with a longer --duration".into()))
    }
}
