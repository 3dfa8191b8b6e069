//! Test cases, and the cases that test a problem's own validators and checker.

use super::paths::{lossy_path, lossy_paths};
use super::{Comparison, Source};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::sync::Arc;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TestCase {
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    /// The program that produced the answer, if the engine computed it.
    pub answered_by: Option<Arc<Source>>,
    /// Contestants see it in the statement.
    pub is_sample: bool,
    pub settings: Arc<CaseSettings>,
}

impl TestCase {
    pub fn new(name: impl Into<String>, input: Data, settings: Arc<CaseSettings>) -> Self {
        Self { name: name.into(), input, answer: None, answered_by: None, is_sample: false, settings }
    }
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
    pub fn path(&self) -> Option<&PathBuf> {
        if let Self::File(path) = self { Some(path) } else { None }
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        if let Self::Generated(recipe) = self { Some(recipe) } else { None }
    }
}

/// A generator's standard output for these arguments.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recipe {
    pub generator: Source,
    pub args: Vec<String>,
}

impl Recipe {
    pub fn command(&self) -> String {
        self.generator.command(&self.args)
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
    /// The same for `Programs::answer_validators`.
    pub answer_validator_args: Vec<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ValidationCase {
    pub case: TestCase,
    pub kind: Validation,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Validation {
    InvalidInput,
    InvalidOutput(#[serde(serialize_with = "lossy_path")] PathBuf),
    ValidOutput(#[serde(serialize_with = "lossy_path")] PathBuf),
}

/// A file in the data folder that does not belong to any case.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ignored {
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
    pub reason: String,
}
