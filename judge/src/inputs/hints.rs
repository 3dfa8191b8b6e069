//! The constants in the solutions' source. A bug is often at or next to one.

use super::range::Range;
use regex::Regex;
use std::collections::BTreeSet;

const MAX_HINTS: usize = 500;

#[derive(Default)]
pub struct Hints {
    /// Sorted, and each with both signs.
    pub numbers: Vec<i128>,
    /// The words of string literals.
    pub words: Vec<Vec<u8>>,
}

impl Hints {
    pub fn of<'a>(sources: impl IntoIterator<Item = &'a str>) -> Self {
        let number = r"(?-u)\b(\d[\d_]{0,24})(?:\.\d*)?(?:[lLuU]*\s*(e|\*\*|<<)\s*(\d{1,2}))?";
        let word = r#"(?-u)"([!#-&(-~]{1,40})"|'([!#-&(-~]{1,40})'"#;
        let [number, word] = [number, word].map(|it| Regex::new(it).expect("the pattern is valid"));
        let (mut numbers, mut words) = (BTreeSet::new(), BTreeSet::new());
        for source in sources {
            numbers.extend(number.captures_iter(source).take(MAX_HINTS).filter_map(|found| {
                let base: i128 = found[1].replace('_', "").parse().ok()?;
                let exponent = found.get(3).map_or(Ok(1), |it| it.as_str().parse()).ok()?;
                let value = match found.get(2).map(|it| it.as_str()) {
                    Some("e") => base.checked_mul(10i128.checked_pow(exponent)?),
                    Some("<<") => base.checked_mul(2i128.checked_pow(exponent)?),
                    _ => base.checked_pow(exponent),
                };
                value.filter(|&it| it < 1 << 64)
            }));
            let literals = word.captures_iter(source).filter_map(|found| found.get(1).or(found.get(2)));
            words.extend(literals.take(MAX_HINTS).map(|it| it.as_str().as_bytes().to_vec()));
        }
        let numbers: BTreeSet<_> = numbers.into_iter().flat_map(|it| [it, -it]).collect();
        Self { numbers: numbers.into_iter().collect(), words: words.into_iter().collect() }
    }

    pub fn numbers_in(&self, range: Range) -> &[i128] {
        let from_start = &self.numbers[self.numbers.partition_point(|&it| it < range.lo)..];
        &from_start[..from_start.partition_point(|&it| it <= range.hi)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_evaluated() {
        let hints =
            Hints::of(["x2 = 10**9 + 7 if s == 'and' else 2e5", "n < 1LL << 40 || t == \"a b\" || 1_000 < 9**99"]);
        assert_eq!(hints.numbers_in(Range::new(0, i128::MAX)), [7, 1000, 200_000, 1_000_000_000, 1 << 40]);
        assert_eq!(hints.numbers_in(Range::new(-7, 7)), [-7, 7]);
        assert_eq!(hints.words, [b"and"]);
    }
}
