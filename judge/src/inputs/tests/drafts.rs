use super::{GRAPH, OTHERS, TESTS, all_specs, spec};
use crate::inputs::draft::{Draft, Evidence, LINES_OF_WORDS, Oracle};
use crate::inputs::statement::{Document, Markup};
use crate::inputs::{Shape, Size, generate, validate};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn document(statement: &str) -> Option<Document> {
    (!statement.is_empty()).then(|| Document::read(statement, Markup::Markdown, &Default::default()))
}

#[track_caller]
fn drafted(cases: &[&[u8]], statement: &str, validator: Option<&str>) -> String {
    let truth = validator.map(spec);
    let mut ask = |input: &[u8]| Some(validate(truth.as_ref()?, input).is_ok());
    let document = document(statement);
    let draft = match validator {
        Some(_) => {
            Evidence { inputs: cases, document: document.as_ref(), where_texts: &[] }.draft_to_keep(&mut ask).unwrap()
        }
        None => Draft::from_samples(cases, document.as_ref()),
    };
    let omits_blank_lines = draft.as_ref().is_some_and(|draft| draft.omits_blank_lines);
    let text = draft.map_or(LINES_OF_WORDS.into(), |draft| draft.text);
    for case in cases {
        let lines = case.split_inclusive(|&byte| byte == b'\n');
        let kept = lines.filter(|line| !omits_blank_lines || !line.trim_ascii().is_empty());
        assert_eq!(validate(&spec(&text), &Vec::from_iter(kept.flatten().copied())).err(), None, "{text}");
    }
    text
}

#[test]
fn samples_alone_give_the_structure() {
    let samples: [&[&str]; 16] = [
        &["2 3\n101\n110\n", "3 2\n11\n10\n10\n"],
        &["2\n3 2\n1 2\n2 3\n4 1\n1 4\n"],
        &["5 2\n3 1 4 1 5\n", "3 3\n10 -20 30\n"],
        &["3\n2\n5 7\n4\n1 1 2 9\n1\n8\n"],
        &["5\n1 2\n1 3\n3 4\n3 5\n", "2\n2 1\n"],
        &["4 5\n1 2 30\n2 3 10\n3 4 25\n4 1 70\n1 3 5\n", "3 2\n1 2 9\n3 2 9\n"],
        &["3 4\nS..#\n.#..\n...G\n", "2 2\nSG\n##\n"],
        &["6\n3 1 6 2 5 4\n", "1\n1\n"],
        &["5 4\n9 8 70 6 5\n1 3\n2 5\n4 4\n1 5\n", "2 1\n11 12\n1 2\n"],
        &["4 4\n10 20 30 40\n1 2 99\n2 4\n2 1\n1 3 57\n"],
        &["3 4\n7 2\n9 9\n0 0\n", "5 1\n0 0\n"],
        &["9\n2 3 5 8 13 21 34 55 89\n"],
        &["4\n0110\n", "6\n111000\n"],
        &["2\n0.50 1.25\n-3.00 2.75\n", "1\n1.00 1.00\n"],
        &["3 \n1 2  2\n\n", "2\n40 5"],
        &["the cat sat\non 2 mats and then\nleft\n", "1\nx 2\n3 y z 5 6 7\n\nw w\n"],
    ];
    let text = |cases: &[&str]| {
        format!("{cases:?}\n{}", drafted(&Vec::from_iter(cases.iter().map(|case| case.as_bytes())), "", None))
    };
    insta::assert_snapshot!(samples.map(text).join("\n"));
}

fn from_samples(samples: &[&str], statement: &str) -> Draft {
    let samples = Vec::from_iter(samples.iter().map(|sample| sample.as_bytes()));
    Draft::from_samples(&samples, document(statement).as_ref()).unwrap()
}

fn to_search(inputs: &[&[u8]], oracle: Oracle) -> Option<Draft> {
    Evidence { inputs, document: None, where_texts: &[] }.draft_to_search(oracle).unwrap()
}

