//! `judge.toml`: the user's own, then the nearest one.

use super::settings::SharedKeys;
use super::subtasks::Subtask;
use super::{paths, toml_file};
use crate::error::FileError;
use crate::model::{LanguageEntry, Settings, parse_size};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FILE: &str = "judge.toml";

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub defaults: Settings,
    /// For a plain folder that has no groups of its own.
    pub(super) subtasks: Vec<Subtask>,
    pub jobs: Option<usize>,
    pub cache_size: Option<u64>,
    /// More folders that programs may read.
    pub sandbox_read: Vec<PathBuf>,
    /// Each file's `[languages.NAME]` tables, lowest priority first.
    pub languages: Vec<(PathBuf, BTreeMap<String, LanguageEntry>)>,
    /// The files that were read, lowest priority first.
    pub files: Vec<PathBuf>,
}

pub fn read_config(cwd: &Path) -> Result<Config, FileError> {
    let own = dirs::config_dir().map(|folder| folder.join("judge").join(FILE)).filter(|path| paths::present(path));
    let cwd = paths::or_dot(cwd).canonicalize().map_err(|error| FileError::io(cwd, &error))?;
    let nearest = cwd.ancestors().map(|folder| folder.join(FILE)).find(|path| paths::present(path));
    let mut config = Config::default();
    for path in own.iter().chain(&nearest).map(|path| paths::simplify(path)) {
        if !config.files.contains(&path) {
            config.read(&path)?;
        }
    }
    Ok(config)
}

impl Config {
    pub(super) fn read(&mut self, path: &Path) -> Result<(), FileError> {
        let mut shared = SharedKeys::default();
        toml_file::read(path, |entry| {
            match entry.key {
                "jobs" => self.jobs = Some(entry.within(1..=1024)? as usize),
                "cache_size" => self.cache_size = Some(entry.parsed(parse_size)?),
                "sandbox_read" => self.sandbox_read.extend(entry.strings()?.iter().map(|path| entry.resolve(path))),
                "languages" => {
                    let tables = entry.table()?.into_iter().map(|table| Ok((table.key.to_owned(), table.get()?)));
                    self.languages.push((path.to_owned(), tables.collect::<Result<_, FileError>>()?));
                }
                _ => shared.read(entry, &["jobs", "cache_size", "sandbox_read", "languages"])?,
            }
            Ok(())
        })?;
        self.defaults = shared.settings.or(&self.defaults);
        if shared.settings.has_groups {
            self.subtasks = shared.subtasks;
        }
        self.files.push(path.to_owned());
        Ok(())
    }
}
