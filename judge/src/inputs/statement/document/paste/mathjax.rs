//! Joins the lines into which a browser breaks a paragraph at each formula of MathJax.

use super::unfolded::{MAX_SYMBOLS, Unfolded, awaits_formula, is_symbol, is_title};
use crate::inputs::statement::document::rewriting::leading;

/// Stands for a formula that MathJax 3 drew with no text, so that the browser copied nothing.
pub const LOST_FORMULA: &str = "[lost formula]";

/// `None` if the text is not such a paste.
pub fn unfolded(text: &str) -> Option<String> {
    let lines: Vec<&str> = text.split('\n').collect();
    if !lines.windows(2).any(|pair| is_broken_at_formula(pair[0], pair[1])) {
        return None;
    }
    let mut unfolded = Unfolded::default();
    unfolded.push(lines[0]);
    let mut index = 1;
    while let Some(&line) = lines.get(index) {
        let previous = lines[index - 1];
        let run = lines[index..].iter().take(MAX_SYMBOLS).take_while(|line| is_symbol(line)).count();
        let symbols = &lines[index..index + run];
        if let Some(count) = repeated_symbols(previous, symbols) {
            unfolded.remove_end(&symbols[..count].concat());
            unfolded.push(&joined(&symbols[..count]));
            unfolded.skip_line_breaks(count);
            index += count;
        } else if let Some(count) = formula_length(previous, symbols, lines.get(index + run)) {
            unfolded.next_line(awaits_formula(previous));
            unfolded.push(&joined(&symbols[..count]));
            unfolded.skip_line_breaks(count - 1);
            index += count;
        } else {
            let is_joined = !previous.is_empty() && (follows_formula(line) || is_plural_of_digit(previous, line));
            unfolded.next_line(is_joined);
            if is_joined && awaits_formula(previous) {
                unfolded.push(LOST_FORMULA);
            }
            unfolded.push(line);
            index += 1;
        }
    }
    Some(unfolded.finish())
}

/// Whether nobody would have typed a line break here.
fn is_broken_at_formula(line: &str, next: &str) -> bool {
    let is_before_punctuation =
        [")", ", ", ". "].iter().any(|start| next.starts_with(start)) && next.contains(char::is_alphabetic);
    let is_after_bound = line.contains('≤') && matches!(next, "." | ").");
    let is_before_bound = next.starts_with(" (") && next.contains('≤') && !next.contains(" ≤");
    (!line.is_empty() && (is_before_punctuation || is_before_bound))
        || is_after_bound
        || (is_symbol(line) && next == "≤")
}

/// Whether the line is the rest of a paragraph. The rows of a sample may start with `.` or `-` too.
fn follows_formula(line: &str) -> bool {
    let mut symbols = line.chars();
    match (symbols.next(), symbols.next()) {
        (Some(' '), second) => second != Some(' '),
        (Some('\u{2009}' | ')' | ']' | ',' | ';' | '—' | '’' | '”' | '»'), _) => true,
        (Some('.' | '?' | '!' | '"'), second) => {
            second.is_none_or(|second| " .,)\u{2009}".contains(second)) && !line.starts_with("..")
        }
        (Some(':'), second) => second.is_some(),
        (Some('-' | '\''), second) => second.is_some_and(|second| second.is_alphabetic() || second == ' '),
        _ => leading(line, char::is_alphabetic) == "th",
    }
}

/// The "s" of "0s and 1s" follows a formula too.
fn is_plural_of_digit(previous: &str, line: &str) -> bool {
    (previous.ends_with(" 0") || previous.ends_with(" 1")) && leading(line, char::is_alphabetic) == "s"
}

/// How many of the symbols repeat the formula that the previous line ends with.
fn repeated_symbols(previous: &str, symbols: &[&str]) -> Option<usize> {
    if is_symbol(previous) && !previous.contains(char::is_alphabetic) {
        return None;
    }
    let (mut copy, mut longest) = (String::new(), None);
    for (symbol, count) in symbols.iter().zip(1..) {
        copy += symbol;
        if copy.len() > previous.len() {
            break;
        }
        if previous.strip_suffix(&copy).is_some_and(|before| before.is_empty() || awaits_formula(before)) {
            longest = Some(count);
        }
    }
    longest
}

/// How many of the symbols are a formula that has no other copy. A sample, a menu or a heading has short lines too.
fn formula_length(previous: &str, symbols: &[&str], next: Option<&&str>) -> Option<usize> {
    let ends_formula =
        |pair: &[&str]| is_title(pair[1]) || (is_number(pair[0]) && is_number(pair[1]) && !is_power(pair));
    if is_title(symbols.first()?) || follows_formula(symbols[0]) {
        return None;
    }
    let count = symbols.windows(2).position(ends_formula).map_or(symbols.len(), |position| position + 1);
    let is_after_prose = awaits_formula(previous) && !previous.trim_end().ends_with(char::is_numeric);
    let is_before_prose =
        count == symbols.len() && next.is_some_and(|line| line.starts_with(' ') && follows_formula(line));
    let is_in_prose = is_after_prose || is_before_prose;
    (is_in_prose || symbols[..count].iter().any(|symbol| ["≤", "≦", "<"].contains(symbol))).then_some(count)
}

fn is_number(symbol: &str) -> bool {
    symbol.bytes().all(|byte| byte.is_ascii_digit())
}

/// Two numbers on two lines are a power, unless the second starts the next item of a list of bounds.
fn is_power(pair: &[&str]) -> bool {
    matches!(pair[0], "10" | "2") && is_number(pair[1]) && !matches!(pair[1], "0" | "1") && !pair[1].starts_with('0')
}

/// The symbols as a browser would have copied them on one line, but with the exponents that their lines show.
fn joined(symbols: &[&str]) -> String {
    let mut formula = symbols[0].to_owned();
    for pair in symbols.windows(2) {
        if is_power(pair) {
            formula.push('^');
        }
        formula += pair[1];
    }
    formula
}
