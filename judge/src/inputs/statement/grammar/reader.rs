//! The facts that have been read so far, and the link between the statement's names and those of the spec.

use crate::inputs::parse::extend;
use crate::inputs::spec::{Kind, Spec, VarId};
use crate::inputs::statement::outline::{Line, Outline, Value};
use crate::inputs::statement::passage::{Citation, Passage, Passages};
use crate::inputs::statement::syntax::Name;

/// No statement has more, and each costs a parse.
const MAX_FACTS: usize = 400;

/// What a statement says about the values of one spec. It has not been held against any case.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub facts: Vec<Fact>,
    pub unread: Vec<Unread>,
}

/// One promise about every input.
#[derive(Clone, Debug)]
pub struct Fact {
    /// A single constraint that the spec can be extended with: one link of a chain such as `n <= 2 * 10^5`, a type such
    /// as `s is [a-z]+`, a structure such as `tree(n, u, v)`, or one of those under an `if`.
    pub constraint: String,
    pub citation: Citation,
    /// It is written as a formula about a name of the spec, so it rests on no guess at what the words refer to.
    pub is_explicit: bool,
}

/// A sentence that seems to restrict the input, and that the grammar does not cover.
#[derive(Clone, Debug)]
pub struct Unread {
    pub citation: Citation,
    /// The names of the spec that it mentions, or else those that were described just before it.
    pub names: Vec<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Lower,
    Upper,
}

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
    /// Each with the type of query that it is about.
    facts: Vec<(Fact, Option<String>)>,
    /// The sides on which a value, or the length of a string, has a bound.
    bounded: Vec<(VarId, Side)>,
}

impl<'a> Reader<'a> {
    pub fn new(spec: &'a Spec, outline: &'a Outline, passages: &'a Passages<'a>) -> Self {
        Self { spec, outline, passages, facts: Vec::new(), bounded: Vec::new() }
    }

