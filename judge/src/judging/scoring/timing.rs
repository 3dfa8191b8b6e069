//! How the times of labelled submissions bound the time limit.

use crate::model::{Bound, CaseResult, Cause, Expectation, Timing, Verdict};
use std::time::Duration;

/// What a submission's results say about the lowest possible time limit.
#[derive(Debug)]
pub enum RequiredTime<'a> {
    /// It need not finish on any case that was run.
    None,
    /// The slowest case on which it must finish.
    Slowest(&'a CaseResult),
    /// It timed out where its label does not allow that, so none of its times is used.
    TimedOut,
}

pub fn required_time<'a>(expectation: &Expectation, cases: &'a [CaseResult]) -> RequiredTime<'a> {
    let required = || cases.iter().filter(|case| expectation.must_finish(&case.name));
    if required().any(|case| case.verdict == Verdict::TimeLimit) {
        return RequiredTime::TimedOut;
    }
    let counts = |case: &&CaseResult| match case.verdict {
        Verdict::Skipped => false,
        // A crash that the label does not allow says nothing about the time that a solution needs.
        Verdict::RuntimeError | Verdict::MemoryLimit | Verdict::OutputLimit => !expectation.is_accepted(),
        // The program finished, and the answer file or the checker may be what is wrong.
        _ => case.cause != Some(Cause::Judge),
    };
    required().filter(counts).max_by_key(|case| case.cpu()).map_or(RequiredTime::None, RequiredTime::Slowest)
}

/// The smallest multiple of the resolution that leaves the margin over the slowest run that must finish.
pub fn limit_for(timing: &Timing, slowest: Duration) -> Duration {
    let steps = slowest.as_secs_f64() * timing.accepted_margin / timing.resolution.as_secs_f64();
    timing.resolution * ((steps - 1e-9).ceil() as u32).max(1)
}

/// For each rule that requires a timeout, the slowest timeout that it covers.
pub fn slowest_timeouts<'a>(expectation: &Expectation, cases: &'a [CaseResult]) -> Vec<&'a CaseResult> {
    let rules = expectation.requirements.iter().filter(|rule| rule.bound == Some(Bound::Upper));
    let slowest = rules.filter_map(|rule| {
        let timeouts = cases.iter().filter(|case| case.verdict == Verdict::TimeLimit && rule.covers(&case.name));
        timeouts.max_by_key(|case| (case.cause.is_some_and(Cause::is_not_slowness), case.cpu()))
    });
    slowest.collect()
}

/// Whether a timeout has the full margin. A faster machine does not help a program that waits.
pub fn is_clearly_slow(timing: &Timing, timeout: &CaseResult, limit: Duration) -> bool {
    timeout.cause.is_some_and(Cause::is_not_slowness) || timeout.cpu() >= limit.mul_f64(timing.too_slow_margin)
}
