//! The problem set's own words, in the language of a statement. They are in `templates/statement_words.toml`.

use serde::Deserialize;
use std::collections::HashMap;
use std::fmt::Display;
use std::sync::LazyLock;

const TABLE: &str = include_str!("../../templates/statement_words.toml");

/// The file describes each of these.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PageWords {
    pub problem: String,
    pub labelled_problem: Phrase,
    one_problem: String,
    problems: Phrase,
    pub time_limit: String,
    pub memory_limit: String,
    pub interactive: String,
    pub input: String,
    pub output: String,
    pub sample_input: Phrase,
    pub sample_output: Phrase,
    pub sample_interaction: Phrase,
    pub read: String,
    pub write: String,
    pub next_pass: String,
    pub line_goes_on: String,
    #[serde(default = "plain_colon")]
    pub colon: String,
}

/// A text with `{}` for a number or a label, whose place depends on the language.
#[derive(Deserialize)]
pub struct Phrase(String);

fn plain_colon() -> String {
    ": ".to_owned()
}

impl Phrase {
    pub fn with(&self, value: impl Display) -> String {
        self.0.replace("{}", &value.to_string())
    }
}

impl PageWords {
    /// `pt-BR` gets the words of `pt` unless it has its own, and an unknown language those of English.
    pub fn of(language: &str) -> &'static Self {
        static LANGUAGES: LazyLock<HashMap<String, PageWords>> =
            LazyLock::new(|| toml::from_str(TABLE).expect("every language has every word"));
        let find = |code: &str| {
            let entry = LANGUAGES.iter().find(|(codes, _)| codes.split(' ').any(|own| own == code));
            entry.map(|(_, words)| words)
        };
        let code = language.to_ascii_lowercase().replace('_', "-");
        find(&code).or_else(|| find(code.split('-').next()?)).unwrap_or(&LANGUAGES["en"])
    }

    pub fn count_of_problems(&self, count: usize) -> String {
        if count == 1 { self.one_problem.clone() } else { self.problems.with(count) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_can_be_found_and_has_a_place_for_each_number() {
        for (codes, table) in toml::from_str::<HashMap<String, HashMap<String, String>>>(TABLE).unwrap() {
            for code in codes.split(' ') {
                assert_eq!(PageWords::of(&code.to_uppercase()).line_goes_on, table["line_goes_on"], "{code}");
            }
            for (key, text) in table {
                let is_phrase = key.starts_with("sample_") || ["labelled_problem", "problems"].contains(&key.as_str());
                assert_eq!(text.matches("{}").count(), usize::from(is_phrase), "{codes}: {key}");
            }
        }
    }
}
