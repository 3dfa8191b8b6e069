//! The subtasks that a statement lists, in a table or as items such as "Subtask 1 (30 points): n <= 10".

use super::document::{Document, Section, Sentence};
use super::grammar::{Fact, constraints_in};
use super::matching::joined_regex;
use super::passage::Citation;
use super::subtasks::{Column, POINTS, columns, item_lead};
use crate::inputs::spec::Spec;
use regex::regex;

/// A longer list is not read.
const MAX_ROWS: usize = 100;
const RELATIONS: [char; 3] = ['<', '>', '='];

/// One subtask, as the statement has it.
#[derive(Clone, Debug)]
pub struct Row {
    pub citation: Citation,
    /// Its name or number, in lower case. It is empty if the list has none.
    pub label: String,
    pub points: f64,
    /// The texts that restrict its inputs.
    cells: Vec<String>,
    /// It is in a table, so no later paragraph adds to it.
    is_in_table: bool,
}

/// What a row says about the values of one spec.
pub struct RowReading {
    pub facts: Vec<Fact>,
    /// The row certainly restricts the input in no other way.
    pub is_complete: bool,
}

/// The rows that are worth points. There are none if a part of the list cannot be read, since the rest would mislead.
pub fn scoring_rows(document: &Document) -> Vec<Row> {
    let is_wanted = |sentence: &&Sentence| matches!(sentence.section, Section::Scoring | Section::Constraints);
    let sentences: Vec<_> = document.sentences.iter().filter(is_wanted).collect();
    let rows = if sentences.iter().any(|sentence| columns(sentence).is_some()) {
        table_rows(&sentences)
    } else {
        list_rows(&sentences)
    };
    let mut rows = rows.filter(|rows| rows.len() <= MAX_ROWS).unwrap_or_default();
    rows.retain(|row| row.points > 0.0);
    rows
}

fn table_rows(sentences: &[&Sentence]) -> Option<Vec<Row>> {
    let start = sentences.iter().position(|sentence| columns(sentence).is_some())?;
    let (columns, below) = (columns(sentences[start])?, &sentences[start + 1..]);
    let is_total =
        |row: &&&Sentence| row.text.to_lowercase().split('\t').any(|cell| cell.trim_end_matches(':') == "total");
    let rows = below.iter().filter(|sentence| sentence.text.contains('\t')).filter(|row| !is_total(row));
    rows.map(|row| table_row(row, &columns)).collect()
}

fn table_row(sentence: &Sentence, columns: &[Column]) -> Option<Row> {
    let points_cell = joined_regex!(format!(r"(?i)^(?:{POINTS}|([\d.]{{1,19}}))$"));
    let texts: Vec<_> = sentence.text.split('\t').map(str::trim).collect();
    if texts.len() > columns.len() {
        return None;
    }
    let (mut label, mut points, mut cells) = (None, None, Vec::new());
    for (column, text) in columns.iter().zip(&texts) {
        match column {
            Column::Label => label = label.or(Some(label_of(text))),
            Column::Points => {
                points = points_cell.captures(text)?.iter().skip(1).flatten().next()?.as_str().parse().ok()
            }
            Column::Other(name) if text.starts_with(RELATIONS) => cells.push(format!("{name} {text}")),
            Column::Constraints | Column::Other(_) => cells.push((*text).to_owned()),
        }
    }
    let citation = Citation { line: sentence.line, words: texts.join(" | ") };
    Some(Row { citation, label: label.unwrap_or_default(), points: points?, cells, is_in_table: true })
}

/// "Subtask 2" and "2." are both `2`.
fn label_of(text: &str) -> String {
    let lower = text.to_lowercase();
    let bare = ["subtask ", "test group ", "group ", "test set "].iter().find_map(|word| lower.strip_prefix(word));
    bare.unwrap_or(&lower).trim_matches(['#', '.', ':', '"', ' ']).to_owned()
}

