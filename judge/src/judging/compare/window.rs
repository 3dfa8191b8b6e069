//! The few lines of one text that lie around a mismatch.

use super::mismatch::Place;
use super::token::{self, is_continuation, is_space};
use super::{clip_spans, read_at, visible};
use crate::model::{CompareMode, DiffLine, Side, Span};
use std::io::{self, Read, Seek};
use std::ops::Range;

const BYTES_BEFORE: u64 = 1024;
const BYTES_AFTER: u64 = 4096;
const LINES_BEFORE: usize = 2;
const LINES_AFTER: usize = 16;
const COLUMNS: usize = 160;

pub struct Window {
    pub before: Vec<Line>,
    /// From the mismatch on, without the blank lines that the mode ignores.
    pub lines: Vec<Line>,
    /// The text goes on.
    pub cut: bool,
}

#[derive(Default)]
pub struct Line {
    number: u64,
    text: Vec<u8>,
    /// Where the part starts that is not yet known to agree.
    start: usize,
    /// The end was not read.
    pub cut: bool,
    pub marks: Vec<Range<usize>>,
}

impl Window {
    pub fn read(mode: CompareMode, place: &Place, reader: &mut (impl Read + Seek)) -> io::Result<Self> {
        let back = place.offset.min(BYTES_BEFORE);
        let bytes = read_at(reader, place.offset - back, back + BYTES_AFTER)?;
        let more = bytes.len() as u64 == back + BYTES_AFTER;
        let at = bytes.len().min(back as usize);
        let line_start = memchr::memrchr(b'\n', &bytes[..at]).map_or(0, |end| end + 1);

        let earlier = bytes[..line_start].split_inclusive(|&byte| byte == b'\n').skip(usize::from(back < place.offset));
        let earlier: Vec<_> = earlier.collect();
        let earlier = earlier.iter().rev().zip((1..place.line).rev()).take(LINES_BEFORE);
        let mut before: Vec<_> = earlier.map(|(text, number)| Line::new(mode, number, text, 0, false)).collect();
        before.reverse();

        let mut lines = Vec::new();
        for (text, number) in bytes[line_start..].split_inclusive(|&byte| byte == b'\n').zip(place.line..) {
            let start = if number == place.line { at - line_start } else { 0 };
            if lines.len() == LINES_AFTER {
                return Ok(Self { before, lines, cut: true });
            }
            if mode != CompareMode::Tokens || token::tokens(text).next().is_some() {
                lines.push(Line::new(mode, number, text, start, more && !text.ends_with(b"\n")));
            }
        }
        while mode == CompareMode::Lines && !more && lines.pop_if(|last| last.text == b"\n").is_some() {}
        Ok(Self { before, lines, cut: more })
    }

    /// Whether the mismatch has something before it on its line.
    pub fn starts_mid_line(&self) -> bool {
        self.lines.first().is_some_and(|line| line.start > 0)
    }
}

impl Line {
    fn new(mode: CompareMode, number: u64, text: &[u8], start: usize, cut: bool) -> Self {
        let mut text = text.to_vec();
        if mode != CompareMode::Exact && !cut {
            while text.pop_if(|byte| is_space(*byte)).is_some() {}
            text.push(b'\n');
        }
        let start = if mode == CompareMode::Exact { start } else { start.min(text.len() - 1) };
        Self { number, text, start, cut, marks: Vec::new() }
    }

    pub fn rest(&self) -> &[u8] {
        &self.text[self.start..]
    }

    pub fn part(&self, range: &Range<usize>) -> &[u8] {
        &self.text[range.clone()]
    }

    /// Where the tokens of `rest` are and, if whitespace counts, each byte of it.
    pub fn items(&self, mode: CompareMode) -> impl Iterator<Item = Range<usize>> {
        let mut at = self.start;
        let all = std::iter::from_fn(move || {
            let start = at;
            at += token::length(self.text.get(at..).filter(|rest| !rest.is_empty())?).max(1);
            Some(start..at)
        });
        all.filter(move |item| mode != CompareMode::Tokens || !is_space(self.text[item.start]))
    }

    pub fn show(&self, side: Side) -> DiffLine {
        let mut spans: Vec<Span> = Vec::new();
        let mut push = |text: String, differs: bool| match spans.last_mut() {
            Some(last) if last.differs == differs => last.text += &text,
            _ if text.is_empty() && !differs => {}
            _ => spans.push(Span { text, differs }),
        };
        let plain = |bytes| visible(bytes).replace('\n', "");
        // A missing part is an empty mark, which keeps its place in view.
        let missing = (side != Side::Both && self.marks.is_empty() && self.start > 0).then_some(self.start..self.start);
        let line_end = if self.marks.len() == 1 { "↵" } else { "" };
        let mut done = 0;
        for mark in self.marks.iter().chain(&missing) {
            push(plain(&self.text[done..mark.start]), false);
            push(visible(self.part(mark)).replace(' ', "·").replace('\t', "→").replace('\n', line_end), true);
            done = mark.end;
        }
        push(plain(&self.text[done..]), false);
        push(if self.cut { "…" } else { "" }.to_owned(), false);
        DiffLine { side, number: self.number, spans: clip_spans(&spans, COLUMNS) }
    }
}

/// How many whole characters' bytes two tokens share at their starts, and then at their ends.
pub fn shared_ends(a: &[u8], b: &[u8]) -> (usize, usize) {
    let splits = |text: &[u8], at: usize| text.get(at).is_some_and(|&byte| is_continuation(byte));
    let start = a.iter().zip(b).take_while(|(a, b)| a == b).count();
    let start = (0..=start).rfind(|&at| !splits(a, at) && !splits(b, at)).unwrap_or(0);
    let end = a[start..].iter().rev().zip(b[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    (start, (0..=end).rfind(|&length| !splits(a, a.len() - length)).unwrap_or(0))
}
