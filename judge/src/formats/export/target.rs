//! The judges that a package is written for, as `targets.toml` describes them.

use crate::model::{Conventions, LanguageEntry};
use serde::Deserialize;
use std::collections::BTreeMap;
use std::time::Duration;

/// Which files a package has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TargetFormat {
    /// The legacy version of the Kattis format, as DOMjudge imports it.
    Legacy,
    Kattis,
    Cms,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// Names the releases that are described.
    pub title: String,
    pub format: TargetFormat,
    pub has_scores: bool,
    /// The checker's arguments may differ from one group of cases to another.
    pub has_group_settings: bool,
    pub has_passes: bool,
    /// The checker also gets the output of a program that has crashed or was stopped.
    #[serde(default)]
    pub checks_failed_runs: bool,
    /// The checker's time limit, if a package cannot set it.
    checker_seconds: Option<u64>,
    /// Of the tools in the language table, those that are on `PATH` where a checker is built. `None` if all may be.
    build_tools: Option<Vec<String>>,
    /// The part of the memory limit that the JVM's heap does not get.
    #[serde(default)]
    pub jvm_reserve_mib: u64,
    /// By our name for a language, how the target builds and runs it.
    languages: BTreeMap<String, LanguageEntry>,
}

impl Target {
    pub const NAMES: [&str; 5] = ["domjudge", "domjudge-9", "domjudge-10", "kattis", "cms"];

    /// `name` is one of `NAMES`.
    pub fn named(name: &str) -> Self {
        fn keys_of(name: &str, all: &BTreeMap<String, toml::Table>) -> toml::Table {
            let mut own = all[name].clone();
            let inherited = own.remove("like").map(|parent| keys_of(parent.as_str().unwrap_or_default(), all));
            inherited.into_iter().flatten().chain(own).collect()
        }
        let all = toml::from_str(include_str!("targets.toml")).expect("the description is valid");
        keys_of(name, &all).try_into().expect("the description is valid")
    }

    /// The entries to add to the language table. A source is built with one only if it names it.
    pub fn language_entries(&self) -> BTreeMap<String, LanguageEntry> {
        let variant = |(name, entry): (&String, &LanguageEntry)| {
            let title = Some(format!("{name} as on {}", self.title));
            (variant_name(name), LanguageEntry { like: Some(name.clone()), title, ..entry.clone() })
        };
        self.languages.iter().map(variant).collect()
    }

    /// The name of the entry for one of our languages. `None` if the target does not offer it.
    pub fn language_for(&self, name: &str) -> Option<String> {
        self.languages.contains_key(name).then(|| variant_name(name))
    }

    /// Adds what the target does to what the format of its packages implies.
    pub fn adapt(&self, conventions: &mut Conventions, allows_writing: bool) {
        conventions.forbids_writing = !allows_writing;
        conventions.checks_failed_runs = self.checks_failed_runs;
        conventions.checker_build_tools.clone_from(&self.build_tools);
        if let Some(seconds) = self.checker_seconds {
            conventions.checker_limits.time = Duration::from_secs(seconds);
        }
    }
}

fn variant_name(language: &str) -> String {
    format!("{language}-on-target")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_later_release_keeps_what_it_does_not_change() {
        let [oldest, middle, newest, kattis, cms] = Target::NAMES.map(Target::named);
        assert_eq!(
            [&oldest, &middle, &newest].map(|it| (it.has_passes, it.has_scores)),
            [(false, false), (true, false), (true, true)]
        );
        assert_eq!((newest.jvm_reserve_mib, newest.languages.len()), (oldest.jvm_reserve_mib, oldest.languages.len()));
        assert_eq!([kattis, cms].map(|it| it.language_for("go").is_some()), [true, false]);
    }
}
