//! Each format is a strict parser that returns whether the input triggers the bug, or `None` for an invalid input.

use super::*;
use crate::inputs::range::Range;
use crate::inputs::{Random, vary};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

struct Reader<'a>(std::str::Lines<'a>);

impl Reader<'_> {
    fn numbers(&mut self, count: i64, low: i64, high: i64) -> Option<Vec<i64>> {
        let numbers: Vec<i64> = self.0.next()?.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        (numbers.len() as i64 == count && numbers.iter().all(|n| (low..=high).contains(n))).then_some(numbers)
    }

    fn count(&mut self) -> Option<i64> {
        Some(self.numbers(1, 1, 100_000)?[0])
    }

    fn array(&mut self) -> Option<Vec<i64>> {
        let count = self.count()?;
        self.numbers(count, 1, 1_000_000_000)
    }

    fn rows(&mut self, rows: i64, width: i64, high: i64) -> Option<Vec<Vec<i64>>> {
        (0..rows).map(|_| self.numbers(width, 1, high)).collect()
    }
}

fn shrunk_with(guide: &Guide, jobs: usize, input: &str, format: fn(&mut Reader) -> Option<bool>) -> (String, usize) {
    let fails = |input: &[u8]| {
        let mut reader = Reader(str::from_utf8(input).unwrap().lines());
        format(&mut reader) == Some(true) && reader.0.next().is_none() && input.ends_with(b"\n")
    };
    assert!(fails(input.as_bytes()), "the input does not fail to begin with");
    let mut trials = 0;
    let text = simplest(input, guide, jobs, |input| {
        trials += 1;
        fails(input)
    });
    (String::from_utf8(text).unwrap(), trials)
}

fn budget(seconds: u64) -> Budget {
    Budget { deadline: Instant::now() + Duration::from_secs(seconds), lowering_time: Duration::MAX }
}

fn simplest(input: &str, guide: &Guide, jobs: usize, mut predicate: impl FnMut(&[u8]) -> bool) -> Vec<u8> {
    let mut best = input.as_bytes().to_vec();
    let finished = shrink(input.as_bytes().into(), guide, jobs, budget(600), |batch| {
        Ok::<_, ()>(batch.iter().position(|input| predicate(input)).inspect(|&at| best = batch[at].to_vec()))
    });
    assert_eq!(finished, Ok(true));
    best
}

/// Also checks that the number of jobs changes nothing, and that the trials are few.
#[track_caller]
fn shrunk(input: &str, format: fn(&mut Reader) -> Option<bool>) -> String {
    let guide = Guide::guessed(&[input.as_bytes()]);
    let (text, trials) = shrunk_with(&guide, 1, input, format);
    assert_eq!(shrunk_with(&guide, 7, input, format).0, text);
    assert!(trials < 4000, "{trials} trials");
    text
}

fn line(numbers: impl IntoIterator<Item = i64>) -> String {
    numbers.into_iter().map(|number| number.to_string()).collect::<Vec<_>>().join(" ") + "\n"
}

fn between(random: &mut Random, low: i64, high: i64) -> i64 {
    random.within(Range::new(low.into(), high.into())) as i64
}

fn random_line(random: &mut Random, count: i64, high: i64) -> String {
    line((0..count).map(|_| between(random, 1, high)))
}

fn repeat(times: i64, piece: impl FnMut(i64) -> String) -> String {
    (0..times).map(piece).collect()
}

#[test]
fn an_array_keeps_its_count() {
    let input = format!("200\n{}", line((1..=200).map(|n| if n == 200 { 999_999_999 } else { n * 7919 % 1000 })));
    let last_is_largest = |reader: &mut Reader| {
        let array = reader.array()?;
        let (last, rest) = array.split_last()?;
        Some(rest.iter().max().is_some_and(|max| last > max))
    };
    assert_eq!(shrunk(&input, last_is_largest), "2\n1 2\n");
}

#[test]
fn equal_values_are_lowered_together() {
    let has_a_large_pair = |reader: &mut Reader| {
        let array = reader.array()?;
        Some(array.iter().enumerate().any(|(at, value)| *value > 76 && array[..at].contains(value)))
    };
    assert_eq!(shrunk("5\n4 123456 9 123456 31\n", has_a_large_pair), "2\n77 77\n");
}

#[test]
fn parallel_arrays_lose_the_same_indices() {
    let mut random = Random::keyed(8, 0);
    let input = format!("60\n{}{}", random_line(&mut random, 60, 9), random_line(&mut random, 60, 9));
    let one_pair_differs_by_five = |reader: &mut Reader| {
        let count = reader.count()?;
        let rows = reader.rows(2, count, 9)?;
        Some(rows[0].iter().zip(&rows[1]).any(|(a, b)| b - a == 5))
    };
    assert_eq!(shrunk(&input, one_pair_differs_by_five), "1\n1\n6\n");
}

