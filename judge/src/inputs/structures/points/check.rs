//! Whether points form a figure. `templates/export/validator.cpp` does the same in the same steps.

use super::sweep::meeting_edges;
use crate::inputs::plane::{COORDINATES, Frame, Point, turn};
use crate::inputs::spec::Figure;
use crate::inputs::structures::sets::first_repeat;
use std::cmp::Ordering;

/// The search for three points on a line takes quadratic time, which is seconds for so many.
pub const MAX_NONCOLLINEAR: usize = 10_000;

/// Why points do not form a figure. A point is given by its index, and an edge by that of its start.
#[derive(Debug, PartialEq)]
pub enum Fault {
    TooFew,
    TooMany,
    TooFar(usize),
    Repeated(usize),
    Collinear([usize; 3]),
    TurnsBack(usize),
    Reflex(usize),
    Reversed,
    WindsAgain(usize),
    EdgesMeet([usize; 2]),
}

impl Fault {
    /// The point at which the fault is reported.
    pub fn last_point(&self, count: usize) -> Option<usize> {
        match *self {
            Self::TooFew | Self::TooMany | Self::Reversed => count.checked_sub(1),
            Self::TooFar(at) | Self::Repeated(at) | Self::TurnsBack(at) | Self::Reflex(at) | Self::WindsAgain(at) => {
                Some(at)
            }
            Self::Collinear(points) => points.into_iter().max(),
            Self::EdgesMeet(edges) => edges.into_iter().max(),
        }
    }

    pub fn describe(&self, count: usize, show: impl Fn(usize) -> String) -> String {
        let edge = |start: usize| format!("from {} to {}", show(start), show((start + 1) % count));
        match *self {
            Self::TooFew => format!("a polygon cannot have only {count} vertices"),
            Self::TooMany => format!("{count} points are more than the {MAX_NONCOLLINEAR} that can be checked"),
            Self::TooFar(at) => format!("{} is past the limit of 10^18 for exact geometry", show(at)),
            Self::Repeated(at) => format!("the point {} is there twice", show(at)),
            Self::Collinear([a, b, c]) => format!("{}, {} and {} are on one line", show(a), show(b), show(c)),
            Self::TurnsBack(at) => format!("the two edges at {} overlap", show(at)),
            Self::Reflex(at) => format!("the polygon turns the wrong way at {}", show(at)),
            Self::Reversed => "the polygon goes round in the opposite direction".into(),
            Self::WindsAgain(at) => format!("the polygon goes round a second time from {}", show(at)),
            Self::EdgesMeet([a, b]) => format!("the edge {} meets the edge {}", edge(a.min(b)), edge(a.max(b))),
        }
    }
}

pub fn check(figure: Figure, points: &[Point]) -> Result<(), Fault> {
    let exact = Frame { x: COORDINATES, y: COORDINATES };
    if let Some(at) = points.iter().position(|&point| !exact.contains(point)) {
        return Err(Fault::TooFar(at));
    }
    if points.len() < 3 {
        return if figure == Figure::Noncollinear { Ok(()) } else { Err(Fault::TooFew) };
    }
    if let Some(at) = first_repeat(points.iter().map(|point| [point.x, point.y])) {
        return Err(Fault::Repeated(at));
    }
    match figure {
        Figure::Noncollinear => noncollinear(points),
        Figure::Polygon => simple(points),
        Figure::Counterclockwise => simple(points).and_then(|()| counterclockwise(points)),
        Figure::Convex | Figure::WeaklyConvex => {
            convex(points, figure == Figure::Convex, direction(points)).and_then(|()| counterclockwise(points))
        }
    }
}

/// A vertex between the one before it and the one after it.
fn corner(points: &[Point], at: usize) -> [Point; 3] {
    [points[(at + points.len() - 1) % points.len()], points[at], points[(at + 1) % points.len()]]
}

/// 1 if a simple polygon is counter-clockwise, and -1 if not. Its leftmost vertex shows that.
pub fn direction(points: &[Point]) -> i128 {
    let [before, leftmost, after] = corner(points, (0..points.len()).min_by_key(|&at| points[at]).unwrap_or(0));
    if turn(before, leftmost, after) < 0 { -1 } else { 1 }
}

fn counterclockwise(points: &[Point]) -> Result<(), Fault> {
    if direction(points) > 0 { Ok(()) } else { Err(Fault::Reversed) }
}

fn never_turns_back(points: &[Point]) -> Result<(), Fault> {
    let turns_back = |&at: &usize| {
        let [before, vertex, after] = corner(points, at);
        turn(before, vertex, after) == 0 && (before < vertex) != (vertex < after)
    };
    (0..points.len()).find(turns_back).map_or(Ok(()), |at| Err(Fault::TurnsBack(at)))
}

fn convex(points: &[Point], is_strict: bool, direction: i128) -> Result<(), Fault> {
    never_turns_back(points)?;
    let (count, mut has_leftmost) = (points.len(), false);
    for at in 0..count {
        let [before, vertex, after] = corner(points, at);
        match turn(before, vertex, after) * direction {
            ..0 => return Err(Fault::Reflex(at)),
            0 if is_strict => return Err(Fault::Collinear([(at + count - 1) % count, at, (at + 1) % count])),
            _ => {}
        }
    }
    // A pentagram also turns one way only, but it starts to the right twice.
    for at in 0..count {
        let [before, vertex, after] = corner(points, at);
        if vertex < before.min(after) && std::mem::replace(&mut has_leftmost, true) {
            return Err(Fault::WindsAgain(at));
        }
    }
    Ok(())
}

fn simple(points: &[Point]) -> Result<(), Fault> {
    never_turns_back(points)?;
    meeting_edges(points).map_or(Ok(()), |edges| Err(Fault::EdgesMeet(edges)))
}

fn noncollinear(points: &[Point]) -> Result<(), Fault> {
    if convex(points, true, direction(points)).is_ok() {
        return Ok(());
    }
    if points.len() > MAX_NONCOLLINEAR {
        return Err(Fault::TooMany);
    }
    let mut order = Vec::from_iter(0..points.len());
    order.sort_unstable_by_key(|&at| points[at]);
    for (rank, &from) in order.iter().enumerate() {
        // All later points are in one half-plane, so the cross product orders their directions.
        let mut rays = Vec::from_iter(order[rank + 1..].iter().map(|&to| Ray::new(points[to] - points[from], to)));
        rays.sort_unstable_by(Ray::cmp_slope);
        if let Some(pair) = rays.windows(2).find(|pair| pair[0].cmp_slope(&pair[1]).is_eq()) {
            let mut three = [from, pair[0].to, pair[1].to];
            three.sort_unstable();
            return Err(Fault::Collinear(three));
        }
    }
    Ok(())
}

/// The way to another point. It fits in 64 bits, which multiply several times as fast as those of a `Point`.
struct Ray {
    x: i64,
    y: i64,
    to: usize,
}

impl Ray {
    fn new(way: Point, to: usize) -> Self {
        Self { x: way.x as i64, y: way.y as i64, to }
    }

    fn cmp_slope(&self, other: &Self) -> Ordering {
        (i128::from(self.y) * i128::from(other.x)).cmp(&(i128::from(self.x) * i128::from(other.y)))
    }
}
