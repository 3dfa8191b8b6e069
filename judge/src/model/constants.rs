//! A package's constants in its lines of arguments.

use super::nearest;
use regex::{Captures, Regex};
use std::collections::BTreeMap;
use std::sync::LazyLock;

/// Fills in each `{{name}}`. Where there are constants, an unknown name is an error.
pub fn with_constants(text: &str, constants: &BTreeMap<String, String>) -> Result<String, String> {
    static NAMES: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\{\{([a-zA-Z_][a-zA-Z0-9_.]*)\}\}").unwrap());
    if constants.is_empty() {
        return Ok(text.to_owned());
    }
    if let Some(unknown) = NAMES.captures_iter(text).find(|found| !constants.contains_key(&found[1])) {
        let near = nearest(&unknown[1], &Vec::from_iter(constants.keys().map(String::as_str)));
        let help = near.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
        return Err(format!("there is no constant `{}`{help}", &unknown[1]));
    }
    Ok(NAMES.replace_all(text, |found: &Captures| constants[&found[1]].clone()).into_owned())
}
