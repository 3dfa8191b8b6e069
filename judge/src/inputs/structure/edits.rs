//! Removes and rearranges the items of a list, and keeps the counts and the labels consistent.

use super::{Labels, List, Parsed};
use crate::inputs::spec::{Expr, Relation, ScopeId, VarId};
use crate::inputs::validate::DisjointSets;
use crate::inputs::values::{Cursor, Values};
use std::ops::Range;

/// Larger graphs are not renumbered.
const MAX_VERTICES: i128 = 10_000_000;

/// Given a scope or a string, its old length and its new one, the indices of the items that it keeps.
type Selection<'a> = &'a dyn Fn(Option<ScopeId>, usize, usize) -> Option<Vec<usize>>;

impl Parsed<'_> {
    /// The input with the list replaced by its items at the indices in `order`.
    pub fn rearranged(&self, list: &List, order: &[usize]) -> Option<Vec<u8>> {
        let mut values = self.values.clone();
        let select = |_, old, new| (old == list.length && new == order.len()).then(|| order.to_vec());
        self.resize(&mut values, list, &[(list.var, order.len() as i128)], &select)?;
        Some(self.write(&values))
    }

    pub fn without(&self, list: &List, items: Range<usize>, labels: Labels) -> Option<Vec<u8>> {
        let (structure, mut values) = (self.structure, self.values.clone());
        let row = list.cursor.rows[structure.spec.vars[list.var].scope];
        let mut sizes = vec![(list.var, (list.length - items.len()) as i128)];
        let (mut edge_scope, mut removed) = (None, Vec::new());
        match labels {
            Labels::Kept => {}
            Labels::Shifted if items.len() as i128 <= MAX_VERTICES => {
                let first = self.first_label(list.var);
                self.relabel(
                    &mut values,
                    list,
                    list.var,
                    &Vec::from_iter(items.clone().map(|it| it as i128 + first)),
                    |it| it,
                );
            }
            Labels::Shifted => return None,
            Labels::Ranked => {
                let (scope, var) = structure.permutation(list.var)?;
                let rows = self.values.run(scope, row)?.skip(items.start).take(items.len());
                let mut gone: Vec<_> = rows.filter_map(|row| self.values.get(var, row)).collect();
                gone.sort_unstable();
                self.relabel(&mut values, list, list.var, &gone, |it| it);
            }
            Labels::Contracted => {
                let (scope, _, vertices) = structure.edges(list.var)?;
                (edge_scope, removed) = (Some(scope), self.contract(&mut values, list, &items)?);
                sizes.retain(|(var, _)| *var != vertices);
                sizes.push((vertices, self.values.get(vertices, row)? - removed.len() as i128));
            }
        }
        let select = |scope, old: usize, new: usize| {
            let excess = old.checked_sub(new)?;
            // A value for each vertex goes with its vertex.
            if excess == removed.len() && excess > 0 && scope != edge_scope {
                return Some((0..old).filter(|at| removed.binary_search(at).is_err()).take(new).collect());
            }
            let start = (items.start * (excess / items.len().max(1)).max(1)).min(new);
            Some((0..start).chain(start + excess..old).collect())
        };
        self.resize(&mut values, list, &sizes, &select)?;
        if labels != Labels::Kept {
            self.clamp(&mut values, list, &sizes);
        }
        Some(self.write(&values))
    }

    fn first_label(&self, size: VarId) -> i128 {
        self.structure.labels[size].iter().map(|&var| self.structure.ranges[var].clamp(0)).min().unwrap_or(1).min(1)
    }

    /// Merges the ends of these edges. Returns the vertices that are merged away or unused, counted from 0.
    fn contract(&self, values: &mut Values, list: &List, edges: &Range<usize>) -> Option<Vec<usize>> {
        let (scope, ends, vertices) = self.structure.edges(list.var)?;
        let (row, first) = (list.cursor.rows[self.structure.spec.vars[vertices].scope], self.first_label(vertices));
        let count = self.values.get(vertices, row).filter(|it| (1..=MAX_VERTICES).contains(it))? as usize;
        let vertex = |value: i128| usize::try_from(value - first).ok().filter(|&it| it < count);
        let edge = |row| Some([vertex(self.values.get(ends[0], row)?)?, vertex(self.values.get(ends[1], row)?)?]);
        let all: Vec<_> = self.values.run(scope, row)?.map(edge).collect::<Option<_>>()?;
        let (mut sets, mut is_used) = (DisjointSets::new(count), vec![false; count]);
        all.get(edges.clone())?.iter().for_each(|&[a, b]| _ = sets.join(a, b));
        all[..edges.start].iter().chain(&all[edges.end..]).flatten().for_each(|&end| is_used[sets.find(end)] = true);
        is_used[0] |= !is_used.contains(&true);
        let removed: Vec<_> = (0..count).filter(|&it| !is_used[it]).collect();
        let labels = Vec::from_iter(removed.iter().map(|&it| it as i128 + first));
        self.relabel(values, list, vertices, &labels, |value| {
            vertex(value).map_or(value, |it| sets.find(it) as i128 + first)
        });
        Some(removed)
    }

    /// Applies `merge` to the labels of `size`, and closes the gaps that the sorted `removed` ones leave.
    fn relabel(
        &self,
        values: &mut Values,
        list: &List,
        size: VarId,
        removed: &[i128],
        mut merge: impl FnMut(i128) -> i128,
    ) {
        let spec = &self.structure.spec;
        for &var in &self.structure.labels[size] {
            let (scope, lowest) = (spec.vars[var].scope, self.structure.ranges[var].clamp(0));
            _ = list.cursor.clone().each_row::<()>(
                (spec, &self.values),
                [spec.vars[size].scope, scope],
                &mut |cursor| {
                    let old = self.values.get(var, cursor.rows[scope]).map(&mut merge);
                    let new =
                        old.map(|it| (it - removed.partition_point(|&gap| gap <= it) as i128).max(lowest.min(it)));
                    values.set(var, cursor.rows[scope], new);
                    Ok(())
                },
            );
        }
    }

    /// Lowers each label that is above its bound, the last one first.
    fn clamp(&self, values: &mut Values, list: &List, sizes: &[(VarId, i128)]) {
        let spec = &self.structure.spec;
        for &var in sizes.iter().flat_map(|(size, _)| self.structure.labels[*size].iter().rev()) {
            for constraint in spec.constraints.iter().filter(|it| it.guards.is_empty()) {
                let Some(bound) = constraint.comparison().filter(|it| it.left.as_var() == Some(var)) else { continue };
                let (Some(gap), mut changes) = (bound.relation.gap(), Vec::new()) else { continue };
                _ = list.cursor.clone().each_row::<()>(
                    (spec, values),
                    [spec.vars[list.var].scope, constraint.scope],
                    &mut |cursor| {
                        if cursor.holds(spec, values, bound) == Ok(false) {
                            changes.extend(cursor.eval(spec, values, &bound.right).map(|it| {
                                (
                                    cursor.rows[spec.vars[var].scope],
                                    (it - gap).max(self.structure.ranges[var].clamp(0).min(1)),
                                )
                            }));
                        }
                        Ok(())
                    },
                );
                changes.into_iter().for_each(|(row, value)| values.set(var, row, Some(value)));
            }
        }
    }

    /// Sets the sizes in the list's row, and fits the runs and strings below it to them.
    fn resize(&self, values: &mut Values, list: &List, sizes: &[(VarId, i128)], select: Selection) -> Option<()> {
        let (spec, scope) = (&self.structure.spec, self.structure.spec.vars[list.var].scope);
        for &(var, size) in sizes {
            match spec.is_text(var) {
                true => select_letters(values, var, list.cursor.rows[scope], size, select)?,
                false => values.set(var, list.cursor.rows[scope], Some(size)),
            }
        }
        self.fit(values, &mut list.cursor.clone(), scope, sizes, select)
    }

    fn fit(
        &self,
        values: &mut Values,
        cursor: &mut Cursor,
        scope: ScopeId,
        sizes: &[(VarId, i128)],
        select: Selection,
    ) -> Option<()> {
        let (spec, row) = (&self.structure.spec, cursor.rows[scope]);
        let is_resized = |expr: &Expr| sizes.iter().any(|(var, _)| expr.mentions(*var));
        for (var, limit) in
            self.structure.length_limits().filter(|(var, it)| spec.vars[*var].scope == scope && is_resized(&it.right))
        {
            if values.get(var, row).is_some()
                && (limit.relation == Relation::Equal || cursor.holds(spec, values, limit) == Ok(false))
            {
                let length = cursor.eval(spec, values, &limit.right).ok()? - limit.relation.gap().unwrap_or(0);
                select_letters(values, var, row, length, select)?;
            }
        }
        for child in spec.children(scope) {
            let Some(old) = values.run(child, row) else { continue };
            let count = usize::try_from(cursor.eval(spec, values, &spec.scopes[child].count).ok()?).ok()?;
            if count != old.len() || is_resized(&spec.scopes[child].count) {
                let rows: Vec<_> =
                    select(Some(child), old.len(), count)?.into_iter().map(|at| old.start + at).collect();
                values.rearrange(spec, child, row, &rows);
            }
            let run = values.run(child, row)?;
            for row in run
                .clone()
                .filter(|_| spec.children(child).next().is_some() || spec.vars_of(child).any(|it| spec.is_text(it)))
            {
                cursor.move_to(child, run.start, row);
                self.fit(values, cursor, child, sizes, select)?;
            }
        }
        Some(())
    }
}

fn select_letters(values: &mut Values, var: VarId, row: usize, length: i128, select: Selection) -> Option<()> {
    let old = values.text(var, row);
    let new = select(None, old.len(), length.try_into().ok()?)?.into_iter().map(|at| old[at]).collect();
    values.set_text(var, row, new);
    Some(())
}
