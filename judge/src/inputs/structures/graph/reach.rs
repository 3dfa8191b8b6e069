//! Builds a directed graph in which some vertices can be reached from others.
//!
//! The vertices are numbered so that the edges of a spanning tree lead upwards from the source, which suits `acyclic`
//! and `u < v` too. They get their labels last.

use super::build::{Builder, Needs, relabel};
use crate::inputs::choice::{Backbone, Order, Position, Random, Shape, Style};
use crate::inputs::range::Range;
use crate::inputs::structures::labels::MAX_LABELS;

/// What must be reached, with the vertices counted from 0.
#[derive(Clone, Copy)]
pub struct Goal {
    pub source: usize,
    pub target: Option<usize>,
    /// The source reaches every vertex, and not only the target.
    pub reaches_all: bool,
    /// Every vertex reaches the target. If that is the source, the graph is strongly connected.
    pub all_reach: bool,
}

pub struct Request {
    pub vertices: usize,
    pub edges: usize,
    pub needs: Needs,
    pub goal: Goal,
    pub shape: Shape,
}

impl Request {
    /// The result is `None` if it finds no such graph.
    pub fn build(mut self, random: &mut Random) -> Option<Vec<[usize; 2]>> {
        let last = self.vertices.checked_sub(1)?;
        let is_falling = self.needs.order == Some(Order::Falling);
        let upwards = |vertex: usize| if is_falling { last - vertex } else { vertex };
        (self.goal.source, self.goal.target) = (upwards(self.goal.source), self.goal.target.map(upwards));
        let span = self.span(random)?;
        let usual = if self.goal.reaches_all { Backbone::Random } else { Backbone::Path };
        // A path needs the fewest edges to lead everywhere, and has the largest sides.
        let mut backbones = [self.shape.backbone.unwrap_or(usual), Backbone::Path].into_iter();
        let mut edges = backbones.find_map(|backbone| self.around(&span, backbone, random))?;
        if self.needs.order.is_some() {
            edges.iter_mut().for_each(|edge| *edge = [edge[0].min(edge[1]), edge[0].max(edge[1])].map(upwards));
        } else {
            self.label(&mut edges, [span[0], span[span.len() - 1]], random);
        }
        if !self.shape.is_unshuffled {
            random.shuffle(&mut edges);
        }
        Some(edges)
    }

    /// The vertices of the spanning tree, in order from the source to the target.
    fn span(&self, random: &mut Random) -> Option<Vec<usize>> {
        let (Goal { source, target, reaches_all, .. }, is_ordered) = (self.goal, self.needs.order.is_some());
        if reaches_all {
            return (self.vertices <= self.edges + 1).then(|| (0..self.vertices).collect());
        }
        let room = if is_ordered { target?.checked_sub(source)? + 1 } else { self.vertices };
        let mut count = Some(room.min(self.edges + 1)).filter(|&most| most >= 2)?;
        if self.shape.backbone.is_none() && !self.needs.bipartite {
            let at = Position { index: 0, count: 1, seed: 0 };
            count = Style::Magnitudes.pick(Range::new(2, count as i128), at, random) as usize;
        }
        let mut skipped = Vec::from_iter((0..count).map(|_| random.below(room - count + 1)));
        skipped.sort_unstable();
        if is_ordered {
            (skipped[0], skipped[count - 1]) = (0, room - count);
        }
        let start = if is_ordered { source } else { 0 };
        Some(skipped.into_iter().enumerate().map(|(at, skipped)| start + at + skipped).collect())
    }

    /// All the edges, around one spanning tree.
    fn around(&self, span: &[usize], backbone: Backbone, random: &mut Random) -> Option<Vec<[usize; 2]>> {
        let (mut builder, count) = (Builder::new(self.needs, self.edges), span.len());
        if self.needs.bipartite {
            let known = Some(span[count - 1]).filter(|&last| last as i128 <= MAX_LABELS)?;
            builder.sides = (0..=known).map(|vertex| vertex % 2 == 1).collect();
        }
        let mut is_leaf = vec![true; count];
        for child in 1..count {
            let parent = backbone.parent(child, count, random);
            is_leaf[parent] = false;
            if self.needs.bipartite {
                builder.sides[span[child]] = !builder.sides[span[parent]];
            }
            builder.require([span[parent], span[child]])?;
        }
        if self.goal.all_reach {
            for leaf in (0..count - 1).filter(|&vertex| is_leaf[vertex]) {
                builder.require([span[leaf], span[leaf + 1 + random.below(count - 1 - leaf)]])?;
            }
            if self.goal.target == Some(self.goal.source) && count > 1 {
                builder.require([span[count - 1], span[0]])?;
            }
        }
        if self.needs.connected {
            for vertex in (0..self.vertices).filter(|vertex| span.binary_search(vertex).is_err()) {
                let at = random.below(count - 1);
                builder.require([vertex, span[at]]).or_else(|| builder.require([vertex, span[at + 1]]))?;
            }
        }
        builder.add_cross_edges(backbone, count, |edge, _| edge.map(|at| span[at]), random);
        builder.filled(self.vertices, random)
    }

    /// Numbers the vertices so that the first and the last of the spanning tree are the source and the target.
    fn label(&self, edges: &mut Vec<[usize; 2]>, span_ends: [usize; 2], random: &mut Random) {
        // As a further edge, the two are renumbered with all the others.
        edges.push(span_ends);
        if !self.shape.is_unshuffled {
            relabel(edges, self.vertices, random);
        }
        let target = self.goal.target.filter(|&target| target != self.goal.source);
        for (side, wanted) in [self.goal.source].into_iter().chain(target).enumerate() {
            let current = edges[edges.len() - 1][side];
            for end in edges.iter_mut().flatten().filter(|end| [current, wanted].contains(end)) {
                *end = if *end == current { wanted } else { current };
            }
        }
        edges.pop();
    }
}
