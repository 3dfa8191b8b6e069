//! Test cases, and the cases that test a problem's own validators and checker.

use super::paths::{lossy_path, lossy_paths};
use super::{Comparison, Recipe, Settings, Source, Verdict};
use crate::error::FileError;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestCase {
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    /// The program whose output is the answer, if the engine computes it. A reader may name one for a missing answer.
    pub answered_by: Option<Arc<Source>>,
    /// Contestants see it in the statement.
    pub is_sample: bool,
    /// Its input and its answer are the two sides of an interaction, as a statement shows them.
    #[serde(skip)]
    pub is_dialogue: bool,
    /// The name of the case that this one repeats in a further group.
    #[serde(skip)]
    pub copy_of: Option<String>,
    pub settings: Arc<CaseSettings>,
}

impl TestCase {
    pub fn new(name: impl Into<String>, input: Data, settings: Arc<CaseSettings>) -> Self {
        Self {
            name: name.into(),
            input,
            answer: None,
            answered_by: None,
            is_sample: false,
            is_dialogue: false,
            copy_of: None,
            settings,
        }
    }

    /// The case as it is listed in a further group that it counts in.
    pub fn listed_again_in(&self, group: &str) -> Self {
        let name = format!("{}@{group}", self.name);
        Self { name, copy_of: Some(self.name.clone()), is_sample: false, ..self.clone() }
    }

    pub fn original_name(&self) -> &str {
        self.copy_of.as_ref().unwrap_or(&self.name)
    }

    /// The files of its input and its answer.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        [&self.input].into_iter().chain(&self.answer).filter_map(Data::path)
    }
}

/// Why a case cannot be judged.
#[derive(Clone, Debug)]
pub struct CaseFault {
    pub case: String,
    pub error: FileError,
    pub remedy: Option<Remedy>,
}

/// A setting with which the user overrides what another tool's file asks for.
#[derive(Clone, Copy, Debug)]
pub enum Remedy {
    TimeLimit,
    /// A checker or a comparison.
    Checking,
}

impl CaseFault {
    pub fn new(case: &str, error: FileError) -> Self {
        Self { case: case.to_owned(), error, remedy: None }
    }

    pub fn is_remedied_by(&self, settings: &Settings) -> bool {
        match self.remedy {
            None => false,
            Some(Remedy::TimeLimit) => settings.time_limit.is_some(),
            Some(Remedy::Checking) => {
                settings.checker.is_some() || settings.compare.is_some() || settings.has_tolerance()
            }
        }
    }
}

/// Which cases of a plain folder are for one program.
#[derive(Clone, Debug, Default)]
pub struct Choice {
    /// The names of those that belong to other problems.
    pub left_out: HashSet<String>,
    /// The names of those that are named after the program, or are in its folder.
    pub own: HashSet<String>,
    /// Tells the user what was chosen.
    pub notes: Vec<String>,
    /// The files that other tools saved its cases in.
    pub saved: Vec<PathBuf>,
    /// The whole folder has cases for more problems than one.
    pub has_several_problems: bool,
    pub statement: StatementChoice,
}

/// Which statement in a plain folder is that of the chosen cases.
#[derive(Clone, Debug, Default)]
pub struct StatementChoice {
    /// It may be there in several forms.
    pub own: Vec<PathBuf>,
    /// Why a statement that is there is not used, if none is.
    pub passed_over: Option<FileError>,
    /// Where a pasted one would be found, if the cases are for one problem.
    pub new_path: Option<PathBuf>,
}

/// The bytes of an input or an answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Data {
    File(#[serde(serialize_with = "lossy_path")] PathBuf),
    Bytes(Arc<[u8]>),
    /// Only described by the package. The engine generates a file for it.
    Generated(Box<Recipe>),
}

impl Data {
    /// A text from another tool's file, with its line ends normalized.
    pub fn of_text(text: &str) -> Self {
        Self::Bytes(crate::text::normalized(text.as_bytes()).into())
    }

    /// Whether it is an empty text, which stands for an answer that nothing reads.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::Bytes(bytes) if bytes.is_empty())
    }

    pub fn path(&self) -> Option<&PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        if let Self::Generated(recipe) = self { Some(recipe) } else { None }
    }
}

impl From<Recipe> for Data {
    fn from(recipe: Recipe) -> Self {
        Self::Generated(Box::new(recipe))
    }
}

/// Shared between the cases that inherit them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CaseSettings {
    pub comparison: Comparison,
    /// The submission's arguments.
    pub args: Vec<String>,
    /// Folders whose contents are copied to the working folders of the submission and the input validators.
    #[serde(serialize_with = "lossy_paths")]
    pub files: Vec<PathBuf>,
    /// For checkers and the interactor.
    pub checker_args: Vec<String>,
    /// Indexed like `Programs::validators`. A validator with no entry gets no arguments.
    pub validator_args: Vec<Vec<String>>,
    /// The environment variables of the input validators.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub validator_variables: Vec<(String, String)>,
    /// Indexed like `Programs::answer_validators`.
    pub answer_validator_args: Vec<Vec<String>>,
    /// The names of its subtasks and folders, which select the groups of the spec.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<String>,
}

impl CaseSettings {
    /// The name of the input validator with this index, and its arguments, for a message.
    pub fn validator_command(&self, validator: &Source, index: usize) -> String {
        match self.validator_args.get(index).filter(|args| !args.is_empty()) {
            Some(args) => format!("`{}`", validator.command(args)),
            None => validator.name.clone(),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ValidationCase {
    pub case: TestCase,
    pub kind: Validation,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Validation {
    InvalidInput,
    ValidInput,
    /// An answer validator or the checker must reject the answer.
    InvalidAnswer,
    InvalidOutput(Data),
    ValidOutput(Data),
    /// The output that contestants are shown for a test case.
    SampleOutput(Data),
    /// Polygon's test of a checker, whose input need not be valid.
    CheckerTest(Data, Verdict),
}

impl Validation {
    /// The output to check, and the verdict that it must get.
    pub fn output(&self) -> Option<(&Data, Verdict)> {
        match self {
            Self::InvalidInput | Self::ValidInput | Self::InvalidAnswer => None,
            Self::InvalidOutput(output) => Some((output, Verdict::WrongAnswer)),
            Self::ValidOutput(output) | Self::SampleOutput(output) => Some((output, Verdict::Accepted)),
            Self::CheckerTest(output, verdict) => Some((output, *verdict)),
        }
    }

    /// Whether the input goes to the validators. A sample's does so as a test case.
    pub fn validates_input(&self) -> bool {
        !matches!(self, Self::SampleOutput(_) | Self::CheckerTest(..))
    }
}

/// A file in the data folder that does not belong to any case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ignored {
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    pub reason: String,
}
