//! Whether every secret case is in a subtask, and whether the submissions tell the subtasks apart.

use super::diagnostics::Diagnostics;
use super::rows::Row;
use crate::commands::verify::observations::Observations;
use crate::judging::scoring::SCORE_SLACK;
use crate::model::{Code, Run, Severity, TestGroup, Verdict, listed};

pub fn check(diagnostics: &mut Diagnostics<'_>, observations: &Observations, rows: &[Row<'_>]) {
    if observations.is_complete() && diagnostics.problem.has_all_cases() {
        ungrouped(diagnostics, rows);
        indistinct(diagnostics, rows);
    }
}

fn ungrouped(diagnostics: &mut Diagnostics<'_>, rows: &[Row<'_>]) {
    let (problem, root) = (diagnostics.problem, &diagnostics.problem.scoring.root);
    let outside =
        root.subgroups().filter(|group| group.name.is_empty() && root.is_scored() && problem.format.is_native());
    let cases: Vec<_> = outside.flat_map(TestGroup::span).filter(|&case| !problem.cases[case].is_sample).collect();
    let Some(&first) = cases.first() else { return };
    let others = match listed(cases[1..].iter().map(|&case| &problem.cases[case].name)) {
        names if names.is_empty() => names,
        names => format!("; the same holds for {names}"),
    };
    let has_full_score =
        |run: &Run| run.score.zip(run.max_score).is_some_and(|(score, max)| score >= max - SCORE_SLACK);
    let fails_there = |run: &Run| cases.iter().any(|&case| run.cases[case].verdict.is_failure());
    let escaped = rows.iter().map(|row| &row.corrected).find(|run| has_full_score(run) && fails_there(run));
    let consequence = escaped.map(|run| format!("; {} fails there, and gets the full score", run.program));
    let message = format!("is in no group, so it earns no points{others}{}", consequence.unwrap_or_default());
    let finding = problem.finding(Code::UngroupedCase, &problem.input_of(&problem.cases[first]), message);
    diagnostics.add(if escaped.is_some() { finding.with_severity(Severity::Warning) } else { finding });
}

fn indistinct(diagnostics: &mut Diagnostics<'_>, rows: &[Row<'_>]) {
    let (problem, mut pairs) = (diagnostics.problem, Vec::new());
    // With nothing to compare, the strength of the data is listed as not checked.
    if rows.iter().all(|row| row.submission.expectation.is_accepted()) {
        return;
    }
    let is_subtask = |group: &&TestGroup| {
        group.is_scored() && !group.name.is_empty() && group.span().any(|case| !problem.cases[case].is_sample)
    };
    let mut parents = vec![&problem.scoring.root];
    while let Some(parent) = parents.pop() {
        parents.extend(parent.subgroups());
        for pair in Vec::from_iter(parent.subgroups().filter(is_subtask)).windows(2) {
            let differs = |row: &Row| {
                let shares = share(&row.official, pair[0]).zip(share(&row.official, pair[1]));
                shares.is_some_and(|(first, second)| (first - second).abs() > SCORE_SLACK)
            };
            pairs.extend((!rows.iter().any(differs)).then(|| format!("on {} and {}", pair[0].name, pair[1].name)));
        }
    }
    if !pairs.is_empty() {
        let message = format!("no submission scores differently {}", listed(pairs));
        diagnostics.add(problem.finding(Code::IndistinctSubtask, &problem.paths.data, message));
    }
}

/// How much of a group a run has solved, from 0 to 1, if that is known.
fn share(run: &Run, group: &TestGroup) -> Option<f64> {
    let result = run.groups.iter().find(|result| result.name == group.name)?;
    match (result.score?, result.max_score) {
        (score, Some(max)) if max > 0.0 => Some(score / max),
        _ => Some(f64::from(result.verdict == Verdict::Accepted)),
    }
}
