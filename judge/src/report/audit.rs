//! What `audit` found, on the terminal.

use super::audit_wording;
use super::screen::{BOLD, DIM, GREEN, PLAIN, RED, Screen, YELLOW};
use super::search::{self, found_case};
use super::wording::{count, extra_reason};
use crate::model::{Audit, FoundCase, Gap, Mutation, RejectingCase, Report, listed_up_to};
use anstyle::Style;
use std::collections::BTreeMap;
use std::io;

/// The most new cases shown, mutations shown for each, and undecided mutants shown.
const CASES: usize = 10;
const GAPS_PER_CASE: usize = 3;
const UNDECIDED: usize = 5;

pub fn show(screen: &mut Screen, report: &Report, wall: &str) -> io::Result<()> {
    report.audits.iter().try_for_each(|found| audit(screen, found))?;
    screen.gap();
    for (at, found) in report.audits.iter().enumerate() {
        audit_summary(screen, found, if at + 1 == report.audits.len() { wall } else { "" })?;
    }
    Ok(())
}

fn audit(screen: &mut Screen, audit: &Audit) -> io::Result<()> {
    screen.gap();
    let cases = count(audit.cases as usize, "case");
    let about = if audit.programs.is_empty() {
        format!("({cases})")
    } else {
        format!("({cases}, mutants of {})", listed_up_to(6, &audit.programs))
    };
    screen.prose(0, &[(BOLD, &audit.problem), (PLAIN, " ")], &about)?;
    audit.drafted.iter().try_for_each(|draft| search::drafted(screen, draft))?;
    accepted(screen, audit)?;
    climb(screen, audit)?;
    labelled(screen, audit)?;
    gaps(screen, &audit.new_cases, &audit.gaps, RED, "proven gap")?;
    gaps(screen, &audit.doubtful_cases, &audit.doubtful_gaps, YELLOW, "doubtful gap")?;
    extra_cases(screen, audit)?;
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

/// Each case with the gaps that it closes.
fn gaps(screen: &mut Screen, cases: &[FoundCase], all_gaps: &[Gap], style: Style, noun: &str) -> io::Result<()> {
    for case in cases.iter().take(CASES) {
        let gaps: Vec<_> = all_gaps.iter().filter(|gap| gap.case == case.name).collect();
        screen.gap();
        screen.line(0, &[(style.bold(), &case.name), (BOLD, &format!(" closes {}", count(gaps.len(), noun)))])?;
        for gap in gaps.iter().take(GAPS_PER_CASE) {
            mutation(screen, &gap.mutation, &format!("passes the data, gets {} here", gap.verdict))?;
        }
        more(screen, gaps.len(), GAPS_PER_CASE)?;
        found_case(screen, case)?;
    }
    screen.gap();
    more(screen, cases.len(), CASES)
}

fn accepted(screen: &mut Screen, audit: &Audit) -> io::Result<()> {
    for dispute in &audit.disputes {
        screen.gap();
        let caveat = if audit.is_guessed() { "; check that the statement allows it" } else { "" };
        let what = format!(" gets {} on {}, with no mutation{caveat}", dispute.verdict, dispute.case.name);
        screen.line(0, &[(RED.bold(), &dispute.program), (BOLD, &what)])?;
        found_case(screen, &dispute.case)?;
        screen.prose(4, &[], &dispute.message)?;
        dispute.case.path.iter().try_for_each(|path| screen.line(4, &[(DIM, "kept as "), (PLAIN, path)]))?;
    }
    if audit.compared.is_empty() {
        return Ok(());
    }
    screen.gap();
    let late = if audit.not_compared_on > 0 {
        format!("; there was no time for {} more", audit.not_compared_on)
    } else {
        String::new()
    };
    let inputs = count(audit.compared_on as usize, "new input");
    screen.prose(
        0,
        &[(BOLD, &count(audit.compared.len(), "accepted submission"))],
        &format!(" judged on {inputs}{late}"),
    )
}

/// The slowest input of each accepted submission, and how far the search for those came.
fn climb(screen: &mut Screen, audit: &Audit) -> io::Result<()> {
    for run in audit.climb.iter().flat_map(|climb| &climb.slowest) {
        screen.prose(4, &[(PLAIN, &format!("{}  ", run.program))], &audit_wording::slowest_run(run))?;
    }
    audit_wording::left_of_climb(audit).map_or(Ok(()), |left| screen.prose(4, &[], &left))
}

/// The submissions that are labelled as failing, and that the data was not seen to reject.
fn labelled(screen: &mut Screen, audit: &Audit) -> io::Result<()> {
    for submission in &audit.unrejected {
        let (program, outcome) = (&submission.program, audit_wording::unrejected(submission));
        screen.gap();
        let Some(RejectingCase { generated_by, case, .. }) = &submission.rejection else {
            screen.prose(0, &[(YELLOW.bold(), &format!("{program} "))], &outcome)?;
            continue;
        };
        screen.line(0, &[(RED.bold(), &case.name), (BOLD, &format!(" rejects {program}"))])?;
        screen.prose(4, &[], &format!("it {outcome}"))?;
        found_case(screen, case)?;
        screen.prose(4, &[(DIM, "from: ")], generated_by)?;
    }
    Ok(())
}

fn extra_cases(screen: &mut Screen, audit: &Audit) -> io::Result<()> {
    let mut counts = BTreeMap::new();
    audit.extra_cases.iter().for_each(|it| *counts.entry(it.reason).or_insert(0) += 1);
    let parts: Vec<_> = counts.into_iter().map(|(reason, count)| format!("{count} {}", extra_reason(reason))).collect();
    screen.gap();
    let lead = format!("{}: ", count(audit.extra_cases.len(), "more case"));
    if parts.is_empty() { Ok(()) } else { screen.prose(0, &[(BOLD, &lead)], &parts.join(", ")) }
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
    let rejected = audit.rejections().count();
    let (gaps, judged, still_unrejected) =
        (audit.gaps.len() + rejected, audit.judged(), audit.unrejected.len() - rejected);
    let style = match (gaps, judged) {
        _ if gaps > 0 || audit.has_proven_dispute() => RED,
        (_, 0) => YELLOW,
        _ if still_unrejected > 0 => YELLOW,
        _ if !audit.doubtful_gaps.is_empty() || !audit.disputes.is_empty() || audit.unchecked > 0 => YELLOW,
        _ => GREEN,
    };
    let mut text = String::new();
    if still_unrejected > 0 {
        text += &format!(", {} not rejected", count(still_unrejected, "labelled submission"));
    }
    if !audit.doubtful_gaps.is_empty() {
        text += &format!(", {}", count(audit.doubtful_gaps.len(), "doubtful gap"));
    }
    text += &format!(", {} killed", audit.killed);
    if audit.cut_short > 0 {
        text += &format!(" ({} as endless loops)", audit.cut_short);
    }
    text += &format!(", {} undecided", audit.undecided.len());
    if audit.unchecked > 0 {
        text += &format!(", {} unchecked", audit.unchecked);
    }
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
    let rejecting: BTreeMap<_, _> =
        audit.rejections().map(|(_, rejection)| (&rejection.case.name, &rejection.case)).collect();
    let extra = audit.extra_cases.iter().map(|extra| &extra.case);
    let new_cases = rejecting.values().copied().chain(&audit.new_cases).chain(extra);
    text += &match (new_cases.clone().filter(|it| it.saved.is_some()).count(), new_cases.count()) {
        (_, 0) if audit.is_guessed() => {
            " · with no spec, validator or generator, a new input may be illegal, so none proves a gap or is saved"
                .into()
        }
        (_, 0) => String::new(),
        (0, all) => format!(" · --save DIR writes {}", count(all, "new case")),
        (saved, all) if saved < all => {
            format!(" · saved {}; {} fit no subtask there", count(saved, "new case"), all - saved)
        }
        (saved, _) => format!(" · saved {}", count(saved, "new case")),
    };
    let failing = if audit.disputes.is_empty() {
        String::new()
    } else {
        format!("{}, ", count(audit.disputes.len(), "failing solution"))
    };
    let lead = format!("{}: {failing}{}", audit.problem, count(gaps, "proven gap"));
    screen.prose(0, &[(style.bold(), &lead)], &(text + wall))
}
