//! Builds one input row by row, and tries a row again when it fails.

use super::plan::{ScopePlan, VarPlan};
use super::pool::Pool;
use super::random::Random;
use super::shape::{Position, Shape};
use crate::inputs::hints::Hints;
use crate::inputs::range::Range;
use crate::inputs::solver::{Partial, Progress, Solver};
use crate::inputs::spec::{Constraint, Kind, Op, ROOT, Rule, ScopeId, Spec, VarId};
use crate::inputs::values::Values;
use std::collections::HashSet;

/// How often a row is tried, if it has no scopes below it and if it has.
const TRIES: [usize; 2] = [100, 6];
/// A row that succeeds after this many failures has wasted nothing, since the time stays linear.
const FREE_FAILURES: usize = 8;

#[derive(Clone, Copy)]
pub enum Failure<'a> {
    Unmet(Option<&'a Constraint>),
    TooLarge,
    /// Too much was drawn and thrown away.
    GaveUp,
}

impl<'a> From<&'a Constraint> for Failure<'a> {
    fn from(constraint: &'a Constraint) -> Self {
        Self::Unmet(Some(constraint))
    }
}

pub type Outcome<'a, T = ()> = Result<T, Failure<'a>>;

pub struct Plans<'a> {
    pub vars: Vec<VarPlan>,
    pub scopes: Vec<ScopePlan<'a>>,
}

pub struct Builder<'a, 'b> {
    pub spec: &'a Spec,
    pub plans: &'b Plans<'a>,
    pub solver: &'b mut Solver<'a>,
    pub random: Random,
    /// By variable.
    pub shapes: Vec<Shape>,
    pub values: Values,
    pub work: usize,
    pub max_work: usize,
    /// The work in rows that failed, and its limit.
    pub waste: [usize; 2],
    /// The last constraint that a row failed.
    pub obstacle: Option<&'a Constraint>,
    pub hints: &'a Hints,
    /// For a mixed shape, some of the numbers and one of the strings drawn so far.
    pub earlier: Vec<i128>,
    pub last_text: Vec<u8>,
}

/// A `distinct` rule, its variables and their tuples so far.
type Seen<'a> = (&'a Constraint, &'a [VarId], HashSet<Vec<i128>>);

/// The state of a run that is being drawn.
pub struct Run<'a> {
    pub at: Position,
    /// The row in `Values`.
    pub row: usize,
    /// The row has failed this often.
    pub failures: usize,
    pub pools: Vec<Pool>,
    seen: Vec<Seen<'a>>,
    /// By variable, its last value in this run.
    pub previous: Vec<Option<i128>>,
}

