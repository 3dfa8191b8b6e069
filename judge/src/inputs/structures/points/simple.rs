//! Builds simple polygons that are far from convex. A star or a comb goes through any points that are not all on a line.

use crate::inputs::choice::Random;
use crate::inputs::plane::{Frame, Point, turn};

/// How often points are drawn again because they are all on one line.
const TRIES: usize = 30;

/// Distinct random points that span a frame of this size, and are not all on one line.
pub fn scattered(size: Point, count: usize, random: &mut Random) -> Option<Vec<Point>> {
    for _ in 0..TRIES {
        let column = size.y + 1;
        let cells = random.increasing((size.x + 1) * column, count)?;
        let mut points = Vec::from_iter(cells.into_iter().map(|cell| Point::new(cell / column, cell % column)));
        // Moving an outermost point further out cannot make it equal to another.
        (points[0].x, points[count - 1].x) = (0, size.x);
        points.sort_by_key(|point| point.y);
        (points[0].y, points[count - 1].y) = (0, size.y);
        if points.iter().any(|&point| turn(points[0], points[1], point) != 0) {
            return Some(points);
        }
    }
    None
}

/// Visits the points in the order of their directions from the one that is nearest to the middle.
pub fn star(mut points: Vec<Point>) -> Vec<Point> {
    let frame = Frame::of(&points);
    let length = |vector: Point| vector.x.abs() + vector.y.abs();
    let middlemost = (0..points.len()).min_by_key(|&at| length(points[at] * 2 - frame.lo() - frame.hi()));
    let center = points.swap_remove(middlemost.unwrap_or(0));
    let by_direction = |first: &Point, second: &Point| (*first - center).cmp_direction(*second - center);
    points.sort_unstable_by(|first, second| {
        by_direction(first, second).then_with(|| length(*first - center).cmp(&length(*second - center)))
    });
    // No edge can cross a gap of half a turn or more, so the center goes into that gap if there is one.
    let is_after_gap = |&at: &usize| {
        by_direction(&points[at - 1], &points[at]).is_ne() && turn(center, points[at - 1], points[at]) <= 0
    };
    let start = (1..points.len()).find(is_after_gap).unwrap_or(0);
    points.rotate_left(start);
    // The last ray leads back to the center, so it is walked inwards.
    let last_ray = points.chunk_by_mut(|first, second| by_direction(first, second).is_eq()).next_back();
    last_ray.into_iter().for_each(<[Point]>::reverse);
    points.push(center);
    points
}

/// Goes from the leftmost point to the rightmost below the line between them, and back above it. The edges are long
/// teeth, so a horizontal line crosses many of them.
pub fn comb(mut points: Vec<Point>) -> Vec<Point> {
    points.sort_unstable();
    let (first, last) = (points[0], points[points.len() - 1]);
    // The points on the line join the way there, unless the way back would then run over them.
    let has_upper = points.iter().any(|&point| turn(first, last, point) > 0);
    let is_on_way_back = |point: &Point| turn(first, last, *point) >= i128::from(has_upper);
    let (back, there): (Vec<_>, Vec<_>) = points.into_iter().partition(is_on_way_back);
    there.into_iter().chain(back.into_iter().rev()).collect()
}

/// A corridor with horizontal and vertical walls that winds outwards. It needs about half a row and column a vertex.
pub fn spiral(size: Point, count: usize, random: &mut Random) -> Option<Vec<Point>> {
    let corner = |at: usize, wall: i128| {
        let (x_sign, y_sign) = [(1, 1), (-1, 1), (-1, -1), (1, -1)][at % 4];
        Point::new(x_sign * (at.div_ceil(2) as i128 + wall), y_sign * ((at / 2) as i128 + wall))
    };
    let inner = (0..count.div_ceil(2)).map(|at| corner(at, 1));
    let on_grid = Vec::from_iter(inner.chain((0..count / 2).rev().map(|at| corner(at, 2))));
    // Moving the lines of the grid apart keeps the polygon simple.
    let grid = Frame::of(&on_grid);
    let mut lines = |length: i128, last: i128| {
        let mut lines = random.increasing(length + 1, last as usize + 1)?;
        (lines[0], lines[last as usize]) = (0, length);
        Some(lines)
    };
    let (columns, rows) = (lines(size.x, grid.size().x)?, lines(size.y, grid.size().y)?);
    let from_corner = on_grid.into_iter().map(|vertex| vertex - grid.lo());
    Some(from_corner.map(|vertex| Point::new(columns[vertex.x as usize], rows[vertex.y as usize])).collect())
}
