//! What `stress` found, on the terminal.

use super::screen::{BOLD, CYAN, DIM, PLAIN, Screen, YELLOW, colour};
use super::wording::{count, limits, seconds};
use super::{case, search};
use crate::model::{CaseResult, Counterexample, Report, Run, Stress, Verdict, show_size};
use anstyle::Style;
use std::io;

/// How many things the user is asked to check, besides the gaps in the reading of the statement.
const MAX_CHECKS: usize = 2;

pub fn show(screen: &mut Screen, report: &Report, wall: &str) -> io::Result<()> {
    for run in &report.runs {
        one(screen, run, report.stress.iter().find(|stress| stress.program == run.program), wall)?;
    }
    Ok(())
}

fn one(screen: &mut Screen, run: &Run, stress: Option<&Stress>, wall: &str) -> io::Result<()> {
    let against =
        stress.filter(|stress| !stress.against.is_empty()).map(|stress| format!("against {}", stress.against));
    let about = run.language.iter().cloned().chain(limits(run)).chain(against).collect::<Vec<_>>().join(", ");
    screen.line(0, &[(BOLD, &run.problem), (DIM, " · "), (BOLD, &run.program), (DIM, &format!(" ({about})"))])?;
    screen.gap();
    let Some(stress) = stress else {
        case::run_message(screen, run, 40)?;
        let summary = if run.verdict == Verdict::CompileError { "did not compile" } else { "nothing was judged" };
        return conclude(screen, &verdict(run), &format!("{summary}{wall}"));
    };
    stress.drafted.iter().try_for_each(|draft| search::drafted(screen, draft))?;
    let tried = count(stress.tried as usize, "input");
    if let Some(found) = &stress.counterexample {
        for result in &run.cases {
            case::heading(screen, "", run, result)?;
        }
        failure(screen, run, found)?;
        growth(screen, stress, found)?;
        conclude(screen, &verdict(run), &format!("failed after {tried} · {}{wall}", saved(found)))
    } else if let Some(found) = &stress.doubtful {
        let lead = Lead { style: YELLOW.bold(), text: format!("{}? ", found.verdict) };
        screen.line(
            0,
            &[(lead.style, &lead.text), (BOLD, &found.case.name), (DIM, &format!("  {}", seconds(found.cpu_ms)))],
        )?;
        failure(screen, run, found)?;
        let summary = format!("doubtful: make the check above; no firm failure in {tried}{wall}");
        conclude(screen, &lead, &summary)
    } else if let Some(found) = &stress.slowest {
        screen.line(0, &[(BOLD, &found.case.name), (DIM, &format!("  {}", seconds(found.cpu_ms)))])?;
        search::input(screen, &found.case)?;
        origin(screen, found)?;
        what_was_tried(screen, stress)?;
        growth(screen, stress, found)?;
        let time = seconds(found.cpu_ms);
        if let Some(why) = &run.message {
            return conclude(
                screen,
                &verdict(run),
                &format!("inconclusive: the slowest of {tried} takes {time}, but {why}{wall}"),
            );
        }
        let share =
            format!("{:.0}% of the limit of {}", 100.0 * found.cpu_ms / run.time_limit_ms, seconds(run.time_limit_ms));
        let lead = Lead { style: BOLD, text: "slowest ".into() };
        conclude(screen, &lead, &format!("of {tried}: {time}, {share} · {}{wall}", saved(found)))
    } else {
        what_was_tried(screen, stress)?;
        let next =
            (run.verdict == Verdict::Accepted).then(|| format!(" · --seed {} continues from here", stress.next_seed));
        conclude(screen, &verdict(run), &(no_failure(run, stress) + &next.unwrap_or_default() + wall))
    }
}

/// The word that the last line starts with.
struct Lead {
    style: Style,
    text: String,
}

fn verdict(run: &Run) -> Lead {
    Lead { style: colour(run.verdict).bold(), text: format!("{:3} ", run.verdict) }
}

fn conclude(screen: &mut Screen, lead: &Lead, summary: &str) -> io::Result<()> {
    screen.gap();
    screen.prose(0, &[(lead.style, &lead.text)], summary)
}

