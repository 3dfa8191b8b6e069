//! A program as a problem or a command line describes it, before it is built.

use super::paths::{lossy_path, lossy_paths};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Origin {
    /// A source file, a folder of sources (perhaps with `build` and `run` scripts), a Cargo project or an executable.
    Path(#[serde(serialize_with = "lossy_path")] PathBuf),
    /// One binary of a Cargo project.
    Cargo {
        #[serde(serialize_with = "lossy_path")]
        project: PathBuf,
        bin: String,
    },
    /// A command line, already split into words.
    Command(Vec<String>),
    /// The file at `path`, and whatever it includes, with its own content replaced.
    Edited {
        #[serde(serialize_with = "lossy_path")]
        path: PathBuf,
        content: Arc<[u8]>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Source {
    /// The name shown in reports.
    pub name: String,
    pub origin: Origin,
    /// A name or alias of the language table. With `None`, the file name decides.
    pub language: Option<String>,
    /// The user chose the language, so a variant that the format prefers does not replace it.
    pub language_is_exact: bool,
    /// The version of the language that its package declares, such as `17` for C++.
    pub version: Option<String>,
    pub imports: Imports,
    /// The file or class to start, where there is a choice.
    pub entry: Option<String>,
    /// Files to put beside the sources, such as `testlib.h`.
    #[serde(serialize_with = "lossy_paths")]
    pub resources: Vec<PathBuf>,
    /// More of its own files. The sources among them are compiled with it.
    #[serde(default, serialize_with = "lossy_paths", skip_serializing_if = "Vec::is_empty")]
    pub companions: Vec<PathBuf>,
    /// The package's folders of headers.
    #[serde(default, serialize_with = "lossy_paths", skip_serializing_if = "Vec::is_empty")]
    pub include: Vec<PathBuf>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub generated_header: Option<Arc<GeneratedHeader>>,
    /// Values for `{{name}}` in the sources.
    pub constants: BTreeMap<String, String>,
    /// The user named it, so it may use the user's other files. Any other program is a package's, and may not.
    #[serde(skip)]
    pub is_users: bool,
    /// It is a bundle, which is built as on a contest's judge: without the user's macros and libraries.
    #[serde(skip)]
    pub is_alone: bool,
}

/// A header that a build finds at this path, whatever is on disk.
#[derive(Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct GeneratedHeader {
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    pub text: String,
}

/// Which of the files around a source its build may import.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Imports {
    Any,
    /// Not a file beside it that is named like a standard module: that is another submission.
    NoShadowing,
    /// It is built alone, as on a contest's judge.
    None,
}

impl Source {
    pub fn new(name: impl Into<String>, origin: Origin) -> Self {
        Self {
            name: name.into(),
            origin,
            language: None,
            language_is_exact: false,
            version: None,
            imports: Imports::Any,
            entry: None,
            resources: Vec::new(),
            companions: Vec::new(),
            include: Vec::new(),
            generated_header: None,
            constants: BTreeMap::new(),
            is_users: false,
            is_alone: false,
        }
    }

    pub fn of_user(self) -> Self {
        Self { is_users: true, ..self }
    }

    /// The program at `path`, called by its file name.
    pub fn at(path: impl Into<PathBuf>) -> Self {
        let path = path.into();
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned();
        Self::new(name, Origin::Path(path))
    }

    /// The name and these arguments, for a message.
    pub fn command(&self, args: &[String]) -> String {
        [std::slice::from_ref(&self.name), args].concat().join(" ")
    }

    /// The file or folder to name when this program is at fault.
    pub fn path(&self) -> PathBuf {
        match &self.origin {
            Origin::Path(path) | Origin::Edited { path, .. } | Origin::Cargo { project: path, .. } => path.clone(),
            Origin::Command(_) => PathBuf::from(&self.name),
        }
    }
}
