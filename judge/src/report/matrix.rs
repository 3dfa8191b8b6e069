//! The matrix of programs and cases, fitted to the terminal's width.

use super::mark::Mark;
use super::outline::{Grid, MAX_FOLDER, Section, slowest_case};
use super::screen::{BLUE, BOLD, DIM, GREEN, PLAIN, RED, Screen, YELLOW, colour, fit, width};
use super::wording::{all_limits, count, label_result, score, seconds};
use crate::model::{CaseResult, Run};
use anstyle::Style;
use std::collections::BTreeSet;
use std::io;

const MIN_COLUMNS: usize = 10;

type Row = Vec<(Style, String)>;

pub fn with_heading(screen: &mut Screen, section: &Section) -> io::Result<()> {
    if section.runs.is_empty() {
        return screen.line(0, &[(BOLD, section.problem)]);
    }
    let cases = count(section.runs.iter().map(|run| run.cases.len()).max().unwrap_or(0), "case");
    let about = [cases].into_iter().chain(all_limits(&section.runs)).collect::<Vec<_>>().join(", ");
    let own = section.summary.map(|it| it.folder.as_str()).filter(|folder| folder.len() > MAX_FOLDER);
    let folder = [own.unwrap_or(""), section.shared_folder()].join(" ").trim().to_owned();
    let dot = if folder.is_empty() { "" } else { " · " };
    screen.line(0, &[(BOLD, section.problem), (DIM, &format!("{dot}{folder} ({about})"))])?;
    show(screen, section)
}

fn show(screen: &mut Screen, section: &Section) -> io::Result<()> {
    let grid = Grid::of(&section.runs);
    let mut rows = left_columns(section, screen.width);
    let used: usize = rows[0].iter().map(|(_, text)| width(text)).sum();
    let room = screen.width.saturating_sub(used).max(MIN_COLUMNS);
    let has_subtasks = section.summary.is_some_and(|it| !it.groups.is_empty());
    let key = if !has_subtasks && grid.cases.iter().map(|name| width(name).max(3) + 2).sum::<usize>() <= room {
        add_named_columns(&mut rows, section, &grid);
        String::new()
    } else {
        add_letters(&mut rows, section, &grid, room)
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

/// A failure that the label asks for is no cause for alarm.
fn style_of(run: &Run, mark: Mark) -> Style {
    if run.meets_label == Some(true) && mark.falls_short() { BLUE } else { colour(mark) }
}

fn mark_of(run: &Run, case: Option<&CaseResult>) -> Mark {
    case.map(|case| Mark::of_case(run, case)).unwrap_or_default()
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
    add("", 9, &|run| (style_of(run, Mark::of_run(run)).bold(), Mark::of_run(run).to_string()));
    add("program", screen_width * 2 / 5, &|run| (BOLD, section.short_name(run).to_owned()));
    // Omit a label that is already shown as the program's folder.
    let label = |run: &Run| run.label.clone().filter(|label| !section.short_name(run).contains(&format!("{label}/")));
    add("expected", screen_width / 6, &|run| (PLAIN, label(run).unwrap_or_default()));
    let style = |run: &Run| run.meets_label.map_or(YELLOW, |is_met| if is_met { GREEN } else { RED.bold() });
    add("label", 7, &|run| (style(run), label_result(run).to_owned()));
    add("score", 15, &|run| (PLAIN, score(run.score, run.max_score).unwrap_or_default()));
    add("slowest", 9, &|run| (PLAIN, slowest_case(run).map(|case| seconds(case.cpu_ms)).unwrap_or_default()));
    rows
}

fn add_named_columns(rows: &mut [Row], section: &Section, grid: &Grid) {
    for (at, name) in grid.cases.iter().enumerate() {
        let columns = width(name).max(3) + 2;
        rows[0].push((DIM, fit(name, columns)));
        for ((row, cases), run) in rows[1..].iter_mut().zip(&grid.rows).zip(&section.runs) {
            let mark = mark_of(run, cases[at]);
            let text = if mark.code().len() > 3 { mark.letter() } else { mark.code() };
            row.push((style_of(run, mark), fit(text, columns)));
        }
    }
}

/// Adds one letter per case, or one per several cases if there is no room. Returns the legend.
fn add_letters<'a>(rows: &mut [Row], section: &Section<'a>, grid: &Grid<'a>, room: usize) -> String {
    let mut groups = section.case_groups(grid);
    if 3 * groups.len() > room {
        groups = vec![("cases", grid.cases.len())];
    }
    let needs = |titles: &[String], step: usize| {
        let columns = groups.iter().zip(titles).map(|((_, count), title)| count.div_ceil(step).max(width(title)) + 1);
        columns.sum::<usize>() - 1
    };
    let numbers: Vec<_> = (1..=groups.len()).map(|number| number.to_string()).collect();
    let names: Vec<_> = groups.iter().map(|(name, _)| name.to_string()).collect();
    let least_step = |titles: &[String]| (1..=grid.cases.len()).find(|&step| needs(titles, step) <= room);
    // Groups are numbered if their names would cost over half the columns.
    let numbered = least_step(&numbers).unwrap_or(grid.cases.len());
    let named = least_step(&names).filter(|step| *step <= 2 * numbered);
    let (titles, step) = named.map_or((&numbers, numbered), |step| (&names, step));
    let (mut start, mut seen) = (0, BTreeSet::new());
    for (&(_, count), title) in groups.iter().zip(titles) {
        let columns = count.div_ceil(step).max(width(title)) + 1;
        rows[0].push((DIM, fit(title, columns)));
        for ((row, cases), run) in rows[1..].iter_mut().zip(&grid.rows).zip(&section.runs) {
            let worst = |cases: &[Option<&CaseResult>]| Mark::worst(cases.iter().map(|case| mark_of(run, *case)));
            let verdicts: Vec<_> = cases[start..start + count].chunks(step).filter_map(worst).collect();
            let same = verdicts.chunk_by(|a, b| a == b);
            row.extend(same.map(|same| (style_of(run, same[0]), same[0].letter().repeat(same.len()))));
            row.push((PLAIN, " ".repeat(columns - verdicts.len())));
            seen.extend(verdicts);
        }
        start += count;
    }
    let mut key = seen.iter().map(|mark| format!("{} {mark}", mark.letter())).collect::<Vec<_>>().join("  ");
    if step > 1 {
        key += &format!("  (a column is up to {step} cases, and shows their first failure)");
    }
    if named.is_none() {
        key += &format!(
            "\n{}",
            Vec::from_iter(numbers.iter().zip(names).map(|(at, name)| format!("{at} {name}"))).join("  ")
        );
    }
    key
}
