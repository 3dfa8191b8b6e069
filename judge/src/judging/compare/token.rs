//! What a token is, and when two tokens have the same text.

use crate::model::Comparison;

/// A token of at least this many bytes is never a number, and is compared in chunks.
pub const CHUNK_SIZE: usize = 4096;

/// Space, tab, line feed, vertical tab, form feed and carriage return.
pub fn is_space(byte: u8) -> bool {
    (byte == b' ') | (byte.wrapping_sub(b'\t') < 5)
}

/// Whitespace within a line.
pub fn is_blank(byte: u8) -> bool {
    is_space(byte) & (byte != b'\n')
}

pub fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

pub fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty())
}

/// The length of the token that `text` starts with.
pub fn length(text: &[u8]) -> usize {
    // The fold has no early exit, so it becomes vector instructions.
    let has_no_space = |block: &&[u8; 16]| !block.iter().fold(false, |found, &byte| found | is_space(byte));
    let skipped = 16 * text.as_chunks().0.iter().take_while(has_no_space).count();
    skipped + text[skipped..].iter().take_while(|&&byte| !is_space(byte)).count()
}

/// A finite decimal number. `inf`, `nan` and hexadecimal are words.
pub fn number(token: &[u8]) -> Option<f64> {
    let value: f64 = str::from_utf8(token).ok().filter(|text| text.len() < CHUNK_SIZE)?.parse().ok()?;
    value.is_finite().then_some(value)
}

/// Whether a number is written with no point and no exponent.
pub fn is_integer(number: &[u8]) -> bool {
    number.iter().all(|byte| byte.is_ascii_digit() || b"+-".contains(byte))
}

pub fn same_text(rule: &Comparison, expected: &[u8], got: &[u8]) -> bool {
    if rule.ignore_case { expected.eq_ignore_ascii_case(got) } else { expected == got }
}
