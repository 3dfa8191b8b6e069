//! A digest of a program's content, independent of its location and of the machine's toolchains.

use super::access::Access;
use super::flags::commands;
use super::gather::files_below;
use super::{BuildContext, BuildFailure, Compiler, is_scripted};
use crate::exec::cache::{Digest, Key};
use crate::model::{Origin, Source};
use std::path::{Path, PathBuf};

impl Compiler {
    /// The same on every machine that has the same sources and language settings. Nothing is built.
    pub fn content(&self, source: &Source, context: &BuildContext) -> Result<Digest, crate::error::Error> {
        let (key, access) = (Key::new("content").value(&source.entry), &Access::new(source, context));
        let project = |project: &Path, bin: Option<&str>| {
            Ok(with_files(key.clone().value(&bin), self.cargo_files(project, bin, access)?))
        };
        let whole = match &source.origin {
            Origin::Command(words) => Ok(words.iter().fold(key.clone(), |key, word| match Path::new(word) {
                file if file.is_file() => with_files(key, [file.to_owned()]),
                _ => key.bytes(word),
            })),
            Origin::Cargo { project: folder, bin } => project(folder.as_path(), Some(bin.as_str())),
            Origin::Path(path) | Origin::Edited { path, .. } => {
                self.cargo_target(source, path, access).and_then(|target| match target {
                    Some((folder, bin)) => project(&folder, bin.as_deref()),
                    None => self.with_plan(key.clone(), source, path, context),
                })
            }
        };
        match whole {
            Ok(key) => Ok(key.digest()),
            // The build reports this error later.
            Err(BuildFailure::Source(_) | BuildFailure::LimitExceeded(_)) => {
                Ok(with_files(key, files_below(&source.path())).digest())
            }
            Err(BuildFailure::Judge(error)) => Err(error),
        }
    }

    fn with_plan(&self, key: Key, source: &Source, path: &Path, context: &BuildContext) -> Result<Key, BuildFailure> {
        let language = if is_scripted(path) { None } else { self.language_of(source, path, context)? };
        let commands = language.as_ref().map(|it| (commands(it, source, context), &it.entry.env));
        let mut contents = Vec::from_iter(self.plan(source, path, language.as_ref(), context)?.files.into_values());
        contents.sort();
        Ok(contents.iter().fold(key.value(&commands), Key::bytes))
    }
}

fn with_files(key: Key, files: impl IntoIterator<Item = PathBuf>) -> Key {
    let add = |key: Key, file| std::fs::File::open(file).and_then(|file| key.clone().content(file)).unwrap_or(key);
    files.into_iter().fold(key, add)
}
