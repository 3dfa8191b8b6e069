//! Graphs, given as a block with one edge in each row.

mod build;
mod check;

pub use build::Needs;

use super::checker::{Checker, Violation};
use super::labels::{MAX_LABELS, Removal, Renumbering};
use super::pool::{Pool, RunRequest, Unbuildable};
use super::sets::DisjointSets;
use super::{Call, Declaration, Form, Structure};
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Comparison, Constraint, Expr, Graph, Kind, Op, Property, Relation, Rule, ScopeId, Spec};
use crate::inputs::spec::{VarId, cpp};
use crate::inputs::values::{ABSENT, Undefined};

pub const FORM: Form =
    Form { names: &["tree", "simple", "connected", "acyclic", "bipartite"], takes_count: true, declare };

pub struct Edges<'a>(pub &'a Graph);

fn declare(spec: &mut Spec, Call { name, count, vars }: Call) -> Result<Declaration, String> {
    let are_integers = vars.iter().all(|&var| spec.vars[var].kind == Kind::INTEGER);
    let (ends, vertices) = match (vars, count) {
        (&[from, to], Some(vertices)) if are_integers && from != to => ([from, to], vertices),
        _ => return Err(format!("write `{name}(n, u, v)`: the number of vertices, and the two ends of an edge")),
    };
    let property = match name {
        "tree" => Property::Tree,
        "simple" => Property::Simple,
        "connected" => Property::Connected,
        "acyclic" => Property::Acyclic,
        _ => Property::Bipartite,
    };
    let mut rules = vec![Rule::Graph(Graph { property, vertices: vertices.clone(), ends, first: 1 })];
    if property == Property::Simple {
        let no_loop = Relation::Unequal.of(Expr::Var(ends[0]), Expr::Var(ends[1]));
        rules.push(Rule::worded(no_loop, ends.map(|end| spec.vars[end].name.clone()), false));
    }
    Ok(Declaration { rules, label_count: Some(vertices) })
}

impl Structure for Edges<'_> {
    fn check(&self, checker: &Checker) -> Result<(), Violation> {
        let graph = self.0;
        checker.each_run(|cursor, run| {
            let count = match cursor.eval(checker.spec, checker.values, &graph.vertices) {
                Err(Undefined::Absent) => return Ok(()),
                count => count.ok().and_then(|count| usize::try_from(count.max(0)).ok()),
            };
            let count = count.ok_or_else(|| checker.arithmetic(cursor))?;
            let [from, to] = graph.ends.map(|var| checker.values.slice(var, run.clone()));
            let present = from.iter().zip(to).filter(|(from, to)| **from != ABSENT && **to != ABSENT);
            let edges = present.map(|(&from, &to)| edge([from, to], graph.first, count));
            // The same line of the spec has comparisons that report an end out of range.
            let Some(edges) = edges.collect::<Option<Vec<_>>>() else { return Ok(()) };
            check::check(graph.property, count, graph.first, &edges).map_err(|fault| {
                let rows = checker.rows_with(&graph.ends, run);
                let row = fault.edge.map_or(rows.last(), |edge| rows.get(edge));
                let mut places = Vec::from_iter(row.map(|&row| (graph.ends[0], row)));
                checker.find_places(&mut cursor.clone(), &graph.vertices, &mut places);
                Violation { places, inside: 0, message: fault.message }
            })
        })
    }

    /// The least and the most edges that such a graph can have.
    fn implied(&self, spec: &Spec, origin: &Constraint, _: &Solver) -> Vec<Comparison> {
        let graph = self.0;
        if !spec.is_in_every_row(graph.ends[0]) {
            return Vec::new();
        }
        let (edges, n) = (|| spec.scopes[origin.scope].count.clone(), || graph.vertices.clone());
        let at_most =
            |factor, divisor| Relation::AtMost.of(edges(), Op::Div.of(Op::Mul.of(n(), factor), Expr::Const(divisor)));
        let in_force = spec.constraints.iter().filter(|other| other.guards == origin.guards || other.guards.is_empty());
        let needs = Needs::of(graph.ends, in_force);
        let mut implied = match graph.property {
            Property::Tree => return vec![Relation::Equal.of(edges(), n().plus(-1))],
            Property::Connected => vec![Relation::AtMost.of(n().plus(-1), edges())],
            _ => Vec::new(),
        };
        if needs.no_repeats && needs.bipartite {
            implied.push(at_most(n(), if needs.no_reversals || needs.acyclic { 4 } else { 2 }));
        } else if needs.acyclic && needs.no_repeats || graph.property == Property::Simple {
            implied.push(at_most(n().plus(-1), 2));
        } else if needs.acyclic || needs.bipartite || needs.no_loops {
            let has_no_edge = Relation::Equal.of(edges(), Expr::Const(0)).test();
            let has_two_vertices = Relation::Less.of(Expr::Const(1), n()).test();
            implied.push(Op::Max.of(has_no_edge, has_two_vertices).into_condition());
        }
        implied
    }

    fn build(&self, request: &mut RunRequest) -> Result<Option<Pool>, Unbuildable> {
        let (graph, solver) = (self.0, request.solver);
        let comparisons = solver.constraints_on(graph.ends[0]).filter(|comparison| solver.guards_hold(comparison));
        let needs = Needs::of(graph.ends, request.rules.iter().copied().chain(comparisons));
        let vertices = solver.range(&graph.vertices).map_or(0, |range| range.lo.clamp(0, i64::MAX.into())) as usize;
        let edges = build::edges(vertices, request.count, needs, request.shape, request.random).ok_or(Unbuildable)?;
        let labels = edges.into_iter().flatten().map(|end| end as i128 + graph.first);
        Ok(Some(Pool::of_edges(graph.ends, labels.collect())))
    }

    fn must_be_built(&self) -> bool {
        true
    }

    fn cpp(&self, scope: ScopeId) -> String {
        let Graph { property, vertices, ends, first } = self.0;
        let (vertices, first, ends) = (cpp::expr(vertices), cpp::integer(*first), cpp::columns(ends));
        format!("return is_graph({property:?}, {scope}, {vertices}, {first}, {ends});")
    }
}

