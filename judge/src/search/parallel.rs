//! Parallel work that ends at a deadline.

use super::error::SearchError;
use crate::engine::Engine;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

/// Runs `task` on each item. An item that has not started by `deadline` gives `None`.
pub fn each<I: Sync, T: Send>(
    engine: &Engine,
    items: &[I],
    deadline: Instant,
    task: impl Fn(&I) -> Result<T, SearchError> + Sync,
) -> Result<Vec<Option<T>>, SearchError> {
    engine.each(items.len(), |index| (Instant::now() < deadline).then(|| task(&items[index])).transpose())
}

/// The index and the value of the first item for which `task` gives a value, as if they were tried one at a time.
pub fn first<I: Sync, T: Send>(
    engine: &Engine,
    items: &[I],
    deadline: Instant,
    task: impl Fn(&I) -> Result<Option<T>, SearchError> + Sync,
) -> Result<Option<(usize, T)>, SearchError> {
    let earliest = AtomicUsize::new(usize::MAX);
    // An error is kept as an outcome, since it does not count if an earlier item gives a value.
    let outcomes = engine.each(items.len(), |index| {
        let is_wanted = index < earliest.load(Relaxed) && Instant::now() < deadline;
        let outcome = if is_wanted { task(&items[index]).transpose() } else { None };
        if outcome.is_some() {
            earliest.fetch_min(index, Relaxed);
        }
        Ok::<_, SearchError>(outcome)
    })?;
    for (index, outcome) in outcomes.into_iter().enumerate() {
        if let Some(outcome) = outcome {
            return Ok(Some((index, outcome?)));
        }
    }
    Ok(None)
}

/// Halfway between now and `deadline`. A phase of work that could use any amount of time ends there, and leaves the
/// other half to the phases after it.
pub fn halfway_to(deadline: Instant) -> Instant {
    part_way_to(deadline, 0.5)
}

/// The moment at which this `share` of the time until `deadline` has passed.
pub fn part_way_to(deadline: Instant, share: f64) -> Instant {
    let now = Instant::now();
    now + (deadline - now).mul_f64(share)
}
