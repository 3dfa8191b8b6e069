//! A package's constants in its lines of arguments and in its sources.

use super::nearest;
use regex::{Captures, Regex, bytes};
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

/// Fills in each `{{name}}`, and leaves all other bytes alone, whatever their encoding. A binary file is not changed.
pub fn substitute(content: &mut Vec<u8>, values: &BTreeMap<String, String>) {
    static NAMES: LazyLock<bytes::Regex> = LazyLock::new(|| bytes::Regex::new(r"\{\{([^{}]+)\}\}").unwrap());
    if values.is_empty() || content.contains(&0) {
        return;
    }
    let value_of = |found: &bytes::Captures| {
        let value = str::from_utf8(&found[1]).ok().and_then(|name| values.get(name));
        value.map_or(&found[0], |value| value.as_bytes()).to_vec()
    };
    *content = NAMES.replace_all(content, value_of).into_owned();
}
