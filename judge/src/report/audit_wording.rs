//! Sentences about an audit that the terminal and the HTML page share.

use super::wording::{count, seconds};
use crate::model::{Audit, SlowestRun, Unrejected};

/// It follows the name of the submission.
pub fn slowest_run(run: &SlowestRun) -> String {
    format!("slowest {} of {}, on {}", seconds(run.cpu_ms), seconds(run.time_limit_ms), run.generated_by)
}

/// What the search for slow inputs did not get to, if anything.
pub fn left_of_climb(audit: &Audit) -> Option<String> {
    let Some(climb) = &audit.climb else {
        let why = "no slow input was searched for, which needs a spec or a validator with bounds on sizes";
        return (!audit.compared.is_empty()).then(|| why.into());
    };
    let mut parts = Vec::new();
    if climb.not_tried > 0 {
        parts.push(no_time_for(climb.not_tried));
    } else if !climb.is_complete && climb.tried > 0 {
        parts.push("time ran out while it searched for slower inputs".into());
    }
    if climb.not_legal > 0 {
        parts.push(format!("{} of the attacks and shapes gave no legal input of full size", climb.not_legal));
    }
    (!parts.is_empty()).then(|| parts.join("; "))
}

fn no_time_for(designs: u64) -> String {
    format!("there was no time for {designs} of the standard attacks and shapes")
}

/// What came of a labelled submission. It follows the name of the submission.
pub fn unrejected(Unrejected { label, passes_data, tried, not_tried, rejection, .. }: &Unrejected) -> String {
    let outcome = match (rejection, passes_data, tried) {
        (Some(rejection), ..) => format!(" and passes the data, but gets {} here", rejection.verdict),
        (None, false, _) => "; there was no time to judge it on the data".into(),
        (None, true, 0) => ", but passes the data; it was tried on no new input".into(),
        (None, true, _) => format!(", but passes the data and {}", count(*tried as usize, "new input")),
    };
    let left_out = if *tried > 0 && *not_tried > 0 { format!("; {}", no_time_for(*not_tried)) } else { String::new() };
    format!("is labelled {label}{outcome}{left_out}")
}
