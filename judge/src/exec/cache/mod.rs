//! Content-addressed files: published by rename, checked on every use, bounded in size.
//!
//! An entry is a folder with `files/` and `seal`, a checksum of the files. A user of an entry holds a shared lock on
//! the folder, and eviction removes only entries that it can lock exclusively. So several judges can share the cache,
//! and any of them can be killed at any moment.

mod eviction;
mod key;
mod stamp;

pub use key::{Digest, Key};
pub use stamp::Stamp;

use crate::error::{Error, IoContext};
use crate::exec::process::{Scratch, remove_tree, tree_size};
use crate::model::MIB;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use tempfile::TempDir;

pub const DEFAULT_SIZE: u64 = 2048 * MIB;

/// Everything is stored in this subfolder, so `JUDGE_CACHE_DIR` may be a folder that contains other files.
const STORE_FOLDER: &str = "judge-store-1";

pub struct Cache {
    root: PathBuf,
    max_size: u64,
    /// Set when the cache lasts only for this command.
    temporary: Option<Scratch>,
    /// What every value stored by `put_value` depends on, besides its own key.
    conditions: Key,
}

/// A cached folder. It cannot be evicted until this is dropped.
#[derive(Debug)]
pub struct Entry {
    pub files: PathBuf,
    _lock: File,
}

impl Cache {
    pub fn location() -> Option<PathBuf> {
        let chosen = std::env::var_os("JUDGE_CACHE_DIR").filter(|folder| !folder.is_empty());
        chosen.map(PathBuf::from).or_else(|| Some(dirs::cache_dir()?.join("judge")))
    }

    pub fn open(location: &Path, max_size: u64) -> io::Result<Self> {
        fs::create_dir_all(location.join(STORE_FOLDER))?;
        let root = location.join(STORE_FOLDER).canonicalize()?;
        rustix::fs::access(&root, rustix::fs::Access::WRITE_OK)?;
        Ok(Self { root, max_size, temporary: None, conditions: Key::new("note") })
    }

    pub fn temporary(max_size: u64) -> Result<Self, Error> {
        let describe = || format!("make a folder in {} (TMPDIR)", std::env::temp_dir().display());
        let folder = Scratch::new_in(&std::env::temp_dir()).context(describe)?;
        Ok(Self {
            root: folder.path().canonicalize().context(describe)?,
            max_size,
            temporary: Some(folder),
            conditions: Key::new("note"),
        })
    }

    /// Separates the values stored by `put_value` from those stored under other conditions.
    pub fn with_conditions(self, conditions: &str) -> Self {
        Self { conditions: Key::new("note").bytes(conditions), ..self }
    }

    pub fn root(&self) -> &Path {
        &self.root
    }

    pub fn is_persistent(&self) -> bool {
        self.temporary.is_none()
    }

    pub fn size(&self) -> u64 {
        tree_size(&self.root)
    }

    /// A damaged entry is deleted.
    pub fn get(&self, key: &Digest) -> Option<Entry> {
        let folder = self.root.join(key.to_hex().as_str());
        let lock = File::open(&folder).ok()?;
        lock.lock_shared().ok()?;
        if lock.metadata().ok()?.ino() != fs::metadata(&folder).ok()?.ino() {
            return None;
        }
        let files = folder.join("files");
        if checksum(&files)
            .is_ok_and(|checksum| fs::read(folder.join("seal")).is_ok_and(|stored| stored == checksum.as_bytes()))
        {
            let _ = lock.set_modified(SystemTime::now());
            return Some(Entry { files, _lock: lock });
        }
        let _ = self.discard(&folder);
        None
    }

    /// Stores what `fill` writes into the folder that it is given.
    pub fn publish(&self, key: &Digest, fill: impl FnOnce(&Path) -> io::Result<()>) -> Result<Entry, Error> {
        let store = || {
            // The cache may be deleted at any time.
            fs::create_dir_all(&self.root)?;
            let draft = TempDir::with_prefix_in("draft-", &self.root)?;
            let lock = File::open(draft.path())?;
            lock.lock_shared()?;
            let files = draft.path().join("files");
            fs::create_dir(&files)?;
            fill(&files)?;
            fs::write(draft.path().join("seal"), checksum(&files)?.as_bytes())?;
            let folder = self.root.join(key.to_hex().as_str());
            if fs::rename(draft.path(), &folder).is_err() {
                // Another judge published it first, or the existing entry is damaged and `get` deletes it.
                if let Some(existing) = self.get(key) {
                    return Ok(existing);
                }
                fs::rename(draft.path(), &folder)?;
            }
            self.record_growth(tree_size(&folder));
            Ok::<_, io::Error>(Entry { files: folder.join("files"), _lock: lock })
        };
        store().context(|| format!("write to the cache in {}", self.root.display()))
    }

