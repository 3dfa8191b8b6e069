//! The cases that a package describes.

use super::{Data, Recipe, Source};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The extensions of a case's input and answer.
pub const INPUT: &str = "in";
pub const ANSWER: &str = "ans";

/// The extensions of all the text files that a case of BAPCtools can have.
pub const TEXT_EXTENSIONS: [&str; 9] =
    [INPUT, ANSWER, "out", "in.statement", "ans.statement", "in.download", "ans.download", "interaction", "yaml"];
pub const PICTURE_EXTENSIONS: [&str; 4] = ["png", "jpg", "svg", "pdf"];

/// A case that `gen` writes, or a group's file of settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct GeneratedCase {
    pub name: String,
    /// By extension, what the package gives. Only the input can have a recipe.
    pub files: BTreeMap<String, Data>,
    /// By extension, the file of this case that it is a link to.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub links: BTreeMap<String, String>,
    /// Its files are links to those of this case, which is not made of links itself.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    /// It tests the validators or the checker, so its input may be invalid and no answer is computed.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_declared: bool,
    /// Gives the answer in place of the reference.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub solution: Option<Source>,
    /// By extension, a path relative to the data folder that is not `NAME.EXTENSION`.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub paths: BTreeMap<String, String>,
    /// By extension, the SHA-256 that the package publishes.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub hashes: BTreeMap<String, String>,
}

impl GeneratedCase {
    pub fn new(name: impl Into<String>, input: Option<Data>) -> Self {
        Self { name: name.into(), files: input.into_iter().map(|it| (INPUT.into(), it)).collect(), ..Self::default() }
    }

    pub fn input(&self) -> Option<&Data> {
        self.files.get(INPUT)
    }

    pub fn recipe(&self) -> Option<&Recipe> {
        self.input()?.recipe()
    }

    /// Relative to the data folder.
    pub fn path(&self, extension: &str) -> String {
        self.paths.get(extension).cloned().unwrap_or_else(|| format!("{}.{extension}", self.name))
    }
}
