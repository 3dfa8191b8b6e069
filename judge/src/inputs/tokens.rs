//! An input seen as lines, words and numbers, and the splices that edit it.

use std::ops::Range;

/// Bytes of the input.
pub type Span = Range<usize>;

/// A span and the bytes that replace it.
pub type Splice = (Span, Vec<u8>);

/// So that sums and differences of two numbers cannot overflow.
const MAX_DIGITS: usize = 19;

pub struct Tokens<'a> {
    pub text: &'a [u8],
    pub lines: Vec<Line>,
}

pub struct Line {
    pub words: Vec<Span>,
    pub numbers: Vec<Number>,
}

/// An integer without leading zeros: a word, or a part of one such as the 12 of `B12`.
#[derive(Clone, Debug, PartialEq)]
pub struct Number {
    pub span: Span,
    pub value: i128,
    pub is_word: bool,
    /// It is right-aligned in a field, whose width an edit keeps.
    aligned: bool,
}

impl<'a> Tokens<'a> {
    pub fn of(text: &'a [u8]) -> Self {
        let mut start = 0;
        let line = |bytes: &[u8]| {
            let span = start..start + bytes.len();
            start = span.end;
            Line::of(text, span)
        };
        Self { text, lines: text.split_inclusive(|&byte| byte == b'\n').map(line).collect() }
    }

    pub fn numbers(&self) -> impl Iterator<Item = &Number> {
        self.lines.iter().flat_map(|line| &line.numbers)
    }

    pub fn words(&self) -> impl Iterator<Item = &Span> {
        self.lines.iter().flat_map(|line| &line.words)
    }

    /// Groups of numbers that probably have the same meaning: those on one line, or in one column of similar lines.
    pub fn number_groups(&self) -> Vec<Vec<&Number>> {
        let mut groups: Vec<Vec<&Number>> = Vec::new();
        for run in self.lines.chunk_by(|a, b| a.numbers.len() == b.numbers.len()) {
            // The first line of a run may be its header.
            for rows in [run, &run[1..]].into_iter().filter(|rows| rows.len() > 1) {
                groups.push(rows.iter().flat_map(|line| &line.numbers).collect());
                let columns = if (2..=8).contains(&run[0].numbers.len()) { run[0].numbers.len() } else { 0 };
                groups.extend((0..columns).map(|column| rows.iter().map(|line| &line.numbers[column]).collect()));
            }
            let long_lines = run.iter().filter(|line| run.len() <= 4 || line.numbers.len() > 8);
            groups.extend(long_lines.map(|line| line.numbers.iter().collect()));
        }
        groups.retain(|group| group.len() > 1);
        groups
    }

    /// Writes `value` in place of `number`.
    pub fn set(&self, number: &Number, value: i128) -> Splice {
        if !number.aligned {
            return (number.span.clone(), value.to_string().into_bytes());
        }
        let padding = self.text[..number.span.start].iter().rev().take_while(|&&byte| byte == b' ').count();
        let field = number.span.start - padding.saturating_sub(1)..number.span.end;
        (field.clone(), format!("{value:>0$}", field.len()).into_bytes())
    }

    /// The text with each of `numbers` replaced by `change` of its value.
    pub fn with_values(&self, numbers: &[&Number], mut change: impl FnMut(i128) -> i128) -> Vec<u8> {
        self.spliced(numbers.iter().map(|number| self.set(number, change(number.value))).collect())
    }

    /// The edited text. A splice that starts inside another adds nothing, but still removes its span.
    pub fn spliced(&self, mut splices: Vec<Splice>) -> Vec<u8> {
        splices.sort_by_key(|(span, _)| (span.start, !span.is_empty(), std::cmp::Reverse(span.end)));
        let (mut edited, mut done) = (Vec::with_capacity(self.text.len()), 0);
        for (span, bytes) in splices {
            if span.start >= done {
                edited.extend(&self.text[done..span.start]);
                edited.extend(bytes);
            }
            done = done.max(span.end);
        }
        edited.extend(&self.text[done..]);
        edited
    }
}

impl Line {
    fn of(text: &[u8], span: Span) -> Self {
        let bytes = &text[span.clone()];
        let aligned = bytes.starts_with(b" ") || memchr::memmem::find(bytes, b"  ").is_some();
        let words: Vec<Span> = runs(text, span, |byte| !byte.is_ascii_whitespace()).collect();
        let numbers = words.iter().flat_map(|word| {
            runs(text, word.clone(), u8::is_ascii_digit).filter_map(move |digits| {
                if digits.len() > MAX_DIGITS || (digits.len() > 1 && text[digits.start] == b'0') {
                    return None;
                }
                let negative = digits.start == word.start + 1 && text[word.start] == b'-';
                let span = digits.start - usize::from(negative)..digits.end;
                let value = str::from_utf8(&text[span.clone()]).ok()?.parse().ok()?;
                let is_word = span == *word;
                Some(Number { span, value, is_word, aligned: aligned && is_word })
            })
        });
        Self { numbers: numbers.collect(), words }
    }
}

/// The maximal runs in `span` whose bytes all satisfy `predicate`.
fn runs(text: &[u8], span: Span, predicate: fn(&u8) -> bool) -> impl Iterator<Item = Span> {
    let mut end = span.start;
    text[span].chunk_by(move |a, b| predicate(a) == predicate(b)).filter_map(move |run| {
        end += run.len();
        predicate(&run[0]).then_some(end - run.len()..end)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_found_inside_words_but_not_in_digit_strings() {
        let tokens = Tokens::of(b"-3 B12 0110 a-4\r\n0 99999999999999999999");
        let found: Vec<_> = tokens.numbers().map(|number| (number.value, number.is_word)).collect();
        assert_eq!(found, [(-3, true), (12, false), (4, false), (0, true)]);
    }

    #[test]
    fn aligned_numbers_keep_their_fields() {
        let tokens = Tokens::of(b" 12  9\n12 9\n");
        let edited = tokens.with_values(&tokens.numbers().collect::<Vec<_>>(), |value| 21 - value);
        assert_eq!(edited, b"  9 12\n9 12\n");
    }
}
