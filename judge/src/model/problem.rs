use super::{CheckerSpec, Comparison, Drivers, Expectation, Finding, Limits, Source, TestGroup, Validator};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(Clone, Debug, Default)]
pub struct Problem {
    pub name: String,
    /// The folder that holds the problem.
    pub root: PathBuf,
    /// The folder that case names are relative to. Programs cannot read it.
    pub data: PathBuf,
    /// The format's name, for people. Nothing branches on it.
    pub format: &'static str,
    pub limits: Limits,
    /// For checkers and the interactor, in place of `Limits::TOOL`.
    pub tool_limits: Option<Limits>,
    pub timing: Timing,
    /// In case order.
    pub cases: Vec<TestCase>,
    /// The cases that `retain_cases` set aside.
    pub unchosen: Vec<TestCase>,
    /// For a new case, where there is no other to take after.
    pub settings: Arc<CaseSettings>,
    pub groups: TestGroup,
    /// Every checker must accept. With none, and no interactor, a case's `comparison` decides.
    pub checkers: Vec<CheckerSpec>,
    pub interactor: Option<CheckerSpec>,
    /// The most passes of a multi-pass problem.
    pub passes: Option<u32>,
    /// The file that submissions read in place of standard input.
    pub input_file: Option<String>,
    /// The file that submissions write in place of standard output.
    pub output_file: Option<String>,
    pub drivers: Option<Drivers>,
    /// Values for `{{name}}` in the drivers.
    pub constants: BTreeMap<String, String>,
    /// Languages to choose first, when they are installed and fit a submission.
    pub preferred_languages: Vec<String>,
    /// The trusted solution.
    pub reference: Option<Source>,
    pub validators: Vec<Validator>,
    pub generator: Option<Source>,
    /// The generator's argument lists for searches; the seed is appended.
    pub stress_args: Vec<Vec<String>>,
    /// The cases that `gen` writes below `data`.
    pub generated: Vec<(String, Recipe)>,
    pub submissions: Vec<Submission>,
    pub validation_cases: Vec<ValidationCase>,
    /// The format leaves answers to the reference, so a case may lack its file.
    pub answers_are_optional: bool,
    /// CRLF is this format's normal line end, and is converted even where bytes count.
    pub crlf_is_normal: bool,
    /// A checker's points are a percentage of the case's worth.
    pub points_are_percent: bool,
    /// Cases are ordered by their names' bytes, so that 10 comes before 2.
    pub lexicographic: bool,
    /// What the loader noticed and went on from.
    pub findings: Vec<Finding>,
    pub ignored: Vec<Ignored>,
    /// The zip that the problem came in, and the folder that it was unpacked to.
    pub archive: Option<(PathBuf, PathBuf)>,
}

impl Problem {
    /// How to name one of the problem's files to the user.
    pub fn shown(&self, path: &Path) -> PathBuf {
        let in_zip =
            |(zip, folder): &(PathBuf, PathBuf)| Some(zip.iter().chain(path.strip_prefix(folder).ok()?).collect());
        self.archive.as_ref().and_then(in_zip).unwrap_or_else(|| path.to_owned())
    }

    /// The checkers, then the interactor.
    pub fn arbiters(&self) -> impl Iterator<Item = &CheckerSpec> {
        self.checkers.iter().chain(&self.interactor)
    }

    /// Sets the other cases aside. A group that loses one, or depends on another group, then has no score and skips nothing.
    pub fn retain_cases(&mut self, keep: impl Fn(&TestCase) -> bool) {
        let mut next = 0..;
        let new_index: Vec<_> = self.cases.iter().map(|case| if keep(case) { next.next() } else { None }).collect();
        if new_index.contains(&None) {
            let mut kept = new_index.iter().map(Option::is_some);
            self.unchosen.extend(self.cases.extract_if(.., |_| kept.next() == Some(false)));
            self.groups.renumber(&new_index);
        }
    }
}

/// The bytes of an input or an answer.
#[derive(Clone, Debug, PartialEq)]
pub enum Data {
    File(PathBuf),
    Bytes(Arc<[u8]>),
    /// Only described; `prepare` turns it into a file.
    Generated(Box<Recipe>),
}

/// A generator's standard output for these arguments.
#[derive(Clone, Debug, PartialEq)]
pub struct Recipe {
    pub generator: Source,
    pub args: Vec<String>,
}

#[derive(Clone, Debug)]
pub struct TestCase {
    pub name: String,
    pub input: Data,
    pub answer: Option<Data>,
    /// The program whose output the answer is, when `prepare` computed it.
    pub answered_by: Option<Arc<Source>>,
    pub settings: Arc<CaseSettings>,
}

/// Shared between the cases that inherit them.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CaseSettings {
    pub comparison: Comparison,
    /// The submission's arguments.
    pub args: Vec<String>,
    /// Folders whose contents are copied to the submission's working folder.
    pub files: Vec<PathBuf>,
    /// For checkers and the interactor.
    pub checker_args: Vec<String>,
    /// By index in `Problem::validators`; a validator past the end gets none.
    pub validator_args: Vec<Vec<String>>,
}

/// How the time limit relates to the labelled submissions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Timing {
    /// No limit is stated: `prepare` derives `limits.time`.
    pub derive: bool,
    /// The limit is at least this many times the slowest accepted run.
    pub accepted_margin: f64,
    /// A too-slow submission takes at least this many times the limit.
    pub too_slow_margin: f64,
    /// A derived or suggested limit is a multiple of this.
    pub resolution: Duration,
}

impl Default for Timing {
    fn default() -> Self {
        Self { derive: false, accepted_margin: 2.0, too_slow_margin: 1.5, resolution: Duration::from_secs(1) }
    }
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub source: Source,
    pub expectation: Expectation,
}

/// A case that tests the problem's own validators or checker.
#[derive(Clone, Debug)]
pub struct ValidationCase {
    pub case: TestCase,
    pub kind: Validation,
}

#[derive(Clone, Debug)]
pub enum Validation {
    InvalidInput,
    InvalidOutput(PathBuf),
    ValidOutput(PathBuf),
}

/// A file among the cases that is part of none.
#[derive(Clone, Debug)]
pub struct Ignored {
    pub path: PathBuf,
    pub reason: String,
}
