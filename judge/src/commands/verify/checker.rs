//! Tests of the checker: the outputs that the problem declares valid or invalid, and ones that cannot be right.

use super::damage::JUNK;
use super::diagnostics::Diagnostics;
use crate::engine::ProblemContext;
use crate::error::Error;
use crate::judging::case::{Content, Normalize};
use crate::model::{CaseResult, Data, Finding, Problem, Severity, TestCase, Validation, ValidationCase, Verdict};
use std::path::PathBuf;

/// What the checker made of outputs that cannot be right.
#[derive(Clone, Debug, Default)]
pub struct Probes {
    /// On every case that they were tried on.
    accepted: Vec<&'static str>,
    /// The first on which the checker itself failed, and how.
    failed: Option<(&'static str, String)>,
}

const ALL_JUNK: &str = "junk";

/// Whether an output can be ruled on without a program to talk to.
fn takes_files(problem: &Problem) -> bool {
    problem.interactor.is_none() && problem.passes.is_none()
}

/// The checker or the interactor, whichever rules last.
pub fn path(problem: &Problem) -> Option<PathBuf> {
    problem.checkers.last().or(problem.interactor.as_ref()).map(|arbiter| arbiter.source.path())
}

pub fn probe(context: &ProblemContext<'_>, cases: &[&TestCase]) -> Result<Probes, Error> {
    let mut probes = Probes::default();
    if context.problem.checkers.is_empty() || !takes_files(context.problem) {
        return Ok(probes);
    }
    let rule = |case, output: &[u8]| context.check_output(case, &Data::Bytes(output.into()));
    // Where the checker gives points, a useless output may be legal and earn none.
    let passes = |result: &CaseResult| result.verdict == Verdict::Accepted && result.points.is_none();
    let mut refused = Vec::new();
    for case in cases {
        let answer = case.answer.as_ref().map(|answer| Content::open(answer, Normalize::All)?.0.bytes(u64::MAX));
        let answer = answer.transpose()?.unwrap_or_default();
        let whole = answer.trim_ascii_end();
        let mut outputs = vec![(ALL_JUNK, JUNK.as_bytes().to_vec())];
        if !whole.is_empty() {
            outputs.push(("an empty output", Vec::new()));
        }
        // An answer file need not be an output: it may hold only what the checker needs.
        if !whole.is_empty() && rule(case, &answer)?.as_ref().is_some_and(passes) {
            let cut = whole.iter().rposition(u8::is_ascii_whitespace);
            outputs.extend(cut.map(|cut| ("the answer without its last token", [&whole[..cut], b"\n"].concat())));
            outputs.push(("the answer with junk appended", [&answer, JUNK.as_bytes()].concat()));
        }
        for (name, output) in outputs {
            match rule(case, &output)? {
                Some(result) if passes(&result) && probes.accepted.contains(&name) => {}
                Some(result) if passes(&result) => probes.accepted.push(name),
                other => {
                    let failure = other.filter(|result| result.verdict == Verdict::JudgeError);
                    probes.failed =
                        probes.failed.or(failure.map(|it| (name, format!("{}: {}", case.name, it.message))));
                    refused.push(name);
                }
            }
        }
    }
    probes.accepted.retain(|name| !refused.contains(name));
    Ok(probes)
}

impl Probes {
    /// Whether the checker cannot be expected to catch any wrong submission.
    pub fn is_blind(&self) -> bool {
        self.accepted.contains(&ALL_JUNK)
    }

    /// With `is_broken`, the checker has failed on submissions too, which is reported already.
    pub fn report(&self, diagnostics: &mut Diagnostics<'_>, is_broken: bool) {
        let Some(path) = path(diagnostics.problem) else { return };
        if !self.accepted.is_empty() {
            let severity = if self.is_blind() { Severity::Error } else { Severity::Warning };
            let message = format!("accepts {}", self.accepted.join("; "));
            diagnostics.add(
                severity,
                "lax-checker",
                &path,
                message,
                "check every token of the output, and that none follows",
            );
        }
        if let Some((output, how)) = self.failed.as_ref().filter(|_| !is_broken) {
            let message = format!("fails, instead of rejecting {output}, on {how}");
            let help = "treat an output that cannot be parsed as a wrong answer";
            diagnostics.add(Severity::Warning, "fragile-checker", &path, message, help);
        }
    }
}

/// `None` if the case declares no output, or it cannot be ruled on.
pub fn try_output(
    context: &ProblemContext<'_>,
    ValidationCase { case, kind }: &ValidationCase,
) -> Result<Option<CaseResult>, Error> {
    match kind {
        Validation::InvalidOutput(output) | Validation::ValidOutput(output) if takes_files(context.problem) => {
            context.check_output(case, &Data::File(output.clone()))
        }
        _ => Ok(None),
    }
}

pub fn report_output(
    diagnostics: &mut Diagnostics<'_>,
    ValidationCase { case, kind }: &ValidationCase,
    result: Option<&CaseResult>,
) {
    let (output, expected, code, declared) = match kind {
        Validation::InvalidInput => return,
        Validation::InvalidOutput(output) => (output, Verdict::WrongAnswer, "invalid-accepted", "invalid"),
        Validation::ValidOutput(output) => (output, Verdict::Accepted, "valid-rejected", "valid"),
    };
    let Some(result) = result else {
        return diagnostics.skip(&case.name, "there is no working checker that rules on an output file");
    };
    if result.verdict == expected {
        return;
    }
    let said = if result.message.is_empty() { String::new() } else { format!(": {}", result.message) };
    let (verdict, shown) = (result.verdict, diagnostics.problem.shown(output));
    let code = if verdict == Verdict::JudgeError { Finding::JUDGE_ERROR } else { code };
    let (path, message) = match path(diagnostics.problem) {
        Some(checker) => {
            (checker, format!("gives {verdict} to {}, which is declared {declared}{said}", shown.display()))
        }
        None => (output.clone(), format!("is declared {declared}, but gets {verdict}{said}")),
    };
    diagnostics.add(Severity::Error, code, &path, message, "mend the checking, or the output if it is not as declared");
}
