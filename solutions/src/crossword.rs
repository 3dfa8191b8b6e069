//! Crossword: do the answers fit the grid and each other?
//!
//! ```
//! use solutions::crossword::{Answers, Crossword};
//!
//! let crossword = Crossword::new(&["...", "#.#"])?;
//! assert!(crossword.is_valid(&Answers::new([(1, "CAT")], [(2, "AS")]))?);
//! assert!(!crossword.is_valid(&Answers::new([(1, "CAT")], [(2, "IS")]))?);
//! assert!(crossword.is_valid(&Answers::new([(1, "CAT")], [])).is_err());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

use std::collections::HashMap;
use std::{error, fmt};

use crate::input::{InputError, Lines};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Direction {
    Across,
    Down,
}

impl fmt::Display for Direction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Across => "across",
            Self::Down => "down",
        })
    }
}

/// [`Answers`] does not contain the requested answer.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NoSuchClue {
    number: usize,
    direction: Direction,
}

impl fmt::Display for NoSuchClue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "there is no clue {} {}", self.number, self.direction)
    }
}

impl error::Error for NoSuchClue {}

/// The proposed words, by clue number.
#[derive(Debug, Clone)]
pub struct Answers<'a> {
    across: HashMap<usize, &'a str>,
    down: HashMap<usize, &'a str>,
}

impl<'a> Answers<'a> {
    /// Takes pairs of a clue's number and its word.
    pub fn new(
        across: impl IntoIterator<Item = (usize, &'a str)>,
        down: impl IntoIterator<Item = (usize, &'a str)>,
    ) -> Self {
        Self { across: across.into_iter().collect(), down: down.into_iter().collect() }
    }

    /// The word for an across clue, or an error if there is none.
    pub fn across_answer(&self, number: usize) -> Result<&'a str, NoSuchClue> {
        self.answer(number, Direction::Across)
    }

    /// The word for a down clue, or an error if there is none.
    pub fn down_answer(&self, number: usize) -> Result<&'a str, NoSuchClue> {
        self.answer(number, Direction::Down)
    }

    fn answer(&self, number: usize, direction: Direction) -> Result<&'a str, NoSuchClue> {
        let word = match direction {
            Direction::Across => self.across.get(&number),
            Direction::Down => self.down.get(&number),
        };
        word.copied().ok_or(NoSuchClue { number, direction })
    }
}

/// A grid of empty squares and blocks.
#[derive(Debug, Clone)]
pub struct Crossword {
    height: usize,
    width: usize,
    /// In row-major order.
    empty: Vec<bool>,
}

struct Clue {
    number: usize,
    direction: Direction,
    /// Indices into [`Crossword::empty`].
    squares: Vec<usize>,
}

impl Crossword {
    /// Takes the rows, with `.` for an empty square and `#` for a block.
    ///
    /// # Errors
    ///
    /// When the rows differ in length or contain anything else. Lines are counted as in the text
    /// format, where the first row is line 2.
    pub fn new(rows: &[&str]) -> Result<Self, InputError> {
        let width = rows.first().map_or(0, |row| row.len());
        if let Some(bad) = rows.iter().position(|row| !is_row(row, width)) {
            return Err(InputError::expected(bad + 2, &a_row(width), rows[bad]));
        }
        let squares = rows.iter().flat_map(|row| row.bytes());
        Ok(Self { height: rows.len(), width, empty: squares.map(|square| square == b'.').collect() })
    }

    /// The number of columns.
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    pub fn height(&self) -> usize {
        self.height
    }

    /// Whether a square, counted from 0 at the top left, takes a letter. False outside the grid.
    pub fn is_empty(&self, row: usize, column: usize) -> bool {
        row < self.height && column < self.width && self.empty[row * self.width + column]
    }

