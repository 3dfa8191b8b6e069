//! `judge stress`: searches for an input that a program fails, or for the one on which it is slowest.

mod failure;
mod found;
mod growth;
mod shrinking;
mod slowest;
mod trial;

use super::diagnostics;
use super::named::NamedProgram;
use super::search::{Assignment, Options, search_each};
use super::session::{OnRead, Session, Setup, only};
use crate::error::Error;
use crate::exec::compile::{BuildError, Program};
use crate::formats;
use crate::model::{
    Code, Counterexample, Event, Finding, Problem, Report, Role, Run, Source, Stress, Verdict, Workflow, milliseconds,
};
use crate::search::{Explorer, InputSpace, Jury, Repertoire, SearchError, SeedFault, Sources};
use found::{Conclusion, Found};
use std::sync::Arc;
use std::time::{Duration, Instant};

const DEFAULT_DURATION: Duration = Duration::from_secs(30);
/// Asking a validator about a draft takes at most this part of the time.
const DRAFTING_SHARE: f64 = 0.25;

#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    Failure,
    /// A failure of the build with sanitizers or overflow checks.
    SanitizedFailure,
    Slowest,
}

pub fn stress(
    setup: &Setup,
    program: &NamedProgram,
    options: &Options,
    aim: Aim,
    on_read: OnRead<'_>,
) -> Result<Report, Error> {
    on_read(formats::possible_config_files());
    let session = Session::open(setup)?;
    let mut locations = session.locate(std::slice::from_ref(&program.file))?;
    only(&locations)?;
    // A contestant's generator writes small inputs, and cannot follow `--where`.
    let wants_generator = aim != Aim::Slowest && options.where_texts.is_empty();
    let roles = [(Role::Trusted, options.against.is_none()), (Role::Generator, wants_generator)];
    locations[0].focus.roles.extend(roles.into_iter().filter_map(|(role, is_wanted)| is_wanted.then_some(role)));
    search_each(session, &locations, options, Workflow::Stress, DEFAULT_DURATION, on_read, |assignment, report| {
        let source = program.source_for(assignment.context.problem);
        stress_problem(assignment, &source, aim, report)?;
        report.runs.iter().for_each(|run| diagnostics::announce(assignment.context, &source, run));
        Ok(())
    })
}

fn stress_problem(assignment: &Assignment, source: &Source, aim: Aim, report: &mut Report) -> Result<(), SearchError> {
    let slowest = aim == Aim::Slowest;
    let Assignment { context, options, .. } = assignment;
    let problem = context.problem;
    let mut jury = assignment.open_jury()?;
    let mut run = Run::new(&problem.name, &source.name, context.limits_for(source, assignment.limits));
    jury.engine.observe(Event::Status(format!("building {}", source.name)));
    let program = match context.build_solution(source)? {
        Ok(program) => program,
        Err(BuildError::Rejected(why)) => {
            report.runs.push(Run { verdict: Verdict::CompileError, message: Some(why), ..run });
            return Ok(());
        }
        Err(why) => return Err(Error::Usage(why.to_string()).into()),
    };
    run.language = program.language.as_ref().map(|language| language.title().to_owned());
    if aim == Aim::SanitizedFailure {
        let checks = "sanitizers or overflow checks";
        report.notes.push(match jury.sanitize(source, &program)? {
            true => format!("--debug: the search ran with {checks}, except where they took too much time or memory"),
            false => format!("--debug changes nothing, since {} has no build with {checks}", source.name),
        });
    }
    let must_differ = options.against.is_some() && !slowest;
    avoid_comparing_with_itself(&mut jury, source, &program, must_differ)?;

    // The builds do not count towards the duration, so this does not use the assignment's deadline.
    let duration = options.duration.unwrap_or(DEFAULT_DURATION);
    let started = Instant::now();
    let drafting_ends = started + duration.mul_f64(DRAFTING_SHARE);
    let space = InputSpace::learn(&jury, &[source], &options.where_texts, false, drafting_ends)?;
    let mut sources = Sources::new(&jury, &space, &options.generator_args)?;
    sources.generators.may_run_warm = !slowest;
    let repertoire = if slowest { Repertoire::SlowInputs } else { Repertoire::Failures };
    let mut explorer = Explorer::new(&sources, repertoire, options.seed);
    let search = if slowest { slowest::search } else { failure::search };
    let conclusion = search(&mut explorer, &sources, &program, started + duration)?;
    if conclusion.found.is_none() {
        explorer.history.check_spec(problem)?;
    }

    let mut stress = Stress {
        problem: problem.name.clone(),
        program: source.name.clone(),
        against: jury.trusted.as_ref().map(|trusted| trusted.source.name.clone()).unwrap_or_default(),
        seed: options.seed,
        next_seed: conclusion.tally.last_seed.map_or(options.seed, |seed| seed.wrapping_add(1)),
        tried: conclusion.tally.tried,
        unchecked: conclusion.tally.unchecked,
        largest_bytes: conclusion.tally.largest_bytes as u64,
        ranges: conclusion.tally.extent.describe(space.layout()),
        drafted: assignment.drafted(&space).or(conclusion.drafted_for_shrinking.clone()),
        first_failure_ms: conclusion.first_failure.map(|at| milliseconds(at - started)),
        growth: conclusion.growth.clone(),
        ..Stress::default()
    };
    if let Some((trusted, how)) = jury.trusted.as_ref().zip(conclusion.trusted_fault.as_ref()) {
        report.findings.push(problem.finding(
            Code::TrustedFails,
            &trusted.source.path(),
            format!("the trusted solution {how}"),
        ));
    }
    report.findings.extend(conclusion.seed_fault.map(|(generator, fault)| seed_finding(problem, generator, fault)));
    let finding = conclude(assignment, source, &space, conclusion, &mut run, &mut stress)?;
    report.findings.extend(finding);
    report.runs.push(run);
    report.stress.push(stress);
    Ok(())
}

