//! The numbers of an input: its numeric values, and the integers inside its strings, such as the 12 of `B12`.

use super::guide::Reading;
use crate::inputs::spec::{Kind, VarId};
use std::collections::BTreeSet;
use std::ops::Range;

/// A longer run of digits is only a string.
const MAX_DIGITS: usize = 19;

#[derive(Clone)]
pub struct Number {
    pub var: VarId,
    pub row: usize,
    pub value: i128,
    /// Where it is in its string, if it is in one.
    digits: Option<Range<usize>>,
}

impl Reading<'_> {
    /// The line that an `either` takes counts as a number too.
    pub fn numbers(&self, var: VarId) -> Vec<Number> {
        if matches!(self.spec.vars[var].kind, Kind::Number { .. } | Kind::Choice(_)) {
            return self.values.column(var).map(|(row, value)| Number { var, row, value, digits: None }).collect();
        }
        let in_text = |(row, text)| {
            integers_in(text).map(move |(digits, value)| Number { var, row, value, digits: Some(digits) })
        };
        self.texts(var).flat_map(in_text).collect()
    }

    pub fn all_numbers(&self) -> Vec<Number> {
        self.vars().flat_map(|var| self.numbers(var)).collect()
    }

    /// For each named set, the numbers that are used with it.
    pub fn members(&self) -> impl Iterator<Item = Vec<Number>> {
        self.spec.sets.iter().map(|set| {
            let vars = BTreeSet::from_iter(set.uses.iter().flat_map(|usage| &usage.vars));
            vars.into_iter().flat_map(|&var| self.numbers(var)).collect()
        })
    }

    /// Sets of numbers that probably have the same meaning: those of one block, of one name, and of one longer array.
    pub fn number_groups(&self) -> Vec<Vec<Number>> {
        let mut groups = Vec::from_iter(self.members());
        for scope in 1..self.spec.scopes.len() {
            let columns = Vec::from_iter(self.spec.vars_of(scope).map(|var| self.numbers(var)));
            let runs = Vec::from_iter(self.values.runs(scope).filter(|run| run.len() > 2));
            let mut of_runs = Vec::new();
            for (column, run) in columns.iter().flat_map(|column| runs.iter().map(move |run| (column, run))) {
                let [start, end] = [run.start, run.end].map(|row| column.partition_point(|number| number.row < row));
                of_runs.extend((end - start < column.len()).then(|| column[start..end].to_vec()));
            }
            if columns.iter().filter(|column| !column.is_empty()).count() > 1 {
                groups.push(columns.concat());
            }
            groups.extend(columns.into_iter().chain(of_runs));
        }
        groups.retain(|group| group.len() > 1);
        groups
    }

    /// The input with a new value for each of these numbers. Those of one string must be in their order.
    pub fn with_numbers(&self, numbers: &[Number], new_value: impl FnMut(&Number) -> i128) -> Vec<u8> {
        let new_values = Vec::from_iter(numbers.iter().map(new_value));
        self.edited(|values| {
            // Going backwards leaves the earlier digits of a string where they are.
            for (&Number { var, row, ref digits, .. }, value) in numbers.iter().zip(new_values).rev() {
                match (digits, &self.spec.vars[var].kind) {
                    (Some(digits), _) => {
                        let mut text = values.text(var, row).to_vec();
                        text.splice(digits.clone(), value.to_string().into_bytes());
                        values.set_text(var, row, text);
                    }
                    (_, Kind::Choice(lines)) => values.set(var, row, Some(value.clamp(0, lines.len() as i128 - 1))),
                    _ => values.set(var, row, Some(value)),
                }
            }
        })
    }
}

/// The runs of digits that have no leading zero, each with its value. Only a `-` that starts the string is a sign.
fn integers_in(text: &[u8]) -> impl Iterator<Item = (Range<usize>, i128)> {
    let mut end = 0;
    text.chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).filter_map(move |run| {
        end += run.len();
        let is_integer = matches!(run, b"0" | [b'1'..=b'9', ..]) && run.len() <= MAX_DIGITS;
        let start = if &text[..end - run.len()] == b"-" { 0 } else { end - run.len() };
        Some((start..end, str::from_utf8(&text[start..end]).ok().filter(|_| is_integer)?.parse().ok()?))
    })
}
