//! Replaces the numbers of a drawn row with those of a shape's `Traps`, wherever the constraints allow that.

use super::builder::{Builder, Run};
use super::targets::Polygon;
use crate::inputs::choice::{Line, near_boundary, near_square};
use crate::inputs::plane::{Frame, Point};
use crate::inputs::range::Range;
use crate::inputs::spec::{MAX_VALUE, Rule, ScopeId, VarId};
use crate::inputs::structures::points::{bounds, in_input_order};

/// How many replacements are tried for a row, and how often a row may fail before it keeps what was drawn.
const TRIES: usize = 6;
/// No type loses precision on smaller numbers, or on their products.
const MIN_MAGNITUDE: i128 = 1000;

impl Builder<'_, '_> {
    /// Notes a run that has been drawn, if it is a figure.
    pub(super) fn note_run(&mut self, scope: ScopeId, rows: std::ops::Range<usize>) {
        for rule in &self.plans.scopes[scope].run_rules {
            if let Rule::Points(points) = rule.rule {
                let polygon = Polygon { coordinates: in_input_order(points.coordinates), rows: rows.clone() };
                self.targets.polygon = Some(polygon).filter(|_| !rows.is_empty());
            }
        }
    }

    /// Aims a row whose own values have been drawn.
    pub(super) fn aim(&mut self, scope: ScopeId, run: &Run) {
        if run.failures < TRIES {
            self.aim_at_precision(scope, run);
            self.aim_at_boundary(scope, run);
        }
    }

    /// The numbers of the current row that no structure and no size depends on.
    fn free_numbers(&self, scope: ScopeId, run: &Run) -> impl Iterator<Item = VarId> {
        let drawn = self.plans.scopes[scope].drawn.iter().copied();
        drawn.filter(move |&var| {
            self.plans.vars[var].is_free && !run.is_pooled(var) && self.solver.domains[var].is_some()
        })
    }

    /// Moves each point of the row to the last polygon. A row's own values are drawn before the blocks in it, so this
    /// is done again once those are there.
    pub(super) fn aim_at_boundary(&mut self, scope: ScopeId, run: &Run) {
        let Some(Polygon { coordinates, rows }) = self.targets.polygon.clone() else { return };
        let limits_a_block =
            |var: VarId| self.plans.vars[var].related.iter().any(|&later| self.spec.vars[later].scope != scope);
        let mut numbers = Vec::from_iter(self.free_numbers(scope, run).filter(|&var| self.shapes[var].traps.boundary));
        numbers.retain(|&var| !limits_a_block(var));
        let is_like = |var: VarId, coordinate: VarId| {
            self.spec.vars[var].kind.unit() == self.spec.vars[coordinate].kind.unit() && self.are_alike(var, coordinate)
        };
        for pair in take_pairs(&mut numbers, |x, y| is_like(x, coordinates[0]) && is_like(y, coordinates[1])) {
            let reach = self.chooser.reach().unwrap_or(MAX_VALUE).saturating_mul(self.spec.vars[pair[0]].kind.unit());
            let frame = self.frames(&[pair])[0].around(Point::ZERO, reach);
            if frame.is_empty() {
                continue;
            }
            for _ in 0..TRIES {
                let vertex = |at: usize| {
                    let [x, y] = coordinates.map(|var| self.values.get(var, rows.start + at).unwrap_or(0));
                    Point::new(x, y)
                };
                let point = near_boundary(rows.len(), vertex, frame, &mut self.random);
                if self.replace(&[(pair[0], point.x), (pair[1], point.y)]) {
                    break;
                }
            }
        }
    }

