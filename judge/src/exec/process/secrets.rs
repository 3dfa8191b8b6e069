//! Paths that no program may read. Landlock has only allow rules, so a folder that contains a secret is allowed entry
//! by entry.

use crate::model::{Problem, TestCase};
use rustix::fs::{Access, access};
use std::collections::HashSet;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

/// Of the paths that every program may read, those that hold passwords and keys.
const SETTINGS_FOLDERS: [&str; 2] = ["/etc", "/usr/local/etc"];

#[derive(Default)]
pub struct Secrets {
    /// Hidden entirely, except for paths that are explicitly requested.
    folders: Vec<PathBuf>,
    /// Always hidden.
    files: Vec<PathBuf>,
    /// The system's own secrets, which are always hidden with all that is below them.
    closed: Vec<PathBuf>,
}

impl Secrets {
    /// The system's own secrets. Finding them takes some milliseconds.
    pub fn of_system() -> Self {
        let mut secrets = Self::default();
        SETTINGS_FOLDERS.iter().for_each(|folder| secrets.close_private_entries(folder.as_ref()));
        secrets
    }

    pub fn add_folder(&mut self, folder: &Path) {
        self.folders.extend(real(folder));
    }

    /// Closes all below a real folder that this user may read, but that not everyone may.
    fn close_private_entries(&mut self, folder: &Path) {
        for entry in folder.read_dir().into_iter().flatten().flatten() {
            // What a link leads to has permissions of its own.
            let is_link = entry.file_type().is_ok_and(|kind| kind.is_symlink());
            let Some(file) = (!is_link).then(|| entry.metadata().ok()).flatten() else { continue };
            let (others_need, we_need) =
                if file.is_dir() { (0o005, Access::EXEC_OK) } else { (0o004, Access::READ_OK) };
            if file.mode() & others_need != others_need {
                self.closed.extend(Some(entry.path()).filter(|path| access(path, we_need).is_ok()));
            } else if file.is_dir() {
                self.close_private_entries(&entry.path());
            }
        }
    }

    pub fn add_problem(&mut self, problem: &Problem) {
        let data = &problem.paths.data;
        let Some(real_data) = real(data) else { return };
        let cases = problem.cases.iter().chain(&problem.unselected);
        for path in cases.flat_map(TestCase::files) {
            let below = path.strip_prefix(data).ok().or((data == Path::new(".")).then_some(path));
            self.files.extend(below.map(|below| real_data.join(below)).or_else(|| real(path)));
        }
        self.folders.push(real_data);
        // A Cargo project may share its workspace with the validator, which Cargo cannot build without reading it.
        let reference = problem.programs.reference.iter().filter(|source| source.path().is_file());
        let solutions = problem.programs.submissions.iter().map(|it| &it.source).chain(reference);
        self.folders.extend(solutions.filter_map(|source| real(&source.path())));
    }

    pub fn is_secret(&self, file: &Path) -> bool {
        real(file).is_some_and(|file| self.files.contains(&file))
    }

    /// Paths that cover every existing path in `wanted`, but no secret.
    pub fn allowed_paths(&self, wanted: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
        let mut allowed = Vec::new();
        for root in wanted.into_iter().filter_map(|path| real(&path)) {
            if self.closed.iter().any(|closed| root.starts_with(closed)) {
                continue;
            }
            let closed = self.closed.iter().map(PathBuf::as_path);
            let mut hidden: HashSet<&Path> = closed.filter(|path| path.starts_with(&root)).collect();
            if self.folders.iter().any(|folder| root.starts_with(folder)) {
                hidden.extend(self.files.iter().map(PathBuf::as_path).filter(|file| file.starts_with(&root)));
            }
            hidden.extend(self.folders.iter().map(PathBuf::as_path).filter(|it| it.starts_with(&root) && *it != root));
            let holders = hidden.iter().flat_map(|path| path.ancestors().skip(1)).collect();
            allow(root, &hidden, &holders, &mut allowed);
        }
        allowed.sort();
        allowed.dedup_by(|later, earlier| later.starts_with(earlier));
        allowed
    }
}

fn allow(path: PathBuf, hidden: &HashSet<&Path>, holders: &HashSet<&Path>, allowed: &mut Vec<PathBuf>) {
    if hidden.contains(path.as_path()) {
    } else if holders.contains(path.as_path()) {
        // Skip links: a rule on a link would apply to its target.
        let entries = path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        entries.filter(|entry| !entry.is_symlink()).for_each(|entry| allow(entry, hidden, holders, allowed));
    } else {
        allowed.push(path);
    }
}

/// The canonical path. An empty one is the current folder.
pub fn real(path: &Path) -> Option<PathBuf> {
    Path::new(".").join(path).canonicalize().ok()
}

/// Like `real`, but for a link to a file it is where the link itself is.
pub fn place_of(path: &Path) -> PathBuf {
    let in_folder = || Some(real(path.parent()?)?.join(path.file_name()?));
    (!path.is_dir()).then(in_folder).flatten().or_else(|| real(path)).unwrap_or_else(|| path.to_owned())
}
