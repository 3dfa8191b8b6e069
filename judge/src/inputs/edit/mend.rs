//! Restores what an edit of one value nearly always breaks: balanced brackets, equal strings and congruences.

use crate::inputs::divisors::{LastDivisors, Residues};
use crate::inputs::range::Range;
use crate::inputs::spec::{Constraint, Expr, Kind, Op, ROOT, Spec, VarId};
use crate::inputs::structures::brackets;
use crate::inputs::structures::equations::{Congruence, EqualTexts, Equations};
use crate::inputs::values::{Cursor, Values};
use std::borrow::Cow;

/// How many terms of a sum may change for it to get its remainder. Each costs a pass over all of them.
const MAX_CHANGED_TERMS: usize = 64;

/// A variable, and the value that it has in the row that may change.
#[derive(Clone, Copy)]
struct Unknown {
    var: VarId,
    old: i128,
}

struct Mender<'a, 'b> {
    spec: &'a Spec,
    ranges: &'a [Range],
    values: Cow<'b, Values>,
    divisors: LastDivisors,
}

/// The values, with simpler ones where they break such a rule. `ranges` has the bounds of each variable.
pub fn mended<'b>(spec: &Spec, ranges: &[Range], values: &'b Values) -> Cow<'b, Values> {
    let mut mender = Mender { spec, ranges, values: Cow::Borrowed(values), divisors: LastDivisors::default() };
    let equations = Equations::of(spec);
    (0..spec.vars.len()).for_each(|var| mender.balance(var));
    equations.equal_texts.into_iter().for_each(|equation| mender.copy_simpler_text(equation));
    equations.congruences.into_iter().for_each(|congruence| mender.restore_remainders(congruence));
    mender.values
}

/// The values of a size that keep the congruences on it, if nothing else in the cursor's row changes.
pub fn congruent_sizes(spec: &Spec, values: &Values, cursor: &Cursor, size: VarId) -> Residues {
    let (mut cursor, mut sizes) = (cursor.clone(), Residues::ALL);
    for congruence in Equations::of(spec).congruences {
        let is_in_row = spec.encloses(congruence.constraint.scope, spec.vars[size].scope);
        if is_in_row && congruence.dividend.vars().any(|var| var == size) {
            let unknown = Unknown { var: size, old: 0 };
            let eval = |expr: &Expr, new| unknown.eval(expr, new, &mut |known| cursor.eval(spec, values, known).ok());
            sizes = congruence.solutions(sizes, eval).unwrap_or(sizes);
        }
    }
    sizes
}

impl Unknown {
    /// What an expression would be with the value `new`. `current` gives what a part of it is now.
    fn eval(self, expr: &Expr, new: i128, current: &mut dyn FnMut(&Expr) -> Option<i128>) -> Option<i128> {
        match expr {
            _ if !expr.mentions(self.var) => current(expr),
            Expr::Var(_) => Some(new),
            Expr::Binary(op, sides) => {
                op.apply(self.eval(&sides[0], new, current)?, self.eval(&sides[1], new, current)?)
            }
            Expr::Fold(fold) if fold.op == Op::Add && fold.term == Expr::Var(self.var) => {
                current(expr)?.checked_sub(self.old)?.checked_add(new)
            }
            _ => None,
        }
    }
}

impl Mender<'_, '_> {
    /// The rows to which a constraint applies, and in which `is_broken` holds.
    fn rows_where(&self, constraint: &Constraint, is_broken: impl Fn(&mut Cursor) -> bool) -> Vec<Cursor> {
        let (spec, values, mut rows) = (self.spec, &*self.values, Vec::new());
        Cursor::new(spec).visit_rows((spec, values), [ROOT, constraint.scope], |cursor| {
            if constraint.guards.iter().all(|guard| cursor.holds(spec, values, guard) == Ok(true)) && is_broken(cursor)
            {
                rows.push(cursor.without_results());
            }
        });
        rows
    }

    fn row(&self, cursor: &Cursor, var: VarId) -> usize {
        cursor.rows[self.spec.vars[var].scope]
    }

    fn text(&self, cursor: &Cursor, var: VarId) -> Option<&[u8]> {
        self.values.get(var, self.row(cursor, var)).map(|_| self.values.text(var, self.row(cursor, var)))
    }

