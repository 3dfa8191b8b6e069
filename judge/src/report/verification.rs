//! The parts of a terminal report that only `verify` has.

use super::outline::{Section, sections};
use super::screen::{CYAN, GREEN, RED, Screen, YELLOW};
use super::wording::{cached, count, finding_counts};
use super::{matrix, readiness};
use crate::model::{Report, Severity};
use std::io;

pub fn submissions(screen: &mut Screen, section: &Section) -> io::Result<()> {
    screen.gap();
    matrix::with_heading(screen, section)?;
    let alone = section.runs.iter().flat_map(|run| &run.cases).filter(|case| case.rerun_alone).count();
    if alone == 0 {
        return Ok(());
    }
    let note = format!("rerun alone, so that parallel load could not affect the verdict: {}", count(alone, "result"));
    screen.prose(0, &[(CYAN.bold(), "note: ")], &note)
}

/// With several problems, it starts with the state of each.
pub fn summary(screen: &mut Screen, report: &Report, wall: &str) -> io::Result<()> {
    let states = readiness::of_all(report, &sections(report));
    if states.len() > 1 {
        readiness::show(screen, &states)?;
        screen.gap();
    }
    let style = match report.findings.iter().map(|finding| finding.severity).min() {
        Some(Severity::Error) => RED,
        Some(Severity::Warning) => YELLOW,
        _ if !report.not_checked.is_empty() => YELLOW,
        _ => GREEN,
    };
    let readiness = readiness::summary(&states).map(|words| format!(" · {words}")).unwrap_or_default();
    let text = format!("{readiness} · {}{}{wall}", count(report.runs.len(), "submission"), cached(&report.runs));
    let nothing =
        if report.verified_nothing() { "nothing was checked except the files' names and formatting: " } else { "" };
    screen.prose(0, &[(style.bold(), &format!("{nothing}{}", finding_counts(report)))], &text)
}
