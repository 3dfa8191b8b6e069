//! Splits an input that starts with a number of tests.
//!
//! This only counts lines. Drafting a spec would be many times slower on a large input, and a verdict waits for this.

use std::ops::{Range, RangeInclusive};

/// How many numbers at the start of a test's first line may count its other lines.
const MAX_COUNTS: usize = 4;
/// How many lists of lines one number may count, as when two grids have the same height.
const MAX_LISTS_PER_COUNT: i64 = 2;
/// The lines of a test that no number counts: its first line and other single lines, less one for each tree.
const FIXED_LINES: RangeInclusive<i64> = -1..=7;

/// The lines of each test, counted from 0, if the input can be split in exactly one way.
///
/// The lines of a list of points split just as well, so only running a program can show that the parts are tests.
pub fn split(lines: &[&str]) -> Option<Vec<Range<usize>>> {
    let rows = lines.iter().enumerate().map(|(line, text)| Row::new(line, text));
    let rows: Vec<Row> = rows.filter(|row| !row.numbers.is_empty()).collect();
    let (first_row, test_rows) = rows.split_first()?;
    let [Some(test_count @ 2..)] = first_row.numbers[..] else { return None };
    let mut splits = LengthRule::all().into_iter().filter_map(|rule| rule.split(test_rows, test_count));
    let tests = splits.next()?;
    splits.all(|other| other == tests).then_some(tests)
}

struct Row {
    line: usize,
    /// The value of each word that could be a count.
    numbers: Vec<Option<u32>>,
}

impl Row {
    fn new(line: usize, text: &str) -> Self {
        Self { line, numbers: text.split_whitespace().map(|word| word.parse().ok()).collect() }
    }
}

/// One way in which a test's first line may give the test's number of lines.
#[derive(Clone, Copy)]
struct LengthRule {
    fixed_lines: i64,
    /// How many lists of lines each number of the first line counts.
    lists: [i64; MAX_COUNTS],
}

impl LengthRule {
    fn all() -> Vec<Self> {
        let mut rules: Vec<Self> =
            FIXED_LINES.map(|fixed_lines| Self { fixed_lines, lists: [0; MAX_COUNTS] }).collect();
        for position in 0..MAX_COUNTS {
            for mut rule in rules.clone() {
                for lists in 1..=MAX_LISTS_PER_COUNT {
                    rule.lists[position] = lists;
                    rules.push(rule);
                }
            }
        }
        rules
    }

    fn length(self, header: &Row) -> Option<usize> {
        let mut length = self.fixed_lines;
        for (position, lists) in self.lists.into_iter().enumerate().filter(|&(_, lists)| lists > 0) {
            let count = header.numbers.get(position).copied().flatten()?;
            length += lists * i64::from(count);
        }
        usize::try_from(length).ok().filter(|&length| length > 0)
    }

    /// The lines of each test, if the tests use up all the rows and their first lines have the same number of words.
    fn split(self, mut rows: &[Row], test_count: u32) -> Option<Vec<Range<usize>>> {
        let header_width = rows.first()?.numbers.len();
        let mut tests = Vec::new();
        for _ in 0..test_count {
            let header = rows.first().filter(|header| header.numbers.len() == header_width)?;
            let (test, rest) = rows.split_at_checked(self.length(header)?)?;
            tests.push(header.line..test.last()?.line + 1);
            rows = rest;
        }
        rows.is_empty().then_some(tests)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_input_with_one_reading_is_split() {
        for (input, expected) in [
            ("2/1 2/3 4", "[1..2, 2..3]"),
            ("2/3/1 2 3/1/7", "[1..3, 3..5]"),
            ("2//3 2/1 2 9/2 3 9//4 1/1 2 9/", "[2..5, 6..8]"),
            ("2/2 5/..#../#..../1 3/###", "[1..4, 4..6]"),
            // Two lines each, or one line and then three.
            ("2/1/3/7/7", ""),
            ("3/1 2 3", ""),
            ("1/1 2", ""),
            ("2 2/1/2", ""),
            ("4294967295/4294967295", ""),
            ("", ""),
        ] {
            let tests = split(&Vec::from_iter(input.split('/')));
            assert_eq!(tests.map(|tests| format!("{tests:?}")).unwrap_or_default(), expected, "{input}");
        }
    }
}
