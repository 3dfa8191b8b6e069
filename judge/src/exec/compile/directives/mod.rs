//! Reads the directives of C and C++ sources, for the bundler, the precompiled header and the drivers. No macro is expanded.

mod branches;
mod condition;
mod lines;

pub use branches::compiled_code;
pub use condition::{Macro, Scope, holds};
pub use lines::{Line, lines};

/// The name after `#include`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HeaderName<'a> {
    pub path: &'a str,
    /// It is in quotes, and not in angle brackets, so it is first looked for beside the file that includes it.
    pub is_quoted: bool,
}

impl<'a> HeaderName<'a> {
    /// `None` if a macro gives the name.
    pub fn parse(text: &'a str) -> Option<Self> {
        let (start, end) = if text.starts_with('"') { ('"', '"') } else { ('<', '>') };
        let (path, _) = text.strip_prefix(start)?.split_once(end)?;
        Some(Self { path, is_quoted: start == '"' })
    }
}

/// Splits the text after `#define` or `#undef` into the macro's name and the rest.
pub fn split_name(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !is_in_word(c)).unwrap_or(text.len()))
}

/// The identifiers and numbers in a piece of code.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c| !is_in_word(c)).filter(|word| !word.is_empty())
}

fn is_in_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}
