//! Balanced brackets, divisibility, equal strings and reachability.

use super::edits::shrunk;
use super::validation::reaches;
use super::{generated, lines, spec};
use crate::inputs::{Hints, Mix, Random, Shape, generate, parse, validate};
use std::collections::HashSet;

fn words(input: &[u8]) -> Vec<&str> {
    str::from_utf8(input).unwrap().split_whitespace().collect()
}

fn depth(text: &str) -> i32 {
    let depths = text.bytes().scan(0, |depth, letter| {
        *depth += i32::from(b"([".contains(&letter)) - i32::from(b")]".contains(&letter));
        Some(*depth)
    });
    depths.max().unwrap_or(0)
}

#[test]
fn balanced_agrees_with_its_definition() {
    let (spec, mut random) = (spec(r"s/where/balanced(s); s is [()\[\]<x]*"), Random::keyed(1, 0));
    for _ in 0..3000 {
        let text = String::from_iter((0..random.below(7)).map(|_| char::from(random.choose(b"(())[]<x"))));
        let rest = (0..3).fold(text.replace(['<', 'x'], ""), |rest, _| rest.replace("()", "").replace("[]", ""));
        assert_eq!(validate(&spec, format!("{text}\n").as_bytes()).is_ok(), rest.is_empty(), "{text}");
    }
}

