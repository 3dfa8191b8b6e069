//! Converts the state of the search into gaps, new cases and findings.

use super::disputes::Disputes;
use super::gaps::GapSearch;
use super::pool::NewCase;
use crate::commands::search::{Destination, Search, SearchError, input_of};
use crate::model::{Audit, Code, Dispute, ExtraCase, ExtraReason, Finding, Gap, TestCase, Undecided};
use std::cmp::Reverse;

/// The cases that close the most gaps come first.
pub fn fill(
    audit: &mut Audit,
    gap_search: &GapSearch,
    extras: &[(ExtraReason, &NewCase)],
    disputes: &Disputes,
    destination: &Destination,
) -> Result<(), SearchError> {
    let mut survivors = Vec::from_iter(&gap_search.survivors);
    survivors.sort_by_key(|survivor| (&survivor.mutation.path, survivor.mutation.line));
    let mut new_cases: Vec<(&TestCase, Vec<Gap>)> = Vec::new();
    for survivor in survivors {
        let mutation = survivor.mutation.clone();
        let Some(proof) = &survivor.proof else {
            match survivor.tried() as u64 {
                0 => audit.unsearched += 1,
                tried => audit.undecided.push(Undecided { mutation, tried }),
            }
            continue;
        };
        let gap =
            Gap { mutation, verdict: proof.result.verdict, message: proof.result.message.clone(), case: String::new() };
        match new_cases.iter_mut().find(|(case, _)| case.input == proof.case.input) {
            Some((_, gaps)) => gaps.push(gap),
            None => new_cases.push((&proof.case, vec![gap])),
        }
    }
    new_cases.sort_by_key(|(case, gaps)| (Reverse(gaps.len()), input_of(case).len()));
    for (number, (case, gaps)) in (1..).zip(new_cases) {
        let found = destination.offer(case, "gap", number)?;
        audit.gaps.extend(gaps.into_iter().map(|gap| Gap { case: found.name.clone(), ..gap }));
        audit.new_cases.push(found);
    }
    let mut extras = extras.to_vec();
    extras.sort_by_key(|(_, new)| new.bytes());
    for (number, (reason, new)) in (1..).zip(extras) {
        let case = destination.offer(&new.case, "more", number)?;
        audit.extra_cases.push(ExtraCase { reason, generated_by: new.origin.clone(), case });
    }
    for (number, (program, (case, result))) in (1..).zip(disputes.found.lock().unwrap().clone()) {
        let case = destination.keep_aside(&case, "dispute", number)?;
        audit.disputes.push(Dispute { program, verdict: result.verdict, message: result.message, case });
    }
    let (whole, partly) = disputes.counts();
    (audit.compared_on, audit.not_compared_on) = (whole as u64, audit.not_compared_on + partly as u64);
    audit.not_tried = audit.mutants - audit.not_compiled - audit.judged();
    Ok(())
}

pub fn findings(audit: &Audit, search: &Search<'_>) -> Vec<Finding> {
    let problem = search.problem;
    let gaps = audit.gaps.iter().map(|Gap { mutation, verdict, case, .. }| {
        let change = format!("with `{}` changed to `{}`", mutation.before, mutation.after);
        let message = format!("{change}, it passes the audited cases but gets {verdict} on {case}");
        Finding::new(Code::ProvenGap, &problem.name, mutation.path.as_ref(), message)
            .at_line(Some(mutation.line))
            .with_help(format!("add the case {case} to the data; --save writes it"))
    });
    let disputes = audit.disputes.iter().map(|Dispute { program, verdict, message, case }| {
        let mut sources = search.trusted.iter().map(|it| it.source).chain(problem.programs.accepted());
        let path = sources.find(|source| source.name == *program).map(|source| source.path());
        let message = format!("with no mutation, {program} gets {verdict} on the new input {}: {message}", case.name);
        problem.finding(Code::AcceptedFails, &path.unwrap_or_default(), message)
    });
    gaps.chain(disputes).collect()
}
