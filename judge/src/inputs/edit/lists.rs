//! Removes and rearranges the items of a list, and keeps the counts and the labels consistent.

use super::guide::Reading;
use super::mend::congruent_sizes;
use crate::inputs::spec::{Comparison, Constraint, Expr, ROOT, Relation, ScopeId, Spec, VarId};
use crate::inputs::structures::labels::{Removal, Renumbering};
use crate::inputs::structures::{RENUMBERINGS, brackets};
use crate::inputs::values::{Cursor, Values};
use std::ops::Range;

/// How many lists of one name are edited, by the problem's spec and by a guess. In a wrong guess they only waste trials.
const MAX_LISTS: usize = 4096;
const MAX_GUESSED_LISTS: usize = 96;
/// How many ways there are to remove items: one leaves the labels alone, and each of the others keeps one structure.
pub const WAYS_TO_REMOVE: usize = 1 + RENUMBERINGS.len();

/// One value of a count, a length or a bound on labels.
#[derive(Clone)]
pub struct List {
    size: VarId,
    /// The row that `size` is in.
    cursor: Cursor,
    pub length: usize,
    pub depth: usize,
}

/// Fits all the runs and strings below one row to new sizes.
struct Resizer<'a> {
    spec: &'a Spec,
    /// The variables that change, each with its new value.
    sizes: &'a [(VarId, i128)],
    /// Given a scope (or none, for a string), its old length and its new one, this gives the items that it keeps.
    select: &'a dyn Fn(Option<ScopeId>, usize, usize) -> Option<Vec<usize>>,
}

/// The comparisons that limit the length of a string, each with that string.
fn length_limits(spec: &Spec) -> impl Iterator<Item = (VarId, &Comparison)> {
    let limits = spec.constraints.iter().filter_map(Constraint::comparison);
    let limits = limits.filter(|limit| limit.relation != Relation::Unequal);
    limits.filter_map(|limit| Some((limit.left.as_var().filter(|&var| spec.is_text(var))?, limit)))
}

impl Reading<'_> {
    pub fn lists(&self) -> Vec<List> {
        let (spec, mut lists) = (self.spec, Vec::new());
        for size in self.vars() {
            let scope = spec.vars[size].scope;
            let bounds_labels = !self.labels.of(size).is_empty() && spec.children(scope).next().is_some();
            let is_fixed = length_limits(spec).any(|(text, limit)| text == size && limit.relation == Relation::Equal);
            if is_fixed || !(spec.is_size(size) || bounds_labels) {
                continue;
            }
            let end = lists.len() + if self.is_exact { MAX_LISTS } else { MAX_GUESSED_LISTS };
            let depth = spec.chain(scope).count();
            Cursor::new(spec).visit_rows((spec, &self.values), [ROOT, scope], |cursor| {
                let length = self.values.get(size, cursor.rows[scope]).and_then(|length| u32::try_from(length).ok());
                if let Some(length @ 1..) = length.filter(|_| lists.len() < end) {
                    lists.push(List { size, cursor: cursor.clone(), length: length as usize, depth });
                }
            });
        }
        lists
    }

    fn row_of(&self, list: &List) -> usize {
        list.cursor.rows[self.spec.vars[list.size].scope]
    }

    /// The fewest items, from `count` up, whose removal keeps a rule such as `n % 3 == 0`.
    pub fn removable(&self, list: &List, count: usize) -> usize {
        let step = congruent_sizes(self.spec, &self.values, &list.cursor, list.size).step;
        usize::try_from(step).ok().and_then(|step| count.checked_next_multiple_of(step)).unwrap_or(count)
    }

    /// What to sort an item of a list by: its letter, or its first value.
    pub fn sort_key(&self, list: &List, at: usize) -> Option<(i128, &[u8])> {
        let spec = self.spec;
        if spec.is_text(list.size) {
            return Some((0, self.values.text(list.size, self.row_of(list)).get(at..=at)?));
        }
        let mut children = spec.children(spec.vars[list.size].scope);
        let counted = children.find(|&child| spec.scopes[child].count == Expr::Var(list.size))?;
        let (var, row) = (spec.vars_of(counted).next()?, self.values.run(counted, self.row_of(list))?.start + at);
        Some((self.values.get(var, row)?, self.values.text(var, row)))
    }

    /// The input with the list replaced by its items at the indices in `order`.
    pub fn rearranged(&self, list: &List, order: &[usize]) -> Option<Vec<u8>> {
        let mut values = self.values.clone();
        let select = &|_, old, new| (old == list.length && new == order.len()).then(|| order.to_vec());
        Resizer { spec: self.spec, sizes: &[(list.size, order.len() as i128)], select }.resize(&mut values, list)?;
        Some(self.write(&values))
    }

    /// The input without these items. `way` is below `WAYS_TO_REMOVE`, and gives `None` if it does not fit the list.
    pub fn without(&self, list: &List, items: Range<usize>, way: usize) -> Option<Vec<u8>> {
        let (spec, labels, row) = (self.spec, self.labels, self.row_of(list));
        let removal = Removal { spec, values: &self.values, labels, size: list.size, row, items: items.clone() };
        let renumbering = if way == 0 { None } else { Some(RENUMBERINGS[way - 1](&removal)?) };
        let vertices = renumbering.as_ref().filter(|renumbering| renumbering.edges.is_some());

        let mut sizes = vec![(list.size, (list.length - items.len()) as i128)];
        if let Some(&Renumbering { size, ref removed, .. }) = vertices {
            sizes.retain(|&(var, _)| var != size);
            sizes.push((size, self.values.get(size, row)? - removed.len() as i128));
        }
        let select = &|scope, old: usize, new: usize| {
            let excess = old.checked_sub(new)?;
            // A value for each vertex goes with its vertex.
            if let Some(gone) =
                vertices.filter(|gone| excess > 0 && excess == gone.removed.len() && scope != gone.edges)
            {
                let first = labels.first(gone.size);
                let is_kept = |&vertex: &usize| gone.removed.binary_search(&(vertex as i128 + first)).is_err();
                return Some((0..old).filter(is_kept).take(new).collect());
            }
            // A run of `2 * n` values loses two for each item.
            let start = (items.start * (excess / items.len().max(1)).max(1)).min(new);
            Some((0..start).chain(start + excess..old).collect())
        };
        let mut values = self.values.clone();
        renumbering.iter().for_each(|renumbering| self.renumber(&mut values, list, renumbering));
        Resizer { spec, sizes: &sizes, select }.resize(&mut values, list)?;
        if renumbering.is_some() {
            sizes.iter().for_each(|&(size, _)| self.lower_labels_to_their_bounds(&mut values, list, size));
        }
        Some(self.write(&values))
    }

    fn renumber(&self, values: &mut Values, list: &List, renumbering: &Renumbering) {
        let spec = self.spec;
        for &var in self.labels.of(renumbering.size) {
            let (top, scope) = (spec.vars[list.size].scope, spec.vars[var].scope);
            list.cursor.clone().visit_rows((spec, &self.values), [top, scope], |cursor| {
                let label = self.values.get(var, cursor.rows[scope]);
                values.set(
                    var,
                    cursor.rows[scope],
                    label.map(|label| renumbering.apply(label, self.labels.lowest[var])),
                );
            });
        }
    }

    /// The last label goes first, since it may bound the others, as `r` does in `l <= r <= n`.
    fn lower_labels_to_their_bounds(&self, values: &mut Values, list: &List, size: VarId) {
        let (spec, top) = (self.spec, self.spec.vars[list.size].scope);
        for &var in self.labels.of(size).iter().rev() {
            for constraint in spec.constraints.iter().filter(|constraint| constraint.guards.is_empty()) {
                let bound = constraint.comparison().filter(|bound| bound.left.as_var() == Some(var));
                let Some((bound, gap)) = bound.and_then(|bound| Some((bound, bound.relation.gap()?))) else { continue };
                let mut changes = Vec::new();
                list.cursor.clone().visit_rows((spec, values), [top, constraint.scope], |cursor| {
                    if cursor.holds(spec, values, bound) == Ok(false)
                        && let Ok(limit) = cursor.eval(spec, values, &bound.right)
                    {
                        changes.push((cursor.rows[spec.vars[var].scope], limit - gap));
                    }
                });
                let lowest = self.labels.lowest[var].min(1);
                changes.into_iter().for_each(|(row, label)| values.set(var, row, Some(label.max(lowest))));
            }
        }
    }
}

