//! The sweep of Shamos and Hoey, which finds two edges of a polygon that meet in O(n log n) time.
//!
//! It passes the vertices in the order of `Point`, as if the line were slightly tilted, so no edge is parallel to it.

use crate::inputs::plane::{Point, turn};
use std::cmp::Ordering;
use std::collections::BTreeSet;
use std::ops::Bound::{Excluded, Unbounded};

#[derive(Clone, Copy, PartialEq, Eq)]
struct Edge {
    left: Point,
    right: Point,
    index: usize,
}

impl Edge {
    /// 1 if the point is above the edge's line, and -1 if it is below.
    fn side_of(&self, point: Point) -> i128 {
        turn(self.left, self.right, point).signum()
    }

    /// Whether two edges that are both on the sweep line have a point in common.
    fn meets(&self, other: &Self) -> bool {
        let reaches = |edge: &Self, line: &Self| line.side_of(edge.left) * line.side_of(edge.right) <= 0;
        reaches(self, other) && reaches(other, self)
    }
}

/// From the bottom to the top of the sweep line. The order holds until the line passes a place where two edges meet.
impl Ord for Edge {
    fn cmp(&self, other: &Self) -> Ordering {
        let height = match self.left.cmp(&other.left) {
            Ordering::Less => -self.side_of(other.left),
            Ordering::Equal => other.side_of(self.right),
            Ordering::Greater => other.side_of(self.left),
        };
        height.cmp(&0).then(self.index.cmp(&other.index))
    }
}

impl PartialOrd for Edge {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// Two edges that meet and are not neighbours. The vertices must be distinct, and neighbours must not overlap.
pub fn meeting_edges(points: &[Point]) -> Option<[usize; 2]> {
    let count = points.len();
    let edge = |index: usize| {
        let (start, end) = (points[index], points[(index + 1) % count]);
        Edge { left: start.min(end), right: start.max(end), index }
    };
    let meeting = |first: Option<&Edge>, second: Option<&Edge>| {
        let (first, second) = first.zip(second)?;
        let are_neighbours = [1, count - 1].contains(&first.index.abs_diff(second.index));
        (!are_neighbours && first.meets(second)).then_some([first.index, second.index])
    };
    let mut order = Vec::from_iter(0..count);
    order.sort_unstable_by_key(|&at| points[at]);
    let mut line = BTreeSet::new();
    for at in order {
        let edges = [edge((at + count - 1) % count), edge(at)];
        for ending in edges.iter().filter(|edge| edge.right == points[at]) {
            line.remove(ending);
            let [below, above] = next_to(&line, ending);
            if let Some(found) = meeting(below, above) {
                return Some(found);
            }
        }
        for starting in edges.iter().filter(|edge| edge.left == points[at]) {
            if let Some(found) = next_to(&line, starting).into_iter().find_map(|other| meeting(other, Some(starting))) {
                return Some(found);
            }
            line.insert(*starting);
        }
    }
    None
}

fn next_to<'a>(line: &'a BTreeSet<Edge>, edge: &Edge) -> [Option<&'a Edge>; 2] {
    [line.range(..edge).next_back(), line.range((Excluded(edge), Unbounded)).next()]
}
