//! The worker's descendants, as `/proc` shows them.

use crate::exec::process::MAX_TASKS;
use crate::exec::process::machine::field;
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};
use std::fs;
use std::time::Duration;

pub fn kill_descendants() {
    if getpid().is_init() {
        // SAFETY: takes no pointers. For PID 1 of a namespace, -1 is everything else in it.
        unsafe { libc::kill(-1, libc::SIGKILL) };
        return;
    }
    for pid in descendants().iter().filter_map(|process| Pid::from_raw(process.pid)) {
        // Also kill its group, if it leads one: a signal to a group is atomic, so a fork loop cannot escape it.
        let _ = kill_process_group(pid, Signal::KILL);
        let _ = kill_process(pid, Signal::KILL);
    }
}

pub struct Process {
    pub pid: i32,
    pub resident: u64,
    pub threads: Vec<i32>,
}

pub fn descendants() -> Vec<Process> {
    let me = getpid().as_raw_nonzero().get();
    let (mut found, mut pending) = (Vec::new(), children(me, &[me]));
    while let Some(pid) = pending.pop().filter(|_| found.len() as u64 <= 8 * MAX_TASKS) {
        let threads = numbered_entries(&format!("/proc/{pid}/task"));
        // Try every thread, because a main thread that exited before the others reports no memory.
        let pages = threads.iter().find_map(|&thread| resident_pages(pid, thread).filter(|&pages| pages > 0));
        pending.extend(children(pid, &threads));
        found.push(Process { pid, resident: pages.unwrap_or(0) * rustix::param::page_size() as u64, threads });
    }
    found
}

fn resident_pages(pid: i32, thread: i32) -> Option<u64> {
    read(pid, &format!("task/{thread}/statm"))?.split(' ').nth(1)?.parse().ok()
}

fn children(pid: i32, threads: &[i32]) -> Vec<i32> {
    let lists: Vec<_> = threads.iter().filter_map(|thread| read(pid, &format!("task/{thread}/children"))).collect();
    if !lists.is_empty() {
        return lists.iter().flat_map(|list| list.split_whitespace()).filter_map(|child| child.parse().ok()).collect();
    }
    // Not every kernel is built with `children` files.
    let is_child = |other: &i32| stat_field(*other, "stat", 1).is_some_and(|parent| parent.parse() == Ok(pid));
    numbered_entries("/proc").into_iter().filter(is_child).collect()
}

impl Process {
    pub fn own_cpu(&self) -> Duration {
        // SAFETY: both are plain data that the calls fill in.
        let time = unsafe {
            let (mut clock, mut time) = (0, std::mem::zeroed::<libc::timespec>());
            if libc::clock_getcpuclockid(self.pid, &mut clock) == 0 {
                libc::clock_gettime(clock, &mut time);
            }
            time
        };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }

    /// Its own page faults, and those of the children that it has waited for.
    pub fn faults(&self) -> (u64, u64) {
        let stat = read(self.pid, "stat").unwrap_or_default();
        let mut counts = stat.rsplit(") ").next().unwrap_or_default().split(' ').skip(7).flat_map(str::parse);
        (counts.next().unwrap_or(0), counts.next().unwrap_or(0))
    }

    /// The size of its shared anonymous mappings.
    pub fn shared_size(&self) -> u64 {
        let size = |line: &str| {
            let (start, end) = line.split(' ').next()?.split_once('-')?;
            Some(u64::from_str_radix(end, 16).ok()? - u64::from_str_radix(start, 16).ok()?)
        };
        let maps = read(self.pid, "maps").unwrap_or_default();
        maps.lines().filter(|line| line.ends_with("/dev/zero (deleted)")).filter_map(size).sum()
    }

    pub fn is_runnable(&self) -> bool {
        let state = |thread| stat_field(self.pid, &format!("task/{thread}/stat"), 0);
        self.threads.iter().any(|thread| matches!(state(thread).as_deref(), Some("R" | "D")))
    }

    pub fn proportional_size(&self) -> u64 {
        match fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)) {
            Ok(rollup) => kib(&rollup, "Pss").unwrap_or(0),
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => self.resident,
            Err(_) => 0,
        }
    }
}

pub fn read(pid: i32, file: &str) -> Option<String> {
    // A process chooses its own name, which need not be UTF-8.
    fs::read(format!("/proc/{pid}/{file}")).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

/// `index` counts from the field after the process name, which may contain spaces and parentheses.
fn stat_field(pid: i32, file: &str, index: usize) -> Option<String> {
    Some(read(pid, file)?.rsplit_once(") ")?.1.split(' ').nth(index)?.to_owned())
}

pub fn kib_field(pid: i32, file: &str, name: &str) -> Option<u64> {
    kib(&read(pid, file)?, name)
}

fn kib(text: &str, name: &str) -> Option<u64> {
    Some(field(text, name)?.trim_end_matches(" kB").parse::<u64>().ok()? * 1024)
}

fn numbered_entries(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}
