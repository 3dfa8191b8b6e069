//! Finds the text that Markdown drops or misreads without a word.

use super::scan::Formula;
use super::{Document, Located, OPTIONS};
use crate::model::{Code, Severity};
use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};
use regex::Regex;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;

impl Document<'_> {
    /// `masked` is the text that the events were read from.
    pub(super) fn check_for_dropped_text(&mut self, masked: &str, events: &[Located<'_>], formulas: &[Formula]) {
        let (mut cell_end, mut is_in_code) = (0, false);
        for (event, place) in events {
            match event {
                Event::End(TagEnd::TableCell) => cell_end = place.end,
                Event::End(TagEnd::TableRow) => self.check_rest_of_row(masked, cell_end..place.end),
                Event::Start(Tag::CodeBlock(kind)) => {
                    is_in_code = true;
                    if let CodeBlockKind::Fenced(info) = kind {
                        self.check_fence(info, place.start);
                    }
                }
                Event::End(TagEnd::CodeBlock) => is_in_code = false,
                Event::Text(_) if !is_in_code => self.check_prose(masked, place),
                _ => {}
            }
        }
        self.check_definitions(masked, events);
        self.check_formulas_are_shown(events, formulas);
    }

    fn warn(&mut self, offset: usize, message: impl Into<String>, help: &str) {
        self.report(self.finding(Code::NotRendered, offset, message).with_help(help));
    }

    fn check_rest_of_row(&mut self, masked: &str, rest: Range<usize>) {
        if masked.get(rest.clone()).is_some_and(|text| text.contains(|c: char| c != '|' && !c.is_whitespace())) {
            let message = "has a row with more cells than its table's header, and those are left out";
            self.warn(rest.start, message, "add a column to the header, or write a bar inside a cell as `\\|`");
        }
    }

    /// The words after a fence name a language, and are not shown.
    fn check_fence(&mut self, info: &str, offset: usize) {
        if !info.is_empty() && !info.starts_with(|c: char| c.is_alphabetic() || "{.".contains(c)) {
            self.warn(offset, "has text on the line that opens a code block, which is left out", "move it a line down");
        }
    }

    fn check_prose(&mut self, masked: &str, place: &Range<usize>) {
        static COMMAND: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\[a-z]{2,}\*?\{").unwrap());
        let text = &masked[place.clone()];
        let is_rule = text.matches('-').count() > 1 && text.contains('|') && text.chars().all(|c| "|-: ".contains(c));
        if is_rule {
            let help = "give its header and the line of dashes the same number of cells, below a blank line";
            self.warn(place.start, "has a table that Markdown does not recognize, so it is shown as text", help);
        } else if text.contains('{')
            && !text.contains('$')
            && let Some(command) = COMMAND.find(text)
        {
            let message = format!("has `{}…}}` outside a formula, which is shown as text", command.as_str());
            let finding = self.finding(Code::NotRendered, place.start + command.start(), message);
            self.report(finding.with_severity(Severity::Note).with_help("write it in Markdown, or between `$` signs"));
        }
    }

    /// A line such as `[1]: first` defines a link, and has no event. So it is sought in the gaps between events.
    fn check_definitions(&mut self, masked: &str, events: &[Located<'_>]) {
        static DEFINITION: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r"\[(?:[^\^\[\]][^\[\]]*)\]:\s*(\S+)").unwrap());
        if !masked.contains("]:") {
            return;
        }
        let parser = Parser::new_ext(masked, OPTIONS);
        let mut used = HashSet::new();
        let mut shown = Vec::new();
        for (event, place) in events {
            match event {
                Event::Start(Tag::Link { id, .. } | Tag::Image { id, .. }) => {
                    used.extend(parser.reference_definitions().get(id).map(|definition| definition.span.start));
                    shown.push(place.clone());
                }
                Event::Start(_) | Event::End(_) => {}
                _ => shown.push(place.clone()),
            }
        }
        shown.push(masked.len()..masked.len());
        let mut done = 0;
        for place in shown {
            let gap = masked.get(done..place.start).filter(|gap| gap.contains("]:")).unwrap_or_default();
            for definition in DEFINITION.captures_iter(gap) {
                let offset = done + definition.get_match().start();
                // `[//]: # (words)` is a well-known way to write a comment.
                if !used.contains(&offset) && !["#", "<>"].contains(&&definition[1]) {
                    let message = "has a line that Markdown takes for the address of an unused link, and leaves out";
                    self.warn(offset, message, "write its `[` as `\\[`, or remove the line");
                }
            }
            done = done.max(place.end);
        }
    }

    fn check_formulas_are_shown(&mut self, events: &[Located<'_>], formulas: &[Formula]) {
        let is_formula = |(event, _): &&Located<'_>| matches!(event, Event::InlineMath(_));
        let shown: HashSet<_> = events.iter().filter(is_formula).map(|(_, place)| place.start).collect();
        let lines_with_findings: HashSet<_> = self.findings.iter().filter_map(|finding| finding.line).collect();
        for offset in formulas.iter().map(|formula| formula.place.start) {
            if !shown.contains(&offset) && !lines_with_findings.contains(&self.line_at(offset)) {
                self.warn(offset, "has a formula in a place where Markdown shows none", "move it into the text");
            }
        }
    }
}
