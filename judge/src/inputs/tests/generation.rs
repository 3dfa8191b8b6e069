use super::{GRAPH, OTHERS, TESTS, all_specs, generated, is_legal_graph, lines, spec};
use crate::inputs::{Boundary, GenerateError, Hints, Mix, Shape, extend, generate};
use std::collections::HashSet;

const SHAPES: &str = "random min max extreme magnitudes equal few alternating periodic palindrome sorted reversed \
    path star caterpillar binary grid clique unshuffled";

/// Users have stored these cases. If this test fails, change the code back; never update the file.
#[test]
fn the_output_for_a_seed_never_changes() {
    let mut digests = String::new();
    for (text, spec) in all_specs() {
        let small = SHAPES.split(' ').map(|shape| format!("small {shape}"));
        let mut hasher = blake3::Hasher::new();
        for (seed, shape) in small.enumerate() {
            hasher.update(
                &generate(&spec, Shape::parse(&shape).unwrap(), seed as u64)
                    .unwrap_or_else(|error| panic!("{text}: {shape}: {error}")),
            );
        }
        let sizes = ["t", "n", "m", "q", "h", "w"]
            .into_iter()
            .filter(|name| spec.find(name).is_some_and(|var| spec.is_size(var) && !spec.is_text(var)));
        let limited: Vec<_> = sizes.map(|size| format!("{size} <= 120")).collect();
        for shape in ["random", "large", "large max path", "large few sorted"] {
            hasher.update(&generated(text, &limited.join(";"), shape));
        }
        digests += &format!("{}\n", &hasher.finalize().to_hex()[..16]);
    }
    assert_eq!(digests, include_str!("pinned.txt"), "\n{digests}");
    assert_eq!(generated(GRAPH, "n == 3; w <= 10", "random"), b"3 3\n2 3 7\n1 3 6\n1 2 10\n");
}

#[test]
fn tight_constraints_are_met_without_luck() {
    let complete = lines(&generated(GRAPH, "n == 150", "large"));
    assert_eq!(complete[0], [150, 150 * 149 / 2]);
    assert_eq!(lines(&generated(GRAPH, "m == 5000", "small"))[0][0] / 10, 10);
    assert_eq!(lines(&generated(OTHERS[5], "n == 40", "large"))[0], [40, 400]);
    assert_eq!(lines(&generated(OTHERS[6], "n == 40", "large"))[0], [40, 40 * 39]);
    assert_eq!(lines(&generated(OTHERS[3], "n == 3000; b <= 3000", ""))[1], Vec::from_iter(1..=3000));
    assert_eq!(lines(&generated(OTHERS[0], "n == 1", "")), [[1]]);

    let square = "h w/repeat h:/ s/where/1 <= h, w <= 2500; h * w <= 2500; s is [.#]{w}";
    assert_eq!(lines(&generated(square, "h == w", "large"))[0], [50, 50]);
    let pairs = "t/repeat t:/ n a b/where/1 <= t <= 3000; 1 <= n; 0 <= a, b < n; a != b; sum(n) <= 4000";
    assert_eq!(lines(&generated(pairs, "", "large"))[0], [2000]);
    let numbers = "t/repeat t:/ a b/where/1 <= t <= 200; a, b is [1-9][0-9]{0,999}; sum(len(a) + len(b)) <= 2000";
    assert_eq!(lines(&generated(numbers, "", "large"))[0], [200]);

    let sizes = |constraints, shape| {
        Vec::from_iter(lines(&generated(TESTS, constraints, shape))[1..].iter().step_by(3).map(|line| line[0]))
    };
    assert_eq!(sizes("t == 100; sum(n) <= 5000", "large"), [50; 100]);
    let random = sizes("t == 100; sum(n) == 5000", "");
    assert!(random.iter().sum::<i128>() == 5000 && random.iter().all(|&n| n < 500), "{random:?}");
}

#[test]
fn shapes_look_as_they_are_named() {
    let degrees = |shape| {
        let ends = lines(&generated(OTHERS[0], "n == 31", shape))[1..].concat();
        let mut degrees = Vec::from_iter((1..=31).map(|vertex| ends.iter().filter(|&&end| end == vertex).count()));
        degrees.sort_unstable();
        (degrees.iter().filter(|&&degree| degree == 1).count(), degrees[30])
    };
    assert_eq!(["path", "star", "binary"].map(degrees), [(2, 2), (30, 30), (16, 3)]);
    assert_eq!(generated(OTHERS[0], "n == 3", "path unshuffled"), b"3\n1 2\n2 3\n");
    assert_eq!(lines(&generated(OTHERS[2], "n == 5", "small path"))[1], [0, 1, 2, 3]);

    let array = |shape| lines(&generated("n/a[n]/where/n == 6; 1 <= a <= 1000", "", shape)).remove(1);
    assert_eq!(array("alternating"), [1, 1000, 1, 1000, 1, 1000]);
    assert_eq!(array("max"), [1000; 6]);
    assert!(array("sorted").is_sorted() && array("reversed").iter().rev().is_sorted() && !array("random").is_sorted());
    assert!(
        array("palindrome").iter().eq(array("palindrome").iter().rev()) && array("equal") == [array("equal")[0]; 6]
    );
}

