//! Reads LaTeX, with the headings of Kattis, BAPCtools and Polygon.

use super::blocks::{Blocks, IMAGE, Kind, LineIndex, Style};
use super::symbols;
use super::tex::{self, Cursor};

struct Reader<'a> {
    cursor: Cursor<'a>,
    lines: LineIndex,
    blocks: &'a mut Blocks,
    style: Style,
    /// The open groups.
    groups: Vec<Group>,
}

struct Group {
    outer_style: Style,
    is_heading: bool,
}

pub fn read(source: &str, blocks: &mut Blocks) {
    let lines = LineIndex::new(source, 1);
    let mut reader = Reader { cursor: Cursor::new(source), lines, blocks, style: Style::Prose, groups: Vec::new() };
    if source.contains("\\begin{document}") {
        reader.cursor.take_until("\\begin{document}");
    }
    while !reader.cursor.rest().is_empty() {
        reader.step();
    }
}

/// How many arguments of a command hold no text of the statement.
fn hidden_arguments(command: &str) -> usize {
    match command {
        "illustration" => 3,
        "setlength" | "setcounter" | "multicolumn" | "multirow" | "epigraph" => 2,
        "problemname" | "label" | "ref" | "cite" | "href" | "url" | "vspace" | "hspace" | "color" | "textcolor"
        | "caption" | "footnote" | "includegraphics" | "input" | "usepackage" | "cline" | "sout" | "raisebox" => 1,
        _ => 0,
    }
}

impl Reader<'_> {
    fn line(&self) -> u64 {
        self.lines.line_at(self.cursor.offset())
    }

    fn add(&mut self, text: &str) {
        self.blocks.add(self.style, text, self.line());
    }

    fn step(&mut self) {
        let line = self.line();
        if let Some(formula) = tex::delimited(self.cursor.rest()) {
            self.cursor.take(formula.bytes);
            return self.blocks.add(Style::Formula, formula.tex, line);
        }
        let text = self.cursor.take_while(|symbol| !"\\${}~&\n<>".contains(symbol));
        if !text.is_empty() {
            return self.blocks.add(self.style, text, line);
        }
        match self.cursor.next_symbol() {
            Some('\\') => self.command(),
            Some('{') => self.groups.push(Group { outer_style: self.style, is_heading: false }),
            Some('}') => self.close_group(),
            Some('&') => self.blocks.end_cell(line),
            Some('~') => self.add("\u{a0}"),
            // Polygon's statements have these for quotation marks.
            Some('<') if self.style == Style::Prose && self.cursor.eat("<") => self.add("«"),
            Some('>') if self.style == Style::Prose && self.cursor.eat(">") => self.add("»"),
            Some('<') => self.add("<"),
            Some('>') => self.add(">"),
            Some('\n') if self.cursor.take_while(char::is_whitespace).contains('\n') => self.blocks.break_line(),
            Some('\n') => self.add(" "),
            _ => {}
        }
    }

    /// Reads the next group in this style.
    fn open_group(&mut self, style: Style, is_heading: bool) {
        self.cursor.take_while(|symbol| symbol == ' ');
        if self.cursor.eat("{") {
            self.groups.push(Group { outer_style: self.style, is_heading });
            self.style = style;
        }
    }

    fn close_group(&mut self) {
        let Some(group) = self.groups.pop() else { return };
        self.style = group.outer_style;
        if group.is_heading {
            self.blocks.start(Kind::Paragraph);
        }
    }

    fn heading(&mut self, title: &str) {
        self.blocks.start(Kind::Heading(1));
        self.add(title);
        self.blocks.start(Kind::Paragraph);
    }

    fn command(&mut self) {
        let name = self.cursor.command_name();
        match name {
            // As prose, a dollar would open a formula again.
            "$" if self.style == Style::Prose => return self.add("\\$"),
            _ if let Some(symbol) = symbols::of_command(name) => return self.add(symbol),
            _ => _ = self.cursor.eat("*"),
        }
        match name {
            "section" | "subsection" | "subsubsection" | "paragraph" => {
                let level = if name == "paragraph" { 4 } else { 1 + name.matches("sub").count() };
                self.blocks.start(Kind::Heading(level as u8));
                self.open_group(Style::Prose, true);
            }
            "InputFile" => self.heading("Input"),
            "OutputFile" => self.heading("Output"),
            "Interaction" | "Scoring" | "Constraints" | "Example" | "Examples" | "Note" | "Notes" | "Explanation" => {
                self.heading(name);
            }
            "begin" => self.begin_environment(),
            "end" => {
                let environment = self.cursor.argument();
                if matches!(environment, "Input" | "Output" | "Interaction") {
                    self.heading("Notes");
                } else if environment.starts_with("tabular") || self.blocks.kind() != Kind::Row {
                    self.blocks.start(Kind::Paragraph);
                }
            }
            "texttt" | "t" => self.open_group(Style::Code, false),
            "tt" | "ttfamily" if !self.groups.is_empty() => {
                self.cursor.take_while(|symbol| symbol == ' ');
                self.style = Style::Code;
            }
            "verb" | "lstinline" => {
                let delimiter = self.cursor.next_symbol().map(|symbol| if symbol == '{' { '}' } else { symbol });
                let line = self.line();
                self.blocks.add(Style::Code, self.cursor.take_until(&String::from_iter(delimiter)), line);
            }
            "\\" | "tabularnewline" => {
                self.cursor.skip_options();
                self.blocks.start(self.blocks.kind());
            }
            "item" | "par" | "newline" => self.blocks.break_line(),
            _ if hidden_arguments(name) > 0 => {
                self.cursor.skip_options();
                self.skip_arguments(hidden_arguments(name));
                if name == "includegraphics" {
                    self.add(IMAGE);
                }
            }
            _ => {}
        }
    }

    fn skip_arguments(&mut self, count: usize) {
        for _ in 0..count {
            self.cursor.take_while(char::is_whitespace);
            self.cursor.argument();
        }
    }

    fn begin_environment(&mut self) {
        let environment = self.cursor.argument();
        self.cursor.skip_options();
        let (line, end) = (self.line(), format!("\\end{{{environment}}}"));
        match environment.trim_end_matches('*') {
            "Input" | "Output" | "Interaction" => self.heading(environment),
            "verbatim" | "Verbatim" | "lstlisting" | "alltt" => {
                self.blocks.start(Kind::Line);
                self.blocks.add(Style::Prose, self.cursor.take_until(&end), line);
                self.blocks.start(Kind::Paragraph);
            }
            "equation" | "align" | "gather" | "displaymath" | "eqnarray" => {
                self.blocks.add(Style::Formula, self.cursor.take_until(&end), line);
            }
            "comment" | "tikzpicture" | "example" => _ = self.cursor.take_until(&end),
            "tabular" | "longtable" | "tabularx" => {
                self.skip_arguments(if environment == "tabularx" { 2 } else { 1 });
                self.blocks.start(Kind::Row);
            }
            other => {
                self.skip_arguments(match other {
                    "problem" => 5,
                    "wrapfigure" => 2,
                    "minipage" => 1,
                    _ => 0,
                });
                self.blocks.break_line();
            }
        }
    }
}
