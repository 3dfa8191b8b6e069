use std::collections::{HashMap, HashSet};

use crate::Problem;

pub const CROSSWORD: Problem = Problem {
    name: "crossword",
    validator: env!("CARGO_BIN_EXE_crossword-validator"),
    generator: env!("CARGO_BIN_EXE_crossword-generator"),
};

/// All defects in the answers of a valid input, named as in the generator.
fn defects(input: &str) -> Vec<String> {
    let is_row = |line: &&str| line.starts_with(['.', '#']);
    let grid: Vec<&[u8]> = input.lines().filter(is_row).map(str::as_bytes).collect();
    let is_empty = |row: usize, column: usize| grid.get(row).and_then(|row| row.get(column)) == Some(&b'.');
    let mut words = input.lines().skip(1).filter_map(|line| Some(line.split_once(' ')?.1));

    let mut letters = HashMap::new();
    let mut defects = Vec::new();
    for (direction, down, right) in [("across", 0, 1), ("down", 1, 0)] {
        for (row, column) in (0..grid.len()).flat_map(|row| (0..grid[0].len()).map(move |column| (row, column))) {
            if is_empty(row.wrapping_sub(down), column.wrapping_sub(right)) {
                continue;
            }
            let ray = (0..).map(|i| (row + i * down, column + i * right));
            let run: Vec<_> = ray.take_while(|&(row, column)| is_empty(row, column)).collect();
            if run.len() < 2 {
                continue;
            }
            let word = words.next().unwrap();
            if word.len() != run.len() {
                let kind = if word.len() < run.len() { "short" } else { "long" };
                defects.push(format!("{direction}-{kind}"));
            }
            for (square, letter) in run.into_iter().zip(word.bytes()) {
                if *letters.entry(square).or_insert(letter) != letter {
                    defects.push("clash".to_owned());
                }
            }
        }
    }
    defects
}

#[test]
fn a_named_defect_is_the_only_one() {
    for family in ["tiny", "small", "medium", "thin", "open", "stairs"] {
        for defect in ["none", "across-short", "across-long", "down-short", "down-long", "clash", "last-clash"] {
            let expected = Vec::from_iter((defect != "none").then(|| defect.replace("last-", "")));
            for input in CROSSWORD.generate(&format!("{family} {defect}"), 4) {
                assert_eq!(defects(&input), expected, "{input}");
                assert_eq!(solutions::crossword::solve(&input), Ok(defect == "none"));
            }
        }
    }
}

#[test]
fn the_seed_chooses_among_all_defects_and_none() {
    let seen: HashSet<Vec<String>> = CROSSWORD.generate("tiny", 100).iter().map(|input| defects(input)).collect();
    assert!(seen.len() == 6 && seen.iter().all(|defects| defects.len() <= 1), "{seen:?}");
}

#[test]
fn grids_have_the_size_that_was_asked_for() {
    for size in ["1 1", "1 500", "500 1", "2 3"] {
        for family in ["small", "open", "stairs"] {
            for input in CROSSWORD.generate(&format!("{family} any {size}"), 3) {
                assert_eq!(input.lines().next(), Some(size));
            }
        }
    }
    assert!(CROSSWORD.generate("large", 1)[0].len() > 400 * 400);
}

#[test]
fn no_case_of_the_test_data_has_two_defects() {
    for (name, input) in CROSSWORD.cases("secret") {
        assert!(defects(&input).len() <= 1, "{name}");
    }
}

#[test]
fn each_promise_is_checked() {
    CROSSWORD.assert_rejects(&[
        ("height-above-500", "line 1: expected the height"),
        ("width-above-500", "line 1: expected the width"),
        ("size-overflows", "line 1: expected the height"),
        ("no-empty-square", "line 2: row 1 is all blocks"),
        ("row-all-blocks", "line 3: row 2 is all blocks"),
        ("column-all-blocks", "line 2: column 1 is all blocks"),
        ("connected-only-by-corner", "line 3: the empty square in"),
        ("across-answer-missing", "line 6: expected the number of"),
        ("down-clue-does-not-exist", "line 15: expected the next"),
        ("answers-out-of-order", "line 13: expected the next down"),
        ("answer-empty", "line 10: expected an answer"),
        ("answer-above-1000", "line 13: the answer has 1001"),
    ]);
}
