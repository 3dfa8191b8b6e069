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
    /// Only CPH has these.
    pub src_path: Option<String>,
    pub custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
pub struct Sample {
    #[serde(default)]
    pub input: String,
    #[serde(default)]
    pub output: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    #[serde(rename = "type")]
    kind: String,
    file_name: Option<String>,
}

impl Task {
    /// A limit that is missing or 0 is left unset.
    pub fn settings(&self) -> Result<Settings, String> {
        let given = |limit: Option<f64>| limit.filter(|limit| *limit != 0.0);
        let file = |stream: &Option<Stream>| {
            stream.as_ref().filter(|it| it.kind == "file").and_then(|it| it.file_name.as_deref()).map(parse_file_name)
        };
        Ok(Settings {
            time_limit: given(self.time_limit).map(|ms| parse_duration(&format!("{ms}ms"))).transpose()?,
            memory_limit: given(self.memory_limit).map(|mib| parse_size(&format!("{mib}M"))).transpose()?,
            interactive: self.interactive.filter(|is_interactive| *is_interactive),
            input_file: file(&self.input).transpose()?,
            output_file: file(&self.output).transpose()?,
            ..Settings::default()
        })
    }
}

/// Whether `judge listen` wrote this problem. It is then no more than samples and limits.
pub fn is_received(folder: &Path) -> bool {
    let manifest = paths::read_for_searching(&folder.join("problem.toml"), paths::MANIFEST_SIZE).unwrap_or_default();
    manifest.lines().any(|line| line.starts_with("url =")) && !folder.join("data").exists()
}
