//! A program and an interactor, connected through the judge.
//!
//! Relaying records the transcript, protects both sides from SIGPIPE, and lets the judge decide when the interactor
//! sees the end of its input, so that the verdict never depends on a race.

use crate::error::{Error, IoContext};
use crate::exec::process::{End, Folder, Input, Launch, RunStats, Stop, Worker};
use crate::judging::checker::CheckResult;
use crate::judging::compare::{clip, visible};
use crate::model::{Excerpt, Verdict};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Mutex;
use std::time::Instant;

const KEPT_BYTES: usize = 4096;
const SHOWN_LINES: usize = 14;
/// A pipe is full when its 16 pages are in use, and writes may leave each of them half empty.
const MIN_IN_FULL_PIPE: u64 = 32 * 1024;
/// An interactor that uses up its time on fewer questions is too slow itself.
const MIN_ENDLESS_TURNS: u64 = 10;

pub struct Side<'a> {
    pub worker: &'a Worker<'a>,
    pub launch: Launch,
    pub folder: &'a Folder,
}

pub struct Interaction {
    pub program: RunStats,
    pub interactor: RunStats,
    pub result: CheckResult,
    pub transcript: Transcript,
}

pub fn interact(
    program: Side<'_>,
    interactor: Side<'_>,
    in_full: Option<usize>,
    read_result: impl FnOnce(&RunStats) -> Result<CheckResult, Error> + Send,
) -> Result<Interaction, Error> {
    let (program_worker, interactor_worker, max_output) =
        (program.worker, interactor.worker, program.launch.bounds.output);
    let (one, other) = UnixStream::pair().context(|| "make a socket".into())?;
    let (from_interactor, to_interactor) = interactor.start(Some(one))?;
    let (from_program, to_program) = program.start(Some(other))?;
    let transcript = Mutex::new(Transcript { in_full, ..Transcript::default() });
    let (program, finished) = std::thread::scope(|scope| {
        let from_program = scope.spawn(|| {
            relay(from_program, to_interactor, |bytes| {
                if transcript.lock().unwrap().record(Sender::Program, bytes) > max_output {
                    program_worker.stop();
                }
            })
        });
        scope.spawn(|| {
            let record = |bytes: &[u8]| _ = transcript.lock().unwrap().record(Sender::Interactor, bytes);
            drop(relay(from_interactor, to_program, record));
        });
        let finished = scope.spawn(|| {
            let finished = interactor_worker.finish().and_then(|stats| Ok((read_result(&stats)?, stats)));
            if !finished.as_ref().is_ok_and(|(result, _)| result.verdict == Verdict::Accepted) {
                program_worker.stop();
            }
            finished
        });
        let program = program_worker.finish();
        if program.is_err() {
            interactor_worker.stop();
        }
        let to_interactor = from_program.join().expect("a relay does not panic");
        if program.as_ref().is_ok_and(|stats| stats.end != End::Exited(0)) {
            interactor_worker.close_input_when_idle(to_interactor.into());
        } else {
            drop(to_interactor);
        }
        (program, finished.join().expect("reading a result does not panic"))
    });
    let (program, (result, interactor)) = (program?, finished?);
    Ok(Interaction { program, interactor, result, transcript: transcript.into_inner().unwrap() })
}

impl Interaction {
    /// Whether the interactor ran out of time because the program kept asking, and not because it hung.
    pub fn is_endless(&self) -> bool {
        let (transcript, last_quarter) = (&self.transcript, self.interactor.wall / 4);
        matches!(self.interactor.end, End::Stopped(Stop::Cpu | Stop::Wall))
            && self.program.wall + last_quarter > self.interactor.wall
            && transcript.last_reply.is_some_and(|reply| reply.elapsed() < last_quarter)
            && (transcript.turns >= MIN_ENDLESS_TURNS || transcript.program_bytes >= MIN_IN_FULL_PIPE)
    }
}