    /// A folder for files that the user is told of. It outlasts the command, even if the cache does not.
    pub fn folder_to_show(&self, key: &Digest, bytes: u64) -> io::Result<PathBuf> {
        if !self.is_persistent() {
            return Ok(TempDir::with_prefix("judge-found-")?.keep());
        }
        self.record_growth(bytes);
        let folder = self.root.join(format!("found-{}", &key.to_hex()[..8]));
        fs::create_dir_all(&folder).map(|()| folder)
    }

    /// Calls `work` with exclusive access to a folder that a build tool changes in place. The folder is emptied
    /// first if anything else has changed it, because the tool would trust its files.
    pub fn with_workspace<T>(&self, key: &Digest, work: impl FnOnce(&Path) -> T) -> Result<T, Error> {
        let folder = self.root.join(format!("work-{}", key.to_hex()));
        let lock = fs::create_dir_all(&folder).and_then(|()| File::open(&folder)).and_then(|it| it.lock().map(|()| it));
        let lock = lock.context(|| format!("write to the cache in {}", self.root.display()))?;
        let (before, files, seal) = (tree_size(&folder), folder.join("files"), folder.join("seal"));
        let checksum = || Key::new("seal").tree_with_read_limit(&files, 0).map(|key| key.digest().as_bytes().to_vec());
        if !fs::read(&seal).is_ok_and(|stored| checksum().is_ok_and(|checksum| checksum == stored)) {
            let _ = remove_tree(&files);
        }
        fs::create_dir_all(&files).context(|| format!("write to the cache in {}", self.root.display()))?;
        let result = work(&files);
        checksum()
            .and_then(|checksum| fs::write(&seal, checksum))
            .context(|| format!("write to the cache in {}", self.root.display()))?;
        let _ = lock.set_modified(SystemTime::now());
        self.record_growth(tree_size(&folder).saturating_sub(before));
        Ok(result)
    }

    /// A small value stored by `put_value`.
    pub fn get_value(&self, key: &Digest) -> Option<Vec<u8>> {
        let (path, key) = self.value_location(key);
        let mut stored = fs::read(&path).ok()?;
        let value = stored.split_off(stored.len().min(blake3::OUT_LEN));
        let _ = File::open(path).and_then(|file| file.set_modified(SystemTime::now()));
        (key.bytes(&value).digest() == stored[..]).then_some(value)
    }

    /// Best effort: a value that cannot be stored is computed again next time.
    pub fn put_value(&self, key: &Digest, value: &[u8]) {
        let (path, key) = self.value_location(key);
        let checksum = key.bytes(value).digest();
        let stored = tempfile::NamedTempFile::with_prefix_in("draft-", &self.root).and_then(|mut draft| {
            draft.write_all(&[checksum.as_bytes(), value].concat())?;
            Ok(draft.persist(path)?)
        });
        if stored.is_ok() {
            self.record_growth((value.len() as u64).next_multiple_of(4096));
        }
    }

    fn value_location(&self, key: &Digest) -> (PathBuf, Key) {
        let key = self.conditions.clone().bytes(key.as_bytes());
        (self.root.join(format!("note-{}", key.digest().to_hex())), key)
    }

    /// Renames an entry before deleting it, so that no reader finds a partly deleted one.
    fn discard(&self, path: &Path) -> io::Result<()> {
        let trash = TempDir::with_prefix_in("draft-", &self.root);
        match trash.and_then(|trash| fs::rename(path, trash.path().join("old")).map(|()| trash)) {
            Ok(trash) => remove_tree(trash.path()),
            // On a full disk, even creating the temporary folder fails.
            Err(_) => fs::remove_file(path).or_else(|_| remove_tree(path)),
        }
    }
}

fn checksum(files: &Path) -> io::Result<Digest> {
    // Skip the content of large files: hashing a precompiled header would take a tenth of the compile time.
    Ok(Key::new("seal").tree_with_read_limit(files, 64 * MIB)?.digest())
}
