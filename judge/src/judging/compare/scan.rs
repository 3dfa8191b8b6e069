//! Decides whether two streams agree.
//!
//! `first_difference` takes one gap and one token at a time, and is the whole definition. Between its steps `leap`
//! passes whatever plainly agrees in the buffers.

use super::cursor::Cursor;
use super::token::{self, PIECE, is_blank, is_space};
use crate::model::{CompareMode, Comparison};
use std::io::{self, Read, Seek};

const LARGEST_READ: usize = 64 * 1024;

/// A difference deeper than this into a token is placed at its own byte, not at the token's start.
const SHORT_TOKEN: usize = 24;

/// Where the answer and the output part ways.
pub type Offsets = (u64, u64);

pub fn from_start<R: Read + Seek>(rule: &Comparison, expected: &mut R, got: &mut R) -> io::Result<Option<Offsets>> {
    expected.rewind()?;
    got.rewind()?;
    first_difference(rule, Cursor::new(expected, LARGEST_READ), Cursor::new(got, LARGEST_READ))
}

pub fn texts_agree(rule: &Comparison, expected: &[u8], got: &[u8]) -> bool {
    matches!(first_difference(rule, Cursor::new(expected, LARGEST_READ), Cursor::new(got, LARGEST_READ)), Ok(None))
}

pub fn first_difference<R: Read>(
    rule: &Comparison,
    mut expected: Cursor<R>,
    mut got: Cursor<R>,
) -> io::Result<Option<Offsets>> {
    loop {
        let (i, j) = leap(rule, expected.ahead(), got.ahead());
        expected.advance(i);
        got.advance(j);
        if let Some(offsets) = pass_gap(rule.mode, &mut expected, &mut got)? {
            return Ok(Some(offsets));
        }
        if expected.peek()?.is_none() && got.peek()?.is_none() {
            return Ok(None);
        }
        if let Some(offsets) = pass_token(rule, &mut expected, &mut got)? {
            return Ok(Some(offsets));
        }
    }
}

fn pass_gap<R: Read>(mode: CompareMode, expected: &mut Cursor<R>, got: &mut Cursor<R>) -> io::Result<Option<Offsets>> {
    if mode == CompareMode::Tokens {
        expected.skip(is_space)?;
        got.skip(is_space)?;
        return Ok(None);
    }
    loop {
        let (a, b) = (expected.peek()?, got.peek()?);
        if !a.is_some_and(is_space) && !b.is_some_and(is_space) {
            return Ok(None);
        }
        if a == b {
            let same = expected.ahead().iter().zip(got.ahead()).take_while(|&(a, b)| a == b && is_space(*a)).count();
            expected.advance(same);
            got.advance(same);
            continue;
        }
        let offsets = (expected.offset(), got.offset());
        if mode == CompareMode::Exact {
            return Ok(Some(offsets));
        }
        match (expected.skip(is_blank)?, got.skip(is_blank)?) {
            (Some(b'\n'), Some(b'\n')) => {}
            (None, _) | (_, None) => return pass_gap(CompareMode::Tokens, expected, got),
            _ => return Ok(Some(offsets)),
        }
    }
}

fn pass_token<R: Read>(
    rule: &Comparison,
    expected: &mut Cursor<R>,
    got: &mut Cursor<R>,
) -> io::Result<Option<Offsets>> {
    let mut whole = true;
    loop {
        let offsets = (expected.offset(), got.offset());
        let (a, b) = (expected.piece()?, got.piece()?);
        if !if whole { token::agree(rule, a, b) } else { token::same_text(rule, a, b) } {
            let same = a.iter().zip(b).take_while(|&(&a, &b)| token::same_text(rule, &[a], &[b])).count();
            let depth = if whole && same <= SHORT_TOKEN { 0 } else { same as u64 };
            return Ok(Some((offsets.0 + depth, offsets.1 + depth)));
        }
        let (i, j) = (a.len(), b.len());
        expected.advance(i);
        got.advance(j);
        if i < PIECE {
            return Ok(None);
        }
        whole = false;
    }
}

