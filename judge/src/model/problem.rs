//! A problem as the engine runs it.

use super::{
    AnswerUse, CaseSettings, Code, Conventions, Data, Finding, Format, GeneratedCase, Ignored, Kind, LanguageLimits,
    Limits, Metadata, NamedFiles, Paths, ProblemSummary, Programs, Scoring, TestCase, TestGroup, TimeLimit, Timing,
    ValidationCase,
};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// Why no format is guessed for a problem that `has_only_dialogues`. It follows the problem's name.
pub const ONLY_DIALOGUES: &str = "has only the statement's dialogue, which does not show what an interactor reads; save an \
    input for yours with `judge add`, or write a generator or an input.spec";

/// A `Package` with the user's settings and choice of cases applied. Nothing changes it afterwards.
///
/// The fields that it shares with `Package` are described there.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Problem {
    pub name: String,
    pub format: Format,
    pub conventions: Conventions,
    pub paths: Paths,
    pub metadata: Metadata,
    pub time_limit: TimeLimit,
    pub memory_limit: u64,
    pub output_limit: u64,
    pub language_limits: Vec<LanguageLimits>,
    pub timing: Timing,
    pub kind: Kind,
    pub io: NamedFiles,
    /// The cases to judge, in case order.
    pub cases: Vec<TestCase>,
    /// The cases that `-t` left out.
    pub unselected: Vec<TestCase>,
    pub case_settings: Arc<CaseSettings>,
    pub generated: Vec<GeneratedCase>,
    pub validation_cases: Vec<ValidationCase>,
    pub scoring: Scoring,
    pub programs: Programs,
    pub findings: Vec<Finding>,
    pub ignored: Vec<Ignored>,
}

impl Problem {
    /// A generated input has no file that its author knows, so the case's name stands for it.
    pub fn file_of(&self, case: &TestCase, data: &Data) -> PathBuf {
        data.path().cloned().unwrap_or_else(|| self.paths.in_data(&case.name))
    }

    pub fn input_of(&self, case: &TestCase) -> PathBuf {
        self.file_of(case, &case.input)
    }

    /// The limits for a submission, once the time limit is known.
    pub fn limits(&self, time: Duration) -> Limits {
        Limits { time, memory: self.memory_limit, output: self.output_limit }
    }

    /// Whether `-t` left out no case.
    pub fn has_all_cases(&self) -> bool {
        self.unselected.is_empty()
    }

    pub fn has_only_dialogues(&self) -> bool {
        !self.cases.is_empty() && self.cases.iter().all(|case| case.is_dialogue)
    }

    /// Whether it is interactive, with no program to play the other side.
    pub fn lacks_interactor(&self) -> bool {
        self.findings.iter().any(|finding| finding.code == Code::NoInteractor)
    }

    /// Whether a new case is an interactor's input. With an answer, that would look like the statement's dialogue.
    pub fn takes_only_inputs(&self) -> bool {
        self.lacks_interactor() || self.kind.answer_use() == AnswerUse::NotComputed
    }

    /// Those of its last case, since the last group is usually the least restricted.
    pub fn last_settings(&self) -> &CaseSettings {
        self.cases.last().map_or(&self.case_settings, |case| &case.settings)
    }

    /// The settings that a new case in these groups is validated with: one for each of its subtasks.
    pub fn settings_in(&self, groups: &[String]) -> Vec<CaseSettings> {
        let own = CaseSettings { groups: groups.to_vec(), ..(*self.case_settings).clone() };
        let args = groups.iter().filter_map(|group| self.programs.subtask_args.get(group));
        let all: Vec<_> = args.map(|args| CaseSettings { validator_args: vec![args.clone()], ..own.clone() }).collect();
        if all.is_empty() { vec![own] } else { all }
    }

    pub fn summary(&self) -> ProblemSummary {
        fn add<'a>(group: &'a TestGroup, names: &mut [&'a str]) {
            if !group.name.is_empty() {
                names[group.span()].fill(&group.name);
            }
            group.subgroups().for_each(|inner| add(inner, names));
        }
        let mut names = Vec::new();
        if self.scoring.root.is_scored() {
            names.extend(self.cases.iter().map(|case| if case.is_sample { "sample" } else { "no group" }));
            add(&self.scoring.root, &mut names);
        }
        let [folder, data] = [&self.paths.root, &self.paths.data].map(|it| self.paths.shown(it).display().to_string());
        let groups = names.chunk_by(|a, b| a == b).map(|same| (same[0].to_owned(), same.len())).collect();
        ProblemSummary { name: self.name.clone(), title: self.metadata.title().cloned(), folder, data, groups }
    }

    /// A finding about one of this problem's files.
    pub fn finding(&self, code: Code, path: &Path, message: impl Into<String>) -> Finding {
        Finding::new(code, &self.name, &self.paths.shown(path), message)
    }
}
