//! `judge stress`: searches for an input that a program fails, and shrinks it.

mod shrinking;
mod slowest;
mod tester;

use super::named::NamedProgram;
use super::search::{Format, Generator, Goal, Options, Plan, SearchError, SeedFault, search_each};
use super::session::{Session, Setup, only};
use crate::error::Error;
use crate::exec::compile::BuildError;
use crate::model::{
    AnswerUse, CaseResult, Code, Counterexample, Event, Finding, FoundCase, Report, Run, Source, Stress, Verdict,
    Workflow,
};
use std::time::{Duration, Instant};
use tester::{Found, Tester};

const DEFAULT_DURATION: Duration = Duration::from_secs(30);
/// A pass on fewer inputs than this says nothing.
const MIN_INPUTS: u64 = 20;

pub fn stress(setup: &Setup, program: &NamedProgram, options: &Options, slowest: bool) -> Result<Report, Error> {
    let session = Session::open(setup)?;
    let locations = session.locate(std::slice::from_ref(&program.file))?;
    only(&locations)?;
    let goal = if slowest { Goal::Slowness } else { Goal::Failure };
    search_each(session, &locations, options, (Workflow::Stress, DEFAULT_DURATION), |plan, report| {
        stress_problem(plan, &program.source_for(plan.context.problem), goal, report)
    })
}

fn stress_problem(plan: &Plan<'_>, source: &Source, goal: Goal, report: &mut Report) -> Result<(), SearchError> {
    let (problem, mut search) = (plan.context.problem, plan.open()?);
    let mut run = Run::new(&problem.name, &source.name, plan.context.limits_for(source, plan.limits));
    search.engine.observe(Event::Status(format!("building {}", source.name)));
    let program = match plan.context.build_solution(source)? {
        Ok(program) => program,
        Err(BuildError::Rejected(why)) => {
            report.runs.push(Run { verdict: Verdict::CompileError, message: Some(why), ..run });
            return Ok(());
        }
        Err(why) => return Err(Error::Usage(why.to_string()).into()),
    };
    run.language = program.language.as_ref().map(|language| language.title().to_owned());
    let is_trusted = search.trusted.as_ref().is_some_and(|it| program.is_built_from(it.source));
    if is_trusted && goal == Goal::Failure && problem.kind.is_compared() && plan.options.against.is_some() {
        let why = "is the trusted solution, and would only be compared with itself; name another with --against";
        return Err(Error::Usage(format!("{} {why}", source.name)).into());
    }
    if search.trusted.take_if(|_| is_trusted && problem.kind.is_compared()).is_none() && search.trusted.is_none() {
        search.check_interactor(&program)?;
    }

    let (started, duration) = (Instant::now(), plan.options.duration.unwrap_or(DEFAULT_DURATION));
    let format = Format::of(&search, Some(source), goal, started + duration / 4)?;
    let generator = Generator::new(&search, &format, plan.options, goal);
    let tester = Tester::new(&search, &format, &generator, &program, started + duration);
    let mut stress = Stress {
        problem: problem.name.clone(),
        program: source.name.clone(),
        against: search.trusted.as_ref().map(|it| it.source.name.clone()).unwrap_or_default(),
        seed: plan.options.seed,
        next_seed: plan.options.seed,
        drafted: format.drafted(),
        ..Stress::default()
    };
    let mut found = if goal == Goal::Slowness { slowest::search(&tester)? } else { tester.search()? };
    let not_shrunk = match &mut found {
        Some(found) if goal == Goal::Failure => shrinking::shrink(&tester, found, &mut stress.drafted)?,
        _ => None,
    };
    tester.count(&mut stress);
    report.findings.extend(tester.trusted_fault());
    let seed_fault = generator.seed_fault()?;
    report.findings.extend(seed_fault.map(|(generator, fault)| seed_finding(plan, generator, fault)));

    match found {
        Some(found) if !found.departure.doubts.is_empty() => {
            let found = describe(&found, plan.destination.keep_aside(&found.case, "doubtful", 1)?, not_shrunk);
            let message = format!("{} on an input far from the samples, which may be illegal", found.verdict);
            report.findings.push(problem.finding(Code::DoubtfulFailure, &source.path(), message));
            stress.doubtful = Some(found);
        }
        Some(found) if !found.result.verdict.is_failure() => {
            let case = plan.destination.keep(&found.case, "slowest")?;
            (run.verdict, run.cases) = (Verdict::Unchecked, vec![result_on(&found, &case)]);
            stress.slowest = Some(describe(&found, case, None));
        }
        Some(found) => {
            let case = plan.destination.keep(&found.case, "stress")?;
            let input = if format.is_checked() { "a valid input" } else { "a generated input" };
            let message = format!("{} on {input}: {}", found.result.verdict, found.result.message);
            report.findings.push(problem.finding(Code::Counterexample, &source.path(), message));
            (run.verdict, run.cases) = (found.result.verdict, vec![result_on(&found, &case)]);
            stress.counterexample = Some(describe(&found, case, not_shrunk));
        }
        None => generator.check_spec()?,
    }
    if run.cases.is_empty() {
        let needs_trusted = search.trusted.is_none() && problem.kind.answer_use() != AnswerUse::NotComputed;
        run.message = why_inconclusive(&stress, needs_trusted, &generator, seed_fault.map(|it| it.1));
        run.verdict = match run.message {
            _ if stress.tried == 0 => Verdict::Skipped,
            Some(_) => Verdict::Unchecked,
            None => Verdict::Accepted,
        };
    }
    report.runs.push(run);
    report.stress.push(stress);
    Ok(())
}

