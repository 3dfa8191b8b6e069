//! The processes of a group on Linux, with no more detail than macOS gives.

use crate::exec::process::worker::Sample;
use rustix::param::{clock_ticks_per_second, page_size};
use rustix::process::Pid;
use std::fs;
use std::time::Duration;

pub fn members(group: Pid) -> impl Iterator<Item = Sample> {
    fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(move |entry| {
        // SAFETY: the call takes no pointers.
        entry.file_name().to_str()?.parse().ok().filter(|&pid| unsafe { libc::getpgid(pid) } == group.as_raw_pid())?;
        let stat = fs::read_to_string(entry.path().join("stat")).ok()?;
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        // Numbered as in proc_pid_stat(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Sample {
            cpu: Duration::from_millis((field(14)? + field(15)?) * 1000 / clock_ticks_per_second()),
            memory: field(24)? * page_size() as u64,
            tasks: field(20)?,
            runnable: fields[0] == "R",
            ..Sample::default()
        })
    })
}
