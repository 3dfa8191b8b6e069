//! Whether the checker accepts and rejects the right outputs.

use super::diagnostics::{Diagnostics, UNKNOWN_LANGUAGE, first_error};
use crate::commands::verify::observations::DataObservations;
use crate::exec::compile::BuildError;
use crate::judging::checker::CheckResult;
use crate::model::{Code, Severity, TestCase, Validation, ValidationCase, Verdict};
use std::path::Path;

/// Returns whether a checker or the interactor is missing, so that no submission was judged.
pub fn check_built(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) -> bool {
    let problem = diagnostics.problem;
    let Some((role, error)) = &data.checker_error else { return false };
    let message = match error {
        BuildError::Rejected(why) => format!("does not compile: {}", first_error(why)),
        BuildError::Unavailable(why) => format!("cannot be built: {why}"),
        BuildError::UnknownLanguage(_) => format!("cannot be built: {UNKNOWN_LANGUAGE}"),
    };
    if let Some(checker) = problem.kind.program_for(*role).filter(|_| !diagnostics.has(&Code::JudgeError)) {
        diagnostics.add(problem.finding(Code::JudgeError, &checker.path(), message));
    }
    !error.is_compile_error()
}

/// The outputs that the problem declares valid or invalid.
pub fn check_declared(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let problem = diagnostics.problem;
    for (ValidationCase { case, kind }, observed) in problem.validation_cases.iter().zip(&data.declared) {
        let Some((output, expected)) = kind.output().filter(|_| observed.not_generated.is_none()) else { continue };
        let output = &problem.file_of(case, output);
        match (&observed.output, kind) {
            (Some(result), _) if result.verdict == expected => {}
            (Some(result), Validation::SampleOutput(_)) => sample_output(diagnostics, case, output, result),
            (Some(result), _) => declared_output(diagnostics, output, expected, result),
            (None, Validation::SampleOutput(_)) => {}
            (None, _) => diagnostics.skip(&case.name, "there is no working checker that can check an output file"),
        }
    }
}

fn reason(result: &CheckResult) -> String {
    if result.message.is_empty() { String::new() } else { format!(": {}", result.message) }
}

fn sample_output(diagnostics: &mut Diagnostics<'_>, case: &TestCase, output: &Path, result: &CheckResult) {
    let problem = diagnostics.problem;
    // An error in the case or in the checker explains it.
    let checker = problem.kind.final_checker().map(|checker| checker.path());
    if !case.files().chain(&checker).any(|path| diagnostics.has_error_at(path)) {
        let message =
            format!("is meant to be shown as a correct output, but gets {}{}", result.verdict, reason(result));
        let finding = problem.finding(Code::WrongSampleOutput, output, message);
        // Only the newer versions of the format require it.
        let is_required = problem.format.is_newer_kattis() || output.extension().is_some_and(|end| end == "out");
        diagnostics.add(if is_required { finding } else { finding.with_severity(Severity::Warning) });
    }
}

fn declared_output(diagnostics: &mut Diagnostics<'_>, output: &Path, expected: Verdict, result: &CheckResult) {
    let (problem, verdict, reason) = (diagnostics.problem, result.verdict, reason(result));
    let (code, declared) = match expected {
        Verdict::Accepted => (Code::ValidRejected, "valid"),
        Verdict::WrongAnswer => (Code::InvalidAccepted, "invalid"),
        _ => (Code::InvalidAccepted, "to make it fail"),
    };
    let (path, message) = match problem.kind.final_checker() {
        Some(checker) => {
            let output = problem.paths.shown(output);
            (checker.path(), format!("gives {verdict} to {}, which is declared {declared}{reason}", output.display()))
        }
        None => (output.to_owned(), format!("is declared {declared}, but gets {verdict}{reason}")),
    };
    let code = if verdict == Verdict::JudgeError { Code::JudgeError } else { code };
    let help = "fix how outputs are checked, or the output if it is not as declared";
    diagnostics.add(problem.finding(code, &path, message).with_help(help));
}

/// The outputs that cannot be right.
pub fn check_probes(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let (problem, probes) = (diagnostics.problem, &data.checker_probes);
    if !data.has_probed_cases
        && ((data.has_working_validators() && !problem.programs.validators.is_empty())
            || !problem.kind.checkers().is_empty())
    {
        diagnostics.skip(
            "whether the validators and the checker reject damaged files",
            "no case is both valid and below 1 MiB",
        );
    }
    let Some(checker) = problem.kind.final_checker() else { return };
    if !probes.accepted.is_empty() {
        let outputs: Vec<_> = probes.accepted.iter().map(|output| output.name()).collect();
        let finding = problem.finding(Code::LaxChecker, &checker.path(), format!("accepts {}", outputs.join("; ")));
        diagnostics.add(if probes.accepts_junk() { finding.with_severity(Severity::Error) } else { finding });
    }
    if let Some((output, failure)) = probes.failure.as_ref().filter(|_| !diagnostics.has(&Code::JudgeError)) {
        let message = format!("fails instead of rejecting {}, on {failure}", output.name());
        diagnostics.add(problem.finding(Code::FragileChecker, &checker.path(), message));
    }
}
