//! A command's result in one line, for a status bar or a notification.

use super::outcome::Outcome;
use crate::commands::bundle::{self, Bundled};
use crate::model::{Report, Run, Severity, Stress, Verdict, Workflow};
use crate::report::mark::Mark;
use crate::report::outline::sections;
use crate::report::readiness::{self, State};
use crate::report::wording::{count, finding_counts, result_of};
use crate::report::{bundle as bundle_wording, stress};
use serde::Serialize;

#[derive(Serialize)]
pub struct Summary {
    program: Option<String>,
    outcome: Outcome,
    label: String,
    text: String,
    /// The compiler's message, or why the program could not be judged.
    message: Option<String>,
}

impl Summary {
    /// There is one for each program of `run` and `stress`, and one for the whole of `verify`.
    pub fn all_of(report: &Report) -> Vec<Self> {
        match report.command {
            Workflow::Run => report.runs.iter().map(Self::of_run).collect(),
            Workflow::Stress => vec![Self::of_search(report)],
            Workflow::Verify => vec![Self::of_verification(report)],
            _ => Vec::new(),
        }
    }

    fn of_run(run: &Run) -> Self {
        let mark = Mark::of_run(run);
        // A package's rules may accept a run although one of its cases could not be judged.
        let is_undecided = run.has_judge_error() || run.verdict == Verdict::Skipped;
        Self {
            program: Some(run.program.clone()),
            outcome: if is_undecided { Outcome::Undecided } else { mark.into() },
            label: mark.to_string(),
            text: result_of(run),
            message: run.message.clone(),
        }
    }

    fn of_search(report: &Report) -> Self {
        match (report.runs.first(), report.stress.first()) {
            (Some(run), Some(search)) => Self::of_finished_search(run, search),
            (Some(run), None) => Self::of_run(run),
            (None, _) => {
                let stop = report.findings.iter().min_by_key(|finding| finding.severity);
                let message = stop.map(|finding| finding.message.clone());
                let why = message.as_deref().and_then(|text| text.lines().next()).unwrap_or_default();
                let text = format!("the search stopped: {}", why.trim_end_matches(':'));
                Self { message, ..Self::about_all(Outcome::Undecided, "SKIPPED", text) }
            }
        }
    }

    fn of_finished_search(run: &Run, search: &Stress) -> Self {
        let (summary, tried) = (Self { message: None, ..Self::of_run(run) }, count(search.tried as usize, "input"));
        if search.counterexample.is_some() {
            Self { text: format!("failed after {tried}"), ..summary }
        } else if let Some(found) = &search.doubtful {
            let text = format!("doubtful, with no firm failure in {tried}");
            Self { outcome: Outcome::Doubtful, label: format!("{}?", found.verdict), text, ..summary }
        } else {
            Self { text: stress::no_failure(run, search), ..summary }
        }
    }

    fn of_verification(report: &Report) -> Self {
        let states = readiness::of_all(report, &sections(report));
        let is_ready = !states.is_empty() && states.iter().all(|problem| problem.state == State::Ready);
        let outcome = match report.findings.iter().map(|finding| finding.severity).min() {
            Some(Severity::Error) => Outcome::Failed,
            _ if is_ready && !report.verified_nothing() => Outcome::Passed,
            _ => Outcome::Undecided,
        };
        let label = readiness::summary(&states).unwrap_or_else(|| "nothing was checked".into());
        Self::about_all(outcome, &label, finding_counts(report))
    }

    pub fn of_bundle(bundled: &Bundled) -> Self {
        let [source, bundle] = bundled.runs();
        let (outcome, label, text) = match bundled.outcome {
            bundle::Outcome::Same => (Outcome::Passed, "bundled", bundle_wording::description(bundled)),
            _ => (Outcome::Failed, "not bundled", bundle_wording::why_not(bundled)),
        };
        let message = source.message.clone().or(bundle.message.clone());
        Self { program: Some(source.program.clone()), message, ..Self::about_all(outcome, label, text) }
    }

    fn about_all(outcome: Outcome, label: &str, text: String) -> Self {
        Self { program: None, outcome, label: label.to_owned(), text, message: None }
    }
}
