//! The text of a draft.

use super::claim::Source;

/// A longer constraint does not move the comments of the others.
const MAX_ALIGNED_WIDTH: usize = 40;

/// A line below `where`.
pub struct Line {
    pub text: String,
    pub comment: String,
}

impl Line {
    pub fn new(text: String, source: Source) -> Self {
        let comment = match source {
            Source::Guess => "guess",
            Source::Statement => "from the statement",
            Source::Implied | Source::Validator => "",
        };
        Self { text, comment: comment.into() }
    }
}

/// A whole spec, with its comments in one column.
pub fn spec_text(layout: String, is_loose: bool, lines: impl IntoIterator<Item = Line>) -> String {
    let loose = is_loose.then(|| Line {
        text: "whitespace is loose".into(),
        comment: "some cases have extra spaces or line ends, or lack the last".into(),
    });
    let lines: Vec<_> = loose.into_iter().chain(lines).collect();
    let width = lines.iter().map(|line| line.text.len()).filter(|&width| width <= MAX_ALIGNED_WIDTH).max().unwrap_or(0);
    let mut spec = layout + if lines.is_empty() { "" } else { "where\n" };
    for Line { text, comment } in lines {
        spec += &if comment.is_empty() { format!("    {text}\n") } else { format!("    {text:width$}  # {comment}\n") };
    }
    spec
}
