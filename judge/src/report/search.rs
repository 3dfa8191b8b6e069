//! What `stress` and `audit` found, on the terminal.

use super::case;
use super::screen::{BOLD, CYAN, DIM, GREEN, PLAIN, RED, Screen, YELLOW, colour};
use super::wording::{count, limits};
use crate::model::{Audit, Excerpt, FoundCase, Mutation, Report, Run, Stress, Verdict, listed_up_to, show_size};
use std::io;

/// The maximum number of mutations shown per new case, and of undecided mutants shown.
const GAPS_PER_CASE: usize = 3;
const UNDECIDED: usize = 5;
/// An input that a search found is shown in full, up to this many lines.
const INPUT_LINES: usize = 24;

pub fn show(screen: &mut Screen, report: &Report, wall: &str) -> io::Result<()> {
    for run in &report.runs {
        stress(screen, run, report.stress.iter().find(|stress| stress.program == run.program), wall)?;
    }
    report.audits.iter().try_for_each(|found| audit(screen, found))?;
    screen.gap();
    for (at, found) in report.audits.iter().enumerate() {
        audit_summary(screen, found, if at + 1 == report.audits.len() { wall } else { "" })?;
    }
    Ok(())
}

fn stress(screen: &mut Screen, run: &Run, stress: Option<&Stress>, wall: &str) -> io::Result<()> {
    let against = stress.map(|stress| format!("against {}", stress.against));
    let about = run.language.iter().cloned().chain(limits(run)).chain(against).collect::<Vec<_>>().join(", ");
    screen.line(0, &[(BOLD, &run.problem), (DIM, " · "), (BOLD, &run.program), (DIM, &format!(" ({about})"))])?;
    screen.gap();
    case::run_message(screen, run, 40)?;
    let tried = count(stress.map_or(0, |stress| stress.tried as usize), "generated input");
    let summary = match (stress, stress.and_then(|stress| stress.counterexample.as_ref())) {
        (_, Some(found)) => {
            for mut result in run.cases.iter().cloned() {
                result.detail.iter_mut().for_each(|detail| detail.input = input(&found.case));
                case::in_full(screen, "", run, &result)?;
            }
            let generated = format!("`{}`, {}", found.generated_by, show_size(found.generated_bytes));
            let shrunk = format!(", shrunk to {}", show_size(found.case.bytes));
            let shrunk = if found.case.bytes < found.generated_bytes { &shrunk } else { "" };
            screen.prose(0, &[(DIM, "from:  ")], &format!("{generated}{shrunk}"))?;
            found.again.iter().try_for_each(|again| screen.line(0, &[(DIM, "again: "), (PLAIN, again)]))?;
            found.not_shrunk.iter().try_for_each(|why| screen.prose(0, &[(CYAN.bold(), "note:  ")], why))?;
            let saved =
                found.case.saved.as_ref().map_or("--save DIR saves the case".into(), |path| format!("saved {path}"));
            format!("failed on seed {}, after {tried} · {saved}", found.seed)
        }
        (Some(stress), None) if run.verdict == Verdict::Accepted => {
            format!("no failure in {tried} · --seed {} continues from here", stress.next_seed)
        }
        _ if run.verdict == Verdict::CompileError => "did not compile".into(),
        _ => "nothing was judged".into(),
    };
    screen.gap();
    screen.prose(0, &[(colour(run.verdict).bold(), &format!("{:3} ", run.verdict))], &(summary + wall))
}

fn input(case: &FoundCase) -> Excerpt {
    match case.text.as_ref().filter(|text| text.lines().count() <= INPUT_LINES) {
        Some(text) => Excerpt { lines: text.lines().map(str::to_owned).collect(), clipped: false },
        None => case.input.clone(),
    }
}