    fn set_text(&mut self, cursor: &Cursor, var: VarId, text: Vec<u8>) {
        let row = self.row(cursor, var);
        self.values.to_mut().set_text(var, row, text);
    }

    fn balance(&mut self, var: VarId) {
        for (constraint, balanced) in brackets::rules_on(self.spec, var) {
            for cursor in self.rows_where(constraint, |_| true) {
                let Some(mut text) = self.text(&cursor, var).map(<[u8]>::to_vec) else { continue };
                balanced.mend(&mut text);
                self.set_text(&cursor, var, text);
            }
        }
    }

    fn copy_simpler_text(&mut self, EqualTexts { constraint, vars }: EqualTexts) {
        for cursor in self.rows_where(constraint, |cursor| self.text(cursor, vars[0]) != self.text(cursor, vars[1])) {
            let [Some(first), Some(second)] = vars.map(|var| self.text(&cursor, var)) else { continue };
            let simpler = (first.len(), first).min((second.len(), second)).1.to_vec();
            vars.into_iter().for_each(|var| self.set_text(&cursor, var, simpler.clone()));
        }
    }

    /// Changes the dividend, or else the modulus. A size must stay, and so must a value that other rows share.
    fn restore_remainders(&mut self, congruence: Congruence) {
        let (spec, constraint) = (self.spec, congruence.constraint);
        let can_change = |&var: &VarId| {
            let about = &spec.vars[var];
            let is_near = [about.scope, spec.scopes[about.scope].parent].contains(&constraint.scope);
            about.kind == Kind::INTEGER && is_near && !spec.is_size(var)
        };
        let dividend = (0..spec.vars.len()).filter(|&var| congruence.dividend.mentions(var)).rfind(can_change);
        let modulus = congruence.modulus.as_var().filter(can_change);
        let is_broken = |cursor: &mut Cursor| {
            constraint.comparison().is_some_and(|equation| cursor.holds(spec, &self.values, equation) == Ok(false))
        };
        for cursor in self.rows_where(constraint, is_broken) {
            let changed = dividend.and_then(|var| self.change_dividend(congruence, &cursor, var));
            changed.or_else(|| self.change_modulus(congruence, cursor, modulus?));
        }
    }

    /// If `var` is summed and one term cannot make up the difference, that term takes its simplest value, and the one
    /// before it goes next.
    fn change_dividend(&mut self, congruence: Congruence, cursor: &Cursor, var: VarId) -> Option<()> {
        let (spec, range, scope) = (self.spec, self.ranges[var], self.spec.vars[var].scope);
        let is_summed = scope != congruence.constraint.scope;
        let rows =
            if is_summed { cursor.run(spec, &self.values, scope)? } else { cursor.rows[scope]..cursor.rows[scope] + 1 };
        for row in rows.rev().take(MAX_CHANGED_TERMS) {
            let (unknown, mut cursor) = (Unknown { var, old: self.values.get(var, row)? }, cursor.clone());
            let current = &mut |known: &Expr| cursor.eval(spec, &self.values, known).ok();
            let solutions = congruence.solutions(Residues::ALL, |expr, new| unknown.eval(expr, new, current))?;
            let solution = solutions.next_to(unknown.old, range);
            let value = solution.or(is_summed.then_some(range.clamp(0)))?;
            self.values.to_mut().set(var, row, Some(value));
            if solution.is_some() {
                return Some(());
            }
        }
        None
    }

    /// Takes the next smaller divisor, or else the least that is allowed.
    fn change_modulus(&mut self, congruence: Congruence, mut cursor: Cursor, var: VarId) -> Option<()> {
        let multiple = congruence.multiple(|expr| cursor.eval(self.spec, &self.values, expr).ok())?;
        let row = self.row(&cursor, var);
        let (old, allowed) = (self.values.get(var, row)?, self.divisors.of(multiple, self.ranges[var]));
        let divisor = allowed.iter().rfind(|&&divisor| divisor <= old).or(allowed.first())?;
        self.values.to_mut().set(var, row, Some(*divisor));
        Some(())
    }
}
