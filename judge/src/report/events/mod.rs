//! The events of `--events`, which `docs/events.md` describes. Fields and events may be added, but never changed.

mod case;
mod outcome;
mod summary;

pub use case::{Knowledge, ShownCase};
pub use summary::Summary;

use crate::commands::listen::Saved;
use crate::error::Error;
use crate::formats::manifest_in;
use crate::model::{CaseList, Diagnostic, Finding, NotChecked, Report, SolutionFacts};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::Path;

/// It changes only if a reader of the earlier version would misread the stream.
const PROTOCOL: u32 = 1;

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
pub enum StreamEvent<'a> {
    Start { protocol: u32, version: &'a str },
    Progress(&'a ProgressState),
    Text { text: &'a str },
    Cases(&'a CaseList),
    Solution(&'a SolutionFacts),
    Case(&'a ShownCase),
    Diagnostics { program: &'a str, diagnostics: &'a [Diagnostic] },
    Findings { problem: &'a str, path: String, findings: Vec<&'a Finding>, not_checked: Vec<&'a NotChecked> },
    Summary(&'a Summary),
    Report { report: &'a Report },
    Saved { path: String, answer: Option<String> },
    Bundle { code: &'a str },
    Listening { port: u16 },
    Received { title: &'a str, folder: &'a str, source: Option<String>, is_new: bool, batch: Option<&'a str> },
    Warning { message: &'a str },
    Error { message: String, path: Option<String>, line: Option<u64> },
    Again,
    End { status: u8 },
}

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct ProgressState {
    pub status: String,
    pub done: u64,
    pub total: u64,
    pub failed: u64,
}

impl<'a> StreamEvent<'a> {
    pub fn start() -> Self {
        Self::Start { protocol: PROTOCOL, version: env!("CARGO_PKG_VERSION") }
    }

    pub fn of_error(error: &Error) -> Self {
        let (path, line) = match error {
            Error::File(error) => (Some(&error.path), error.line),
            Error::Program { path, .. } => (Some(path), None),
            _ => (None, None),
        };
        Self::Error { message: error.to_string(), path: path.map(|path| path.display().to_string()), line }
    }

    pub fn of_saved(path: &Path, answer: Option<&Path>) -> Self {
        Self::Saved { path: path.display().to_string(), answer: answer.map(|path| path.display().to_string()) }
    }

    pub fn of_received(saved: &'a Saved) -> Self {
        Self::Received {
            title: &saved.title,
            folder: &saved.folder,
            source: saved.source.as_ref().map(|path| path.display().to_string()),
            is_new: saved.again.is_none(),
            batch: saved.batch.as_deref(),
        }
    }

    /// One event for each problem of the report, even if nothing was found in it.
    pub fn of_findings(report: &'a Report) -> impl Iterator<Item = Self> {
        let mut problems = BTreeSet::from_iter(report.problems.iter().map(|problem| &problem.name));
        problems.extend(report.runs.iter().map(|run| &run.problem));
        problems.extend(report.findings.iter().map(|finding| &finding.problem));
        problems.extend(report.not_checked.iter().map(|check| &check.problem));
        problems.into_iter().map(|problem| Self::Findings {
            problem,
            path: path_of(problem, report),
            findings: report.findings.iter().filter(|finding| finding.problem == *problem).collect(),
            not_checked: report.not_checked.iter().filter(|check| check.problem == *problem).collect(),
        })
    }
}

/// Where an editor can show what concerns a whole problem. Only `verify` reports the problems' folders.
fn path_of(problem: &str, report: &Report) -> String {
    let folder = report.problems.iter().find(|summary| summary.name == problem).map_or(".", |summary| &summary.folder);
    manifest_in(Path::new(folder)).map_or(folder.to_owned(), |manifest| manifest.display().to_string())
}
