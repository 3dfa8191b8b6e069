//! Each attack is held against a small model of the solution that it is built for.

use super::{GRAPH, OTHERS, TESTS, lines, spec};
use crate::inputs::choice::PLAIN_ATTACKS;
use crate::inputs::{Designer, Hints, Random, Scale, Shape, extend, generate, validate};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap, HashSet, VecDeque};

const ARRAY: &str = "n/a[n]/where/1 <= n <= 4000; 1 <= a <= 1e9";
const POINTS: &str = "n/repeat n:/ x y/where/1 <= n <= 500; 0 <= x, y <= 1e9; distinct(x, y)";
const SUBSTRINGS: &str =
    "n q/s/repeat q:/ l r k/where/1 <= n, q <= 1e5; s is [a-z]{n}; 1 <= k <= n; 0 <= l, r <= n - k";
const WORDS: &str = "n/repeat n:/ s/where/1 <= n <= 1e5; s is [a-z]{1,12}";

#[track_caller]
fn attacked(text: &str, constraints: &str, shape: &str, seed: u64) -> Vec<u8> {
    let spec = extend(&spec(text), constraints).unwrap();
    generate(&spec, Shape::parse(shape).unwrap(), seed).unwrap_or_else(|error| panic!("{shape}: {error}"))
}

fn hash(text: &[u8], base: u128, modulus: u128) -> u128 {
    text.iter().fold(0, |sum, &letter| (sum * base + u128::from(letter)) % modulus)
}

#[test]
fn a_query_compares_different_substrings_with_the_same_hash() {
    for (shape, hashes) in [
        ("thue-morse", &[(131, 1 << 64), (1_000_003, 1 << 64)][..]),
        ("hash:131:1000000007:137:998244353", &[(131, 1_000_000_007), (137, 998_244_353)]),
    ] {
        let input = attacked(SUBSTRINGS, "", shape, 1);
        let text = input.split(|&byte| byte == b'\n').nth(1).unwrap();
        let is_fooled = |query: &Vec<i128>| {
            let [left, right] = [0, 1].map(|side| &text[query[side] as usize..][..query[2] as usize]);
            left != right
                && hashes.iter().all(|&(base, modulus)| hash(left, base, modulus) == hash(right, base, modulus))
        };
        assert!(lines(&input)[2..].iter().any(is_fooled), "{shape}");
    }
}

#[test]
fn blocks_get_shorter_where_strings_share_a_bound() {
    let grid = attacked("n m/repeat n:/ s/where/1 <= n, m <= 5000; s is [a-z]{m}; n * m <= 5000", "", "thue-morse", 2);
    let rows: Vec<_> = grid.split(|&byte| byte == b'\n').collect();
    assert!(rows[1] != rows[2] && hash(rows[1], 131, 1 << 64) == hash(rows[2], 131, 1 << 64));
}

#[test]
fn short_words_collide_too() {
    let input = attacked(WORDS, "", "hash:31:4294967296", 2);
    let words: HashSet<_> = input.trim_ascii().split(|&byte| byte == b'\n').skip(1).collect();
    let hashes: HashSet<_> = words.iter().map(|word| hash(word, 31, 1 << 32)).collect();
    assert_eq!((words.len(), hashes.len()), (2, 1));
}

#[test]
fn keys_share_a_bucket() {
    let keys = |constraints, shape| lines(&attacked(ARRAY, constraints, shape, 1)).remove(1);
    let repeated = keys("", "unordered-map");
    let different = repeated.iter().collect::<HashSet<_>>().len();
    assert!((1110..=2357).contains(&different) && repeated.iter().all(|key| key % 2357 == 0));
    assert!(keys("distinct(a)", "unordered-map").iter().all(|key| key % 5087 == 0));
    assert!(keys("", "multiples:1024").iter().all(|key| key % 1024 == 0));
    let points = lines(&attacked(POINTS, "", "pair-hash", 1));
    assert_eq!(points[1..].iter().map(|point| 31 * point[0] + point[1]).collect::<HashSet<_>>().len(), 1);
}

/// How many slots a CPython `dict` looks at to take these keys, once it has grown to its last size.
fn dict_probes(keys: &[i128]) -> usize {
    let different = keys.iter().collect::<HashSet<_>>().len();
    let mut slots = vec![None; (different * 3 / 2 + 1).next_power_of_two()];
    let mut probes = 0;
    for &key in keys {
        let (mut slot, mut perturbation) = (key as usize % slots.len(), key as usize);
        while slots[slot].is_some_and(|other| other != key) {
            perturbation >>= 5;
            slot = (5 * slot + perturbation + 1) % slots.len();
            probes += 1;
        }
        slots[slot] = Some(key);
    }
    probes
}

