use super::text;
use crate::inputs::parse;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

#[test]
fn a_fault_in_a_spec_is_shown_at_its_place() {
    let specs = [
        "# nothing",
        "n/1 <= n <= 5",
        "n, m",
        "n/repeat n/ a",
        "n/repaet n:/ a",
        "n/repeat n:/a",
        "n/repeat n:/    a/  b",
        "a[n]/n",
        "n/a[n][n]",
        "n/repeat n:/ k/a[k]",
        "n/repeat n:/ x/repeat n:/ x",
        "repeat:/ x/n",
        "either:/ \"1\" x/ \"1\" y",
        "either:/ x",
        "a[] n",
        "\"open",
        "count/where/1 <= cuont <= 5",
        "n/a[n]/where/1 <= a_i <= 5",
        "n/a[n]/where/n[1] <= 5",
        "n/where/1 ≤ n ≤ 5",
        "n/where/n = 5",
        "n/where/1 <= n <= 100,000",
        "n m/where/1 <= n <= 5, 1 <= m <= 5",
        "n/where/1 <= 2n",
        "n/where/n <= 1e100",
        "n/where/n <= 10^40",
        "n/where/n <= 5 / 0",
        "n/where/n",
        "n/a[n]/where/distinkt(a)",
        "n/where/sorted(n)",
        "n/a[n]/where/tree(n, a)",
        "n m/a[n]/b[m]/where/a <= b",
        "s/where/s is [a-z]+/1 <= s",
        "s/where/s is [z-a]",
        "s/where/s is ^[a-z]+$",
        "s/where/s is [a-z]+/count(s, \"ab\") == 1",
        "x/where/x is real",
        "x/where/x is real(2)/x % 2 == 0",
        "x/where/group a/x is [a-z]",
        "x/where/x is real(2)/x >= 1 / 2",
        "n/where/if n == 1: whitespace is loose",
        "either:/ \"1\" x/ \"2\" y/where/if \"1\": y <= 5",
        "t/repeat t:/ n/ s/where/s is [01]{n}/count(s, \"1\") <= n",
        "n/where/5 <= n/n <= 3",
        "n m/where/1 <= n <= 5/n * n < m/m <= 1",
        "a b/where/a < b/b <= a",
        "t/repeat t:/ n/where/10 <= t/1 <= n/sum(n) <= 5",
        "n/where/1 <= n <= 5/group big/n >= 6",
        "n/where/group a/group a",
    ];
    let error =
        |spec: &str| format!("{}\n", parse(&text(spec), &Default::default()).err().unwrap_or_else(|| panic!("{spec}")));
    insta::assert_snapshot!(specs.map(error).join("\n"));
}

#[test]
fn limits_are_refused() {
    let names: Vec<_> = (0..201).map(|at| format!("a{at}")).collect();
    let blocks: String = (0..9).map(|depth| format!("{}repeat 2:\n", " ".repeat(depth))).collect();
    for (spec, limit) in [
        (names.join("\n"), "at most 200 names"),
        (format!("{blocks}          x"), "at most 8 deep"),
        (format!("n\nwhere\nn <= {}1", "(".repeat(900)), "at most 24 deep"),
        (format!("n\nwhere\nn is {}", "(".repeat(900)), "at most 12 deep"),
        (format!("n\nwhere\nn <= 1{}", " + 1".repeat(300)), "at most 1000 bytes"),
        (format!("n\nwhere\n{}", "n <= 1\n".repeat(2001)), "at most 2000 comparisons"),
    ] {
        assert!(parse(&spec, &Default::default()).unwrap_err().message.contains(limit), "{limit}");
    }
}

proptest! {
    #![proptest_config(Config { cases: 1500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_damaged_spec_never_panics(which in 0..20usize, at: prop::sample::Index, cut in 0..4usize, new in r#"[-a-z0-9 ()\[\]{}<=,:;"^*/%|\\#é\n]{0,2}|1e36|prev|sum"#) {
        let mut chars: Vec<_> = text(super::OTHERS[which]).chars().collect();
        let at = at.index(chars.len());
        chars.splice(at..chars.len().min(at + cut), new.chars());
        if let Ok(spec) = parse(&String::from_iter(chars), &Default::default()) {
            let shape = crate::inputs::Shape { max_values: Some(300), ..crate::inputs::Shape::small() };
            _ = crate::inputs::generate(&spec, shape, 1);
            _ = crate::inputs::validate(&spec, b"3 2\n1 2\n2 3\n");
        }
    }
}
