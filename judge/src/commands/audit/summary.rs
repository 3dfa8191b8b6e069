//! Converts the state of the search into gaps, new cases and findings.

use super::gaps::GapSearch;
use crate::commands::search::{Search, SearchError, describe, input_of, save};
use crate::model::{Audit, Code, Dispute, Finding, Gap, TestCase, Undecided};
use std::cmp::Reverse;
use std::path::Path;

/// The cases that close the most gaps come first.
pub fn fill(
    audit: &mut Audit,
    mut gap_search: GapSearch,
    trusted: &str,
    folder: Option<&Path>,
) -> Result<(), SearchError> {
    gap_search.survivors.sort_by_cached_key(|survivor| (survivor.mutation.path.clone(), survivor.mutation.line));
    let mut new_cases: Vec<(&TestCase, Vec<Gap>)> = Vec::new();
    for survivor in &gap_search.survivors {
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
        let found = match folder {
            Some(folder) => save(case, folder, "gap")?,
            None => describe(case, format!("gap-{number}")),
        };
        audit.gaps.extend(gaps.into_iter().map(|gap| Gap { case: found.name.clone(), ..gap }));
        audit.new_cases.push(found);
    }
    let mut disputes = gap_search.disputes.into_inner().unwrap();
    disputes.extend(gap_search.pool.unsolved.map(|unsolved| (trusted.to_owned(), unsolved)));
    for (number, (program, (case, result))) in (1..).zip(disputes) {
        let case = describe(&case, format!("dispute-{number}"));
        audit.disputes.push(Dispute { program, verdict: result.verdict, message: result.message, case });
    }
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
        let mut sources = [search.trusted].into_iter().chain(problem.programs.submissions.iter().map(|it| &it.source));
        let path = sources.find(|source| source.name == *program).map(|source| source.path());
        let message = format!("with no mutation, {program} gets {verdict} on the new input {}: {message}", case.name);
        problem.finding(Code::AcceptedFails, &path.unwrap_or_default(), message)
    });
    gaps.chain(disputes).collect()
}
