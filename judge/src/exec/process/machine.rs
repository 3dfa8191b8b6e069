//! This machine's resources and identity.

use crate::error::Error;
use crate::model::{Limits, show_size};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

/// One job per core, or fewer if there is not enough free memory.
pub fn default_jobs(memory_per_job: u64) -> usize {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    jobs_for(cores, free_memory(), memory_per_job)
}

fn jobs_for(cores: usize, free: Option<u64>, memory_per_job: u64) -> usize {
    free.map_or(cores, |free| ((free / memory_per_job.max(1)) as usize).clamp(1, cores))
}

fn free_memory() -> Option<u64> {
    let available = field(&std::fs::read_to_string("/proc/meminfo").ok()?, "MemAvailable")?
        .trim_end_matches(" kB")
        .parse::<u64>()
        .ok()?
        * 1024;
    Some(available.min(container_memory().unwrap_or(u64::MAX)))
}

fn container_memory() -> Option<u64> {
    std::fs::read_to_string("/sys/fs/cgroup/memory.max").ok()?.trim().parse().ok()
}

/// The limits that the judge was started under, and cannot raise for a program.
pub(super) fn host_caps() -> [Option<u64>; 6] {
    let [stack, space, data, file, cpu] =
        [Resource::Stack, Resource::As, Resource::Data, Resource::Fsize, Resource::Cpu].map(|it| getrlimit(it).maximum);
    [stack, space, data, file, cpu, container_memory()]
}

/// Names each limit of the host that a program could reach within these limits.
pub fn caps_below(limits: Limits) -> Vec<String> {
    let [stack, space, data, file, cpu, container] = host_caps();
    // A runtime reserves far more address space than it uses.
    let sizes = [
        (stack, limits.memory, "the stack", "`ulimit -Hs`"),
        (space, u64::MAX, "the address space", "`ulimit -Hv`"),
        (data, u64::MAX, "the data segment", "`ulimit -Hd`"),
        (file, limits.output, "the size of a file", "`ulimit -Hf`"),
        (container, limits.memory, "memory", "the container's limit"),
    ];
    let sizes = sizes.into_iter().filter_map(|(cap, needed, what, by)| {
        cap.filter(|&cap| cap < needed).map(|cap| format!("{what} to {} ({by})", show_size(cap)))
    });
    let cpu = cpu.filter(|&seconds| seconds as f64 <= limits.time.as_secs_f64());
    sizes.chain(cpu.map(|seconds| format!("CPU time to {seconds} s (`ulimit -Ht`)"))).collect()
}

/// Identifies the host and processor. Timings are comparable only when this is equal.
pub fn machine_name() -> String {
    let system = rustix::system::uname();
    let cpus = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    format!("{:?} {:?} {}", system.nodename(), system.machine(), field(&cpus, "model name").unwrap_or_default())
}

/// Each cached program in use keeps a file descriptor open, and a contest has hundreds of programs.
pub fn raise_open_file_limit() -> Result<(), Error> {
    // Programs inherit the limit, and must not fail because of it.
    const MIN_OPEN_FILES: u64 = 32;
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = Some(maximum.unwrap_or(u64::MAX).min(10_000)).max(current);
    let _ = setrlimit(Resource::Nofile, Rlimit { current: wanted, maximum });
    match maximum {
        Some(hard_limit @ ..MIN_OPEN_FILES) => Err(Error::Usage(format!(
            "only {hard_limit} files may be open at once; raise `ulimit -Hn` to {MIN_OPEN_FILES} or more"
        ))),
        _ => Ok(()),
    }
}

/// The value of a `name: value` line, as in many files of `/proc`.
pub(super) fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    text.lines()
        .filter_map(|line| line.split_once(':'))
        .find(|(key, _)| key.trim() == name)
        .map(|(_, value)| value.trim())
}

#[cfg(test)]
mod tests {
    use super::jobs_for;

    #[test]
    fn jobs_are_limited_by_cores_and_by_memory() {
        assert_eq!(jobs_for(8, Some(100), 10), 8);
        assert_eq!(jobs_for(8, Some(35), 10), 3);
        assert_eq!(jobs_for(8, Some(5), 10), 1);
        assert_eq!(jobs_for(8, None, 10), 8);
    }
}
