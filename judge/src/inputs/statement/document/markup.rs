//! What a statement is written in.

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Markup {
    /// Typed text, a paste from a browser, or the text of a PDF.
    Plain,
    Markdown,
    Html,
    Latex,
}

impl Markup {
    /// The markup that a file has despite its name: the source of a page may be saved as `.txt`, or a paste as `.md`.
    pub(super) fn corrected_for(self, text: &str) -> Self {
        let has_markdown =
            || ["# ", "$", "`", "**", "</", "\n--", "\n==", "-|", "- |"].iter().any(|mark| text.contains(mark));
        match self {
            Self::Plain => Self::of_text(text),
            Self::Markdown if !has_markdown() => Self::Plain,
            _ => self,
        }
    }

    fn of_text(text: &str) -> Self {
        let has_any = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
        let starts_markdown =
            |line: &str| ["```", "## Input", "### Input", "**Input"].iter().any(|mark| line.starts_with(mark));
        if text.trim_start().starts_with('<') && has_any(&["</p>", "</div>", "</html>"]) {
            Self::Html
        } else if has_any(&["\\section", "\\InputFile", "\\begin{Input}", "\\problemname"]) {
            Self::Latex
        } else if text.lines().any(starts_markdown) {
            Self::Markdown
        } else {
            Self::Plain
        }
    }

    /// The markup of a file whose name has this extension. Anything unknown is plain text.
    pub fn of_extension(extension: &str) -> Self {
        match extension.to_ascii_lowercase().as_str() {
            "md" | "markdown" => Self::Markdown,
            "html" | "htm" => Self::Html,
            "tex" => Self::Latex,
            _ => Self::Plain,
        }
    }
}
