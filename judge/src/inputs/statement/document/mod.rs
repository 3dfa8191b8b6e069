//! A statement as sentences in one notation, whatever it was written in.

use std::collections::BTreeMap;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Markup {
    /// Typed text, a paste from a browser, or the text of a PDF.
    Plain,
    Markdown,
    Html,
    Latex,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Section {
    /// The story and the task, before the first known heading.
    Legend,
    Input,
    Constraints,
    Output,
    Interaction,
    Scoring,
    /// Samples, notes, and the menus of a page.
    Other,
}

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub sentences: Vec<Sentence>,
}

/// A sentence, an item of a list, a line of a format block, or a row of a table with tabs between its cells.
///
/// The text has no markup and no delimiters around its formulas, as in `n (1 <= n <= 2 * 10^5)`. Its notation is:
/// `<=`, `>=`, `<`, `>`, `=`, `!=`, `+`, `-`, `*`, `/`, `|x|`, `a_i`, `a_{i,j}`, `10^9`, `10^{-6}`, `...` for any dots,
/// `sum`, `min(a, b)`, `x in {1, 2}`, digits with no separators, `--` for a dash, and `"YES"` for quotes or code.
#[derive(Clone, Debug, PartialEq)]
pub struct Sentence {
    pub section: Section,
    /// The line of the file on which it starts.
    pub line: u64,
    pub text: String,
    /// It is the first of a paragraph, or it is a whole item, line or row.
    pub starts_paragraph: bool,
}

impl Document {
    /// `constants` are those of a Kattis package.
    pub fn read(text: &str, _markup: Markup, _constants: &BTreeMap<String, String>) -> Self {
        let mut section = Section::Legend;
        let mut sentences = Vec::new();
        for (paragraph, line) in text.lines().zip(1..) {
            let paragraph = paragraph.replace('$', "").replace("\\le", "<=").replace("\\cdot", "*");
            section = match paragraph.trim_matches(['#', ' ']) {
                "Input" => Section::Input,
                "Constraints" => Section::Constraints,
                "Output" => Section::Output,
                "Interaction" => Section::Interaction,
                "Scoring" => Section::Scoring,
                "Examples" | "Note" => Section::Other,
                "" => section,
                paragraph => {
                    let mut rest = paragraph;
                    while !rest.is_empty() {
                        let ends = rest.match_indices(". ").map(|(at, _)| at + 1);
                        let end = ends.into_iter().find(|&end| !rest[..end].ends_with("..")).unwrap_or(rest.len());
                        let starts_paragraph = rest.len() == paragraph.len();
                        sentences.push(Sentence { section, line, text: rest[..end].into(), starts_paragraph });
                        rest = rest[end..].trim_start();
                    }
                    section
                }
            };
        }
        Self { sentences }
    }

    pub fn in_section(&self, section: Section) -> impl Iterator<Item = &Sentence> {
        self.sentences.iter().filter(move |sentence| sentence.section == section)
    }
}
