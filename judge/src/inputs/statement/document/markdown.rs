//! Reads Markdown, with formulas between dollars or in backticks.

use super::blocks::{Blocks, IMAGE, Kind, LineIndex, Style};
use super::rewriting::trailing;
use super::{html, sections, tex};
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use regex::regex;
use std::collections::BTreeSet;
use std::ops::Range;

pub fn read(source: &str, blocks: &mut Blocks) {
    let masked = with_formulas_masked(source);
    let options = Options::ENABLE_TABLES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
    let events: Vec<_> = Parser::new_ext(&masked, options).into_offset_iter().collect();
    let names = names_in_code_formulas(&events);
    let lines = LineIndex::new(source, 1);
    let mut style = Style::Prose;
    // The text of an image or of the metadata ends here.
    let mut hidden_until = 0;
    for (event, range) in &events {
        if range.start < hidden_until {
            continue;
        }
        let (line, written) = (lines.line_at(range.start), &source[range.clone()]);
        match event {
            Event::Text(text) if **text == masked[range.clone()] => blocks.add(style, written, line),
            Event::Text(text) => blocks.add(style, text, line),
            Event::Code(_) => {
                let code = code_inside(written);
                let is_formula = has_relation(code) || code.contains('$') && code.len() > 2 || names.contains(code);
                blocks.add(if is_formula { Style::Prose } else { Style::Code }, code, line);
            }
            // A heading that is only in bold needs no blank line after it.
            Event::SoftBreak if sections::is_title(trailing(&source[..range.start], |symbol| symbol != '\n')) => {
                blocks.break_line()
            }
            Event::SoftBreak => blocks.add(style, "\n", line),
            Event::InlineHtml(tag) => match tag.to_lowercase().trim_matches(['<', '>', ' ']) {
                "sub" => blocks.add(style, "_{", line),
                "sup" => blocks.add(style, "^{", line),
                "/sub" | "/sup" => blocks.add(style, "}", line),
                "code" | "tt" | "kbd" => style = Style::Code,
                "var" => style = Style::Formula,
                "/code" | "/tt" | "/kbd" | "/var" => style = Style::Prose,
                "br" | "br/" | "br /" => blocks.break_line(),
                name if name.starts_with("img ") => blocks.add(style, IMAGE, line),
                // In `1<n and m>2` there is no tag.
                name if name.contains(' ') && !name.contains(['=', '!']) => blocks.add(style, written, line),
                _ => {}
            },
            // The stars of `2*n + 3*m` are not emphasis.
            Event::Start(Tag::Emphasis | Tag::Strong) | Event::End(TagEnd::Emphasis | TagEnd::Strong)
                if written.starts_with('*') && source[..range.start].ends_with(char::is_alphanumeric) =>
            {
                let is_strong = matches!(event, Event::Start(Tag::Strong) | Event::End(TagEnd::Strong));
                blocks.add(style, if is_strong { "**" } else { "*" }, line);
            }
            Event::Start(Tag::Image { .. }) => {
                blocks.add(Style::Prose, IMAGE, line);
                hidden_until = range.end;
            }
            Event::Start(Tag::MetadataBlock(_)) => hidden_until = range.end,
            Event::Start(Tag::HtmlBlock) => {
                blocks.start(Kind::Paragraph);
                html::read(written, line, blocks);
            }
            Event::Start(Tag::Heading { level, .. }) => blocks.start(Kind::Heading(*level as u8)),
            Event::Start(Tag::CodeBlock(_)) => blocks.start(Kind::Line),
            Event::Start(Tag::TableHead | Tag::TableRow) => blocks.start(Kind::Row),
            Event::End(TagEnd::TableCell) => blocks.end_cell(line),
            Event::HardBreak
            | Event::Start(Tag::Paragraph | Tag::Item)
            | Event::End(TagEnd::Paragraph | TagEnd::Item | TagEnd::Heading(_) | TagEnd::CodeBlock | TagEnd::Table) => {
                style = Style::Prose;
                blocks.start(Kind::Paragraph);
            }
            _ => {}
        }
    }
}

/// Each formula becomes a word of the same length, so that the parser sees no markup in it and the offsets stay right.
fn with_formulas_masked(source: &str) -> String {
    let mut masked = source.to_owned();
    for (range, _) in tex::formulas_in(source).into_iter().filter(|(_, tex)| !tex.contains('`')) {
        masked.replace_range(range.clone(), &format!("${}$", "x".repeat(range.len() - 2)));
    }
    masked
}

fn code_inside(span: &str) -> &str {
    match span.trim_matches('`') {
        blank if blank.trim().is_empty() => blank,
        code => code.trim(),
    }
}

fn has_relation(code: &str) -> bool {
    let relation = regex!(r"[[:alnum:]|)\]] ?(?:[<>]=?|!=|[≤≥≠]) ?[-[:alnum:]|(]");
    relation.is_match(code)
}

/// A statement that has `1 <= n <= 9` in backticks also has its `n` in them, and does not mean the letter.
fn names_in_code_formulas<'a>(events: &'a [(Event, Range<usize>)]) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for (event, _) in events {
        if let Event::Code(code) = event
            && has_relation(code)
        {
            let terms = code.split(|symbol: char| !symbol.is_alphanumeric() && !"_[]".contains(symbol));
            let terms = terms.filter(|term| term.starts_with(char::is_alphabetic));
            names.extend(terms.flat_map(|term| [term, term.split(['_', '[']).next().unwrap_or(term)]));
        }
    }
    names
}
