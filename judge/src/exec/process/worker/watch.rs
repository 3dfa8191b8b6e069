//! Monitors one program until it ends or exceeds a limit, then kills its remaining processes.

use super::output::Collector;
use super::partner::Partner;
use super::spawn::Child;
use super::{Sample, system};
use crate::exec::process::folder::tree_size;
use crate::exec::process::protocol::Request;
use crate::exec::process::{Bounds, End, MAX_TASKS, RunStats, Stop, channel};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::io::{self, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};

/// The shortest time between samples. A program that ends sooner is never sampled.
const TICK: Duration = Duration::from_millis(5);
/// Sampling many threads is expensive, so the interval grows up to this value to use at most 1% of a core.
const SLOWEST_TICK: Duration = Duration::from_millis(40);
const TICKS_PER_DISK_CHECK: u32 = 4;
/// A program that has waited this many ticks in a row is assumed to wait for input.
const IDLE_TICKS: u32 = 3;
/// A process that exits during a sample can make the page faults disagree once, but not this often in a row.
const UNCOLLECTED_TICKS: u32 = 3;
/// Real time, as a multiple of the wall limit, after which even a starved program is stopped.
const STARVED_FACTOR: u32 = 10;
const MIN_STARVED_TIME: Duration = Duration::from_secs(60);
/// A program that writes this much to standard error for each second of its CPU time counts as writing all the while.
const STEADY_BYTES_PER_SECOND: f64 = 50_000.0;

pub struct Watch<'a> {
    child: Child,
    bounds: Bounds,
    folder: &'a Path,
    /// `None` in an interaction, where the judge itself reads the output.
    stdout: Option<Collector>,
    stderr: Option<PipeReader>,
    partner: Option<Partner>,
    tree: system::Tree,
    stats: RunStats,
    status: Option<End>,
    /// The CPU time of the processes that have been reaped.
    reaped_cpu: Duration,
    reaped_faults: u64,
    /// For how many samples in a row some exited process has been collected by no parent.
    uncollected_ticks: u32,
    /// The time in which some process could run.
    busy: Duration,
    /// This does not count as being starved: the partner has limits of its own.
    waited_for_partner: Duration,
    /// The size of standard error when the CPU time last grew.
    sampled_stderr_size: u64,
    ticks: u32,
    idle_ticks: u32,
    held_input: Option<OwnedFd>,
}

impl<'a> Watch<'a> {
    pub fn new(
        child: Child,
        bounds: Bounds,
        folder: &'a Path,
        stdout: Option<Collector>,
        stderr: PipeReader,
        partner: Option<Partner>,
    ) -> Self {
        let zero = Duration::ZERO;
        Self {
            tree: system::Tree::new(child.pid, bounds, folder),
            child,
            bounds,
            folder,
            stdout,
            stderr: Some(stderr),
            partner,
            stats: RunStats {
                end: End::Exited(0),
                cpu: zero,
                wall: zero,
                asleep: zero,
                memory: 0,
                stack: 0,
                stderr: Vec::new(),
                stderr_size: 0,
                writing_stderr: zero,
                kernel_cpu: zero,
                input_closed: false,
            },
            status: None,
            reaped_cpu: zero,
            reaped_faults: 0,
            uncollected_ticks: 0,
            busy: zero,
            waited_for_partner: zero,
            sampled_stderr_size: 0,
            ticks: 0,
            idle_ticks: 0,
            held_input: None,
        }
    }

    pub fn until_end(mut self, judge: &UnixStream) -> io::Result<RunStats> {
        let stop = self.wait(judge);
        self.stats.wall = self.child.started.elapsed();
        while self.reap() {
            self.tree.kill();
            std::thread::sleep(Duration::from_micros(200));
        }
        while self.is_readable_now() {
            self.read_stderr();
        }
        let has_too_much_output = self.collect_output()?;
        // A program that ended by itself just before it was stopped keeps its own exit status.
        self.stats.end = match (stop?, self.status) {
            (Some(Stop::Requested), Some(own)) if own != End::Signaled(libc::SIGKILL) => own,
            (Some(stop), _) => End::Stopped(stop),
            (None, status) => status.ok_or_else(|| io::Error::other("the program's exit status was lost"))?,
        };
        // Freeing a killed program's memory takes CPU time, which must not turn another verdict into a timeout.
        if !matches!(self.stats.end, End::Stopped(Stop::Memory | Stop::Output | Stop::Disk | Stop::Tasks)) {
            self.stats.cpu = self.stats.cpu.max(self.reaped_cpu);
        }
        if has_too_much_output && !matches!(self.stats.end, End::Stopped(_)) {
            self.stats.end = End::Stopped(Stop::Output);
        }
        Ok(self.stats)
    }

