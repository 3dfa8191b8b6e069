//! A problem as the engine runs it.

use super::{
    CaseSettings, Code, Conventions, Finding, Format, Ignored, Kind, Limits, Metadata, NamedFiles, Paths, Programs,
    Recipe, Scoring, TestCase, TimeLimit, Timing, ValidationCase,
};
use serde::{Deserialize, Serialize};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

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
    pub timing: Timing,
    pub kind: Kind,
    pub io: NamedFiles,
    /// The cases to judge, in case order.
    pub cases: Vec<TestCase>,
    /// The cases that `-t` left out.
    pub unselected: Vec<TestCase>,
    pub case_settings: Arc<CaseSettings>,
    pub generated: Vec<(String, Recipe)>,
    pub validation_cases: Vec<ValidationCase>,
    pub scoring: Scoring,
    pub programs: Programs,
    pub findings: Vec<Finding>,
    pub ignored: Vec<Ignored>,
}

impl Problem {
    /// The limits for a submission, once the time limit is known.
    pub fn limits(&self, time: Duration) -> Limits {
        Limits { time, memory: self.memory_limit, output: self.output_limit }
    }

    /// Whether `-t` left out no case.
    pub fn has_all_cases(&self) -> bool {
        self.unselected.is_empty()
    }

    /// Those of its last case, since the last group is usually the least restricted.
    pub fn last_settings(&self) -> &CaseSettings {
        self.cases.last().map_or(&self.case_settings, |case| &case.settings)
    }

    /// A finding about one of this problem's files.
    pub fn finding(&self, code: Code, path: &Path, message: impl Into<String>) -> Finding {
        Finding::new(code, &self.name, &self.paths.shown(path), message)
    }
}
