//! The result of any command. Its serialized form is the JSON report, so fields may be added but never changed.

use super::{
    Audit, BoundResult, Cause, Diff, Excerpt, Finding, Limits, NotChecked, Severity, Stress, Verdict, milliseconds,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use std::time::Duration;

pub const SCHEMA: u32 = 1;

/// The maximum number of cases per run that keep their `detail`.
pub const MAX_DETAILS: usize = 500;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub schema: u32,
    pub command: Workflow,
    /// Under `verify`, those that could be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<ProblemSummary>,
    /// Under `verify`, the problems that a contest lists, in its order. They need not be readable.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub lineup: Vec<ListedProblem>,
    pub runs: Vec<Run>,
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
    /// How many inputs a validator has accepted or rejected, under `verify`.
    #[serde(skip_serializing_if = "is_zero")]
    pub validated: u64,
    /// How near the cases come to each bound of the input, under `verify`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub bounds: Vec<BoundResult>,
    /// Notes on the whole report, such as that the full sandbox was not available.
    pub notes: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub stress: Vec<Stress>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub audits: Vec<Audit>,
    /// The files that `gen` updated, or found to be up to date.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub files: Vec<GeneratedFile>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<ExportedPackage>,
    /// Warnings set the exit status.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub strict: bool,
    /// `--input` asked only for the output, so one that is not checked does not set the exit status.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub output_only: bool,
    pub wall_ms: f64,
    /// Set if this report covers only one shard.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
}

fn is_zero(count: &u64) -> bool {
    *count == 0
}

impl Report {
    /// No input was validated, no case has a verdict, and no error was found. A shard may have nothing to do.
    pub fn verified_nothing(&self) -> bool {
        let mut verdicts = self.runs.iter().flat_map(|run| &run.cases).map(|case| case.verdict);
        self.shard.is_none()
            && self.validated == 0
            && verdicts.all(|verdict| matches!(verdict, Verdict::Skipped | Verdict::Unchecked))
            && !self.has_error()
    }

    /// `gen` had no file to write or compare, and found no error.
    pub fn generated_nothing(&self) -> bool {
        self.files.is_empty() && !self.has_error()
    }

    /// Whether some check was not made, apart from those that other shards make.
    pub fn has_unchecked_part(&self) -> bool {
        self.not_checked.iter().any(|entry| entry.kind != Some(super::NotCheckedKind::OtherShards))
    }

    pub fn has_error(&self) -> bool {
        self.findings.iter().any(|finding| finding.severity == Severity::Error)
    }

