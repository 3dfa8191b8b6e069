//! Findings on the terminal: one message for each code.

use super::bounds;
use super::outline::{Section, causes, group_by};
use super::screen::{BOLD, CYAN, DIM, PLAIN, RED, Screen, YELLOW};
use super::wording::{count, place, severity};
use crate::model::{BoundResult, Code, Finding, NotChecked, Severity, listed_up_to};
use std::io;

const INDENT: usize = 4;
const NAMED_FILES: usize = 4;

/// Errors and warnings, what was not checked, the bounds, and then the notes.
pub fn of_section(screen: &mut Screen, section: &Section, bounds: &[BoundResult]) -> io::Result<()> {
    // What a search found is shown with the search.
    let searched = [Code::ProvenGap, Code::Counterexample, Code::DoubtfulFailure];
    let shown = section.findings.iter().copied().filter(|finding| !searched.contains(&finding.code));
    let (notes, faults): (Vec<_>, Vec<_>) = shown.partition(|finding| finding.severity == Severity::Note);
    show(screen, faults)?;
    not_checked(screen, &section.not_checked)?;
    bounds::show(screen, &bounds::Table::of(bounds, section.problem))?;
    show(screen, notes)
}

pub fn show<'a>(screen: &mut Screen, findings: impl IntoIterator<Item = &'a Finding>) -> io::Result<()> {
    causes(findings).iter().try_for_each(|like| cause(screen, like))
}

fn cause(screen: &mut Screen, like: &[&Finding]) -> io::Result<()> {
    let (style, most) = match like[0].severity {
        Severity::Error => (RED, 8),
        Severity::Warning => (YELLOW, 4),
        Severity::Note => (CYAN, 8),
    };
    let title = format!("{}[{}] ", severity(like[0].severity), like[0].code);
    let messages = group_by(like.iter().copied(), |&finding| &finding.message);
    let (shown, hidden) = messages.split_at(messages.len().min(most));
    screen.gap();
    if messages.len() > 1 {
        screen.line(0, &[(style.bold(), &title), (DIM, &count(like.len(), "time"))])?;
    }
    for (at, same) in shown.iter().enumerate() {
        let first = same[0];
        let file = if first.path.is_empty() { String::new() } else { place(first) + ": " };
        if messages.len() > 1 {
            screen.prose(INDENT, &[(BOLD, &file)], &first.message)?;
        } else {
            screen.prose(0, &[(style.bold(), &title), (BOLD, &file)], &first.message)?;
        }
        if let Some(diff) = first.diff.as_ref().filter(|_| at == 0) {
            screen.diff(INDENT + 2, diff)?;
        }
        others(screen, "also: ", &same[1..])?;
        let next = shown.get(at + 1).map(|next| &next[0].help);
        if next.is_none() {
            others(screen, "similar: ", &hidden.concat())?;
        }
        if let Some(help) = first.help.as_ref().filter(|_| next != Some(&first.help)) {
            screen.prose(INDENT, &[(CYAN.bold(), "help: ")], help)?;
        }
    }
    screen.gap();
    Ok(())
}

fn others(screen: &mut Screen, lead: &str, findings: &[&Finding]) -> io::Result<()> {
    let mut places: Vec<_> = findings.iter().map(|finding| place(finding)).collect();
    places.dedup();
    if places.is_empty() { Ok(()) } else { screen.prose(INDENT, &[(DIM, lead)], &listed_up_to(NAMED_FILES, &places)) }
}

pub fn not_checked(screen: &mut Screen, skipped: &[&NotChecked]) -> io::Result<()> {
    for like in group_by(skipped, |skipped| &skipped.why) {
        let what = listed_up_to(2 * NAMED_FILES, like.iter().map(|skipped| &skipped.what));
        screen.prose(0, &[(YELLOW.bold(), "not checked"), (PLAIN, ": ")], &format!("{what}: {}", like[0].why))?;
    }
    Ok(())
}
