//! Whether a problem is ready for the contest, and why: the first thing that `verify` shows.

use super::outline::Section;
use super::screen::{BOLD, DIM, GREEN, PLAIN, RED, Screen, YELLOW, fit, width};
use super::wording::{count, place};
use crate::model::{Report, Severity, Workflow, listed};
use std::io;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum State {
    Ready,
    /// It has no error, but a warning or a check that was not made.
    NeedsReview,
    NotReady,
}

pub struct Readiness {
    pub title: String,
    pub state: State,
    pub why: String,
}

impl State {
    pub fn words(self) -> &'static str {
        ["ready", "needs review", "not ready"][self as usize]
    }

    /// A class of the page's style sheet.
    pub fn class(self) -> &'static str {
        ["AC", "warning", "error"][self as usize]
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
    let (state, why) =
        match (first(Severity::Error, "error").or(unjudged), first(Severity::Warning, "warning").or(unchecked)) {
            (Some(why), _) => (State::NotReady, why),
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
        let style = [GREEN, YELLOW, RED][*state as usize].bold();
        let lead = [(BOLD, &*fit(title, titles)), (PLAIN, "  "), (style, &fit(state.words(), states)), (DIM, "  ")];
        screen.clipped(0, &lead, why)
    })
}
