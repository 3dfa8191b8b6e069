//! Values on which floating point, an epsilon or a narrow integer gives the wrong sign.

use super::random::Random;
use crate::inputs::plane::{Frame, Point};
use crate::inputs::range::Range;

/// Which of them a shape asks for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Traps {
    /// A figure is long and very thin.
    pub sliver: bool,
    /// The points after a polygon are on and next to its edges.
    pub boundary: bool,
    /// Pairs of numbers have nearly equal products, and single numbers are next to squares.
    pub precision: bool,
}

impl Traps {
    /// These, and some more at random.
    pub fn with_others(self, random: &mut Random) -> Self {
        Self {
            sliver: self.sliver | random.one_in(3),
            boundary: self.boundary | !random.one_in(3),
            precision: self.precision | random.one_in(6),
        }
    }
}

/// A point at a vertex of a polygon, on or next to an edge or its extension, or level with a vertex. It may be outside
/// `frame`. `vertex` gives each of the `count` vertices.
pub fn near_boundary(count: usize, vertex: impl Fn(usize) -> Point, frame: Frame, random: &mut Random) -> Point {
    let edge_at = |at: usize| vertex((at + 1) % count) - vertex(at);
    // Long edges leave the least room for error, and a search over the vertices treats the first and the last apart.
    let longer = std::cmp::max_by_key(random.below(count), random.below(count), |&at| edge_at(at).dot(edge_at(at)));
    let at = if random.one_in(8) { random.choose(&[0, count - 1]) } else { longer };
    let (start, edge) = (vertex(at), edge_at(at));
    if edge == Point::ZERO {
        return start;
    }
    let (step, steps) = edge.in_steps();
    let on_edge = start + step * random.within(Range::new(0, steps - 1));
    match random.below(12) {
        0 => start,
        1 => start + Point::new(random.choose(&[-1, 0, 1]), random.choose(&[-1, 0, 1])),
        2 => Point::new(random.within(frame.x), start.y),
        3 => Point::new(start.x, random.within(frame.y)),
        4 => start + step * random.choose(&[-1, -steps, steps + 1, 2 * steps]),
        5 | 6 => on_edge + step,
        7 | 8 => on_edge + step.beside(),
        _ => on_edge + step - step.beside(),
    }
}

/// A square near the end of the range that is furthest from zero, or a neighbour of one. `count` values can all differ.
pub fn near_square(range: Range, count: usize, random: &mut Random) -> i128 {
    let largest_root = range.abs().hi.isqrt();
    let spread = random.choose(&[0, count as i128, largest_root / 16]).min(largest_root);
    let root = largest_root - random.within(Range::new(0, spread));
    let sign = if range.hi < range.abs().hi { -1 } else { 1 };
    range.clamp(sign * (root * root + random.choose(&[-1, -1, 0, 1])))
}

/// A line across a frame, with the integer points that are on it or as near to it as can be.
///
/// If it starts at the origin, two points that are one step apart have a cross product of 1, -1 or 0. As fractions or
/// slopes, they are then as close as two can be. If it starts in a corner, any three points are nearly collinear.
pub struct Line {
    start: Point,
    /// The coordinates are coprime and positive, and `signs` turns it towards the far corner.
    step: Point,
    signs: Point,
    /// The numbers of steps that a point may be from the start.
    steps: Range,
    /// What may be added to a point of the line.
    offsets: Vec<Point>,
    last_steps: i128,
}

impl Line {
    /// A random line with room for about `count` points.
    pub fn across(frame: Frame, count: usize, random: &mut Random) -> Self {
        let (is_from_origin, count) = (!random.one_in(3), count as i128);
        let mut ends = |range: Range| {
            let is_falling = is_from_origin && -range.lo > range.hi;
            let can_turn = !is_from_origin || -range.lo == range.hi;
            let (near, far) =
                if is_falling || (can_turn && random.one_in(3)) { (range.hi, range.lo) } else { (range.lo, range.hi) };
            if is_from_origin { (0, far) } else { (near, far) }
        };
        let ((start_x, end_x), (start_y, end_y)) = (ends(frame.x), ends(frame.y));
        let size = Point::new((end_x - start_x).abs(), (end_y - start_y).abs());
        let doublings = if is_from_origin { random.below(size.x.max(1).ilog2() as usize + 1) } else { 0 };
        let parts = (count + 3) << random.choose(&[0, doublings, doublings]);
        let mut part_of = |length: i128| {
            let shortening = length / random.choose(&[2, 1000, 1000]);
            (length - random.within(Range::new(0, shortening))) / parts
        };
        let step = Point::new(part_of(size.x), part_of(size.y)).coprime_below();
        let last = (size.fits(step) - 1).max(1);
        let (left, right) = (step.beside(), step - step.beside());
        let offsets = match random.below(5) {
            0 => vec![Point::ZERO],
            _ if is_from_origin => vec![random.choose(&[left, right])],
            _ => vec![Point::ZERO, left, right],
        };
        let first = if is_from_origin { (last - count - 1).max(last / 2) } else { 0 };
        let signs = Point::new((end_x - start_x).signum(), (end_y - start_y).signum());
        Self {
            start: Point::new(start_x, start_y),
            step,
            signs,
            steps: Range::new(first, last),
            offsets,
            last_steps: last,
        }
    }

    /// The next point. One that `follows` another in its row is one step from it, if the line starts at the origin.
    pub fn point(&mut self, follows: bool, random: &mut Random) -> Point {
        let anywhere = random.within(self.steps);
        self.last_steps = if anywhere == self.last_steps || (follows && self.start == Point::ZERO) {
            let change = random.choose(&[-1, 1]);
            self.last_steps + if self.steps.contains(self.last_steps + change) { change } else { -change }
        } else {
            anywhere
        };
        let way = self.step * self.last_steps + random.choose(&self.offsets);
        self.start + Point::new(way.x * self.signs.x, way.y * self.signs.y)
    }
}
