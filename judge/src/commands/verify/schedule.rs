//! The order of the work: a few problems at a time, and last the cases that are likely to time out.

use super::checks;
use super::shard::Part;
use super::verifier::Verifier;
use crate::commands::shard::Assignment;
use crate::engine::{CaseSet, Engine, ProblemContext};
use crate::error::Error;
use crate::model::{Code, Finding, Report, Submission, Workflow};
use std::sync::OnceLock;

/// One problem.
pub struct Task<'a> {
    pub context: &'a ProblemContext<'a>,
    pub assignment: Assignment,
    pub submissions: Vec<Submission>,
}

/// One part for each problem, unless this shard has nothing of it.
pub fn verify_all(
    engine: &Engine,
    tasks: &[Task<'_>],
    is_quick: bool,
    on_problem: &mut dyn FnMut(&Report),
) -> Result<Vec<Option<Part>>, Error> {
    let mut show = |part: Option<&Part>| {
        if let Some(Part::Complete(report)) = part {
            on_problem(report);
        }
    };
    let cases: Vec<_> = tasks.iter().map(|_| OnceLock::new()).collect();
    let start = |(task, cases)| start(task, cases, is_quick);
    let started = engine.overlap(tasks.iter().zip(&cases).collect(), start, |(part, _)| show(part.as_ref()))?;
    let (mut parts, unfinished): (Vec<_>, Vec<_>) = started.into_iter().unzip();

    let unfinished = unfinished.into_iter().enumerate().filter_map(|(at, verifier)| Some((at, verifier?)));
    let finish = |(at, mut verifier): (usize, Verifier<'_>)| {
        verifier.run_postponed()?;
        Ok((at, part_of(tasks[at].context, &verifier, is_quick)?))
    };
    for (at, part) in engine.overlap(unfinished.collect(), finish, |(_, part)| show(Some(part)))? {
        parts[at] = Some(part);
    }
    Ok(parts)
}

/// Also returns the verifier, if it has more to run.
fn start<'a>(
    Task { context, assignment, submissions }: &'a Task<'a>,
    cases: &'a OnceLock<CaseSet<'a>>,
    is_quick: bool,
) -> Result<(Option<Part>, Option<Verifier<'a>>), Error> {
    if !(0..submissions.len().max(1)).any(|unit| assignment.has(unit)) {
        return Ok((None, None));
    }
    let cases = match prepare(context)? {
        Ok(prepared) => cases.get_or_init(|| prepared),
        Err(no_cases) => {
            let findings = context.problem.findings.iter().cloned().chain([*no_cases]).collect();
            let report =
                Report { problems: vec![context.problem.summary()], findings, ..Report::new(Workflow::Verify) };
            return Ok((Some(Part::Complete(Box::new(report))), None));
        }
    };
    let mut verifier = Verifier::new(cases, submissions, *assignment);
    verifier.run()?;
    let part = part_of(context, &verifier, is_quick)?;
    Ok((Some(part), Some(verifier).filter(|it| it.has_postponed() && !is_quick)))
}

fn part_of(context: &ProblemContext<'_>, verifier: &Verifier<'_>, is_quick: bool) -> Result<Part, Error> {
    let observations = verifier.observations(is_quick)?;
    if !observations.is_complete() {
        return Ok(Part::Partial(Box::new((context.problem.clone(), observations))));
    }
    let report = checks::run(context.problem, &observations, &|args, input| context.run_grader(args, input));
    context.engine.check_cancelled().map(|()| Part::Complete(Box::new(report)))
}

/// The inner error says why the cases cannot be checked.
fn prepare<'a>(context: &'a ProblemContext<'a>) -> Result<Result<CaseSet<'a>, Box<Finding>>, Error> {
    let problem = context.problem;
    if let Some(Err(error)) = context.parse_spec() {
        return Ok(Err(Box::new(error.finding(Code::InvalidSpec, &problem.name))));
    }
    if problem.cases.is_empty() {
        let finding = problem.finding(Code::NoCases, &problem.paths.data, "has no cases, so nothing was checked");
        return Ok(Err(Box::new(if problem.generated.is_empty() {
            finding
        } else {
            finding.with_help("run `judge gen`")
        })));
    }
    match CaseSet::for_labelled(context) {
        Err(Error::Program { path, message }) => {
            let help = "fix the generator; nothing could be checked without its cases";
            Ok(Err(Box::new(problem.finding(Code::NoCases, &path, message).with_help(help))))
        }
        other => other.map(Ok),
    }
}
