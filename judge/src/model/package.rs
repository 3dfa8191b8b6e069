//! A problem as its files describe it, before the user's settings apply.

use super::paths::lossy_path;
use super::{
    CaseFault, CaseSettings, Choice, Finding, GeneratedCase, Ignored, Kind, Limits, Neighbour, Paths, Programs,
    Scoring, Settings, Source, TestCase, Timing, ValidationCase,
};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// Only a format's reader modifies a `Package`. `formats::resolve` turns it into a `Problem`.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Package {
    pub name: String,
    pub format: Format,
    pub conventions: Conventions,
    pub paths: Paths,
    pub metadata: Metadata,
    /// The limits that the files state and, in our own formats, their other settings. These override `judge.toml`.
    pub stated: Settings,
    pub timing: Timing,
    pub kind: Kind,
    pub io: NamedFiles,
    /// In case order.
    pub cases: Vec<TestCase>,
    /// The settings for a new case, when there is no case to copy them from.
    pub case_settings: Arc<CaseSettings>,
    /// What `gen` writes. In every format but our own, those that are not on disk are among the cases too.
    pub generated: Vec<GeneratedCase>,
    pub validation_cases: Vec<ValidationCase>,
    pub scoring: Scoring,
    pub programs: Programs,
    /// The findings that did not stop the reader.
    pub findings: Vec<Finding>,
    pub ignored: Vec<Ignored>,
    /// In a plain folder, these stop a command only if it uses the case.
    #[serde(skip)]
    pub case_faults: Vec<CaseFault>,
    #[serde(skip)]
    pub choice: Choice,
    /// The files beside the source that are named for a role which the command wants.
    #[serde(skip)]
    pub neighbours: Vec<Neighbour>,
}

impl Package {
    /// Every program that the package names.
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        let programs = &self.programs;
        let validators = programs.validators.iter().chain(&programs.answer_validators).map(|it| &it.source);
        let recipes = self.generated.iter().filter_map(GeneratedCase::recipe).chain(&programs.stress);
        let generators = recipes.filter(|recipe| recipe.from_spec.is_none()).map(|recipe| &recipe.generator);
        let submissions = programs.submissions.iter().map(|it| &it.source).chain(&programs.unlabelled);
        let others =
            [&programs.reference, &programs.generator, &self.stated.spec, &self.scoring.grader].into_iter().flatten();
        self.kind.programs().map(|it| &it.source).chain(validators).chain(generators).chain(submissions).chain(others)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Format {
    #[default]
    Plain,
    Native,
    Domjudge,
    KattisLegacy,
    KattisDraft,
    Kattis2025,
    Polygon,
    LibraryChecker,
    /// The `task.yaml` of CMS and task-maker.
    Task,
}

impl Format {
    pub fn title(self) -> &'static str {
        match self {
            Self::Plain => "plain folder",
            Self::Native => "problem.toml",
            Self::Domjudge => "DOMjudge",
            Self::KattisLegacy => "Kattis legacy",
            Self::KattisDraft => "Kattis 2023-07-draft",
            Self::Kattis2025 => "Kattis 2025-09",
            Self::Polygon => "Polygon",
            Self::LibraryChecker => "Library Checker",
            Self::Task => "task.yaml",
        }
    }

    /// Whether its manifest has the same keys as `judge.toml`.
    pub fn is_native(self) -> bool {
        matches!(self, Self::Plain | Self::Native)
    }

    pub fn is_kattis(self) -> bool {
        matches!(self, Self::Domjudge | Self::KattisLegacy) || self.is_newer_kattis()
    }

    pub fn is_newer_kattis(self) -> bool {
        matches!(self, Self::KattisDraft | Self::Kattis2025)
    }

    /// Whether its manifest lists the cases, so that no other file is one.
    pub fn lists_cases(self) -> bool {
        matches!(self, Self::Polygon | Self::LibraryChecker | Self::Task)
    }
}

/// What a format implies. Judging reads these, and never the `Format`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Conventions {
    /// The limits where none are stated.
    pub default_limits: Limits,
    /// For checkers and the interactor.
    pub checker_limits: Limits,
    pub generator_time: Duration,
    /// A time limit that is not stated is derived from the submissions.
    pub derives_time_limit: bool,
    /// The reference gives the answers, so a case may have no answer file.
    pub answers_are_optional: bool,
    /// Every case has an answer file, which is empty where none can be computed.
    pub needs_answer_files: bool,
    /// CRLF is the normal line end, and is converted even in an exact comparison.
    pub crlf_is_normal: bool,
    /// Cases are ordered by the bytes of their names, so that 10 comes before 2.
    pub lexicographic: bool,
    /// Languages to choose first, when they are installed and match a submission or a generator.
    pub preferred_languages: Vec<String>,
    /// The macro that is defined when a program is built.
    #[serde(default)]
    pub judge_macro: Option<JudgeMacro>,
    /// The package's output validator must give a score for every output that it accepts.
    pub needs_score: bool,
    /// A solution can create no file. This and the next two describe the target of an export.
    #[serde(skip)]
    pub forbids_writing: bool,
    /// The checker also gets the output of a run that has failed, and must not fail itself.
    #[serde(skip)]
    pub checks_failed_runs: bool,
    /// The only tools of the language table that a checker's `build` script finds.
    #[serde(skip)]
    pub checker_build_tools: Option<Vec<String>>,
}

impl Default for Conventions {
    fn default() -> Self {
        Self {
            default_limits: Limits::default(),
            checker_limits: Limits::TOOL,
            generator_time: Limits::TOOL.time,
            derives_time_limit: false,
            answers_are_optional: false,
            needs_answer_files: false,
            crlf_is_normal: false,
            lexicographic: false,
            preferred_languages: Vec::new(),
            judge_macro: Some(JudgeMacro::OnlineJudge),
            needs_score: false,
            forbids_writing: false,
            checks_failed_runs: false,
            checker_build_tools: None,
        }
    }
}

/// The macro by which a program can tell that a judge has built it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum JudgeMacro {
    OnlineJudge,
    /// CMS and task-maker define this one.
    Eval,
}

impl JudgeMacro {
    pub fn name(self) -> &'static str {
        match self {
            Self::OnlineJudge => "ONLINE_JUDGE",
            Self::Eval => "EVAL",
        }
    }
}

/// The files that submissions use instead of standard input and output.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct NamedFiles {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// Descriptive information about a problem. Only its `texts` can affect a verdict.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Metadata {
    /// By language, as the package names it. The key is empty when it names none.
    pub titles: BTreeMap<String, String>,
    pub uuid: Option<String>,
    pub version: Option<String>,
    pub credits: Vec<Credit>,
    /// The contests that the problem was used in.
    pub sources: Vec<Contest>,
    pub license: Option<String>,
    pub rights_owner: Option<String>,
    pub keywords: Vec<String>,
    pub statements: Vec<Statement>,
    /// The statements that are used, once a command has read them. The best one is first.
    #[serde(skip)]
    pub texts: Vec<StatementText>,
}

#[derive(Clone, Debug)]
pub struct StatementText {
    pub path: PathBuf,
    pub text: String,
}

impl Metadata {
    /// The English title, or else the first.
    pub fn title(&self) -> Option<&String> {
        ["en", "english"].iter().find_map(|language| self.titles.get(*language)).or(self.titles.values().next())
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Credit {
    /// As in the Kattis format: `authors`, `testers`, `translators.sv` and so on.
    pub role: String,
    pub name: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Contest {
    pub name: String,
    pub url: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Statement {
    pub language: Option<String>,
    #[serde(serialize_with = "lossy_path")]
    pub path: PathBuf,
}