/// Where outputs are compared, a program's own output proves nothing. It is then searched with no trusted solution,
/// unless the user has named one that `must_differ` from it.
fn avoid_comparing_with_itself(
    jury: &mut Jury,
    source: &Source,
    program: &Arc<Program>,
    must_differ: bool,
) -> Result<(), SearchError> {
    let Some(trusted) = &jury.trusted else { return jury.check_interactor(program) };
    if program.is_built_from(trusted.source) && jury.problem.kind.is_compared() {
        if must_differ {
            let why = "is the trusted solution, and would only be compared with itself; name another with --against";
            return Err(Error::Usage(format!("{} {why}", source.name)).into());
        }
        jury.trusted = None;
    }
    Ok(())
}

/// Writes the case that was found, and fills in the verdict. A failure also gives a finding.
fn conclude(
    assignment: &Assignment,
    source: &Source,
    space: &InputSpace,
    conclusion: Conclusion,
    run: &mut Run,
    stress: &mut Stress,
) -> Result<Option<Finding>, Error> {
    let (problem, destination) = (assignment.context.problem, &assignment.destination);
    run.verdict = Verdict::Unchecked;
    let Some(found) = conclusion.found else {
        if stress.tried == 0 {
            run.verdict = Verdict::Skipped;
        } else if conclusion.why_inconclusive.is_none() {
            run.verdict = Verdict::Accepted;
        }
        run.message = conclusion.why_inconclusive;
        return Ok(None);
    };
    let Found { result, case, .. } = &found;
    if !result.verdict.is_failure() {
        let written = destination.write(case, "slowest", found.is_firm())?;
        run.cases = vec![found.result_on(&written, Verdict::Unchecked)];
        run.message = conclusion.why_inconclusive;
        // No failure is claimed, so there is nothing to check.
        stress.slowest =
            Some(Counterexample { checks: Vec::new(), gaps: Vec::new(), ..found.describe(written, stress.seed) });
        Ok(None)
    } else if found.is_firm() {
        let written = destination.write(case, "stress", true)?;
        run.verdict = result.verdict;
        run.cases = vec![found.result_on(&written, result.verdict)];
        stress.counterexample = Some(found.describe(written, stress.seed));
        let input = if space.is_validated() { "a valid input" } else { "a generated input" };
        let message = format!("{} on {input}: {}", result.verdict, result.message);
        Ok(Some(problem.finding(Code::Counterexample, &source.path(), message)))
    } else {
        let written = destination.write(case, "doubtful", false)?;
        run.cases = vec![found.result_on(&written, Verdict::Unchecked)];
        let described = stress.doubtful.insert(found.describe(written, stress.seed));
        if !found.departure.is_none() {
            described.settling = space.draft().and_then(|draft| draft.settling(&case.input));
        }
        let message = format!("{}, which is not certain; check {}", result.verdict, described.checks[0]);
        Ok(Some(problem.finding(Code::DoubtfulFailure, &source.path(), message)))
    }
}

fn seed_finding(problem: &Problem, generator: &Source, fault: SeedFault) -> Finding {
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
    problem.finding(code, &generator.path(), format!("{} {message}", generator.name))
}
