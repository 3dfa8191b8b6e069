//! The matrix of programs and cases, fitted to the terminal's width.

use super::outline::{Grid, Section, slowest_case};
use super::screen::{BOLD, DIM, PLAIN, Screen, colour, fit, safe, width};
use super::wording::{letter, score, seconds};
use crate::judging::compare::clip;
use crate::model::{CaseResult, Run, Verdict};
use anstyle::Style;
use std::collections::BTreeSet;
use std::io;

const FEWEST_COLUMNS: usize = 10;

type Row = Vec<(Style, String)>;

pub fn show(screen: &mut Screen, section: &Section) -> io::Result<()> {
    let grid = Grid::of(&section.runs);
    let mut rows = left_columns(section, screen.width);
    let used: usize = rows[0].iter().map(|(_, text)| width(text)).sum();
    let room = screen.width.saturating_sub(used).max(FEWEST_COLUMNS);
    let key = if grid.cases.iter().map(|name| width(name).max(3) + 2).sum::<usize>() <= room {
        add_named_columns(&mut rows, &grid);
        String::new()
    } else {
        add_letters(&mut rows, &grid, room)
    };
    screen.gap();
    for row in &rows {
        screen.line(0, &row.iter().map(|(style, text)| (*style, text.as_str())).collect::<Vec<_>>())?;
    }
    if !key.is_empty() {
        screen.prose(0, &[(DIM, "key: ")], &key)?;
    }
    screen.gap();
    Ok(())
}

/// The columns to the left of the cases: a header row, then a row for each program.
fn left_columns(section: &Section, screen_width: usize) -> Vec<Row> {
    let runs = &section.runs;
    let mut rows = vec![Row::new(); runs.len() + 1];
    let mut add = |title: &str, most: usize, cell: &dyn Fn(&Run) -> (Style, String)| {
        let cells: Vec<_> = runs.iter().map(|run| cell(run)).collect();
        let Some(widest) = cells.iter().map(|(_, text)| width(text)).max().filter(|&widest| widest > 0) else { return };
        for (row, (style, text)) in rows.iter_mut().zip([(DIM, title.to_owned())].into_iter().chain(cells)) {
            row.push((style, fit(&text, widest.max(title.len()).min(most)) + "  "));
        }
    };
    add("", 9, &|run| (colour(run.verdict).bold(), run.verdict.to_string()));
    add("program", screen_width * 2 / 5, &|run| (BOLD, section.short_name(run).to_owned()));
    // Omit a label that is already shown as the program's folder.
    let label = |run: &Run| run.label.clone().filter(|label| !section.short_name(run).contains(&format!("{label}/")));
    add("label", screen_width / 6, &|run| (PLAIN, label(run).unwrap_or_default()));
    add("score", 15, &|run| (PLAIN, score(run.score, run.max_score).unwrap_or_default()));
    add("slowest", 9, &|run| (PLAIN, slowest_case(run).map(|case| seconds(case.cpu_ms)).unwrap_or_default()));
    rows
}

fn add_named_columns(rows: &mut [Row], grid: &Grid) {
    for (at, name) in grid.cases.iter().enumerate() {
        let columns = width(name).max(3) + 2;
        rows[0].push((DIM, fit(name, columns)));
        for (row, cases) in rows[1..].iter_mut().zip(&grid.rows) {
            let verdict = cases[at].map_or(Verdict::Skipped, |case| case.verdict);
            let text =
                if matches!(verdict, Verdict::Skipped | Verdict::Unchecked) { letter(verdict) } else { verdict.code() };
            row.push((colour(verdict), fit(text, columns)));
        }
    }
}

/// Adds one letter per case, or one per several cases if there is no room. Returns the legend.
fn add_letters(rows: &mut [Row], grid: &Grid, room: usize) -> String {
    let mut folders = grid.folders();
    if 3 * folders.len() > room {
        folders = vec![("cases", grid.cases.len())];
    }
    let needs = |step: usize| folders.iter().map(|(_, count)| count.div_ceil(step) + 1).sum::<usize>() - 1;
    let step = (1..grid.cases.len()).find(|&step| needs(step) <= room).unwrap_or(grid.cases.len());
    let (mut start, mut left, mut seen) = (0, room, BTreeSet::new());
    for (at, &(name, count)) in folders.iter().enumerate() {
        let columns = if at + 1 == folders.len() { left } else { count.div_ceil(step) };
        let title = if columns > 2 { clip(&safe(name), columns) } else { safe(name).chars().take(columns).collect() };
        rows[0].push((DIM, fit(&title, columns) + " "));
        for (row, cases) in rows[1..].iter_mut().zip(&grid.rows) {
            let verdicts: Vec<_> = cases[start..start + count].chunks(step).map(worst).collect();
            row.extend(
                verdicts.chunk_by(|a, b| a == b).map(|same| (colour(same[0]), letter(same[0]).repeat(same.len()))),
            );
            row.push((PLAIN, " ".to_owned()));
            seen.extend(verdicts);
        }
        start += count;
        left = left.saturating_sub(columns + 1);
    }
    let key = seen.iter().map(|&verdict| format!("{} {verdict}", letter(verdict))).collect::<Vec<_>>().join("  ");
    if step == 1 { key } else { format!("{key}  (a column is up to {step} cases, and shows their first failure)") }
}

/// `Accepted` only if every case is.
fn worst(cases: &[Option<&CaseResult>]) -> Verdict {
    let verdicts = || cases.iter().map(|case| case.map_or(Verdict::Skipped, |case| case.verdict));
    verdicts().find(|verdict| verdict.is_failure()).or_else(|| verdicts().max()).unwrap_or_default()
}
