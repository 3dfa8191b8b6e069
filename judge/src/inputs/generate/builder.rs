//! Draws the values of one input, row by row. Each comes from the range that the solver leaves for it.

use super::plan::{ScopePlan, VarPlan};
use super::pool::Pool;
use super::random::Random;
use super::shape::{Order, Position, Shape, Size, Style};
use super::strings::{self, StringMaker};
use crate::inputs::range::Range;
use crate::inputs::solver::{Partial, Progress, Share, Solver};
use crate::inputs::spec::{
    ByteSet, Constraint, Expr, Kind, MAX_VALUE, Op, Pattern, ROOT, Rule, ScopeId, Spec, VarId, identity,
};
use crate::inputs::values::Values;
use std::collections::HashSet;

/// How often a row is tried, if it has no scopes below it and if it has.
const TRIES: [usize; 2] = [100, 6];
/// A row that succeeds after this many failures has wasted nothing, since the time stays linear.
const FREE_FAILURES: usize = 8;
/// How far a size and any other value reach on a side with no bound.
const UNBOUNDED_SIZE: i128 = 1000;
const UNBOUNDED_VALUE: i128 = 1_000_000_000;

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

type Outcome<'a, T = ()> = Result<T, Failure<'a>>;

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
    pub last_value: i128,
}

/// The state of a run that is being drawn.
struct Run<'a> {
    at: Position,
    /// The row in `Values`.
    row: usize,
    /// The row has failed this often.
    failures: usize,
    pools: Vec<Pool>,
    /// Each `distinct` rule, with the tuples so far.
    seen: Vec<(&'a Constraint, &'a [VarId], HashSet<Vec<i128>>)>,
    /// By variable, its last value in this run.
    previous: Vec<Option<i128>>,
}

