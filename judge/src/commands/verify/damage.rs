//! Copies of a valid input that no validator should accept.

use crate::judging::checker::JUNK;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Above bounds such as 10^1000, but below the length at which Python refuses to parse a number by default.
const HUGE_DIGITS: usize = 4000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Damage {
    Junk,
    BlankLine,
    DroppedLine,
    DoubledSpace,
    LeadingZero,
    HugeFirst,
    HugeLast,
    Negative,
}

impl Damage {
    pub const ALL: [Self; 8] = [
        Self::Junk,
        Self::BlankLine,
        Self::DroppedLine,
        Self::DoubledSpace,
        Self::LeadingZero,
        Self::HugeFirst,
        Self::HugeLast,
        Self::Negative,
    ];

    /// Worded to follow "with".
    pub fn name(self) -> &'static str {
        match self {
            Self::Junk => "a line of junk appended",
            Self::BlankLine => "a blank line appended",
            Self::DroppedLine => "the last line dropped",
            Self::DoubledSpace => "a space doubled",
            Self::LeadingZero => "a leading zero",
            Self::HugeFirst => "a huge first number",
            Self::HugeLast => "a huge last number",
            Self::Negative => "a huge negative number",
        }
    }

    /// Whether some problems allow it, such as one whose input is any number of lines.
    pub fn may_be_valid(self) -> bool {
        self == Self::DroppedLine
    }

    /// `None` if the text has no place for it.
    pub fn apply(self, text: &[u8]) -> Option<Vec<u8>> {
        let (end, huge) = (text.len(), "9".repeat(HUGE_DIGITS));
        let (place, new): (Range<usize>, String) = match self {
            Self::Junk => (end..end, JUNK.into()),
            Self::BlankLine => (end..end, "\n".into()),
            Self::DroppedLine => {
                let start = memchr::memrchr(b'\n', &text[..end.checked_sub(1)?]).map_or(0, |at| at + 1);
                (start..end, String::new())
            }
            Self::DoubledSpace => memchr::memchr(b' ', text).map(|at| (at..at, " ".into()))?,
            Self::LeadingZero => numbers(text).next().map(|first| (first.start..first.start, "0".into()))?,
            Self::HugeFirst => (numbers(text).next()?, huge),
            Self::HugeLast => (numbers(text).skip(1).last()?, huge),
            Self::Negative => (numbers(text).next()?, format!("-{huge}")),
        };
        Some([&text[..place.start], new.as_bytes(), &text[place.end..]].concat())
    }
}

/// The tokens that are short whole numbers. A long one, or one with a leading zero, is more likely a string.
fn numbers(text: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    text.split(u8::is_ascii_whitespace).filter_map(move |token| {
        let place = start..start + token.len();
        start = place.end + 1;
        let is_number = matches!(token, [b'0'] | [b'1'..=b'9', ..]) && token.iter().all(u8::is_ascii_digit);
        (is_number && token.len() < 20).then_some(place)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_damage_changes_one_place() {
        let damaged = Damage::ALL.map(|damage| String::from_utf8(damage.apply(b"x 2\n007 5\n").unwrap()).unwrap());
        let huge = "9".repeat(HUGE_DIGITS);
        let expected = [
            format!("x 2\n007 5\n{JUNK}"),
            "x 2\n007 5\n\n".into(),
            "x 2\n".into(),
            "x  2\n007 5\n".into(),
            "x 02\n007 5\n".into(),
            format!("x {huge}\n007 5\n"),
            format!("x 2\n007 {huge}\n"),
            format!("x -{huge}\n007 5\n"),
        ];
        assert_eq!(damaged, expected);
    }

    #[test]
    fn damage_is_skipped_where_it_does_not_apply() {
        let possible = |text: &[u8]| Damage::ALL.into_iter().filter(|it| it.apply(text).is_some()).collect::<Vec<_>>();
        assert_eq!(possible(b""), [Damage::Junk, Damage::BlankLine]);
        assert_eq!(possible(b"word\n"), [Damage::Junk, Damage::BlankLine, Damage::DroppedLine]);
    }
}
