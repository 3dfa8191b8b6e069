//! The user as the other side of a running program.

use super::output::print;
use super::pasted;
use crate::error::Error;
use crate::judging::case::Player;
use crate::report::{LiveOutput, Progress};
use std::io::{self, BufRead, IsTerminal, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::JoinHandle;

pub struct Keyboard<'a> {
    progress: &'a Progress,
    is_interactive: bool,
    typed: Arc<Mutex<Vec<u8>>>,
    /// More was piped in than the limit allows, so the program has seen only a part.
    was_cut: Arc<AtomicBool>,
    reader: Option<JoinHandle<()>>,
    output: LiveOutput,
}

impl<'a> Keyboard<'a> {
    /// `None` unless somebody can answer the program: a user, or for an interactive problem also another program.
    pub fn new(progress: &'a Progress, is_interactive: bool) -> Option<Self> {
        let is_file =
            rustix::fs::fstat(io::stdin()).is_ok_and(|it| rustix::fs::FileType::from_raw_mode(it.st_mode).is_file());
        let can_answer = io::stdin().is_terminal() || (is_interactive && !is_file);
        can_answer.then(|| Self {
            progress,
            is_interactive,
            typed: Arc::default(),
            was_cut: Arc::default(),
            reader: None,
            output: LiveOutput::default(),
        })
    }
}

impl Player for Keyboard<'_> {
    fn start(&mut self, mut input: PipeWriter) {
        self.progress.clear();
        match (io::stdin().is_terminal(), self.is_interactive) {
            (true, true) => {
                eprintln!("You are the interactor: each line that you type goes to the program. Ctrl-D ends its input.")
            }
            (true, false) => pasted::ask_for("input"),
            (false, _) => {}
        }
        let (typed, was_cut) = (self.typed.clone(), self.was_cut.clone());
        self.reader = Some(std::thread::spawn(move || {
            let mut stdin = io::stdin().lock().take(pasted::MAX_BYTES + 1);
            for line in stdin.by_ref().split(b'\n').map_while(Result::ok) {
                let line = crate::text::normalized(&[&line[..], b"\n"].concat());
                typed.lock().unwrap().extend_from_slice(&line);
                // What is pasted after the program has ended must still be read, or the shell would run it.
                let _ = input.write_all(&line);
            }
            was_cut.store(stdin.limit() == 0, SeqCst);
        }));
    }

    fn hear(&mut self, output: &[u8]) {
        let _ = print(|out| self.output.show(output, out));
    }

    fn finish(&mut self) -> Result<Vec<u8>, Error> {
        print(|out| self.output.finish(out))?;
        // The user was asked for Ctrl-D, which would otherwise reach the shell and close it.
        if let Some(reader) = self.reader.take().filter(|_| !self.is_interactive) {
            let _ = reader.join();
        }
        if self.was_cut.load(SeqCst) {
            return Err(pasted::too_large("input"));
        }
        let typed = self.typed.lock().unwrap().clone();
        pasted::check_typed_lines(&typed, "input")?;
        Ok(typed)
    }
}
