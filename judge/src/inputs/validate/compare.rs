//! Checks one comparison on the values of an input.

use crate::inputs::spec::{Comparison, Expr, ROOT, Wording, show_number};
use crate::inputs::structures::{Checker, Violation};
use crate::inputs::values::{ABSENT, Cursor, Undefined};

impl Checker<'_> {
    /// Returns the values of the sides where they are closest, if the comparison applies to any row.
    pub fn compare_rows(&self, comparison: &Comparison, wording: &Wording) -> Result<Option<[i128; 2]>, Violation> {
        if let Some(closest) = self.compare_columns(comparison) {
            return Ok(closest);
        }
        let (mut closest, mut least) = (None, u128::MAX);
        self.each_row(self.constraint.scope, |cursor| {
            let Some(sides) = self.compare(cursor, comparison, wording)? else { return Ok(()) };
            if sides[0].abs_diff(sides[1]) < least {
                (least, closest) = (sides[0].abs_diff(sides[1]), Some(sides));
            }
            Ok(())
        })?;
        Ok(closest)
    }

    /// The same as comparing row by row, but much faster, for sides that are names or do not change within a run.
    /// `None` if that does not apply, or if a row fails.
    fn compare_columns(&self, comparison: &Comparison) -> Option<Option<[i128; 2]>> {
        let (spec, values, scope) = (self.spec, self.values, self.constraint.scope);
        let is_fixed = |side: &Expr| spec.scope_of([side]) != Ok(scope);
        let is_simple = |side: &Expr| side.as_var().is_some() || is_fixed(side);
        if scope == ROOT || !self.constraint.guards.is_empty() || !comparison.sides().into_iter().all(is_simple) {
            return None;
        }
        let (sides, mut closest) = (comparison.sides().map(|side| (side, is_fixed(side))), (u128::MAX, None));
        let outcome = Cursor::new(spec).each_row((spec, values), [ROOT, spec.scopes[scope].parent], &mut |cursor| {
            let run = cursor.run(spec, values, scope).unwrap_or_default();
            let mut fixed = [[0]; 2];
            for at in (0..2).filter(|&at| sides[at].1 && !run.is_empty()) {
                fixed[at] = [cursor.eval(spec, values, sides[at].0).map_err(drop)?];
            }
            // A fixed side is a column of one value, with a stride of 0.
            let [(left, left_stride), (right, right_stride)] = [0, 1].map(|at| match sides[at] {
                (&Expr::Var(var), false) => (values.slice(var, run.clone()), 1),
                _ => (&fixed[at][..], 0),
            });
            for row in 0..run.len() {
                let (Some(&a), Some(&b)) = (left.get(row * left_stride), right.get(row * right_stride)) else { break };
                if a == ABSENT || b == ABSENT {
                    continue;
                } else if !comparison.relation.holds(a, b) {
                    return Err(());
                } else if a.abs_diff(b) < closest.0 {
                    closest = (a.abs_diff(b), Some([a, b]));
                }
            }
            Ok(())
        });
        outcome.ok().map(|()| closest.1)
    }

    #[inline]
    fn compare(
        &self,
        cursor: &mut Cursor,
        comparison: &Comparison,
        wording: &Wording,
    ) -> Result<Option<[i128; 2]>, Violation> {
        match (
            cursor.eval(self.spec, self.values, &comparison.left),
            cursor.eval(self.spec, self.values, &comparison.right),
        ) {
            (Ok(left), Ok(right)) if comparison.relation.holds(left, right) => Ok(Some([left, right])),
            (Err(Undefined::Absent), _) | (_, Err(Undefined::Absent)) => Ok(None),
            (Ok(left), Ok(right)) => Err(self.false_comparison(cursor, comparison, wording, [left, right])),
            _ => Err(self.arithmetic(cursor)),
        }
    }

    #[cold]
    fn false_comparison(
        &self,
        cursor: &Cursor,
        comparison: &Comparison,
        wording: &Wording,
        sides: [i128; 2],
    ) -> Violation {
        let named = (0..2).filter(|&at| !wording.sides[at].is_empty() && comparison.sides()[at].as_const().is_none());
        let show = |at: usize| format!("{} is {}", wording.sides[at], show_number(sides[at], 0, wording.places));
        let mut shown: Vec<_> = named.map(show).collect();
        if shown.is_empty() {
            shown = self.own_values(cursor);
        }
        self.violation(cursor, if shown.is_empty() { "the input".into() } else { shown.join(" and ") })
    }
}
