//! Prevents an untrusted package from naming files outside itself.

use crate::error::FileError;
use std::path::{Path, PathBuf};

pub struct PathGuard {
    /// The package's own folder, and those in `sandbox_read`.
    allowed: Vec<PathBuf>,
}

impl PathGuard {
    pub fn around(root: &Path, also_allowed: &[PathBuf]) -> Self {
        Self {
            allowed: also_allowed
                .iter()
                .map(PathBuf::as_path)
                .chain([root])
                .filter_map(|path| path.canonicalize().ok())
                .collect(),
        }
    }

    /// A path that does not exist passes: the code that needs the file reports it as missing.
    pub fn check(&self, path: &Path) -> Result<(), FileError> {
        match path.canonicalize() {
            Ok(target) if !self.allowed.iter().any(|folder| target.starts_with(folder)) => {
                Err(FileError::new(path, format!("points outside the package, to {}", target.display()))
                    .with_help("copy it in, or list its folder under `sandbox_read` in judge.toml"))
            }
            _ => Ok(()),
        }
    }
}
