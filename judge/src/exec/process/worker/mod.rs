//! The worker process: single-threaded and small. It serves requests until the judge's socket closes for any reason.

#[cfg(all(target_os = "linux", not(feature = "portable-runner")))]
mod linux;
mod output;
mod partner;
#[cfg(any(not(target_os = "linux"), feature = "portable-runner"))]
mod portable;
mod spawn;
mod watch;

#[cfg(all(target_os = "linux", not(feature = "portable-runner")))]
use linux as system;
#[cfg(any(not(target_os = "linux"), feature = "portable-runner"))]
use portable as system;

use super::protocol::{Request, Setup};
use super::{Launch, RunStats, channel, remove_tree};
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::{AsFd, AsRawFd, FromRawFd, OwnedFd};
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
    /// Some thread is running, or is waiting for a core or for the disk.
    runnable: bool,
    /// The page faults of the processes that have exited, less those that a living parent has collected.
    uncollected_faults: u64,
}

/// Does not return in a process that was started as a worker.
pub fn serve_if_worker() {
    if std::env::args_os().nth(1).is_some_and(|argument| argument == ARGUMENT) {
        // Detach from the terminal to avoid its Ctrl-C: the worker must outlive the judge to clean up.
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
    let started = system::Sandbox::enter(setup).and_then(|sandbox| Ok((sandbox, spawn::Spawner::new()?)));
    channel::send(socket, &started.as_ref().map(drop).map_err(ToString::to_string), &[])?;
    let (sandbox, spawner) = started?;
    let mut worker = Worker { socket, sandbox, spawner };
    loop {
        // Ignore other requests: they arrived after their program had ended.
        if let (Request::Run { mut launch, folder, input }, fds) = channel::receive(socket)? {
            let stats = worker.run(&mut launch, Path::new(&folder), input.as_deref(), fds);
            channel::send(socket, &stats.map_err(|error| error.to_string()), &[])?;
        }
    }
}

struct Worker<'a> {
    socket: &'a UnixStream,
    sandbox: system::Sandbox,
    spawner: spawn::Spawner,
}

impl Worker<'_> {
    fn run(
        &mut self,
        launch: &mut Launch,
        folder: &Path,
        input: Option<&OsStr>,
        fds: Vec<OwnedFd>,
    ) -> io::Result<RunStats> {
        let rules = self.sandbox.rules(launch, folder, input)?;
        let mut fds = fds.into_iter();
        let mut next_fd = || fds.next().ok_or_else(|| io::Error::other("a worker ran out of file descriptors"));
        let stdout = File::from(next_fd()?);
        let stdin = match input {
            Some(path) => step("open the input", File::open(path))?.into(),
            None => next_fd()?,
        };
        let server_pipes = if launch.is_server { vec![next_fd()?, next_fd()?] } else { Vec::new() };
        for pipe in &server_pipes {
            step("pass a pipe to a server", rustix::io::fcntl_setfd(pipe, rustix::io::FdFlags::empty()))?;
            launch.argv.push(pipe.as_raw_fd().to_string().into());
        }
        let (stderr, stderr_writer) = step("make a pipe", io::pipe())?;
        // In an interaction, standard output is a pipe already, which must close when the program closes it.
        let (collector, relay) = match stdout.metadata()?.is_file() {
            true => (Some(step("make a pipe", output::Collector::new(stdout, launch.bounds.output))?), None),
            false => (None, Some(stdout)),
        };
        let stdout = collector.as_ref().map(output::Collector::programs_end).or(relay.as_ref().map(AsFd::as_fd));
        let streams = [stdin.as_fd(), stdout.expect("one of the two is set"), stderr_writer.as_fd()];
        let child = self.spawner.spawn(launch, folder, streams, &rules)?;
        // `stderr_writer` stays open. Otherwise end-of-file would wake the worker just before the program's exit does.
        drop((stdin, relay, rules, server_pipes));
        let partner = fds.next().map(partner::Partner::new);
        let stats =
            watch::Watch::new(child, launch.bounds, folder, collector, stderr, partner).until_end(self.socket)?;
        self.spawner.check(launch)?;
        self.sandbox.reset(folder)?;
        Ok(stats)
    }
}

/// Adds the name of the failed step to an error.
fn step<T>(name: &str, result: Result<T, impl Into<io::Error>>) -> io::Result<T> {
    result.map_err(|error| io::Error::other(format!("cannot {name}: {}", error.into())))
}

/// Converts a system call's -1 to the error in `errno`.
fn checked(status: impl Into<i64>) -> io::Result<()> {
    if status.into() == -1 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

/// Fails if the disk is full, because a failed write is then not the program's fault.
fn check_free_space(folder: &Path) -> io::Result<()> {
    match rustix::fs::statvfs(folder) {
        Ok(disk) if disk.f_blocks > 0 && disk.f_bavail == 0 => Err(io::Error::other(format!(
            "the disk that contains {} is full; free some space or set TMPDIR",
            folder.display()
        ))),
        _ => Ok(()),
    }
}
