//! A program's standard error, with its colours kept apart from its text.
//!
//! The terminal is later given styles, and never the program's own bytes. So any other escape stays visible as text.

use super::excerpt::{tail, visible, whole_end};
use crate::model::Excerpt;
use anstream::adapter::WinconBytes;
use anstyle::{Effects, Style};

pub struct ColouredText {
    pub plain: String,
    /// The bytes of `plain` at which the style changes, in order.
    changes: Vec<(usize, Style)>,
}

impl ColouredText {
    pub fn read(mut text: &str) -> Self {
        let (mut plain, mut changes, mut terminal) = (String::new(), Vec::new(), WinconBytes::new());
        while let Some((before, escaped)) = text.split_once("\x1b[") {
            plain += before;
            let (codes, rest) = escaped.split_at(escaped.find(|c: char| !c.is_ascii_digit() && c != ';').unwrap_or(0));
            let Some(rest) = rest.strip_prefix('m') else {
                plain += "\x1b[";
                text = escaped;
                continue;
            };
            // The parser gives a style only with some text.
            let styled = terminal.extract_next(format!("\x1b[{codes}mx").as_bytes()).last();
            changes.extend(styled.map(|(style, _)| (plain.len(), legible(style))));
            text = rest;
        }
        Self { plain: plain + text, changes }
    }

    /// Its last bytes if `in_full` says how many, and otherwise its last `lines`.
    pub fn excerpt(&self, in_full: Option<usize>, lines: usize) -> Excerpt {
        let (shown, mut excerpt) = match in_full {
            Some(max) => {
                let shown = &self.plain[self.plain.ceil_char_boundary(self.plain.len().saturating_sub(max))..];
                (shown, Excerpt { clipped: self.plain.len() > max, ..whole_end(shown.as_bytes(), max) })
            }
            None => (self.plain.trim_ascii_end(), tail(self.plain.as_bytes(), lines)),
        };
        if !self.changes.is_empty() {
            let mut end = if in_full.is_some() { self.plain.len() } else { shown.len() };
            for line in shown.split_inclusive('\n').rev().take(excerpt.lines.len()) {
                end -= line.len();
                excerpt.styles.push(self.styles_of(line, end));
            }
            excerpt.styles.reverse();
        }
        excerpt
    }

    /// The style at the start of a line and its changes, by their places in the line as it is shown.
    fn styles_of(&self, line: &str, start: usize) -> Vec<(usize, Style)> {
        let (earlier, later) = self.changes.split_at(self.changes.partition_point(|(at, _)| *at <= start));
        let mut styles = vec![(0, earlier.last().map_or(Style::new(), |(_, style)| *style))];
        let (mut read, mut shown) = (0, 0);
        for &(at, style) in later.iter().take_while(|(at, _)| *at < start + line.len()) {
            shown += visible(&line.as_bytes()[read..at - start]).len();
            read = at - start;
            styles.push((shown, style));
        }
        styles
    }
}

/// Hidden and blinking text is shown as any other.
fn legible(style: Style) -> Style {
    style.effects(style.get_effects() - Effects::HIDDEN - Effects::BLINK)
}

#[cfg(test)]
mod tests {
    use super::*;
    use anstyle::AnsiColor;
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    #[test]
    fn a_colour_lasts_until_it_is_reset_and_other_escapes_stay_text() {
        let text = ColouredText::read("\x1b[1;31mfirst\n\x07red\x1b[0m \x1b[2J\x1b[8mshown\n");
        let (excerpt, red) = (text.excerpt(None, 1), AnsiColor::Red.on_default().bold());
        assert_eq!(excerpt.lines, [r"\x07red \x1b[2Jshown"]);
        assert_eq!(excerpt.styles, [[(0, red), (7, Style::new()), (15, Style::new())]]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn every_line_has_its_styles(text in "(\x1b\\[3[12]m|\x1b\\[|[aé \r\n]){0,30}", in_full in prop::option::of(1..20usize)) {
            let excerpt = ColouredText::read(&format!("\x1b[m{text}")).excerpt(in_full, 3);
            prop_assert_eq!(excerpt.styles.len(), excerpt.lines.len());
        }
    }
}
