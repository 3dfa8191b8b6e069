//! What the generator works out about a spec before it draws a value.

use crate::inputs::choice::Role;
use crate::inputs::range::Range;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{
    Action, Comparison, Constraint, Expr, Fold, Kind, ROOT, Rule, ScopeId, SetUse, Spec, VarId, identity,
};
use crate::inputs::structures::equations::Equations;
use crate::inputs::structures::ordered::Progression;
use crate::inputs::structures::{labels, lookups};

/// A number or a string with more values than this is not taken for the kind of a query.
const MAX_KINDS: usize = 16;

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
    /// The variables that are computed from it, other than `prev` and those of sets.
    pub derived: Vec<VarId>,
    pub kinds: Option<Kinds>,
    pub is_used_with_a_set: bool,
    /// It is bounded by the size of a set.
    pub is_rank: bool,
    /// It points to a row that must point back.
    pub is_paired: bool,
}

pub enum Literal {
    Number(i128),
    Text(Vec<u8>),
}

/// The kinds of query that a variable chooses between, with the value and the role of each.
pub struct Kinds {
    pub values: Vec<Literal>,
    pub roles: Vec<Role>,
    pub uses_sets: bool,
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
            kind.source() == Some(var) && !matches!(kind, Kind::Previous(_)) && !kind.is_of_a_set()
        };
        let (kind, progression) = (&spec.vars[var].kind, Progression::of(spec, var));
        let is_size = spec.is_size(var) || labels::bounds_labels(spec, solver, var);
        let mut rules = spec.constraints.iter().map(|constraint| &constraint.rule);
        let is_built = rules.any(|rule| rule.subjects().contains(&var) && !matches!(rule, Rule::Distinct(_)));
        Self {
            is_size,
            range: solver.domains[var].unwrap_or(Range::VALUES).bounded(kind.unit()),
            is_free: matches!(kind, Kind::Number { .. })
                && !is_size
                && !is_built
                && !is_used_with_a_set(spec, var)
                && progression.order.is_none(),
            related,
            progression,
            is_parent: labels::is_parent(spec, var),
            derived: spec.vars_of(spec.vars[var].scope).filter(is_derived).collect(),
            kinds: Kinds::of(spec, solver, var),
            is_paired: lookups::is_paired(spec, var),
            is_used_with_a_set: is_used_with_a_set(spec, var),
            is_rank: spec.constraints.iter().any(|constraint| spec.rank_in(constraint) == Some(var)),
        }
    }
}

fn is_used_with_a_set(spec: &Spec, var: VarId) -> bool {
    spec.set_uses(spec.vars[var].scope).flat_map(|(_, usage)| &usage.vars).any(|&part| spec.origin(part) == var)
}

impl Kinds {
    fn of(spec: &Spec, solver: &Solver, var: VarId) -> Option<Self> {
        let scope = spec.vars[var].scope;
        let values = Self::values(spec, solver, var).filter(|values| scope != ROOT && values.len() > 1)?;
        let sets = || spec.sets.iter().filter(|set| !spec.encloses(scope, set.test));
        let uses = sets().flat_map(|set| &set.uses);
        let uses = Vec::from_iter(uses.filter(|usage| spec.encloses(scope, spec.vars[usage.flag].scope)));
        let has_size = spec.vars_of(scope).any(|own| matches!(spec.vars[own].kind, Kind::SetSize { .. }));
        let roles = values.iter().map(|value| Self::role(spec, &uses, var, value)).collect();
        Some(Self { values, roles, uses_sets: has_size || !uses.is_empty() })
    }

    /// The values of the choice of an `either`, or of a name with few values that a condition tests.
    fn values(spec: &Spec, solver: &Solver, var: VarId) -> Option<Vec<Literal>> {
        let of_changes = spec.sets.iter().flat_map(|set| &set.uses).flat_map(|usage| &usage.guards);
        let guards = spec.constraints.iter().flat_map(|constraint| &constraint.guards).chain(of_changes);
        let is_same = |own: VarId| own == var || spec.vars[own].kind == Kind::Identity(var);
        let is_tested = guards.flat_map(Comparison::sides).flat_map(Expr::vars).any(is_same);
        let numbers = |range: Range| Some((range.lo..=range.hi).map(Literal::Number).collect());
        match spec.vars[var].kind {
            Kind::Choice(_) => numbers(solver.domains[var]?),
            _ if !is_tested || is_used_with_a_set(spec, var) => None,
            Kind::Text { .. } => {
                let mut patterns = spec.patterns(var).filter(|(origin, _)| origin.guards.is_empty());
                Some(patterns.find_map(|(_, own)| own.words(MAX_KINDS))?.into_iter().map(Literal::Text).collect())
            }
            Kind::INTEGER if !spec.is_size(var) && Progression::of(spec, var).order.is_none() => {
                numbers(solver.domains[var].filter(|range| range.width() < MAX_KINDS as i128)?)
            }
            _ => None,
        }
    }

    fn role(spec: &Spec, uses: &[&SetUse], var: VarId, value: &Literal) -> Role {
        if uses.is_empty() {
            return Role::Query;
        }
        let mut solver = Solver::new(spec);
        match value {
            Literal::Number(number) => solver.domains[var] = Some(Range::point(*number)),
            Literal::Text(text) => {
                for own in (0..spec.vars.len()).filter(|&own| spec.vars[own].kind == Kind::Identity(var)) {
                    solver.domains[own] = Some(Range::point(identity(text)));
                }
            }
        }
        let applies =
            |usage: &&&SetUse| solver.is_taken(spec.vars[usage.flag].branch) && solver.all_hold(&usage.guards);
        let actions = Vec::from_iter(uses.iter().filter(applies).map(|usage| usage.action));
        match (actions.iter().any(|action| action.inserts()), actions.contains(&Action::Remove)) {
            (true, false) => Role::Insert,
            (false, true) => Role::Remove,
            _ => Role::Query,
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
