//! Lays out a problem as a Kattis `2025-09` package, as the legacy package that DOMjudge imports, or as a task for CMS.
//!
//! What would change how a contestant is judged is an error. Anything else that the target has no place for is a warning.

mod adapter;
mod attachments;
mod cms;
mod comparison;
mod contest;
mod drivers;
mod kattis;
mod limits;
mod names;
mod subtasks;
mod target;

pub use contest::contest_files;
pub use names::package_id;
pub use subtasks::scored_subtasks;
pub use target::{Target, TargetFormat};

use crate::formats::yaml::{as_key, flow_text};
use crate::inputs::Spec;
use crate::model::{
    AnswerUse, Bundle, Code, CompareMode, Data, Finding, LineupEntry, Problem, Run, Severity, Source, Submission,
    TestCase,
};
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::time::Duration;
use subtasks::Subtask;

/// The last words of the help, where a problem needs something that no released DOMjudge can judge.
const LATER_DOMJUDGE: &str = "use --format domjudge-10 if your server runs that version, which is not released";

/// A problem, with all that had to be run or built to export it.
pub struct Material<'a> {
    pub problem: &'a Problem,
    pub id: &'a str,
    pub entry: &'a LineupEntry,
    /// With generated inputs and computed answers.
    pub cases: &'a [TestCase],
    pub validation_cases: Vec<TestCase>,
    pub time_limit: Duration,
    pub spec: Option<&'a Spec>,
    /// Its checkers, interactor and input validators.
    pub tools: HashMap<&'a Source, Bundle>,
    pub submissions: Vec<JudgedSubmission<'a>>,
    /// The driver of each language, unless it is built into the submissions.
    pub drivers: Vec<Bundle>,
    /// The statement as HTML.
    pub page: Option<String>,
    /// By language, the Markdown statements that were printed.
    pub printed: BTreeMap<String, Vec<u8>>,
    /// Each sample's transcript, with the path of its input.
    pub interactions: Vec<(PathBuf, Vec<String>)>,
    /// The points that a pass-fail problem gets, where it must have a score.
    pub all_or_nothing: Option<f64>,
}

pub struct JudgedSubmission<'a> {
    pub submission: Submission,
    pub bundle: Bundle,
    /// Its results in the source problem.
    pub run: &'a Run,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    Bytes(Vec<u8>),
    Script(Vec<u8>),
    Copy(PathBuf),
    /// A case's file, which is saved as clean text.
    Text(PathBuf),
}

impl Entry {
    fn of_case(data: &Data) -> Self {
        match data {
            Data::File(path) => Self::Text(path.clone()),
            Data::Bytes(bytes) => Self::Bytes(bytes.to_vec()),
            Data::Generated(_) => unreachable!("the cases are generated before they are exported"),
        }
    }
}

#[derive(Default)]
pub struct Layout {
    pub files: BTreeMap<String, Entry>,
    /// With an error among them, the files are incomplete.
    pub findings: Vec<Finding>,
    /// By case, its names in the package.
    pub case_names: Vec<Vec<String>>,
    /// By submission, its name in the package, unless it is left out.
    pub submission_names: Vec<Option<String>>,
    /// The package lets submissions create files.
    pub allows_writing: bool,
}

struct Writer<'a> {
    target: &'a Target,
    material: &'a Material<'a>,
    problem: &'a Problem,
    /// Empty for a pass-fail problem.
    subtasks: Vec<Subtask>,
    /// The checker or the interactor may give a case only a part of its score.
    gives_points: bool,
    /// The checker or the interactor is called by `adapter.sh`.
    has_adapter: bool,
    /// The only languages that contestants can use, if their code needs a driver.
    driver_languages: Option<Vec<String>>,
    /// The names of the input validators, with the spec's last.
    validators: Vec<String>,
    /// The languages of the statements.
    languages: Vec<String>,
    layout: Layout,
}

pub fn lay_out(material: &Material<'_>, target: &Target) -> Layout {
    let mut writer = Writer {
        target,
        material,
        problem: material.problem,
        subtasks: Vec::new(),
        gives_points: false,
        has_adapter: false,
        driver_languages: None,
        validators: Vec::new(),
        languages: Vec::new(),
        layout: Layout { case_names: vec![Vec::new(); material.cases.len()], ..Layout::default() },
    };
    writer.report_unread();
    writer.find_subtasks();
    writer.add_drivers();
    match target.format {
        TargetFormat::Legacy | TargetFormat::Kattis => writer.add_package(),
        TargetFormat::Cms => writer.add_task(),
    }
    writer.layout
}

