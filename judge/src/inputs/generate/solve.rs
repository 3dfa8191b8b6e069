//! Chooses values that meet a spec's equations, where drawing them at random would not.

use super::builder::{Builder, Run};
use crate::inputs::choice::Style;
use crate::inputs::divisors::{Residues, greatest_common_divisor};
use crate::inputs::range::Range;
use crate::inputs::spec::{Expr, VarId};
use crate::inputs::structures::equations::Congruence;

impl Builder<'_, '_> {
    /// A value in `range`, and like `wanted`, that meets the congruences on a variable as far as they are known.
    pub(super) fn meet_congruences(&mut self, var: VarId, wanted: i128, range: Range, run: &Run) -> i128 {
        let all = &self.plans.equations.congruences;
        if all.is_empty() || range.value().is_some() {
            return wanted;
        }
        let in_force = all.iter().filter(|congruence| self.solver.guards_hold(congruence.constraint));
        let own = in_force.filter(|congruence| congruence.dividend.mentions(var) || congruence.modulus.mentions(var));
        let (as_modulus, as_dividend): (Vec<Congruence>, _) =
            own.copied().partition(|congruence| congruence.modulus.mentions(var));
        let saved = self.solver.domains[var];
        let wanted = self.choose_modulus(var, wanted, range, &as_modulus, run).unwrap_or(wanted);
        let mut solutions = Residues::ALL;
        for congruence in as_dividend {
            self.solver.domains[var] = Some(Range::point(wanted));
            let planned = self.plan_modulus(var, congruence, run);
            let eval = |expr: &Expr, value| {
                self.solver.domains[var] = Some(Range::point(value));
                planned.filter(|_| expr == congruence.modulus).or_else(|| self.known(expr))
            };
            solutions = congruence.solutions(solutions, eval).unwrap_or(solutions);
        }
        self.solver.domains[var] = saved;
        solutions.next_to(wanted, range).unwrap_or(wanted)
    }

    fn known(&self, expr: &Expr) -> Option<i128> {
        self.solver.range(expr)?.value()
    }

    /// Whether neither its shape nor an order says where in its range a variable should be.
    fn is_free(&self, var: VarId) -> bool {
        let (plan, shape) = (&self.plans.vars[var], self.shapes[var]);
        let is_ordered = plan.progression.order.or(shape.order).is_some();
        !plan.is_size && !is_ordered && shape.style == Style::Uniform && self.chooser.reach().is_none()
    }

    /// The part of `range` in which a modulus can leave the remainder, and is no larger than its multiple.
    fn useful_moduli(&self, congruence: Congruence, range: Range) -> Range {
        let [dividend, remainder] =
            [congruence.dividend, congruence.remainder].map(|expr| self.solver.range(expr).unwrap_or(Range::point(0)));
        let above_remainder = range.prefer(Range::new(remainder.lo.max(0).saturating_add(1), i128::MAX));
        above_remainder.meet(Range::new(i128::MIN, dividend.abs().hi.max(above_remainder.lo)))
    }

    /// A divisor of the dividends that are known, or else a modulus that leaves them room.
    fn choose_modulus(
        &mut self,
        var: VarId,
        wanted: i128,
        mut range: Range,
        congruences: &[Congruence],
        run: &Run,
    ) -> Option<i128> {
        let mut common = None;
        for &congruence in congruences.iter().filter(|congruence| congruence.modulus.as_var() == Some(var)) {
            range = self.useful_moduli(congruence, range);
            let multiple = congruence.multiple(|expr| self.known(expr)).unwrap_or(0);
            common = Some(greatest_common_divisor(common.unwrap_or(0), multiple));
        }
        let (common, is_free) = (common?, self.is_free(var));
        if common == 0 {
            // Nearly all uniform moduli are so large that they have only a few multiples in range.
            let spread = is_free.then(|| Style::Magnitudes.pick(range, run.at, &mut self.random));
            return Some(spread.unwrap_or(range.clamp(wanted)));
        }
        let divisors = self.divisors.of(common, range);
        if is_free || run.failures > 0 {
            return self.random.pick(divisors).copied();
        }
        divisors.get(divisors.partition_point(|&divisor| divisor <= wanted).saturating_sub(1)).copied()
    }

    /// Chooses a modulus that is generated after `var`, so that the dividend can be made a multiple of it. That saves
    /// factorizing each dividend, which may have no divisor in range anyway.
    fn plan_modulus(&mut self, var: VarId, congruence: Congruence, run: &Run) -> Option<i128> {
        let modulus = congruence.modulus.as_var().filter(|_| self.known(congruence.modulus).is_none())?;
        self.solver.domains[modulus]?;
        let multiple = congruence.multiple(|expr| self.known(expr))?;
        let range = self.useful_moduli(congruence, self.solver.narrowed(modulus, None).ok()?);
        // A size keeps the value that its shape asks for, if it can.
        if self.plans.vars[var].is_size && !self.divisors.of(multiple, range).is_empty() {
            return None;
        }
        let is_in_row = self.spec.vars[modulus].scope == self.spec.vars[var].scope;
        let planned = if is_in_row && !self.is_free(modulus) {
            self.pick(modulus, range, run)
        } else {
            Style::Magnitudes.pick(range, run.at, &mut self.random)
        };
        if is_in_row {
            self.solver.domains[modulus] = Some(Range::point(planned));
        }
        Some(planned)
    }

    /// The pairs of strings that must be equal in the current row.
    fn equal_pairs(&self) -> impl Iterator<Item = [VarId; 2]> {
        let in_force = self.plans.equations.equal_texts.iter().filter(|own| self.solver.guards_hold(own.constraint));
        in_force.map(|equation| equation.vars).filter(|vars| vars.iter().all(|&var| self.solver.domains[var].is_some()))
    }

    /// The earlier string that this one must equal.
    pub(super) fn required_text(&self, var: VarId) -> Option<Vec<u8>> {
        let [original, _] = self.equal_pairs().find(|&[original, copy]| copy == var && original != var)?;
        Some(self.values.text(original, self.text_rows[original]?).to_vec())
    }

    /// The greatest length up to `wanted` that leaves room for the copies of a string, as under `len(s) + len(t) <= 9`.
    pub(super) fn length_with_copies(&mut self, var: VarId, wanted: i128, least: i128) -> i128 {
        let copies = Vec::from_iter(self.equal_pairs().filter(|&[original, _]| original == var).map(|[_, copy]| copy));
        if copies.is_empty() {
            return wanted;
        }
        let (saved, mut lengths) = (self.solver.domains.clone(), Range::new(least, wanted));
        while lengths.lo < lengths.hi {
            let middle = lengths.hi - lengths.width() / 2;
            copies.iter().chain([&var]).for_each(|&text| self.solver.domains[text] = Some(Range::point(middle)));
            if self.solver.narrowed(var, None).is_ok() { lengths.lo = middle } else { lengths.hi = middle - 1 }
        }
        self.solver.domains = saved;
        lengths.lo
    }
}
