//! A problem set as one self-contained page that prints well. The markup is in `templates/statement.html`.

use super::page_words::PageWords;
use super::wording::time_and_memory;
use crate::formats::markdown::{PAGE_COLUMNS, code_html};
use crate::model::{Letterhead, Lineup, Sample, Sheet, SheetPart, show_duration, show_size};
use askama::Template;

const STYLE: &str = include_str!("../../templates/statement.css");
const LETTERHEAD_STYLE: &str = include_str!("../../templates/letterhead.css");
/// A sample with a longer line has its output below its input, and not beside it.
const HALF_WIDTH: usize = 40;
/// One side of an interaction has room for this many characters in a row.
const TURN_COLUMNS: usize = 44;

#[derive(Template)]
#[template(path = "statement.html", whitespace = "minimize")]
struct Page<'a> {
    cover: Option<&'a Lineup>,
    letterhead: &'a Letterhead,
    sheets: &'a [Sheet],
}

/// There is at least one sheet.
pub fn problem_set(cover: Option<&Lineup>, sheets: &[Sheet]) -> String {
    Page { cover, letterhead: &sheets[0].letterhead, sheets }.to_string()
}

/// Only a style sheet can write in the margin of a page, so the header and the logo are its variables.
fn letterhead_style(letterhead: &Letterhead) -> Option<String> {
    let header = letterhead.header.as_ref().map(|text| format!("--header: {};", css_string(text)));
    let logo = letterhead.logo.as_ref().map(|address| format!("--logo: url({address}); --logo-width: 40mm;"));
    let variables: Vec<_> = header.into_iter().chain(logo).collect();
    (!variables.is_empty()).then(|| format!(":root {{ {} }}\n{LETTERHEAD_STYLE}", variables.join(" ")))
}

/// Nothing in the result can end the string, or the element or the attribute that it is in.
fn css_string(text: &str) -> String {
    let escape = |c: char| match c {
        '\'' | '"' | '\\' | '<' | '&' => format!("\\{:x} ", u32::from(c)),
        _ => c.to_string(),
    };
    format!("'{}'", String::from_iter(text.chars().map(escape)))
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
