//! Sandboxing and measurement on Linux.

mod files;
mod footprint;
mod namespaces;
mod processes;
mod syscalls;
mod tree;

pub use tree::Tree;

use super::{check_free_space, checked, step};
use crate::exec::process::protocol::Setup;
use crate::exec::process::{Launch, Level};
use rustix::process::{Pid, PidfdFlags, Signal};
use rustix::thread::{CapabilitySet, CapabilitySets};
use std::ffi::{OsStr, c_int, c_void};
use std::io;
use std::os::fd::OwnedFd;
use std::path::Path;
use std::rc::Rc;

pub const MAX_RSS_UNIT: u64 = 1024;
/// Also wait for children that were cloned with an unusual exit signal.
pub const WAIT_ALL: i32 = libc::__WALL;

/// The restrictions that are set up once for all of a worker's programs.
pub struct Sandbox {
    namespaces: Option<namespaces::Namespaces>,
    files: Option<files::Grants>,
}

impl Sandbox {
    pub fn enter(setup: &Setup) -> io::Result<Self> {
        // SAFETY: the worker owns no descriptor above 2 yet. Any that is open was leaked by the judge's parent process.
        unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) };
        rustix::thread::set_name(c"judge-worker")?;
        let namespaces = (setup.level == Level::Full).then(|| namespaces::Namespaces::enter(setup)).transpose()?;
        if namespaces.is_none() {
            become_subreaper(setup)?;
        }
        let files = (setup.level != Level::Basic).then(|| files::Grants::new(setup)).transpose()?;
        if files.is_some() {
            step("install a seccomp filter", syscalls::filter(setup.level).map_err(io::Error::other))?;
        }
        footprint::shrink();
        namespaces.as_ref().map(namespaces::Namespaces::make_proc_read_only).transpose()?;
        Ok(Self { namespaces, files })
    }

    pub fn rules(&mut self, launch: &Launch, folder: &Path, input: Option<&OsStr>) -> io::Result<Rules> {
        let readable: Vec<_> = launch.readable.iter().map(Path::new).chain(input.map(Path::new)).collect();
        let shared_memory = self.namespaces.as_mut().and_then(|it| it.shared_memory(&readable));
        let writable: Vec<_> = [folder].into_iter().chain(shared_memory.filter(|_| !launch.is_server)).collect();
        let ruleset = self.files.as_mut().map(|files| files.ruleset(&readable, &writable)).transpose();
        Ok(Rules(step("make Landlock rules", ruleset)?))
    }

    /// Undoes any changes that a program could make outside its folder.
    pub fn reset(&mut self, folder: &Path) -> io::Result<()> {
        match &mut self.namespaces {
            Some(namespaces) => namespaces.reset(),
            None => check_free_space(folder),
        }
    }
}

/// Forks, and returns in the child. The parent waits, and kills the remaining descendants even if the child is killed.
fn fork_with_supervisor(setup: &Setup) -> io::Result<()> {
    // SAFETY: the worker has one thread.
    let pid = unsafe { libc::fork() };
    step("fork", checked(pid))?;
    let Some(pid) = Pid::from_raw(pid) else { return Ok(()) };
    // SAFETY: this process never uses the judge's socket again.
    unsafe { libc::close(0) };
    let _ = rustix::process::waitpid(Some(pid), rustix::process::WaitOptions::empty());
    while rustix::process::wait(rustix::process::WaitOptions::NOHANG).is_ok() {
        processes::kill_descendants();
    }
    let _ = rustix::mount::unmount(&*setup.scratch, rustix::mount::UnmountFlags::DETACH);
    let _ = crate::exec::process::remove_tree(Path::new(&setup.scratch));
    std::process::exit(0)
}

/// Makes orphaned descendants our children, so that all of them can be found.
fn become_subreaper(setup: &Setup) -> io::Result<()> {
    let set_subreaper =
        || step("become a subreaper", rustix::process::set_child_subreaper(Some(rustix::process::getpid())));
    set_subreaper()?;
    fork_with_supervisor(setup)?;
    set_subreaper()
}

/// The restrictions that are applied to one program before it starts.
pub struct Rules(Option<Rc<OwnedFd>>);

impl Rules {
    pub fn enforce(&self) -> io::Result<()> {
        rustix::process::set_parent_process_death_signal(Some(Signal::KILL))?;
        let Some(ruleset) = &self.0 else { return Ok(()) };
        files::enforce(ruleset)?;
        // Drop all capabilities. With no_new_privs, which seccomp has set, even root cannot regain them.
        let none = CapabilitySet::empty();
        Ok(rustix::thread::set_capabilities(
            None,
            CapabilitySets { effective: none, permitted: none, inheritable: none },
        )?)
    }
}

/// Starts children as `vfork` does, on a stack of their own.
pub struct Forker {
    stack: Vec<u128>,
}

impl Default for Forker {
    fn default() -> Self {
        Self { stack: Vec::with_capacity(8192) }
    }
}

impl Forker {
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
        Pid::from_raw(pid).ok_or_else(|| io::Error::other("clone returned no process ID"))
    }
}

/// A descriptor that becomes readable when the process ends. An old kernel has none, and the exit is then noticed at
/// the next sample.
pub fn exit_fd(pid: Pid) -> Option<OwnedFd> {
    rustix::process::pidfd_open(pid, PidfdFlags::empty()).ok()
}
