//! Failures that are not the submissions' own: a wrong answer file, a checker that fails.

use super::checker;
use super::diagnostics::{Diagnostics, gist};
use super::matrix::{Graded, Matrix};
use crate::model::{CaseResult, Finding, Severity, Side, Verdict, listed};
use std::collections::BTreeSet;

/// The cases whose answer file is at fault.
pub fn wrong_answers(diagnostics: &mut Diagnostics<'_>, matrix: &Matrix) -> BTreeSet<usize> {
    let (problem, mut wrong) = (diagnostics.problem, BTreeSet::new());
    for (&index, retrials) in matrix.retrials.iter().filter(|(index, _)| !matrix.unusable.contains(index)) {
        let rows = || 0..matrix.rows.len();
        let result = |row: usize| &matrix.rows[row].cases[index];
        let passes = |result: &CaseResult| result.verdict == Verdict::Accepted;
        let agrees = |row: &usize| !passes(result(*row)) && retrials[*row].as_ref().is_some_and(passes);
        let voters =
            || rows().filter(|&row| problem.submissions[row].expectation.is_accepted() && retrials[row].is_some());
        let agreeing: Vec<_> = voters().filter(agrees).collect();
        let names = listed(agreeing.iter().map(|&row| &matrix.rows[row].program));
        let (who, help) = match agreeing[..] {
            [] => continue,
            // Alone, it must be right on most cases, and have more of the other submissions with it than against it.
            [only] => {
                let passed = matrix.rows[only].cases.iter().filter(|case| passes(case)).count();
                let outvotes = rows().filter(agrees).count() > rows().filter(|&row| passes(result(row))).count();
                if voters().count() > 1 || 2 * passed < problem.cases.len() || !outvotes {
                    continue;
                }
                let help = "mend the answer, or the submission; a second accepted submission would tell which is wrong";
                (format!("{names}, the only accepted submission to answer, differs from it"), help)
            }
            _ => (
                format!("{names} agree with each other and not with it"),
                "write the answer again from an accepted submission",
            ),
        };
        let (case, first) = (&problem.cases[index], result(agreeing[0]));
        let Some(answer) = &case.answer else { continue };
        let diff = first.detail.as_ref().and_then(|detail| detail.diff.clone());
        let said = first.hint.iter().fold(first.message.clone(), |said, hint| format!("{said} ({hint})"));
        let message = format!("is probably wrong: {who}: {said}");
        let finding =
            diagnostics.add(Severity::Error, "wrong-answer-file", &diagnostics.file_of(case, answer), message, help);
        finding.line =
            diff.iter().flat_map(|diff| &diff.lines).find(|it| it.side == Side::Expected).map(|it| it.number);
        finding.diff = diff;
        wrong.insert(index);
    }
    wrong
}

/// Whether the checker rejects every output, even those of several accepted submissions held against their own.
pub fn checker_rejects_all(diagnostics: &mut Diagnostics<'_>, matrix: &Matrix) -> bool {
    let problem = diagnostics.problem;
    let is_rejected = |case: &CaseResult| matches!(case.verdict, Verdict::WrongAnswer);
    let rows = matrix.rows.iter().zip(&problem.submissions).filter(|(_, it)| it.expectation.is_accepted());
    let refused: Vec<_> = rows.map(|(row, _)| row).filter(|row| row.cases.iter().all(is_rejected)).collect();
    let mut results = matrix.rows.iter().flat_map(|row| &row.cases).chain(matrix.retrials.values().flatten().flatten());
    let passes_none = results.all(|case| case.verdict != Verdict::Accepted);
    let (Some(path), [first, _, ..], true) = (checker::path(problem), &refused[..], passes_none) else { return false };
    let (program, case) = (&first.program, &first.cases[0]);
    let message = format!("rejects every output; of {program} on {} it says: {}", case.name, case.message);
    diagnostics.add(
        Severity::Error,
        "valid-rejected",
        &path,
        message,
        "mend it, or the protocol that it is called with",
    );
    true
}

/// One finding, however many runs the checker, the interactor or the grader has spoilt.
pub fn judge_errors(diagnostics: &mut Diagnostics<'_>, shown: &[Graded], fair: &[Graded]) {
    let is_spoilt = |run: &&Graded| {
        run.all.verdict == Verdict::JudgeError || run.all.cases.iter().any(|case| case.verdict == Verdict::JudgeError)
    };
    // Not what only a bad case has spoilt, nor what only its absence has.
    let spoilt = shown.iter().zip(fair).filter(|(shown, fair)| is_spoilt(shown) && is_spoilt(fair));
    let spoilt: Vec<_> = spoilt.map(|(_, fair)| &fair.all).collect();
    let Some(first) = spoilt.first() else { return };
    let problem = diagnostics.problem;
    let case = first.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
    let message = match (case, first.message.as_deref().unwrap_or_default().split_once('\n')) {
        (Some(case), _) => format!("{} could not be judged on {}: {}", first.program, case.name, case.message),
        (None, Some((lead, compiler))) => format!("{lead} {}", gist(compiler)),
        (None, None) => format!("{} could not be judged: {}", first.program, first.message.as_deref().unwrap_or("JE")),
    };
    let is_named =
        |name: &str| ["checker", "interactor"].iter().any(|role| message.contains(&format!("{role} {name} ")));
    let named = problem.arbiters().find(|it| is_named(&it.source.name));
    let path =
        named.map(|it| it.source.path()).or_else(|| checker::path(problem).filter(|_| message.contains("checker")));
    let help = if path.is_some() { "it must give a verdict on every output, however malformed" } else { "" };
    diagnostics.add(
        Severity::Error,
        Finding::JUDGE_ERROR,
        &path.unwrap_or_else(|| problem.root.clone()),
        message,
        help,
    );
}
