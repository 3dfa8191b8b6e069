//! Undoes what copying a page from a browser does to its formulas.
//!
//! | the page's formulas | what is copied for `a_i \le 10^5` | undone by |
//! | --- | --- | --- |
//! | `<sub>` and `<sup>`, or a PDF | `ai ≤ 105` | `subscripts`, `powers` |
//! | MathJax 2 | `ai≤105` and a line break, perhaps with a copy that has one symbol to a line | `mathjax`, and then those |
//! | KaTeX | one symbol to a line, and then a copy that has each script on a line of its own | `katex` |
//! | either, in other browsers | two or three copies with nothing between them | `copies` |
//! | MathJax 3 | only a line break | nothing: `mathjax` marks the loss |

mod copies;
mod katex;
mod mathjax;
mod powers;
mod subscripts;
mod unfolded;

use super::blocks::JOINED_LINE;
use super::rewriting::{newlines_of, rewrite, trailing};
use super::symbols;
pub use mathjax::LOST_FORMULA;
use regex::regex;

/// A statement has fewer lines even with one symbol to a line. Any more are those of a long sample, and stay as they are.
const MAX_LINES: usize = 10_000;

pub struct Restored {
    pub text: String,
    /// The text did not show which digits are exponents, so those were guessed.
    pub has_guessed_powers: bool,
}

/// Text that was typed stays as it is, except that `a1 ... an` gets its subscripts.
pub fn restored(text: &str) -> Restored {
    let end = text.match_indices('\n').nth(MAX_LINES).map_or(text.len(), |(offset, _)| offset);
    let mut restored = with_formulas_restored(&without_padding(&text[..end]));
    restored.text += &text[end..];
    restored
}

/// A single space at the end of a line means that a formula follows, unless every line has been given some.
fn without_padding(text: &str) -> String {
    let lines = text.split_inclusive('\n').filter_map(|line| line.strip_suffix('\n')).filter(|line| !line.is_empty());
    let padding =
        lines.map(|line| trailing(line, |symbol| symbol == ' ' || symbol == '\t')).min_by_key(|end| end.len());
    text.replace(&format!("{}\n", padding.unwrap_or_default()), "\n")
}

fn with_formulas_restored(text: &str) -> Restored {
    let text: String = text.chars().map(symbols::unstyled).collect();
    let is_trimmed = !text.contains(" \n");
    let text = if is_trimmed { unfolded::with_spaces_before_formulas(&text) } else { text };
    if let Some(exact) = katex::unfolded(&text, is_trimmed) {
        return Restored { text: exact, has_guessed_powers: false };
    }
    let mut text = mathjax::unfolded(&text).unwrap_or(text);
    text.retain(|symbol| !symbols::is_invisible(symbol));
    let text = with_inequalities(&text);
    let text = copies::without_repeats(&text).unwrap_or(text);
    let (lost_powers, lost_subscripts) = (powers::are_flattened(&text), subscripts::are_flattened(&text));
    let text = powers::with_negative_exponents(&if lost_powers { powers::raised(&text) } else { text });
    Restored { text: if lost_subscripts { subscripts::lowered(&text) } else { text }, has_guessed_powers: lost_powers }
}

/// In a PDF, `≠` is a slash that is drawn over `=`. The slash is a private or combining character, or TeX's `6`.
fn with_inequalities(text: &str) -> String {
    let crossed = regex!(r"[\u{e020}\u{338}][ \n]*=|=[ \n]*[\u{e020}\u{338}]| 6= ");
    rewrite(crossed, text, |found| {
        Some(format!(" ≠ {}", newlines_of(found.group(0)).replace('\n', &JOINED_LINE.to_string())))
    })
}
