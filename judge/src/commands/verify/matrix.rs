//! What running the submissions has shown, as plain data, and the findings that follow from it.

use super::diagnostics::Diagnostics;
use super::{blame, labels, timing};
use crate::model::{CaseResult, Run, Verdict};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

/// The most failures of one submission that keep their evidence.
const EXPLAINED: usize = 500;

/// Rows are in the order of `Problem::submissions`, and cases go by their index.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Matrix {
    /// Not yet graded. A row that could not be built has its verdict and a message.
    pub rows: Vec<Run>,
    /// The cases with an invalid input or an unreadable file.
    pub unusable: BTreeSet<usize>,
    /// The cases with no answer, not even a computed one. A crash or a timeout on one still counts.
    pub unanswered: BTreeSet<usize>,
    /// For each case that no accepted submission passes: each row's result with the output of one as the answer.
    pub retrials: BTreeMap<usize, Vec<Option<CaseResult>>>,
    /// The checker accepts junk.
    pub blind_checker: bool,
}

/// Sets a run's verdict, score and groups from its cases.
pub type Grade<'a, E> = &'a dyn Fn(&mut Run) -> Result<(), E>;

impl Matrix {
    /// Whether a result says nothing about its submission.
    pub fn is_void(&self, case: usize, result: &CaseResult) -> bool {
        self.unusable.contains(&case) || (self.unanswered.contains(&case) && result.verdict == Verdict::Unchecked)
    }

    /// Runs nothing but `grade`, and gives the runs to report.
    pub fn assess<E>(&self, diagnostics: &mut Diagnostics<'_>, grade: Grade<'_, E>) -> Result<Vec<Run>, E> {
        let wrong_answers = blame::wrong_answers(diagnostics, self);
        let (mut shown, mut fair) = (Vec::new(), Vec::new());
        for (index, row) in self.rows.iter().enumerate() {
            let mut corrected = row.clone();
            for (at, case) in corrected.cases.iter_mut().enumerate().filter(|(_, it)| it.verdict != Verdict::Skipped) {
                if self.is_void(at, case) {
                    *case = CaseResult { name: case.name.clone(), verdict: Verdict::Accepted, ..CaseResult::default() };
                } else if let Some(retrial) = wrong_answers.contains(&at).then(|| &self.retrials[&at][index]) {
                    *case = retrial.clone().unwrap_or_else(|| case.clone());
                } else if case.verdict == Verdict::Unchecked {
                    // There is an answer, so this is the reference, and the answer is its own output.
                    case.verdict = Verdict::Accepted;
                }
            }
            shown.push(graded(row, grade)?);
            fair.push(graded(&corrected, grade)?);
        }
        blame::judge_errors(diagnostics, &shown, &fair);
        if blame::checker_rejects_all(diagnostics, self) {
            diagnostics.skip("the submissions", "no output is accepted");
        } else {
            labels::check(diagnostics, self, &shown, &fair);
        }
        timing::check(diagnostics, &fair);
        for Graded { all: run, .. } in &mut shown {
            let explained = run.cases.iter_mut().filter(|case| case.detail.is_some());
            explained.skip(EXPLAINED).for_each(|case| case.detail = None);
        }
        Ok(shown.into_iter().map(|run| run.all).collect())
    }
}

/// A run as the package's rules see it, and the same with the cases that they skip but that ran.
pub struct Graded {
    pub by_rules: Run,
    pub all: Run,
}

fn graded<E>(row: &Run, grade: Grade<'_, E>) -> Result<Graded, E> {
    let mut by_rules = row.clone();
    if row.message.is_none() {
        grade(&mut by_rules)?;
    }
    let mut all = by_rules.clone();
    for (case, ran) in all.cases.iter_mut().zip(&row.cases).filter(|(case, _)| case.verdict == Verdict::Skipped) {
        case.clone_from(ran);
    }
    Ok(Graded { by_rules, all })
}
