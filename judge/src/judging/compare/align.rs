//! Aligns two short sequences of lines or tokens.

use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::ops::Range;

/// A range of both sequences in which either all items match or none do.
#[derive(Clone, Debug)]
pub struct Segment {
    pub same: bool,
    pub expected: Range<usize>,
    pub got: Range<usize>,
}

/// Pairs items by position, unless insertions and deletions explain the texts in fewer changes.
///
/// If `truncated`, the sequences are prefixes of longer ones, so items beyond the end of the shorter one are omitted.
pub fn align(
    expected: &[&[u8]],
    got: &[&[u8]],
    truncated: bool,
    matches: impl Fn(&[u8], &[u8]) -> bool,
) -> Vec<Segment> {
    let pairs = expected.len().min(got.len());
    let matches_in_place: Vec<bool> = (0..pairs).map(|at| matches(expected[at], got[at])).collect();
    let unpaired = Segment { same: false, expected: pairs..expected.len(), got: pairs..got.len() };
    let by_position =
        matches_in_place.iter().enumerate().map(|(at, &same)| Segment { same, expected: at..at + 1, got: at..at + 1 });

    // Matching within a tolerance is not transitive, so each output item gets the ID of an expected item that it
    // matches.
    let expected_ids: Vec<usize> =
        expected.iter().filter_map(|item| expected.iter().position(|other| other == item)).collect();
    let got_id = |at: usize| {
        let partner = matches_in_place.get(at).is_some_and(|&same| same).then_some(at);
        partner
            .or_else(|| expected.iter().position(|item| matches(item, got[at])))
            .map_or(usize::MAX, |at| expected_ids[at])
    };
    let edits = capture_diff_slices(Algorithm::Myers, &expected_ids, &(0..got.len()).map(got_id).collect::<Vec<_>>());
    let by_edits = edits.iter().map(|edit| {
        let (tag, expected, got) = edit.as_tag_tuple();
        Segment { same: tag == DiffTag::Equal, expected, got }
    });

    let (by_position, by_edits) = (merge(by_position.chain([unpaired])), merge(by_edits));
    let cost = |all: &[Segment]| all.iter().filter(|s| !s.same).map(|s| s.expected.len() + s.got.len()).sum::<usize>();
    let mut best = if cost(&by_edits) < cost(&by_position) { by_edits } else { by_position };
    if let Some(last) = best.last_mut().filter(|last| truncated && pairs > 0 && !last.same) {
        let length = last.expected.len().min(last.got.len());
        (last.expected.end, last.got.end) = (last.expected.start + length, last.got.start + length);
    }
    merge(best)
}

/// Joins adjacent segments of the same kind and drops empty ones.
pub fn merge(segments: impl IntoIterator<Item = Segment>) -> Vec<Segment> {
    let mut merged: Vec<Segment> = Vec::new();
    let (mut i, mut j) = (0, 0);
    for Segment { same, expected, got } in segments {
        let (expected, got) = (i..i + expected.len(), j..j + got.len());
        (i, j) = (expected.end, got.end);
        match merged.last_mut() {
            _ if expected.is_empty() && got.is_empty() => {}
            Some(last) if last.same == same => (last.expected.end, last.got.end) = (i, j),
            _ => merged.push(Segment { same, expected, got }),
        }
    }
    merged
}
