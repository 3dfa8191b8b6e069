//! Partial credit: an accepted output can still be worse than the trusted one.

use crate::model::{Grading, Objective, Points, Problem};

/// Says how `own` falls short of `trusted`, if it does. No points at all is a plain, full acceptance.
pub fn shortfall(problem: &Problem, own: Option<Points>, trusted: Option<Points>) -> Option<String> {
    let value = |points| match points {
        Points::Score(value) | Points::Fraction(value) => value,
    };
    let own = value(own?);
    let less_is_better =
        matches!(&problem.groups.rules.grading, Grading::Grader(it) if it.objective == Some(Objective::Min));
    let sign = if less_is_better { -1.0 } else { 1.0 };
    match trusted.map(value) {
        Some(best) => (sign * (best - own) > 1e-9).then(|| format!("it earns {own} points where {best} can be earned")),
        // Full credit is 1, or 100 where a checker gives percentages.
        None => (own != 1.0 && own != 100.0).then(|| format!("it earns {own} points, not full credit")),
    }
}
