//! The names that the system's headers use. A macro with any other name cannot change what those headers mean.

use crate::exec::compile::directives::{lines, split_name, words};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Vocabulary {
    /// The macros that are defined after the headers, each with the text that follows its name.
    pub macros: BTreeMap<String, String>,
    /// The macros that the headers define, undefine or test.
    pub controlled: BTreeSet<String>,
    /// The words of their code and of their macros, apart from the reserved ones that start with `_`.
    pub words: BTreeSet<String>,
}

impl Vocabulary {
    /// The preprocessor's options that add the definitions, and then the macros that were tested, to its output.
    pub const OPTIONS: [&str; 2] = ["-dD", "-dU"];

    /// Reads the preprocessor's output under each of the `OPTIONS`.
    pub fn read([with_definitions, with_tests]: [&[u8]; 2]) -> Self {
        let strings = Regex::new(r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'"#).expect("a valid pattern");
        let mut vocabulary = Self::default();
        for line in lines(with_definitions) {
            match line.directive().map(|(directive, rest)| (directive, split_name(rest))) {
                Some(("define", (name, text))) => {
                    vocabulary.controlled.insert(name.to_owned());
                    vocabulary.macros.insert(name.to_owned(), text.to_owned());
                    let (parameters, body) =
                        text.strip_prefix('(').and_then(|it| it.split_once(')')).unwrap_or(("", text));
                    let is_free = |word: &&str| words(parameters).all(|parameter| parameter != *word);
                    vocabulary.add_words(words(&strings.replace_all(body, " ")).filter(is_free));
                }
                Some(("undef", (name, _))) => {
                    vocabulary.controlled.insert(name.to_owned());
                    vocabulary.macros.remove(name);
                }
                _ => vocabulary.add_words(words(&strings.replace_all(&line.code, " "))),
            }
        }
        for line in lines(with_tests) {
            if let Some(("define" | "undef", rest)) = line.directive() {
                vocabulary.controlled.insert(split_name(rest).0.to_owned());
            }
        }
        vocabulary
    }

    fn add_words<'w>(&mut self, words: impl Iterator<Item = &'w str>) {
        self.words.extend(words.filter(|word| !word.starts_with('_')).map(str::to_owned));
    }
}
