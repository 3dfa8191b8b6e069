//! Finds the bounds that the statement and the user leave open. Only those stay guesses.

use super::bounds::{Bound, Side, round_up};
use super::cases::Cases;
use super::claim::{Claim, Source, Term};
use super::constraints::Constraints;
use crate::inputs::parse::extend;
use crate::inputs::range::Range;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Constraint, Op, Relation as Operator, Spec, VarId};
use crate::inputs::structures::pattern;

/// The solver's ranges go beyond this only where nothing bounds them.
const ENDLESS: i128 = 10i128.pow(36);

/// Removes each guessed bound that follows from what is known, and moves the others out of its way.
///
/// The guess for one value counts as known for the later ones. So with `k <= n` and no bound on `n`, only `n` is open.
pub fn keep_only_open_guesses(constraints: &mut Constraints, cases: &Cases) -> Option<()> {
    settle_lengths(constraints, cases)?;
    let mut known = constraints.known(cases)?;
    for bounds in &mut constraints.bounds {
        let var = match bounds.term {
            Term::Value(var) => var,
            Term::Sum(var) if bounds.upper.source == Source::Guess && is_summed(&known, var) => {
                bounds.upper = Bound::IMPLIED;
                continue;
            }
            _ => continue,
        };
        bounds.is_size |= known.is_size(var);
        let range = range_of(&known, var);
        for side in [Side::Lower, Side::Upper] {
            if bounds.side(side).source != Source::Guess {
                continue;
            }
            if is_bounded(&known, var, range, side) {
                *bounds.side(side) = Bound::IMPLIED;
            } else if let Some(guess) = bounds.side(side).value {
                bounds.side(side).value = Some(leaving_room(guess, side, range));
            }
        }
        let term = bounds.term.text(&known);
        let lower = bounds.lower.value.map(|lo| format!("{} <= {term}", bounds.show(lo)));
        let upper = bounds.upper.value.map(|hi| format!("{term} <= {}", bounds.show(hi)));
        known = extend(&known, &Vec::from_iter(lower.into_iter().chain(upper)).join("\n")).ok()?;
    }
    Some(())
}

/// A number that gives a string's length in all cases is part of the layout, unless something else bounds that length.
fn settle_lengths(constraints: &mut Constraints, cases: &Cases) -> Option<()> {
    let known = constraints.known(cases)?;
    constraints.relations.retain_mut(|relation| {
        let Claim::Compare(Term::Value(text), Operator::Equal, length) = &relation.claim else { return true };
        if relation.source != Source::Guess || !relation.is_adopted() || !known.is_text(*text) {
            return true;
        }
        if length.as_var().is_some() && range_of(&known, *text).hi >= ENDLESS {
            relation.source = Source::Layout;
        }
        !has_equation(&known, *text)
    });
    Some(())
}

/// The values that a spec leaves for a number, or the lengths for a string.
pub fn range_of(spec: &Spec, var: VarId) -> Range {
    let mut solver = Solver::new(spec);
    solver.propagate();
    if spec.lookups().next().is_some() {
        solver.bound_columns();
        solver.propagate();
    }
    let patterns = spec.patterns(var).filter(|(constraint, _)| constraint.guards.is_empty());
    let lengths = patterns.map(|(_, pattern)| pattern::lengths(&solver, pattern));
    lengths.fold(solver.domains[var].unwrap_or(Range::VALUES), Range::meet)
}

pub fn is_finite(bound: i128) -> bool {
    bound.saturating_abs() < ENDLESS
}

fn is_bounded(known: &Spec, var: VarId, range: Range, side: Side) -> bool {
    let by_range = match side {
        // No string is shorter than nothing, and the `+` of a pattern says no more than that.
        Side::Lower if known.is_text(var) => {
            range.lo > 1 || (range.lo == 1 && is_finite(range.hi)) || has_equation(known, var)
        }
        Side::Lower => is_finite(range.lo),
        Side::Upper => is_finite(range.hi) || (range.lo >= 0 && is_summed(known, var)),
    };
    // The solver cannot use a bound under a condition before it knows the input.
    let bounds_it = |constraint: &Constraint| {
        let is_pattern = constraint.pattern().is_some_and(|(own, pattern)| own == var && pattern.alphabet().is_none());
        is_pattern
            || constraint.comparison().is_some_and(|comparison| {
                let own = if side == Side::Lower { &comparison.right } else { &comparison.left };
                match comparison.relation {
                    Operator::Less | Operator::AtMost => own.as_var() == Some(var),
                    Operator::Equal => comparison.sides().iter().any(|expr| expr.as_var() == Some(var)),
                    Operator::Unequal => false,
                }
            })
    };
    by_range || known.constraints.iter().filter(|constraint| !constraint.guards.is_empty()).any(bounds_it)
}

fn has_equation(spec: &Spec, var: VarId) -> bool {
    let always = spec.constraints.iter().filter(|constraint| constraint.guards.is_empty());
    always.filter_map(Constraint::comparison).any(|comparison| {
        comparison.relation == Operator::Equal
            && comparison.sides().iter().filter(|side| side.as_var() == Some(var)).count() == 1
    })
}

/// Whether a sum that has the variable in it is bounded from above.
fn is_summed(spec: &Spec, var: VarId) -> bool {
    let comparisons = spec.constraints.iter().filter_map(Constraint::comparison);
    let limits = comparisons.filter(|comparison| comparison.relation != Operator::Unequal);
    let mut folds = limits.flat_map(|comparison| comparison.left.folds());
    folds.any(|fold| fold.op == Op::Add && fold.term.mentions(var))
}

/// A guess that leaves some values between itself and the other side of `known`.
fn leaving_room(guess: i128, side: Side, known: Range) -> i128 {
    match side {
        Side::Upper if guess <= known.lo => round_up(known.lo.saturating_mul(2)),
        Side::Lower if guess > known.hi && known.hi >= 0 => 0,
        Side::Lower if guess > known.hi => -round_up(known.hi.saturating_mul(-2)),
        _ => guess,
    }
}
