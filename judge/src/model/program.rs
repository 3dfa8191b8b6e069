//! A problem's programs, by their roles.

use super::paths::{lossy_path, lossy_paths};
use super::{Expectation, Recipe, Role, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Code that a problem adds to submissions.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Drivers {
    #[serde(serialize_with = "lossy_path")]
    pub folder: PathBuf,
    #[serde(default)]
    pub kind: DriverKind,
}

/// Which files of `Drivers::folder` a submission gets, and when.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DriverKind {
    /// A submission with no entry point gets `LANGUAGE/`, or else `default/`.
    #[default]
    Optional,
    /// Every submission gets that folder, and starts in it.
    Mandatory,
    /// Every submission gets both `LANGUAGE/` and `default/`, as in a Kattis package.
    Included,
    /// Every submission gets `grader.EXTENSION` and the headers, and is named after the task, as on CMS.
    Grader { task: String },
}

/// The stem of the drivers of `DriverKind::Grader`.
pub const GRADER: &str = "grader";
/// In a driver, this stands for the name of the solution's file.
pub const SOLUTION_PLACEHOLDER: &str = "{{solution}}";

/// Whether a file is called `grader.EXTENSION`.
pub fn is_named_grader(file: &Path) -> bool {
    file.file_stem().is_some_and(|stem| stem == GRADER) && file.extension().is_some()
}

impl Drivers {
    /// Whether a submission cannot be a whole program.
    pub fn is_mandatory(&self) -> bool {
        matches!(self.kind, DriverKind::Mandatory | DriverKind::Grader { .. })
    }

    pub fn is_grader(&self) -> bool {
        matches!(self.kind, DriverKind::Grader { .. })
    }

    /// Whether a submission may get this file of the folder. A task keeps its solutions beside its graders.
    pub fn has(&self, file: &Path) -> bool {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        let is_header = [".h", ".hpp", "lib.pas"].iter().any(|end| name.ends_with(end));
        !self.is_grader() || (file.parent() == Some(&self.folder) && (is_header || is_named_grader(file)))
    }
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
    /// Like `Oj`, with no answer among the arguments.
    Cph,
}

impl Protocol {
    pub const NAMES: &[(&str, Self)] = &[
        ("testlib", Self::Testlib),
        ("kattis", Self::Kattis),
        ("oj", Self::Oj),
        ("cms", Self::Cms),
        ("cph", Self::Cph),
    ];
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
    /// It is run wherever the validator programs are, so they need to check only what it cannot.
    pub backs_programs: bool,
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
    /// By subtask, the arguments of the one validator of our own format.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub subtask_args: BTreeMap<String, Vec<String>>,
    /// One that was written to take any seed.
    pub generator: Option<Source>,
    /// The commands that a search runs with its own seeds. With none, `generator` gets only the seed. With no
    /// `generator`, they were written for the package's own cases, and may fail with other seeds.
    pub stress: Vec<Recipe>,
    pub submissions: Vec<Submission>,
    /// Submissions with no expected verdict, which `verify` leaves out.
    pub unlabelled: Vec<Source>,
    pub drivers: Option<Drivers>,
    /// The roles whose programs were not named, but found beside the source.
    #[serde(skip)]
    pub found: Vec<Role>,
    /// For solutions. Set by `formats::resolve`.
    pub preprocessing: Preprocessing,
    /// For the spec, and for `{{name}}` in the statement and the drivers.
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

    /// Whether there are validator programs that must reject every invalid input with no help from a spec.
    pub fn validators_stand_alone(&self) -> bool {
        !self.validators.is_empty() && self.spec.as_ref().is_none_or(|spec| !spec.backs_programs)
    }

    pub fn has_input_validator(&self) -> bool {
        self.input_validators().next().is_some()
    }
}
