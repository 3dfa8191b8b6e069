//! Converts untrusted bytes to text that is safe and short enough to show.

use crate::model::{Excerpt, Span, Text};
use std::fmt::Write;
use std::io::{self, Read};
use unicode_width::UnicodeWidthChar;

const HEAD_LINES: usize = 8;
/// A text with at most this many lines is shown in full.
const WHOLE_LINES: usize = 14;
const HEAD_BYTES: u64 = 16 * 1024;
const MAX_COLUMNS: usize = 200;

/// The first lines.
pub fn head(reader: impl Read) -> io::Result<Excerpt> {
    let mut bytes = Vec::new();
    let more = reader.take(HEAD_BYTES).read_to_end(&mut bytes)? as u64 == HEAD_BYTES;
    let mut all = bytes.split_inclusive(|&byte| byte == b'\n');
    let max_lines = if all.clone().nth(WHOLE_LINES).is_some() { HEAD_LINES } else { WHOLE_LINES };
    let lines = all.by_ref().take(max_lines).map(line).collect();
    Ok(Excerpt { lines, clipped: more || all.next().is_some(), ..Excerpt::default() })
}

/// All the lines in the first `max` bytes, however long they are.
pub fn whole(reader: impl Read, max: usize) -> io::Result<Excerpt> {
    text_start(reader, max).map(lines_of)
}

/// The first `max` bytes as one text.
pub fn text_start(reader: impl Read, max: usize) -> io::Result<Text> {
    let mut bytes = Vec::new();
    reader.take(max as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Text { text: visible(&bytes[..bytes.len().min(max)]), clipped: bytes.len() > max })
}

/// The last `max` bytes as one text.
pub fn text_end(bytes: &[u8], max: usize) -> Text {
    Text { text: visible(&bytes[bytes.len().saturating_sub(max)..]), clipped: bytes.len() > max }
}

/// All the lines in the last `max` bytes.
pub fn whole_end(bytes: &[u8], max: usize) -> Excerpt {
    lines_of(text_end(bytes, max))
}

fn lines_of(Text { text, clipped }: Text) -> Excerpt {
    Excerpt { lines: text.lines().map(str::to_owned).collect(), clipped, ..Excerpt::default() }
}

/// The last lines that are not blank.
pub fn tail(bytes: &[u8], lines: usize) -> Excerpt {
    let mut all = bytes.trim_ascii_end().split_inclusive(|&byte| byte == b'\n').rev();
    let mut lines: Vec<_> = all.by_ref().take(lines).map(line).collect();
    lines.reverse();
    Excerpt { lines, clipped: all.next().is_some(), ..Excerpt::default() }
}

fn line(bytes: &[u8]) -> String {
    let bytes = bytes.strip_suffix(b"\n").unwrap_or(bytes);
    clip(&visible(&bytes[..bytes.len().min(5 * MAX_COLUMNS)]), MAX_COLUMNS)
}

/// The text with an escape for each control or invisible character and each byte that is not UTF-8.
/// Line feeds and tabs stay.
pub fn visible(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            let _ = match c {
                ' '..='~' | '\n' | '\t' => text.write_char(c),
                '\r' => text.write_str("\\r"),
                _ if c.is_ascii() => write!(text, "\\x{:02x}", c as u32),
                _ if is_invisible(c) => write!(text, "{}", c.escape_unicode()),
                _ => text.write_char(c),
            };
        }
        text.extend(chunk.invalid().iter().map(|byte| format!("\\x{byte:02x}")));
    }
    text
}

/// Unicode's controls, spaces, default-ignorable characters and non-characters.
pub fn is_invisible(c: char) -> bool {
    c.is_control()
        || c.is_whitespace()
        || c as u32 & 0xFFFE == 0xFFFE
        || matches!(c as u32,
            0xAD | 0x34F | 0x61C | 0x115F..=0x1160 | 0x17B4..=0x17B5 | 0x180B..=0x180F | 0x200B..=0x200F
            | 0x202A..=0x202E | 0x2060..=0x206F | 0x2800 | 0x3164 | 0xFDD0..=0xFDEF | 0xFE00..=0xFE0F | 0xFEFF | 0xFFA0
            | 0xFFF0..=0xFFFB | 0x1BCA0..=0x1BCA3 | 0x1D173..=0x1D17A | 0xE0000..=0xE0FFF)
}

/// The text in at most `columns` columns, ending in `…` if some was left out.
pub fn clip(text: &str, columns: usize) -> String {
    clip_spans(&[Span { text: text.to_owned(), differs: false }], columns).into_iter().map(|span| span.text).collect()
}

/// A line in at most `columns` columns, around the start of its first marked span.
pub fn clip_spans(spans: &[Span], columns: usize) -> Vec<Span> {
    // Count combining marks as one column, so that a long run of them is clipped too.
    let width = |c: char| c.width().unwrap_or(1).max(1);
    let total = |spans: &[Span]| spans.iter().flat_map(|span| span.text.chars()).map(width).sum::<usize>();
    let length = total(spans);
    if length <= columns {
        return spans.to_vec();
    }
    let focus = spans.iter().position(|span| span.differs).map_or(0, |first| total(&spans[..first]));
    let from = if focus > columns * 2 / 3 { focus - columns / 3 } else { 0 };
    let room = columns.saturating_sub(usize::from(from > 0));
    let to = if length - from <= room { length } else { from + room.saturating_sub(1) };
    let dots = |present: bool| present.then(|| Span { text: "…".to_owned(), differs: false });
    let mut column = 0;
    let kept = spans.iter().filter_map(|span| {
        let inside = |&c: &char| {
            column += width(c);
            column - width(c) >= from && column <= to
        };
        let text: String = span.text.chars().filter(inside).collect();
        (!text.is_empty() || span.text.is_empty() && column <= to).then_some(Span { text, differs: span.differs })
    });
    dots(from > 0).into_iter().chain(kept).chain(dots(to < length)).collect()
}
