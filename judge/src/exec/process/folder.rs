//! A program's working folder. Whatever the program leaves in it is untrusted.

use rustix::fs::{Mode, OFlags};
use std::fs::{self, File};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use walkdir::WalkDir;

/// Starts empty, and is removed on drop.
pub struct Folder {
    pub(super) inside: PathBuf,
    pub(super) outside: PathBuf,
}

impl Folder {
    /// Its path for the program.
    pub fn inside(&self) -> &Path {
        &self.inside
    }

    /// Its path for the judge.
    pub fn outside(&self) -> &Path {
        &self.outside
    }

    /// Makes a file for the program, and any folders above it.
    pub fn create(&self, name: impl AsRef<Path>) -> io::Result<File> {
        let path = self.outside.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.outside))?;
        // An earlier pass may have left a link here.
        let _ = fs::remove_file(&path);
        File::create_new(path)
    }

    /// A regular file that the program made. A link could lead to an answer and a FIFO would block, so they are none.
    pub fn open(&self, name: impl AsRef<Path>) -> io::Result<Option<File>> {
        let path = self.outside.join(name);
        let mut steps = path.ancestors().take_while(|step| *step != self.outside);
        if steps.any(Path::is_symlink) || !path.is_file() {
            return Ok(None);
        }
        match rustix::fs::open(&path, OFlags::RDONLY | OFlags::CLOEXEC, Mode::empty()) {
            Ok(fd) => Ok(Some(fd.into())),
            Err(rustix::io::Errno::ACCESS) => Ok(None),
            Err(error) => Err(error.into()),
        }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        if fs::remove_dir(&self.outside).is_err() {
            let _ = remove_tree(&self.outside);
        }
    }
}

/// Removes a folder even if a program has taken away its permissions.
pub fn remove_tree(root: &Path) -> io::Result<()> {
    if fs::remove_dir_all(root).is_ok() {
        return Ok(());
    }
    let mut folders = vec![root.to_owned()];
    while let Some(folder) = folders.pop() {
        fs::set_permissions(&folder, fs::Permissions::from_mode(0o700))?;
        for entry in fs::read_dir(&folder)?.flatten() {
            if entry.file_type()?.is_dir() {
                folders.push(entry.path());
            }
        }
    }
    fs::remove_dir_all(root)
}

/// Copies the folders and regular files below `from`. Links are followed only where they stay below it.
pub fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    let real_root = from.canonicalize().unwrap_or_else(|_| from.to_owned());
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        let stays = || entry.path().canonicalize().is_ok_and(|real| real.starts_with(&real_root) && real.is_file());
        if entry.depth() == 0 || entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() || stays() {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

/// The space that the files below `root` take.
pub fn tree_size(root: &Path) -> u64 {
    use std::os::unix::fs::MetadataExt;
    let entries = WalkDir::new(root).into_iter().flatten();
    // Even an empty file costs something, or millions of them would be free.
    entries
        .filter_map(|entry| fs::symlink_metadata(entry.path()).ok())
        .map(|file| (file.blocks() * 512).max(4096))
        .sum()
}
