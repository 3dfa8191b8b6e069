//! Reads a Markdown statement into HTML, and finds what is wrong with it.
//!
//! `scan` finds the formulas, `parse` reads the Markdown around them, `dropped` looks for text that this has lost, and
//! `html` writes the result.

mod code;
mod constants;
mod dropped;
mod formula;
mod html;
mod image;
mod macros;
mod marks;
mod numbers;
mod parse;
mod pasted;
mod rewrite;
mod scan;
mod tex;
mod title;
mod tokens;
mod width;

pub use code::{PAGE_COLUMNS, code_html};
pub use image::{data_url, image_type};
pub use pasted::SampleFile;
pub use title::Title;

use super::paths::{self, MANIFEST_SIZE};
use crate::error::FileError;
use crate::model::{Code, Finding, Problem, Severity};
use pasted::CodeBlock;
use pulldown_cmark::{Event, Options, Tag, TextMergeWithOffset};
use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::{Path, PathBuf};

const OPTIONS: Options = Options::ENABLE_TABLES.union(Options::ENABLE_FOOTNOTES).union(Options::ENABLE_STRIKETHROUGH);
/// Each command, and what stands for it in the HTML until that is split.
const COMMANDS: [(&str, &str); 2] = [("{{nextsample}}", "<!--next-->"), ("{{remainingsamples}}", "<!--rest-->")];
/// A statement gets at most this many findings with one code and severity.
const MAX_FINDINGS: usize = 100;

/// An event, with its place in the text.
type Located<'a> = (Event<'a>, Range<usize>);

pub struct Document<'a> {
    problem: &'a Problem,
    path: &'a Path,
    /// With the constants filled in.
    text: String,
    line_ends: Vec<usize>,
    /// Where the value of each constant is in the text, without its sign.
    constant_places: Vec<Range<usize>>,
    /// Each is a place in the text, and what `body` has there instead.
    edits: Vec<(Range<usize>, String)>,
    html: String,
    image_bytes: u64,
    blocks: Vec<CodeBlock>,
    sample_commands: Vec<(usize, bool)>,
    finding_counts: HashMap<(Code, Severity), usize>,
    pub title: Option<Title>,
    /// The file of each image, by its address as it is written.
    pub images: BTreeMap<String, PathBuf>,
    pub findings: Vec<Finding>,
}

pub enum Part<'a> {
    Html(&'a str),
    NextSample,
    RemainingSamples,
}

impl<'a> Document<'a> {
    pub fn read(problem: &'a Problem, path: &'a Path) -> Result<Self, FileError> {
        let mut document = Self {
            problem,
            path,
            text: String::new(),
            line_ends: Vec::new(),
            constant_places: Vec::new(),
            edits: Vec::new(),
            html: String::new(),
            image_bytes: 0,
            blocks: Vec::new(),
            sample_commands: Vec::new(),
            finding_counts: HashMap::new(),
            title: None,
            images: BTreeMap::new(),
            findings: Vec::new(),
        };
        document.set_text(paths::read_text(path, MANIFEST_SIZE)?);
        document.fill_in_constants()?;
        document.render();
        document.findings.sort_by_key(|finding| finding.line);
        document.edits.sort_by_key(|(place, _)| place.start);
        Ok(document)
    }

    /// Whether anything follows the title.
    pub fn has_text(&self) -> bool {
        !self.text[self.title_end()..].trim().is_empty()
    }

    fn title_end(&self) -> usize {
        self.title.as_ref().map_or(0, |title| title.end)
    }

    /// The Markdown for a package: with the constants filled in, and spelled so that other tools read it the same way.
    /// It has the title only if the problem's settings have none.
    pub fn body(&self) -> String {
        let mut body = String::new();
        let mut done = if self.problem.metadata.titles.is_empty() { 0 } else { self.title_end() };
        for (place, replacement) in &self.edits {
            if place.start >= done {
                body.extend([&self.text[done..place.start], replacement]);
                done = place.end;
            }
        }
        (body + &self.text[done..]).trim_start_matches('\n').to_owned()
    }

