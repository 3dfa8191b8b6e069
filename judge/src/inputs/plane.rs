//! Exact geometry on points with integer coordinates.

use super::divisors::{greatest_common_divisor, inverse};
use super::range::Range;
use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

/// Within these coordinates, every cross product of two differences fits in 128 bits.
pub const COORDINATES: Range = Range { lo: -10i128.pow(18), hi: 10i128.pow(18) };

/// A point or a vector. Points are ordered from left to right, and then upwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Point {
    pub x: i128,
    pub y: i128,
}

impl Point {
    pub const ZERO: Self = Self::new(0, 0);

    pub const fn new(x: i128, y: i128) -> Self {
        Self { x, y }
    }

    pub fn cross(self, other: Self) -> i128 {
        self.x * other.y - self.y * other.x
    }

    pub fn dot(self, other: Self) -> i128 {
        self.x * other.x + self.y * other.y
    }

    /// Orders directions counter-clockwise, from just after straight down.
    pub fn cmp_direction(self, other: Self) -> Ordering {
        (self < Self::ZERO).cmp(&(other < Self::ZERO)).then_with(|| 0.cmp(&self.cross(other)))
    }

    /// The shortest integer vector in this direction, and how many of those make this one, which is not zero.
    pub fn in_steps(self) -> (Self, i128) {
        let steps = greatest_common_divisor(self.x, self.y);
        (Self::new(self.x / steps, self.y / steps), steps)
    }

    /// For coprime coordinates, the integer vector that is nearest to this one's segment on its left. Their cross
    /// product is 1, and `self - self.beside()` is the same on the right.
    pub fn beside(self) -> Self {
        if self.y == 0 {
            return Self::new(0, self.x);
        }
        let y = inverse(self.x.rem_euclid(self.y), self.y.abs());
        let left = Self::new((self.x * y - 1) / self.y, y);
        left - self * left.dot(self).div_euclid(self.dot(self))
    }

    /// A vector with positive coprime coordinates that are a little below these, or else 1.
    pub fn coprime_below(self) -> Self {
        let mut vector = Self::new(self.x.max(1), self.y.max(1));
        while greatest_common_divisor(vector.x, vector.y) > 1 {
            vector = vector - if vector.x > vector.y { Self::new(1, 0) } else { Self::new(0, 1) };
        }
        vector
    }

    /// How many times a vector with positive coordinates fits into this one.
    pub fn fits(self, step: Self) -> i128 {
        self.x.div_euclid(step.x).min(self.y.div_euclid(step.y))
    }
}

/// Positive if the way through the three points turns left, and zero if they are on a line.
pub fn turn(from: Point, via: Point, to: Point) -> i128 {
    (via - from).cross(to - via)
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<i128> for Point {
    type Output = Self;

    fn mul(self, factor: i128) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// The points whose coordinates are in two ranges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Frame {
    pub x: Range,
    pub y: Range,
}

impl Frame {
    /// The smallest frame with all of these points, of which there is at least one.
    pub fn of(points: &[Point]) -> Self {
        let hull = |coordinate: fn(&Point) -> i128| {
            points.iter().map(coordinate).map(Range::point).reduce(Range::hull).unwrap_or(Range::EMPTY)
        };
        Self { x: hull(|point| point.x), y: hull(|point| point.y) }
    }

    pub fn lo(self) -> Point {
        Point::new(self.x.lo, self.y.lo)
    }

    pub fn hi(self) -> Point {
        Point::new(self.x.hi, self.y.hi)
    }

    pub fn size(self) -> Point {
        self.hi() - self.lo()
    }

    pub fn is_empty(self) -> bool {
        self.x.is_empty() || self.y.is_empty()
    }

    pub fn contains(self, point: Point) -> bool {
        self.x.contains(point.x) && self.y.contains(point.y)
    }

    pub fn around(self, center: Point, reach: i128) -> Self {
        Self { x: self.x.around(center.x, reach), y: self.y.around(center.y, reach) }
    }
}
