//! The specs by which an input is read for an edit.

use super::mend::mended;
use super::sets;
use super::spacing::Spacing;
use crate::inputs::draft::likely_specs;
use crate::inputs::range::Range;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Spec, VarId};
use crate::inputs::structures::labels::Labels;
use crate::inputs::validate::{read, validate};
use crate::inputs::values::Values;
use std::borrow::Cow;

const GUESSED_LAYOUTS: usize = 3;

/// What is known of the format of a problem's inputs.
pub struct Guide {
    /// The likeliest is first. If they are guessed, the last one reads any input, as lines of words.
    layouts: Vec<Layout>,
    /// The one layout is the problem's spec. Otherwise they are drafts, and only a validator can tell a valid edit.
    is_exact: bool,
}

/// A spec, with what edits need to know of it.
struct Layout {
    spec: Spec,
    ranges: Vec<Range>,
    labels: Labels,
}

/// An input as one spec reads it.
pub struct Reading<'a> {
    pub spec: &'a Spec,
    /// For each variable, the values that its bounds allow.
    pub ranges: &'a [Range],
    pub labels: &'a Labels,
    pub values: Values,
    /// The spec is the problem's own, and not a guess.
    pub is_exact: bool,
    spacing: Spacing<'a>,
}

impl Guide {
    pub fn exact(spec: Spec) -> Self {
        Self { layouts: vec![Layout::new(spec)], is_exact: true }
    }

    pub fn guessed(cases: &[&[u8]]) -> Self {
        Self { layouts: likely_specs(cases, GUESSED_LAYOUTS).into_iter().map(Layout::new).collect(), is_exact: false }
    }

    /// Puts a better draft before its own.
    pub fn preferring(mut self, draft: Option<Spec>) -> Self {
        self.layouts.splice(..0, draft.map(Layout::new));
        self
    }

    pub(super) fn most_readings(&self) -> usize {
        self.layouts.len()
    }

    pub(super) fn allows(&self, input: &[u8]) -> bool {
        !self.is_exact || validate(&self.layouts[0].spec, input).is_ok()
    }

    /// The input as each spec that fits it reads it.
    pub(super) fn readings<'a>(&'a self, input: &'a [u8]) -> impl Iterator<Item = Reading<'a>> {
        self.layouts.iter().filter_map(move |Layout { spec, ranges, labels }| {
            let values = read(spec, input)?;
            let spacing = if spec.is_loose { Spacing::of(input) } else { Spacing::default() };
            Some(Reading { spec, ranges, labels, values, is_exact: self.is_exact, spacing })
        })
    }
}

impl Layout {
    fn new(spec: Spec) -> Self {
        let mut solver = Solver::new(&spec);
        solver.propagate();
        let ranges = Vec::from_iter(solver.domains.iter().map(|domain| domain.unwrap_or(Range::point(0))));
        Self { labels: Labels::new(&spec, &ranges), ranges, spec }
    }
}

impl Reading<'_> {
    /// The input with these values, and with the spacing that it had. Only the problem's own rules are mended, since an
    /// edit should be free to break a guess.
    pub fn write(&self, values: &Values) -> Vec<u8> {
        let values = if self.is_exact { mended(self.spec, self.ranges, values) } else { Cow::Borrowed(values) };
        let text = values.write(self.spec);
        self.spacing.restore(sets::followed(self.spec, &text).unwrap_or(text))
    }

    /// The input after a change to its values.
    pub fn edited(&self, change: impl FnOnce(&mut Values)) -> Vec<u8> {
        let mut values = self.values.clone();
        change(&mut values);
        self.write(&values)
    }

    pub fn vars(&self) -> std::ops::Range<VarId> {
        0..self.spec.vars.len()
    }

    /// The strings of a variable, each with its row.
    pub fn texts(&self, var: VarId) -> impl Iterator<Item = (usize, &[u8])> {
        let rows = self.spec.is_text(var).then(|| self.values.column(var)).into_iter().flatten();
        rows.map(move |(row, _)| (row, self.values.text(var, row)))
    }

    /// The sorted letters of a string's narrowest pattern, if it has one.
    pub fn alphabet(&self, var: VarId) -> Option<Vec<u8>> {
        self.spec.patterns(var).map(|(_, pattern)| pattern.letters().bytes()).min_by_key(Vec::len)
    }
}