    /// It ends with the samples that it has not placed.
    pub fn parts(&self) -> Vec<Part<'_>> {
        let mut pieces = self.html.split("<!--");
        let mut parts = Vec::from_iter(pieces.next().map(Part::Html));
        for (command, html) in pieces.filter_map(|piece| piece.split_once("-->")) {
            parts.extend([if command == "next" { Part::NextSample } else { Part::RemainingSamples }, Part::Html(html)]);
        }
        parts.push(Part::RemainingSamples);
        parts
    }

    /// `files` are those of the problem's `count` samples that a statement may copy.
    pub fn check_samples(&mut self, count: usize, files: &[SampleFile]) {
        let mut left = count;
        for (offset, takes_all) in self.sample_commands.clone() {
            if left == 0 && !takes_all {
                let finding = self.finding(Code::SampleMismatch, offset, "`{{nextsample}}` has no sample left to show");
                self.report(finding.with_help("remove it, or add a sample"));
            }
            left = if takes_all { 0 } else { left.saturating_sub(1) };
        }
        let originals: Vec<_> = files.iter().map(pasted::Original::of).collect();
        for block in std::mem::take(&mut self.blocks) {
            if let Some((severity, message)) = block.mismatch(&originals) {
                self.report(self.finding(Code::SampleMismatch, block.offset, message).with_severity(severity));
            }
        }
    }

    fn render(&mut self) {
        let text = self.text.clone();
        let scan::Found { formulas, unclosed } = scan::formulas(&text, OPTIONS);
        unclosed.into_iter().for_each(|offset| self.report_unclosed(offset));
        let masked = parse::masked(&text, &formulas);
        let events: Vec<_> = TextMergeWithOffset::new(self.events(&text, &masked, &formulas).into_iter()).collect();
        self.check_for_dropped_text(&masked, &events, &formulas);
        self.blocks = pasted::code_blocks(&events);

        let is_table = |(event, _): &&Located<'_>| matches!(event, Event::Start(Tag::Table(_)));
        let tables: Vec<_> = events.iter().filter(is_table).map(|(_, place)| place).collect();
        let is_in_table = |offset: usize| {
            tables.get(tables.partition_point(|table| table.end <= offset)).is_some_and(|it| it.contains(&offset))
        };
        let rendered = self.render_formulas(&formulas, is_in_table);

        let mut body = &events[..];
        self.title = title::take(&mut body, self.problem, &rendered);
        self.html = self.html_of(body, &rendered);
    }

    fn set_text(&mut self, text: String) {
        (self.line_ends, self.text) = (memchr::memchr_iter(b'\n', text.as_bytes()).collect(), text);
    }

    fn line_at(&self, offset: usize) -> u64 {
        self.line_ends.partition_point(|&end| end < offset) as u64 + 1
    }

    fn finding(&self, code: Code, offset: usize, message: impl Into<String>) -> Finding {
        self.problem.finding(code, self.path, message).at_line(Some(self.line_at(offset)))
    }

    fn has_room_for(&self, finding: &Finding) -> bool {
        self.finding_counts.get(&(finding.code.clone(), finding.severity)).is_none_or(|count| *count < MAX_FINDINGS)
    }

    fn report(&mut self, mut finding: Finding) {
        if !self.has_room_for(&finding) {
            return;
        }
        *self.finding_counts.entry((finding.code.clone(), finding.severity)).or_default() += 1;
        if !self.has_room_for(&finding) {
            finding.message += "; further faults of this kind are not listed";
        }
        self.findings.push(finding);
    }
}

/// The text of these events without their markup. A formula is its TeX.
fn words_of(events: &[Located<'_>]) -> String {
    let words = events.iter().map(|(event, _)| match event {
        Event::Text(it) | Event::Code(it) | Event::Html(it) | Event::InlineHtml(it) | Event::InlineMath(it) => it,
        Event::SoftBreak | Event::HardBreak => " ",
        _ => "",
    });
    words.collect()
}

fn escaped(text: &str) -> String {
    let Ok(safe) = askama::filters::escape(text, askama::filters::Html);
    safe.to_string()
}

/// What stands for a formula or an image that has a finding.
fn broken(text: &str) -> String {
    format!("<code class=\"broken\">{}</code>", escaped(text))
}