    fn wait(&mut self, judge: &UnixStream) -> io::Result<Option<Stop>> {
        let exit = system::exit_fd(self.child.pid);
        let (mut sampled, mut tick) = (self.child.started, TICK);
        loop {
            let pause = self.stdout.as_ref().and_then(Collector::pause);
            let stdout = self.stdout.as_ref().filter(|_| pause.is_none()).map(Collector::workers_end);
            let stderr = self.stderr.as_ref().map(AsFd::as_fd);
            let sources = [Some(judge.as_fd()), exit.as_ref().map(AsFd::as_fd), stdout, stderr];
            let mut fds: Vec<_> = sources.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
            let timeout = tick.saturating_sub(sampled.elapsed()).min(pause.unwrap_or(Duration::MAX));
            let timeout = Timespec::try_from(timeout).map_err(io::Error::other)?;
            rustix::io::retry_on_intr(|| poll(&mut fds, Some(&timeout)))?;
            let mut ready = fds.iter().map(|fd| !fd.revents().is_empty());
            let [requested, exited, wrote_stdout, wrote_stderr] =
                sources.map(|source| source.is_some() && ready.next() == Some(true));
            if wrote_stderr {
                self.read_stderr();
            }
            let due = sampled.elapsed() >= tick;
            // Before a sample too, so that a program which waits for room in the pipe is not taken to be asleep.
            if (wrote_stdout || due) && self.collect_output()? {
                return Ok(Some(Stop::Output));
            }
            if exited || due {
                self.reap();
                if self.status.is_some() {
                    return Ok(None);
                }
            }
            if requested {
                match channel::receive(judge)? {
                    (Request::CloseInput, mut fds) => (self.held_input, self.idle_ticks) = (fds.pop(), 0),
                    _ => return Ok(Some(Stop::Requested)),
                }
            }
            if due {
                let since = std::mem::replace(&mut sampled, Instant::now()).elapsed();
                let before = own_cpu_time();
                let sample = self.tree.sample();
                tick = ((own_cpu_time() - before) * 100).clamp(TICK, SLOWEST_TICK);
                self.record(&sample, since);
                if let Some(stop) = self.exceeded_bound(&sample) {
                    return Ok(Some(stop));
                }
            }
        }
    }

    fn record(&mut self, sample: &Sample, since: Duration) {
        let cpu = self.stats.cpu.max(self.reaped_cpu).max(sample.cpu).max(self.unmeasurable_time(sample, since));
        let worked = cpu - self.stats.cpu;
        self.stats.cpu = cpu;
        self.stats.memory = self.stats.memory.max(sample.memory);
        self.stats.stack = self.stats.stack.max(sample.stack);
        self.ticks += 1;
        if !worked.is_zero() {
            let written =
                self.stats.stderr_size - std::mem::replace(&mut self.sampled_stderr_size, self.stats.stderr_size);
            if written as f64 >= STEADY_BYTES_PER_SECOND * worked.as_secs_f64() {
                self.stats.writing_stderr += worked;
            }
        }
        // In an interaction, short bursts of work fall between samples and show only in the CPU time.
        let working = sample.runnable || (self.partner.is_some() && worked > since / 50);
        let sleeping = !sample.runnable && self.partner.is_some() && self.tree.is_sleeping_on_timer();
        let kept_waiting = self.partner.as_mut().is_some_and(|partner| partner.exchange(working || sleeping));
        if sleeping || !(working || kept_waiting) {
            self.stats.asleep += since.saturating_sub(worked);
        }
        if kept_waiting && !sample.runnable {
            self.waited_for_partner += since;
        }
        self.idle_ticks = if working || sleeping { 0 } else { self.idle_ticks + 1 };
        if self.held_input.is_some() && self.idle_ticks >= IDLE_TICKS {
            self.stats.input_closed = true;
            self.held_input = None;
        }
    }

