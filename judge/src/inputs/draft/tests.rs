//! Drafts from readings that are built by hand, and from the constraints of `--where`.

use super::cases::Cases;
use super::{Draft, WhereError, marked_guesses};
use crate::inputs::statement::{Citation, Fact, Reading, Unread};
use crate::inputs::{Hints, Mix, parse, validate};

/// A fact is a constraint. One that starts with `?` is an unread sentence about the names that follow.
fn try_draft(samples: &[&str], facts: &[&str], where_texts: &[&str]) -> Result<Draft, WhereError> {
    let mut reading = Reading::default();
    for (text, line) in facts.iter().zip(1..) {
        let citation = Citation { line, words: format!("It says {text}.") };
        match text.strip_prefix('?') {
            Some(names) => {
                reading.unread.push(Unread { citation, names: names.split_whitespace().map(Into::into).collect() })
            }
            None => reading.facts.push(Fact { constraint: text.to_string(), citation, is_explicit: true }),
        }
    }
    from_reading(samples, &reading, where_texts)
}

fn from_reading(samples: &[&str], reading: &Reading, where_texts: &[&str]) -> Result<Draft, WhereError> {
    let samples: Vec<_> = samples.iter().map(|sample| sample.as_bytes()).collect();
    let where_texts: Vec<_> = where_texts.iter().map(|text| text.to_string()).collect();
    let cases = Cases::in_each_layout(&samples).next().unwrap();
    Draft::without_validator(cases, |_| reading.clone(), &where_texts).map(Option::unwrap)
}

fn draft(samples: &[&str], facts: &[&str], where_texts: &[&str]) -> Draft {
    try_draft(samples, facts, where_texts).unwrap()
}

#[track_caller]
fn accepts(draft: &Draft, input: &str) -> bool {
    validate(&parse(&draft.text, &Default::default()).unwrap(), input.as_bytes()).is_ok()
}

fn is_firm(draft: &Draft, input: &str) -> bool {
    draft.departure(input.as_bytes()).is_none()
}

const ARRAYS: &[&str] = &["5 2\n3 1 4 1 5\n", "8 3\n2 7 1 8 2 8 1 9\n", "4 4\n9 9 2 6\n"];
const ARRAY_FACTS: &[&str] = &["1 <= n", "n <= 2 * 10^5", "0 <= m", "m <= 10^9", "abs(a) <= 1000"];
const TREES: &[&str] = &["5\n1 2\n1 3\n3 4\n3 5\n", "2\n2 1\n"];
const GRIDS: &[&str] = &["3 4\nS..#\n.#..\n...G\n", "2 2\nSG\n##\n"];
const WORDS: &[&str] = &["abca\n", "db\n"];
const TESTS: &[&str] = &["3\n2\n5 7\n4\n1 1 2 9\n1\n8\n"];
const QUERIES: &[&str] = &["4 4\n10 20 30 40\n1 2 99\n2 4\n2 1\n1 3 57\n"];
const POINTS: &[&str] = &["2\n0.50 1.25\n-3.00 2.75\n", "1\n1.00 1.00\n"];

#[test]
fn facts_become_lines_that_cite_their_sentences() {
    let drafts = [
        draft(ARRAYS, &["1 <= n <= 1000", "n <= 100", "n <= 500", "1 <= m <= n", "abs(a) < 10", "sum(a) <= 99"], &[]),
        draft(ARRAYS, &["n <= 7", "2 <= n", "?a", "m <= n", "0 <= a <= 9"], &[]),
        draft(&["3\n0 1\n2 1\n"], &["tree(n, x, y)", "0 <= x", "0 <= y", "2 <= n <= 50"], &[]),
        draft(GRIDS, &["1 <= n, m <= 50", "n * m <= 900", "s is [.#SG]+", "count(s, \"S\") == 1"], &[]),
        draft(WORDS, &["len(s) <= 100"], &[]),
        draft(&["12\n", "7\n"], &["n is [0-9]+", "len(n) <= 1000"], &[]),
        draft(POINTS, &["1 <= n <= 9", "x is real(6)", "abs(x) <= 10.5", "0 < y", "y <= 100"], &[]),
        draft(ARRAYS, ARRAY_FACTS, &["n <= 3e5; m >= 5", "distinct(a)"]),
        draft(ARRAYS, &[], &["n >= 1000; a <= 1e9"]),
    ];
    insta::assert_snapshot!(drafts.map(|draft| draft.text).join("\n"));
}

#[test]
fn no_guess_narrows_what_the_statement_bounds() {
    let draft = draft(ARRAYS, ARRAY_FACTS, &[]);
    assert!(is_firm(&draft, "1 1000000000\n-1000\n") && accepts(&draft, "1 1000000000 \n-1000\n\n"));
    assert!(!accepts(&draft, "1 1\n1001\n") && !is_firm(&draft, "1 1\n1001\n"));
    assert!(draft.is_bounded && marked_guesses(&draft.text) == 0 && draft.reaches().len() == 1, "{}", draft.text);
}