#[test]
fn a_python_dict_searches_long() {
    let probes = |constraints, shape| dict_probes(&lines(&attacked(ARRAY, constraints, shape, 1))[1]);
    assert!(probes("", "python-dict") > 2_000_000 && probes("", "large") < 10_000);
}

/// The edges of a `GRAPH` from each vertex.
fn neighbours(shape: &str, seed: u64, is_directed: bool) -> Vec<Vec<(usize, i128)>> {
    let rows = lines(&attacked(GRAPH, "n <= 3000; m <= 3000", shape, seed));
    let mut all = vec![Vec::new(); rows[0][0] as usize + 1];
    for row in &rows[1..] {
        all[row[0] as usize].push((row[1] as usize, row[2]));
        all[row[1] as usize].extend((!is_directed).then_some((row[0] as usize, row[2])));
    }
    all
}

fn edges_seen_by_spfa(graph: &[Vec<(usize, i128)>]) -> usize {
    let (mut distances, mut queue, mut queued) = (HashMap::from([(1, 0)]), VecDeque::from([1]), HashSet::new());
    let mut seen = 0;
    while let Some(from) = queue.pop_front() {
        queued.remove(&from);
        seen += graph[from].len();
        for &(to, weight) in &graph[from] {
            let distance = distances[&from] + weight;
            if distances.get(&to).is_none_or(|&old| distance < old) {
                distances.insert(to, distance);
                queue.extend(queued.insert(to).then_some(to));
            }
        }
    }
    seen
}

fn edges_seen_with_stale_entries(graph: &[Vec<(usize, i128)>]) -> usize {
    let (mut distances, mut heap, mut seen) = (HashMap::from([(1, 0)]), BinaryHeap::from([Reverse((0, 1))]), 0);
    while let Some(Reverse((_, from))) = heap.pop() {
        seen += graph[from].len();
        for &(to, weight) in &graph[from] {
            let distance = distances[&from] + weight;
            if distances.get(&to).is_none_or(|&old| distance < old) {
                distances.insert(to, distance);
                heap.push(Reverse((distance, to)));
            }
        }
    }
    seen
}

#[test]
fn shortest_paths_take_quadratic_time_in_either_reading() {
    for is_directed in [false, true] {
        assert!(edges_seen_by_spfa(&neighbours("spfa", 1, is_directed)) > 300_000);
        assert!(edges_seen_with_stale_entries(&neighbours("dijkstra", 1, is_directed)) > 300_000);
    }
    assert!(edges_seen_by_spfa(&neighbours("spfa", 2, false)) > 50_000);
    assert!(edges_seen_by_spfa(&neighbours("large", 1, false)) < 20_000);
}

#[test]
fn every_naive_union_find_gets_a_chain() {
    // Which of two roots becomes the child, and which the parent.
    type Link = fn(usize, usize) -> (usize, usize);
    let links: [Link; 4] = [|a, b| (a, b), |a, b| (b, a), |a, b| (a.min(b), a.max(b)), |a, b| (a.max(b), a.min(b))];
    for link in links {
        let steps = |seed| {
            let (mut parents, mut steps) = (HashMap::new(), 0);
            for row in &lines(&attacked(OTHERS[0], "n <= 500", "union-find", seed))[1..] {
                let [a, b] = [0, 1].map(|end| {
                    let path = std::iter::successors(Some(row[end] as usize), |vertex| parents.get(vertex).copied());
                    path.inspect(|_| steps += 1).last().unwrap()
                });
                parents.extend([link(a, b)]);
            }
            steps
        };
        assert!((1..=6).map(steps).max().unwrap() > 500 * 500 / 2);
    }
}

