//! Decides whether two streams match.
//!
//! `first_difference` compares one run of whitespace and one token at a time, and alone defines the result. Between its
//! steps, `matching_prefix` is a fast path that skips buffered text that clearly matches.

use super::cursor::Cursor;
use super::token::{self, CHUNK_SIZE, is_blank, is_space};
use super::tolerance;
use crate::model::{CompareMode, Comparison};
use std::io::{self, Read, Seek};

const MAX_READ: usize = 64 * 1024;

/// A difference more than this many bytes into a token is reported at its own byte, not at the token's start.
const SHORT_TOKEN: usize = 24;

/// The offsets of the first difference in the answer and in the output.
pub type Offsets = (u64, u64);

pub fn from_start<R: Read + Seek>(rule: &Comparison, expected: &mut R, got: &mut R) -> io::Result<Option<Offsets>> {
    expected.rewind()?;
    got.rewind()?;
    first_difference(rule, Cursor::new(expected, MAX_READ), Cursor::new(got, MAX_READ))
}

pub fn texts_match(rule: &Comparison, expected: &[u8], got: &[u8]) -> bool {
    matches!(first_difference(rule, Cursor::new(expected, MAX_READ), Cursor::new(got, MAX_READ)), Ok(None))
}

pub fn tokens_match(rule: &Comparison, expected: &[u8], got: &[u8]) -> bool {
    token::same_text(rule, expected, got) || tolerance::allows(rule, expected, got)
}

pub fn first_difference<R: Read>(
    rule: &Comparison,
    mut expected: Cursor<R>,
    mut got: Cursor<R>,
) -> io::Result<Option<Offsets>> {
    loop {
        let (i, j) = matching_prefix(rule, expected.buffered(), got.buffered());
        expected.advance(i);
        got.advance(j);
        if let Some(offsets) = compare_whitespace(rule.mode, &mut expected, &mut got)? {
            return Ok(Some(offsets));
        }
        if expected.peek()?.is_none() && got.peek()?.is_none() {
            return Ok(None);
        }
        if let Some(offsets) = compare_token(rule, &mut expected, &mut got)? {
            return Ok(Some(offsets));
        }
    }
}

fn compare_whitespace<R: Read>(
    mode: CompareMode,
    expected: &mut Cursor<R>,
    got: &mut Cursor<R>,
) -> io::Result<Option<Offsets>> {
    if mode == CompareMode::Tokens {
        expected.skip(is_space)?;
        got.skip(is_space)?;
        return Ok(None);
    }
    if matches!(mode, CompareMode::WholeLines | CompareMode::TokensByLine) {
        return compare_whitespace_by_line(mode, expected, got);
    }
    loop {
        if mode == CompareMode::WhiteDiff {
            expected.skip(is_blank)?;
            got.skip(is_blank)?;
        }
        let (a, b) = (expected.peek()?, got.peek()?);
        if !a.is_some_and(is_space) && !b.is_some_and(is_space) {
            return Ok(None);
        }
        if a == b {
            let same =
                expected.buffered().iter().zip(got.buffered()).take_while(|&(a, b)| a == b && is_space(*a)).count();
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
            (None, _) | (_, None) => return compare_whitespace(CompareMode::Tokens, expected, got),
            _ => return Ok(Some(offsets)),
        }
    }
}

/// For the modes in which both texts must have the same number of lines.
fn compare_whitespace_by_line<R: Read>(
    mode: CompareMode,
    expected: &mut Cursor<R>,
    got: &mut Cursor<R>,
) -> io::Result<Option<Offsets>> {
    let next_that_counts = |text: &mut Cursor<R>| match mode {
        CompareMode::TokensByLine => text.skip(is_blank),
        _ => text.skip_cr_of_line_end(),
    };
    loop {
        let (a, b) = (next_that_counts(expected)?, next_that_counts(got)?);
        let offsets = (expected.offset(), got.offset());
        // A last line that has only blanks is a line too.
        let has_one_more_line = (a, b) == (None, None) && (expected.previous() == b'\n') != (got.previous() == b'\n');
        if !a.is_some_and(is_space) && !b.is_some_and(is_space) {
            return Ok(has_one_more_line.then_some(offsets));
        }
        let (ended, longer) = match (a, b) {
            _ if a == b => {
                expected.advance(1);
                got.advance(1);
                continue;
            }
            (None, Some(b'\n')) => (&*expected, &mut *got),
            (Some(b'\n'), None) => (&*got, &mut *expected),
            _ => return Ok(Some(offsets)),
        };
        longer.advance(1);
        let lacks_only_line_end = ended.previous() != b'\n' && longer.peek()?.is_none();
        return Ok((!lacks_only_line_end).then_some(offsets));
    }
}

