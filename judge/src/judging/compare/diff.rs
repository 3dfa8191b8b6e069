//! The diff of the windows around a mismatch. Differences that the rule allows are never marked.

use super::align::{Segment, align, merge};
use super::window::{Line, Window, common_prefix_and_suffix};
use super::{Mismatch, scan};
use crate::model::{Comparison, Diff, Side};
use std::io::{self, Read, Seek};
use std::ops::Range;

/// The maximum number of lines shown from each side in one run of changes.
const MAX_RUN_LINES: usize = 4;
/// No new run of changes starts after this many lines.
const TARGET_LINES: usize = 7;
/// The maximum number of items from each side to align.
const MAX_ITEMS: usize = 100;
/// In a longer token only the part that differs is marked.
const SHORT_TOKEN: usize = 12;

pub fn diff<R: Read + Seek>(rule: &Comparison, at: &Mismatch, expected: &mut R, got: &mut R) -> io::Result<Diff> {
    let mut a = Window::read(rule.mode, &at.expected, expected)?;
    let mut b = Window::read(rule.mode, &at.got, got)?;
    let truncated = a.truncated || b.truncated;
    let mut diff = Diff { lines: b.before.iter().map(|line| line.show(Side::Both)).collect(), clipped: truncated };
    let segments = align_lines(rule, &a, &b);
    for (index, segment) in segments.iter().enumerate() {
        let open_ended = truncated && index + 1 == segments.len();
        let (old, new) = (&mut a.lines[segment.expected.clone()], &mut b.lines[segment.got.clone()]);
        if segment.same {
            diff.lines.extend(new.iter().take(2).map(|line| line.show(Side::Both)));
            if new.len() > 2 || diff.lines.len() >= TARGET_LINES {
                diff.clipped |= new.len() > 2 || index + 1 < segments.len();
                break;
            }
            continue;
        }
        let paired = mark_run(rule, old, new, open_ended);
        if index > 0 && old.iter().chain(&*new).all(|line| line.marks.is_empty()) {
            diff.clipped = true;
            break;
        }
        for (side, lines) in [(Side::Expected, &*old), (Side::Got, &*new)] {
            let relevant = lines.iter().enumerate().filter(|(at, line)| paired || *at == 0 || !line.marks.is_empty());
            diff.lines.extend(relevant.take(MAX_RUN_LINES).map(|(_, line)| line.show(side)));
        }
        if old.len().max(new.len()) > MAX_RUN_LINES {
            diff.clipped = true;
            break;
        }
    }
    Ok(diff)
}

fn align_lines(rule: &Comparison, a: &Window, b: &Window) -> Vec<Segment> {
    // Lines that match up to the mismatch are always paired, whatever follows.
    let mid_line = a.starts_mid_line() || b.starts_mid_line();
    let first = |window: &Window| usize::from(mid_line).min(window.lines.len());
    let pair = Segment { same: false, expected: 0..first(a), got: 0..first(b) };
    let [old, new] = [a, b].map(|window| window.lines[first(window)..].iter().map(Line::rest).collect::<Vec<_>>());
    // If one text ends here, the rest of the other is all extra, wherever its window ends.
    let truncated = a.truncated && old.len() <= new.len() || b.truncated && new.len() <= old.len();
    let rest = align(&old, &new, truncated, |old, new| scan::texts_match(rule, old, new));
    merge([pair].into_iter().chain(rest))
}

/// Marks a run of changed lines, and returns whether they were compared in pairs.
fn mark_run(rule: &Comparison, old: &mut [Line], new: &mut [Line], open_ended: bool) -> bool {
    let count = |line: &Line| line.items(rule.mode).take(MAX_ITEMS).count();
    let paired = old.len() == new.len() && old.iter().zip(&*new).all(|(old, new)| count(old) == count(new));
    if paired {
        old.chunks_mut(1).zip(new.chunks_mut(1)).take(MAX_RUN_LINES).for_each(|(old, new)| mark(rule, old, new, false));
    } else {
        mark(rule, old, new, open_ended);
    }
    paired
}

fn mark(rule: &Comparison, old: &mut [Line], new: &mut [Line], open_ended: bool) {
    let items = |lines: &[Line]| -> Vec<(usize, Range<usize>)> {
        let all = lines.iter().enumerate().flat_map(|(at, line)| line.items(rule.mode).map(move |item| (at, item)));
        all.take(MAX_ITEMS).collect()
    };
    let (mut a, mut b) = (items(old), items(new));
    let truncated =
        open_ended || a.len().max(b.len()) == MAX_ITEMS || old.iter().chain(&*new).any(|line| line.truncated);
    let x: Vec<_> = a.iter().map(|(at, item)| old[*at].part(item)).collect();
    let y: Vec<_> = b.iter().map(|(at, item)| new[*at].part(item)).collect();
    let mut changes = align(&x, &y, truncated, |x, y| scan::tokens_match(rule, x, y));
    changes.retain(|segment| !segment.same);
    for change in changes.iter().filter(|change| change.expected.len() == change.got.len()) {
        for (i, j) in change.expected.clone().zip(change.got.clone()) {
            if x[i].len().min(y[j].len()) > SHORT_TOKEN {
                let (start, end) = common_prefix_and_suffix(x[i], y[j]);
                for item in [&mut a[i].1, &mut b[j].1] {
                    *item = item.start + start..item.end - end;
                }
            }
        }
    }
    for change in changes {
        a[change.expected].iter().for_each(|(at, item)| old[*at].marks.push(item.clone()));
        b[change.got].iter().for_each(|(at, item)| new[*at].marks.push(item.clone()));
    }
}
