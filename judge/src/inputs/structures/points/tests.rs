//! The checks against their definitions, and the builders against the checks.

use super::build::{Needs, points};
use super::check::{Fault, MAX_NONCOLLINEAR, check};
use crate::inputs::choice::{Random, Shape};
use crate::inputs::plane::{COORDINATES, Frame, Point, turn};
use crate::inputs::range::Range;
use crate::inputs::spec::Figure::{self, Convex, Counterclockwise, Noncollinear, Polygon, WeaklyConvex};
use crate::inputs::spec::Points;

const FIGURES: [Figure; 5] = [Convex, WeaklyConvex, Counterclockwise, Polygon, Noncollinear];

fn needs(figure: Figure, is_noncollinear: bool) -> Needs {
    Needs { points: Points { figure, coordinates: [0, 1] }, is_noncollinear }
}

fn frame(width: i128, height: i128) -> Frame {
    Frame { x: Range::new(-width / 2, width - width / 2), y: Range::new(-height / 2, height - height / 2) }
}

/// The definition of a figure, in cubic time.
fn is_by_definition(figure: Figure, points: &[Point]) -> bool {
    let count = points.len();
    let edge = |at: usize| [points[at], points[(at + 1) % count]];
    let pairs = || (0..count).flat_map(|second| (0..second).map(move |first| (first, second)));
    let is_on = |point: Point, [a, b]: [Point; 2]| turn(a, b, point) == 0 && (a - point).dot(b - point) <= 0;
    let splits = |[a, b]: [Point; 2], [c, d]: [Point; 2]| turn(a, b, c).signum() * turn(a, b, d).signum() < 0;
    let touches =
        |vertex: usize, at: usize| vertex != at && vertex != (at + 1) % count && is_on(points[vertex], edge(at));
    let is_simple =
        pairs().all(|(a, b)| !(touches(a, b) || touches(b, a) || splits(edge(a), edge(b)) && splits(edge(b), edge(a))));
    let is_noncollinear = pairs().all(|(a, b)| (0..a).all(|c| turn(points[a], points[b], points[c]) != 0));
    let is_weakly_convex =
        is_simple && (0..count).all(|at| points.iter().all(|&point| turn(edge(at)[0], edge(at)[1], point) >= 0));
    match figure {
        Convex => is_weakly_convex && is_noncollinear,
        WeaklyConvex => is_weakly_convex,
        Counterclockwise => is_simple && (0..count).map(|at| edge(at)[0].cross(edge(at)[1])).sum::<i128>() > 0,
        Polygon => is_simple,
        Noncollinear => is_noncollinear,
    }
}

#[test]
fn the_checks_agree_with_the_definitions_on_small_grids() {
    let (mut random, mut verdicts) = (Random::keyed(1, 0), [[0; 2]; 5]);
    for round in 0..12_000 {
        let (grid, count) = (frame(2 + round % 7, 2 + round % 5), 3 + random.below(10));
        let built = random.choose(&FIGURES);
        let Some(mut all) = points(needs(built, built == Noncollinear), grid, count, Shape::default(), &mut random)
        else {
            continue;
        };
        match random.below(4) {
            0 => all.swap(random.below(count), random.below(count)),
            1 => all = (0..count).map(|at| all[2 * at % count]).collect(),
            _ => all[random.below(count)] = Point::new(random.within(grid.x), random.within(grid.y)),
        }
        for (figure, verdicts) in FIGURES.into_iter().zip(&mut verdicts) {
            let outcome = check(figure, &all);
            assert_eq!(outcome.is_ok(), is_by_definition(figure, &all), "{figure:?} {all:?} {outcome:?}");
            verdicts[usize::from(outcome.is_ok())] += 1;
        }
    }
    assert!(verdicts.as_flattened().iter().all(|&count| count > 300), "{verdicts:?}");
}

#[test]
fn every_count_up_to_the_capacity_is_built_in_every_shape() {
    let sizes = [
        (1, 1),
        (2, 1),
        (3, 3),
        (1, 40),
        (9, 9),
        (60, 7),
        (40, 40),
        (4000, 70),
        (2 * COORDINATES.hi, 2 * COORDINATES.hi),
    ];
    let shapes = ["", "star", "comb", "spiral", "sliver", "sliver spiral"].map(|words| Shape::parse(words).unwrap());
    let all_needs = FIGURES.map(|figure| needs(figure, figure == Noncollinear));
    let mut random = Random::keyed(2, 0);
    for needs in all_needs.into_iter().chain([needs(Counterclockwise, true)]) {
        for frame in sizes.map(|(width, height)| frame(width, height)) {
            for (count, shape) in
                (3..=needs.capacity(frame.size(), 70)).flat_map(|count| shapes.map(|own| (count, own)))
            {
                let case = format!("{:?} {frame:?} {count} {shape:?}", needs.points.figure);
                let all = points(needs, frame, count as usize, shape, &mut random).expect(&case);
                assert!(all.len() == count as usize && all.iter().all(|&point| frame.contains(point)), "{case}");
                assert_eq!(check(needs.points.figure, &all), Ok(()), "{case} {all:?}");
                assert!(!needs.is_noncollinear || check(Noncollinear, &all).is_ok(), "{case}");
            }
        }
    }
}

#[test]
fn a_convex_polygon_can_have_about_as_many_vertices_as_fit() {
    let capacity = |side| needs(Convex, false).capacity(Point::new(side, side), 1_000_000);
    assert_eq!([1, 2, 3, 6, 9].map(capacity), [4, 6, 8, 12, 16]);
    assert!(capacity(1_000_000) > 35_000);
}

#[test]
fn only_a_convex_polygon_may_have_more_points_than_can_be_searched_for_a_line() {
    let mut parabola = Vec::from_iter((0..=MAX_NONCOLLINEAR as i128).map(|x| Point::new(x, x * x)));
    assert_eq!(check(Noncollinear, &parabola), Ok(()));
    parabola.swap(1, 5);
    assert_eq!(check(Noncollinear, &parabola), Err(Fault::TooMany));
}
