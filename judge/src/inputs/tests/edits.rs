use super::{GRAPH, GRID, OTHERS, TESTS, all_specs, generated, lines, spec};
use crate::inputs::{Budget, Guide, Hints, Random, Shape, Spec, generate, shrink, validate, vary};
use std::collections::HashSet;
use std::time::{Duration, Instant};

fn shrunk_by(guide: &Guide, input: Vec<u8>, fails: impl Fn(&[u8]) -> bool) -> String {
    let (mut best, deadline) = (input.clone(), Instant::now() + Duration::from_secs(600));
    let finished = shrink(input.into(), guide, 2, Budget { deadline, lowering_time: Duration::MAX }, |batch| {
        Ok::<_, ()>(batch.iter().position(|input| fails(input)).inspect(|&at| best = batch[at].to_vec()))
    });
    assert_eq!(finished, Ok(true));
    String::from_utf8(best).unwrap()
}

pub fn shrunk(text: &str, input: Vec<u8>, fails: impl Fn(&[u8]) -> bool) -> String {
    shrunk_by(&Guide::exact(spec(text)), input, fails)
}

fn edits(input: &[u8], guide: &Guide, count: usize) -> Vec<Vec<u8>> {
    let mut random = Random::keyed(1, 0);
    (0..count).map(|_| vary(input, guide, &Hints::default(), &mut random)).collect()
}

/// Under `sum(a) == s`, an edit would have to change two values to match.
fn specs_without_a_total() -> impl Iterator<Item = (&'static str, Spec)> {
    all_specs().filter(|(text, _)| !text.contains("sum(a) == s"))
}

#[test]
fn an_input_of_every_spec_shrinks_to_a_few_values() {
    for (text, spec) in specs_without_a_total() {
        let input = (0..3).map(|seed| generate(&spec, Shape::small(), seed).unwrap()).max_by_key(Vec::len).unwrap();
        let simplest = shrunk(text, input.clone(), |_| true);
        assert!(simplest.len() < input.len() && simplest.split_whitespace().count() <= 10, "{simplest} for {text}");
    }
}

#[test]
fn shrinking_keeps_the_structure_that_the_spec_demands() {
    let has_a_cycle = |input: &[u8]| lines(input)[0][1] >= lines(input)[0][0];
    assert!(shrunk(GRAPH, generated(GRAPH, "n == 30; m == 60", ""), has_a_cycle).starts_with("3 3\n"));
    let has_a_wall = |input: &[u8]| input.contains(&b'#');
    assert!(shrunk(GRID, generated(GRID, "h == 9; w == 9; q == 20", ""), has_a_wall).len() <= 15);
    let has_a_negative = |input: &[u8]| input.contains(&b'-');
    assert_eq!(shrunk(TESTS, generated(TESTS, "t == 9; n <= 20", ""), has_a_negative), "1\n1 1\n-1\n0\n");
    assert_eq!(shrunk(OTHERS[1], generated(OTHERS[1], "n == 40", ""), |_| true), "2\n2 1\n");
}

#[test]
fn every_figure_shrinks_to_a_small_triangle() {
    for (text, shape) in super::geometry::FIGURES.into_iter().flat_map(|text| [(text, "spiral"), (text, "sliver")]) {
        let text = text.replace("1e5", "40").replace("1e4", "2").replace("500", "40");
        let simplest = shrunk(&text, generated(&text, "", &format!("large {shape}")), |_| true);
        assert!(simplest.len() <= 26, "{simplest} for {text}");
    }
}

#[test]
fn a_decimal_loses_its_places() {
    let is_large = |input: &[u8]| str::from_utf8(input).unwrap().trim().parse::<f64>().unwrap() > 3.2;
    assert_eq!(shrunk("x/where/x is real(6); 0 <= x <= 100", b"71.234567\n".into(), is_large), "4\n");
}

#[test]
fn an_exact_guide_keeps_a_rule_that_edits_know_nothing_of() {
    let guide = Guide::exact(spec("n/a[n]/where/1 <= n <= 50; 0 <= a <= 99; sum(a) % 2 == 1"));
    let different: HashSet<_> = edits(b"3\n5 8 20\n", &guide, 200).into_iter().collect();
    assert!(different.len() > 50 && different.iter().all(|input| lines(input)[1].iter().sum::<i128>() % 2 == 1));
    assert_eq!(shrunk_by(&guide, b"3\n5 8 20\n".into(), |_| true), "1\n1\n");
}

#[test]
fn edits_that_no_guide_has_checked_are_often_valid() {
    for (text, spec) in specs_without_a_total() {
        let input = (0..3).map(|seed| generate(&spec, Shape::small(), seed).unwrap()).max_by_key(Vec::len).unwrap();
        let unchecked = edits(&input, &Guide::guessed(&[]).preferring(Some(spec.clone())), 200);
        let valid: HashSet<_> =
            unchecked.iter().filter(|edit| **edit != input && validate(&spec, edit).is_ok()).collect();
        assert!(valid.len() >= 4, "{} for {text}", valid.len());
    }
}

#[test]
fn edits_of_an_array_stay_valid_and_reach_the_extremes() {
    let read = |text: Vec<u8>| {
        let text = String::from_utf8(text).ok()?;
        let (count, array) = text.strip_suffix('\n')?.split_once('\n')?;
        let array: Vec<u32> = array.split(' ').map(|word| word.parse().ok()).collect::<Option<_>>()?;
        (count.parse() == Ok(array.len())).then_some(array)
    };
    let input = b"5\n3 14 15 9 26\n";
    let arrays: Vec<_> = edits(input, &Guide::guessed(&[input]), 5000).into_iter().filter_map(read).collect();
    assert!(arrays.len() > 2000, "{} are valid", arrays.len());
    assert!(arrays.iter().any(|array| array.len() == 1));
    assert!(arrays.iter().any(|array| array.len() == 100));
    assert!(arrays.iter().any(|array| array.len() > 2 && array.iter().all(|&value| value == 1_000_000_000)));
    assert!(arrays.contains(&vec![26, 15, 14, 9, 3]));
}

#[test]
fn an_edit_keeps_fields_and_line_ends_and_reaches_into_words() {
    let guide = Guide::exact(spec("a b/s/where/1 <= a, b <= 99; s is B[1-9][0-9]?; whitespace is loose"));
    let all = edits(b" 12  9\r\nB12\r\n", &guide, 300);
    let layout = regex::bytes::Regex::new(r"\A( [ 1-9][0-9]){2}\r\nB[0-9]+\r\n\z").unwrap();
    all.iter().for_each(|edit| assert!(layout.is_match(edit), "{}", edit.escape_ascii()));
    assert!(all.iter().any(|edit| edit.starts_with(b"  9 12")) && all.iter().any(|edit| edit.ends_with(b"B13\r\n")));
}
