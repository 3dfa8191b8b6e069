//! The least and the greatest values that some inputs have, so that a search can say what it has tried.

use super::range::Range;
use super::spec::{Kind, Spec, show_number};
use super::validate::read;
use crate::model::TriedRange;

/// A range for each variable of a layout. With no layout there is a single range, for all the integers.
#[derive(Default)]
pub struct Extent(Vec<Option<Range>>);

impl Extent {
    pub fn of(layout: Option<&Spec>, input: &[u8]) -> Self {
        let Some(layout) = layout else {
            let words = input.split(u8::is_ascii_whitespace);
            return Self(vec![hull(words.filter_map(|word| str::from_utf8(word).ok()?.parse().ok()))]);
        };
        let Some(values) = read(layout, input) else { return Self::default() };
        Self((0..layout.vars.len()).map(|var| hull(values.column(var).map(|(_, value)| value))).collect())
    }

    /// Widens this to cover another extent of the same layout.
    pub fn include(&mut self, other: Self) {
        self.0.resize(self.0.len().max(other.0.len()), None);
        for (own, other) in self.0.iter_mut().zip(other.0) {
            *own = own.iter().copied().chain(other).reduce(Range::hull);
        }
    }

    /// The ranges of the numbers, and of the lengths of the strings.
    pub fn describe(&self, layout: Option<&Spec>) -> Vec<TriedRange> {
        let describe_var = |(var, range): (usize, &Option<Range>)| {
            let (name, places) = match layout.map(|layout| &layout.vars[var]) {
                None => ("numbers".to_owned(), 0),
                Some(var) => match var.kind {
                    Kind::Number { places, .. } => (var.name.clone(), places),
                    Kind::Text { .. } => (format!("len({})", var.name), 0),
                    _ => return None,
                },
            };
            let range = (*range)?;
            Some(TriedRange {
                name,
                least: show_number(range.lo, 0, places),
                greatest: show_number(range.hi, 0, places),
            })
        };
        self.0.iter().enumerate().filter_map(describe_var).collect()
    }
}

fn hull(values: impl Iterator<Item = i128>) -> Option<Range> {
    values.map(Range::point).reduce(Range::hull)
}
