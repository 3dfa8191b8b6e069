//! What a draft takes from the statement: the bounds of its values.

use super::bounds::{Bound, Side};
use super::cases::Cases;
use super::claim::{Claim, Relation, Source, Standing, Term};
use super::constraints::Constraints;
use crate::inputs::parse::extend;
use crate::inputs::spec::{Comparison, Expr, Rule, Spec, Wording};
use crate::inputs::statement::{Document, Fact, reading};

/// Adds the inequalities of the statement that all cases keep, unless the validator has given the bound.
pub fn add_bounds(constraints: &mut Constraints, cases: &mut Cases, document: Option<&Document>) {
    let layout = cases.spec.clone();
    let mut sources = constraints.bounds.iter().flat_map(|bounds| [bounds.lower.source, bounds.upper.source]);
    let was_validated = sources.any(|source| source == Source::Validator);
    for Fact { constraint: link, .. } in document.into_iter().flat_map(|document| reading(document, &layout).facts) {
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
