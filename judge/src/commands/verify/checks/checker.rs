//! Whether the checker accepts and rejects the right outputs.

use super::diagnostics::Diagnostics;
use crate::commands::verify::observations::DataObservations;
use crate::model::{Code, Severity, Validation, ValidationCase, Verdict};

/// The outputs that the problem declares valid or invalid.
pub fn check_declared(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let problem = diagnostics.problem;
    for (ValidationCase { case, kind }, observed) in problem.validation_cases.iter().zip(&data.declared) {
        let (output, expected, code, declared) = match kind {
            Validation::InvalidInput => continue,
            Validation::InvalidOutput(output) => (output, Verdict::WrongAnswer, Code::InvalidAccepted, "invalid"),
            Validation::ValidOutput(output) => (output, Verdict::Accepted, Code::ValidRejected, "valid"),
        };
        let Some(result) = &observed.output else {
            diagnostics.skip(&case.name, "there is no working checker that can check an output file");
            continue;
        };
        let verdict = result.verdict;
        if verdict == expected {
            continue;
        }
        let reason = if result.message.is_empty() { String::new() } else { format!(": {}", result.message) };
        let (path, message) = match problem.kind.final_checker() {
            Some(checker) => {
                let output = problem.paths.shown(output);
                (
                    checker.path(),
                    format!("gives {verdict} to {}, which is declared {declared}{reason}", output.display()),
                )
            }
            None => (output.clone(), format!("is declared {declared}, but gets {verdict}{reason}")),
        };
        let code = if verdict == Verdict::JudgeError { Code::JudgeError } else { code };
        let help = "fix how outputs are checked, or the output if it is not as declared";
        diagnostics.add(problem.finding(code, &path, message).with_help(help));
    }
}

/// The outputs that cannot be right.
pub fn check_probes(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let (problem, probes) = (diagnostics.problem, &data.checker_probes);
    if !data.has_probed_cases && (data.has_working_validators() || !problem.kind.checkers().is_empty()) {
        diagnostics.skip("whether the validators and the checker reject damaged files", "no valid case is below 1 MiB");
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
