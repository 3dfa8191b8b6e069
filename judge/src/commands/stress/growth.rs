//! How the time of a program grows with the size of its input.

use crate::inputs::Scale;
use crate::model::{CaseResult, Growth, GrowthPoint, Verdict};
use crate::search::{Designed, Jury, NewCase, SearchError};
use std::sync::Arc;

/// A smaller difference between two times is mostly noise.
const MIN_DIFFERENCE_MS: f64 = 8.0;

/// Makes a design at each scale, and times the program on one input at a time. `None` if fewer than two can be made.
pub fn measure(
    jury: &Jury,
    Designed { designer, design, .. }: &Designed,
    time: impl Fn(&NewCase) -> Result<CaseResult, SearchError>,
) -> Result<Option<Growth>, SearchError> {
    let mut points: Vec<GrowthPoint> = Vec::new();
    for scale in Scale::SERIES {
        let Ok(input) = designer.input(design, scale).map(Arc::<[u8]>::from) else { continue };
        // A spec may not allow smaller sizes, and then gives about the same input at each scale.
        if points.last().is_some_and(|last| last.bytes + last.bytes / 4 > input.len() as u64) {
            points.clear();
        }
        let Some(case) = jury.admit(&input)?.unwrap_or_default().pop() else { continue };
        let result = time(&case)?;
        let is_timeout = result.verdict == Verdict::TimeLimit;
        if is_timeout || !result.verdict.is_failure() {
            points.push(GrowthPoint {
                divisor: scale.divisor(),
                bytes: input.len() as u64,
                cpu_ms: result.cpu_ms,
                is_timeout,
            });
        }
        if result.verdict.is_failure() {
            break;
        }
    }
    let generated_by = designer.describe(design, Scale::FULL);
    Ok((points.len() >= 2).then(|| Growth { generated_by, exponent: exponent(&points), points }))
}

/// The power of the size that the last three whole runs suggest. Their differences leave out the time of starting.
fn exponent(points: &[GrowthPoint]) -> Option<f64> {
    let whole: Vec<_> = points.iter().filter(|point| !point.is_timeout).collect();
    let [small, medium, large] = whole.last_chunk()?;
    let (earlier, later) = (medium.cpu_ms - small.cpu_ms, large.cpu_ms - medium.cpu_ms);
    let is_clear = small.divisor == 4 * large.divisor && earlier.min(later) >= MIN_DIFFERENCE_MS;
    is_clear.then(|| ((later / earlier).log2() * 10.0).round() / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponent_ignores_the_start_up_and_a_run_that_was_stopped() {
        let of = |times: [f64; 4]| {
            let point = |(divisor, cpu_ms)| GrowthPoint { divisor, bytes: 0, cpu_ms, is_timeout: cpu_ms > 1000.0 };
            exponent(&Vec::from_iter([8, 4, 2, 1].into_iter().zip(times).map(point)))
        };
        assert_eq!(of([110.0, 120.0, 140.0, 180.0]), Some(1.0));
        assert_eq!(of([130.0, 220.0, 580.0, 1600.0]), Some(2.0));
        assert_eq!(of([1.0, 1.0, 2.0, 4.0]), None);
    }
}
