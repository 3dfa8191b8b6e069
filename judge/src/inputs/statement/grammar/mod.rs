//! What the sentences of a statement say about the input.

use super::document::{Document, Section};
use super::formulas::formulas;
use crate::inputs::parse::extend;
use crate::inputs::spec::Spec;

/// What a statement says about the values of one spec. It has not been held against any case.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub facts: Vec<Fact>,
    pub unread: Vec<Unread>,
}

/// One promise about every input.
#[derive(Clone, Debug)]
pub struct Fact {
    /// A single constraint that the spec can be extended with: one link of a chain such as `n <= 2 * 10^5`, a type such
    /// as `s is [a-z]+`, a structure such as `tree(n, u, v)`, or one of those under an `if`.
    pub constraint: String,
    pub citation: Citation,
    /// It is written as a formula about a name of the spec, so it rests on no guess at what the words refer to.
    pub is_explicit: bool,
}

/// A sentence that seems to restrict the input, and that the grammar does not cover.
#[derive(Clone, Debug)]
pub struct Unread {
    pub citation: Citation,
    /// The names of the spec that it mentions, or else those that were described just before it.
    pub names: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    pub line: u64,
    /// The sentence, or the part of it that matters.
    pub words: String,
}

/// Reads the statement's promises about the names of `spec`. A name may differ in letter case.
pub fn reading(document: &Document, spec: &Spec) -> Reading {
    let mut reading = Reading::default();
    for sentence in document.in_section(Section::Input).chain(document.in_section(Section::Constraints)) {
        let citation = Citation { line: sentence.line, words: sentence.text.clone() };
        let constraints = constraints_in(&sentence.text, spec).unwrap_or_default();
        if constraints.is_empty() && sentence.text.contains("guaranteed") {
            let words = sentence.text.split([' ', ',', '.']).filter(|word| spec.find(word).is_some());
            reading.unread.push(Unread { citation: citation.clone(), names: words.map(String::from).collect() });
        }
        let fact = |constraint| Fact { constraint, citation: citation.clone(), is_explicit: true };
        reading.facts.extend(constraints.into_iter().map(fact));
    }
    reading
}

/// The constraints in a piece of a sentence, such as a cell of the scoring table. `None` unless all of it is understood.
pub fn constraints_in(text: &str, spec: &Spec) -> Option<Vec<String>> {
    let links = formulas(text, &spec.constants).into_iter().flat_map(|formula| formula.links(spec));
    Some(Vec::from_iter(links.filter(|link| extend(spec, link).is_ok()))).filter(|links| !links.is_empty())
}
