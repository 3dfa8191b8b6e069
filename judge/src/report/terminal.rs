//! A whole report on the terminal.

use super::mark::Mark;
use super::outline::{MAX_FOLDER, Section, deciding_case, group_by, sections, with_short_paths};
use super::screen::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Screen, YELLOW, colour, fit, width};
use super::wording::{cached, count, finding_counts, limits, result_of, score, seconds, verdicts};
use super::{case, findings, matrix, readiness, verification};
use crate::judging::compare::clip;
use crate::model::{CaseResult, Cause, Report, Run, Severity, Verdict, Workflow, listed_up_to};
use std::io::{self, Write};
use std::path::Path;

/// The maximum number of failures, and of unchecked outputs, that are shown in full.
const MAX_IN_FULL: usize = 3;
/// The maximum number of cases shown on one line each. A problem with at most this many also lists its passed cases.
const MAX_ONE_LINE: usize = 10;

/// Always writes ANSI styles.
pub fn terminal(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    show(&mut screen, report)?;
    screen.finish()
}

pub fn error(message: &str, out: &mut dyn Write) -> io::Result<()> {
    // Messages may point into a quoted line, which wrapping would break.
    let mut screen = Screen::with_width(out, None);
    let mut lines = message.lines();
    screen.line(0, &[(RED.bold(), "error"), (PLAIN, ": "), (PLAIN, lines.next().unwrap_or(""))])?;
    lines.try_for_each(|line| screen.line(0, &[(PLAIN, line)]))?;
    screen.finish()
}

pub fn notes<'a>(mut notes: impl Iterator<Item = &'a String>, out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    notes.try_for_each(|note| screen.prose(0, &[(CYAN.bold(), "note: ")], note))?;
    screen.finish()
}

/// The findings of `judge statement`, and how many of all the statements it has rendered.
pub fn statements(report: &Report, [rendered, all]: [usize; 2], path: &Path, out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    show(&mut screen, report)?;
    let is_clean = report.findings.iter().all(|finding| finding.severity == Severity::Note);
    let (style, title) = match rendered {
        0 => (RED, "nothing was written".to_owned()),
        _ => (if is_clean { GREEN } else { YELLOW }, format!("wrote {}", path.display())),
    };
    let text = format!(" · {rendered} of {} rendered · {}", count(all, "statement"), finding_counts(report));
    screen.prose(0, &[(style.bold(), &title)], &text)?;
    screen.finish()
}

/// The hints that a report has gained since it was `shown`.
pub fn diagnoses(shown: &Report, report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut screen = Screen::new(out);
    for (before, run) in shown.runs.iter().zip(&report.runs) {
        let who = if report.runs.len() > 1 { format!("{} · ", run.program) } else { String::new() };
        for (_, case) in before.cases.iter().zip(&run.cases).filter(|(before, case)| before.hint != case.hint) {
            let text = format!("{who}case {}, {}", case.name, case.hint.as_deref().unwrap_or_default());
            screen.prose(0, &[(CYAN.bold(), "hint: ")], &text)?;
        }
    }
    screen.finish()
}

pub(super) fn show(screen: &mut Screen, report: &Report) -> io::Result<()> {
    let report = &with_short_paths(report, MAX_FOLDER);
    super::generated::changes(screen, report)?;
    sections(report).iter().try_for_each(|section| one_section(screen, report, section))?;
    ending(screen, report)
}

pub(super) fn one_section(screen: &mut Screen, report: &Report, section: &Section) -> io::Result<()> {
    screen.gap();
    match (report.command, &section.runs[..]) {
        (Workflow::Run, runs) if report.output_only => runs.iter().try_for_each(|run| only_output(screen, run))?,
        (Workflow::Run, [run]) => one_program(screen, run)?,
        (Workflow::Run, [_, ..]) => several_programs(screen, section)?,
        (Workflow::Verify, _) => {
            readiness::show_one(screen, report, section)?;
            verification::submissions(screen, section)?;
        }
        _ => {}
    }
    findings::of_section(screen, section, &report.bounds)?;
    if let (Workflow::Run, [run], true) =
        (report.command, &section.runs[..], report.runs.len() > 1 && !report.output_only)
    {
        run_summary(screen, run, "")?;
    }
    Ok(())
}

