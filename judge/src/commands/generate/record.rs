//! The record of the files that `gen` wrote, stored beside them. Its format must stay compatible.

use crate::exec::cache::Digest;
use crate::model::Problem;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Component, Path};

pub const FILE: &str = ".generated.toml";
const VERSION: i64 = 1;
const HEADER: &str = "# The files that `judge gen` made, and their BLAKE3 digests. Commit this with them.\n";

/// Digests, keyed by path relative to the data folder.
#[derive(Clone, Default, PartialEq)]
pub struct Record {
    pub files: BTreeMap<String, Digest>,
    /// The files that `gen` was about to write. Only one that was stopped leaves any.
    pub pending: BTreeMap<String, Digest>,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: i64,
    #[serde(default)]
    files: BTreeMap<String, String>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pending: BTreeMap<String, String>,
}

pub enum RecordError {
    Newer(i64),
    Damaged { why: String, line: Option<u64> },
}

impl Record {
    pub fn name_of(problem: &Problem, path: &Path) -> String {
        path.strip_prefix(&problem.paths.data).unwrap_or(path).to_string_lossy().into_owned()
    }

    /// A missing record is treated as empty.
    pub fn read(path: &Path) -> Result<Self, RecordError> {
        let damaged = |why: String| RecordError::Damaged { why, line: None };
        let bytes = match path.metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(Self::default()),
            Ok(stats) if !stats.is_file() => return Err(damaged("it is not a regular file".into())),
            _ => std::fs::read(path).map_err(|error| damaged(error.to_string()))?,
        };
        let text = crate::text::decode(path, &bytes)
            .map_err(|error| RecordError::Damaged { why: format!("it {}", error.message), line: error.line })?;
        let unparsed = |error: toml::de::Error| {
            let before = error.span().and_then(|span| text.get(..span.start));
            let line = before.map(|before| before.matches('\n').count() as u64 + 1);
            RecordError::Damaged { why: error.message().to_owned(), line }
        };
        let table: toml::Table = toml::from_str(&text).map_err(unparsed)?;
        if let Some(version) = table.get("version").and_then(toml::Value::as_integer).filter(|it| *it > VERSION) {
            return Err(RecordError::Newer(version));
        }
        let stored: Stored = toml::from_str(&text).map_err(unparsed)?;
        let entry = |(name, digest): (String, String)| {
            let is_below = Path::new(&name).components().all(|part| matches!(part, Component::Normal(_)));
            match Digest::from_hex(digest) {
                Ok(digest) if is_below => Ok((name, digest)),
                Ok(_) => Err(damaged(format!("{name:?} is not below the data folder"))),
                Err(_) => Err(damaged(format!("{name:?} has no valid digest"))),
            }
        };
        let entries = |table: BTreeMap<_, _>| table.into_iter().map(entry).collect::<Result<_, _>>();
        Ok(Self { files: entries(stored.files)?, pending: entries(stored.pending)? })
    }

    pub fn text(&self) -> io::Result<String> {
        let table =
            |all: &BTreeMap<String, Digest>| all.iter().map(|(name, it)| (name.clone(), it.to_string())).collect();
        let stored = Stored { version: VERSION, files: table(&self.files), pending: table(&self.pending) };
        Ok(HEADER.to_owned() + &toml::to_string(&stored).map_err(io::Error::other)?)
    }
}

/// Does not use a cache key, because those change with every release.
pub fn digest(content: impl Read) -> io::Result<Digest> {
    Ok(blake3::Hasher::new().update_reader(content)?.finalize())
}
