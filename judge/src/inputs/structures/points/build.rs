//! Chooses how to build a figure, and puts the result into its frame.

use super::check::{MAX_NONCOLLINEAR, direction};
use super::{convex, simple};
use crate::inputs::choice::{Backbone, Random, Shape};
use crate::inputs::plane::{Frame, Point};
use crate::inputs::range::Range;
use crate::inputs::spec::{Constraint, Figure, Points, Rule, is_prime};

/// A sliver's length is a multiple of a step that is about this many times shorter, so it nearly reaches the bounds.
const SLIVER_STEPS: i128 = 64;

/// What all the rules about the same points ask for together.
#[derive(Clone, Copy)]
pub struct Needs {
    /// The most demanding rule.
    pub points: Points,
    pub is_noncollinear: bool,
}

impl Needs {
    pub fn of<'a>(own: &Points, constraints: impl Iterator<Item = &'a Constraint>) -> Self {
        let mut needs = Self { points: *own, is_noncollinear: false };
        for constraint in constraints {
            let Rule::Points(other) = constraint.rule else { continue };
            if other.coordinates.iter().all(|var| own.coordinates.contains(var)) {
                needs.is_noncollinear |= other.figure == Figure::Noncollinear;
                needs.points = std::cmp::min_by_key(needs.points, other, |points| points.figure);
            }
        }
        if needs.is_noncollinear && needs.points.figure == Figure::WeaklyConvex {
            needs.points.figure = Figure::Convex;
        }
        needs
    }

    /// How many points can be built in a frame of this size, up to `wanted`.
    pub fn capacity(self, size: Point, wanted: i128) -> i128 {
        wanted.min(match self.points.figure {
            _ if size.x < 1 || size.y < 1 => 0,
            Figure::Convex => convex::capacity(size, wanted),
            Figure::WeaklyConvex => 2 * (size.x + size.y),
            _ if self.is_noncollinear => {
                let wanted = wanted.min(MAX_NONCOLLINEAR as i128);
                wanted.min(modulus(size)).max(convex::capacity(size, wanted))
            }
            _ => (size.x + 1) * (size.y + 1),
        })
    }

    /// The part of a frame around `center`. It reaches further than `reach` if `count` points need that.
    pub fn part_of(self, frame: Frame, center: Point, reach: i128, count: usize) -> Frame {
        let mut reach = reach.max(1);
        loop {
            let part = frame.around(center, reach);
            if part == frame || self.capacity(part.size(), count as i128) == count as i128 {
                return part;
            }
            reach += reach.div_euclid(2) + 1;
        }
    }
}

/// At least three points in the frame, or `None` if they do not fit.
pub fn points(needs: Needs, frame: Frame, count: usize, shape: Shape, random: &mut Random) -> Option<Vec<Point>> {
    if needs.capacity(frame.size(), count as i128) < count as i128 {
        return None;
    }
    let mut points = if shape.traps.sliver {
        let tight = needs.part_of(frame, frame.lo(), random.choose(&[1, 2, 4]), count);
        stretched(figure(needs, tight.size(), count, shape, random)?, frame.size(), random)
    } else {
        figure(needs, frame.size(), count, shape, random)?
    };
    let mirror = Point::new(random.choose(&[1, -1]), random.choose(&[1, -1]));
    points.iter_mut().for_each(|point| *point = Point::new(point.x * mirror.x, point.y * mirror.y));
    move_into(frame, &mut points, random);
    match needs.points.figure {
        Figure::Noncollinear => random.shuffle(&mut points),
        Figure::Polygon => {}
        _ if direction(&points) < 0 => points.reverse(),
        _ => {}
    }
    let leftmost = (0..count).min_by_key(|&at| points[at])?;
    points.rotate_left(if shape.is_unshuffled { leftmost } else { random.below(count) });
    Some(points)
}

/// The points at any place in the plane, and a polygon in either direction.
fn figure(needs: Needs, size: Point, count: usize, shape: Shape, random: &mut Random) -> Option<Vec<Point>> {
    match needs.points.figure {
        Figure::Convex => return convex::strict(size, count, random),
        Figure::WeaklyConvex => return convex::weak(size, count, random),
        _ => {}
    }
    let [star, comb, spiral] = [Backbone::Star, Backbone::Caterpillar, Backbone::Path].map(Some);
    let named = shape.backbone.filter(|&backbone| [star, comb, spiral].contains(&Some(backbone)));
    let outline = named.or_else(|| random.choose(&[star, star, comb, comb, spiral, spiral, None]));
    let special = if outline.is_none() || (needs.is_noncollinear && modulus(size) < count as i128) {
        convex::strict(size, count, random)
    } else if outline == spiral && !needs.is_noncollinear {
        simple::spiral(size, count, random)
    } else {
        None
    };
    special.or_else(|| {
        let scatter = if needs.is_noncollinear { on_parabola } else { simple::scattered };
        let points = scatter(size, count, random)?;
        Some(if outline == comb { simple::comb(points) } else { simple::star(points) })
    })
}

/// The largest prime whose remainders fit on both sides of a frame.
fn modulus(size: Point) -> i128 {
    (2..=size.x.min(size.y) + 1).rev().find(|&number| is_prime(number) == Some(true)).unwrap_or(2)
}

/// Points of a parabola modulo a prime. A line meets it at most twice, also after a shear and a shift, which hide it.
fn on_parabola(size: Point, count: usize, random: &mut Random) -> Option<Vec<Point>> {
    let prime = modulus(size);
    let [slope, shear, x_shift, y_shift] = [(); 4].map(|()| random.within(Range::new(0, prime - 1)));
    let curvature = random.within(Range::new(1, prime - 1));
    let point = |along: i128| {
        let y = ((curvature * along + slope) % prime * along + y_shift) % prime;
        let x = (along + shear * y + x_shift) % prime;
        Point::new(x * (size.x / (prime - 1)), y * (size.y / (prime - 1)))
    };
    Some(random.increasing(prime, count)?.into_iter().map(point).collect())
}

/// Draws the points out along the diagonal of a frame. The map has determinant 1, so every cross product stays as small
/// as it was while the products in it become huge.
fn stretched(points: Vec<Point>, size: Point, random: &mut Random) -> Vec<Point> {
    let old = Frame::of(&points).size();
    let room = Point::new(size.x / old.x, size.y / old.x);
    let steps = room.x.min(room.y).isqrt().clamp(1, SLIVER_STEPS);
    let mut part =
        |length: i128| random.within(Range::point(length / steps).hull(Range::point(length / steps * 63 / 64)));
    let short = Point::new(part(room.x), part(room.y)).coprime_below();
    let least_long = short - short.beside();
    let multiple = (size - short * old.y - least_long * old.x).fits(short * old.x);
    if multiple < 0 {
        return points;
    }
    let long = least_long + short * multiple;
    let corner = Frame::of(&points).lo();
    points.into_iter().map(|point| long * (point.x - corner.x) + short * (point.y - corner.y)).collect()
}

/// Moves the points against one of the two bounds of each coordinate.
fn move_into(frame: Frame, points: &mut [Point], random: &mut Random) {
    let own = Frame::of(points);
    let (to_lo, to_hi) = (frame.lo() - own.lo(), frame.hi() - own.hi());
    let shift = Point::new(random.choose(&[to_lo.x, to_hi.x]), random.choose(&[to_lo.y, to_hi.y]));
    points.iter_mut().for_each(|point| *point = *point + shift);
}
