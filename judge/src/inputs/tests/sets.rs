//! Named sets, and the flows that mix the kinds of query.

use super::{generated, lines, spec, text};
use crate::inputs::probe::{bounds, inputs_outside};
use crate::inputs::{Hints, Mix, Shape, generate, parse, validate};
use std::collections::BTreeSet;

/// Between them, these use sets in every way.
pub const SPECS: [&str; 6] = [
    "q/repeat q:/ either:/  \"add\" x/  \"del\" x/  \"kth\" k/where/1 <= q <= 1e5; 1 <= x <= 1e9/\
     if \"kth\": 1 <= k <= size(live); if \"add\": insert(live, x); if \"del\": remove(live, x)",
    "t/repeat t:/ n q/ a[n]/ repeat q:/  op x/where/1 <= t <= 1e4; 1 <= n, q <= 1e5; sum(n) <= 1e5; sum(q) <= 1e5/\
     1 <= op <= 3; 1 <= a, x <= 2e5; insert(live, a); if op == 1: insert(live, x); if op == 2: remove(live, x)/\
     if op == 3: size(live) >= 1",
    "n q/repeat q:/ op u v/where/2 <= n <= 500; 1 <= q <= 1e5; op is link|cut|ask; 1 <= u < v <= n/\
     if op == \"link\": insert(edges, u, v); if op == \"cut\": remove(edges, u, v)",
    "q/repeat q:/ either:/  \"in\" s/  \"out\" s/  \"move\" s/  \"new?\" s/where/1 <= q <= 1e5; s is [a-z]{1,5}/\
     if \"in\": insert(hall, s); if \"move\": remove(hall, s); if \"move\": insert_copy(room, s)/\
     if \"out\": remove(room, s); if \"new?\": absent(hall, s)",
    "q/repeat q:/ either:/  \"add\" m b[m]/  \"swap\" x y/  \"get\" x/where/1 <= q <= 1e4; 1 <= m <= 3/\
     0 <= b, x, y <= 1e5; insert(live, b); if \"swap\": remove(live, x); insert(live, y); if \"get\": present(live, x)",
    "q/repeat q:/ c x/where/1 <= q <= 1e5; c is [+-]; 1 <= x <= 5/\
     if c == \"+\": insert_copy(bag, x); if c == \"-\": remove(bag, x); size(bag) <= 20",
];

/// What an input of `SPECS[0]` does, by a plain simulation that also checks it.
#[derive(Debug, Default)]
struct Story {
    added: Vec<i128>,
    /// The first letter of each operation.
    kinds: String,
    most: usize,
    returns: usize,
    emptyings: usize,
    /// How often the least and the greatest member were removed, and how often `k` was 1 and the size.
    ends: [usize; 4],
}

fn story(input: &[u8]) -> Option<Story> {
    let (mut live, mut gone, mut story) = (BTreeSet::new(), BTreeSet::new(), Story::default());
    for line in str::from_utf8(input).unwrap().lines().skip(1) {
        let (kind, value) = (&line[..1], line[4..].parse::<i128>().unwrap());
        let size = live.len() as i128;
        let at_ends = match kind {
            "d" => [live.first() == Some(&value), live.last() == Some(&value), false, false],
            "k" => [false, false, value == 1, value == size],
            _ => [false; 4],
        };
        let is_legal = match kind {
            "a" => live.insert(value),
            "d" => live.remove(&value),
            _ => (1..=size).contains(&value),
        };
        is_legal.then_some(())?;
        if kind == "a" {
            story.added.push(value);
            story.returns += usize::from(!gone.insert(value));
        }
        (0..4).for_each(|end| story.ends[end] += usize::from(at_ends[end] && size > 50));
        story.kinds += kind;
        story.most = story.most.max(live.len());
        story.emptyings += usize::from(live.is_empty() && story.most > 50);
    }
    Some(story)
}

fn story_of(constraints: &str, shape: &str) -> Story {
    story(&generated(SPECS[0], constraints, shape)).unwrap()
}

#[test]
fn the_validator_agrees_with_a_simulation_on_every_short_run() {
    let (spec, operations) = (spec(SPECS[0]), ["add 1", "add 2", "del 1", "del 2", "kth 1", "kth 2"]);
    for number in 0..6usize.pow(4) {
        let rows = String::from_iter((0..4).map(|row| format!("{}\n", operations[number / 6usize.pow(row) % 6])));
        let input = format!("4\n{rows}").into_bytes();
        assert_eq!(validate(&spec, &input).is_ok(), story(&input).is_some(), "{rows}");
    }
}

