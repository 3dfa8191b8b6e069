//! Works out which values a variable can still take, when some of an input is decided and the rest is not.
//!
//! The ranges are upper estimates: a value outside one is impossible, but a value inside may fail later.

mod columns;
mod ranges;

use super::range::Range;
use super::spec::{Branch, Comparison, Constraint, Expr, Fold, Kind, Op, ROOT, ScopeId, Spec, VarId};
use columns::Column;
use std::collections::BTreeMap;

/// How many ranges one search for a feasible value may test.
const MAX_BISECTIONS: usize = 4000;
const MAX_ROUNDS: usize = 12;
const MAX_SHAVED: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Pending,
    /// The row at `index`, from 1, is being decided.
    Open {
        index: i128,
        count: i128,
    },
    Done,
    /// Its `either` line was not taken.
    Skipped,
}

/// What is known of a fold in the current run.
#[derive(Clone, Copy, Default)]
pub struct Partial {
    /// Over the finished rows.
    pub value: Option<i128>,
    /// The range of its term in a later row.
    pub later: Option<Range>,
}

/// How much of what is left of a sum one row may use: `factor` equal parts, rounded up by `rounding` in 2^16.
#[derive(Clone, Copy)]
pub struct Share {
    pub factor: i128,
    pub rounding: i128,
}

/// A variable can have no value.
pub struct Conflict<'a> {
    pub var: Option<VarId>,
    pub constraint: &'a Constraint,
    /// An earlier constraint that limits the variable.
    pub other: Option<&'a Constraint>,
    /// Every input needs a value for the variable. Otherwise the inputs without one are still possible.
    pub is_fatal: bool,
}

struct Watched<'a> {
    constraint: &'a Constraint,
    comparison: &'a Comparison,
    /// The `either` lines that its variables are in.
    branches: Vec<Branch>,
    /// The scopes over which it folds the watched variable.
    folds_over: Vec<ScopeId>,
}

pub struct Solver<'a> {
    spec: &'a Spec,
    /// `None` for a variable that does not exist in the current row.
    pub domains: Vec<Option<Range>>,
    pub progress: Vec<Progress>,
    pub partials: Vec<Partial>,
    /// How many ranges have been tested in searches for a value.
    pub bisections: usize,
    /// By variable, the comparisons that depend on it.
    watched: Vec<Vec<Watched<'a>>>,
    /// For each variable that is looked up, its values in the current run.
    columns: BTreeMap<VarId, Column>,
}

impl<'a> Solver<'a> {
    pub fn new(spec: &'a Spec) -> Self {
        let domain = |kind: &Kind| match kind {
            Kind::Number { .. } | Kind::Identity(_) => Some(Range::VALUES),
            Kind::Text { .. } | Kind::Count | Kind::Occurrences(..) => Some(Range::COUNTS),
            Kind::Choice(lines) => Some(Range::new(0, lines.len() as i128 - 1)),
            Kind::IsMember(_) => Some(Range::new(0, 1)),
            Kind::SetSize { .. } => Some(Range::COUNTS),
            Kind::Previous(_) => None,
        };
        let mut watched: Vec<Vec<_>> = spec.vars.iter().map(|_| Vec::new()).collect();
        for constraint in &spec.constraints {
            let Some(comparison) = constraint.comparison() else { continue };
            let folds: Vec<&Fold> = constraint.exprs().flat_map(Expr::folds).collect();
            let branches: Vec<_> =
                constraint.exprs().flat_map(Expr::vars).filter_map(|var| spec.vars[var].branch).collect();
            for (var, list) in watched.iter_mut().enumerate() {
                if constraint.exprs().any(|expr| expr.mentions(var))
                    || folds.iter().any(|fold| spec.scopes[fold.scope].count.mentions(var))
                {
                    let over = folds.iter().filter(|it| spec.encloses(it.scope, spec.vars[var].scope));
                    let folds_over = over.filter(|it| it.term.mentions(var)).map(|it| it.scope).collect();
                    list.push(Watched { constraint, comparison, branches: branches.clone(), folds_over });
                }
            }
        }
        Self {
            spec,
            domains: spec.vars.iter().map(|var| domain(&var.kind)).collect(),
            progress: vec![Progress::Pending; spec.scopes.len()],
            partials: vec![Partial::default(); spec.fold_count],
            bisections: 0,
            watched,
            columns: spec.lookups().map(|lookup| (lookup.var, Column::new(Range::VALUES))).collect(),
        }
    }

