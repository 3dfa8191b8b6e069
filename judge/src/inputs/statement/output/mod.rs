//! What a statement promises about how an output is judged.
//!
//! Reading a promise that is not there changes verdicts, so each rule asks for more than a keyword, and a sentence that
//! fits no rule promises nothing.

mod any_case;
mod several_answers;
#[cfg(test)]
mod tests;
mod tolerance;
mod wording;

pub use tolerance::{Strictness, Tolerance};

use super::document::{Document, Sentence};
use wording::Wording;

/// Each promise comes with the sentence that makes it.
#[derive(Clone, Debug, Default)]
pub struct OutputPromises<'a> {
    pub tolerance: Option<(Tolerance, &'a Sentence)>,
    pub any_case: Option<&'a Sentence>,
    pub several_answers: Option<&'a Sentence>,
}

impl<'a> OutputPromises<'a> {
    pub fn read(document: &'a Document) -> Self {
        let mut sentences: Vec<_> = document.sentences.iter().filter_map(Wording::of).collect();
        // A legend often repeats the output section, which is the better one to cite.
        sentences.sort_by_key(|wording| !wording.is_in_output());
        Self {
            tolerance: tolerance::read(&sentences),
            any_case: any_case::read(&sentences),
            several_answers: several_answers::read(&sentences),
        }
    }
}
