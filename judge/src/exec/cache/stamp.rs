use serde::{Deserialize, Serialize};
use std::fs::Metadata;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// Changes whenever one of some files is written, replaced or removed, even if its old content is then restored.
///
/// A result may be stored only if the stamp from before its files were digested is still the same after the run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp(u64);

impl Stamp {
    pub fn of(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self::of_metadata(paths.into_iter().map(|path| path.as_ref().metadata().ok()))
    }

    pub fn of_open(file: &Metadata) -> Self {
        Self::of_metadata([Some(file.clone())].into_iter())
    }

    fn of_metadata(files: impl Iterator<Item = Option<Metadata>>) -> Self {
        let mut hasher = DefaultHasher::new();
        for file in files {
            file.map(|file| (file.dev(), file.ino(), file.len(), file.ctime(), file.ctime_nsec())).hash(&mut hasher);
        }
        Self(hasher.finish())
    }
}
