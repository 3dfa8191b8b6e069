//! The few lines of one text around a mismatch.

use super::mismatch::Position;
use super::token::{self, is_continuation, is_space};
use super::{clip_spans, read_at, visible};
use crate::model::{CompareMode, DiffLine, Side, Span};
use std::io::{self, Read, Seek};
use std::ops::Range;

const BYTES_BEFORE: u64 = 1024;
const BYTES_AFTER: u64 = 4096;
const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 16;
const MAX_COLUMNS: usize = 160;

pub struct Window {
    pub before: Vec<Line>,
    /// From the mismatch on, without the blank lines that the mode ignores.
    pub lines: Vec<Line>,
    /// The text continues after the window.
    pub truncated: bool,
}

#[derive(Default)]
pub struct Line {
    number: u64,
    text: Vec<u8>,
    /// The offset in `text` of the part that is not yet known to match.
    start: usize,
    /// The end was not read.
    pub truncated: bool,
    pub marks: Vec<Range<usize>>,
}

impl Window {
    pub fn read(mode: CompareMode, position: &Position, reader: &mut (impl Read + Seek)) -> io::Result<Self> {
        let back = position.offset.min(BYTES_BEFORE);
        let bytes = read_at(reader, position.offset - back, back + BYTES_AFTER)?;
        let more = bytes.len() as u64 == back + BYTES_AFTER;
        let at = bytes.len().min(back as usize);
        let line_start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1);

        let earlier =
            bytes[..line_start].split_inclusive(|&byte| byte == b'\n').skip(usize::from(back < position.offset));
        let earlier: Vec<_> = earlier.collect();
        let earlier = earlier.iter().rev().zip((1..position.line).rev()).take(LINES_BEFORE);
        let mut before: Vec<_> = earlier.map(|(text, number)| Line::new(mode, number, text, 0, false)).collect();
        before.reverse();

        let mut lines = Vec::new();
        for (text, number) in bytes[line_start..].split_inclusive(|&byte| byte == b'\n').zip(position.line..) {
            let start = if number == position.line { at - line_start } else { 0 };
            if lines.len() == LINES_AFTER {
                return Ok(Self { before, lines, truncated: true });
            }
            if mode != CompareMode::Tokens || token::tokens(text).next().is_some() {
                lines.push(Line::new(mode, number, text, start, more && !text.ends_with(b"\n")));
            }
        }
        let ignores_last_blank_lines = matches!(mode, CompareMode::Lines | CompareMode::WhiteDiff);
        while ignores_last_blank_lines && !more && lines.pop_if(|last| last.text == b"\n").is_some() {}
        Ok(Self { before, lines, truncated: more })
    }

    /// Whether the mismatch has something before it on its line.
    pub fn starts_mid_line(&self) -> bool {
        self.lines.first().is_some_and(|line| line.start > 0)
    }
}

impl Line {
    fn new(mode: CompareMode, number: u64, text: &[u8], start: usize, truncated: bool) -> Self {
        let mut text = text.to_vec();
        let keeps_spaces = matches!(mode, CompareMode::Exact | CompareMode::WholeLines);
        if !keeps_spaces && !truncated {
            while text.pop_if(|byte| is_space(*byte)).is_some() {}
            text.push(b'\n');
        }
        let start = if keeps_spaces { start } else { start.min(text.len() - 1) };
        Self { number, text, start, truncated, marks: Vec::new() }
    }

    pub fn rest(&self) -> &[u8] {
        &self.text[self.start..]
    }

    pub fn part(&self, range: &Range<usize>) -> &[u8] {
        &self.text[range.clone()]
    }

    /// The ranges of the tokens in `rest` and, if whitespace matters, of each whitespace byte.
    pub fn items(&self, mode: CompareMode) -> impl Iterator<Item = Range<usize>> {
        let mut at = self.start;
        let all = std::iter::from_fn(move || {
            let start = at;
            at += token::length(self.text.get(at..).filter(|rest| !rest.is_empty())?).max(1);
            Some(start..at)
        });
        all.filter(move |item| match mode {
            CompareMode::Tokens => !is_space(self.text[item.start]),
            CompareMode::TokensByLine | CompareMode::WhiteDiff => !token::is_blank(self.text[item.start]),
            CompareMode::WholeLines => !self.text[item.start..].starts_with(b"\r\n"),
            CompareMode::Lines | CompareMode::Exact => true,
        })
    }

    pub fn show(&self, side: Side) -> DiffLine {
        let mut spans: Vec<Span> = Vec::new();
        let mut push = |text: String, differs: bool| match spans.last_mut() {
            Some(last) if last.differs == differs => last.text += &text,
            _ if text.is_empty() && !differs => {}
            _ => spans.push(Span { text, differs }),
        };
        let plain = |bytes| visible(bytes).replace('\n', "");
        // Missing text gets an empty mark, so that its position stays visible when the line is clipped.
        let missing = (side != Side::Both && self.marks.is_empty() && self.start > 0).then_some(self.start..self.start);
        let line_end = if self.marks.len() == 1 { "↵" } else { "" };
        let mut done = 0;
        for mark in self.marks.iter().chain(&missing) {
            push(plain(&self.text[done..mark.start]), false);
            push(visible(self.part(mark)).replace(' ', "·").replace('\t', "→").replace('\n', line_end), true);
            done = mark.end;
        }
        push(plain(&self.text[done..]), false);
        push(if self.truncated { "…" } else { "" }.to_owned(), false);
        DiffLine { side, number: self.number, spans: clip_spans(&spans, MAX_COLUMNS) }
    }
}

/// The lengths in bytes of two tokens' common prefix and common suffix, in whole characters.
pub fn common_prefix_and_suffix(a: &[u8], b: &[u8]) -> (usize, usize) {
    let splits = |text: &[u8], at: usize| text.get(at).is_some_and(|&byte| is_continuation(byte));
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let start = (0..=start).rfind(|&at| !splits(a, at) && !splits(b, at)).unwrap_or(0);
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (start, (0..=end).rfind(|&length| !splits(a, a.len() - length)).unwrap_or(0))
}
