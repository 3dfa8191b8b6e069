//! Raises the exponents that were copied as ordinary digits: `2⋅105` is `2⋅10^5`.

use crate::inputs::statement::document::rewriting::{Match, nearby_end, rewrite, trailing};
use crate::inputs::statement::matching::is_among;
use regex::regex;

const SIGNS: [char; 14] = ['≤', '≥', '≦', '≧', '⩽', '<', '>', '=', '⋅', '·', '×', '*', '−', '+'];
/// The words that a bound or a tolerance follows.
const WORDS_BEFORE_BOUND: &str =
    "exceed exceeds exceeding most least than to and modulo mod under below over above within of by is be";
/// The exponents of two that statements use, and that make no round number. `250` and `256` are themselves.
const EXPONENTS_OF_TWO: [u32; 15] = [16, 17, 18, 19, 20, 29, 30, 31, 32, 33, 60, 61, 62, 63, 64];

/// Whether the text has the signs of a typeset formula, but no exponent. Whoever types `n <= 105` means 105.
pub fn are_flattened(text: &str) -> bool {
    let exponent = || regex!(r"[0-9] ?(?:\^|\*\*) ?[-−{(]*[0-9]|[0-9][⁰¹²³⁴⁵⁶⁷⁸⁹⁻]|\\le|[≤<=] ?[0-9]e[0-9]");
    let is_typeset =
        text.contains(['≤', '≥', '≦', '⩽', '⋅', '·', '×', '−', '\u{2009}']) || text.contains("time limit per test");
    is_typeset && !exponent().is_match(text)
}

/// A negative exponent is flattened even where the lines of a paste have shown the others.
pub fn with_negative_exponents(text: &str) -> String {
    let difference = regex!(r"10\u{2009}?[-−]\u{2009}?([0-9]{1,2})");
    rewrite(difference, text, |found| {
        let is_exponent = (1..=18).contains(&found.group(1).parse::<u32>().ok()?);
        let is_typeset = !found.group(0).starts_with("10-");
        // "Tests 10-12" are a range.
        let is_tolerance = is_typeset || nearby_end(found.before, 120).contains("error");
        (is_exponent && is_tolerance && is_whole_number(found)).then(|| format!("10^{{-{}}}", found.group(1)))
    })
}

pub fn raised(text: &str) -> String {
    let number = regex!("[0-9]{3,}");
    // The number of pairs is the one fraction that can be told from a power.
    let pairs = regex!(r"([a-zA-Z]⋅?\([a-zA-Z][−+]1\))2(?-u:\b)");
    let text = rewrite(pairs, text, |found| Some(format!("({})/(2)", found.group(1))));
    rewrite(number, &text, |found| {
        let digits = found.group(0);
        let (base, exponent) = digits.split_at(if digits.starts_with("10") { 2 } else { 1 });
        let value = exponent.parse::<u32>().ok().filter(|_| !exponent.starts_with('0'))?;
        let is_power = match base {
            "10" => (2..=19).contains(&value) || (exponent.trim_end_matches('0').len() == 1 && value > 19),
            "2" => EXPONENTS_OF_TWO.contains(&value) || (exponent.len() == 2 && is_before_minus_one(found.after)),
            _ => false,
        };
        (is_power && is_whole_number(found) && is_bound(found)).then(|| format!("{base}^{{{exponent}}}"))
    })
}

fn is_before_minus_one(after: &str) -> bool {
    let after_minus = after.trim_start_matches([' ', '\u{2009}']).strip_prefix(['−', '-']);
    let after_one = after_minus.and_then(|rest| rest.trim_start_matches([' ', '\u{2009}']).strip_prefix('1'));
    after_one.is_some_and(|rest| !rest.starts_with(char::is_numeric))
}

/// Whether it is not a part of a name, a decimal or a number such as `105,000`.
fn is_whole_number(found: &Match) -> bool {
    let before_separator = found.before.strip_suffix(['.', ',', '\u{2009}']).unwrap_or(found.before);
    let has_more_groups = found.after.strip_prefix([',', ' ', '\u{2009}']).is_some_and(|rest| rest.starts_with("000"));
    let has_fraction = found.after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_numeric));
    let is_in_interval = found.before.ends_with(',') && found.after.starts_with([']', ')']);
    found.stands_alone()
        && (is_in_interval || !before_separator.ends_with(char::is_numeric))
        && !(has_more_groups || has_fraction || found.before.ends_with('^'))
}

/// Whether it stands in a formula, or after words such as "at most".
fn is_bound(found: &Match) -> bool {
    let spaces = [' ', '\u{2009}'];
    let (before, after) = (found.before.trim_end_matches(spaces), found.after.trim_start_matches(spaces));
    let before = before.strip_suffix(['-', '−']).map_or(before, |before| before.trim_end_matches(spaces));
    let word = trailing(before, char::is_alphabetic);
    let is_in_interval = before.ends_with('[') && after.starts_with([',', ';']) || after.starts_with(']');
    // A string of bits is likelier than a power after "is" or "of".
    let may_be_bits =
        found.group(0).bytes().all(|digit| digit <= b'1') && matches!(word, "is" | "be" | "of" | "and" | "by");
    let is_argument = before.ends_with("min(")
        || before.ends_with("max(")
        || (before.ends_with(',') && after.starts_with(')') && is_in_call(before));
    before.ends_with(SIGNS)
        || is_argument
        || after.starts_with(SIGNS)
        || is_in_interval
        || (!may_be_bits && is_among(word, WORDS_BEFORE_BOUND))
}

/// Whether `min` or `max` was opened shortly before.
fn is_in_call(before: &str) -> bool {
    let call = nearby_end(before, 40);
    call.contains("min(") || call.contains("max(")
}
