//! The ways to make an input simpler. Each pass lists candidates, largest change first, and builds each one lazily.

use super::guide::Reading;
use super::lists::{List, WAYS_TO_REMOVE};
use super::numbers::Number;
use crate::inputs::spec::{ByteSet, VarId};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::rc::Rc;

/// Lists deeper than this are treated with those at this depth.
const MAX_DEPTH: usize = 2;

pub type Candidate<'a> = Box<dyn Fn() -> Option<Vec<u8>> + 'a>;
type Candidates<'a> = Box<dyn Iterator<Item = Candidate<'a>> + 'a>;

#[derive(Clone, Copy)]
pub enum Pass {
    /// Removes about one of so many parts from one list at this depth, in the reading with this index.
    Remove { reading: usize, depth: usize, parts: usize },
    /// Treats each reading in turn, since they differ in what belongs together.
    InEachReading(for<'a> fn(&'a Reading) -> Candidates<'a>),
    /// Treats the likeliest reading only, since all have the same numbers and letters.
    InFirstReading(for<'a> fn(&'a Reading) -> Candidates<'a>),
}

impl Pass {
    pub const VALUES: [Self; 6] = [
        Self::InEachReading(drop_unused_labels),
        Self::InEachReading(lower_groups),
        Self::InFirstReading(lower_equal_numbers),
        Self::InFirstReading(lower_equal_letters),
        Self::InFirstReading(lower_single_numbers),
        Self::InFirstReading(lower_letters),
    ];

    /// Whole tests go before their parts, and large parts before small ones.
    pub fn removals(readings: usize, bytes: usize) -> Vec<Self> {
        let places = (0..readings).flat_map(|reading| (0..=MAX_DEPTH).map(move |depth| (reading, depth)));
        let parts = (0..=bytes.next_power_of_two().ilog2()).map(|power| 1 << power);
        places
            .flat_map(|(reading, depth)| parts.clone().map(move |parts| Self::Remove { reading, depth, parts }))
            .collect()
    }

    pub fn candidates<'a>(self, readings: &'a [Reading]) -> Candidates<'a> {
        match self {
            Self::Remove { reading, depth, parts } => {
                Box::new(readings.get(reading).into_iter().flat_map(move |input| {
                    let lists = input.lists().into_iter().filter(move |list| list.depth.min(MAX_DEPTH) == depth);
                    lists.flat_map(move |list| remove_part(input, list, parts))
                }))
            }
            Self::InEachReading(pass) => Box::new(readings.iter().flat_map(pass)),
            Self::InFirstReading(pass) => Box::new(readings.iter().take(1).flat_map(pass)),
        }
    }
}

/// `first`, half of it, a quarter and so on, down to one.
fn halves(first: i128) -> impl Iterator<Item = i128> {
    std::iter::successors(Some(first), |step| Some(step / 2)).take_while(|&step| step != 0)
}

fn remove<'a>(input: &'a Reading, list: Rc<List>, items: Range<usize>) -> impl Iterator<Item = Candidate<'a>> {
    (0..WAYS_TO_REMOVE).map(move |way| {
        let (list, items) = (Rc::clone(&list), items.clone());
        Box::new(move || input.without(&list, items.clone(), way)) as Candidate
    })
}

fn remove_part<'a>(input: &'a Reading, list: List, parts: usize) -> impl Iterator<Item = Candidate<'a>> {
    let (length, items, list) = (list.length, list.length.next_power_of_two() / parts, Rc::new(list));
    // Some items can only be removed with a neighbour, like a pair of brackets, so every pair is tried.
    let starts = (0..if items == 0 { 0 } else { length }).step_by(if items <= 2 { 1 } else { items });
    let plain = starts.map(move |start| start..length.min(start + items));
    let rounded = input.removable(&list, items);
    let whole_parts = if rounded == items { 0 } else { length / rounded };
    let congruent = (0..whole_parts).map(move |part| part * rounded..(part + 1) * rounded);
    plain.chain(congruent).flat_map(move |items| remove(input, Rc::clone(&list), items))
}

/// Removing no item still drops the vertices that have no edge.
fn drop_unused_labels<'a>(input: &'a Reading) -> Candidates<'a> {
    Box::new(input.lists().into_iter().flat_map(|list| remove(input, Rc::new(list), 0..0)))
}

/// Moves equal numbers towards zero: all the way, then by half, a quarter and so on down to one.
fn lower<'a>(input: &'a Reading, equal: Vec<Number>) -> impl Iterator<Item = Candidate<'a>> {
    let Number { var, value, .. } = equal[0];
    let (unit, equal) = (input.spec.vars[var].kind.unit(), Rc::new(equal));
    let simplest = [0, unit, 2 * unit, input.ranges[var].clamp(0), value.abs()];
    let rounded = (1..=unit.ilog10()).rev().map(move |places| value - value % 10i128.pow(places));
    let whole_steps = halves(value / unit / 2).map(move |step| step * unit);
    let nearer = whole_steps.chain(halves(value.signum() * unit / 2)).map(move |step| value - step);
    simplest.into_iter().chain(rounded).chain(nearer).map(move |target| {
        let equal = Rc::clone(&equal);
        Box::new(move || Some(input.with_numbers(&equal, |_| target))) as Candidate
    })
}

