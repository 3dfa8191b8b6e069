//! Reads an input line by line, so that every error has a line number.

use std::{error, fmt, str};

/// Input that is not in the problem's format. Displays as `line N: what is wrong`.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct InputError {
    line: usize,
    message: String,
}

impl InputError {
    pub(crate) fn new(line: usize, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { line, message }
    }

    pub(crate) fn expected(line: usize, what: &str, found: &str) -> Self {
        const SHOWN: usize = 40;
        let start: String = found.chars().take(SHOWN).collect();
        let more = if start.len() < found.len() { "..." } else { "" };
        Self::new(line, format!("expected {what}, found {start:?}{more}"))
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}: {}", self.line, self.message)
    }
}

impl error::Error for InputError {}

/// Accepts any spacing and line-end style: strict checking is the validators' job.
pub(crate) struct Lines<'a> {
    rest: str::Lines<'a>,
    number: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(input: &'a str) -> Self {
        let rest = input.lines();
        Self { rest, number: 0 }
    }

    pub(crate) fn next(&mut self, what: &str) -> Result<&'a str, InputError> {
        self.number += 1;
        let ended = || format!("expected {what}, found the end of the input");
        let line = self.rest.next().map(str::trim);
        line.ok_or_else(|| InputError::new(self.number, ended()))
    }

    /// Reads a line and converts it with `parse`, which must succeed.
    pub(crate) fn parse<T>(&mut self, what: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Result<T, InputError> {
        let line = self.next(what)?;
        parse(line).ok_or_else(|| InputError::expected(self.number, what, line))
    }

    pub(crate) fn finish(self) -> Result<(), InputError> {
        let mut numbered = self.rest.zip(self.number + 1..);
        match numbered.find(|(line, _)| !line.trim().is_empty()) {
            Some((line, at)) => Err(InputError::expected(at, "the end of the input", line)),
            None => Ok(()),
        }
    }
}
