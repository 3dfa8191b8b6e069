//! Draws one number or string, from the range that the solver leaves for it.

use super::builder::{Builder, Failure, Outcome, Run};
use super::random::Random;
use super::shape::{Order, Position, Size, Spread, Style};
use super::strings::{self, StringMaker};
use crate::inputs::range::Range;
use crate::inputs::solver::Share;
use crate::inputs::spec::{ByteSet, Constraint, Expr, Kind, MAX_VALUE, Pattern, Rule, VarId, identity};

/// How far a size and any other value reach on a side with no bound.
const UNBOUNDED_SIZE: i128 = 1000;
const UNBOUNDED_VALUE: i128 = 1_000_000_000;
/// How many earlier numbers a later one can copy.
const MAX_EARLIER: usize = 16;

impl<'a> Builder<'a, '_> {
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
        if let Spread::Near(reach) = shape.spread {
            let places = if let Kind::Number { places, .. } = self.spec.vars[var].kind { places } else { 0 };
            let rows = if plan.order.is_some() { run.at.count as i128 } else { 0 };
            let reach = ((reach + rows) << run.failures.min(12)) * 10i128.pow(places.min(18));
            range = range.meet(Range::new(range.clamp(0) - reach, range.clamp(0) + reach));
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
            let others = match style {
                Style::Copied => &self.earlier[..],
                Style::Hinted => self.hints.numbers_in(range),
                _ => &[],
            };
            let other = if others.is_empty() { i128::MIN } else { random.choose(others) };
            return style.pick(range, at, other, random);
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

    pub(super) fn draw_number(&mut self, var: VarId, run: &Run) -> Outcome<'a> {
        if let Some(pool) = run.pools.iter().find(|pool| pool.vars.contains(&var)) {
            let value = pool
                .next(var)
                .ok_or(Failure::Unmet(self.plans.scopes[self.spec.vars[var].scope].run_rules.first().copied()))?;
            return self.settle(var, value, Range::point(value)).map(drop);
        }
        let [possible, preferred] = self.ranges(var, run)?;
        let wanted = self.pick(var, preferred, run);
        let value = self.settle(var, wanted, possible)?;
        match self.shapes[var].is_mixed.then(|| self.random.below(MAX_EARLIER)) {
            Some(at) if self.earlier.len() == MAX_EARLIER => self.earlier[at] = value,
            Some(_) => self.earlier.push(value),
            None => {}
        }
        Ok(())
    }

    fn string_maker(&mut self, var: VarId, allowed: ByteSet, run: &Run) -> StringMaker<'_, 'a> {
        let mut shape = self.shapes[var];
        shape.style = if run.failures > 0 { Style::Uniform } else { shape.style };
        let seed = if shape.style == Style::Equal { run.at.seed } else { self.random.bits() };
        StringMaker { solver: self.solver, random: &mut self.random, shape, allowed, seed }
    }

    pub(super) fn draw_text(&mut self, var: VarId, run: &Run) -> Outcome<'a> {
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
        let model = self.model_for(var, allowed, run);
        let length = self.pick(var, preferred, run);
        let length = model.as_ref().map_or(length, |it| preferred.clamp(it.len() as i128));
        let length = self.settle(var, length, possible)?;
        self.spend(usize::try_from(length / 4).unwrap_or(usize::MAX))?;
        let mut text = Vec::new();
        self.string_maker(var, allowed, run).make(main, length, &mut text);
        model.iter().for_each(|model| self.copy_letters(model, &mut text));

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
        if self.shapes[var].is_mixed && (self.last_text.is_empty() || self.random.one_in(2)) {
            self.last_text.clone_from(&text);
        }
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
