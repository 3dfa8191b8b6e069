//! What the terminal shows of both `stress` and `audit`.

use super::screen::{BOLD, DIM, PLAIN, Screen, YELLOW};
use super::wording::{count, seconds};
use crate::model::{DraftedSpec, Excerpt, FoundCase, Growth, GrowthPoint, Stress, TriedRange, show_size};
use std::io;

/// How much of a guessed format is shown besides its layout.
const MAX_CONSTRAINT_LINES: usize = 5;

/// An input or an answer is shown whole, up to this many lines and bytes.
const MAX_LINES: usize = 40;
const MAX_BYTES: usize = 2000;

/// `None` if it is too large.
pub fn whole(case: &FoundCase) -> Option<&str> {
    case.text.as_deref().filter(|text| text.lines().count() <= MAX_LINES && text.len() <= MAX_BYTES)
}

pub fn input(screen: &mut Screen, case: &FoundCase) -> io::Result<()> {
    let about = case.saved.clone().unwrap_or_else(|| show_size(case.bytes));
    let Some(text) = whole(case).filter(|it| !it.is_empty()) else {
        return screen.head(4, "input", &about, &case.input);
    };
    screen.line(4, &[(BOLD, "input"), (PLAIN, "  "), (DIM, &about)])?;
    text.lines().try_for_each(|line| screen.line(6, &[(DIM, "│ "), (PLAIN, line)]))
}

pub fn found_case(screen: &mut Screen, case: &FoundCase) -> io::Result<()> {
    input(screen, case)?;
    if case.answer.lines.is_empty() { Ok(()) } else { screen.head(4, "answer", "", &case.answer) }
}

/// The layout line by line, and the constraints run together without their comments.
pub fn drafted(screen: &mut Screen, draft: &DraftedSpec) -> io::Result<()> {
    let source = if draft.is_from_generator { "input" } else { "case" };
    let (layout, constraints) = draft.text.split_once("\nwhere\n").unwrap_or((&draft.text, ""));
    let mut lines: Vec<_> = without_comments(layout).map(str::to_owned).collect();
    let most = lines.len() + MAX_CONSTRAINT_LINES;
    let constraints = without_comments(constraints).map(str::trim).filter(|&line| line != "whitespace is loose");
    let width = screen.width.min(100) - 16;
    for (at, constraint) in constraints.enumerate() {
        match lines.last_mut().filter(|line| at > 0 && line.len() + constraint.len() < width) {
            Some(line) => *line += &format!("; {constraint}"),
            None => lines.push(format!("{} {constraint}", if at == 0 { "where" } else { "     " })),
        }
    }
    if lines.len() > most {
        lines.splice(most - 1.., ["      and more; --json has all".to_owned()]);
    }
    let read = draft.statement.as_ref().filter(|reading| reading.facts > 0);
    let checked = match draft {
        DraftedSpec { is_validated: true, .. } => "; the validator accepted each input that was tried",
        DraftedSpec { is_from_generator: true, .. } => ", to shrink the generator's input",
        _ if read.is_some() => "",
        _ => "; the search also goes beyond it",
    };
    let cases = count(draft.cases as usize, source);
    let origin = match read {
        Some(reading) => format!("read from {} and {cases}", reading.file),
        None => format!("guessed from {cases}"),
    };
    let added = if draft.where_texts.is_empty() { "" } else { ", with --where" };
    screen.gap();
    screen.head(0, "format", &format!("{origin}{added}{checked}"), &Excerpt { lines, ..Excerpt::default() })?;
    about_the_statement(screen, draft)?;
    // A command must stay on one line, to be copied.
    screen.line(2, &[(PLAIN, &format!("To correct it, {}.", advice(draft)))])?;
    screen.gap();
    Ok(())
}

fn without_comments(spec: &str) -> impl Iterator<Item = &str> {
    let lines = spec.lines().filter(|line| !line.trim_start().starts_with('#'));
    lines.map(|line| line.split_once("  #").map_or(line, |(text, _)| text).trim_end())
}

/// What was dropped from the statement, or else why the draft has nothing from one.
fn about_the_statement(screen: &mut Screen, draft: &DraftedSpec) -> io::Result<()> {
    let Some(reading) = &draft.statement else {
        if draft.is_validated || draft.is_from_generator || !draft.where_texts.is_empty() {
            return Ok(());
        }
        return screen
            .line(2, &[(PLAIN, "To have the bounds read, paste the statement into `judge add --statement`.")]);
    };
    if reading.facts == 0 {
        let why = "it should be this problem's statement, in English";
        return screen.prose(2, &[], &format!("No constraint was read in {}; {why}.", reading.file));
    }
    reading.dropped.iter().try_for_each(|dropped| screen.prose(2, &[(YELLOW.bold(), "dropped: ")], dropped))
}

/// How to correct a guessed format, as the end of a sentence.
pub fn advice(draft: &DraftedSpec) -> &str {
    if draft.advice.is_empty() { "write an input.spec" } else { &draft.advice }
}

/// The sizes and values that a search has tried.
pub fn tried(stress: &Stress) -> String {
    let describe = |TriedRange { name, least, greatest }: &TriedRange| {
        if least == greatest { format!("{name} = {least}") } else { format!("{name} from {least} to {greatest}") }
    };
    let size = format!("inputs of up to {}", show_size(stress.largest_bytes));
    Vec::from_iter(stress.ranges.iter().map(describe).chain([size])).join("; ")
}

pub fn trend(growth: &Growth) -> String {
    match growth.exponent {
        Some(exponent) => format!("the time grows about as size^{exponent:.1}"),
        None => "these times do not show a trend".into(),
    }
}

/// The scale, the size of the input, and the time.
pub fn growth_row(point: &GrowthPoint) -> [String; 3] {
    let scale = if point.divisor == 1 { "full size".into() } else { format!("1/{}", point.divisor) };
    [scale, show_size(point.bytes), if point.is_timeout { "over the limit".into() } else { seconds(point.cpu_ms) }]
}
