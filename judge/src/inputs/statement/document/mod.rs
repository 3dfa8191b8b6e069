//! A statement as sentences in one notation, whatever it was written in.
//!
//! A reader for each markup gives `blocks`, after `paste` has restored the formulas of plain text. `notation` writes each
//! block in the one notation, `sections` places it under its heading, and `splitting` cuts it into sentences.

mod blocks;
mod formula;
mod html;
mod latex;
mod markdown;
mod markup;
mod notation;
mod paste;
mod plain;
mod quotes;
mod rewriting;
mod sections;
mod sentence;
mod source;
mod splitting;
mod symbols;
#[cfg(test)]
mod tests;
mod tex;

use blocks::Blocks;
pub use markup::Markup;
pub use sentence::{Section, Sentence};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub sentences: Vec<Sentence>,
    /// It is a paste in which exponents look like other digits, so `2^20` may be 220, and `2k` may be `2^k`.
    pub has_guessed_powers: bool,
}

impl Document {
    /// `constants` are those of a Kattis or Library Checker package.
    pub fn read(text: &str, markup: Markup, constants: &BTreeMap<String, String>) -> Self {
        let markup = markup.corrected_for(text);
        let text = source::prepared(text, markup, constants);
        let mut blocks = Blocks::default();
        let mut has_guessed_powers = false;
        match markup {
            Markup::Plain => {
                let restored = paste::restored(&text);
                has_guessed_powers = restored.has_guessed_powers;
                plain::read(&restored.text, &mut blocks);
            }
            Markup::Markdown => markdown::read(&text, &mut blocks),
            Markup::Html => html::read(&text, 1, &mut blocks),
            Markup::Latex => latex::read(&text, &mut blocks),
        }
        let blocks = blocks.finish();
        let passages = blocks.iter().map(notation::passage).filter(|passage| !passage.text.is_empty());
        let placed = sections::place(passages.collect());
        let sentences = placed.iter().flat_map(|(section, passage)| splitting::sentences(passage, *section));
        Self { sentences: sentences.collect(), has_guessed_powers }
    }

    /// Whether it was copied from a page whose formulas a browser cannot copy.
    pub fn has_lost_formulas(&self) -> bool {
        self.sentences.iter().filter(|sentence| sentence.text.contains(paste::LOST_FORMULA)).count() > 1
    }

    /// Whether it says that the problem is interactive, or describes the interaction.
    pub fn is_interactive(&self) -> bool {
        const CLAIMS: [&str; 4] = [
            "this is an interactive problem",
            "this is an interactive task",
            "this problem is interactive",
            "this task is interactive",
        ];
        let says_so = |text: String| CLAIMS.iter().any(|claim| text.starts_with(claim));
        self.sentences.iter().any(|it| it.section == Section::Interaction || says_so(it.text.to_lowercase()))
    }

    /// Whether an input is described again after the samples, as in the statements of a whole contest.
    pub fn has_several_problems(&self) -> bool {
        let mut sections = self.sentences.iter().map(|sentence| sentence.section);
        let order = [Section::Input, Section::Output, Section::Other, Section::Input, Section::Output];
        order.into_iter().all(|wanted| sections.any(|section| section == wanted))
    }
}
