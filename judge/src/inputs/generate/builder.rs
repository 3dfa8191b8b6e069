//! Builds one input row by row, and tries a row again when it fails.

use super::plan::Plans;
use super::targets::Targets;
use crate::inputs::choice::{Chooser, Fixed, Position, Random, Shape};
use crate::inputs::divisors::LastDivisors;
use crate::inputs::range::Range;
use crate::inputs::solver::{Partial, Progress, Solver};
use crate::inputs::spec::{Constraint, Kind, Op, ROOT, ScopeId, Spec, VarId};
use crate::inputs::structures::named_set::Members;
use crate::inputs::structures::pattern::Allowance;
use crate::inputs::structures::{self, Pool, RunRequest, Unbuildable};
use crate::inputs::values::Values;
use std::collections::HashSet;

/// How often a row is tried, if it has no scopes below it and if it has.
const LEAF_TRIES: usize = 100;
const BLOCK_TRIES: usize = 6;
/// How many values may be drawn and thrown away: this many, and a part of the most that the input may have.
const MIN_WASTE: usize = 20_000;
const WASTE_DIVISOR: usize = 16;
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

/// The work on an input, counted in values.
#[derive(Clone, Copy)]
pub struct Budget {
    pub work: usize,
    max_work: usize,
    /// The work that went into rows and attempts that failed.
    pub wasted: usize,
    pub max_wasted: usize,
    pub strings: Allowance,
}

pub struct Builder<'a, 'b> {
    pub spec: &'a Spec,
    pub plans: &'b Plans<'a>,
    pub solver: &'b mut Solver<'a>,
    pub chooser: &'b mut dyn Chooser,
    /// It chooses the letters in a row that has failed.
    pub fixed: Fixed,
    /// The shape of each variable.
    pub shapes: Vec<Shape>,
    pub random: Random,
    pub values: Values,
    /// For each size in `values`, how far below its largest possible value it was chosen.
    pub shortfalls: Values,
    pub budget: Budget,
    /// The last constraint that a row failed.
    pub obstacle: Option<&'a Constraint>,
    pub divisors: LastDivisors,
    /// The row in which each variable was last drawn, if it is a string.
    pub text_rows: Vec<Option<usize>>,
    pub targets: Targets,
    pub sets: Vec<LiveSet>,
}

/// A named set as the rows so far have left it. The lists have an item for each scope.
pub struct LiveSet {
    pub members: Members,
    changes_before_row: Vec<usize>,
    pub inserted_before_run: Vec<usize>,
    /// The sizes that it may have before any row.
    pub allowed_sizes: Vec<Range>,
}

/// The tuples that a run has had so far, for a constraint that forbids repeats.
struct Seen<'a> {
    constraint: &'a Constraint,
    vars: Vec<VarId>,
    tuples: HashSet<Vec<i128>>,
}

/// The state of a run that is being drawn.
pub struct Run<'a> {
    pub at: Position,
    /// The row in `Values`.
    pub row: usize,
    /// The row has failed this often.
    pub failures: usize,
    pub pools: Vec<Pool>,
    seen: Vec<Seen<'a>>,
    /// The last value of each variable in this run.
    pub previous: Vec<Option<i128>>,
}

impl LiveSet {
    fn new(scopes: usize) -> Self {
        Self {
            members: Members::default(),
            changes_before_row: vec![0; scopes],
            inserted_before_run: vec![0; scopes],
            allowed_sizes: vec![Range::COUNTS; scopes],
        }
    }

    /// Undoes what a failed try at the same row has changed.
    pub fn start_row(&mut self, scope: ScopeId, run: &Run) {
        if run.failures == 0 {
            self.changes_before_row[scope] = self.members.change_count();
        }
        self.members.undo(self.changes_before_row[scope]);
        if run.at.index == 0 {
            self.inserted_before_run[scope] = self.members.history.len();
        }
    }
}

impl Run<'_> {
    pub fn is_pooled(&self, var: VarId) -> bool {
        self.pools.iter().any(|pool| pool.vars.contains(&var))
    }

    /// The row as `pick` should see it, if only some of the rows count for a variable.
    pub fn at_index(&self, index: usize, var: VarId, previous: Option<i128>) -> Run<'static> {
        let (at, pools, seen) = (Position { index, ..self.at }, Vec::new(), Vec::new());
        let mut run = Run { at, row: self.row, failures: self.failures, pools, seen, previous: self.previous.clone() };
        run.previous[var] = previous;
        run
    }
}

