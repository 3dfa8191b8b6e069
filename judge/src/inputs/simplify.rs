//! The ways to make an input simpler. Each pass lists candidates, largest change first, and builds each one lazily.

use super::guess;
use super::layout::{Layout, Number};
use super::list::{Labels, List};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

pub type Candidate<'a> = Box<dyn Fn() -> Vec<u8> + 'a>;
type Candidates<'a> = Box<dyn Iterator<Item = Candidate<'a>> + 'a>;

#[derive(Clone, Copy, Debug)]
pub enum Pass {
    /// Removes about this many bytes, a power of two, from one list.
    Remove(usize),
    DropVertices,
    LowerGroups,
    LowerEqualNumbers,
    LowerEqualLetters,
    LowerNumbers,
    LowerLetters,
}

impl Pass {
    pub const VALUES: [Self; 6] = [
        Self::DropVertices,
        Self::LowerGroups,
        Self::LowerEqualNumbers,
        Self::LowerEqualLetters,
        Self::LowerNumbers,
        Self::LowerLetters,
    ];

    pub fn removals(bytes: usize) -> impl Iterator<Item = Self> {
        (0..=bytes.next_power_of_two().ilog2()).rev().map(|power| Self::Remove(1 << power))
    }

    pub fn candidates<'a>(self, layout: &'a Layout) -> Candidates<'a> {
        match self {
            Self::Remove(bytes) => {
                Box::new(guess::lists(layout).into_iter().flat_map(move |list| remove(layout, list, bytes)))
            }
            Self::DropVertices => Box::new(guess::lists(layout).into_iter().filter_map(move |list| {
                let Labels::Graph(graph) = list.labels else { return None };
                Some(candidate(move || layout.spliced(graph.contract(layout, 0..0))))
            })),
            Self::LowerGroups => Box::new(layout.number_groups().into_iter().flat_map(|all| lower_group(layout, all))),
            Self::LowerEqualNumbers => {
                let mut by_value: BTreeMap<i128, Vec<&Number>> = BTreeMap::new();
                for number in layout.numbers() {
                    by_value.entry(number.value).or_default().push(number);
                }
                Box::new(by_value.into_values().filter(|equal| equal.len() > 1).flat_map(|equal| lower(layout, equal)))
            }
            Self::LowerNumbers => Box::new(layout.numbers().flat_map(|number| lower(layout, vec![number]))),
            Self::LowerEqualLetters => Box::new(lower_equal_letters(layout.text)),
            Self::LowerLetters => Box::new(lower_letters(layout)),
        }
    }
}

fn candidate<'a>(write: impl Fn() -> Vec<u8> + 'a) -> Candidate<'a> {
    Box::new(write)
}

fn remove<'a>(layout: &'a Layout, list: List, bytes: usize) -> impl Iterator<Item = Candidate<'a>> {
    let length = list.len();
    let items = bytes / (list.bytes() / length).next_power_of_two();
    let starts = if (1..=length).contains(&items) { 0..length } else { 0..0 };
    // Some items can only be removed with a neighbour, like a pair of brackets, so every pair is tried.
    let step = if items <= 2 { 1 } else { items };
    let list = Rc::new(list);
    starts.step_by(step).map(move |start| {
        let list = Rc::clone(&list);
        candidate(move || list.without(layout, start..length.min(start + items)))
    })
}

/// Moves equal numbers towards zero: all the way, then by half, a quarter and so on down to one.
fn lower<'a>(layout: &'a Layout, equal: Vec<&'a Number>) -> impl Iterator<Item = Candidate<'a>> {
    let value = equal[0].value;
    let steps = std::iter::successors(Some(value / 2), |step| Some(step / 2)).take_while(|&step| step != 0);
    let equal = Rc::new(equal);
    [0, 1, 2, value.abs()].into_iter().chain(steps.map(move |step| value - step)).map(move |target| {
        let equal = Rc::clone(&equal);
        candidate(move || layout.with_values(&equal, |_| target))
    })
}

/// Lowers many numbers at once. The candidates preserve their order to different degrees.
fn lower_group<'a>(layout: &'a Layout, group: Vec<&'a Number>) -> impl Iterator<Item = Candidate<'a>> {
    let changes: [fn(i128, &[i128]) -> i128; 6] = [
        |_, _| 0,
        |_, _| 1,
        |value, sorted| sorted.partition_point(|&other| other < value) as i128 + 1,
        |value, sorted| value - sorted[0] + 1,
        |value, _| value / 2,
        |value, _| value - value.signum(),
    ];
    let group = Rc::new(group);
    changes.into_iter().map(move |change| {
        let group = Rc::clone(&group);
        candidate(move || {
            let sorted = Vec::from_iter(group.iter().map(|number| number.value).collect::<BTreeSet<_>>());
            layout.with_values(&group, |value| change(value, &sorted))
        })
    })
}

fn first_letter(byte: u8) -> u8 {
    match byte {
        b'a'..=b'z' => b'a',
        b'A'..=b'Z' => b'A',
        other => other,
    }
}

/// Turns every copy of a letter into one of the first three, or into the first that is unused.
fn lower_equal_letters(text: &[u8]) -> impl Iterator<Item = Candidate<'_>> {
    let letters: BTreeSet<u8> = text.iter().copied().filter(u8::is_ascii_alphabetic).collect();
    letters.clone().into_iter().flat_map(move |letter| {
        let earlier = first_letter(letter)..letter;
        let unused = earlier.clone().find(|other| !letters.contains(other));
        earlier.take(3).chain(unused).map(move |target| {
            candidate(move || text.iter().map(|&byte| if byte == letter { target } else { byte }).collect())
        })
    })
}

/// Turns whole words, then single letters, into the first letter.
fn lower_letters<'a>(layout: &'a Layout) -> impl Iterator<Item = Candidate<'a>> {
    let singles = (0..layout.text.len()).map(|at| at..at + 1);
    let spans = layout.words().cloned().chain(singles);
    spans.filter(|span| layout.text[span.clone()].iter().any(u8::is_ascii_alphabetic)).map(move |span| {
        candidate(move || {
            let lowered = layout.text[span.clone()].iter().copied().map(first_letter).collect();
            layout.spliced(vec![(span.clone(), lowered)])
        })
    })
}
