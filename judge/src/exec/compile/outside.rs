//! What a program may use that is not among its own files: installed modules, and the folders of `sandbox_read`.

use super::Compiler;
use super::gather::Files;
use super::language::Language;
use super::program::Environment;
use crate::exec::cache::{Digest, Key, Stamp};
use crate::text::for_searching;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use walkdir::WalkDir;

/// With more entries than this under `sandbox_read`, no result is reused.
const MAX_READABLE: usize = 20_000;

impl Compiler {
    /// Lets a program find the installed modules that it imports, and returns its digest with all that is outside it.
    /// `language` is for files whose name gives none.
    ///
    /// An installed module may change at any time, so a program that imports one gets a digest that no other command has.
    pub(super) fn add_outside(
        &self,
        key: Key,
        files: &Files,
        language: Option<&Language>,
        environment: &mut Environment,
    ) -> Digest {
        let modules = self.installed_modules(files, language);
        if !modules.is_empty() {
            add_users_python_modules(environment);
            let homes = environment.readable.iter().cloned().chain(["/usr", "/usr/local"].map(PathBuf::from));
            let folders = homes.flat_map(|home| module_folders(&home));
            let places = folders.flat_map(|folder| modules.iter().map(move |module| folder.join(module)));
            self.depends_on(places.flat_map(|package| [package.with_extension("py"), package]));
        }
        let key = self.add_readable(key);
        if modules.is_empty() { key } else { for_this_command(key) }.digest()
    }

    /// Adds the state of the folders of `sandbox_read`, which a compiler may read too.
    pub(super) fn add_readable(&self, key: Key) -> Key {
        match self.readable_stamp.get_or_init(|| stamp_below(self.runner.also_readable())) {
            Some(stamp) => key.value(stamp),
            None => for_this_command(key),
        }
    }

    /// The names of the modules that the files import, apart from their own and the standard ones.
    fn installed_modules(&self, files: &Files, language: Option<&Language>) -> Vec<String> {
        let is_own = |module: &String| {
            files.keys().flat_map(|path| path.iter()).any(|part| Path::new(part).file_stem() == Some(module.as_ref()))
        };
        let imports = files.iter().flat_map(|(path, content)| {
            let language = self.languages.of_file(path).map(AsRef::as_ref).or(language);
            let language = language.filter(|language| language.entry.modules.is_some());
            language.map(|language| language.other_modules(&for_searching(content))).unwrap_or_default()
        });
        imports.filter(|module| !is_own(module)).collect()
    }
}

fn for_this_command(key: Key) -> Key {
    key.value(&(SystemTime::now(), std::process::id()))
}

/// `pip install --user` puts them below the home folder, which a program does not otherwise know of.
fn add_users_python_modules(environment: &mut Environment) {
    let base = std::env::var_os("PYTHONUSERBASE").map(PathBuf::from).or_else(|| Some(dirs::home_dir()?.join(".local")));
    let Some(base) = base else { return };
    environment.readable.extend(module_folders(&base));
    environment.variables.push(("PYTHONUSERBASE".into(), base.into()));
}

/// The folders in which Python and Node keep the modules of an installation. That may be such a folder itself.
fn module_folders(home: &Path) -> Vec<PathBuf> {
    const NAMES: [&str; 3] = ["site-packages", "dist-packages", "node_modules"];
    if NAMES.iter().any(|name| home.ends_with(name)) {
        return vec![home.to_owned()];
    }
    let lib = if home.ends_with("lib") { home.to_owned() } else { home.join("lib") };
    let versions = lib.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).chain([lib.clone()]);
    versions.flat_map(|version| NAMES.map(|name| version.join(name))).filter(|folder| folder.is_dir()).collect()
}

fn stamp_below(folders: &[PathBuf]) -> Option<Stamp> {
    let entries = folders.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
    let paths: Vec<_> = entries.take(MAX_READABLE + 1).map(|entry| entry.into_path()).collect();
    (paths.len() <= MAX_READABLE).then(|| Stamp::of(&paths))
}
