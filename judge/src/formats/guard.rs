//! Prevents an untrusted package from naming files outside itself and the contest or repository that it is in.

use super::markers::is_named_like_a_case;
use super::paths;
use crate::error::FileError;
use crate::model::Paths;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

const CONTEST_FILES: [&str; 3] = ["contest.yaml", "problems.yaml", "contest.xml"];

pub struct PathGuard {
    /// The folders in `sandbox_read`.
    allowed: Vec<PathBuf>,
    package: PathBuf,
    /// The enclosing contest or repository, or else the package.
    project: PathBuf,
}

impl PathGuard {
    pub fn around(root: &Path, also_allowed: &[PathBuf]) -> Self {
        let guard = Self::without_project(root, also_allowed);
        // A home folder may be a repository of settings, and holds much that is not part of any contest.
        let private =
            [dirs::home_dir(), Some(std::env::temp_dir())].into_iter().flatten().flat_map(|it| it.canonicalize());
        let private: Vec<_> = private.collect();
        let folders = guard.package.ancestors().take_while(|folder| !private.iter().any(|it| it.starts_with(folder)));
        let nearest_with = |names: &[&str]| folders.clone().find(|it| names.iter().any(|name| it.join(name).exists()));
        let project = [nearest_with(&CONTEST_FILES), nearest_with(&[".git"])].into_iter().flatten().min();
        Self { project: project.unwrap_or(&guard.package).to_owned(), ..guard }
    }

    /// For a package that was unpacked from a zip.
    pub fn without_project(root: &Path, also_allowed: &[PathBuf]) -> Self {
        let package = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        Self {
            allowed: also_allowed.iter().flat_map(|path| path.canonicalize()).collect(),
            project: package.clone(),
            package,
        }
    }

    /// A path that does not exist passes: the code that needs the file reports it as missing.
    pub fn check(&self, path: &Path) -> Result<(), FileError> {
        let Ok(target) = path.canonicalize() else { return Ok(()) };
        if target.starts_with(&self.package) || self.is_allowed(&target) {
            Ok(())
        } else if target.starts_with(&self.project) {
            self.check_not_hidden(path, &target)
        } else {
            Err(FileError::new(path, format!("points outside the package, to {}", target.display()))
                .with_help("copy it in, or list its folder under `sandbox_read` in judge.toml"))
        }
    }

    /// Checks a file, or a folder and everything in it.
    pub fn check_all(&self, path: &Path) -> Result<(), FileError> {
        entries(path).try_for_each(|entry| self.check(&entry))
    }

    /// Like `check_all`. A program gets what its links lead to, so that must be no case and no hidden file.
    pub fn check_program(&self, program: &Path) -> Result<(), FileError> {
        let own = paths::or_dot(program.parent().unwrap_or(program)).canonicalize().unwrap_or_default();
        let own = own.join(program.file_name().unwrap_or_default());
        entries(program).try_for_each(|entry| {
            self.check_program_file(&entry, &own).map_err(|error| match entry.strip_prefix(program) {
                Ok(name) if entry != program => {
                    let message = format!("its {} {}", name.display(), error.message);
                    FileError { path: program.to_owned(), message, ..error }
                }
                _ => error,
            })
        })
    }

    /// `program` is the real place of the program that the file belongs to.
    fn check_program_file(&self, file: &Path, program: &Path) -> Result<(), FileError> {
        self.check(file)?;
        let target = file.canonicalize().ok().filter(|target| !target.starts_with(program) && !self.is_allowed(target));
        let Some(target) = target else { return Ok(()) };
        if target.is_file() && is_named_like_a_case(&paths::name_of(&target)) {
            let message = format!("points to {}, and a program must not link to a case", target.display());
            return Err(FileError::new(file, message).with_help("if it is not a case, rename it or copy it in"));
        }
        self.check_not_hidden(file, &target)
    }

    fn is_allowed(&self, target: &Path) -> bool {
        self.allowed.iter().any(|folder| target.starts_with(folder))
    }

    fn check_not_hidden(&self, link: &Path, target: &Path) -> Result<(), FileError> {
        let base = if target.starts_with(&self.package) { &self.package } else { &self.project };
        if target.strip_prefix(base).unwrap_or(target).iter().any(|part| part.as_encoded_bytes().starts_with(b".")) {
            let error = FileError::new(link, format!("points to a hidden file, {}", target.display()));
            return Err(error.with_help("copy it in"));
        }
        Ok(())
    }
}

/// For a file that no reader has checked, before it is copied to where others will see it.
pub fn check_own_file(paths: &Paths, file: &Path) -> Result<(), FileError> {
    let data = std::slice::from_ref(&paths.data);
    match paths.archive {
        Some(_) => PathGuard::without_project(&paths.root, &[]).check(file),
        None => PathGuard::around(&paths.root, data).check(file),
    }
}

/// The path and all below it. A folder comes before its contents, and hidden entries are never read.
fn entries(path: &Path) -> impl Iterator<Item = PathBuf> {
    let walk = WalkDir::new(path).follow_links(true).into_iter();
    let entries = walk.filter_entry(|entry| entry.depth() == 0 || !entry.is_hidden()).flatten();
    entries.map(|entry| entry.into_path())
}
