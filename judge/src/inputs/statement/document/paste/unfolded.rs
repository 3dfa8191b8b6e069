//! Text whose lines are being joined again, and the lines that hold one symbol of a formula.

use crate::inputs::statement::document::blocks::JOINED_LINE;
use std::iter::repeat_n;

/// A formula with more symbols than this is not recognized. The limit keeps the time linear.
pub const MAX_SYMBOLS: usize = 100;

/// It counts the line breaks that are left out, so that each sentence keeps the number of its line.
#[derive(Default)]
pub struct Unfolded {
    text: String,
    joined_lines: usize,
}

impl Unfolded {
    pub fn push(&mut self, piece: &str) {
        for part in piece.split_inclusive(". ") {
            self.text += part;
            if part.ends_with(". ") {
                self.mark_joined_lines();
            }
        }
    }

    pub fn remove_end(&mut self, end: &str) {
        self.text.truncate(self.text.strip_suffix(end).unwrap_or(&self.text).len());
    }

    pub fn skip_line_breaks(&mut self, count: usize) {
        self.joined_lines += count;
    }

    /// Goes on to the next line of the paste, which is joined to this one or starts a line of its own.
    pub fn next_line(&mut self, is_joined: bool) {
        if is_joined {
            self.skip_line_breaks(1);
        } else {
            self.mark_joined_lines();
            self.text.push('\n');
        }
    }

    /// The marks go only between sentences, where they disturb no pattern.
    fn mark_joined_lines(&mut self) {
        self.text.extend(repeat_n(JOINED_LINE, std::mem::take(&mut self.joined_lines)));
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// Whether the line is one number, name or sign.
pub fn is_symbol(line: &str) -> bool {
    let is_number = line.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.' || byte == b',');
    !line.is_empty() && (line.chars().count() == 1 || is_number || line.chars().all(char::is_alphabetic))
}

/// Whether a formula on the next line continues this one. A browser keeps the space before a formula.
pub fn awaits_formula(line: &str) -> bool {
    line.ends_with([' ', '\u{2009}', '(', '[', '“', '«', '-', '—'])
        || [" \"", " '", "(\""].iter().any(|opening| line.ends_with(opening))
}

/// Whether the line starts like a heading such as "Input", which no formula does.
pub fn is_title(line: &str) -> bool {
    line.len() > 4 && line.starts_with(char::is_uppercase) && line.contains(char::is_lowercase)
}

/// Puts back the spaces that an editor has removed from the ends of lines, where a symbol follows an unfinished sentence.
pub fn with_spaces_before_formulas(text: &str) -> String {
    if !text.contains("\n≤\n") {
        return text.to_owned();
    }
    let mut lines = text.split('\n').peekable();
    let mut spaced = String::new();
    while let Some(line) = lines.next() {
        let last_word = line.rsplit(' ').next().unwrap_or_default();
        let is_after_word = line.contains(' ') && last_word.len() > 1 && last_word.chars().all(char::is_lowercase);
        let is_unfinished = is_after_word || (line.ends_with(',') && line.len() > 1);
        spaced += line;
        if let Some(next) = lines.peek() {
            spaced += if is_unfinished && is_symbol(next) && !is_title(next) { " \n" } else { "\n" };
        }
    }
    spaced
}
