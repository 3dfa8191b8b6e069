//! Whether the validators agree with what the problem declares valid or invalid, and reject damaged inputs.

use super::diagnostics::Diagnostics;
use crate::commands::verify::observations::DataObservations;
use crate::commands::verify::probes::Declared;
use crate::engine::Rejection;
use crate::model::{Code, Problem, Severity, Source, Validation, ValidationCase, Verdict, listed};
use std::path::{Path, PathBuf};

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
        let input = problem.input_of(case);
        if let Some(why) = &observed.not_generated {
            diagnostics.add(problem.finding(Code::GeneratorFailed, &input, why).with_help("fix the generator"));
            continue;
        }
        if let (Validation::InvalidAnswer, Some(answer)) = (kind, &case.answer) {
            check_invalid_answer(diagnostics, data, &problem.file_of(case, answer), observed);
        }
        match (&observed.rejection, matches!(kind, Validation::InvalidInput)) {
            (Some(rejection), _) if !rejection.is_invalid() => {
                diagnostics.skip(&case.name, "a validator crashed or had to be stopped");
            }
            (None, true) if data.has_working_validators() => {
                accepted.push(problem.paths.shown(&input).display().to_string())
            }
            (None, true) => diagnostics.skip(&case.name, "there is no working input validator to reject it"),
            (None, false) if matches!(kind, Validation::ValidInput) && !data.has_working_validators() => {
                diagnostics.skip(&case.name, "there is no working input validator to accept it");
            }
            (Some(rejection), false) if matches!(kind, Validation::ValidInput) => {
                let shown = problem.paths.shown(&input);
                let message = format!("rejects {}, which is declared valid: {}", shown.display(), rejection.message);
                let validator = problem.programs.input_validator(rejection.validator).path();
                let finding = problem.finding(Code::ValidRejected, &validator, message);
                diagnostics.add(finding.with_help("fix the validator, or the test if its input is not valid"));
            }
            (Some(rejection), false) => {
                let name = &problem.programs.input_validator(rejection.validator).name;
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

fn check_invalid_answer(
    diagnostics: &mut Diagnostics<'_>,
    data: &DataObservations,
    answer: &Path,
    observed: &Declared,
) {
    let problem = diagnostics.problem;
    let is_rejected_as_output = observed.output.as_ref().is_some_and(|result| result.verdict == Verdict::WrongAnswer);
    if is_rejected_as_output || observed.answer_rejections.iter().any(Rejection::is_invalid) {
        return;
    }
    if data.answer_validator_errors.iter().any(Option::is_some) || !observed.answer_rejections.is_empty() {
        let shown = problem.paths.shown(answer);
        return diagnostics.skip(shown.display().to_string(), "an answer validator gave no verdict");
    }
    let finding = problem.finding(Code::InvalidAccepted, answer, "is declared invalid, but no validator rejects it");
    diagnostics.add(finding.with_help("make an answer validator reject it, or remove it"));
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
pub fn validators_path(problem: &Problem) -> PathBuf {
    let validators = &problem.programs.validators;
    let first = problem.programs.input_validators().next().map(Source::path).unwrap_or_default();
    first.parent().filter(|_| validators.len() > 1).map_or_else(|| first.clone(), Into::into)
}
