//! The messages between the judge and a worker.

use crate::model::{Limits, MIB};
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::os::fd::BorrowedFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// The maximum number of processes and threads in one program.
pub const MAX_TASKS: u64 = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Level {
    /// Namespaces, Landlock and seccomp.
    Full,
    /// Landlock and seccomp.
    Partial,
    /// Limits only.
    Basic,
}

impl Level {
    pub fn name(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Partial => "partial",
            Self::Basic => "basic",
        }
    }

    /// A hint, if a program's error output suggests that the sandbox denied it something.
    pub fn denial_in(self, stderr: &str) -> Option<&'static str> {
        let signs = ["permission denied", "operation not permitted", "read-only file system", "eacces", "eperm:"];
        let stderr = stderr.to_lowercase();
        (self != Self::Basic && signs.iter().any(|sign| stderr.contains(sign))).then_some(
            "the sandbox probably denied it a file or the network; list folders that it may read as `sandbox_read` \
             in judge.toml, or use --sandbox off",
        )
    }
}

/// The first message to a worker.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Setup {
    pub level: Level,
    /// An empty folder for working folders.
    pub scratch: OsString,
    /// What every program may read.
    pub readable: Vec<OsString>,
    /// What every program may also change.
    pub writable: Vec<OsString>,
}

#[derive(Debug, Serialize, Deserialize)]
pub enum Request {
    /// Sent with descriptors: standard output, standard input unless `input` names a file, and any partner's socket.
    /// A server gets the pipes of its requests and its replies in place of a socket.
    Run {
        launch: Box<Launch>,
        folder: OsString,
        input: Option<OsString>,
    },
    Stop,
    /// Sent with the last write end of the program's input. The worker closes it once the program is idle.
    CloseInput,
}

pub enum Input<'a> {
    /// A pipe, or a file that the judge created: a descriptor of the user's file would let the program change its mode.
    Open(BorrowedFd<'a>),
    /// An absolute path, which the worker opens in its read-only view.
    Path(&'a Path),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Launch {
    /// The first item is a path: `PATH` is not searched.
    pub argv: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    pub readable: Vec<OsString>,
    /// The directory to start in, if not its working folder.
    pub start_in: Option<OsString>,
    pub bounds: Bounds,
    /// It runs a program on many inputs, so it gets no `/dev/shm`, where one run could leave a file for the next.
    pub is_server: bool,
}

impl Launch {
    pub fn new(argv: Vec<OsString>, readable: &[PathBuf], bounds: Bounds) -> Self {
        let readable = readable.iter().map(Into::into).collect();
        Self { argv, env: Vec::new(), readable, start_in: None, bounds, is_server: false }
    }
}

/// The limits at which a program is stopped. Sizes are in bytes.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Bounds {
    pub cpu: Duration,
    /// Time spent computing or asleep. Waiting for a free core does not count.
    pub wall: Duration,
    pub memory: u64,
    /// The size of standard output, and of any one file.
    pub output: u64,
    /// The total size of the working folder.
    pub disk: u64,
    /// Not a limit: the bytes kept from each end of standard error. Java prints its exception first, Python last.
    pub stderr: usize,
    /// Without this, the memory of several processes is added up only when it may exceed the limit. That takes
    /// milliseconds for a compiler, whose peak nobody reads.
    pub needs_peak: bool,
}

impl Bounds {
    pub fn of(limits: Limits) -> Self {
        Self {
            cpu: limits.time,
            wall: limits.time + (limits.time / 4).max(Duration::from_secs(1)),
            memory: limits.memory,
            output: limits.output,
            disk: (2 * limits.output).max(64 * MIB),
            stderr: 16 * 1024,
            needs_peak: true,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunStats {
    pub end: End,
    /// The total for the whole process tree, like `memory`.
    pub cpu: Duration,
    pub wall: Duration,
    pub memory: u64,
    /// The part of `wall` in which it neither computed nor waited for a core or for a busy partner.
    pub asleep: Duration,
    /// The largest main stack seen. It is sampled only when memory use is near the limit.
    pub stack: u64,
    /// The start and the end of standard error.
    pub stderr: Vec<u8>,
    /// The size of all of it.
    pub stderr_size: u64,
    /// The part of `cpu` in which it kept writing to standard error.
    pub writing_stderr: Duration,
    /// The part of `cpu` that was spent in the kernel.
    pub kernel_cpu: Duration,
    /// A `Request::CloseInput` was carried out before the program ended.
    pub input_closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum End {
    Exited(i32),
    Signaled(i32),
    Stopped(Stop),
}

/// Worded to follow the name of the program.
impl std::fmt::Display for End {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::Exited(code) => write!(f, "ended with exit code {code}"),
            Self::Signaled(signal) => write!(f, "was killed by signal {}", signal_name(signal)),
            Self::Stopped(Stop::Cpu) => f.write_str("exceeded its time limit"),
            Self::Stopped(Stop::Wall) => f.write_str("timed out while waiting"),
            Self::Stopped(Stop::Starved) => f.write_str("could not finish because the machine is too busy"),
            Self::Stopped(Stop::Memory) => f.write_str("exceeded its memory limit"),
            Self::Stopped(Stop::Output) => f.write_str("exceeded its output limit"),
            Self::Stopped(Stop::Disk) => f.write_str("wrote too much to its working folder"),
            Self::Stopped(Stop::Tasks) => write!(f, "started more than {MAX_TASKS} processes and threads"),
            Self::Stopped(Stop::Requested) => f.write_str("was stopped by the judge"),
        }
    }
}

/// Such as `SIGSEGV`, or else the number.
pub fn signal_name(signal: i32) -> String {
    signal_hook::low_level::signal_name(signal).map_or_else(|| signal.to_string(), str::to_owned)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stop {
    Cpu,
    Wall,
    /// It got so little CPU time that the judge stopped waiting for it.
    Starved,
    Memory,
    Output,
    Disk,
    Tasks,
    Requested,
}
