//! Lines up two short sequences, of lines or of tokens.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::ops::Range;

/// A stretch of both sequences that agrees item by item, or does not agree.
#[derive(Clone, Debug)]
pub struct Stretch {
    pub same: bool,
    pub expected: Range<usize>,
    pub got: Range<usize>,
}

/// Pairs items by position, unless insertions and deletions explain the texts in fewer changes.
///
/// With `cut`, the sequences are only the starts of longer ones, so what one has beyond the other's end is left out.
pub fn align(expected: &[&[u8]], got: &[&[u8]], cut: bool, agree: impl Fn(&[u8], &[u8]) -> bool) -> Vec<Stretch> {
    let pairs = expected.len().min(got.len());
    let in_place: Vec<bool> = (0..pairs).map(|at| agree(expected[at], got[at])).collect();
    let overhang = Stretch { same: false, expected: pairs..expected.len(), got: pairs..got.len() };
    let by_position =
        in_place.iter().enumerate().map(|(at, &same)| Stretch { same, expected: at..at + 1, got: at..at + 1 });

    // Agreement within a tolerance is not transitive, so each item of the output takes the name of one that it agrees with.
    let names: Vec<usize> =
        expected.iter().filter_map(|item| expected.iter().position(|other| other == item)).collect();
    let name = |at: usize| {
        let partner = in_place.get(at).is_some_and(|&same| same).then_some(at);
        partner.or_else(|| expected.iter().position(|item| agree(item, got[at]))).map_or(usize::MAX, |at| names[at])
    };
    let edits = capture_diff_slices(Algorithm::Myers, &names, &(0..got.len()).map(name).collect::<Vec<_>>());
    let by_edits = edits.iter().map(|edit| {
        let (tag, expected, got) = edit.as_tag_tuple();
        Stretch { same: tag == DiffTag::Equal, expected, got }
    });

    let (by_position, by_edits) = (merge(by_position.chain([overhang])), merge(by_edits));
    let cost = |all: &[Stretch]| all.iter().filter(|s| !s.same).map(|s| s.expected.len() + s.got.len()).sum::<usize>();
    let mut best = if cost(&by_edits) < cost(&by_position) { by_edits } else { by_position };
    if let Some(last) = best.last_mut().filter(|last| cut && pairs > 0 && !last.same) {
        let length = last.expected.len().min(last.got.len());
        (last.expected.end, last.got.end) = (last.expected.start + length, last.got.start + length);
    }
    merge(best)
}

/// Joins neighbours of the same kind and drops empty stretches.
pub fn merge(stretches: impl IntoIterator<Item = Stretch>) -> Vec<Stretch> {
    let mut merged: Vec<Stretch> = Vec::new();
    let (mut i, mut j) = (0, 0);
    for Stretch { same, expected, got } in stretches {
        let (expected, got) = (i..i + expected.len(), j..j + got.len());
        (i, j) = (expected.end, got.end);
        match merged.last_mut() {
            _ if expected.is_empty() && got.is_empty() => {}
            Some(last) if last.same == same => (last.expected.end, last.got.end) = (i, j),
            _ => merged.push(Stretch { same, expected, got }),
        }
    }
    merged
}