fn why_inconclusive(
    stress: &Stress,
    needs_trusted: bool,
    generator: &Generator<'_>,
    fault: Option<SeedFault>,
) -> Option<String> {
    let (checked, is_exhausted) = (stress.tried - stress.unchecked, generator.is_exhausted());
    if let Some(rejection) = generator.last_rejection().filter(|_| stress.tried == 0) {
        return Some(format!("no generated input was valid; {rejection}"));
    }
    Some(match fault {
        _ if stress.tried == 0 && !is_exhausted => {
            "the time ran out before the first input; give a longer --duration".into()
        }
        _ if needs_trusted => {
            "no output was checked; name a trusted solution, such as a brute force, with --against".into()
        }
        Some(SeedFault::FollowsClock(given)) if u64::from(given) >= checked => "the generator ignores its seed".into(),
        _ if checked >= MIN_INPUTS => return None,
        _ if stress.unchecked > checked => format!("the trusted solution answered only {checked} of the inputs"),
        _ if is_exhausted => "there were too few different inputs".into(),
        _ => "there was time for too few inputs; give a longer --duration".into(),
    })
}

fn seed_finding(plan: &Plan<'_>, generator: &Source, fault: SeedFault) -> Finding {
    let (code, message) = match fault {
        SeedFault::Repeats(..=1) => (Code::GeneratorRepeats, "ignores its seed: it repeats one input".into()),
        SeedFault::Repeats(given) => {
            (Code::GeneratorRepeats, format!("gave only {given} different inputs, and then repeated them"))
        }
        SeedFault::FollowsClock(given) => (
            Code::GeneratorRepeats,
            format!("ignores its seed, and may use the clock: it gave only {given} different inputs"),
        ),
        SeedFault::Unrepeatable => (Code::SeedIgnored, "ignores its seed: one seed gave two different inputs".into()),
    };
    plan.context.problem.finding(code, &generator.path(), format!("{} {message}", generator.name))
}

fn describe(found: &Found, case: FoundCase, not_shrunk: Option<String>) -> Counterexample {
    Counterexample {
        verdict: found.result.verdict,
        message: found.result.message.clone(),
        cpu_ms: found.result.cpu_ms,
        seed: found.seed,
        again: None,
        rerun: None,
        unlike_samples: found.departure.doubts.iter().map(|doubt| doubt.constraint.clone()).collect(),
        generated_by: found.origin.clone(),
        generated_bytes: found.generated_bytes as u64,
        not_shrunk,
        case,
    }
}

fn result_on(found: &Found, case: &FoundCase) -> CaseResult {
    let mut result = CaseResult { name: case.name.clone(), ..found.result.clone() };
    result
        .detail
        .iter_mut()
        .for_each(|detail| (detail.input_path, detail.input) = (case.saved.clone(), case.input.clone()));
    result
}