fn compare_token<R: Read>(
    rule: &Comparison,
    expected: &mut Cursor<R>,
    got: &mut Cursor<R>,
) -> io::Result<Option<Offsets>> {
    let mut is_first_chunk = true;
    loop {
        let offsets = (expected.offset(), got.offset());
        let (a, b) = (expected.token_chunk()?, got.token_chunk()?);
        let matches = if is_first_chunk { tokens_match(rule, a, b) } else { token::same_text(rule, a, b) };
        if !matches {
            let same = a.iter().zip(b).take_while(|&(&a, &b)| token::same_text(rule, &[a], &[b])).count();
            let depth = if is_first_chunk && same <= SHORT_TOKEN { 0 } else { same as u64 };
            return Ok(Some((offsets.0 + depth, offsets.1 + depth)));
        }
        let (i, j) = (a.len(), b.len());
        expected.advance(i);
        got.advance(j);
        if i < CHUNK_SIZE {
            return Ok(None);
        }
        is_first_chunk = false;
    }
}

/// The length of each text's prefix that matches without parsing numbers. It starts and ends outside any token.
fn matching_prefix(rule: &Comparison, a: &[u8], b: &[u8]) -> (usize, usize) {
    let (i, j) = match rule.mode {
        CompareMode::Exact | CompareMode::WholeLines | CompareMode::TokensByLine | CompareMode::WhiteDiff => {
            matching_prefix_with(a, b, |_, _| None)
        }
        CompareMode::Lines => matching_prefix_with(a, b, |i, j| {
            let (i, j) = (skip(a, i, is_blank)?, skip(b, j, is_blank)?);
            (a[i] == b'\n' && b[j] == b'\n').then_some((i + 1, j + 1))
        }),
        CompareMode::Tokens => matching_prefix_with(a, b, |i, j| {
            let spaces = (is_space(*a.get(i)?), is_space(*b.get(j)?));
            let (next_i, next_j) = match spaces {
                (true, true) => (skip(a, i + 1, is_space)?, skip(b, j + 1, is_space)?),
                (false, false) if rule.ignore_case && a[i].eq_ignore_ascii_case(&b[j]) => (i + 1, j + 1),
                _ if spaces.0 != spaces.1 && i > 0 && is_space(a[i - 1]) => {
                    (skip(a, i, is_space)?, skip(b, j, is_space)?)
                }
                _ => return None,
            };
            // Texts that are still aligned are likely to stay aligned, as when a space replaces every line end.
            let aligned = next_i - i == next_j - j;
            let equivalent = if aligned { equivalent_blocks(&a[next_i..], &b[next_j..], rule.ignore_case) } else { 0 };
            Some((next_i + equivalent, next_j + equivalent))
        }),
    };
    let partial_token = a[..i].iter().rev().take_while(|&&byte| !is_space(byte)).count();
    // Whether a CR belongs to a line end depends on the byte after it.
    let undecided_cr = usize::from(rule.mode == CompareMode::WholeLines && a[..i - partial_token].ends_with(b"\r"));
    (i - partial_token - undecided_cr, j - partial_token - undecided_cr)
}

/// Skips equal bytes for as long as `skip_difference` can skip the difference that follows them.
fn matching_prefix_with(
    a: &[u8],
    b: &[u8],
    skip_difference: impl Fn(usize, usize) -> Option<(usize, usize)>,
) -> (usize, usize) {
    let (mut i, mut j) = (0, 0);
    loop {
        let same = common_prefix(&a[i..], &b[j..]);
        match skip_difference(i + same, j + same) {
            Some(next) => (i, j) = next,
            None => return (i + same, j + same),
        }
    }
}

/// The length of the whole blocks that differ only in the kind of whitespace, and perhaps in letter case.
#[inline(never)]
fn equivalent_blocks(a: &[u8], b: &[u8], ignore_case: bool) -> usize {
    let case_bit = u8::from(ignore_case) << 5;
    let equivalent = |x: u8, y: u8| {
        (x == y) | (is_space(x) & is_space(y)) | ((x ^ y == case_bit) & ((x | 32).wrapping_sub(b'a') < 26))
    };
    let blocks = a.as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0);
    32 * blocks.take_while(|(x, y)| x.iter().zip(*y).fold(true, |all, (&x, &y)| all & equivalent(x, y))).count()
}

#[inline(always)]
fn skip(text: &[u8], mut at: usize, skippable: impl Fn(u8) -> bool) -> Option<usize> {
    while skippable(*text.get(at)?) {
        at += 1;
    }
    Some(at)
}

/// A short prefix takes one or two machine words to compare, with no branch that depends on its length.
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
