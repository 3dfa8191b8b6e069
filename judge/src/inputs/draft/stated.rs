//! What a draft takes from the statement: the names of its values, and their bounds.

use super::bounds::{Bound, Side};
use super::cases::Cases;
use super::claim::{Claim, Relation, Source, Standing, Term};
use super::constraints::Constraints;
use crate::inputs::parse::extend;
use crate::inputs::spec::{Comparison, Expr, ROOT, Rule, Spec, Wording};
use crate::inputs::statement::Formula;

const MAX_NAMES: usize = 40;

/// The same cases, with the statement's names for their values.
pub fn with_names<'a>(mut cases: Cases<'a>, formulas: &[Formula]) -> Option<Cases<'a>> {
    if !formulas.is_empty() {
        cases.layout.names = names(&mut cases, formulas);
        cases.spec = cases.layout.spec()?;
    }
    Some(cases)
}

/// Gives the slots, in order, the names that the statement mentions in order, where their bounds fit the cases.
fn names(cases: &mut Cases, formulas: &[Formula]) -> Vec<String> {
    let mentioned = mentioned_names(formulas);
    let conventional = cases.layout.names.clone();
    let mut layout = cases.layout.clone();
    layout.names = (0..conventional.len()).map(|slot| format!("_{slot}")).collect();
    let mut unused = &mentioned[..mentioned.len().min(MAX_NAMES)];
    let mut unnamed = Vec::new();
    for slot in 0..conventional.len() {
        let mut fits = |name: &String| {
            let mut trial = layout.clone();
            trial.names[slot] = name.clone();
            trial.spec().is_some_and(|spec| name_fits(name, &spec, cases, formulas))
        };
        // One name may be skipped, since a statement also names things that are not in the input.
        match unused.iter().take(2).position(&mut fits) {
            Some(at) => (layout.names[slot], unused) = (unused[at].clone(), &unused[at + 1..]),
            None => unnamed.push(slot),
        }
    }
    for slot in unnamed {
        // The statement's bounds on a name must not apply to another value.
        let is_taken = |name: &String| {
            layout.names.iter().chain(&mentioned).any(|other| other.eq_ignore_ascii_case(name))
                || is_bounded(name, formulas)
                || is_bounded(&name.to_uppercase(), formulas)
        };
        let numbered = (2..).map(|number| format!("{}{number}", conventional[slot]));
        layout.names[slot] =
            [conventional[slot].clone()].into_iter().chain(numbered).find(|name| !is_taken(name)).unwrap_or_default();
    }
    layout.names
}

fn is_bounded(name: &str, formulas: &[Formula]) -> bool {
    formulas.iter().any(|formula| formula.text.contains(['<', '>']) && formula.names().contains(&name))
}

fn is_written(text: &str, formulas: &[Formula]) -> bool {
    formulas.iter().any(|formula| formula.written.contains(text))
}

/// The names in the section on the input, in order, and then those that only the constraints have.
fn mentioned_names(formulas: &[Formula]) -> Vec<String> {
    let has_section = formulas.iter().any(|formula| formula.is_in_input_section);
    let mut in_order: Vec<_> = formulas.iter().filter(|formula| formula.is_in_input_section || !has_section).collect();
    in_order.sort_by_key(|formula| formula.is_under_constraints);
    let mut mentioned: Vec<String> = Vec::new();
    for formula in in_order {
        let is_lone_name = formula.names().len() == 1 && !formula.text.contains(['<', '>']);
        for name in formula.names() {
            let is_value = is_bounded(name, formulas) || (is_lone_name && name.len() == 1);
            // An index is no value, as in "the $i$th line".
            let is_index = ["i", "j"].contains(&name) && is_written(&format!("_{name}"), formulas);
            if is_value && !is_index && !mentioned.iter().any(|earlier| earlier == name) {
                mentioned.push(name.to_owned());
            }
        }
    }
    mentioned
}

