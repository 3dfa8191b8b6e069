//! Prepares the source for its reader: removes comments, and expands constants and macros. Each line keeps its number.

use super::markup::Markup;
use super::quotes::{CLOSE, OPEN};
use super::rewriting::{newlines_of, rewrite};
use super::tex::Cursor;
use regex::regex;
use std::collections::BTreeMap;

/// A longer macro is no bound or name. The limit also keeps the expanded text small.
const MAX_MACRO_BYTES: usize = 60;
/// A macro may use another, to this depth.
const MACRO_DEPTH: usize = 2;
const MAX_EXPANSIONS: usize = 20_000;

pub fn prepared(text: &str, markup: Markup, constants: &BTreeMap<String, String>) -> String {
    let mut text = text.replace("\r\n", "\n").replace(['\r', '\u{2028}', '\u{2029}'], "\n");
    // Control characters and two private ones are kept for the marks that later steps set.
    text.retain(|symbol| symbol.is_whitespace() || !(symbol.is_control() || matches!(symbol, OPEN | CLOSE)));
    if markup == Markup::Latex {
        text = text.split('\n').map(without_comment).collect::<Vec<_>>().join("\n");
    }
    if text.contains("@{") {
        text = in_english(&text);
    }
    if !constants.is_empty() {
        text = with_constants(&text, constants);
    }
    if text.contains("newcommand") || text.contains("\\def") {
        text = with_macros_expanded(&text);
    }
    text
}

/// A line that was only a comment becomes `{}`, because an empty one would end the paragraph.
fn without_comment(line: &str) -> &str {
    let mut is_escaped = false;
    for (offset, symbol) in line.char_indices() {
        if symbol == '%' && !is_escaped {
            return if line[..offset].trim().is_empty() { "{}" } else { &line[..offset] };
        }
        is_escaped = symbol == '\\' && !is_escaped;
    }
    line
}

/// Library Checker's `task.md` has both its languages in one file, and keywords for headings.
fn in_english(text: &str) -> String {
    let japanese = regex!(r"(?s)@\{lang\.ja\}.*?(?:@\{lang\.en[d]?\}|$)");
    let directive = regex!(r"@\{(?:keyword\.([a-z]+)|(?:lang|example)\.[a-z0-9_]+)\}");
    let text = rewrite(japanese, text, |found| Some(newlines_of(found.group(0))));
    rewrite(directive, &text, |found| Some(found.group(1).to_owned()))
}

fn with_constants(text: &str, constants: &BTreeMap<String, String>) -> String {
    let constant = regex!(r"\{\{([[:word:].]+)\}\}|(?:\\constant\{|@\{param\.)([[:word:].]+)\}");
    rewrite(constant, text, |found| {
        let value = constants.get(found.group(1)).or(constants.get(found.group(2)))?;
        (value.len() <= MAX_MACRO_BYTES).then(|| value.replace('\n', " "))
    })
}

/// Removes the definitions, and expands the short macros that have no parameter.
fn with_macros_expanded(text: &str) -> String {
    let command = regex!(r"\\([A-Za-z]+)(?:\{\})?");
    let mut macros = BTreeMap::new();
    let mut expanded = String::new();
    let mut cursor = Cursor::new(text);
    while let Some(symbol) = cursor.next_symbol() {
        if symbol != '\\' {
            expanded.push(symbol);
            continue;
        }
        let start = cursor.offset();
        let command = cursor.command_name();
        if !matches!(command, "newcommand" | "renewcommand" | "providecommand" | "def") {
            expanded.push('\\');
            expanded += command;
            continue;
        }
        cursor.eat("*");
        let name = cursor.argument().trim().trim_start_matches('\\');
        cursor.skip_options();
        while cursor.eat("#") {
            cursor.next_symbol();
        }
        let body = cursor.argument();
        if body.len() <= MAX_MACRO_BYTES && !body.contains('#') {
            macros.insert(name, body.replace('\n', " "));
        }
        expanded += &newlines_of(&text[start..cursor.offset()]);
    }
    let mut expansions = 0;
    for _ in 0..MACRO_DEPTH {
        expanded = rewrite(command, &expanded, |found| {
            let body = macros.get(found.group(1))?;
            expansions += 1;
            // The braces keep the body apart from a command before it, as in `\le\maxn`.
            let is_after_command = found.before.ends_with(char::is_alphabetic);
            (expansions <= MAX_EXPANSIONS).then(|| if is_after_command { format!("{{{body}}}") } else { body.clone() })
        });
    }
    expanded
}
