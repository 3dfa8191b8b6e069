//! Which results parallel load may have decided, so that they are run again alone.

use crate::exec::process::{End, Stop};
use crate::model::{CaseResult, Cause, Verdict};
use std::ops::Range;
use std::time::Duration;

/// The multiples of the time limit between which shared cores and caches could decide a verdict.
pub const NEAR_LIMIT: Range<f64> = 0.9..1.5;

/// For one program.
#[derive(Debug, Default)]
pub struct RerunPolicy {
    /// The timeouts that it also had when alone. An endless loop or a deadlock is rerun only once.
    confirmed: Vec<Timeout>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Timeout {
    StoppedComputing,
    Waiting,
}

impl Timeout {
    /// `None` for a program that finished late: its time is known, so every case near the limit is rerun.
    fn of(result: &CaseResult, end: End) -> Option<Self> {
        match (result.verdict, result.cause, end) {
            (Verdict::TimeLimit, Some(Cause::Waiting), _) => Some(Self::Waiting),
            (Verdict::TimeLimit, _, End::Stopped(Stop::Cpu | Stop::Wall)) => Some(Self::StoppedComputing),
            _ => None,
        }
    }
}

impl RerunPolicy {
    pub fn should_rerun(&self, result: &CaseResult, end: End, was_alone: bool, limit: Duration) -> bool {
        let share = result.cpu().div_duration_f64(limit);
        match Timeout::of(result, end) {
            _ if share >= NEAR_LIMIT.end => false,
            // Another process on the machine may have been the cause.
            _ if end == End::Stopped(Stop::Starved) => true,
            _ if was_alone => false,
            Some(timeout) => !self.confirmed.contains(&timeout),
            None => NEAR_LIMIT.contains(&share) && !matches!(end, End::Stopped(Stop::Cpu | Stop::Wall)),
        }
    }

    /// Takes the result of a rerun.
    pub fn record(&mut self, result: &CaseResult, end: End) {
        self.confirmed.extend(Timeout::of(result, end));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LIMIT: Duration = Duration::from_secs(1);
    const EXITED: End = End::Exited(0);
    const STOPPED: End = End::Stopped(Stop::Cpu);

    fn took(cpu_ms: f64) -> CaseResult {
        let verdict = if cpu_ms > 1000.0 { Verdict::TimeLimit } else { Verdict::Accepted };
        CaseResult { verdict, cpu_ms, ..CaseResult::default() }
    }

    fn waited() -> CaseResult {
        CaseResult { verdict: Verdict::TimeLimit, cause: Some(Cause::Waiting), ..took(1.0) }
    }

    #[test]
    fn only_a_time_near_the_limit_is_rerun() {
        for (cpu_ms, expected) in [(899.0, false), (900.0, true), (1001.0, true), (1499.0, true), (1500.0, false)] {
            assert_eq!(RerunPolicy::default().should_rerun(&took(cpu_ms), EXITED, false, LIMIT), expected, "{cpu_ms}");
        }
        assert!(!RerunPolicy::default().should_rerun(&took(1500.0), STOPPED, false, LIMIT));
    }

    #[test]
    fn a_run_that_was_alone_is_rerun_only_if_the_machine_starved_it() {
        let policy = RerunPolicy::default();
        assert!(!policy.should_rerun(&took(1001.0), EXITED, true, LIMIT));
        assert!(!policy.should_rerun(&waited(), End::Stopped(Stop::Wall), true, LIMIT));
        assert!(policy.should_rerun(&took(1.0), End::Stopped(Stop::Starved), true, LIMIT));
    }

    #[test]
    fn an_endless_loop_and_a_deadlock_are_each_rerun_once() {
        let mut policy = RerunPolicy::default();
        let reruns = |policy: &RerunPolicy| {
            [(took(1200.0), STOPPED), (waited(), End::Stopped(Stop::Wall)), (took(1100.0), EXITED)]
                .map(|(result, end)| policy.should_rerun(&result, end, false, LIMIT))
        };
        policy.record(&took(800.0), EXITED);
        policy.record(&took(1100.0), EXITED);
        assert_eq!(reruns(&policy), [true, true, true]);
        policy.record(&took(1200.0), STOPPED);
        assert_eq!(reruns(&policy), [false, true, true]);
        policy.record(&waited(), EXITED);
        assert_eq!(reruns(&policy), [false, false, true]);
    }
}
