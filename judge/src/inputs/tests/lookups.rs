//! Lookups such as `a[k]`.

use super::edits::shrunk;
use super::{generated, lines, spec, text};
use crate::inputs::probe::inputs_outside;
use crate::inputs::{parse, validate};

pub const SPECS: [&str; 8] = [
    "n q/len[n]/repeat q:/ k x/where/1 <= n, q <= 1e5; 0 <= len <= 1e6; 1 <= k <= n; 1 <= x <= len[k]",
    "n/p[n]/where/1 <= n <= 1e5; permutation(p); p[p] == index(p)",
    "t/repeat t:/ n q/ a[n]/ repeat q:/  l r/where/1 <= t <= 1e4; 2 <= n <= 1e5; 1 <= q <= 1e5/\
     sum(n) <= 1e5; sum(q) <= 1e5; 0 <= a <= 1; 1 <= l < r <= n; a[l] != a[r]",
    "n m/c[n]/repeat m:/ u v/where/2 <= n <= 1e5; 1 <= m <= 1e5; 1 <= c <= 3; 1 <= u, v <= n; c[u] != c[v]",
    "n/repeat n:/ p d/where/1 <= n <= 1e5; 0 <= p < index(p); 0 <= d <= 1e9; if p > 0: d[p] <= d",
    "n q/repeat n:/ s/repeat q:/ k i/where/1 <= n, q <= 1e5; s is [ab]{1,9}; 1 <= i <= len(s[k])",
    "n k/a[n]/where/2 <= n <= 1e5; 0 <= a <= 1e9; a[k] == 0; a[n] == 7",
    "n/repeat n:/ f/where/3 <= n <= 1e5; 1 <= f <= n; f[f] != index(f)",
];

#[test]
fn a_fault_names_the_position_and_the_value() {
    let cases = [
        (0, "2 1\n5 3\n2 4\n"),
        (1, "3\n2 3 1\n"),
        (2, "2\n2 1\n0 1\n1 2\n2 1\n1 1\n1 2\n"),
        (5, "1 1\nab\n1 3\n"),
        (5, "1 1\nab\n2 1\n"),
        (6, "2 0\n0 7\n"),
    ];
    let fault = |(at, input): (usize, &str)| validate(&spec(SPECS[at]), input.as_bytes()).unwrap_err().to_string();
    let specs = [
        "n/repeat n:/ s/where/s is [ab]+; s[1] == \"a\"",
        "n/a[n]/where/a[0] == 1",
        "n/repeat n:/ a[n]/repeat 2:/ k/where/a[k] == 1",
        "n/repeat n:/ a[n]/where/a[1][2] == 1",
    ];
    let error = |spec: &str| parse(&text(spec), &Default::default()).unwrap_err().to_string();
    insta::assert_snapshot!([cases.map(fault).join("\n"), specs.map(error).join("\n\n")].join("\n\n"));
}

#[test]
fn a_count_looks_only_into_what_has_been_read() {
    for layout in ["n/repeat n:/ k x[k[1]]", "n/repeat n:/ k/ repeat k[1]:/  x"] {
        let error = parse(&text(layout), &Default::default()).unwrap_err();
        assert!(error.to_string().contains("write `k` for the value of this row"), "{error}");
    }
    assert!(validate(&spec("n q/k[n]/repeat q:/ x[k[1]]"), b"1 1\n2\n5 6\n").is_ok());
}

#[test]
fn a_position_matters_only_where_its_value_is_needed() {
    let text = "n k/a[n]/where/a is real(1); k == 0 or a[k] == 0.5; if k > 1: a[k - 1] < a[k]";
    assert!(validate(&spec(text), b"1 0\n3\n").is_ok() && validate(&spec(text), b"2 2\n0 0.5\n").is_ok());
    assert!(validate(&spec(text), b"1 2\n0.5\n").is_err());
}

#[test]
fn every_spec_is_generated_at_a_large_size_in_every_style() {
    for text in SPECS.map(|text| text.replace("1e5", "2000").replace("1e4", "3")) {
        for shape in ["large", "large few", "large sorted"] {
            let has_only_the_identity = shape.contains("sorted") && text.contains("f[f]");
            assert!(has_only_the_identity || generated(&text, "", shape).len() > 4000, "{text}: {shape}");
        }
    }
    let pairs = &lines(&generated(SPECS[1], "n == 2000", ""))[1];
    assert!((1..).zip(pairs).all(|(index, &partner)| pairs[partner as usize - 1] == index));
    assert!((1..).zip(pairs).filter(|(index, partner)| index != *partner).count() > 1800);
    let rare = lines(&generated(SPECS[3], "n == 3000; m == 3000; c <= 2; count(c, 2) == 1", ""));
    assert!(rare[2..].iter().all(|edge| edge.iter().any(|&end| rare[1][end as usize - 1] == 2)));
}

#[test]
fn shrinking_keeps_positions_at_their_values() {
    let has_a_far_item = |input: &[u8]| lines(input)[2..].iter().any(|query| query[1] >= 9);
    assert_eq!(shrunk(SPECS[0], generated(SPECS[0], "n == 300; q == 300", ""), has_a_far_item), "1 1\n9\n1 9\n");
    let has_a_pair = |input: &[u8]| !lines(input)[1].is_sorted();
    assert_eq!(shrunk(SPECS[1], generated(SPECS[1], "n == 200", ""), has_a_pair), "2\n2 1\n");
    let has_a_far_letter = |input: &[u8]| lines(input).iter().skip(1).any(|line| line.get(1) > Some(&2));
    assert_eq!(shrunk(SPECS[5], generated(SPECS[5], "n == 50; q == 50", ""), has_a_far_letter), "1 1\naaa\n1 3\n");
}

#[test]
fn each_constraint_with_a_lookup_can_be_broken() {
    for text in [SPECS[0], SPECS[2], SPECS[4]] {
        let spec = spec(&text.replace("1e5", "40").replace("1e4", "9"));
        let constraint = spec.constraints.iter().rfind(|own| own.has_lookup()).unwrap();
        assert!(!inputs_outside(&spec, constraint).is_empty(), "{text}");
    }
}