    /// All passages, with those of the legend last.
    pub fn places(&self) -> Vec<Place<'a>> {
        let mut places: Vec<_> =
            self.passages.all.iter().enumerate().map(|(index, passage)| Place { index, passage }).collect();
        places.sort_by_key(|place| place.passage.is_legend());
        places
    }

    /// Adds the constraints if the spec can take them all, and returns whether it can.
    pub fn add(&mut self, place: Place, constraints: &[String], citation: &Citation, is_explicit: bool) -> bool {
        let fits = |constraint: &String| extend(self.spec, constraint).is_ok();
        if constraints.is_empty() || self.facts.len() >= MAX_FACTS || !constraints.iter().all(fits) {
            return false;
        }
        let lead = self.lead_at(place, citation);
        for constraint in constraints {
            if !self.facts.iter().any(|(known, own_lead)| known.constraint == *constraint && *own_lead == lead) {
                self.facts.push((
                    Fact { constraint: constraint.clone(), citation: citation.clone(), is_explicit },
                    lead.clone(),
                ));
            }
        }
        true
    }

    /// The type of query that some words are about, if their sentence shows a type before them.
    fn lead_at(&self, place: Place, citation: &Citation) -> Option<String> {
        let position = place.passage.sentence.text.find(&citation.words).unwrap_or(0) + citation.words.len();
        let is_before = |value: &&Value| value.passage == place.index && value.position < position;
        let mut alternatives = self.outline.lines.iter().filter(|line| line.lead.is_some());
        let line = alternatives
            .rfind(|line| self.outline.values[line.values.clone()].iter().any(|value| is_before(&value)))?;
        line.lead.clone()
    }

    pub fn has_fact(&self, constraint: &str) -> bool {
        self.facts.iter().any(|(fact, _)| fact.constraint == constraint)
    }

    pub fn has_fact_starting(&self, start: &str) -> bool {
        self.facts.iter().any(|(fact, _)| fact.constraint.starts_with(start))
    }

    pub fn has_fact_on(&self, var: VarId) -> bool {
        self.facts.iter().any(|(fact, _)| fact.constraint.split([' ', '(', ')']).any(|word| word == self.name(var)))
    }

    pub fn has_bound_on_magnitude(&self, var: VarId) -> bool {
        self.has_fact_starting(&format!("abs({}) <", self.name(var)))
    }

    pub fn note_bound(&mut self, var: VarId, side: Side) {
        self.bounded.push((var, side));
    }

    pub fn note_both_bounds(&mut self, var: VarId) {
        self.bounded.extend([(var, Side::Lower), (var, Side::Upper)]);
    }

    pub fn is_bounded(&self, var: VarId, side: Side) -> bool {
        self.bounded.contains(&(var, side))
    }

    /// A fact about one type of query gets its `if`, unless it holds for every type that has its names.
    pub fn into_facts(self) -> Vec<Fact> {
        let mut facts: Vec<Fact> = Vec::new();
        for (fact, lead) in &self.facts {
            let holds_for = |lead: &String| {
                self.facts.iter().any(|(other, own)| other.constraint == fact.constraint && own.as_ref() == Some(lead))
            };
            let constraint = match lead {
                Some(lead) if !self.leads_with_names_of(&fact.constraint).iter().all(holds_for) => {
                    format!("if \"{lead}\": {}", fact.constraint)
                }
                _ => fact.constraint.clone(),
            };
            if extend(self.spec, &constraint).is_ok() && facts.iter().all(|known| known.constraint != constraint) {
                facts.push(Fact { constraint, ..fact.clone() });
            }
        }
        facts
    }

    /// The types of query whose lines have all the names of a constraint. It is empty if it names no value of a query.
    fn leads_with_names_of(&self, constraint: &str) -> Vec<String> {
        let words = constraint.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
        let branches: Vec<_> = words.filter_map(|word| self.spec.vars[self.spec.find(word)?].branch).collect();
        let Some(Kind::Choice(leads)) = branches.first().map(|branch| &self.spec.vars[branch.choice].kind) else {
            return Vec::new();
        };
        let has_all = |line: usize| branches.iter().all(|branch| branch.lines >> line & 1 == 1);
        leads.iter().enumerate().filter(|(line, _)| has_all(*line)).map(|(_, lead)| lead.clone()).collect()
    }

    pub fn name(&self, var: VarId) -> &'a str {
        &self.spec.vars[var].name
    }

    /// The variable of the spec for a value of the outline.
    pub fn var_of(&self, value: usize) -> Option<VarId> {
        self.find(&self.outline.values[value].name)
    }

    pub fn value_of(&self, var: VarId) -> Option<usize> {
        (0..self.outline.values.len()).find(|&value| self.var_of(value) == Some(var))
    }

    /// Letter case is ignored, unless the statement has both spellings.
    fn find(&self, name: &str) -> Option<VarId> {
        let has = |name: &str| self.outline.values.iter().any(|value| value.name == name);
        let is_claimed = |other: &str| has(other) && has(name);
        let in_other_case =
            || self.spec.vars.iter().position(|var| var.name.eq_ignore_ascii_case(name) && !is_claimed(&var.name));
        self.spec.find(name).or_else(in_other_case)
    }

    /// The variable that a name stands for in a passage. Of two values with one name, it is the one introduced last.
    pub fn resolve(&self, name: &Name, place: Place) -> Option<VarId> {
        let values = self.outline.called(name);
        let latest =
            values.iter().rfind(|&&value| self.outline.values[value].passage <= place.index).or(values.first());
        let by_spelling = || {
            let is_index = !name.subscript.is_empty()
                && self.find(&name.base).is_some_and(|var| self.is_repeated(var) || self.spec.is_text(var));
            let spellings = [
                format!("{}_{}", name.base, name.subscript),
                format!("{}{}", name.base, name.subscript),
                name.base.clone() + &name.digits(),
            ];
            let exact = spellings
                .iter()
                .take(if name.digits().is_empty() { 2 } else { 3 })
                .find_map(|spelling| self.find(spelling));
            exact.or_else(|| self.find(&name.base).filter(|_| is_index))
        };
        latest.and_then(|&value| self.var_of(value)).or_else(by_spelling)
    }

    /// The string whose length has this name, as in "a string of length n" where the input has no n.
    pub fn string_of_length(&self, name: &Name) -> Option<VarId> {
        let value = self.outline.values.iter().position(|value| value.length_name.as_ref() == Some(name))?;
        self.var_of(value).filter(|&var| self.spec.is_text(var))
    }

    /// The variables for a line of the outline, with those after them that only the samples have shown.
    pub fn vars_on(&self, line: &Line) -> Vec<VarId> {
        let mut vars: Vec<_> = line.values.clone().filter_map(|value| self.var_of(value)).collect();
        if let Some(&last) = vars.last() {
            let is_unnamed = |&var: &VarId| self.value_of(var).is_none() && self.spec.vars[var].kind.source().is_none();
            vars.extend((last + 1..self.spec.vars.len()).take_while(is_unnamed));
        }
        vars
    }

    /// The variables that `x_i` stands for where there are only `x_1`, `x_2` and so on.
    pub fn family(&self, name: &Name) -> Vec<VarId> {
        let is_member = |var: &VarId| {
            let rest = self.name(*var).strip_prefix(&name.base).unwrap_or_default();
            rest.starts_with(|letter: char| letter.is_ascii_digit() || letter == '_')
        };
        (0..self.spec.vars.len()).filter(is_member).collect()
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
        let in_outline = self
            .value_of(var)
            .is_none_or(|value| self.outline.is_repeated(value) || self.outline.values[value].length.is_some());
        self.depth(var) > 1 || (self.is_repeated(var) && in_outline)
    }

    pub fn is_number(&self, var: VarId) -> bool {
        matches!(self.spec.vars[var].kind, Kind::Number { .. })
    }
}
