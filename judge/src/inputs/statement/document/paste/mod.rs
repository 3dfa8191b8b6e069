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

use super::symbols;
pub use mathjax::LOST_FORMULA;

/// Text that was typed stays as it is, except that `a1 ... an` gets its subscripts.
pub fn restored(text: &str) -> String {
    let text: String = text.chars().map(symbols::unstyled).collect();
    if let Some(exact) = katex::unfolded(&text) {
        return exact;
    }
    let mut text = mathjax::unfolded(&text).unwrap_or(text);
    text.retain(|symbol| !symbols::is_invisible(symbol));
    let text = copies::without_repeats(&text).unwrap_or(text);
    let (lost_powers, lost_subscripts) = (powers::are_flattened(&text), subscripts::are_flattened(&text));
    let text = powers::with_negative_exponents(&if lost_powers { powers::raised(&text) } else { text });
    if lost_subscripts { subscripts::lowered(&text) } else { text }
}
