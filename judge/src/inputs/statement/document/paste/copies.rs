//! Keeps one copy of each formula that was copied two or three times with nothing between, as in `1≤n≤91 \le n \le 91≤n≤9`.

use crate::inputs::statement::document::rewriting::leading;
use crate::inputs::statement::document::symbols;
use crate::inputs::statement::document::tex::Cursor;

/// A longer formula is not recognized. The limit keeps the time linear.
const MAX_FORMULA_BYTES: usize = 90;

/// `None` unless some bound is repeated, because a word or a number may have two equal halves by chance.
pub fn without_repeats(text: &str) -> Option<String> {
    if !text.contains('≤') {
        return None;
    }
    let (mut single, mut has_repeated_bound) = (String::new(), false);
    let mut rest = text;
    while let Some(symbol) = rest.chars().next() {
        let may_start =
            single.is_empty() || single.ends_with(|symbol: char| symbol.is_whitespace() || "(\"“".contains(symbol));
        match may_start.then(|| repeated_formula(rest)).flatten() {
            Some((formula, length)) => {
                has_repeated_bound |= rest[..length].contains('≤');
                single += &formula;
                rest = &rest[length..];
            }
            None => {
                single.push(symbol);
                rest = &rest[symbol.len_utf8()..];
            }
        }
    }
    has_repeated_bound.then_some(single)
}

/// The best copy of the formula that the text starts with, and the length of all its copies.
fn repeated_formula(text: &str) -> Option<(String, usize)> {
    let word = leading(&text[..text.floor_char_boundary(MAX_FORMULA_BYTES)], |symbol| !symbol.is_ascii_whitespace());
    let first = word.chars().next()?;
    let first_operand = word.find(char::is_alphanumeric)?;
    let ends = word
        .char_indices()
        .rev()
        .filter(|&(offset, symbol)| offset > first_operand && (symbol == first || symbol == '\\'));
    ends.map(|(end, _)| &word[..end]).find_map(|drawn| {
        let second = copy_of(drawn, &text[drawn.len()..])?;
        let third = copy_of(drawn, &text[drawn.len() + second.len()..]).unwrap_or_default();
        let length = drawn.len() + second.len() + third.len();
        let is_whole = matches!(leading(&text[length..], char::is_alphanumeric), "" | "th");
        let source = [second, third].into_iter().find(|copy| copy.contains(['\\', '_', '^']));
        is_whole.then(|| (source.map_or(drawn.to_owned(), |tex| format!("\\({tex}\\)")), length))
    })
}

/// The start of the text, if that is the drawn formula again or its source in TeX.
fn copy_of<'a>(drawn: &str, text: &'a str) -> Option<&'a str> {
    let spelling = |symbol| match symbol {
        '×' => '⋅',
        '⋯' => '…',
        '∣' => '|',
        '−' => '-',
        other => other,
    };
    let mut cursor = Cursor::new(&text[..text.floor_char_boundary(4 * MAX_FORMULA_BYTES)]);
    let mut depth = 0;
    for expected in drawn.chars().filter(|symbol| !symbol.is_whitespace()) {
        let found = loop {
            let is_first = cursor.offset() == 0;
            match cursor.next_symbol()? {
                '\\' => {
                    match symbols::of_command(cursor.command_name()).and_then(|symbol| symbol.trim().chars().next()) {
                        Some(symbol) => break symbol,
                        None => continue,
                    }
                }
                '{' if expected != '{' => depth += 1,
                '}' if depth > 0 => depth -= 1,
                '_' | '^' | ' ' | '\u{2009}' if !is_first => {}
                symbol => break symbol,
            }
        };
        if spelling(found) != spelling(expected) {
            return None;
        }
    }
    while depth > 0 && cursor.eat("}") {
        depth -= 1;
    }
    Some(&text[..cursor.offset()])
}