#[test]
fn a_permutation_stays_a_permutation() {
    let mut order: Vec<i64> = (1..=80).collect();
    Random::keyed(2, 0).shuffle(&mut order);
    let decreases_twice = |reader: &mut Reader| {
        let array = reader.array()?;
        (1..=array.len() as i64).all(|value| array.contains(&value)).then_some(())?;
        Some(array.windows(3).any(|three| three[0] > three[1] && three[1] > three[2]))
    };
    assert_eq!(shrunk(&format!("80\n{}", line(order)), decreases_twice), "3\n3 2 1\n");
}

#[test]
fn queries_follow_the_array_that_they_index() {
    let mut random = Random::keyed(3, 0);
    let queries = repeat(30, |_| line([between(&mut random, 1, 25), between(&mut random, 25, 50)]));
    let input = format!("50 30\n{}{queries}", line((1..=50).map(|at| if at == 40 { 7 } else { 1 })));
    let a_range_contains_a_seven = |reader: &mut Reader| {
        let header = reader.numbers(2, 1, 100)?;
        let array = reader.numbers(header[0], 1, 9)?;
        let ranges = reader.rows(header[1], 2, header[0])?;
        ranges.iter().all(|range| range[0] <= range[1]).then_some(())?;
        Some(ranges.iter().any(|range| array[range[0] as usize - 1..range[1] as usize].contains(&7)))
    };
    assert_eq!(shrunk(&input, a_range_contains_a_seven), "1 1\n7\n1 1\n");
}

#[test]
fn a_graph_loses_edges_and_vertices() {
    let mut random = Random::keyed(4, 0);
    let input =
        format!("30 120\n{}", repeat(120, |_| line([between(&mut random, 1, 14), between(&mut random, 15, 30)])));
    let has_a_double_edge = |reader: &mut Reader| {
        let header = reader.numbers(2, 1, 1000)?;
        let edges = reader.rows(header[1], 2, header[0])?;
        edges.iter().all(|edge| edge[0] != edge[1]).then_some(())?;
        Some(edges.iter().enumerate().any(|(at, edge)| edges[..at].contains(edge)))
    };
    assert_eq!(shrunk(&input, has_a_double_edge), "2 2\n1 2\n1 2\n");
}

#[test]
fn a_tree_with_weights_stays_a_tree() {
    let mut random = Random::keyed(5, 0);
    let mut names: Vec<i64> = (1..=100).collect();
    random.shuffle(&mut names);
    let edges = repeat(99, |at| line([names[random.below(at as usize + 1)], names[at as usize + 1]]));
    let input = format!("100\n{}{edges}", random_line(&mut random, 100, 1000));
    let has_degree_three = |reader: &mut Reader| {
        let size = reader.array()?.len() as i64;
        let edges = reader.rows(size - 1, 2, size)?;
        let mut part: Vec<i64> = (0..=size).collect();
        for edge in &edges {
            let (a, b) = (part[edge[0] as usize], part[edge[1] as usize]);
            (a != b).then_some(())?;
            part.iter_mut().filter(|name| **name == a).for_each(|name| *name = b);
        }
        Some((1..=size).any(|vertex| edges.iter().filter(|edge| edge.contains(&vertex)).count() >= 3))
    };
    assert!(shrunk(&input, has_degree_three).starts_with("4\n1 1 1 1\n"));
}

#[test]
fn a_string_keeps_its_length() {
    let has_a_palindrome = |reader: &mut Reader| {
        let (count, word) = (reader.count()?, reader.0.next()?.as_bytes());
        (word.len() as i64 == count).then(|| word.windows(3).any(|three| three[0] == three[2] && three[0] != three[1]))
    };
    let text = shrunk("26\nthequickbrownfxfjumpsoverz\n", has_a_palindrome);
    assert!(["3\naba\n", "3\nbab\n"].contains(&text.as_str()), "{text}");
}

#[test]
fn a_grid_loses_rows_and_columns() {
    let row = |y| repeat(17, |x| if (x, y) == (9, 5) || (x, y) == (3, 11) { "#" } else { "." }.into()) + "\n";
    let has_two_blocks = |reader: &mut Reader| {
        let size = reader.numbers(2, 1, 100)?;
        let rows = (0..size[0]).map(|_| reader.0.next().filter(|row| row.len() as i64 == size[1]));
        Some(rows.collect::<Option<String>>()?.matches('#').count() == 2)
    };
    assert_eq!(shrunk(&format!("14 17\n{}", repeat(14, row)), has_two_blocks), "2 2\n.#\n#.\n");
}

#[test]
fn rows_are_removed_even_when_similar_lines_follow_them() {
    let has_a_nine = |reader: &mut Reader| {
        let size = reader.numbers(2, 1, 100)?;
        let rows = reader.rows(size[0], size[1], 9)?;
        reader.rows(2, 1, 9).map(|_| rows.concat().contains(&9))
    };
    assert_eq!(shrunk("6 1\n8\n8\n9\n8\n8\n8\n7\n7\n", has_a_nine), "1 1\n9\n1\n1\n");
}