impl<'a> Builder<'a, '_> {
    pub fn build(&mut self) -> Outcome<'a> {
        self.run(ROOT, 1, 0)
    }

    pub fn spend(&mut self, work: usize) -> Outcome<'a> {
        self.work = self.work.saturating_add(work);
        if self.work > self.max_work { Err(Failure::TooLarge) } else { Ok(()) }
    }

    fn run(&mut self, scope: ScopeId, count: i128, parent_row: usize) -> Outcome<'a> {
        let plan = &self.plans.scopes[scope];
        let count = usize::try_from(count).ok().filter(|&count| count <= self.max_work).ok_or(Failure::TooLarge)?;
        let mut run = self.start_run(scope, count)?;
        let rows = if scope == ROOT { 0..1 } else { self.values.add_rows(scope, count) };
        self.values.set_run(scope, parent_row, Some(rows.clone()));
        let saved: Vec<_> = plan.all_below.iter().map(|&var| self.solver.domains[var]).collect();
        for (index, row) in rows.enumerate() {
            (run.at.index, run.row, run.failures) = (index, row, 0);
            self.solver.progress[scope] = Progress::Open { index: index as i128 + 1, count: count as i128 };
            loop {
                plan.all_below.iter().zip(&saved).for_each(|(&var, domain)| self.solver.domains[var] = *domain);
                plan.descendants.iter().for_each(|&below| self.solver.progress[below] = Progress::Pending);
                let work_before = self.work;
                match self.row(scope, &run) {
                    Ok(()) => break,
                    Err(Failure::Unmet(constraint)) => self.retry(scope, &mut run, constraint, work_before)?,
                    Err(other) => return Err(other),
                }
            }
            self.waste[0] = self.waste[0].saturating_sub(run.failures.min(FREE_FAILURES) * (plan.drawn.len() + 1));
            self.solver.bisections = 0;
            self.keep_row(scope, &mut run);
        }
        plan.all_below.iter().zip(&saved).for_each(|(&var, domain)| self.solver.domains[var] = *domain);
        self.solver.progress[scope] = Progress::Done;
        Ok(())
    }

    fn start_run(&mut self, scope: ScopeId, count: usize) -> Outcome<'a, Run<'a>> {
        let plan = &self.plans.scopes[scope];
        for &var in plan.all_below.iter().chain(plan.all_below.iter().rev()) {
            self.look_ahead(var);
        }
        for fold in &plan.folds {
            let value = (fold.op == Op::Add).then_some(0);
            self.solver.partials[fold.id] = Partial { value, later: self.solver.term_range(fold) };
        }
        let rules: Vec<_> = plan.run_rules.iter().copied().filter(|it| self.solver.guards_hold(it)).collect();
        let shape = plan.drawn.first().map_or(Shape::default(), |&var| self.shapes[var]);
        let pools = Pool::all((self.spec, self.solver), &rules, count, shape, &mut self.random)?;
        let distinct = |it: &'a Constraint| match &it.rule {
            Rule::Distinct(vars) if !pools.iter().any(|pool| pool.vars == *vars) => {
                Some((it, &vars[..], HashSet::new()))
            }
            _ => None,
        };
        let (seen, at) =
            (rules.into_iter().filter_map(distinct).collect(), Position { index: 0, count, seed: self.random.bits() });
        Ok(Run { at, row: 0, failures: 0, pools, seen, previous: vec![None; self.spec.vars.len()] })
    }

    /// Narrows a variable that is not drawn yet. If nothing is left, it fails when its turn comes.
    pub fn look_ahead(&mut self, var: VarId) {
        if let (Some(_), Ok(range)) = (self.solver.domains[var], self.solver.narrowed(var, None)) {
            self.solver.domains[var] = Some(range);
        }
    }

    fn retry(
        &mut self,
        scope: ScopeId,
        run: &mut Run<'a>,
        unmet: Option<&'a Constraint>,
        work_before: usize,
    ) -> Outcome<'a> {
        self.waste[0] += std::mem::replace(&mut self.work, work_before) - work_before + 1;
        self.waste[0] += std::mem::take(&mut self.solver.bisections) / 4;
        self.obstacle = unmet.or(self.obstacle);
        run.failures += 1;
        run.pools.iter_mut().for_each(Pool::postpone);
        let is_leaf = self.plans.scopes[scope].children.is_empty();
        let in_pools = run.pools.iter().map(|pool| 2 * pool.len()).max().unwrap_or(0);
        // Passing over the pool once is no waste: it may hold many tuples that the comparisons exclude.
        if self.waste[0] > self.waste[1] + 20 * run.at.count * run.pools.len() {
            Err(Failure::GaveUp)
        } else if run.failures >= TRIES[usize::from(!is_leaf)] + in_pools || (scope == ROOT && !is_leaf) {
            Err(Failure::Unmet(unmet))
        } else {
            Ok(())
        }
    }

    fn row(&mut self, scope: ScopeId, run: &Run<'a>) -> Outcome<'a> {
        let (spec, plan) = (self.spec, &self.plans.scopes[scope]);
        self.spend(plan.drawn.len().max(1))?;
        for &var in &plan.own {
            if let Kind::Previous(source) = spec.vars[var].kind {
                self.solver.domains[var] = run.previous[source].map(Range::point);
            }
        }
        for &var in &plan.drawn {
            if !self.solver.is_taken(spec.vars[var].branch) {
                self.solver.domains[var] = None;
                self.plans.vars[var].derived.iter().for_each(|&derived| self.solver.domains[derived] = None);
            } else if spec.is_text(var) {
                self.draw_text(var, run)?;
            } else {
                self.draw_number(var, run)?;
            }
        }
        for (constraint, vars, seen) in &run.seen {
            if self.tuple(vars).is_some_and(|tuple| seen.contains(&tuple)) {
                return Err((*constraint).into());
            }
        }
        for &child in &plan.children {
            let count = self.solver.range(&spec.scopes[child].count).and_then(Range::value).filter(|&count| count >= 0);
            if self.solver.is_taken(spec.scopes[child].branch) {
                self.run(child, count.ok_or(Failure::Unmet(None))?, run.row)?;
            } else {
                self.solver.progress[child] = Progress::Skipped;
                self.values.set_run(child, run.row, None);
            }
        }
        plan.late_checks.iter().find(|it| self.solver.is_broken(it)).map_or(Ok(()), |&broken| Err(broken.into()))
    }

    fn value(&self, var: VarId) -> Option<i128> {
        self.solver.domains[var].map(|range| range.lo)
    }

    fn tuple(&self, vars: &[VarId]) -> Option<Vec<i128>> {
        vars.iter().map(|&var| self.value(var)).collect()
    }

    fn keep_row(&mut self, scope: ScopeId, run: &mut Run<'a>) {
        let plan = &self.plans.scopes[scope];
        for &var in &plan.drawn {
            self.values.set(var, run.row, self.value(var));
            run.previous[var] = self.value(var).or(run.previous[var]);
        }
        for fold in &plan.folds {
            let (so_far, term) = (self.solver.partials[fold.id].value.map(Range::point), self.solver.term_range(fold));
            self.solver.partials[fold.id].value =
                so_far.into_iter().chain(term).reduce(|a, b| a.apply(fold.op, b)).map(|it| it.lo);
        }
        for (_, vars, seen) in &mut run.seen {
            seen.extend(self.tuple(vars));
        }
        run.pools.iter_mut().filter(|pool| self.value(pool.vars[0]).is_some()).for_each(Pool::advance);
    }
}
