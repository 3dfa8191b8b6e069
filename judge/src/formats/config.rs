//! `judge.toml`: the user's own, then the nearest one.

use super::{Error, Settings, paths, toml_file};
use crate::model::{LanguageEntry, parse_size};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FILE: &str = "judge.toml";

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub defaults: Settings,
    pub jobs: Option<usize>,
    pub cache_size: Option<u64>,
    /// More folders that programs may read.
    pub sandbox_read: Vec<PathBuf>,
    /// Each file's `[languages.NAME]` tables, weakest first.
    pub languages: Vec<(PathBuf, BTreeMap<String, LanguageEntry>)>,
    /// The files that were read, weakest first.
    pub files: Vec<PathBuf>,
}

pub fn read_config(cwd: &Path) -> Result<Config, Error> {
    let own = dirs::config_dir().map(|folder| folder.join("judge").join(FILE)).filter(|path| paths::present(path));
    let cwd = paths::or_dot(cwd).canonicalize().map_err(|error| Error::io(cwd, &error))?;
    let nearest = cwd.ancestors().map(|folder| folder.join(FILE)).find(|path| paths::present(path));
    let mut config = Config::default();
    for path in own.iter().chain(&nearest).map(|path| paths::tidy(path)) {
        if !config.files.contains(&path) {
            config.read(&path)?;
        }
    }
    Ok(config)
}

impl Config {
    pub(super) fn read(&mut self, path: &Path) -> Result<(), Error> {
        let mut settings = Settings::default();
        toml_file::read(path, |entry| {
            match entry.key {
                "jobs" => self.jobs = Some(entry.within(1..=1024)? as usize),
                "cache_size" => self.cache_size = Some(entry.parsed(parse_size)?),
                "sandbox_read" => self.sandbox_read.extend(entry.strings()?.iter().map(|path| entry.resolve(path))),
                "languages" => {
                    let tables = entry.table()?.into_iter().map(|table| Ok((table.key.to_owned(), table.get()?)));
                    self.languages.push((path.to_owned(), tables.collect::<Result<_, Error>>()?));
                }
                _ => settings.read(entry, &["jobs", "cache_size", "sandbox_read", "languages"])?,
            }
            Ok(())
        })?;
        self.defaults = settings.over(&self.defaults);
        self.defaults.link_targets.clone_from(&self.sandbox_read);
        self.files.push(path.to_owned());
        Ok(())
    }
}
