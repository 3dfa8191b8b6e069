//! Lowers the subscripts that were copied as ordinary letters: `a1,…,an` is `a_1,…,a_n`.

use crate::inputs::statement::document::rewriting::{Match, leading, nearby_end, rewrite, trailing};
use crate::inputs::statement::matching::is_among;
use regex::{Regex, regex};
use std::collections::BTreeSet;

const RELATIONS: [char; 9] = ['≤', '≥', '≦', '≧', '⩽', '<', '>', '=', '≠'];
const OPERATORS: [char; 7] = ['+', '−', '⋅', '·', '×', '|', '⊕'];
const SPACES: [char; 2] = [' ', '\u{2009}'];
const TWO_LETTER_WORDS: &str = "am an as at be by do go he id if in is it me my no of oh ok on or so to up us we th st nd rd \
    mr ms dr cm km kg mb pm vs";
/// The words whose last letter is no index.
const WORDS_IN_I: [&str; 7] = ["taxi", "ski", "multi", "semi", "anti", "mini", "phi"];
/// How far a name is looked for that shows `ai+1` to be the next value, and not a sum.
const NEARBY_BYTES: usize = 24;

/// Matches a word, or a name with its subscript.
fn any_word() -> &'static Regex {
    regex!("[A-Za-z][A-Za-z0-9]*")
}

/// Whether subscripts are not written as such. A paste may have a few that are, from the source of a formula.
pub fn are_flattened(text: &str) -> bool {
    let subscript = regex!(r"(?-u:\b)[A-Za-z](?:(_[{(]?[ij1]|\[i\]|[ᵢ₁])|[ij1-9](?-u:\b))");
    let (written, flat): (Vec<_>, Vec<_>) = subscript.captures_iter(text).partition(|found| found.get(1).is_some());
    written.is_empty() || flat.len() * 2 > written.len()
}

pub fn lowered(text: &str) -> String {
    let text = with_limits(text);
    let arrays = Arrays::of(&text);
    let text = rewrite(any_word(), &text, |word| arrays.lowered(word));
    with_offsets(&arrays.with_second_indices(&text))
}

/// `∑ni=1` has both limits in either order, and `s1…s|s|` has a length for its last index.
fn with_limits(text: &str) -> String {
    let sum = regex!(r"∑([a-zA-Z])([ijk]=[01])|∑([ijk]=[01])([a-zA-Z])");
    let last_character = regex!(r"((?:…|\.\.)[, \u{2009}]*[a-zA-Z])(\|[a-zA-Z]\|)");
    let text = rewrite(sum, text, |found| {
        Some(format!("∑_{{{}{}}}^{{{}{}}} ", found.group(2), found.group(3), found.group(1), found.group(4)))
    });
    rewrite(last_character, &text, |found| Some(format!("{}_{{{}}}", found.group(1), found.group(2))))
}

/// The names that the text uses with subscripts.
struct Arrays<'a> {
    names: BTreeSet<&'a str>,
    /// Those that have two, as `ai,j` does.
    tables: BTreeSet<&'a str>,
}

impl<'a> Arrays<'a> {
    fn of(text: &'a str) -> Self {
        let mut arrays = Self { names: BTreeSet::new(), tables: BTreeSet::new() };
        for word in any_word().find_iter(text) {
            let (before, after) = (&text[..word.start()], &text[word.end()..]);
            let word = word.as_str();
            if is_product(word) && word.contains(char::is_numeric) {
                arrays.names.insert(&word[..1]);
                continue;
            }
            let Some(name) = name_of_value(word, before, after) else { continue };
            arrays.names.insert(name);
            let second_index =
                after.strip_prefix(',').map(|rest| leading(rest.trim_start_matches('\u{2009}'), char::is_alphanumeric));
            if second_index == Some("j") || matches!(second_index, Some("1" | "2")) && !is_in_formula(before, "") {
                arrays.tables.insert(name);
            }
        }
        arrays
    }

