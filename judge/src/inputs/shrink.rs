//! Makes an input as simple as it can while a predicate stays true.

use super::layout::Layout;
use super::simplify::Pass;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The most bytes of candidates held at once.
const BATCH_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub struct Budget {
    pub deadline: Instant,
    /// The most time for lowering values, which takes many trials and saves few bytes.
    pub lowering: Duration,
}

/// `first_kept` names the first input of a batch that has the property, and may try `jobs` of them at once. The last
/// one that it names is the simplest. That depends neither on `jobs` nor on which trial ends first.
///
/// Returns whether the candidates ran out before the time did.
pub fn shrink<E>(
    input: Arc<[u8]>,
    jobs: usize,
    Budget { deadline, mut lowering }: Budget,
    first_kept: impl FnMut(&[Arc<[u8]>]) -> Result<Option<usize>, E>,
) -> Result<bool, E> {
    let mut shrinker = Shrinker { best: input, jobs, deadline, first_kept, rejected: HashSet::new() };
    loop {
        // Removing comes first and to the end, since it makes every later trial cheaper.
        shrinker.deadline = deadline;
        while shrinker.run(Pass::removals(shrinker.best.len()))? {}
        let started = Instant::now();
        shrinker.deadline = started + lowering.min(deadline - started);
        if !shrinker.run(Pass::VALUES)? {
            return Ok(Instant::now() < shrinker.deadline);
        }
        lowering = lowering.saturating_sub(started.elapsed());
    }
}

struct Shrinker<F> {
    best: Arc<[u8]>,
    jobs: usize,
    deadline: Instant,
    first_kept: F,
    rejected: HashSet<blake3::Hash>,
}

impl<E, F: FnMut(&[Arc<[u8]>]) -> Result<Option<usize>, E>> Shrinker<F> {
    /// Whether anything changed.
    fn run(&mut self, passes: impl IntoIterator<Item = Pass>) -> Result<bool, E> {
        let mut changed = false;
        for pass in passes {
            // After a success, the candidate now at the same place is the next one to try.
            let mut place = 0;
            while let Some(found_at) = self.simplify(pass, place)? {
                (place, changed) = (found_at, true);
            }
        }
        Ok(changed)
    }

    /// Takes the first candidate from place `from` on that is kept, and gives its place.
    fn simplify(&mut self, pass: Pass, from: usize) -> Result<Option<usize>, E> {
        let deadline = self.deadline;
        let in_time = move || Instant::now() < deadline;
        let Some(best) = in_time().then(|| Arc::clone(&self.best)) else { return Ok(None) };
        let (layout, weight) = (Layout::of(&best), weigh(&best));
        let mut candidates = pass.candidates(&layout).enumerate().skip(from).take_while(|_| in_time());
        let widest = (BATCH_BYTES / (best.len() + 1)).clamp(1, 16 * self.jobs);
        let mut width = self.jobs.min(widest);
        loop {
            let mut in_batch = HashSet::new();
            let (places, batch): (Vec<usize>, Vec<Arc<[u8]>>) = (candidates.by_ref())
                .map(|(place, write)| (place, Arc::from(write())))
                .filter(|(_, text): &(_, Arc<[u8]>)| {
                    let hash = blake3::hash(text);
                    !self.rejected.contains(&hash) && in_batch.insert(hash) && weigh(text) < weight
                })
                .take(width)
                .unzip();
            if batch.is_empty() {
                return Ok(None);
            }
            let kept = (self.first_kept)(&batch)?;
            self.rejected.extend(batch[..kept.unwrap_or(batch.len())].iter().map(|text| blake3::hash(text)));
            if let Some(kept) = kept {
                self.best = Arc::clone(&batch[kept]);
                return Ok(Some(places[kept]));
            }
            width = widest.min(2 * width);
        }
    }
}

/// Fewer visible bytes is simpler, then earlier ones, then less space. Every step goes down, so shrinking ends.
fn weigh(text: &[u8]) -> (usize, Vec<u8>, usize) {
    let visible: Vec<u8> = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    (visible.len(), visible, text.len())
}

#[cfg(test)]
mod tests;
