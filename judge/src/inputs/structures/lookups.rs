//! Lookups such as `a[k]`. They are expressions, so this has only what the generator and the edits must know of them.

use super::labels::{Removal, Renumbering};
use crate::inputs::spec::{Constraint, Expr, Relation, Spec, VarId};

/// The constraints that the positions in a constraint are in range, wherever it needs their values.
pub fn implied(spec: &Spec, origin: &Constraint) -> Vec<Constraint> {
    let mut implied = Vec::new();
    // A guard is evaluated where those before it hold.
    for (earlier, comparison) in origin.guards.iter().chain(origin.comparison()).enumerate() {
        let sides = comparison.sides().into_iter().filter(|_| !comparison.is_alternative());
        for lookup in sides.flat_map(Expr::lookups) {
            let (position, count) = (&lookup.position, &spec.scopes[spec.vars[lookup.var].scope].count);
            for [low, high] in [[&Expr::Const(1), position], [position, count]] {
                let bound = origin.comparing(Relation::AtMost.of(low.clone(), high.clone()));
                implied.push(Constraint { guards: origin.guards[..earlier].to_vec(), ..bound });
            }
        }
    }
    implied
}

/// Whether a variable is a position in its own array or block, as a parent is.
pub fn points_into_own_run(spec: &Spec, var: VarId) -> bool {
    let is_own = |target: VarId| spec.vars[target].scope == spec.vars[var].scope;
    spec.lookups().any(|lookup| lookup.position == Expr::Var(var) && is_own(lookup.var))
}

/// Whether an equation fixes the value that a variable points to in its own column, as `p[p] == index(p)` does.
pub fn is_paired(spec: &Spec, var: VarId) -> bool {
    let equations = spec.constraints.iter().filter_map(Constraint::comparison);
    let sides = equations.filter(|own| own.relation == Relation::Equal).flat_map(|equation| equation.sides());
    sides.flat_map(Expr::lookups).any(|lookup| lookup.var == var && lookup.position == Expr::Var(var))
}

/// Keeps the pointers of a list to its own items: one to a removed item goes on to where that item pointed.
pub fn bypass(Removal { spec, values, labels, size, row, items }: &Removal) -> Option<Renumbering> {
    let is_counted = |&var: &VarId| spec.scopes[spec.vars[var].scope].count == Expr::Var(*size);
    let is_beside = |&var: &VarId| spec.scopes[spec.vars[var].scope].parent == spec.vars[*size].scope;
    let mut own = labels.of(*size).iter().copied().filter(is_counted).filter(is_beside);
    let pointer = own.find(|&var| points_into_own_run(spec, var))?;
    let start = values.run(spec.vars[pointer].scope, *row)?.start;
    let mut renumbering = Renumbering::without(*size, items.clone().map(|item| item as i128 + 1));
    for item in items.clone() {
        let target = values.get(pointer, start + item)?;
        let target = renumbering.merged.get(&target).copied().unwrap_or(target);
        renumbering.merged.insert(item as i128 + 1, target);
    }
    Some(renumbering)
}
