//! Whether the subtasks add up to the total that the problem states, or else to the usual one.

use super::diagnostics::Diagnostics;
use crate::commands::verify::agreement::Agreement;
use crate::formats::export::scored_subtasks;
use crate::judging::scoring::SCORE_SLACK;
use crate::model::{Code, Grading, Problem, TestGroup};

const USUAL_TOTAL: f64 = 100.0;
/// The points of more subtasks than this are not listed.
const MAX_TERMS: usize = 12;

pub fn check(diagnostics: &mut Diagnostics<'_>, statements: &[Agreement]) {
    let problem = diagnostics.problem;
    // Each of these already names the subtask at fault.
    if [Code::ScoreMismatch, Code::SubtaskMismatch, Code::EmptyGroup].iter().any(|code| diagnostics.has(code)) {
        return;
    }
    let Some(points) = points_of_subtasks(problem) else { return };
    let sum: f64 = points.iter().sum();
    let is_missed = |total: f64| (sum - total).abs() > SCORE_SLACK;
    let addition = addition(&points);

    let mut totals = statements.iter().filter_map(|it| Some((&it.path, it.total.as_ref()?))).peekable();
    let has_table_total = totals.peek().is_some();
    for (path, total) in totals.filter(|(_, total)| is_missed(total.points)) {
        let message = format!("gives a total of {} points, but {addition}", rounded(total.points));
        diagnostics.add(problem.finding(Code::PointsTotal, path, message).at_line(Some(total.line)));
    }
    let (message, help) = match package_total(problem) {
        Some(total) if is_missed(total) => (format!("is worth {} points, but {addition}", rounded(total)), None),
        None if !has_table_total && is_missed(USUAL_TOTAL) => (
            format!("{addition}, and not to the usual {USUAL_TOTAL}"),
            Some("correct the points; if this total is meant, end the statement's scoring table with a row `Total`"),
        ),
        _ => return,
    };
    let finding = problem.finding(Code::PointsTotal, &problem.paths.root, message);
    diagnostics.add(if let Some(help) = help { finding.with_help(help) } else { finding });
}

/// `None` unless there are several subtasks, each with a known maximum, and the score is the sum of theirs.
fn points_of_subtasks(problem: &Problem) -> Option<Vec<f64>> {
    if !problem.has_all_cases() {
        return None;
    }
    let mut points = Vec::new();
    for subtask in scored_subtasks(problem)? {
        // A subtask whose points were forgotten is shown as 0, but the samples are not.
        let is_subtask = !subtask.groups.is_empty() && subtask.cases.iter().any(|&it| !problem.cases[it].is_sample);
        let worth = subtask.worth?;
        points.extend((worth > 0.0 || is_subtask).then_some(worth));
    }
    // Where a checker gives the scores, each group may have inherited the maximum of the whole problem.
    let are_inherited = problem.conventions.needs_score && points.windows(2).all(|two| two[0] == two[1]);
    (points.len() > 1 && points.iter().any(|worth| *worth > 0.0) && !are_inherited).then_some(points)
}

/// Only a Kattis package states a total of its own. In the other formats it is by definition the sum of the subtasks.
fn package_total(problem: &Problem) -> Option<f64> {
    let maximum = |group: &TestGroup| match &group.rules.grading {
        Grading::Points { worth, .. } => *worth,
        Grading::Grader(grader) => grader.range.1,
        Grading::Unscored | Grading::CheckerPoints => None,
    };
    let root = &problem.scoring.root;
    let secret = root.subgroups().find(|group| group.name == "secret");
    maximum(root).or(secret.and_then(maximum)).filter(|_| problem.format.is_kattis())
}

/// Such as `the subtasks add up to 30 + 60 = 90`.
fn addition(points: &[f64]) -> String {
    let sum = rounded(points.iter().sum());
    if points.len() > MAX_TERMS {
        return format!("the subtasks add up to {sum}");
    }
    let terms: Vec<_> = points.iter().map(|worth| rounded(*worth).to_string()).collect();
    format!("the subtasks add up to {} = {sum}", terms.join(" + "))
}

/// This hides the errors of floating-point sums.
fn rounded(points: f64) -> f64 {
    (points * 1e4).round() / 1e4
}
