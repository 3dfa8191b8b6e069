//! A server: one long run in a worker, which runs a program on many inputs without starting its runtime again.
//!
//! The worker contains, limits and cleans up after it as for any other program. Its standard input is a file that the
//! judge fills again for each run, and its standard output is a pipe. Two more pipes carry a line each way:
//!
//! - A request has these fields, with NUL between them: the microseconds of CPU time at which to stop the run, the
//!   name and the value of an environment variable, which may be empty, and the program's arguments.
//! - A reply has three words: `finished`, `crashed` or `late`, the microseconds of CPU time, and the bytes of memory.

use super::connection::Connection;
use super::{Bounds, Folder, Launch, Runner, anonymous_file};
use crate::error::{Error, IoContext};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Resource, getrlimit};
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::{FileExt, MetadataExt};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use walkdir::WalkDir;

/// The limit on a server's own time. Each of its runs has a limit in its request.
const LIFETIME: Duration = Duration::from_secs(24 * 3600);
/// A request of this size fits in an empty pipe, so writing it cannot block.
const MAX_REQUEST_BYTES: usize = 4096;
/// The output of a run is kept in memory.
const MAX_OUTPUT_BYTES: u64 = 4 << 20;
/// A server keeps about eight of the judge's descriptors open, and ordinary runs and builds must have enough left.
const OPEN_FILES_PER_SERVER: u64 = 64;

pub struct Server {
    runner: Arc<Runner>,
    /// Both are taken on drop.
    running: Option<(Connection, Folder)>,
    folder_at_start: Vec<FileState>,
    input: File,
    output: PipeReader,
    requests: PipeWriter,
    replies: PipeReader,
    max_output: u64,
}

pub struct ServerRequest<'a> {
    pub input: &'a [u8],
    pub args: &'a [String],
    pub variable: Option<&'a (String, String)>,
    /// The CPU time at which the run is stopped.
    pub stop_at: Duration,
    /// How long to wait for the reply.
    pub patience: Duration,
}

pub struct ServerReply {
    pub end: ServerEnd,
    pub output: Vec<u8>,
    pub cpu: Duration,
    pub memory: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ServerEnd {
    /// The program has ended with exit code 0.
    Finished,
    Crashed,
    /// The program may still be running, so the server must be dropped.
    Late,
}

/// A file's inode, and the seconds and nanoseconds of its last change.
type FileState = (u64, i64, i64);

impl Server {
    /// How many the limit on open files has room for.
    pub fn max_count() -> usize {
        (getrlimit(Resource::Nofile).current.unwrap_or(u64::MAX) / OPEN_FILES_PER_SERVER) as usize
    }

    /// `prepare` adds the program's files to the working folder.
    pub fn start(
        runner: &Arc<Runner>,
        launch: Launch,
        prepare: impl FnOnce(&Folder) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let worker = runner.worker()?;
        let folder = worker.folder()?;
        prepare(&folder)?;
        let folder_at_start = state_of(folder.outside());
        let pipe = || io::pipe().context(|| "make a pipe".into());
        let input = anonymous_file().context(|| "make a buffer for the input".into())?;
        let (output, its_output) = pipe()?;
        let (its_requests, requests) = pipe()?;
        let (replies, its_replies) = pipe()?;
        let max_output = launch.bounds.output.min(MAX_OUTPUT_BYTES);
        let bounds = Bounds { cpu: LIFETIME, wall: LIFETIME, needs_peak: false, ..launch.bounds };
        let descriptors = [its_output.as_fd(), input.as_fd(), its_requests.as_fd(), its_replies.as_fd()];
        worker.send_run(Launch { bounds, is_server: true, ..launch }, &folder, None, &descriptors)?;
        let running = Some((worker.into_connection(), folder));
        Ok(Self { runner: runner.clone(), running, folder_at_start, input, output, requests, replies, max_output })
    }

    /// `None` if there is no reply in time, or if the program has changed its folder. The server must then be dropped.
    pub fn run(&mut self, request: &ServerRequest<'_>) -> Option<ServerReply> {
        let line = request.line()?;
        self.input.write_all_at(request.input, 0).ok()?;
        self.input.set_len(request.input.len() as u64).ok()?;
        self.input.rewind().ok()?;
        self.requests.write_all(line.as_bytes()).ok()?;
        let reply = self.await_reply(Instant::now() + request.patience)?;
        let (_, folder) = self.running.as_ref()?;
        (state_of(folder.outside()) == self.folder_at_start).then_some(reply)
    }

    fn await_reply(&mut self, deadline: Instant) -> Option<ServerReply> {
        let mut output = Vec::new();
        loop {
            let timeout = Timespec::try_from(deadline.checked_duration_since(Instant::now())?).ok()?;
            let mut pipes = [PollFd::new(&self.replies, PollFlags::IN), PollFd::new(&self.output, PollFlags::IN)];
            rustix::io::retry_on_intr(|| poll(&mut pipes, Some(&timeout))).ok()?;
            let has_reply = !pipes[0].revents().is_empty();
            // The program has ended before the reply is written, so this gets the last of its output.
            read_waiting(&self.output, &mut output).ok()?;
            if output.len() as u64 > self.max_output {
                return None;
            }
            if has_reply {
                let mut line = Vec::new();
                read_waiting(&self.replies, &mut line).ok()?;
                return ServerReply::parse(str::from_utf8(&line).ok()?, output);
            }
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let Some((connection, folder)) = self.running.take() else { return };
        let worker = self.runner.resume(connection);
        worker.stop();
        let _ = worker.finish();
        // The worker may serve the next program only when this one's files are gone.
        drop(folder);
    }
}

impl ServerRequest<'_> {
    /// `None` if the arguments do not fit on a line.
    fn line(&self) -> Option<String> {
        let (name, value) = self.variable.cloned().unwrap_or_default();
        let fields = [&[self.stop_at.as_micros().max(1).to_string(), name, value], self.args].concat();
        let line = fields.join("\0") + "\n";
        let is_plain = fields.iter().all(|field| !field.contains(['\0', '\n', '\r']));
        (is_plain && line.len() <= MAX_REQUEST_BYTES).then_some(line)
    }
}

impl ServerReply {
    fn parse(line: &str, output: Vec<u8>) -> Option<Self> {
        let mut words = line.strip_suffix('\n')?.split(' ');
        let end = match words.next()? {
            "finished" => ServerEnd::Finished,
            "crashed" => ServerEnd::Crashed,
            "late" => ServerEnd::Late,
            _ => return None,
        };
        let cpu = Duration::from_micros(words.next()?.parse().ok()?);
        Some(Self { end, output, cpu, memory: words.next()?.parse().ok()? })
    }
}

/// Appends what a pipe holds, without waiting for more.
fn read_waiting(mut pipe: &PipeReader, bytes: &mut Vec<u8>) -> io::Result<()> {
    let start = bytes.len();
    bytes.resize(start + rustix::io::ioctl_fionread(pipe)? as usize, 0);
    pipe.read_exact(&mut bytes[start..])
}

fn state_of(folder: &Path) -> Vec<FileState> {
    let entries = WalkDir::new(folder).into_iter().flatten();
    let files = entries.filter_map(|entry| std::fs::symlink_metadata(entry.path()).ok());
    files.map(|file| (file.ino(), file.ctime(), file.ctime_nsec())).collect()
}
