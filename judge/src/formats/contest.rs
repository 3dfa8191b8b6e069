//! Which entries of a contest's folder are problems, and which may be problems that cannot be read.

use super::archive::{self, FileKind};
use super::detect::{Layout, intended_manifest, other_format};
use super::placeholder::Placeholder;
use super::{paths, problem_list};
use crate::error::FileError;
use crate::model::Code;
use std::path::{Path, PathBuf};

/// Starts the first line of an exported folder's manifest, and the comment of an exported zip. A digest follows.
pub const EXPORT_MARK: &str = "# Written by judge export, which replaces it only while it is unchanged: ";

/// Such a folder beside a contest's problems holds copies of them.
pub fn is_exported_contest(folder: &Path) -> bool {
    paths::read_text(&folder.join(problem_list::PROBLEMS), paths::MANIFEST_SIZE)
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

/// What else in a folder of problems may stand for one, or for their list. `problems` are the entries that are read.
pub fn left_out(folder: &Path, problems: &[PathBuf]) -> Vec<(Code, FileError)> {
    let others = paths::children(folder).unwrap_or_default().into_iter().filter(|path| !problems.contains(path));
    let (mut left_out, mut accounted_for) = (Vec::new(), problems.to_vec());
    for path in others {
        if let Some(why) = why_not_read(&path) {
            left_out.push((Code::ProblemLeftOut, FileError::new(&paths::simplify(&path), why)));
            accounted_for.push(path);
        }
    }
    left_out.extend(list_faults(folder, &accounted_for));
    left_out
}

/// The lists of a folder of problems that have no effect, and the entries that name none of `problems`.
pub fn list_faults(folder: &Path, problems: &[PathBuf]) -> Vec<(Code, FileError)> {
    let contest = problem_list::contest_folder(folder);
    let ignored = problem_list::ignored_files(&contest);
    let mut faults: Vec<_> = ignored.into_iter().map(|error| (Code::IgnoredContestFile, error)).collect();
    let Ok(Some(list)) = problem_list::read(&contest) else { return faults };
    for entry in &list.entries {
        let is_named = |path: &PathBuf| path.ends_with(&entry.id) || path.with_extension("").ends_with(&entry.id);
        if !problems.iter().any(is_named) && package_named(&contest, &entry.id).is_none() {
            faults.push((Code::ProblemLeftOut, list.no_such_package(entry)));
        }
    }
    faults
}

/// The package that an entry of a contest's list stands for.
pub fn package_named(contest: &Path, id: &str) -> Option<PathBuf> {
    let places = [id.to_owned(), format!("{id}.zip"), format!("{id}.kpp"), format!("problems/{id}")];
    places.iter().map(|place| contest.join(place)).find(|path| is_package(path)).or_else(|| {
        let mut entries = paths::children(contest).unwrap_or_default().into_iter();
        entries.find(|path| is_polygon_download(&paths::name_of(path), id) && is_package(path))
    })
}

/// Polygon adds a revision and a system to a problem's name, as in `sum-3$linux.zip`.
fn is_polygon_download(name: &str, id: &str) -> bool {
    let revision = name.strip_prefix(id).and_then(|rest| rest.strip_prefix('-')?.split_once('$'));
    revision.is_some_and(|(number, _)| number.parse::<u32>().is_ok())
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
