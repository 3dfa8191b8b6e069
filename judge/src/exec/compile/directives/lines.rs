//! Divides a source into lines as the preprocessor does, so that a `#` in a comment or a string starts no directive.

use memchr::memmem::find;

/// A backslash, a comment or a raw string may join several lines of the file into one of these.
#[derive(Clone, Debug)]
pub struct Line<'a> {
    /// As it is in the file, with its line end.
    pub text: &'a [u8],
    /// Where it starts, counted from 1.
    pub number: usize,
    /// The text without comments, continuations and the spaces at its ends. A raw string is left empty.
    pub code: String,
}

impl Line<'_> {
    /// The directive's name, such as `ifdef`, and the text after it.
    pub fn directive(&self) -> Option<(&str, &str)> {
        let (name, rest) = super::split_name(self.code.strip_prefix('#')?.trim_start());
        Some((name, rest.trim_start()))
    }
}

pub fn lines(mut source: &[u8]) -> impl Iterator<Item = Line<'_>> {
    let mut number = 1;
    std::iter::from_fn(move || {
        let (length, code) = (!source.is_empty()).then(|| first_line(source))?;
        let (text, rest) = source.split_at(length);
        let line = Line { text, number, code };
        number += memchr::memchr_iter(b'\n', text).count();
        source = rest;
        Some(line)
    })
}

/// The length and the code of the first line.
fn first_line(source: &[u8]) -> (usize, String) {
    let (mut at, mut code) = (0, Vec::new());
    while let Some(rest) = source.get(at..).filter(|rest| !rest.is_empty()) {
        let (length, kept): (usize, Option<&[u8]>) = match rest {
            [b'\n', ..] => {
                at += 1;
                break;
            }
            [b'/', b'/', ..] => (line_comment_length(rest), Some(b" ")),
            [b'/', b'*', inside @ ..] => (find(inside, b"*/").map_or(rest.len(), |end| end + 4), Some(b" ")),
            [b'"' | b'\'', ..] => (literal_length(rest), None),
            _ => match (continuation_length(rest), raw_string_length(rest)) {
                (Some(length), _) => (length, Some(b"")),
                (_, Some(length)) => (length, Some(b"\"\"")),
                _ => (word_length(rest).max(1), None),
            },
        };
        code.extend_from_slice(kept.unwrap_or(&rest[..length]));
        at += length;
    }
    (at, String::from_utf8_lossy(code.trim_ascii()).into_owned())
}

/// Compilers allow spaces between the backslash and the line end.
fn continuation_length(text: &[u8]) -> Option<usize> {
    let spaces = text.strip_prefix(b"\\")?.iter().take_while(|byte| b" \t".contains(byte)).count();
    (text.get(1 + spaces) == Some(&b'\n')).then_some(spaces + 2)
}

fn line_comment_length(text: &[u8]) -> usize {
    let mut at = 0;
    while text.get(at).is_some_and(|&byte| byte != b'\n') {
        at += continuation_length(&text[at..]).unwrap_or(1);
    }
    at
}

/// A quote that is not closed, as in `#error don't`, ends with its line.
fn literal_length(text: &[u8]) -> usize {
    let mut at = 1;
    while let Some(&byte) = text.get(at).filter(|&&byte| byte != b'\n') {
        at += if byte == b'\\' { 2 } else { 1 };
        if byte == text[0] {
            break;
        }
    }
    at.min(text.len())
}

fn raw_string_length(text: &[u8]) -> Option<usize> {
    const MAX_DELIMITER: usize = 16;
    let starts = ["R\"", "LR\"", "uR\"", "UR\"", "u8R\""];
    let inside = starts.iter().find_map(|start| text.strip_prefix(start.as_bytes()))?;
    let delimiter = &inside[..inside.iter().take(MAX_DELIMITER + 1).position(|&byte| byte == b'(')?];
    let end = [b")", delimiter, b"\""].concat();
    Some(find(inside, &end).map_or(text.len(), |at| text.len() - inside.len() + at + end.len()))
}

/// The quotes in a number such as `1'000` start no literal.
fn word_length(text: &[u8]) -> usize {
    let is_number = text[0].is_ascii_digit();
    text.iter()
        .take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_' || (is_number && byte == b'\''))
        .count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn only_real_directives_are_found() {
        for (source, expected) in [
            ("  #  include <a> // b\n", "1 include <a>"),
            ("/* a\n#b\n*/ #if /* c */ D\n#else", "1 if D, 4 else "),
            ("// a \\\n#b\n#define C \\ \n 1\n", "3 define C  1"),
            ("auto s = R\"x(\n#a\n)\"\n#b\n)x\";\n#c\n", "6 c "),
            ("auto s = \"/*\"; char q = '\"';\n#a\n", "2 a "),
            ("int n = 1'000; /* it's\n#a\n*/\n#b\n", "4 b "),
            ("#error don't\n#a\nFOR\"(\";\n#b\n", "1 error don't, 2 a , 4 b "),
        ] {
            let describe = |line: Line| line.directive().map(|(name, rest)| format!("{} {name} {rest}", line.number));
            assert_eq!(Vec::from_iter(lines(source.as_bytes()).filter_map(describe)).join(", "), expected, "{source}");
        }
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn the_lines_add_up_to_the_source(source in "[#/*\\\\\n\"'R()1é ]{0,40}") {
            let joined = Vec::from_iter(lines(source.as_bytes()).map(|line| line.text)).concat();
            prop_assert_eq!(joined, source.as_bytes());
        }
    }
}
