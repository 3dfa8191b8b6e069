//! What every rule works with: the passages, the facts so far, and the link between the statement's names and the spec's.

use super::facts::{Fact, Facts};
use crate::inputs::spec::{Kind, Spec, VarId};
use crate::inputs::statement::outline::{Outline, Value};
use crate::inputs::statement::passage::{Passage, Passages};
use crate::inputs::statement::syntax::{Name, Pattern, pattern};
use std::ops::Range;

/// A passage with its index.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub index: usize,
    pub passage: &'a Passage<'a>,
}

pub struct Reader<'a> {
    pub spec: &'a Spec,
    pub outline: &'a Outline,
    pub passages: &'a Passages<'a>,
    pub facts: Facts,
    /// The variable of the spec for each value of the outline.
    vars: Vec<Option<VarId>>,
}

impl<'a> Reader<'a> {
    pub fn new(spec: &'a Spec, outline: &'a Outline, passages: &'a Passages<'a>) -> Self {
        let mut reader = Self { spec, outline, passages, facts: Facts::default(), vars: Vec::new() };
        reader.vars = outline.values.iter().map(|value| reader.find(&value.name)).collect();
        reader
    }

    pub fn place(&self, index: usize) -> Place<'a> {
        Place { index, passage: &self.passages.all[index] }
    }

    /// All passages, with those of the legend last.
    pub fn places(&self) -> Vec<Place<'a>> {
        let mut places: Vec<_> = (0..self.passages.all.len()).map(|index| self.place(index)).collect();
        places.sort_by_key(|place| place.passage.is_legend());
        places
    }

    /// Whether any sentence has a phrasing.
    pub fn says(&self, phrasing: &Pattern) -> bool {
        self.passages.all.iter().any(|passage| passage.whole().has(phrasing))
    }

    /// Whether the values that the statement speaks of may have to be computed from those in the file.
    pub fn is_input_encoded(&self) -> bool {
        self.says(pattern!(
            r"(en|de)(crypt|cod|cipher)\w*|online|(last|previous) answer|answer (to|of|for) the (last|previous)"
        ))
    }

    /// Adds what some bytes of a sentence say, and returns whether the spec can take all of it.
    pub fn add(&mut self, place: Place, constraints: &[String], words: Range<usize>, is_explicit: bool) -> bool {
        // The words are about a type of query if their sentence shows that type before them.
        let is_before = |value: &Value| value.passage == place.index && value.position < words.end;
        let mut queries = self.outline.lines.iter().filter(|line| line.lead.is_some());
        let query = queries.rfind(|line| self.outline.values[line.values.clone()].iter().any(is_before));
        let citation = place.passage.cite(words);
        let fact =
            |constraint: &String| Fact { constraint: constraint.clone(), citation: citation.clone(), is_explicit };
        self.facts.add(self.spec, constraints.iter().map(fact).collect(), query.and_then(|line| line.lead.as_ref()))
    }

    pub fn add_from_sentence(&mut self, place: Place, constraints: &[String]) -> bool {
        self.add(place, constraints, 0..place.passage.sentence.text.len(), false)
    }

    pub fn has_upper_bound(&self, var: VarId) -> bool {
        self.facts.bound_from_above(self.name(var))
    }

    pub fn has_lower_bound(&self, var: VarId) -> bool {
        self.facts.bound_from_below(self.name(var))
    }

    pub fn name(&self, var: VarId) -> &'a str {
        &self.spec.vars[var].name
    }

    pub fn var_of(&self, value: usize) -> Option<VarId> {
        self.vars.get(value).copied().flatten()
    }

    pub fn value_of(&self, var: VarId) -> Option<usize> {
        self.vars.iter().position(|own| *own == Some(var))
    }

    /// The numbers and the strings of the input.
    pub fn values_of_spec(&self) -> Vec<VarId> {
        self.spec.input_vars().collect()
    }

    /// Letter case is ignored, unless the statement has both spellings.
    fn find(&self, name: &str) -> Option<VarId> {
        let is_listed = |name: &str| self.outline.values.iter().any(|value| value.name == name);
        let is_same = |other: &str| other.eq_ignore_ascii_case(name) && !(is_listed(other) && is_listed(name));
        self.spec.find(name).or_else(|| self.spec.vars.iter().position(|var| is_same(&var.name)))
    }

    /// The variable that a name stands for in a passage. Of two values with one name, it is the one introduced last.
    pub fn resolve(&self, name: &Name, place: Place) -> Option<VarId> {
        let values = self.outline.called(name);
        let latest = values.iter().rfind(|&&value| self.outline.values[value].passage <= place.index);
        latest.or(values.first()).and_then(|&value| self.var_of(value)).or_else(|| self.spelled_like(name))
    }

    /// A spec that someone has written may have `x_1` as `x1`, and has `a_i` as `a`.
    fn spelled_like(&self, name: &Name) -> Option<VarId> {
        let Name { base, subscript } = name;
        let mut spellings = vec![format!("{base}_{subscript}"), format!("{base}{subscript}")];
        spellings
            .extend(Some(name.digits()).filter(|digits| !digits.is_empty()).map(|digits| format!("{base}{digits}")));
        let has_elements = |&var: &VarId| self.is_repeated(var) || self.spec.is_text(var);
        spellings.iter().find_map(|spelling| self.find(spelling)).or_else(|| self.find(base).filter(has_elements))
    }

    /// The variable of a name, or else the members of its family.
    pub fn all_called(&self, name: &Name, place: Place) -> Vec<VarId> {
        self.resolve(name, place).map_or_else(|| self.family(name), |var| vec![var])
    }

    /// The variables that `x_i` stands for where there are only `x_1`, `x_2` and so on.
    pub fn family(&self, name: &Name) -> Vec<VarId> {
        let is_member = |var: &VarId| {
            let ending = self.name(*var).strip_prefix(&name.base).unwrap_or_default();
            ending.starts_with(|letter: char| letter.is_ascii_digit() || letter == '_')
        };
        self.values_of_spec().into_iter().filter(is_member).collect()
    }

    /// The string whose length has this name, as in "a string of length n" where the input has no n.
    pub fn string_of_length(&self, name: &Name) -> Option<VarId> {
        let value = self.outline.values.iter().position(|value| value.length_name.as_ref() == Some(name))?;
        self.var_of(value).filter(|&var| self.spec.is_text(var))
    }

    /// The variables on the line of a value, with those after them that only the samples have shown.
    pub fn vars_beside(&self, value: usize) -> Vec<VarId> {
        let values = self.outline.line_of(value).into_iter().flat_map(|line| line.values.clone());
        let mut vars: Vec<_> = values.filter_map(|value| self.var_of(value)).collect();
        if let Some(&last) = vars.last() {
            let later = self.values_of_spec().into_iter().filter(|&var| var > last);
            vars.extend(later.take_while(|&var| self.value_of(var).is_none()));
        }
        vars
    }

    pub fn is_repeated(&self, var: VarId) -> bool {
        self.depth(var) > 0
    }

    /// How many arrays and blocks are around a variable.
    pub fn depth(&self, var: VarId) -> usize {
        self.spec.chain(self.spec.vars[var].scope).count()
    }

    /// Whether one test has many values of a variable. Rows that are tests themselves do not count.
    pub fn is_column(&self, var: VarId) -> bool {
        let is_listed_so =
            |value: usize| self.outline.is_repeated(value) || self.outline.values[value].length.is_some();
        self.depth(var) > 1 || (self.is_repeated(var) && self.value_of(var).is_none_or(is_listed_so))
    }

    pub fn is_number(&self, var: VarId) -> bool {
        matches!(self.spec.vars[var].kind, Kind::Number { .. })
    }
}
