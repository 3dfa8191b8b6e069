//! What `gen` did, on the terminal.

use super::screen::{DIM, GREEN, PLAIN, RED, Screen, YELLOW};
use super::wording::{count, finding_counts};
use crate::model::{FileState, Report, Severity};
use std::io;

const MAX_LINES: usize = 20;

/// Lists every removed file, however many there are.
pub fn changes(screen: &mut Screen, report: &Report) -> io::Result<()> {
    for file in in_state(report, FileState::Written).take(MAX_LINES) {
        screen.line(0, &[(GREEN, "wrote   "), (PLAIN, file)])?;
    }
    if let more @ 1.. = in_state(report, FileState::Written).skip(MAX_LINES).count() {
        screen.line(8, &[(DIM, &format!("and {more} more"))])?;
    }
    in_state(report, FileState::Removed).try_for_each(|file| screen.line(0, &[(YELLOW, "removed "), (PLAIN, file)]))
}

pub fn summary(screen: &mut Screen, report: &Report, wall: &str) -> io::Result<()> {
    let style = match report.findings.iter().map(|finding| finding.severity).min() {
        Some(Severity::Error) => RED,
        None if report.not_checked.is_empty() && !report.files.is_empty() => GREEN,
        _ => YELLOW,
    };
    let states =
        [(FileState::Written, "written"), (FileState::Removed, "removed"), (FileState::Unchanged, "up to date")];
    let counts = states.map(|(state, word)| (in_state(report, state).count(), word));
    let parts = counts.iter().filter(|(files, _)| *files > 0);
    let text: String = parts.map(|(files, word)| format!(" · {} {word}", count(*files, "file"))).collect();
    screen.prose(0, &[(style.bold(), &finding_counts(report))], &(text + wall))
}

fn in_state(report: &Report, state: FileState) -> impl Iterator<Item = &str> {
    report.files.iter().filter(move |file| file.state == state).map(|file| file.path.as_str())
}
