//! Makes the rest of an input follow an edit that has changed what its sets hold.

use crate::inputs::spec::{Constraint, Expr, Kind, ScopeId, Spec, VarId};
use crate::inputs::structures::named_set;
use crate::inputs::validate::read;
use crate::inputs::values::{Cursor, Values};
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

/// The input without the rows that its sets no longer allow, and with each rank lowered to the size of its set.
/// `None` if it has no sets, or if such a row cannot go.
pub fn followed(spec: &Spec, input: &[u8]) -> Option<Vec<u8>> {
    spec.sets.first()?;
    let mut values = read(spec, input)?;
    let is_of_a_set = |var: VarId| spec.vars[var].kind.is_of_a_set();
    let ranks = Vec::from_iter(spec.constraints.iter().filter_map(|constraint| spec.rank_in(constraint)));
    let demands = Vec::from_iter(spec.constraints.iter().filter(|constraint| {
        let has_fold = constraint.exprs().flat_map(Expr::folds).next().is_some();
        !has_fold && constraint.exprs().flat_map(Expr::vars).any(|var| is_of_a_set(var) || ranks.contains(&var))
    }));
    // The rows to drop, by their scope and the row around it. Inner scopes come first, since outer rows are copied.
    let mut dropped: BTreeMap<(Reverse<ScopeId>, usize), BTreeSet<usize>> = BTreeMap::new();
    named_set::follow(spec, &mut values, &mut |values, cursor, scope| {
        let own = || demands.iter().filter(|constraint| constraint.scope == scope);
        own().for_each(|constraint| _ = lower_rank(spec, values, cursor, constraint));
        let is_kept = own().all(|constraint| !is_broken(spec, values, cursor, constraint));
        if !is_kept {
            let parent_row = cursor.rows[spec.scopes[scope].parent];
            dropped.entry((Reverse(scope), parent_row)).or_default().insert(cursor.rows[scope]);
        }
        is_kept
    });
    for ((Reverse(scope), parent_row), rows) in dropped {
        let is_beside = |&var: &VarId| spec.vars[var].scope == spec.scopes[scope].parent;
        let is_number = |&var: &VarId| matches!(spec.vars[var].kind, Kind::Number { .. } | Kind::Count);
        let count = spec.scopes[scope].count.vars().filter(is_beside).find(is_number)?;
        let kept = Vec::from_iter(values.run(scope, parent_row)?.filter(|row| !rows.contains(row)));
        values.set(count, parent_row, Some(values.get(count, parent_row)? - rows.len() as i128));
        values.rearrange(spec, scope, parent_row, &kept);
    }
    Some(values.write(spec))
}

fn is_broken(spec: &Spec, values: &Values, cursor: &mut Cursor, constraint: &Constraint) -> bool {
    constraint.guards.iter().all(|guard| cursor.holds(spec, values, guard) == Ok(true))
        && constraint.comparison().is_some_and(|comparison| cursor.holds(spec, values, comparison) == Ok(false))
}

fn lower_rank(spec: &Spec, values: &mut Values, cursor: &mut Cursor, constraint: &Constraint) -> Option<()> {
    let rank = spec.rank_in(constraint).filter(|_| is_broken(spec, values, cursor, constraint))?;
    let bound = constraint.comparison()?;
    let limit = cursor.eval(spec, values, &bound.right).ok()?.checked_sub(bound.relation.gap()?)?;
    values.set(rank, cursor.rows[spec.vars[rank].scope], Some(limit));
    Some(())
}
