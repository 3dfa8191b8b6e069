//! `domjudge-problem.ini`, `.timelimit` and `submissions.json`.

use crate::error::FileError;
use crate::formats::label_rules;
use crate::formats::paths::{self, MANIFEST_SIZE};
use crate::model::{Code, Package, Submission, parse_duration, show_duration};
use serde::Deserialize;
use std::collections::HashMap;
use std::path::Path;
use std::time::Duration;

const KEYS: [&str; 4] = ["timelimit", "special_compare", "special_run", "name"];
const HARMLESS_KEYS: [&str; 9] = [
    "probid",
    "externalid",
    "short-name",
    "label",
    "color",
    "points",
    "allow_submit",
    "allow_judge",
    "lazy_eval_results",
];

/// DOMjudge's own names for languages, where they are not known to the language table.
const LANGUAGE_IDS: [(&str, &str); 4] = [("py2", "python2"), ("py3", "python3"), ("kt", "kotlin"), ("rs", "rust")];

#[derive(Default)]
pub struct Settings {
    /// Each with its place, lowest priority first.
    pub time_limits: Vec<(Duration, FileError)>,
    /// Set if the file names an output validator: the error to report if the package has none.
    pub needs_validator: Option<FileError>,
    pub interactive: bool,
}

pub fn read(package: &mut Package) -> Result<Settings, FileError> {
    let mut settings = Settings::default();
    for name in ["domjudge-problem.ini", ".timelimit"] {
        let path = paths::join(&package.paths.root, name);
        let text = if paths::present(&path) { paths::read_text(&path, MANIFEST_SIZE)? } else { String::new() };
        let mut lines_of_keys = HashMap::new();
        for (line, number) in text.lines().map(str::trim).zip(1..) {
            let place = FileError::new(&path, "").at_line(Some(number));
            let entry = if name == ".timelimit" { Some(("timelimit", line)) } else { line.split_once('=') };
            match entry.map(|(key, value)| (key.trim(), value_of(value))) {
                _ if line.is_empty() || line.starts_with([';', '#', '[']) => {}
                None => place
                    .with_message("this line has no effect")
                    .with_help("write `key = value`")
                    .warn(Code::UnknownKey, package),
                Some((key, value)) => {
                    if let Some(earlier) = lines_of_keys.insert(key, number) {
                        let message = format!("`{key}` is written twice, so the one on line {earlier} has no effect");
                        place.with_message(message).warn(Code::RepeatedKey, package);
                        settings.time_limits.retain(|(_, other)| key != "timelimit" || other.path != path);
                    }
                    settings.read(key, value, place, package)?;
                }
            }
        }
    }
    Ok(settings)
}

impl Settings {
    fn read(&mut self, key: &str, value: &str, place: FileError, package: &mut Package) -> Result<(), FileError> {
        match (key, value) {
            (_, "") | ("special_compare", "compare") | ("special_run", "run") => {}
            ("timelimit", _) => {
                self.time_limits.push((parse_duration(value).map_err(|why| place.with_message(why))?, place))
            }
            ("name", _) if package.metadata.titles.is_empty() => {
                package.metadata.titles.insert(String::new(), value.to_owned());
            }
            ("special_compare" | "special_run", _) => {
                self.needs_validator =
                    Some(place.with_message(format!("`{key}` names `{value}`, which is not in the package")));
                self.interactive |= key == "special_run";
            }
            _ if key == "name" || HARMLESS_KEYS.contains(&key) => {}
            _ => place.with_message(format!("unknown key `{key}` has no effect")).unknown_key(key, &KEYS, package),
        }
        Ok(())
    }
}

/// The last of the stated time limits is used.
pub fn choose_time_limit(mut stated: Vec<(Duration, FileError)>, package: &mut Package) {
    let Some((time, used)) = stated.pop() else { return };
    package.stated.time_limit = Some(time);
    for (other, place) in stated.into_iter().filter(|(other, _)| *other != time) {
        let (other, time, file) = (show_duration(other), show_duration(time), paths::name_of(&used.path));
        let message = format!("states a time limit of {other}, but the {time} of {file} is used");
        place.with_message(message).warn(Code::ConflictingSettings, package);
    }
}

/// A value ends at its closing quote, or else at a comment.
fn value_of(text: &str) -> &str {
    let (text, quotes) = (text.trim(), ['\'', '"']);
    let quoted = quotes.iter().find_map(|&quote| text.strip_prefix(quote)?.split_once(quote));
    let end = [text.find(';'), text.find(" #")].into_iter().flatten().min().unwrap_or(text.len());
    quoted.map_or(text[..end].trim().trim_matches(quotes), |(value, _)| value)
}

/// Applies the languages and the entry points that `submissions.json` states.
pub fn read_details(root: &Path, submissions: &mut [Submission]) -> Result<(), FileError> {
    #[derive(Deserialize)]
    struct Details {
        langid: Option<String>,
        entry_point: Option<String>,
    }
    let path = paths::join(root, "submissions.json");
    if !paths::present(&path) {
        return Ok(());
    }
    let mut details: HashMap<String, Details> = serde_json::from_str(&paths::read_text(&path, MANIFEST_SIZE)?)
        .map_err(|error| {
            FileError::new(&path, format!("is not used: {error}")).with_help("correct it, or remove it")
        })?;
    for source in submissions.iter_mut().map(|it| &mut it.source) {
        // The key of a folder ends with a slash.
        let key = format!("submissions/{}", source.name);
        let Some(own) = details.remove(&format!("{key}/")).or_else(|| details.remove(&key)) else { continue };
        source.entry = own.entry_point.filter(|name| name != "__auto__").or(source.entry.take());
        if let Some(id) = own.langid.as_deref() {
            let code = LANGUAGE_IDS.iter().find(|(other, _)| *other == id).map_or(id, |(_, code)| code);
            label_rules::set_language(source, code);
        }
    }
    Ok(())
}