pub(super) fn ending(screen: &mut Screen, report: &Report) -> io::Result<()> {
    screen.gap();
    report.notes.iter().try_for_each(|note| screen.prose(0, &[(CYAN.bold(), "note: ")], note))?;
    screen.gap();
    let wall = format!(" · {}", seconds(report.wall_ms));
    if let Some(shard) = &report.shard {
        let cases = report.runs.iter().flat_map(|run| &run.cases).map(|case| case.verdict);
        let judged = verdicts(cases.filter(|verdict| *verdict != Verdict::Skipped));
        let judged = if judged.is_empty() { "no case" } else { &judged };
        let title = format!("shard {} of {}", shard.index, shard.count);
        return screen.prose(0, &[(YELLOW.bold(), &title)], &format!(", only a part of the work: {judged}{wall}"));
    }
    match (report.command, &report.runs[..]) {
        (Workflow::Run, runs) if report.output_only && runs.iter().all(Run::is_built) => Ok(()),
        (Workflow::Run, [run]) => run_summary(screen, run, &wall),
        (Workflow::Run, runs) => programs_summary(screen, runs, &wall),
        (Workflow::Verify, _) => verification::summary(screen, report, &wall),
        (Workflow::Gen, _) => super::generated::summary(screen, report, &wall),
        (Workflow::Stress, _) => super::stress::show(screen, report, &wall),
        (Workflow::Audit, _) => super::audit::show(screen, report, &wall),
        (Workflow::Export, _) => super::exported::summary(screen, report, &wall),
        (Workflow::Statement, _) => Ok(()),
    }
}

fn program_heading(screen: &mut Screen, run: &Run) -> io::Result<()> {
    let about = run.language.iter().cloned().chain(limits(run)).collect::<Vec<_>>().join(", ");
    let about = if about.is_empty() { about } else { format!(" ({about})") };
    screen.gap();
    screen.line(0, &[(BOLD, &run.problem), (DIM, " · "), (BOLD, &run.program), (DIM, &about)])?;
    screen.gap();
    case::run_message(screen, run, 40)
}

/// For `--input`, whose input the user has just given.
fn only_output(screen: &mut Screen, run: &Run) -> io::Result<()> {
    program_heading(screen, run)?;
    for case in run.cases.iter().filter(|case| case.verdict != Verdict::Skipped) {
        case::heading(screen, "", run, case)?;
        case::after_input(screen, case)?;
    }
    screen.gap();
    hints_and_notes(screen, "", run)
}

fn one_program(screen: &mut Screen, run: &Run) -> io::Result<()> {
    program_heading(screen, run)?;
    let first =
        |wanted: fn(Verdict) -> bool| run.cases.iter().filter(move |case| wanted(case.verdict)).take(MAX_IN_FULL);
    let full: Vec<_> = first(Verdict::is_failure)
        .chain(first(|verdict| verdict == Verdict::Unchecked))
        .chain(deciding_case(run))
        .chain(first_crashes(run))
        .collect();
    let is_full = |case: &CaseResult| case.is_in_full() || full.iter().any(|&other| std::ptr::eq(case, other));
    let few = run.cases.len() <= MAX_ONE_LINE;
    let listed =
        |case: &&CaseResult| case.verdict != Verdict::Skipped && (few || !Mark::of_case(run, case).is_full_pass());
    let brief: Vec<_> = run.cases.iter().filter(listed).filter(|case| !is_full(case)).collect();
    let (lines, hidden) = brief.split_at(brief.len().min(MAX_ONE_LINE));
    let columns = lines.iter().map(|case| width(&case.name)).max().unwrap_or(0);
    for case in &run.cases {
        if is_full(case) {
            case::in_full(screen, "", run, case)?;
        } else if lines.iter().any(|&other| std::ptr::eq(case, other)) {
            case::one_line(screen, &case.name, columns, run, case)?;
        }
    }
    if !hidden.is_empty() {
        screen.line(
            4,
            &[(
                DIM,
                &format!(
                    "and {} more ({})",
                    hidden.len(),
                    verdicts(hidden.iter().map(|case| Mark::of_case(run, case)))
                ),
            )],
        )?;
    }
    screen.gap();
    groups(screen, run)?;
    screen.gap();
    hints_and_notes(screen, "", run)
}

/// Their messages and hints name a line, so earlier failures must not hide them.
fn first_crashes(run: &Run) -> impl Iterator<Item = &CaseResult> {
    let crashes = || run.cases.iter().filter(|case| case.verdict == Verdict::RuntimeError);
    crashes().take(1).chain(crashes().find(|case| case.cause == Some(Cause::Signal)))
}

fn groups(screen: &mut Screen, run: &Run) -> io::Result<()> {
    let columns = run.groups.iter().map(|group| width(&group.name)).max().unwrap_or(0).min(screen.width / 2);
    for group in run.groups.iter().filter(|_| run.groups.iter().any(|group| group.score.is_some())) {
        let (verdict, score) = (format!("  {:7}  ", group.verdict), score(group.score, group.max_score));
        let score = score.unwrap_or_default();
        screen.line(4, &[(PLAIN, &fit(&group.name, columns)), (colour(group.verdict), &verdict), (BOLD, &score)])?;
    }
    Ok(())
}