    /// Whether every answer has its clue's length and no square gets two different letters.
    ///
    /// Takes time linear in the size of the grid and the answers.
    ///
    /// # Errors
    ///
    /// When a clue has no answer.
    pub fn is_valid(&self, answers: &Answers) -> Result<bool, NoSuchClue> {
        let mut letters = vec![None; self.empty.len()];
        let mut valid = true;
        for clue in self.clues() {
            let word = answers.answer(clue.number, clue.direction)?;
            valid &= word.chars().count() == clue.squares.len();
            for (square, letter) in clue.squares.into_iter().zip(word.chars()) {
                valid &= *letters[square].get_or_insert(letter) == letter;
            }
        }
        Ok(valid)
    }

    /// All clues, in the order of their numbers.
    fn clues(&self) -> Vec<Clue> {
        let mut clues: Vec<Clue> = Vec::new();
        for square in 0..self.empty.len() {
            let number = clues.last().map_or(1, |clue| clue.number + 1);
            clues.extend([Direction::Across, Direction::Down].into_iter().filter_map(|direction| {
                let squares = self.run_from(square, direction)?;
                Some(Clue { number, direction, squares })
            }));
        }
        clues
    }

    /// The squares of the clue that starts at `square`, if one does.
    fn run_from(&self, square: usize, direction: Direction) -> Option<Vec<usize>> {
        let (row, column) = (square / self.width, square % self.width);
        let (step, behind, ahead) = match direction {
            Direction::Across => (1, column, self.width - column),
            Direction::Down => (self.width, row, self.height - row),
        };
        if behind > 0 && self.empty[square - step] {
            return None;
        }
        let to_the_edge = (square..).step_by(step).take(ahead);
        let run: Vec<usize> = to_the_edge.take_while(|&next| self.empty[next]).collect();
        (run.len() >= 2).then_some(run)
    }
}

/// [`Crossword::is_valid`] for an input in the text format.
///
/// # Errors
///
/// When the input is malformed, or its answers are not one for each clue.
pub fn solve(input: &str) -> Result<bool, InputError> {
    let mut lines = Lines::new(input);
    let (height, width) = lines.parse("a height and a width of at least 1", |line| {
        let (height, width) = number_and_rest(line)?;
        Some((height, width.parse().ok()?)).filter(|&(height, width)| height > 0 && width > 0)
    })?;
    let what = a_row(width);
    let rows = (0..height).map(|_| lines.parse(&what, |row| is_row(row, width).then_some(row)));
    let crossword = Crossword::new(&rows.collect::<Result<Vec<_>, _>>()?)?;

    let clues = crossword.clues();
    let across = read_answers(&mut lines, &clues, Direction::Across)?;
    let down = read_answers(&mut lines, &clues, Direction::Down)?;
    lines.finish()?;
    let valid = crossword.is_valid(&Answers::new(across, down));
    Ok(valid.expect("an answer was read for every clue"))
}

fn read_answers<'a>(
    lines: &mut Lines<'a>,
    clues: &[Clue],
    direction: Direction,
) -> Result<Vec<(usize, &'a str)>, InputError> {
    let clues = clues.iter().filter(|clue| clue.direction == direction);
    let count = clues.clone().count();
    let what = format!("{count}, the number of {direction} clues");
    lines.parse(&what, |line| (line.parse() == Ok(count)).then_some(()))?;
    clues
        .map(|clue| {
            let what = format!("{} and its {direction} answer in capitals", clue.number);
            lines.parse(&what, |line| {
                number_and_rest(line).filter(|&(number, word)| {
                    number == clue.number && word.bytes().all(|byte| byte.is_ascii_uppercase())
                })
            })
        })
        .collect()
}

fn number_and_rest(line: &str) -> Option<(usize, &str)> {
    let (number, rest) = line.split_once(char::is_whitespace)?;
    Some((number.parse().ok()?, rest.trim_start()))
}

fn is_row(row: &str, width: usize) -> bool {
    row.len() == width && row.bytes().all(|square| matches!(square, b'.' | b'#'))
}

fn a_row(width: usize) -> String {
    format!("a row of {width} squares, each . or #")
}
