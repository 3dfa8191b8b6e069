use super::{GRAPH, GRID, OTHERS, TESTS, all_specs, lines, spec};
use crate::inputs::{Boundary, Budget, Guide, Hints, Mix, Shape, Size, extend, generate, shrink, validate, vary};
use std::time::{Duration, Instant};

const SHAPES: &str = "random min max extreme magnitudes equal few alternating periodic palindrome sorted reversed \
    path star caterpillar binary grid clique unshuffled";

#[track_caller]
fn generated(text: &str, constraints: &str, shape: &str) -> Vec<u8> {
    let spec = extend(&spec(text), constraints).unwrap();
    generate(&spec, Shape::parse(shape).unwrap(), 1).unwrap_or_else(|error| panic!("{text}: {shape}: {error}"))
}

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
                    .unwrap_or_else(|it| panic!("{text}: {shape}: {it}")),
            );
        }
        let sizes = ["t", "n", "m", "q", "h", "w"]
            .into_iter()
            .filter(|it| spec.find(it).is_some_and(|var| spec.is_size(var) && !spec.is_text(var)));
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
fn every_search_input_and_every_edit_of_it_is_valid() {
    for (text, spec) in all_specs() {
        let (guide, mut rng) = (Guide::exact(spec.clone()), crate::inputs::Random::keyed(1, 0));
        for seed in 0..40 {
            let shape = Shape { is_mixed: true, ..Shape::of_size(Size::Within([1, 3, 7, 12][seed as usize % 4])) };
            let input = generate(&spec, shape, seed).unwrap_or_else(|error| panic!("{text}: {seed}: {error}"));
            assert_eq!(validate(&spec, &input).err(), None, "{text}");
            assert_eq!(validate(&spec, &vary(&input, &guide, &Default::default(), &mut rng)).err(), None, "{text}");
        }
    }
}

fn shrunk(text: &str, input: Vec<u8>, fails: impl Fn(&[u8]) -> bool) -> String {
    let (spec, mut best) = (spec(text), input.clone());
    let budget = Budget { deadline: Instant::now() + Duration::from_secs(600), lowering_time: Duration::MAX };
    let finished = shrink(input.into(), &Guide::exact(spec.clone()), 2, budget, |batch| {
        batch.iter().for_each(|input| assert_eq!(validate(&spec, input).err(), None, "{text}"));
        Ok::<_, ()>(batch.iter().position(|input| fails(input)).inspect(|&at| best = batch[at].to_vec()))
    });
    assert_eq!(finished, Ok(true));
    String::from_utf8(best).unwrap()
}

#[test]
fn every_shrunk_input_is_valid() {
    for (text, spec) in all_specs() {
        for seed in 0..3 {
            let input = generate(&spec, Shape::small(), seed).unwrap();
            shrunk(text, input, |input| blake3::hash(input).as_bytes()[0] < 100);
        }
    }
}

#[test]
fn shrinking_keeps_the_structure_that_the_spec_demands() {
    let has_a_cycle = |input: &[u8]| lines(input)[0][1] >= lines(input)[0][0];
    assert!(shrunk(GRAPH, generated(GRAPH, "n == 30; m == 60", ""), has_a_cycle).starts_with("3 3\n"));
    let has_a_wall = |input: &[u8]| input.contains(&b'#');
    assert!(shrunk(GRID, generated(GRID, "h == 9; w == 9; q == 20", ""), has_a_wall).len() <= 15);
    let has_a_negative = |input: &[u8]| input.contains(&b'-');
    assert_eq!(shrunk(TESTS, generated(TESTS, "t == 9; n <= 20", ""), has_a_negative), "1\n1 1\n-1\n0\n");
    assert_eq!(shrunk(OTHERS[1], generated(OTHERS[1], "n == 40", ""), |_| true), "2\n2 1\n");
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
        Vec::from_iter(lines(&generated(TESTS, constraints, shape))[1..].iter().step_by(3).map(|it| it[0]))
    };
    assert_eq!(sizes("t == 100; sum(n) <= 5000", "large"), [50; 100]);
    let random = sizes("t == 100; sum(n) == 5000", "");
    assert!(random.iter().sum::<i128>() == 5000 && random.iter().all(|&n| n < 500), "{random:?}");
}

#[test]
fn shapes_look_as_they_are_named() {
    let degrees = |shape| {
        let ends = lines(&generated(OTHERS[0], "n == 31", shape))[1..].concat();
        let mut degrees = Vec::from_iter((1..=31).map(|vertex| ends.iter().filter(|&&it| it == vertex).count()));
        degrees.sort_unstable();
        (degrees.iter().filter(|&&it| it == 1).count(), degrees[30])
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
fn every_input_of_a_search_is_valid() {
    let hints = Hints::new([101, 1000, 998244353], ["ab", "0101"]);
    for (text, spec) in all_specs() {
        let mixes = Mix::ALL.into_iter().filter(|mix| !mix.is_large());
        let mixed = mixes
            .flat_map(|mix| (0..6).map(move |seed| (mix, seed)))
            .map(|(mix, seed)| mix.input(&spec, &hints, seed).ok());
        let boundaries = Boundary::all(&spec, &[]).into_iter().filter(|it| !it.is_large).map(|it| it.input(1));
        let inputs: Vec<_> = mixed.chain(boundaries).flatten().collect();
        assert!(inputs.len() > 25, "{text}");
        inputs.iter().for_each(|input| assert_eq!(validate(&spec, input).err(), None, "{text}"));
    }
}
