//! The verdict, as a pure function of a measurement and the limits.

use super::hint;
use super::measurement::{Evidence, Measurement, Usage, elapsed_limit};
use crate::error::Error;
use crate::exec::process::{End, Stop, signal_name};
use crate::judging::checker::CheckResult;
use crate::model::{CaseResult, Cause, Detail, Limits, Verdict, milliseconds, show_duration, show_size};
use std::time::Duration;

/// The result of a run under these limits, without the name of its case.
///
/// A timeout comes before every other failure, so nothing that a program does after its time limit changes its verdict.
/// The memory and output limits must be those that it ran under.
pub fn classify(measurement: &Measurement, limits: Limits) -> CaseResult {
    let mut result = CaseResult::default();
    for (index, pass) in measurement.passes.iter().enumerate() {
        let is_excused = |timeout: &CheckResult| pass.interactor_hung && timeout.cause == Some(Cause::Waiting);
        let timeout = timeout(&pass.usage, limits).filter(|timeout| !is_excused(timeout));
        let CheckResult { verdict, message, points, cause, found_texts } =
            timeout.unwrap_or_else(|| pass.outcome.clone());
        result = CaseResult {
            verdict,
            message,
            points,
            cause,
            found_texts: [result.found_texts, found_texts].concat(),
            cpu_ms: result.cpu_ms.max(milliseconds(pass.usage.cpu)),
            wall_ms: result.wall_ms.max(milliseconds(pass.usage.wall)),
            memory_kib: result.memory_kib.max(pass.usage.memory / 1024),
            ..CaseResult::default()
        };
        if verdict == Verdict::Accepted {
            result.hint = hint::near_limit(&pass.usage, limits);
            let detail = measurement.evidence.as_ref().map(|evidence| &evidence.detail);
            result.detail = detail.filter(|detail| detail.in_full).cloned().map(Box::new);
            continue;
        }
        if verdict == Verdict::WrongAnswer && result.message.is_empty() {
            result.message = "rejected, with no message".into();
        }
        if let Some(evidence) = measurement.evidence.as_ref().filter(|_| index + 1 == measurement.passes.len()) {
            add_evidence(&mut result, evidence);
        }
        break;
    }
    result
}

fn add_evidence(result: &mut CaseResult, evidence: &Evidence) {
    let detail = evidence.detail.clone();
    let (hint, detail) = match (result.verdict, result.cause) {
        (Verdict::TimeLimit, Some(Cause::Waiting)) => (evidence.waiting_hint.clone(), Detail { diff: None, ..detail }),
        (Verdict::TimeLimit, _) => (evidence.slowness_hint.clone(), Detail { diff: None, ..detail }),
        _ if detail.diff.is_some() && !detail.in_full => (evidence.hint.clone(), Detail { output: None, ..detail }),
        _ => (evidence.hint.clone(), detail),
    };
    (result.hint, result.detail) = (hint, Some(Box::new(detail)));
}

pub(super) fn timeout(usage: &Usage, limits: Limits) -> Option<CheckResult> {
    let was_stopped = matches!(usage.end, End::Stopped(_));
    let exceeded = |what: &str, time: Duration, limit: Duration| {
        let verb = if was_stopped { "stopped after" } else { "took" };
        let message = format!("{verb} {} of {what}; the limit is {}", show_duration(time), show_duration(limit));
        CheckResult::new(Verdict::TimeLimit, message)
    };
    if usage.cpu > limits.time || usage.end == End::Stopped(Stop::Cpu) {
        Some(exceeded("CPU time", usage.cpu, limits.time))
    } else if usage.elapsed > elapsed_limit(limits) || usage.end == End::Stopped(Stop::Wall) {
        Some(exceeded("elapsed time", usage.elapsed, elapsed_limit(limits)).with_cause(Cause::Waiting))
    } else {
        None
    }
}

/// What a program's runtime reported on standard error.
#[derive(Clone, Debug, Default)]
pub(super) struct RuntimeReport {
    pub exception: Option<String>,
    pub out_of_memory: bool,
}

