//! A program's output while it runs.

use super::screen::{CYAN, DIM};
use crate::judging::compare::visible;
use crate::model::{MIB, show_size};
use std::io::{self, Write};

/// An endless loop must not keep the terminal busy.
const MAX_BYTES: u64 = MIB;

#[derive(Default)]
pub struct LiveOutput {
    bytes: u64,
    is_within_line: bool,
}

impl LiveOutput {
    pub fn show(&mut self, output: &[u8], out: &mut dyn Write) -> io::Result<()> {
        let room = MAX_BYTES.saturating_sub(self.bytes) as usize;
        self.bytes += output.len() as u64;
        for line in output[..output.len().min(room)].split_inclusive(|&byte| byte == b'\n') {
            let gutter = if self.is_within_line { "" } else { "│ " };
            self.is_within_line = !line.ends_with(b"\n");
            write!(out, "{DIM}{gutter}{DIM:#}{CYAN}{}{CYAN:#}", visible(line))?;
        }
        out.flush()
    }

    pub fn finish(&self, out: &mut dyn Write) -> io::Result<()> {
        if self.is_within_line {
            writeln!(out)?;
        }
        if self.bytes > MAX_BYTES {
            writeln!(out, "{DIM}only the first {} were shown{DIM:#}", show_size(MAX_BYTES))?;
        }
        out.flush()
    }
}
