//! Keeps generated inputs to a size that can be made, whatever bounds a statement gives or lacks.

use super::open::range_of;
use crate::inputs::parse::{contradiction_in, extend};
use crate::inputs::spec::{Constraint, Expr, Op, Relation, ScopeId, Spec, VarId};

/// The most values that one name gets, and the most letters.
const MAX_VALUES: i128 = 1_000_000;
const MAX_LETTERS: i128 = 4_000_000;
/// The largest `n` in a count such as `2^n`.
const MAX_EXPONENT: i128 = 20;

/// A factor of the number of values that a variable has.
struct Factor {
    text: String,
    /// The scope in each of whose rows it has a value.
    scope: ScopeId,
}

/// The spec with a bound on the total of each name that could have too many values, such as `n * m <= 1000000`.
pub fn capped(mut spec: Spec) -> Spec {
    for var in Vec::from_iter(spec.input_vars()) {
        for cap in exponent_cap(&spec, var).into_iter().chain(total_cap(&spec, var)) {
            // The user may ask for more.
            if let Some(narrower) = extend(&spec, &cap).ok().filter(|narrower| contradiction_in(narrower).is_none()) {
                spec = narrower;
            }
        }
    }
    spec
}

fn exponent_cap(spec: &Spec, var: VarId) -> Option<String> {
    let is_exponent = |count: &Expr| matches!(count, Expr::Binary(Op::Pow, sides) if sides[1].mentions(var));
    let is_large = spec.scopes.iter().any(|scope| is_exponent(&scope.count)) && range_of(spec, var).hi > MAX_EXPONENT;
    is_large.then(|| format!("{} <= {MAX_EXPONENT}", spec.vars[var].name))
}

fn total_cap(spec: &Spec, var: VarId) -> Option<String> {
    let factor = |size: VarId| {
        let name = &spec.vars[size].name;
        Factor {
            text: if spec.is_text(size) { format!("len({name})") } else { name.clone() },
            scope: spec.vars[size].scope,
        }
    };
    let product = |factors: &[Factor]| Vec::from_iter(factors.iter().map(|own| own.text.as_str())).join(" * ");
    let length = spec.is_text(var).then(|| length_of(spec, var));
    let mut factors = Vec::from_iter(length.map(factor));
    let mut most = length.map_or(1, |length| range_of(spec, length).hi);
    for scope in spec.chain(spec.vars[var].scope) {
        let counts: Vec<VarId> = spec.scopes[scope].count.vars().collect();
        most = counts.iter().fold(most, |most, &count| most.saturating_mul(range_of(spec, count).hi));
        if factors.iter().any(|own| own.scope == scope) {
            factors = vec![Factor { text: format!("sum({})", product(&factors)), scope: spec.scopes[scope].parent }];
        } else {
            factors.extend(counts.into_iter().map(factor));
        }
    }
    let limit = if length.is_some() { MAX_LETTERS } else { MAX_VALUES };
    let total = product(&factors);
    let is_stated = |constraint: &Constraint| {
        let bound = constraint.comparison().and_then(|comparison| comparison.right.as_const());
        constraint.wording().is_some_and(|wording| wording.sides[0] == total) && bound.is_some_and(|hi| hi <= limit)
    };
    (most > limit && !spec.constraints.iter().any(is_stated)).then(|| format!("{total} <= {limit}"))
}

/// The number that gives a string's length, or else the string itself.
fn length_of(spec: &Spec, text: VarId) -> VarId {
    let comparisons = spec.constraints.iter().filter_map(Constraint::comparison);
    let mut equations = comparisons.filter(|comparison| comparison.relation == Relation::Equal);
    let given = equations.find_map(|equation| equation.right.as_var().filter(|_| equation.left.as_var() == Some(text)));
    given.unwrap_or(text)
}