    fn lowered(&self, found: &Match) -> Option<String> {
        let word = found.group(0);
        let is_quoted = found.before.ends_with(['"', '«', '“']) && found.after.starts_with(['"', '»', '”']);
        if is_quoted || found.before.ends_with(|symbol: char| symbol.is_alphabetic() || "\\'’".contains(symbol)) {
            return None;
        }
        if is_product(word) && (0..word.len()).step_by(2).all(|start| self.names.contains(&word[start..=start])) {
            return Some(product(word));
        }
        // In a formula of MathJax, which has no spaces, `n2` may as well be a half.
        let may_be_square = found.before.ends_with(SPACES) && !self.names.contains(&word[..1]);
        if matches!(word, "n2" | "m2" | "N2" | "n3") && may_be_square {
            return Some(format!("{}^{}", &word[..1], &word[1..]));
        }
        let (name, index) = self.split(word, found.before, found.after)?;
        Some(format!("{name}_{{{}}}", with_inner_index(index)))
    }

    /// `a_{i},j` is `a_{i,j}` if `a` is a table, but `1≤a_{i},k≤n` is a list.
    fn with_second_indices(&self, text: &str) -> String {
        let second = regex!(r"\},\u{2009}?([a-zA-Z]_\{i\}|[a-zA-Z]i?|[0-9]+)");
        rewrite(second, text, |found| {
            let (name, _) = open_value(found.before)?;
            let is_whole = !found.after.starts_with(|symbol: char| symbol.is_alphanumeric() || symbol == '_');
            let is_index = is_whole && self.tables.contains(name) && !found.group(1).starts_with(name);
            is_index.then(|| format!(",{}}}", with_inner_index(&found.group(1).replace(['_', '{', '}'], ""))))
        })
    }

    /// The name and the index of a word that is not English.
    fn split<'w>(&self, word: &'w str, before: &str, after: &str) -> Option<(&'w str, &'w str)> {
        let name_length = (2..word.len().min(9)).rev().find(|&length| self.names.contains(&word[..length]));
        let (name, index) = word.split_at(name_length.unwrap_or(1));
        let is_number = !index.is_empty() && index.bytes().all(|byte| byte.is_ascii_digit());
        let is_index = match index.as_bytes() {
            _ if is_number => index.len() <= 2,
            [letter] if name.len() > 1 => b"ijknmq".contains(letter),
            [_] if is_english(word) => {
                is_in_formula(before, after) || (follows_item(name, before) && "nmNM".contains(index))
            }
            [_] => true,
            [b'i', b'i' | b'j' | b'k' | b'1'..=b'9'] | [b'1'..=b'9', b'a'..=b'z' | b'A'..=b'Z'] => true,
            // These end a list, as in `ai1, ..., aim`.
            [_, _] => name.len() == 1 && follows_item(name, before) && !matches!(word, "and" | "are"),
            _ => false,
        };
        (is_index && self.names.contains(name)).then_some((name, index))
    }
}

/// The name of the array, if the word and its neighbours show that it is a value of one.
fn name_of_value<'w>(word: &'w str, before: &str, after: &str) -> Option<&'w str> {
    let next_item = after.strip_prefix(',').map_or("", |rest| rest.trim_start_matches(SPACES));
    match word.as_bytes() {
        [_, b'i' | b'j' | b'0' | b'1'] | [_, b'i', b'i' | b'j' | b'1'] => Some(&word[..1]),
        [_, b'k'] => Some(&word[..1]).filter(|name| is_in_formula(before, after) && !"nm".contains(name)),
        [letter, b'2'..=b'9'] => {
            let starts_list = matches!(next_item.as_bytes(), [next, b'2'..=b'9', ..] if next == letter);
            starts_list.then_some(&word[..1])
        }
        _ => {
            let name = word.strip_suffix(['i', '1'])?;
            let is_name = (2..=8).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphabetic());
            let is_value =
                is_in_formula(before, after) || after.starts_with(",\u{2009}") || next_item.starts_with(name);
            (is_name && is_value && !WORDS_IN_I.contains(&word)).then_some(name)
        }
    }
}

