//! The ways to make an input simpler. Each pass lists candidates, largest change first, and builds each one lazily.

use super::spec::{ByteSet, Kind, Rule, VarId};
use super::structure::{Labels, List, Parsed};
use super::tokens::{Number, Tokens};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

/// Lists deeper than this are treated with those at this depth.
const MAX_DEPTH: usize = 2;

pub type Candidate<'a> = Box<dyn Fn() -> Option<Vec<u8>> + 'a>;
type Candidates<'a> = Box<dyn Iterator<Item = Candidate<'a>> + 'a>;

#[derive(Clone, Copy, Debug)]
pub enum Pass {
    /// Removes about one of so many parts from one list at this depth. `structure` is an index in the parsed inputs.
    Remove {
        structure: usize,
        depth: usize,
        parts: usize,
    },
    DropVertices,
    LowerColumns,
    LowerGroups,
    LowerEqualNumbers,
    LowerEqualLetters,
    LowerNumbers,
    LowerLetters,
    LowerStrings,
}

impl Pass {
    pub const VALUES: [Self; 8] = [
        Self::DropVertices,
        Self::LowerColumns,
        Self::LowerGroups,
        Self::LowerEqualNumbers,
        Self::LowerEqualLetters,
        Self::LowerNumbers,
        Self::LowerLetters,
        Self::LowerStrings,
    ];

    /// Whole tests go before their parts, and large parts before small ones.
    pub fn removals(structures: usize, bytes: usize) -> impl Iterator<Item = Self> {
        let places = (0..structures).flat_map(|structure| (0..=MAX_DEPTH).map(move |depth| (structure, depth)));
        places.flat_map(move |(structure, depth)| {
            (0..=bytes.next_power_of_two().ilog2()).map(move |power| Self::Remove {
                structure,
                depth,
                parts: 1 << power,
            })
        })
    }

    /// Numbers inside words, such as the 12 of `B12`, are no parsed values, so some passes edit the tokens.
    pub fn candidates<'a>(self, tokens: &'a Tokens, inputs: &'a [Parsed]) -> Candidates<'a> {
        match self {
            Self::Remove { structure, depth, parts } => {
                Box::new(inputs.get(structure).into_iter().flat_map(move |input| {
                    let lists = input.lists().into_iter().filter(move |list| list.depth.min(MAX_DEPTH) == depth);
                    lists.flat_map(move |list| remove(input, list, parts))
                }))
            }
            Self::DropVertices => Box::new(inputs.iter().flat_map(|input| {
                let lists = input.lists().into_iter();
                lists.map(move |list| Box::new(move || input.without(&list, 0..0, Labels::Contracted)) as Candidate)
            })),
            Self::LowerColumns => {
                Box::new(inputs.iter().take(1).flat_map(|input| {
                    (0..input.structure.spec.vars.len()).flat_map(move |var| lower_column(input, var))
                }))
            }
            Self::LowerStrings => {
                Box::new(inputs.iter().take(1).flat_map(|input| {
                    (0..input.structure.spec.vars.len()).flat_map(move |var| lower_strings(input, var))
                }))
            }
            Self::LowerGroups => Box::new(tokens.number_groups().into_iter().flat_map(|all| lower_group(tokens, all))),
            Self::LowerEqualNumbers => {
                let mut by_value: BTreeMap<i128, Vec<&Number>> = BTreeMap::new();
                for number in tokens.numbers() {
                    by_value.entry(number.value).or_default().push(number);
                }
                Box::new(by_value.into_values().filter(|equal| equal.len() > 1).flat_map(|equal| lower(tokens, equal)))
            }
            Self::LowerNumbers => Box::new(tokens.numbers().flat_map(|number| lower(tokens, vec![number]))),
            Self::LowerEqualLetters => Box::new(lower_equal_letters(tokens.text)),
            Self::LowerLetters => Box::new(lower_letters(tokens)),
        }
    }
}

fn candidate<'a>(write: impl Fn() -> Vec<u8> + 'a) -> Candidate<'a> {
    Box::new(move || Some(write()))
}

fn remove<'a>(input: &'a Parsed, list: List, parts: usize) -> impl Iterator<Item = Candidate<'a>> {
    let (length, ways) = (list.length, input.ways_to_relabel(&list));
    let items = length.next_power_of_two() / parts;
    // Some items can only be removed with a neighbour, like a pair of brackets, so every pair is tried.
    let starts = (0..if items == 0 { 0 } else { length }).step_by(if items <= 2 { 1 } else { items });
    let list = Rc::new(list);
    starts.flat_map(move |start| ways.clone().into_iter().map(move |way| (start, way))).map(move |(start, way)| {
        let list = Rc::clone(&list);
        Box::new(move || input.without(&list, start..length.min(start + items), way)) as Candidate
    })
}

