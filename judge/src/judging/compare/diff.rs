//! The diff of the windows around a mismatch. What the rule tolerates is never marked.

use super::align::{Stretch, align, merge};
use super::window::{Line, Window, shared_ends};
use super::{Mismatch, scan, token};
use crate::model::{Comparison, Diff, Side};
use std::io::{self, Read, Seek};
use std::ops::Range;

/// The most lines of each side in one run of changes.
const RUN_LINES: usize = 4;
/// No new run of changes starts after this many lines.
const ENOUGH_LINES: usize = 7;
/// The most items of each side that are lined up.
const ITEMS: usize = 100;
/// In a longer token only the part that differs is marked.
const SHORT_TOKEN: usize = 12;

pub fn diff<R: Read + Seek>(rule: &Comparison, at: &Mismatch, expected: &mut R, got: &mut R) -> io::Result<Diff> {
    let mut a = Window::read(rule.mode, &at.expected, expected)?;
    let mut b = Window::read(rule.mode, &at.got, got)?;
    let cut = a.cut || b.cut;
    let mut diff = Diff { lines: b.before.iter().map(|line| line.show(Side::Both)).collect(), clipped: cut };
    let stretches = align_lines(rule, &a, &b);
    for (index, stretch) in stretches.iter().enumerate() {
        let open = cut && index + 1 == stretches.len();
        let (old, new) = (&mut a.lines[stretch.expected.clone()], &mut b.lines[stretch.got.clone()]);
        if stretch.same {
            diff.lines.extend(new.iter().take(2).map(|line| line.show(Side::Both)));
            if new.len() > 2 || diff.lines.len() >= ENOUGH_LINES {
                diff.clipped |= new.len() > 2 || index + 1 < stretches.len();
                break;
            }
            continue;
        }
        let paired = mark_run(rule, old, new, open);
        if index > 0 && old.iter().chain(&*new).all(|line| line.marks.is_empty()) {
            diff.clipped = true;
            break;
        }
        for (side, lines) in [(Side::Expected, &*old), (Side::Got, &*new)] {
            let telling = lines.iter().enumerate().filter(|(at, line)| paired || *at == 0 || !line.marks.is_empty());
            diff.lines.extend(telling.take(RUN_LINES).map(|(_, line)| line.show(side)));
        }
        if old.len().max(new.len()) > RUN_LINES {
            diff.clipped = true;
            break;
        }
    }
    Ok(diff)
}

fn align_lines(rule: &Comparison, a: &Window, b: &Window) -> Vec<Stretch> {
    // Lines that have agreed up to the mismatch belong together, whatever follows.
    let mid_line = a.starts_mid_line() || b.starts_mid_line();
    let first = |window: &Window| usize::from(mid_line).min(window.lines.len());
    let pair = Stretch { same: false, expected: 0..first(a), got: 0..first(b) };
    let [old, new] = [a, b].map(|window| window.lines[first(window)..].iter().map(Line::rest).collect::<Vec<_>>());
    // When one text ends here, all that the other has is too much, wherever its window ends.
    let cut = a.cut && old.len() <= new.len() || b.cut && new.len() <= old.len();
    let rest = align(&old, &new, cut, |old, new| scan::texts_agree(rule, old, new));
    merge([pair].into_iter().chain(rest))
}

/// Marks a run of changed lines, and tells whether they were taken in pairs.
fn mark_run(rule: &Comparison, old: &mut [Line], new: &mut [Line], open: bool) -> bool {
    let count = |line: &Line| line.items(rule.mode).take(ITEMS).count();
    let paired = old.len() == new.len() && old.iter().zip(&*new).all(|(old, new)| count(old) == count(new));
    if paired {
        old.chunks_mut(1).zip(new.chunks_mut(1)).take(RUN_LINES).for_each(|(old, new)| mark(rule, old, new, false));
    } else {
        mark(rule, old, new, open);
    }
    paired
}

fn mark(rule: &Comparison, old: &mut [Line], new: &mut [Line], open: bool) {
    let items = |lines: &[Line]| -> Vec<(usize, Range<usize>)> {
        let all = lines.iter().enumerate().flat_map(|(at, line)| line.items(rule.mode).map(move |item| (at, item)));
        all.take(ITEMS).collect()
    };
    let (mut a, mut b) = (items(old), items(new));
    let cut = open || a.len().max(b.len()) == ITEMS || old.iter().chain(&*new).any(|line| line.cut);
    let x: Vec<_> = a.iter().map(|(at, item)| old[*at].part(item)).collect();
    let y: Vec<_> = b.iter().map(|(at, item)| new[*at].part(item)).collect();
    let mut changes = align(&x, &y, cut, |x, y| token::agree(rule, x, y));
    changes.retain(|stretch| !stretch.same);
    for change in changes.iter().filter(|change| change.expected.len() == change.got.len()) {
        for (i, j) in change.expected.clone().zip(change.got.clone()) {
            if x[i].len().min(y[j].len()) > SHORT_TOKEN {
                let (start, end) = shared_ends(x[i], y[j]);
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
