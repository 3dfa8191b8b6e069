//! `judge.toml`: the user's own, then the nearest one.

use super::paths;
use super::settings::SharedKeys;
use super::subtasks::Subtask;
use super::toml_file::{self, Entry};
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
    /// The settings that others of the same file leave without effect.
    pub(super) conflicts: Vec<FileError>,
    pub jobs: Option<usize>,
    /// The source that `listen` copies for each problem.
    pub template: Option<PathBuf>,
    pub cache_size: Option<u64>,
    /// More folders that programs may read.
    pub sandbox_read: Vec<PathBuf>,
    /// Each file's `[languages.NAME]` tables, lowest priority first.
    pub languages: Vec<(PathBuf, BTreeMap<String, LanguageEntry>)>,
    /// The files that were read, lowest priority first.
    pub files: Vec<PathBuf>,
    /// For every report.
    pub notes: Vec<String>,
}

pub fn read_config(cwd: &Path) -> Result<Config, FileError> {
    let own = dirs::config_dir().map(|folder| folder.join("judge").join(FILE)).filter(|path| paths::present(path));
    let cwd = paths::or_dot(cwd).canonicalize().map_err(|error| FileError::io(cwd, &error))?;
    let nearest = cwd.ancestors().map(|folder| folder.join(FILE)).find(|path| paths::present(path));
    let mut config = Config::default();
    if let Some(path) = own {
        config.read(&paths::simplify(&path))?;
    }
    if let Some(path) = nearest.filter(|path| !config.files.contains(&paths::simplify(path))) {
        let already_readable = config.sandbox_read.len();
        config.read(&paths::simplify(&path))?;
        config.note_wider_sandbox(&path, already_readable);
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

    /// Any `judge.toml` but the user's own may have come with a package.
    fn note_wider_sandbox(&mut self, file: &Path, from: usize) {
        let folder = file.parent().unwrap_or(file);
        let outside = self.sandbox_read[from..].iter().flat_map(|path| path.canonicalize());
        let outside: Vec<_> =
            outside.filter(|path| !path.starts_with(folder)).map(|it| it.display().to_string()).collect();
        if !outside.is_empty() {
            self.notes.push(format!(
                "{} lets programs read {}; if it came with a package that you do not trust, remove its `sandbox_read`",
                paths::simplify(file).display(),
                outside.join(", ")
            ));
        }
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<(), FileError> {
        let mut shared = SharedKeys::default();
        toml_file::read(path, |entry| {
            match entry.key {
                "jobs" => self.jobs = Some(entry.within(1..=1024)? as usize),
                "template" => self.template = Some(entry.resolve(&entry.get::<String>()?)),
                "cache_size" => self.cache_size = Some(entry.parsed(parse_size)?),
                "sandbox_read" => self.sandbox_read.extend(entry.strings()?.iter().map(|path| entry.resolve(path))),
                "languages" => {
                    let tables = entry.table()?.into_iter().map(|table| Ok((table.key.to_owned(), language(&table)?)));
                    self.languages.push((path.to_owned(), tables.collect::<Result<_, FileError>>()?));
                }
                "flags" => {
                    let help = "write it below a line such as [languages.cpp]";
                    return Err(entry.error("`flags` belongs to a language").with_help(help));
                }
                _ => shared.read(entry, &["jobs", "template", "cache_size", "sandbox_read", "languages"])?,
            }
            Ok(())
        })?;
        self.conflicts.extend(shared.conflicts());
        self.defaults = shared.settings.or(&self.defaults);
        if shared.settings.has_groups {
            self.subtasks = shared.subtasks;
        }
        self.files.push(path.to_owned());
        Ok(())
    }
}

fn language(table: &Entry) -> Result<LanguageEntry, FileError> {
    let entry: LanguageEntry = table.get()?;
    let folders: Vec<_> = entry.relative_includes().map(|folder| table.resolve(folder)).collect();
    Ok(LanguageEntry { include_folders: Some(folders).filter(|it| !it.is_empty()), ..entry })
}