fn lower_single_numbers<'a>(input: &'a Reading) -> Candidates<'a> {
    Box::new(input.all_numbers().into_iter().flat_map(|number| lower(input, vec![number])))
}

fn lower_equal_numbers<'a>(input: &'a Reading) -> Candidates<'a> {
    let equal_among = |numbers: Vec<Number>| {
        let mut by_value: BTreeMap<i128, Vec<Number>> = BTreeMap::new();
        for number in numbers {
            by_value.entry(number.value).or_default().push(number);
        }
        by_value.into_values().filter(|equal| equal.len() > 1)
    };
    // The uses of a member go together, without a count or a rank that happens to be equal to it.
    let groups = input.members().chain([input.all_numbers()]);
    Box::new(groups.flat_map(equal_among).flat_map(|equal| lower(input, equal)))
}

/// A change to all the numbers of a group. They keep their order to different degrees.
#[derive(Clone, Copy)]
enum Lowering {
    All(i128),
    /// Each becomes its rank, counted from this.
    Ranks(i128),
    Subtract(i128),
    Halve,
    TowardsZero(i128),
}

fn lower_groups<'a>(input: &'a Reading) -> Candidates<'a> {
    use Lowering::{All, Halve, Ranks, Subtract, TowardsZero};
    Box::new(input.number_groups().into_iter().flat_map(move |group| {
        let sorted = Vec::from_iter(group.iter().map(|number| number.value).collect::<BTreeSet<_>>());
        let (var, least) = (group[0].var, sorted[0]);
        let (simplest, one) = (input.ranges[var].clamp(0), input.spec.vars[var].kind.unit());
        let leaps = [All(0), All(one), All(simplest), Ranks(simplest), Ranks(1), Subtract(least - 1), Halve];
        // With steps of one alone, large values would take as many trials as they have units to lose.
        let nearest = sorted.iter().map(|value| value.abs()).filter(|&distance| distance > 0).min().unwrap_or(0);
        let shared = Rc::new((group, sorted));
        leaps.into_iter().chain(halves((nearest / 2).max(1)).map(TowardsZero)).map(move |lowering| {
            let shared = Rc::clone(&shared);
            Box::new(move || {
                let (group, sorted) = &*shared;
                Some(input.with_numbers(group, |&Number { value, .. }| match lowering {
                    All(target) => target,
                    Ranks(first) => first + sorted.partition_point(|&other| other < value) as i128,
                    Subtract(amount) => value - amount,
                    Halve => value / 2,
                    TowardsZero(step) => value - step * value.signum(),
                }))
            }) as Candidate
        })
    }))
}

/// `a` for a lower-case letter, `A` for a capital, and any other character itself.
fn first_of_its_kind(letter: u8) -> u8 {
    match letter {
        b'a'..=b'z' => b'a',
        b'A'..=b'Z' => b'A',
        other => other,
    }
}

/// Turns every copy of a letter into one of the first three, or into the first that is unused.
fn lower_equal_letters<'a>(input: &'a Reading) -> Candidates<'a> {
    let texts = move || input.vars().flat_map(move |var| input.texts(var).map(move |(row, text)| (var, row, text)));
    let used = ByteSet::of(texts().flat_map(|(_, _, text)| text).copied());
    Box::new(used.bytes().into_iter().flat_map(move |letter| {
        let earlier = first_of_its_kind(letter)..letter;
        let unused = earlier.clone().find(|&other| !used.contains(other));
        earlier.take(3).chain(unused).map(move |target| {
            let replaced =
                move |text: &[u8]| text.iter().map(|&own| if own == letter { target } else { own }).collect();
            Box::new(move || {
                Some(
                    input.edited(|values| {
                        texts().for_each(|(var, row, text)| values.set_text(var, row, replaced(text)))
                    }),
                )
            }) as Candidate
        })
    }))
}

/// Turns whole strings, then single letters, into the first letter of their kind or of their pattern.
fn lower_letters<'a>(input: &'a Reading) -> Candidates<'a> {
    let texts = input.vars().filter(|&var| input.spec.is_text(var));
    Box::new(texts.flat_map(move |var| {
        let first = input.alphabet(var).and_then(|letters| letters.first().copied());
        let whole = input.texts(var).map(|(row, text)| (row, 0..text.len()));
        let singles = input.texts(var).flat_map(|(row, text)| (0..text.len()).map(move |at| (row, at..at + 1)));
        whole.chain(singles).flat_map(move |(row, span)| {
            [first, None].map(|target| {
                Box::new({
                    let span = span.clone();
                    move || with_letters(input, var, row, span.clone(), target)
                }) as Candidate
            })
        })
    }))
}

/// The input with `target` in this part of a string, or else with the first letter of each kind. `None` if that is so.
fn with_letters(input: &Reading, var: VarId, row: usize, span: Range<usize>, target: Option<u8>) -> Option<Vec<u8>> {
    let (old, lowered) = (input.values.text(var, row), |&letter: &u8| target.unwrap_or(first_of_its_kind(letter)));
    let new = Some(Vec::from_iter(old[span.clone()].iter().map(lowered))).filter(|new| *new != old[span.clone()])?;
    Some(input.edited(|values| values.set_text(var, row, [&old[..span.start], &new, &old[span.end..]].concat())))
}
