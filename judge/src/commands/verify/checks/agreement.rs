//! Where the problem departs from its statement, and the statement's bounds that no case reaches.

use super::diagnostics::Diagnostics;
use crate::commands::verify::agreement::{Agreement, Difference, DifferenceKind, QUOTED_COLUMNS};
use crate::commands::verify::coverage::Coverage;
use crate::judging::compare::clip;
use crate::model::{BoundResult, Code, Problem, Severity, listed_up_to};

const NAMED_SUBTASKS: usize = 8;

pub fn check(diagnostics: &mut Diagnostics<'_>, statements: &[Agreement]) {
    let problem = diagnostics.problem;
    for statement in statements {
        for difference in &statement.differences {
            let (code, message) = describe(problem, difference);
            let finding = problem.finding(code, &statement.path, message).at_line(Some(difference.line));
            diagnostics.add(if difference.is_certain { finding } else { finding.with_severity(Severity::Note) });
        }
        // A validator's log has the bounds that are really in force.
        if diagnostics.report.bounds.is_empty() {
            bounds(diagnostics, statement);
        }
    }
}

fn describe(problem: &Problem, difference: &Difference) -> (Code, String) {
    let says = format!("says `{}`", clip(&difference.words, QUOTED_COLUMNS));
    let has = |subtasks: &[String]| match subtasks {
        [] => "the problem has no subtasks".to_owned(),
        _ => {
            format!("the problem has {}", listed_up_to(NAMED_SUBTASKS, subtasks.iter().map(|name| format!("`{name}`"))))
        }
    };
    match &difference.kind {
        DifferenceKind::SpecAllowsMore { constraint, fault } => {
            (Code::StatementMismatch, format!("{says}, but {constraint} allows an input where {fault}"))
        }
        DifferenceKind::SpecAllowsLess { fault } => {
            (Code::StatementMismatch, format!("{says}, so it allows an input where {fault}"))
        }
        DifferenceKind::Broken { cases, fault } => {
            let first = &problem.cases[cases[0]].name;
            let culprits = match cases.len() - 1 {
                0 => format!("{first} breaks that"),
                more => format!("{} cases break that, such as {first}", more + 1),
            };
            (Code::BrokenPromise, format!("{says}, but {culprits}: {fault}"))
        }
        DifferenceKind::Unchecked { input, fault } => {
            (Code::UncheckedPromise, format!("{says}, but {input} passes validation: {fault}"))
        }
        DifferenceKind::Points { subtask, worth } => {
            (Code::SubtaskMismatch, format!("{says}, but `{subtask}` is worth {worth}"))
        }
        DifferenceKind::ExtraRow { subtasks } => {
            (Code::SubtaskMismatch, format!("{says}, but there is no such subtask; {}", has(subtasks)))
        }
        DifferenceKind::MissingRow { subtask } => {
            (Code::SubtaskMismatch, format!("does not list the subtask `{subtask}`"))
        }
        DifferenceKind::RowCount { rows, subtasks } => {
            let noun = if *rows == 1 { "subtask" } else { "subtasks" };
            (Code::SubtaskMismatch, format!("lists {rows} {noun}, but {}", has(subtasks)))
        }
    }
}

fn bounds(diagnostics: &mut Diagnostics<'_>, statement: &Agreement) {
    let from_statement = |coverage: &Coverage| BoundResult { is_from_statement: true, ..coverage.result.clone() };
    diagnostics.report.bounds.extend(statement.coverage.iter().map(from_statement));
    let is_missed = |coverage: &&Coverage| {
        let is_own = coverage.result.group.is_empty() || coverage.is_of_group;
        !coverage.result.reached && coverage.is_upper && coverage.is_constant && is_own
    };
    let missed: Vec<_> = statement.coverage.iter().filter(is_missed).collect();
    for same_group in missed.chunk_by(|a, b| a.result.group == b.result.group) {
        let results: Vec<_> = same_group.iter().map(|coverage| &coverage.result).collect();
        diagnostics.add(
            super::bounds::missed_note(diagnostics.problem, &statement.path, &results)
                .at_line(Some(same_group[0].line)),
        );
    }
}
