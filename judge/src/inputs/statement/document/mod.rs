//! A statement as sentences in one notation, whatever it was written in.
//!
//! A reader for each markup gives `blocks`. `notation` writes each block in the one notation, `sections` places it under
//! its heading, and `splitting` cuts it into sentences.

mod blocks;
mod formula;
mod html;
mod latex;
mod markdown;
mod markup;
mod notation;
mod plain;
mod quotes;
mod rewriting;
mod sections;
mod sentence;
mod source;
mod splitting;
mod symbols;
mod tex;

use blocks::Blocks;
pub use markup::Markup;
pub use sentence::{Section, Sentence};
use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Document {
    pub sentences: Vec<Sentence>,
}

impl Document {
    /// `constants` are those of a Kattis or Library Checker package.
    pub fn read(text: &str, markup: Markup, constants: &BTreeMap<String, String>) -> Self {
        let text = source::prepared(text, markup, constants);
        let mut blocks = Blocks::default();
        match markup {
            Markup::Plain => plain::read(&text, &mut blocks),
            Markup::Markdown => markdown::read(&text, &mut blocks),
            Markup::Html => html::read(&text, 1, &mut blocks),
            Markup::Latex => latex::read(&text, &mut blocks),
        }
        let blocks = blocks.finish();
        let passages = blocks.iter().map(notation::passage).filter(|passage| !passage.text.is_empty());
        let placed = sections::place(passages.collect());
        let sentences = placed.iter().flat_map(|(section, passage)| splitting::sentences(passage, *section));
        Self { sentences: sentences.collect() }
    }

    pub fn in_section(&self, section: Section) -> impl Iterator<Item = &Sentence> {
        self.sentences.iter().filter(move |sentence| sentence.section == section)
    }
}
