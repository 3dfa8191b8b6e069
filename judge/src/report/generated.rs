//! What `gen` did, on the terminal.

use super::screen::{GREEN, PLAIN, RED, Screen, YELLOW};
use super::wording::{count, finding_counts};
use crate::model::{FileState, Report, Severity, listed, show_size};
use std::io;

/// One line for each problem's written files. Lists every removed file, however many there are.
pub fn changes(screen: &mut Screen, report: &Report) -> io::Result<()> {
    for files in report.files.chunk_by(|a, b| a.problem == b.problem) {
        let written: Vec<_> = files.iter().filter(|file| file.state == FileState::Written).collect();
        let Some(first) = written.first() else { continue };
        let mut cases: Vec<_> = written.iter().filter_map(|file| file.case.as_ref()).collect();
        cases.dedup();
        let (what, names) = match cases.len() {
            0 => (count(written.len(), "file"), listed(written.iter().map(|file| &file.path))),
            number => (count(number, "case"), listed(cases)),
        };
        let bytes = Some(written.iter().map(|file| file.bytes).sum()).filter(|bytes| *bytes > 0);
        let size = bytes.map(|bytes| format!(", {}", show_size(bytes))).unwrap_or_default();
        let text = format!("{what} of {}{size}: {names}", first.problem);
        screen.prose(0, &[(GREEN, "wrote ")], &text)?;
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
