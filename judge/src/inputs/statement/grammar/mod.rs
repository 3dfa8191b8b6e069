//! What the sentences of a statement say about the values of a spec.
//!
//! Each rule marks the pieces of a sentence that it has understood. `unread` then looks for restrictions in the rest.

mod alphabets;
mod amounts;
mod chains;
mod characters;
mod choices;
mod comparisons;
mod distinctness;
mod facts;
mod geometry;
mod graphs;
mod lengths;
mod mention;
mod paths;
mod properties;
mod query_types;
mod reader;
mod sets;
mod spelling;
mod subjects;
mod sums;
mod unread;

pub use facts::{Fact, Reading, Unread};

use super::document::{Document, Section, Sentence};
use super::outline::Outline;
use super::passage::Passages;
use crate::inputs::spec::Spec;
use reader::Reader;

/// Reads the statement's promises about the names of `spec`. A name may differ in letter case.
pub fn reading(document: &Document, spec: &Spec) -> Reading {
    let passages = Passages::of(document);
    let outline = Outline::of_passages(&passages);
    let mut reader = Reader::new(spec, &outline, &passages);
    // The order is from the most certain, because a bound in words applies only to values that have none yet.
    comparisons::read(&mut reader);
    sets::read(&mut reader);
    lengths::read_listed(&mut reader);
    amounts::read(&mut reader);
    choices::read(&mut reader);
    lengths::read_described(&mut reader);
    alphabets::read(&mut reader);
    graphs::read(&mut reader);
    geometry::read(&mut reader);
    distinctness::read(&mut reader);
    properties::read(&mut reader);
    query_types::read(&mut reader);
    let mut unread = unread::find(&reader);
    let facts = reader.facts.finish(spec);
    if document.has_guessed_powers {
        unread.extend(facts.iter().filter_map(|fact| unread::guessed_power(fact, spec)));
    }
    Reading { facts, unread }
}

/// The constraints in a piece of a sentence, such as a cell of the scoring table. `None` unless all of it is understood.
pub fn constraints_in(text: &str, spec: &Spec) -> Option<Vec<String>> {
    let sentence = Sentence { section: Section::Constraints, line: 0, text: text.into(), starts_paragraph: true };
    let Reading { facts, unread } = reading(&Document { sentences: vec![sentence], ..Document::default() }, spec);
    (unread.is_empty() && !facts.is_empty()).then(|| facts.into_iter().map(|fact| fact.constraint).collect())
}