#[test]
fn a_fault_names_its_line_and_its_values() {
    let cases = [
        (0, "2\nadd 5\nadd 5\n"),
        (0, "3\nadd 5\ndel 5\ndel 5\n"),
        (0, "2\nadd 5\nkth 2\n"),
        (1, "2\n1 1\n7\n3 1\n1 1\n8\n2 7\n"),
        (1, "1\n1 2\n7\n2 7\n3 1\n"),
        (2, "3 2\nlink 1 2\ncut 1 3\n"),
        (3, "2\nin ab\nnew? ab\n"),
        (4, "2\nadd 2 1 2\nswap 1 2\n"),
        (5, "5\n+ 1\n+ 1\n- 1\n- 1\n- 1\n"),
    ];
    let fault = |(at, input): (usize, &str)| validate(&spec(SPECS[at]), input.as_bytes()).unwrap_err().to_string();
    let specs = [
        "q/x[q]/where/insert(live, x); remove(lvie, x)",
        "q/x[q]/where/insert(live, y)",
        "q/x[q]/where/size(x) <= 5",
        "q/(x y)[q]/where/insert(live, x); remove(live, x, y)",
        "q/x[q]/where/if size(live) < 5: insert(live, x)",
        "q/x[q]/where/group a/insert(live, x)",
        "n/a[n]/b[n]/where/insert(live, a); remove(live, b)",
        "n/a[n]/k/where/insert(live, a); k <= size(live)",
        "t z/repeat t:/ n/ a[n]/where/insert(live, a); present(live, z)",
        "q/x[q]/where/1 <= insert(live, x)",
        "q/(u v)[q]/where/insert(edges, min(u, v), max(u, v))",
        "q/x[q]/where/insert_copy(bag, 0)",
        "q/x[q]/where/if x == 1: insert_copy(bag, q)",
    ];
    let error = |spec: &str| parse(&text(spec), &Default::default()).unwrap_err().to_string();
    insta::assert_snapshot!([cases.map(fault).join("\n"), specs.map(error).join("\n\n")].join("\n\n"));
}

#[test]
fn a_set_starts_empty_in_each_test_and_a_row_changes_it_in_the_written_order() {
    for (text, input) in [
        (SPECS[1], "2\n1 1\n7\n3 1\n1 1\n7\n2 7\n"),
        (SPECS[4], "3\nadd 1 4\nswap 4 4\nget 4\n"),
        ("n/a[n]/b[n + 0]/where/insert(live, a); remove(live, b)", "2\n1 2\n2 1\n"),
        ("n/a[n]/repeat 1:/ k/where/insert(live, a); k == size(live)", "2\n5 6\n2\n"),
        ("t/repeat t:/ s q/ x[q]/where/insert(live, s); remove(live, x)", "2\n1 0\n\n1 1\n1\n"),
        ("size insert/where/size <= insert", "1 2\n"),
    ] {
        assert_eq!(validate(&spec(text), input.as_bytes()).err(), None, "{text}");
    }
}

#[test]
fn flows_look_as_they_are_named() {
    let [mixed, grow, drain, churn, phases] =
        ["", "grow", "drain", "churn", "phases"].map(|shape| story_of("q == 1000", shape));
    assert!(mixed.most > 150 && mixed.returns > 10 && mixed.ends[2..].iter().all(|&count| count > 10), "{mixed:?}");
    assert!(grow.most > 800 && !grow.kinds.contains('d'), "{grow:?}");
    assert!(drain.most > 300 && drain.emptyings > 0, "{drain:?}");
    assert!(churn.most <= 16 && churn.returns > 100, "{churn:?}");
    assert_eq!(phases.kinds, "a".repeat(500) + &"k".repeat(500));
    assert!(story_of("q == 1000", "sorted").added.is_sorted());
    assert!(story_of("q == 1000", "reversed drain").added.iter().rev().is_sorted());
    assert_eq!(story_of("q == 1000", "min phases").added, Vec::from_iter(1..=500));
}

