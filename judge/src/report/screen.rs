//! All terminal output goes through here, where every piece of text is escaped.

use super::mark::{Credit, Mark};
use super::wording::sender;
use crate::judging::compare::{clip, clip_spans, visible};
use crate::model::{Diff, DiffLine, Excerpt, Side, Span, Verdict};
use anstyle::{AnsiColor, Style};
use std::io::{self, BufWriter, Write};
use unicode_width::UnicodeWidthStr;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const RED: Style = AnsiColor::Red.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();
pub const BLUE: Style = AnsiColor::Blue.on_default();
pub const CYAN: Style = AnsiColor::Cyan.on_default();

const PIPE_WIDTH: usize = 120;
const NARROWEST: usize = 40;

pub fn colour(mark: impl Into<Mark>) -> Style {
    let Mark { verdict, credit } = mark.into();
    match verdict {
        Verdict::Accepted if credit == Credit::Partial => YELLOW,
        Verdict::Accepted if credit == Credit::Scored => CYAN,
        Verdict::Accepted => GREEN,
        Verdict::WrongAnswer | Verdict::CompileError => RED,
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => YELLOW,
        Verdict::RuntimeError | Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        Verdict::Unchecked => CYAN,
        Verdict::Skipped => DIM,
    }
}

/// Escapes text so that it prints on one line.
pub fn safe(text: &str) -> String {
    visible(text.as_bytes()).replace('\n', "\\n").replace('\t', "    ")
}

pub fn width(text: &str) -> usize {
    safe(text).width()
}

/// Pads or shortens text to this many columns. Shortening removes the middle, because names differ at their ends.
pub fn fit(text: &str, columns: usize) -> String {
    let mut text = safe(text);
    if text.width() > columns {
        let end = clip(&text.chars().rev().collect::<String>(), columns * 2 / 3);
        let end: String = end.chars().rev().collect();
        text = clip(&text, columns + 1 - end.width()).trim_end_matches('…').to_owned() + &end;
    }
    format!("{text}{}", " ".repeat(columns.saturating_sub(text.width())))
}

pub struct Screen<'a> {
    out: BufWriter<&'a mut dyn Write>,
    pub width: usize,
    /// Prose is wrapped on a terminal, but not in a pipe, so that `grep` works.
    pub wraps: bool,
    /// Quoted lines are cut at the width.
    pub clips: bool,
    /// Something has been printed, so a gap is a blank line.
    pub started: bool,
    gap_due: bool,
}

impl<'a> Screen<'a> {
    /// Uses the terminal's width if standard output is a terminal.
    pub fn new(out: &'a mut dyn Write) -> Self {
        let terminal = terminal_size::terminal_size_of(io::stdout()).map(|(columns, _)| usize::from(columns.0));
        Self::with_width(out, terminal)
    }

    pub fn with_width(out: &'a mut dyn Write, terminal: Option<usize>) -> Self {
        let width = terminal.unwrap_or(PIPE_WIDTH).max(NARROWEST);
        Self { out: BufWriter::new(out), width, wraps: terminal.is_some(), clips: true, started: false, gap_due: false }
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.out.flush()
    }

    /// Puts one blank line before the next output.
    pub fn gap(&mut self) {
        self.gap_due = self.started;
    }

    /// One line, however long, so that it can be copied.
    pub fn line(&mut self, indent: usize, parts: &[(Style, &str)]) -> io::Result<()> {
        if std::mem::take(&mut self.gap_due) {
            writeln!(self.out)?;
        }
        self.started = true;
        let last = parts.iter().rposition(|(_, text)| !text.trim_end_matches(' ').is_empty());
        write!(self.out, "{:1$}", "", last.map_or(0, |_| indent))?;
        for (at, (style, text)) in parts.iter().enumerate().take(last.map_or(0, |last| last + 1)) {
            let text = if Some(at) == last { text.trim_end_matches(' ') } else { text };
            write!(self.out, "{style}{}{style:#}", safe(text))?;
        }
        writeln!(self.out)
    }

    /// One line, with `text` clipped to the width that remains after `lead`.
    pub fn clipped(&mut self, indent: usize, lead: &[(Style, &str)], text: &str) -> io::Result<()> {
        let used = indent + lead.iter().map(|(_, text)| width(text)).sum::<usize>();
        let text = clip(&safe(text), self.width.saturating_sub(used).max(10));
        self.line(indent, &[lead, &[(PLAIN, &text)]].concat())
    }

    /// Text of any number of lines, after `lead`. Its later lines are indented.
    pub fn prose(&mut self, indent: usize, lead: &[(Style, &str)], text: &str) -> io::Result<()> {
        let lead_width: usize = lead.iter().map(|(_, text)| width(text)).sum();
        let hang = if lead_width <= 12 { lead_width } else { 4 };
        let margin = indent + hang;
        let (mut indent, mut lead, mut used) = (indent, lead, indent + lead_width);
        for paragraph in text.trim_end_matches('\n').split('\n').map(safe) {
            for row in self.wrap(&paragraph, used, margin) {
                self.line(indent, &[lead, &[(PLAIN, &row)]].concat())?;
                (indent, lead, used) = (margin, &[], margin);
            }
        }
        Ok(())
    }

