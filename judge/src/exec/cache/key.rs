use std::fmt::Debug;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use walkdir::WalkDir;

pub type Digest = blake3::Hash;

/// Everything that could change a cached result.
#[derive(Clone)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new(kind: &str) -> Self {
        Self(blake3::Hasher::new()).bytes(kind).bytes(env!("CARGO_PKG_VERSION"))
    }

    pub fn bytes(mut self, bytes: impl AsRef<[u8]>) -> Self {
        let bytes = bytes.as_ref();
        self.0.update(&bytes.len().to_le_bytes()).update(bytes);
        self
    }

    /// Adds a value. Different values must have different `Debug` output.
    pub fn value(self, value: &impl Debug) -> Self {
        self.bytes(format!("{value:?}"))
    }

    pub fn content(self, reader: impl Read) -> io::Result<Self> {
        Ok(self.bytes(blake3::Hasher::new().update_reader(reader)?.finalize().as_bytes()))
    }

    /// A file's content, or the names, contents and execute bits of all the files below a folder.
    pub fn tree(self, root: &Path) -> io::Result<Self> {
        self.tree_with_read_limit(root, u64::MAX)
    }

    /// Like `tree`, but a file larger than `max_bytes` is identified only by its size and modification time.
    pub(super) fn tree_with_read_limit(mut self, root: &Path, max_bytes: u64) -> io::Result<Self> {
        for entry in WalkDir::new(root).sort_by_file_name() {
            let path = entry?.into_path();
            if path.is_file() {
                let file = File::open(&path)?;
                let metadata = file.metadata()?;
                self = self.value(&(path.strip_prefix(root), metadata.permissions().mode() & 0o100 != 0));
                self = if metadata.len() > max_bytes {
                    self.value(&(metadata.len(), metadata.modified()?))
                } else {
                    self.content(file)?
                };
            }
        }
        Ok(self)
    }

    pub fn digest(&self) -> Digest {
        self.0.finalize()
    }
}