impl Budget {
    pub fn new(max_work: usize) -> Self {
        let max_wasted = max_work / WASTE_DIVISOR + MIN_WASTE;
        Self { work: 0, max_work, wasted: 0, max_wasted, strings: Allowance::new(4 * max_work) }
    }

    pub fn spend(&mut self, work: usize) -> Outcome<'static> {
        self.work = self.work.saturating_add(work);
        if self.work > self.max_work { Err(Failure::TooLarge) } else { Ok(()) }
    }
}

impl<'a, 'b> Builder<'a, 'b> {
    pub fn new(
        spec: &'a Spec,
        plans: &'b Plans<'a>,
        solver: &'b mut Solver<'a>,
        chooser: &'b mut dyn Chooser,
        shapes: Vec<Shape>,
        random: Random,
        budget: Budget,
    ) -> Self {
        let (values, shortfalls) = (Values::new(spec), Values::new(spec));
        let sets = spec.sets.iter().map(|_| LiveSet::new(spec.scopes.len())).collect();
        Self {
            spec,
            plans,
            solver,
            chooser,
            fixed: Fixed,
            shapes,
            random,
            values,
            shortfalls,
            budget,
            obstacle: None,
            divisors: LastDivisors::default(),
            text_rows: vec![None; spec.vars.len()],
            targets: Targets::default(),
            sets,
        }
    }

