//! The worker process: single-threaded and small. It takes orders until the judge's socket closes, for whatever reason.

#[cfg(target_os = "linux")]
mod linux;
mod partner;
#[cfg(not(target_os = "linux"))]
mod portable;
mod spawn;
mod watch;

#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(target_os = "linux"))]
use portable as system;

use super::protocol::{Request, Setup};
use super::{Launch, RunStats, channel, remove_tree};
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, FromRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::Duration;

pub(super) const ARGUMENT: &str = "--internal-worker";

/// What the processes of a program are doing at one moment.
#[derive(Default)]
struct Sample {
    cpu: Duration,
    memory: u64,
    stack: u64,
    tasks: u64,
    /// A thread is on a core, or waits for one or for the disk.
    runnable: bool,
}

/// Does not return in a process that was started as a worker.
pub fn serve_if_worker() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == ARGUMENT) {
        // Away from the terminal and its Ctrl-C: the worker has to outlive the judge to clean up.
        let _ = rustix::process::setsid();
        // SAFETY: the judge passes the socket as standard input, which nothing else in this process uses.
        let socket = unsafe { UnixStream::from_raw_fd(0) };
        if let Ok((setup, _)) = channel::receive::<Setup>(&socket) {
            let _ = serve(&socket, &setup);
            let _ = remove_tree(Path::new(&setup.scratch));
        }
        std::process::exit(0);
    }
}

fn serve(socket: &UnixStream, setup: &Setup) -> io::Result<()> {
    let started = system::Jail::enter(setup).and_then(|jail| Ok((jail, spawn::Spawner::new()?)));
    channel::send(socket, &started.as_ref().map(drop).map_err(ToString::to_string), &[])?;
    let (jail, spawner) = started?;
    let mut worker = Worker { socket, jail, spawner };
    loop {
        // Any other order came too late for the program that it was meant for.
        if let (Request::Run { launch, folder, input }, fds) = channel::receive(socket)? {
            let stats = worker.run(&launch, Path::new(&folder), input.as_deref(), fds);
            channel::send(socket, &stats.map_err(|error| error.to_string()), &[])?;
        }
    }
}

struct Worker<'a> {
    socket: &'a UnixStream,
    jail: system::Jail,
    spawner: spawn::Spawner,
}

impl Worker<'_> {
    fn run(
        &mut self,
        launch: &Launch,
        folder: &Path,
        input: Option<&OsStr>,
        fds: Vec<OwnedFd>,
    ) -> io::Result<RunStats> {
        let rules = self.jail.rules(launch, folder, input)?;
        let mut fds = fds.into_iter();
        let mut next = || fds.next().ok_or_else(|| io::Error::other("a worker ran out of file descriptors"));
        let stdout = File::from(next()?);
        let stdin = match input {
            Some(path) => step("open the input", File::open(path))?.into(),
            None => next()?,
        };
        let (stderr, stderr_end) = step("make a pipe", io::pipe())?;
        let streams = [stdin.as_fd(), stdout.as_fd(), stderr_end.as_fd()];
        let child = self.spawner.spawn(launch, folder, streams, &rules)?;
        // `stderr_end` stays open, or its closing would wake the worker a moment before the exit does.
        drop((stdin, rules));
        let stats =
            watch::Watch::new(child, launch.bounds, folder, stdout, stderr, fds.next().map(partner::Partner::new))
                .until_end(self.socket)?;
        self.spawner.check(launch)?;
        self.jail.reset(folder)?;
        Ok(stats)
    }
}

/// Names the step that an error comes from.
fn step<T>(name: &str, result: Result<T, impl Into<io::Error>>) -> io::Result<T> {
    result.map_err(|error| io::Error::other(format!("cannot {name}: {}", error.into())))
}

/// The error behind a system call's -1.
fn checked(status: impl Into<i64>) -> io::Result<()> {
    if status.into() == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
