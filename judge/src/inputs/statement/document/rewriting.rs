//! Replacing the matches of a pattern by a function that also sees the text around each.

use regex::{Captures, Regex};
use std::sync::OnceLock;

/// A regular expression that is compiled when it is first used.
pub struct Pattern {
    source: &'static str,
    compiled: OnceLock<Regex>,
}

pub struct Found<'a> {
    captures: Captures<'a>,
    pub before: &'a str,
    pub after: &'a str,
}

impl<'a> Found<'a> {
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

impl Pattern {
    pub const fn new(source: &'static str) -> Self {
        Self { source, compiled: OnceLock::new() }
    }

    pub fn regex(&self) -> &Regex {
        self.compiled.get_or_init(|| Regex::new(self.source).expect("a valid regular expression"))
    }

    /// A match stays as it is if `replacement` gives `None`.
    pub fn rewrite(&self, text: &str, mut replacement: impl FnMut(&Found) -> Option<String>) -> String {
        let mut rewritten = String::with_capacity(text.len());
        let mut copied = 0;
        for captures in self.regex().captures_iter(text) {
            let range = captures.get_match().range();
            let found = Found { captures, before: &text[..range.start], after: &text[range.end..] };
            if let Some(new_text) = replacement(&found) {
                rewritten += &text[copied..range.start];
                rewritten += &new_text;
                copied = range.end;
            }
        }
        rewritten + &text[copied..]
    }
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