impl Writer<'_> {
    fn add(&mut self, name: impl Into<String>, entry: Entry) {
        self.layout.files.insert(name.into(), entry);
    }

    /// DOMjudge refuses a settings file that is empty.
    fn add_yaml(&mut self, name: impl Into<String>, yaml: Yaml) {
        if !yaml.0.is_empty() {
            self.add(name, Entry::Bytes(yaml.0.into()));
        }
    }

    fn samples(&self) -> Vec<usize> {
        (0..self.material.cases.len()).filter(|&case| self.material.cases[case].is_sample).collect()
    }

    fn answer_of(&mut self, case: &TestCase) -> Entry {
        let problem = self.problem;
        let is_exact = problem.kind.is_compared() && case.settings.comparison.mode == CompareMode::Exact;
        let answer = match &case.answer {
            Some(Data::File(path)) if is_exact && !problem.conventions.crlf_is_normal => Entry::Copy(path.clone()),
            Some(answer) => Entry::of_case(answer),
            None => Entry::Bytes(Vec::new()),
        };
        if case.answer.is_none() && problem.kind.answer_use() == AnswerUse::Required {
            self.refuse(&problem.paths.in_data(&case.name), "a case with no answer", "add its answer, or a reference");
        }
        answer
    }

    fn report(&mut self, finding: Finding) {
        self.layout.findings.push(finding);
    }

    /// `what` follows "cannot express".
    fn refuse(&mut self, path: &Path, what: &str, help: &str) {
        let message = format!("{} cannot express {what}", self.target.title);
        self.report(self.problem.finding(Code::NotExportable, path, message).with_help(help));
    }

    fn refuse_problem(&mut self, what: &str, help: &str) {
        self.refuse(&self.problem.paths.root, what, help);
    }

    fn warn(&mut self, path: &Path, message: impl Into<String>) {
        self.report(self.problem.finding(Code::ChangedInExport, path, message));
    }

    /// For what only the jury's own tools would use.
    fn note(&mut self, path: &Path, message: impl Into<String>) {
        self.report(self.problem.finding(Code::ChangedInExport, path, message).with_severity(Severity::Note));
    }

    fn leave_out(&mut self, path: &Path, what: &str) {
        self.warn(path, format!("is left out, because {} has no place for {what}", self.target.title));
    }

    /// What the reader has skipped cannot be exported.
    fn report_unread(&mut self) {
        let codes = [Code::UnsupportedFeature, Code::ProgramLeftOut, Code::ProblemLeftOut];
        // `add_manifest` handles the keys of that file.
        for it in
            self.problem.findings.iter().filter(|it| codes.contains(&it.code) && !it.path.ends_with("problem.yaml"))
        {
            let code = if it.severity == Severity::Note { Code::ChangedInExport } else { Code::NotExportable };
            let finding = Finding::new(code, &it.problem, it.path.as_ref(), format!("would be lost: {}", it.message));
            self.report(finding.at_line(it.line).with_help("correct it, or remove it from the source"));
        }
        for source in &self.problem.programs.unlabelled {
            self.leave_out(&source.path(), "a submission with no label");
        }
    }

    fn is_legacy(&self) -> bool {
        self.target.format == TargetFormat::Legacy
    }
}

/// A map in YAML. Its values are written as JSON, which every version of YAML reads in the same way.
#[derive(Clone, Default, PartialEq)]
struct Yaml(String);

impl Yaml {
    fn with(self, key: &str, value: impl serde::Serialize) -> Self {
        Self(format!("{}{}: {}\n", self.0, Self::key(key), flow_text(value)))
    }

    fn with_some(self, key: &str, value: Option<impl serde::Serialize>) -> Self {
        value.into_iter().fold(self, |all, value| all.with(key, value))
    }

    /// An empty map is left out.
    fn with_map(self, key: &str, inner: &Self) -> Self {
        let lines = textwrap::indent(&inner.0, "  ");
        if lines.is_empty() { self } else { Self(format!("{}{}:\n{lines}", self.0, Self::key(key))) }
    }

    /// Short words need quotes, since `no` and `on` are booleans in YAML 1.1.
    fn key(key: &str) -> String {
        let is_plain = (key == "id" || key.len() > 3) && key.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
        if is_plain && !["true", "false", "null"].contains(&key) { key.to_owned() } else { as_key(flow_text(key), 0) }
    }
}
