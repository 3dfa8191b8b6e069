use super::{GRAPH, GRID, OTHERS, TESTS, is_legal_graph, spec};
use crate::inputs::{Shape, generate, parse, validate};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn a_rejection_has_the_place_the_value_and_the_rule() {
    let array = "n/a[n]/where/1 <= n <= 5/-9 <= a <= 9";
    let cases = [
        (
            array,
            &["", "2\n1 2", "2\n1 2\n\n", "2\n1 2\nx\n", "2\n1\n", "2\n1 2 3\n", "2\n1  2\n", "2\n1 2 \n", " 2\n1 2\n"]
                [..],
        ),
        (array, &["2\n1\t2\n", "2\r\n1 2\r\n", "02\n1 2\n", "1\n+1\n", "1\n-0\n", "1\n1.0\n", "1\n1e1\n", "2\n1 10\n"]),
        (array, &["0\n\n", "999999999999\n1 2\n", "1\n340282366920938463463374607431768211457\n", "\u{feff}1\n1\n"]),
        (
            GRAPH,
            &[
                "3 2\n1 2 5\n2 4 5\n",
                "3 3\n1 2 5\n2 3 5\n2 1 5\n",
                "3 2\n1 2 5\n3 3 5\n",
                "4 3\n1 2 5\n2 3 5\n1 3 5\n",
                "3 4\n",
            ],
        ),
        (TESTS, &["1\n2 3\n1 2\n01\n", "1\n2 1\n1 2\n012\n", "1\n2 1\n1 2\n0\n"]),
        (
            GRID,
            &[
                "1 2 1\nSS\n2 1\n",
                "1 1 1\nS\n3 1\n",
                "1 1 1\nS\n2 0.1234567\n",
                "1 1 1\nS\n2 1.5\n",
                "1 1 1\nS\n2 .5\n",
                "1 1 1\nS\n2 -0.0\n",
            ],
        ),
        (OTHERS[0], &["4\n1 2\n2 3\n3 1\n"]),
        (OTHERS[1], &["3\n2 3 2\n", "3\n2 3 4\n", "3\n1 3 2\n"]),
        (OTHERS[3], &["2\n1 1\n2 2\n", "2\n1 3\n2 2\n"]),
        (OTHERS[4], &["3 3\n0 1\n1 2\n2 0\n"]),
        (OTHERS[5], &["5 3\n1 2\n2 3\n1 3\n"]),
        (OTHERS[7], &["1 1\n", "0 0\n"]),
        (OTHERS[9], &["2\nAb 0\nAb 0\n"]),
        (OTHERS[11], &["2 5\n1 3\n"]),
        (OTHERS[12], &["1\n0 91\n"]),
        (OTHERS[13], &["2 1\nask 1 5\n", "2 1\nundo\n"]),
        ("n/either:/ \"1\" l r/ \"2\" l/where/1 <= l <= r <= n", &["3\n2 4\n"]),
        ("n m/repeat m:/ u v/where/1 <= u, v <= n <= 100", &["-5 0\n"]),
        ("n/repeat n - 1:/ u v/where/tree(n, u, v); v == index(v) + 1", &["3\n4 2\n4 3\n"]),
        ("n/p[n]/where/permutation(p); abs(p - index(p)) <= 1", &["3\n0 1 2\n"]),
        ("n/a[n]/where/a == 0 or prev(a) < a <= 100", &["1\n999\n"]),
        ("n/a[n]/where/if index(a) == 1 or prev(a) == 0: a == 1", &["1\n7\n"]),
        ("n/repeat 1:/ either:/  \"1\" x/  \"2\" y/where/count(x > n or y > n) == 0", &["5\n2 9\n"]),
        ("a b/where/a * b * a <= 5", &["1000000000000000000 1000000000000000000\n"]),
        ("n/repeat n:/ repeat 0:/  x", &["1000000000000000000\n"]),
    ];
    let mut shown = String::new();
    for (text, inputs) in cases {
        for input in inputs {
            shown += &format!("{input:?}\n    {}\n", validate(&spec(text), input.as_bytes()).unwrap_err());
        }
    }
    insta::assert_snapshot!(shown);
}

#[test]
fn unusual_inputs_that_are_legal_are_accepted() {
    for (text, input) in [
        ("n/a[n]/m b[m]", "0\n\n0\n"),
        ("s/where/s is [a-z]*", "\n"),
        ("x/where/x <= 2^64 - 1", "18446744073709551615\n"),
        ("x/where/x / 2 == -2; x % 2 == 1; -2^2 == -4", "-3\n"),
        ("t/repeat t:/ n/ a[n]/where/distinct(a); sum(a) <= 3; sum(sum(a)) == 6", "2\n2\n1 2\n2\n2 1\n"),
        ("n/a[n]/k/where/a <= k; a < max(a) + 1", "2\n1 2\n2\n"),
        (OTHERS[19], "2 \n  1\t2\n\n\n"),
        (OTHERS[19], "1\n1"),
        ("repeat:/ x", ""),
        ("n k/where/k == 0 or n % k == 0", "5 0\n"),
        ("n/a[n]/where/0 <= n; 0 <= a < n", "0\n\n"),
    ] {
        assert_eq!(validate(&spec(text), input.as_bytes()).err(), None, "{text}");
    }
}

