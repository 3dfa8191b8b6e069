//! Makes an input as simple as possible while a predicate stays true.

use super::guide::Guide;
use super::simplify::Pass;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

/// The maximum total size of the candidates in memory at once.
const MAX_BATCH_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub struct Budget {
    pub deadline: Instant,
    /// The time limit for lowering values, which takes many trials and saves few bytes.
    pub lowering_time: Duration,
}

/// `find_first` returns the index of the first input in a batch that has the property, and may try `jobs` inputs at
/// once. The last input that it selects is the simplest. The result depends neither on `jobs` nor on which trial ends
/// first.
///
/// Returns whether all candidates were tried before the deadline.
pub fn shrink<E>(
    input: Arc<[u8]>,
    guide: &Guide,
    jobs: usize,
    Budget { deadline, mut lowering_time }: Budget,
    find_first: impl FnMut(&[Arc<[u8]>]) -> Result<Option<usize>, E>,
) -> Result<bool, E> {
    let mut shrinker = Shrinker { best: input, guide, jobs, deadline, find_first, rejected: HashSet::new() };
    loop {
        // Remove as much as possible first, since that makes every later trial cheaper.
        shrinker.deadline = deadline;
        while shrinker.run(&Pass::removals(guide.most_readings(), shrinker.best.len()))? {}
        let started = Instant::now();
        shrinker.deadline = started + lowering_time.min(deadline - started);
        if !shrinker.run(&Pass::VALUES)? {
            return Ok(Instant::now() < shrinker.deadline);
        }
        lowering_time = lowering_time.saturating_sub(started.elapsed());
    }
}

struct Shrinker<'a, F> {
    best: Arc<[u8]>,
    guide: &'a Guide,
    jobs: usize,
    deadline: Instant,
    find_first: F,
    rejected: HashSet<blake3::Hash>,
}

impl<E, F: FnMut(&[Arc<[u8]>]) -> Result<Option<usize>, E>> Shrinker<'_, F> {
    /// Whether anything changed.
    fn run(&mut self, passes: &[Pass]) -> Result<bool, E> {
        let (mut position, mut changed) = ((0, 0), false);
        // After a success, continue with the candidate that now has the same position.
        while let Some(found_at) = self.simplify(passes, position)? {
            (position, changed) = (found_at, true);
        }
        Ok(changed)
    }

    /// Accepts the first candidate at `from` or later that has the property, and returns its pass and its index in that.
    fn simplify(&mut self, passes: &[Pass], from: (usize, usize)) -> Result<Option<(usize, usize)>, E> {
        let deadline = self.deadline;
        let in_time = move || Instant::now() < deadline;
        let Some(best) = in_time().then(|| Arc::clone(&self.best)) else { return Ok(None) };
        let (readings, best_complexity) = (Vec::from_iter(self.guide.readings(&best)), complexity(&best));
        let numbered = passes.iter().enumerate().skip(from.0).flat_map(|(at, pass)| {
            pass.candidates(&readings).enumerate().map(move |(index, write)| ((at, index), write))
        });
        let mut candidates = numbered.skip_while(|(position, _)| *position < from).take_while(|_| in_time());
        let max_batch_size = (MAX_BATCH_BYTES / (best.len() + 1)).clamp(1, 16 * self.jobs);
        let mut batch_size = self.jobs.min(max_batch_size);
        loop {
            let mut in_batch = HashSet::new();
            let (indices, batch): (Vec<_>, Vec<Arc<[u8]>>) = (candidates.by_ref())
                .filter_map(|(index, write)| Some((index, Arc::from(write()?))))
                .filter(|(_, text): &(_, Arc<[u8]>)| {
                    let hash = blake3::hash(text);
                    !self.rejected.contains(&hash)
                        && in_batch.insert(hash)
                        && complexity(text) < best_complexity
                        && self.guide.allows(text)
                })
                .take(batch_size)
                .unzip();
            if batch.is_empty() {
                return Ok(None);
            }
            let found = (self.find_first)(&batch)?;
            self.rejected.extend(batch[..found.unwrap_or(batch.len())].iter().map(|text| blake3::hash(text)));
            if let Some(found) = found {
                self.best = Arc::clone(&batch[found]);
                return Ok(Some(indices[found]));
            }
            batch_size = max_batch_size.min(2 * batch_size);
        }
    }
}

/// Orders inputs by the number of non-whitespace bytes, then by those bytes, then by total length. Every accepted step
/// lowers this key, so shrinking terminates.
fn complexity(text: &[u8]) -> (usize, Vec<u8>, usize) {
    let visible: Vec<u8> = text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
    (visible.len(), visible, text.len())
}

#[cfg(test)]
mod tests;