#[test]
fn a_tight_range_is_filled_without_luck() {
    assert_eq!(story_of("q == 3000; x <= 1500", "phases").most, 1500);
    assert_eq!(story_of("q == 3000; x <= 3", "grow").most, 3);
    assert_eq!(story_of("q == 300; x % 2 == 0", "phases few").most, 150);
    assert_eq!(lines(&generated(SPECS[1], "t == 1; a <= 700; q == 1", "large"))[1], [700, 1]);
    assert_eq!(lines(&generated(SPECS[2], "n == 20; q == 190; op == \"link\"", "")).len(), 191);
    assert_eq!(lines(&generated(SPECS[1], "t == 1; n == 1; q == 2000; size(live) >= 1", "drain")).len(), 2003);
}

#[test]
fn a_search_tries_the_flows_unasked() {
    let spec = crate::inputs::extend(&spec(SPECS[0]), "q <= 400").unwrap();
    let stories = (0..99).map(|seed| story(&Mix::FullSize.input(&spec, &Hints::default(), seed).unwrap()).unwrap());
    let stories = Vec::from_iter(stories);
    assert!(stories.iter().any(|story| story.kinds.ends_with(&"k".repeat(200))));
    assert!(stories.iter().any(|story| story.emptyings > 0));
    assert!((0..4).all(|end| stories.iter().any(|story| story.ends[end] > 10)));
}

#[test]
fn flows_mix_the_lines_of_a_spec_with_no_set() {
    for text in [
        "q/repeat q:/ either:/  \"1\" x/  \"2\" x/  \"3\"/where/q == 100; 1 <= x <= 9",
        "q/repeat q:/ t x/where/q == 100; 1 <= t <= 3; 1 <= x <= 9; if t == 1: x <= 5",
    ] {
        let stretches = |shape| {
            let kinds = Vec::from_iter(lines(&generated(text, "", shape))[1..].iter().map(|line| line[0]));
            Vec::from_iter(kinds.chunk_by(i128::eq).map(<[i128]>::len))
        };
        assert_eq!(["single", "phases"].map(stretches), [vec![100], vec![50, 50]]);
    }
}

#[test]
fn thousands_of_operations_shrink_to_the_few_that_matter() {
    let input = generated(SPECS[0], "q == 2000", "");
    let adds_again = |input: &[u8]| story(input).is_some_and(|story| story.returns > 0);
    assert_eq!(super::edits::shrunk(SPECS[0], input.clone(), adds_again), "3\nadd 1\ndel 1\nadd 1\n");
    let asks_for_the_third = |input: &[u8]| {
        str::from_utf8(input)
            .unwrap()
            .lines()
            .any(|line| line.starts_with('k') && line[4..].parse::<u32>().unwrap() > 2)
    };
    let simplest = super::edits::shrunk(SPECS[0], input, asks_for_the_third);
    assert!(simplest.len() == 26 && simplest.ends_with("kth 3\n"), "{simplest}");
}

#[test]
fn each_demand_of_a_set_is_broken_alone_and_its_bounds_are_reached() {
    let spec = spec(&SPECS[0].replace("1e5", "40"));
    for constraint in spec.constraints.iter().filter(|constraint| constraint.text.contains("live")) {
        let inputs = inputs_outside(&spec, constraint);
        assert!(!inputs.is_empty(), "{}", constraint.text);
        assert!(inputs.iter().all(|(input, _)| story(input).is_none()), "{}", constraint.text);
    }
    assert!(bounds(&spec).all(|bound| bound.suggest(&spec, 1).is_ok()));
    let is_out_of_reach = |bound| {
        let bounded = crate::inputs::extend(&spec, bound).unwrap();
        bounds(&bounded).last().unwrap().is_out_of_reach(&bounded)
    };
    assert_eq!(["k <= 39", "k <= 40"].map(is_out_of_reach), [false, true]);
}

/// Users have stored these cases. If this test fails, change the code back.
#[test]
fn the_output_of_a_flow_never_changes() {
    let mut hasher = blake3::Hasher::new();
    for text in SPECS.into_iter().chain([super::GRID]) {
        let spec = spec(&text.replace("1e5", "60").replace("1e4", "9").replace("500", "9"));
        for (shape, seed) in ["", "sorted", "grow", "drain", "churn", "phases", "single"].into_iter().zip(0..) {
            let shape = Shape::parse(&format!("large {shape}")).unwrap();
            hasher.update(&generate(&spec, shape, seed).unwrap_or_else(|error| panic!("{text}: {shape:?}: {error}")));
        }
    }
    assert_eq!(&hasher.finalize().to_hex()[..16], "d3091cdc3d7d0cdd");
}
