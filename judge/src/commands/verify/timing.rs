//! How the time limit sits between the submissions that must fit it and those that must not.

use super::diagnostics::Diagnostics;
use super::matrix::Graded;
use super::stopping::is_clearly_slow;
use crate::engine::prepare::needs_time;
use crate::judging::scoring::{derive_time_limit, time_bounds};
use crate::model::{Bound, CaseResult, Severity, Submission, Verdict, listed, show_duration};
use std::time::Duration;

type Timed<'a> = (&'a Submission, &'a CaseResult);

pub fn check(diagnostics: &mut Diagnostics<'_>, runs: &[Graded]) {
    let problem = diagnostics.problem;
    let Some(limit_ms) = runs.first().map(|run| run.all.time_limit_ms).filter(|_| problem.unchosen.is_empty()) else {
        return;
    };
    let (mut fast, mut slow): (Vec<Timed<'_>>, Vec<Timed<'_>>) = (Vec::new(), Vec::new());
    let mut unfit = Vec::new();
    for (submission, Graded { all: run, .. }) in problem.submissions.iter().zip(runs) {
        let bounds = time_bounds(&submission.expectation, run);
        let timeouts = |wanted: Bound| {
            let slowest = bounds.iter().filter(move |(bound, _)| *bound == wanted).map(|(_, index)| &run.cases[*index]);
            slowest.filter(|case| case.verdict == Verdict::TimeLimit).map(|case| (submission, case))
        };
        slow.extend(timeouts(Bound::Upper));
        if timeouts(Bound::Lower).next().is_some() {
            unfit.push(&submission.source.name);
            continue;
        }
        let fitting = run.cases.iter().filter(|case| needs_time(&submission.expectation, case));
        fast.extend(fitting.max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms)).map(|case| (submission, case)));
    }
    let (timing, limit) = (&problem.timing, seconds(limit_ms));
    let Some(&(slowest, longest)) = fast.iter().max_by(|a, b| a.1.cpu_ms.total_cmp(&b.1.cpu_ms)) else {
        return;
    };
    let suggested = derive_time_limit(timing, duration(longest.cpu_ms));
    for (submission, case) in fast.iter().filter(|(_, case)| case.cpu_ms * timing.accepted_margin > limit_ms) {
        let margin = timing.accepted_margin;
        let message = format!("takes {}, and the limit of {limit} should be at least {margin} times that", on(case));
        let help = format!("raise the limit to {}, or speed the submission up", show_duration(suggested));
        diagnostics.add(Severity::Warning, "tight-time-limit", &submission.source.path(), message, help);
    }
    let (clear, narrow): (Vec<_>, Vec<_>) =
        slow.into_iter().partition(|(_, it)| is_clearly_slow(problem, it, limit_ms));
    for (submission, case) in &narrow {
        let margin = timing.too_slow_margin;
        let message = format!("takes only {}, and should take at least {margin} times the limit of {limit}", on(case));
        let help = "add a harder case, or lower the limit: a faster machine would let it pass";
        diagnostics.add(Severity::Warning, "narrow-timeout", &submission.source.path(), message, help);
    }

    let share = longest.cpu_ms / limit_ms * 100.0;
    let mut message = format!("{limit}, {}", if timing.derive { "derived" } else { "as stated" });
    message += &format!("; the slowest that must fit is {}, {} ({share:.0}%)", slowest.source.name, on(longest));
    match narrow.iter().min_by(|a, b| a.1.cpu_ms.total_cmp(&b.1.cpu_ms)) {
        Some((fastest, case)) => {
            let times = case.cpu_ms / limit_ms;
            message +=
                &format!("; the fastest too-slow one is {}, {} ({times:.2} times)", fastest.source.name, on(case));
        }
        None if clear.is_empty() => message += "; no submission times out by its label",
        None => message += &format!("; each too-slow one takes over {}", seconds(limit_ms * timing.too_slow_margin)),
    }
    if !unfit.is_empty() {
        message += &format!("; that leaves out {}, which should fit and timed out", listed(unfit));
    } else if !timing.derive {
        message += &format!("; suggested: {}", show_duration(suggested));
    }
    diagnostics.add(Severity::Note, "time-limit", std::path::Path::new(""), message, "");
}

fn duration(milliseconds: f64) -> Duration {
    Duration::from_secs_f64(milliseconds / 1000.0)
}

fn seconds(milliseconds: f64) -> String {
    show_duration(duration(milliseconds))
}

fn on(case: &CaseResult) -> String {
    format!("{} on {}", seconds(case.cpu_ms), case.name)
}