    pub fn new(command: Workflow) -> Self {
        Self { schema: SCHEMA, command, ..Self::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Workflow {
    #[default]
    Run,
    Verify,
    Gen,
    Stress,
    Audit,
    Statement,
    Export,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ProblemSummary {
    pub name: String,
    pub title: Option<String>,
    pub folder: String,
    pub data: String,
    /// In a problem with scores, each innermost group with its number of cases, in case order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<(String, usize)>,
}

/// A problem in a contest's list.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ListedProblem {
    pub problem: String,
    /// As in the printed set, this is the letter of its place unless the list states another.
    pub label: String,
}

impl ListedProblem {
    /// A key that sorts problems into the contest's order, with the unlisted ones last.
    pub fn place_of(problem: &str, lineup: &[Self]) -> usize {
        lineup.iter().position(|listed| listed.problem == problem).unwrap_or(lineup.len())
    }
}

/// A package that `export` wrote.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ExportedPackage {
    pub problem: String,
    pub path: String,
    pub bytes: u64,
    /// A case that is in several groups counts for each.
    pub cases: usize,
    /// How many were judged in both the source and the package, with the same result.
    pub submissions: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct GeneratedFile {
    pub problem: String,
    pub path: String,
    pub state: FileState,
    /// The case that it belongs to. `None` for a group's settings, and for a removed file.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub case: Option<String>,
    #[serde(default)]
    pub bytes: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FileState {
    Unchanged,
    Written,
    Removed,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shard {
    /// Counted from 1.
    pub index: usize,
    pub count: usize,
    /// What all the shards of one command have in common.
    pub fingerprints: Vec<Fingerprint>,
    /// The data needed for merging. Its format may change with any release.
    pub work: serde_json::Value,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Fingerprint {
    /// Such as `the cases of bingo`.
    pub of: String,
    pub digest: String,
}

/// One program on one problem.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Run {
    pub problem: String,
    pub program: String,
    pub language: Option<String>,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    pub time_limit_ms: f64,
    pub memory_limit_kib: u64,
    /// The compiler's message, or why the program could not be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    /// Why the program could not be judged, where that is known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    /// Those of the compiler's warnings that usually mean a bug.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// What may explain all its failures.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// The expected result of a labelled submission.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// `None` if the run does not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub meets_label: Option<bool>,
    /// The command that judges this program again; `-t CASE` may be appended.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub again: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub groups: Vec<GroupResult>,
    pub cases: Vec<CaseResult>,
}

impl Run {
    /// Without cases or a verdict yet.
    pub fn new(problem: &str, program: &str, limits: Limits) -> Self {
        Self {
            problem: problem.to_owned(),
            program: program.to_owned(),
            time_limit_ms: milliseconds(limits.time),
            memory_limit_kib: limits.memory / 1024,
            ..Self::default()
        }
    }

    /// Removes `detail` from all but the first `MAX_DETAILS` cases that have it.
    pub fn limit_details(&mut self) {
        for case in self.cases.iter_mut().filter(|case| case.detail.is_some()).skip(MAX_DETAILS) {
            (case.detail, case.hint) = (None, None);
        }
    }

    /// Whether the program and its checkers were built. Valid only before the run is graded.
    pub fn is_built(&self) -> bool {
        self.message.is_none()
    }

    pub fn has_other_answer(&self) -> bool {
        self.cases.iter().any(CaseResult::is_other_answer)
    }

    pub fn has_judge_error(&self) -> bool {
        self.verdict == Verdict::JudgeError || self.cases.iter().any(|case| case.verdict == Verdict::JudgeError)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GroupResult {
    pub name: String,
    pub verdict: Verdict,
    pub score: Option<f64>,
    pub max_score: Option<f64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CaseResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    /// Those of the texts that labels require which the checker's whole message had. `message` may be shortened.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub found_texts: Vec<String>,
    /// What the checker gave, before any grading.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub points: Option<Points>,
    /// The maximum for `points`, if they are a score and the problem specifies one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_points: Option<f64>,
    /// Parallel load may have affected the first run, so this result is from a rerun with nothing else running.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub rerun_alone: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cached: bool,
    /// The earlier case, with the same content and settings, that this result was copied from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub same_as: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<Box<Detail>>,
}

impl CaseResult {
    pub fn skipped(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Whether the output differs from the answer, and may be right all the same.
    pub fn is_other_answer(&self) -> bool {
        self.cause == Some(Cause::SeveralAnswers)
    }

    /// Whether the output was accepted, or at least looked at and not found wrong.
    pub fn may_be_right(&self) -> bool {
        self.verdict == Verdict::Accepted || self.is_other_answer()
    }

    pub fn is_in_full(&self) -> bool {
        self.detail.as_ref().is_some_and(|detail| detail.in_full)
    }

    pub fn cpu(&self) -> Duration {
        Duration::try_from_secs_f64(self.cpu_ms / 1000.0).unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Points {
    Score(f64),
    /// A fraction of the case's maximum score.
    Fraction(f64),
}

/// The details of a case that did not pass, or that the user asked to see.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Detail {
    pub input_path: Option<String>,
    pub input: Excerpt,
    pub diff: Option<Diff>,
    /// The start of the output, when there is no diff to show it.
    pub output: Option<Excerpt>,
    pub stderr: Option<Excerpt>,
    /// The end of an interaction. The program's lines start with `> `, the interactor's with `< `.
    pub transcript: Option<Excerpt>,
    /// The texts are whole, up to a large limit.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub in_full: bool,
    /// With `in_full`, for a wrong answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub answer: Option<Excerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub failed_test: Option<FailedTest>,
    /// They are kept only for an observer that wants results, and are in no saved report.
    #[serde(skip)]
    pub texts: Option<Arc<Texts>>,
}

/// The texts of a run for an editor, which has room for more than the excerpts.
#[derive(Clone, Debug, Default)]
pub struct Texts {
    pub input: Text,
    pub answer: Option<Text>,
    /// It is `None` in an interaction.
    pub output: Option<Text>,
    pub stderr: Option<Text>,
    /// The standard error of the run with sanitizers that explains a crash.
    pub sanitizer: Option<Text>,
}

/// A text with its invisible characters escaped, or a part of one.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Text {
    pub text: String,
    pub clipped: bool,
}

/// In an input of several tests, the first that has a wrong output.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct FailedTest {
    /// Counted from 1, like `line`.
    pub number: usize,
    pub of: usize,
    /// Where it starts in the input.
    pub line: usize,
    pub input: Excerpt,
    /// The program's output is right when the input has only this test.
    pub passes_alone: bool,
}
