//! Figures and the shapes against floating point, from a spec to its inputs.

use super::{generated, lines, spec};
use crate::inputs::plane::{Point, turn};
use crate::inputs::probe::bounds;
use crate::inputs::{Hints, Mix, Shape, generate, validate};

/// The frames are small, so that a damaged digit often makes points collinear or edges touch.
pub const FIGURES: [&str; 6] = [
    "n q/repeat n:/ x y/repeat q:/ a b/where/3 <= n <= 1e5; 1 <= q <= 1e5; -1e9 <= x, y, a, b <= 1e9; convex(x, y)",
    "t/repeat t:/ n/ (x y)[n]/where/1 <= t <= 1e4; 3 <= n; sum(n) <= 2e5; 0 <= x, y <= 4; weakly_convex(y, x)",
    "n/x[n]/y[n]/where/3 <= n <= 1e5; 0 <= x, y <= 3; polygon(x, y)",
    "n/repeat n:/ x y/where/3 <= n <= 1e5; 0 <= x, y <= 5; counterclockwise(x, y)",
    "n/repeat n:/ x y w/where/1 <= n <= 500; 0 <= x, y <= 6; 1 <= w <= 9; noncollinear(x, y)",
    "n/repeat n:/ x y/where/3 <= n <= 500; x, y is real(2); abs(x) <= 10; abs(y) <= 10; polygon(x, y); noncollinear(x, y)",
];
const FRACTIONS: &str = "t/repeat t:/ a b c d/where/1 <= t <= 1000; 1 <= a, b, c, d <= 1e9";

fn points(rows: &[Vec<i128>]) -> Vec<Point> {
    rows.iter().map(|row| Point::new(row[0], row[1])).collect()
}

