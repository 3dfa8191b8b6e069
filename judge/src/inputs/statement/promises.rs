//! Holds what a statement promises against a spec. A difference counts only with a witness: an input that one of the
//! two allows and the other forbids.

use super::grammar::Fact;
use crate::inputs::parse::extend;
use crate::inputs::probe::{Witness, witnesses};
use crate::inputs::spec::{Constraint, Expr, LinearTerms, Op, Relation, Rule, Spec, VarId};
use std::collections::BTreeSet;

/// Further facts are left out, since each may cost a search for a witness.
const MAX_PROMISES: usize = 300;

/// A fact as constraints on the values of a spec.
#[derive(Clone, Debug)]
pub struct Promise {
    pub fact: Fact,
    /// The index of the subtask that it is about, unless it is about every input.
    pub subtask: Option<usize>,
    pub constraints: Vec<Constraint>,
}

/// An inequality in a form that does not depend on how it was written: `terms <= value`.
#[derive(PartialEq)]
struct Limit {
    terms: LinearTerms,
    value: i128,
}

/// Also returns the same spec with the variables that the promises compute, such as `prev(a)`.
pub fn promises(spec: &Spec, mut facts: Vec<(Option<usize>, Fact)>) -> (Spec, Vec<Promise>) {
    // The lower bounds come first, because they say from where a graph or a permutation is numbered.
    facts.sort_by_key(|(subtask, fact)| (*subtask, !fact.constraint.contains(['<', '>'])));
    let (mut extended, mut promises) = (spec.clone(), Vec::new());
    for (subtask, fact) in facts.into_iter().filter(|(_, fact)| is_exact(fact)).take(MAX_PROMISES) {
        let Ok(longer) = extend(&extended, &fact.constraint) else { continue };
        let mut constraints = longer.constraints[extended.constraints.len()..].to_vec();
        // A pattern such as `[a-z]+` is how an alphabet is written, and says nothing about empty strings.
        let has_pattern = constraints.iter().any(|constraint| constraint.pattern().is_some());
        constraints.retain(|constraint| match &constraint.rule {
            Rule::Compare(comparison, wording) => {
                let is_from_plus = has_pattern && !wording.is_bound && comparison.relation == Relation::AtMost;
                !wording.is_fallback && !is_from_plus
            }
            _ => true,
        });
        promises.push(Promise { fact, subtask, constraints });
        extended = longer;
    }
    (Spec { constraints: spec.constraints.clone(), ..extended }, promises)
}

/// The number of digits only approximates a bound such as `10^100`. That is good enough for a draft, but not for a finding.
fn is_exact(fact: &Fact) -> bool {
    let is_about_text = fact.constraint.contains("len(") || fact.constraint.contains(" is ");
    let is_long_number = fact.is_explicit && is_about_text && fact.citation.words.contains('^');
    !is_long_number || fact.citation.words.contains('|')
}

impl Promise {
    /// Its constraints that do not plainly follow from one of the spec.
    pub fn beyond<'a>(&'a self, spec: &'a Spec) -> impl Iterator<Item = &'a Constraint> {
        self.constraints.iter().filter(|constraint| !follows(constraint, &spec.constraints))
    }

    /// Whether one of its constraints is about the same thing as `other`.
    pub fn rivals(&self, other: &Constraint) -> bool {
        self.constraints.iter().any(|own| are_rivals(own, other))
    }

    /// Whether it is only a word such as "positive" or "non-empty", which seldom is all that a statement says.
    pub fn is_vague(&self) -> bool {
        let is_sign = |limit: Limit| limit.value.unsigned_abs() <= 1 && limit.terms.values().eq([&-1]);
        !self.fact.is_explicit && self.limits().any(is_sign)
    }

    /// Whether it probably describes something else in the spec than it seems to. That is so if the statement has the
    /// spec's bound elsewhere, or if its number is that of a sum, a subtask or a condition that no promise states.
    pub fn may_be_misplaced(&self, spec: &Spec, all: &[Promise]) -> bool {
        let is_general = |constraint: &&Constraint| constraint.group.is_none() && constraint.guards.is_empty();
        let enforced: Vec<_> = spec.constraints.iter().filter(is_general).flat_map(limits).collect();
        let others = || all.iter().filter(|other| !std::ptr::eq(*other, self));
        let is_stated_elsewhere = |own: &Limit| {
            let mut as_credible = others().filter(|other| other.fact.is_explicit || !self.fact.is_explicit);
            let is_the_specs = |limit: Limit| limit.terms == own.terms && enforced.contains(&limit);
            as_credible.any(|other| other.subtask.is_none() && other.limits().any(is_the_specs))
        };
        let has_number_of = |own: &Limit, constraint: &Constraint| {
            let is_left_out = |limit: &Limit| others().flat_map(Self::limits).all(|stated| stated != *limit);
            let is_kept_side = |limit: &Limit| enforced.contains(limit) && self.limits().any(|side| side == *limit);
            let has_same_names = self.constraints.iter().any(|mine| names(spec, mine) == names(spec, constraint));
            (has_same_names || !self.fact.is_explicit)
                && limits(constraint)
                    .iter()
                    .any(|limit| limit.value == own.value && is_left_out(limit) && !is_kept_side(limit))
        };
        let mut open = self.limits().filter(|own| !enforced.iter().any(|limit| limit.implies(own)));
        open.any(|own| is_stated_elsewhere(&own) || spec.constraints.iter().any(|other| has_number_of(&own, other)))
    }

