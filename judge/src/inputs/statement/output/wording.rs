//! A sentence in the form that the rules are written for.

use crate::inputs::statement::document::{Section, Sentence};

/// A longer sentence is a table or a paste gone wrong, in which words that are far apart would seem related.
const MAX_BYTES: usize = 1000;

pub struct Wording<'a> {
    pub sentence: &'a Sentence,
    /// In lower-case ASCII, with `not` for `n't`. Each quotation is `"q"`, so that a word to print is never read as prose.
    pub text: String,
}

impl<'a> Wording<'a> {
    /// `None` for a sentence that is not about the output, whatever it says.
    pub fn of(sentence: &'a Sentence) -> Option<Self> {
        let is_about_input = matches!(sentence.section, Section::Input | Section::Constraints);
        if is_about_input || sentence.text.len() > MAX_BYTES {
            return None;
        }
        let ascii: String = sentence.text.chars().map(to_ascii).collect();
        let parts: Vec<_> = ascii.split('"').collect();
        let is_quoted = |index: usize| index % 2 == 1 && index + 1 < parts.len();
        let parts = parts.iter().enumerate().map(|(index, part)| if is_quoted(index) { "\"q\"" } else { *part });
        Some(Self { sentence, text: parts.collect::<String>().replace("n't", " not") })
    }

    pub fn is_in_output(&self) -> bool {
        self.sentence.section == Section::Output
    }

    pub fn is_in_legend(&self) -> bool {
        self.sentence.section == Section::Legend
    }

    /// A test that is far cheaper than compiling a pattern, which most runs are then spared.
    pub fn mentions(&self, words: &[&str]) -> bool {
        words.iter().any(|word| self.text.contains(word))
    }
}

fn to_ascii(character: char) -> char {
    match character {
        '’' => '\'',
        '−' | '–' => '-',
        _ if character.is_whitespace() => ' ',
        _ if character.is_ascii() => character.to_ascii_lowercase(),
        _ => '?',
    }
}
