//! Starts a program from the worker. The child may share the worker's memory, so it only makes system calls.

use super::{checked, step, system};
use crate::exec::process::Launch;
use crate::model::MIB;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};
use std::collections::BTreeMap;
use std::ffi::{CString, OsStr, OsString, c_char};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::{Duration, Instant};

pub struct Child {
    pub pid: Pid,
    pub started: Instant,
}

/// The step that failed, and its `errno`.
type Failure = Option<(&'static str, i32)>;

pub struct Spawner {
    /// In shared memory, so that a set-up failure is never mistaken for the program's own exit.
    failure: *mut Failure,
    forker: system::Forker,
}

struct ChildSetup<'a> {
    argv: Vec<*const c_char>,
    envp: Vec<*const c_char>,
    folder: CString,
    streams: [BorrowedFd<'a>; 3],
    limits: [(Resource, u64); 3],
    stack: u64,
    rules: &'a system::Rules,
}

impl Spawner {
    pub fn new() -> io::Result<Self> {
        let (access, sharing) = (libc::PROT_READ | libc::PROT_WRITE, libc::MAP_SHARED | libc::MAP_ANONYMOUS);
        // SAFETY: a fresh mapping, and signal dispositions in a single-threaded process.
        let page = unsafe {
            libc::signal(libc::SIGCHLD, libc::SIG_DFL);
            libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
            libc::mmap(std::ptr::null_mut(), size_of::<Failure>(), access, sharing, -1, 0)
        };
        step("map memory", checked(page as i64))?;
        step("turn off core dumps", lower_limit(Resource::Core, 0))?;
        // Memory is sampled, so a soft limit of the user's shell must not apply.
        [Resource::As, Resource::Data].into_iter().for_each(|resource| _ = lower_limit(resource, libc::RLIM_INFINITY));
        Ok(Self { failure: page.cast(), forker: system::Forker::default() })
    }

    pub fn spawn(
        &mut self,
        launch: &Launch,
        folder: &Path,
        streams: [BorrowedFd<'_>; 3],
        rules: &system::Rules,
    ) -> io::Result<Child> {
        let argv = launch.argv.iter().map(|word| c_string(word)).collect::<io::Result<Vec<_>>>()?;
        let envp = environment(launch, folder).map(|pair| c_string(&pair)).collect::<io::Result<Vec<_>>>()?;
        let pointers = |strings: &[CString]| strings.iter().map(|it| it.as_ptr()).chain([std::ptr::null()]).collect();
        let bounds = launch.bounds;
        // Finite, because glibc also uses it as the thread stack size: "unlimited" gives 2 MB, and a huge value fails.
        let stack = bounds.memory.min(4096 * MIB) + 8 * MIB;
        let limits = [
            (Resource::Nofile, 4096),
            // One byte over the limit, so that the file's size shows when the limit is exceeded.
            (Resource::Fsize, bounds.output + 1),
            // Only a fallback: it counts whole seconds and can trigger early.
            (Resource::Cpu, bounds.cpu.as_secs() + 3),
        ];
        let folder = c_string(launch.start_in.as_deref().unwrap_or(folder.as_os_str()))?;
        let setup = ChildSetup { argv: pointers(&argv), envp: pointers(&envp), folder, streams, limits, stack, rules };
        let failure = self.failure;
        // SAFETY: `failure` is mapped for the worker's life, and is read only after the child has ended.
        unsafe { failure.write(None) };
        let started = Instant::now();
        let pid = self.forker.start(&mut || {
            let Err((name, error)) = setup.apply_and_execute();
            // SAFETY: as above; `_exit` runs no destructors.
            unsafe {
                failure.write(Some((name, error.raw_os_error().unwrap_or(0))));
                libc::_exit(127)
            }
        });
        Ok(Child { pid: step("start a process", pid)?, started })
    }

    /// Call after the child has ended. Returns an error if it failed before the program started.
    pub fn check(&self, launch: &Launch) -> io::Result<()> {
        // SAFETY: see `spawn`.
        let Some((name, errno)) = (unsafe { self.failure.read_volatile() }) else { return Ok(()) };
        let help = match (name, errno) {
            (EXECUTE, libc::ENOEXEC) => "; a script needs a first line such as #!/bin/sh",
            (EXECUTE, libc::ENOENT) => "; its interpreter or loader is missing",
            (EXECUTE, libc::EACCES) => "; it must be executable, and its interpreter readable (see --sandbox)",
            _ => "",
        };
        let error = io::Error::from_raw_os_error(errno);
        Err(io::Error::other(format!("cannot {name} {}: {error}{help}", launch.argv[0].display())))
    }
}

const EXECUTE: &str = "execute";

impl ChildSetup<'_> {
    fn apply_and_execute(&self) -> Result<std::convert::Infallible, (&'static str, io::Error)> {
        let in_step = |name| move |error| (name, error);
        rustix::process::setpgid(None, None).map_err(io::Error::from).map_err(in_step("make a process group for"))?;
        self.connect_streams().map_err(in_step("connect the streams of"))?;
        rustix::process::chdir(&*self.folder).map_err(io::Error::from).map_err(in_step("enter the folder of"))?;
        self.limits
            .iter()
            .try_for_each(|&(resource, max)| lower_limit(resource, max))
            .and_then(|()| set_stack_size(self.stack))
            .map_err(in_step("set resource limits for"))?;
        self.rules.enforce().map_err(in_step("apply the sandbox to"))?;
        Err((EXECUTE, self.execute()))
    }

    fn connect_streams(&self) -> io::Result<()> {
        // SAFETY: only this process's descriptors and signal dispositions change. The worker's descriptors 0 to 2 are
        // always in use, so no stream is overwritten before it is copied.
        unsafe {
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
            (0..).zip(self.streams).try_for_each(|(number, stream)| checked(libc::dup2(stream.as_raw_fd(), number)))
        }
    }

    fn execute(&self) -> io::Error {
        let mut tries = 0;
        loop {
            // SAFETY: both lists end with null and point into strings that outlive the call.
            unsafe { libc::execve(self.argv[0], self.argv.as_ptr(), self.envp.as_ptr()) };
            let error = io::Error::last_os_error();
            // A process that was forked while the file was being written keeps it open briefly.
            if error.raw_os_error() != Some(libc::ETXTBSY) || tries == 100 {
                return error;
            }
            tries += 1;
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

pub fn lower_limit(resource: Resource, max: u64) -> io::Result<()> {
    let max = Some(getrlimit(resource).maximum.map_or(max, |hard| hard.min(max)));
    Ok(setrlimit(resource, Rlimit { current: max, maximum: max })?)
}

/// Leaves the hard limit alone, because many programs raise their own stack limit. The memory limit still bounds it.
fn set_stack_size(size: u64) -> io::Result<()> {
    let maximum = getrlimit(Resource::Stack).maximum;
    Ok(setrlimit(Resource::Stack, Rlimit { current: Some(maximum.map_or(size, |hard| hard.min(size))), maximum })?)
}

/// The worker's own environment is empty unless the sandbox is off.
fn environment(launch: &Launch, folder: &Path) -> impl Iterator<Item = OsString> {
    let (path, lang) = (OsStr::new("/usr/local/bin:/usr/bin:/bin"), OsStr::new("C.UTF-8"));
    let defaults = [("PATH", path), ("LANG", lang), ("HOME", folder.as_os_str()), ("TMPDIR", folder.as_os_str())];
    let mut variables: BTreeMap<OsString, OsString> = defaults.map(|(name, value)| (name.into(), value.into())).into();
    variables.extend(std::env::vars_os().chain(launch.env.iter().cloned()));
    variables.into_iter().map(|(name, value)| [name, value].join(OsStr::new("=")))
}

fn c_string(text: &OsStr) -> io::Result<CString> {
    CString::new(text.as_bytes()).map_err(|_| io::Error::other("an argument contains a NUL byte"))
}
