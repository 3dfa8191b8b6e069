//! Reads a text that the user types, pipes in or names.

use crate::error::{Error, IoContext};
use crate::model::{MIB, show_size};
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex};
use std::io::{self, BufRead, IsTerminal, Read};
use std::path::Path;

pub const MAX_BYTES: u64 = 256 * MIB;
/// A terminal drops the rest of a line of this length.
const MAX_TYPED_LINE: usize = 4095;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// `what` names it in the prompt and in errors. Unless `raw` is set, the result is clean text.
pub fn read(path: &Path, what: &str, raw: bool) -> Result<Vec<u8>, Error> {
    let is_typed = is_stdin(path) && io::stdin().is_terminal();
    if is_typed {
        ask_for(what);
    }
    let (mut bytes, action) = (Vec::new(), || format!("read the {what} from {}", path.display()));
    let reader: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path).context(action)?) };
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).context(action)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(too_large(what));
    }
    if is_typed {
        check_typed_lines(&bytes, what)?;
    }
    Ok(if raw { bytes } else { crate::text::normalized(&bytes) })
}

pub fn too_large(what: &str) -> Error {
    Error::Usage(format!("the {what} is larger than the limit of {}", show_size(MAX_BYTES)))
}

pub fn ask_for(what: &str) {
    eprintln!("Type or paste the {what}, then press Ctrl-D on an empty line:");
}

/// Fails if standard input is a terminal, and that has cut a line of this text.
pub fn check_typed_lines(text: &[u8], what: &str) -> Result<(), Error> {
    if io::stdin().is_terminal() && text.split(|&byte| byte == b'\n').any(|line| line.len() >= MAX_TYPED_LINE) {
        let why = format!("the terminal cuts a line at {MAX_TYPED_LINE} bytes; give the {what} in a file or a pipe");
        return Err(Error::Usage(why));
    }
    Ok(())
}

/// Reads standard input as it is. A terminal passes each character on at once, since a paragraph may be longer than its lines.
pub fn read_prose(what: &str) -> Result<Vec<u8>, Error> {
    let stdin = io::stdin();
    if !stdin.is_terminal() {
        return read(Path::new("-"), what, true);
    }
    let action = || format!("read the {what} from the terminal");
    let usual = termios::tcgetattr(&stdin).context(action)?;
    let mut unbuffered = usual.clone();
    // Ctrl-C arrives as a character too, so that the terminal is always restored.
    unbuffered.local_modes -= LocalModes::ICANON | LocalModes::ISIG;
    unbuffered.special_codes[SpecialCodeIndex::VMIN] = 1;
    unbuffered.special_codes[SpecialCodeIndex::VTIME] = 0;
    termios::tcsetattr(&stdin, OptionalActions::Now, &unbuffered).context(action)?;
    eprintln!("Paste the {what}, then press Ctrl-D:");
    let typed = read_keys(stdin.lock()).context(action);
    termios::tcsetattr(&stdin, OptionalActions::Now, &usual).context(action)?;
    eprintln!();
    typed?.ok_or(Error::Cancelled)
}

/// The text up to Ctrl-D, or `None` after Ctrl-C.
fn read_keys(terminal: impl BufRead) -> io::Result<Option<Vec<u8>>> {
    const CTRL_C: u8 = 3;
    const CTRL_D: u8 = 4;
    const BACKSPACE: u8 = 0x7f;
    let mut text = Vec::new();
    for key in terminal.take(MAX_BYTES).bytes() {
        match key? {
            CTRL_C => return Ok(None),
            CTRL_D => break,
            // The later bytes of a character in UTF-8 start with the bits 10.
            BACKSPACE => while text.pop().is_some_and(|byte: u8| byte >> 6 == 0b10) {},
            byte => text.push(byte),
        }
    }
    Ok(Some(text))
}
