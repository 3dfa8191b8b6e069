//! Partial credit: an accepted output can still be worse than the trusted one.

use crate::judging::scoring::SCORE_SLACK;
use crate::model::{Objective, Points, Problem};

/// Says how `own` falls short, if it does: of the `trusted` solution's points, or else of the case's `full_points`.
/// A result without points has full credit.
pub fn shortfall(
    problem: &Problem,
    own: Option<Points>,
    trusted: Option<Points>,
    full_points: Option<f64>,
) -> Option<String> {
    let value = |(Points::Score(value) | Points::Fraction(value))| value;
    let objective = problem.scoring.objective();
    let earned = value(own?);
    if let Some(best) = trusted.map(value) {
        let loss = if objective == Some(Objective::Min) { earned - best } else { best - earned };
        return (loss > 1e-9).then(|| format!("it earns {earned} points, and the trusted solution earns {best}"));
    }
    let full = match (own?, full_points) {
        (Points::Fraction(_), _) => 1.0,
        (Points::Score(_), Some(full)) => full,
        // Only a grader knows what its scores mean.
        (Points::Score(_), None) if objective.is_some() => return None,
        (Points::Score(_), None) => 1.0,
    };
    (earned < full - SCORE_SLACK).then(|| format!("it earns {earned} points, and full credit is {full}"))
}
