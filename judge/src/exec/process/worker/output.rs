//! Collects a program's standard output through a pipe.
//!
//! If the program got the judge's file itself, opening `/dev/stdout` again or seeking would overwrite what it had written.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

/// A program that flushes every line would otherwise spend its time on waking the worker.
const PAUSE: Duration = Duration::from_millis(1);
/// The pipe is left alone for a `PAUSE` after it held less than this.
const SMALL_BATCH: u64 = 16 * 1024;

pub struct Collector {
    reader: PipeReader,
    /// It stays open, so that the end of the output does not wake the worker just before the program's exit does.
    writer: PipeWriter,
    file: File,
    size: u64,
    limit: u64,
    is_over_limit: bool,
    paused_until: Instant,
}

impl Collector {
    /// `file` gets up to one byte more than `limit`, so that its size shows when the limit is exceeded.
    pub fn new(file: File, limit: u64) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Ok(Self { reader, writer, file, size: 0, limit, is_over_limit: false, paused_until: Instant::now() + PAUSE })
    }

    pub fn programs_end(&self) -> BorrowedFd<'_> {
        self.writer.as_fd()
    }

    pub fn workers_end(&self) -> BorrowedFd<'_> {
        self.reader.as_fd()
    }

    /// How long the worker should not wait for more output.
    pub fn pause(&self) -> Option<Duration> {
        self.paused_until.checked_duration_since(Instant::now())
    }

    pub fn is_over_limit(&self) -> bool {
        self.is_over_limit
    }

    /// Moves what the pipe holds to the file, without waiting for more.
    pub fn collect(&mut self) -> io::Result<()> {
        let batch = rustix::io::ioctl_fionread(&self.reader)?.min(self.limit + 1 - self.size);
        if batch == 0 {
            return Ok(());
        }
        if self.size < SMALL_BATCH && self.size + batch >= SMALL_BATCH {
            self.enlarge_pipe();
        }
        match io::copy(&mut (&self.reader).take(batch), &mut self.file) {
            Ok(copied) => self.size += copied,
            // The user's shell limits the size of files, which the report then says.
            Err(error) if error.kind() == io::ErrorKind::FileTooLarge => self.is_over_limit = true,
            Err(error) => return Err(io::Error::other(format!("cannot store the program's output: {error}"))),
        }
        self.is_over_limit |= self.size > self.limit;
        if batch < SMALL_BATCH {
            self.paused_until = Instant::now() + PAUSE;
        }
        Ok(())
    }

    /// Lets a fast program write through a whole pause. If the system refuses, the program only waits more often.
    fn enlarge_pipe(&self) {
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&self.reader, 1024 * 1024);
    }
}
