//! The layout that a statement describes. Statements are loose about line ends, so the cases choose among variants.

use super::matcher::{Count, Part, Row, Slot};
use crate::inputs::statement::{self, Line, Outline};
use std::ops::Range;

/// No more ways to lay out a statement's lines are tried.
const MAX_VARIANTS: usize = 200;
/// How many values are tried for a line that the statement does not describe. Such a line may not exist at all.
const UNDESCRIBED_WIDTHS: [usize; 6] = [0, 1, 2, 3, 4, 5];

/// An outline whose undescribed lines have a certain number of values.
pub struct Plan<'a> {
    outline: &'a Outline,
    /// The first slot of each value, and then the number of slots.
    first_slots: Vec<Slot>,
}

pub fn plans(outline: &Outline) -> Vec<Plan<'_>> {
    let plan = |&width: &usize| {
        let mut first_slots = vec![0];
        for value in &outline.values {
            first_slots.push(first_slots[first_slots.len() - 1] + if value.is_undescribed { width } else { 1 });
        }
        Plan { outline, first_slots }
    };
    let has_undescribed = outline.values.iter().any(|value| value.is_undescribed);
    UNDESCRIBED_WIDTHS.iter().take(if has_undescribed { usize::MAX } else { 1 }).map(plan).collect()
}

impl Plan<'_> {
    /// For each slot, the value of the outline that it is.
    pub fn values(&self) -> Vec<Option<usize>> {
        (0..self.first_slots[self.outline.values.len()]).map(|slot| self.value_in(slot)).collect()
    }

    fn value_in(&self, slot: Slot) -> Option<usize> {
        self.first_slots.windows(2).position(|slots| slots[0] == slot && slots[1] > slot)
    }

    /// Those that depart least from the statement come first.
    pub fn variants(&self) -> Vec<Vec<Part>> {
        let mut all: Vec<(usize, Vec<Part>)> = vec![(0, Vec::new())];
        for lines in self.outline.lines.chunk_by(|line, next| line.lead.is_some() && next.lead.is_some()) {
            let ways = if lines[0].lead.is_some() {
                Vec::from_iter(self.queries(lines))
            } else {
                self.ways_to_lay_out(&lines[0])
            };
            let continued = all.iter().flat_map(|(departures, parts)| {
                ways.iter()
                    .enumerate()
                    .map(move |(way, more)| (departures + usize::from(way > 0), [&parts[..], more].concat()))
            });
            all = continued.collect();
            all.sort_by_key(|(departures, _)| *departures);
            all.truncate(MAX_VARIANTS);
        }
        let all: Vec<_> = all.into_iter().map(|(_, parts)| parts).filter(|parts| !parts.is_empty()).collect();
        let joined = Vec::from_iter(all.first().and_then(|parts| with_arrays_after_their_counts(parts)));
        all.into_iter().chain(joined).flat_map(|parts| with_and_without_tests(parts, self.outline.has_tests)).collect()
    }

    fn slots(&self, line: &Line) -> Range<Slot> {
        self.first_slots[line.values.start]..self.first_slots[line.values.end]
    }

    fn queries(&self, lines: &[Line]) -> Option<Vec<Part>> {
        let rows = lines.iter().map(|line| Some(Row { lead: line.lead.clone(), ..self.row(self.slots(line))? }));
        Some(vec![Part::Repeat(
            self.count(lines[0].repeats.as_ref()?)?,
            vec![Part::Either(rows.collect::<Option<_>>()?)],
        )])
    }

    /// The ways in which an input may have one line of the statement, the likeliest first.
    fn ways_to_lay_out(&self, line: &Line) -> Vec<Vec<Part>> {
        let slots = self.slots(line);
        let Some(last) = slots.clone().last() else { return vec![Vec::new()] };
        let last_value = &self.outline.values[line.values.end - 1];
        let times = line.repeats.as_ref().and_then(|repeats| self.count(repeats));
        let own_count = last_value.count.as_ref().and_then(|count| self.count(count));
        let in_lines_of = |width: usize| {
            let rows = slots.clone().step_by(width).map(|first| self.row(first..(first + width).min(slots.end)));
            rows.map(|row| row.map(Part::Line)).collect::<Option<Vec<_>>>()
        };
        let ending_in_array =
            |count| vec![Part::Line(Row { lead: None, values: slots.start..last, array: Some(count) })];

        let mut ways = Vec::from_iter(in_lines_of(slots.len()));
        ways.extend(last_value.length.as_ref().and_then(|length| self.count(length)).map(ending_in_array));
        if own_count.is_none() && last_value.may_be_array() {
            // The count that the statement leaves out is one of the values before, the nearest first.
            ways.extend((0..last).rev().filter(|_| slots.len() <= 2).map(|count| ending_in_array(Count::Of(count, 0))));
        }
        if let Some(count) = own_count.clone().filter(|_| slots.len() == 1) {
            let alone = vec![Part::Line(Row { lead: None, values: slots.clone(), array: None })];
            ways.extend((times != own_count).then(|| vec![Part::Repeat(count, alone.clone())]));
            // The elements may also be the characters of one string.
            ways.push(alone);
        }
        if slots.len() > 1 && !last_value.is_undescribed {
            ways.extend(in_lines_of(1));
            ways.extend(in_lines_of(slots.len() - 1).filter(|_| own_count.is_some()));
        }
        let Some(repeats) = &line.repeats else {
            // "The ith query has l_i and r_i" does not say how many queries there are.
            if self.outline.values[line.values.clone()].iter().all(|value| value.has_index() && value.count.is_none()) {
                let rows = Vec::from_iter(ways.first().cloned());
                let blocks = (0..slots.start)
                    .rev()
                    .flat_map(|count| rows.iter().map(move |row| vec![Part::Repeat(Count::Of(count, 0), row.clone())]));
                ways.extend(blocks);
            }
            return ways;
        };
        let Some(times) = times else { return Vec::new() };
        let mut repeated: Vec<_> = ways.iter().map(|body| vec![Part::Repeat(times.clone(), body.clone())]).collect();
        if slots.len() == 1 && own_count.is_none() {
            repeated.push(ending_in_array(times));
        }
        // "Two lines contain a, b, c and d" shares the values among the lines, and "a test has two lines" repeats nothing.
        if let Some(lines @ 1..) = repeats.constant() {
            repeated.extend(in_lines_of(slots.len().div_ceil(lines)));
            repeated.extend(ways);
        }
        repeated
    }

    /// It is `None` if the values have an array that is not the last of them.
    fn row(&self, slots: Range<Slot>) -> Option<Row> {
        let count_of = |slot: Slot| Some((slot, self.outline.values[self.value_in(slot)?].count.as_ref()?));
        match slots.clone().find_map(count_of) {
            None => Some(Row { lead: None, values: slots, array: None }),
            Some((array, count)) if array + 1 == slots.end => {
                let count = self.count(count).filter(|count| !count.uses(array))?;
                Some(Row { lead: None, values: slots.start..array, array: Some(count) })
            }
            Some(_) => None,
        }
    }

    fn count(&self, stated: &statement::Count) -> Option<Count> {
        let slot = |value: &usize| self.first_slots.get(*value).copied();
        Some(match stated {
            statement::Count::Linear(terms, constant) => match (&terms[..], *constant) {
                ([], _) => Count::Fixed(stated.constant()?),
                ([(value, 1)], offset) => Count::Of(slot(value)?, offset),
                ([(value, 2)], 0) => Count::Twice(slot(value)?),
                _ => {
                    let terms = terms.iter().map(|(value, factor)| Some((slot(value)?, *factor)));
                    Count::Linear(terms.collect::<Option<_>>()?, *constant)
                }
            },
            statement::Count::Product(first, second) => Count::Product(slot(first)?, slot(second)?),
            statement::Count::PowerOfTwo(value) => Count::PowerOfTwo(slot(value)?),
            statement::Count::Unknown => return None,
        })
    }
}

