//! What `judge run` was asked to do.

use crate::commands::Share;
use crate::model::Data;
use std::path::PathBuf;

#[derive(Default)]
pub struct Options {
    pub programs: Vec<PathBuf>,
    pub commands: Vec<String>,
    pub language: Option<String>,
    pub bin: Option<String>,
    pub against: Option<PathBuf>,
    /// A name and an input to use in place of the cases.
    pub input: Option<(String, Data)>,
    pub failed: bool,
    pub verbose: bool,
    pub fail_fast: bool,
    pub debug: bool,
    pub raw: bool,
    pub strict: bool,
    pub shard: Option<Share>,
    /// The typed options that can change a verdict, for the command that judges a program again.
    pub verdict_flags: Vec<String>,
}
