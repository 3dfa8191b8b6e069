//! What the generator works out about a spec before it draws a value.

use crate::inputs::range::Range;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Constraint, Expr, Fold, Kind, Rule, ScopeId, Spec, VarId};
use crate::inputs::structures::equations::Equations;
use crate::inputs::structures::labels;
use crate::inputs::structures::ordered::Progression;

pub struct Plans<'a> {
    pub vars: Vec<VarPlan>,
    pub scopes: Vec<ScopePlan<'a>>,
    /// The equations that are solved, and not left to chance.
    pub equations: Equations<'a>,
}

pub struct VarPlan {
    pub is_size: bool,
    /// The values that its bounds allow.
    pub range: Range,
    /// It is a number that only comparisons restrict, so it can be replaced after it has been drawn.
    pub is_free: bool,
    /// The later variables that comparisons connect it to, from the last.
    pub related: Vec<VarId>,
    pub progression: Progression,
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

impl<'a> Plans<'a> {
    pub fn new(spec: &'a Spec, solver: &Solver, equations: Equations<'a>) -> Self {
        Self {
            equations,
            vars: (0..spec.vars.len()).map(|var| VarPlan::new(spec, solver, var)).collect(),
            scopes: (0..spec.scopes.len()).map(|scope| ScopePlan::new(spec, scope)).collect(),
        }
    }
}

impl VarPlan {
    fn new(spec: &Spec, solver: &Solver, var: VarId) -> Self {
        let is_later = |other: VarId| spec.vars[other].kind.source().is_none() && spec.turn(other) > spec.turn(var);
        let (mut related, mut unvisited) = (Vec::new(), vec![var]);
        while let Some(from) = unvisited.pop() {
            for other in solver.constraints_on(from).flat_map(Constraint::exprs).flat_map(Expr::vars) {
                if !related.contains(&other) && is_later(other) {
                    related.push(other);
                    unvisited.push(other);
                }
            }
        }
        related.sort_by_key(|&other| std::cmp::Reverse(spec.turn(other)));
        let is_derived = |&other: &VarId| {
            let kind = &spec.vars[other].kind;
            kind.source() == Some(var) && !matches!(kind, Kind::Previous(_))
        };
        let (kind, progression) = (&spec.vars[var].kind, Progression::of(spec, var));
        let is_size = spec.is_size(var) || labels::bounds_labels(spec, solver, var);
        let mut rules = spec.constraints.iter().map(|constraint| &constraint.rule);
        let is_built = rules.any(|rule| rule.subjects().contains(&var) && !matches!(rule, Rule::Distinct(_)));
        Self {
            is_size,
            range: solver.domains[var].unwrap_or(Range::VALUES).bounded(kind.unit()),
            is_free: matches!(kind, Kind::Number { .. }) && !is_size && !is_built && progression.order.is_none(),
            related,
            progression,
            is_parent: labels::is_parent(spec, var),
            derived: spec.vars_of(spec.vars[var].scope).filter(is_derived).collect(),
        }
    }
}

impl<'a> ScopePlan<'a> {
    fn new(spec: &'a Spec, scope: ScopeId) -> Self {
        let counts = spec.scopes.iter().map(|scope| &scope.count);
        let patterns = spec.constraints.iter().filter_map(Constraint::pattern);
        let pattern_counts = patterns.flat_map(|(_, pattern)| pattern.counts());
        let exprs = spec.constraints.iter().flat_map(Constraint::exprs).chain(counts).chain(pattern_counts);
        let mut folds: Vec<&Fold> = exprs.flat_map(Expr::folds).filter(|fold| fold.scope == scope).collect();
        folds.sort_by_key(|fold| fold.id);
        folds.dedup_by_key(|fold| fold.id);
        let own_rules = || spec.constraints.iter().filter(move |constraint| constraint.scope == scope);
        let is_late = |constraint: &&Constraint| {
            let has_fold = constraint.exprs().flat_map(Expr::folds).next().is_some();
            has_fold || constraint.exprs().flat_map(Expr::vars).next().is_none()
        };
        Self {
            drawn: spec.vars_of(scope).filter(|&var| spec.vars[var].kind.source().is_none()).collect(),
            own: spec.vars_of(scope).collect(),
            all_below: (0..spec.vars.len()).filter(|&var| spec.encloses(scope, spec.vars[var].scope)).collect(),
            children: spec.children(scope).collect(),
            descendants: (1..spec.scopes.len())
                .filter(|&below| below != scope && spec.encloses(scope, below))
                .collect(),
            folds,
            run_rules: own_rules().filter(|constraint| constraint.rule.is_about_a_run()).collect(),
            late_checks: own_rules().filter(is_late).collect(),
        }
    }
}
