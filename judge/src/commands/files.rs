//! Writing among the user's files. Every such write goes through a `Draft`, and so is whole or absent.

use crate::error::Error;
use crate::exec::process::{Cancel, Scratch, real, remove_tree};
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, TryLockError};
use std::io;
use std::os::unix::fs::{MetadataExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

/// In a draft's hidden folder, the name of its first item starts with this.
const FIRST: &str = "new-0";
/// Starts the name of a link to where another item goes. That item's inode number follows.
const COMPANION: &str = "companion-";

/// Files, links or folders that are made beside their places, and then moved there together.
///
/// The first item is the one that makes the others count, such as the input of a case. It is moved last, so a judge
/// that is killed leaves at most its companions. The next one that writes to that folder removes them.
#[derive(Default)]
pub struct Draft {
    /// By the folder that each is in, because a move cannot cross file systems.
    hidden: BTreeMap<PathBuf, Scratch>,
    items: Vec<Item>,
}

struct Item {
    made: PathBuf,
    target: PathBuf,
}

impl Draft {
    /// Returns the path at which to make what belongs at `target`. It has the same extension.
    pub fn add(&mut self, target: &Path) -> io::Result<PathBuf> {
        let target = std::path::absolute(target)?;
        let folder = target.parent().unwrap_or(&target);
        if !self.hidden.contains_key(folder) {
            fs::create_dir_all(folder)?;
            remove_leftovers(folder);
            self.hidden.insert(folder.to_owned(), Scratch::hidden_in(folder)?);
        }
        let name =
            Path::new(&format!("new-{}", self.items.len())).with_extension(target.extension().unwrap_or_default());
        let made = self.hidden[folder].path().join(name);
        self.items.push(Item { made: made.clone(), target });
        Ok(made)
    }

    pub fn add_bytes(&mut self, target: &Path, bytes: &[u8]) -> io::Result<()> {
        fs::write(self.add(target)?, bytes)
    }

    /// Moves all the items to their places, or none. It fails with `AlreadyExists` if one of the places is taken.
    pub fn create(self) -> io::Result<()> {
        self.move_in()
    }

    /// Like `create`, but in place of what is there. A link there is replaced, not followed.
    pub fn replace(self) -> io::Result<()> {
        if let [only] = &self.items[..]
            && !is_folder(&only.made)
        {
            return fs::rename(&only.made, &only.target);
        }
        // The first item goes first, so that the old one is never seen with the new companions.
        let mut moved = Vec::new();
        let mut move_out = |Item { made, target }: &Item| {
            if is_folder(target) && !is_folder(made) {
                return Err(io::ErrorKind::IsADirectory.into());
            }
            let old = made.with_file_name(format!("old-{}", moved.len()));
            fs::rename(target, &old).map(|()| moved.push((old, target.clone())))
        };
        let mut taken = self.items.iter().filter(|item| !is_free(&item.target));
        let replaced = taken.try_for_each(&mut move_out).and_then(|()| self.move_in());
        if replaced.is_err() {
            moved.iter().rev().for_each(|(old, target)| _ = move_to_free_place(old, target));
        }
        replaced
    }

    fn move_in(&self) -> io::Result<()> {
        let Some((first, companions)) = self.items.split_first() else { return Ok(()) };
        for companion in companions {
            let inode = companion.made.symlink_metadata()?.ino();
            // Some file systems have no links. A kill may then leave a companion, which still counts for nothing.
            let _ = symlink(&companion.target, first.made.with_file_name(format!("{COMPANION}{inode}")));
        }
        for (done, item) in companions.iter().chain([first]).enumerate() {
            if let Err(error) = move_to_free_place(&item.made, &item.target) {
                companions[..done].iter().for_each(|moved| _ = fs::rename(&moved.target, &moved.made));
                return Err(error);
            }
        }
        Ok(())
    }
}

/// Writes one file, unless there is one.
pub fn create(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::default();
    draft.add_bytes(path, bytes)?;
    draft.create()
}

/// Writes an input with its answer, unless either is there.
pub fn create_case(input: (&Path, &[u8]), answer: Option<(&Path, &[u8])>) -> io::Result<()> {
    let mut draft = Draft::default();
    [input].into_iter().chain(answer).try_for_each(|(path, bytes)| draft.add_bytes(path, bytes))?;
    draft.create()
}

pub fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut draft = Draft::default();
    draft.add_bytes(path, bytes)?;
    draft.replace()
}

/// Writes the old content of a file to the first of `NAME.1.bak`, `NAME.2.bak` and so on that is free, and returns that.
pub fn back_up(path: &Path, content: &[u8]) -> io::Result<PathBuf> {
    let mut names = (1..).map(|number| path.with_added_extension(format!("{number}.bak")));
    let backup = names.find(|name| is_free(name)).expect("some number is free");
    create(&backup, content).map(|()| backup)
}

/// Not even a dangling link has this name.
pub fn is_free(path: &Path) -> bool {
    path.symlink_metadata().is_err()
}

fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|it| it.is_dir())
}

fn move_to_free_place(from: &Path, to: &Path) -> io::Result<()> {
    match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        // Network file systems do not know the flag.
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) if is_free(to) => fs::rename(from, to),
        Err(Errno::INVAL | Errno::NOSYS | Errno::NOTSUP) => Err(io::ErrorKind::AlreadyExists.into()),
        moved => Ok(moved?),
    }
}

/// Removes what killed judges have left in a folder. Each folder is searched once, however many files go there.
pub fn remove_leftovers(folder: &Path) {
    static SEARCHED: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if let Some(folder) = real(folder).filter(|folder| SEARCHED.lock().unwrap().insert(folder.clone())) {
        Scratch::remove_abandoned(&folder, remove_companions);
    }
}

/// Removes the items of an abandoned draft that were moved, if its first item was not.
fn remove_companions(hidden: &Path) {
    let names = hidden.read_dir().into_iter().flatten().flatten().flat_map(|entry| entry.file_name().into_string());
    let names: Vec<_> = names.collect();
    for name in names.iter().filter(|_| names.iter().any(|name| name.starts_with(FIRST))) {
        let Some((inode, target)) = name.strip_prefix(COMPANION).zip(hidden.join(name).read_link().ok()) else {
            continue;
        };
        // It must still be the very file that was moved there, and the user must not have written to it since.
        let written = hidden.metadata().and_then(|folder| folder.modified()).ok();
        if target.symlink_metadata().is_ok_and(|it| it.ino().to_string() == inode && it.modified().ok() <= written) {
            let _ = fs::remove_file(&target).or_else(|_| remove_tree(&target));
        }
    }
}

/// Waits until no other judge is deciding what to write in these folders. They stay locked until the result is dropped.
pub fn lock_folders<'a>(folders: impl IntoIterator<Item = &'a Path>, cancel: &Cancel) -> Result<Vec<File>, Error> {
    // In a fixed order, so that two judges never wait for each other.
    let folders: BTreeSet<_> = folders.into_iter().filter_map(real).collect();
    let locks: Vec<_> = folders.iter().flat_map(File::open).collect();
    for lock in &locks {
        while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            if cancel.is_triggered() {
                return Err(Error::Cancelled);
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }
    Ok(locks)
}
