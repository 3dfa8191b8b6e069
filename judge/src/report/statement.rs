//! A problem set as one self-contained page that prints well. The markup is in `templates/statement.html`.

use super::wording::{count, time_and_memory};
use crate::formats::markdown::{PAGE_COLUMNS, code_html};
use crate::model::{Lineup, Sample, Sheet, SheetPart, show_duration, show_size};
use askama::Template;

const STYLE: &str = include_str!("../../templates/statement.css");
/// A sample with a longer line has its output below its input, and not beside it.
const HALF_WIDTH: usize = 40;
/// One side of an interaction has room for this many characters in a row.
const TURN_COLUMNS: usize = 44;

#[derive(Template)]
#[template(path = "statement.html", whitespace = "minimize")]
struct Page<'a> {
    cover: Option<&'a Lineup>,
    sheets: &'a [Sheet],
}

/// There is at least one sheet.
pub fn problem_set(cover: Option<&Lineup>, sheets: &[Sheet]) -> String {
    Page { cover, sheets }.to_string()
}

fn is_wide(text: &str) -> bool {
    code_html(text, HALF_WIDTH) != code_html(text, usize::MAX)
}

fn sample_html(text: &str) -> String {
    code_html(text, PAGE_COLUMNS)
}

/// Each run of lines from one side as HTML, with its mark: `<` for the interactor, `>` for the program, and `-`
/// between passes.
fn turns(lines: &[String]) -> Vec<(char, String)> {
    let mark = |line: &String| match line.trim_end() {
        "---" => '-',
        line if line.starts_with('>') => '>',
        _ => '<',
    };
    let html = |line: &String| code_html(line.strip_prefix(['<', '>']).unwrap_or(line), TURN_COLUMNS) + "\n";
    lines.chunk_by(|a, b| mark(a) == mark(b)).map(|turn| (mark(&turn[0]), turn.iter().map(html).collect())).collect()
}
