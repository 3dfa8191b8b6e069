//! Samples and code blocks as HTML, with a mark wherever a line is too long for the page and goes on in the next row.

use super::escaped;
use unicode_width::UnicodeWidthChar;

/// How many characters fit across the printed page beside that mark, as `templates/statement.css` sets them.
pub const PAGE_COLUMNS: usize = 84;
const TAB_COLUMNS: usize = 8;
/// The style sheet draws the mark and ends the row, so that a copy from the page has the line as it is in the file.
const WRAP: &str = "<span class=\"wrap\"></span>";

pub fn code_html(text: &str, columns: usize) -> String {
    let mut html = String::new();
    for line in text.split_inclusive('\n') {
        let mut rest = line;
        while let Some(length) = row_length(rest, columns) {
            html.extend([&escaped(&rest[..length]), WRAP]);
            rest = &rest[length..];
        }
        html += &escaped(rest);
    }
    html
}

/// The length in bytes of the first row of a line that does not fit. The row ends after a space if it has one.
fn row_length(line: &str, columns: usize) -> Option<usize> {
    let (mut width, mut after_space) = (0, None);
    for (at, c) in line.trim_end_matches('\n').char_indices() {
        width += if c == '\t' { TAB_COLUMNS - width % TAB_COLUMNS } else { c.width().unwrap_or(0) };
        if width > columns && at > 0 {
            return Some(after_space.unwrap_or(at));
        }
        if c == ' ' || c == '\t' {
            after_space = Some(at + 1);
        }
    }
    None
}
