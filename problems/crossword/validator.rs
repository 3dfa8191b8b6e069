//! Accepts exactly the inputs that `statement.md` allows.

use std::process::ExitCode;

use problems::{Reader, Rejection};

const MAX_SIDE: usize = 500;
const MAX_LETTERS: usize = 1000;

/// Which squares are empty, with a border of blocks added: row 1 is line 2 of the input.
type Grid = Vec<Vec<bool>>;

fn main() -> ExitCode {
    problems::validate(|input| {
        let grid = grid(input)?;
        nothing_all_blocks(&grid)?;
        connected(&grid)?;
        let (across, down) = clue_numbers(&grid);
        answers(input, "across", &across)?;
        answers(input, "down", &down)
    })
}

fn grid(input: &mut Reader) -> Result<Grid, Rejection> {
    let height = input.number("the height", 1..=MAX_SIDE)?;
    input.literal(" ")?;
    let width = input.number("the width", 1..=MAX_SIDE)?;
    input.newline()?;
    let mut grid = vec![vec![false; width + 2]; height + 2];
    for row in &mut grid[1..=height] {
        for (column, empty) in (1..).zip(&mut row[1..=width]) {
            *empty = input.accept(".");
            if !*empty && !input.accept("#") {
                return Err(input.expected(format_args!(". or # in column {column}")));
            }
        }
        input.newline()?;
    }
    Ok(grid)
}

/// The empty squares in reading order.
fn empty_squares(grid: &Grid) -> impl Iterator<Item = (usize, usize)> {
    let squares = (0..grid.len()).flat_map(|row| (0..grid[0].len()).map(move |column| (row, column)));
    squares.filter(|&(row, column)| grid[row][column])
}

/// This also makes sure that there is an empty square.
fn nothing_all_blocks(grid: &Grid) -> Result<(), Rejection> {
    if let Some(row) = (1..grid.len() - 1).find(|&row| !grid[row].contains(&true)) {
        return Err(Rejection::at(row + 1, format_args!("row {row} is all blocks")));
    }
    match (1..grid[0].len() - 1).find(|&column| grid.iter().all(|row| !row[column])) {
        Some(column) => Err(Rejection::at(2, format_args!("column {column} is all blocks"))),
        None => Ok(()),
    }
}

fn connected(grid: &Grid) -> Result<(), Rejection> {
    let mut unreached = grid.clone();
    let mut pending: Vec<_> = empty_squares(grid).take(1).collect();
    while let Some((row, column)) = pending.pop() {
        if std::mem::take(&mut unreached[row][column]) {
            pending.extend([(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)]);
        }
    }
    match empty_squares(&unreached).next() {
        Some((row, column)) => Err(Rejection::at(
            row + 1,
            format_args!("the empty square in column {column} is not connected to the first one"),
        )),
        None => Ok(()),
    }
}

fn clue_numbers(grid: &Grid) -> (Vec<usize>, Vec<usize>) {
    let (mut across, mut down) = (Vec::new(), Vec::new());
    let mut number = 0;
    for (row, column) in empty_squares(grid) {
        let starts_across = !grid[row][column - 1] && grid[row][column + 1];
        let starts_down = !grid[row - 1][column] && grid[row + 1][column];
        number += usize::from(starts_across || starts_down);
        across.extend(starts_across.then_some(number));
        down.extend(starts_down.then_some(number));
    }
    (across, down)
}

fn answers(input: &mut Reader, direction: &str, numbers: &[usize]) -> Result<(), Rejection> {
    input.number(&format!("the number of {direction} clues"), numbers.len()..=numbers.len())?;
    input.newline()?;
    let next_clue = format!("the next {direction} clue");
    for &number in numbers {
        input.number(&next_clue, number..=number)?;
        input.literal(" ")?;
        let letters = input.span(u8::is_ascii_uppercase).len();
        if letters == 0 {
            return Err(input.expected("an answer of letters A-Z"));
        }
        input.require(
            letters <= MAX_LETTERS,
            format_args!("the answer has {letters} letters, more than {MAX_LETTERS}"),
        )?;
        input.newline()?;
    }
    Ok(())
}