#[test]
fn a_value_that_relations_bound_is_no_gap() {
    let bounded: [(&[&str], &[&str]); 6] = [
        (TREES, &["2 <= n <= 100", "tree(n, x, y)"]),
        (&["4\n3 1 4 2\n"], &["1 <= n <= 100", "permutation(a)"]),
        (&["4\n0110\n", "6\n111000\n"], &["1 <= n <= 100", "s is [01]{n}"]),
        (&["4\n0110\n", "6\n111000\n"], &["1 <= n <= 100", "s is [01]+"]),
        (&["up\n", "down\n"], &["s is up|down|left"]),
        (TESTS, &["1 <= t <= 100", "1 <= n", "sum(n) <= 1000", "1 <= a <= 9"]),
    ];
    for (samples, facts) in bounded {
        let draft = draft(samples, facts, &[]);
        assert!(draft.gaps.is_empty() && is_firm(&draft, samples[0]), "{}", draft.text);
    }
}

#[test]
fn what_was_not_read_makes_every_input_doubtful() {
    let lacking: [(&[&str], &[&str], &str); 5] = [
        (ARRAYS, &["1 <= m <= n", "1 <= a <= 9"], "no upper bound was read for n"),
        (WORDS, &["1 <= len(s) <= 9"], "no alphabet was read for s"),
        (WORDS, &["s is [a-z]+"], "no upper bound was read for len(s)"),
        (&["5\n"], &["1 <= n <= 9", "?n"], "a sentence was not understood, in line 2: \"It says ?n.\""),
        (
            &["5\n"],
            &["1 <= n", "n <= 4"],
            "no upper bound was read for n; a sample contradicts `n <= 4`, read in line 2: \"It says n <= 4.\"",
        ),
    ];
    for (samples, facts, gap) in lacking {
        let draft = draft(samples, facts, &[]);
        let departure = draft.departure(samples[0].as_bytes());
        assert_eq!((departure.gaps, departure.distance), (vec![gap.to_owned()], 0));
        assert!(draft.text.contains(gap), "{}", draft.text);
    }
}

#[test]
fn strong_evidence_of_a_missed_rule_is_a_doubt_but_no_line() {
    let draft = draft(TREES, &["2 <= n <= 100", "1 <= x, y <= n"], &[]);
    let cycle = "4\n1 2\n2 3\n3 1\n";
    assert!(accepts(&draft, cycle) && is_firm(&draft, "3\n3 2\n3 1\n"));
    assert_eq!(draft.departure(cycle.as_bytes()).doubts[0].question, "edges x y that do not form a tree");
}

#[test]
fn a_statement_with_nothing_that_holds_adds_only_its_unread_sentences() {
    let [without, wrong, unread] = [&[][..], &["n <= 1"], &["n <= 1", "?a"]].map(|facts| draft(ARRAYS, facts, &[]));
    assert!(wrong.text.starts_with(&without.text) && wrong.facts == 0 && is_firm(&wrong, ARRAYS[0]));
    assert!(unread.text.starts_with(&without.text) && unread.gaps.len() == 1 && !is_firm(&unread, ARRAYS[0]));
}

#[test]
fn facts_that_contradict_each_other_do_not_lose_the_draft() {
    let empty_arrays = ["0 2\n\n5 6\n", "3 1\n7 8 9\n4\n"];
    let draft = draft(
        &empty_arrays,
        &["0 <= n <= 5", "if n == 4: a == 1", "n <= m - 9", "1 <= a <= 9", "a is real(1, 1)"],
        &[],
    );
    assert_eq!(draft.dropped.len(), 2, "{}", draft.text);
    assert!(empty_arrays.iter().all(|sample| accepts(&draft, sample)));
}

#[test]
fn a_citation_stays_a_comment_whatever_it_has() {
    for words in ["x\nn <= 1; n is [a]\r\0#\"\u{2028}".to_owned(), "𝑛".repeat(5000)] {
        let citation = Citation { line: 1, words };
        let long = format!("n != {}", "0 + ".repeat(20) + &" ".repeat(800) + "0");
        let fact =
            |constraint: &str| Fact { constraint: constraint.into(), citation: citation.clone(), is_explicit: true };
        let unread = vec![Unread { citation: citation.clone(), names: Vec::new() }];
        let reading = Reading { facts: ["n <= 9", "n <= 1", &long].map(fact).into(), unread };
        let draft = from_reading(&["5\n"], &reading, &[]).unwrap();
        assert_eq!(["9\n", "10\n", "0\n"].map(|input| accepts(&draft, input)), [true, false, false], "{}", draft.text);
    }
}

