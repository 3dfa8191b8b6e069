//! Accepts exactly the inputs that `statement.md` allows.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::process::ExitCode;

use problems::{Reader, Rejection};

const COLUMNS: [(&str, RangeInclusive<usize>); 5] =
    [("B", 1..=15), ("I", 16..=30), ("N", 31..=45), ("G", 46..=60), ("O", 61..=75)];

fn main() -> ExitCode {
    problems::validate(|input| {
        card(input)?;
        calls(input)
    })
}

fn card(input: &mut Reader) -> Result<(), Rejection> {
    input.literal("  B  I  N  G  O")?;
    input.newline()?;
    let mut seen = HashSet::new();
    for row in 1..=5 {
        for (letter, range) in COLUMNS {
            if (row, letter) == (3, "N") {
                input.literal("  F")?;
                continue;
            }
            let padding = input.span(|&byte| byte == b' ').len();
            let number = input.number(&format!("a number of column {letter}"), range)?;
            let aligned = padding + number.to_string().len() == 3;
            input.require(aligned, format_args!("{number} is not right-aligned in a field of three"))?;
            input.require(seen.insert(number), format_args!("{number} is on the card twice"))?;
        }
        input.newline()?;
    }
    Ok(())
}

fn calls(input: &mut Reader) -> Result<(), Rejection> {
    let count = input.number("the number of calls", 1..=50)?;
    input.newline()?;
    let mut seen = HashSet::new();
    for place in 1..count {
        let over = input.accept("BINGO");
        input.require(!over, format_args!("BINGO is call {place} of {count}, not the last"))?;
        let column = COLUMNS.into_iter().find(|(letter, _)| input.accept(letter));
        let (letter, range) = column.ok_or_else(|| input.expected("B, I, N, G or O"))?;
        let number = input.number(&format!("a number of column {letter}"), range)?;
        input.require(seen.insert(number), format_args!("{letter}{number} is called twice"))?;
        input.literal(" ")?;
    }
    if !input.accept("BINGO") {
        return Err(input.expected(format_args!("BINGO as call {count} of {count}")));
    }
    input.newline()
}