/// Whether the value that has this name in `spec` is as the statement describes it.
fn name_fits(name: &str, spec: &Spec, cases: &mut Cases, formulas: &[Formula]) -> bool {
    let is_repeated = spec.find(name).is_some_and(|var| spec.vars[var].scope != ROOT);
    let has_index = is_written(&format!("{name}_"), formulas);
    let about_it = formulas.iter().filter(|formula| formula.is_in_input_section && formula.names().contains(&name));
    let mut bounds = about_it.flat_map(|formula| formula.links(spec)).filter_map(|link| extend(spec, &link).ok());
    (is_repeated || !has_index) && bounds.all(|bound| cases.meet(&bound))
}

/// Adds the inequalities of the statement that all cases keep, unless the validator has given the bound.
pub fn add_bounds(constraints: &mut Constraints, cases: &mut Cases, formulas: &[Formula]) {
    let layout = cases.spec.clone();
    let mut sources = constraints.bounds.iter().flat_map(|bounds| [bounds.lower.source, bounds.upper.source]);
    let was_validated = sources.any(|source| source == Source::Validator);
    for link in formulas.iter().filter(|formula| formula.is_promise).flat_map(|formula| formula.links(&layout)) {
        let Some(spec) = extend(&layout, &link).ok().filter(|spec| cases.meet(spec)) else { continue };
        for constraint in &spec.constraints[layout.constraints.len()..] {
            if let Rule::Compare(comparison, wording) = &constraint.rule {
                Stated { constraints, layout: &layout, was_validated }.add(comparison, wording);
            }
        }
    }
}

struct Stated<'a> {
    constraints: &'a mut Constraints,
    layout: &'a Spec,
    /// The validator has shown bounds, so it has also been asked about the relations.
    was_validated: bool,
}

impl Stated<'_> {
    fn add(&mut self, comparison: &Comparison, wording: &Wording) {
        let gap = comparison.relation.gap().unwrap_or(0);
        let [left, right] = wording.sides.each_ref().map(|side| self.term(side));
        let is_added = match comparison.sides() {
            [Expr::Const(_), Expr::Const(_)] => true,
            [Expr::Abs(inner), Expr::Const(hi)] if let Some(var) = inner.as_var() => {
                self.set_bound(&Term::Value(var), Side::Lower, gap - hi, wording.places)
                    && self.set_bound(&Term::Value(var), Side::Upper, hi - gap, wording.places)
            }
            [Expr::Const(lo), _] => self.set_bound(&right, Side::Lower, lo + gap, wording.places),
            [_, Expr::Const(hi)] => self.set_bound(&left, Side::Upper, hi - gap, wording.places),
            _ => false,
        };
        if is_added || self.was_validated {
            return;
        }
        self.demote_guessed_limits(&left);
        let claim = Claim::Compare(left, comparison.relation, right);
        let source =
            self.constraints.relation(&claim).map_or(Source::Statement, |known| known.source.max(Source::Statement));
        self.constraints.relations.retain(|known| known.claim != claim);
        self.constraints.relations.push(Relation { claim, source, standing: Standing::Adopted });
    }

    fn term(&self, text: &str) -> Term {
        let mut known = self.constraints.bounds.iter().map(|bounds| &bounds.term);
        known.find(|term| term.text(self.layout) == text).cloned().unwrap_or_else(|| Term::Stated(text.into()))
    }

    /// Returns whether the draft has constant bounds for the term.
    fn set_bound(&mut self, term: &Term, side: Side, value: i128, places: u32) -> bool {
        let mut all = self.constraints.bounds.iter_mut();
        let Some(bounds) = all.find(|bounds| bounds.term == *term && bounds.places == places) else { return false };
        if bounds.side(side).source == Source::Guess {
            *bounds.side(side) = Bound { value: Some(value), source: Source::Statement };
        }
        if side == Side::Upper && !self.was_validated {
            self.demote_guessed_limits(term);
        }
        true
    }

    /// Once the statement bounds a term, another upper bound that the cases keep is probably chance.
    fn demote_guessed_limits(&mut self, term: &Term) {
        for relation in &mut self.constraints.relations {
            if relation.source == Source::Guess && relation.claim.inequality().is_some_and(|(left, _)| left == term) {
                relation.standing = Standing::Coincidence;
            }
        }
    }
}
