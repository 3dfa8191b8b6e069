//! A file that `gen` has made, and reading and writing such files in the data folder.

use super::record::digest;
use crate::commands::files::Draft;
use crate::error::{Error, IoContext};
use crate::exec::cache::Digest;
use crate::judging::case::{Content, Normalize};
use crate::model::Data;
use std::collections::BTreeMap;
use std::fs::File;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

/// Those of one case, by extension.
pub type Files = BTreeMap<String, NewFile>;

/// What belongs at `path`.
#[derive(Clone)]
pub struct NewFile {
    pub path: PathBuf,
    pub content: Data,
    /// Of the content.
    pub digest: Digest,
    /// It is a link to this path, which is relative to its folder.
    pub link: Option<PathBuf>,
}

impl NewFile {
    pub fn new(path: PathBuf, content: Data) -> Result<Self, Error> {
        let mut bytes = Content::open(&content, Normalize::Nothing)?.0;
        let digest = bytes.start().and_then(digest).context(|| format!("read the content of {}", path.display()))?;
        Ok(Self { path, content, digest, link: None })
    }

    /// Both paths start with the data folder.
    pub fn linked_from(&self, path: PathBuf) -> Self {
        let folder = path.parent().unwrap_or(&path);
        let shared = folder.iter().zip(&self.path).take_while(|(own, other)| own == other).count();
        let up = folder.iter().skip(shared).map(|_| "..".as_ref());
        Self { link: Some(up.chain(self.path.iter().skip(shared)).collect()), path, ..self.clone() }
    }

    /// What the record has for it once it is written.
    pub fn recorded_digest(&self) -> Digest {
        self.link.as_deref().map_or(self.digest, link_digest)
    }

    pub fn add_to(&self, draft: &mut Draft) -> Result<(), Error> {
        let action = || format!("write {}", self.path.display());
        let made = draft.add(&self.path).context(action)?;
        match &self.link {
            Some(target) => symlink(target, made).context(action),
            None => {
                let mut content = Content::open(&self.content, Normalize::Nothing)?.0;
                File::create_new(made).and_then(|mut file| content.copy_to(&mut file)).context(action)
            }
        }
    }

    /// Whether the file on disk has this content once it is normalized.
    pub fn equals_stored(&self, normalize: Normalize) -> bool {
        let stored = Content::open(&Data::File(self.path.clone()), normalize);
        stored.is_ok_and(|(mut clean, _)| clean.start().and_then(digest).is_ok_and(|clean| clean == self.digest))
    }
}

fn link_digest(target: &Path) -> Digest {
    blake3::Hasher::new_derive_key("link").update(target.as_os_str().as_bytes()).finalize()
}

/// `None` unless there is a link.
pub fn link_digest_at(path: &Path) -> Option<Digest> {
    path.read_link().ok().as_deref().map(link_digest)
}

/// `None` unless there is a regular file, or a link to one.
pub fn digest_at(path: &Path) -> Result<Option<Digest>, Error> {
    path.is_file().then(|| File::open(path).and_then(digest)).transpose().context(|| format!("read {}", path.display()))
}

/// Whether the link or the content at `path` has this digest.
pub fn has_digest(path: &Path, digest: Digest) -> Result<bool, Error> {
    Ok(link_digest_at(path) == Some(digest) || digest_at(path)? == Some(digest))
}
