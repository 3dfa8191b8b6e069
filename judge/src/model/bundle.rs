//! A program with all that it needs, in a form that another judge can build.

use std::collections::BTreeMap;

#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// A name of the language table. `None` for a program with its own scripts, or in a language that is not known.
    pub language: Option<String>,
    /// By their paths in its folder, with the constants filled in.
    pub files: BTreeMap<String, Vec<u8>>,
    /// The files that the compiler gets.
    pub sources: Vec<String>,
    pub main: Option<String>,
    /// The problem's driver is among its files.
    pub has_driver: bool,
    /// The command that builds it, in its folder. It is empty if the sources run as they are.
    pub build: Vec<String>,
    /// The command that runs it, with `{dir}` for its folder.
    pub run: Vec<String>,
}

impl Bundle {
    pub fn is_in(&self, languages: &[&str]) -> bool {
        self.language.as_deref().is_some_and(|own| languages.contains(&own))
    }
}
