//! Whether a problem is ready for the contest, and why: the first thing that `verify` shows.

use super::outline::Section;
use super::screen::{BOLD, DIM, GREEN, PLAIN, RED, Screen, YELLOW, fit, width};
use super::wording::{count, place};
use crate::model::{NotCheckedKind, Report, Severity, Workflow, listed};
use anstyle::Style;
use std::io;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    /// It has no error, but a warning or a check that was not made.
    NeedsReview,
    NotReady,
    /// It has no error so far, and some cases have yet to run.
    Pending,
}

pub struct Readiness {
    pub title: String,
    pub state: State,
    pub why: String,
}

impl State {
    pub fn words(self) -> &'static str {
        self.look().0
    }

    /// A class of the page's style sheet.
    pub fn class(self) -> &'static str {
        self.look().1
    }

    fn look(self) -> (&'static str, &'static str, Style) {
        match self {
            Self::Ready => ("ready", "AC", GREEN),
            Self::NeedsReview => ("needs review", "warning", YELLOW),
            Self::NotReady => ("not ready", "error", RED),
            Self::Pending => ("pending", "warning", YELLOW),
        }
    }
}

/// One for each section. Empty unless this is all of a verification.
pub fn of_all(report: &Report, sections: &[Section<'_>]) -> Vec<Readiness> {
    sections.iter().filter(|_| report.command == Workflow::Verify && report.shard.is_none()).map(of_one).collect()
}

fn of_one(section: &Section<'_>) -> Readiness {
    let first = |severity: Severity, noun: &str| {
        let all: Vec<_> = section.findings.iter().filter(|finding| finding.severity == severity).collect();
        let (first, how) = (all.first()?, if all.len() > 1 { ", first" } else { "" });
        Some(format!("{}{how}: {}: {}", count(all.len(), noun), place(first), first.message.lines().next()?))
    };
    let unjudged = section.runs.iter().find(|run| run.has_judge_error()).map(|it| format!("{} got JE", it.program));
    let unchecked = (!section.not_checked.is_empty())
        .then(|| format!("not checked: {}", listed(section.not_checked.iter().map(|it| &it.what))));
    let is_pending = section.not_checked.iter().any(|it| it.kind == Some(NotCheckedKind::Pending));
    let (state, why) =
        match (first(Severity::Error, "error").or(unjudged), first(Severity::Warning, "warning").or(unchecked)) {
            (Some(why), _) => (State::NotReady, why),
            _ if is_pending => (State::Pending, "no error so far; the cases that may time out run last".to_owned()),
            (None, Some(why)) => (State::NeedsReview, why),
            (None, None) => {
                let cases = section.runs.iter().map(|run| run.cases.len()).max().unwrap_or(0);
                (
                    State::Ready,
                    format!("{}; {} as labelled", count(cases, "valid case"), count(section.runs.len(), "submission")),
                )
            }
        };
    Readiness { title: section.title(), state, why }
}

/// `2 of 3 problems ready`, or `ready` for a single one.
pub fn summary(all: &[Readiness]) -> Option<String> {
    match all {
        [] => None,
        [only] => Some(only.state.words().to_owned()),
        _ => Some(format!(
            "{} of {} problems ready",
            all.iter().filter(|it| it.state == State::Ready).count(),
            all.len()
        )),
    }
}

pub fn show(screen: &mut Screen, all: &[Readiness]) -> io::Result<()> {
    let titles = all.iter().map(|it| width(&it.title)).max().unwrap_or(0).min(screen.width / 3);
    let states = all.iter().map(|it| it.state.words().len()).max().unwrap_or(0);
    all.iter().try_for_each(|Readiness { title, state, why }| {
        let style = state.look().2.bold();
        let lead = [(BOLD, &*fit(title, titles)), (PLAIN, "  "), (style, &fit(state.words(), states)), (DIM, "  ")];
        screen.clipped(0, &lead, why)
    })
}

pub fn show_one(screen: &mut Screen, report: &Report, section: &Section<'_>) -> io::Result<()> {
    show(screen, &of_all(report, std::slice::from_ref(section)))
}
