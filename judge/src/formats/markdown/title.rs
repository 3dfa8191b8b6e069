//! Decides whether a statement's first heading is its title, which the page's own header replaces.

use super::formula::Rendered;
use super::html::{content_of, words_with_formulas};
use super::{Located, words_of};
use crate::model::Problem;
use pulldown_cmark::{Event, HeadingLevel, Tag, TagEnd};
use regex::Regex;
use std::sync::LazyLock;

pub struct Title {
    pub text: String,
    /// This is set if the heading has a formula.
    pub html: Option<String>,
    /// The offset at which the heading ends.
    pub(super) end: usize,
}

/// Removes the title from the front of `events`. A heading that says more than the problem's title, such as
/// `# Input`, stays in the text.
pub fn take(events: &mut &[Located<'_>], problem: &Problem, formulas: &Rendered) -> Option<Title> {
    let (Event::Start(Tag::Heading { level: HeadingLevel::H1, .. }), place) = events.first()? else { return None };
    let content = content_of(events);
    let text = words_of(content);
    let titles = &problem.metadata.titles;
    let is_title = titles.is_empty() || titles.values().any(|title| is_same_title(&text, title));
    let is_more_than_words =
        |(event, _): &Located<'_>| matches!(event, Event::FootnoteReference(_) | Event::End(TagEnd::Image));
    if !is_title || content.iter().any(is_more_than_words) {
        return None;
    }
    let title = Title { text, html: words_with_formulas(content, formulas), end: place.end };
    *events = events.get(content.len() + 2..).unwrap_or_default();
    Some(title)
}

/// Only letters and digits count, and the heading may start with a label such as `Problem A:`.
fn is_same_title(heading: &str, title: &str) -> bool {
    static LABEL: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\A(?:(?i:problem|task) +[A-Z]?[0-9]*\b|[A-Z][0-9]?[.:])").unwrap());
    let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
    letters(heading) == letters(title) || letters(&LABEL.replace(heading, "")) == letters(title)
}
