//! Where a problem's files are, and how paths are shown and saved.

use super::{Beside, Territory};
use serde::{Deserialize, Serialize, Serializer};
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Paths {
    /// The folder that holds the problem.
    #[serde(serialize_with = "lossy_path")]
    pub root: PathBuf,
    /// The folder that case names are relative to. Programs cannot read it.
    #[serde(serialize_with = "lossy_path")]
    pub data: PathBuf,
    pub archive: Option<Archive>,
    /// What its own programs may be built from.
    #[serde(skip)]
    pub territory: Arc<Territory>,
    /// Set if the problem has only what a contestant has saved.
    #[serde(skip)]
    pub beside: Option<Beside>,
    /// The file in which the user can change its settings, in words for a hint.
    #[serde(skip)]
    pub settings_file: Option<String>,
}

/// The zip that a problem came in.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Archive {
    #[serde(serialize_with = "lossy_path")]
    pub zip: PathBuf,
    #[serde(serialize_with = "lossy_path")]
    pub unpacked: PathBuf,
}

impl Paths {
    /// A file of the data folder, with no `./` in front.
    pub fn in_data(&self, name: &str) -> PathBuf {
        if self.data == Path::new(".") { name.into() } else { self.data.join(name) }
    }

    /// The path to show to the user: an unpacked file is shown inside its zip.
    pub fn shown(&self, path: &Path) -> PathBuf {
        let in_zip = |it: &Archive| Some(it.zip.iter().chain(path.strip_prefix(&it.unpacked).ok()?).collect());
        self.archive.as_ref().and_then(in_zip).unwrap_or_else(|| path.to_owned())
    }
}

/// Hidden files, editor backups, and the files that operating systems and Python leave behind.
pub fn is_hidden_or_backup(name: &str) -> bool {
    name.starts_with('.')
        || (name.starts_with('#') && name.ends_with('#'))
        || ["~", ".bak", ".swp", ".orig", ".rej", ".tmp", ".pyc"].iter().any(|end| name.ends_with(end))
        || ["__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini"].contains(&name)
}

/// Serde refuses a path that is not UTF-8. A saved path is only ever shown, so it need not be exact.
pub fn lossy_path<S: Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&path.to_string_lossy())
}

pub(super) fn lossy_paths<S: Serializer>(paths: &[PathBuf], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(paths.iter().map(|path| path.to_string_lossy()))
}
