//! Reads HTML: a page as it was served, or as a browser saved it after MathJax or KaTeX had drawn its formulas.

use super::blocks::{Blocks, IMAGE, Kind, LineIndex, Style};
use crate::inputs::statement::matching::is_among;
use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};

const BLOCK_TAGS: &str = "p div br hr li ul ol dl dt dd section article header main center blockquote table caption \
    figure figcaption details summary body form";
const VOID_TAGS: &str = "br hr img input meta link wbr area base col embed source track";
const HIDDEN_TAGS: &str = "script style title nav footer button select textarea noscript template svg s del strike \
    annotation annotation-xml mphantom mjx-math";
/// The drawn copies of a formula, whose source is beside them, and the buttons and deleted words of a statement.
const HIDDEN_CLASSES: &str = "MathJax MathJax_Preview MathJax_Display MathJax_SVG MathJax_CHTML MJX_Assistive_MathML \
    katex-html lang-ja btn-copy div-btn-copy input-output-copier tex-font-style-striked";

/// What an element does to the text inside it.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Hidden,
    Styled(Style),
    /// A subscript or a superscript.
    Script,
    /// An element of MathML, and the TeX that goes before each of its children.
    Layout(&'static [&'static str]),
    /// A heading or a format block.
    Block(Kind),
}

struct Element {
    name: String,
    role: Role,
    style: Style,
    /// How many elements of the same name and with no role are open inside it.
    namesakes: usize,
    children: usize,
}

struct Reader<'a> {
    blocks: &'a mut Blocks,
    /// The open elements that have a role.
    open: Vec<Element>,
    line: u64,
    /// The open row has a cell already.
    has_cell: bool,
}

pub fn read(html: &str, first_line: u64, blocks: &mut Blocks) {
    let lines = LineIndex::new(html, first_line);
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let mut reader = Reader { blocks, open: Vec::new(), line: first_line, has_cell: false };
    for Ok(token) in Tokenizer::new_with_emitter(html, emitter) {
        match token {
            Token::StartTag(tag) => {
                reader.line = lines.line_at(tag.span.start);
                reader.start_tag(&tag);
            }
            Token::EndTag(tag) => {
                reader.line = lines.line_at(tag.span.start);
                reader.end_tag(&String::from_utf8_lossy(&tag.name));
            }
            Token::String(text) => {
                reader.line = lines.line_at(text.span.start);
                reader.text(&String::from_utf8_lossy(&text));
            }
            _ => {}
        }
    }
}

fn attribute(tag: &StartTag<usize>, name: &str) -> String {
    tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value).into_owned()).unwrap_or_default()
}

fn role(name: &str, tag: &StartTag<usize>) -> Option<Role> {
    let classes = attribute(tag, "class");
    let has_class = |names| classes.split_whitespace().any(|class| is_among(class, names));
    Some(match name {
        "script" if attribute(tag, "type").starts_with("math/tex") => Role::Styled(Style::Formula),
        // In MathJax 3 it has the class `MathJax`, but holds the only copy with text.
        "mjx-container" => return None,
        _ if is_among(name, HIDDEN_TAGS) || has_class(HIDDEN_CLASSES) => Role::Hidden,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Role::Block(Kind::Heading(name.as_bytes()[1] - b'0')),
        _ if has_class("section-title") => Role::Block(Kind::Heading(2)),
        "pre" => Role::Block(Kind::Line),
        "code" | "tt" | "kbd" | "samp" => Role::Styled(Style::Code),
        _ if has_class("tex-font-style-tt") || attribute(tag, "mathvariant") == "monospace" => {
            Role::Styled(Style::Code)
        }
        "var" | "math" => Role::Styled(Style::Formula),
        "sub" | "sup" => Role::Script,
        "msub" | "munder" => Role::Layout(&["{", "}_{"]),
        "msup" | "mover" => Role::Layout(&["{", "}^{"]),
        "msubsup" | "munderover" => Role::Layout(&["{", "}_{", "}^{"]),
        "mfrac" => Role::Layout(&["\\frac{", "}{"]),
        "msqrt" => Role::Layout(&["\\sqrt{"]),
        "mtr" => Role::Layout(&["\\\\{"]),
        "mtd" | "mspace" => Role::Layout(&[" {"]),
        "mrow" | "mstyle" | "mi" | "mn" | "mo" | "mtext" | "mpadded" => Role::Layout(&[]),
        _ => return None,
    })
}