fn edges(polygon: &[Point]) -> impl Iterator<Item = (Point, Point)> {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The turn as a solution with doubles computes it.
fn rounded_turn(a: Point, b: Point, c: Point) -> f64 {
    (b.x - a.x) as f64 * (c.y - a.y) as f64 - (b.y - a.y) as f64 * (c.x - a.x) as f64
}

/// Users have stored these cases. If this test fails, change the code back.
#[test]
fn the_output_for_a_seed_never_changes() {
    let shapes =
        ["", "min", "max", "magnitudes", "star", "comb", "spiral", "unshuffled", "sliver boundary", "precision"];
    let digest = |text: &str| {
        let mut hasher = blake3::Hasher::new();
        for (size, shape) in ["small", "large"].into_iter().flat_map(|size| shapes.map(|shape| (size, shape))) {
            let smaller = text.replace("1e5", "120").replace("1e4", "9").replace("500", "90");
            hasher.update(&generated(&smaller, "", &format!("{size} {shape}")));
        }
        hasher.finalize().to_hex()[..16].to_owned()
    };
    let digests =
        Vec::from_iter(FIGURES.into_iter().chain([FRACTIONS, "n/a[n]/where/1 <= n <= 9; 1 <= a <= 1e18"]).map(digest));
    let pinned = [
        "544a3d5413abe1c1",
        "c6e8bca032b0e526",
        "96d8f096be84bda5",
        "37ee66331071062a",
        "8e356d26dbdf79ba",
        "8926cad49742aee4",
        "538109729f4545fa",
        "1b8299cd80b6fd57",
    ];
    assert_eq!(digests, pinned);
}

#[test]
fn a_rejection_names_the_line_and_the_points() {
    let rejection = |(form, points): (&str, &str)| {
        let input = format!("{}\n{}\n", points.split(", ").count(), points.replace(", ", "\n"));
        let invalid = validate(&spec(&format!("n/repeat n:/ x y/where/{form}")), input.as_bytes()).unwrap_err();
        invalid.to_string().split(", which breaks").next().unwrap().to_owned() + "\n"
    };
    let cases = [
        ("convex(x, y)", "0 0, 1 1"),
        ("convex(x, y)", "0 0, 0 1, 1 0"),
        ("convex(y, x)", "0 0, 0 4, 1 2, 4 0"),
        ("convex(x, y)", "0 0, 1 0, 2 0, 1 1"),
        ("convex(x, y)", "0 0, 5 3, -1 3, 4 0, 2 5"),
        ("weakly_convex(x, y)", "0 0, 2 0, 1 0"),
        ("polygon(x, y)", "0 0, 4 0, 4 4, 2 0, 0 4"),
        ("polygon(x, y)", "0 0, 1 0, 0 1, 0 0"),
        ("polygon(x, y)", "0 0, 1 0, 0 1000000000000000001"),
        ("x, y is real(2); noncollinear(x, y)", "0 0, 1 0, 0.5 0.25, 1 0.5"),
    ];
    insta::assert_snapshot!(String::from_iter(cases.map(rejection)));
}

#[test]
fn large_takes_as_many_points_as_fit() {
    let count = |text: &str, constraints| lines(&generated(text, constraints, "large"))[0][0];
    assert_eq!(count(FIGURES[0], "q == 1"), 100_000);
    assert_eq!(count(FIGURES[0], "q == 1; 0 <= x, y <= 9"), 16);
    assert_eq!(count(FIGURES[0], "q == 1; 0 <= y <= 1"), 4);
    assert_eq!([FIGURES[2], FIGURES[3], FIGURES[4]].map(|text| count(text, "")), [16, 36, 12]);
    assert_eq!(count(FIGURES[4], "sorted(x)"), 12);
    assert_eq!(count(&FIGURES[1].replace("2e5", "900"), ""), 300);
    assert_eq!(count(FIGURES[0], "q == 1; n <= 300; x * x + y * y <= 1e18"), 300);
}

#[test]
fn a_sliver_is_long_and_has_almost_no_area() {
    for count in [3, 4, 30] {
        let polygon = points(&lines(&generated(FIGURES[0], &format!("n == {count}"), "small sliver"))[1..=count]);
        let length = polygon.iter().map(|point| (point.x - polygon[0].x).abs()).max().unwrap();
        let area: i128 = edges(&polygon).map(|(from, to)| from.cross(to)).sum();
        assert!(length > 800_000_000 && area < 20_000, "{polygon:?}");
    }
}

#[test]
fn boundary_points_are_on_edges_or_too_near_for_doubles() {
    let rows = lines(&generated(FIGURES[0], "n == 8; q == 400", "boundary"));
    let (polygon, queries) = (points(&rows[1..=8]), points(&rows[9..]));
    let count = |holds: fn(Point, Point, Point) -> bool| {
        queries.iter().filter(|&&query| edges(&polygon).any(|(from, to)| holds(from, to, query))).count()
    };
    assert!(count(|from, _, query| from == query) > 20);
    assert!(count(|from, to, query| turn(from, to, query) == 0 && (from - query).dot(to - query) < 0) > 5);
    assert!(count(|from, to, query| turn(from, to, query) == 0 && (from - query).dot(to - query) > 0) > 0);
    assert!(count(|from, to, query| turn(from, to, query) == 1) > 10);
    assert!(count(|from, to, query| turn(from, to, query) < 0 && rounded_turn(from, to, query) == 0.0) > 10);

    // This point is drawn before the polygon, since it is in no block.
    let single = "n/repeat n:/ x y/a b/where/n == 3; -1e9 <= x, y, a, b <= 1e9; convex(x, y)";
    let is_near = |seed: &u64| {
        let all = points(&lines(&generate(&spec(single), Shape::parse("boundary").unwrap(), *seed).unwrap())[1..]);
        edges(&all[..3]).any(|(from, to)| turn(from, to, all[3]).abs() <= (to - from).in_steps().1)
    };
    assert!((0..100).filter(is_near).count() > 60);
}

#[test]
fn precision_gives_nearly_equal_products_and_squares() {
    for constraints in ["t == 300", "t == 300; a < b; c < d"] {
        let rows = lines(&generated(FRACTIONS, constraints, "precision"));
        let count = |difference: i128| {
            rows[1..]
                .iter()
                .filter(|row| row[0] * row[3] - row[1] * row[2] == difference && row[0] * row[3] > 1 << 54)
                .count()
        };
        assert!([-1, 0, 1].map(count).iter().all(|&count| count > 10), "{constraints}");
    }
    let values = lines(&generated("n/a[n]/where/n == 50; 1 <= a <= 1e18", "", "precision")).remove(1);
    assert!(values.iter().all(|&value| value > 8 * 10i128.pow(17) && (value - (value + 1).isqrt().pow(2)).abs() <= 1));
}

#[test]
fn a_search_sets_the_traps_unasked() {
    let inputs = |text: &str, mix: Mix| {
        let spec = spec(text);
        Vec::from_iter((0..60).map(|seed| lines(&mix.input(&spec, &Hints::default(), seed).unwrap())))
    };
    for mix in [Mix::AnyValues, Mix::FullSize] {
        let has_equal_slopes = |rows: &&Vec<Vec<i128>>| {
            let slopes = |row: &Vec<i128>| [0, 2].map(|at| row[at] as f64 / row[at + 1] as f64);
            rows[1..].iter().any(|row| row[0] * row[3] != row[1] * row[2] && slopes(row)[0] == slopes(row)[1])
        };
        assert!(inputs(FRACTIONS, mix).iter().filter(has_equal_slopes).count() >= 3, "{mix:?}");
    }
    let misleads = |rows: &&Vec<Vec<i128>>| {
        let all = points(&rows[1..]);
        let (polygon, queries) = all.split_at(rows[0][0] as usize);
        let is_lost = |(from, to), query| turn(from, to, query) != 0 && rounded_turn(from, to, query) == 0.0;
        queries.iter().any(|&query| edges(polygon).any(|edge| is_lost(edge, query)))
    };
    assert!(inputs(FIGURES[0], Mix::AnyValues).iter().filter(misleads).count() >= 10);
    assert!(inputs(FIGURES[0], Mix::Tiny).concat().concat().iter().all(|value| value.abs() < 20));
}

#[test]
fn a_count_that_no_polygon_can_have_is_no_bound_to_reach() {
    let spec = spec("t/repeat t:/ n/ (x y)[n]/where/1 <= t <= 9; 1 <= n <= 1e5; 0 <= x, y <= 1000; convex(x, y)");
    let out_of_reach = bounds(&spec).filter(|bound| bound.is_out_of_reach(&spec)).map(|bound| bound.text());
    assert_eq!(Vec::from_iter(out_of_reach), ["1 <= n", "n <= 1e5"]);
}
