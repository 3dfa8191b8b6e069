//! Whether problems are ready: their data, their validators and checkers, and their labelled submissions.
//!
//! `verifier` and `table` run programs. What they find of the submissions is a `Matrix`, and `blame`, `labels` and
//! `timing` draw their findings from that alone.

mod blame;
mod checker;
mod damage;
mod diagnostics;
mod files;
mod inputs;
mod labels;
mod layout;
mod matrix;
mod part;
mod stopping;
mod table;
mod timing;
mod validators;
mod verifier;

pub use part::{Part, assemble};

use crate::engine::prepare::{self, Preparation};
use crate::engine::{Engine, ProblemContext};
use crate::error::Error;
use crate::exec::compile::BuildError;
use crate::model::{
    Bound, Event, Expectation, Finding, Problem, Requirement, ScoreRule, Severity, Submission, Verdict,
};
use diagnostics::Diagnostics;
use std::collections::BTreeMap;
use std::path::Path;
use verifier::Verifier;

type Has<'a> = &'a (dyn Fn(&Problem, usize) -> bool + Sync);

/// Does the units that it `has` of each problem; `assemble` makes a report of them.
/// `scratch` takes the cases and answers that a problem only describes.
pub fn gather(
    engine: &Engine,
    scratch: &Path,
    mut problems: Vec<Problem>,
    has: Has<'_>,
) -> Result<Vec<(Problem, Part)>, Error> {
    problems.iter_mut().for_each(count_reference_as_accepted);
    problems.retain(|problem| (0..problem.submissions.len().max(1)).any(|unit| has(problem, unit)));
    let preparation = Preparation { engine, scratch, against: None, raw: false };
    let (mut ready, mut gathered) = (Vec::new(), Vec::new());
    for mut problem in problems {
        if complete(&preparation, &mut problem)? {
            ready.push(problem);
        } else {
            let findings = std::mem::take(&mut problem.findings);
            gathered.push((problem, Part::Unready(findings)));
        }
    }
    let parts = inquire(engine, &ready, has)?;
    gathered.extend(ready.into_iter().zip(parts));
    Ok(gathered)
}

/// For each kind of source file among the problems' programs, whether this machine has its toolchain.
pub fn toolchains(engine: &Engine, problems: &[Problem]) -> Result<BTreeMap<String, bool>, Error> {
    let mut kinds = BTreeMap::new();
    for problem in problems {
        let solutions = problem.submissions.iter().map(|it| &it.source).chain(&problem.reference);
        let arbiters = problem.arbiters().map(|it| &it.source);
        let tools = problem.validators.iter().map(|it| &it.source).chain(arbiters);
        for (source, solves) in solutions.map(|it| (it, Some(problem))).chain(tools.map(|it| (it, None))) {
            let kind = source.name.rsplit('.').next().unwrap_or_default();
            kinds.entry((kind, &source.language)).or_insert((
                format!("{} of {}", source.name, problem.name),
                source,
                solves,
            ));
        }
    }
    let kinds: Vec<_> = kinds.into_values().collect();
    let found = engine.each(kinds.len(), |at| {
        let (name, source, solves) = &kinds[at];
        let build = solves.map_or_else(|| engine.build_tool(source), |it| engine.build_solution(source, it, false))?;
        Ok::<_, Error>((name.clone(), !matches!(build, Err(BuildError::Unavailable(_)))))
    });
    Ok(found?.into_iter().collect())
}

fn inquire(engine: &Engine, ready: &[Problem], has: Has<'_>) -> Result<Vec<Part>, Error> {
    // Files are judged as clean text, so that how one was saved is one finding and hides no other.
    let contexts: Vec<_> = ready.iter().map(|problem| ProblemContext::new(engine, problem, false)).collect();
    let inquiries: Vec<_> = contexts.iter().map(Verifier::new).collect();
    let (mut steps, mut size) = (Vec::new(), 0);
    for (verifier, problem) in inquiries.iter().zip(ready) {
        steps
            .extend(verifier.steps().into_iter().filter(|step| has(problem, step.unit())).map(|step| (verifier, step)));
        size += verifier.size(&|unit| has(problem, unit));
    }
    steps.sort_by_key(|(_, step)| step.stage());
    engine.observe(Event::Planned(size));
    engine.each(steps.len(), |at| steps[at].0.take(steps[at].1))?;
    engine.each(inquiries.len(), |at| inquiries[at].part(&|unit| has(&ready[at], unit)))
}

/// Makes what the problem only describes. Returns whether it then has cases to check.
fn complete(preparation: &Preparation<'_>, problem: &mut Problem) -> Result<bool, Error> {
    let unmade = fault_of(preparation.generate_inputs(problem))?;
    let mut diagnostics = Diagnostics::new(problem);
    let has_cases = match unmade {
        Some((path, message)) => {
            diagnostics.add(
                Severity::Error,
                Finding::NO_CASES,
                &path,
                message,
                "mend the generator: nothing was checked without it",
            );
            false
        }
        None => layout::check(&mut diagnostics),
    };
    let Diagnostics { findings, .. } = diagnostics;
    let loaded = problem.findings.len();
    if has_cases {
        // A reference that gives no answer is found out with the other submissions.
        fault_of(preparation.compute_answers(problem))?;
        problem.findings.truncate(loaded);
        if !problem.unchosen.is_empty() {
            fault_of(preparation.derive_time_limit(problem))?;
        }
    }
    problem.findings.extend(findings);
    Ok(has_cases)
}

fn fault_of(outcome: Result<(), prepare::Error>) -> Result<Option<(std::path::PathBuf, String)>, Error> {
    match outcome {
        Ok(()) => Ok(None),
        Err(prepare::Error::Program { path, message }) => Ok(Some((path, message))),
        Err(prepare::Error::Process(error)) => Err(error),
    }
}

fn count_reference_as_accepted(problem: &mut Problem) {
    let Some(source) = problem.reference.clone() else { return };
    let real = |path: std::path::PathBuf| path.canonicalize().unwrap_or(path);
    if problem.submissions.iter().all(|submission| real(submission.source.path()) != real(source.path())) {
        let rule = Requirement {
            overall: vec![Verdict::Accepted],
            score: Some(ScoreRule::Best),
            bound: Some(Bound::Lower),
            ..Requirement::default()
        };
        let expectation = Expectation { label: "reference".into(), requirements: vec![rule] };
        problem.submissions.insert(0, Submission { source, expectation });
    }
}
