//! One case's result, with all that an editor shows of it.

use super::outcome::Outcome;
use crate::commands::command_line::case_argument;
use crate::formats::answer_beside;
use crate::model::{CaseResult, Counterexample, Detail, Diff, Excerpt, Report, Run, Side, Text, Verdict, Workflow};
use crate::report::mark::{Credit, Mark};
use crate::report::wording::{hints, memory, points, seconds};
use serde::Serialize;

#[derive(Serialize)]
pub struct ShownCase {
    pub problem: String,
    pub program: String,
    pub name: String,
    outcome: Outcome,
    label: String,
    cpu_ms: f64,
    /// The points, the time and the memory, in words.
    usage: String,
    message: String,
    hints: Vec<String>,
    texts: Option<ShownTexts>,
    found: Option<FoundInput>,
}

#[derive(Serialize)]
struct ShownTexts {
    input: Text,
    answer: Option<Text>,
    output: Option<Text>,
    /// The output was checked and fell short, so it is worth comparing. That of a crash or a timeout is not.
    differ: bool,
    /// If it is set, `answer` and `output` are only the lines around their first difference, which start at this one.
    from_line: Option<u64>,
    stderr: Option<Text>,
    transcript: Option<Text>,
    failed_test: Option<Text>,
}

/// An input that a search has found.
#[derive(Serialize)]
struct FoundInput {
    input: Option<String>,
    answer: Option<String>,
    select: Vec<String>,
    checks: Vec<String>,
    #[serde(rename = "where")]
    settling: Option<String>,
}

impl ShownCase {
    /// For a result whose run has not been graded, and does not need to be.
    pub fn before_grading(problem: &str, program: &str, case: &CaseResult) -> Self {
        Self::new(problem, program, case, case.verdict.into())
    }

    /// The cases of `run`, or the input that `stress` has found.
    pub fn all_of(report: &Report) -> impl Iterator<Item = Self> {
        let runs = report.runs.iter().filter(|_| matches!(report.command, Workflow::Run | Workflow::Stress));
        runs.flat_map(move |run| run.cases.iter().map(move |case| Self::of_report(report, run, case)))
    }

    fn of_report(report: &Report, run: &Run, case: &CaseResult) -> Self {
        let stress = report.stress.first();
        // The report claims no verdict for a doubtful failure, but it is shown as the failure that it may be.
        let doubtful_verdict = stress.and_then(|stress| stress.doubtful.as_ref()).map(|found| found.verdict);
        let mark = doubtful_verdict.map_or_else(|| Mark::of_case(run, case), Mark::from);
        let mut shown = Self::new(&run.problem, &run.program, case, mark);
        let Some(stress) = stress else { return shown };
        if doubtful_verdict.is_some() {
            (shown.outcome, shown.label) = (Outcome::Doubtful, format!("{mark}?"));
        }
        let found = stress.found();
        shown.hints.extend(found.and_then(|found| found.not_shrunk.clone()));
        Self { found: found.map(FoundInput::new), ..shown }
    }

    fn new(problem: &str, program: &str, case: &CaseResult, mark: Mark) -> Self {
        let usage = points(case).into_iter().chain([seconds(case.cpu_ms), memory(case.memory_kib)]);
        let differ = mark.verdict == Verdict::WrongAnswer || mark.credit == Credit::Partial || case.is_other_answer();
        let has_run = case.verdict != Verdict::Skipped;
        Self {
            problem: problem.to_owned(),
            program: program.to_owned(),
            name: case.name.clone(),
            outcome: mark.into(),
            label: mark.to_string(),
            cpu_ms: case.cpu_ms,
            usage: if has_run { Vec::from_iter(usage).join(" · ") } else { String::new() },
            message: case.message.clone(),
            hints: hints(case).map(str::to_owned).collect(),
            texts: case.detail.as_deref().and_then(|detail| ShownTexts::new(detail, differ)),
            found: None,
        }
    }

    /// What can be learnt about a case after its first event.
    pub fn knowledge(&self) -> Knowledge {
        let has_failed_test = self.texts.as_ref().is_some_and(|texts| texts.failed_test.is_some());
        Knowledge { label: self.label.clone(), hints: self.hints.clone(), has_failed_test }
    }
}

pub struct Knowledge {
    label: String,
    hints: Vec<String>,
    has_failed_test: bool,
}

impl Knowledge {
    /// A case keeps the result that was measured, even if a rule skips it later or the report has no room for its hint.
    pub fn adds_to(&self, earlier: &Self) -> bool {
        let has_other_verdict = self.label != earlier.label && self.label != Verdict::Skipped.code();
        let has_new_test = self.has_failed_test && !earlier.has_failed_test;
        has_other_verdict || has_new_test || self.hints.iter().any(|hint| !earlier.hints.contains(hint))
    }
}

impl ShownTexts {
    fn new(detail: &Detail, differ: bool) -> Option<Self> {
        let texts = detail.texts.as_deref()?;
        let mut shown = Self {
            input: texts.input.clone(),
            answer: texts.answer.clone(),
            output: texts.output.clone(),
            differ,
            from_line: None,
            stderr: texts.stderr.clone(),
            transcript: detail.transcript.as_ref().map(text_of),
            failed_test: detail.failed_test.as_ref().map(|test| text_of(&test.input)),
        };
        // The starts of two long texts may not differ at all, or only in where they were cut.
        let is_clipped = texts.answer.iter().chain(&texts.output).any(|text| text.clipped);
        if let Some(diff) = detail.diff.as_ref().filter(|_| is_clipped) {
            (shown.answer, shown.output) = (Some(side_of(diff, Side::Expected)), Some(side_of(diff, Side::Got)));
            shown.from_line = diff.lines.first().map(|line| line.number);
        }
        Some(shown)
    }
}

fn text_of(excerpt: &Excerpt) -> Text {
    Text { text: excerpt.lines.iter().flat_map(|line| [line, "\n"]).collect(), clipped: excerpt.clipped }
}

fn side_of(diff: &Diff, side: Side) -> Text {
    let lines = diff.lines.iter().filter(|line| line.side == side || line.side == Side::Both);
    let pieces = lines.flat_map(|line| line.spans.iter().map(|span| span.text.as_str()).chain(["\n"]));
    Text { text: pieces.collect(), clipped: true }
}

impl FoundInput {
    fn new(found: &Counterexample) -> Self {
        let input = found.case.path.clone();
        let answer = input.as_ref().and_then(|input| answer_beside(input.as_ref())).flatten();
        // An input outside the data gets the settings of the case that is selected with it.
        let subtask = found.judged_like.as_deref().map(case_argument);
        Self {
            select: subtask.into_iter().chain(input.as_ref().map(|path| format!("--test={path}"))).collect(),
            input,
            answer: answer.map(|path| path.display().to_string()),
            checks: found.checks.clone(),
            settling: found.settling.clone(),
        }
    }
}
