//! Kinds of answer. Bugs hide behind the rare ones, such as the `Yes` of a problem where random inputs give `No`.

use crate::inputs::Hints;
use std::collections::BTreeSet;

/// Only the start of a long answer counts.
const MAX_WORDS: usize = 64;

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct AnswerKind {
    /// The magnitude of the number of words.
    length: u32,
    words: BTreeSet<Word>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Word {
    /// A special value, or a literal in a solution's source.
    Exactly(Vec<u8>),
    Number {
        is_negative: bool,
        magnitude: u32,
    },
    Text,
}

impl AnswerKind {
    pub fn of(answer: &[u8], hints: &Hints) -> Self {
        let words: Vec<_> = answer.split(u8::is_ascii_whitespace).filter(|it| !it.is_empty()).take(MAX_WORDS).collect();
        let kind = |word: &&[u8]| match str::from_utf8(word).ok().and_then(|it| it.parse::<f64>().ok()) {
            Some(special @ (-1.0 | 0.0 | 1.0)) => Word::Exactly(special.to_string().into()),
            Some(number) => {
                let magnitude = [10.0, 1e3, 1e6, 2f64.powi(31), 2f64.powi(53)].partition_point(|&it| it < number.abs());
                Word::Number { is_negative: number < 0.0, magnitude: magnitude as u32 }
            }
            None if word.len() > 1 && hints.words.iter().any(|it| it == word) => Word::Exactly(word.to_vec()),
            None => Word::Text,
        };
        Self { length: words.len().checked_ilog(4).map_or(0, |it| it + 1), words: words.iter().map(kind).collect() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn special_values_and_literals_are_kinds_of_their_own() {
        let hints = Hints::new([], ["Yes", "No"]);
        let kind = |answer: &str| AnswerKind::of(answer.as_bytes(), &hints);
        let different = ["", "Yes", "No", "abc", "-1", "0", "5", "-5", "3000000000", "5 5 5 5"];
        assert_eq!(BTreeSet::from(different.map(kind)).len(), different.len());
        assert_eq!([kind("abc\n"), kind("7"), kind("0.000")], [kind("xyz"), kind("5"), kind("0")]);
    }
}