/// The compiler's warnings, hints about the whole run and about cases that passed, and notes on how they were run.
fn hints_and_notes(screen: &mut Screen, who: &str, run: &Run) -> io::Result<()> {
    for (at, warning) in run.warnings.iter().take(MAX_IN_FULL).enumerate() {
        let hidden = run.warnings.len() - at - 1;
        let more = if at + 1 == MAX_IN_FULL && hidden > 0 { format!(" (and {hidden} more)") } else { String::new() };
        screen.prose(0, &[(YELLOW.bold(), "compiler: ")], &format!("{}{more}", clip(warning, 200)))?;
    }
    run.hint.iter().try_for_each(|hint| screen.prose(0, &[(YELLOW.bold(), "hint: ")], &format!("{who}{hint}")))?;
    let hinted =
        run.cases.iter().filter(|case| case.verdict == Verdict::Accepted && case.hint.is_some() && !case.is_in_full());
    // Hints that differ only in their numbers count as the same hint.
    let kind = |case: &&CaseResult| case.hint.as_ref().map(|hint| hint.replace(|c: char| !c.is_alphabetic(), ""));
    for like in group_by(hinted, kind).iter().take(MAX_IN_FULL) {
        let case = like.iter().max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms)).unwrap_or(&like[0]);
        let others =
            if like.len() > 1 { format!(" (and {})", count(like.len() - 1, "more case")) } else { String::new() };
        let hint = format!("{who}{}: {}{others}", case.name, case.hint.as_deref().unwrap_or(""));
        screen.prose(0, &[(YELLOW.bold(), "hint: ")], &hint)?;
    }
    let alone: Vec<_> = run.cases.iter().filter(|case| case.rerun_alone).map(|case| &case.name).collect();
    if !alone.is_empty() {
        let note = format!(
            "{who}rerun alone, so that parallel load could not affect the verdict: {}",
            listed_up_to(5, &alone)
        );
        screen.prose(0, &[(CYAN.bold(), "note: ")], &note)?;
    }
    Ok(())
}

fn several_programs(screen: &mut Screen, section: &Section) -> io::Result<()> {
    matrix::with_heading(screen, section)?;
    let failed = section.runs.iter().filter_map(|&run| Some((run, deciding_case(run)?)));
    let failed: Vec<_> = failed.filter(|(_, case)| !case.is_in_full()).collect();
    let (full, brief) = failed.split_at(failed.len().min(MAX_IN_FULL));
    let all = section.runs.iter().flat_map(|&run| run.cases.iter().map(move |case| (run, case)));
    for (run, case) in all.filter(|(_, case)| case.is_in_full()).chain(full.iter().copied()) {
        case::in_full(screen, &format!("{} · ", section.short_name(run)), run, case)?;
    }
    let names: Vec<_> =
        brief.iter().map(|(run, case)| format!("{} · {}", section.short_name(run), case.name)).collect();
    let columns = names.iter().map(|name| width(name)).max().unwrap_or(0);
    brief.iter().zip(&names).try_for_each(|((run, case), name)| case::one_line(screen, name, columns, run, case))?;
    for run in section.runs.iter().filter(|run| run.message.is_some()) {
        screen.gap();
        screen.line(0, &[(colour(run.verdict).bold(), &format!("{:3} ", run.verdict)), (BOLD, &run.program)])?;
        case::run_message(screen, run, 10)?;
    }
    screen.gap();
    section.runs.iter().try_for_each(|run| hints_and_notes(screen, &format!("{} · ", section.short_name(run)), run))
}

fn run_summary(screen: &mut Screen, run: &Run, wall: &str) -> io::Result<()> {
    let text = result_of(run) + &cached([run]) + wall;
    let mark = Mark::of_run(run);
    screen.prose(0, &[(colour(mark).bold(), &format!("{mark:3} "))], &text)
}

fn programs_summary(screen: &mut Screen, runs: &[Run], wall: &str) -> io::Result<()> {
    let all = || runs.iter().map(Mark::of_run);
    let Some(worst) = Mark::worst(all()) else { return screen.line(0, &[(YELLOW.bold(), "nothing was judged")]) };
    let text = format!("{}: {}{}{wall}", count(runs.len(), "program"), verdicts(all()), cached(runs));
    screen.prose(0, &[(colour(worst).bold(), &format!("{worst:3} "))], &text)
}
