//! Pairs the rows of a scoring table with the problem's subtasks, and compares their points.

use super::{Difference, DifferenceKind, Total};
use crate::formats::export::scored_subtasks;
use crate::inputs::statement::{Document, Row, scoring_rows};
use crate::model::{Code, Format, Problem};

/// A table may round its points to this.
const ROUNDING: f64 = 0.01;

#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: String,
    pub cases: Vec<usize>,
    worth: f64,
}

/// Returns each row that has a subtask, and how the table differs from the problem.
pub fn pair(problem: &Problem, document: &Document) -> (Vec<(Row, Subtask)>, Vec<Difference>) {
    let rows = scoring_rows(document);
    let Some(subtasks) = subtasks(problem).filter(|_| !rows.is_empty()) else { return Default::default() };
    let names = || subtasks.iter().map(|subtask| subtask.name.clone()).collect();
    let by_label = by_label(&rows, &subtasks);
    // The order of a published package's groups is that of their names, which need not be the table's.
    let is_certain = by_label.is_some() || problem.format.is_native();
    let Some(partners) = by_label.or_else(|| by_points(&rows, &subtasks)) else {
        // A table may describe the cases of a problem that scores each on its own, or of a part of a package.
        let is_sure = subtasks.len() > 1 || (problem.format == Format::Native && !problem.scoring.is_scored());
        let count = DifferenceKind::RowCount { rows: rows.len(), subtasks: names() };
        return (Vec::new(), Vec::from_iter(is_sure.then(|| Difference::new(&rows[0].citation, count, is_certain))));
    };
    let (mut pairs, mut differences) = (Vec::new(), Vec::new());
    for (row, partner) in rows.iter().zip(&partners) {
        let Some(subtask) = partner.map(|index| &subtasks[index]) else {
            differences.push(Difference::new(&row.citation, DifferenceKind::ExtraRow { subtasks: names() }, true));
            continue;
        };
        if !has_points_of(row, subtask) {
            let points = DifferenceKind::Points { subtask: subtask.name.clone(), worth: subtask.worth };
            differences.push(Difference::new(&row.citation, points, is_certain));
        }
        if is_certain || has_points_of(row, subtask) {
            pairs.push((row.clone(), subtask.clone()));
        }
    }
    for (_, subtask) in subtasks.iter().enumerate().filter(|(index, _)| !partners.contains(&Some(*index))) {
        let missing = DifferenceKind::MissingRow { subtask: subtask.name.clone() };
        differences.push(Difference::new(&rows[rows.len() - 1].citation, missing, true));
    }
    (pairs, differences)
}

/// Reads a row such as `Total | 100` that directly follows the subtasks.
pub fn total(document: &Document) -> Option<Total> {
    let last_line = scoring_rows(document).last()?.citation.line;
    let row = document.sentences.iter().find(|sentence| sentence.line > last_line)?;
    let cells: Vec<_> = row.text.split('\t').map(str::trim).collect();
    if !cells.iter().any(|cell| cell.trim_end_matches(':').eq_ignore_ascii_case("total")) {
        return None;
    }
    let number = |cell: &&str| cell.split(' ').next()?.parse::<f64>().ok().filter(|points| points.is_finite());
    // A table with several numbers in this row may also count the cases.
    match Vec::from_iter(cells.iter().filter_map(number))[..] {
        [points] => Some(Total { line: row.line, points }),
        _ => None,
    }
}

/// The subtasks that are worth points. `None` unless they are all there, side by side, and each has a known maximum.
fn subtasks(problem: &Problem) -> Option<Vec<Subtask>> {
    if !problem.has_all_cases() || problem.findings.iter().any(|finding| finding.code == Code::EmptyGroup) {
        return None;
    }
    let mut subtasks = Vec::new();
    for scored in scored_subtasks(problem)?.into_iter().filter(|scored| scored.worth != Some(0.0)) {
        let name = scored.name().to_owned();
        if name.contains('/') {
            return None;
        }
        subtasks.push(Subtask { name, worth: scored.worth?, cases: scored.cases });
    }
    // Where a checker gives the scores, each group may have inherited the maximum of the whole problem.
    let are_inherited = problem.conventions.needs_score && subtasks.windows(2).all(|two| two[0].worth == two[1].worth);
    (!are_inherited).then_some(subtasks)
}

fn has_points_of(row: &Row, subtask: &Subtask) -> bool {
    (row.points - subtask.worth).abs() < ROUNDING
}

/// The subtask of each row, if the labels give one to every row or a row to every subtask. Row 2 stands for `group2`.
fn by_label(rows: &[Row], subtasks: &[Subtask]) -> Option<Vec<Option<usize>>> {
    let partner = |row: &Row| {
        let is_meant = |index: &usize| {
            let name = &subtasks[*index].name;
            let number = name.trim_start_matches(|c: char| !c.is_ascii_digit()).split(['-', '_']).next();
            let number = number.and_then(|digits| digits.parse::<u32>().ok());
            name.eq_ignore_ascii_case(&row.label) || (number.is_some() && number == row.label.parse().ok())
        };
        (0..subtasks.len()).find(is_meant)
    };
    let partners: Vec<_> = rows.iter().map(partner).collect();
    let mut taken: Vec<_> = partners.iter().flatten().collect();
    let paired = taken.len();
    taken.sort();
    taken.dedup();
    (paired > 0 && taken.len() == paired && paired == rows.len().min(subtasks.len())).then_some(partners)
}

/// Pairs as many rows as subtasks in their order, unless the points show that they are in another.
fn by_points(rows: &[Row], subtasks: &[Subtask]) -> Option<Vec<Option<usize>>> {
    if rows.len() != subtasks.len() {
        return None;
    }
    let mut partners = Vec::new();
    for row in rows {
        let is_free = |index: &usize| !partners.contains(&Some(*index));
        partners.push((0..subtasks.len()).filter(is_free).find(|&index| has_points_of(row, &subtasks[index])));
    }
    Some(if partners.contains(&None) { (0..rows.len()).map(Some).collect() } else { partners })
}
