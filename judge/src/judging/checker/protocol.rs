//! What each protocol's exit codes and messages mean. `Err` says how the checker broke its protocol.

use crate::exec::process::End;
use crate::judging::compare::{clip, visible};
use crate::model::{Points, Verdict};

#[derive(Clone, Debug, PartialEq)]
pub struct CheckResult {
    pub verdict: Verdict,
    pub message: String,
    pub points: Option<Points>,
}

impl CheckResult {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), points: None }
    }

    pub fn broken(message: impl Into<String>) -> Self {
        Self::new(Verdict::JudgeError, message)
    }
}

pub(super) fn kattis(
    end: End,
    said: &str,
    score: Option<String>,
    multiplier: Option<String>,
) -> Result<CheckResult, String> {
    let verdict = match end {
        End::Exited(42) => Verdict::Accepted,
        End::Exited(43) => Verdict::WrongAnswer,
        End::Exited(_) => return Err(fault(&format!("ended with {end}, not 42 or 43"), said)),
        _ => return Err(fault(&format!("ended with {end}"), said)),
    };
    let points = match (score, multiplier) {
        (Some(_), Some(_)) => return Err("wrote both score.txt and score_multiplier.txt".into()),
        // What a rejecting checker leaves there counts for nothing, whatever it is.
        _ if verdict == Verdict::WrongAnswer => None,
        (Some(score), None) => Some(Points::Score(number(&score)?)),
        (None, Some(share)) => Some(Points::Fraction(number(&share)?)),
        (None, None) => None,
    };
    Ok(CheckResult { points, ..ruled(verdict, said) })
}

pub(super) fn testlib(end: End, said: &str, exception: Option<String>) -> Result<CheckResult, String> {
    match (end, exception) {
        // `_pc(n)` exits with n, even if that is 0, and judges do not agree on what n is worth.
        (End::Exited(_), None) if said.starts_with("partially correct (") => Ok(ruled(Verdict::WrongAnswer, said)),
        (End::Exited(0), _) => Ok(ruled(Verdict::Accepted, said)),
        // Most languages report a crash with the very codes that mean a wrong answer.
        (_, Some(exception)) => Err(fault("crashed", &exception)),
        // Wrong answer, presentation error, extra output, output cut short.
        (End::Exited(1 | 2 | 4 | 8), _) => Ok(ruled(Verdict::WrongAnswer, said)),
        (End::Exited(3), _) => Err(fault("reported a failure of its own", said)),
        (End::Exited(7), _) => {
            let points =
                number(said.trim_start().trim_start_matches("points").split_whitespace().next().unwrap_or_default())?;
            let verdict = if points > 0.0 { Verdict::Accepted } else { Verdict::WrongAnswer };
            Ok(CheckResult { points: Some(Points::Score(points)), ..ruled(verdict, said) })
        }
        (End::Exited(42 | 43), _) => Err(format!("ended with {end}, as a Kattis one does; try --protocol kattis")),
        _ => Err(fault(&format!("ended with {end}"), said)),
    }
}

pub(super) fn oj(end: End, said: &str, exception: Option<String>) -> Result<CheckResult, String> {
    match (end, exception) {
        (End::Exited(0), _) => Ok(ruled(Verdict::Accepted, said)),
        // Such checkers commonly reject with `assert`.
        (End::Exited(_), Some(exception)) if exception.starts_with("AssertionError") => {
            Ok(ruled(Verdict::WrongAnswer, &exception))
        }
        (_, Some(exception)) => Err(fault("crashed", &exception)),
        // From 126 on, a shell says that it could not start a command, or that a signal ended one.
        (End::Exited(..126), None) => Ok(ruled(Verdict::WrongAnswer, said)),
        _ => Err(fault(&format!("ended with {end}"), said)),
    }
}

fn ruled(verdict: Verdict, said: &str) -> CheckResult {
    CheckResult::new(verdict, brief(said))
}

fn fault(what: &str, said: &str) -> String {
    if said.trim().is_empty() { what.to_owned() } else { format!("{what}: {}", brief(said)) }
}

fn brief(said: &str) -> String {
    let lines = said.trim().lines().take(10).map(|line| clip(&visible(line.as_bytes()), 300));
    lines.collect::<Vec<_>>().join("\n")
}

fn number(text: &str) -> Result<f64, String> {
    let finite = text.trim().parse().ok().filter(|number: &f64| number.is_finite());
    finite.ok_or_else(|| format!("gave {:?} as a score, which is not a number", brief(text)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exec::process::Stop;

    fn code(ruling: Result<CheckResult, String>) -> &'static str {
        ruling.map_or("JE", |ruling| ruling.verdict.code())
    }

    #[test]
    fn each_protocol_reads_an_end_its_own_way() {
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
