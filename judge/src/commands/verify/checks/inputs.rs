//! What the validators say about the inputs.

use super::diagnostics::{Diagnostics, UNKNOWN_LANGUAGE, first_error, input_of};
use crate::commands::verify::inspection::rejects_every_input;
use crate::commands::verify::observations::DataObservations;
use crate::engine::{Rejection, RejectionKind};
use crate::exec::compile::BuildError;
use crate::model::{Code, Severity, Source, listed};
use std::collections::BTreeSet;

pub fn check(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let problem = diagnostics.problem;
    for (case, inspection) in problem.cases.iter().zip(&data.inspections) {
        if let Err(why) = inspection {
            diagnostics.add(
                problem.finding(Code::UnreadableFile, &input_of(problem, case), why).with_severity(Severity::Error),
            );
        }
    }
    if problem.programs.validators.is_empty() {
        diagnostics.skip("the inputs", "there is no input validator; add one, or name one with --validator");
    }
    let mut reported = BTreeSet::new();
    for (index, (validator, error)) in problem.programs.validators.iter().zip(&data.validator_errors).enumerate() {
        match error {
            Some(error) => not_built(diagnostics, &validator.source, error),
            None => check_validator(diagnostics, data, index, &mut reported),
        }
    }
}

fn not_built(diagnostics: &mut Diagnostics<'_>, validator: &Source, error: &BuildError) {
    let what = format!("the inputs, by {}", validator.name);
    match error {
        BuildError::UnknownLanguage(_) => diagnostics.skip(what, UNKNOWN_LANGUAGE),
        BuildError::Unavailable(why) => diagnostics.skip(what, why),
        BuildError::Rejected(why) => {
            let message = format!("does not compile, so it checked no input: {}", first_error(why));
            diagnostics.add(diagnostics.problem.finding(Code::BrokenValidator, &validator.path(), message));
        }
    }
}

/// `reported` has the cases that an earlier validator rejected.
fn check_validator(
    diagnostics: &mut Diagnostics<'_>,
    data: &DataObservations,
    validator: usize,
    reported: &mut BTreeSet<usize>,
) {
    let (problem, source) = (diagnostics.problem, &diagnostics.problem.programs.validators[validator].source);
    let own = data
        .readable()
        .filter_map(|(case, it)| Some((case, it.rejections.iter().find(|it| it.validator == validator)?)));
    let (invalid, undecided): (Vec<(usize, &Rejection)>, Vec<_>) =
        own.partition(|(_, rejection)| rejection.is_invalid());
    let validated = &mut diagnostics.report.validated;
    *validated = (*validated).max((data.readable().count() - undecided.len()) as u64);

    let broken = |message: String| problem.finding(Code::BrokenValidator, &source.path(), message);
    if let [(case, first), ..] = invalid[..]
        && rejects_every_input(problem, &data.inspections, validator)
    {
        let message = format!("rejects every input; for {} it says: {}", problem.cases[case].name, first.message);
        return diagnostics
            .add(broken(message).with_help("fix the validator, unless all the inputs have the same fault"));
    }
    if let Some((_, first)) = undecided.iter().find(|(_, rejection)| rejection.kind != RejectionKind::NotRun) {
        let names = listed(undecided.iter().map(|(case, _)| &problem.cases[*case].name));
        let finding = broken(format!("gave no verdict on {names}: {}", first.message));
        diagnostics.add(finding.with_help("find out why it crashes or hangs, or make it faster"));
    }
    for (case, rejection) in invalid.into_iter().filter(|(case, _)| reported.insert(*case)) {
        let message = format!("{} rejects it: {}", source.name, rejection.message);
        let finding = problem.finding(Code::InvalidInput, &input_of(problem, &problem.cases[case]), message);
        diagnostics.add(finding.at_line(rejection.line));
    }
}