    /// The kernel discards the times of children whose parent has chosen not to wait, as by ignoring SIGCHLD. Page
    /// faults are collected with the times and are exact, so they show that loss. All busy time then counts.
    fn unmeasurable_time(&mut self, sample: &Sample, since: Duration) -> Duration {
        self.busy += if sample.runnable { since } else { Duration::ZERO };
        self.uncollected_ticks =
            if sample.uncollected_faults > self.reaped_faults { self.uncollected_ticks + 1 } else { 0 };
        if self.uncollected_ticks >= UNCOLLECTED_TICKS { self.busy } else { Duration::ZERO }
    }

    fn exceeded_bound(&self, sample: &Sample) -> Option<Stop> {
        let (stats, bounds, elapsed) = (&self.stats, &self.bounds, self.child.started.elapsed());
        let checks = [
            (sample.tasks > MAX_TASKS, Stop::Tasks),
            (stats.memory > bounds.memory, Stop::Memory),
            (self.ticks.is_multiple_of(TICKS_PER_DISK_CHECK) && tree_size(self.folder) > bounds.disk, Stop::Disk),
            (self.tree.unlisted_size(self.folder) > bounds.disk, Stop::Disk),
            (stats.cpu > bounds.cpu, Stop::Cpu),
            (elapsed.min(stats.cpu + stats.asleep) > bounds.wall, Stop::Wall),
            (elapsed > (bounds.wall * STARVED_FACTOR).max(MIN_STARVED_TIME) + self.waited_for_partner, Stop::Starved),
        ];
        checks.into_iter().find_map(|(is_exceeded, stop)| is_exceeded.then_some(stop))
    }

    /// Reaps the program and any orphans that have ended. Returns whether any process is left.
    fn reap(&mut self) -> bool {
        loop {
            let mut status = 0;
            // SAFETY: `rusage` is plain data, and both pointers are valid for the call.
            let (pid, usage) = unsafe {
                let mut usage: libc::rusage = std::mem::zeroed();
                (libc::wait4(-1, &mut status, libc::WNOHANG | system::WAIT_ALL, &mut usage), usage)
            };
            if pid <= 0 {
                return pid == 0;
            }
            let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
            self.reaped_cpu += time(usage.ru_utime) + time(usage.ru_stime);
            self.stats.kernel_cpu += time(usage.ru_stime);
            self.reaped_faults += usage.ru_minflt as u64;
            // Catches the peaks that fall between two samples.
            self.stats.memory = self.stats.memory.max(usage.ru_maxrss as u64 * system::MAX_RSS_UNIT);
            if pid == self.child.pid.as_raw_nonzero().get() {
                self.tree.leader_ended();
                self.status = Some(match libc::WIFEXITED(status) {
                    true => End::Exited(libc::WEXITSTATUS(status)),
                    false => End::Signaled(libc::WTERMSIG(status)),
                });
            }
        }
    }

    /// Returns whether the output has exceeded its limit.
    fn collect_output(&mut self) -> io::Result<bool> {
        let Some(stdout) = &mut self.stdout else { return Ok(false) };
        stdout.collect().map(|()| stdout.is_over_limit())
    }

    fn is_readable_now(&self) -> bool {
        let at_once = Timespec::default();
        self.stderr.as_ref().is_some_and(|pipe| poll(&mut [PollFd::new(pipe, PollFlags::IN)], Some(&at_once)) == Ok(1))
    }

    fn read_stderr(&mut self) {
        let mut chunk = [0; 16 * 1024];
        let Some(Ok(length @ 1..)) = self.stderr.as_mut().map(|pipe| pipe.read(&mut chunk)) else {
            self.stderr = None;
            return;
        };
        self.stats.stderr_size += length as u64;
        let (kept, each_end) = (&mut self.stats.stderr, self.bounds.stderr);
        kept.extend_from_slice(&chunk[..length]);
        if kept.len() > 2 * each_end {
            kept.drain(each_end..kept.len() - each_end);
        }
    }
}

fn own_cpu_time() -> Duration {
    rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime).try_into().unwrap_or_default()
}
