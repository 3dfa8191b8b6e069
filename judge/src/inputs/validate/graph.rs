//! The properties of graphs, each checked in close to linear time.

use crate::inputs::spec::Property;
use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

/// The edge at fault, if there is one, and what is wrong.
pub type Fault = (Option<usize>, String);

/// The vertices are `0..count`, and are shown from `first`.
pub fn check(property: Property, count: usize, first: i128, edges: &[[usize; 2]]) -> Result<(), Fault> {
    let edge = |at: usize, what: &str| {
        (Some(at), format!("the edge {} {} {what}", edges[at][0] as i128 + first, edges[at][1] as i128 + first))
    };
    if property == Property::Simple {
        return first_repeat(edges.iter().map(|&[a, b]| [a.min(b) as i128, a.max(b) as i128]))
            .map_or(Ok(()), |at| Err(edge(at, "is there twice")));
    }
    if matches!(property, Property::Tree | Property::Connected) && count > edges.len() + 1 {
        return Err((None, format!("{} edges cannot connect {count} vertices", edges.len())));
    }
    let (size, compact) = compact(count, edges);
    let mut sets = DisjointSets::new(if property == Property::Bipartite { 2 * size } else { size });
    let mut numbered = compact.iter().copied().enumerate();
    match property {
        Property::Tree => numbered.find(|&(_, [a, b])| !sets.join(a, b)).map(|(at, _)| edge(at, "closes a cycle")),
        Property::Bipartite => {
            let is_odd = |&(_, [a, b]): &(usize, [usize; 2])| {
                sets.join(a, b + size);
                sets.join(a + size, b);
                sets.find(a) == sets.find(b)
            };
            numbered.find(is_odd).map(|(at, _)| edge(at, "closes a cycle of odd length"))
        }
        Property::Acyclic => edge_on_cycle(size, &compact).map(|at| edge(at, "is on a cycle")),
        _ => {
            numbered.for_each(|(_, [a, b])| _ = sets.join(a, b));
            let apart = (0..size).find(|&vertex| sets.find(vertex) != sets.find(0));
            apart.map(|vertex| (None, format!("no path joins vertices {first} and {}", vertex as i128 + first)))
        }
    }
    .map_or(Ok(()), Err)
}

/// The index of the first item that equals an earlier one.
pub fn first_repeat<const N: usize>(items: impl Iterator<Item = [i128; N]> + Clone) -> Option<usize> {
    // Sorting short keys is much faster than a hash set, and proves the usual case: there is no repeat.
    let mix = |key: u64, part: &i128| (key ^ *part as u64 ^ (part >> 64) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mut keys: Vec<u64> = items.clone().map(|item| item.iter().fold(0, mix)).collect();
    keys.sort_unstable();
    keys.windows(2).find(|pair| pair[0] == pair[1])?;
    let mut seen = HashSet::new();
    items.into_iter().position(|item| !seen.insert(item))
}

/// Renumbers the vertices if there are far more than the edges touch.
fn compact(count: usize, edges: &[[usize; 2]]) -> (usize, Cow<'_, [[usize; 2]]>) {
    if count <= 2 * edges.len() + 1 {
        return (count, edges.into());
    }
    let mut numbers = HashMap::new();
    let mut number = |end| {
        let next = numbers.len();
        *numbers.entry(end).or_insert(next)
    };
    let edges = edges.iter().map(|edge| edge.map(&mut number)).collect();
    (numbers.len(), edges)
}

/// Depth-first search, without recursion.
fn edge_on_cycle(size: usize, edges: &[[usize; 2]]) -> Option<usize> {
    let (mut first_out, mut next_out) = (vec![None; size], Vec::with_capacity(edges.len()));
    for (at, &[from, _]) in edges.iter().enumerate() {
        next_out.push(first_out[from].replace(at));
    }
    let mut is_on_path = vec![false; size];
    for start in 0..size {
        let mut path = vec![start];
        while let Some(&vertex) = path.last() {
            is_on_path[vertex] = first_out[vertex].is_some();
            match first_out[vertex] {
                Some(edge) if is_on_path[edges[edge][1]] => return Some(edge),
                Some(edge) => {
                    first_out[vertex] = next_out[edge];
                    path.push(edges[edge][1]);
                }
                None => _ = path.pop(),
            }
        }
    }
    None
}

pub struct DisjointSets(Vec<usize>);

impl DisjointSets {
    pub fn new(size: usize) -> Self {
        Self((0..size).collect())
    }

    /// The smallest member of the set.
    pub fn find(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    /// Whether they were in different sets.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let (a, b) = (self.find(a), self.find(b));
        self.0[a.max(b)] = a.min(b);
        a != b
    }
}
