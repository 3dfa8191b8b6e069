//! The line and column of the first difference that the rule does not allow.

use super::scan::Offsets;
use super::token::{self, is_continuation, is_space};
use super::{read_at, visible};
use std::fmt;
use std::io::{self, BufRead, BufReader, Read, Seek};

/// The maximum number of bytes of a token to quote, from the difference on and before it.
const QUOTED_AFTER: usize = 44;
const QUOTED_BEFORE: u64 = 12;

#[derive(Clone, Debug)]
pub struct Mismatch {
    pub(super) expected: Position,
    pub(super) got: Position,
}

#[derive(Clone, Debug)]
pub(super) struct Position {
    pub offset: u64,
    pub line: u64,
    /// In characters, from 1.
    pub column: u64,
    pub found: Found,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Found {
    /// Safe to print, with `…` where it was clipped.
    Token(String),
    Space(u8),
    End,
}

impl Mismatch {
    pub(super) fn locate<R: Read + Seek>(offsets: Offsets, expected: &mut R, got: &mut R) -> io::Result<Self> {
        // Just before a difference inside a token both texts are the same, so the same step back moves both offsets to
        // the start of a character.
        let (a, b) = (Context::read(expected, offsets.0)?, Context::read(got, offsets.1)?);
        let inside_token = [&a, &b].iter().all(|side| side.before.last().is_some_and(|&byte| !is_space(byte)))
            && [&a, &b].iter().any(|side| side.after.first().is_some_and(|&byte| !is_space(byte)));
        let split = inside_token && a.after.first().is_some_and(|&byte| is_continuation(byte));
        let back = a.before.iter().rev().take(3).position(|&byte| !is_continuation(byte)).filter(|_| split);
        let back = back.map_or(0, |continuations| continuations as u64 + 1);
        Ok(Self {
            expected: Position::at(expected, offsets.0 - back, a.found(inside_token))?,
            got: Position::at(got, offsets.1 - back, b.found(inside_token))?,
        })
    }
}

struct Context {
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Context {
    fn read(reader: &mut (impl Read + Seek), offset: u64) -> io::Result<Self> {
        let back = offset.min(QUOTED_BEFORE);
        let mut before = read_at(reader, offset - back, back + QUOTED_AFTER as u64 + 1)?;
        let after = before.split_off(before.len().min(back as usize));
        Ok(Self { before, after })
    }

    fn found(&self, inside_token: bool) -> Found {
        match self.after.first() {
            None if !inside_token => return Found::End,
            Some(&byte) if is_space(byte) && !inside_token => return Found::Space(byte),
            _ => {}
        }
        let mut length = token::length(&self.after);
        let clipped = length > QUOTED_AFTER;
        if clipped {
            length = (length - 4..length).rfind(|&at| !is_continuation(self.after[at])).unwrap_or(QUOTED_AFTER);
        }
        let before = self.before.iter().filter(|_| inside_token).skip_while(|&&byte| is_continuation(byte));
        let bytes: Vec<u8> = before.chain(&self.after[..length]).copied().collect();
        let dots = |present| if present { "…" } else { "" };
        Found::Token(format!("{}{}{}", dots(inside_token), visible(&bytes), dots(clipped)))
    }
}

impl Position {
    fn at(reader: &mut (impl Read + Seek), offset: u64, found: Found) -> io::Result<Self> {
        reader.rewind()?;
        let mut reader = BufReader::with_capacity(offset.min(64 * 1024) as usize, reader.take(offset));
        let (mut line, mut column) = (1, 1);
        loop {
            let chunk = reader.fill_buf()?;
            if chunk.is_empty() {
                return Ok(Self { offset, line, column, found });
            }
            line += memchr::memchr_iter(b'\n', chunk).count() as u64;
            let start = memchr::memrchr(b'\n', chunk).map_or(0, |end| end + 1);
            let characters = chunk[start..].iter().filter(|&&byte| !is_continuation(byte)).count() as u64;
            column = characters + if start == 0 { column } else { 1 };
            let length = chunk.len();
            reader.consume(length);
        }
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { expected, got } = self;
        write!(f, "line {}, column {}: expected {}, got {}", got.line, got.column, expected.found, got.found)
    }
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Token(text) => return write!(f, "\"{text}\""),
            Self::Space(b' ') => "a space",
            Self::Space(b'\t') => "a tab",
            Self::Space(b'\n') => "a line end",
            Self::Space(b'\r') => "a carriage return",
            Self::Space(0x0C) => "a form feed",
            Self::Space(_) => "a vertical tab",
            Self::End => "the end of the output",
        })
    }
}
