//! What each protocol's exit codes and messages mean. `Err` says how the checker broke its protocol.

use super::testlib::{Kind, ResultLine};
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
    /// As in `CaseResult`.
    pub found_texts: Vec<String>,
}

impl CheckResult {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self { verdict, message: message.into(), points: None, cause: None, found_texts: Vec::new() }
    }

    pub fn judge_error(cause: Cause, message: impl Into<String>) -> Self {
        Self::new(Verdict::JudgeError, message).with_cause(cause)
    }

    pub fn with_cause(self, cause: Cause) -> Self {
        Self { cause: Some(cause), ..self }
    }

    /// Keeps the points of an interactor or a checker that accepted before this one, unless these are lower.
    pub fn after(self, earlier: &Self) -> Self {
        let value = |(Points::Score(value) | Points::Fraction(value)): &Points| *value;
        let lowest = [self.points, earlier.points].into_iter().flatten().min_by(|a, b| value(a).total_cmp(&value(b)));
        let found_texts = [&earlier.found_texts[..], &self.found_texts].concat();
        match self.verdict == Verdict::Accepted && lowest != self.points {
            true => Self { found_texts, ..earlier.clone() },
            false => Self { found_texts, ..self },
        }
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

pub(super) fn testlib(end: End, all: &str, exception: Option<String>) -> Result<CheckResult, String> {
    let End::Exited(code) = end else {
        return Err(exception.map_or_else(|| fault(&end.to_string(), all), |it| fault("crashed", &it)));
    };
    let line = ResultLine::find(all, code).filter(|line| line.fits(code) || exception.is_none());
    let text = line.map_or(all, |line| line.text);
    let with_points = |verdict, points| CheckResult { points: Some(Points::Score(points)), ..with_text(verdict, text) };
    match (code, line, exception) {
        // `_pc(n)` exits with n, even if that is 0. It earns n points, and never passes.
        (_, Some(line @ ResultLine { kind: Kind::Partial, .. }), _) => {
            Ok(with_points(Verdict::WrongAnswer, number(line.value())?))
        }
        (0, ..) => Ok(with_text(Verdict::Accepted, text)),
        // Most languages report a crash with the same codes that mean a wrong answer.
        (_, None, Some(exception)) => Err(fault("crashed", &exception)),
        // Wrong answer, presentation error, extra output, unexpected end of output.
        (1 | 2 | 4 | 8, ..) => Ok(with_text(Verdict::WrongAnswer, text)),
        (3, ..) => Err(fault("reported an internal failure", text)),
        (7, ..) => {
            let points = number(line.map_or(all.split_whitespace().next().unwrap_or_default(), ResultLine::value))?;
            Ok(with_points(if points > 0.0 { Verdict::Accepted } else { Verdict::WrongAnswer }, points))
        }
        (42 | 43, ..) => {
            Err(format!("{end}, which is the Kattis protocol; try --protocol kattis, or set `protocol = \"kattis\"`"))
        }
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

/// Python's `AssertionError` may have no message, but its traceback quotes the statement.
pub(super) fn failed_assertion(stderr: &str, exception: &str) -> CheckResult {
    let statement = stderr.lines().map(str::trim).rfind(|line| line.starts_with("assert"));
    let text = match (exception.strip_prefix("AssertionError: "), statement) {
        (Some(message), _) => message.to_owned(),
        (None, Some(statement)) => format!("`{statement}` failed"),
        (None, None) => exception.to_owned(),
    };
    with_text(Verdict::WrongAnswer, &text)
}

pub(super) fn cms(end: End, stdout: &str, stderr: &str) -> Result<CheckResult, String> {
    if end != End::Exited(0) {
        return Err(fault(&end.to_string(), stderr));
    }
    let text = match stderr.trim() {
        "translate:success" => "the output is correct",
        "translate:partial" => "the output is partially correct",
        "translate:wrong" => "the output is not correct",
        other => other,
    };
    match number(stdout.lines().next().unwrap_or_default())? {
        0.0 => Ok(with_text(Verdict::WrongAnswer, text)),
        1.0 => Ok(with_text(Verdict::Accepted, text)),
        share @ 0.0..1.0 => {
            Ok(CheckResult { points: Some(Points::Fraction(share)), ..with_text(Verdict::Accepted, text) })
        }
        other => Err(format!("gave the score {other}, which is not from 0 to 1")),
    }
}

/// What the text of a checker that exited with 0 says about its protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remark {
    /// Nothing, or testlib's `ok`.
    Accepting,
    /// The text may be the real verdict.
    Unclear,
    /// A rejection, or a score in the CMS format.
    Verdict,
}

pub(super) fn remark(stdout: &str, stderr: &str) -> Remark {
    const REJECTIONS: [&str; 6] = ["wa", "pe", "wrong", "incorrect", "rejected", "failed"];
    let (stdout, stderr) = (stdout.trim(), stderr.trim());
    let is_rejection = |text: &str| {
        let line = text.lines().next().unwrap_or_default().trim_end_matches(['.', '!']).to_lowercase();
        REJECTIONS.contains(&line.as_str())
            || ["wrong answer", "wrong output", "translate:"].iter().any(|start| line.starts_with(start))
            || ResultLine::all(text).any(|line| matches!(line.kind, Kind::Rejected | Kind::Failed))
    };
    let is_fraction = |text: &str| text.parse().is_ok_and(|score: f64| (0.0..=1.0).contains(&score));
    let text = if stderr.is_empty() { stdout } else { stderr };
    let is_score = (is_fraction(stdout) && !stderr.is_empty()) || (is_fraction(text) && text.contains('.'));
    let says_ok = !is_score && ResultLine::find(text, 0).is_some_and(|line| line.kind == Kind::Ok);
    if text.is_empty() || says_ok {
        // One of the two lines is only a log or a message, and the text does not show which.
        if is_rejection(text) { Remark::Unclear } else { Remark::Accepting }
    } else if is_score || is_rejection(stdout) || is_rejection(stderr) {
        Remark::Verdict
    } else {
        Remark::Unclear
    }
}

pub(super) fn one_line(text: &str) -> String {
    shorten(text).replace('\n', " ")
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
    fn the_result_line_of_testlib_is_told_from_its_log_and_its_message() {
        let score = |points| Some(Points::Score(points));
        for (exit, text, verdict, points) in [
            (0, "cost: 12\npartially correct (0) nothing\n", "WA", score(0.0)),
            (3, "cost: 12 partially correct (3) some\n", "WA", score(3.0)),
            (0, "partially correct (5) so far\nok all of it\n", "AC", None),
            (0, "ok not partially correct (5) at all\n", "AC", None),
            (7, "points 9 are possible\npoints 4 of 9 points \n", "AC", score(4.0)),
            (7, "cost: 12 points 4\n", "AC", score(4.0)),
            (7, "log\npoints points_info=2.5 fair\n", "AC", score(2.5)),
            (0, "partially correct (0) bad polygon\npoints 1 and 2 coincide\n", "WA", score(0.0)),
            (0, "partially correct (0) bad\nok until line 3\n", "WA", score(0.0)),
            (7, "partially correct (7) some\npoints 8 and 9 coincide\n", "WA", score(7.0)),
            (1, "wrong answer got\npartially correct (90)\n", "WA", None),
            (3, "FAIL the jury's is\npartially correct (3)\n", "JE", None),
            (7, "points 0 bad polygon\npoints 1 and 2 coincide\n", "WA", score(0.0)),
            (7, "points 50 fair, but:\npoints 1 and 2 coincide\n", "AC", score(50.0)),
            (7, "points 50 fair\npoints are collinear\nok otherwise\nFAIL count 0\n", "AC", score(50.0)),
            (7, "points points_info=group:1\n", "JE", None),
        ] {
            let result = testlib(End::Exited(exit), text, None);
            assert_eq!((result.clone().ok().and_then(|it| it.points), code(result)), (points, verdict), "{text}");
        }
        let quoting = testlib(End::Exited(1), "wrong answer got:\nTraceback", Some("Traceback".into()));
        assert_eq!(code(quoting), "WA");
        let logged = format!("{}wrong answer 1 is not 2\n", "log\n".repeat(50));
        assert_eq!(testlib(End::Exited(1), &logged, None).unwrap().message, "wrong answer 1 is not 2");
    }

    #[test]
    fn a_cms_checker_prints_a_fraction() {
        for (stdout, verdict) in [("1.0\n", "AC"), ("0.5", "AC"), ("0\n", "WA"), ("2", "JE"), ("-1", "JE"), ("", "JE")]
        {
            assert_eq!(code(cms(End::Exited(0), stdout, "")), verdict, "{stdout}");
        }
        assert_eq!(cms(End::Exited(0), "0.5", "").unwrap().points, Some(Points::Fraction(0.5)));
        assert_eq!(code(cms(End::Exited(1), "1.0", "")), "JE");
    }

    #[test]
    fn a_verdict_in_the_text_is_noticed() {
        for (stdout, stderr, expected) in [
            ("", "", Remark::Accepting),
            ("7", "wrong turns: 0\nok 3 numbers", Remark::Accepting),
            ("0", "", Remark::Unclear),
            ("", "ok unlike\nwrong answer 2", Remark::Unclear),
            ("AC", "", Remark::Unclear),
            ("Failed: 0", "wrong lines: 0", Remark::Unclear),
            ("", "0.0", Remark::Verdict),
            ("0.0", "", Remark::Verdict),
            ("0", "ok so far, but too long", Remark::Verdict),
            ("WRONG\nline 2", "", Remark::Verdict),
            ("", "log\nwrong answer 1 is not 2", Remark::Verdict),
        ] {
            assert_eq!(remark(stdout, stderr), expected, "{stdout} {stderr}");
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
