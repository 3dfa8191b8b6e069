//! The constants in the solutions' source. A bug is often at or next to one.

use super::range::Range;
use std::collections::BTreeSet;

#[derive(Default)]
pub struct Hints {
    /// The numbers in rising order, each with both signs.
    pub numbers: Vec<i128>,
    /// The words of string literals.
    pub words: Vec<Vec<u8>>,
    /// The numbers of each source, in rising order and without their signs.
    pub by_source: Vec<Vec<u64>>,
}

impl Hints {
    pub fn new(numbers: impl IntoIterator<Item = i128>, words: impl IntoIterator<Item = impl Into<Vec<u8>>>) -> Self {
        let numbers: BTreeSet<i128> = numbers.into_iter().flat_map(|number| [number, -number]).collect();
        let words: BTreeSet<Vec<u8>> = words.into_iter().map(Into::into).collect();
        Self { numbers: numbers.into_iter().collect(), words: words.into_iter().collect(), by_source: Vec::new() }
    }

    pub fn numbers_in(&self, range: Range) -> &[i128] {
        let from_start = &self.numbers[self.numbers.partition_point(|&number| number < range.lo)..];
        &from_start[..from_start.partition_point(|&number| number <= range.hi)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_has_the_numbers_of_both_signs_up_to_its_ends() {
        let hints = Hints::new([1000, 7, -7, 3], ["and"]);
        assert_eq!(hints.numbers_in(Range::new(-7, 7)), [-7, -3, 3, 7]);
        assert!(hints.numbers_in(Range::new(8, 999)).is_empty());
    }
}
