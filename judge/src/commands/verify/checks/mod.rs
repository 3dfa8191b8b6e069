//! The findings of `verify`, as pure functions of a problem and its observations. Each file is one family of checks.

mod agreement;
mod blame;
mod bounds;
mod checker;
mod diagnostics;
mod files;
mod inputs;
mod labels;
mod layout;
mod points;
mod rows;
mod spec;
mod subtasks;
#[cfg(test)]
mod tests;
mod timing;
mod validators;

use super::observations::Observations;
use crate::judging::scoring::RunGrader;
use crate::model::{Code, Problem, Report};
use diagnostics::Diagnostics;

/// Leaves out the checks and the submissions that another shard has. Later checks skip what earlier ones explain.
pub fn run(problem: &Problem, observations: &Observations, run_grader: RunGrader) -> Report {
    let mut diagnostics = Diagnostics::new(problem);
    if let Some(data) = &observations.data {
        diagnostics.report.findings.clone_from(&problem.findings);
        // The warning `no-checker` cites the same sentence.
        diagnostics.report.findings.retain(|finding| finding.code != Code::SeveralAnswers);
        diagnostics.report.findings.extend(data.hash_mismatches.iter().cloned());
        layout::check(&mut diagnostics);
        layout::check_freshness(&mut diagnostics, data);
        inputs::check(&mut diagnostics, data);
    }
    let wrong_answers = blame::wrong_answers(&mut diagnostics, observations);
    let mut rows = rows::grade_all(problem, observations, &wrong_answers, run_grader);
    blame::judge_errors(&mut diagnostics, &rows);
    if observations.data.as_ref().is_some_and(|data| checker::check_built(&mut diagnostics, data)) {
        diagnostics.skip("the submissions", "there is no working checker or interactor");
    } else if blame::checker_rejects_all(&mut diagnostics, observations) {
        diagnostics.skip("the submissions", "no output is accepted");
    } else {
        labels::check(&mut diagnostics, observations, &mut rows);
        subtasks::check(&mut diagnostics, observations, &rows);
    }
    timing::check(&mut diagnostics, observations, &rows);
    if let Some(data) = &observations.data {
        files::check(&mut diagnostics, data);
        checker::check_declared(&mut diagnostics, data);
        validators::check(&mut diagnostics, data);
        spec::check(&mut diagnostics, &data.spec);
        bounds::check(&mut diagnostics, data);
        agreement::check(&mut diagnostics, &data.agreements);
        checker::check_probes(&mut diagnostics, data);
        diagnostics.report.findings.extend(data.broken_promises.iter().cloned());
        diagnostics.report.findings.extend(data.statement_faults.iter().cloned());
        diagnostics.report.findings.extend(data.differing_attachments.iter().cloned());
        diagnostics.report.findings.extend(data.single_solution.clone());
        points::check(&mut diagnostics, &data.agreements);
    }
    let mut report = diagnostics.report;
    report.runs = rows.into_iter().map(|row| row.shown).collect();
    report.runs.iter_mut().for_each(|run| run.limit_details());
    report
}
