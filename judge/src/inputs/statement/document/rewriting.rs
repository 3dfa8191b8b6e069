//! Replacing the matches of a pattern by a function that also sees the text around each.

use regex::{Captures, Regex};

pub struct Match<'a> {
    captures: Captures<'a>,
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> Match<'a> {
    /// The text of a group, which is empty if the group took no part. Group 0 is the whole match.
    pub fn group(&self, number: usize) -> &'a str {
        self.captures.get(number).map_or("", |group| group.as_str())
    }

    /// Whether no letter or digit touches the match.
    pub fn stands_alone(&self) -> bool {
        !self.before.ends_with(is_in_name) && !self.after.starts_with(is_in_name)
    }
}

fn is_in_name(symbol: char) -> bool {
    symbol.is_alphanumeric() || symbol == '_'
}

/// A match stays as it is if `replacement` gives `None`.
pub fn rewrite(pattern: &Regex, text: &str, mut replacement: impl FnMut(&Match) -> Option<String>) -> String {
    let mut rewritten = String::with_capacity(text.len());
    let mut copied = 0;
    for captures in pattern.captures_iter(text) {
        let range = captures.get_match().range();
        let found = Match { captures, before: &text[..range.start], after: &text[range.end..] };
        if let Some(new_text) = replacement(&found) {
            rewritten += &text[copied..range.start];
            rewritten += &new_text;
            copied = range.end;
        }
    }
    rewritten + &text[copied..]
}

/// The longest start of the text whose characters all pass the test.
pub fn leading(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[..text.len() - text.trim_start_matches(test).len()]
}

/// The longest end of the text whose characters all pass the test.
pub fn trailing(text: &str, test: impl Fn(char) -> bool) -> &str {
    &text[text.trim_end_matches(test).len()..]
}

/// Only the newlines of a text, to put in its place so that later lines keep their numbers.
pub fn newlines_of(text: &str) -> String {
    text.matches('\n').collect()
}

/// About this many bytes at the end of the text.
pub fn nearby_end(text: &str, bytes: usize) -> &str {
    &text[text.floor_char_boundary(text.len().saturating_sub(bytes))..]
}