fn questions(draft: &Draft, input: &str) -> Vec<String> {
    let departure = draft.departure(input.as_bytes());
    assert_eq!(departure.distance == 0, departure.doubts.is_empty(), "{input}");
    departure.doubts.into_iter().map(|doubt| doubt.question).collect()
}

const ARRAYS: [&str; 3] = ["5 2\n3 1 4 1 5\n", "8 3\n2 7 1 8 2 8 1 9\n", "4 4\n9 9 2 6\n"];

#[test]
fn doubts_come_in_the_order_of_how_likely_they_are_to_be_rules() {
    let draft = from_samples(&ARRAYS, "");
    assert_eq!(questions(&draft, "4 2\n1 1 1 1\n"), [""; 0]);
    assert_eq!(
        questions(&draft, "3 5\n0 10 1\n"),
        [
            "m greater than n",
            "a = 0 (the samples have 1 to 9)",
            "n = 3 (the samples have 4 to 8)",
            "m = 5 (the samples have 2 to 4)",
            "a = 10 (the samples have 1 to 9)"
        ]
    );
    assert_eq!(draft.departure(b"2 2\n1 1\n").doubts[0].constraint, "4 <= n");
    let [round, far] = ["4 2\n1 10 1 1\n", "4 2\n1 5000 1 1\n"].map(|input| draft.departure(input.as_bytes()));
    assert!(round.distance < far.distance && !round.is_beyond_draft && far.is_beyond_draft);
    assert_eq!(questions(&draft, "4 2\n1 1\n"), ["lines that are laid out like these"]);
}

/// The samples, an input like them, one that breaks a rule that they keep, and the first doubt about that.
const RULES: [(&[&str], &str, &str, &str); 18] = [
    (&["1 9\n", "3 4\n", "6 8\n"], "2 5\n", "6 5\n", "n greater than m"),
    (&["2\n", "14\n", "8\n"], "6\n", "7\n", "an odd value of n"),
    (&["15\n", "40\n", "25\n", "30\n"], "20\n", "21\n", "a value of n that 5 does not divide"),
    (&["2\n", "13\n"], "7\n", "9\n", "a value of n that is not prime"),
    (&["10 5\n", "-9 6\n"], "3 5\n", "0 5\n", "n = 0"),
    (&["3\n70 11 42\n"], "3\n12 50 13\n", "3\n12 50 12\n", "equal values in a"),
    (&["4\n11 11 42 70\n"], "4\n12 12 12 13\n", "4\n13 12 12 12\n", "values of a that are not in rising order"),
    (&["4\n70 42 11 11\n"], "4\n13 12 12 12\n", "4\n12 12 12 13\n", "values of a that are not in falling order"),
    (&["5\n2 1 3 5 4\n", "2\n1 2\n"], "3\n3 1 2\n", "3\n4 1 2\n", "a greater than n"),
    (&["2 90\n50 40\n", "3 71\n30 11 30\n"], "2 80\n40 40\n", "2 80\n40 41\n", "sum(a) greater than m"),
    (&["4\n1 2\n3 2\n2 4\n"], "4\n4 1\n4 2\n4 3\n", "4\n1 2\n2 3\n3 1\n", "edges x y that do not form a tree"),
    (&["5 3\n1 3\n3 1\n5 2\n", "2 1\n1 2\n"], "3 1\n2 1\n", "3 1\n2 2\n", "x = y"),
    (&["é\n", "øa\n"], "é\n", "ab\n", "s other than é or øa"),
    (&["(x(y))\n", "()x\n"], "()x\n", ")x(()\n", "brackets in s that are not balanced"),
    (&["abc\ncab\n", "ba\nac\n"], "cc\nab\n", "cc\nabb\n", "len(r) greater than len(s)"),
    (&["7H\n", "QS\n", "9S\n"], "9H\n", "HQ\n", "this s (in the samples, s is [79Q][HS])"),
    (&["abca\n", "db\n"], "ddd\n", "dez\n", "characters in s other than [abcd]"),
    (&["2\nup\ndown\n", "1\nup\n"], "1\nup\n", "1\npun\n", "s other than down or up"),
];

