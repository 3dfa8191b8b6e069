//! From the state of a hunt to gaps, new cases and findings.

use super::hunt::Hunt;
use crate::commands::search::{Error, describe, input_of, save};
use crate::model::{Audit, Dispute, Finding, Gap, Problem, Severity, TestCase, Undecided};
use std::cmp::Reverse;
use std::path::Path;

/// The cases that close most gaps come first.
pub fn fill(audit: &mut Audit, mut hunt: Hunt, trusted: &str, folder: Option<&Path>) -> Result<(), Error> {
    hunt.survivors.sort_by_cached_key(|survivor| (survivor.mutation.path.clone(), survivor.mutation.line));
    let mut closers: Vec<(&TestCase, Vec<Gap>)> = Vec::new();
    for survivor in &hunt.survivors {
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
        match closers.iter_mut().find(|(case, _)| case.input == proof.case.input) {
            Some((_, gaps)) => gaps.push(gap),
            None => closers.push((&proof.case, vec![gap])),
        }
    }
    closers.sort_by_key(|(case, gaps)| (Reverse(gaps.len()), input_of(case).len()));
    for (number, (case, gaps)) in (1..).zip(closers) {
        let found = match folder {
            Some(folder) => save(case, folder, "gap")?,
            None => describe(case, format!("gap-{number}")),
        };
        audit.gaps.extend(gaps.into_iter().map(|gap| Gap { case: found.name.clone(), ..gap }));
        audit.new_cases.push(found);
    }
    let mut disputes = hunt.disputes.into_inner().unwrap();
    disputes.extend(hunt.pool.unsolved.map(|unsolved| (trusted.to_owned(), unsolved)));
    for (number, (program, (case, result))) in (1..).zip(disputes) {
        let case = describe(&case, format!("dispute-{number}"));
        audit.disputes.push(Dispute { program, verdict: result.verdict, message: result.message, case });
    }
    Ok(())
}

pub fn findings(audit: &Audit, problem: &Problem) -> Vec<Finding> {
    let gaps = audit.gaps.iter().map(|Gap { mutation, verdict, case, .. }| {
        let change = format!("with `{}` changed to `{}`", mutation.before, mutation.after);
        let message = format!("{change}, it passes the audited cases but gets {verdict} on {case}");
        Finding::new(Severity::Error, Finding::PROVEN_GAP, &problem.name, mutation.path.as_ref(), message)
            .at_line(Some(mutation.line))
            .help(format!("add the case {case} to the data; --save writes it"))
    });
    let disputes = audit.disputes.iter().map(|Dispute { program, verdict, message, case }| {
        let sources = problem.reference.iter().chain(problem.submissions.iter().map(|it| &it.source));
        let path = sources.into_iter().find(|source| source.name == *program).map(|source| source.path());
        let message = format!("with no mutation, {program} gets {verdict} on the new input {}: {message}", case.name);
        Finding::new(
            Severity::Warning,
            "accepted-fails",
            &problem.name,
            &problem.shown(&path.unwrap_or_default()),
            message,
        )
        .help("if the statement allows that input, a solution or the checker is wrong; if not, the validator is lax")
    });
    gaps.chain(disputes).collect()
}
