//! How much of the current folder is searched. A home folder, or any other that is full of other files, would take long
//! and give cases that nobody meant.

use super::label::{Name, Solution};
use crate::error::FileError;
use crate::formats::{markers, pairing, paths};
use crate::model::{Code, Package, Severity};
use std::path::Path;
use walkdir::WalkDir;

/// A folder is full of other files if it has this many entries, and of those fewer than one in 20 is named like an answer.
const MAX_OTHER_ENTRIES: usize = 2000;
const CASE_FOLDERS: &str = "test tests testcases cases sample samples examples in out input output inputs outputs";
const REASON: &str = "not searched";

pub struct Reach<'a> {
    is_narrow: bool,
    solution: Option<&'a Solution>,
}

pub fn is_named_for_cases(folder: &str) -> bool {
    CASE_FOLDERS.split(' ').any(|name| name.eq_ignore_ascii_case(folder))
}

pub fn is_home(folder: &Path) -> bool {
    let home = dirs::home_dir().and_then(|home| home.canonicalize().ok());
    home.is_some() && home == folder.canonicalize().ok()
}

impl<'a> Reach<'a> {
    pub fn of(root: &Path, is_named: bool, solution: Option<&'a Solution>) -> Self {
        Self { is_narrow: !is_named && (is_home(root) || is_full_of_other_files(root)), solution }
    }

    /// A narrow search enters the program's folder, and those on the way that are named after it or like `tests`.
    pub fn skips(&self, below: &Path) -> Option<&'static str> {
        let own = self.solution.map_or(Path::new(""), |it| &it.folder);
        let is_for_cases = |folder: &Path| {
            let name = paths::name_of(folder);
            let mut labels = self.solution.into_iter().flat_map(|it| &it.by_name);
            folder.parent().is_some_and(|parent| own.starts_with(parent))
                && (is_named_for_cases(&name) || labels.any(|label| Name::new(&name, true).has(label, true)))
        };
        let is_entered = || {
            own.starts_with(below)
                || below.ancestors().any(|it| it.parent().is_some() && (it == own || is_for_cases(it)))
        };
        (self.is_narrow && !is_entered()).then_some(REASON)
    }

    pub fn report(&self, package: &mut Package) {
        let skipped = package.ignored.iter().filter(|it| it.reason == REASON).count();
        if skipped > 0 {
            let (what, severity) = match is_home(&package.paths.root) {
                true => ("is the home folder", Severity::Note),
                false => ("is full of other files", Severity::Warning),
            };
            let error =
                FileError::new(&package.paths.root, format!("{what}, so {skipped} of its folders were not searched"));
            error.record(Code::NotSearched, severity, package);
        }
    }
}

fn is_full_of_other_files(root: &Path) -> bool {
    let is_searched = |name: &str| !name.starts_with('.') && !pairing::is_build_folder(name);
    let walk =
        WalkDir::new(root).min_depth(1).into_iter().filter_entry(|it| is_searched(&it.file_name().to_string_lossy()));
    let mut cases = 0;
    for (count, entry) in walk.flatten().enumerate() {
        let marked = markers::read(&entry.relative_path().to_string_lossy()).filter(|_| !entry.file_type().is_dir());
        cases += usize::from(marked.is_some_and(|it| it.role == markers::Role::Answer));
        if cases * 20 >= MAX_OTHER_ENTRIES || count >= MAX_OTHER_ENTRIES {
            return count >= MAX_OTHER_ENTRIES;
        }
    }
    false
}