/// The same for habits. An input that breaks one often breaks a relation too, so its doubt need not be the first.
const HABITS: [(&[&str], &str, &str, &str); 8] = [
    (&["4 8\n", "4 10\n", "1 3\n"], "3 7\n", "3 4\n", "m less than 2 * n"),
    (&["1 5 7\n", "4 1 6\n", "3 3 20\n", "2 4 9\n"], "2 3 8\n", "4 5 8\n", "n + m greater than k"),
    (&["0 7\n", "4 0\n"], "0 1\n", "0 0\n", "n = m = 0"),
    (&["3\n0 5 1\n", "2\n8 0\n"], "2\n0 1\n", "2\n0 0\n", "only zeros in a"),
    (&["4\n30 11 30 0\n"], "4\n11 0 12 0\n", "4\n11 0 12 3\n", "a last a other than 0"),
    (
        &["3\n70 11 70\n", "3\n50 50 20\n"],
        "3\n60 20 30\n",
        "3\n11 20 30\n",
        "this value 1 of a (the samples have 50 to 70)",
    ),
    (&["**..*.*\n", "..**.*\n"], "*.....\n", "......\n", "no \"*\" in s"),
    (&["110100\n", "1001\n"], "1000\n", "0001\n", "a leading zero in s"),
];

#[test]
fn an_input_that_breaks_anything_that_all_samples_keep_is_doubtful() {
    for (samples, like, unlike, question) in RULES {
        let draft = from_samples(samples, "");
        assert_eq!(questions(&draft, like), [""; 0], "{samples:?}");
        assert_eq!(questions(&draft, unlike).first().map(String::as_str), Some(question), "{samples:?}");
    }
}

#[test]
fn an_input_that_breaks_a_habit_of_all_samples_is_doubtful() {
    for (samples, like, unlike, question) in HABITS {
        let draft = from_samples(samples, "");
        let has_doubt = |input| questions(&draft, input).iter().any(|own| own == question);
        assert_eq!([like, unlike].map(has_doubt), [false, true], "{samples:?}");
    }
}

#[test]
fn the_first_reach_gives_inputs_with_no_doubts() {
    for samples in RULES.into_iter().chain(HABITS).map(|(samples, ..)| samples).chain([&ARRAYS[..]]) {
        let draft = from_samples(samples, "");
        assert!(draft.reaches()[0].is_only_samples);
        for seed in 0..5 {
            let input = generate(&draft.reaches()[0].spec, Shape::small(), seed).unwrap();
            assert_eq!(draft.departure(&input).doubts, [], "{samples:?}");
        }
    }
}

#[test]
fn the_statement_replaces_the_samples_bounds_and_one_test_is_always_allowed() {
    let samples = ["2\n3\n4 1 4\n4\n2 9 9 3\n"];
    assert_eq!(questions(&from_samples(&samples, ""), "1\n3\n7 2 7\n"), [""; 0]);
    let draft = from_samples(&samples, "## Input\n$1 \\le t \\le 50$, $1 \\le n \\le 1000$ and $0 \\le a_i \\le 500$.");
    assert!(!draft.reaches()[0].is_only_samples);
    assert_eq!(questions(&draft, "1\n1\n0\n"), [""; 0]);
    assert_eq!(questions(&draft, "1\n1\n501\n"), ["this input (it seems to say 0 <= a <= 500)"]);
    let two_large_tests = format!("2\n{}", format!("600\n{}1\n", "1 ".repeat(599)).repeat(2));
    assert_eq!(questions(&draft, &two_large_tests), ["sum(n) greater than 1000"]);
}

#[test]
fn shrinking_keeps_an_input_as_close_to_the_samples_as_it_is() {
    let draft = from_samples(&ARRAYS, "");
    let allows = |input: &str| validate(&draft.around(b"3 2\n50 1 4\n"), input.as_bytes()).is_ok();
    assert!(allows("3 2\n50 1 4\n") && allows("3 2\n1 1 1\n"));
    assert_eq!(["2 2\n1 1\n", "3 4\n1 1 1\n", "3 2\n0 1 1\n", "3 2\n51 1 1\n"].map(allows), [false; 4]);
}