    fn aim_at_precision(&mut self, scope: ScopeId, run: &Run) {
        let is_large = |var: VarId| self.plans.vars[var].range.abs().hi >= MIN_MAGNITUDE;
        let mut singles = Vec::from_iter(
            self.free_numbers(scope, run).filter(|&var| self.shapes[var].traps.precision && is_large(var)),
        );
        let mut pairs = take_pairs(&mut singles, |x, y| self.are_alike(x, y));
        // Two neighbours with different ranges may still be a fraction.
        pairs.extend(take_pairs(&mut singles, |_, _| true));
        // Each test has a line of its own, and so have some of the rows that may be whole tests.
        if !self.plans.scopes[scope].children.is_empty() || (pairs.len() > 1 && self.random.one_in(4)) {
            self.targets.line = None;
        }
        // A run with just one pair in each row may be tests with two unrelated numbers.
        if pairs.len() == 1 && run.at.seed.is_multiple_of(8) {
            singles.extend(pairs.drain(..).flatten());
        }
        self.put_on_line(&pairs, if pairs.len() > 1 { pairs.len() } else { run.at.count });
        for var in singles {
            let range = self.ranges_afresh(&[var], |builder| builder.solver.domains[var]);
            if let Some(range) = range {
                let value = near_square(range, run.at.count, &mut self.random);
                self.replace(&[(var, value)]);
            }
        }
    }

    fn put_on_line(&mut self, pairs: &[[VarId; 2]], count: usize) {
        let Some(&frame) = self.frames(pairs).first().filter(|frame| !frame.is_empty()) else {
            return;
        };
        let first = pairs[0][0];
        self.targets.line = self.targets.line.take().filter(|&(made_for, _)| self.are_alike(made_for, first));
        for attempt in 0..TRIES {
            let (_, line) =
                self.targets.line.get_or_insert_with(|| (first, Line::across(frame, count, &mut self.random)));
            let mut values = Vec::new();
            for (at, &[x, y]) in pairs.iter().enumerate() {
                let point = line.point(at > 0, &mut self.random);
                values.extend([(x, point.x), (y, point.y)]);
            }
            if self.replace(&values) {
                return;
            }
            // The whole line may be on the wrong side of a constraint such as `a < b`.
            if attempt % 2 == 1 {
                self.targets.line = None;
            }
        }
    }

    /// Whether the ranges of two variables are about equally wide.
    fn are_alike(&self, first: VarId, second: VarId) -> bool {
        let [first, second] = [first, second].map(|var| self.plans.vars[var].range.width().max(1).ilog2());
        first.abs_diff(second) <= 3
    }

    /// Where each pair could be, if none of them had been drawn.
    fn frames(&mut self, pairs: &[[VarId; 2]]) -> Vec<Frame> {
        self.ranges_afresh(pairs.as_flattened(), |builder| {
            pairs.iter().map(|&pair| bounds(builder.spec, builder.solver, pair)).collect()
        })
    }

    /// Calls `read` while the solver has the ranges that these variables would have if they had not been drawn.
    fn ranges_afresh<T>(&mut self, vars: &[VarId], read: impl FnOnce(&Self) -> T) -> T {
        let drawn =
            Vec::from_iter(vars.iter().map(|&var| self.solver.domains[var].replace(self.plans.vars[var].range)));
        vars.iter().for_each(|&var| self.look_ahead(var));
        let result = read(self);
        vars.iter().zip(drawn).for_each(|(&var, domain)| self.solver.domains[var] = domain);
        result
    }

    /// Gives variables other values, unless that breaks a comparison. Returns whether it has.
    fn replace(&mut self, values: &[(VarId, i128)]) -> bool {
        let domains = &mut self.solver.domains;
        let drawn = Vec::from_iter(values.iter().map(|&(var, value)| domains[var].replace(Range::point(value))));
        let is_allowed = values.iter().all(|&(var, _)| self.solver.objection(var).is_none());
        if !is_allowed {
            values.iter().zip(drawn).for_each(|(&(var, _), domain)| self.solver.domains[var] = domain);
        }
        is_allowed
    }
}

/// Removes the neighbours that `is_pair` accepts from a row's variables, from the left.
fn take_pairs(vars: &mut Vec<VarId>, is_pair: impl Fn(VarId, VarId) -> bool) -> Vec<[VarId; 2]> {
    let (mut pairs, mut at) = (Vec::new(), 0);
    while let Some(&[first, second]) = vars.get(at..at + 2) {
        if second == first + 1 && is_pair(first, second) {
            pairs.push([first, second]);
            vars.drain(at..at + 2);
        } else {
            at += 1;
        }
    }
    pairs
}