impl Side<'_> {
    /// Returns the judge's ends of the program's output and input pipes.
    pub fn start(self, partner: Option<UnixStream>) -> Result<(PipeReader, PipeWriter), Error> {
        let pipes = io::pipe().and_then(|input| Ok((input, io::pipe()?))).context(|| "make a pipe".into())?;
        let ((stdin, to), (from, stdout)) = pipes;

        self.worker.start(
            self.launch,
            self.folder,
            Input::Open(stdin.as_fd()),
            stdout.as_fd(),
            partner.as_ref().map(AsFd::as_fd),
        )?;
        Ok((from, to))
    }
}

/// Copies until the writer closes its end, and returns the reader's input still open.
fn relay(mut from: PipeReader, mut to: PipeWriter, mut record: impl FnMut(&[u8])) -> PipeWriter {
    let mut chunk = vec![0; 64 * 1024];
    loop {
        match from.read(&mut chunk) {
            Ok(length @ 1..) => {
                record(&chunk[..length]);
                // After the reader has exited, the rest is discarded.
                let _ = to.write_all(&chunk[..length]);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return to,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sender {
    Program,
    Interactor,
}

/// The last part of the interaction.
#[derive(Default)]
pub struct Transcript {
    recent: VecDeque<(Sender, u8)>,
    /// How many bytes to keep, if more than a short excerpt is wanted.
    in_full: Option<usize>,
    clipped: bool,
    pub program_bytes: u64,
    /// How many times the interactor has answered the program.
    turns: u64,
    last_reply: Option<Instant>,
}

impl Transcript {
    /// Returns how many bytes the program has written so far.
    fn record(&mut self, sender: Sender, bytes: &[u8]) -> u64 {
        if sender == Sender::Interactor {
            self.turns += u64::from(self.recent.back().is_some_and(|(last, _)| *last == Sender::Program));
            self.last_reply = Some(Instant::now());
        }
        let kept = self.in_full.unwrap_or(KEPT_BYTES);
        self.recent.extend(bytes[bytes.len().saturating_sub(kept + 1)..].iter().map(|&byte| (sender, byte)));
        self.clipped |= self.recent.drain(..self.recent.len().saturating_sub(kept)).len() > 0;
        self.program_bytes += if sender == Sender::Program { bytes.len() as u64 } else { 0 };
        self.program_bytes
    }

    /// Whether it is the program's turn to write or to finish its line, and it cannot be blocked on a full pipe.
    pub fn suggests_unflushed_output(&self) -> bool {
        self.recent.back() != Some(&(Sender::Program, b'\n')) && self.program_bytes < MIN_IN_FULL_PIPE
    }

    pub fn excerpt(&self) -> Excerpt {
        let (columns, rows) = if self.in_full.is_some() { (usize::MAX, usize::MAX) } else { (100, SHOWN_LINES) };
        let recent = Vec::from(self.recent.clone());
        let mut lines: Vec<_> = (recent.chunk_by(|earlier, later| earlier.0 == later.0 && earlier.1 != b'\n'))
            .map(|line| {
                let text: Vec<u8> = line.iter().map(|(_, byte)| *byte).filter(|&byte| byte != b'\n').collect();
                format!("{} {}", if line[0].0 == Sender::Program { '>' } else { '<' }, clip(&visible(&text), columns))
            })
            .collect();
        let dropped = lines.drain(..lines.len().saturating_sub(rows)).len();
        Excerpt { lines, clipped: self.clipped || dropped > 0, ..Excerpt::default() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_may_have_filled_its_pipe_is_not_told_to_flush() {
        for (length, lines, expected) in [(4, 3, true), (2003, 32, false), (2049, 16, false)] {
            let mut transcript = Transcript::default();
            transcript.record(Sender::Program, ("0".repeat(length - 1) + "\n").repeat(lines).as_bytes());
            transcript.record(Sender::Interactor, b"reply\n");
            assert_eq!(transcript.suggests_unflushed_output(), expected, "{lines} lines of {length} bytes");
        }
    }
}
