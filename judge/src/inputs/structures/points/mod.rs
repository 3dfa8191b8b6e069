//! Polygons, and points with no three on a line, given as a run with one point in each row.
//!
//! Removing rows keeps a polygon convex and points off a line, and a simple polygon always has a vertex that can go. So
//! the shrinker needs no help with these.

mod build;
mod check;
mod convex;
mod simple;
mod sweep;
#[cfg(test)]
mod tests;

pub use check::MAX_NONCOLLINEAR;

use super::checker::{Checker, Violation};
use super::ordered::Progression;
use super::pool::{Pool, RunRequest, Unbuildable};
use super::{Call, Declaration, Form, Structure};
use crate::inputs::choice::{Order, Style};
use crate::inputs::plane::{COORDINATES, Frame, Point};
use crate::inputs::range::Range;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Comparison, Constraint, Expr, Figure, Kind, Points, Relation, Rule, ScopeId, Spec};
use crate::inputs::spec::{VarId, cpp, show_number};
use build::Needs;
use std::cmp::Reverse;

/// A frame that holds so many points puts no bound on their count. Finding out how many more it holds would be slow.
const PLENTY: i128 = 2_000_000;

pub const FORM: Form = Form {
    names: &["convex", "weakly_convex", "counterclockwise", "polygon", "noncollinear"],
    takes_count: false,
    declare,
};

fn declare(spec: &mut Spec, Call { name, vars, .. }: Call) -> Result<Declaration, String> {
    let is_coordinate = |var: VarId| matches!(spec.vars[var].kind, Kind::Number { .. }) && spec.is_in_every_row(var);
    let coordinates = match *vars {
        [x, y] if x != y && is_coordinate(x) && is_coordinate(y) => [x, y],
        _ => return Err(format!("write `{name}(x, y)`: two numbers that every row has")),
    };
    let figure = match name {
        "convex" => Figure::Convex,
        "weakly_convex" => Figure::WeaklyConvex,
        "counterclockwise" => Figure::Counterclockwise,
        "polygon" => Figure::Polygon,
        _ => Figure::Noncollinear,
    };
    Ok(Declaration { rules: vec![Rule::Points(Points { figure, coordinates })], label_count: None })
}

impl Structure for &Points {
    fn check(&self, checker: &Checker) -> Result<(), Violation> {
        let Checker { spec, values, .. } = checker;
        // A point is shown as the input has it, even if the rule names its coordinates in the other order.
        let [first, second] = in_input_order(self.coordinates);
        checker.each_run(|cursor, run| {
            let [xs, ys] = self.coordinates.map(|var| values.slice(var, run.clone()));
            let points = Vec::from_iter(xs.iter().zip(ys).map(|(&x, &y)| Point::new(x, y)));
            let number = |var: VarId, at: usize| {
                show_number(values.get(var, run.start + at).unwrap_or(0), 0, spec.vars[var].kind.unit().ilog10())
            };
            check::check(self.figure, &points).map_err(|fault| {
                let mut places = Vec::from_iter(fault.last_point(points.len()).map(|at| (first, run.start + at)));
                checker.find_places(&mut cursor.clone(), &spec.scopes[checker.constraint.scope].count, &mut places);
                let message =
                    fault.describe(points.len(), |at| format!("({}, {})", number(first, at), number(second, at)));
                Violation { places, inside: 0, message }
            })
        })
    }

    /// A polygon has three vertices or more, and no more than can be built within the bounds of its coordinates.
    fn implied(&self, spec: &Spec, origin: &Constraint, _: &Solver) -> Vec<Comparison> {
        let mut solver = Solver::new(spec);
        solver.propagate();
        let in_force = spec.constraints.iter().filter(|other| other.guards == origin.guards || other.guards.is_empty());
        let needs = Needs::of(self, in_force);
        let count = &spec.scopes[origin.scope].count;
        let wanted = solver.range(count).map_or(0, |range| range.hi.clamp(0, PLENTY));
        let capacity = needs.capacity(bounds(spec, &solver, needs.points.coordinates).size(), wanted);
        let least = (self.figure != Figure::Noncollinear).then(|| Relation::AtMost.of(Expr::Const(3), count.clone()));
        let most = (capacity < wanted).then(|| Relation::AtMost.of(count.clone(), Expr::Const(capacity.max(2))));
        least.into_iter().chain(most).collect()
    }

    fn build(&self, request: &mut RunRequest) -> Result<Option<Pool>, Unbuildable> {
        let needs = Needs::of(self, request.rules.iter().copied());
        if request.count < 3 {
            return if needs.points.figure == Figure::Noncollinear { Ok(None) } else { Err(Unbuildable) };
        }
        let frame = frame_for(needs, request);
        let mut points =
            build::points(needs, frame, request.count, request.shape, request.random).ok_or(Unbuildable)?;
        let order = Progression::of(request.spec, needs.points.coordinates[0]).order.or(request.shape.order);
        match order.filter(|_| needs.points.figure == Figure::Noncollinear) {
            Some(Order::Rising) => points.sort_unstable(),
            Some(Order::Falling) => points.sort_unstable_by_key(|&point| Reverse(point)),
            None => {}
        }
        let values = points.into_iter().flat_map(|point| [point.x, point.y]);
        Ok(Some(Pool::in_order(&needs.points.coordinates, values.collect())))
    }

    fn must_be_built(&self) -> bool {
        true
    }

    fn cpp(&self, scope: ScopeId) -> String {
        format!("return is_figure({:?}, {scope}, {});", self.figure, cpp::columns(&self.coordinates))
    }
}

pub fn in_input_order([x, y]: [VarId; 2]) -> [VarId; 2] {
    [x.min(y), x.max(y)]
}

/// The points that the bounds of two variables allow, as far as they are within `COORDINATES`.
pub fn bounds(spec: &Spec, solver: &Solver, coordinates: [VarId; 2]) -> Frame {
    let [x, y] = coordinates
        .map(|var| solver.domains[var].unwrap_or(Range::VALUES).bounded(spec.vars[var].kind.unit()).meet(COORDINATES));
    Frame { x, y }
}

/// The part of the bounds that the points should span. It is all of them, unless the shape or the chooser asks for less.
fn frame_for(needs: Needs, request: &mut RunRequest) -> Frame {
    let (count, [x, y]) = (request.count, needs.points.coordinates);
    let mut frame = bounds(request.spec, request.solver, [x, y]);
    // A bound on both coordinates, as that of a disc, cuts off the corners.
    let mut comparisons = request.solver.constraints_on(x).flat_map(Constraint::exprs);
    if comparisons.any(|side| side.mentions(x) && side.mentions(y)) && request.random.one_in(2) {
        let size = frame.size();
        frame = needs.part_of(frame, frame.lo() + Point::new(size.x / 2, size.y / 2), size.x.min(size.y) / 4, count);
    }
    if let Some(reach) = request.reach {
        frame = needs.part_of(frame, Point::ZERO, reach.saturating_mul(request.spec.vars[x].kind.unit()), count);
    }
    match request.shape.style {
        Style::Min => needs.part_of(frame, frame.lo(), 1, count),
        Style::Max => needs.part_of(frame, frame.hi(), 1, count),
        Style::Magnitudes => {
            let bits = request.random.below(frame.size().x.max(1).ilog2() as usize + 1);
            needs.part_of(frame, Point::ZERO, 1 << bits, count)
        }
        _ => frame,
    }
}
