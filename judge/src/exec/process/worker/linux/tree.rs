//! The worker's descendants, as `/proc` shows them.

use crate::exec::process::MAX_TASKS;
use crate::exec::process::machine::field;
use crate::exec::process::worker::Sample;
use rustix::process::{Pid, Signal, getpid, kill_process, kill_process_group};
use std::fs;
use std::time::Duration;

pub struct Tree {
    leader: Option<Pid>,
    memory_bound: u64,
    /// The previous sample's total, if it was over several processes.
    previous_total: u64,
    peak: u64,
    /// Each process's own CPU time when it was last seen.
    seen: Vec<(i32, Duration)>,
    /// The last seen CPU time of the processes that have exited. A parent that ignores SIGCHLD never receives it.
    exited_cpu: Duration,
}

impl Tree {
    pub fn new(leader: Pid, memory_bound: u64) -> Self {
        Self {
            leader: Some(leader),
            memory_bound,
            previous_total: 0,
            peak: 0,
            seen: Vec::new(),
            exited_cpu: Duration::ZERO,
        }
    }

    pub fn sample(&mut self) -> Sample {
        let processes = descendants();
        let seen: Vec<_> = processes.iter().map(|process| (process.pid, process.own_cpu())).collect();
        let exited = self.seen.iter().filter(|(pid, _)| seen.iter().all(|(other, _)| other != pid));
        self.exited_cpu += exited.map(|(_, cpu)| *cpu).sum();
        let live: Duration = seen.iter().map(|(_, cpu)| *cpu).sum();
        self.seen = seen;
        let memory = self.memory(&processes);
        let stacks = processes.iter().filter_map(|process| kib_field(process.pid, "status", "VmStk"));
        Sample {
            cpu: live + self.exited_cpu,
            memory,
            stack: if memory > self.memory_bound / 2 { stacks.max().unwrap_or(0) } else { 0 },
            tasks: processes.iter().map(|process| process.threads.len() as u64).sum(),
            runnable: processes.iter().any(Process::is_runnable),
        }
    }

    fn memory(&mut self, processes: &[Process]) -> u64 {
        let largest = processes.iter().map(|process| process.resident).max().unwrap_or(0);
        let mut total = 0;
        if processes.len() > 1 && processes.iter().map(|process| process.resident).sum::<u64>() > self.peak {
            // Pages shared after a fork count once.
            total = processes.iter().map(Process::proportional_size).sum();
        }
        // A total counts only if two samples in a row reach it: between `vfork` and `exec`, a child shows all of its
        // parent's pages.
        let confirmed_total = total.min(self.previous_total);
        self.previous_total = total;
        self.peak = self.peak.max(largest).max(confirmed_total);
        self.peak
    }

    /// Whether a process is sleeping on a timer, and so will continue without any input.
    pub fn is_sleeping_on_timer(&self) -> bool {
        self.seen.iter().any(|(pid, _)| read(*pid, "wchan").is_some_and(|function| function.contains("nanosleep")))
    }

    /// Forgets the leader's ID, which an unrelated process may now reuse.
    pub fn leader_ended(&mut self) {
        self.leader = None;
    }

    pub fn kill(&mut self) {
        if let Some(leader) = self.leader {
            let _ = kill_process_group(leader, Signal::KILL);
        }
        kill_descendants();
    }
}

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

struct Process {
    pid: i32,
    resident: u64,
    threads: Vec<i32>,
}

fn descendants() -> Vec<Process> {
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
    fn own_cpu(&self) -> Duration {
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

    fn is_runnable(&self) -> bool {
        let state = |thread| stat_field(self.pid, &format!("task/{thread}/stat"), 0);
        self.threads.iter().any(|thread| matches!(state(thread).as_deref(), Some("R" | "D")))
    }

    fn proportional_size(&self) -> u64 {
        match fs::read_to_string(format!("/proc/{}/smaps_rollup", self.pid)) {
            Ok(rollup) => kib(&rollup, "Pss").unwrap_or(0),
            Err(error) if error.kind() == std::io::ErrorKind::PermissionDenied => self.resident,
            Err(_) => 0,
        }
    }
}

fn read(pid: i32, file: &str) -> Option<String> {
    // A process chooses its own name, which need not be UTF-8.
    fs::read(format!("/proc/{pid}/{file}")).ok().map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

/// `index` counts from the field after the process name, which may contain spaces and parentheses.
fn stat_field(pid: i32, file: &str, index: usize) -> Option<String> {
    Some(read(pid, file)?.rsplit_once(") ")?.1.split(' ').nth(index)?.to_owned())
}

fn kib_field(pid: i32, file: &str, name: &str) -> Option<u64> {
    kib(&read(pid, file)?, name)
}

fn kib(text: &str, name: &str) -> Option<u64> {
    Some(field(text, name)?.trim_end_matches(" kB").parse::<u64>().ok()? * 1024)
}

fn numbered_entries(folder: &str) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok()).collect()
}
