//! A problem's checks in units that can be done apart, and put together with neither its files nor an engine.
//!
//! Unit `n` is submission `n` on all the cases. Unit 0 also checks the data and the problem's own programs.

use super::diagnostics::Diagnostics;
use super::matrix::Matrix;
use crate::judging::scoring::grade;
use crate::model::{CaseResult, Finding, NotChecked, Problem, Report, Run, Workflow};
use serde::{Deserialize, Serialize};
use std::convert::Infallible;

const ELSEWHERE: &str = "another shard has it";

#[derive(Clone, Serialize, Deserialize)]
pub enum Part {
    /// It has no cases to check.
    Unready(Vec<Finding>),
    Concluded(Vec<Run>, Notes),
    /// The rows are not yet graded.
    Open {
        rows: Vec<Option<Run>>,
        data: Option<DataChecks>,
    },
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Notes {
    pub findings: Vec<Finding>,
    pub not_checked: Vec<NotChecked>,
    pub validated: u64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct DataChecks {
    /// With no rows.
    pub matrix: Matrix,
    /// What is reported before the submissions, and what after them.
    pub before: Notes,
    pub after: Notes,
}

impl From<Diagnostics<'_>> for Notes {
    fn from(Diagnostics { findings, not_checked, validated, .. }: Diagnostics<'_>) -> Self {
        Self { findings, not_checked, validated }
    }
}

impl Part {
    pub fn has_first_unit(&self) -> bool {
        !matches!(self, Self::Open { data: None, .. })
    }

    pub fn absorb(&mut self, other: Self) {
        if let (Self::Open { rows, .. }, Self::Open { rows: others, .. }) = (self, other) {
            rows.iter_mut().zip(others).filter(|(row, _)| row.is_none()).for_each(|(row, other)| *row = other);
        }
    }

    pub fn is_all_of(&self, problem: &Problem) -> bool {
        let Self::Open { rows, data } = self else { return true };
        let cases = problem.cases.len();
        let fits = |Matrix { unusable, unanswered, retrials, .. }: &Matrix| {
            retrials.is_empty() && unusable.union(unanswered).all(|&it| it < cases)
        };
        rows.len() == problem.submissions.len()
            && rows.iter().all(|row| row.as_ref().is_some_and(|run| run.cases.len() == cases))
            && data.as_ref().is_some_and(|data| fits(&data.matrix))
    }
}

/// Leaves out the submissions that a part lacks.
pub fn assemble(mut parts: Vec<(Problem, Part)>) -> Report {
    let mut report = Report::new(Workflow::Verify);
    parts.sort_by_key(|(_, part)| !matches!(part, Part::Unready(_)));
    for (problem, part) in parts {
        let (runs, notes) = match part {
            Part::Unready(findings) => (Vec::new(), Notes { findings, ..Notes::default() }),
            Part::Concluded(runs, notes) => (runs, notes),
            Part::Open { rows, data } => conclude(&problem, rows, data.unwrap_or_default()),
        };
        report.runs.extend(runs);
        report.validated += notes.validated;
        report.findings.extend(notes.findings);
        report.not_checked.extend(notes.not_checked);
    }
    report
}

fn conclude(problem: &Problem, rows: Vec<Option<Run>>, data: DataChecks) -> (Vec<Run>, Notes) {
    let DataChecks { mut matrix, before: Notes { findings, not_checked, validated }, mut after } = data;
    let absent = Run {
        message: Some(ELSEWHERE.into()),
        time_limit_ms: rows.iter().flatten().next().map_or(0.0, |run| run.time_limit_ms),
        cases: vec![CaseResult::default(); problem.cases.len()],
        ..Run::default()
    };
    let row = |row: Option<Run>| Run { problem: problem.name.clone(), ..row.unwrap_or_else(|| absent.clone()) };
    matrix.rows = rows.into_iter().map(row).collect();
    let mut diagnostics = Diagnostics { findings, not_checked, validated, ..Diagnostics::new(problem) };
    let Ok(mut runs) = matrix.assess(&mut diagnostics, &|run| {
        let grade = grade(problem, &mut run.cases, &|_, _, _| Err("it cannot be run while merging".into()));
        (run.verdict, run.score, run.max_score, run.groups, run.message) =
            (grade.verdict, grade.score, grade.max_score, grade.groups, grade.message);
        Ok::<_, Infallible>(())
    });
    runs.retain(|run| run.message.as_deref() != Some(ELSEWHERE));
    diagnostics.not_checked.retain(|skipped| skipped.why != ELSEWHERE);
    // The checker's failure on a submission says it already.
    if diagnostics.findings.iter().any(|finding| finding.code == Finding::JUDGE_ERROR) {
        after.findings.retain(|finding| finding.code != "fragile-checker");
    }
    diagnostics.findings.extend(after.findings);
    diagnostics.not_checked.extend(after.not_checked);
    (runs, diagnostics.into())
}
