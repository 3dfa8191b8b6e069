//! Partial credit: an accepted output can still be worse than the trusted one.

use crate::model::{Objective, Points, Problem};

/// Says how `own` falls short of `trusted`, if it does. A result without points has full credit.
pub fn shortfall(problem: &Problem, own: Option<Points>, trusted: Option<Points>) -> Option<String> {
    let value = |points| match points {
        Points::Score(value) | Points::Fraction(value) => value,
    };
    let own = value(own?);
    let less_is_better = problem.scoring.objective() == Some(Objective::Min);
    let sign = if less_is_better { -1.0 } else { 1.0 };
    match trusted.map(value) {
        Some(best) => (sign * (best - own) > 1e-9)
            .then(|| format!("it earns {own} points, and the trusted solution earns {best}")),
        // Full credit is 1, or 100 where a checker gives percentages.
        None => (own != 1.0 && own != 100.0).then(|| format!("it earns {own} points, not full credit")),
    }
}