/// How much of each text agrees with no look at numbers. It starts and ends outside any token.
fn leap(rule: &Comparison, a: &[u8], b: &[u8]) -> (usize, usize) {
    let (i, j) = match rule.mode {
        CompareMode::Exact => leap_with(a, b, |_, _| None),
        CompareMode::Lines => leap_with(a, b, |i, j| {
            let (i, j) = (skip(a, i, is_blank)?, skip(b, j, is_blank)?);
            (a[i] == b'\n' && b[j] == b'\n').then_some((i + 1, j + 1))
        }),
        CompareMode::Tokens => leap_with(a, b, |i, j| {
            let spaces = (is_space(*a.get(i)?), is_space(*b.get(j)?));
            let (next_i, next_j) = match spaces {
                (true, true) => (skip(a, i + 1, is_space)?, skip(b, j + 1, is_space)?),
                (false, false) if rule.ignore_case && a[i].eq_ignore_ascii_case(&b[j]) => (i + 1, j + 1),
                _ if spaces.0 != spaces.1 && i > 0 && is_space(a[i - 1]) => {
                    (skip(a, i, is_space)?, skip(b, j, is_space)?)
                }
                _ => return None,
            };
            // Texts that are still in step are likely to stay so, as with a space for every line end.
            let in_step = next_i - i == next_j - j;
            let alike = if in_step { alike_blocks(&a[next_i..], &b[next_j..], rule.ignore_case) } else { 0 };
            Some((next_i + alike, next_j + alike))
        }),
    };
    let unfinished = a[..i].iter().rev().take_while(|&&byte| !is_space(byte)).count();
    (i - unfinished, j - unfinished)
}

/// Passes equal stretches for as long as `bridge` finds a way over the difference after each.
fn leap_with(a: &[u8], b: &[u8], bridge: impl Fn(usize, usize) -> Option<(usize, usize)>) -> (usize, usize) {
    let (mut i, mut j) = (0, 0);
    loop {
        let same = common_prefix(&a[i..], &b[j..]);
        match bridge(i + same, j + same) {
            Some(beyond) => (i, j) = beyond,
            None => return (i + same, j + same),
        }
    }
}

/// The length of the whole blocks that differ only in the kind of whitespace, and perhaps in letter case.
#[inline(never)]
fn alike_blocks(a: &[u8], b: &[u8], ignore_case: bool) -> usize {
    let case_bit = u8::from(ignore_case) << 5;
    let alike = |x: u8, y: u8| {
        (x == y) | (is_space(x) & is_space(y)) | ((x ^ y == case_bit) & ((x | 32).wrapping_sub(b'a') < 26))
    };
    let blocks = a.as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0);
    32 * blocks.take_while(|(x, y)| x.iter().zip(*y).fold(true, |all, (&x, &y)| all & alike(x, y))).count()
}

#[inline(always)]
fn skip(text: &[u8], mut at: usize, skippable: impl Fn(u8) -> bool) -> Option<usize> {
    while skippable(*text.get(at)?) {
        at += 1;
    }
    Some(at)
}

/// A short stretch costs one or two machine words and no branch that depends on its length.
#[inline(always)]
fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    if let (Some(x), Some(y)) = (a.first_chunk(), b.first_chunk())
        && let Some(same) = equal_bytes(x, y)
    {
        return same;
    }
    long_common_prefix(a, b)
}

/// How many bytes come before the first difference, if there is one.
#[inline(always)]
fn equal_bytes(a: &[u8; 16], b: &[u8; 16]) -> Option<usize> {
    let difference = u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b);
    (difference != 0).then(|| difference.trailing_zeros() as usize / 8)
}

#[inline(never)]
fn long_common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut same = 0;
    for (x, y) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        if x != y {
            return same + equal_bytes(x, y).unwrap_or(0);
        }
        same += x.len();
    }
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}
