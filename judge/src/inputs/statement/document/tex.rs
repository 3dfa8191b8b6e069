//! The tokens of TeX, and the delimiters of its formulas.

use super::rewriting::leading;
use std::ops::Range;

/// A longer text between brackets is not an option of a command.
const MAX_OPTION_BYTES: usize = 100;

pub struct Cursor<'a> {
    source: &'a str,
    offset: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(source: &'a str) -> Self {
        Self { source, offset: 0 }
    }

    pub fn offset(&self) -> usize {
        self.offset
    }

    pub fn rest(&self) -> &'a str {
        &self.source[self.offset..]
    }

    pub fn take(&mut self, bytes: usize) -> &'a str {
        self.offset += bytes;
        &self.source[self.offset - bytes..self.offset]
    }

    pub fn take_while(&mut self, test: impl Fn(char) -> bool) -> &'a str {
        self.take(leading(self.rest(), test).len())
    }

    /// The text before `end`, or all that is left. It moves past `end`.
    pub fn take_until(&mut self, end: &str) -> &'a str {
        let taken = self.take(self.rest().find(end).unwrap_or(self.rest().len()));
        self.eat(end);
        taken
    }

    pub fn next_symbol(&mut self) -> Option<char> {
        let symbol = self.rest().chars().next()?;
        self.offset += symbol.len_utf8();
        Some(symbol)
    }

    /// Moves past `expected` if that comes next.
    pub fn eat(&mut self, expected: &str) -> bool {
        let is_next = self.rest().starts_with(expected);
        if is_next {
            self.offset += expected.len();
        }
        is_next
    }

    /// The name after a backslash: letters, or one other character.
    pub fn command_name(&mut self) -> &'a str {
        match self.take_while(|symbol| symbol.is_ascii_alphabetic()) {
            "" => self.take(self.rest().chars().next().map_or(0, char::len_utf8)),
            letters => letters,
        }
    }

    /// The inside of a group in braces, or else one command or character.
    pub fn argument(&mut self) -> &'a str {
        self.take_while(|symbol| symbol == ' ');
        let start = self.offset;
        match self.next_symbol() {
            Some('{') => return self.rest_of_group(),
            Some('\\') => _ = self.command_name(),
            _ => {}
        }
        &self.source[start..self.offset]
    }

    /// The text up to the brace that closes the current group. It moves past that brace.
    pub fn rest_of_group(&mut self) -> &'a str {
        let start = self.offset;
        let mut depth = 0;
        while let Some(symbol) = self.next_symbol() {
            match symbol {
                '\\' => _ = self.next_symbol(),
                '{' => depth += 1,
                '}' if depth == 0 => return &self.source[start..self.offset - 1],
                '}' => depth -= 1,
                _ => {}
            }
        }
        &self.source[start..]
    }

    /// Moves past options such as `[h]`.
    pub fn skip_options(&mut self) {
        while self.rest().starts_with('[')
            && let Some(end) = self.rest().bytes().take(MAX_OPTION_BYTES).position(|byte| byte == b']')
        {
            self.offset += end + 1;
        }
    }
}

/// A formula between `$`, `$$`, the `$$$` of Codeforces, `\(` or `\[`.
pub struct Delimited<'a> {
    pub tex: &'a str,
    /// The length with the delimiters.
    pub bytes: usize,
}

/// The formula that the text starts with. The search ends at the next opening delimiter, so it takes linear time.
pub fn delimited(text: &str) -> Option<Delimited<'_>> {
    const DELIMITERS: [(&str, &str); 6] =
        [("$$$$$$", "$$$$$$"), ("$$$", "$$$"), ("$$", "$$"), ("$", "$"), ("\\(", "\\)"), ("\\[", "\\]")];
    let (opening, closing) = DELIMITERS.into_iter().find(|(opening, _)| text.starts_with(opening))?;
    let mut cursor = Cursor::new(&text[opening.len()..]);
    while !cursor.rest().starts_with(closing) {
        if cursor.rest().starts_with(opening) || cursor.rest().starts_with("\n\n") {
            return None;
        }
        if cursor.next_symbol()? == '\\' {
            cursor.next_symbol();
        }
    }
    let tex = &text[opening.len()..][..cursor.offset()];
    Some(Delimited { tex, bytes: opening.len() + tex.len() + closing.len() })
}

/// The formulas of a text that is not LaTeX, in which a dollar sign may also be money or a character of the input.
pub fn formulas_in(text: &str) -> Vec<(Range<usize>, &str)> {
    let mut formulas = Vec::new();
    let mut cursor = Cursor::new(text);
    loop {
        cursor.take_while(|symbol| !matches!(symbol, '$' | '\\'));
        let start = cursor.offset();
        let is_quoted =
            text[..start].ends_with(['`', '"', '\'']) && cursor.rest().get(1..2) == text.get(start - 1..start);
        match delimited(cursor.rest()).filter(|formula| !is_quoted && !is_prose(formula.tex)) {
            Some(formula) => {
                cursor.take(formula.bytes);
                formulas.push((start..cursor.offset(), formula.tex));
            }
            None if cursor.eat("\\$") || cursor.eat("\\\\") => {}
            None if cursor.next_symbol().is_none() => return formulas,
            None => {}
        }
    }
}

/// Whether it is the text between two prices, as in `$5 for one and $8 for two`.
fn is_prose(between: &str) -> bool {
    let is_word = |token: &&str| token.len() > 1 && token.bytes().all(|byte| byte.is_ascii_lowercase());
    let has_words = between.split_whitespace().filter(is_word).count() > 0;
    has_words && between.ends_with([' ', '\n', '(']) && !between.contains(['\\', '_', '^', '<', '=', '≤'])
}
