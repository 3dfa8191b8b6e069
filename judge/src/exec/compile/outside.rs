//! What a program may use that is not among its own files: installed modules, and the folders of `sandbox_read`.

use super::Compiler;
use super::gather::Files;
use super::language::Language;
use crate::exec::cache::{Digest, Key, Stamp};
use crate::text::for_searching;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::WalkDir;

/// With more entries than this under `sandbox_read`, no result is reused.
const MAX_READABLE: usize = 20_000;

impl Compiler {
    /// Adds what is outside the program to its key. `language` is for files whose name gives none.
    ///
    /// An installed module may change at any time, so a program that imports one gets a digest that no other command has.
    pub(super) fn program_digest(&self, key: Key, files: &Files, language: Option<&Language>) -> Digest {
        let is_own = |module: &String| {
            files.keys().flat_map(|path| path.iter()).any(|part| Path::new(part).file_stem() == Some(module.as_ref()))
        };
        let has_outside_module = files.iter().any(|(path, content)| {
            let language = self.languages.of_file(path).map(AsRef::as_ref).or(language);
            let language = language.filter(|language| language.entry.modules.is_some());
            language.is_some_and(|language| !language.other_modules(&for_searching(content)).iter().all(is_own))
        });
        match self.readable_stamp.get_or_init(|| stamp_below(self.runner.also_readable())) {
            Some(stamp) if !has_outside_module => key.value(stamp),
            _ => key.value(&(SystemTime::now(), std::process::id())),
        }
        .digest()
    }
}

fn stamp_below(folders: &[PathBuf]) -> Option<Stamp> {
    let entries = folders.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
    let paths: Vec<_> = entries.take(MAX_READABLE + 1).map(|entry| entry.into_path()).collect();
    (paths.len() <= MAX_READABLE).then(|| Stamp::of(&paths))
}
