//! Finds the letters that no installed font has, which a browser prints as boxes.

use crate::exec::compile::which;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::process::Command;

/// Formulas use these for their italic and bold letters, which a browser can also draw from the plain ones.
const MATHEMATICAL: [RangeInclusive<char>; 2] = ['\u{2100}'..='\u{214f}', '\u{1d400}'..='\u{1d7ff}'];

/// Empty where there is no `fc-list` to ask, as on macOS, which comes with fonts for the usual scripts.
pub fn letters_without_font(page: &str) -> BTreeSet<char> {
    let is_letter = |c: &char| !c.is_ascii() && c.is_alphabetic() && !MATHEMATICAL.iter().any(|it| it.contains(c));
    let mut letters: BTreeSet<char> = page.chars().filter(is_letter).collect();
    let tool = which("fc-list").filter(|_| !letters.is_empty());
    let listing = tool.and_then(|tool| Command::new(tool).args(["--format", "%{charset} "]).output().ok());
    let Some(listing) = listing.filter(|listing| listing.status.success()) else { return BTreeSet::new() };
    for covered in String::from_utf8_lossy(&listing.stdout).split_whitespace().filter_map(parse_range) {
        letters.extract_if(covered, |_| true).for_each(drop);
    }
    letters
}

/// Reads `20-7e` or `a0`.
fn parse_range(text: &str) -> Option<RangeInclusive<char>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let [first, last] = [first, last].map(|digits| char::from_u32(u32::from_str_radix(digits, 16).ok()?));
    Some(first?..=last?).filter(|range| !range.is_empty())
}
