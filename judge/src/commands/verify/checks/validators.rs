//! Whether the validators reject the inputs that the problem declares invalid, and damaged copies of valid ones.

use super::diagnostics::{Diagnostics, input_of};
use crate::commands::verify::observations::DataObservations;
use crate::model::{Code, Problem, Severity, Validation, ValidationCase, listed};
use std::path::PathBuf;

pub fn check(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    // A validator that accepts a declared invalid input already has a finding.
    if check_declared(diagnostics, data) && data.has_working_validators() {
        check_damage(diagnostics, data);
    }
}

/// Returns whether no invalid input was accepted.
fn check_declared(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) -> bool {
    let (problem, mut accepted) = (diagnostics.problem, Vec::new());
    for (ValidationCase { case, kind }, observed) in problem.validation_cases.iter().zip(&data.declared) {
        let input = input_of(problem, case);
        match (&observed.rejection, matches!(kind, Validation::InvalidInput)) {
            (Some(rejection), _) if !rejection.is_invalid() => {
                diagnostics.skip(&case.name, "a validator crashed or had to be stopped");
            }
            (None, true) if data.has_working_validators() => {
                accepted.push(problem.paths.shown(&input).display().to_string())
            }
            (None, true) => diagnostics.skip(&case.name, "there is no working input validator to reject it"),
            (Some(rejection), false) => {
                let name = &problem.programs.validators[rejection.validator].source.name;
                let finding =
                    problem.finding(Code::InvalidInput, &input, format!("{name} rejects it: {}", rejection.message));
                diagnostics.add(finding.with_help("this case tests only the output, so its input must be valid"));
            }
            (Some(_), true) | (None, false) => {}
        }
    }
    if !accepted.is_empty() {
        let message = format!("accepts inputs that are declared invalid: {}", listed(&accepted));
        diagnostics.add(problem.finding(Code::InvalidAccepted, &validators_path(problem), message));
    }
    accepted.is_empty()
}

fn check_damage(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let (problem, accepted) = (diagnostics.problem, &data.accepted_damage);
    let Some((_, case)) = accepted.first() else { return };
    let names: Vec<_> = accepted.iter().map(|(damage, _)| damage.name()).collect();
    let message = format!("accepts damaged copies of inputs such as {case}, with {}", names.join("; "));
    let finding = problem.finding(Code::LaxValidator, &validators_path(problem), message);
    let may_be_valid = accepted.iter().all(|(damage, _)| damage.may_be_valid());
    diagnostics.add(if may_be_valid { finding.with_severity(Severity::Note) } else { finding });
}

/// Any one validator may reject an input, so several are at fault together, and their folder is named.
fn validators_path(problem: &Problem) -> PathBuf {
    let validators = &problem.programs.validators;
    let first = validators.first().map(|validator| validator.source.path()).unwrap_or_default();
    first.parent().filter(|_| validators.len() > 1).map_or_else(|| first.clone(), Into::into)
}
