//! Finds the code blocks that are meant to be copies of samples, and compares them with the files.

use super::{Located, words_of};
use crate::model::Severity;
use pulldown_cmark::{CodeBlockKind, Event, HeadingLevel, Tag, TagEnd};
use regex::Regex;
use std::collections::HashSet;
use std::sync::LazyLock;

/// The input or the output of a sample.
pub struct SampleFile {
    pub name: String,
    pub text: String,
    pub is_input: bool,
    /// A checker may accept a text that differs from it.
    pub has_alternatives: bool,
}

pub struct CodeBlock {
    pub offset: usize,
    text: String,
    /// It is below a heading about samples.
    is_among_samples: bool,
    /// Whether the words before it call it an input, if they call it that or an output.
    is_input: Option<bool>,
}

pub fn code_blocks(events: &[Located<'_>]) -> Vec<CodeBlock> {
    static SAMPLES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?i)\b(sample|example)s?\b").unwrap());
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\A(sample |example )?(?:#?\d+:? )?(input|output)(?: #?\d+)?:?\z").unwrap());
    let (mut blocks, mut words, mut before) = (Vec::new(), String::new(), String::new());
    let mut section: Option<HeadingLevel> = None;
    for located @ (event, place) in events {
        match event {
            Event::Start(Tag::CodeBlock(kind)) => {
                before = std::mem::take(&mut words);
                if let CodeBlockKind::Fenced(info) = kind
                    && LABEL.is_match(info)
                {
                    before = info.to_string();
                }
            }
            Event::Start(Tag::Heading { .. } | Tag::Paragraph) => words.clear(),
            Event::End(TagEnd::Heading(level)) => {
                section = section.filter(|outer| outer < level).or(SAMPLES.is_match(&words).then_some(*level));
            }
            Event::End(TagEnd::CodeBlock) => {
                // Elsewhere, a block below "Input" shows the format.
                let label = LABEL.captures(before.trim()).filter(|it| section.is_some() || it.get(1).is_some());
                blocks.push(CodeBlock {
                    offset: place.start,
                    text: std::mem::take(&mut words),
                    is_among_samples: section.is_some(),
                    is_input: label.map(|it| it[2].eq_ignore_ascii_case("input")),
                });
            }
            _ => words += &words_of(std::slice::from_ref(located)),
        }
    }
    blocks
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

/// A sample's file, prepared once for all the blocks that are compared with it.
pub struct Original<'a> {
    file: &'a SampleFile,
    lines: Vec<&'a str>,
    words: HashSet<&'a str>,
}

impl<'a> Original<'a> {
    pub fn of(file: &'a SampleFile) -> Self {
        Self { file, lines: lines(&file.text), words: file.text.split_whitespace().collect() }
    }
}

impl CodeBlock {
    /// A block with no label may be an illustration. It counts as a copy only if it has most of a file's words, and is
    /// certain to be one only if it has as many lines too.
    pub fn mismatch(&self, originals: &[Original<'_>]) -> Option<(Severity, String)> {
        let candidates =
            originals.iter().filter(|it| self.is_input.is_none_or(|is_input| is_input == it.file.is_input));
        let own_lines = lines(&self.text);
        if candidates.clone().any(|original| original.lines == own_lines) {
            return None;
        }
        let own: HashSet<_> = self.text.split_whitespace().collect();
        let shared = |other: &HashSet<&str>| {
            2.0 * own.intersection(other).count() as f64 / (own.len() + other.len()).max(1) as f64
        };
        let (share, original) =
            candidates.rev().map(|it| (shared(&it.words), it)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        if self.is_input.is_none() && !(self.is_among_samples && share >= 0.5) {
            return None;
        }
        let is_certain = self.is_input.is_some() || original.lines.len() == own_lines.len();
        let line = original.lines.iter().zip(&own_lines).take_while(|(a, b)| a == b).count() + 1;
        let severity = if is_certain && !original.file.has_alternatives { Severity::Warning } else { Severity::Note };
        Some((severity, format!("has a sample that differs from {}, at line {line} of that", original.file.name)))
    }
}
