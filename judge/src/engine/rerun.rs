//! Which results parallel load may have decided, so that they are run again alone.

use crate::exec::process::{End, Stop};
use crate::judging::case::RunLimits;
use crate::model::{CaseResult, Cause, Verdict};
use std::ops::Range;
use std::time::Duration;

/// The multiples of the time limit between which shared cores and caches could decide a verdict.
pub const NEAR_LIMIT: Range<f64> = 0.9..1.5;

/// The limits for a run beside others. It is stopped so late that load cannot be the cause, and so needs no rerun.
pub fn beside_others(limits: RunLimits) -> RunLimits {
    let clearly_late = limits.limits.time.mul_f64(NEAR_LIMIT.end);
    RunLimits { stop_at: if limits.may_rerun { limits.stop_at.max(clearly_late) } else { limits.stop_at }, ..limits }
}

/// For one program.
#[derive(Debug, Default)]
pub struct RerunPolicy {
    /// It timed out while waiting even when it was alone. Load does not put a program to sleep, so once is enough.
    waits_when_alone: bool,
}

fn was_waiting(result: &CaseResult) -> bool {
    result.verdict == Verdict::TimeLimit && result.cause == Some(Cause::Waiting)
}

impl RerunPolicy {
    pub fn should_rerun(&self, result: &CaseResult, end: End, was_alone: bool, limit: Duration) -> bool {
        let share = result.cpu().div_duration_f64(limit);
        match end {
            _ if share >= NEAR_LIMIT.end => false,
            // Another process on the machine may have been the cause.
            End::Stopped(Stop::Starved) => true,
            _ if was_alone => false,
            _ if was_waiting(result) => !self.waits_when_alone,
            End::Stopped(Stop::Cpu | Stop::Wall) => result.verdict == Verdict::TimeLimit,
            _ => NEAR_LIMIT.contains(&share),
        }
    }

    /// Takes the result of a rerun.
    pub fn record(&mut self, result: &CaseResult) {
        self.waits_when_alone |= was_waiting(result);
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
    fn only_a_deadlock_is_taken_as_confirmed_by_another_case() {
        let mut policy = RerunPolicy::default();
        let reruns = |policy: &RerunPolicy| {
            [(took(1200.0), STOPPED), (waited(), End::Stopped(Stop::Wall)), (took(1100.0), EXITED)]
                .map(|(result, end)| policy.should_rerun(&result, end, false, LIMIT))
        };
        policy.record(&took(1200.0));
        assert_eq!(reruns(&policy), [true, true, true]);
        policy.record(&waited());
        assert_eq!(reruns(&policy), [true, false, true]);
    }
}