/// The evidence and the commands, below a heading.
fn failure(screen: &mut Screen, run: &Run, found: &Counterexample) -> io::Result<()> {
    search::input(screen, &found.case)?;
    match run.cases.first() {
        Some(result) => case::after_input(screen, &CaseResult { verdict: found.verdict, ..result.clone() })?,
        None => screen.prose(4, &[], &found.message)?,
    }
    origin(screen, found)?;
    found.again.iter().try_for_each(|again| screen.line(0, &[(DIM, "again: "), (PLAIN, again)]))?;
    if let Some(command) = &found.settle {
        screen.gap();
        let task = if found.gaps.is_empty() {
            "To settle it, correct this --where by the statement, and run:"
        } else {
            "To settle it, add what is missing to this --where. A quoted sentence needs one constraint, such as `distinct(a)`, or `a == a` \
             if it restricts nothing. Then run:"
        };
        screen.prose(0, &[], task)?;
        screen.line(2, &[(PLAIN, command)])?;
    }
    Ok(())
}

/// A table of times by size. It names its kind of input if that is not the kind of the input that was `found`.
fn growth(screen: &mut Screen, stress: &Stress, found: &Counterexample) -> io::Result<()> {
    let Some(growth) = &stress.growth else { return Ok(()) };
    let kind =
        if growth.generated_by == found.generated_by { String::new() } else { format!(", on {}", growth.generated_by) };
    screen.gap();
    screen.prose(0, &[(BOLD, "growth  ")], &format!("{}{kind}", search::trend(growth)))?;
    for point in &growth.points {
        let [size, bytes, time] = search::growth_row(point);
        screen.line(4, &[(DIM, &format!("{size:>9}  {bytes:>9}  ")), (PLAIN, &time)])?;
    }
    Ok(())
}

fn what_was_tried(screen: &mut Screen, stress: &Stress) -> io::Result<()> {
    if stress.largest_bytes == 0 { Ok(()) } else { screen.prose(0, &[(DIM, "tried: ")], &search::tried(stress)) }
}

pub fn no_failure(run: &Run, stress: &Stress) -> String {
    let (why, tried) = (run.message.as_deref().unwrap_or_default(), count(stress.tried as usize, "input"));
    let unchecked = match stress.unchecked {
        0 => String::new(),
        some => format!("; {some} more had no answer to check the output with"),
    };
    match run.verdict {
        Verdict::Accepted => {
            let checked = count((stress.tried - stress.unchecked) as usize, "input");
            format!("no failure in {checked}{unchecked}")
        }
        Verdict::Unchecked if stress.unchecked > 0 => {
            format!("inconclusive: no crash or timeout in {tried}, but {why}")
        }
        Verdict::Unchecked => format!("inconclusive: no failure in {tried}, but {why}"),
        _ => format!("nothing was judged: {why}"),
    }
}

fn saved(found: &Counterexample) -> String {
    found.case.saved.as_ref().map_or("--save DIR keeps the case".into(), |path| format!("saved {path}"))
}

/// Where an input is from, and how to run it.
fn origin(screen: &mut Screen, found: &Counterexample) -> io::Result<()> {
    screen.gap();
    let shown = MAX_CHECKS + found.gaps.len();
    for check in found.checks.iter().take(shown) {
        screen.prose(0, &[(YELLOW.bold(), "check: ")], check)?;
    }
    if let more @ 1.. = found.checks.len().saturating_sub(shown) {
        screen.line(7, &[(DIM, &format!("and {more} more; --json lists all"))])?;
    }
    found.not_shrunk.iter().try_for_each(|why| screen.prose(0, &[(CYAN.bold(), "note:  ")], why))?;
    let shrunk = format!(", shrunk from {}", show_size(found.generated_bytes));
    let shrunk = if found.case.bytes < found.generated_bytes { &shrunk } else { "" };
    screen.prose(0, &[(DIM, "from:  ")], &format!("{}{shrunk}", found.generated_by))?;
    found.rerun.iter().try_for_each(|rerun| screen.line(0, &[(DIM, "rerun: "), (PLAIN, rerun)]))
}