/// In `c1, ..., cki`, the index `ki` has an index of its own.
fn with_inner_index(index: &str) -> String {
    match index.strip_suffix('i') {
        Some(name) if name.len() == 1 && name != "i" && name.starts_with(char::is_alphabetic) => format!("{name}_i"),
        _ => index.to_owned(),
    }
}

fn is_english(word: &str) -> bool {
    is_among(&word.to_ascii_lowercase(), TWO_LETTER_WORDS)
}

fn is_in_formula(before: &str, after: &str) -> bool {
    let is_sign = |symbol: char| RELATIONS.contains(&symbol) || OPERATORS.contains(&symbol);
    before.trim_end_matches(SPACES).ends_with(is_sign) || after.trim_start_matches(SPACES).starts_with(is_sign)
}

/// Whether dots or another value of the array come just before, as for the `an` of `a1, ..., an`.
fn follows_item(name: &str, before: &str) -> bool {
    let before = before.trim_end_matches([' ', '\u{2009}', ',']);
    let index = trailing(before, char::is_alphanumeric).strip_prefix(name);
    before.ends_with(['…', '⋯'])
        || before.ends_with("..")
        || before.ends_with(". .")
        || index.is_some_and(|index| index.starts_with(char::is_numeric))
}

/// Whether it is several values with nothing between them, as `s1s2` and `aibi` are.
fn is_product(word: &str) -> bool {
    let is_value = |pair: &[u8]| matches!(pair, [letter, index] if letter.is_ascii_alphabetic() && (index.is_ascii_digit() || *index == b'i'));
    word.len() >= 4 && word.as_bytes().chunks(2).all(is_value) && !matches!(word, "mini" | "wiki" | "Mini" | "Wiki")
}

fn product(word: &str) -> String {
    word.as_bytes().chunks(2).map(|pair| format!("{}_{{{}}}", char::from(pair[0]), char::from(pair[1]))).collect()
}

/// The name and the index of the value that the text ends with, up to its closing brace.
fn open_value(text: &str) -> Option<(&str, &str)> {
    let (before, index) = nearby_end(text, NEARBY_BYTES).rsplit_once("_{")?;
    Some((trailing(before, char::is_alphabetic), index))
}

/// Moves an offset such as `−1` into the index before it, where it belongs there.
fn with_offsets(text: &str) -> String {
    let offset = regex!(r"\}(\u{2009}?[-−+]\u{2009}?[12])(?-u:\b)");
    rewrite(offset, text, |found| is_offset_in_index(found)?.then(|| format!("{}}}", found.group(1))))
}

/// `pn−1` ends a list, and `ri<li+1` compares neighbours. But `ri−li+1` and `xi≤ki−1` add to a value.
fn is_offset_in_index(offset: &Match) -> Option<bool> {
    let (name, index) = open_value(offset.before).filter(|(_, index)| index.ends_with(char::is_alphabetic))?;
    let value = format!("{name}_{{{index}");
    let before = nearby_end(offset.before.strip_suffix(&value)?, NEARBY_BYTES).trim_end_matches(SPACES);
    let after = offset.after[..offset.after.floor_char_boundary(NEARBY_BYTES)].trim_start_matches(SPACES);
    let terms_beside = [before.rsplit([',', '(', ' ']).next(), after.split([',', ')', ' ']).next()];
    let has_neighbour = terms_beside.into_iter().flatten().any(|terms| terms.contains(&value));
    let next_word = leading(after, char::is_alphabetic);
    let is_count = next_word.len() > 3 && next_word.ends_with('s');
    let is_upper_bound = before.ends_with(RELATIONS) && !offset.group(1).contains('+');
    let is_in_sum = before.ends_with(OPERATORS) || before.ends_with('-');
    Some(has_neighbour || !matches!(index, "i" | "j") || !(is_count || is_upper_bound || is_in_sum))
}