#[test]
fn tests_and_orders_look_as_they_are_named() {
    let sizes = |shape| {
        let rows = lines(&attacked(TESTS, "t <= 100; sum(n) <= 1000", shape, 1));
        (rows[0][0], rows[1][0])
    };
    assert!(matches!(sizes("many-tests"), (100, ..=8)) && sizes("one-test") == (1, 1000));
    let permutation = |shape| lines(&attacked("n/p[n]/where/1 <= n <= 101; permutation(p)", "", shape, 1)).remove(1);
    assert_eq!(permutation("zigzag")[..4], [1, 101, 2, 100]);
    assert_eq!(permutation("organ-pipe")[49..53], [99, 101, 100, 98]);
    for (rules, seed) in
        [("permutation(p); p != index(p)", 1), ("1 <= p <= n", 1), ("1 <= p <= n", 2), ("1 <= p <= n", 3)]
    {
        let cycle = attacked(&format!("n/p[n]/where/2 <= n <= 101; {rules}"), "", "cycle", seed);
        assert_eq!(lines(&cycle)[1][98..], [100, 101, 1]);
    }
    let strings = "t/repeat t:/ s/where/1 <= t <= 50; s is [a-z]+; sum(len(s)) <= 500";
    assert_eq!(["many-tests", "one-test"].map(|shape| lines(&attacked(strings, "", shape, 1))[0][0]), [50, 1]);
    attacked("t/repeat t:/ n/ a[n]/where/t == 2; 1 <= n; -n <= a <= n; sum(n) <= 400", "", "quicksort", 1);
}

#[test]
fn the_points_of_a_circle_form_a_convex_polygon() {
    let mut points = lines(&attacked(POINTS, "", "circle", 1)).split_off(1);
    let angle = |point: &[i128]| (point[1] as f64 - 5e8).atan2(point[0] as f64 - 5e8);
    points.sort_by(|first, second| angle(first).total_cmp(&angle(second)));
    let rows: String = points.iter().map(|point| format!("{} {}\n", point[0], point[1])).collect();
    assert_eq!(validate(&spec(&format!("{POINTS}; convex(x, y)")), format!("500\n{rows}").as_bytes()).err(), None);
}

#[test]
fn the_members_of_a_set_are_keys_too() {
    let queries = "n q/a[n]/repeat q:/ either:/  \"add\" x/  \"del\" y/where/1 <= n, q <= 400; 1 <= a, x, y <= 1e9/\
        insert(live, a)/if \"add\": insert(live, x)/if \"del\": remove(live, y)";
    let rows = lines(&attacked(queries, "", "multiples:1000 drain", 1));
    assert!(rows[1..].concat().iter().all(|key| key % 1000 == 0) && rows.len() == 402);
    assert_eq!(lines(&attacked(queries, "", "zigzag", 1))[1][0], 1);
}

/// The kind and the value of each line of a list of queries.
fn queries(input: &[u8]) -> Vec<(&str, i128)> {
    let rows = std::str::from_utf8(input).unwrap().lines().filter_map(|line| line.split_once(' '));
    rows.map(|(kind, value)| (kind, value.parse().unwrap())).collect()
}

#[test]
fn a_set_under_queries_stays_in_the_table_where_its_keys_collide() {
    let spec_with = |kinds: &str, rules: &str| {
        format!("q/repeat q:/ either:/{kinds}/where/1 <= q <= 6000; 1 <= x <= 1e7/if \"add\": insert(live, x)/{rules}")
    };
    let removal = "if \"del\": remove(live, x)";
    let specs = [
        spec_with("  \"add\" x/  \"del\" x/  \"ask\" x", removal),
        spec_with("  \"add\" x/  \"del\" x", removal),
        spec_with("  \"add\" x/  \"ask\" x", "if \"ask\": absent(live, x)"),
        spec_with("  \"ask\" y/  \"add\" x", "1 <= y <= 1e7"),
    ];
    for text in &specs {
        let keys = |shape| Vec::from_iter(queries(&attacked(text, "", shape, 1)).into_iter().map(|(_, key)| key));
        let in_one_bucket = keys("unordered-map");
        assert!(in_one_bucket.len() == 6000 && in_one_bucket.iter().all(|key| key % 2357 == 0), "{text}");
        assert_eq!(in_one_bucket.iter().collect::<HashSet<_>>().len(), 2357, "{text}");
        assert!(dict_probes(&keys("python-dict")) > 2_000_000, "{text}");
    }
    // With nothing but insertions, every key has to be new.
    let insertions = "q/repeat q:/ x/where/1 <= q <= 6000; 1 <= x <= 1e9/insert(live, x)";
    assert!(lines(&attacked(insertions, "", "unordered-map", 1))[1..].iter().all(|row| row[0] % 5087 == 0));
}