#[test]
fn the_reaches_grow_to_large_inputs_of_a_few_million_values_at_most() {
    let reaches = |samples: &[&str], input: &str| {
        let draft = from_samples(samples, "");
        Vec::from_iter(draft.reaches().iter().map(|reach| validate(&reach.spec, input.as_bytes()).is_ok()))
    };
    assert_eq!(reaches(&ARRAYS, "1 1\n10\n"), [false, true, true, true]);
    assert_eq!(reaches(&ARRAYS, "1 1\n1000\n"), [false, false, true, true]);
    assert_eq!(reaches(&ARRAYS, "1 1\n1000000000\n"), [false, false, false, true]);
    let formats = ["2\n3\n4 1 70\n5\n2 9 9 3 6\n", "2 3\n.#.\n##.\n", "2\n2 1\n5\n70\n1 3\n4 4 19\n", "2\n50 3 11 3\n"];
    for sample in formats {
        let draft = from_samples(&[sample, sample], "");
        let largest = generate(&draft.reaches()[3].spec, Shape::of_size(Size::Largest), 1).unwrap();
        assert!((100_000..20_000_000).contains(&largest.len()), "{} bytes for {sample:?}", largest.len());
    }
}

#[test]
fn untidy_samples_give_the_same_layout_as_tidy_ones() {
    let untidy = [
        "4\n\n3 1 4 2\n\n",
        "\n4\n3 1 4 2\n",
        "4\r\n3 1 4 2\r\n",
        "4\r\n\r\n3 1 4 2\r\n",
        "4 \n \n3 1 4 2 \n",
        "4\n3 1 4 2",
        "4\n3 1 4 2\n\n\n",
    ];
    for sample in untidy {
        let draft = from_samples(&[sample, "3\n2 9 1\n"], "");
        assert!(draft.text.starts_with("n\na[n]\nwhere\n"), "{sample:?} gives {}", draft.text);
        assert_eq!(questions(&draft, sample), [""; 0]);
    }
}

#[test]
fn blank_lines_that_every_sample_has_stay_in_the_layout() {
    let separated = from_samples(&["2\n\n3\n4 1 7\n\n2\n2 9\n", "1\n\n1\n5\n"], "");
    assert!(separated.text.starts_with("t\nrepeat t:\n    \"\"\n    n\n    a[n]\n"), "{}", separated.text);
    let empty_array = from_samples(&["0 2\n\n5 6\n", "3 1\n7 8 9\n4\n"], "");
    assert!(empty_array.text.starts_with("n m\na[n]\nb[m]\n"), "{}", empty_array.text);
}

#[test]
fn tests_of_several_lines_are_found_even_if_the_first_is_tiny_or_all_lines_look_alike() {
    let formats = [
        ("3\n1\n7\n9\n2\n5 6\n8 8\n4\n1 2 3 4\n9 9 7 1\n", "t\nrepeat t:\n    n\n    a[n]\n    b[n]\n"),
        ("2\n40 17\n6 30\n9 8\n25 25\n70 11\n8 60\n", "t\nrepeat t:\n    n m\n    k q\n    p d\n"),
    ];
    for (sample, layout) in formats {
        let draft = from_samples(&[sample], "");
        assert!(draft.text.starts_with(layout), "{}", draft.text);
    }
}

#[test]
fn square_samples_give_a_matrix_its_own_width_and_other_shapes_are_doubtful() {
    let formats = [
        ("2\n2 2\n1 7\n3 0\n3 3\n4 0 2\n9 1 1\n0 5 6\n", "repeat n:\n        a[m]\n", "1\n2 3\n1 1 1\n1 1 1\n"),
        ("3 3\n1 7 5\n3 0 2\n8 8 1\n", "repeat n:\n    a[m]\n", "2 3\n1 1 1\n1 1 1\n"),
        ("3 3\n..#\n#..\n.#.\n", "s is [#.]{m}", "1 2\n#.\n"),
        ("4 4\n1 7 2 2\n3 0 9 5\n", "a[n]\nb[m]\n", "2 3\n1 2\n3 4 5\n"),
    ];
    for (sample, layout, oblong) in formats {
        let draft = from_samples(&[sample], "");
        assert!(draft.text.contains(layout), "{}", draft.text);
        let first = draft.departure(oblong.as_bytes()).doubts.remove(0);
        assert!(["n == m", "m <= n"].contains(&first.constraint.as_str()), "{first:?}");
    }
}

