//! The table of bounds against the values that the cases have.

use super::outline::group_by;
use super::screen::{DIM, GREEN, PLAIN, Screen, YELLOW, fit, width};
use crate::model::BoundResult;
use std::io;

pub struct Table<'a> {
    /// The heading of the first column.
    pub heading: &'static str,
    pub groups: Vec<&'a str>,
    /// Each bound, with a cell for each group. A bound that a group cannot reach has none.
    pub rows: Vec<(&'a str, Vec<Option<&'a BoundResult>>)>,
}

impl<'a> Table<'a> {
    pub fn of(all: &'a [BoundResult], problem: &str) -> Self {
        let own = || all.iter().filter(|it| it.problem == problem);
        let groups: Vec<_> = group_by(own(), |&it| &it.group).iter().map(|same| same[0].group.as_str()).collect();
        let row = |same: Vec<&'a BoundResult>| {
            (
                same[0].bound.as_str(),
                groups.iter().map(|group| same.iter().copied().find(|it| it.group == *group)).collect(),
            )
        };
        let heading = if own().any(|result| result.is_from_statement) { "bound in the statement" } else { "bound" };
        Self { heading, rows: group_by(own(), |&it| &it.bound).into_iter().map(row).collect(), groups }
    }
}

pub fn title(group: &str) -> &str {
    if group.is_empty() { "all cases" } else { group }
}

pub fn cell(result: &BoundResult) -> String {
    match &result.nearest {
        _ if result.reached => "reached".into(),
        Some(value) => format!("nearest {value}"),
        None => "not reached".into(),
    }
}

/// Groups that do not fit beside each other go into further tables.
pub fn show(screen: &mut Screen, table: &Table) -> io::Result<()> {
    let first =
        table.rows.iter().map(|(bound, _)| width(bound)).fold(width(table.heading), usize::max).min(screen.width / 2);
    let room = screen.width - first - 2;
    let column = |at: usize| {
        let cells = table.rows.iter().filter_map(|(_, cells)| cells[at]).map(|it| width(&cell(it)));
        cells.chain([width(title(table.groups[at]))]).max().unwrap_or(0).min(room)
    };
    let mut start = 0;
    while start < table.groups.len() {
        let ends = (start..table.groups.len())
            .scan(first, |used, at| Some(*used + 2 + column(at)).inspect(|end| *used = *end));
        let shown = start..start + ends.take_while(|&end| end <= screen.width).count().max(1);
        screen.gap();
        let titles: String =
            shown.clone().map(|at| format!("  {}", fit(title(table.groups[at]), column(at)))).collect();
        screen.line(0, &[(DIM, &fit(table.heading, first)), (DIM, &titles)])?;
        for (bound, cells) in table.rows.iter().filter(|(_, cells)| cells[shown.clone()].iter().any(Option::is_some)) {
            let mut parts = vec![(PLAIN, fit(bound, first))];
            for at in shown.clone() {
                let (style, text) =
                    cells[at].map_or((DIM, "-".into()), |it| (if it.reached { GREEN } else { YELLOW }, cell(it)));
                parts.push((style, format!("  {}", fit(&text, column(at)))));
            }
            screen.line(0, &parts.iter().map(|(style, text)| (*style, text.as_str())).collect::<Vec<_>>())?;
        }
        screen.gap();
        start = shown.end;
    }
    Ok(())
}
