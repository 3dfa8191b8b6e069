//! Draws one number or string, from the range that the solver leaves for it.

use super::builder::{Builder, Failure, Outcome, Run};
use super::plan::Literal;
use crate::inputs::choice::{Chooser, Position, Random, Size, Slot, Style};
use crate::inputs::range::{Range, UNBOUNDED_VALUE};
use crate::inputs::solver::Share;
use crate::inputs::spec::{ByteSet, Constraint, Expr, Kind, MAX_VALUE, Pattern, VarId, identity};
use crate::inputs::structures::brackets;
use crate::inputs::structures::pattern::{self, StringMaker, TooLong};

/// How far a size reaches on a side with no bound.
const UNBOUNDED_SIZE: i128 = 1000;
/// After so many failures, a row gives up its shape's sizes, then its fair part of each sum, and then its whole shape.
const FAILURES_FOR_OTHER_SIZES: usize = 2;
const FAILURES_FOR_ANY_SHARE: usize = 3;
const FAILURES_FOR_ANY_VALUES: usize = 13;

pub struct Ranges {
    pub possible: Range,
    /// The possible values that leave the later rows a fair part of each sum.
    pub preferred: Range,
}

impl<'a> Builder<'a, '_> {
    pub(super) fn ranges(&mut self, var: VarId, run: &Run) -> Outcome<'a, Ranges> {
        let plan = &self.plans.vars[var];
        plan.related.iter().for_each(|&later| self.look_ahead(later));
        let possible = self.solver.narrowed(var, None)?;
        let mut preferred = possible;
        if self.solver.is_summed(var) && run.failures < FAILURES_FOR_ANY_SHARE {
            let takes_all = plan.is_size && matches!(self.shapes[var].size, Size::Largest | Size::NearLargest);
            let share = Share { factor: if takes_all { 1 } else { 2 }, rounding: self.random.below(1 << 16) as i128 };
            preferred = self.solver.narrowed(var, Some(share)).unwrap_or(possible);
        }
        let reach = if plan.is_size { UNBOUNDED_SIZE } else { UNBOUNDED_VALUE * self.spec.vars[var].kind.unit() };
        let (center, unbounded) = (preferred.clamp(0), MAX_VALUE / 2);
        let lo = if preferred.lo < -unbounded { center - reach } else { preferred.lo };
        let hi = if preferred.hi > unbounded { center + reach } else { preferred.hi };
        Ok(Ranges { possible, preferred: preferred.meet(Range::new(lo, hi)) })
    }

    /// The value that the variable should have. Its constraints may still move it.
    pub(super) fn pick(&mut self, var: VarId, mut range: Range, run: &Run) -> i128 {
        let (plan, shape, random) = (&self.plans.vars[var], self.shapes[var], &mut self.random);
        let (kind, is_ordered) = (&self.spec.vars[var].kind, plan.progression.order.is_some());
        if plan.is_size && !is_ordered {
            let size = match run.failures {
                ..FAILURES_FOR_OTHER_SIZES => shape.size.pick(range, random),
                _ => self.chooser.other_size(range, random),
            };
            self.shortfalls.set(var, run.row, Some(range.hi - size));
            return size;
        }
        if matches!(kind, Kind::Choice(_)) || (run.failures >= FAILURES_FOR_ANY_VALUES && !is_ordered) {
            return random.within(range);
        }
        if plan.is_rank && shape.style == Style::Uniform && random.one_in(3) {
            return random.choose(&[range.lo, range.hi]);
        }
        if let Some(reach) = self.chooser.reach() {
            // Ordered rows need a value each, and every failure doubles the reach.
            let reach = reach + if is_ordered { run.at.count as i128 } else { 0 };
            range = range.around(0, (reach << run.failures.min(FAILURES_FOR_ANY_VALUES)).saturating_mul(kind.unit()));
        }
        if let Some(backbone) = shape.backbone.filter(|_| plan.is_parent && range.width() <= run.at.count as i128) {
            return range.lo + backbone.parent(range.width() as usize + 1, run.at.count + 1, random) as i128;
        }
        // A style that repeats itself would fail again.
        let style = if run.failures == 0 { shape.style } else { Style::Uniform };
        let mut progression = plan.progression;
        progression.order = progression.order.or(shape.order);
        if progression.order.is_some() && run.at.count > 1 {
            return progression.next(range, run.previous[var], run.at, style, random);
        }
        if run.failures == 0 {
            let at = Position { seed: Random::keyed(run.at.seed, var as u64).bits(), ..run.at };
            return self.chooser.number(Slot { var, style, range, at }, random);
        }
        // Values that must differ can still keep near their bound.
        random.within(match shape.style {
            Style::Min => range.around(range.lo, 4 * run.at.count as i128),
            Style::Max => range.around(range.hi, 4 * run.at.count as i128),
            _ => range,
        })
    }

    /// Fixes a variable to `wanted`, or else to the nearest possible value in `range`.
    pub(super) fn settle(&mut self, var: VarId, wanted: i128, range: Range) -> Outcome<'a, i128> {
        self.solver.domains[var] = Some(Range::point(wanted));
        let Some(objection) = self.solver.objection(var) else { return Ok(wanted) };
        let value = self.solver.nearest(var, wanted, range).ok_or(objection)?;
        self.solver.domains[var] = Some(Range::point(value));
        Ok(value)
    }

    pub(super) fn draw_number(&mut self, var: VarId, run: &Run) -> Outcome<'a> {
        if let Some(pool) = run.pools.iter().find(|pool| pool.vars.contains(&var)) {
            let rules = &self.plans.scopes[self.spec.vars[var].scope].run_rules;
            let value = pool.next(var).ok_or(Failure::Unmet(rules.first().copied()))?;
            return self.settle(var, value, Range::point(value)).map(drop);
        }
        let Ranges { possible, mut preferred } = self.ranges(var, run)?;
        if self.plans.vars[var].is_paired {
            // An earlier row that has not chosen this one has another partner.
            preferred = preferred.prefer(Range::new(run.at.index as i128 + 1, preferred.hi));
        }
        let wanted = self.pick(var, preferred, run);
        let wanted = self.meet_congruences(var, wanted, preferred, run);
        let value = self.settle(var, wanted, possible)?;
        self.chooser.note_number(value, &mut self.random);
        Ok(())
    }

    /// Gives a variable exactly this value.
    pub(super) fn fix(&mut self, var: VarId, value: &Literal, run: &Run) -> Outcome<'a> {
        match value {
            // The domain is all that is left of a constraint that was met by narrowing it.
            &Literal::Number(number) if self.solver.domains[var].is_some_and(|domain| !domain.contains(number)) => {
                return Err(Failure::Unmet(None));
            }
            &Literal::Number(number) => _ = self.settle(var, number, Range::point(number))?,
            Literal::Text(text) => {
                self.budget.spend(text.len() / 4)?;
                self.check_text(var, text, &self.patterns(var))?;
                self.keep_text(var, text.clone(), run);
            }
        }
        Ok(())
    }

    /// The patterns that a string has in the current row.
    fn patterns(&self, var: VarId) -> Vec<(&'a Constraint, &'a Pattern)> {
        self.spec.patterns(var).filter(|(origin, _)| self.solver.guards_hold(origin)).collect()
    }

    fn string_maker(&mut self, var: VarId, allowed: ByteSet, run: &Run) -> StringMaker<'_, 'a> {
        let mut shape = self.shapes[var];
        let chooser: &mut dyn Chooser = if run.failures == 0 {
            self.chooser
        } else {
            shape.style = Style::Uniform;
            &mut self.fixed
        };
        let seed = if shape.style == Style::Equal { run.at.seed } else { self.random.bits() };
        let (solver, random, allowance) = (&*self.solver, &mut self.random, &mut self.budget.strings);
        StringMaker { solver, random, chooser, allowance, var, shape, allowed, seed }
    }

    pub(super) fn draw_text(&mut self, var: VarId, run: &Run) -> Outcome<'a> {
        if let Some(text) = self.required_text(var) {
            return self.fix(var, &Literal::Text(text), run);
        }
        let patterns = self.patterns(var);
        let unmet = Failure::Unmet(patterns.last().map(|&(origin, _)| origin));
        let allowed = ByteSet(patterns.iter().fold(u128::MAX, |set, (_, pattern)| set & pattern.letters().0));
        let lower_case = Box::new(Pattern::Class(ByteSet::of(b'a'..=b'z')));
        let any_word = Pattern::Repeat { inner: lower_case, min: Expr::Const(1), max: None };
        // The last pattern is the most specific, unless it only restricts the letters.
        let main = patterns.iter().map(|&(_, pattern)| pattern).max_by_key(|pattern| pattern.alphabet().is_none());
        let lengths = self.solver.narrowed(var, None)?;
        let main = self.string_maker(var, allowed, run).alternative(main.unwrap_or(&any_word), lengths);
        let fitting = lengths.meet(pattern::lengths(self.solver, main));
        if fitting.is_empty() {
            return Err(unmet);
        }
        self.solver.domains[var] = Some(fitting);

        let Ranges { possible, preferred } = self.ranges(var, run)?;
        let model = if run.failures == 0 { self.chooser.model(var, allowed, &mut self.random) } else { None };
        let wanted = match &model {
            Some(model) if matches!(self.shapes[var].size, Size::Within(_) | Size::Above(_)) => {
                preferred.clamp(model.len() as i128)
            }
            _ => self.pick(var, preferred, run),
        };
        let wanted = self.length_with_copies(var, wanted, possible.lo);
        let wanted = self.meet_congruences(var, wanted, preferred, run);
        let length = self.settle(var, wanted, possible)?;
        self.budget.spend(usize::try_from(length / 4).unwrap_or(usize::MAX))?;
        let mut text = self.string_maker(var, allowed, run).make(main, length).map_err(|TooLong| unmet)?;
        if let Some(model) = model {
            copy_into(&mut text, &model, &mut self.random);
        }
        self.draw_occurrences(var, &mut text, allowed, run)?;
        for (_, balanced) in brackets::rules_on(self.spec, var).filter(|(origin, _)| self.solver.guards_hold(origin)) {
            balanced.arrange(&mut text, allowed, self.shapes[var].backbone, &mut self.random);
        }
        self.check_text(var, &text, &patterns)?;
        self.chooser.note_text(&text, &mut self.random);
        self.keep_text(var, text, run);
        Ok(())
    }

    fn keep_text(&mut self, var: VarId, text: Vec<u8>, run: &Run) {
        self.values.set_text(var, run.row, text);
        self.text_rows[var] = Some(run.row);
    }

    /// Replaces letters until each count of letters that the spec bounds is in its range.
    fn draw_occurrences(&mut self, var: VarId, text: &mut [u8], allowed: ByteSet, run: &Run) -> Outcome<'a> {
        let mut settled = ByteSet::default();
        for &derived in &self.plans.vars[var].derived {
            let Kind::Occurrences(_, set) = self.spec.vars[derived].kind else { continue };
            self.solver.domains[derived] = Some(Range::new(0, text.len() as i128));
            let Ranges { possible, preferred } = self.ranges(derived, run)?;
            let wanted = self.settle(derived, preferred.clamp(set.count_in(text)), possible)?;
            self.string_maker(var, allowed, run).set_occurrences(text, set, wanted, settled);
            settled.0 |= set.0;
        }
        Ok(())
    }

    fn check_text(&mut self, var: VarId, text: &[u8], patterns: &[(&'a Constraint, &Pattern)]) -> Outcome<'a> {
        let mut count = |expr: &Expr| {
            self.solver.range(expr).map_or(0, |range| usize::try_from(range.lo.max(0)).unwrap_or(usize::MAX))
        };
        if let Some(&(origin, _)) = patterns.iter().find(|(_, own)| own.matches(text, &mut count) != Some(true)) {
            return Err(origin.into());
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

/// Writes `model` over the start of `text`, over its end, or somewhere between.
fn copy_into(text: &mut [u8], model: &[u8], random: &mut Random) {
    let length = model.len().min(text.len());
    let (last, between) = (text.len() - length, random.below(text.len() - length + 1));
    let start = random.choose(&[0, last, between]);
    text[start..start + length].copy_from_slice(&model[..length]);
}
