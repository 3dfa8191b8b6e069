//! A program and an interactor, talking through the judge.
//!
//! Relaying gives the transcript, spares both sides SIGPIPE, and lets the judge decide when the interactor sees the end
//! of its input, which takes the race out of the verdict.

use crate::error::{Error, IoContext};
use crate::exec::process::{End, Folder, Input, Launch, RunStats, Worker};
use crate::judging::checker::CheckResult;
use crate::judging::compare::{clip, visible};
use crate::model::{Excerpt, Verdict};
use std::collections::VecDeque;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::sync::Mutex;

const KEPT_BYTES: usize = 4096;
const SHOWN_LINES: usize = 14;
/// A pipe is full when its 16 pages are in use, and writes may leave each of them half empty.
const LEAST_IN_FULL_PIPE: u64 = 32 * 1024;

pub struct Side<'a> {
    pub worker: &'a Worker<'a>,
    pub launch: Launch,
    pub folder: &'a Folder,
}

pub struct Interaction {
    pub program: RunStats,
    pub interactor: RunStats,
    pub ruling: CheckResult,
    pub transcript: Transcript,
}

pub fn interact(
    program: Side<'_>,
    interactor: Side<'_>,
    rule: impl FnOnce(&RunStats) -> Result<CheckResult, Error> + Send,
) -> Result<Interaction, Error> {
    let (program_worker, interactor_worker, most) = (program.worker, interactor.worker, program.launch.bounds.output);
    let (one, other) = UnixStream::pair().context(|| "make a socket".into())?;
    let (from_interactor, to_interactor) = interactor.start(one)?;
    let (from_program, to_program) = program.start(other)?;
    let transcript = Mutex::new(Transcript::default());
    let (program, ruled) = std::thread::scope(|scope| {
        let questions = scope.spawn(|| {
            relay(from_program, to_interactor, |bytes| {
                if transcript.lock().unwrap().record(Speaker::Program, bytes) > most {
                    program_worker.stop();
                }
            })
        });
        scope.spawn(|| {
            let overhear = |bytes: &[u8]| _ = transcript.lock().unwrap().record(Speaker::Interactor, bytes);
            drop(relay(from_interactor, to_program, overhear));
        });
        let ruled = scope.spawn(|| {
            let ruled = interactor_worker.finish().and_then(|stats| Ok((rule(&stats)?, stats)));
            if !ruled.as_ref().is_ok_and(|(ruling, _)| ruling.verdict == Verdict::Accepted) {
                program_worker.stop();
            }
            ruled
        });
        let program = program_worker.finish();
        if program.is_err() {
            interactor_worker.stop();
        }
        let to_interactor = questions.join().expect("a relay does not panic");
        if program.as_ref().is_ok_and(|stats| stats.end != End::Exited(0)) {
            interactor_worker.hang_up_when_idle(to_interactor.into());
        } else {
            drop(to_interactor);
        }
        (program, ruled.join().expect("ruling does not panic"))
    });
    let (program, (ruling, interactor)) = (program?, ruled?);
    Ok(Interaction { program, interactor, ruling, transcript: transcript.into_inner().unwrap() })
}

impl Side<'_> {
    /// Gives the judge's ends of the program's output and input.
    fn start(self, partner: UnixStream) -> Result<(PipeReader, PipeWriter), Error> {
        let pipes = io::pipe().and_then(|input| Ok((input, io::pipe()?))).context(|| "make a pipe".into())?;
        let ((stdin, to), (from, stdout)) = pipes;

        self.worker.start(
            self.launch,
            self.folder,
            Input::Open(stdin.as_fd()),
            stdout.as_fd(),
            Some(partner.as_fd()),
        )?;
        Ok((from, to))
    }
}

/// Copies until the speaker is done, and hands back the listener's input still open.
fn relay(mut from: PipeReader, mut to: PipeWriter, mut overhear: impl FnMut(&[u8])) -> PipeWriter {
    let mut chunk = vec![0; 64 * 1024];
    loop {
        match from.read(&mut chunk) {
            Ok(length @ 1..) => {
                overhear(&chunk[..length]);
                // Once the listener has gone, the speaker talks into the void.
                let _ = to.write_all(&chunk[..length]);
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            _ => return to,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Speaker {
    Program,
    Interactor,
}

/// The end of what was said.
#[derive(Default)]
pub struct Transcript {
    said: VecDeque<(Speaker, u8)>,
    clipped: bool,
    pub program_bytes: u64,
}

impl Transcript {
    /// Returns how much the program has said so far.
    fn record(&mut self, speaker: Speaker, bytes: &[u8]) -> u64 {
        self.said.extend(bytes[bytes.len().saturating_sub(KEPT_BYTES + 1)..].iter().map(|&byte| (speaker, byte)));
        self.clipped |= self.said.drain(..self.said.len().saturating_sub(KEPT_BYTES)).len() > 0;
        self.program_bytes += if speaker == Speaker::Program { bytes.len() as u64 } else { 0 };
        self.program_bytes
    }

    /// Whether the program owes the next line or the end of its last one, and cannot be waiting to write it.
    pub fn suggests_unflushed_output(&self) -> bool {
        self.said.back() != Some(&(Speaker::Program, b'\n')) && self.program_bytes < LEAST_IN_FULL_PIPE
    }

    pub fn excerpt(&self) -> Excerpt {
        let said = Vec::from(self.said.clone());
        let mut lines: Vec<_> = (said.chunk_by(|earlier, later| earlier.0 == later.0 && earlier.1 != b'\n'))
            .map(|line| {
                let text: Vec<u8> = line.iter().map(|(_, byte)| *byte).filter(|&byte| byte != b'\n').collect();
                format!("{} {}", if line[0].0 == Speaker::Program { '>' } else { '<' }, clip(&visible(&text), 100))
            })
            .collect();
        let dropped = lines.drain(..lines.len().saturating_sub(SHOWN_LINES)).len();
        Excerpt { lines, clipped: self.clipped || dropped > 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_may_have_filled_its_pipe_is_not_told_to_flush() {
        for (length, lines, expected) in [(4, 3, true), (2003, 32, false), (2049, 16, false)] {
            let mut transcript = Transcript::default();
            transcript.record(Speaker::Program, ("0".repeat(length - 1) + "\n").repeat(lines).as_bytes());
            transcript.record(Speaker::Interactor, b"reply\n");
            assert_eq!(transcript.suggests_unflushed_output(), expected, "{lines} lines of {length} bytes");
        }
    }
}