    fn limits(&self) -> impl Iterator<Item = Limit> {
        self.constraints.iter().flat_map(limits)
    }
}

impl Limit {
    fn implies(&self, other: &Self) -> bool {
        self.terms == other.terms && self.value <= other.value
    }
}

/// For each of `replaced` that asks for more than the promises, an input that only it stands against. Such an input
/// keeps all the promises and the rest of the spec.
pub fn narrower<'a>(spec: &Spec, replaced: &[&'a Constraint], promises: &[&Promise]) -> Vec<(&'a Constraint, Witness)> {
    let mut stated = spec.clone();
    stated.constraints.retain(|own| replaced.iter().all(|other| other.id != own.id));
    stated.constraints.extend(promises.iter().flat_map(|promise| promise.constraints.clone()));
    let doubted = replaced.iter().filter(|constraint| !follows(constraint, &stated.constraints));
    doubted.filter_map(|&constraint| Some((constraint, witnesses(&stated, constraint).into_iter().next()?))).collect()
}

/// Whether both bound the same expression from the same side, or give the alphabet of the same string.
pub fn are_rivals(first: &Constraint, second: &Constraint) -> bool {
    let is_about_the_same = match (first.pattern(), second.pattern()) {
        (Some((var, pattern)), Some((other_var, other))) => {
            var == other_var && pattern.alphabet().is_some() == other.alphabet().is_some()
        }
        _ => limits(first).iter().any(|own| limits(second).iter().any(|other| own.terms == other.terms)),
    };
    is_about_the_same && first.guards == second.guards
}

/// Whether one can see without a search that `others` imply the constraint.
pub fn follows(constraint: &Constraint, others: &[Constraint]) -> bool {
    let in_force = || others.iter().filter(|other| other.guards.is_empty() || other.guards == constraint.guards);
    let is_implied = |own: &Limit| in_force().flat_map(limits).any(|other| other.implies(own));
    let own = limits(constraint);
    (!own.is_empty() && own.iter().all(is_implied)) || in_force().any(|other| is_same(&other.rule, &constraint.rule))
}

fn is_same(first: &Rule, second: &Rule) -> bool {
    match (first, second) {
        (Rule::Compare(first, _), Rule::Compare(second, _)) => first == second,
        (Rule::Matches(var, pattern), Rule::Matches(other_var, other)) => (var, pattern) == (other_var, other),
        (Rule::Balanced(first), Rule::Balanced(second)) => first == second,
        (Rule::Distinct(first), Rule::Distinct(second)) => first == second,
        (Rule::Graph(first), Rule::Graph(second)) => first == second,
        (Rule::Points(first), Rule::Points(second)) => first == second,
        _ => false,
    }
}

/// An equation and a bound on an absolute value are two limits each.
fn limits(constraint: &Constraint) -> Vec<Limit> {
    let Some(comparison) = constraint.comparison() else { return Vec::new() };
    let [left, right] = comparison.sides().map(canonical);
    let inequalities = match (left, comparison.relation) {
        (_, Relation::Unequal) => Vec::new(),
        (left, Relation::Equal) => {
            vec![Relation::AtMost.of(left.clone(), right.clone()), Relation::AtMost.of(right, left)]
        }
        (Expr::Abs(inner), relation) => {
            let negated = Op::Sub.of(Expr::Const(0), (*inner).clone());
            vec![relation.of(*inner, right.clone()), relation.of(negated, right)]
        }
        (left, relation) => vec![relation.of(left, right)],
    };
    inequalities
        .iter()
        .filter_map(|inequality| inequality.linear())
        .map(|(terms, value)| Limit { terms, value })
        .collect()
}

/// The same expression for `n * m` as for `m * n`, and for each use of one sum.
fn canonical(expr: &Expr) -> Expr {
    let mut expr = expr.clone();
    match &mut expr {
        Expr::Binary(op, sides) => {
            **sides = sides.each_ref().map(canonical);
            if matches!(op, Op::Add | Op::Mul | Op::Min | Op::Max) {
                sides.sort();
            }
        }
        Expr::Fold(fold) => (fold.id, fold.term) = (0, canonical(&fold.term)),
        _ => {}
    }
    expr
}

fn names(spec: &Spec, constraint: &Constraint) -> BTreeSet<VarId> {
    let sides = constraint.rule.exprs();
    (0..spec.vars.len()).filter(|&var| sides.iter().any(|side| side.mentions(var))).collect()
}
