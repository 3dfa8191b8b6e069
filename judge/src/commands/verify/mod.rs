//! `judge verify`: checks each problem's data, validators, checker and labelled submissions.
//!
//! `verifier` runs the programs and collects `Observations`. `checks` turns those into findings, and runs nothing.

mod boundary;
mod checks;
mod coverage;
mod damage;
mod followup;
mod freshness;
mod inspection;
mod observations;
mod probes;
mod shard;
mod spec;
mod stopping;
mod verifier;

pub use shard::merge;

use super::Share;
use super::named::is_same_file;
use super::session::{Session, Setup};
use super::shard::{Assignment, Fingerprints, assign};
use crate::engine::{CaseSet, Engine, ProblemContext};
use crate::error::Error;
use crate::model::{
    Bound, Code, Expectation, Finding, Problem, Report, Requirement, ScoreRule, Submission, Verdict, Workflow,
};
use shard::{Part, Work};
use verifier::Verifier;

pub fn verify(setup: &Setup, share: Option<Share>, strict: bool) -> Result<Report, Error> {
    let mut session = Session::open(setup)?;
    let locations = session.locate(&[])?;
    let loaded = session.load(&locations)?;
    let problems = loaded.selected(setup);
    let engine = session.engine(&loaded.problems)?;
    // Files are judged as clean text, so that the way one was saved is one finding and hides no other.
    let contexts: Vec<_> = problems.iter().map(|problem| ProblemContext::new(&engine, problem, false)).collect();
    let unreadable =
        loaded.unreadable.iter().map(|(name, error)| error.finding(Code::UnreadableProblem, name)).collect();
    let parts = verify_all(&engine, &contexts, &assign(share, &problems))?;
    let mut work = Work { unreadable, toolchains: Default::default(), parts };
    let Some(share) = share else { return Ok(session.finish(&engine, work.into_report())) };

    let mut fingerprints = Fingerprints::new(&[("--strict", strict)], locations.len(), problems.len());
    contexts.iter().try_for_each(|context| fingerprints.add_verification(context))?;
    work.toolchains = shard::toolchains(&engine, &contexts)?;
    Ok(session.finish(&engine, share.mark(work.shard_report(), fingerprints, &work)?))
}

/// For a command that has loaded the problems itself.
pub fn verify_problems(engine: &Engine, contexts: &[ProblemContext<'_>]) -> Result<Report, Error> {
    let problems: Vec<_> = contexts.iter().map(|context| context.problem).collect();
    let parts = verify_all(engine, contexts, &assign(None, &problems))?;
    Ok(Work { unreadable: Vec::new(), toolchains: Default::default(), parts }.into_report())
}

/// One part for each problem, unless this shard has nothing of it.
fn verify_all(
    engine: &Engine,
    contexts: &[ProblemContext<'_>],
    assignments: &[Assignment],
) -> Result<Vec<Option<Part>>, Error> {
    let (mut parts, mut ready) = (vec![None; contexts.len()], Vec::new());
    for (index, (context, assignment)) in contexts.iter().zip(assignments).enumerate() {
        let submissions = with_reference(context.problem);
        if !(0..submissions.len().max(1)).any(|unit| assignment.has(unit)) {
            continue;
        }
        match prepare(context)? {
            Ok(cases) => ready.push((index, cases, submissions)),
            Err(no_cases) => {
                let findings = context.problem.findings.iter().cloned().chain([*no_cases]).collect();
                let report =
                    Report { problems: vec![context.problem.summary()], findings, ..Report::new(Workflow::Verify) };
                parts[index] = Some(Part::Complete(Box::new(report)));
            }
        }
    }
    let verifiers =
        ready.iter().map(|(index, cases, submissions)| Verifier::new(cases, submissions, assignments[*index]));
    let all_observations = verifier::observe(engine, verifiers.collect())?;
    let done = engine.each(ready.len(), |at| {
        let (context, observations) = (&contexts[ready[at].0], &all_observations[at]);
        if !observations.is_complete() {
            return Ok(Part::Partial(Box::new((context.problem.clone(), observations.clone()))));
        }
        let report = checks::run(context.problem, observations, &|args, input| context.run_grader(args, input));
        engine.check_cancelled().map(|()| Part::Complete(Box::new(report)))
    })?;
    ready.iter().zip(done).for_each(|((index, ..), part)| parts[*index] = Some(part));
    Ok(parts)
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

/// The labelled submissions. The reference counts as an accepted one.
pub fn with_reference(problem: &Problem) -> Vec<Submission> {
    let mut submissions = problem.programs.submissions.clone();
    if let Some(source) = problem.programs.reference.clone()
        && !submissions.iter().any(|submission| is_same_file(&submission.source.path(), &source.path()))
    {
        let rule = Requirement {
            overall: vec![Verdict::Accepted],
            score: Some(ScoreRule::Best),
            bound: Some(Bound::Lower),
            ..Requirement::default()
        };
        let expectation = Expectation { label: "reference".into(), requirements: vec![rule] };
        submissions.insert(0, Submission { source, expectation });
    }
    submissions
}