fn list_rows(sentences: &[&Sentence]) -> Option<Vec<Row>> {
    let mut items: Vec<(Citation, String)> = Vec::new();
    let mut is_in_item = false;
    for sentence in sentences {
        let leads: Vec<_> = item_lead().captures_iter(&sentence.text).collect();
        let starts: Vec<_> = leads.iter().map(|lead| lead.get_match().start()).collect();
        if starts.first() != Some(&0) {
            is_in_item &= !sentence.starts_paragraph;
            if let Some((citation, _)) = items.last_mut().filter(|_| is_in_item) {
                citation.words += &format!(" {}", sentence.text);
            }
            continue;
        }
        is_in_item = true;
        // Lines with no blank line between them are one paragraph, and may be one sentence.
        let ends = starts.iter().skip(1).copied().chain([sentence.text.len()]);
        for ((lead, &start), end) in leads.iter().zip(&starts).zip(ends) {
            let citation = Citation { line: sentence.line, words: sentence.text[start..end].trim().to_owned() };
            items.push((citation, lead.get(1).map(|label| label_of(label.as_str())).unwrap_or_default()));
        }
    }
    items.into_iter().map(|(citation, label)| list_row(citation, label)).collect()
}

fn list_row(citation: Citation, label: String) -> Option<Row> {
    let worth = joined_regex!(format!(r"(?i)[(\[]?(?:worth )?{POINTS}[)\]]?"));
    let head = regex!(r#"(?i)^(?:(?:subtask|(?:test )?group|test set) #?"?[\w-]+"?|\d+\. )?[\s:,.]*(?:--? )?"#);
    let points = worth.captures(&citation.words)?[1].parse().ok()?;
    let without_points = worth.replace(&citation.words, "");
    let cells = vec![head.replace(&without_points, "").trim_end_matches([' ', ',', '.']).to_owned()];
    Some(Row { citation, label, points, cells, is_in_table: false })
}

impl Row {
    /// `general` is what the rest of the statement says.
    pub fn read(&self, spec: &Spec, general: &[Fact]) -> RowReading {
        let nothing = regex!(
            r"(?i)^(?:none|(?:there are )?no (?:further|additional|extra|other) (?:constraint|restriction|limit)s?)\.?$"
        );
        let read = |text: &str| constraints_in(text, spec).filter(|_| !has_namesake(text, spec, general));
        let mut reading = RowReading { facts: Vec::new(), is_complete: !self.cells.is_empty() };
        for cell in self.cells.iter().filter(|cell| !nothing.is_match(cell)) {
            reading.is_complete &= self.is_in_table;
            let whole = read(cell).map(|constraints| vec![(cell.as_str(), Some(constraints))]);
            let parts = whole.unwrap_or_else(|| clauses(cell).map(|part| (part, read(part))).collect());
            reading.is_complete &= !parts.is_empty();
            for (part, constraints) in parts {
                let is_explicit = part.contains(RELATIONS);
                reading.is_complete &= is_explicit && constraints.is_some();
                let fact = |constraint| Fact { constraint, citation: self.citation.clone(), is_explicit };
                reading.facts.extend(constraints.into_iter().flatten().map(fact));
            }
        }
        reading
    }
}

/// Whether a text has a name such as `B`, although the statement's formulas call the spec's value `b`.
fn has_namesake(text: &str, spec: &Spec, general: &[Fact]) -> bool {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| !c.is_alphanumeric())
    }
    let formulas = || general.iter().filter(|fact| fact.is_explicit).flat_map(|fact| words(&fact.citation.words));
    let mut others = words(text).filter(|word| spec.find(word).is_none());
    others.any(|word| formulas().any(|name| name.eq_ignore_ascii_case(word) && spec.find(name).is_some()))
}

/// The parts of a text that hold each on its own. There are none if a word makes one part depend on another.
fn clauses(text: &str) -> impl Iterator<Item = &str> {
    let boundary = regex!(r",? and |; |\b\. ");
    let dependence =
        regex!(r"(?i)\b(?:or|if|when|whenever|where|unless|except|either|for|with|that|between|of|in|not)\b");
    let are_independent = !dependence.is_match(text);
    boundary.split(text).filter(move |part| are_independent && !part.trim().is_empty())
}
