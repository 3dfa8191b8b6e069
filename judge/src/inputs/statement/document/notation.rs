//! Writes a block in the notation that `Sentence` describes.

use super::blocks::{Block, Kind, Style};
use super::quotes::{self, CLOSE, OPEN};
use super::rewriting::{Match, leading, newlines_of, rewrite, trailing};
use super::symbols::{self, MINUS, PRIME};
use super::{formula, tex};
use regex::regex;

/// The digit groups of a number that a statement may have.
const MAX_GROUPS: usize = 8;

/// A block in the notation, except that it still has its newlines and the marks of `quotes`.
pub struct Passage {
    pub kind: Kind,
    pub line: u64,
    pub text: String,
}

pub fn passage(block: &Block) -> Passage {
    let mut text = String::new();
    for span in &block.spans {
        match span.style {
            Style::Prose => text += &with_formulas_flattened(&span.text, with_bare_commands_replaced),
            Style::Formula => text += &formula::flattened(&span.text),
            Style::Code if span.text.trim().is_empty() => text += &format!("{OPEN}{}{CLOSE}", span.text),
            Style::Code => {
                let before = leading(&span.text, char::is_whitespace);
                let after = trailing(&span.text, char::is_whitespace);
                let code = with_formulas_flattened(span.text.trim(), str::to_owned).replace([OPEN, CLOSE], "");
                text += &format!("{before}{OPEN}{code}{CLOSE}{after}");
            }
        }
    }
    let text = quotes::marked(&with_symbols_spelt(&text));
    let mut written = String::with_capacity(text.len());
    // The marks alternate, so every second piece is quoted, and keeps its characters.
    for (index, piece) in text.split([OPEN, CLOSE]).enumerate() {
        if index % 2 == 1 {
            written += &format!("{OPEN}{}{CLOSE}", with_plain_scripts(piece));
        } else {
            written += &unquoted_text(piece, block.kind);
        }
    }
    Passage { kind: block.kind, line: block.line, text: tidied(&written) }
}

/// `outside` rewrites the text between the formulas.
fn with_formulas_flattened(prose: &str, outside: fn(&str) -> String) -> String {
    let mut text = String::new();
    let mut copied = 0;
    for (range, tex) in tex::formulas_in(prose) {
        text += &outside(&prose[copied..range.start]);
        text += &formula::flattened(tex);
        copied = range.end;
    }
    text + &outside(&prose[copied..])
}

/// People who type a statement write `1 \le n` with no dollars around it.
fn with_bare_commands_replaced(prose: &str) -> String {
    if !prose.contains('\\') {
        return prose.to_owned();
    }
    let command = regex!(r"\\([A-Za-z]+|[$,])");
    rewrite(command, prose, |found| symbols::of_command(found.group(1)).map(String::from))
}

fn with_symbols_spelt(text: &str) -> String {
    const SCRIPTS: [(char, &str, &str); 2] =
        [('^', "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁿⁱ", "0123456789+−ni"), ('_', "₀₁₂₃₄₅₆₇₈₉₊₋ᵢⱼₖₘₙ", "0123456789+−ijkmn")];
    let mut spelt = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(symbol) = rest.chars().next() {
        let mut length = symbol.len_utf8();
        if symbol.is_ascii() {
            spelt.push(symbol);
        } else if let Some((sign, small, ordinary)) = SCRIPTS.into_iter().find(|(_, small, _)| small.contains(symbol)) {
            let script = leading(rest, |symbol| small.contains(symbol));
            let enlarged = |symbol| Some(small.chars().zip(ordinary.chars()).find(|pair| pair.0 == symbol)?.1);
            spelt += &format!("{sign}{{{}}}", String::from_iter(script.chars().filter_map(enlarged)));
            length = script.len();
        } else if spelt.ends_with(OPEN) && rest[length..].starts_with(CLOSE) {
            // A character of the input, such as "×", is not an operator.
            spelt.push(symbols::unstyled(symbol));
        } else {
            symbols::write(symbol, &mut spelt);
        }
        rest = &rest[length..];
    }
    spelt
}

