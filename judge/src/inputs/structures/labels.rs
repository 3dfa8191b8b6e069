//! Labels: values that name one of `n` things, as the ends of edges and of queries do. A spec states them only as
//! comparisons such as `1 <= u <= n`, so this is where they are recognized.

use crate::inputs::range::Range;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Comparison, Constraint, Expr, Kind, ScopeId, Spec, VarId};
use crate::inputs::values::Values;
use std::collections::HashMap;

/// A larger number is not the size of anything.
pub const MAX_LABELS: i128 = 10_000_000;

/// Whether a variable is like the `n` of `1 <= u <= n`, so that the generator should treat it as a size.
pub fn bounds_labels(spec: &Spec, solver: &Solver, var: VarId) -> bool {
    let is_in_later_block =
        |other: VarId| spec.vars[other].scope != spec.vars[var].scope && spec.turn(other) > spec.turn(var);
    let comparisons = solver.constraints_on(var).filter_map(Constraint::comparison);
    let mut bounds = comparisons.filter(|bound| is_plain_bound(bound) && bound.right.mentions(var));
    solver.domains[var].is_some_and(|range| range.lo >= 0 && range.hi <= MAX_LABELS)
        && bounds.any(|bound| bound.left.as_var().is_some_and(is_in_later_block))
}

/// In `x <= len[k]`, neither `len` nor `k` is a number of things that `x` is one of.
fn is_plain_bound(bound: &Comparison) -> bool {
    bound.relation.gap().is_some() && bound.right.lookups().next().is_none()
}

/// Whether a variable is bounded by its own index, as in an array of parents.
pub fn is_parent(spec: &Spec, var: VarId) -> bool {
    let scope = spec.vars[var].scope;
    let mut bounds = spec.inequalities_in(scope).filter(|bound| bound.left.as_var() == Some(var));
    bounds.any(|bound| bound.right.operands().contains(&&Expr::Index(scope)))
}

/// The labels of each variable of a spec.
pub struct Labels {
    by_size: Vec<Vec<VarId>>,
    /// For each variable, the value nearest to zero that its bounds allow.
    pub lowest: Vec<i128>,
}

impl Labels {
    pub fn new(spec: &Spec, ranges: &[Range]) -> Self {
        let by_size = (0..spec.vars.len()).map(|size| find_labels(spec, size)).collect();
        Self { by_size, lowest: ranges.iter().map(|range| range.clamp(0)).collect() }
    }

    pub fn of(&self, size: VarId) -> &[VarId] {
        &self.by_size[size]
    }

    /// The label of the first of the things that `size` counts.
    pub fn first(&self, size: VarId) -> i128 {
        self.of(size).iter().map(|&var| self.lowest[var]).fold(1, i128::min)
    }
}

/// The integers that `size` bounds: directly, as positions in its list, through an index, or through another label, as in `l <= r <= n`.
fn find_labels(spec: &Spec, size: VarId) -> Vec<VarId> {
    let can_be_label = |var: VarId| {
        let about = &spec.vars[var];
        about.kind == Kind::INTEGER && !spec.is_size(var) && spec.encloses(spec.vars[size].scope, about.scope)
    };
    let (mut labels, mut limits) = (Vec::new(), vec![size]);
    while let Some(limit) = limits.pop() {
        let is_limit = |operand: &Expr| match *operand {
            Expr::Index(scope) => spec.scopes[scope].count.mentions(limit),
            _ => *operand == Expr::Var(limit),
        };
        for bound in spec.constraints.iter().filter_map(Constraint::comparison) {
            let Some(var) = bound.left.as_var().filter(|var| *var != size && !labels.contains(var)) else { continue };
            if is_plain_bound(bound) && bound.right.operands().into_iter().any(is_limit) && can_be_label(var) {
                labels.push(var);
                limits.push(var);
            }
        }
    }
    let into_list = spec.lookups().filter(|lookup| spec.scopes[spec.vars[lookup.var].scope].count == Expr::Var(size));
    labels.extend(into_list.filter_map(|lookup| lookup.position.as_var()).filter(|&var| can_be_label(var)));
    labels.sort_unstable();
    labels.dedup();
    labels
}

/// Items that an edit takes from a list.
pub struct Removal<'a> {
    pub spec: &'a Spec,
    pub values: &'a Values,
    pub labels: &'a Labels,
    /// The variable that gives the length of the list.
    pub size: VarId,
    /// The row that `size` is in.
    pub row: usize,
    pub items: std::ops::Range<usize>,
}

/// How the labels of one size change when items are removed.
pub struct Renumbering {
    pub size: VarId,
    /// The labels that are gone, in order. Those above them move down to close the gaps.
    pub removed: Vec<i128>,
    /// The label that takes the place of another, before the gaps are closed.
    pub merged: HashMap<i128, i128>,
    /// If the items are edges and the labels vertices, the scope of the edges.
    pub edges: Option<ScopeId>,
}

impl Renumbering {
    pub fn without(size: VarId, removed: impl Iterator<Item = i128>) -> Self {
        let mut removed = Vec::from_iter(removed);
        removed.sort_unstable();
        Self { size, removed, merged: HashMap::new(), edges: None }
    }

    pub fn apply(&self, label: i128, lowest: i128) -> i128 {
        let label = self.merged.get(&label).copied().unwrap_or(label);
        let gaps = self.removed.partition_point(|&gap| gap <= label) as i128;
        (label - gaps).max(lowest.min(label))
    }
}

/// Keeps labels that are positions in the list pointing at the same items.
pub fn shift(Removal { labels, size, items, .. }: &Removal) -> Option<Renumbering> {
    let first = labels.first(*size);
    let applies = !labels.of(*size).is_empty() && items.len() as i128 <= MAX_LABELS;
    applies.then(|| Renumbering::without(*size, items.clone().map(|position| position as i128 + first)))
}
