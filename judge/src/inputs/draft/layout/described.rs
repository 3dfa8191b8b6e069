//! The layout that a statement describes. Statements are loose about line ends, so the cases choose among variants.

use super::matcher::{Count, Part, Row};
use crate::inputs::statement::{self, Line, Outline};

/// No more ways to lay out a statement's lines are tried.
const MAX_VARIANTS: usize = 200;

/// The slots of each are the values of the outline. Those that depart least from the statement come first.
pub fn variants(outline: &Outline) -> Vec<Vec<Part>> {
    let groups = outline.lines.chunk_by(|line, next| line.lead.is_some() && next.lead.is_some());
    let mut all: Vec<(usize, Vec<Part>)> = vec![(0, Vec::new())];
    for lines in groups {
        let ways = if lines[0].lead.is_some() {
            Vec::from_iter(queries(outline, lines))
        } else {
            ways_to_lay_out(outline, &lines[0])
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
    all.into_iter().chain(joined).flat_map(|parts| with_and_without_tests(outline, parts)).collect()
}

/// "An integer k. Then follow k integers" may be one line.
fn with_arrays_after_their_counts(parts: &[Part]) -> Option<Vec<Part>> {
    let mut joined: Vec<Part> = Vec::new();
    for part in parts {
        match (joined.last_mut(), part) {
            (Some(Part::Line(header)), Part::Line(row)) if header.array.is_none() && row.values.is_empty() => {
                header.array.clone_from(&row.array)
            }
            _ => joined.push(part.clone()),
        }
    }
    (joined.len() < parts.len()).then_some(joined)
}

/// A first number that counts nothing else may be the number of tests.
fn with_and_without_tests(outline: &Outline, parts: Vec<Part>) -> Vec<Vec<Part>> {
    let is_lone_number = matches!(&parts[0], Part::Line(row) if row.end() == 1 && row.array.is_none());
    let counts_tests = |count: &Count| *count == Count::Of(0, 0);
    let mut test = parts[1..].to_vec();
    if !is_lone_number || test.is_empty() {
        return vec![parts];
    }
    // In "the next 2t lines describe the tests", the count is not that of the first line of a test.
    if let Part::Repeat(count, body) = &test[0]
        && count.uses(0)
        && (test.len() > 1 || !counts_tests(count))
    {
        test.splice(..1, body.clone());
    }
    if test.iter().flat_map(Part::counts).any(|count| count.uses(0)) {
        return vec![parts];
    }
    let repeated = vec![parts[0].clone(), Part::Repeat(Count::Of(0, 0), test)];
    let is_counted = parts.iter().flat_map(Part::counts).any(|count| count.uses(0));
    if outline.has_tests && !is_counted { vec![repeated, parts] } else { vec![parts, repeated] }
}

fn queries(outline: &Outline, lines: &[Line]) -> Option<Vec<Part>> {
    let rows = lines.iter().map(|line| Some(Row { lead: line.lead.clone(), ..row(outline, line.values.clone())? }));
    Some(vec![Part::Repeat(count(lines[0].repeats.as_ref()?)?, vec![Part::Either(rows.collect::<Option<_>>()?)])])
}

/// The ways in which an input may have one line of the statement, the likeliest first.
fn ways_to_lay_out(outline: &Outline, line: &Line) -> Vec<Vec<Part>> {
    let slots = line.values.clone();
    let Some(last) = slots.clone().last() else { return Vec::new() };
    let in_lines_of = |width: usize| {
        let rows = slots
            .clone()
            .step_by(width)
            .map(|first| row(outline, first..(first + width).min(slots.end)).map(Part::Line));
        rows.collect::<Option<Vec<_>>>()
    };
    let mut ways = Vec::from_iter(in_lines_of(slots.len()));
    let array = |count| Part::Line(Row { lead: None, values: slots.start..last, array: Some(count) });
    let alone = Part::Line(Row { lead: None, values: last..slots.end, array: None });
    if let Some(length) = outline.values[last].length.as_ref().and_then(count) {
        ways.push(vec![array(length)]);
    }
    if let Some(own) = outline.values[last].count.as_ref().and_then(count).filter(|_| slots.len() == 1) {
        // "n lines with n integers" may have one on each.
        ways.push(if line.repeats.as_ref().and_then(count) == Some(own.clone()) {
            vec![alone]
        } else {
            vec![Part::Repeat(own, vec![alone])]
        });
    }
    if slots.len() > 1 {
        ways.extend(in_lines_of(1));
        let header =
            row(outline, slots.start..last).filter(|_| slots.len() > 2 && outline.values[last].count.is_some());
        ways.extend(
            header
                .zip(row(outline, last..slots.end))
                .map(|(header, array)| vec![Part::Line(header), Part::Line(array)]),
        );
    }
    let Some(repeats) = &line.repeats else { return ways };
    let Some(times) = count(repeats) else { return Vec::new() };
    let mut repeated: Vec<_> = ways.iter().map(|body| vec![Part::Repeat(times.clone(), body.clone())]).collect();
    if slots.len() == 1 && outline.values[last].count.is_none() {
        repeated.push(vec![array(times)]);
    }
    // "Two lines contain a, b, c and d" shares the values among the lines, and "a test has two lines" repeats nothing.
    if let Some(lines @ 1..) = repeats.constant() {
        repeated.extend(in_lines_of(slots.len().div_ceil(lines)));
        repeated.extend(ways);
    }
    repeated
}

/// It is `None` if the values have an array that is not the last of them.
fn row(outline: &Outline, slots: std::ops::Range<usize>) -> Option<Row> {
    let array = slots.clone().find(|&slot| outline.values[slot].count.is_some());
    match array {
        None => Some(Row { lead: None, values: slots, array: None }),
        Some(array) if array + 1 == slots.end => {
            let count = count(outline.values[array].count.as_ref()?)
                .filter(|count| !(array..slots.end).any(|slot| count.uses(slot)))?;
            Some(Row { lead: None, values: slots.start..array, array: Some(count) })
        }
        Some(_) => None,
    }
}

fn count(stated: &statement::Count) -> Option<Count> {
    Some(match stated {
        statement::Count::Linear(terms, constant) => match (&terms[..], *constant) {
            ([], _) => Count::Fixed(stated.constant()?),
            ([(slot, 1)], offset) => Count::Of(*slot, offset),
            ([(slot, 2)], 0) => Count::Twice(*slot),
            _ => Count::Linear(terms.clone(), *constant),
        },
        statement::Count::Product(first, second) => Count::Product(*first, *second),
        statement::Count::PowerOfTwo(slot) => Count::PowerOfTwo(*slot),
        statement::Count::Unknown => return None,
    })
}
