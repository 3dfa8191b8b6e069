//! The graders of the legacy Kattis format: the default one, and the protocol of a package's own.

use crate::model::{Grader, Verdict};

/// Runs the package's grader with these arguments and this input, and returns its output.
pub type RunGrader<'a> = &'a dyn Fn(&[String], &str) -> Result<String, String>;

/// For a caller that cannot run programs.
pub const NO_GRADER: RunGrader<'static> = &|_, _| Err("it cannot be run here".to_owned());

const WORST_FIRST: [Verdict; 7] = [
    Verdict::JudgeError,
    Verdict::RuntimeError,
    Verdict::MemoryLimit,
    Verdict::TimeLimit,
    Verdict::OutputLimit,
    Verdict::WrongAnswer,
    Verdict::Accepted,
];

fn last_of<'a>(grader: &'a Grader, choices: &[&str]) -> Option<&'a str> {
    grader.flags.iter().map(String::as_str).rfind(|flag| choices.contains(flag))
}

fn verdict_mode(grader: &Grader) -> Option<&str> {
    last_of(grader, &["worst_error", "no_errors", "first_error", "always_accept"])
}

/// Whether a group can pass although one of its members fails.
pub fn may_accept_failures(grader: &Grader) -> bool {
    grader.is_custom
        || verdict_mode(grader) == Some("always_accept")
        || last_of(grader, &["accept_if_any_accepted", "ignore_sample"]).is_some()
}

/// The result of a group from those of its members, of which there is at least one.
pub fn apply(grader: &Grader, members: &[(Verdict, f64)], run: RunGrader) -> Result<(Verdict, f64), String> {
    if !grader.is_custom {
        return Ok(default_grader(grader, members));
    }
    // The protocol has no codes for memory and output.
    let code = |verdict| match verdict {
        Verdict::MemoryLimit | Verdict::OutputLimit => Verdict::RuntimeError,
        other => other,
    };
    let input: String = members.iter().map(|(verdict, score)| format!("{} {score}\n", code(*verdict))).collect();
    let output = run(&grader.flags, &input).map_err(|why| format!("the grader failed: {why}"))?;
    parse(&output).ok_or_else(|| {
        let start: String = output.chars().take(60).collect();
        format!("the grader printed {start:?}, not a verdict and a score")
    })
}

fn parse(output: &str) -> Option<(Verdict, f64)> {
    let [code, score] = output.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    let verdict = WORST_FIRST.into_iter().find(|verdict| verdict.code() == code)?;
    Some((verdict, score.parse().ok().filter(|score: &f64| score.is_finite())?))
}

fn default_grader(grader: &Grader, mut members: &[(Verdict, f64)]) -> (Verdict, f64) {
    let has = |flag| last_of(grader, &[flag]).is_some();
    if has("ignore_sample") {
        members = &members[members.len() - 1..];
    }
    let got = |verdict: &Verdict| members.iter().any(|member| member.0 == *verdict);
    let verdict = match verdict_mode(grader) {
        _ if has("accept_if_any_accepted") && got(&Verdict::Accepted) => None,
        Some("always_accept") => None,
        Some("first_error") => members.iter().map(|member| member.0).find(|verdict| verdict.is_failure()),
        _ => WORST_FIRST.into_iter().find(got),
    };
    let scores = members.iter().map(|member| member.1);
    let score = match last_of(grader, &["sum", "avg", "min", "max"]) {
        Some("avg") => scores.sum::<f64>() / members.len() as f64,
        Some("min") => scores.fold(f64::INFINITY, f64::min),
        Some("max") => scores.fold(f64::NEG_INFINITY, f64::max),
        _ => scores.sum(),
    };
    // Kattis's own grader prints six decimals, and the next level adds up what it printed.
    (verdict.unwrap_or(Verdict::Accepted), (score * 1e6).round() / 1e6)
}
