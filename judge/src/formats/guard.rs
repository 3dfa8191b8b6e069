//! Prevents an untrusted package from naming files outside itself and the contest or repository that it is in.

use super::markers::is_named_like_a_case;
use super::paths;
use crate::error::FileError;
use crate::model::{HOW_TO_OPEN, Paths, Territory, Trespass, has_hidden_part};
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

pub const CONTEST_FILES: [&str; 4] = ["contest.yaml", "problems.yaml", "problemset.yaml", "contest.xml"];

pub struct PathGuard {
    pub territory: Territory,
}

impl PathGuard {
    pub fn around(root: &Path, also_allowed: &[PathBuf]) -> Self {
        let own = Self::without_project(root, also_allowed).territory;
        // A home folder may be a repository of settings, and holds much that is not part of any contest.
        let private =
            [dirs::home_dir(), Some(std::env::temp_dir())].into_iter().flatten().flat_map(|it| it.canonicalize());
        let private: Vec<_> = private.collect();
        let folders = own.package.ancestors().take_while(|folder| !private.iter().any(|it| it.starts_with(folder)));
        let nearest_with = |names: &[&str]| folders.clone().find(|it| names.iter().any(|name| it.join(name).exists()));
        let workspace = folders.clone().nth(2).filter(|_| is_in_workspace(&own.package));
        let project = [nearest_with(&CONTEST_FILES), nearest_with(&[".git"]), workspace].into_iter().flatten().min();
        Self { territory: Territory { project: project.unwrap_or(&own.package).to_owned(), ..own } }
    }

    /// For a package that was unpacked from a zip.
    pub fn without_project(root: &Path, also_allowed: &[PathBuf]) -> Self {
        let package = root.canonicalize().unwrap_or_else(|_| root.to_owned());
        let opened = also_allowed.iter().flat_map(|path| path.canonicalize()).collect();
        Self { territory: Territory { opened, project: package.clone(), package, ..Territory::default() } }
    }

    /// A path that does not exist passes: the code that needs the file reports it as missing.
    pub fn check(&self, path: &Path) -> Result<(), FileError> {
        let Ok(target) = path.canonicalize() else { return Ok(()) };
        self.territory.check(&target).map_err(|trespass| match trespass {
            Trespass::Hidden => hidden(path, &target),
            Trespass::Outside if path == target || path == paths::simplify(&target) => {
                FileError::new(path, "is outside the package that names it").with_help(HOW_TO_OPEN)
            }
            Trespass::Outside => FileError::new(path, format!("points outside the package, to {}", target.display()))
                .with_help(HOW_TO_OPEN),
        })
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
        let is_elsewhere = |target: &PathBuf| !target.starts_with(program) && !self.territory.is_opened(target);
        let Some(target) = file.canonicalize().ok().filter(is_elsewhere) else { return Ok(()) };
        if target.is_file() && is_named_like_a_case(&paths::name_of(&target)) {
            let message = format!("points to {}, and a program must not link to a case", target.display());
            return Err(FileError::new(file, message).with_help("if it is not a case, rename it or copy it in"));
        }
        match target.strip_prefix(&self.territory.package).is_ok_and(has_hidden_part) {
            true => Err(hidden(file, &target)),
            false => Ok(()),
        }
    }
}

fn hidden(link: &Path, target: &Path) -> FileError {
    FileError::new(link, format!("points to a hidden file, {}", target.display())).with_help("copy it in")
}

/// Whether the package is in the `problems` of a workspace, which has at least one `problem.toml`.
fn is_in_workspace(package: &Path) -> bool {
    let problems = package.parent().filter(|folder| folder.ends_with("problems"));
    let problems = problems.and_then(|folder| paths::children(folder).ok()).unwrap_or_default();
    problems.iter().any(|problem| problem.join("problem.toml").is_file())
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