#[test]
fn the_statement_gives_names_and_bounds() {
    let statement = "Let $x < 3$.\n## Input\nThe first line has $N$ and $Q$ ($1 \\le N, Q \\le 2 \\cdot 10^5$), the second \
        $A_1, \\dots, A_N$ ($0 \\le A_i \\le 10^9$). The $i$th query has $l_i$ and $r_i$ ($1 \\le l_i \\le r_i \\le N$).";
    insta::assert_snapshot!(drafted(&[b"5 2\n3 1 4 1 5\n1 3\n2 2\n"], statement, None));
}

#[test]
fn the_validator_gives_the_true_bounds_and_refutes_guesses() {
    let smaller = |text: &str| text.replace("1e5", "300").replace("2e5", "512").replace("1e4", "50");
    let cases: [(&str, &[&[u8]]); 3] = [
        (GRAPH, &[b"3 3\n1 2 5\n2 3 6\n1 3 7\n", b"4 3\n1 2 1\n2 3 2\n3 4 3\n"]),
        (TESTS, &[b"2\n3 1\n1 2 3\n010\n5 2\n4 5 6 7 8\n11001\n"]),
        (OTHERS[2], &[b"5 5\n0 0 2 2\n0 1\n0 4\n1 2\n2 3\n3 4\n"]),
    ];
    insta::assert_snapshot!(cases.map(|(truth, cases)| drafted(cases, "", Some(&smaller(truth)))).join("\n"));
}

#[test]
fn a_search_finds_the_bounds_of_a_validator_with_a_rule_that_drafts_lack() {
    let truth = spec(
        "n m\nrepeat m:\n    x y\nwhere\n    2 <= n <= 900\n    1 <= m <= 500\n    -n <= x <= n\n    1 <= y <= n\n    count(x + y == 2) == 0",
    );
    let mut ask = |input: &[u8]| Some(validate(&truth, input).is_ok());
    let draft = to_search(&[b"6 3\n-3 1\n2 4\n0 6\n", b"4 2\n3 1\n-2 3\n"], &mut ask).unwrap();
    assert!(validate(&draft.reaches()[1].spec, b"900 1\n-900 900\n").is_ok(), "{}", draft.text);
    assert!(draft.text.contains("m <= 500"), "{}", draft.text);
}

#[test]
fn a_search_with_no_time_for_the_validator_still_tries_extreme_values() {
    let draft = to_search(&[b"4\n5 0 5 17\n"], &mut |_| None).unwrap();
    assert!(validate(&draft.reaches()[1].spec, b"2\n-1000000000 1000000000\n").is_ok(), "{}", draft.text);
}

#[test]
fn a_draft_accepts_the_generated_cases_that_it_came_from() {
    for (_, spec) in all_specs() {
        let cases = [1, 2, 3].map(|seed| generate(&spec, Shape::small(), seed).unwrap());
        drafted(&cases.each_ref().map(Vec::as_slice), "", None);
    }
}

proptest! {
    #![proptest_config(Config { cases: 120, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_draft_accepts_any_cases(cases in prop::collection::vec(r#"([0-3] |[0-3]\n|[0-3]\n|[-a#Σ". \t\n]|1\.50|007|9999999999999999999999){0,14}\n?"#, 1..4)) {
        let cases = Vec::from_iter(cases.iter().map(|case| case.as_bytes()));
        drafted(&cases, "", None);
        for (draft, case) in Draft::from_samples(&cases, None).iter().flat_map(|draft| cases.iter().map(move |case| (draft, case))) {
            prop_assert_eq!(draft.departure(case).distance, 0);
            prop_assert!(draft.omits_blank_lines || validate(&draft.around(case), case).is_ok());
        }
    }
}
