//! What a program is made of, apart from where it lies and the machine's toolchains.

use super::gather::files_below;
use super::language::words;
use super::{Compiler, Context, Halt};
use crate::cache::{Digest, Key};
use crate::model::{Origin, Source};
use crate::process;
use std::path::{Path, PathBuf};

impl Compiler {
    /// The same on every machine that has the same sources and language settings. Nothing is built.
    pub fn content(&self, source: &Source, context: &Context) -> Result<Digest, process::Error> {
        let key = Key::new("content").value(&source.entry);
        let key = match &source.origin {
            Origin::Command(words) => words.iter().fold(key, |key, word| match Path::new(word) {
                file if file.is_file() => with_files(key, [file.to_owned()]),
                _ => key.bytes(word),
            }),
            Origin::Cargo { project, bin } => with_project(key.bytes(bin), project),
            Origin::Path(path) if path.join("Cargo.toml").is_file() => with_project(key, path),
            Origin::Path(path) if path.ends_with("Cargo.toml") => with_project(key, &path.with_file_name(".")),
            Origin::Path(path) | Origin::Edited { path, .. } => {
                match self.with_plan(key.clone(), source, path, context) {
                    Ok(key) => key,
                    // The build will say why.
                    Err(Halt::Unbuilt(_)) => with_files(key, files_below(path)),
                    Err(Halt::Fault(error)) => return Err(error),
                }
            }
        };
        Ok(key.digest())
    }

    fn with_plan(&self, key: Key, source: &Source, path: &Path, context: &Context) -> Result<Key, Halt> {
        let is_scripted = ["build", "run"].iter().any(|script| path.join(script).is_file());
        let language = if is_scripted { None } else { self.language_of(source, path, context)? };
        let commands = language.as_ref().map(|it| (words(&it.entry.compile), words(&it.entry.run), &it.entry.env));
        let mut contents = Vec::from_iter(self.plan(source, path, language.as_ref(), context)?.files.into_values());
        contents.sort();
        Ok(contents.iter().fold(key.value(&commands), Key::bytes))
    }
}

fn with_project(key: Key, project: &Path) -> Key {
    let is_code = |path: &PathBuf| path.extension().is_some_and(|end| end == "rs" || end == "toml");
    with_files(key, files_below(project).filter(is_code))
}

fn with_files(key: Key, files: impl IntoIterator<Item = PathBuf>) -> Key {
    let add = |key: Key, file| std::fs::File::open(file).and_then(|file| key.clone().content(file)).unwrap_or(key);
    files.into_iter().fold(key, add)
}
