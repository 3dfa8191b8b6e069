//! Reads a text that the user types, pipes in or names.

use crate::error::{Error, IoContext};
use crate::model::{MIB, show_size};
use std::io::{self, IsTerminal, Read};
use std::path::Path;

const MAX_BYTES: u64 = 256 * MIB;
/// A terminal drops the rest of a line of this length.
const MAX_TYPED_LINE: usize = 4095;

pub fn is_stdin(path: &Path) -> bool {
    path == Path::new("-")
}

/// `what` names it in the prompt and in errors. Unless `raw` is set, the result is clean text.
pub fn read(path: &Path, what: &str, raw: bool) -> Result<Vec<u8>, Error> {
    let is_typed = is_stdin(path) && io::stdin().is_terminal();
    if is_typed {
        eprintln!("Type or paste the {what}, then press Ctrl-D on an empty line:");
    }
    let (mut bytes, action) = (Vec::new(), || format!("read the {what} from {}", path.display()));
    let reader: Box<dyn Read> =
        if is_stdin(path) { Box::new(io::stdin()) } else { Box::new(std::fs::File::open(path).context(action)?) };
    reader.take(MAX_BYTES + 1).read_to_end(&mut bytes).context(action)?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(Error::Usage(format!("the {what} is larger than the limit of {}", show_size(MAX_BYTES))));
    }
    if is_typed && bytes.split(|&byte| byte == b'\n').any(|line| line.len() >= MAX_TYPED_LINE) {
        let why = format!("the terminal cuts a line at {MAX_TYPED_LINE} bytes; give the {what} in a file or a pipe");
        return Err(Error::Usage(why));
    }
    Ok(if raw { bytes } else { crate::text::normalized(&bytes) })
}
