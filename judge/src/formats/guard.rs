//! Keeps a package, which may be a stranger's, from naming files outside itself.

use super::{Error, walk};
use std::path::{Path, PathBuf};

pub struct PathGuard {
    /// The package's own folder, and those that the user has opened to programs.
    open: Vec<PathBuf>,
}

impl PathGuard {
    pub fn around(root: &Path, also_open: &[PathBuf]) -> Self {
        Self {
            open: also_open
                .iter()
                .map(PathBuf::as_path)
                .chain([root])
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
        }
    }

    /// A path that leads nowhere passes: whoever needs the file says that it is missing.
    pub fn check(&self, path: &Path) -> Result<(), Error> {
        match path.canonicalize() {
            Ok(target) if !self.open.iter().any(|folder| target.starts_with(folder)) => {
                Err(Error::new(path, format!("leads outside the package, to {}", target.display()))
                    .help("copy it in, or list its folder under `sandbox_read` in judge.toml"))
            }
            _ => Ok(()),
        }
    }

    /// Checks a file, or a folder and all that it holds.
    pub fn check_all(&self, path: &Path) -> Result<(), Error> {
        if path.is_dir() {
            // The walk passes over hidden files, which a build might still read.
            let listing = walk::list(path, |_| None, Some(self))?;
            return listing.ignored.iter().try_for_each(|hidden| self.check(&hidden.path));
        }
        self.check(path)
    }
}
