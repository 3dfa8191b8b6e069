//! The cases of a problem as one layout reads them.

use super::forms::Form;
use super::layout::{Layout, layouts, without_blank_lines};
use super::lines::{Line, spec_text};
use crate::inputs::parse::{extend, parse};
use crate::inputs::range::Range;
use crate::inputs::spec::{Kind, ROOT, Spec, VarId};
use crate::inputs::validate::{holds, read};
use crate::inputs::values::Values;
use std::borrow::Cow;
use std::collections::BTreeSet;

/// Relations are looked for among this many names.
pub const MAX_RELATED: usize = 24;

pub struct Cases<'a> {
    pub layout: Layout,
    /// It has the layout, and no more constraints than reading needs. Its variables are those of every draft.
    pub spec: Spec,
    pub inputs: Vec<Cow<'a, [u8]>>,
    values: Vec<Values>,
}

impl<'a> Cases<'a> {
    /// The inputs in each layout that fits them, the simplest first.
    pub fn in_each_layout(inputs: &[&'a [u8]]) -> impl Iterator<Item = Self> {
        layouts(inputs).into_iter().filter_map(move |layout| Self::new(layout, inputs))
    }

    fn new(layout: Layout, inputs: &[&'a [u8]]) -> Option<Self> {
        let mut cases = Self::read(layout, inputs)?;
        let is_digits = |name: &String| cases.spec.find(name).is_some_and(|var| cases.is_digit_string(var));
        let slots = 0..cases.layout.names.len();
        let digit_strings: Vec<_> = slots.filter(|&slot| is_digits(&cases.layout.names[slot])).collect();
        if !digit_strings.is_empty() {
            cases = Self::read(cases.layout.with_digit_strings(&digit_strings), inputs)?;
        }
        Some(cases)
    }

    pub fn read(layout: Layout, inputs: &[&'a [u8]]) -> Option<Self> {
        let cleaned = |&input: &&'a [u8]| match layout.omits_blank_lines {
            true => Cow::Owned(without_blank_lines(input)),
            false => Cow::Borrowed(input),
        };
        let inputs: Vec<_> = inputs.iter().map(cleaned).collect();
        let spec = layout.spec()?;
        let values = inputs.iter().map(|input| read(&spec, input)).collect::<Option<_>>()?;
        Some(Self { layout, spec, inputs, values })
    }

    /// The cases with some variables of the kind that an `is` with this form gives them, if they can be read like that.
    pub fn retyped(&self, vars: &[VarId], form: &str) -> Option<Self> {
        let with_types = |kinds: &Spec, form: Option<&str>| {
            let line = |var: VarId| {
                let name = &kinds.vars[var].name;
                let text = match (form.filter(|_| vars.contains(&var)), &kinds.vars[var].kind) {
                    (Some(form), _) => format!("{name} is {form}"),
                    (None, Kind::Text { .. }) => Form::Any.text(name, kinds),
                    (None, &Kind::Number { min_places, places: places @ 1.. }) => {
                        Form::Decimal { min_places, places }.text(name, kinds)
                    }
                    _ => return None,
                };
                Some(Line::plain(text))
            };
            let lines = self.named().into_iter().filter_map(line);
            parse(&spec_text(self.layout.text(), self.layout.is_loose, lines), &Default::default()).ok()
        };
        // The first spec shows the new kinds, and the second has them without the pattern's constraints.
        let spec = with_types(&with_types(&self.spec, Some(form))?, None)?;
        let values = self.inputs.iter().map(|input| read(&spec, input)).collect::<Option<_>>()?;
        Some(Self { layout: self.layout.clone(), spec, inputs: self.inputs.clone(), values })
    }

    pub fn kinds(&self) -> Vec<Kind> {
        self.spec.vars.iter().map(|var| var.kind.clone()).collect()
    }

    /// Whether all cases keep a constraint in the language of a spec.
    pub fn keep(&mut self, constraint: &str) -> bool {
        extend(&self.spec, constraint).is_ok_and(|spec| self.meet(&spec))
    }

    /// Whether all cases meet a spec that has their layout.
    pub fn meet(&mut self, spec: &Spec) -> bool {
        self.values.iter_mut().all(|values| holds(spec, values))
    }

    /// The numbers, the strings and the counts of rows that the input does not give.
    pub fn named(&self) -> Vec<VarId> {
        let is_named =
            |&var: &VarId| matches!(self.spec.vars[var].kind, Kind::Number { .. } | Kind::Text { .. } | Kind::Count);
        (0..self.spec.vars.len()).filter(is_named).collect()
    }

    /// For a string, these are its lengths.
    pub fn values(&self, var: VarId) -> impl Iterator<Item = i128> {
        self.values.iter().flat_map(move |values| values.column(var).map(|(_, value)| value))
    }

    pub fn texts(&self, var: VarId) -> impl Iterator<Item = &[u8]> {
        self.values.iter().flat_map(move |values| values.column(var).map(move |(row, _)| values.text(var, row)))
    }

    pub fn seen(&self, var: VarId) -> Range {
        range_of(self.values(var))
    }

    /// How many arrays or blocks of a repeated variable there are in all cases, without the empty ones.
    pub fn runs(&self, var: VarId) -> usize {
        let runs = self.values.iter().flat_map(|values| values.runs(self.spec.vars[var].scope));
        runs.filter(|run| !run.is_empty()).count()
    }

    pub fn is_repeated(&self, var: VarId) -> bool {
        self.spec.vars[var].scope != ROOT
    }

    /// Whether a variable has a value in each row of a list. Independent tests are no list: their order means nothing.
    pub fn is_column(&self, var: VarId) -> bool {
        let is_per_test = self.test_count().is_some() && self.spec.chain(self.spec.vars[var].scope).count() == 1;
        self.is_repeated(var) && self.spec.vars[var].branch.is_none() && !is_per_test
    }

    /// Whether a variable is the only one in its rows.
    pub fn is_array(&self, var: VarId) -> bool {
        self.spec.vars_of(self.spec.vars[var].scope).count() == 1
    }

    /// Divides items, one for each value of a column, into its arrays or blocks. It leaves out the empty ones.
    pub fn by_run<T>(&self, var: VarId, mut items: impl Iterator<Item = T>) -> Vec<Vec<T>> {
        let runs = self.values.iter().flat_map(|values| values.runs(self.spec.vars[var].scope));
        runs.filter(|run| !run.is_empty()).map(|run| items.by_ref().take(run.len()).collect()).collect()
    }

    pub fn is_integer(&self, var: VarId) -> bool {
        self.spec.vars[var].kind == Kind::INTEGER
    }

    pub fn are_beside(&self, first: VarId, second: VarId) -> bool {
        self.spec.vars[first].scope == self.spec.vars[second].scope
    }

    /// The number of independent tests, if the input starts with one.
    pub fn test_count(&self) -> Option<VarId> {
        self.layout.has_tests().then_some(0)
    }

    /// The other variables that a constraint on `var` can name: those of its own row, and of the rows around it.
    pub fn visible_from(&self, var: VarId) -> Vec<VarId> {
        let own = &self.spec.vars[var];
        let is_visible = |&other: &VarId| {
            let about = &self.spec.vars[other];
            let shares_a_line = about.branch.is_none() || about.branch == own.branch;
            other != var && shares_a_line && self.spec.encloses(about.scope, own.scope)
        };
        self.named().into_iter().take(MAX_RELATED).filter(is_visible).collect()
    }

    pub fn integers_visible_from(&self, var: VarId) -> Vec<VarId> {
        self.visible_from(var).into_iter().filter(|&other| self.is_integer(other)).collect()
    }

    /// Whether integers are more likely strings of digits: long ones of 0 and 1, and those as long as a count says.
    fn is_digit_string(&self, var: VarId) -> bool {
        if !self.is_integer(var) || self.spec.is_size(var) || self.seen(var).lo < 0 {
            return false;
        }
        let lengths: BTreeSet<_> = self.values(var).map(|value| value.to_string().len() as i128).collect();
        let longest = lengths.last().copied().unwrap_or(0);
        let is_binary = self.values(var).all(|value| value.to_string().bytes().all(|digit| digit <= b'1'));
        let is_round = self.values(var).all(|value| value == 0 || value == 10i128.pow(value.ilog10()));
        let gives_lengths = |other: VarId| other < var && self.values(other).collect::<BTreeSet<_>>() == lengths;
        let is_counted = self.integers_visible_from(var).into_iter().any(gives_lengths);
        match (is_binary, is_counted) {
            (true, true) => longest >= 2 && (!is_round || lengths.len() > 1),
            (true, false) => longest >= 4 && !is_round,
            (false, _) => is_counted && (longest >= 5 || (lengths.len() > 1 && !lengths.contains(&1))),
        }
    }
}

pub fn range_of(values: impl Iterator<Item = i128>) -> Range {
    values.map(Range::point).reduce(Range::hull).unwrap_or(Range::EMPTY)
}
