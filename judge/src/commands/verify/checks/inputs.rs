//! What the validators say about the inputs and the answers.

use super::diagnostics::{Diagnostics, UNKNOWN_LANGUAGE, first_error};
use crate::commands::verify::observations::DataObservations;
use crate::engine::{Rejection, RejectionKind};
use crate::exec::compile::BuildError;
use crate::model::{Code, Severity, Source, listed};
use std::collections::BTreeSet;

/// What a validator checks.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Input,
    Answer,
}

impl Subject {
    fn name(self) -> &'static str {
        if self == Self::Input { "input" } else { "answer" }
    }
}

pub fn check(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let problem = diagnostics.problem;
    for (case, inspection) in problem.cases.iter().zip(&data.inspections) {
        if let Err(why) = inspection {
            diagnostics.add(
                problem.finding(Code::UnreadableFile, &problem.input_of(case), why).with_severity(Severity::Error),
            );
        }
    }
    if !problem.programs.has_input_validator() {
        diagnostics.skip(
            "the inputs",
            "there is no input validator; draft a spec with `judge spec --write`, or name a program with --validator",
        );
    }
    for (subject, validators, errors) in [
        (Subject::Input, Vec::from_iter(problem.programs.input_validators()), &data.validator_errors),
        (
            Subject::Answer,
            problem.programs.answer_validators.iter().map(|it| &it.source).collect(),
            &data.answer_validator_errors,
        ),
    ] {
        let mut reported = BTreeSet::new();
        for (index, (validator, error)) in validators.into_iter().zip(errors).enumerate() {
            match error {
                Some(error) => not_built(diagnostics, subject, validator, error),
                None => check_validator(diagnostics, data, subject, (index, validator), &mut reported),
            }
        }
    }
}

fn not_built(diagnostics: &mut Diagnostics<'_>, subject: Subject, validator: &Source, error: &BuildError) {
    let what = format!("the {}s, by {}", subject.name(), validator.name);
    match error {
        BuildError::UnknownLanguage(_) => diagnostics.skip(what, UNKNOWN_LANGUAGE),
        BuildError::Unavailable(why) => diagnostics.skip(what, why),
        BuildError::Rejected(why) => {
            let message = format!("does not compile, so it checked no {}: {}", subject.name(), first_error(why));
            diagnostics.add(diagnostics.problem.finding(Code::BrokenValidator, &validator.path(), message));
        }
    }
}

/// `reported` has the cases that an earlier validator rejected.
fn check_validator(
    diagnostics: &mut Diagnostics<'_>,
    data: &DataObservations,
    subject: Subject,
    (validator, source): (usize, &Source),
    reported: &mut BTreeSet<usize>,
) {
    let (problem, noun) = (diagnostics.problem, subject.name());
    let own = data.readable().filter_map(|(case, inspection)| {
        let rejections = if subject == Subject::Input { &inspection.rejections } else { &inspection.answer_rejections };
        Some((case, rejections.iter().find(|it| it.validator == validator)?))
    });
    let (invalid, undecided): (Vec<(usize, &Rejection)>, Vec<_>) =
        own.partition(|(_, rejection)| rejection.is_invalid());
    if subject == Subject::Input {
        let validated = &mut diagnostics.report.validated;
        *validated = (*validated).max((data.readable().count() - undecided.len()) as u64);
    }

    let broken = |message: String| problem.finding(Code::BrokenValidator, &source.path(), message);
    if let [(case, first), _, ..] = invalid[..]
        && invalid.len() == problem.cases.len()
        && problem.has_all_cases()
        // The spec says why it rejects each input, and its groups give different reasons.
        && problem.programs.spec.as_ref().is_none_or(|spec| spec.source != *source)
    {
        let message = format!("rejects every {noun}; for {} it says: {}", problem.cases[case].name, first.message);
        let help = format!("fix the validator, unless all the {noun}s have the same fault");
        return diagnostics.add(broken(message).with_help(help));
    }
    if let Some((_, first)) = undecided.iter().find(|(_, rejection)| rejection.kind != RejectionKind::NotRun) {
        let names = listed(undecided.iter().map(|(case, _)| &problem.cases[*case].name));
        let finding = broken(format!("gave no verdict on {names}: {}", first.message));
        diagnostics.add(finding.with_help("find out why it crashes or hangs, or make it faster"));
    }
    for (case, rejection) in invalid.into_iter().filter(|(case, _)| reported.insert(*case)) {
        let case = &problem.cases[case];
        let command = match subject {
            Subject::Input => case.settings.validator_command(source, validator),
            Subject::Answer => source.name.clone(),
        };
        let message = format!("{command} rejects it: {}", rejection.message);
        let finding = match case.answer.as_ref().filter(|_| subject == Subject::Answer) {
            Some(answer) => problem.finding(Code::InvalidAnswer, &problem.file_of(case, answer), message),
            None => problem.finding(Code::InvalidInput, &problem.input_of(case), message),
        };
        diagnostics.add(finding.at_line(rejection.line));
    }
}
