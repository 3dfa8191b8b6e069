//! The text of a draft.

use super::claim::Source;
use crate::inputs::parse::MAX_LINE_BYTES;
use crate::inputs::statement::Citation;

/// A longer constraint does not move the comments of the others.
const MAX_ALIGNED_WIDTH: usize = 40;
/// How much of its sentence a line cites.
const CITED_CHARACTERS: usize = 70;
const GUESS: &str = "guess";
/// The label of a remark on what the reading of a statement lacks.
pub const CHECK: &str = "check";

/// A line below `where`.
#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub comment: String,
    pub source: Source,
}

impl Line {
    pub fn new(text: String, source: Source, citations: &[Citation]) -> Self {
        let comment = match source {
            Source::Guess | Source::Layout => GUESS.into(),
            Source::Statement(index) => cite(&citations[index], CITED_CHARACTERS),
            Source::User => "from --where".into(),
            Source::Implied | Source::Validator => String::new(),
        };
        Self { text, comment, source }
    }

    /// A line with no comment.
    pub fn plain(text: String) -> Self {
        Self::new(text, Source::Implied, &[])
    }
}

/// A sentence as in `line 4: "The first line has n."`, on one line and with at most `characters` of its words.
pub fn cite(citation: &Citation, characters: usize) -> String {
    // A mark for the direction of writing could reorder the rest of a terminal's line.
    let is_direction = |character| matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let words = citation
        .words
        .split(|character: char| character.is_whitespace() || character.is_control() || is_direction(character));
    let mut words = Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ");
    if let Some((end, _)) = words.char_indices().nth(characters) {
        words.replace_range(end.., "...");
    }
    format!("line {}: \"{words}\"", citation.line)
}

/// A comment line for each of these clauses.
pub fn remarks(label: &str, clauses: &[String]) -> String {
    clauses.iter().map(|clause| format!("# {label}: {}\n", clause.replace(char::is_control, " "))).collect()
}

/// How many lines of a spec still have the mark that a draft gave its guesses and its gaps.
pub fn marked_guesses(spec: &str) -> usize {
    let is_mark = |comment: &str| comment.split(';').next() == Some(GUESS);
    let is_guess = |line: &str| line.split_once("  # ").is_some_and(|(_, comment)| is_mark(comment.trim_end()));
    spec.lines().filter(|line| is_guess(line) || line.starts_with(&format!("# {CHECK}: "))).count()
}

/// A whole spec, with its comments in one column.
pub fn spec_text(layout: String, is_loose: bool, lines: impl IntoIterator<Item = Line>) -> String {
    let loose = is_loose.then(|| Line {
        comment: "some cases have extra spaces or line ends, or lack the last".into(),
        ..Line::plain("whitespace is loose".into())
    });
    let lines: Vec<_> = loose.into_iter().chain(lines).collect();
    let width = lines.iter().map(|line| line.text.len()).filter(|&width| width <= MAX_ALIGNED_WIDTH).max().unwrap_or(0);
    let mut spec = layout + if lines.is_empty() { "" } else { "where\n" };
    for Line { text, comment, .. } in lines {
        let line = if comment.is_empty() { format!("    {text}") } else { format!("    {text:width$}  # {comment}") };
        let end = line.floor_char_boundary(MAX_LINE_BYTES.max("    ".len() + text.len()));
        spec += line[..end].trim_end();
        spec.push('\n');
    }
    spec
}