    pub fn constraints_on(&self, var: VarId) -> impl Iterator<Item = &'a Constraint> {
        self.watched[var].iter().map(|it| it.constraint)
    }

    pub fn is_summed(&self, var: VarId) -> bool {
        self.watched[var].iter().any(|it| !it.folds_over.is_empty())
    }

    /// Narrows all domains before anything is decided. Returns the first conflict, or the first fatal one.
    pub fn propagate(&mut self) -> Option<Conflict<'a>> {
        let mut conflict = None;
        let mut limits: Vec<[Option<&'a Constraint>; 2]> = vec![[None; 2]; self.domains.len()];
        for _ in 0..MAX_ROUNDS {
            let before = self.domains.clone();
            for (var, limits) in limits.iter_mut().enumerate() {
                for at in 0..self.watched[var].len() {
                    let (Some(old), constraint) = (self.domains[var], self.watched[var][at].constraint) else { break };
                    let new = self.tighten(var, at, old);
                    if new.is_empty() {
                        let wanted = self.allowed(var, &self.watched[var][at], None);
                        let other = limits[usize::from(wanted.lo > old.lo)].filter(|it| it.text != constraint.text);
                        let is_fatal = self.is_sure_to_exist(var);
                        let found = Conflict { var: Some(var), constraint, other, is_fatal };
                        if is_fatal {
                            return Some(found);
                        }
                        conflict.get_or_insert(found);
                        continue;
                    }
                    for (limit, has_moved) in limits.iter_mut().zip([new.lo > old.lo, new.hi < old.hi]) {
                        *limit = if has_moved { Some(constraint) } else { *limit };
                    }
                    self.domains[var] = Some(new);
                }
            }
            if self.domains == before {
                break;
            }
        }
        let mut in_root = self.spec.constraints.iter().filter(|it| it.scope == ROOT);
        let broken = in_root.find(|it| self.is_broken(it) && it.exprs().flat_map(Expr::vars).next().is_none());
        broken.map(|constraint| Conflict { var: None, constraint, other: None, is_fatal: true }).or(conflict)
    }

    /// Tries the edges of the domains. It raises each lower bound at which the rest of its row is impossible, as `n == 1` is with `a, b < n; a != b`.
    pub fn shave(&mut self) {
        for (var, about) in self.spec.vars.iter().enumerate().filter(|(_, it)| it.scope != ROOT && it.branch.is_none())
        {
            for _ in 0..MAX_SHAVED {
                let (saved, Some(range)) = (self.domains.clone(), self.domains[var].filter(|it| it.width() > 0)) else {
                    break;
                };
                self.domains[var] = Some(Range::point(range.lo));
                let is_in_row =
                    |other: VarId| self.spec.vars[other].scope == about.scope && self.spec.vars[other].branch.is_none();
                let is_impossible = self.propagate().and_then(|it| it.var).is_some_and(is_in_row);
                self.domains = saved;
                if !is_impossible {
                    break;
                }
                self.domains[var] = Some(Range::new(range.lo + 1, range.hi));
            }
        }
        // With `h == w` and `h * w <= 1e6`, no single comparison shows that `h` is at most 1000.
        for var in self.spec.vars_of(ROOT).filter(|&var| self.spec.vars[var].branch.is_none() && self.spec.is_size(var))
        {
            let Some(mut range) = self.domains[var] else { continue };
            let mut possible = range.lo;
            while possible < range.hi {
                let (saved, middle) = (self.domains.clone(), range.hi - (range.hi - possible) / 2);
                self.domains[var] = Some(Range::new(middle, range.hi));
                if self.propagate().is_some_and(|it| it.is_fatal) {
                    range.hi = middle - 1
                } else {
                    possible = middle
                }
                self.domains = saved;
            }
            self.domains[var] = Some(range);
        }
        self.propagate();
    }

    /// The smallest range in `domain` with all the values that one watched comparison allows.
    fn tighten(&mut self, var: VarId, at: usize, domain: Range) -> Range {
        let range = domain.meet(self.allowed(var, &self.watched[var][at], None));
        let is_possible = |solver: &Self| !solver.rules_out(var, &solver.watched[var][at]);
        let lo = self.bisect(var, range, true, &is_possible).unwrap_or_else(Some);
        let hi = self.bisect(var, range, false, &is_possible).unwrap_or_else(Some);
        lo.zip(hi).map_or(Range::EMPTY, |(lo, hi)| Range::new(lo, hi))
    }

    /// The lowest or highest value in `range` that is possible. The error is where the search gave up.
    fn bisect(
        &mut self,
        var: VarId,
        range: Range,
        from_below: bool,
        is_possible: &dyn Fn(&Self) -> bool,
    ) -> Result<Option<i128>, i128> {
        let (saved, mut rest, mut step) = (self.domains[var], range, 0);
        let edge = |rest: Range| if from_below { rest.lo } else { rest.hi };
        let mut outcome = None;
        for _ in 0..MAX_BISECTIONS {
            if rest.is_empty() {
                outcome = Some(None);
                break;
            }
            // Skip parts that double in size, and halve one that may hold a solution.
            let part = rest.meet(Range::point(edge(rest)).apply(Op::Add, Range::new(-step, step)));
            self.domains[var] = Some(part);
            self.bisections += 1;
            if !is_possible(self) {
                rest = if from_below { Range::new(part.hi + 1, rest.hi) } else { Range::new(rest.lo, part.lo - 1) };
                step = step.saturating_mul(2).saturating_add(1);
            } else if part.value().is_some() {
                outcome = Some(Some(part.lo));
                break;
            } else {
                step = part.width() / 4;
            }
        }
        self.domains[var] = saved;
        outcome.ok_or(edge(rest))
    }

    /// The possible value in `range` that is next to `wanted`, above it if there is one.
    pub fn nearest(&mut self, var: VarId, wanted: i128, range: Range) -> Option<i128> {
        let is_possible = |solver: &Self| solver.objection(var).is_none();
        let above = self.bisect(var, Range::new(wanted, range.hi), true, &is_possible).ok().flatten();
        above.or_else(|| self.bisect(var, Range::new(range.lo, wanted - 1), false, &is_possible).ok().flatten())
    }

    /// A constraint that no value in the variable's domain can meet.
    pub fn objection(&self, var: VarId) -> Option<&'a Constraint> {
        self.watched[var].iter().find(|it| self.rules_out(var, it)).map(|it| it.constraint)
    }

    /// The variable's domain, less what its comparisons exclude. The error is the one that leaves nothing.
    pub fn narrowed(&self, var: VarId, share: Option<Share>) -> Result<Range, &'a Constraint> {
        let mut range = self.domains[var].unwrap_or(Range::VALUES);
        for watched in &self.watched[var] {
            range = range.meet(self.allowed(var, watched, share));
            if range.is_empty() {
                return Err(watched.constraint);
            }
        }
        Ok(range)
    }

    pub fn is_broken(&self, constraint: &Constraint) -> bool {
        self.guards_hold(constraint) && constraint.comparison().is_some_and(|it| self.decide(it) == Some(Some(false)))
    }

    pub fn guards_hold(&self, constraint: &Constraint) -> bool {
        self.all_hold(&constraint.guards)
    }

    pub fn all_hold(&self, guards: &[Comparison]) -> bool {
        guards.iter().all(|guard| self.decide(guard) == Some(Some(true)))
    }

    fn rules_out(&self, var: VarId, watched: &Watched) -> bool {
        self.is_broken(watched.constraint) && self.applies(var, watched)
    }

    fn allowed(&self, var: VarId, watched: &Watched, share: Option<Share>) -> Range {
        let Watched { constraint, comparison, .. } = watched;
        match self.guards_hold(constraint) && self.applies(var, watched) {
            true => self.solve(comparison.sides(), comparison.relation, var, share),
            false => Range::ALL,
        }
    }

    /// Whether all that a comparison is about exists when the variable does.
    fn applies(&self, var: VarId, watched: &Watched) -> bool {
        let own = &self.spec.vars[var];
        let is_implied =
            |it: &Branch| own.branch.is_some_and(|own| own.choice == it.choice && own.lines & !it.lines == 0);
        let mut deeper = self.spec.chain(watched.constraint.scope).take_while(|&it| !self.spec.encloses(it, own.scope));
        watched.branches.iter().all(|branch| is_implied(branch) || self.is_taken(Some(*branch)))
            && watched.folds_over.iter().all(|&scope| matches!(self.progress[scope], Progress::Open { .. }))
            && deeper.all(|scope| self.has_rows(scope))
    }

    pub fn is_taken(&self, branch: Option<Branch>) -> bool {
        branch.is_none_or(|Branch { choice, lines }| {
            self.domains[choice].is_some_and(|taken| (taken.lo..=taken.hi).all(|line| lines >> line & 1 == 1))
        })
    }

    fn has_rows(&self, scope: ScopeId) -> bool {
        self.is_taken(self.spec.scopes[scope].branch) && self.count(scope).is_some_and(|count| count.lo > 0)
    }

    fn is_sure_to_exist(&self, var: VarId) -> bool {
        let var = &self.spec.vars[var];
        self.is_taken(var.branch) && self.spec.chain(var.scope).all(|scope| self.has_rows(scope))
    }
}

impl Conflict<'_> {
    /// What cannot be met, to follow a description of `constraint`.
    pub fn reason(&self, spec: &Spec) -> String {
        let with = self.other.map(|other| format!(" together with {}", other.describe())).unwrap_or_default();
        match self.var.map(|var| &spec.vars[var]) {
            Some(var) if matches!(var.kind, Kind::Text { .. }) => format!("leaves no length for `{}`{with}", var.name),
            Some(var) => format!("leaves no value for `{}`{with}", var.name),
            None => "can never hold".into(),
        }
    }
}
