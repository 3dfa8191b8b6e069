//! Writes a statement's events as HTML in which all the user's text is escaped.

use super::code::{PAGE_COLUMNS, code_html};
use super::formula::Rendered;
use super::width::{self, Columns};
use super::{COMMANDS, Document, Located, escaped, words_of};
use crate::model::{Code, Severity};
use pulldown_cmark::{CodeBlockKind, Event, Tag, TagEnd};
use regex::Regex;
use std::ops::Range;
use std::sync::LazyLock;

/// All other HTML is shown as text. None of these can change what follows its paragraph.
const ALLOWED_TAGS: [&str; 7] = ["<br>", "<br/>", "<br />", "<sub>", "</sub>", "<sup>", "</sup>"];
/// A list or a quote takes this many columns from a code block inside it.
const INDENT_COLUMNS: usize = 6;
const MIN_COLUMNS: usize = 24;

impl Document<'_> {
    pub(super) fn html_of(&mut self, events: &[Located<'_>], formulas: &Rendered) -> String {
        let (mut safe, mut index) = (Vec::new(), 0);
        // This has an entry for each open list or quote, with the first number of a list that has numbers.
        let mut containers: Vec<Option<u64>> = Vec::new();
        while let Some((event, place)) = events.get(index) {
            // This is what the element holds, for one that is replaced as a whole.
            let mut take_content = || {
                let content = content_of(&events[index..]);
                index += content.len() + 1;
                content
            };
            match event {
                Event::Start(Tag::CodeBlock(_)) => {
                    let columns = PAGE_COLUMNS.saturating_sub(containers.len() * INDENT_COLUMNS).max(MIN_COLUMNS);
                    let code = Event::InlineHtml(code_html(&words_of(take_content()), columns).into());
                    let start = Event::Start(Tag::CodeBlock(CodeBlockKind::Indented));
                    safe.extend([start, code, Event::End(TagEnd::CodeBlock)]);
                }
                Event::Start(Tag::HtmlBlock) => {
                    safe.extend(self.html(&words_of(take_content()), place.start, Some(Tag::Paragraph)));
                }
                Event::Start(Tag::Image { dest_url, title, .. }) => {
                    let description = take_content();
                    let image = self.image(dest_url, &words_of(description), place.start);
                    safe.push(Event::Html(with_caption(image, title, description, formulas).into()));
                }
                Event::Start(Tag::Table(_)) => {
                    let scaling = self.table_scaling(content_of(&events[index..]), place.start, formulas);
                    let start = scaling.map_or("<div>".to_owned(), |attribute| format!("<div {attribute}>"));
                    safe.extend([Event::Html(start.into()), event.clone()]);
                }
                Event::End(TagEnd::Table) => safe.extend([event.clone(), Event::Html("</div>\n".into())]),
                Event::Start(tag @ (Tag::List(_) | Tag::BlockQuote(_))) => {
                    containers.push(if let Tag::List(first) = tag { *first } else { None });
                    safe.push(event.clone());
                }
                // Markdown counts on from a list's first number, whatever the others are. Text may refer to them.
                Event::Start(Tag::Item) => safe.push(match self.item_number(place.start) {
                    Some(number) if containers.last() != Some(&Some(number)) => {
                        Event::Html(format!("<li value=\"{number}\">").into())
                    }
                    _ => event.clone(),
                }),
                Event::End(TagEnd::List(_) | TagEnd::BlockQuote(_)) => {
                    containers.pop();
                    safe.push(event.clone());
                }
                Event::InlineMath(_) => safe.push(Event::InlineHtml(formulas[&place.start].html.as_str().into())),
                other => safe.extend(self.inline(other.clone(), place)),
            }
            index += 1;
        }
        let mut html = String::new();
        pulldown_cmark::html::push_html(&mut html, safe.into_iter());
        with_punctuation_attached(&html)
    }

    fn item_number(&self, offset: usize) -> Option<u64> {
        self.text[offset..].trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    fn inline<'e>(&mut self, event: Event<'e>, place: &Range<usize>) -> Vec<Event<'e>> {
        // Several statements share a page.
        let footnote = |name: &str| format!("{}-{name}", self.problem.name).into();
        vec![match event {
            Event::Text(text) => Event::InlineHtml(self.prose(&text, place).into()),
            Event::InlineHtml(html) => return self.html(&html, place.start, None),
            Event::FootnoteReference(name) => Event::FootnoteReference(footnote(&name)),
            Event::Start(Tag::FootnoteDefinition(name)) => Event::Start(Tag::FootnoteDefinition(footnote(&name))),
            // The page stands alone, so a link to a file would lead nowhere.
            Event::Start(Tag::Link { dest_url, .. })
                if !["http://", "https://"].iter().any(|it| dest_url.starts_with(it)) =>
            {
                Event::InlineHtml("<a>".into())
            }
            other => other,
        }]
    }

    fn prose(&mut self, text: &str, place: &Range<usize>) -> String {
        let mut html = self.prose_with_short_numbers(text, place);
        for (command, mark) in COMMANDS.into_iter().filter(|_| text.contains("{{")) {
            let offsets = self.text[place.clone()].match_indices(command).map(|(at, _)| place.start + at);
            self.sample_commands.extend(offsets.map(|offset| (offset, command != COMMANDS[0].0)));
            html = html.replace(command, mark);
        }
        html
    }

    fn html(&mut self, html: &str, offset: usize, around: Option<Tag<'static>>) -> Vec<Event<'static>> {
        let html = html.trim();
        if html.starts_with("<!--") && html.find("-->") == Some(html.len() - 3) {
            return Vec::new();
        } else if ALLOWED_TAGS.contains(&html) {
            return vec![Event::InlineHtml(html.to_owned().into())];
        } else if around.is_some() || html.starts_with("</") || html.starts_with("<img") {
            let finding = self.finding(Code::NotRendered, offset, "has HTML, which `judge statement` shows as text");
            self.report(finding.with_severity(Severity::Note).with_help("write it in Markdown"));
        }
        let end = around.as_ref().map(|tag| Event::End(tag.to_end()));
        around.map(Event::Start).into_iter().chain([Event::Text(html.to_owned().into())]).chain(end).collect()
    }

    /// A column can be no narrower than its longest word or formula, so a table with many columns needs smaller type.
    fn table_scaling(&mut self, table: &[Located<'_>], offset: usize, formulas: &Rendered) -> Option<String> {
        let (mut columns, mut column) = (Columns::default(), 0);
        for (event, place) in table {
            match event {
                Event::Start(Tag::TableRow) => column = 0,
                Event::End(TagEnd::TableCell) => {
                    columns.widen(column, 0.0);
                    column += 1;
                }
                Event::InlineMath(_) => columns.widen(column, formulas[&place.start].width),
                Event::Text(text) | Event::Code(text) => {
                    // A line can end between any two characters of the scripts from CJK onwards.
                    let words = text.split(|c: char| c == ' ' || c >= '\u{2e80}');
                    words.for_each(|word| columns.widen(column, width::of_text(word)));
                }
                _ => {}
            }
        }
        let needed = columns.total(width::CELL_PADDING);
        if width::is_cut_off(needed) {
            let finding = self.finding(Code::NotRendered, offset, "has a table too wide for the page");
            self.report(finding.with_help("split it, swap its rows and columns, or shorten its longest words"));
        }
        width::scaling(needed)
    }
}

/// The events inside the element that `events` starts with.
pub fn content_of<'s, 'e>(events: &'s [Located<'e>]) -> &'s [Located<'e>] {
    let mut depth = 0;
    let end = events.iter().position(|(event, _)| {
        depth += i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        depth == 0
    });
    events.get(1..end.unwrap_or(events.len())).unwrap_or_default()
}

