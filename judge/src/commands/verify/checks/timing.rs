//! The margins between the time limit, the submissions that must finish and those that must not.

use super::diagnostics::Diagnostics;
use super::rows::Row;
use crate::commands::verify::observations::Observations;
use crate::judging::scoring::{RequiredTime, is_clearly_slow, limit_for, required_time, slowest_timeouts};
use crate::model::{CaseResult, Code, Finding, Problem, Submission, listed, milliseconds, show_duration};
use std::cmp::Ordering;
use std::path::Path;
use std::time::Duration;

/// One case of one submission.
#[derive(Clone, Copy)]
struct Timed<'a> {
    submission: &'a Submission,
    case: &'a CaseResult,
    /// That of the submission's language.
    limit: Duration,
}

impl Timed<'_> {
    fn share_of_limit(&self) -> f64 {
        self.case.cpu().div_duration_f64(self.limit)
    }

    fn on(&self) -> String {
        format!("{} on {}", show_duration(self.case.cpu()), self.case.name)
    }

    /// Names a limit that is not the general one.
    fn limit_name(&self, general: Duration) -> String {
        if self.limit == general { "the limit".into() } else { format!("its limit of {}", show_duration(self.limit)) }
    }
}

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
    let slowest = times.in_time.iter().max_by(by_share).filter(|_| problem.has_all_cases());
    let Some(&slowest) = slowest else {
        return diagnostics.report.findings.extend(observations.derivation.clone());
    };
    let timing = &problem.timing;
    let suggested = limit_for(timing, slowest.case.cpu().mul_f64(limit.div_duration_f64(slowest.limit)));
    for timed in times.in_time.iter().filter(|it| it.case.cpu().mul_f64(timing.accepted_margin) > it.limit) {
        let (margin, own) = (timing.accepted_margin, show_duration(timed.limit));
        let message = format!("takes {}, and the limit of {own} should be at least {margin} times that", timed.on());
        let raised = if timed.limit == limit { suggested } else { limit_for(timing, timed.case.cpu()) };
        let help = format!("raise the limit to {}, or make the submission faster", show_duration(raised));
        diagnostics
            .add(problem.finding(Code::TightTimeLimit, &timed.submission.source.path(), message).with_help(help));
    }
    for timed in &times.narrowly_slow {
        let (margin, own) = (timing.too_slow_margin, show_duration(timed.limit));
        let message = format!("takes only {}, and should take at least {margin} times the limit of {own}", timed.on());
        diagnostics.add(problem.finding(Code::NarrowTimeout, &timed.submission.source.path(), message));
    }
    let lines = [
        times.limit_line(problem, limit, suggested),
        slowest_line(slowest, limit),
        format!("fastest too slow: {}", times.fastest_too_slow(problem, limit)),
    ];
    diagnostics.add(Finding::new(Code::TimeLimit, &problem.name, Path::new(""), lines.join("\n")));
}

impl<'a> Times<'a> {
    fn of(problem: &Problem, rows: &'a [Row<'a>], general: Duration) -> Self {
        let mut times = Self::default();
        for Row { submission, corrected, is_partial, .. } in rows {
            let is_general = corrected.time_limit_ms == milliseconds(general);
            let limit = if is_general { general } else { Duration::from_secs_f64(corrected.time_limit_ms / 1000.0) };
            let timed = |case| Timed { submission, case, limit };
            match required_time(&submission.expectation, &corrected.cases) {
                RequiredTime::None => {}
                RequiredTime::Slowest(case) => times.in_time.push(timed(case)),
                RequiredTime::TimedOut => times.timed_out.push(&submission.source.name),
            }
            for case in slowest_timeouts(&submission.expectation, &corrected.cases) {
                let is_clear = is_clearly_slow(&problem.timing, case, limit);
                if is_clear {
                    times.clearly_slow.push(timed(case));
                } else if !is_partial {
                    times.narrowly_slow.push(timed(case));
                }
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
        match self.narrowly_slow.iter().min_by(by_share) {
            Some(timed) => {
                let (name, factor) = (&timed.submission.source.name, timed.share_of_limit());
                format!("{name}, {} ({factor:.2} times {})", timed.on(), timed.limit_name(limit))
            }
            None if self.clearly_slow.is_empty() => {
                "none, because no submission times out as its label requires".into()
            }
            None => {
                let lowest = self.clearly_slow.iter().map(|timed| timed.limit).min().unwrap_or(limit);
                format!("over {}", show_duration(lowest.mul_f64(problem.timing.too_slow_margin)))
            }
        }
    }
}

/// In the newer Kattis versions, wrong submissions must finish too.
fn slowest_line(timed @ Timed { submission, .. }: Timed<'_>, limit: Duration) -> String {
    let label = if submission.expectation.is_accepted() { "slowest accepted" } else { "slowest that must finish" };
    let percent = timed.share_of_limit() * 100.0;
    format!("{label}: {}, {} ({percent:.0}% of {})", submission.source.name, timed.on(), timed.limit_name(limit))
}

fn by_share(a: &&Timed<'_>, b: &&Timed<'_>) -> Ordering {
    a.share_of_limit().total_cmp(&b.share_of_limit())
}
