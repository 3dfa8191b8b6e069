//! The names that the system's headers use. A macro with any other name cannot change what those headers mean.

use crate::exec::compile::directives::{lines, split_name, words};
use regex::Regex;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// Every build with a macro above its headers loads this and looks up a few names. So each list is one text, with a line end
/// before and after every entry: making a set of 20,000 names would take longer than the rest of the judge's work.
#[derive(Debug, Serialize, Deserialize)]
pub struct Vocabulary {
    /// The macros that are defined after the headers, each with `=` and the text that follows its name.
    definitions: String,
    controlled: String,
    words: String,
}

impl Vocabulary {
    /// The preprocessor's options that add the definitions, and then the macros that were tested, to its output.
    pub const OPTIONS: [&str; 2] = ["-dD", "-dU"];

    /// Reads the preprocessor's output under each of the `OPTIONS`.
    pub fn read([with_definitions, with_tests]: [&[u8]; 2]) -> Self {
        let strings = Regex::new(r#""(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'"#).expect("a valid pattern");
        let (mut definitions, mut controlled, mut used) = (BTreeMap::new(), BTreeSet::new(), BTreeSet::new());
        for line in lines(with_definitions) {
            let (parameters, code) = match line.directive().map(|(directive, rest)| (directive, split_name(rest))) {
                Some(("define", (name, text))) => {
                    controlled.insert(name.to_owned());
                    definitions.insert(name.to_owned(), format!("{name}={text}"));
                    text.strip_prefix('(').and_then(|rest| rest.split_once(')')).unwrap_or(("", text))
                }
                Some(("undef", (name, _))) => {
                    controlled.insert(name.to_owned());
                    definitions.remove(name);
                    continue;
                }
                _ => ("", line.code.as_str()),
            };
            let is_free = |word: &&str| !word.starts_with('_') && words(parameters).all(|parameter| parameter != *word);
            used.extend(words(&strings.replace_all(code, " ")).filter(is_free).map(str::to_owned));
        }
        for line in lines(with_tests) {
            if let Some(("define" | "undef", rest)) = line.directive() {
                controlled.insert(split_name(rest).0.to_owned());
            }
        }
        Self { definitions: as_text(definitions.into_values()), controlled: as_text(controlled), words: as_text(used) }
    }

    /// The text that follows a macro's name, if it is defined after the headers.
    pub fn definition(&self, name: &str) -> Option<&str> {
        self.definitions.split_once(&format!("\n{name}="))?.1.split('\n').next()
    }

    /// Whether the headers define, undefine or test this macro.
    pub fn controls(&self, name: &str) -> bool {
        self.controlled.contains(&format!("\n{name}\n"))
    }

    /// Whether their code or their macros have this word. The reserved ones, which start with `_`, are not listed.
    pub fn uses(&self, word: &str) -> bool {
        self.words.contains(&format!("\n{word}\n"))
    }
}

fn as_text(entries: impl IntoIterator<Item = String>) -> String {
    format!("\n{}\n", Vec::from_iter(entries).join("\n"))
}
