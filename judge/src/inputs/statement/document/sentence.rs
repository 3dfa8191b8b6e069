//! The pieces that a statement is read into.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    /// The story and the task, before the first known heading.
    Legend,
    Input,
    Constraints,
    Output,
    Interaction,
    Scoring,
    /// Samples, notes, and the menus of a page.
    Other,
}

/// A sentence, a line of a format block, or a row of a table with tabs between its cells.
/// An item of a list is a paragraph.
///
/// The text has no markup and no delimiters around its formulas, as in `n (1 <= n <= 2 * 10^5)`. Its notation is:
/// `<=`, `>=`, `<`, `>`, `=`, `!=`, `+`, `-`, `*`, `/`, `|x|`, `a_i`, `a_{i,j}`, `10^9`, `10^{-6}`, `...` for any dots,
/// `sum`, `min(a, b)`, `x in {1, 2}`, digits with no separators, `--` for a dash, and `"YES"` for quotes or code.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub section: Section,
    /// The line of the file on which it starts.
    pub line: u64,
    pub text: String,
    /// It is the first of a paragraph or of an item, or it is a whole line or row.
    pub starts_paragraph: bool,
}