fn audit(screen: &mut Screen, audit: &Audit) -> io::Result<()> {
    screen.gap();
    let about = format!("({}, mutants of {})", count(audit.cases as usize, "case"), listed_up_to(6, &audit.programs));
    screen.prose(0, &[(BOLD, &audit.problem), (PLAIN, " ")], &about)?;
    for case in &audit.new_cases {
        let gaps: Vec<_> = audit.gaps.iter().filter(|gap| gap.case == case.name).collect();
        screen.gap();
        let closes = format!(" closes {}", count(gaps.len(), "proven gap"));
        screen.line(0, &[(RED.bold(), &case.name), (BOLD, &closes)])?;
        for gap in gaps.iter().take(GAPS_PER_CASE) {
            mutation(screen, &gap.mutation, &format!("passes the data, gets {} here", gap.verdict))?;
        }
        more(screen, gaps.len(), GAPS_PER_CASE)?;
        found_case(screen, case)?;
    }
    for dispute in &audit.disputes {
        screen.gap();
        let who = format!(" gets {} from {}, with no mutation", dispute.verdict, dispute.program);
        screen.line(0, &[(YELLOW.bold(), &dispute.case.name), (BOLD, &who)])?;
        found_case(screen, &dispute.case)?;
    }
    if !audit.undecided.is_empty() {
        screen.gap();
        let about = "no input tried breaks them, so they may be correct";
        screen.prose(0, &[(BOLD, &format!("{} undecided: ", audit.undecided.len()))], about)?;
        for mutant in audit.undecided.iter().take(UNDECIDED) {
            mutation(screen, &mutant.mutation, &format!("{} tried", count(mutant.tried as usize, "input")))?;
        }
        more(screen, audit.undecided.len(), UNDECIDED)?;
    }
    Ok(())
}

fn found_case(screen: &mut Screen, case: &FoundCase) -> io::Result<()> {
    let about = case.saved.clone().unwrap_or_else(|| show_size(case.bytes));
    screen.head(4, "input", &about, &input(case))?;
    if case.answer.lines.is_empty() { Ok(()) } else { screen.head(4, "answer", "", &case.answer) }
}

fn mutation(screen: &mut Screen, mutation: &Mutation, about: &str) -> io::Result<()> {
    screen.line(4, &[(PLAIN, &format!("{}:{}  ", mutation.program, mutation.line)), (DIM, about)])?;
    screen.line(6, &[(GREEN, "- "), (GREEN, &mutation.before)])?;
    screen.line(6, &[(RED, "+ "), (RED, &mutation.after)])
}

fn more(screen: &mut Screen, all: usize, shown: usize) -> io::Result<()> {
    if all > shown { screen.line(4, &[(DIM, &format!("and {} more; --json lists all", all - shown))]) } else { Ok(()) }
}

fn audit_summary(screen: &mut Screen, audit: &Audit, wall: &str) -> io::Result<()> {
    let (gaps, judged) = (audit.gaps.len(), audit.judged());
    let style = match (gaps, judged) {
        (1.., _) => RED,
        (_, 0) => YELLOW,
        _ => GREEN,
    };
    let mut text = format!(", {} killed", audit.killed);
    if audit.cut_short > 0 {
        text += &format!(" ({} as endless loops)", audit.cut_short);
    }
    text += &format!(", {} undecided", audit.undecided.len());
    if audit.unsearched > 0 {
        text += &format!(", {} more that pass the data but were tried on no new input", audit.unsearched);
    }
    text += &format!(
        " · judged {judged} of {}",
        count(audit.mutants.saturating_sub(audit.not_compiled) as usize, "mutant")
    );
    if audit.not_tried > 0 {
        text += "; a longer --duration judges more";
    }
    if let Some(first) = audit.new_cases.first() {
        let cases = count(audit.new_cases.len(), "new case");
        text += &if first.saved.is_some() {
            format!(" · saved {cases}")
        } else {
            format!(" · --save DIR writes {cases}")
        };
    }
    let lead = format!("{}: {}", audit.problem, count(gaps, "proven gap"));
    screen.prose(0, &[(style.bold(), &lead)], &(text + wall))
}
