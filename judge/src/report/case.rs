//! Prints one case on the terminal, in full or on one line, and a run's message.

use super::mark::Mark;
use super::screen::{BOLD, CYAN, DIM, PLAIN, Screen, colour, fit};
use super::wording::{again, count, failed_test, hints, memory, points, seconds};
use crate::model::{CaseResult, Run, Verdict};
use std::io;

const INDENT: usize = 4;

/// `who` goes before the case's name.
pub fn in_full(screen: &mut Screen, who: &str, run: &Run, case: &CaseResult) -> io::Result<()> {
    heading(screen, who, run, case)?;
    evidence(screen, case)?;
    if let Some(command) = again(run, case).filter(|_| case.verdict.is_failure()) {
        screen.line(INDENT, &[(DIM, "again: "), (PLAIN, &command)])?;
    }
    screen.gap();
    Ok(())
}

pub fn heading(screen: &mut Screen, who: &str, run: &Run, case: &CaseResult) -> io::Result<()> {
    let mark = Mark::of_case(run, case);
    screen.gap();
    let lead = [(colour(mark).bold(), &*format!("{mark:3} ")), (PLAIN, who), (BOLD, &case.name)];
    screen.line(0, &[&lead[..], &[(colour(mark), &shown_points(case)), (DIM, &usage(case))]].concat())
}

pub fn evidence(screen: &mut Screen, case: &CaseResult) -> io::Result<()> {
    screen.clips = !case.is_in_full();
    if let Some(detail) = &case.detail {
        screen.head(INDENT, "input", detail.input_path.as_deref().unwrap_or(""), &detail.input)?;
    }
    after_input(screen, case)
}

/// The evidence other than the input.
pub fn after_input(screen: &mut Screen, case: &CaseResult) -> io::Result<()> {
    let detail = case.detail.as_deref();
    screen.clips = !case.is_in_full();
    if let Some(detail) = detail {
        if let Some(transcript) = &detail.transcript {
            screen.transcript(INDENT, transcript)?;
        }
        if let Some(output) = detail
            .output
            .as_ref()
            .filter(|output| !output.lines.is_empty() || case.verdict == Verdict::Unchecked || detail.in_full)
        {
            screen.head(INDENT, "output", "", output)?;
        }
        if let Some(stderr) = detail.stderr.as_ref().filter(|stderr| !stderr.lines.is_empty()) {
            screen.tail(INDENT, "stderr", "", stderr)?;
        }
        detail.answer.iter().try_for_each(|answer| screen.head(INDENT, "answer", "", answer))?;
        let texts = [&detail.output, &detail.stderr, &detail.answer, &detail.transcript].into_iter().flatten();
        if detail.in_full && texts.chain([&detail.input]).any(|text| text.clipped) {
            screen.line(INDENT, &[(DIM, "a text was cut: one case shows 64 KiB of each, and -v shows 1 MiB")])?;
        }
        if let Some(test) = &detail.failed_test {
            screen.head(INDENT, &failed_test(test), &format!("from line {} of the input", test.line), &test.input)?;
        }
    }
    screen.clips = true;
    if !case.message.is_empty() {
        screen.prose(INDENT, &[], &case.message)?;
    }
    if let Some(diff) = detail.and_then(|detail| detail.diff.as_ref()) {
        screen.diff(INDENT + 2, diff)?;
    }
    hints(case).try_for_each(|hint| screen.prose(INDENT, &[(CYAN.bold(), "hint: ")], hint))
}

/// `name` is padded or shortened to `columns`, so that consecutive lines are aligned.
pub fn one_line(screen: &mut Screen, name: &str, columns: usize, run: &Run, case: &CaseResult) -> io::Result<()> {
    let (mark, name) = (Mark::of_case(run, case), fit(name, columns.min(screen.width / 2)));
    let lead = [(colour(mark).bold(), &*format!("{mark:3} ")), (PLAIN, &name), (colour(mark), &shown_points(case))];
    match case.message.lines().next().filter(|_| !mark.is_full_pass()) {
        Some(message) => screen.clipped(0, &lead, &format!("  {message}")),
        None => screen.line(0, &[&lead[..], &[(DIM, &usage(case))]].concat()),
    }
}

fn shown_points(case: &CaseResult) -> String {
    points(case).map(|points| format!("  {points}")).unwrap_or_default()
}

/// The compiler's message, or why the program could not be judged. Shows at most `max` lines, from the start.
pub fn run_message(screen: &mut Screen, run: &Run, max: usize) -> io::Result<()> {
    let lines: Vec<_> = run.message.iter().flat_map(|message| message.lines()).collect();
    if let [line] = lines[..] {
        return screen.prose(4, &[], line);
    }
    for line in lines.iter().take(max) {
        screen.line(4, &[(PLAIN, &crate::judging::compare::clip(line, 3 * screen.width))])?;
    }
    if lines.len() > max {
        screen.line(4, &[(DIM, &format!("and {}", count(lines.len() - max, "more line")))])?;
    }
    Ok(())
}

fn usage(case: &CaseResult) -> String {
    if case.verdict == Verdict::Skipped {
        return String::new();
    }
    format!("  {}  {}", seconds(case.cpu_ms), memory(case.memory_kib))
}
