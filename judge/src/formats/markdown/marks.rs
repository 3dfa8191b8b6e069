//! Lists the characters of a statement that can start, end or hide the end of a formula.

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag, TagEnd};
use std::ops::Range;

/// These environments are formulas even with no delimiters around them. Each name may end with a star.
const ENVIRONMENTS: &str = "align aligned alignat alignedat array bmatrix Bmatrix cases dcases displaymath eqnarray \
    equation flalign gather gathered matrix multline pmatrix split vmatrix Vmatrix";

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Dollar,
    /// `\(`
    OpenInline,
    /// `\)`
    CloseInline,
    /// `\[`
    OpenDisplay,
    /// `\]`
    CloseDisplay,
    OpenBrace,
    CloseBrace,
    BeginEnvironment,
    EndEnvironment,
    BlankLine,
    CodeFence,
}

pub struct Mark {
    pub kind: Kind,
    pub place: Range<usize>,
    /// The index of the mark that closes this brace or environment.
    pub partner: Option<usize>,
}

/// The parts of a statement that Markdown does not read as prose. Each list is in order.
#[derive(Default)]
pub struct Zones {
    /// Code spans, fenced code and comments have no marks. Each comes with whether it is fenced code.
    hidden: Vec<(Range<usize>, bool)>,
    /// No formula starts in indented code, in HTML or in a link's address. One may end there, because Markdown can
    /// mistake a part of a formula for any of them.
    pub literal: Vec<Range<usize>>,
    /// The place and the content of each fenced block whose language is `math`.
    pub math_blocks: Vec<(Range<usize>, String)>,
}

impl Zones {
    pub fn of(text: &str, options: Options) -> Self {
        // With this option, a backtick inside `$…$` starts no code span.
        let parser = Parser::new_ext(text, options | Options::ENABLE_MATH);
        let definitions = parser.reference_definitions().iter().map(|(_, definition)| definition.span.clone());
        let mut zones = Self { literal: definitions.collect(), ..Self::default() };
        let (mut previous_end, mut is_in_math_block) = (0, false);
        for (event, place) in parser.into_offset_iter() {
            match &event {
                Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) => {
                    zones.hidden.push((place.clone(), true));
                    is_in_math_block = language.trim() == "math";
                    if is_in_math_block {
                        let length = text[place.clone()].trim_end().len();
                        zones.math_blocks.push((place.start..place.start + length, String::new()));
                    }
                }
                Event::Text(line) if is_in_math_block => {
                    if let Some((_, tex)) = zones.math_blocks.last_mut() {
                        tex.push_str(line);
                    }
                }
                Event::End(TagEnd::CodeBlock) => is_in_math_block = false,
                Event::Code(_) => zones.hidden.push((place.clone(), false)),
                Event::InlineHtml(html) if html.starts_with("<!--") => zones.hidden.push((place.clone(), false)),
                Event::InlineHtml(_)
                | Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock)
                | Event::Start(Tag::Link { link_type: LinkType::Autolink | LinkType::Email, .. }) => {
                    zones.literal.push(place.clone());
                }
                Event::End(TagEnd::Link | TagEnd::Image) => zones.literal.push(previous_end..place.end),
                _ => {}
            }
            previous_end = if matches!(event, Event::Start(_)) { place.start } else { place.end };
        }
        zones.literal.sort_by_key(|zone| zone.start);
        zones
    }
}

/// The marks of `text`, in order.
pub fn marks(text: &str, zones: &Zones) -> Vec<Mark> {
    let (mut marks, mut hidden, mut at) = (Vec::new(), zones.hidden.iter().peekable(), 0);
    while at < text.len() {
        if let Some((zone, is_fenced)) = hidden.next_if(|(zone, _)| zone.start <= at) {
            if *is_fenced {
                marks.push(Mark { kind: Kind::CodeFence, place: zone.clone(), partner: None });
            }
            at = at.max(zone.end);
            continue;
        }
        let (kind, length) = mark_at(text, at);
        if let Some(kind) = kind {
            marks.push(Mark { kind, place: at..at + length, partner: None });
        }
        at += length;
    }
    find_partners(&mut marks);
    marks
}

/// The kind of the mark at this byte, if there is one, and how many bytes to move on.
fn mark_at(text: &str, at: usize) -> (Option<Kind>, usize) {
    match text.as_bytes()[at..] {
        [b'$', ..] => (Some(Kind::Dollar), 1),
        [b'{', ..] => (Some(Kind::OpenBrace), 1),
        [b'}', ..] => (Some(Kind::CloseBrace), 1),
        [b'\\', b'(', ..] => (Some(Kind::OpenInline), 2),
        [b'\\', b')', ..] => (Some(Kind::CloseInline), 2),
        [b'\\', b'[', ..] => (Some(Kind::OpenDisplay), 2),
        [b'\\', b']', ..] => (Some(Kind::CloseDisplay), 2),
        [b'\\', b'\\' | b'$' | b'{' | b'}', ..] => (None, 2),
        [b'\\', ..] => environment_at(&text[at..]).map_or((None, 1), |(kind, length)| (Some(kind), length)),
        [b'\n', ..] => {
            let is_blank = text[at + 1..].trim_start_matches([' ', '\t', '\r', '>']).starts_with('\n');
            (is_blank.then_some(Kind::BlankLine), 1)
        }
        _ => (None, 1),
    }
}

fn environment_at(text: &str) -> Option<(Kind, usize)> {
    let (kind, rest) = match text.strip_prefix(r"\begin{") {
        Some(rest) => (Kind::BeginEnvironment, rest),
        None => (Kind::EndEnvironment, text.strip_prefix(r"\end{")?),
    };
    let after_name = rest.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let name = &rest[..rest.len() - after_name.len()];
    let after = after_name.strip_prefix("*}").or(after_name.strip_prefix('}'))?;
    ENVIRONMENTS.split(' ').any(|known| known == name).then_some((kind, text.len() - after.len()))
}

fn find_partners(marks: &mut [Mark]) {
    let (mut braces, mut environments) = (Vec::new(), Vec::new());
    for index in 0..marks.len() {
        let mut opener = None;
        match marks[index].kind {
            Kind::OpenBrace => braces.push(index),
            Kind::CloseBrace => opener = braces.pop(),
            Kind::BeginEnvironment => environments.push(index),
            Kind::EndEnvironment => opener = environments.pop(),
            Kind::BlankLine => braces.clear(),
            Kind::CodeFence => {
                braces.clear();
                environments.clear();
            }
            _ => {}
        }
        if let Some(opener) = opener {
            marks[opener].partner = Some(index);
        }
    }
}
