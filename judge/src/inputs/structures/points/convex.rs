//! Builds convex polygons, counter-clockwise. Each is at most `size` wide and high, and may be anywhere in the plane.

use crate::inputs::choice::Random;
use crate::inputs::plane::{Frame, Point};
use crate::inputs::range::Range;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many vertices `strict` can give, up to `wanted`.
pub fn capacity(size: Point, wanted: i128) -> i128 {
    // A square of side s holds about 3.5 s^(2/3) vertices.
    let is_roomy = wanted <= size.x.min(size.y) && wanted.pow(3) / 27 <= size.x * size.y;
    if is_roomy { wanted } else { wanted.min(2 * shortest_edges(size, wanted as usize).len() as i128) }
}

pub fn strict(size: Point, count: usize, random: &mut Random) -> Option<Vec<Point>> {
    // Parallel edges merge, so a random polygon needs spare ones. In a tight frame, no number of them is enough.
    let tries = [count, count + count / 8 + 1, 2 * count].into_iter().skip(usize::from(count > 1000));
    let roomy = tries.map(|edges| random_polygon(size, edges, random)).find(|vertices| vertices.len() >= count);
    let vertices = roomy.unwrap_or_else(|| densest(size, 2 * count));
    (vertices.len() >= count).then(|| thinned(vertices, count, random))
}

/// A polygon in which some of the vertices lie on the edges between the others.
pub fn weak(size: Point, count: usize, random: &mut Random) -> Option<Vec<Point>> {
    let some = 3 + random.below(count - 2);
    let first_try = random.choose(&[3, count, some, some]);
    let tries = std::iter::successors(Some(first_try), |corners| Some(corners / 2)).take_while(|&corners| corners >= 3);
    for corners in tries {
        // Scaling puts enough integer points on the edges.
        let scale = count.div_ceil(corners) as i128;
        let reduced = Point::new(size.x / scale, size.y / scale);
        if capacity(reduced, corners as i128) == corners as i128 {
            let scaled = Vec::from_iter(strict(reduced, corners, random)?.into_iter().map(|corner| corner * scale));
            return with_points_on_edges(&scaled, count, random);
        }
    }
    with_points_on_edges(&[Point::ZERO, Point::new(size.x, 0), size, Point::new(0, size.y)], count, random)
}

fn with_points_on_edges(corners: &[Point], count: usize, random: &mut Random) -> Option<Vec<Point>> {
    let ends = corners.iter().cycle().skip(1);
    let edges = Vec::from_iter(corners.iter().zip(ends).map(|(&start, &end)| (end - start).in_steps()));
    // The integer points inside the edges are numbered along the boundary.
    let inside = edges.iter().map(|(_, steps)| steps - 1).sum();
    let mut chosen = random.increasing(inside, count.checked_sub(corners.len())?)?.into_iter().peekable();
    let (mut vertices, mut passed) = (Vec::with_capacity(count), 0);
    for (&corner, (step, steps)) in corners.iter().zip(edges) {
        vertices.push(corner);
        while let Some(number) = chosen.next_if(|&number| number < passed + steps - 1) {
            vertices.push(corner + step * (number - passed + 1));
        }
        passed += steps - 1;
    }
    Some(vertices)
}

/// Valtr's method: the edges pair random steps there and back along one axis with such steps along the other.
fn random_polygon(size: Point, edges: usize, random: &mut Random) -> Vec<Point> {
    let has_upright_edges = random.one_in(2);
    let [across, mut up] = [size.x, size.y].map(|length| there_and_back(length, edges, has_upright_edges, random));
    random.shuffle(&mut up);
    joined(across.into_iter().zip(up).map(|(x, y)| Point::new(x, y)).collect())
}

/// `count` steps from 0 to `length` and back. If it `pauses`, up to four of them are zero.
fn there_and_back(length: i128, count: usize, pauses: bool, random: &mut Random) -> Vec<i128> {
    let mut stops = Vec::from_iter((2..count).map(|_| random.within(Range::new(0, length))));
    for stop in stops.iter_mut().take(if pauses { 4 } else { 0 }) {
        *stop = random.choose(&[0, length, *stop]);
    }
    stops.sort_unstable();
    let (mut reached, mut steps) = ([0, 0], Vec::with_capacity(count));
    for stop in stops {
        let way = random.below(2);
        steps.push((stop - reached[way]) * [1, -1][way]);
        reached[way] = stop;
    }
    steps.extend([length - reached[0], reached[1] - length]);
    steps
}

/// The vertices of the convex polygon with these edges, whose sum is zero.
fn joined(mut edges: Vec<Point>) -> Vec<Point> {
    edges.retain(|&edge| edge != Point::ZERO);
    edges.sort_unstable_by(|first, second| first.cmp_direction(*second));
    let mut position = Point::ZERO;
    let walk = |parallel: &[Point]| {
        position = parallel.iter().fold(position, |position, &edge| position + edge);
        position
    };
    edges.chunk_by(|first, second| first.cmp_direction(*second).is_eq()).map(walk).collect()
}

/// A symmetric polygon that spans the frame, with `wanted` vertices or else about as many as fit.
fn densest(size: Point, wanted: usize) -> Vec<Point> {
    let mut half = shortest_edges(size, wanted);
    let spare = half.iter().fold(size, |spare, edge| spare - Point::new(edge.x, edge.y.abs()));
    if let [across, up, ..] = &mut half[..] {
        across.x += spare.x;
        up.y += spare.y;
    }
    joined(half.into_iter().flat_map(|edge| [edge, edge * -1]).collect())
}

/// Half of the edges of `densest`: the shortest vectors in different directions, with those along the axes first.
fn shortest_edges(size: Point, vertices: usize) -> Vec<Point> {
    if size.x < 1 || size.y < 1 {
        return Vec::new();
    }
    let mut edges = vec![Point::new(1, 0), Point::new(0, 1)];
    let mut spare = size - Point::new(1, 1);
    // In the Stern-Brocot tree each direction is the sum of two shorter ones. Lengths are relative to the frame.
    let between = |low: Point, high: Point| Reverse(((low + high).dot(Point::new(size.y, size.x)), low, high));
    let mut queue = BinaryHeap::from([between(edges[0], edges[1])]);
    while let Some(Reverse((_, low, high))) = queue.pop().filter(|_| 2 * edges.len() < vertices) {
        let edge = low + high;
        let copies = spare.fits(edge).min(2);
        edges.extend([edge, Point::new(edge.x, -edge.y)].into_iter().take(copies as usize));
        spare = spare - edge * copies;
        if copies == 2 {
            queue.extend([between(low, edge), between(edge, high)]);
        }
    }
    edges
}

/// `count` of the vertices. Those on the frame go last, so that the polygon still spans it.
fn thinned(vertices: Vec<Point>, count: usize, random: &mut Random) -> Vec<Point> {
    let Frame { x, y } = Frame::of(&vertices);
    let mut kept = Vec::from_iter(0..vertices.len());
    random.shuffle(&mut kept);
    kept.sort_by_key(|&at| ![x.lo, x.hi].contains(&vertices[at].x) && ![y.lo, y.hi].contains(&vertices[at].y));
    kept.truncate(count);
    kept.sort_unstable();
    kept.into_iter().map(|at| vertices[at]).collect()
}
