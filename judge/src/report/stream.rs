//! A verification on the terminal, a problem at a time.

use super::outline::{MAX_FOLDER, Section, sections, with_short_paths};
use super::screen::Screen;
use super::{findings, readiness, terminal, verification};
use crate::model::{Report, Run, Verdict};
use std::io::{self, Write};

#[derive(Default)]
pub struct VerifyStream {
    shown: Vec<Report>,
}

impl VerifyStream {
    /// Of a problem's second report, it shows the state and what is new.
    pub fn problem(&mut self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let (report, mut screen) = (with_short_paths(report, MAX_FOLDER), self.screen(out));
        for section in sections(&report) {
            match self.earlier(&section) {
                Some(earlier) => show_changes(&mut screen, &report, section, earlier)?,
                None => terminal::one_section(&mut screen, &report, &section)?,
            }
        }
        self.shown.push(report.into_owned());
        screen.finish()
    }

    /// The problems that have not been shown, and the summary.
    pub fn finish(&self, report: &Report, out: &mut dyn Write) -> io::Result<()> {
        let (report, mut screen) = (with_short_paths(report, MAX_FOLDER), self.screen(out));
        for section in sections(&report).iter().filter(|section| self.earlier(section).is_none()) {
            terminal::one_section(&mut screen, &report, section)?;
        }
        terminal::ending(&mut screen, &report)?;
        screen.finish()
    }

    fn earlier(&self, section: &Section<'_>) -> Option<&Report> {
        self.shown.iter().find(|report| sections(report).iter().any(|shown| shown.problem == section.problem))
    }

    fn screen<'a>(&self, out: &'a mut dyn Write) -> Screen<'a> {
        let mut screen = Screen::new(out);
        screen.started = self.shown.iter().any(|report| !sections(report).is_empty());
        screen
    }
}

fn show_changes(screen: &mut Screen, report: &Report, mut section: Section<'_>, earlier: &Report) -> io::Result<()> {
    screen.gap();
    readiness::show_one(screen, report, &section)?;
    let skipped = |run: &Run| run.cases.iter().filter(|case| case.verdict == Verdict::Skipped).count();
    section.runs.retain(|run| !earlier.runs.iter().any(|it| it.program == run.program && skipped(it) == skipped(run)));
    section.findings.retain(|finding| !earlier.findings.contains(finding));
    section.not_checked.retain(|skipped| !earlier.not_checked.contains(skipped));
    verification::submissions(screen, &section)?;
    findings::of_section(screen, &section, &[])
}
