//! Streaming comparison, and the bounded excerpts that explain a mismatch.
//!
//! A text is a sequence of tokens separated by whitespace. The mode says which whitespace matters; `ignore_case` and
//! the tolerances say which tokens match. `scan` decides the result; the other modules only explain it.

mod align;
mod colours;
mod cursor;
mod diff;
mod excerpt;
mod hint;
mod lookalike;
mod mismatch;
mod scan;
mod token;
mod tolerance;
mod window;

pub use colours::ColouredText;
pub use diff::diff;
pub use excerpt::{clip, clip_spans, head, is_invisible, text_end, text_start, visible, whole};
pub use hint::hint;
pub use lookalike::first_lookalike;
pub use mismatch::Mismatch;
pub use scan::texts_match;

use crate::model::Comparison;
use std::io::{self, Read, Seek};

/// The first difference that `rule` does not allow, if there is one.
pub fn compare<R: Read + Seek>(rule: &Comparison, expected: &mut R, got: &mut R) -> io::Result<Option<Mismatch>> {
    scan::from_start(rule, expected, got)?.map(|offsets| Mismatch::locate(offsets, expected, got)).transpose()
}

/// Up to `length` bytes from `offset` on.
fn read_at(reader: &mut (impl Read + Seek), offset: u64, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.seek(io::SeekFrom::Start(offset))?;
    reader.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests;