#[test]
fn a_rejection_names_the_brackets_or_the_vertices() {
    let message = |text, input: &str| validate(&spec(text), input.as_bytes()).unwrap_err().to_string();
    let brackets = r"s/where/s is [()\[\]]+; balanced(s)";
    let graph = "n m s/repeat m:/ u v/where/reachable(n, u, v, s)";
    let messages = [
        message(brackets, "(())](\n"),
        message(brackets, "([)]\n"),
        message(brackets, "(()(\n"),
        message("s/where/balanced(s)", "(a)b\n"),
        message("n/s/where/s is [()]{n}; balanced(s)", "3\n(()\n"),
        message(graph, "3 2 1\n1 2\n3 2\n"),
        message(graph, "2 1 3\n1 2\n"),
    ];
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_string_that_cannot_have_brackets_is_refused() {
    let error = parse("s\nwhere\nbalanced(s)\ns is [01]+", &Default::default()).unwrap_err();
    assert!(error.line == 3 && error.message.contains("no pair of brackets"), "{error}");
}

#[test]
fn a_length_need_be_even_only_where_there_is_a_string() {
    let bounds = "where/1 <= n <= 99; 0 <= q <= 9; s is [()]{n}; balanced(s)";
    let optional = format!("n q/repeat q:/ either:/  \"1\" s/  \"2\" x/{bounds}; 1 <= x <= 9");
    assert!(validate(&spec(&optional), b"3 1\n2 5\n").is_ok());
    assert!(validate(&spec(&optional), b"3 1\n1 (()\n").is_err());
    assert!(validate(&spec(&format!("n q/repeat q:/ s/{bounds}")), b"3 0\n").is_ok());
    let large = generated(&optional, "", "large");
    assert!(large.contains(&b'('), "{:?}", words(&large));
}

#[test]
fn brackets_nest_as_the_shape_says() {
    let text = "n/s/where/1 <= n <= 2001; s is [()]{n}; balanced(s)";
    let depths = ["large path", "large star", "large binary", "large"].map(|shape| {
        let input = generated(text, "", shape);
        assert_eq!(words(&input)[0], "2000");
        depth(words(&input)[1])
    });
    assert!(depths[..3] == [1000, 1, 9] && (20..150).contains(&depths[3]), "{depths:?}");
    let of_six = spec("s/where/len(s) == 6; balanced(s)");
    let all: HashSet<_> = (0..60).map(|seed| generate(&of_six, Shape::default(), seed).unwrap()).collect();
    assert_eq!(all.len(), 5);
}

#[test]
fn brackets_shrink_in_pairs() {
    for (length, expected) in [("n", "6\n((()))\n"), ("2*n", "3\n((()))\n"), ("1,n", "6\n((()))\n")] {
        let text = format!(r"n/s/where/1 <= n <= 300; s is [()\[\]x]{{{length}}}; balanced(s)");
        assert_eq!(shrunk(&text, generated(&text, "", "large"), |input| depth(words(input)[1]) >= 3), expected);
    }
}

#[test]
fn a_search_gets_more_than_the_trivial_divisors() {
    for (layout, dividend) in [("a b", 0), ("b a", 1)] {
        let spec = spec(&format!("n/repeat n:/ {layout}/where/1 <= n <= 200; 1 <= a, b <= 1e18; a % b == 0"));
        let inputs = (0..20).map(|seed| Mix::FullSize.input(&spec, &Hints::default(), seed).unwrap());
        let rows = Vec::from_iter(inputs.flat_map(|input| lines(&input).split_off(1)));
        let is_proper = |row: &&Vec<i128>| row[1 - dividend] > 1000 && row[dividend] / row[1 - dividend] > 1000;
        assert!(rows.len() == 4000 && rows.iter().filter(is_proper).count() > 200, "{layout}");
    }
}

#[test]
fn equations_are_met_at_full_size() {
    let large = |text| generated(text, "", "large");
    let pairs = lines(&large("n/repeat n:/ a b/where/1 <= n <= 500; 1 <= a <= 1e18; 1e8 <= b <= 1e9; a % b == 0"));
    assert!(pairs.len() == 501 && pairs[1..].iter().all(|row| row[0] % row[1] == 0));
    let divisors = lines(&large("n x/d[n]/where/1 <= n <= 300; x == 1e18; 1 <= d <= 1e18; x % d == 0; distinct(d)"));
    assert_eq!(divisors[1].len(), 300);
    let texts = large("q/repeat q:/ s/ r/where/q == 1; s is [a-z]+; r is [a-c]+; sum(len(s) + len(r)) <= 1e6; s == r");
    assert!(words(&texts)[1] == words(&texts)[2] && words(&texts)[1].len() == 500_000);
}

/// Users have stored such cases, and `pinned.txt` has none that drawing fails on, since that takes long to find out.
#[test]
fn the_solution_of_a_congruence_for_a_seed_never_changes() {
    let spec =
        spec("repeat 4:/ a b/x/d[4]/where/1 <= a, x <= 1e18; 1e6 <= b <= 1e18; 2 <= d < x; a % b == 0; x % d == 0");
    let input = generate(&spec, Shape { max_values: Some(100), ..Shape::default() }, 1).unwrap();
    insta::assert_snapshot!(String::from_utf8(input).unwrap());
}

#[test]
fn equations_survive_shrinking() {
    let pair = "a b/where/1 <= a, b <= 1e18; a % b == 0";
    let is_proper = |input: &[u8]| lines(input)[0][1] > 1 && lines(input)[0][0] > lines(input)[0][1];
    assert_eq!(shrunk(pair, b"998244359987710471 998244353\n".into(), is_proper), "4 2\n");
    assert_eq!(shrunk("a/where/1 <= a <= 1e18; a % 7 == 3", b"700000000003\n".into(), |input| input.len() > 2), "10\n");
    for (rule, expected) in [("n % 3 == 0", "3 2"), ("n % k == 0", "2 2"), ("sum(a) % n == 0", "2 2")] {
        let text = format!("n k/a[n]/where/2 <= k <= n <= 999; 1 <= a <= 100; {rule}");
        let simplest = shrunk(&text, generated(&text, "", "large"), |_| true);
        assert_eq!(simplest.lines().next(), Some(expected), "{rule}");
    }
    let texts = "k/s/t/where/k == 1; s, t is [a-z]{1,2000}; if k == 1: s == t";
    assert_eq!(shrunk(texts, generated(texts, "", "large"), |input| input.contains(&b'q')), "1\nq\nq\n");
}

#[test]
fn reachability_agrees_with_the_transitive_closure() {
    let specs = ["reachable(n, u, v, s)", "reachable(n, u, v, s, t)", "strongly_connected(n, u, v)"]
        .map(|rule| spec(&format!("n m s t/repeat m:/ u v/where/0 <= u; {rule}")));
    let mut random = Random::keyed(1, 0);
    for _ in 0..2000 {
        let (n, m) = (1 + random.below(6), random.below(9));
        let edges = Vec::from_iter((0..m).map(|_| (random.below(n), random.below(n))));
        let (s, t, closure) = (random.below(n), random.below(n), reaches(n, &edges));
        let leads = |from: usize, to: usize| from == to || closure[from][to];
        let leads_everywhere = |from| (0..n).all(|to| leads(from, to));
        let input = format!("{n} {m} {s} {t}\n{}", String::from_iter(edges.iter().map(|(u, v)| format!("{u} {v}\n"))));
        let verdicts = specs.each_ref().map(|spec| validate(spec, input.as_bytes()).is_ok());
        assert_eq!(verdicts, [leads_everywhere(s), leads(s, t), (0..n).all(leads_everywhere)], "{input}");
    }
}

#[test]
fn paths_combine_with_the_other_rules_and_with_every_backbone() {
    let goals = ["reachable(n, u, v, 1)", "reachable(n, v, u, n)", "reachable(n, u, v, 2, n - 1)"];
    let rules = ["acyclic(n, u, v)", "simple(n, u, v)", "u < v", "connected(n, u, v)", "bipartite(n, u, v)"];
    let strong = ["u != v", "simple(n, u, v)"].map(|rule| ("strongly_connected(n, u, v)", rule));
    for (goal, rule) in goals.into_iter().flat_map(|goal| rules.map(|rule| (goal, rule))).chain(strong) {
        let text = format!("n m/repeat m:/ u v/where/n == 40; 1 <= u, v <= n; distinct(u, v); {rule}; {goal}");
        for shape in ["random", "path", "star", "caterpillar", "binary", "grid", "clique", "unshuffled"] {
            for edges in [40, 300] {
                assert_eq!(lines(&generated(&text, &format!("m == {edges}"), shape)).len(), edges + 1);
            }
        }
    }
    let tree = "n/repeat n - 1:/ u v/where/n == 4; reachable(n, u, v, 1)";
    assert_eq!(generated(tree, "", "path unshuffled"), b"4\n1 2\n2 3\n3 4\n");
    assert!(lines(&generated(tree, "", "star"))[1..].iter().all(|edge| edge[0] == 1));
}

#[test]
fn a_graph_with_paths_shrinks_to_a_few_edges() {
    for (rule, expected) in [
        ("reachable(n, u, v, 1); acyclic(n, u, v)", "2 1\n1 2\n"),
        ("reachable(n, u, v, 1, n); u < v", "2 1\n1 2\n"),
        ("strongly_connected(n, u, v); u != v", "2 2\n"),
    ] {
        let text =
            format!("n m/repeat m:/ u v/where/2 <= n <= 60; 1 <= m <= 120; distinct(u, v); 1 <= u, v <= n; {rule}");
        let simplest = shrunk(&text, generated(&text, "", "large"), |_| true);
        assert!(simplest.starts_with(expected), "{simplest} for {rule}");
    }
}
