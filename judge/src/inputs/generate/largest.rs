//! Whether an input that should be as large as possible is. Failed rows and attempts fall back on other sizes.

use super::builder::Builder;
use crate::inputs::spec::{Expr, ROOT, Spec, VarId};
use crate::inputs::validate::Closest;
use crate::inputs::values::Cursor;

fn is_near(size: i128, limit: i128) -> bool {
    size >= limit - (limit / 10).max(1)
}

impl Builder<'_, '_> {
    /// `spec` has no implied constraints, and `closest` is what validating the input against it gave.
    pub fn is_near_largest(&self, spec: &Spec, closest: &Closest) -> bool {
        let mut sizes = (0..spec.vars.len()).filter(|&var| self.plans.vars[var].is_size);
        sizes.all(|var| self.is_near_its_limits(var) || self.shares_a_used_up_bound(var, spec, closest))
    }

    /// Whether a size is near its limit in some row, and has at least half of what it could have in all rows together.
    fn is_near_its_limits(&self, var: VarId) -> bool {
        let (scope, mut rows) = (self.spec.vars[var].scope, Vec::new());
        Cursor::new(self.spec).visit_rows((self.spec, &self.values), [ROOT, scope], |cursor| {
            let row = cursor.rows[scope];
            let drawn = self.values.get(var, row).zip(self.shortfalls.get(var, row));
            rows.extend(drawn.map(|(size, shortfall)| (size, size + shortfall)));
        });
        let total: i128 = rows.iter().map(|&(size, _)| size).fold(0, i128::saturating_add);
        let possible: i128 = rows.iter().map(|&(_, limit)| limit).fold(0, i128::saturating_add);
        rows.is_empty() || total >= possible / 2 && rows.iter().any(|&(size, limit)| is_near(size, limit))
    }

    /// Whether other sizes have taken what this one left, as they can under `n * m <= 1e6` or `sum(n) <= 2e5`.
    fn shares_a_used_up_bound(&self, var: VarId, spec: &Spec, closest: &Closest) -> bool {
        spec.constraints.iter().any(|constraint| {
            let Some(bound) = constraint.comparison() else { return false };
            let folds = bound.left.folds();
            let terms = folds.iter().map(|fold| &fold.term).chain([&bound.left]);
            let sizes: Vec<VarId> = terms.flat_map(Expr::vars).collect();
            let counts_rows = folds.iter().any(|fold| spec.scopes[fold.scope].count.mentions(var));
            let is_shared = !sizes.is_empty() && bound.left.as_var().is_none() && bound.right.as_const().is_some();
            is_shared
                && bound.relation.gap().is_some()
                && sizes.iter().all(|&size| spec.is_size(size))
                && (sizes.contains(&var) || counts_rows)
                && closest.get(&constraint.id).is_some_and(|&[used, limit]| is_near(used, limit))
        })
    }
}