fn unquoted_text(text: &str, kind: Kind) -> String {
    let mut text = with_plain_scripts(text);
    text = with_ordinals(&text);
    text = with_dots_and_dashes(&text);
    if text.contains(|symbol: char| symbol.is_ascii_digit()) {
        // In a format block or a sample, a space separates two numbers.
        if kind != Kind::Line {
            text = with_digits_joined(&text);
        }
        text = with_typed_powers(&text);
    }
    if text.contains('[') {
        text = with_indices_lowered(&text);
    }
    text
}

/// `a_{i}` and `10^{18}` lose their braces, and `a_{i, j}` its space.
fn with_plain_scripts(text: &str) -> String {
    let braced_script = regex!(r" *([_^]) *\{([^{}]*)\}");
    rewrite(braced_script, text, |found| {
        let (sign, newlines) = (found.group(1), newlines_of(found.group(2)));
        let words: Vec<&str> = found.group(2).split_whitespace().collect();
        let has_word =
            words.len() > 1 && words.iter().any(|word| word.len() > 2 && word.chars().all(char::is_alphabetic));
        let script = words.join(if has_word { " " } else { "" });
        let is_simple = script.chars().count() == 1 || script.bytes().all(|byte| byte.is_ascii_digit());
        let gap = if found.after.starts_with(char::is_alphanumeric) { " " } else { "" };
        Some(match script.as_str() {
            "" => newlines,
            "′" | "°" => script + &newlines,
            "th" => format!("-th{gap}{newlines}"),
            _ if is_simple => format!("{sign}{script}{gap}{newlines}"),
            _ => format!("{sign}{{{script}}}{gap}{newlines}"),
        })
    })
}

/// `ith`, `i'th` and `i - th` are `i-th`.
fn with_ordinals(text: &str) -> String {
    if !text.contains("th") {
        return text.to_owned();
    }
    let ordinal = regex!(r"(?-u:\b)([A-Za-z])(?:['’′^ ]| ?[-−–] ?|)th(?-u:\b)");
    rewrite(ordinal, text, |found| Some(format!("{}-th", found.group(1))))
}

fn with_dots_and_dashes(text: &str) -> String {
    let dots_or_dash = regex!(r"\.(?:[ \u{2009}]?\.){2,}|\.\.|\* +\* +\*|-{2,3}|[-–]");
    rewrite(dots_or_dash, text, |found| match found.group(0) {
        "--" if found.before.ends_with(char::is_numeric) && found.after.starts_with(char::is_numeric) => {
            Some("-".into())
        }
        "--" | "---" => Some(" -- ".into()),
        "-" | "–" => Some(if is_dash(found) { "--" } else { "-" }.into()),
        _ => Some("...".into()),
    })
}

/// A hyphen between spaces is a dash if a word follows, as in `n (1 <= n <= 9) - the size`.
fn is_dash(hyphen: &Match) -> bool {
    let after = hyphen.after.trim_start();
    let word = leading(after, char::is_alphabetic);
    let following = &after[word.len()..];
    let is_article = matches!(word, "a" | "an") && leading(following.trim_start(), char::is_alphabetic).len() > 2;
    let is_word = word.len() > 2 && following.starts_with([' ', '\n', '-']);
    hyphen.before.ends_with(char::is_whitespace) && after.len() < hyphen.after.len() && (is_word || is_article)
}

