//! Whether problems are ready: their data, their validators and checkers, and their labelled submissions.
//!
//! `inquiry` and `table` run programs. What they find of the submissions is a `Matrix`, and `blame`, `labels` and
//! `timing` draw their findings from that alone.

mod blame;
mod checker;
mod damage;
mod files;
mod inputs;
mod inquiry;
mod labels;
mod layout;
mod matrix;
mod sheet;
mod stopping;
mod table;
mod timing;
mod validators;

use crate::model::{
    Bound, Event, Expectation, Problem, Report, Requirement, ScoreRule, Severity, Submission, Verdict, Workflow,
};
use crate::prepare::{self, Preparation};
use crate::process::Error;
use crate::schedule::{Docket, Engine};
use inquiry::Inquiry;
use sheet::Sheet;
use std::path::Path;

/// `scratch` takes the cases and answers that a problem only describes.
pub fn verify(engine: &Engine, scratch: &Path, problems: Vec<Problem>) -> Result<Report, Error> {
    let mut report = Report::new(Workflow::Verify);
    let preparation = Preparation { engine, scratch, against: None, raw: false };
    let mut ready = Vec::new();
    for mut problem in problems {
        if complete(&preparation, &mut problem)? {
            ready.push(problem);
        } else {
            report.findings.append(&mut problem.findings);
        }
    }
    // Files are judged as clean text, so that how one was saved is one finding and hides no other.
    let dockets: Vec<_> = ready.iter().map(|problem| Docket::new(engine, problem, false)).collect();
    let inquiries: Vec<_> = dockets.iter().map(Inquiry::new).collect();
    let mut steps: Vec<_> =
        inquiries.iter().flat_map(|inquiry| inquiry.steps().into_iter().map(move |step| (inquiry, step))).collect();
    steps.sort_by_key(|(_, step)| step.stage());
    engine.observe(Event::Planned(inquiries.iter().map(Inquiry::size).sum()));
    engine.each(steps.len(), |at| steps[at].0.take(steps[at].1))?;
    for (runs, mut sheet) in engine.each(inquiries.len(), |at| inquiries[at].conclude())? {
        report.runs.extend(runs);
        report.findings.append(&mut sheet.findings);
        report.not_checked.append(&mut sheet.not_checked);
    }
    Ok(report)
}

/// Makes what the problem only describes. Returns whether it then has cases to check.
fn complete(preparation: &Preparation<'_>, problem: &mut Problem) -> Result<bool, Error> {
    count_reference_as_accepted(problem);
    let unmade = fault_of(preparation.generate_inputs(problem))?;
    let mut sheet = Sheet::new(problem);
    let has_cases = match unmade {
        Some((path, message)) => {
            sheet.add(
                Severity::Error,
                "no-cases",
                &path,
                message,
                "mend the generator: nothing was checked without it",
            );
            false
        }
        None => layout::check(&mut sheet),
    };
    let Sheet { findings, .. } = sheet;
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
