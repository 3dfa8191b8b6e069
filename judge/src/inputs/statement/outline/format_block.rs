//! Reads a format block, which shows the input line by line with names in place of its values.

use super::queries::Queries;
use super::{Kind, Outline};
use crate::inputs::statement::document::Section;
use crate::inputs::statement::passage::{Passage, Passages};
use crate::inputs::statement::syntax::{Name, Term, pattern};

/// A line of the block, with the index of its passage.
struct Row<'a> {
    passage: usize,
    items: Vec<&'a Term>,
}

impl Row<'_> {
    fn bases(&self) -> Vec<&str> {
        self.items.iter().filter_map(|item| Some(item.as_name()?.base.as_str())).collect()
    }

    /// Such a row stands for the rows between its neighbours.
    fn is_dots(&self) -> bool {
        self.bases().is_empty()
    }
}

pub fn read(passages: &Passages) -> Option<Outline> {
    let input = passages.all.iter().enumerate().filter(|(_, passage)| passage.section == Section::Input);
    let rows: Vec<Row> = input.filter_map(|(index, passage)| row(index, passage)).collect();
    let first = rows.first().filter(|first| !first.is_dots())?;
    let is_introduced =
        |passage: &Passage| passage.section == Section::Input && passage.whole().has(pattern!("format|form|follows"));
    let has_prose =
        |passage: &Passage| passage.section == Section::Input && passage.whole().has(pattern!("line contains"));
    let before = &passages.all[..first.passage];
    if before.iter().any(has_prose)
        || !(before.iter().any(is_introduced) || before.iter().all(|passage| passage.section != Section::Input))
    {
        return None;
    }
    let mut outline = Outline::default();
    let mut rest = &rows[..];
    while let [row, later @ ..] = rest {
        let alike = later.iter().take_while(|other| other.is_dots() || other.bases() == row.bases()).count();
        let (group, after) = rest.split_at(alike + 1);
        let has_dots = group.iter().any(Row::is_dots);
        if has_dots {
            add_block(&mut outline, passages, group);
        } else {
            add_row(&mut outline, passages, row, false);
        }
        rest = if has_dots { after } else { later };
    }
    Some(outline)
}

fn row<'a>(index: usize, passage: &'a Passage) -> Option<Row<'a>> {
    let whole = passage.whole();
    let is_row = whole.has(pattern!(r"^[NL]( [NL])*$|^(:|\.\.\.|\.)( (:|\.\.\.|\.))*$"));
    is_row.then(|| Row { passage: index, items: whole.pieces.iter().filter_map(|piece| piece.term()).collect() })
}

fn add_block(outline: &mut Outline, passages: &Passages, group: &[Row]) {
    let mut rows = group.iter().filter(|row| !row.is_dots());
    let Some(first) = rows.next() else { return };
    let last = rows.next_back().unwrap_or(first);
    let count = row_index(first).zip(row_index(last)).and_then(|(first, last)| first.count_until(&last));
    let repeats = count.as_ref().map_or(super::Count::Unknown, |(count, _)| outline.count(count));
    match first.bases()[0].to_lowercase().as_str() {
        "case" | "test" | "testcase" => outline.has_tests = true,
        "query" | "op" | "operation" if first.items.len() == 1 => {
            Queries::find(passages).add_to(outline, passages, &repeats)
        }
        _ => {
            let start = outline.values.len();
            add_row(outline, passages, first, true);
            outline.values[start..].iter_mut().filter(|value| value.count.is_none()).for_each(|value| {
                value.first_index = count.as_ref().map_or(1, |(_, first_index)| *first_index);
            });
            if let Some(line) = outline.lines.last_mut() {
                line.repeats = Some(repeats);
            }
        }
    }
}

/// The first name of a row, whose subscript has the number of the row.
fn row_index(row: &Row) -> Option<Name> {
    match row.items.first()? {
        Term::List(list) => Some(list.first.clone()),
        item => item.as_name().cloned(),
    }
}

fn add_row(outline: &mut Outline, passages: &Passages, row: &Row, is_in_block: bool) {
    outline.add_line(None, None, passages.all[row.passage].cite_all());
    for item in &row.items {
        let Some(name) = item.as_name() else { continue };
        let is_alone = row.bases().iter().filter(|base| **base == name.base).count() == 1;
        let written = match name.subscript.split_once(',') {
            // The first index of `x_{1,2}` is that of the row.
            Some((_, column)) if is_in_block && !is_alone => Name { subscript: format!("i,{column}"), ..name.clone() },
            _ if is_in_block => name.generic(),
            _ => name.clone(),
        };
        let list = if let Term::List(list) = item { Some(list) } else { None };
        let count = list.map(|list| list.count.as_ref().map_or(super::Count::Unknown, |count| outline.count(count)));
        let value = outline.add_value(row.passage, 0);
        (value.written, value.is_listed_in_rows) = (Some(written), is_in_block && list.is_some());
        match list {
            Some(list) if list.is_joined => (value.kind, value.length) = (Kind::Text, count),
            Some(list) => (value.count, value.first_index) = (count, list.first_index),
            None => {}
        }
    }
}