/// `200,000` and `200 000` are one number, but `[1,100]` and `1 100` are two.
fn with_digits_joined(text: &str) -> String {
    let digit_groups = regex!(r"[0-9]+(?:(?:,[ \u{2009}]?|[ \u{2009}]+|['’′])[0-9]{3}(?-u:\b))+");
    rewrite(digit_groups, text, |found| {
        let whole = found.group(0);
        let groups: Vec<&str> =
            whole.split(|symbol: char| !symbol.is_ascii_digit()).filter(|group| !group.is_empty()).collect();
        let before = found.before.trim_end();
        // The digits of a name, of an exponent or of a decimal start no number.
        let is_too_long = groups[0].len() > 3 && !groups[0].ends_with("000");
        if is_too_long || found.before.ends_with(|symbol: char| symbol.is_alphabetic() || "^_.".contains(symbol)) {
            let (first, others) = whole.split_at(groups[0].len());
            return (groups.len() <= MAX_GROUPS).then(|| first.to_owned() + &with_digits_joined(others));
        }
        let word = trailing(before, char::is_alphabetic);
        let is_after_relation =
            before.ends_with(['=', '<', '>']) || before.trim_end_matches(['-', MINUS, ' ']).ends_with(['=', '<']);
        let is_one_number = if groups[1].starts_with('0') {
            groups[1] == "000" || !groups[0].starts_with('0')
        } else if whole.contains(", ") || whole.contains(",\u{2009}") {
            groups.last() == Some(&"000")
        } else if whole.contains(' ') {
            is_after_relation || ["modulo", "mod", "most", "exceed", "than"].contains(&word)
        } else if whole.contains(',') {
            is_after_relation || !word.is_empty() || (groups.len() > 2 && !before.ends_with([',', '[', '{', '(']))
        } else {
            true
        };
        is_one_number.then(|| groups.concat())
    })
}

/// `2e5`, `10**5` and `2 x 10^5`, as people type them.
fn with_typed_powers(text: &str) -> String {
    let typed_power = regex!(
        r"([0-9]+(?:\.[0-9]+)?)(?:[eE]\+?([-−]?[0-9]{1,2})| ?(?:\*\*|\^) ?([-−]?[0-9]+|\([-−]?[0-9]+\))| ?x ?10\^)"
    );
    let power = |base: &str, exponent: &str| match exponent.trim_matches(['(', ')']) {
        negative if negative.starts_with(['-', MINUS]) => format!("{base}^{{{negative}}}"),
        positive => format!("{base}^{positive}"),
    };
    rewrite(typed_power, text, |found| match (found.group(1), found.group(2), found.group(3)) {
        (factor, "", "") => Some(format!("{factor} * 10^")),
        (base, "", exponent) => Some(power(base, exponent)),
        _ if !found.stands_alone() => None,
        ("1", exponent, _) => Some(power("10", exponent)),
        (factor, exponent, _) => Some(format!("{factor} * {}", power("10", exponent))),
    })
}

/// `a[i]` is `a_i`, and `a[i][j]` is `a_{i,j}`.
fn with_indices_lowered(text: &str) -> String {
    let indexed = regex!(r"([A-Za-z])((?:\[[a-zA-Z0-9](?: ?[-−+,] ?[a-z0-9])?\])+)");
    let lowered = rewrite(indexed, text, |found| {
        Some(format!("{}_{{{}}}", found.group(1), found.group(2).trim_matches(['[', ']']).replace("][", ",")))
    });
    with_plain_scripts(&lowered)
}

/// Leaves one space or the newlines between words, and none where a symbol was spelt next to punctuation.
fn tidied(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    let mut has_gap = false;
    for symbol in text.chars() {
        if symbol == '\n' {
            tidy.push(symbol);
        } else if symbol.is_whitespace() {
            has_gap = true;
        } else {
            let is_tight = tidy.is_empty() || tidy.ends_with(['(', '\n']) || matches!(symbol, ')' | ',');
            if has_gap && !is_tight {
                tidy.push(' ');
            }
            has_gap = false;
            tidy.push(match symbol {
                MINUS | '–' => '-',
                PRIME | '’' => '\'',
                _ => symbol,
            });
        }
    }
    tidy.truncate(tidy.trim_end().len());
    tidy
}