/// Gives all values of a name the simplest that its bounds allow, or the simplest in the same order.
fn lower_column<'a>(input: &'a Parsed, var: VarId) -> impl Iterator<Item = Candidate<'a>> {
    let (spec, simplest) = (&input.structure.spec, input.structure.ranges[var].clamp(0));
    let is_value = matches!(spec.vars[var].kind, Kind::Number { .. }) && !spec.is_size(var);
    [0, 1].into_iter().filter(move |_| is_value).map(move |step| {
        candidate(move || {
            let sorted = Vec::from_iter(input.values.column(var).map(|(_, value)| value).collect::<BTreeSet<_>>());
            let mut values = input.values.clone();
            for (row, value) in input.values.column(var) {
                values.set(var, row, Some(simplest + step * sorted.partition_point(|&other| other < value) as i128));
            }
            input.write(&values)
        })
    })
}

/// Turns whole strings, then single letters, into the first letter of their pattern.
fn lower_strings<'a>(input: &'a Parsed, var: VarId) -> impl Iterator<Item = Candidate<'a>> {
    let letters = input.structure.spec.constraints.iter().filter_map(|it| match &it.rule {
        Rule::Matches(own, pattern) if *own == var => pattern.alphabet(),
        _ => None,
    });
    let first = letters.reduce(|a, b| ByteSet(a.0 & b.0)).and_then(|set| set.bytes().first().copied());
    first.into_iter().flat_map(move |first| {
        let rows = input.values.column(var).map(|(row, length)| (row, length as usize));
        let singles = rows.clone().flat_map(|(row, length)| (0..length).map(move |at| (row, at..at + 1)));
        rows.map(|(row, length)| (row, 0..length)).chain(singles).map(move |(row, span)| {
            candidate(move || {
                let (mut values, mut text) = (input.values.clone(), input.values.text(var, row).to_vec());
                text[span.clone()].fill(first);
                values.set_text(var, row, text);
                input.write(&values)
            })
        })
    })
}

/// Moves equal numbers towards zero: all the way, then by half, a quarter and so on down to one.
fn lower<'a>(tokens: &'a Tokens, equal: Vec<&'a Number>) -> impl Iterator<Item = Candidate<'a>> {
    let value = equal[0].value;
    let steps = std::iter::successors(Some(value / 2), |step| Some(step / 2)).take_while(|&step| step != 0);
    let equal = Rc::new(equal);
    [0, 1, 2, value.abs()].into_iter().chain(steps.map(move |step| value - step)).map(move |target| {
        let equal = Rc::clone(&equal);
        candidate(move || tokens.with_values(&equal, |_| target))
    })
}

/// Lowers many numbers at once. The candidates preserve their order to different degrees.
fn lower_group<'a>(tokens: &'a Tokens, group: Vec<&'a Number>) -> impl Iterator<Item = Candidate<'a>> {
    let changes: [fn(i128, &[i128]) -> i128; 5] = [
        |_, _| 0,
        |_, _| 1,
        |value, sorted| sorted.partition_point(|&other| other < value) as i128 + 1,
        |value, sorted| value - sorted[0] + 1,
        |value, _| value / 2,
    ];
    // With steps of one alone, large values would take as many trials as they have units to lose.
    let least = group.iter().map(|number| number.value.abs()).filter(|&it| it > 0).min().unwrap_or(0);
    let steps = std::iter::successors(Some((least / 2).max(1)), |step| Some(step / 2)).take_while(|&step| step > 0);
    let (group, shifted) = (Rc::new(group.clone()), Rc::new(group));
    let shifts = steps.map(move |step| {
        let group = Rc::clone(&shifted);
        candidate(move || tokens.with_values(&group, |value| value - step * value.signum()))
    });
    let changes = changes.into_iter().map(move |change| {
        let group = Rc::clone(&group);
        candidate(move || {
            let sorted = Vec::from_iter(group.iter().map(|number| number.value).collect::<BTreeSet<_>>());
            tokens.with_values(&group, |value| change(value, &sorted))
        })
    });
    changes.chain(shifts)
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
fn lower_letters<'a>(tokens: &'a Tokens) -> impl Iterator<Item = Candidate<'a>> {
    let singles = (0..tokens.text.len()).map(|at| at..at + 1);
    let spans = tokens.words().cloned().chain(singles);
    spans.filter(|span| tokens.text[span.clone()].iter().any(u8::is_ascii_alphabetic)).map(move |span| {
        candidate(move || {
            let lowered = tokens.text[span.clone()].iter().copied().map(first_letter).collect();
            tokens.spliced(vec![(span.clone(), lowered)])
        })
    })
}
