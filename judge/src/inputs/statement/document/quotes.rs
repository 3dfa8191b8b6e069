//! Marks each quotation and each piece of code with one pair of marks, whatever it was enclosed in.

/// The marks are not `"`, since the quoted text may be that character.
pub const OPEN: char = '\u{e000}';
pub const CLOSE: char = '\u{e001}';
/// A quotation mark with no partner within this many characters is an ordinary character.
const MAX_QUOTED_CHARS: usize = 120;

/// Each opening mark, and those that may close it. Longer marks come first.
const PAIRS: [(&str, &[&str]); 11] = [
    ("``", &["''", "\"", "``", "”"]),
    ("''", &["''"]),
    ("\"", &["\"", "”", "''"]),
    ("“", &["”", "\"", "“"]),
    ("”", &["”"]),
    ("„", &["“", "”"]),
    ("«", &["»"]),
    ("「", &["」"]),
    ("‘", &["’", "'"]),
    ("`", &["'", "`"]),
    ("'", &["'", "’"]),
];

/// The text may already have marks around its code. Those inside a quotation are dropped.
pub fn marked(text: &str) -> String {
    let mut marked = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(symbol) = rest.chars().next() {
        let quotation = match symbol {
            OPEN => Some(code(rest)),
            _ if symbol.is_alphanumeric() || symbol == ' ' => None,
            _ => quotation(rest, marked.chars().next_back()),
        };
        match quotation {
            Some((inside, after)) => {
                let inside = inside.replace([OPEN, CLOSE], "");
                marked.push(OPEN);
                marked += if inside.trim().is_empty() { &inside } else { inside.trim_matches(' ') };
                marked.push(CLOSE);
                rest = after;
            }
            None => {
                marked.extend(Some(symbol).filter(|&symbol| symbol != CLOSE));
                rest = &rest[symbol.len_utf8()..];
            }
        }
    }
    marked
}

/// The inside of the code that the text starts with, without quotation marks of its own, and the text after it.
fn code(text: &str) -> (&str, &str) {
    let text = &text[OPEN.len_utf8()..];
    let (inside, after) = text.split_once(CLOSE).unwrap_or((text, ""));
    match quotation(inside, None) {
        Some((unquoted, "")) => (unquoted, after),
        _ => (inside, after),
    }
}

/// The inside of the quotation that the text starts with, and the text after it.
fn quotation(text: &str, previous: Option<char>) -> Option<(&str, &str)> {
    let (opening, closings) = PAIRS.into_iter().find(|(opening, _)| text.starts_with(opening))?;
    let may_be_apostrophe = opening.starts_with('\'');
    if may_be_apostrophe && previous.is_some_and(|symbol| symbol.is_alphanumeric() || ")}]\u{e001}".contains(symbol)) {
        return None;
    }
    let text = &text[opening.len()..];
    let mut is_in_code = false;
    for (offset, symbol) in text.char_indices().take(MAX_QUOTED_CHARS) {
        is_in_code = symbol == OPEN || (is_in_code && symbol != CLOSE);
        if offset == 0 || is_in_code || symbol.is_alphanumeric() {
            continue;
        }
        let closing = closings.iter().find(|closing| text[offset..].starts_with(**closing));
        if let Some(closing) = closing {
            let after = &text[offset + closing.len()..];
            // The apostrophe of "don't" closes nothing, but that of `'a's` does.
            let is_apostrophe = matches!(*closing, "'" | "’") && offset > 1 && after.starts_with(char::is_alphabetic);
            if !is_apostrophe || text[..offset].ends_with(CLOSE) {
                return Some((&text[..offset], after));
            }
        }
    }
    None
}
