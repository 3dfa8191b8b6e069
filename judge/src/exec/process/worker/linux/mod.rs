//! Containment and measurement on Linux.

mod files;
mod footprint;
mod namespaces;
mod syscalls;
mod tree;

pub use tree::Tree;

use super::{checked, step};
use crate::exec::process::protocol::Setup;
use crate::exec::process::{Launch, Level};
use rustix::process::{Pid, PidfdFlags, Signal};
use rustix::thread::{CapabilitySet, CapabilitySets};
use std::ffi::{OsStr, c_int, c_void};
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;

pub const MAX_RSS_UNIT: u64 = 1024;
/// Also children that were cloned with an unusual exit signal.
pub const WAIT_ALL: i32 = libc::__WALL;

/// What is set up once for all of a worker's programs.
pub struct Jail {
    namespaces: Option<namespaces::Namespaces>,
    files: Option<files::Grants>,
}

impl Jail {
    pub fn enter(setup: &Setup) -> io::Result<Self> {
        // SAFETY: the worker owns no descriptor above 2 yet; any there is was leaked by whoever started the judge.
        unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
        rustix::thread::set_name(c"judge-worker")?;
        let namespaces = (setup.level == Level::Full).then(|| namespaces::Namespaces::enter(setup)).transpose()?;
        if namespaces.is_none() {
            become_reaper(setup)?;
        }
        let files = (setup.level != Level::Basic).then(|| files::Grants::new(setup)).transpose()?;
        if files.is_some() {
            step("install a seccomp filter", syscalls::filter(setup.level).map_err(io::Error::other))?;
        }
        footprint::shrink();
        namespaces.as_ref().map(namespaces::Namespaces::seal).transpose()?;
        Ok(Self { namespaces, files })
    }

    pub fn rules(&mut self, launch: &Launch, folder: &Path, input: Option<&OsStr>) -> io::Result<Rules> {
        let readable = || launch.readable.iter().map(Path::new).chain(input.map(Path::new));
        let shared_memory = self.namespaces.as_mut().and_then(|it| it.shared_memory(readable()));
        let writable = [folder].into_iter().chain(shared_memory);
        let ruleset = self.files.as_ref().map(|files| files.ruleset(readable(), writable)).transpose();
        Ok(Rules(step("make Landlock rules", ruleset)?))
    }

    /// Undoes what a program can change outside its folder.
    pub fn reset(&mut self, folder: &Path) -> io::Result<()> {
        match &mut self.namespaces {
            Some(namespaces) => namespaces.reset(),
            None => files::check_free_space(folder),
        }
    }
}

/// Forks, and returns in the child. The parent stays to kill what the child leaves, should that be killed itself.
fn fork_under_guard(setup: &Setup) -> io::Result<()> {
    // SAFETY: the worker has one thread.
    let pid = unsafe { libc::fork() };
    step("fork", checked(pid))?;
    let Some(pid) = Pid::from_raw(pid) else { return Ok(()) };
    // SAFETY: this process never uses the judge's socket again.
    unsafe { libc::close(0) };
    let _ = rustix::process::waitpid(Some(pid), rustix::process::WaitOptions::empty());
    while rustix::process::wait(rustix::process::WaitOptions::NOHANG).is_ok() {
        tree::kill_descendants();
    }
    let _ = rustix::mount::unmount(&*setup.scratch, rustix::mount::UnmountFlags::DETACH);
    let _ = crate::exec::process::remove_tree(Path::new(&setup.scratch));
    std::process::exit(0)
}

/// Makes orphans our children, so that none can hide.
fn become_reaper(setup: &Setup) -> io::Result<()> {
    let adopt = || step("become a subreaper", rustix::process::set_child_subreaper(Some(rustix::process::getpid())));
    adopt()?;
    fork_under_guard(setup)?;
    adopt()
}

/// The restrictions that one program takes on before it starts.
pub struct Rules(Option<OwnedFd>);

impl Rules {
    pub fn enforce(&self) -> io::Result<()> {
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        let Some(ruleset) = &self.0 else { return Ok(()) };
        files::enforce(ruleset)?;
        // With no_new_privs, which seccomp has set, even root does not get them back.
        let none = CapabilitySet::empty();
        Ok(rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?)
    }
}

/// Starts children as `vfork` does, on a stack of their own.
pub struct Starter {
    stack: Vec<u128>,
}

impl Default for Starter {
    fn default() -> Self {
        Self { stack: Vec::with_capacity(8192) }
    }
}

impl Starter {
    pub fn start(&mut self, mut child: &mut dyn FnMut() -> i32) -> io::Result<Pid> {
        extern "C" fn enter(child: *mut c_void) -> c_int {
            // SAFETY: `start` passes its own argument, and is suspended until the child executes or exits.
            unsafe { (*child.cast::<&mut dyn FnMut() -> i32>())() }
        }
        let top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: the stack is aligned and otherwise unused, and the child only makes system calls.
        let pid = unsafe { libc::clone(enter, top.cast(), flags, (&raw mut child).cast()) };
        checked(pid)?;
        Pid::from_raw(pid).ok_or_else(|| io::Error::other("clone gave no process"))
    }
}

/// Becomes readable when the process ends. Without it, on an old kernel, the end is seen at the next sample.
pub fn exit_signal(pid: Pid) -> Option<OwnedFd> {
    rustix::process::pidfd_open(pid, PidfdFlags::empty()).ok()
}
