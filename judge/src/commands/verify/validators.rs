//! Tests of the input validators: the inputs that the problem declares invalid, and damaged copies of valid ones.

use super::damage::Damage;
use super::diagnostics::Diagnostics;
use super::inputs::{Validators, as_saved};
use crate::error::Error;
use crate::judging::case::{Content, Normalize};
use crate::model::{Limits, Problem, Severity, TestCase, Validation, ValidationCase, listed};
use std::io::Cursor;
use std::path::PathBuf;
use std::time::Duration;

/// A huge count may send a validator into a loop or an allocation; it has not accepted the input then.
const PROBE: Limits = Limits { time: Duration::from_secs(3), ..Limits::TOOL };

/// The first of `cases` whose damaged copy was accepted, if all were. One that is valid by chance proves nothing.
pub fn probe(validators: &Validators<'_>, damage: Damage, cases: &[&TestCase]) -> Result<Option<String>, Error> {
    let mut accepted = None;
    for case in cases {
        let Some(text) = damage.apply(&Content::open(&case.input, Normalize::All)?.0.bytes(u64::MAX)?) else {
            continue;
        };
        if validators.first_rejection(case, &mut Content::Memory(Cursor::new(text.into())), Some(PROBE))?.is_some() {
            return Ok(None);
        }
        accepted.get_or_insert_with(|| case.name.clone());
    }
    Ok(accepted)
}

/// Takes each damage that got through, and the case that it was made of.
pub fn report_probes(diagnostics: &mut Diagnostics<'_>, accepted: &[(Damage, String)]) {
    let Some((_, case)) = accepted.first() else { return };
    let damages = accepted.iter().map(|(damage, _)| damage.name()).collect::<Vec<_>>().join("; ");
    let doubtful = accepted.iter().all(|(damage, _)| damage.may_be_valid());
    let (severity, path) = (if doubtful { Severity::Note } else { Severity::Warning }, culprit(diagnostics.problem));
    let message = format!("accepts damaged copies of inputs such as {case}, with {damages}");
    let help = "reject all that the statement does not allow: check each bound, each separator and the end of the file";
    diagnostics.add(severity, "lax-validator", &path, message, help);
}

/// How a validation case's input fared, if not as declared.
pub enum Surprise {
    Accepted,
    Rejected(String),
    Undecided,
}

pub fn try_input(
    validators: &Validators<'_>,
    problem: &Problem,
    ValidationCase { case, kind }: &ValidationCase,
) -> Result<Option<Surprise>, Error> {
    Ok(match (validators.first_rejection(case, &mut as_saved(problem, case)?, None)?, kind) {
        (Some((_, rejection)), _) if rejection.undecided => Some(Surprise::Undecided),
        (None, Validation::InvalidInput) => Some(Surprise::Accepted),
        (None, _) | (_, Validation::InvalidInput) => None,
        (Some((which, rejection)), _) => {
            let name = &problem.validators[which].source.name;
            Some(Surprise::Rejected(format!("{name} rejects it: {}", rejection.message)))
        }
    })
}

pub fn report_inputs(diagnostics: &mut Diagnostics<'_>, are_ready: bool, surprises: &[(&TestCase, &Surprise)]) {
    let mut accepted = Vec::new();
    for (case, surprise) in surprises {
        let input = diagnostics.input_of(case);
        match surprise {
            Surprise::Accepted if are_ready => accepted.push(diagnostics.problem.shown(&input).display().to_string()),
            Surprise::Accepted => diagnostics.skip(&case.name, "there is no working input validator to reject it"),
            Surprise::Undecided => diagnostics.skip(&case.name, "a validator crashed or had to be stopped"),
            Surprise::Rejected(message) => {
                let help = "only the output of this case is under test, so its input must be valid";
                diagnostics.add(Severity::Error, "invalid-input", &input, message, help);
            }
        }
    }
    if !accepted.is_empty() {
        let message = format!("accepts what is declared invalid: {}", listed(accepted));
        let help = "make the validator reject it; or, if the input is valid, move it among the cases";
        diagnostics.add(Severity::Error, "invalid-accepted", &culprit(diagnostics.problem), message, help);
    }
}

/// Any one validator may reject an input, so several are at fault together, through their folder.
fn culprit(problem: &Problem) -> PathBuf {
    let first = problem.validators.first().map(|validator| validator.source.path()).unwrap_or_default();
    first.parent().filter(|_| problem.validators.len() > 1).map_or_else(|| first.clone(), Into::into)
}