#[test]
fn groups_and_constants_apply() {
    let constants = [("MAX".into(), "10^3".into()), ("EPS".into(), "0.5".into())].into();
    let spec = parse("n\nwhere\nEPS <= n <= MAX\ngroup small\nn <= 5\ngroup odd\nn % 2 == 1", &constants).unwrap();
    let accepts = |groups: &[&str], input: &str| {
        validate(&spec.select(&Vec::from_iter(groups.iter().map(|it| it.to_string()))), input.as_bytes()).is_ok()
    };
    assert!(accepts(&[], "1000\n") && !accepts(&[], "1001\n") && !accepts(&[], "0\n"));
    assert!(accepts(&["small"], "4\n") && !accepts(&["small"], "7\n") && !accepts(&["small", "odd"], "4\n"));
}

#[test]
fn a_permutation_in_a_group_starts_at_the_bound_of_that_group() {
    let spec = parse("n\np[n]\nwhere\n0 <= p\ngroup small\n1 <= p; permutation(p)", &Default::default()).unwrap();
    assert!(validate(&spec, b"2\n2 1\n").is_ok() && validate(&spec, b"2\n0 1\n").is_err());
}

#[test]
fn an_ambiguous_pattern_is_refused_quickly() {
    let input = format!("4000\n{}\n", "a".repeat(6000));
    let fault = validate(&spec("n/s/where/s is (a|aa){n}"), input.as_bytes()).unwrap_err();
    assert!(fault.message.contains("too many ways"), "{fault}");
}

/// By the transitive closure.
pub fn reaches(n: usize, edges: &[(usize, usize)]) -> Vec<Vec<bool>> {
    let mut reaches = vec![vec![false; n]; n];
    edges.iter().for_each(|&(a, b)| reaches[a][b] = true);
    for (via, from, to) in (0..n * n * n).map(|it| (it / n / n, it / n % n, it % n)) {
        reaches[from][to] |= reaches[from][via] && reaches[via][to];
    }
    reaches
}

proptest! {
    #![proptest_config(Config { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn damaged_graphs_get_the_verdict_of_an_independent_validator(seed: u64, at: prop::sample::Index, cut in 0..2usize, new in "[-0-9 \n]?") {
        let mut input = String::from_utf8(generate(&spec(GRAPH), Shape::parse("small magnitudes").unwrap(), seed).unwrap()).unwrap();
        prop_assert!(is_legal_graph(&input));
        let at = at.index(input.len());
        input.replace_range(at..at + cut, &new);
        prop_assert_eq!(validate(&spec(GRAPH), input.as_bytes()).is_ok(), is_legal_graph(&input), "{}", input);
    }

    #[test]
    fn graph_properties_agree_with_their_definitions(n in 1..7usize, ends in prop::collection::vec((0..60usize, 0..60usize), 0..6)) {
        let edges: Vec<_> = ends.iter().map(|(a, b)| (a % n, b % n)).collect();
        let input = format!("{n} {}\n{}", edges.len(), String::from_iter(edges.iter().map(|(a, b)| format!("{a} {b}\n"))));
        let has = |property: &str| validate(&spec(&format!("n m/repeat m:/ u v/where/0 <= u/{property}(n, u, v)")), input.as_bytes()).is_ok();
        let both: Vec<_> = edges.iter().flat_map(|&(a, b)| [(a, b), (b, a)]).collect();
        let is_connected = (1..n).all(|to| reaches(n, &both)[0][to]);
        prop_assert_eq!(has("connected"), is_connected);
        prop_assert_eq!(has("tree"), is_connected && edges.len() + 1 == n);
        prop_assert_eq!(has("acyclic"), (0..n).all(|it| !reaches(n, &edges)[it][it]));
        prop_assert_eq!(has("simple"), both.iter().collect::<std::collections::BTreeSet<_>>().len() == both.len());
        prop_assert_eq!(has("bipartite"), (0..1 << n).any(|sides| edges.iter().all(|(a, b)| (sides >> a ^ sides >> b) & 1 == 1)));
    }

    #[test]
    fn patterns_agree_with_a_regular_expression(
        pattern in r"((a|b|\[ab\]|\(a\|b?c\)|\(ab\*\|\)|\[\^a\])(\*|\+|\?|\{2\}|\{1,3\}|\{2,\})?){1,4}",
        word in "[abc]{0,6}",
    ) {
        let expected = regex::Regex::new(&format!("^(?:{pattern})$")).unwrap().is_match(&word);
        prop_assert_eq!(validate(&spec(&format!("s/where/s is {pattern}")), format!("{word}\n").as_bytes()).is_ok(), expected);
    }
}
