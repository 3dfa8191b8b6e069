//! Tests of the spec that span its parser, validator, generator, shrinker and drafts.

mod attacks;
mod cpp;
mod drafts;
mod edits;
mod errors;
mod generation;
mod geometry;
mod guarantees;
mod lookups;
mod probes;
mod sets;
mod statements;
mod validation;

use super::{Shape, Spec, extend, generate, parse};
use regex::Regex;
use std::sync::LazyLock;

const GRAPH: &str = "\
# A weighted graph
n m
repeat m:
    u v w
where
    2 <= n <= 1e5
    n - 1 <= m <= min(2e5, n * (n - 1) / 2)
    1 <= u, v <= n
    1 <= w <= 1e9
    simple(n, u, v)
    connected(n, u, v)
group small
    n <= 1000
";

const TESTS: &str = "\
t
repeat t:
    n k
    a[n]
    s
where
    1 <= t <= 1e4
    1 <= k <= n <= 2e5
    -1e9 <= a <= 1e9
    s is [01]{n}
    sum(n) <= 2e5
";

const GRID: &str = r#"h w q
repeat h:
    row
repeat q:
    either:
        "1" y x
        "2" p
where
    1 <= h, w <= 500
    1 <= q <= 1e5
    row is [.#S]{w}  # one start
    count(row, "S") == 1
    1 <= y <= h
    1 <= x <= w
    p is real(6)
    0 <= p <= 1
"#;

/// Between them, these use every form of the language. `/` stands for a line end.
const OTHERS: [&str; 27] = [
    "n/repeat n - 1:/ u v/where/1 <= n <= 1e5; 1 <= u, v <= n; tree(n, u, v)",
    "n/p[n]/where/2 <= n <= 1e5; permutation(p); p != index(p)",
    "n q/p[n - 1]/repeat q:/ l r/where/2 <= n, q <= 1e5; 0 <= p < index(p); 0 <= l < r < n",
    "n/a[n]/b[n]/where/1 <= n <= 1e5; 1 <= a <= b <= 1e5; increasing(a); sorted(b)",
    "n m/repeat m:/ u v/where/1 <= n <= 500; 0 <= m <= 1e5; 0 <= u, v < n; acyclic(n, u, v); distinct(u, v)",
    "n m/repeat m:/ u v/where/2 <= n <= 500; 1 <= m <= 1e5; 1 <= u < v <= n; bipartite(n, u, v); simple(n, u, v)",
    "n m/repeat m:/ u v/where/1 <= n <= 300; 0 <= m <= 1e5; 1 <= u, v <= n; u != v; distinct(u, v)",
    "repeat until \"0 0\":/ a b/where/0 <= a, b <= 3; 1 <= count(a) <= 1000",
    "repeat:/ x[]/where/1 <= count(x) <= 20; 1 <= sum(count(x)) <= 1000; 0 <= x <= 2^64 - 1; x % 7 == 3",
    "n/repeat n:/ name k (x y)[k]/where/1 <= n <= 100; 0 <= k <= 50; name is [A-Z][a-z]{1,9}; distinct(name); abs(x) + abs(y) <= 100",
    "n m/repeat n:/ a[m]/where/1 <= n, m <= 1e5; n * m <= 1e5; 0 <= a <= 9; if index(a) == 1: if index(a, 2) == 1: a == 0",
    "n s/a[n]/where/1 <= n <= 1000; n <= s <= 1e6; 1 <= a <= 5000; sum(a) == s",
    "t/repeat t:/ y p/where/1 <= t <= 1000; 0 <= y < p <= 1e9; prime(p)",
    "n q/repeat q:/ either:/  \"add\" l r x/  \"ask\" l x/  \"undo\"/where/1 <= n, q <= 1e5; 1 <= l <= r <= n; if \"add\": l < r; if \"add\": 1 <= x <= 9; if \"ask\": x == -1 or 100 <= x <= 200; count(\"ask\") >= 1",
    "n/repeat n:/ s/where/1 <= n <= 1e5; s is [a-z]+; sum(len(s)) <= 1e5",
    "n/repeat n:/ l r/where/1 <= n <= 1e4; 1 <= l <= r <= 1e6; prev(r) < l",
    "op t/line/where/op is add|delete|(å|ä){2}; t is -?(0|[1-9][0-9]{0,40})\\.5; line is [a-z]+( [a-z]+){0,9}",
    "n/k[n]/x[sum(k)]/where/1 <= n <= 100; 0 <= k <= 100; x is real(2, 2); -0.5 < x <= 1e3; max(k) >= 2",
    "n/\"\"/a[2^n]/where/0 <= n <= 12; 0 <= a <= 1; count(a, 1) <= 3",
    "n/a[n]/where/1 <= n <= 1e5; 1 <= a <= 1e9; distinct(a); whitespace is loose",
    "t/repeat t:/ n/ s/where/1 <= t <= 1e4; 1 <= n <= 1e5; sum(n) <= 2e5; len(s) == n; balanced(s)",
    "n/s/where/1 <= n <= 1e5; balanced(s); s is [()<>\\[\\]x]{2*n}",
    "q/repeat q:/ k/ s/ r/where/1 <= q <= 1e4; 1 <= k <= 2; s is [a-z]{1,50}; r is [a-c]{1,40}; if k == 1: s == r",
    "n m/repeat m:/ u v/where/1 <= n <= 1e5; 0 <= m <= 2e5; acyclic(n, u, v); reachable(n, u, v, 1); reachable(n, v, u, n)",
    "n m/repeat m:/ u v/s r/where/1 <= s, r <= n <= 1e5; 0 <= m <= 2e5; u != v; distinct(u, v); reachable(n, u, v, s, r)",
    "n m/repeat m:/ u v/where/1 <= n <= 1e5; 0 <= m <= 2e5; 0 <= u, v < n; simple(n, u, v); strongly_connected(n, u, v)",
    "n m/repeat m:/ u v/where/2 <= n <= 1e5; 1 <= m <= 2e5; 1 <= u < v <= n; reachable(n, u, v, 1, n)",
];

fn text(compact: &str) -> String {
    if compact.contains('\n') {
        compact.to_owned()
    } else {
        compact.replace(" / ", "\0").replace('/', "\n").replace('\0', " / ")
    }
}

#[track_caller]
fn spec(compact: &str) -> Spec {
    parse(&text(compact), &Default::default()).unwrap_or_else(|error| panic!("{error}")).select(&[])
}

fn all_specs() -> impl Iterator<Item = (&'static str, Spec)> {
    [GRAPH, TESTS, GRID].into_iter().chain(OTHERS).map(|text| (text, spec(text)))
}

fn lines(input: &[u8]) -> Vec<Vec<i128>> {
    let line = |line: &str| line.split(' ').filter_map(|word| word.parse().ok()).collect();
    str::from_utf8(input).unwrap().lines().map(line).collect()
}

/// The same checks as `GRAPH`, written independently.
fn is_legal_graph(input: &str) -> bool {
    static FORMAT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\A[1-9]\d* [1-9]\d*\n([1-9]\d* [1-9]\d* [1-9]\d*\n)*\z").unwrap());
    if !FORMAT.is_match(input) {
        return false;
    }
    let rows = lines(input.as_bytes());
    let (n, m, edges) = (rows[0][0], rows[0][1], &rows[1..]);
    let pairs: std::collections::BTreeSet<_> = edges.iter().map(|it| (it[0].min(it[1]), it[0].max(it[1]))).collect();
    let mut reached = vec![1];
    while let Some(&(a, b)) = pairs.iter().find(|(a, b)| reached.contains(a) != reached.contains(b)) {
        reached.push(if reached.contains(&a) { b } else { a });
    }
    n >= 2
        && edges.len() as i128 == m
        && pairs.len() == edges.len()
        && pairs.iter().all(|&(a, b)| a < b && b <= n)
        && edges.iter().all(|it| it[2] <= 1_000_000_000)
        && reached.len() as i128 == n
}

#[track_caller]
fn generated(text: &str, constraints: &str, shape: &str) -> Vec<u8> {
    let spec = extend(&spec(text), constraints).unwrap();
    generate(&spec, Shape::parse(shape).unwrap(), 1).unwrap_or_else(|error| panic!("{text}: {shape}: {error}"))
}
