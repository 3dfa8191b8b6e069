//! Reads a Markdown statement into HTML, and finds what is wrong with it.

mod formula;
mod image;
mod pasted;

pub use pasted::SampleFile;

use super::paths::{self, MANIFEST_SIZE};
use crate::error::FileError;
use crate::model::{Code, Finding, Problem, Severity, nearest};
use formula::{as_tex, takes_argument};
use pasted::CodeBlock;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd, TextMergeWithOffset};
use regex::{Captures, Regex};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Each command, and what stands for it in the HTML until that is split.
const COMMANDS: [(&str, &str); 2] = [("{{nextsample}}", "<!--next-->"), ("{{remainingsamples}}", "<!--rest-->")];
/// All other HTML is shown as text. None of these can change what follows its paragraph.
const ALLOWED_TAGS: [&str; 7] = ["<br>", "<br/>", "<br />", "<sub>", "</sub>", "<sup>", "</sup>"];
/// How many unknown constants are reported.
const MAX_UNKNOWN: usize = 100;

pub struct Document<'a> {
    problem: &'a Problem,
    path: &'a Path,
    /// With the constants filled in.
    text: String,
    line_ends: Vec<usize>,
    /// The heading that it starts with, and where that ends.
    title: Option<(String, usize)>,
    html: String,
    image_bytes: u64,
    blocks: Vec<CodeBlock>,
    sample_commands: Vec<(usize, bool)>,
    /// Each as it is written, with its file.
    pub images: Vec<(String, PathBuf)>,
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
            title: None,
            html: String::new(),
            image_bytes: 0,
            blocks: Vec::new(),
            sample_commands: Vec::new(),
            images: Vec::new(),
            findings: Vec::new(),
        };
        document.set_text(formula::without_bars_in_tables(&paths::read_text(path, MANIFEST_SIZE)?));
        document.fill_in_constants()?;
        document.render();
        document.findings.sort_by_key(|finding| finding.line);
        Ok(document)
    }

    pub fn title(&self) -> Option<&str> {
        self.title.as_ref().map(|(title, _)| title.as_str())
    }

    /// The Markdown after the title, with the constants filled in.
    pub fn body(&self) -> &str {
        self.text[self.title.as_ref().map_or(0, |(_, end)| *end)..].trim_start_matches('\n')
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
                self.findings.push(finding.with_help("remove it, or add a sample"));
            }
            left = if takes_all { 0 } else { left.saturating_sub(1) };
        }
        for block in &self.blocks {
            if let Some((severity, message)) = block.mismatch(files) {
                self.findings.push(self.finding(Code::SampleMismatch, block.offset, message).with_severity(severity));
            }
        }
    }

    fn finding(&self, code: Code, offset: usize, message: impl Into<String>) -> Finding {
        let line = self.line_ends.partition_point(|&end| end < offset) as u64 + 1;
        self.problem.finding(code, self.path, message).at_line(Some(line))
    }

    fn set_text(&mut self, text: String) {
        (self.line_ends, self.text) = (memchr::memchr_iter(b'\n', text.as_bytes()).collect(), text);
    }

    fn fill_in_constants(&mut self) -> Result<(), FileError> {
        static NAMES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{([a-zA-Z_][\w.]*)\}\}").unwrap());
        let constants = &self.problem.programs.constants;
        let mut length = self.text.len();
        for found in NAMES.captures_iter(&self.text) {
            let (name, offset) = (&found[1], found.get_match().start());
            length += constants.get(name).map_or(0, String::len);
            // As in `x^{{n}}`.
            let is_tex = name.len() == 1 && takes_argument(&self.text[..offset]);
            let is_command = COMMANDS.iter().any(|(command, _)| *command == &found[0]);
            if constants.contains_key(name) || is_tex || is_command || self.findings.len() >= MAX_UNKNOWN {
                continue;
            }
            let finding = self.finding(Code::UnknownConstant, offset, format!("there is no constant `{name}`"));
            let known: Vec<_> =
                constants.keys().map(String::as_str).chain(["nextsample", "remainingsamples"]).collect();
            self.findings.push(match nearest(name, &known) {
                Some(near) => finding.with_help(format!("did you mean `{near}`?")),
                None => finding,
            });
        }
        if length as u64 > 2 * MANIFEST_SIZE {
            return Err(FileError::new(self.path, "is too large after its constants are substituted"));
        }
        let formulas = formula::places(&self.text);
        let value = |found: &Captures| {
            let offset = found.get_match().start();
            let next = formulas.get(formulas.partition_point(|place| place.end <= offset));
            match constants.get(&found[1]) {
                Some(value) if next.is_some_and(|it| it.contains(&offset)) => as_tex(value, &self.text[..offset]),
                value => value.cloned().unwrap_or_else(|| found[0].to_owned()),
            }
        };
        self.set_text(NAMES.replace_all(&self.text, value).into_owned());
        Ok(())
    }

    fn render(&mut self) {
        let options =
            Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_MATH;
        let text = self.text.clone();
        let mut events: Vec<_> = TextMergeWithOffset::new(Parser::new_ext(&text, options).into_offset_iter()).collect();
        self.blocks = pasted::code_blocks(&events);
        if let Some((Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }), place)) = events.first().cloned() {
            let length = events.iter().take_while(|(_, inner)| inner.start < place.end).count();
            self.title = Some((events.drain(..length).filter_map(|(event, _)| words_of(&event)).collect(), place.end));
        }
        let (mut safe, mut events) = (Vec::new(), events.into_iter());
        while let Some((event, place)) = events.next() {
            // The text up to the end of this element, for one that is replaced as a whole.
            let mut content = |end: TagEnd| -> String {
                let inside = events.by_ref().take_while(|(inner, at)| *inner != Event::End(end) || *at != place);
                inside.filter_map(|(inner, _)| words_of(&inner)).collect()
            };
            match event {
                Event::Start(Tag::CodeBlock(_)) => {
                    let (start, code) = (Tag::CodeBlock(CodeBlockKind::Indented), content(TagEnd::CodeBlock));
                    safe.extend([Event::Start(start), Event::Text(code.into()), Event::End(TagEnd::CodeBlock)]);
                }
                Event::Start(Tag::HtmlBlock) => {
                    safe.extend(self.html(&content(TagEnd::HtmlBlock), place.start, Some(Tag::Paragraph)));
                }
                Event::Start(Tag::Image { dest_url, .. }) => {
                    safe.push(Event::Html(self.image(&dest_url, &content(TagEnd::Image), place.start).into()));
                }
                other => safe.extend(self.inline(other, place)),
            }
        }
        pulldown_cmark::html::push_html(&mut self.html, safe.into_iter());
    }

    fn inline<'e>(&mut self, event: Event<'e>, place: Range<usize>) -> Vec<Event<'e>> {
        // Several statements share a page.
        let footnote = |name: &str| format!("{}-{name}", self.problem.name).into();
        vec![match event {
            Event::Text(text) => return self.prose(&text, place),
            Event::InlineHtml(html) => return self.html(&html, place.start, None),
            Event::InlineMath(tex) => Event::InlineHtml(self.formula(&tex, false, place.start).into()),
            Event::DisplayMath(tex) => Event::InlineHtml(self.formula(&tex, true, place.start).into()),
            Event::FootnoteReference(name) => Event::FootnoteReference(footnote(&name)),
            Event::Start(Tag::FootnoteDefinition(name)) => Event::Start(Tag::FootnoteDefinition(footnote(&name))),
            // The page stands alone, so a link to a file would lead nowhere.
            Event::Start(Tag::Link { dest_url, .. })
                if !["http://", "https://"].iter().any(|it| dest_url.starts_with(it)) =>
            {
                Event::InlineHtml("<a>".into())
            }
            other => other,
        }]
    }

    fn prose(&mut self, text: &str, place: Range<usize>) -> Vec<Event<'static>> {
        self.check_dollars(place.clone());
        let mut html = self.with_grouped_digits(&escaped(text));
        for (command, mark) in COMMANDS {
            let offsets = self.text[place.clone()].match_indices(command).map(|(at, _)| place.start + at);
            self.sample_commands.extend(offsets.map(|offset| (offset, command != COMMANDS[0].0)));
            html = html.replace(command, mark);
        }
        vec![Event::InlineHtml(html.into())]
    }

    /// Zeros are hard to count, so a constant such as 200000 is shown as 200 000.
    fn with_grouped_digits(&self, html: &str) -> String {
        static ROUND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\b[1-9][0-9]+000\b").unwrap());
        let grouped = |found: &Captures| match self.problem.programs.constants.values().any(|it| *it == found[0]) {
            true => Vec::from_iter(found[0].as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join("\u{202f}"),
            false => found[0].to_owned(),
        };
        ROUND.replace_all(html, grouped).into_owned()
    }

    fn html(&mut self, html: &str, offset: usize, around: Option<Tag<'static>>) -> Vec<Event<'static>> {
        let html = html.trim();
        if html.starts_with("<!--") && html.find("-->") == Some(html.len() - 3) {
            return Vec::new();
        } else if ALLOWED_TAGS.contains(&html) {
            return vec![Event::InlineHtml(html.to_owned().into())];
        } else if around.is_some() || html.starts_with("</") || html.starts_with("<img") {
            let finding = self.finding(Code::NotRendered, offset, "has HTML, which `judge statement` shows as text");
            self.findings.push(finding.with_severity(Severity::Note).with_help("write it in Markdown"));
        }
        let end = around.as_ref().map(|tag| Event::End(tag.to_end()));
        around.map(Event::Start).into_iter().chain([Event::Text(html.to_owned().into())]).chain(end).collect()
    }
}

fn words_of(event: &Event<'_>) -> Option<String> {
    match event {
        Event::Text(it) | Event::Code(it) | Event::Html(it) | Event::InlineHtml(it) | Event::InlineMath(it) => {
            Some(it.to_string())
        }
        Event::SoftBreak => Some(" ".into()),
        _ => None,
    }
}

fn escaped(text: &str) -> String {
    let Ok(safe) = askama::filters::escape(text, askama::filters::Html);
    safe.to_string()
}

/// What stands for a formula or an image that has a finding.
fn broken(text: &str) -> String {
    format!("<code class=\"broken\">{}</code>", escaped(text))
}
