//! A strict reader: the caller must consume every byte explicitly.

use std::fmt::Display;
use std::io::{self, Read};
use std::ops::RangeInclusive;
use std::process::ExitCode;

/// Why an input is invalid.
pub struct Rejection(String);

impl Rejection {
    /// A rejection at `line`, counted from 1.
    pub fn at(line: usize, message: impl Display) -> Self {
        Self(format!("line {line}: {message}"))
    }
}

/// The `main` of a validator: exits with 0 if `check` accepts standard input and reads all of it.
/// Otherwise prints `line N: what is wrong` and exits with 1.
pub fn validate(check: fn(&mut Reader) -> Result<(), Rejection>) -> ExitCode {
    let mut input = Vec::new();
    if let Err(error) = io::stdin().read_to_end(&mut input) {
        eprintln!("cannot read the input: {error}");
        return ExitCode::from(2);
    }
    let mut reader = Reader { rest: &input, line: 1 };
    match check(&mut reader).and_then(|()| reader.end()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Rejection(message)) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}

/// A position in the input.
pub struct Reader<'a> {
    rest: &'a [u8],
    line: usize,
}

impl<'a> Reader<'a> {
    /// Rejects the current line with `message` unless `promise` is true.
    pub fn require(&self, promise: bool, message: impl Display) -> Result<(), Rejection> {
        if promise { Ok(()) } else { Err(Rejection::at(self.line, message)) }
    }

    /// Rejects the current line because `what` does not come next.
    pub fn expected(&self, what: impl Display) -> Rejection {
        const SHOWN: usize = 20;
        let line = self.rest.split_inclusive(|&byte| byte == b'\n').next();
        let found = match line {
            None => "the end of the input".to_owned(),
            Some(b"\n") => "the end of the line".to_owned(),
            Some(line) => format!("\"{}\"", line[..line.len().min(SHOWN)].escape_ascii()),
        };
        Rejection::at(self.line, format_args!("expected {what}, found {found}"))
    }

    /// Reads `text`, which must not contain a newline, if it comes next.
    pub fn accept(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text.as_bytes());
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    /// Reads `text`, which must not contain a newline.
    pub fn literal(&mut self, text: &str) -> Result<(), Rejection> {
        if self.accept(text) { Ok(()) } else { Err(self.expected(format_args!("{text:?}"))) }
    }

    /// Reads one `\n`.
    pub fn newline(&mut self) -> Result<(), Rejection> {
        let rest = self.rest.strip_prefix(b"\n");
        self.rest = rest.ok_or_else(|| self.expected("a newline"))?;
        self.line += 1;
        Ok(())
    }

    /// Reads as many bytes as are `allowed`, possibly none.
    pub fn span(&mut self, allowed: fn(&u8) -> bool) -> &'a [u8] {
        let length = self.rest.iter().take_while(|byte| allowed(byte)).count();
        let (span, rest) = self.rest.split_at(length);
        self.rest = rest;
        span
    }

    /// Reads a decimal number in `range`, with no sign and no leading zero.
    pub fn number(&mut self, what: &str, range: RangeInclusive<usize>) -> Result<usize, Rejection> {
        let start = self.rest;
        let value = match self.span(u8::is_ascii_digit) {
            [] | [b'0', _, ..] => None,
            digits => str::from_utf8(digits).ok().and_then(|digits| digits.parse().ok()),
        };
        value.filter(|value| range.contains(value)).ok_or_else(|| {
            self.rest = start;
            let zero = if matches!(start, [b'0', b'0'..=b'9', ..]) { " with no leading zero" } else { "" };
            match range.into_inner() {
                (low, high) if low == high => self.expected(format_args!("{what} ({low}){zero}")),
                (low, high) => self.expected(format_args!("{what} ({low} to {high}){zero}")),
            }
        })
    }

    fn end(&self) -> Result<(), Rejection> {
        match self.rest {
            [] => Ok(()),
            [b'\n', ..] => Err(Rejection::at(self.line, "expected the end of the input, found an empty line")),
            _ => Err(self.expected("the end of the input")),
        }
    }
}
