//! Graphs that are bad for union-find and for the usual ways to find shortest paths.
//!
//! A spec does not say whether edges have a direction. So every edge here leads away from the first vertex, and each
//! graph is bad under both readings.

use super::roles::{Edges, Roles, cursors};
use super::{Attack, Random, Shape, Size};
use crate::inputs::range::Range;
use crate::inputs::spec::{ROOT, Spec};
use crate::inputs::values::{Cursor, Values};
use std::collections::HashSet;

#[derive(Clone, Copy)]
pub enum Construction {
    /// Each union hangs the whole set below one new vertex, which makes a chain unless sets are joined by size.
    Chain(Chain),
    /// A path of light edges, with a heavier edge from its start to each vertex. A queue improves each vertex many times.
    Fan,
    /// A grid with so many rows. The edges along it have random weights, and those across it are light.
    ThinGrid(usize),
    /// Each vertex of a path improves the distance of a hub with many edges, and leaves a stale entry for it.
    Hub,
}

#[derive(Clone, Copy)]
pub struct Chain {
    /// Each edge names the oldest vertex, whose root is furthest away. Otherwise it names the newest, so that the chain
    /// is never compressed before it is complete.
    names_oldest: bool,
    /// The new vertex is written first.
    is_turned: bool,
    /// The labels fall, for solutions that make the smaller label the root.
    is_falling: bool,
}

/// An edge between vertices that are counted from 0.
struct Edge {
    ends: [usize; 2],
    weight: i128,
}

const SPFA: [Construction; 3] = [Construction::Fan, Construction::ThinGrid(10), Construction::ThinGrid(50)];
const CHAINS: u64 = 6;

pub fn variants(attack: Attack, roles: &Roles) -> u64 {
    match (&roles.edges, attack) {
        (Some(_), Attack::UnionFind) => CHAINS,
        (Some(Edges { weight: Some(_), is_tree: false, .. }), Attack::Spfa) => SPFA.len() as u64,
        (Some(Edges { weight: Some(_), is_tree: false, .. }), _) => 1,
        _ => 0,
    }
}

impl Construction {
    pub fn new(attack: Attack, variant: usize) -> Self {
        match attack {
            Attack::Spfa => SPFA[variant],
            Attack::Dijkstra => Self::Hub,
            _ => Self::Chain(Chain {
                names_oldest: !(2..4).contains(&variant),
                is_turned: variant % 2 == 1,
                is_falling: variant >= 4,
            }),
        }
    }

    /// Shortest paths are hard only where there are two edges for each vertex.
    pub fn prepare(self, roles: &Roles, shapes: &mut [Shape]) {
        if let Some(edges) = &roles.edges
            && !matches!(self, Self::Chain(_))
            && shapes[edges.vertices].size == Size::Largest
        {
            shapes[edges.vertices].size = Size::Above(edges.most_edges / 2 - roles.ranges[edges.vertices].lo);
        }
    }

    /// Returns whether some test has enough vertices for it.
    pub fn rewrite(self, spec: &Spec, roles: &Roles, values: &mut Values, random: &mut Random) -> bool {
        let Some(graph) = &roles.edges else { return false };
        let mut is_placed = false;
        let Edges { scope, ends, first, weight, .. } = *graph;
        for cursor in cursors(spec, values, &Cursor::new(spec), [ROOT, spec.scopes[scope].parent]) {
            let row_of_count = cursor.rows[spec.vars[graph.vertices].scope];
            let vertices = values.get(graph.vertices, row_of_count).and_then(|count| usize::try_from(count).ok());
            let Some(vertices) = vertices.filter(|&vertices| vertices >= 4) else { continue };
            let run = cursor.run(spec, values, scope).unwrap_or_default();
            let rows: Vec<usize> = run.filter(|&row| ends.iter().all(|&end| values.get(end, row).is_some())).collect();
            let weights =
                weight.map_or(Range::point(1), |var| roles.ranges[var].prefer(Range::new(1, i64::MAX.into())));
            let size = GraphSize { vertices, edges: rows.len(), weights, is_connected: graph.is_connected };
            for (row, edge) in rows.into_iter().zip(self.edges(size, random)) {
                for (var, vertex) in ends.into_iter().zip(edge.ends) {
                    values.set(var, row, Some(first + vertex as i128));
                }
                if let Some(var) = weight.filter(|&var| values.get(var, row).is_some()) {
                    values.set(var, row, Some(weights.clamp(edge.weight)));
                }
            }
            for (&var, vertex) in graph.terminals.iter().zip([0, vertices - 1]) {
                values.set(var, row_of_count, Some(first + vertex as i128));
            }
            is_placed = true;
        }
        is_placed
    }

