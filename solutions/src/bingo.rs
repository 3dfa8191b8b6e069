//! Bingo: which line of the card is completed first?

use crate::input::{InputError, Lines};

const COLUMNS: [&str; SIZE] = ["B", "I", "N", "G", "O"];
const SIZE: usize = 5;
const NUMBERS_PER_COLUMN: usize = 15;
const FREE: Square = (2, 2);
const CALLS_LINE: usize = 8;

/// A row and a column.
type Square = (usize, usize);

/// The calls of the line completed first, joined by commas, or `YOU LOSE`.
///
/// `card` is the header and the five rows; `calls` ends with `BINGO`.
///
/// ```
/// let card = [
///     "  B  I  N  G  O",
///     " 12 22 33 55 66",
///     "  9 23 34 52 72",
///     "  1 24  F 59 71",
///     "  4 16 40 48 61",
///     "  3 18 41 49 63",
/// ];
/// let calls = ["O71", "B1", "B2", "G59", "I24", "BINGO"];
/// assert_eq!(solutions::bingo::winner(&card, &calls)?, "O71,B1,G59,I24");
/// # Ok::<(), solutions::InputError>(())
/// ```
///
/// # Errors
///
/// When the card or a call is malformed. Lines are counted as in the text format.
pub fn winner(card: &[&str], calls: &[&str]) -> Result<String, InputError> {
    let card = read_card(card)?;
    let called = read_calls(calls)?;
    let turn_of = |(row, column): Square| called.iter().position(|&n| n == card[row][column]);

    let completed = lines().filter_map(|line| {
        let squares = line.into_iter().filter(|&square| square != FREE);
        let mut turns: Vec<usize> = squares.map(turn_of).collect::<Option<_>>()?;
        turns.sort_unstable();
        Some(turns)
    });
    let first = completed.min_by_key(|turns| (turns.last().copied(), turns.first().copied()));

    let Some(turns) = first else {
        return Ok("YOU LOSE".to_owned());
    };
    let winning: Vec<&str> = turns.into_iter().map(|turn| calls[turn]).collect();
    Ok(winning.join(","))
}

/// [`winner`] for an input in the text format.
///
/// # Errors
///
/// When the input is malformed.
pub fn solve(input: &str) -> Result<String, InputError> {
    let mut lines = Lines::new(input);
    let card = (0..=SIZE).map(|_| lines.next("a line of the card"));
    let card: Vec<&str> = card.collect::<Result<_, _>>()?;
    // Check the card first: if it lacks a line, report that and not the misplaced lines after it.
    read_card(&card)?;
    let count: usize = lines.parse("the number of calls", |line| line.parse().ok())?;
    let calls: Vec<&str> = lines.next("the calls")?.split_whitespace().collect();
    if calls.len() != count {
        let message = format!("expected {count} calls, found {}", calls.len());
        return Err(InputError::new(CALLS_LINE, message));
    }
    lines.finish()?;
    winner(&card, &calls)
}

/// The five rows, the five columns and the two diagonals.
fn lines() -> impl Iterator<Item = [Square; SIZE]> {
    use std::array::from_fn;
    let rows = (0..SIZE).map(|row| from_fn(|column| (row, column)));
    let columns = (0..SIZE).map(|column| from_fn(|row| (row, column)));
    let diagonals = [from_fn(|i| (i, i)), from_fn(|i| (i, SIZE - 1 - i))];
    rows.chain(columns).chain(diagonals)
}

/// The card's numbers by row and column; the free square holds 0.
fn read_card(card: &[&str]) -> Result<[[usize; SIZE]; SIZE], InputError> {
    if card.len() != SIZE + 1 {
        let message = format!("expected a card of 6 lines, found {}", card.len());
        return Err(InputError::new(card.len().min(SIZE + 1) + 1, message));
    }
    if !card[0].split_whitespace().eq(COLUMNS) {
        return Err(InputError::expected(1, "the header B I N G O", card[0]));
    }
    let mut numbers = [[0; SIZE]; SIZE];
    for (row, text) in card[1..].iter().enumerate() {
        let line = row + 2;
        let items: Vec<&str> = text.split_whitespace().collect();
        if items.len() != SIZE {
            return Err(InputError::expected(line, "a row of 5 items", text));
        }
        for (column, item) in items.into_iter().enumerate() {
            if (row, column) == FREE {
                if item != "F" {
                    return Err(InputError::expected(line, "F in the centre", item));
                }
                continue;
            }
            let is_new = |&number: &usize| numbers.iter().all(|row| row[column] != number);
            let what = || format!("an unused number of column {}", COLUMNS[column]);
            numbers[row][column] = number_of_column(column, item)
                .filter(is_new)
                .ok_or_else(|| InputError::expected(line, &what(), item))?;
        }
    }
    Ok(numbers)
}

/// The numbers called before `BINGO`.
fn read_calls(calls: &[&str]) -> Result<Vec<usize>, InputError> {
    let Some((&"BINGO", calls)) = calls.split_last() else {
        return Err(InputError::new(CALLS_LINE, "the last call must be BINGO"));
    };
    let mut called = Vec::new();
    for call in calls {
        let number = (0..SIZE)
            .find_map(|column| number_of_column(column, call.strip_prefix(COLUMNS[column])?))
            .ok_or_else(|| InputError::expected(CALLS_LINE, "a call such as B12", call))?;
        if called.contains(&number) {
            return Err(InputError::expected(CALLS_LINE, "a new call", call));
        }
        called.push(number);
    }
    Ok(called)
}

fn number_of_column(column: usize, text: &str) -> Option<usize> {
    let range = column * NUMBERS_PER_COLUMN + 1..=(column + 1) * NUMBERS_PER_COLUMN;
    text.parse().ok().filter(|number| range.contains(number))
}
