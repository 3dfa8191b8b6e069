//! The generator's random numbers. Stored cases depend on every bit, so this uses no library and no floating point.

use crate::inputs::range::Range;

/// SplitMix64.
#[derive(Clone)]
pub struct Random(u64);

impl Random {
    /// A stream for each pair.
    pub fn keyed(seed: u64, key: u64) -> Self {
        Self(Self(seed).bits() ^ Self(!key).bits())
    }

    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.bits()) * bound as u128) >> 64) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn within(&mut self, range: Range) -> i128 {
        let size = range.hi.abs_diff(range.lo) + 1;
        let offset = match size >> 48 {
            0 => (u128::from(self.bits()) * size) >> 64,
            _ => (u128::from(self.bits()) << 64 | u128::from(self.bits())) % size,
        };
        range.lo + offset as i128
    }

    pub fn choose<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// One of the items, unless there is none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// One or more neighbouring indices below `length`, which is not 0.
    pub fn span(&mut self, length: usize) -> std::ops::Range<usize> {
        let start = self.below(length);
        start..start + 1 + self.below(length - start)
    }

    /// `count` different numbers below `bound` in rising order, unless there are not so many.
    pub fn increasing(&mut self, bound: i128, count: usize) -> Option<Vec<i128>> {
        let spare = Some(Range::new(0, bound - count as i128)).filter(|spare| !spare.is_empty())?;
        let mut numbers = Vec::from_iter((0..count).map(|_| self.within(spare)));
        numbers.sort_unstable();
        Some(numbers.into_iter().zip(0..).map(|(number, earlier)| number + earlier).collect())
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|at| items.swap(at, self.below(at + 1)));
    }
}