/// Only the words and the formulas of these events, as HTML. `None` if they have no formula.
pub fn words_with_formulas(events: &[Located<'_>], formulas: &Rendered) -> Option<String> {
    let html = |located: &Located<'_>| match located {
        (Event::InlineMath(_), place) => formulas[&place.start].html.clone(),
        _ => escaped(&words_of(std::slice::from_ref(located))),
    };
    events.iter().any(|(event, _)| matches!(event, Event::InlineMath(_))).then(|| events.iter().map(html).collect())
}

/// Paper has no tooltips, so an image's title goes below it. So does a description with a formula.
fn with_caption(image: String, title: &str, description: &[Located<'_>], formulas: &Rendered) -> String {
    let title = (!title.is_empty()).then(|| escaped(title));
    let lines: Vec<_> = words_with_formulas(description, formulas).into_iter().chain(title).collect();
    match lines.is_empty() {
        true => image,
        false => format!("<span class=\"figure\">{image}<br>{}</span>", lines.join("<br>")),
    }
}

/// A browser may end a line on either side of a formula, even between it and its sign, its bracket, its comma or its `-th`.
fn with_punctuation_attached(html: &str) -> String {
    static BEFORE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:[-(\[«“‘„（「]|&#3[49];){1,4}\z").unwrap());
    static AFTER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\A(?:(?:[-’]|&#39;)?[a-zа-я]{1,12})?(?:[)\].,;:!?%…»”’/，。、；：！？）」]|&#3[49];){0,4}")
            .unwrap()
    });
    let (mut attached, mut rest) = (String::with_capacity(html.len()), html);
    while let Some(start) = rest.find("<math>")
        && let Some(length) = rest[start..].find("</math>")
    {
        let end = start + length + "</math>".len();
        let from = BEFORE.find(&rest[..start]).map_or(start, |found| found.start());
        let to = end + AFTER.find(&rest[end..]).map_or(0, |found| found.end());
        match (from, to) == (start, end) {
            true => attached += &rest[..end],
            false => attached.extend([&rest[..from], "<span class=\"unbroken\">", &rest[from..to], "</span>"]),
        }
        rest = &rest[to..];
    }
    attached + rest
}
