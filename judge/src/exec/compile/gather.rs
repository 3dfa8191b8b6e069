//! Collects the files of a program. A build sees only these, so their content is all that its cache key needs.

use super::language::{Language, list, pattern};
use super::{BuildError, unreadable};
use crate::exec::process::Secrets;
use crate::model::{Imports, MIB, is_hidden_or_backup};
use crate::text::TextIssues;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 256 * MIB;

/// Contents by path.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Files by their absolute paths.
pub struct SourceFiles<'a> {
    pub files: Files,
    secrets: &'a Secrets,
    bytes: u64,
}

impl<'a> SourceFiles<'a> {
    pub fn new(secrets: &'a Secrets) -> Self {
        Self { files: Files::new(), secrets, bytes: 0 }
    }

    pub fn add(&mut self, path: &Path) -> Result<(), BuildError> {
        self.bytes += std::fs::metadata(path).map_err(|error| unreadable(path, &error))?.len();
        if self.bytes > MAX_BYTES || self.files.len() >= MAX_FILES {
            let max_mib = MAX_BYTES / MIB;
            return Err(unreadable(path, &format!("a program may have at most {MAX_FILES} files and {max_mib} MiB")));
        }
        self.files.insert(absolute(path), std::fs::read(path).map_err(|error| unreadable(path, &error))?);
        Ok(())
    }

    pub fn add_folder(&mut self, folder: &Path) -> Result<(), BuildError> {
        program_files(folder).filter(|path| !self.secrets.is_secret(path)).try_for_each(|path| self.add(&path))
    }

    /// Adds the local headers and modules that the files import. Extra files are harmless: they are not compiled.
    pub fn add_imports(&mut self, language: &Language, imports: Imports, program: &Path) -> Result<(), BuildError> {
        let shadows = |path: &Path| {
            let name = program.parent().and_then(|folder| path.strip_prefix(folder).ok()?.iter().next());
            let module = name.and_then(|name| Path::new(name).file_stem()?.to_str());
            module.is_some_and(|module| language.is_standard_module(module))
        };
        let is_allowed = |path: &Path| match imports {
            Imports::Any => true,
            Imports::NoShadowing => !shadows(path),
            Imports::None => false,
        };
        let mut pending: Vec<_> = self.files.keys().filter(|path| language.is_importable(path)).cloned().collect();
        while let Some(importer) = pending.pop() {
            for path in imported(language, &importer, &self.files[&importer]) {
                let is_code = path.canonicalize().is_ok_and(|real| language.is_importable(&real));
                if is_code && is_allowed(&path) && !self.files.contains_key(&path) && !self.secrets.is_secret(&path) {
                    self.add(&path)?;
                    pending.push(path);
                }
            }
        }
        Ok(())
    }

    /// The deepest folder that contains `folder` and all the files.
    pub fn root(&self, folder: &Path) -> PathBuf {
        let contains_all = |root: &&Path| self.files.keys().all(|path| path.starts_with(root));
        folder.ancestors().find(contains_all).unwrap_or(Path::new("/")).to_owned()
    }
}

pub fn import_names(language: &Language, content: &[u8]) -> Vec<String> {
    let Some(imports) = pattern(&language.entry.imports) else { return Vec::new() };
    let mut names: Vec<_> = imports.captures(&text(content)).map(str::to_owned).collect();
    names.sort();
    names.dedup();
    names
}

fn imported(language: &Language, importer: &Path, content: &[u8]) -> Vec<PathBuf> {
    let folder = importer.parent().unwrap_or(importer);
    let resolve = |name: &str| -> Vec<PathBuf> {
        let exact = absolute(&folder.join(name));
        let named = list(&language.entry.extensions).iter().map(|extension| exact.with_added_extension(extension));
        let package =
            (exact.is_dir() && !folder.starts_with(&exact)).then(|| files_below(&exact)).into_iter().flatten();
        named.chain([exact.clone()]).filter(|path| path.is_file()).chain(package.take(MAX_FILES)).collect()
    };
    let mut found = Vec::new();
    for name in import_names(language, content) {
        found.extend(resolve(&name));
        // Split a line such as `from a.b import c` into names. A quoted path has a slash or no spaces, and is not
        // split.
        if language.entry.headers.is_none() && !name.contains('/') {
            found.extend(
                name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|it| !it.is_empty()).flat_map(resolve),
            );
        }
    }
    found
}

/// Skips hidden files, backup files and build output.
pub fn files_below(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_of(WalkDir::new(folder))
}

/// Like `files_below`, through links to folders too. Stops at one file more than a program may have.
pub fn program_files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    files_of(WalkDir::new(folder).follow_links(true)).take(MAX_FILES + 1)
}

/// A solution may share code through a link, but must not read other files with it.
pub fn check_links(folder: &Path, is_code: impl Fn(&Path) -> bool) -> Result<(), BuildError> {
    let real_folder = folder.canonicalize().map_err(|error| unreadable(folder, &error))?;
    for path in program_files(folder) {
        let real = path.canonicalize().map_err(|error| unreadable(&path, &error))?;
        if !real.starts_with(&real_folder) && !is_code(&real) {
            let (link, target) = (path.display(), real.display());
            return Err(BuildError::Unavailable(format!(
                "{link} is a link to {target}, which is outside the submission and is not a source; copy the file in"
            )));
        }
    }
    Ok(())
}

fn files_of(walk: WalkDir) -> impl Iterator<Item = PathBuf> {
    let is_ignored = |name: &OsStr| is_hidden_or_backup(&name.to_string_lossy()) || name == "target";
    let entries = walk.sort_by_file_name().into_iter();
    let kept = entries.filter_entry(move |entry| entry.depth() == 0 || !is_ignored(entry.file_name()));
    kept.flatten().map(|entry| entry.into_path()).filter(|path| path.is_file())
}

/// Absolute, with no `.` or `..`.
pub fn absolute(path: &Path) -> PathBuf {
    let mut absolute = PathBuf::new();
    for part in std::path::absolute(Path::new(".").join(path)).unwrap_or_else(|_| path.to_owned()).components() {
        if part == Component::ParentDir {
            absolute = absolute.canonicalize().unwrap_or(absolute);
            absolute.pop();
        } else {
            absolute.push(part);
        }
    }
    absolute
}

pub fn text(content: &[u8]) -> String {
    crate::text::decode(content)
}

/// Not every compiler reads a byte-order mark or UTF-16, and a shell does not read CRLF.
pub fn to_clean_text(content: &mut Vec<u8>) {
    let issues = TextIssues { no_final_newline: false, ..TextIssues::of(&content[..]).unwrap_or_default() };
    let mut clean = Vec::new();
    if !issues.is_clean() && issues.normalize(&content[..], &mut clean).is_ok() {
        *content = clean;
    }
}

/// Fills in each `{{name}}`.
pub fn substitute(content: &mut Vec<u8>, values: &BTreeMap<String, String>) {
    if !values.is_empty()
        && let Ok(text) = str::from_utf8(content)
    {
        *content = values
            .iter()
            .fold(text.to_owned(), |text, (name, value)| text.replace(&format!("{{{{{name}}}}}"), value))
            .into();
    }
}
