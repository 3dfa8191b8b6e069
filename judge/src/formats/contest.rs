//! Which entries of a contest's folder are problems, and which may be problems that cannot be read.

use super::archive::{self, FileKind};
use super::detect::{Layout, intended_manifest, other_format};
use super::placeholder::Placeholder;
use super::{paths, yaml};
use crate::error::FileError;
use std::path::{Path, PathBuf};

/// Starts the first line of an exported folder's manifest, and the comment of an exported zip. A digest follows.
pub const EXPORT_MARK: &str = "# Written by judge export, which replaces it only while it is unchanged: ";

/// Such a folder beside a contest's problems holds copies of them.
pub fn is_exported_contest(folder: &Path) -> bool {
    paths::read_text(&folder.join("problems.yaml"), paths::MANIFEST_SIZE)
        .is_ok_and(|text| text.starts_with(EXPORT_MARK))
}

pub fn is_package(path: &Path) -> bool {
    match Layout::of(path) {
        Layout::Zip => archive::kind_of(path) == FileKind::Package && !is_unpacked(path),
        layout => layout != Layout::Plain,
    }
}

/// Whether something beside a contest's packages is probably one too, so that reading it must say what is wrong.
pub fn may_be_package(path: &Path) -> bool {
    if path.is_file() {
        return archive::kind_of(path) == FileKind::Unreadable && !is_unpacked(path);
    }
    let is_manifest = |file: &PathBuf| {
        let name = paths::name_of(file);
        intended_manifest(&name).or(other_format(&name)).is_some()
    };
    path.join("data/secret").is_dir() || paths::children(path).map_or(true, |inside| inside.iter().any(is_manifest))
}

/// Whether an archive has a package of its name beside it.
fn is_unpacked(archive: &Path) -> bool {
    let once = archive.with_extension("");
    [once.with_extension(""), once].iter().any(|folder| folder.is_dir() && Layout::of(folder) != Layout::Plain)
}

/// What else in a contest's folder may stand for a problem. `problems` are the entries that are read.
pub fn left_out(folder: &Path, problems: &[PathBuf]) -> Vec<FileError> {
    let others = paths::children(folder).unwrap_or_default().into_iter().filter(|path| !problems.contains(path));
    let mut left_out: Vec<_> = others.filter_map(|path| Some(FileError::new(&path, why_not_read(&path)?))).collect();
    let listed = yaml::read_list(&folder.join("problems.yaml")).unwrap_or_default();
    for id in listed.iter().filter_map(|problem| problem.get("id")) {
        let name = id.text().unwrap_or_default();
        let is_named = |path: &PathBuf| path.ends_with(name) || path.with_extension("").ends_with(name);
        if !problems.iter().chain(left_out.iter().map(|error| &error.path)).any(is_named)
            && !is_package(&folder.join("problems").join(name))
        {
            left_out.push(id.error(format!("lists `{name}`, and there is no such package")));
        }
    }
    left_out.into_iter().map(|error| FileError { path: paths::simplify(&error.path), ..error }).collect()
}

fn why_not_read(path: &Path) -> Option<&'static str> {
    if !path.exists() {
        Some("is a link to nothing")
    } else if path.is_dir() {
        path.join("submissions/accepted").is_dir().then_some("has submissions, but no manifest")
    } else if archive::is_archive(path) {
        (archive::kind_of(path) == FileKind::NotZip && !is_unpacked(path))
            .then_some("is an archive that is not a zip, so it is not read")
    } else {
        let is_link = matches!(Placeholder::at(path), Some(Placeholder::Link(_)));
        (is_link && path.extension().is_none()).then_some("is a link that was checked out as text")
    }
}