#[test]
fn a_constraint_that_cannot_be_met_is_named() {
    let error = |text, constraints| {
        generate(&extend(&spec(text), constraints).unwrap(), Shape::default(), 1).unwrap_err().to_string()
    };
    assert!(
        error(GRAPH, "n == 2e5")
            .starts_with("`n == 2e5` leaves no value for `n` together with `2 <= n <= 1e5` (line 6")
    );
    assert!(error(OTHERS[19], "n == 10; a <= 5").contains("`distinct(a)`"));
    assert!(error("a b/where/1 <= a, b <= 1000/a * a == 2 * b * b", "").contains("`a * a == 2 * b * b` (line 4"));
    assert!(error("n/repeat n:/ a[n]/where/n == 1e9", "").contains("more than 20000000 values"));
}

#[test]
fn large_is_near_the_largest_size_or_an_error() {
    let sizes = |text: &str, seed| {
        let input = generate(&spec(text), Shape::parse("large").unwrap(), seed)?;
        Ok(lines(&input).into_iter().filter(|line| line.len() == 1).map(|line| line[0]).collect::<Vec<_>>())
    };
    for seed in 0..2 {
        // There are only 25 primes below 100.
        for layout in ["n/a[n]/where/", "t/repeat t:/ n/ a[n]/where/1 <= t <= 3; "] {
            let outcome = sizes(&format!("{layout}1 <= n <= 40; 1 <= a <= 100; prime(a); distinct(a)"), seed);
            assert!(matches!(outcome, Err(GenerateError::NotLarge(_))), "{outcome:?}");
        }
        let almost = sizes("n/a[n]/where/1 <= n <= 26; 1 <= a <= 100; prime(a); distinct(a)", seed).unwrap();
        assert!(almost[0] >= 24, "{almost:?}");
        assert_eq!(generated("s/where/s is (abc)+", "len(s) <= 11", "large"), b"abcabcabc\n");
        let ordered = sizes("n/a[n]/where/1 <= n <= 2000; 1 <= a <= 300; increasing(a)", seed).unwrap();
        assert!(ordered[0] >= 270, "{ordered:?}");
    }
}

#[test]
fn a_full_size_input_of_a_search_is_never_small() {
    let (spec, hints) = (spec("s/t/where/s, t is [ab]{1,50}"), Hints::new([], ["abba"]));
    for seed in 0..50 {
        assert!(Mix::FullSize.input(&spec, &hints, seed).unwrap().len() > 90);
    }
}

#[test]
fn nested_repeats_neither_hang_nor_fill_the_memory() {
    let nested = |inner: &str| format!("s/where/s is b{}{inner}{}", "(".repeat(9), "){99}".repeat(9));
    assert_eq!(generated(&nested("a{0}"), "", "random"), b"b\n");
    assert_eq!(generated(&nested("(aa)?"), "len(s) <= 2", "large"), b"b\n");
    assert_eq!(generated("s/where/s is x(b|a{1e12}){1}; len(s) <= 5", "", "random"), b"xb\n");
}

/// The small inputs of a search, with the errors of those that it could not make.
fn search_inputs(text: &str, seeds: u64) -> Vec<Result<Vec<u8>, GenerateError>> {
    let (spec, hints) = (spec(text), Hints::new([777, 998_244_353], ["abba", "0101"]));
    let mixes = Mix::ALL.into_iter().filter(|mix| !mix.is_large());
    mixes
        .flat_map(|mix| (0..seeds).map(move |seed| (mix, seed)))
        .map(|(mix, seed)| mix.input(&spec, &hints, seed))
        .collect()
}

#[test]
fn a_search_gets_many_different_inputs_from_every_spec() {
    for (text, _) in all_specs() {
        let all = search_inputs(text, 4);
        let different: HashSet<_> = all.iter().flatten().collect();
        assert!(different.len() > all.len() / 2, "{} of {} for {text}", different.len(), all.len());
    }
}

#[test]
fn an_independent_validator_accepts_the_inputs_of_a_search() {
    let boundaries = Boundary::all(&spec(GRAPH), &[]).into_iter().filter(|boundary| !boundary.is_large);
    let inputs =
        search_inputs(GRAPH, 10).into_iter().map(Result::unwrap).chain(boundaries.flat_map(|own| own.input(1)));
    inputs.for_each(|input| assert!(is_legal_graph(str::from_utf8(&input).unwrap()), "{}", input.escape_ascii()));
}

#[test]
fn a_search_often_gives_the_values_at_which_programs_fail() {
    let inputs = search_inputs("n/a[n]/where/1 <= n <= 1e5; 1 <= a <= 1e9", 100);
    let arrays = Vec::from_iter(inputs.iter().flatten().map(|input| lines(input).remove(1)));
    let count = |has: fn(&[i128]) -> bool| arrays.iter().filter(|array| array.len() <= 8 && has(array)).count();
    assert!(count(|array| array.iter().all(|&a| a <= 10_000) && array.iter().any(|&a| a > 100)) > arrays.len() / 25);
    assert!(count(|array| array.len() > 1 && array.iter().all(|&a| a == 1_000_000_000)) > arrays.len() / 50);
    assert!(count(|array| array.contains(&777)) > 0);
}
