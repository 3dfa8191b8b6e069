//! The tokens of one line of a spec, and errors that point into it.

use crate::model::nearest;
use std::fmt;
use std::ops::Range;

/// Characters that are often pasted from a statement, and what to type for each.
const REPLACEMENTS: [(&str, &str); 14] = [
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("×", "*"),
    ("·", "*"),
    ("⋅", "*"),
    ("−", "-"),
    ("–", "-"),
    ("“", "\""),
    ("'", "\""),
    ("=<", "<="),
    ("=", "=="),
    ("&&", "and"),
    ("||", "or"),
];

#[derive(Clone, Debug)]
pub struct SpecError {
    /// 0 for a constraint that was added to the spec's own.
    pub line: usize,
    pub message: String,
    /// The line, and under it a mark and the suggestion.
    snippet: String,
}

pub type Parsed<T> = Result<T, SpecError>;

impl fmt::Display for SpecError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.message, self.snippet)
    }
}

#[derive(Clone, Copy)]
pub struct Scanner<'a> {
    pub text: &'a str,
    pub line: usize,
    pub at: usize,
}

pub fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// For an unknown word.
pub fn suggestion(word: &str, known: &[&str], otherwise: &str) -> String {
    nearest(word, known).map_or_else(|| otherwise.to_owned(), |near| format!("did you mean `{near}`?"))
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a str, line: usize) -> Self {
        Self { text, line, at: 0 }
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// Returns where the next token starts.
    pub fn skip_spaces(&mut self) -> usize {
        self.at = self.text.len() - self.rest().trim_start().len();
        self.at
    }

    pub fn since(&self, start: usize) -> &'a str {
        self.text[start..self.at].trim()
    }

    /// Whether only a comment is left.
    pub fn is_at_end(&self) -> bool {
        self.rest().trim_start().chars().next().is_none_or(|next| next == '#')
    }

    pub fn sees(&self, token: &str) -> bool {
        let after = self.rest().trim_start().strip_prefix(token);
        after.is_some_and(|after| !(token.ends_with(is_name_char) && after.starts_with(is_name_char)))
    }

    pub fn take(&mut self, token: &str) -> bool {
        let is_next = self.sees(token);
        if is_next {
            self.at = self.skip_spaces() + token.len();
        }
        is_next
    }

    pub fn expect(&mut self, token: &str) -> Parsed<()> {
        if self.take(token) { Ok(()) } else { Err(self.unexpected(&format!("`{token}`"), "")) }
    }

    pub fn expect_end(&self, help: &str) -> Parsed<()> {
        if self.is_at_end() { Ok(()) } else { Err(self.unexpected("the end of the line", help)) }
    }

    pub fn take_while(&mut self, is_part: impl Fn(char) -> bool) -> &'a str {
        let taken = &self.rest()[..self.rest().find(|c| !is_part(c)).unwrap_or(self.rest().len())];
        self.at += taken.len();
        taken
    }

    pub fn name(&mut self) -> Option<&'a str> {
        self.rest().trim_start().starts_with(|c: char| c.is_ascii_alphabetic() || c == '_').then(|| {
            self.skip_spaces();
            self.take_while(is_name_char)
        })
    }

    /// Text in double quotes, in which a backslash protects the next character.
    pub fn quoted(&mut self) -> Parsed<Option<String>> {
        if !self.take("\"") {
            return Ok(None);
        }
        let (mut text, mut chars) = (String::new(), self.rest().chars());
        while let Some(next) = chars.next() {
            if next == '"' {
                self.at = self.text.len() - chars.as_str().len();
                return Ok(Some(text));
            }
            text.extend(if next == '\\' { chars.next() } else { Some(next) });
        }
        Err(self.error_at(self.at - 1..self.at, "this quote is not closed", "add `\"` after the text"))
    }

    /// An error about what was read since `start`.
    pub fn error(&self, start: usize, message: impl Into<String>, help: &str) -> SpecError {
        self.error_at(start..self.at, message, help)
    }

    fn error_at(&self, span: Range<usize>, message: impl Into<String>, help: &str) -> SpecError {
        let width = |text: &str| text.replace('\t', "    ").chars().count();
        let number = if self.line == 0 { String::new() } else { self.line.to_string() };
        let marks = "^".repeat(width(self.text[span.clone()].trim_end()).max(1));
        let under =
            format!("{} | {}{marks} {help}", " ".repeat(number.len()), " ".repeat(width(&self.text[..span.start])));
        let snippet = format!("{number} | {}\n{}", self.text.replace('\t', "    ").trim_end(), under.trim_end());
        SpecError { line: self.line, message: message.into(), snippet }
    }

    pub fn unexpected(&self, expected: &str, help: &str) -> SpecError {
        let mut next = *self;
        let start = next.skip_spaces();
        let Some(first) = next.rest().chars().next().filter(|_| !self.is_at_end()) else {
            return self.error_at(self.at..self.at, format!("expected {expected}, but the line ends"), help);
        };
        let replacement = REPLACEMENTS.iter().find(|(wrong, _)| self.sees(wrong) && !self.sees("=="));
        if next.take_while(is_name_char).is_empty() {
            next.at += replacement.map_or(first.len_utf8(), |(wrong, _)| wrong.len());
        }
        let help = replacement.map_or(help.to_owned(), |(_, right)| format!("write `{right}`"));
        next.error(start, format!("expected {expected}, but found `{}`", next.since(start)), &help)
    }
}
