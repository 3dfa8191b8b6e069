//! Recognizes the sentences that list subtasks. They may be under the heading of the constraints.

use super::document::{Document, Sentence};
use super::matching::joined_regex;
use regex::Regex;

pub const POINTS: &str = r"(\d{1,9}(?:\.\d{1,9})?)\s*(?:points?\b|pts?\b|marks?\b)";

/// The start of an item that describes a subtask. It captures the label, if there is one.
pub fn item_lead() -> &'static Regex {
    const LABELLED: &str = r#"\b(?:subtask|(?:test )?group|test set) #?"?([\w-]+)"?\s*(?:[(\[:,]|--?)"#;
    joined_regex!(format!(r"(?i){LABELLED}|^(?:\d+\. )?[(\[]{POINTS}[)\]]|^{POINTS}:"))
}

pub enum Column {
    Label,
    Points,
    Constraints,
    /// Any other heading. It may be a name whose bounds are in the cells, as `n` is above `<= 100`.
    Other(String),
}

pub fn other_sentences(document: &Document) -> Vec<&Sentence> {
    let (mut is_in_table, mut is_in_item) = (false, false);
    let is_outside = |sentence: &&Sentence| {
        is_in_table = sentence.text.contains('\t') && (is_in_table || columns(sentence).is_some());
        let starts_item = item_lead().find(&sentence.text).is_some_and(|lead| lead.start() == 0);
        is_in_item = starts_item || (is_in_item && !sentence.starts_paragraph);
        !is_in_table && !is_in_item
    };
    document.sentences.iter().filter(is_outside).collect()
}

/// The columns of a scoring table, if this is its heading.
pub fn columns(heading: &Sentence) -> Option<Vec<Column>> {
    let column = |cell: &str| {
        let lower = cell.to_lowercase();
        let has = |words: &[&str]| lower.split([' ', '.']).any(|word| words.contains(&word.trim_end_matches('s')));
        if has(&["point", "score", "mark", "pt"]) {
            Column::Points
        } else if has(&["constraint", "limit", "restriction", "condition", "bound", "description"]) {
            Column::Constraints
        } else if has(&["subtask", "group", "set", "name", "no", "#"]) && !has(&["required", "depend", "necessary"]) {
            Column::Label
        } else {
            Column::Other(cell.trim().to_owned())
        }
    };
    let columns: Vec<_> = heading.text.split('\t').map(column).collect();
    let points = columns.iter().filter(|column| matches!(column, Column::Points)).count();
    let describes_subtasks = columns.iter().any(|column| matches!(column, Column::Label | Column::Constraints));
    (points == 1 && describes_subtasks && !heading.text.contains(|c: char| c.is_ascii_digit())).then_some(columns)
}
