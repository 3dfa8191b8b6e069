//! The paragraphs, headings and lines of a statement, which the reader of each markup collects.

use std::iter::repeat_n;

/// Stands for any picture.
pub const IMAGE: &str = " [image] ";
/// Separates the cells of a row. A tab in the source is only a space.
pub const NEXT_CELL: char = '\u{1f}';
/// Counts as a line break of the source, and is otherwise a space.
pub const JOINED_LINE: char = '\u{1d}';

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Kind {
    #[default]
    Paragraph,
    /// A heading of this level, where 1 is the highest.
    Heading(u8),
    /// A line of a format block.
    Line,
    Row,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// Text, which may have formulas between delimiters such as `$`.
    Prose,
    /// TeX with no delimiters.
    Formula,
    Code,
}

#[derive(Debug)]
pub struct Span {
    pub style: Style,
    pub text: String,
}

/// Its spans hold one newline for each line of the source that it continues on.
#[derive(Debug)]
pub struct Block {
    pub kind: Kind,
    pub line: u64,
    pub spans: Vec<Span>,
}

#[derive(Default)]
pub struct Blocks {
    finished: Vec<Block>,
    open: Option<Block>,
    kind: Kind,
    /// The line that the newlines of the open block have reached.
    reached_line: u64,
}

impl Blocks {
    /// The kind of the text that is added next.
    pub fn kind(&self) -> Kind {
        self.kind
    }

    /// Ends the open block. The following ones are of this kind.
    pub fn start(&mut self, kind: Kind) {
        self.finished.extend(self.open.take());
        self.kind = kind;
    }

    /// Ends the open block, unless it is a row, whose cells may have paragraphs of their own.
    pub fn break_line(&mut self) {
        match (self.kind, &mut self.open) {
            (Kind::Row, Some(row)) => row.spans.push(Span { style: Style::Prose, text: " ".into() }),
            _ => self.start(self.kind),
        }
    }

    pub fn end_cell(&mut self, line: u64) {
        self.add(Style::Prose, &NEXT_CELL.to_string(), line);
    }

    /// Adds text that starts on this line of the source. In a format block, a newline ends the block.
    pub fn add(&mut self, style: Style, text: &str, first_line: u64) {
        let mut line = first_line;
        for symbol in text.chars() {
            if symbol == '\n' || symbol == JOINED_LINE {
                line += 1;
            }
            let symbol = if symbol == JOINED_LINE { ' ' } else { symbol };
            if symbol == '\n' && self.kind == Kind::Line {
                self.start(Kind::Line);
            } else if self.open.is_some() || !symbol.is_whitespace() {
                self.add_symbol(style, symbol, line);
            }
        }
    }

    fn add_symbol(&mut self, style: Style, symbol: char, line: u64) {
        let block = self.open.get_or_insert_with(|| {
            self.reached_line = line;
            Block { kind: self.kind, line, spans: Vec::new() }
        });
        if block.spans.last().is_none_or(|span| span.style != style) {
            block.spans.push(Span { style, text: String::new() });
        }
        let text = &mut block.spans.last_mut().expect("a span was just added").text;
        if symbol.is_ascii_whitespace() && line > self.reached_line {
            text.extend(repeat_n('\n', (line - self.reached_line) as usize));
            self.reached_line = line;
        } else {
            text.push(if symbol.is_ascii_whitespace() { ' ' } else { symbol });
        }
    }

    pub fn finish(mut self) -> Vec<Block> {
        self.start(Kind::Paragraph);
        self.finished
    }
}

/// Finds the line of a byte of the source.
pub struct LineIndex {
    newlines: Vec<usize>,
    first_line: u64,
}

impl LineIndex {
    pub fn new(source: &str, first_line: u64) -> Self {
        Self { newlines: source.match_indices('\n').map(|(offset, _)| offset).collect(), first_line }
    }

    pub fn line_at(&self, offset: usize) -> u64 {
        self.first_line + self.newlines.partition_point(|&newline| newline < offset) as u64
    }
}
