//! What the generator works out about a spec before it draws a value.

use super::shape::Order;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Constraint, Expr, Fold, Kind, Relation, Rule, ScopeId, Spec, VarId};

const MAX_LABELS: i128 = 10_000_000;

pub struct VarPlan {
    pub is_size: bool,
    /// The later variables that comparisons connect it to, from the last.
    pub related: Vec<VarId>,
    /// The order that comparisons with `prev` require.
    pub order: Option<Order>,
    /// How much each row must move on in that order.
    pub step: i128,
    /// It is bounded by its own index, as in an array of parents.
    pub is_parent: bool,
    /// The variables that are computed from it, other than `prev`.
    pub derived: Vec<VarId>,
}

pub struct ScopePlan<'a> {
    /// The variables to draw, in order.
    pub drawn: Vec<VarId>,
    pub own: Vec<VarId>,
    /// Its variables and those of all scopes below it.
    pub all_below: Vec<VarId>,
    pub children: Vec<ScopeId>,
    pub descendants: Vec<ScopeId>,
    pub folds: Vec<&'a Fold>,
    /// The rules about a whole run.
    pub run_rules: Vec<&'a Constraint>,
    /// The comparisons that depend on the scopes below it.
    pub late_checks: Vec<&'a Constraint>,
}

/// The order of drawing: a row's own variables, and then its scopes.
fn key(spec: &Spec, var: VarId) -> (Vec<ScopeId>, VarId) {
    let mut path: Vec<_> = spec.chain(spec.vars[var].scope).collect();
    path.reverse();
    (path, var)
}

/// Whether a variable is like the `n` of `1 <= u <= n`, and small enough to be the size of something.
fn bounds_labels(spec: &Spec, solver: &Solver, var: VarId) -> bool {
    let is_below = |other: VarId| spec.vars[other].scope != spec.vars[var].scope && key(spec, other) > key(spec, var);
    let mut comparisons = solver.constraints_on(var).filter_map(Constraint::comparison);
    solver.domains[var].is_some_and(|range| range.lo >= 0 && range.hi <= MAX_LABELS)
        && comparisons
            .any(|it| it.relation.gap().is_some() && it.right.mentions(var) && it.left.as_var().is_some_and(is_below))
}

impl VarPlan {
    pub fn new(spec: &Spec, solver: &Solver, var: VarId) -> Self {
        let mut related = vec![var];
        let is_later = |other: VarId| spec.vars[other].kind.source().is_none() && key(spec, other) > key(spec, var);
        for at in 0.. {
            let Some(&from) = related.get(at) else { break };
            for other in solver.constraints_on(from).flat_map(Constraint::exprs).flat_map(Expr::vars) {
                if !related.contains(&other) && is_later(other) {
                    related.push(other);
                }
            }
        }
        related.remove(0);
        related.sort_by_key(|&other| std::cmp::Reverse(key(spec, other)));

        let scope = spec.vars[var].scope;
        let in_row = spec.constraints.iter().filter(|it| it.scope == scope).filter_map(Constraint::comparison);
        let inequalities: Vec<_> = in_row.filter(|it| it.relation.gap().is_some()).collect();
        let previous_in = |side: &Expr| {
            side.vars().find_map(|it| if let Kind::Previous(source) = spec.vars[it].kind { Some(source) } else { None })
        };
        let follows = |before: &Expr, after: &Expr| {
            previous_in(before).is_some_and(|source| after.as_var().is_some_and(|it| it == var || source == var))
        };
        let order = match (
            inequalities.iter().any(|it| follows(&it.left, &it.right)),
            inequalities.iter().any(|it| follows(&it.right, &it.left)),
        ) {
            (true, false) => Some(Order::Rising),
            (false, true) => Some(Order::Falling),
            _ => None,
        };
        let is_in_row = |side: &&Expr| side.vars().any(|it| spec.vars[it].scope == scope);
        let strict = inequalities.iter().filter(|it| it.relation == Relation::Less && it.sides().iter().all(is_in_row));
        let is_distinct = spec.constraints.iter().any(|it| matches!(&it.rule, Rule::Distinct(vars) if *vars == [var]));
        let is_parent = inequalities
            .iter()
            .any(|it| it.left.as_var() == Some(var) && it.right.operands().contains(&&Expr::Index(scope)));
        let is_derived = |it: &VarId| matches!(spec.vars[*it].kind, Kind::Occurrences(source, _) | Kind::Identity(source) if source == var);
        Self {
            is_size: spec.is_size(var) || bounds_labels(spec, solver, var),
            related,
            order,
            step: (if order.is_some() { strict.count() as i128 } else { 0 }).max(is_distinct.into()),
            is_parent,
            derived: spec.vars_of(scope).filter(is_derived).collect(),
        }
    }
}

impl<'a> ScopePlan<'a> {
    pub fn new(spec: &'a Spec, scope: ScopeId) -> Self {
        let counts = spec.scopes.iter().map(|it| &it.count);
        let pattern_counts = spec
            .constraints
            .iter()
            .flat_map(|it| if let Rule::Matches(_, pattern) = &it.rule { pattern.counts() } else { Vec::new() });
        let exprs = spec.constraints.iter().flat_map(Constraint::exprs).chain(counts).chain(pattern_counts);
        let mut folds: Vec<&Fold> = exprs.flat_map(Expr::folds).filter(|fold| fold.scope == scope).collect();
        folds.sort_by_key(|fold| fold.id);
        folds.dedup_by_key(|fold| fold.id);
        let own_rules = || spec.constraints.iter().filter(move |it| it.scope == scope);
        let is_late = |it: &&Constraint| {
            it.exprs().flat_map(Expr::folds).next().is_some() || it.exprs().flat_map(Expr::vars).next().is_none()
        };
        Self {
            drawn: spec.vars_of(scope).filter(|&var| spec.vars[var].kind.source().is_none()).collect(),
            own: spec.vars_of(scope).collect(),
            all_below: (0..spec.vars.len()).filter(|&var| spec.encloses(scope, spec.vars[var].scope)).collect(),
            children: spec.children(scope).collect(),
            descendants: (1..spec.scopes.len()).filter(|&it| it != scope && spec.encloses(scope, it)).collect(),
            folds,
            run_rules: own_rules().filter(|it| matches!(it.rule, Rule::Distinct(_) | Rule::Graph(_))).collect(),
            late_checks: own_rules().filter(is_late).collect(),
        }
    }
}
