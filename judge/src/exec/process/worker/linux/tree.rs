//! What all of a program's processes use together.

use super::processes::{Process, descendants, kib_field, kill_descendants, read};
use crate::exec::process::Bounds;
use crate::exec::process::worker::Sample;
use rustix::process::{Pid, Signal, getpid, kill_process_group};
use std::collections::HashMap;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

pub struct Tree {
    leader: Option<Pid>,
    memory_bound: u64,
    needs_peak: bool,
    /// The previous sample's total, if it was over several processes.
    previous_total: u64,
    peak: u64,
    seen: Vec<Seen>,
    /// The last seen CPU time of the processes that have exited. A parent that ignores SIGCHLD never receives it.
    exited_cpu: Duration,
    exited_faults: u64,
    /// What was in use at the start, if the working folder is on the worker's own file system.
    disk_at_start: Option<u64>,
}

/// A process's own use when it was last seen.
#[derive(Clone, Copy)]
struct Seen {
    pid: i32,
    cpu: Duration,
    faults: u64,
}

impl Tree {
    pub fn new(leader: Pid, bounds: Bounds, folder: &Path) -> Self {
        Self {
            leader: Some(leader),
            memory_bound: bounds.memory,
            needs_peak: bounds.needs_peak,
            previous_total: 0,
            peak: 0,
            seen: Vec::new(),
            exited_cpu: Duration::ZERO,
            exited_faults: 0,
            disk_at_start: getpid().is_init().then(|| disk_used(folder)),
        }
    }

    pub fn sample(&mut self) -> Sample {
        let processes = descendants();
        let (mut seen, mut collected_faults) = (Vec::new(), 0);
        for process in &processes {
            let (faults, collected) = process.faults();
            seen.push(Seen { pid: process.pid, cpu: process.own_cpu(), faults });
            collected_faults += collected;
        }
        self.record_exits(seen);
        let live: Duration = self.seen.iter().map(|process| process.cpu).sum();
        let memory = self.memory(&processes, collected_faults);
        let stacks = processes.iter().filter_map(|process| kib_field(process.pid, "status", "VmStk"));
        Sample {
            cpu: live + self.exited_cpu,
            memory,
            stack: if memory > self.memory_bound / 2 { stacks.max().unwrap_or(0) } else { 0 },
            tasks: processes.iter().map(|process| process.threads.len() as u64).sum(),
            runnable: processes.iter().any(Process::is_runnable),
            uncollected_faults: self.exited_faults.saturating_sub(collected_faults),
        }
    }

    fn record_exits(&mut self, now: Vec<Seen>) {
        for old in std::mem::replace(&mut self.seen, now) {
            if self.seen.iter().any(|process| process.pid == old.pid) {
            } else if read(old.pid, "stat").is_some() {
                // The kernel's list of children can miss one while another exits.
                self.seen.push(old);
            } else {
                self.exited_cpu += old.cpu;
                self.exited_faults += old.faults;
            }
        }
    }

    /// Shared pages keep their content when a process drops them from its resident set. Each took a page fault, so
    /// once there have been more faults than the limit has pages, shared mappings count in full.
    fn with_dropped_pages(&self, processes: &[Process], collected_faults: u64) -> u64 {
        let faults = self.seen.iter().map(|process| process.faults).sum::<u64>() + collected_faults;
        let touched = faults * rustix::param::page_size() as u64;
        let size = |process: &Process| match process.shared_size() {
            0 => 0,
            shared => shared + kib_field(process.pid, "status", "RssAnon").unwrap_or(0),
        };
        let largest = processes.iter().filter(|_| touched > self.memory_bound).map(size).max();
        largest.filter(|&size| size > self.memory_bound).map_or(0, |size| size.min(touched))
    }

    /// The space of files that a listing of the working folder may miss, because they are removed but still open.
    pub fn unlisted_size(&self, folder: &Path) -> u64 {
        if let Some(at_start) = self.disk_at_start {
            return disk_used(folder).saturating_sub(at_start);
        }
        let device = folder.metadata().map(|folder| folder.dev()).ok();
        let open = self.seen.iter().flat_map(|process| fs::read_dir(format!("/proc/{}/fd", process.pid))).flatten();
        let files = open.flatten().flat_map(|entry| fs::metadata(entry.path()));
        let removed = files.filter(|file| file.nlink() == 0 && Some(file.dev()) == device);
        removed.map(|file| (file.ino(), file.blocks() * 512)).collect::<HashMap<_, _>>().values().sum()
    }

    fn memory(&mut self, processes: &[Process], collected_faults: u64) -> u64 {
        let largest = processes.iter().map(|process| process.resident).max().unwrap_or(0);
        let mut total = 0;
        let matters_above = if self.needs_peak { self.peak } else { self.memory_bound };
        if processes.len() > 1 && processes.iter().map(|process| process.resident).sum::<u64>() > matters_above {
            // Pages shared after a fork count once.
            total = processes.iter().map(Process::proportional_size).sum();
        }
        // A total counts only if two samples in a row reach it: between `vfork` and `exec`, a child shows all of its
        // parent's pages.
        let confirmed_total = total.min(self.previous_total);
        self.previous_total = total;
        self.peak =
            self.peak.max(largest).max(confirmed_total).max(self.with_dropped_pages(processes, collected_faults));
        self.peak
    }

    /// Whether a process is sleeping on a timer, and so will continue without any input.
    pub fn is_sleeping_on_timer(&self) -> bool {
        self.seen
            .iter()
            .any(|process| read(process.pid, "wchan").is_some_and(|function| function.contains("nanosleep")))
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

fn disk_used(folder: &Path) -> u64 {
    rustix::fs::statvfs(folder).map_or(0, |disk| (disk.f_blocks - disk.f_bfree) * disk.f_frsize)
}
