//! What `stress` found, on the terminal.

use super::screen::{BOLD, CYAN, DIM, PLAIN, Screen, YELLOW, colour};
use super::wording::{count, limits, seconds};
use super::{case, search};
use crate::model::{Counterexample, Report, Run, Stress, Verdict, listed_up_to, show_size};
use std::io;

pub fn show(screen: &mut Screen, report: &Report, wall: &str) -> io::Result<()> {
    report
        .runs
        .iter()
        .try_for_each(|run| one(screen, run, report.stress.iter().find(|it| it.program == run.program), wall))
}

fn one(screen: &mut Screen, run: &Run, stress: Option<&Stress>, wall: &str) -> io::Result<()> {
    let against = stress.filter(|it| !it.against.is_empty()).map(|stress| format!("against {}", stress.against));
    let about = run.language.iter().cloned().chain(limits(run)).chain(against).collect::<Vec<_>>().join(", ");
    screen.line(0, &[(BOLD, &run.problem), (DIM, " · "), (BOLD, &run.program), (DIM, &format!(" ({about})"))])?;
    screen.gap();
    let verdict = format!("{:3} ", run.verdict);
    let lead = [(colour(run.verdict).bold(), verdict.as_str())];
    let Some(stress) = stress else {
        case::run_message(screen, run, 40)?;
        screen.gap();
        let summary = if run.verdict == Verdict::CompileError { "did not compile" } else { "nothing was judged" };
        return screen.prose(0, &lead, &format!("{summary}{wall}"));
    };
    stress.drafted.iter().try_for_each(|draft| search::drafted(screen, draft))?;
    stress.doubtful.iter().try_for_each(|found| doubtful(screen, found))?;
    let (tried, mut lead) = (count(stress.tried as usize, "input"), lead);
    let summary = match (&stress.counterexample, &stress.slowest) {
        (Some(found), _) => {
            for result in &run.cases {
                case::heading(screen, "", result)?;
                search::input(screen, &found.case)?;
                case::after_input(screen, result)?;
            }
            origin(screen, found)?;
            found.again.iter().try_for_each(|again| screen.line(0, &[(DIM, "again: "), (PLAIN, again)]))?;
            format!("failed after {tried} · {}", saved(found))
        }
        (_, Some(found)) => {
            screen.line(0, &[(BOLD, &found.case.name), (DIM, &format!("  {}", seconds(found.cpu_ms)))])?;
            search::input(screen, &found.case)?;
            origin(screen, found)?;
            let (share, limit) = (100.0 * found.cpu_ms / run.time_limit_ms, seconds(run.time_limit_ms));
            lead = [(BOLD, "slowest ")];
            format!("of {tried}: {}, {share:.0}% of the limit of {limit} · {}", seconds(found.cpu_ms), saved(found))
        }
        _ => no_failure(run, stress),
    };
    screen.gap();
    screen.prose(0, &lead, &(summary + wall))
}

fn no_failure(run: &Run, stress: &Stress) -> String {
    let (why, tried) = (run.message.as_deref().unwrap_or_default(), count(stress.tried as usize, "input"));
    let unchecked = match stress.unchecked {
        0 => String::new(),
        some => format!("; {some} had no answer, and could show only a crash or a timeout"),
    };
    match run.verdict {
        Verdict::Accepted => {
            format!("no failure in {tried}{unchecked} · --seed {} continues from here", stress.next_seed)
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

fn doubtful(screen: &mut Screen, found: &Counterexample) -> io::Result<()> {
    screen.line(0, &[(YELLOW.bold(), &format!("{}? ", found.verdict)), (BOLD, "on an input that may be illegal")])?;
    search::input(screen, &found.case)?;
    screen.prose(4, &[], &found.message)?;
    origin(screen, found)
}

/// Where an input is from, and how to run it.
fn origin(screen: &mut Screen, found: &Counterexample) -> io::Result<()> {
    screen.gap();
    if !found.unlike_samples.is_empty() {
        let broken: Vec<_> = found.unlike_samples.iter().map(|it| format!("`{it}`")).collect();
        let text = format!(
            "every sample has {}, and this input does not; check that the statement allows it",
            listed_up_to(3, &broken)
        );
        screen.prose(0, &[(YELLOW.bold(), "check: ")], &text)?;
    }
    found.not_shrunk.iter().try_for_each(|why| screen.prose(0, &[(CYAN.bold(), "note:  ")], why))?;
    let shrunk = format!(", shrunk from {}", show_size(found.generated_bytes));
    let shrunk = if found.case.bytes < found.generated_bytes { &shrunk } else { "" };
    screen.prose(0, &[(DIM, "from:  ")], &format!("{}{shrunk}", found.generated_by))?;
    found.rerun.iter().try_for_each(|rerun| screen.line(0, &[(DIM, "rerun: "), (PLAIN, rerun)]))
}
