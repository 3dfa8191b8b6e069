//! Collects the files of a program. A build sees only these, so their content is all that its cache key needs.

use super::access::Access;
use super::language::{Language, list, pattern};
use super::{BuildError, unreadable};
use crate::exec::process::Secrets;
use crate::model::{Imports, MIB, is_hidden_or_backup};
use crate::text::{TextIssues, for_searching};
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::io::Read;
use std::path::{Component, Path, PathBuf};
use walkdir::WalkDir;

const MAX_FILES: usize = 10_000;
const MAX_BYTES: u64 = 256 * MIB;

/// Contents by path.
pub type Files = BTreeMap<PathBuf, Vec<u8>>;

/// Files by their absolute paths.
pub struct SourceFiles<'a> {
    pub files: Files,
    /// The include folders in which a header was found.
    pub searched: BTreeSet<PathBuf>,
    /// Why the first import that exists was left out.
    pub refusal: Option<BuildError>,
    secrets: &'a Secrets,
    bytes: u64,
}

impl<'a> SourceFiles<'a> {
    pub fn new(secrets: &'a Secrets) -> Self {
        Self { files: Files::new(), searched: BTreeSet::new(), refusal: None, secrets, bytes: 0 }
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
    /// `imports` does not restrict the include `folders`, which the user has named.
    pub fn add_imports(
        &mut self,
        language: &Language,
        imports: Imports,
        program: &Path,
        folders: &[PathBuf],
        access: &Access<'_>,
    ) -> Result<(), BuildError> {
        let shadows = |path: &Path| {
            let name = program.parent().and_then(|folder| path.strip_prefix(folder).ok()?.iter().next());
            let module = name.and_then(|name| Path::new(name).file_stem()?.to_str());
            module.is_some_and(|module| language.is_standard_module(module))
        };
        let is_allowed = |path: &Path| match imports {
            _ if folders.iter().any(|folder| path.starts_with(folder) && !program.starts_with(folder)) => true,
            Imports::Any => true,
            Imports::NoShadowing => !shadows(path),
            Imports::None => false,
        };
        let mut pending: Vec<_> = self.files.keys().filter(|path| language.is_importable(path)).cloned().collect();
        let own = program.ancestors().find(|it| it.is_dir()).filter(|_| language.has_preprocessor());
        while let Some(importer) = pending.pop() {
            let names = import_names(language, &self.files[&importer]);
            let mut found: Vec<_> = imported(language, &importer, &names).into_iter().map(|it| (it, None)).collect();
            for folder in folders.iter().map(PathBuf::as_path).chain(own) {
                let relative = names.iter().filter(|name| !name.starts_with('/'));
                found.extend(relative.map(|name| (absolute(&folder.join(name)), Some(folder))));
            }
            for (path, folder) in found {
                if !is_code(language, &path) || self.secrets.is_secret(&path) {
                    continue;
                }
                if let Err(refusal) = access.check(&path) {
                    self.refusal.get_or_insert(refusal);
                    continue;
                }
                if !is_allowed(&path) {
                    continue;
                }
                self.searched.extend(folder.map(Path::to_owned));
                if !self.files.contains_key(&path) {
                    self.add(&path)?;
                    pending.push(path);
                }
            }
        }
        Ok(())
    }

    /// The deepest folder that contains `folder`, the searched folders and all the files.
    pub fn root(&self, folder: &Path) -> PathBuf {
        let contains_all = |root: &&Path| self.files.keys().chain(&self.searched).all(|path| path.starts_with(root));
        folder.ancestors().find(contains_all).unwrap_or(Path::new("/")).to_owned()
    }
}

pub fn import_names(language: &Language, content: &[u8]) -> Vec<String> {
    let Some(imports) = pattern(&language.entry.imports) else { return Vec::new() };
    let mut names: Vec<_> = imports.captures(&for_searching(content)).map(str::to_owned).collect();
    names.sort();
    names.dedup();
    names
}

/// No other file is copied into a build, so that a source cannot include an answer or a private file.
fn is_code(language: &Language, path: &Path) -> bool {
    let Some(real) = path.canonicalize().ok().filter(|real| real.is_file()) else { return false };
    let looks_like_code = || {
        let mut start = Vec::new();
        let _ = std::fs::File::open(&real).and_then(|file| file.take(16 * 1024).read_to_end(&mut start));
        let has = |mark: &&str| memchr::memmem::find(&start, mark.as_bytes()).is_some();
        !start.contains(&0) && ["#include", "#define", "#pragma", ");", ";}", "};", "; }"].iter().any(has)
    };
    let is_hidden = real.file_name().is_some_and(|name| is_hidden_or_backup(&name.to_string_lossy()));
    language.is_importable(&real) || (language.is_bare_header(&real) && !is_hidden && looks_like_code())
}

fn imported(language: &Language, importer: &Path, names: &[String]) -> Vec<PathBuf> {
    let folder = importer.parent().unwrap_or(importer);
    let resolve = |name: &str| -> Vec<PathBuf> {
        let exact = absolute(&folder.join(name));
        let named = list(&language.entry.extensions).iter().map(|extension| exact.with_added_extension(extension));
        let is_package = exact.is_dir() && !folder.starts_with(&exact) && !language.has_preprocessor();
        let package = is_package.then(|| files_below(&exact)).into_iter().flatten();
        named.chain([exact.clone()]).filter(|path| path.is_file()).chain(package.take(MAX_FILES)).collect()
    };
    let mut found = Vec::new();
    for name in names {
        found.extend(resolve(name));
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

/// Not every compiler reads a byte-order mark or UTF-16, and a shell does not read CRLF.
pub fn to_clean_text(content: &mut Vec<u8>) {
    let issues = TextIssues { no_final_newline: false, ..TextIssues::of(&content[..]).unwrap_or_default() };
    let mut clean = Vec::new();
    if !issues.is_clean() && issues.normalize(&content[..], &mut clean).is_ok() {
        *content = clean;
    }
}
