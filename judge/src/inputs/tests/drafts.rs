use super::{GRAPH, OTHERS, TESTS, all_specs, spec};
use crate::inputs::draft::{Draft, draft};
use crate::inputs::statement::formulas;
use crate::inputs::{Shape, generate, validate};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[track_caller]
fn drafted(cases: &[&[u8]], statement: &str, validator: Option<&str>) -> String {
    let truth = validator.map(spec);
    let mut ask = |input: &[u8]| Some(validate(truth.as_ref()?, input).is_ok());
    let text = draft(cases, &formulas(statement, &Default::default()), validator.map(|_| &mut ask as _)).text;
    cases.iter().for_each(|case| assert_eq!(validate(&spec(&text), case).err(), None, "{text}"));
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
        format!("{cases:?}\n{}", drafted(&Vec::from_iter(cases.iter().map(|it| it.as_bytes())), "", None))
    };
    insta::assert_snapshot!(samples.map(text).join("\n"));
}

#[test]
fn a_guess_measures_how_far_an_input_is_from_the_samples() {
    let guess = Draft::from_samples(&[b"5 2\n3 1 4 1 5\n", b"8 3\n2 7 1 8 2 8 1 9\n", b"4 4\n9 9 2 6\n"], &[]).unwrap();
    let departure = |input: &str| guess.departure(input.as_bytes());
    assert_eq!(departure("4 2\n1 1 1 1\n").distance, 0);
    assert_eq!(departure("1 1\n5\n").doubts[0].constraint, "2 <= n");
    assert_eq!(departure("4 5\n1 1 1 1\n").doubts[0].constraint, "m <= n");
    assert!(validate(&guess.around(b"5 2\n3 1 4 1 5\n"), b"2 2\n1 1\n").is_err());
    assert!(validate(&guess.reaches()[2].spec, b"3 2\n1 1 1000000000\n").is_ok());
}

#[test]
fn a_guess_keeps_the_rules_of_common_formats() {
    // The samples, an input like them, and one that breaks the rule.
    let formats: [(&[&[u8]], &str, &str); 6] = [
        (&[b"5\n2 -3 4 -1 2\n", b"4\n-7 3 1 -2\n"], "4\n9 9 9 9\n", "4\n9 9 9 -99\n"),
        (&[b"3\n*ab\nb*a\naa*\n", b"2\n*b\na*\n"], "2\n*a\na*\n", "2\n**\na*\n"),
        (&[b"(x(y))\n", b"()x\n"], "(()x)\n", ")x(()\n"),
        (
            &[b"2 9\n1 1\n3 2\n2 1\n3 1\n1 2\n2 2\n3 2\n1 1\n3 1\n"],
            "2 5\n3 1\n3 1\n3 1\n3 1\n3 1\n",
            "2 5\n4 1\n3 1\n3 1\n3 1\n3 1\n",
        ),
        (&[b"5 3\n1 3\n3 1\n5 2\n", b"2 1\n1 2\n"], "3 1\n2 1\n", "3 1\n2 2\n"),
        (&[b"1\n2 10\n", b"2\n2 10\n2 10\n"], "1\n2 7\n", "1\n2 0\n"),
    ];
    for (samples, like, unlike) in formats {
        let guess = Draft::from_samples(samples, &[]).unwrap();
        let is_likely = |input: &str| {
            validate(&guess.reaches()[1].spec, input.as_bytes()).is_ok()
                && guess.departure(input.as_bytes()).distance < 100
        };
        assert_eq!([like, unlike].map(is_likely), [true, false], "{}", guess.text);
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
    let explored = Draft::from_validator(&[b"6 3\n-3 1\n2 4\n0 6\n", b"4 2\n3 1\n-2 3\n"], &[], &mut ask).unwrap();
    assert!(validate(&explored.reaches()[1].spec, b"900 1\n-900 900\n").is_ok(), "{}", explored.text);
    assert!(explored.text.contains("m <= 500"), "{}", explored.text);
}

#[test]
fn a_search_with_no_time_for_the_validator_still_tries_extreme_values() {
    let explored = Draft::from_validator(&[b"4\n5 0 5 17\n"], &[], &mut |_| None).unwrap();
    assert!(validate(&explored.reaches()[1].spec, b"2\n-1000000000 1000000000\n").is_ok(), "{}", explored.text);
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
        let cases = Vec::from_iter(cases.iter().map(|it| it.as_bytes()));
        drafted(&cases, "", None);
        for (guess, case) in Draft::from_samples(&cases, &[]).iter().flat_map(|guess| cases.iter().map(move |case| (guess, case))) {
            prop_assert_eq!(guess.departure(case).distance, 0);
            prop_assert!(validate(&guess.around(case), case).is_ok());
        }
    }
}
