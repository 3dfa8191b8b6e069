use serde::Deserialize;

/// One entry of the language table, or a user's changes to one.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct LanguageEntry {
    pub title: Option<String>,
}