impl Resizer<'_> {
    fn resize(&self, values: &mut Values, list: &List) -> Option<()> {
        let scope = self.spec.vars[list.size].scope;
        for &(var, size) in self.sizes {
            if self.spec.is_text(var) {
                self.resize_text(values, var, list.cursor.rows[scope], size)?;
            } else {
                values.set(var, list.cursor.rows[scope], Some(size));
            }
        }
        self.fit_row(values, &mut list.cursor.clone(), scope)
    }

    fn fit_row(&self, values: &mut Values, cursor: &mut Cursor, scope: ScopeId) -> Option<()> {
        let (spec, row) = (self.spec, cursor.rows[scope]);
        let is_resized = |expr: &Expr| self.sizes.iter().any(|&(var, _)| expr.mentions(var));
        for (text, limit) in length_limits(spec) {
            if spec.vars[text].scope != scope || !is_resized(&limit.right) || values.get(text, row).is_none() {
                continue;
            }
            if limit.relation == Relation::Equal || cursor.holds(spec, values, limit) == Ok(false) {
                let length = cursor.eval(spec, values, &limit.right).ok()? - limit.relation.gap().unwrap_or(0);
                self.resize_text(values, text, row, length)?;
            }
        }
        for child in spec.children(scope) {
            let Some(old) = values.run(child, row) else { continue };
            let count = usize::try_from(cursor.eval(spec, values, &spec.scopes[child].count).ok()?).ok()?;
            if count != old.len() || is_resized(&spec.scopes[child].count) {
                let kept = (self.select)(Some(child), old.len(), count)?;
                values.rearrange(spec, child, row, &Vec::from_iter(kept.into_iter().map(|at| old.start + at)));
            }
            if spec.children(child).next().is_some() || spec.vars_of(child).any(|var| spec.is_text(var)) {
                let run = values.run(child, row)?;
                for row in run.clone() {
                    cursor.move_to(child, run.start, row);
                    self.fit_row(values, cursor, child)?;
                }
            }
        }
        Some(())
    }

    fn resize_text(&self, values: &mut Values, var: VarId, row: usize, length: i128) -> Option<()> {
        let old = values.text(var, row);
        let kept = (self.select)(None, old.len(), length.try_into().ok()?)?;
        let start = kept.iter().enumerate().take_while(|&(position, &at)| position == at).count();
        let removed = old.len().saturating_sub(kept.len());
        let mut balanced = brackets::rules_on(self.spec, var).filter(|_| removed > 0);
        let without_pairs = balanced.find_map(|(_, balanced)| balanced.without(old, start, removed));
        let new = without_pairs.unwrap_or_else(|| kept.into_iter().map(|at| old[at]).collect());
        values.set_text(var, row, new);
        Some(())
    }
}
