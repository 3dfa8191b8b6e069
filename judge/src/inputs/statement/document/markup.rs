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
