//! Sets that several structures use.

use std::collections::HashSet;

/// The index of the first item that equals an earlier one.
pub fn first_repeat<const N: usize>(items: impl Iterator<Item = [i128; N]> + Clone) -> Option<usize> {
    // Sorting short keys is much faster than a hash set, and proves the usual case: there is no repeat.
    let mix = |key: u64, part: &i128| (key ^ *part as u64 ^ (part >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut keys: Vec<u64> = items.clone().map(|item| item.iter().fold(0, mix)).collect();
    keys.sort_unstable();
    keys.windows(2).find(|pair| pair[0] == pair[1])?;
    let mut seen = HashSet::new();
    items.into_iter().position(|item| !seen.insert(item))
}

pub struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(size: usize) -> Self {
        Self((0..size).collect())
    }

    /// The smallest member of the set.
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Whether they were in different sets.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}
