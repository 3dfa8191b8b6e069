//! How the time of a program grows with the size of its input.

use crate::inputs::Scale;
use crate::model::{CaseResult, Growth, GrowthPoint, Verdict};
use crate::search::SearchError;
use std::time::Instant;

/// A smaller difference between two times is mostly noise.
const MIN_DIFFERENCE_MS: f64 = 8.0;

/// A run on an input of so many bytes.
pub struct SizedRun {
    pub bytes: usize,
    pub result: CaseResult,
}

/// Has the program timed on one kind of input at each scale, one at a time, until it fails or `deadline` has passed.
/// `time` gives nothing where there is no legal input. `None` if there are fewer than two times.
pub fn measure(
    generated_by: String,
    deadline: Instant,
    mut time: impl FnMut(Scale) -> Result<Option<SizedRun>, SearchError>,
) -> Result<Option<Growth>, SearchError> {
    let mut points: Vec<GrowthPoint> = Vec::new();
    for scale in Scale::SERIES.into_iter().take_while(|_| Instant::now() < deadline) {
        let Some(SizedRun { bytes, result }) = time(scale)? else { continue };
        // A spec may not allow smaller sizes, and then gives about the same input at each scale.
        if points.last().is_some_and(|last| last.bytes + last.bytes / 4 > bytes as u64) {
            points.clear();
        }
        let is_timeout = result.verdict == Verdict::TimeLimit;
        if is_timeout || !result.verdict.is_failure() {
            points.push(GrowthPoint {
                divisor: scale.divisor(),
                bytes: bytes as u64,
                cpu_ms: result.cpu_ms,
                is_timeout,
            });
        }
        if result.verdict.is_failure() {
            break;
        }
    }
    Ok((points.len() >= 2).then(|| Growth { generated_by, exponent: exponent(&points), points }))
}

/// The power of the input's size that the last three whole runs suggest. Their differences leave out the time of starting.
fn exponent(points: &[GrowthPoint]) -> Option<f64> {
    let whole: Vec<_> = points.iter().filter(|point| !point.is_timeout).collect();
    let [small, medium, large] = whole.last_chunk()?;
    let (earlier, later) = (medium.cpu_ms - small.cpu_ms, large.cpu_ms - medium.cpu_ms);
    let is_clear = small.divisor == 4 * large.divisor && earlier.min(later) >= MIN_DIFFERENCE_MS;
    // Halving the bounds halves a list, but quarters a grid.
    let size_factor = (large.bytes as f64 / small.bytes as f64).sqrt();
    is_clear.then(|| ((later / earlier).log(size_factor) * 10.0).round() / 10.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_exponent_ignores_the_start_up_and_a_run_that_was_stopped() {
        let of = |dimensions: u32, times: [f64; 4]| {
            let point = |(divisor, cpu_ms): (u64, f64)| GrowthPoint {
                divisor,
                bytes: (800 / divisor).pow(dimensions),
                cpu_ms,
                is_timeout: cpu_ms > 1000.0,
            };
            exponent(&Vec::from_iter([8, 4, 2, 1].into_iter().zip(times).map(point)))
        };
        assert_eq!(of(1, [110.0, 120.0, 140.0, 180.0]), Some(1.0));
        assert_eq!(of(1, [130.0, 220.0, 580.0, 1600.0]), Some(2.0));
        assert_eq!(of(2, [130.0, 220.0, 580.0, 1600.0]), Some(1.0));
        assert_eq!(of(1, [1.0, 1.0, 2.0, 4.0]), None);
    }
}
