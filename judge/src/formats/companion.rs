//! A problem as the Competitive Companion browser extension sends it, which is also how CPH saves it.

use super::paths;
use super::settings::parse_file_name;
use crate::model::{Settings, parse_duration, parse_size};
use serde::Deserialize;
use std::path::Path;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub url: String,
    pub tests: Vec<Sample>,
    /// In milliseconds.
    time_limit: Option<f64>,
    /// In MiB.
    memory_limit: Option<f64>,
    interactive: Option<bool>,
    input: Option<Stream>,
    output: Option<Stream>,
    /// The problems of one click on a contest's page share its `id`.
    #[serde(default)]
    pub batch: serde_json::Value,
    /// Only CPH has these.
    pub src_path: Option<String>,
    pub custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
pub struct Sample {
    #[serde(default)]
    pub input: String,
    #[serde(default)]
    output: String,
}

impl Sample {
    /// The format has no other way to say that there is no answer than an empty one.
    pub fn answer(&self) -> Option<&str> {
        Some(self.output.as_str()).filter(|text| !text.trim().is_empty())
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

impl Stream {
    /// `None` for a standard stream.
    fn file(&self) -> Result<Option<String>, String> {
        match self.kind.as_str() {
            "stdin" | "stdout" => Ok(None),
            "file" => parse_file_name(self.file_name.as_deref().unwrap_or_default()).map(Some),
            other => Err(format!("{other:?} is not a known type of input or output; write stdin, stdout or file")),
        }
    }
}

impl Task {
    /// A limit that is missing or 0 is left unset.
    pub fn settings(&self) -> Result<Settings, String> {
        let given = |limit: Option<f64>| limit.filter(|limit| *limit != 0.0);
        // The contestant downloads an input with such a name, and uploads whatever the program has printed.
        let is_uploaded = self.input.as_ref().is_some_and(|input| input.kind == "regex");
        let file = |stream: &Option<Stream>| stream.as_ref().filter(|_| !is_uploaded).map_or(Ok(None), Stream::file);
        Ok(Settings {
            time_limit: given(self.time_limit).map(|ms| parse_duration(&format!("{ms}ms"))).transpose()?,
            memory_limit: given(self.memory_limit).map(|mib| parse_size(&format!("{mib}M"))).transpose()?,
            interactive: self.interactive.filter(|is_interactive| *is_interactive),
            input_file: file(&self.input)?,
            output_file: file(&self.output)?,
            ..Settings::default()
        })
    }
}

/// Whether `judge listen` wrote this problem. It is then no more than samples and limits.
pub fn is_received(folder: &Path) -> bool {
    let manifest = paths::read_for_searching(&folder.join("problem.toml"), paths::MANIFEST_SIZE).unwrap_or_default();
    manifest.lines().any(|line| line.starts_with("url =")) && !folder.join("data").exists()
}
