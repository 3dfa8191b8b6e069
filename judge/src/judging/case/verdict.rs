//! The verdict, as a pure function of the stats.

use crate::exec::process::{End, RunStats, Stop};
use crate::judging::checker::CheckResult;
use crate::model::{Limits, Verdict, show_duration, show_size};

/// What the language and the output add to the stats.
#[derive(Clone, Debug, Default)]
pub struct Signs {
    pub output_size: u64,
    pub exception: Option<String>,
    pub out_of_memory: bool,
}

/// What the program did wrong, whatever its output says.
pub fn fault(stats: &RunStats, signs: &Signs, limits: Limits) -> Option<CheckResult> {
    let (time, memory, output) = (show_duration, || show_size(limits.memory), || show_size(limits.output));
    let failed = !matches!(stats.end, End::Exited(0) | End::Stopped(Stop::Asked));
    let (verdict, message) = match stats.end {
        End::Stopped(Stop::Tasks) => (Verdict::RuntimeError, format!("stopped: {}", stats.end)),
        _ if stats.memory > limits.memory => (Verdict::MemoryLimit, format!("used more than {}", memory())),
        _ if signs.output_size > limits.output => (Verdict::OutputLimit, format!("wrote more than {}", output())),
        End::Stopped(Stop::Disk) => (Verdict::OutputLimit, format!("stopped: {}", stats.end)),
        End::Signaled(libc::SIGXFSZ) => (Verdict::OutputLimit, format!("wrote a file of more than {}", output())),
        End::Stopped(Stop::Cpu) => (
            Verdict::TimeLimit,
            format!("stopped after {} of CPU time; the limit is {}", time(stats.cpu), time(limits.time)),
        ),
        _ if stats.cpu > limits.time => {
            (Verdict::TimeLimit, format!("took {} of CPU time; the limit is {}", time(stats.cpu), time(limits.time)))
        }
        End::Stopped(Stop::Wall) => (
            Verdict::TimeLimit,
            format!("stopped after {} on the clock, with {} of CPU time", time(stats.wall), time(stats.cpu)),
        ),
        End::Stopped(Stop::Starved) => (Verdict::JudgeError, "the machine is too busy to time this case".into()),
        _ if failed && signs.out_of_memory => (Verdict::MemoryLimit, format!("ran out of its {}", memory())),
        _ if failed => (
            Verdict::RuntimeError,
            signs.exception.iter().fold(stats.end.to_string(), |end, exception| format!("{end}: {exception}")),
        ),
        _ => return None,
    };
    Some(CheckResult::new(verdict, message))
}

/// Weighs the two sides of an interaction.
///
/// After a crash the interactor sees the end of its input only once it has dealt with all the rest, and `provoked` says
/// whether it came to that. So nothing here depends on which side exited first.
pub fn of_interaction(fault: Option<CheckResult>, ruling: CheckResult, interactor: End, provoked: bool) -> CheckResult {
    let hung = matches!(interactor, End::Stopped(_));
    match fault {
        Some(fault) if !hung => {
            let ruled_first = ruling.verdict != Verdict::Accepted && !provoked;
            if ruled_first && fault.verdict == Verdict::RuntimeError { ruling } else { fault }
        }
        _ => ruling,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::MIB;
    use std::time::Duration;

    #[test]
    fn the_facts_decide() {
        let limits = Limits { time: Duration::from_secs(1), memory: 64 * MIB, output: 10 };
        let (ok, crash) = (End::Exited(0), End::Signaled(libc::SIGSEGV));
        for (end, cpu_ms, memory_mib, output_size, out_of_memory, expected) in [
            (ok, 1000, 64, 10, false, "none"),
            (ok, 1001, 1, 0, false, "TLE"),
            (ok, 1, 65, 0, false, "MLE"),
            (ok, 1, 1, 11, false, "OLE"),
            (ok, 1, 1, 0, true, "none"),
            (End::Exited(1), 1, 1, 0, false, "RTE"),
            (End::Exited(1), 1, 1, 0, true, "MLE"),
            (End::Exited(1), 1, 1, 11, false, "OLE"),
            (crash, 1, 1, 0, false, "RTE"),
            (crash, 1001, 1, 0, false, "TLE"),
            (crash, 1, 65, 0, false, "MLE"),
            (End::Stopped(Stop::Wall), 1, 1, 0, false, "TLE"),
            (End::Stopped(Stop::Starved), 1, 1, 0, false, "JE"),
            (End::Stopped(Stop::Starved), 1001, 1, 0, false, "TLE"),
            (End::Stopped(Stop::Tasks), 1, 65, 0, false, "RTE"),
            (End::Stopped(Stop::Disk), 1, 1, 0, false, "OLE"),
            (End::Stopped(Stop::Asked), 1, 1, 0, false, "none"),
        ] {
            let cpu = Duration::from_millis(cpu_ms);
            let stats = RunStats {
                end,
                cpu,
                wall: cpu,
                memory: memory_mib * MIB,
                stack: 0,
                stderr: Vec::new(),
                hung_up: false,
            };
            let fault = fault(&stats, &Signs { output_size, exception: None, out_of_memory }, limits);
            assert_eq!(fault.map_or("none", |it| it.verdict.code()), expected, "{stats:?}");
        }
    }

    #[test]
    fn the_side_that_went_wrong_first_decides_an_interaction() {
        use Verdict::*;
        let exited = End::Exited(1);
        for (fault, ruling, end, provoked, expected) in [
            (None, Accepted, exited, true, Accepted),
            (None, WrongAnswer, exited, true, WrongAnswer),
            (None, JudgeError, exited, true, JudgeError),
            (Some(RuntimeError), WrongAnswer, exited, false, WrongAnswer),
            (Some(RuntimeError), WrongAnswer, exited, true, RuntimeError),
            (Some(RuntimeError), Accepted, exited, false, RuntimeError),
            (Some(RuntimeError), JudgeError, exited, false, JudgeError),
            (Some(TimeLimit), Accepted, exited, false, TimeLimit),
            (Some(TimeLimit), WrongAnswer, exited, false, TimeLimit),
            (Some(TimeLimit), JudgeError, exited, true, TimeLimit),
            (Some(TimeLimit), JudgeError, End::Stopped(Stop::Cpu), true, JudgeError),
        ] {
            let weighed =
                of_interaction(fault.map(|it| CheckResult::new(it, "")), CheckResult::new(ruling, ""), end, provoked);
            assert_eq!(weighed.verdict, expected, "{fault:?} {ruling:?} {provoked}");
        }
    }
}
