//! The published samples and malformed input, through the binaries and the methods.

use std::io::Write;
use std::process::{Command, Output, Stdio};

use solutions::crossword::{Answers, Crossword};
use solutions::{InputError, bingo, crossword};

const BINGO: &str = env!("CARGO_BIN_EXE_bingo");
const CROSSWORD: &str = env!("CARGO_BIN_EXE_crossword");

const GAME: &str = "  B  I  N  G  O
 12 22 33 55 66
  9 23 34 52 72
  1 24  F 59 71
  4 16 40 48 61
  3 18 41 49 63
11
O63 G48 I23 B9 B1 B4 B3 B7 B12 G49 BINGO
";
const PUZZLE: &str = "4 4\n...#\n....\n#...\n##..\n4\n1 EVA\n4 TILL\n6 PPO\n7 SO\n4\n1 ET\n2 VIP\n3 ALPS\n5 LOO\n";

fn run(program: &str, input: &[u8]) -> Output {
    let mut child =
        Command::new(program).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    child.wait_with_output().unwrap()
}

#[track_caller]
fn assert_refused(program: &str, input: &[u8], message: &str) {
    let output = run(program, input);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(stderr.starts_with(message), "{stderr:?} is not {message:?}");
    assert_eq!((output.status.code(), output.stdout), (Some(1), vec![]));
}

#[test]
fn samples_are_solved_whatever_their_line_ends() {
    for (program, input, answer) in [
        (BINGO, GAME, "O63,G48,I23,B12\n"),
        (BINGO, &GAME.replace("B12", "B13"), "YOU LOSE\n"),
        (CROSSWORD, PUZZLE, "true\n"),
        (CROSSWORD, &PUZZLE.replace("LOO", "LOT"), "false\n"),
        (CROSSWORD, "1 1\n.\n0\n0\n", "true\n"),
    ] {
        let (crlf, padded) = (input.replace('\n', "\r\n"), format!("{input}\n\n"));
        for input in [input, input.trim_end(), &crlf, &padded] {
            let output = run(program, input.as_bytes());
            assert!(output.status.success(), "{output:?}");
            assert_eq!(String::from_utf8_lossy(&output.stdout), answer);
        }
    }
}

#[test]
fn malformed_bingo_is_refused_with_its_line() {
    for (old, new, message) in [
        (GAME, "", "line 1: expected a line of the card"),
        ("  G  O", "  O  G", "line 1: expected the header"),
        (" 55 66", " 55", "line 2: expected a row of 5"),
        ("  9 23", " 16 23", "line 3: expected an unused number"),
        ("  9 23", " 12 23", "line 3: expected an unused number"),
        ("  F", " 35", "line 4: expected F"),
        ("  3 18 41 49 63\n", "", "line 6: expected a row of 5"),
        ("11\n", "-1\n", "line 7: expected the number of calls"),
        ("11\n", "12\n", "line 8: expected 12 calls, found 11"),
        ("B7", "B16", "line 8: expected a call"),
        ("B7", "É7", "line 8: expected a call"),
        ("B7", "B9", "line 8: expected a new call"),
        ("BINGO", "B2", "line 8: the last call must be BINGO"),
        ("BINGO\n", "BINGO\n\nx", "line 10: expected the end"),
    ] {
        assert_refused(BINGO, GAME.replace(old, new).as_bytes(), message);
    }
}

#[test]
fn malformed_crossword_is_refused_with_its_line() {
    for (old, new, message) in [
        ("4 4", "4", "line 1: expected a height and a width"),
        ("4 4", "4 0", "line 1: expected a height and a width"),
        ("4 4", "4000000000 4", "line 6: expected a row of 4"),
        ("4 4", "4 4000000000", "line 2: expected a row of 4000"),
        ("##..", "##.x", "line 5: expected a row of 4"),
        ("4\n1 EVA\n", "3\n", "line 6: expected 4, the number of"),
        ("6 PPO", "5 PPO", "line 9: expected 6 and its across"),
        ("1 ET", "1", "line 12: expected 1 and its down"),
        ("VIP", "vip", "line 13: expected 2 and its down"),
        ("5 LOO\n", "", "line 15: expected 5 and its down"),
        ("LOO\n", "LOO\n6 NO\n", "line 16: expected the end"),
    ] {
        assert_refused(CROSSWORD, PUZZLE.replace(old, new).as_bytes(), message);
    }
    assert_refused(CROSSWORD, b"1 1\n\xff\n0\n0\n", "line 2: expected a row");
}

#[test]
fn any_damaged_byte_gives_a_result_or_a_line_of_the_input() {
    fn damage<T>(input: &str, solve: fn(&str) -> Result<T, InputError>) {
        for at in 0..input.len() {
            let (before, after) = (&input[..at], &input[at + 1..]);
            let edits = ["", " ", "\n", "0", "#", "É", "99999999999999999999"];
            let edited = edits.map(|edit| format!("{before}{edit}{after}"));
            for text in edited.iter().map(String::as_str).chain([before]) {
                let Err(error) = solve(text) else { continue };
                let names = |line| error.to_string().starts_with(&format!("line {line}: "));
                assert!((1..=text.lines().count() + 1).any(names), "{error}");
            }
        }
    }
    damage(GAME, bingo::solve);
    damage(PUZZLE, crossword::solve);
}

#[test]
fn the_methods_return_errors_for_what_they_cannot_use() {
    let error = bingo::winner(&[], &["BINGO"]).unwrap_err().to_string();
    assert_eq!(error, "line 1: expected a card of 6 lines, found 0");
    let error = Crossword::new(&["..", "."]).unwrap_err().to_string();
    assert!(error.starts_with("line 3: expected a row of 2"), "{error}");

    let answers = Answers::new([(1, "EVA")], [(5, "LOO")]);
    assert_eq!(answers.down_answer(5), Ok("LOO"));
    let error = answers.across_answer(5).unwrap_err().to_string();
    assert_eq!(error, "there is no clue 5 across");
}

#[test]
fn a_crossword_describes_its_grid() {
    let crossword = Crossword::new(&["..#", "..."]).unwrap();
    assert_eq!((crossword.height(), crossword.width()), (2, 3));
    let squares = [(1, 2), (0, 2), (0, 3), (2, 0)];
    let empty = squares.map(|(row, column)| crossword.is_empty(row, column));
    assert_eq!(empty, [true, false, false, false]);
}
