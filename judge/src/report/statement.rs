//! A problem set as one self-contained page that prints well. The markup is in `templates/statement.html`.

use super::wording::{count, time_and_memory};
use crate::model::{Lineup, Sample, Sheet, SheetPart, show_duration, show_size};
use askama::Template;

const STYLE: &str = include_str!("../../templates/statement.css");
/// A sample with a longer line has its output below its input, and not beside it.
const HALF_WIDTH: usize = 40;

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
    text.lines().any(|line| super::screen::width(line) > HALF_WIDTH)
}

/// Consecutive lines of one side, with its mark: `<` for the interactor, `>` for the program, `-` between passes.
fn turns(lines: &[String]) -> Vec<(char, String)> {
    let mark = |line: &String| line.chars().next().unwrap_or('<');
    let text = |line: &String| line.chars().skip(1).chain(['\n']).collect::<String>();
    lines.chunk_by(|a, b| mark(a) == mark(b)).map(|turn| (mark(&turn[0]), turn.iter().map(text).collect())).collect()
}
