//! The properties of graphs, each checked in close to linear time.

use crate::inputs::spec::Property;
use crate::inputs::structures::sets::{DisjointSets, first_repeat};
use std::borrow::Cow;
use std::collections::HashMap;

pub struct Fault {
    /// The index of the edge at fault, if one is.
    pub edge: Option<usize>,
    pub message: String,
}

/// The vertices are `0..count`, and are shown from `first`.
pub fn check(property: Property, count: usize, first: i128, edges: &[[usize; 2]]) -> Result<(), Fault> {
    let label = |vertex: usize| vertex as i128 + first;
    let of_graph = |message| Err(Fault { edge: None, message });
    let of_edge = |edge: Option<usize>, what: &str| {
        let Some([from, to]) = edge.map(|at| edges[at].map(label)) else { return Ok(()) };
        Err(Fault { edge, message: format!("the edge {from} {to} {what}") })
    };
    if property == Property::Simple {
        return of_edge(
            first_repeat(edges.iter().map(|&[a, b]| [a.min(b) as i128, a.max(b) as i128])),
            "is there twice",
        );
    }
    if matches!(property, Property::Tree | Property::Connected) && count > edges.len() + 1 {
        return of_graph(format!("{} edges cannot connect {count} vertices", edges.len()));
    }
    let (size, edges) = compact(count, edges);
    let mut sets = DisjointSets::new(if property == Property::Bipartite { 2 * size } else { size });
    match property {
        Property::Tree => of_edge(edges.iter().position(|&[a, b]| !sets.join(a, b)), "closes a cycle"),
        Property::Acyclic => of_edge(edge_on_cycle(size, &edges), "is on a cycle"),
        Property::Bipartite => {
            // `vertex + size` stands for the side that the vertex is not on.
            let joins_one_side = |&[a, b]: &[usize; 2]| {
                sets.join(a, b + size);
                sets.join(a + size, b);
                sets.find(a) == sets.find(b)
            };
            of_edge(edges.iter().position(joins_one_side), "closes a cycle of odd length")
        }
        _ => {
            edges.iter().for_each(|&[a, b]| _ = sets.join(a, b));
            let apart = (0..size).find(|&vertex| sets.find(vertex) != sets.find(0));
            apart.map_or(Ok(()), |vertex| of_graph(format!("no path joins vertices {first} and {}", label(vertex))))
        }
    }
}

/// Checks that paths lead from the source to the target. Every vertex takes the place of one that is not given.
pub fn check_paths(count: usize, first: i128, edges: &[[usize; 2]], terminals: &[i128]) -> Result<(), Fault> {
    let of_graph = |message| Err(Fault { edge: None, message });
    let no_path = |pair: [usize; 2]| {
        let [from, to] = pair.map(|vertex| vertex as i128 + first);
        of_graph(format!("no path leads from vertex {from} to vertex {to}"))
    };
    let mut vertices = Vec::new();
    for &label in terminals {
        let vertex = label.checked_sub(first).and_then(|vertex| usize::try_from(vertex).ok());
        let Some(vertex) = vertex.filter(|&vertex| vertex < count) else {
            return of_graph(format!("there is no vertex {label}"));
        };
        vertices.push(vertex);
    }
    if let [source, target] = vertices[..] {
        // As a further edge, the two are renumbered with all the others.
        let with_terminals = [edges, &[[source, target]]].concat();
        let (size, renumbered) = compact(count, &with_terminals);
        let [from, to] = renumbered[edges.len()];
        return if reached(size, &renumbered[..edges.len()], from)[to] { Ok(()) } else { no_path([source, target]) };
    }
    if count > edges.len() + 1 {
        return of_graph(format!("{} edges cannot connect {count} vertices", edges.len()));
    } else if count == 0 {
        return Ok(());
    }
    let source = vertices.first().copied().unwrap_or(0);
    let unreached = |edges: &[[usize; 2]]| reached(count, edges, source).iter().position(|is_reached| !is_reached);
    if let Some(vertex) = unreached(edges) {
        return no_path([source, vertex]);
    }
    let reversed = || Vec::from_iter(edges.iter().map(|&[from, to]| [to, from]));
    let stranded = if terminals.is_empty() { unreached(&reversed()) } else { None };
    stranded.map_or(Ok(()), |vertex| no_path([vertex, source]))
}

/// Whether a path leads from the source to each vertex.
fn reached(size: usize, edges: &[[usize; 2]], source: usize) -> Vec<bool> {
    let mut targets = vec![Vec::new(); size];
    edges.iter().for_each(|&[from, to]| targets[from].push(to));
    let (mut is_reached, mut unvisited) = (vec![false; size], vec![source]);
    while let Some(vertex) = unvisited.pop() {
        is_reached[vertex] = true;
        unvisited.append(&mut targets[vertex]);
    }
    is_reached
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