/// How the run failed, whatever its output and the time limit are.
pub(super) fn failure(usage: &Usage, runtime: &RuntimeReport, limits: Limits) -> Option<CheckResult> {
    let (memory, output) = (|| show_size(limits.memory), || show_size(limits.output));
    let crash = |end: String| runtime.exception.iter().fold(end, |end, exception| format!("{end}: {exception}"));
    let (verdict, message) = match usage.end {
        End::Stopped(Stop::Tasks) => (Verdict::RuntimeError, usage.end.to_string()),
        _ if usage.memory > limits.memory => (Verdict::MemoryLimit, format!("used more than {}", memory())),
        _ if usage.output_size > limits.output => (Verdict::OutputLimit, format!("wrote more than {}", output())),
        End::Stopped(Stop::Memory) => (Verdict::MemoryLimit, usage.end.to_string()),
        End::Stopped(Stop::Output | Stop::Disk) => (Verdict::OutputLimit, usage.end.to_string()),
        End::Signaled(libc::SIGXFSZ) => (Verdict::OutputLimit, format!("wrote a file of more than {}", output())),
        End::Stopped(Stop::Cpu | Stop::Wall) => (Verdict::TimeLimit, usage.end.to_string()),
        End::Stopped(Stop::Starved) => {
            return Some(CheckResult::judge_error(Cause::Judge, Error::MachineBusy.to_string()));
        }
        End::Exited(0) | End::Stopped(Stop::Requested) => return None,
        _ if runtime.out_of_memory => (Verdict::MemoryLimit, format!("ran out of memory; the limit is {}", memory())),
        End::Exited(code) => (Verdict::RuntimeError, crash(format!("exit code {code}"))),
        End::Signaled(signal) => {
            let message = crash(format!("signal {}", signal_name(signal)));
            return Some(CheckResult::new(Verdict::RuntimeError, message).with_cause(Cause::Signal));
        }
    };
    Some(CheckResult::new(verdict, message))
}

/// Chooses between the program's failure and the interactor's result.
///
/// After a crash, the interactor sees the end of its input only when it has read everything else. `saw_the_end` says
/// whether it got that far, so nothing here depends on which side exited first.
pub(super) fn of_interaction(
    failure: Option<CheckResult>,
    interactor: CheckResult,
    hung: bool,
    saw_the_end: bool,
) -> CheckResult {
    match failure {
        Some(failure) if !hung => {
            let rejected_first = interactor.verdict != Verdict::Accepted && !saw_the_end;
            if rejected_first && failure.verdict == Verdict::RuntimeError {
                interactor
            } else {
                CheckResult { found_texts: interactor.found_texts, ..failure }
            }
        }
        _ => interactor,
    }
}

#[cfg(test)]
mod tests {
    use super::super::measurement::Pass;
    use super::*;
    use crate::model::MIB;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    const LIMITS: Limits = Limits { time: Duration::from_secs(1), memory: 64 * MIB, output: 10 };
    const OK: End = End::Exited(0);
    const CRASH: End = End::Signaled(libc::SIGSEGV);

    fn usage(end: End, cpu_ms: u64, asleep_ms: u64, memory_mib: u64, output_size: u64) -> Usage {
        let (cpu, elapsed) = (Duration::from_millis(cpu_ms), Duration::from_millis(cpu_ms + asleep_ms));
        // The machine is very busy, which must not matter.
        Usage { end, cpu, wall: 100 * elapsed, elapsed, memory: memory_mib * MIB, output_size }
    }

    /// A pass whose output, if it is checked, is right.
    fn pass(usage: Usage, out_of_memory: bool) -> Pass {
        let failure = failure(&usage, &RuntimeReport { exception: None, out_of_memory }, LIMITS);
        Pass { usage, outcome: failure.unwrap_or(CheckResult::new(Verdict::Accepted, "")), interactor_hung: false }
    }