/// "An integer k. Then follow k integers" may be one line.
fn with_arrays_after_their_counts(parts: &[Part]) -> Option<Vec<Part>> {
    let mut joined: Vec<Part> = Vec::new();
    for part in parts {
        match (joined.last_mut(), part) {
            (Some(Part::Line(header)), Part::Line(row)) if header.array.is_none() && row.values.is_empty() => {
                header.array.clone_from(&row.array);
            }
            _ => joined.push(part.clone()),
        }
    }
    (joined.len() < parts.len()).then_some(joined)
}

/// A first number that counts nothing else may be the number of tests.
fn with_and_without_tests(parts: Vec<Part>, speaks_of_tests: bool) -> Vec<Vec<Part>> {
    let is_lone_number = matches!(&parts[0], Part::Line(row) if row.end() == 1 && row.array.is_none());
    let uses_first = |parts: &[Part]| parts.iter().flat_map(Part::counts).any(|count| count.uses(0));
    let mut test = parts[1..].to_vec();
    if !is_lone_number || test.is_empty() {
        return vec![parts];
    }
    // In "the next 2t lines describe the tests", the count is not that of the first line of a test.
    if let Part::Repeat(count, body) = &test[0]
        && count.uses(0)
        && (test.len() > 1 || *count != Count::Of(0, 0))
    {
        test.splice(..1, body.clone());
    }
    if uses_first(&test) {
        return vec![parts];
    }
    let repeated = vec![parts[0].clone(), Part::Repeat(Count::Of(0, 0), test)];
    if speaks_of_tests && !uses_first(&parts) { vec![repeated, parts] } else { vec![parts, repeated] }
}