    pub fn build(&mut self) -> Outcome<'a> {
        self.solver.bound_columns();
        self.run(ROOT, 1, 0)
    }

    fn run(&mut self, scope: ScopeId, count: i128, parent_row: usize) -> Outcome<'a> {
        let plan = &self.plans.scopes[scope];
        let count =
            usize::try_from(count).ok().filter(|&count| count <= self.budget.max_work).ok_or(Failure::TooLarge)?;
        let mut run = self.start_run(scope, count)?;
        let rows = if scope == ROOT { 0..1 } else { self.values.add_rows(scope, count) };
        self.values.set_run(scope, parent_row, Some(rows.clone()));
        let saved: Vec<_> = plan.all_below.iter().map(|&var| self.solver.domains[var]).collect();
        for (index, row) in rows.clone().enumerate() {
            (run.at.index, run.row, run.failures) = (index, row, 0);
            self.solver.progress[scope] = Progress::Open { index: index as i128 + 1, count: count as i128 };
            loop {
                plan.all_below.iter().zip(&saved).for_each(|(&var, domain)| self.solver.domains[var] = *domain);
                plan.descendants.iter().for_each(|&below| self.solver.progress[below] = Progress::Pending);
                let work_before = self.budget.work;
                match self.row(scope, &run) {
                    Ok(()) => break,
                    Err(Failure::Unmet(constraint)) => self.retry(scope, &mut run, constraint, work_before)?,
                    Err(other) => return Err(other),
                }
            }
            let forgiven = run.failures.min(FREE_FAILURES) * (plan.drawn.len() + 1);
            self.budget.wasted = self.budget.wasted.saturating_sub(forgiven);
            self.solver.bisections = 0;
            self.keep_row(scope, &mut run);
        }
        plan.all_below.iter().zip(&saved).for_each(|(&var, domain)| self.solver.domains[var] = *domain);
        self.solver.progress[scope] = Progress::Done;
        self.note_run(scope, rows);
        Ok(())
    }

    fn start_run(&mut self, scope: ScopeId, count: usize) -> Outcome<'a, Run<'a>> {
        let plan = &self.plans.scopes[scope];
        for &var in plan.all_below.iter().chain(plan.all_below.iter().rev()) {
            self.look_ahead(var);
        }
        self.solver.start_columns(scope);
        for fold in &plan.folds {
            let value = (fold.op == Op::Add).then_some(0);
            self.solver.partials[fold.id] = Partial { value, later: self.solver.term_range(fold) };
        }
        let rules: Vec<_> = plan.run_rules.iter().copied().filter(|rule| self.solver.guards_hold(rule)).collect();
        let shape = plan.drawn.first().map_or(Shape::default(), |&var| self.shapes[var]);
        let (spec, solver, random) = (self.spec, &*self.solver, &mut self.random);
        let mut request = RunRequest { spec, solver, rules: &rules, count, shape, reach: self.chooser.reach(), random };
        let mut structures = Vec::from_iter(rules.iter().filter_map(|&rule| Some((rule, structures::of(&rule.rule)?))));
        structures.sort_by_key(|(_, structure)| !structure.must_be_built());
        let mut pools: Vec<Pool> = Vec::new();
        for &(constraint, ref structure) in &structures {
            let is_pooled = |var| pools.iter().any(|pool| pool.vars.contains(var));
            if !constraint.rule.subjects().iter().any(is_pooled) {
                pools.extend(structure.build(&mut request).map_err(|Unbuildable| constraint)?);
            }
        }
        let seen = structures.iter().filter_map(|&(constraint, ref structure)| {
            let vars = structure.unique_vars().filter(|vars| pools.iter().all(|pool| pool.vars != *vars))?;
            Some(Seen { constraint, vars, tuples: HashSet::new() })
        });
        let (seen, at) = (seen.collect(), Position { index: 0, count, seed: self.random.bits() });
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
        let discarded = std::mem::replace(&mut self.budget.work, work_before) - work_before;
        self.budget.wasted += discarded + 1 + std::mem::take(&mut self.solver.bisections) / 4;
        self.obstacle = unmet.or(self.obstacle);
        run.failures += 1;
        run.pools.iter_mut().for_each(Pool::postpone);
        let is_leaf = self.plans.scopes[scope].children.is_empty();
        let in_pools = run.pools.iter().map(|pool| 2 * pool.len()).max().unwrap_or(0);
        let tries = in_pools + if is_leaf { LEAF_TRIES } else { BLOCK_TRIES };
        // Passing over the pool once is no waste: it may hold many tuples that the comparisons exclude.
        if self.budget.wasted > self.budget.max_wasted + 20 * run.at.count * run.pools.len() {
            Err(Failure::GaveUp)
        } else if run.failures >= tries || (scope == ROOT && !is_leaf) {
            Err(Failure::Unmet(unmet))
        } else {
            Ok(())
        }
    }

    fn row(&mut self, scope: ScopeId, run: &Run<'a>) -> Outcome<'a> {
        let (spec, plan) = (self.spec, &self.plans.scopes[scope]);
        self.budget.spend(plan.drawn.len().max(1))?;
        for &var in &plan.own {
            if let Kind::Previous(source) = spec.vars[var].kind {
                self.solver.domains[var] = run.previous[source].map(Range::point);
            }
        }
        self.solver.narrow_to_promises(scope);
        self.start_row_of_sets(scope, run)?;
        for &var in &plan.drawn {
            if !self.solver.is_taken(spec.vars[var].branch) {
                self.solver.domains[var] = None;
                self.plans.vars[var].derived.iter().for_each(|&derived| self.solver.domains[derived] = None);
            } else if let Some(kinds) = self.kinds_of(var, run) {
                self.draw_kind(var, kinds, run)?;
            } else if self.plans.vars[var].is_used_with_a_set && !run.is_pooled(var) {
                self.draw_for_sets(var, run)?;
            } else if spec.is_text(var) {
                self.draw_text(var, run)?;
            } else {
                self.draw_number(var, run)?;
            }
        }
        self.aim(scope, run);
        let is_repeat = |seen: &&Seen| self.tuple(&seen.vars).is_some_and(|tuple| seen.tuples.contains(&tuple));
        if let Some(seen) = run.seen.iter().find(is_repeat) {
            return Err(seen.constraint.into());
        }
        if !self.solver.keeps_promises(scope) {
            return Err(Failure::Unmet(spec.constraints.iter().find(|own| own.scope == scope && own.has_lookup())));
        }
        self.change_sets(scope, run)?;
        for &child in &plan.children {
            let count = self.solver.range(&spec.scopes[child].count).and_then(Range::value).filter(|&count| count >= 0);
            if self.solver.is_taken(spec.scopes[child].branch) {
                self.run(child, count.ok_or(Failure::Unmet(None))?, run.row)?;
            } else {
                self.solver.progress[child] = Progress::Skipped;
                self.values.set_run(child, run.row, None);
            }
        }
        if !plan.children.is_empty() {
            self.aim_at_boundary(scope, run);
        }
        plan.late_checks.iter().find(|late| self.solver.is_broken(late)).map_or(Ok(()), |&broken| Err(broken.into()))
    }

    fn value(&self, var: VarId) -> Option<i128> {
        self.solver.domains[var].map(|range| range.lo)
    }

    pub fn tuple(&self, vars: &[VarId]) -> Option<Vec<i128>> {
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
                so_far.into_iter().chain(term).reduce(|a, b| a.apply(fold.op, b)).map(|total| total.lo);
        }
        self.solver.finish_row(scope);
        for seen in &mut run.seen {
            seen.tuples.extend(self.tuple(&seen.vars));
        }
        run.pools.iter_mut().filter(|pool| self.value(pool.vars[0]).is_some()).for_each(Pool::advance);
    }
}
