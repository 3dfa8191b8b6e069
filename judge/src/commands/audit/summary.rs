//! Converts the state of the search into gaps, new cases and findings, and writes the cases.

use super::disputes::Disputes;
use super::extras::Extra;
use super::failure::Failure;
use super::hunt::Hunt;
use super::labelled::Labelled;
use crate::commands::search::Destination;
use crate::error::Error;
use crate::model::{
    Audit, Code, Dispute, ExtraCase, Finding, FoundCase, Gap, Problem, RejectingCase, Undecided, Unrejected,
};
use crate::search::{Jury, NewCase};
use std::cmp::Reverse;

/// A case, and the gaps that it closes. They do not have its name yet.
struct Closing<'a> {
    case: &'a NewCase,
    gaps: Vec<Gap>,
}

/// `audit` must already have its draft and its counts of mutants.
pub fn add_results(
    audit: &mut Audit,
    hunt: &Hunt,
    extras: &[Extra],
    disputes: &Disputes,
    destination: &Destination,
) -> Result<(), Error> {
    for (number, Closing { case, gaps }) in (1..).zip(sort_out_survivors(audit, hunt)) {
        let (written, all_gaps, all_cases) = if audit.is_guessed() {
            (destination.write_to_cache(case, "doubtful", number)?, &mut audit.doubtful_gaps, &mut audit.doubtful_cases)
        } else {
            (destination.save_if_asked(case, "gap", number)?, &mut audit.gaps, &mut audit.new_cases)
        };
        all_gaps.extend(gaps.into_iter().map(|gap| Gap { case: written.name.clone(), ..gap }));
        all_cases.push(written);
    }
    let mut extras = extras.to_vec();
    extras.sort_by_key(|extra| extra.pooled.case.input.len());
    for (number, Extra { reason, pooled }) in (1..).zip(extras) {
        let case = destination.save_if_asked(&pooled.case, "more", number)?;
        audit.extra_cases.push(ExtraCase { reason, generated_by: pooled.origin.clone(), case });
    }
    for (number, (program, Failure { case, result })) in (1..).zip(disputes.failures()) {
        let case = destination.write_to_cache(&case, "dispute", number)?;
        audit.disputes.push(Dispute { program, verdict: result.verdict, message: result.message, case });
    }
    audit.compared = disputes.accepted.iter().map(|accepted| accepted.source.name.clone()).collect();
    audit.compared_on = disputes.compared_inputs() as u64;
    audit.not_compared_on = hunt.pool.late_boundaries as u64;
    audit.not_tried = audit.mutants - audit.not_compiled - audit.unchecked - audit.judged();
    Ok(())
}

/// Describes the labelled submissions that pass the data, and writes the cases that reject them.
pub fn unrejected(labelled: &Labelled, problem: &Problem, destination: &Destination) -> Result<Vec<Unrejected>, Error> {
    let mut written: Vec<(&NewCase, FoundCase)> = Vec::new();
    for case in labelled.cases() {
        if !written.iter().any(|(other, _)| other.is_same_as(case)) {
            written.push((case, destination.save_if_asked(case, "rejects", written.len() + 1)?));
        }
    }
    let described = labelled.suspects.iter().zip(&labelled.pursuits).map(|(suspect, pursuit)| Unrejected {
        program: suspect.submission.source.name.clone(),
        path: problem.paths.shown(&suspect.submission.source.path()).display().to_string(),
        label: suspect.submission.expectation.label.clone(),
        passes_data: suspect.program.is_some(),
        tried: pursuit.tried,
        not_tried: if pursuit.proof.is_none() { labelled.designs_left() } else { 0 },
        rejection: pursuit.proof.as_ref().and_then(|(proof, origin)| {
            let (_, case) = written.iter().find(|(case, _)| case.is_same_as(&proof.case))?;
            let (verdict, message) = (proof.result.verdict, proof.result.message.clone());
            Some(RejectingCase { verdict, message, generated_by: origin.clone(), case: case.clone() })
        }),
    });
    Ok(described.collect())
}

/// Adds the survivors with no proof to `audit`, and groups the others by their case. The case that closes the most
/// gaps comes first.
fn sort_out_survivors<'a>(audit: &mut Audit, hunt: &'a Hunt) -> Vec<Closing<'a>> {
    let mut survivors = Vec::from_iter(&hunt.survivors);
    survivors.sort_by_key(|survivor| (&survivor.mutation.path, survivor.mutation.line));
    let mut closings: Vec<Closing> = Vec::new();
    for survivor in survivors {
        if survivor.is_killed() {
            audit.killed += 1;
            continue;
        }
        let mutation = survivor.mutation.clone();
        let Some(proof) = &survivor.proof else {
            match survivor.effort.inputs() as u64 {
                0 => audit.unsearched += 1,
                tried => audit.undecided.push(Undecided { mutation, tried }),
            }
            continue;
        };
        let gap =
            Gap { mutation, verdict: proof.result.verdict, message: proof.result.message.clone(), case: String::new() };
        match closings.iter_mut().find(|closing| closing.case.is_same_as(&proof.case)) {
            Some(closing) => closing.gaps.push(gap),
            None => closings.push(Closing { case: &proof.case, gaps: vec![gap] }),
        }
    }
    closings.sort_by_key(|closing| (Reverse(closing.gaps.len()), closing.case.input.len()));
    closings
}

pub fn findings(audit: &Audit, jury: &Jury) -> Vec<Finding> {
    let problem = jury.problem;
    let of_gap = |code, Gap { mutation, verdict, case, .. }: &Gap, caveat| {
        let change = format!("with `{}` changed to `{}`", mutation.before, mutation.after);
        let message = format!("{change}, it passes the audited cases but gets {verdict} on {case}{caveat}");
        Finding::new(code, &problem.name, mutation.path.as_ref(), message).at_line(Some(mutation.line))
    };
    let mut findings = Vec::new();
    let help = |case: &str| format!("add the case {case} to the data; --save writes it");
    for (Unrejected { path, label, .. }, RejectingCase { verdict, case, .. }) in audit.rejections() {
        let message =
            format!("it is labelled {label} and passes the audited cases, but gets {verdict} on {}", case.name);
        findings.push(Finding::new(Code::ProvenGap, &problem.name, path.as_ref(), message).with_help(help(&case.name)));
    }
    for gap in &audit.gaps {
        findings.push(of_gap(Code::ProvenGap, gap, "").with_help(help(&gap.case)));
    }
    findings.extend(audit.doubtful_gaps.iter().map(|gap| of_gap(Code::DoubtfulFailure, gap, ", which may be illegal")));
    for Dispute { program, verdict, message, case } in &audit.disputes {
        let submissions = problem.programs.submissions.iter().map(|submission| &submission.source);
        let mut sources = jury.trusted.iter().map(|trusted| trusted.source).chain(submissions);
        let path = sources.find(|source| source.name == *program).map(|source| source.path());
        let message = format!("with no mutation, {program} gets {verdict} on the new input {}: {message}", case.name);
        findings.push(problem.finding(Code::AcceptedFails, &path.unwrap_or_default(), message));
    }
    findings
}
