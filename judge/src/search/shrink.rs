//! Makes an input as simple as it can while a predicate stays true.

use super::layout::Layout;
use super::simplify::Pass;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

/// The most bytes of candidates held at once.
const BATCH_BYTES: usize = 64 << 20;

pub struct Shrunk {
    pub input: Arc<[u8]>,
    /// No candidate is left. Otherwise the time ran out.
    pub finished: bool,
}

/// `first_kept` names the first input of a batch that has the property, and may try `jobs` of them at once.
/// Since only the first counts, the outcome depends neither on `jobs` nor on which trial ends first.
pub fn shrink(
    input: Arc<[u8]>,
    jobs: usize,
    deadline: Instant,
    first_kept: impl FnMut(&[Arc<[u8]>]) -> Option<usize>,
) -> Shrunk {
    let mut shrinker = Shrinker { best: input, jobs, deadline, first_kept, rejected: HashSet::new() };
    loop {
        // Removing comes first and to the end, since it makes every later trial cheaper.
        let changed = shrinker.run(Pass::removals(shrinker.best.len())) || shrinker.run(Pass::VALUES);
        let in_time = Instant::now() < deadline;
        if !changed || !in_time {
            return Shrunk { input: shrinker.best, finished: in_time };
        }
    }
}

struct Shrinker<F> {
    best: Arc<[u8]>,
    jobs: usize,
    deadline: Instant,
    first_kept: F,
    rejected: HashSet<blake3::Hash>,
}

impl<F: FnMut(&[Arc<[u8]>]) -> Option<usize>> Shrinker<F> {
    /// Whether anything changed.
    fn run(&mut self, passes: impl IntoIterator<Item = Pass>) -> bool {
        let mut changed = false;
        for pass in passes {
            // After a success, the candidate now at the same place is the next one to try.
            let mut place = 0;
            while let Some((found_at, simpler)) = self.next_simpler(pass, place) {
                (place, self.best, changed) = (found_at, simpler, true);
            }
        }
        changed
    }

    fn next_simpler(&mut self, pass: Pass, from: usize) -> Option<(usize, Arc<[u8]>)> {
        let deadline = self.deadline;
        let in_time = move || Instant::now() < deadline;
        let best = in_time().then(|| Arc::clone(&self.best))?;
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
                return None;
            }
            let kept = (self.first_kept)(&batch);
            self.rejected.extend(batch[..kept.unwrap_or(batch.len())].iter().map(|text| blake3::hash(text)));
            if let Some(kept) = kept {
                return Some((places[kept], Arc::clone(&batch[kept])));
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