#[test]
fn a_square_matrix_stays_square() {
    let input = format!("12\n{}", repeat(12, |y| line((0..12).map(|x| if (x, y) == (8, 3) { 5 } else { 1 }))));
    let is_asymmetric = |reader: &mut Reader| {
        let size = reader.count()?;
        let rows = reader.rows(size, size, 9)?;
        Some((0..rows.len()).any(|y| (0..y).any(|x| rows[y][x] != rows[x][y])))
    };
    assert_eq!(shrunk(&input, is_asymmetric), "2\n1 2\n1 1\n");
}

#[test]
fn only_the_two_relevant_tests_remain() {
    let mut random = Random::keyed(6, 0);
    let test = |_| {
        let edges = between(&mut random, 1, 8);
        format!("9 {edges}\n{}", repeat(edges, |_| random_line(&mut random, 2, 9)))
    };
    let one_has_fewer_edges_than_the_last = |reader: &mut Reader| {
        let tests = (0..reader.count()?).map(|_| {
            let header = reader.numbers(2, 1, 9)?;
            reader.rows(header[1], 2, header[0]).map(|edges| edges.len())
        });
        Some(tests.collect::<Option<Vec<_>>>()?.windows(2).any(|two| two[1] < two[0]))
    };
    let input = format!("40\n{}", repeat(40, test));
    assert_eq!(shrunk(&input, one_has_fewer_edges_than_the_last), "2\n1 2\n1 1\n1 1\n1 1\n1 1\n");
}

#[test]
fn tests_whose_length_is_not_in_their_first_line_are_removed() {
    let mut random = Random::keyed(7, 0);
    let test = |at| {
        let queries = between(&mut random, 1, 4);
        let array = if at == 6 { "3\n5 5 5\n".into() } else { format!("4\n{}", random_line(&mut random, 4, 4)) };
        format!("{array}{queries}\n{}", repeat(queries, |_| random_line(&mut random, 2, 9)))
    };
    let one_contains_a_five = |reader: &mut Reader| {
        let tests = (0..reader.count()?).map(|_| {
            let (array, queries) = (reader.array()?, reader.count()?);
            reader.rows(queries, 2, 9).map(|_| array.contains(&5))
        });
        Some(tests.collect::<Option<Vec<_>>>()?.contains(&true))
    };
    assert_eq!(shrunk(&format!("12\n{}", repeat(12, test)), one_contains_a_five), "1\n1\n5\n1\n1 1\n");
}

#[test]
fn numbers_in_words_are_lowered_with_their_aligned_twins() {
    let calls_a_cell = |reader: &mut Reader| {
        let rows = [reader.0.next()?, reader.0.next()?];
        let fields = rows.iter().filter(|row| row.len() == 6).flat_map(|row| [&row[..3], &row[3..]]);
        let cells: Vec<i64> =
            fields.map(|field| field.strip_prefix(' ')?.trim_start().parse().ok()).collect::<Option<_>>()?;
        let (count, calls) = (reader.count()?, reader.0.next()?.split(' '));
        let calls: Vec<i64> = calls.map(|call| call.strip_prefix('B')?.parse().ok()).collect::<Option<_>>()?;
        (cells.len() == 4 && calls.len() as i64 == count).then(|| cells[3] >= 7 && calls.contains(&cells[3]))
    };
    assert_eq!(shrunk(" 12  9\n  3 45\n3\nB12 B45 B70\n", calls_a_cell), "  0  0\n  0  7\n1\nB7\n");
}

#[test]
fn nothing_is_tried_after_the_deadline() {
    assert_eq!(
        shrink(b"2\n5 6\n"[..].into(), &Guide::guessed(&[b"1\n5\n"]), 1, budget(0), |_| Err("tried")),
        Ok(false)
    );
}

proptest! {
    #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_shrinks_the_same_at_any_job_count_and_varies_by_its_seed(
        input in "([0-4] |[0-4]\n|[-a#Σ \r\n]|9999999999999999999){0,30}",
        salt: u8,
    ) {
        let predicate = |text: &[u8]| (blake3::hash(text).as_bytes()[0] ^ salt) < 32;
        let guide = Guide::guessed(&[input.as_bytes()]);
        let shrunk = simplest(&input, &guide, 1, predicate);
        prop_assert!(complexity(&shrunk) <= complexity(input.as_bytes()));
        prop_assert_eq!(simplest(&input, &guide, 5, predicate), shrunk);
        let edited = |seed| vary(input.as_bytes(), &guide, &Default::default(), &mut Random::keyed(seed, salt.into()));
        prop_assert_eq!([1, 2, 3, 4, 5].map(edited), [1, 2, 3, 4, 5].map(edited));
    }
}

#[test]
fn large_values_stop_at_a_threshold_in_few_trials() {
    let overflows = |reader: &mut Reader| Some(reader.array()?.iter().sum::<i64>() > i32::MAX.into());
    let input = "3\n1000000000 999999999 999999998\n";
    let (text, trials) = shrunk_with(&Guide::guessed(&[input.as_bytes()]), 1, input, overflows);
    assert_eq!(text.split_whitespace().skip(1).map(|it| it.parse::<i64>().unwrap()).sum::<i64>(), 1 << 31);
    assert!(trials < 1000, "{trials}");
}