    fn edges(self, size: GraphSize, random: &mut Random) -> Vec<Edge> {
        let core = match self {
            Self::Chain(chain) => return chain.edges(size),
            Self::Fan => fan(size),
            Self::ThinGrid(height) => thin_grid(height, size, random),
            Self::Hub => hub(size),
        };
        let mut edges = completed(core, size);
        random.shuffle(&mut edges);
        edges
    }
}

#[derive(Clone, Copy)]
struct GraphSize {
    vertices: usize,
    edges: usize,
    weights: Range,
    is_connected: bool,
}

impl GraphSize {
    /// How many cycles there are edges for, if each needs `edges_each` of its own.
    fn cycles(self, edges_each: usize) -> usize {
        let beyond_a_tree = (self.edges + 1).saturating_sub(self.vertices);
        (self.edges / edges_each).min(if self.is_connected { beyond_a_tree } else { usize::MAX })
    }

    /// The most vertices on a path of the lightest edges that an edge of twice its length can still span.
    fn longest_spanned(self) -> usize {
        usize::try_from(self.weights.hi / (2 * self.weights.lo.max(1)) - 1).unwrap_or(0)
    }
}

impl Chain {
    /// The weights rise, so that Kruskal's algorithm takes the edges in this order too.
    fn edges(self, size: GraphSize) -> Vec<Edge> {
        let vertices = size.vertices;
        let spanning = (1..vertices).map(|new| [if self.names_oldest { 0 } else { new - 1 }, new]);
        // Further edges name the deepest vertices.
        let others = (0..vertices).flat_map(|old| (old + 1..vertices).map(move |new| [old, new]));
        let others = others.filter(|&[old, new]| if self.names_oldest { old > 0 } else { new > old + 1 });
        let edge = |(position, mut ends): (usize, [usize; 2])| {
            if self.is_turned {
                ends.reverse();
            }
            let ends = ends.map(|vertex| if self.is_falling { vertices - 1 - vertex } else { vertex });
            Edge { ends, weight: size.weights.lo + size.weights.width() * position as i128 / size.edges as i128 }
        };
        spanning.chain(others).cycle().take(size.edges).enumerate().map(edge).collect()
    }
}

fn path(last: usize, size: GraphSize) -> impl Iterator<Item = Edge> {
    (1..=last).map(move |vertex| Edge { ends: [vertex - 1, vertex], weight: size.weights.lo })
}

fn fan(size: GraphSize) -> Vec<Edge> {
    let last = size.cycles(2).min(size.vertices - 1).min(size.longest_spanned());
    let spokes = (2..=last).map(|vertex| Edge { ends: [0, vertex], weight: 2 * vertex as i128 * size.weights.lo });
    path(last, size).chain(spokes).collect()
}

fn thin_grid(height: usize, size: GraphSize, random: &mut Random) -> Vec<Edge> {
    let mut edges = Vec::new();
    for vertex in 1..size.cycles(2).min(size.vertices) {
        if vertex % height > 0 {
            edges.push(Edge { ends: [vertex - 1, vertex], weight: size.weights.lo });
        }
        if vertex >= height {
            edges.push(Edge { ends: [vertex - height, vertex], weight: random.within(size.weights) });
        }
    }
    edges
}

/// The hub is the last of these vertices, so `completed` gives it all the others as its neighbours.
fn hub(size: GraphSize) -> Vec<Edge> {
    let hub = size.cycles(3).min(size.vertices / 2).min(size.longest_spanned()).max(1);
    let spokes =
        (0..hub).map(|vertex| Edge { ends: [vertex, hub], weight: 2 * (hub - vertex) as i128 * size.weights.lo });
    path(hub - 1, size).chain(spokes).collect()
}

/// Joins the vertices that are left to the last one that is used, and then adds edges between near vertices. All these
/// are too heavy to be a shortcut.
fn completed(mut edges: Vec<Edge>, size: GraphSize) -> Vec<Edge> {
    let vertices = size.vertices;
    let last_used = edges.iter().map(|edge| edge.ends[1]).max().unwrap_or(0);
    let leaves = (last_used + 1..vertices).rev().map(|leaf| [last_used, leaf]);
    let near = (1..vertices).flat_map(|distance| (distance..vertices).map(move |to| [to - distance, to]));
    let mut present: HashSet<[usize; 2]> = edges.iter().map(|edge| edge.ends).collect();
    // Edges repeat only once there is no other left.
    let new = leaves.chain(near.clone()).filter(|&ends| present.insert(ends)).chain(near.cycle());
    let missing = size.edges.saturating_sub(edges.len());
    edges.extend(new.take(missing).map(|ends| Edge { ends, weight: size.weights.hi }));
    edges
}