impl<'a> Builder<'a, '_> {
    pub fn build(&mut self) -> Outcome<'a> {
        self.run(ROOT, 1, 0)
    }

    fn spend(&mut self, work: usize) -> Outcome<'a> {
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
    fn look_ahead(&mut self, var: VarId) {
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

    /// The values that a variable can take, and those of them that leave the later rows a fair part of each sum.
    fn ranges(&mut self, var: VarId, run: &Run) -> Outcome<'a, [Range; 2]> {
        let plan = &self.plans.vars[var];
        plan.related.iter().for_each(|&later| self.look_ahead(later));
        let possible = self.solver.narrowed(var, None)?;
        let mut preferred = possible;
        if self.solver.is_summed(var) && run.failures < 3 {
            let factor = if plan.is_size && self.shapes[var].size == Size::Largest { 1 } else { 2 };
            let share = Share { factor, rounding: self.random.below(1 << 16) as i128 };
            preferred = self.solver.narrowed(var, Some(share)).unwrap_or(possible);
        }
        let places = if let Kind::Number { places, .. } = self.spec.vars[var].kind { places } else { 0 };
        let reach = if plan.is_size { UNBOUNDED_SIZE } else { UNBOUNDED_VALUE * 10i128.pow(places) };
        let (center, far) = (preferred.clamp(0), MAX_VALUE / 2);
        let lo = if preferred.lo < -far { center - reach } else { preferred.lo };
        Ok([possible, preferred.meet(Range::new(lo, if preferred.hi > far { center + reach } else { preferred.hi }))])
    }

    fn pick(&mut self, var: VarId, mut range: Range, run: &Run) -> i128 {
        let (plan, shape, random) = (&self.plans.vars[var], self.shapes[var], &mut self.random);
        let is_choice = matches!(self.spec.vars[var].kind, Kind::Choice(_));
        if plan.is_size && plan.order.is_none() {
            return if run.failures < 2 { shape.size } else { Size::Within(1 << random.below(20)) }.pick(range, random);
        }
        if is_choice || (run.failures > 12 && plan.order.is_none()) {
            return random.within(range);
        }
        if let Some(backbone) = shape.backbone.filter(|_| plan.is_parent && range.width() <= run.at.count as i128) {
            return range.lo + backbone.parent(range.width() as usize + 1, run.at.count + 1, random) as i128;
        }
        let Some(order) = plan.order.or(shape.order).filter(|_| run.at.count > 1) else {
            let at = Position { seed: Random::keyed(run.at.seed, var as u64).bits(), ..run.at };
            // A style that repeats itself would fail again. Distinct values can still keep near their bound.
            let reach = 4 * run.at.count as i128;
            match shape.style {
                Style::Min if run.failures > 0 => range = range.meet(Range::new(range.lo, range.lo + reach)),
                Style::Max if run.failures > 0 => range = range.meet(Range::new(range.hi - reach, range.hi)),
                _ => {}
            }
            let style = if run.failures > 0 { Style::Uniform } else { shape.style };
            return style.pick(range, at, self.last_value, random);
        };
        // Each row takes a random part of the distance that is left, so that the last rows still have room.
        range = if order == Order::Rising { range } else { range.negated() };
        let previous = run.previous[var].map(|it| if order == Order::Rising { it } else { -it });
        range = range.prefer(Range::new(previous.map_or(range.lo, |it| it + plan.step.min(1)), range.hi));
        let rows = (run.at.count - run.at.index) as i128;
        let spare = (range.width() - (rows - 1) * plan.step).max(0);
        let advance = match shape.style {
            Style::Min | Style::Equal if run.failures == 0 => 0,
            Style::Max if run.failures == 0 => spare,
            _ => {
                ((random.within(Range::new(0, 2 * spare)) + random.within(Range::new(0, rows))) / (rows + 1)).min(spare)
            }
        };
        if order == Order::Rising { range.lo + advance } else { -range.lo - advance }
    }

    /// Fixes a variable to `wanted`, or else to the nearest possible value in `range`.
    fn settle(&mut self, var: VarId, wanted: i128, range: Range) -> Outcome<'a, i128> {
        self.solver.domains[var] = Some(Range::point(wanted));
        let Some(objection) = self.solver.objection(var) else { return Ok(wanted) };
        let value = self.solver.nearest(var, wanted, range).ok_or(objection)?;
        self.solver.domains[var] = Some(Range::point(value));
        Ok(value)
    }

    fn draw_number(&mut self, var: VarId, run: &Run) -> Outcome<'a> {
        if let Some(pool) = run.pools.iter().find(|pool| pool.vars.contains(&var)) {
            let value = pool
                .next(var)
                .ok_or(Failure::Unmet(self.plans.scopes[self.spec.vars[var].scope].run_rules.first().copied()))?;
            return self.settle(var, value, Range::point(value)).map(drop);
        }
        let [possible, preferred] = self.ranges(var, run)?;
        let wanted = self.pick(var, preferred, run);
        let value = self.settle(var, wanted, possible)?;
        if self.shapes[var].is_mixed && self.random.one_in(2) {
            self.last_value = value;
        }
        Ok(())
    }

    fn string_maker(&mut self, var: VarId, allowed: ByteSet, run: &Run) -> StringMaker<'_, 'a> {
        let mut shape = self.shapes[var];
        shape.style = if run.failures > 0 { Style::Uniform } else { shape.style };
        let seed = if shape.style == Style::Equal { run.at.seed } else { self.random.bits() };
        StringMaker { solver: self.solver, random: &mut self.random, shape, allowed, seed }
    }

    fn draw_text(&mut self, var: VarId, run: &Run) -> Outcome<'a> {
        let patterns: Vec<(&'a Constraint, &'a Pattern)> = (self.spec.constraints.iter())
            .filter_map(|it| {
                if let Rule::Matches(own, pattern) = &it.rule { (*own == var).then_some((it, pattern)) } else { None }
            })
            .filter(|(it, _)| self.solver.guards_hold(it))
            .collect();
        let allowed = ByteSet(patterns.iter().fold(u128::MAX, |set, (_, pattern)| set & pattern.letters().0));
        let any = Pattern::Repeat {
            inner: Box::new(Pattern::Class(ByteSet::of(b'a'..=b'z'))),
            min: Expr::Const(1),
            max: None,
        };
        // The last pattern is the most specific, unless it only restricts the letters.
        let main = patterns.iter().map(|it| it.1).max_by_key(|it| it.alphabet().is_none()).unwrap_or(&any);
        let lengths = self.solver.narrowed(var, None)?;
        let main = self.string_maker(var, allowed, run).alternative(main, lengths);
        let fitting = lengths.meet(strings::lengths(self.solver, main));
        if fitting.is_empty() {
            return Err(Failure::Unmet(patterns.last().map(|it| it.0)));
        }
        self.solver.domains[var] = Some(fitting);
        let [possible, preferred] = self.ranges(var, run)?;
        let length = self.pick(var, preferred, run);
        let length = self.settle(var, length, possible)?;
        self.spend(usize::try_from(length / 4).unwrap_or(usize::MAX))?;
        let mut text = Vec::new();
        self.string_maker(var, allowed, run).make(main, length, &mut text);

        let mut settled = ByteSet::default();
        for &derived in &self.plans.vars[var].derived {
            let Kind::Occurrences(_, set) = self.spec.vars[derived].kind else { continue };
            self.solver.domains[derived] = Some(Range::new(0, text.len() as i128));
            let [possible, preferred] = self.ranges(derived, run)?;
            let wanted = self.settle(derived, preferred.clamp(set.count_in(&text)), possible)?;
            self.string_maker(var, allowed, run).set_occurrences(&mut text, set, wanted, settled);
            settled.0 |= set.0;
        }
        self.check_text(var, &text, &patterns)?;
        self.values.set_text(var, run.row, text);
        Ok(())
    }

    fn check_text(&mut self, var: VarId, text: &[u8], patterns: &[(&'a Constraint, &Pattern)]) -> Outcome<'a> {
        let mut count =
            |expr: &_| self.solver.range(expr).map_or(0, |it| usize::try_from(it.lo.max(0)).unwrap_or(usize::MAX));
        if let Some(&(unmatched, _)) = patterns.iter().find(|(_, it)| it.matches(text, &mut count) != Some(true)) {
            return Err(unmatched.into());
        }
        for &var in [var].iter().chain(&self.plans.vars[var].derived) {
            let value = match self.spec.vars[var].kind {
                Kind::Occurrences(_, set) => set.count_in(text),
                Kind::Identity(_) => identity(text),
                _ => text.len() as i128,
            };
            self.settle(var, value, Range::point(value))?;
        }
        Ok(())
    }
}