#[test]
fn huge_and_missing_bounds_still_give_inputs_of_full_size() {
    let huge: [(&[&str], &[&str]); 4] = [
        (ARRAYS, &["1 <= n, m <= 1e18", "1 <= a <= 9"]),
        (GRIDS, &["1 <= n, m <= 1e5", "s is [.#SG]{m}"]),
        (&["2 3\n5 70 1\n4 4 19\n"], &["1 <= n, m <= 1e5", "1 <= a <= 99"]),
        (TESTS, &["1 <= t <= 1e5", "1 <= n <= 900", "1 <= a <= 9"]),
    ];
    for (samples, facts) in huge {
        let draft = draft(samples, facts, &[]);
        let input = Mix::FullSize.input(&draft.reaches().last().unwrap().spec, &Hints::default(), 1);
        assert!((1_000_000..10_000_000).contains(&input.unwrap().len()), "{facts:?}");
    }
}

#[test]
fn the_user_replaces_a_side_and_the_relations_of_the_named_values() {
    let one_side = draft(ARRAYS, &[], &["n <= 9"]);
    assert!(is_firm(&one_side, "9 3\n1 1 1 1 1 1 1 1 1\n") && !is_firm(&one_side, "3 2\n1 1 1\n"));
    let greater = "2 4\n1 1\n";
    assert!(!is_firm(&draft(ARRAYS, &[], &["1 <= n <= 9"]), greater));
    assert!(is_firm(&draft(ARRAYS, &[], &["1 <= n <= 9", "m <= 9"]), greater));
    assert!(is_firm(&draft(ARRAYS, ARRAY_FACTS, &["a <= 5000"]), "1 1\n5000\n"));
    let narrow = draft(ARRAYS, ARRAY_FACTS, &["n <= 2"]);
    assert!(!accepts(&narrow, ARRAYS[0]) && validate(narrow.narrowing().unwrap(), ARRAYS[0].as_bytes()).is_err());
}

#[test]
fn only_more_than_a_bound_on_its_names_answers_a_sentence() {
    let facts = [ARRAY_FACTS, &["?a"]].concat();
    let gaps = |where_texts| draft(ARRAYS, &facts, &[where_texts]).gaps.len();
    assert_eq!(["1 <= a <= 5", "a == 3", "abs(a) < 5", "m <= n"].map(gaps), [1; 4]);
    assert_eq!(["distinct(a)", "a <= n", "sum(a) <= 50", "a % 2 == 0", "a == a"].map(gaps), [0; 5]);
}

#[test]
fn a_faulty_where_is_an_error_that_says_why() {
    for (where_texts, why) in [
        ("k <= 5", "the names of the input are n, m, a"),
        ("n = 5", "write `==`"),
        ("n <= 5; n >= 6", "leaves no value"),
        ("n >= 1e6", "together with `1e6 <= n`"),
        ("m < n; n < m", "`n < m`"),
        ("n is [a-z]+", "`n` has another type"),
    ] {
        let error = try_draft(ARRAYS, ARRAY_FACTS, &[where_texts]).err().unwrap().to_string();
        assert!(error.contains(why), "{where_texts}: {error}");
    }
}

#[test]
fn the_suggested_where_removes_every_doubt_but_an_unread_sentence() {
    let problems: [(&[&str], &[&str]); 16] = [
        (ARRAYS, &[]),
        (ARRAYS, &["m <= n", "a <= 100"]),
        (TREES, &[]),
        (TREES, &["2 <= n <= 100", "1 <= x, y <= n"]),
        (GRIDS, &[]),
        (GRIDS, &["1 <= n <= 9"]),
        (WORDS, &[]),
        (TESTS, &[]),
        (TESTS, &["1 <= t <= 5", "1 <= n <= 1000"]),
        (QUERIES, &[]),
        (POINTS, &[]),
        (&["7H\n", "QS\n", "9S\n"], &[]),
        (&["(x(y))\n", "()x\n"], &[]),
        (&["(())\n", "()\n"], &["s is [()]+", "len(s) <= 20"]),
        (&["a;'\"\n", "#]\\\n"], &[]),
        (&["5\n2 1 3 5 4\n", "2\n1 2\n"], &[]),
    ];
    for (samples, facts) in problems {
        let first = draft(samples, facts, &[]);
        let mut doubtful = 0;
        for (reach, seed) in first.reaches().iter().flat_map(|reach| (0..4).map(move |seed| (reach, seed))) {
            let Ok(input) = Mix::Small.input(&reach.spec, &Hints::default(), seed) else { continue };
            if !first.departure(&input).is_none() {
                doubtful += 1;
                let settling = first.settling(&input).unwrap();
                let departure = draft(samples, facts, &[&settling]).departure(&input);
                assert!(departure.is_none(), "{samples:?} {facts:?} {settling}: {departure:?}");
            }
        }
        assert!(doubtful > 0, "{samples:?} {facts:?}");
    }
}
