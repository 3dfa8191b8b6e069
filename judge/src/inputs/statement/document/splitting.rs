//! Cuts a passage into sentences.

use super::blocks::{Kind, NEXT_CELL};
use super::formula::NEXT_LINE;
use super::notation::Passage;
use super::quotes::{CLOSE, OPEN};
use super::rewriting::{leading, trailing};
use super::sentence::{Section, Sentence};
use std::ops::Range;

const ABBREVIATIONS: [&str; 12] = ["cf", "vs", "resp", "approx", "Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Fig", "ie"];

pub fn sentences(passage: &Passage, section: Section) -> Vec<Sentence> {
    let mut sentences = Vec::new();
    let mut line = passage.line;
    for paragraph in passage.text.split(NEXT_LINE) {
        let mut ends = if passage.kind == Kind::Paragraph { sentence_ends(paragraph) } else { Vec::new() };
        ends.push(paragraph.len());
        let mut start = 0;
        for end in ends {
            let piece = &paragraph[start..end];
            let text = finished(piece);
            if !text.is_empty() {
                let line = line + count_newlines(leading(piece, char::is_whitespace));
                sentences.push(Sentence { section, line, text, starts_paragraph: start == 0 });
            }
            line += count_newlines(piece);
            start = end;
        }
    }
    sentences
}

fn count_newlines(text: &str) -> u64 {
    text.matches('\n').count() as u64
}

fn finished(piece: &str) -> String {
    let on_one_line = |cell: &str| cell.split_whitespace().collect::<Vec<_>>().join(" ").replace([OPEN, CLOSE], "\"");
    let cells: Vec<String> = piece.split(NEXT_CELL).map(on_one_line).collect();
    cells.join("\t").trim_end().to_owned()
}

/// The offsets just after each sentence that another follows.
fn sentence_ends(text: &str) -> Vec<usize> {
    let mut enclosed = enclosed_ranges(text).into_iter().peekable();
    let mut ends = Vec::new();
    for (offset, symbol) in text.match_indices(['.', '!', '?', ')', CLOSE]) {
        while enclosed.next_if(|range| range.end <= offset).is_some() {}
        let is_enclosed = enclosed.peek().is_some_and(|range| range.start < offset);
        let end = offset + symbol.len();
        if !is_enclosed
            && text[end..].starts_with(char::is_whitespace)
            && ends_sentence(&text[..offset], symbol, text[end..].trim_start())
        {
            ends.push(end);
        }
    }
    ends
}

fn ends_sentence(before: &str, symbol: &str, after: &str) -> bool {
    let word = trailing(before, char::is_alphabetic);
    let is_before_capital = after.starts_with(char::is_uppercase);
    match symbol {
        "." => {
            let before_word = before[..before.len() - word.len()].trim_end();
            // These are "i.e." and "e.g.", with or without a space inside.
            let is_latin = matches!(word, "e" | "g")
                && ["i.", "I.", "e.", "E."].iter().any(|start| {
                    before_word.strip_suffix(start).is_some_and(|before| !before.ends_with(char::is_alphanumeric))
                });
            let starts_latin = matches!(word, "i" | "e") && (after.starts_with("e.") || after.starts_with("g."));
            let is_item_number = before.len() <= 2 && before.bytes().all(|byte| byte.is_ascii_digit());
            let is_abbreviation = ABBREVIATIONS.contains(&word) || (word == "etc" && !is_before_capital);
            !(before.ends_with('.') || is_latin || starts_latin || is_item_number || is_abbreviation)
        }
        "?" => is_before_capital,
        // After a single letter it is a factorial.
        "!" => is_before_capital && word.len() > 1,
        // The full stop is inside the parentheses or the quotation.
        _ => {
            is_before_capital && before.strip_suffix('.').is_some_and(|before| before.ends_with(char::is_alphanumeric))
        }
    }
}

/// From each outermost opening parenthesis or quotation mark to its partner. One with no partner encloses nothing.
fn enclosed_ranges(text: &str) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut openings = Vec::new();
    let mut is_quoted = false;
    for (offset, symbol) in text.char_indices() {
        let is_bracket = !is_quoted;
        is_quoted = symbol == OPEN || (is_quoted && symbol != CLOSE);
        if symbol == OPEN || (is_bracket && matches!(symbol, '(' | '[')) {
            openings.push(offset);
        } else if (symbol == CLOSE || (is_bracket && matches!(symbol, ')' | ']')))
            && let Some(start) = openings.pop()
        {
            while ranges.pop_if(|inner| inner.start > start).is_some() {}
            ranges.push(start..offset);
        }
    }
    ranges
}
