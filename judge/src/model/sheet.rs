//! Statements as contestants get them, and the contest that they are part of.

use super::{Limits, NamedFiles};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// What a contest's files say, with defaults for what they lack.
#[derive(Clone, Debug)]
pub struct Lineup {
    /// Holds those files, or else the problems.
    pub folder: PathBuf,
    /// The file that lists the problems, if there is one.
    pub list: Option<PathBuf>,
    pub title: String,
    pub date: Option<String>,
    /// In the contest's order.
    pub entries: Vec<LineupEntry>,
    /// One problem was asked for, and not a contest.
    pub is_single: bool,
}

#[derive(Clone, Debug)]
pub struct LineupEntry {
    /// An index in the problems that were located.
    pub problem: usize,
    /// `None` for a single problem that no contest lists.
    pub label: Option<String>,
    /// The plain values of its entry in the contest's list, apart from its name and its label.
    pub keys: BTreeMap<String, String>,
}

/// What a contest puts at the top of every printed page.
#[derive(Debug, Default)]
pub struct Letterhead {
    /// One line of plain text.
    pub header: Option<String>,
    /// An image, as a `data:` address.
    pub logo: Option<String>,
}

/// The pages of one problem.
#[derive(Clone, Debug)]
pub struct Sheet {
    /// All the sheets of a set share it.
    pub letterhead: Arc<Letterhead>,
    pub label: Option<String>,
    pub title: String,
    /// The title with its formulas rendered, if it is a statement's heading that has any. Its text is escaped.
    pub title_html: Option<String>,
    pub language: String,
    pub limits: Limits,
    /// By the title of a language that has other limits.
    pub language_limits: Vec<(String, Limits)>,
    pub io: NamedFiles,
    pub is_interactive: bool,
    /// Empty if the statement is not rendered.
    pub parts: Vec<SheetPart>,
}

#[derive(Clone, Debug)]
pub enum SheetPart {
    /// With all the user's text escaped.
    Html(String),
    /// With its number, from 1.
    Sample(usize, Sample),
}

#[derive(Clone, Debug)]
pub enum Sample {
    Files {
        input: String,
        output: String,
    },
    /// As in an `.interaction` file: the program's lines start with `>`, and the interactor's with `<`.
    Interaction(Vec<String>),
}