    /// The rows of a paragraph that starts at column `first` and continues at column `margin`.
    fn wrap(&self, paragraph: &str, first: usize, margin: usize) -> Vec<String> {
        if !self.wraps {
            return vec![paragraph.to_owned()];
        }
        // Paths and commands are never split, so that they can be copied.
        let lead = " ".repeat(first.saturating_sub(margin));
        let options = textwrap::Options::new(self.width.saturating_sub(margin))
            .initial_indent(&lead)
            .break_words(false)
            .word_splitter(textwrap::WordSplitter::NoHyphenation);
        let rows = textwrap::wrap(paragraph, options).into_iter().enumerate();
        rows.map(|(at, row)| if at == 0 { row.get(lead.len()..).unwrap_or_default() } else { &row }.to_owned())
            .collect()
    }

    /// The start of a text, under a title.
    pub fn head(&mut self, indent: usize, title: &str, about: &str, excerpt: &Excerpt) -> io::Result<()> {
        let empty = if excerpt.lines.is_empty() { "(empty)" } else { "" };
        self.line(indent, &[(BOLD, title), (PLAIN, "  "), (DIM, format!("{about} {empty}").trim_start())])?;
        self.quoted(indent, excerpt)?;
        self.dots(indent, excerpt.clipped)
    }

    /// The end of a text, under a title.
    pub fn tail(&mut self, indent: usize, title: &str, about: &str, excerpt: &Excerpt) -> io::Result<()> {
        self.line(indent, &[(BOLD, title), (PLAIN, "  "), (DIM, about)])?;
        self.dots(indent, excerpt.clipped)?;
        self.quoted(indent, excerpt)
    }

    fn quoted(&mut self, indent: usize, excerpt: &Excerpt) -> io::Result<()> {
        let styles = |at: usize| excerpt.styles.get(at).map_or(&[][..], Vec::as_slice);
        excerpt.lines.iter().enumerate().try_for_each(|(at, line)| self.quoted_line(indent, "", line, styles(at)))
    }

    /// `styles` has the bytes at which the line's style changes.
    fn quoted_line(&mut self, indent: usize, label: &str, line: &str, styles: &[(usize, Style)]) -> io::Result<()> {
        let gutter = format!("{label}│ ");
        let room = if self.clips { self.width.saturating_sub(indent + 2 + width(&gutter)).max(10) } else { usize::MAX };
        let shown = clip(&safe(line), room);
        let (mut parts, mut style, mut rest, mut read) = (vec![(DIM, gutter.as_str())], PLAIN, shown.as_str(), 0);
        for &(at, next) in styles {
            // The line may have been cut before this change.
            let Some((part, after)) = line.get(read..at).and_then(|it| rest.split_at_checked(safe(it).len())) else {
                break;
            };
            parts.extend((!part.is_empty()).then_some((style, part)));
            (style, rest, read) = (next, after, at);
        }
        parts.push((style, rest));
        self.line(indent + 2, &parts)
    }

    /// The end of an interaction, with who wrote each line in the margin.
    pub fn transcript(&mut self, indent: usize, transcript: &Excerpt) -> io::Result<()> {
        self.line(indent, &[(BOLD, "transcript")])?;
        self.dots(indent, transcript.clipped)?;
        transcript
            .lines
            .iter()
            .map(|line| sender(line))
            .try_for_each(|(label, line)| self.quoted_line(indent, label, line, &[]))
    }

    fn dots(&mut self, indent: usize, wanted: bool) -> io::Result<()> {
        if wanted { self.line(indent + 2, &[(DIM, "⋮")]) } else { Ok(()) }
    }

    pub fn diff(&mut self, indent: usize, diff: &Diff) -> io::Result<()> {
        let digits = diff.lines.iter().map(|line| line.number.to_string().len()).max().unwrap_or(0);
        let is_marked = |line: &DiffLine| line.spans.iter().any(|span| span.differs);
        let first = |side| diff.lines.iter().position(|line| line.side == side && is_marked(line));
        let pointed_at = first(Side::Got).or_else(|| first(Side::Expected));
        for (at, line) in diff.lines.iter().enumerate() {
            let (style, label) = match line.side {
                Side::Both => (DIM, ""),
                Side::Expected => (GREEN, "- expected"),
                Side::Got => (RED, "+ got"),
            };
            let (label, gutter) = (format!("{label:10} "), format!("{:digits$} │ ", line.number));
            let margin = indent + label.width() + gutter.width();
            let spans: Vec<_> = line.spans.iter().map(|span| Span { text: safe(&span.text), ..*span }).collect();
            let spans = clip_spans(&spans, self.width.saturating_sub(margin).max(10));
            let mut parts = vec![(style, label.as_str()), (DIM, &gutter)];
            parts.extend(spans.iter().map(|span| (if span.differs { style.invert() } else { style }, &*span.text)));
            self.line(indent, &parts)?;
            // Carets mark the difference even without colour, where inverse video is not shown.
            if Some(at) == pointed_at && spans.iter().any(|span| !span.differs && !span.text.trim().is_empty()) {
                let under = |span: &Span| match span.differs {
                    true => "^".repeat(span.text.width().max(1)),
                    false => " ".repeat(span.text.width()),
                };
                let carets: String = spans.iter().map(under).collect();
                self.line(margin - 2, &[(DIM, "│ "), (style.bold(), &carets)])?;
            }
        }
        self.dots(indent + 10 + digits, diff.clipped)
    }
}
