//! Reads Markdown into events, with the formulas that `scan` has found, and keeps as text what only looks like markup.

use super::scan::Formula;
use super::{Document, Located, OPTIONS};
use pulldown_cmark::{Event, LinkType, Parser, Tag};
use std::ops::Range;

/// Replaces each formula with `$xxx$` of the same length. Markdown reads that as a word, and all offsets stay true.
pub fn masked(text: &str, formulas: &[Formula]) -> String {
    let mut masked = String::with_capacity(text.len());
    for Formula { place, .. } in formulas {
        masked += &text[masked.len()..place.start];
        masked.extend(["$", &"x".repeat(place.len() - 2), "$"]);
    }
    masked += &text[masked.len()..];
    masked
}

impl Document<'_> {
    /// A formula becomes an `InlineMath` event, even if it is a display.
    pub(super) fn events<'t>(&mut self, text: &'t str, masked: &'t str, formulas: &'t [Formula]) -> Vec<Located<'t>> {
        let mut events = Vec::new();
        // For each element that is open, this has the markup at its end if that is to be shown as text.
        let mut open: Vec<Option<Range<usize>>> = Vec::new();
        let mut is_in_code_block = false;
        let as_text = |place: Range<usize>| (Event::Text(text[place.clone()].into()), place);

        for (event, place) in Parser::new_ext(masked, OPTIONS).into_offset_iter() {
            let inside = formulas_in(formulas, &place);
            match event {
                Event::Start(tag) => {
                    is_in_code_block = matches!(tag, Tag::CodeBlock(_));
                    let markup = false_markup(&tag, masked, &place);
                    match &markup {
                        Some([start, end]) => {
                            self.escape_for_export([start, end]);
                            events.push(as_text(start.clone()));
                        }
                        None => events.push((Event::Start(tag), place)),
                    }
                    open.push(markup.map(|[_, end]| end));
                }
                Event::End(tag) => {
                    is_in_code_block = false;
                    events.push(open.pop().flatten().map_or((Event::End(tag), place), as_text));
                }
                _ if inside.is_empty() => events.push((event, place)),
                Event::Text(_) if !is_in_code_block => {
                    let mut done = place.start;
                    for formula in inside {
                        events.push(as_text(done..formula.place.start));
                        events.push((Event::InlineMath(formula.tex.as_str().into()), formula.place.clone()));
                        done = formula.place.end;
                    }
                    events.push(as_text(done..place.end));
                }
                // Markdown reads this as code or HTML only now that the formulas are hidden, so no mask may show.
                Event::Code(_) => events.push((Event::Code(text[place.clone()].trim_matches('`').into()), place)),
                Event::Text(_) | Event::Html(_) | Event::InlineHtml(_) => events.push(as_text(place)),
                other => events.push((other, place)),
            }
        }
        events.retain(|(event, _)| !matches!(event, Event::Text(text) if text.is_empty()));
        events
    }

    /// Other Markdown readers would take the same characters for markup.
    fn escape_for_export(&mut self, places: [&Range<usize>; 2]) {
        for place in places {
            for (at, _) in self.text[place.clone()].match_indices(['*', '~', '[', ']', '<']) {
                self.edits.push((place.start + at..place.start + at, r"\".to_owned()));
            }
        }
    }
}

/// The formulas that lie wholly in this place.
fn formulas_in<'f>(formulas: &'f [Formula], place: &Range<usize>) -> &'f [Formula] {
    let later = &formulas[formulas.partition_point(|formula| formula.place.start < place.start)..];
    &later[..later.partition_point(|formula| formula.place.end <= place.end)]
}

/// The markup at the start and at the end of an element, if the author must have meant those characters themselves.
fn false_markup(tag: &Tag<'_>, text: &str, place: &Range<usize>) -> Option<[Range<usize>; 2]> {
    let (before, own, after) = (&text[..place.start], &text[place.clone()], &text[place.end..]);
    let is_between_operands = || {
        before.ends_with(|c: char| c.is_ascii_alphanumeric() || ")]$".contains(c))
            && after.starts_with(|c: char| c.is_ascii_alphanumeric() || "($".contains(c))
    };
    let (start_length, end_length) = match tag {
        // As in `2*n*m` and `2**a + 2**b`.
        Tag::Emphasis if own.starts_with('*') && is_between_operands() => (1, 1),
        Tag::Strong if own.starts_with('*') && is_between_operands() => (2, 2),
        // As in `~x and y~`.
        Tag::Strikethrough if !own.starts_with("~~") => (1, 1),
        // As in `vector<std::string>`.
        Tag::Link { link_type: LinkType::Autolink, dest_url, .. } if !dest_url.contains("://") => (1, 1),
        // As in `f[i](x)`, whose address is no file, site or heading.
        Tag::Link { link_type: LinkType::Inline, dest_url, .. } if !dest_url.contains(['/', '.', ':', '#']) => {
            (1, own.len() - own.rfind("](")?)
        }
        _ => return None,
    };
    Some([place.start..place.start + start_length, place.end - end_length..place.end])
}