impl Reader<'_> {
    fn innermost_role(&self) -> Option<Role> {
        self.open.last().map(|element| element.role)
    }

    fn style(&self) -> Style {
        self.open.last().map_or(Style::Prose, |element| element.style)
    }

    fn add(&mut self, text: &str) {
        self.blocks.add(self.style(), text, self.line);
    }

    fn text(&mut self, text: &str) {
        match self.innermost_role() {
            Some(Role::Hidden) => {}
            // MathML has characters where TeX has commands, and a formula that was already drawn is not TeX again.
            Some(Role::Layout(_)) => self.add(&text.trim_matches([' ', '\n']).replace('{', "\\{").replace('}', "\\}")),
            Some(Role::Styled(Style::Formula)) => {
                self.add(text.strip_prefix("\\(").and_then(|tex| tex.strip_suffix("\\)")).unwrap_or(text));
            }
            _ => self.add(text),
        }
    }

    fn start_tag(&mut self, tag: &StartTag<usize>) {
        let name = String::from_utf8_lossy(&tag.name);
        let is_hidden = self.innermost_role() == Some(Role::Hidden);
        let has_content = !is_among(&name, VOID_TAGS) && !tag.self_closing;
        if let Some(role) = role(&name, tag).filter(|_| has_content && !is_hidden) {
            return self.open_element(name.into_owned(), role);
        }
        if let Some(innermost) = self.open.last_mut().filter(|element| has_content && element.name == name) {
            innermost.namesakes += 1;
        }
        match &*name {
            _ if is_hidden => {}
            "img" => self.add(IMAGE),
            "tr" => {
                self.blocks.start(Kind::Row);
                self.has_cell = false;
            }
            // The end tag of a cell may be left out, so the next start tag ends it.
            "td" | "th" if self.has_cell => self.blocks.end_cell(self.line),
            "td" | "th" => self.has_cell = true,
            _ if is_among(&name, BLOCK_TAGS) => self.blocks.break_line(),
            _ => {}
        }
    }

    fn open_element(&mut self, name: String, role: Role) {
        if let Some(Element { role: Role::Layout(separators), children, .. }) = self.open.last_mut() {
            let separator = separators.get(*children).copied();
            *children += 1;
            self.add(separator.unwrap_or_default());
        }
        let style = match role {
            // All of a format block is in monospace, which then marks no quotation.
            Role::Styled(Style::Code) if self.blocks.kind() == Kind::Line => self.style(),
            Role::Styled(Style::Formula) if self.style() == Style::Code => Style::Code,
            Role::Styled(style) => style,
            _ => self.style(),
        };
        match role {
            Role::Script => self.add(if name == "sub" { "_{" } else { "^{" }),
            Role::Block(kind) => self.blocks.start(kind),
            _ => {}
        }
        self.open.push(Element { name, role, style, namesakes: 0, children: 0 });
    }

    fn end_tag(&mut self, name: &str) {
        if let Some(innermost) = self.open.last_mut().filter(|element| element.name == name) {
            if innermost.namesakes == 0 {
                return self.close_element();
            }
            innermost.namesakes -= 1;
        }
        match name {
            _ if self.innermost_role() == Some(Role::Hidden) => {}
            "tr" | "table" => self.blocks.start(Kind::Paragraph),
            _ if is_among(name, BLOCK_TAGS) || name == "pre" => {
                // An inline element that was never closed ends with its paragraph.
                while matches!(self.innermost_role(), Some(Role::Styled(_) | Role::Script | Role::Layout(_))) {
                    self.close_element();
                }
                if self.open.last().is_some_and(|element| element.name == "pre" && name == "pre") {
                    self.close_element();
                }
                self.blocks.break_line();
            }
            _ => {}
        }
    }

    fn close_element(&mut self) {
        let Some(element) = self.open.pop() else { return };
        match element.role {
            Role::Script => self.add("}"),
            Role::Layout(separators) if !separators.is_empty() && element.children > 0 => self.add("}"),
            Role::Block(_) => self.blocks.start(Kind::Paragraph),
            _ => {}
        }
    }
}
