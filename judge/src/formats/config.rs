//! `judge.toml`: the user's own, then the nearest one.

use super::paths;
use super::settings::SharedKeys;
use super::subtasks::Subtask;
use super::toml_file::{self, Entry};
use crate::error::FileError;
use crate::model::{LanguageEntry, Settings, Source, parse_size};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const FILE: &str = "judge.toml";
const KEYS: [&str; 6] = ["jobs", "template", "cache_size", "sandbox_read", "trust_packages", "languages"];

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub defaults: Settings,
    /// For a plain folder that has no groups of its own.
    pub(super) subtasks: Vec<Subtask>,
    /// The settings that others of the same file leave without effect.
    pub(super) conflicts: Vec<FileError>,
    pub jobs: Option<usize>,
    /// The source that `listen` copies for each problem.
    pub template: Option<PathBuf>,
    pub cache_size: Option<u64>,
    /// Each file's `sandbox_read`: more folders that programs may read.
    pub sandbox_read: Vec<(PathBuf, Vec<PathBuf>)>,
    /// A package's programs may run where they cannot be contained.
    pub trusts_packages: bool,
    /// Each file's `[languages.NAME]` tables, lowest priority first.
    pub languages: Vec<(PathBuf, BTreeMap<String, LanguageEntry>)>,
    /// The files that were read, lowest priority first.
    pub files: Vec<PathBuf>,
    /// The one of them that is not the user's own, and so may have come with a package.
    pub nearest: Option<PathBuf>,
    /// The programs that the user's own file names.
    pub(super) own_programs: Vec<PathBuf>,
}

/// The user's own `judge.toml`, which need not exist.
pub fn own_config_file() -> Option<PathBuf> {
    Some(dirs::config_dir()?.join("judge").join(FILE))
}

/// Every file that would give settings here if it existed.
pub fn possible_config_files() -> Vec<PathBuf> {
    let here = std::env::current_dir().unwrap_or_default();
    here.ancestors().map(|folder| folder.join(FILE)).chain(own_config_file()).collect()
}

pub fn read_config(cwd: &Path) -> Result<Config, FileError> {
    let own = own_config_file().filter(|path| paths::present(path));
    let cwd = paths::or_dot(cwd).canonicalize().map_err(|error| FileError::io(cwd, &error))?;
    let nearest = cwd.ancestors().map(|folder| folder.join(FILE)).find(|path| paths::present(path));
    let mut config = Config::default();
    if let Some(path) = own {
        config.read(&paths::simplify(&path))?;
        config.own_programs = config.defaults.programs().map(Source::path).collect();
    }
    if let Some(path) = nearest.filter(|path| !config.files.contains(&paths::simplify(path))) {
        config.nearest = Some(paths::simplify(&path));
        config.read(&paths::simplify(&path))?;
    }
    Ok(config)
}

impl Config {
    /// Keeps only what is about this machine. Returns whether there was anything else.
    pub fn drop_problem_settings(&mut self) -> bool {
        let old = std::mem::take(&mut self.defaults);
        self.subtasks.clear();
        let has_limit = old.time_limit.is_some() || old.memory_limit.or(old.output_limit).is_some();
        has_limit || !old.language_limits.is_empty() || old.has_more_than_limits()
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<(), FileError> {
        let mut shared = SharedKeys::default();
        toml_file::read(path, |entry| {
            match entry.key {
                "jobs" => self.jobs = Some(entry.within(1..=1024)? as usize),
                "template" => self.template = Some(entry.resolve(&entry.get::<String>()?)),
                "cache_size" => self.cache_size = Some(entry.parsed(parse_size)?),
                "sandbox_read" => {
                    let folders = entry.strings()?.iter().map(|folder| entry.resolve(folder)).collect();
                    self.sandbox_read.push((path.to_owned(), folders));
                }
                "trust_packages" => self.trusts_packages = read_trust(entry, path)?,
                "languages" => {
                    let tables = entry.table()?.into_iter().map(|table| Ok((table.key.to_owned(), language(&table)?)));
                    self.languages.push((path.to_owned(), tables.collect::<Result<_, FileError>>()?));
                }
                "flags" => {
                    let help = "write it below a line such as [languages.cpp]";
                    return Err(entry.error("`flags` belongs to a language").with_help(help));
                }
                _ => shared.read(entry, &KEYS)?,
            }
            Ok(())
        })?;
        self.conflicts.extend(shared.conflicts());
        self.defaults = shared.settings.clone().named_by_user(true).or(&self.defaults);
        if shared.settings.has_groups {
            self.subtasks = shared.subtasks;
        }
        self.files.push(path.to_owned());
        Ok(())
    }
}

/// A package must not be able to say that it is trusted.
fn read_trust(entry: &Entry, file: &Path) -> Result<bool, FileError> {
    let own = own_config_file().unwrap_or_default();
    if paths::simplify(&own) != paths::simplify(file) {
        let error = entry.error("`trust_packages` counts only in your own judge.toml");
        return Err(error.with_help(format!("move it to {}", own.display())));
    }
    entry.get()
}

fn language(table: &Entry) -> Result<LanguageEntry, FileError> {
    let entry: LanguageEntry = table.get()?;
    let folders: Vec<_> = entry.relative_includes().map(|folder| table.resolve(folder)).collect();
    Ok(LanguageEntry { include_folders: Some(folders).filter(|it| !it.is_empty()), ..entry })
}
