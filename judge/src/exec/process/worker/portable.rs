//! Unix systems other than Linux: a process group and resource limits. CPU time and memory are known only after a
//! program has ended.

use super::{Sample, checked};
use crate::exec::process::protocol::Setup;
use crate::exec::process::{Launch, Level};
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
        if setup.level == Level::Basic { Ok(Self) } else { Err(io::Error::other("the sandbox needs Linux")) }
    }

    pub fn rules(&mut self, _: &Launch, _: &Path, _: Option<&OsStr>) -> io::Result<Rules> {
        Ok(Rules)
    }

    pub fn reset(&mut self, _: &Path) -> io::Result<()> {
        Ok(())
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

pub struct Tree(Pid);

impl Tree {
    pub fn new(leader: Pid, _memory_bound: u64, _folder: &Path) -> Self {
        Self(leader)
    }

    pub fn sample(&mut self) -> Sample {
        Sample::default()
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
