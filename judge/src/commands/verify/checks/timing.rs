//! The margins between the time limit, the submissions that must finish and those that must not.

use super::diagnostics::Diagnostics;
use super::rows::Row;
use crate::commands::verify::observations::Observations;
use crate::judging::scoring::{RequiredTime, is_clearly_slow, limit_for, required_time, slowest_timeouts};
use crate::model::{CaseResult, Code, Finding, Problem, Submission, listed, show_duration};
use std::path::Path;
use std::time::Duration;

type Timed<'a> = (&'a Submission, &'a CaseResult);

#[derive(Default)]
struct Times<'a> {
    /// The slowest case of each submission that must finish.
    in_time: Vec<Timed<'a>>,
    /// The submissions that must finish and did not.
    timed_out: Vec<&'a str>,
    /// The slowest timeout of each rule that requires one, with the margin and without it.
    clearly_slow: Vec<Timed<'a>>,
    narrowly_slow: Vec<Timed<'a>>,
}

pub fn check(diagnostics: &mut Diagnostics<'_>, observations: &Observations, rows: &[Row<'_>]) {
    let (problem, limit) = (diagnostics.problem, observations.time_limit);
    let times = Times::of(problem, rows, limit);
    let slowest = times.in_time.iter().max_by_key(|(_, case)| case.cpu()).filter(|_| problem.has_all_cases());
    let Some(&slowest) = slowest else {
        return diagnostics.report.findings.extend(observations.derivation.clone());
    };
    let (timing, shown_limit) = (&problem.timing, show_duration(limit));
    let suggested = limit_for(timing, slowest.1.cpu());
    for (submission, case) in times.in_time.iter().filter(|(_, case)| limit_for_margin(case, problem) > limit) {
        let margin = timing.accepted_margin;
        let message =
            format!("takes {}, and the limit of {shown_limit} should be at least {margin} times that", on(case));
        let help = format!("raise the limit to {}, or make the submission faster", show_duration(suggested));
        diagnostics.add(problem.finding(Code::TightTimeLimit, &submission.source.path(), message).with_help(help));
    }
    for (submission, case) in &times.narrowly_slow {
        let margin = timing.too_slow_margin;
        let message =
            format!("takes only {}, and should take at least {margin} times the limit of {shown_limit}", on(case));
        diagnostics.add(problem.finding(Code::NarrowTimeout, &submission.source.path(), message));
    }
    let lines = [
        times.limit_line(problem, limit, suggested),
        slowest_line(slowest, limit),
        format!("fastest too slow: {}", times.fastest_too_slow(problem, limit)),
    ];
    diagnostics.add(Finding::new(Code::TimeLimit, &problem.name, Path::new(""), lines.join("\n")));
}

impl<'a> Times<'a> {
    fn of(problem: &Problem, rows: &'a [Row<'a>], limit: Duration) -> Self {
        let mut times = Self::default();
        for Row { submission, corrected, .. } in rows {
            match required_time(&submission.expectation, &corrected.cases) {
                RequiredTime::None => {}
                RequiredTime::Slowest(case) => times.in_time.push((submission, case)),
                RequiredTime::TimedOut => times.timed_out.push(&submission.source.name),
            }
            for case in slowest_timeouts(&submission.expectation, &corrected.cases) {
                let is_clear = is_clearly_slow(&problem.timing, case, limit);
                if is_clear { &mut times.clearly_slow } else { &mut times.narrowly_slow }.push((*submission, case));
            }
        }
        times
    }

    fn limit_line(&self, problem: &Problem, limit: Duration, suggested: Duration) -> String {
        let origin = if problem.time_limit.is_derived() { "derived" } else { "stated" };
        let remark = if !self.timed_out.is_empty() {
            let verb = if self.timed_out.len() == 1 { "is" } else { "are" };
            format!("; {} timed out, and {verb} not counted below", listed(&self.timed_out))
        } else if problem.time_limit.is_derived() {
            String::new()
        } else {
            format!("; suggested: {}", show_duration(suggested))
        };
        format!("limit: {} ({origin}{remark})", show_duration(limit))
    }

    fn fastest_too_slow(&self, problem: &Problem, limit: Duration) -> String {
        match self.narrowly_slow.iter().min_by_key(|(_, case)| case.cpu()) {
            Some((submission, case)) => {
                let factor = case.cpu().div_duration_f64(limit);
                format!("{}, {} ({factor:.2} times the limit)", submission.source.name, on(case))
            }
            None if self.clearly_slow.is_empty() => {
                "none, because no submission times out as its label requires".into()
            }
            None => format!("over {}", show_duration(limit.mul_f64(problem.timing.too_slow_margin))),
        }
    }
}

/// In the newer Kattis versions, wrong submissions must finish too.
fn slowest_line((submission, case): Timed<'_>, limit: Duration) -> String {
    let label = if submission.expectation.is_accepted() { "slowest accepted" } else { "slowest that must finish" };
    let percent = case.cpu().div_duration_f64(limit) * 100.0;
    format!("{label}: {}, {} ({percent:.0}% of the limit)", submission.source.name, on(case))
}

fn limit_for_margin(case: &CaseResult, problem: &Problem) -> Duration {
    case.cpu().mul_f64(problem.timing.accepted_margin)
}

fn on(case: &CaseResult) -> String {
    format!("{} on {}", show_duration(case.cpu()), case.name)
}
