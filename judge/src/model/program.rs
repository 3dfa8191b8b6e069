//! Programs as a problem or a command line describes them, before they are built.

use super::Expectation;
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
    /// The file at `path`, and whatever it includes, with its own text replaced.
    Edited {
        #[serde(serialize_with = "lossy_path")]
        path: PathBuf,
        text: Arc<str>,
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
    /// Values for `{{name}}` in the sources.
    pub constants: BTreeMap<String, String>,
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
            constants: BTreeMap::new(),
        }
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

/// Code that a problem adds to submissions: `folder/LANGUAGE/` and `folder/default/`.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Drivers {
    #[serde(serialize_with = "lossy_path")]
    pub folder: PathBuf,
    /// Add both folders to every submission. Otherwise only the first that exists, to those with no entry point.
    pub always: bool,
}

/// The values of `-D`, `-U` and `-I`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Preprocessing {
    pub define: Vec<String>,
    pub undefine: Vec<String>,
    #[serde(serialize_with = "lossy_paths")]
    pub include: Vec<PathBuf>,
}

/// How a checker or an interactor is called, and how it reports its result.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Protocol {
    #[default]
    Testlib,
    Kattis,
    Oj,
    Cms,
}

impl Protocol {
    pub const NAMES: &[(&str, Self)] =
        &[("testlib", Self::Testlib), ("kattis", Self::Kattis), ("oj", Self::Oj), ("cms", Self::Cms)];
}

/// A checker or an interactor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CheckerSpec {
    pub source: Source,
    pub protocol: Protocol,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Validator {
    pub source: Source,
    /// Accepts only with exit status 42, as in a Kattis package; otherwise with 0 too.
    pub only_42: bool,
}

/// The input spec, which is a validator and a generator.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct SpecFile {
    pub source: Source,
    pub text: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Submission {
    pub source: Source,
    pub expectation: Expectation,
}

/// A problem's own programs, apart from those of its `Kind` and its `Scoring`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Programs {
    /// The trusted solution.
    pub reference: Option<Source>,
    pub validators: Vec<Validator>,
    /// Set by `formats::resolve`.
    pub spec: Option<SpecFile>,
    /// Each reads an answer file, and gets the path of the input as its first argument.
    pub answer_validators: Vec<Validator>,
    pub generator: Option<Source>,
    /// The generator's argument lists for searches. The seed is appended. With none, it gets only the seed.
    pub stress_args: Vec<Vec<String>>,
    pub submissions: Vec<Submission>,
    /// Submissions with no expected verdict, which `verify` leaves out.
    pub unlabelled: Vec<Source>,
    pub drivers: Option<Drivers>,
    /// For solutions. Set by `formats::resolve`.
    pub preprocessing: Preprocessing,
    /// Values for `{{name}}` in the drivers.
    pub constants: BTreeMap<String, String>,
}

impl Programs {
    /// The validator programs, and then the spec.
    pub fn input_validators(&self) -> impl Iterator<Item = &Source> {
        self.validators.iter().map(|it| &it.source).chain(self.spec.iter().map(|it| &it.source))
    }

    pub fn input_validator(&self, index: usize) -> &Source {
        self.input_validators().nth(index).expect("an index of a rejection")
    }

    pub fn accepted(&self) -> impl Iterator<Item = &Source> {
        self.submissions.iter().filter(|it| it.expectation.is_accepted()).map(|it| &it.source)
    }

    pub fn has_input_validator(&self) -> bool {
        self.input_validators().next().is_some()
    }
}
