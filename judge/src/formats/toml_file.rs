//! TOML read key by key, so that every error can point at its line.

use super::messages::with_lookalike;
use super::paths::{self, MANIFEST_SIZE};
use crate::error::FileError;
use crate::model::{Origin, Source, split_words};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IntoDeserializer};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The newest `format` that this program reads.
const FORMAT: u32 = 1;

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    value: &'a Spanned<DeValue<'a>>,
    offset: usize,
    path: &'a Path,
    text: &'a str,
}

/// Passes each top-level key of the file to `take`, in the order written.
pub fn read(path: &Path, mut take: impl FnMut(&Entry) -> Result<(), FileError>) -> Result<(), FileError> {
    let text = paths::read_text(path, MANIFEST_SIZE)?;
    let table = DeTable::parse(&text).map_err(|error| {
        let line = error.span().map(|span| line_at(&text, span.start));
        with_lookalike(FileError::new(path, error.message().trim()).at_line(line), &text, line)
    })?;
    let entries = entries(table.get_ref(), path, &text);
    if let Some(entry) = entries.iter().find(|entry| entry.key == "format")
        && let format = entry.within(1..=u32::MAX)?
        && format > FORMAT
    {
        return Err(entry
            .error(format!("format {format} is newer than this judge, which reads {FORMAT}"))
            .with_help("update judge"));
    }
    entries.iter().try_for_each(&mut take)
}

/// Passes one top-level key to `take`, if the file has it.
pub fn read_key(
    path: &Path,
    key: &str,
    mut take: impl FnMut(&Entry) -> Result<(), FileError>,
) -> Result<(), FileError> {
    read(path, |entry| if entry.key == key { take(entry) } else { Ok(()) })
}

/// The number of the line that contains this byte, counted from 1.
fn line_at(text: &str, offset: usize) -> u64 {
    memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count() as u64 + 1
}

fn entries<'a>(table: &'a DeTable<'a>, path: &'a Path, text: &'a str) -> Vec<Entry<'a>> {
    let mut entries: Vec<_> = table
        .iter()
        .map(|(key, value)| Entry { key: key.get_ref(), value, offset: key.span().start, path, text })
        .collect();
    entries.sort_by_key(|entry| entry.offset);
    entries
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ProgramTable {
    path: Option<String>,
    language: Option<String>,
    cargo: Option<String>,
    bin: Option<String>,
}

impl<'a> Entry<'a> {
    pub fn error(&self, message: impl Into<String>) -> FileError {
        FileError::new(self.path, message).at_line(Some(line_at(self.text, self.offset)))
    }

    pub fn unknown(&self, known: &[&str]) -> FileError {
        self.error(format!("unknown key `{}`", self.key)).suggest(self.key, known)
    }

    pub fn table(&self) -> Result<Vec<Entry<'a>>, FileError> {
        match self.value.get_ref() {
            DeValue::Table(table) => Ok(entries(table, self.path, self.text)),
            other => Err(self.error(format!("`{}` must be a table, but its type is {}", self.key, other.type_str()))),
        }
    }

    /// The items of a list, or else this value alone. Each has the key of the list.
    pub fn list(&self) -> Vec<Entry<'a>> {
        match self.value.get_ref() {
            DeValue::Array(items) => {
                items.iter().map(|value| Self { value, offset: value.span().start, ..*self }).collect()
            }
            _ => vec![*self],
        }
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    /// Whether it is a number, or a list that starts with one.
    pub fn is_number(&self) -> bool {
        self.list().first().is_some_and(|it| matches!(it.value.get_ref(), DeValue::Integer(_) | DeValue::Float(_)))
    }

    pub fn get<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        T::deserialize(self.value.clone().into_deserializer()).map_err(|error| {
            let quoted: Vec<_> = error.message().split('`').skip(1).step_by(2).collect();
            let described = match quoted.split_first() {
                Some((key, known)) if error.message().starts_with("unknown field") => {
                    self.error(format!("unknown key `{key}` in `{}`", self.key)).suggest(key, known)
                }
                _ => self.error(format!("`{}`: {}", self.key, error.message().trim())),
            };
            described.at_line(Some(line_at(self.text, error.span().map_or(self.offset, |span| span.start))))
        })
    }

    /// A string or a number. A decimal keeps its spelling.
    pub fn scalar(&self) -> Result<String, FileError> {
        match self.value.get_ref() {
            DeValue::Integer(_) => Ok(self.get::<i64>()?.to_string()),
            DeValue::Float(float) => Ok(float.as_str().to_owned()),
            _ => self.get(),
        }
    }

    /// A string or a number, read by `parse`.
    pub fn parsed<T>(&self, parse: impl Fn(&str) -> Result<T, String>) -> Result<T, FileError> {
        parse(&self.scalar()?).map_err(|why| self.error(format!("`{}`: {why}", self.key)))
    }

    pub fn within(&self, range: RangeInclusive<u32>) -> Result<u32, FileError> {
        self.parsed(|text| {
            let number = text.parse().ok().filter(|number| range.contains(number));
            number.ok_or_else(|| format!("`{text}` is not a whole number from {} to {}", range.start(), range.end()))
        })
    }

    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, FileError> {
        let word: String = self.get()?;
        choices.iter().find(|(name, _)| *name == word).map(|(_, value)| *value).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|(name, _)| *name).collect();
            self.error(format!("`{}` cannot be `{word}`", self.key)).suggest(&word, &names)
        })
    }

    /// One string or a list of them.
    pub fn strings(&self) -> Result<Vec<String>, FileError> {
        if self.value.get_ref().is_str() { Ok(vec![self.get()?]) } else { self.get() }
    }

    /// The words of a line of arguments.
    pub fn words(&self, line: &str) -> Result<Vec<String>, FileError> {
        split_words(line).ok_or_else(|| self.error(format!("a quote is not closed in `{line}`")))
    }

    /// A path written in this file, which is relative to the file's folder or starts with `~/`.
    pub fn resolve(&self, written: &str) -> PathBuf {
        let in_home = paths::expand_home(written);
        paths::simplify(&in_home.unwrap_or_else(|| self.path.parent().unwrap_or(self.path).join(written)))
    }

    pub fn existing(&self, written: &str) -> Result<PathBuf, FileError> {
        Some(self.resolve(written)).filter(|path| path.exists() && !written.is_empty()).ok_or_else(|| {
            self.error(format!("the {} `{written}` does not exist", self.key))
                .with_help("a path here is relative to this file's folder")
        })
    }

    pub fn program(&self) -> Result<Source, FileError> {
        if !self.is_table() {
            return Ok(Source::at(self.existing(&self.get::<String>()?)?));
        }
        match self.get()? {
            ProgramTable { path: Some(path), language, cargo: None, bin: None } => {
                Ok(Source { language, ..Source::at(self.existing(&path)?) })
            }
            ProgramTable { cargo: Some(project), bin: Some(bin), path: None, language: None } => {
                Ok(Source::new(bin.clone(), Origin::Cargo { project: self.existing(&project)?, bin }))
            }
            _ => Err(self.error(format!("`{}` does not name a program", self.key)).with_help(
                r#"write "FILE", { path = "FILE", language = "NAME" } or { cargo = "FOLDER", bin = "NAME" }"#,
            )),
        }
    }
}
