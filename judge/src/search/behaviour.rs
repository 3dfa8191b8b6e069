//! What makes an input worth editing. Bugs hide behind rare kinds of answer, such as the `Yes` of a problem where random
//! inputs give `No`.

use crate::inputs::Hints;
use std::collections::BTreeSet;

/// Only the start of a long answer counts.
const MAX_WORDS: usize = 64;
/// Numbers between two of these count as alike. The last two are where a 32-bit integer and a double stop being exact.
const MAGNITUDES: [f64; 5] = [10.0, 1e3, 1e6, (1u64 << 31) as f64, (1u64 << 53) as f64];

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Behaviour {
    /// It is the best that the goal has seen so far, such as the slowest input. It replaces the previous best.
    Best,
    /// It breaks a mutant, so inputs like it may break others.
    BreaksMutant,
    Answer(AnswerKind),
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct AnswerKind {
    /// The logarithm of the number of words, or `None` for an empty answer.
    length: Option<u32>,
    words: BTreeSet<WordKind>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum WordKind {
    /// One of -1, 0 and 1, or a literal in a solution's source.
    Exactly(Vec<u8>),
    Number {
        is_negative: bool,
        /// How many of `MAGNITUDES` it exceeds.
        magnitude: usize,
    },
    Text,
}

impl AnswerKind {
    pub fn of(answer: &[u8], hints: &Hints) -> Self {
        let words = answer.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()).take(MAX_WORDS);
        Self {
            length: words.clone().count().checked_ilog(4),
            words: words.map(|word| WordKind::of(word, hints)).collect(),
        }
    }
}

impl WordKind {
    fn of(word: &[u8], hints: &Hints) -> Self {
        match str::from_utf8(word).ok().and_then(|text| text.parse::<f64>().ok()) {
            Some(special @ (-1.0 | 0.0 | 1.0)) => Self::Exactly(special.to_string().into()),
            Some(number) => {
                let magnitude = MAGNITUDES.partition_point(|&bound| bound < number.abs());
                Self::Number { is_negative: number < 0.0, magnitude }
            }
            None if word.len() > 1 && hints.words.iter().any(|literal| literal == word) => Self::Exactly(word.to_vec()),
            None => Self::Text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn special_values_and_literals_are_kinds_of_their_own() {
        let hints = Hints { words: vec![b"No".into(), b"Yes".into()], ..Hints::default() };
        let kind = |answer: &str| AnswerKind::of(answer.as_bytes(), &hints);
        let different = ["", "Yes", "No", "abc", "-1", "0", "5", "-5", "3000000000", "5 5 5 5"];
        assert_eq!(BTreeSet::from(different.map(kind)).len(), different.len());
        assert_eq!([kind("abc\n"), kind("7"), kind("0.000")], [kind("xyz"), kind("5"), kind("0")]);
    }
}
