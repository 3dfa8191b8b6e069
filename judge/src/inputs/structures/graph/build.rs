//! Builds a graph with given numbers of vertices and edges, in linear time.

use crate::inputs::choice::{Backbone, Order, Random, Shape};
use crate::inputs::spec::{Comparison, Constraint, Expr, Property, Relation, Rule, VarId};
use std::collections::{HashMap, HashSet};

#[derive(Clone, Copy, Debug, Default)]
pub struct Needs {
    pub connected: bool,
    pub acyclic: bool,
    pub bipartite: bool,
    pub no_loops: bool,
    /// No edge is there twice in the same direction.
    pub no_repeats: bool,
    /// No edge is there in both directions.
    pub no_reversals: bool,
    /// A comparison says which end of every edge is the greater.
    pub order: Option<Order>,
}

impl Needs {
    /// All that these constraints ask of the graph on these ends.
    pub fn of<'a>(ends: [VarId; 2], constraints: impl Iterator<Item = &'a Constraint>) -> Self {
        let are_ends = |vars: &[VarId]| vars == ends || vars == [ends[1], ends[0]];
        let mut needs = Self::default();
        for constraint in constraints {
            match &constraint.rule {
                Rule::Graph(graph) if are_ends(&graph.ends) => match graph.property {
                    Property::Tree | Property::Connected => needs.connected = true,
                    Property::Simple => (needs.no_repeats, needs.no_reversals) = (true, true),
                    Property::Acyclic => needs.acyclic = true,
                    Property::Bipartite => needs.bipartite = true,
                    Property::Reachable => {}
                },
                Rule::Distinct(vars) if are_ends(vars) => needs.no_repeats = true,
                &Rule::Compare(Comparison { left: Expr::Var(left), relation, right: Expr::Var(right) }, _)
                    if are_ends(&[left, right]) =>
                {
                    needs.no_loops |= matches!(relation, Relation::Less | Relation::Unequal);
                    needs.no_reversals |= relation.gap().is_some();
                    let order = if left == ends[0] { Order::Rising } else { Order::Falling };
                    needs.order = needs.order.or(relation.gap().map(|_| order));
                }
                _ => {}
            }
        }
        needs
    }
}

pub struct Builder {
    needs: Needs,
    wanted: usize,
    edges: Vec<[usize; 2]>,
    seen: HashSet<[usize; 2]>,
    /// The side of each vertex of the backbone. Later vertices alternate.
    pub sides: Vec<bool>,
}

impl Builder {
    pub fn new(needs: Needs, wanted: usize) -> Self {
        Self { needs, wanted, edges: Vec::with_capacity(wanted), seen: HashSet::new(), sides: vec![false] }
    }

    fn side(&self, vertex: usize) -> bool {
        self.sides.get(vertex).copied().unwrap_or(vertex % 2 == 1)
    }

    /// Adds the edge if it is allowed, and returns whether more are wanted.
    fn offer(&mut self, [a, b]: [usize; 2]) -> bool {
        let Needs { acyclic, bipartite, no_loops, no_repeats, no_reversals, .. } = self.needs;
        let sorted = [a.min(b), a.max(b)];
        if self.edges.len() < self.wanted
            && !(a == b && (no_loops || acyclic))
            && !(bipartite && self.side(a) == self.side(b))
            && (!no_repeats || self.seen.insert(if no_reversals || acyclic { sorted } else { [a, b] }))
        {
            self.edges.push(if acyclic { sorted } else { [a, b] });
        }
        self.edges.len() < self.wanted
    }

    /// Adds an edge that the graph cannot do without. `None` if it is not allowed, or one too many.
    pub fn require(&mut self, edge: [usize; 2]) -> Option<()> {
        let before = self.edges.len();
        self.offer(edge);
        (self.edges.len() > before).then_some(())
    }

    /// Offers the edges that a grid or a clique on `count` vertices has besides its spanning tree. `place` gets each
    /// with its lower end first, and gives the edge to offer.
    pub fn add_cross_edges(
        &mut self,
        backbone: Backbone,
        count: usize,
        place: impl Fn([usize; 2], &mut Random) -> [usize; 2],
        random: &mut Random,
    ) {
        if backbone == Backbone::Grid {
            let width = count.isqrt();
            (width..count)
                .filter(|vertex| vertex % width != 0)
                .all(|vertex| self.offer(place([vertex - width, vertex], random)));
        } else if backbone == Backbone::Clique {
            (1..count).flat_map(|b| (0..b).map(move |a| [a, b])).all(|edge| self.offer(place(edge, random)));
        }
    }

    /// The edges, with as many random ones as are missing. `None` if there are too few that are allowed.
    pub fn filled(mut self, vertices: usize, random: &mut Random) -> Option<Vec<[usize; 2]>> {
        let (wanted, pairs) = (self.wanted, vertices.saturating_mul(vertices));
        let is_dense = self.needs.no_repeats && wanted >= pairs / 16;
        if is_dense && self.edges.len() < wanted {
            let mut all: Vec<usize> = (0..pairs).collect();
            random.shuffle(&mut all);
            all.into_iter().all(|pair| self.offer([pair / vertices, pair % vertices]));
        } else if vertices > 0 {
            (0..40 * wanted + 200)
                .all(|_| self.edges.len() < wanted && self.offer([random.below(vertices), random.below(vertices)]));
        }
        Some(self.edges).filter(|edges| edges.len() == wanted)
    }
}

/// The vertices are `0..vertices`. The result is `None` if there is no such graph.
pub fn edges(
    vertices: usize,
    wanted: usize,
    needs: Needs,
    shape: Shape,
    random: &mut Random,
) -> Option<Vec<[usize; 2]>> {
    let mut builder = Builder::new(needs, wanted);
    let backbone = match shape.backbone.or(needs.connected.then_some(Backbone::Random)) {
        // Only a path is sure to have sides that are large enough.
        Some(_) if needs.bipartite && needs.no_repeats && wanted >= vertices => Some(Backbone::Path),
        Some(Backbone::Clique) if !needs.connected => None,
        other => other,
    };
    let direct = |edge: [usize; 2], random: &mut Random| {
        if !shape.is_unshuffled && random.one_in(2) { [edge[1], edge[0]] } else { edge }
    };
    let spanned = backbone.map_or(0, |_| vertices.min(wanted + 1));
    for vertex in 1..spanned {
        let parent = backbone?.parent(vertex, spanned, random);
        builder.sides.push(!builder.sides[parent]);
        builder.offer(direct([parent, vertex], random));
    }
    if let Some(asked) = shape.backbone {
        builder.add_cross_edges(asked, if asked == Backbone::Clique { vertices } else { spanned }, direct, random);
    }
    let mut edges = builder.filled(vertices, random)?;
    if !shape.is_unshuffled {
        relabel(&mut edges, vertices, random);
        random.shuffle(&mut edges);
    }
    Some(edges)
}

/// Gives each vertex that is used a random new number. This is a Fisher-Yates shuffle that stores only what it moves.
pub fn relabel(edges: &mut [[usize; 2]], vertices: usize, random: &mut Random) {
    let (mut labels, mut moved) = (HashMap::new(), HashMap::new());
    for end in edges.iter_mut().flatten() {
        let used = labels.len();
        *end = *labels.entry(*end).or_insert_with(|| {
            let (drawn, first) = (used + random.below(vertices - used), moved.remove(&used).unwrap_or(used));
            if drawn == used { first } else { moved.insert(drawn, first).unwrap_or(drawn) }
        });
    }
}