    fn verdict(passes: &[Pass]) -> &'static str {
        classify(&Measurement { passes: passes.to_vec(), evidence: None }, LIMITS).verdict.code()
    }

    #[test]
    fn each_limit_has_its_verdict() {
        for (usage, out_of_memory, expected) in [
            (usage(OK, 1000, 1200, 64, 10), false, "AC"),
            (usage(OK, 1001, 0, 1, 0), false, "TLE"),
            (usage(OK, 1, 2200, 1, 0), false, "TLE"),
            (usage(OK, 1, 0, 65, 0), false, "MLE"),
            (usage(OK, 1, 0, 1, 11), false, "OLE"),
            (usage(OK, 1, 0, 1, 0), true, "AC"),
            (usage(End::Exited(1), 1, 0, 1, 0), false, "RTE"),
            (usage(End::Exited(1), 1, 0, 1, 0), true, "MLE"),
            (usage(End::Exited(1), 1, 0, 1, 11), false, "OLE"),
            (usage(CRASH, 1, 0, 1, 0), false, "RTE"),
            (usage(CRASH, 1, 0, 65, 0), false, "MLE"),
            (usage(End::Stopped(Stop::Wall), 1, 0, 1, 0), false, "TLE"),
            (usage(End::Stopped(Stop::Starved), 1, 0, 1, 0), false, "JE"),
            (usage(End::Stopped(Stop::Tasks), 1, 0, 65, 0), false, "RTE"),
            (usage(End::Stopped(Stop::Disk), 1, 0, 1, 0), false, "OLE"),
            (usage(End::Stopped(Stop::Requested), 1, 0, 1, 0), false, "AC"),
        ] {
            assert_eq!(verdict(&[pass(usage, out_of_memory)]), expected, "{usage:?}");
        }
    }

    #[test]
    fn a_late_pass_decides_before_the_next_one() {
        let (late, crash) = (pass(usage(OK, 1100, 0, 1, 0), false), pass(usage(CRASH, 1, 0, 1, 0), false));
        assert_eq!(verdict(&[late, crash.clone()]), "TLE");
        assert_eq!(verdict(&[pass(usage(OK, 1, 0, 1, 0), false), crash]), "RTE");
    }

    #[test]
    fn the_side_that_failed_first_decides_an_interaction() {
        use Verdict::*;
        for (end, cpu_ms, interactor, hung, saw_the_end, expected) in [
            (OK, 1, Accepted, false, true, "AC"),
            (OK, 1, WrongAnswer, false, true, "WA"),
            (OK, 1, JudgeError, false, true, "JE"),
            (CRASH, 1, WrongAnswer, false, false, "WA"),
            (CRASH, 1, WrongAnswer, false, true, "RTE"),
            (CRASH, 1, Accepted, false, false, "RTE"),
            (CRASH, 1, JudgeError, false, false, "JE"),
            (OK, 1001, Accepted, false, false, "TLE"),
            (End::Stopped(Stop::Requested), 1001, WrongAnswer, false, false, "TLE"),
            (End::Stopped(Stop::Cpu), 1200, JudgeError, false, true, "TLE"),
            (End::Stopped(Stop::Cpu), 1200, JudgeError, true, true, "TLE"),
            (End::Stopped(Stop::Wall), 1, JudgeError, false, true, "TLE"),
            (End::Stopped(Stop::Wall), 1, JudgeError, true, true, "JE"),
        ] {
            let usage = usage(end, cpu_ms, 0, 1, 0);
            let failure = failure(&usage, &RuntimeReport::default(), LIMITS);
            let outcome = of_interaction(failure, CheckResult::new(interactor, ""), hung, saw_the_end);
            assert_eq!(verdict(&[Pass { usage, outcome, interactor_hung: hung }]), expected, "{end} {interactor}");
        }
    }

    fn any_end() -> impl Strategy<Value = End> {
        let stops = [Stop::Cpu, Stop::Wall, Stop::Starved, Stop::Memory, Stop::Output, Stop::Disk, Stop::Tasks];
        let others = [OK, CRASH, End::Exited(1), End::Signaled(libc::SIGXFSZ)];
        prop::sample::select([&stops.map(End::Stopped)[..], &others].concat())
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn nothing_after_the_time_limit_changes_the_verdict(
            end in any_end(),
            (cpu_ms, asleep_ms) in prop_oneof![(1001..30_000u64, 0..100u64), (0..1000u64, 2201..30_000u64)],
            (memory_mib, output_size, out_of_memory) in (0..128u64, 0..20u64, any::<bool>()),
        ) {
            let usage = usage(end, cpu_ms, asleep_ms, memory_mib, output_size);
            prop_assert_eq!(verdict(&[pass(usage, out_of_memory)]), "TLE");
        }
    }
}
