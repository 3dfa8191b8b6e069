use std::collections::HashSet;

use crate::Problem;

pub const BINGO: Problem = Problem {
    name: "bingo",
    validator: env!("CARGO_BIN_EXE_bingo-validator"),
    generator: env!("CARGO_BIN_EXE_bingo-generator"),
};

/// The lines that the deciding call completes, in the order in which they were started.
fn first_lines(input: &str) -> Vec<String> {
    let words: Vec<&str> = input.split_whitespace().collect();
    let (card, calls) = (&words[5..30], &words[31..]);
    let mut lines = vec![("diagonal-1".to_owned(), 0, 6), ("diagonal-2".to_owned(), 4, 4)];
    lines.extend((0..5).map(|row| (format!("row-{}", row + 1), 5 * row, 1)));
    lines.extend((0..5).map(|column| (format!("column-{}", column + 1), column, 5)));

    let completed = lines.into_iter().filter_map(|(name, start, step)| {
        let items = card[start..].iter().step_by(step).take(5).filter(|&&item| item != "F");
        let turns = items.map(|item| calls.iter().position(|call| call[1..] == **item));
        let turns: Vec<usize> = turns.collect::<Option<_>>()?;
        Some((*turns.iter().max()?, *turns.iter().min()?, name))
    });
    let mut completed: Vec<_> = completed.collect();
    completed.sort();
    let first = completed.chunk_by(|a, b| a.0 == b.0).next().unwrap_or_default();
    first.iter().map(|(_, _, name)| name.clone()).collect()
}

fn tie_order(input: &str) -> String {
    let lines = first_lines(input);
    let kinds: Vec<&str> = lines.iter().map(|name| &name[..name.len() - 2]).collect();
    kinds.join(",")
}

#[test]
fn the_line_family_completes_the_named_line_first_and_alone() {
    for (kind, count) in [("row", 5), ("column", 5), ("diagonal", 2)] {
        for name in (1..=count).map(|index| format!("{kind}-{index}")) {
            for input in BINGO.generate(&format!("line {name}"), 5) {
                assert_eq!(first_lines(&input), [name.as_str()], "{input}");
            }
        }
    }
}

#[test]
fn the_tie_family_gives_every_order_by_chance_and_by_name() {
    let orders: HashSet<String> = BINGO.generate("tie", 100).iter().map(|input| tie_order(input)).collect();
    assert_eq!(orders.len(), 6 + 6, "{orders:?}");
    for order in orders {
        for input in BINGO.generate(&format!("tie {order}"), 5) {
            assert_eq!(tie_order(&input), order, "{input}");
        }
    }
}

#[test]
fn the_lose_family_loses_and_the_tiny_family_does_both() {
    let loses = |input: &String| solutions::bingo::solve(input).unwrap() == "YOU LOSE";
    assert!(BINGO.generate("lose", 20).iter().all(loses));
    let tiny = BINGO.generate("tiny", 20);
    assert!(tiny.iter().any(loses) && !tiny.iter().all(loses));
}

#[test]
fn a_game_has_as_many_calls_as_were_asked_for() {
    for args in ["random 1", "random 50", "lose 50", "line any 6", "line any 50", "tie any 13", "tie any 50"] {
        for input in BINGO.generate(args, 5) {
            assert_eq!(input.lines().nth(6), args.split(' ').next_back());
        }
    }
}

#[test]
fn each_promise_is_checked() {
    BINGO.assert_rejects(&[
        ("card-left-aligned", "line 3: 9 is not right-aligned"),
        ("card-below-range", "line 5: expected a number of column I"),
        ("card-above-range", "line 2: expected a number of column O"),
        ("card-repeats-number", "line 6: 12 is on the card twice"),
        ("centre-not-free", "line 4: expected \"  F\""),
        ("count-above-50", "line 7: expected the number of calls"),
        ("count-too-low", "line 8: expected BINGO as call 5"),
        ("count-too-high", "line 8: BINGO is call 6 of 7"),
        ("call-repeated", "line 8: B12 is called twice"),
        ("call-above-range", "line 8: expected a number of column B"),
        ("no-final-newline", "line 8: expected a newline"),
        ("blank-last-line", "line 9: expected the end of the input"),
    ]);
}
