//! Compares each reference solution with a naive one that uses a different algorithm.

use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use solutions::bingo;
use solutions::crossword::{self, Answers, Crossword};

/// Plays the game call by call, with the lines written out as squares 0 to 24.
fn naive_winner(squares: &[String], calls: &[&str]) -> String {
    const LINES: [&[usize]; 12] = [
        &[0, 1, 2, 3, 4],
        &[5, 6, 7, 8, 9],
        &[10, 11, 13, 14],
        &[15, 16, 17, 18, 19],
        &[20, 21, 22, 23, 24],
        &[0, 5, 10, 15, 20],
        &[1, 6, 11, 16, 21],
        &[2, 7, 17, 22],
        &[3, 8, 13, 18, 23],
        &[4, 9, 14, 19, 24],
        &[0, 6, 18, 24],
        &[4, 8, 16, 20],
    ];
    for played in 0..calls.len() {
        let heard = &calls[..played];
        for first in heard {
            for line in LINES {
                let on_line = |call: &&str| line.iter().any(|&square| squares[square] == *call);
                let marks: Vec<&str> = heard.iter().copied().filter(on_line).collect();
                if marks.len() == line.len() && on_line(first) {
                    return marks.join(",");
                }
            }
        }
    }
    "YOU LOSE".to_owned()
}

fn call(number: usize) -> String {
    format!("{}{number}", ["B", "I", "N", "G", "O"][(number - 1) / 15])
}

fn shuffled_numbers() -> impl Strategy<Value = Vec<usize>> {
    Just((1..=75).collect::<Vec<_>>()).prop_shuffle()
}

type Square = (usize, usize);

/// The across and the down clues by number, found by splitting rows and columns at the blocks.
fn naive_clues(grid: &[Vec<bool>]) -> [BTreeMap<usize, Vec<Square>>; 2] {
    let (height, width) = (grid.len(), grid[0].len());
    let rows = (0..height).map(|row| (0..width).map(|column| (row, column)).collect());
    let columns = (0..width).map(|column| (0..height).map(|row| (row, column)).collect());
    let runs = [rows.collect(), columns.collect()].map(|lines: Vec<Vec<Square>>| {
        let pieces = lines.iter().flat_map(|line| line.split(|&(row, column)| !grid[row][column]));
        pieces.filter(|run| run.len() > 1).map(<[_]>::to_vec).collect::<Vec<_>>()
    });
    let starts: BTreeSet<Square> = runs.iter().flatten().map(|run| run[0]).collect();
    let numbered = |run: Vec<Square>| (starts.range(..=run[0]).count(), run);
    runs.map(|runs| runs.into_iter().map(numbered).collect())
}

/// Checks every length, then every pair of written letters.
fn naive_is_valid(entries: &[(usize, Vec<Square>, String)]) -> bool {
    let written: Vec<(Square, char)> =
        entries.iter().flat_map(|(_, run, word)| run.iter().copied().zip(word.chars())).collect();
    let agrees = |a: &(Square, char)| written.iter().all(|b| a.0 != b.0 || a.1 == b.1);
    entries.iter().all(|(_, run, word)| run.len() == word.len()) && written.iter().all(agrees)
}

fn grids() -> impl Strategy<Value = Vec<Vec<bool>>> {
    (1..7usize).prop_flat_map(|width| vec(vec(prop::bool::weighted(0.7), width), 1..7))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn bingo_agrees_with_playing_the_game(
        dealt in shuffled_numbers(),
        drawn in shuffled_numbers(),
        count in 0..50usize,
        only_card_numbers in any::<bool>(),
    ) {
        let of_column = |column| dealt.iter().filter(move |&number| (number - 1) / 15 == column);
        let numbers: Vec<usize> = (0..25).map(|i| *of_column(i % 5).nth(i / 5).unwrap()).collect();
        let mut fields: Vec<String> = numbers.iter().map(|n| format!("{n:3}")).collect();
        fields[12] = "  F".to_owned();
        let rows: Vec<String> = fields.chunks(5).map(<[_]>::concat).collect();
        let mut card = vec!["  B  I  N  G  O"];
        card.extend(rows.iter().map(String::as_str));

        let drawn = drawn.into_iter().filter(|n| !only_card_numbers || numbers.contains(n));
        let drawn: Vec<String> = drawn.take(count).map(call).collect();
        let calls: Vec<&str> = drawn.iter().map(String::as_str).chain(["BINGO"]).collect();

        let squares: Vec<String> = numbers.iter().copied().map(call).collect();
        let expected = Ok(naive_winner(&squares, &calls));
        prop_assert_eq!(&bingo::winner(&card, &calls), &expected);
        let text = format!("{}\n{}\n{}\n", card.join("\n"), calls.len(), calls.join(" "));
        prop_assert_eq!(bingo::solve(&text), expected);
    }

    #[test]
    fn crossword_agrees_with_comparing_all_letters(
        grid in grids(),
        letters in vec(vec(prop::char::range('A', 'C'), 6), 6),
        edits in vec(any::<(Index, Index, Index)>(), 0..3),
    ) {
        let [across, down] = naive_clues(&grid);
        let across_count = across.len();
        let mut entries: Vec<_> = across.into_iter().chain(down).map(|(number, run)| {
            let word: String = run.iter().map(|&(row, column)| letters[row][column]).collect();
            (number, run, word)
        }).collect();
        for (entry, place, replacement) in edits.into_iter().take(entries.len()) {
            let word = &mut entry.get_mut(&mut entries).2;
            let at = place.index(word.len());
            let choices = if word.len() > 1 { &["A", "B", "AB", ""][..] } else { &["A"] };
            word.replace_range(at..=at, choices[replacement.index(choices.len())]);
        }
        let expected = naive_is_valid(&entries);

        let draw = |row: &Vec<bool>| row.iter().map(|&empty| if empty { '.' } else { '#' }).collect();
        let rows: Vec<String> = grid.iter().map(draw).collect();
        let rows: Vec<&str> = rows.iter().map(String::as_str).collect();
        let words: Vec<_> = entries.iter().map(|(number, _, word)| (*number, &word[..])).collect();
        let (across, down) = words.split_at(across_count);
        let answers = Answers::new(across.to_vec(), down.to_vec());
        prop_assert_eq!(Crossword::new(&rows)?.is_valid(&answers), Ok(expected));

        let mut text = format!("{} {}\n{}\n", rows.len(), rows[0].len(), rows.join("\n"));
        for list in [across, down] {
            text += &format!("{}\n", list.len());
            text.extend(list.iter().map(|(number, word)| format!("{number} {word}\n")));
        }
        prop_assert_eq!(crossword::solve(&text), Ok(expected));
    }
}
