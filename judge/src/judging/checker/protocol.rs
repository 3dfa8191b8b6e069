//! What each protocol's exit codes and messages mean. `Err` says how the checker broke its protocol.

use crate::exec::process::End;
use crate::judging::compare::{clip, visible};
use crate::model::{Cause, Points, Verdict};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckResult {
    pub verdict: Verdict,
    pub message: String,
    pub points: Option<Points>,
    pub cause: Option<Cause>,
}

impl CheckResult {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), points: None, cause: None }
    }

    pub fn judge_error(cause: Cause, message: impl Into<String>) -> Self {
        Self::new(Verdict::JudgeError, message).with_cause(cause)
    }

    pub fn with_cause(self, cause: Cause) -> Self {
        Self { cause: Some(cause), ..self }
    }
}

pub(super) fn kattis(
    end: End,
    text: &str,
    score: Option<String>,
    multiplier: Option<String>,
) -> Result<CheckResult, String> {
    let verdict = match end {
        End::Exited(42) => Verdict::Accepted,
        End::Exited(43) => Verdict::WrongAnswer,
        End::Exited(_) => return Err(fault(&format!("{end}, not 42 or 43"), text)),
        _ => return Err(fault(&end.to_string(), text)),
    };
    let points = match (score, multiplier) {
        (Some(_), Some(_)) => return Err("wrote both score.txt and score_multiplier.txt".into()),
        // The score files of a checker that rejects are ignored.
        _ if verdict == Verdict::WrongAnswer => None,
        (Some(score), None) => Some(Points::Score(number(&score)?)),
        (None, Some(share)) => Some(Points::Fraction(number(&share)?)),
        (None, None) => None,
    };
    Ok(CheckResult { points, ..with_text(verdict, text) })
}

pub(super) fn testlib(end: End, text: &str, exception: Option<String>) -> Result<CheckResult, String> {
    match (end, exception) {
        // `_pc(n)` exits with n, even if that is 0, and judges do not agree on what n is worth.
        (End::Exited(_), None) if text.starts_with("partially correct (") => Ok(with_text(Verdict::WrongAnswer, text)),
        (End::Exited(0), _) => Ok(with_text(Verdict::Accepted, text)),
        // Most languages report a crash with the same codes that mean a wrong answer.
        (_, Some(exception)) => Err(fault("crashed", &exception)),
        // Wrong answer, presentation error, extra output, unexpected end of output.
        (End::Exited(1 | 2 | 4 | 8), _) => Ok(with_text(Verdict::WrongAnswer, text)),
        (End::Exited(3), _) => Err(fault("reported an internal failure", text)),
        (End::Exited(7), _) => {
            let points =
                number(text.trim_start().trim_start_matches("points").split_whitespace().next().unwrap_or_default())?;
            let verdict = if points > 0.0 { Verdict::Accepted } else { Verdict::WrongAnswer };
            Ok(CheckResult { points: Some(Points::Score(points)), ..with_text(verdict, text) })
        }
        (End::Exited(42 | 43), _) => Err(format!("{end}, which is the Kattis protocol; try --protocol kattis")),
        _ => Err(fault(&end.to_string(), text)),
    }
}

pub(super) fn oj(end: End, text: &str, exception: Option<String>) -> Result<CheckResult, String> {
    match (end, exception) {
        (End::Exited(0), _) => Ok(with_text(Verdict::Accepted, text)),
        // Such checkers commonly reject with `assert`.
        (End::Exited(_), Some(exception)) if exception.starts_with("AssertionError") => {
            Ok(with_text(Verdict::WrongAnswer, &exception))
        }
        (_, Some(exception)) => Err(fault("crashed", &exception)),
        // A shell uses codes from 126 up for a command that could not start or was killed by a signal.
        (End::Exited(..126), None) => Ok(with_text(Verdict::WrongAnswer, text)),
        _ => Err(fault(&end.to_string(), text)),
    }
}

fn with_text(verdict: Verdict, text: &str) -> CheckResult {
    CheckResult::new(verdict, shorten(text))
}

fn fault(what: &str, text: &str) -> String {
    if text.trim().is_empty() { what.to_owned() } else { format!("{what}: {}", shorten(text)) }
}

fn shorten(text: &str) -> String {
    let lines = text.trim().lines().take(10).map(|line| clip(&visible(line.as_bytes()), 300));
    lines.collect::<Vec<_>>().join("\n")
}

fn number(text: &str) -> Result<f64, String> {
    let finite = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    finite.ok_or_else(|| format!("gave {:?} as a score, which is not a number", shorten(text)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::process::Stop;

    fn code(result: Result<CheckResult, String>) -> &'static str {
        result.map_or("JE", |result| result.verdict.code())
    }

    #[test]
    fn each_protocol_has_its_own_exit_codes() {
        for (end, expected) in [
            (End::Exited(0), ["JE", "AC", "AC"]),
            (End::Exited(1), ["JE", "WA", "WA"]),
            (End::Exited(3), ["JE", "JE", "WA"]),
            (End::Exited(42), ["AC", "JE", "WA"]),
            (End::Exited(43), ["WA", "JE", "WA"]),
            (End::Exited(127), ["JE"; 3]),
            (End::Signaled(11), ["JE"; 3]),
            (End::Stopped(Stop::Wall), ["JE"; 3]),
        ] {
            assert_eq!(
                [kattis(end, "", None, None), testlib(end, "", None), oj(end, "", None)].map(code),
                expected,
                "{end}"
            );
        }
    }

    #[test]
    fn scores_must_be_numbers() {
        assert_eq!(testlib(End::Exited(7), "points 2.5 fair", None).unwrap().points, Some(Points::Score(2.5)));
        assert_eq!(code(testlib(End::Exited(7), "points 0", None)), "WA");
        assert_eq!(code(testlib(End::Exited(7), "points", None)), "JE");
        assert_eq!(code(testlib(End::Exited(0), "partially correct (0) no", None)), "WA");
        assert_eq!(code(kattis(End::Exited(42), "", Some("nan".into()), None)), "JE");
    }
}
