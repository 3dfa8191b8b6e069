//! The part of the disk that a package may use.

use std::path::{Path, PathBuf};

/// All its paths are real ones, with no links in them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Territory {
    pub package: PathBuf,
    /// The contest, workspace or repository around the package, or else the package.
    pub project: PathBuf,
    /// The files and folders that the user has named.
    pub opened: Vec<PathBuf>,
    /// The package's own programs and their folders, which a solution from elsewhere may not be built from.
    pub jurys: Vec<PathBuf>,
    /// It is more than a contestant's samples, so that a `judge.toml` which came with it is not taken for the user's.
    pub is_foreign: bool,
}

/// Why a path is not a package's to use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trespass {
    Outside,
    /// A hidden file of the project, such as `.env` or `.git/config`.
    Hidden,
}

impl Territory {
    pub fn check(&self, real: &Path) -> Result<(), Trespass> {
        if real.starts_with(&self.package) || self.is_opened(real) {
            return Ok(());
        }
        let below = real.strip_prefix(&self.project).map_err(|_| Trespass::Outside)?;
        if has_hidden_part(below) { Err(Trespass::Hidden) } else { Ok(()) }
    }

    /// Whether the files of a real folder may have come with the package: it is above the package, or in its project.
    pub fn may_have_brought(&self, folder: &Path) -> bool {
        self.package.starts_with(folder) || folder.starts_with(&self.project)
    }

    pub fn is_opened(&self, real: &Path) -> bool {
        self.opened.iter().any(|folder| real.starts_with(folder))
    }
}

/// Whether a real path is where systems install software. A package may name a compiler or a library there.
pub fn is_software(real: &Path) -> bool {
    let folders = ["/usr", "/bin", "/sbin", "/opt", "/nix/store", "/gnu/store", "/snap", "/home/linuxbrew"];
    folders.iter().any(|folder| real.starts_with(folder))
}

pub fn has_hidden_part(path: &Path) -> bool {
    path.iter().any(|part| part.as_encoded_bytes().starts_with(b"."))
}

/// What the user can do about a path that a package may not use.
pub const HOW_TO_OPEN: &str = "copy it in, or list its folder under `sandbox_read` in your own judge.toml";