/// The vertices with these labels, counted from 0, if both are among the `count` that there are.
fn edge(labels: [i128; 2], first: i128, count: usize) -> Option<[usize; 2]> {
    let vertex = |label: i128| usize::try_from(label - first).ok().filter(|&vertex| vertex < count);
    Some([vertex(labels[0])?, vertex(labels[1])?])
}

/// Merges the ends of the removed edges, which keeps a tree a tree, and drops the vertices that have no edge left.
///
/// A draft may lack the rule of a graph, so any rows with two labels of one size count as edges.
pub fn contract(removal: &Removal) -> Option<Renumbering> {
    let Removal { spec, values, labels, size, row, .. } = *removal;
    let outer = spec.vars[size].scope;
    let ends_in = |scope: ScopeId, vertices: VarId| {
        let is_end = |&var: &VarId| spec.vars[var].scope == scope && spec.vars[var].branch.is_none();
        let mut ends = labels.of(vertices).iter().copied().filter(is_end);
        Some((vertices, [ends.next()?, ends.next()?]))
    };
    let mut counted = spec.children(outer).filter(|&scope| spec.scopes[scope].count.mentions(size));
    let (vertices, [from, to]) = counted.find_map(|scope| spec.vars_of(outer).find_map(|var| ends_in(scope, var)))?;
    let (scope, first) = (spec.vars[from].scope, labels.first(vertices));
    let count = values.get(vertices, row).filter(|count| (1..=MAX_LABELS).contains(count))? as usize;
    let edges = values.run(scope, row)?.map(|row| edge([values.get(from, row)?, values.get(to, row)?], first, count));
    let edges: Vec<_> = edges.collect::<Option<_>>()?;

    let (contracted, mut sets) = (edges.get(removal.items.clone())?, DisjointSets::new(count));
    contracted.iter().for_each(|&[a, b]| _ = sets.join(a, b));
    let mut is_used = vec![false; count];
    for &end in edges[..removal.items.start].iter().chain(&edges[removal.items.end..]).flatten() {
        is_used[sets.find(end)] = true;
    }
    // A graph with no edge keeps one vertex.
    is_used[0] |= !is_used.contains(&true);
    let label = |vertex: usize| vertex as i128 + first;
    Some(Renumbering {
        size: vertices,
        removed: (0..count).filter(|&vertex| !is_used[vertex]).map(label).collect(),
        merged: contracted.iter().flatten().map(|&end| (label(end), label(sets.find(end)))).collect(),
        edges: Some(scope),
    })
}
