//! Folders for unfinished work, which the next judge removes if this one is killed.
//!
//! A folder is locked for as long as its judge lives. So one that can be locked has been abandoned.

use super::folder::remove_tree;
use std::fs::{File, TryLockError};
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use tempfile::TempDir;

const PREFIX: &str = "judge-unfinished-";
const RANDOM_CHARACTERS: usize = 6;

/// It is removed on drop.
pub struct Scratch {
    folder: TempDir,
    _lock: File,
}

impl Scratch {
    pub fn new_in(parent: &Path) -> io::Result<Self> {
        Self::create(parent, PREFIX)
    }

    /// Among the user's files, where no command must take it for a part of a problem.
    pub fn hidden_in(parent: &Path) -> io::Result<Self> {
        Self::create(parent, &format!(".{PREFIX}"))
    }

    fn create(parent: &Path, prefix: &str) -> io::Result<Self> {
        // Until the folder is locked, another judge may take it for an abandoned one and remove it.
        loop {
            let folder = tempfile::Builder::new().prefix(prefix).rand_bytes(RANDOM_CHARACTERS).tempdir_in(parent)?;
            let lock = match File::open(folder.path()) {
                Err(error) if error.kind() == io::ErrorKind::NotFound => continue,
                opened => opened?,
            };
            // On a file system with no locks, no folder is ever taken for an abandoned one.
            if !matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) && folder.path().exists() {
                return Ok(Self { folder, _lock: lock });
            }
        }
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Removes this user's abandoned folders in `parent`, each after `undo` has seen it.
    pub fn remove_abandoned(parent: &Path, undo: impl Fn(&Path)) {
        let is_scratch = |name: &str| {
            let random = name.strip_prefix('.').unwrap_or(name).strip_prefix(PREFIX);
            random.is_some_and(|random| random.len() == RANDOM_CHARACTERS)
        };
        let is_ours = |folder: &PathBuf| {
            folder.symlink_metadata().is_ok_and(|it| it.is_dir() && it.uid() == rustix::process::geteuid().as_raw())
        };
        let entries = parent.read_dir().into_iter().flatten().flatten();
        let folders = entries.filter(|entry| entry.file_name().to_str().is_some_and(is_scratch));
        for folder in folders.map(|entry| entry.path()).filter(is_ours) {
            if let Some(_lock) = File::open(&folder).ok().filter(|lock| lock.try_lock().is_ok()) {
                undo(&folder);
                let _ = remove_tree(&folder);
            }
        }
    }
}
