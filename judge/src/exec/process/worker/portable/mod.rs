//! The runner for macOS: a process group and resource limits, with no sandbox. The feature `portable-runner` selects
//! it on Linux too, so that it can be tested there.

#[cfg_attr(target_vendor = "apple", path = "libproc.rs")]
#[cfg_attr(not(target_vendor = "apple"), path = "procfs.rs")]
mod group;

use super::{Sample, check_free_space, checked};
use crate::exec::process::protocol::Setup;
use crate::exec::process::{Bounds, Launch, Level};
use rustix::process::{Pid, Signal, kill_process_group};
use std::ffi::OsStr;
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

pub const MAX_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") { 1 } else { 1024 };
pub const WAIT_ALL: i32 = 0;

pub struct Sandbox;

impl Sandbox {
    pub fn enter(setup: &Setup) -> io::Result<Self> {
        if setup.level != Level::Basic {
            return Err(io::Error::other("the sandbox needs Linux"));
        }
        // macOS cannot open a pipe as close-on-exec in one step, so the worker may have inherited another thread's.
        // Holding it would keep an interactive program from seeing the end of its input.
        let open = std::fs::read_dir("/dev/fd")?.flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        for descriptor in Vec::<i32>::from_iter(open).into_iter().filter(|&descriptor| descriptor > 2) {
            // SAFETY: the worker owns no descriptor above 2 yet.
            unsafe { libc::close(descriptor) };
        }
        Ok(Self)
    }

    pub fn rules(&mut self, _: &Launch, _: &Path, _: Option<&OsStr>) -> io::Result<Rules> {
        Ok(Rules)
    }

    pub fn reset(&mut self, folder: &Path) -> io::Result<()> {
        check_free_space(folder)
    }
}

pub struct Rules;

impl Rules {
    pub fn enforce(&self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Default)]
pub struct Forker {}

impl Forker {
    pub fn start(&mut self, child: &mut dyn FnMut() -> i32) -> io::Result<Pid> {
        // SAFETY: the worker has one thread.
        let pid = unsafe { libc::fork() };
        checked(pid)?;
        Ok(Pid::from_raw(pid).unwrap_or_else(|| std::process::exit(child())))
    }
}

pub fn exit_fd(_: Pid) -> Option<OwnedFd> {
    None
}

/// The program's process group. A process that leaves it is neither measured nor killed.
pub struct Tree(Pid);

impl Tree {
    pub fn new(leader: Pid, _bounds: Bounds, _folder: &Path) -> Self {
        Self(leader)
    }

    pub fn sample(&mut self) -> Sample {
        group::members(self.0).fold(Sample::default(), |total, member| Sample {
            cpu: total.cpu + member.cpu,
            // Not the sum, which would count shared pages several times.
            memory: total.memory.max(member.memory),
            tasks: total.tasks + member.tasks,
            runnable: total.runnable || member.runnable,
            ..total
        })
    }

    pub fn unlisted_size(&self, _folder: &Path) -> u64 {
        0
    }

    pub fn is_sleeping_on_timer(&self) -> bool {
        false
    }

    pub fn leader_ended(&mut self) {
        self.kill();
    }

    pub fn kill(&mut self) {
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}