#[test]
fn an_attack_that_does_not_fit_is_an_error() {
    let error = |text: &str, shape| generate(&spec(text), Shape::parse(shape).unwrap(), 1).unwrap_err().to_string();
    assert_eq!(
        error(ARRAY, "spfa"),
        "the shape `spfa` needs a block of edges with weights, which are not those of a tree"
    );
    assert!(error(WORDS, "thue-morse").contains("can have 128 letters"));
    assert!(error(WORDS, "hash:3:2305843009213693951:5:2305843009213693951").contains("at most 118 bits"));
    assert!(error(&format!("{ARRAY}; prime(a)"), "unordered-map").contains("`prime(a)`"));
    assert!(error("s/where/s is [a-z]{1,5000}", "small hash:131:1000000007").contains("room for a collision"));
    assert!(error("n/a[n]/where/n == 200; 1 <= a <= 1e5", "multiples:1000003").contains("room for many such keys"));
    let misspelt = |shape| Shape::parse(shape).unwrap_err();
    assert!(misspelt("hash").contains("write `hash:BASE:MODULUS`") && misspelt("hash:1e9").contains("in digits"));
    assert!(misspelt("spfa dijkstra").contains("both attacks") && misspelt("quicksrt").contains("`quicksort`?"));
}

/// Users have stored these cases. If this test fails, change the code back.
#[test]
fn the_attack_for_a_seed_never_changes() {
    let specs = [(ARRAY, ""), (POINTS, ""), (SUBSTRINGS, ""), (GRAPH, "m <= 300"), (TESTS, "t <= 9; sum(n) <= 300")];
    let specs = specs.into_iter().chain([(OTHERS[19], "n <= 300"), ("n/p[n]/where/1 <= n <= 200; permutation(p)", "")]);
    let specs: Vec<_> = specs.map(|(text, constraints)| extend(&spec(text), constraints).unwrap()).collect();
    let digest = |word: &str| {
        let (shape, mut hasher) = (Shape::parse(word).unwrap(), blake3::Hasher::new());
        let inputs = specs.iter().flat_map(|spec| (1..=10).filter_map(move |seed| generate(spec, shape, seed).ok()));
        let count = inputs.map(|input| _ = hasher.update(&input)).count();
        format!("{word} {count} {}\n", &hasher.finalize().to_hex()[..16])
    };
    let words = PLAIN_ATTACKS.into_iter().map(|(word, _)| word).chain(["hash:131:1000003", "multiples:1000"]);
    let digests: String = words.map(digest).collect();
    assert_eq!(digests, include_str!("pinned_attacks.txt"), "\n{digests}");
}

#[test]
fn a_search_takes_its_hashes_from_the_source() {
    let hints =
        Hints { by_source: vec![vec![0, 1, 7, 26, 131, 137, 200_005, 998_244_353, 1_000_000_007]], ..Hints::default() };
    let designer = Designer::new("spec".into(), &spec(SUBSTRINGS), &hints);
    let attacks: Vec<_> = designer.collisions.iter().filter_map(|design| Some(design.attack?.to_string())).collect();
    for wanted in ["thue-morse", "hash:131:1000000007", "hash:137:1000000007:131:998244353"] {
        assert!(attacks[..30].iter().any(|attack| attack == wanted), "{wanted} in {attacks:?}");
    }
}

#[test]
fn a_design_and_its_edits_are_legal_at_every_scale() {
    for (text, constraints) in [(GRAPH, "n <= 1600; m <= 3200"), (TESTS, "t <= 160; n <= 1600; sum(n) <= 1600")] {
        let spec = extend(&spec(text), constraints).unwrap();
        let designer = Designer::new("spec".into(), &spec, &Hints::default());
        let (mut design, mut inputs) = (designer.openings[0].clone(), HashSet::new());
        for seed in 0..20 {
            design = designer.edit(&design, &mut Random::keyed(seed, 0));
            inputs.extend(designer.input(&design, Scale::SERIES[0]));
        }
        assert!(inputs.len() > 12 && inputs.iter().all(|input| validate(&spec, input).is_ok()), "{}", inputs.len());
    }
    let designer = Designer::new("spec".into(), &spec(ARRAY), &Hints::default());
    let size = |scale| lines(&designer.input(&designer.openings[0], scale).unwrap())[0][0];
    assert_eq!(Scale::SERIES.map(size), [250, 500, 1000, 2000, 4000]);
}
