//! A program's working folder. Whatever the program leaves in it is untrusted.

use crate::error::{Error, IoContext};
use rustix::fs::{Mode, OFlags};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock};
use std::time::UNIX_EPOCH;
use walkdir::WalkDir;

/// A worker that starts while a file is open for writing inherits it for a moment, in which it cannot be executed.
pub(super) static STARTING_A_WORKER: RwLock<()> = RwLock::new(());

/// Starts empty, and is removed on drop.
pub struct Folder {
    pub(super) inside: PathBuf,
    pub(super) outside: PathBuf,
    /// On a tmpfs: the slot that keeps it for reuse if it is still unused.
    pub(super) spare: Option<(TmpfsFolder, Spare)>,
}

/// An unused folder, with its path as a program sees it. Reusing it also lets the worker reuse its Landlock rules.
pub(super) type Spare = Arc<Mutex<Option<(TmpfsFolder, PathBuf)>>>;

/// A folder on a tmpfs, where its metadata shows whether a program has left anything in it.
pub(super) struct TmpfsFolder(pub File);

impl TmpfsFolder {
    /// Call this while it is empty.
    pub fn mark_unused(&self) -> io::Result<()> {
        self.0.set_permissions(fs::Permissions::from_mode(0o700))?;
        self.0.set_times(fs::FileTimes::new().set_accessed(UNIX_EPOCH).set_modified(UNIX_EPOCH))
    }

    pub fn is_unused(&self) -> bool {
        // The size of `.` and `..`. A program can restore the times, but not this.
        const EMPTY_SIZE: u64 = 40;
        self.0.metadata().is_ok_and(|it| {
            let times = [it.mtime(), it.mtime_nsec(), it.atime(), it.atime_nsec()];
            times == [0; 4] && it.mode() & 0o7777 == 0o700 && it.size() == EMPTY_SIZE && it.nlink() > 0
        })
    }
}

impl Folder {
    /// The path as the program sees it.
    pub fn inside(&self) -> &Path {
        &self.inside
    }

    /// The path as the judge sees it.
    pub fn outside(&self) -> &Path {
        &self.outside
    }

    /// Creates a file for the program, and any missing parent folders.
    pub fn create(&self, name: impl AsRef<Path>) -> io::Result<File> {
        let path = self.outside.join(name);
        fs::create_dir_all(path.parent().unwrap_or(&self.outside))?;
        // An earlier pass may have left a link here.
        let _ = fs::remove_file(&path);
        File::create_new(path)
    }

    /// Afterwards a program can create no file here. It can write to `output`, which is created for it.
    pub fn make_read_only(&self, output: Option<&str>) -> io::Result<()> {
        output.map(|name| self.create(name)).transpose()?;
        fs::set_permissions(&self.outside, fs::Permissions::from_mode(0o500))
    }

    /// Writes a file that may be executed.
    pub fn write_program(&self, name: &Path, content: &[u8]) -> io::Result<()> {
        let _no_worker_starts = STARTING_A_WORKER.read().unwrap();
        let mut file = self.create(name)?;
        file.set_permissions(fs::Permissions::from_mode(0o755))?;
        file.write_all(content)
    }

    pub fn copy(&self, from: &Path, name: &Path) -> io::Result<()> {
        let _no_worker_starts = STARTING_A_WORKER.read().unwrap();
        let (mut from, mut to) = (File::open(from)?, self.create(name)?);
        to.set_permissions(fs::Permissions::from_mode(from.metadata()?.permissions().mode() & 0o777 | 0o600))?;
        io::copy(&mut from, &mut to).map(drop)
    }

    /// Copies the `visible_entries` of a folder.
    pub fn copy_from(&self, root: &Path) -> Result<(), Error> {
        for path in visible_entries(root) {
            let name = path.strip_prefix(root).unwrap_or(&path);
            let copied =
                if path.is_dir() { fs::create_dir_all(self.outside.join(name)) } else { self.copy(&path, name) };
            copied.context(|| format!("copy {}", path.display()))?;
        }
        Ok(())
    }

    /// Opens a regular file that the program created. Returns `None` for a link, which could point to an answer, and
    /// for a FIFO, which would block.
    pub fn open(&self, name: impl AsRef<Path>) -> io::Result<Option<File>> {
        let path = self.outside.join(name);
        let mut ancestors = path.ancestors().take_while(|step| *step != self.outside);
        if ancestors.any(Path::is_symlink) || !path.is_file() {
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
        if let Some((folder, spare)) = self.spare.take().filter(|(folder, _)| folder.is_unused())
            && let vacant @ None = &mut *spare.lock().unwrap()
        {
            *vacant = Some((folder, std::mem::take(&mut self.inside)));
        } else if fs::remove_dir(&self.outside).is_err() {
            let _ = remove_tree(&self.outside);
        }
    }
}

/// The files and folders below `root` in a fixed order, through links, and without the hidden ones.
pub fn visible_entries(root: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(root).follow_links(true).min_depth(1).sort_by_file_name().into_iter();
    let paths = entries.filter_entry(|entry| !entry.is_hidden()).flatten().map(|entry| entry.into_path());
    paths.filter(|path| path.is_file() || path.is_dir())
}

/// Removes a folder even if a program has removed its permissions.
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

/// Copies the folders and regular files under `from`. Links are followed only if their target is also under it.
pub fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    let real_root = from.canonicalize().unwrap_or_else(|_| from.to_owned());
    for entry in WalkDir::new(from) {
        let entry = entry?;
        let target = to.join(entry.path().strip_prefix(from).map_err(io::Error::other)?);
        let is_internal_link =
            || entry.path().canonicalize().is_ok_and(|real| real.starts_with(&real_root) && real.is_file());
        if entry.depth() == 0 || entry.file_type().is_dir() {
            fs::create_dir_all(target)?;
        } else if entry.file_type().is_file() || is_internal_link() {
            let _no_worker_starts = STARTING_A_WORKER.read().unwrap();
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

/// The disk space used by the files under `root`.
pub fn tree_size(root: &Path) -> u64 {
    let entries = WalkDir::new(root).into_iter().flatten();
    // Count a minimum size for each file, so that millions of empty files cannot avoid the limit.
    entries
        .filter_map(|entry| fs::symlink_metadata(entry.path()).ok())
        .map(|file| (file.blocks() * 512).max(4096))
        .sum()
}
