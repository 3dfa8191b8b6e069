//! Splits an input that starts with a number of tests.

use std::ops::Range;

/// How many numbers on a test's first line may count its other lines.
const MAX_COUNTS: u32 = 4;
/// Added to those counts: the first line itself, other single lines, and -1 for each tree.
const OTHER_LINES: std::ops::RangeInclusive<i64> = -1..=7;

/// The lines of each test, counted from 0, if the input can be split in exactly one way.
///
/// The lines of a list of points split just as well, so only running a program can show that the parts are tests.
pub fn split(lines: &[&str]) -> Option<Vec<Range<usize>>> {
    let numbers = |line: &str| Vec::from_iter(line.split_whitespace().map(|word| word.parse::<u32>().ok()));
    let rows: Vec<_> = lines.iter().map(|line| numbers(line)).enumerate().filter(|(_, row)| !row.is_empty()).collect();
    let ((_, first), rows) = rows.split_first()?;
    let ([Some(count @ 2..)], Some((_, header))) = (&first[..], rows.first()) else { return None };
    let by_rule = |factors: u32, other_lines: i64| {
        let (mut tests, mut start) = (Vec::new(), 0);
        for _ in 0..*count {
            let (line, row) = rows.get(start).filter(|(_, row)| row.len() == header.len())?;
            let mut length = other_lines;
            for at in 0..MAX_COUNTS {
                // Each count is of no list of lines, of one or of two.
                if let factor @ 1.. = factors / 3_u32.pow(at) % 3 {
                    length += i64::from(factor) * i64::from((*row.get(at as usize)?)?);
                }
            }
            start += usize::try_from(length).ok().filter(|length| *length > 0)?;
            tests.push(*line..rows.get(start - 1)?.0 + 1);
        }
        (start == rows.len()).then_some(tests)
    };
    let rules = (0..3_u32.pow(MAX_COUNTS)).flat_map(|factors| OTHER_LINES.map(move |other| (factors, other)));
    let mut all = rules.filter_map(|(factors, other_lines)| by_rule(factors, other_lines));
    let tests = all.next()?;
    all.all(|other| other == tests).then_some(tests)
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
            assert_eq!(tests.map(|it| format!("{it:?}")).unwrap_or_default(), expected, "{input}");
        }
    }
}
