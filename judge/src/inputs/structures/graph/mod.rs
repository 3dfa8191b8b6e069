//! Graphs, given as a block with one edge in each row.

mod build;
mod check;
mod reach;

pub use build::Needs;

use super::checker::{Checker, Violation};
use super::labels::{MAX_LABELS, Removal, Renumbering};
use super::pool::{Pool, RunRequest, Unbuildable};
use super::sets::DisjointSets;
use super::{Call, Declaration, Form, Structure};
use crate::inputs::choice::Order;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Comparison, Constraint, Expr, Graph, Kind, Op, Property, Relation, Rule, ScopeId, Spec};
use crate::inputs::spec::{VarId, cpp};
use crate::inputs::values::{ABSENT, Undefined};

pub const FORM: Form = Form {
    names: &["tree", "simple", "connected", "acyclic", "bipartite", "reachable", "strongly_connected"],
    takes_count: true,
    declare,
};

pub struct Edges<'a>(pub &'a Graph);

fn declare(spec: &mut Spec, Call { name, count, vars, numbers }: Call) -> Result<Declaration, String> {
    let has_terminals = if name == "reachable" { (1..=2).contains(&numbers.len()) } else { numbers.is_empty() };
    let are_integers = vars.iter().all(|&var| spec.vars[var].kind == Kind::INTEGER);
    let (ends, vertices) = match (vars, count) {
        (&[from, to], Some(vertices)) if are_integers && from != to && has_terminals => ([from, to], vertices),
        _ if name == "reachable" => {
            return Err("write `reachable(n, u, v, s)` for paths from s to all, or `reachable(n, u, v, s, t)`".into());
        }
        _ => return Err(format!("write `{name}(n, u, v)`: the number of vertices, and the two ends of an edge")),
    };
    let property = match name {
        "tree" => Property::Tree,
        "simple" => Property::Simple,
        "connected" => Property::Connected,
        "acyclic" => Property::Acyclic,
        "bipartite" => Property::Bipartite,
        _ => Property::Reachable,
    };
    let mut rules =
        vec![Rule::Graph(Graph { property, vertices: vertices.clone(), ends, first: 1, terminals: numbers })];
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
            let terminals = graph.terminals.iter().map(|terminal| cursor.eval(checker.spec, checker.values, terminal));
            let outcome = match terminals.collect::<Result<Vec<_>, _>>() {
                Err(Undefined::Absent) => return Ok(()),
                Err(Undefined::Arithmetic) => return Err(checker.arithmetic(cursor)),
                Ok(terminals) if graph.property == Property::Reachable => {
                    check::check_paths(count, graph.first, &edges, &terminals)
                }
                Ok(_) => check::check(graph.property, count, graph.first, &edges),
            };
            outcome.map_err(|fault| {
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
            Property::Reachable => implied_by_paths(graph, edges(), needs),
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
        let solver = request.solver;
        let paths = paths_on(self.0.ends, request);
        // Edges that must lead somewhere are built in the direction of the rule that says so.
        let graph = paths.first().copied().unwrap_or(self.0);
        let comparisons = solver.constraints_on(graph.ends[0]).filter(|comparison| solver.guards_hold(comparison));
        let needs = Needs::of(graph.ends, request.rules.iter().copied().chain(comparisons));
        let vertices = solver.range(&graph.vertices).map_or(0, |range| range.lo.clamp(0, i64::MAX.into())) as usize;
        let labels =
            |edges: Vec<[usize; 2]>| edges.into_iter().flatten().map(|end| end as i128 + graph.first).collect();
        let (count, shape) = (request.count, request.shape);
        if let Some(goal) = goal_of(&paths, vertices, solver) {
            let edges = reach::Request { vertices, edges: count, needs, goal, shape }.build(request.random);
            return Ok(Some(Pool::of_tuples(&graph.ends, labels(edges.ok_or(Unbuildable)?))));
        }
        let edges = build::edges(vertices, count, needs, shape, request.random).ok_or(Unbuildable)?;
        Ok(Some(Pool::of_edges(graph.ends, labels(edges))))
    }

    fn must_be_built(&self) -> bool {
        true
    }

    fn cpp(&self, scope: ScopeId) -> String {
        let Graph { property, vertices, ends, first, terminals } = self.0;
        let (vertices, first, ends) = (cpp::expr(vertices), cpp::integer(*first), cpp::columns(ends));
        let terminals = cpp::list(terminals.iter().map(cpp::expr));
        format!("return is_graph({property:?}, {scope}, {vertices}, {first}, {ends}, {terminals});")
    }
}

/// The fewest edges that the paths need, and where their source and target can be.
fn implied_by_paths(graph: &Graph, edges: Expr, needs: Needs) -> Vec<Comparison> {
    let (n, first) = (|| graph.vertices.clone(), || Expr::Const(graph.first));
    let (last, at_most) = (|| n().plus(graph.first - 1), |low, high| Relation::AtMost.of(low, high));
    let (fewest, ordered) = match &graph.terminals[..] {
        [source, target] => {
            let differ = Relation::Unequal.of(source.clone(), target.clone()).test();
            (differ, Some([[source.clone(), target.clone()], [target.clone(), source.clone()]]))
        }
        [source] => (n().plus(-1), Some([[source.clone(), first()], [last(), source.clone()]])),
        // A single vertex needs no cycle.
        _ => (Op::Mul.of(n(), Op::Min.of(n().plus(-1), Expr::Const(1))), None),
    };
    let mut implied = vec![at_most(fewest, edges)];
    for terminal in &graph.terminals {
        implied.extend([at_most(first(), terminal.clone()), at_most(terminal.clone(), last())]);
    }
    if let (Some(order), Some([if_rising, if_falling])) = (needs.order, ordered) {
        let [low, high] = if order == Order::Rising { if_rising } else { if_falling };
        implied.push(at_most(low, high));
    }
    implied
}

/// The rules that ask for paths along these edges, in either direction. Those that ask for more come first.
fn paths_on<'a>(ends: [VarId; 2], request: &RunRequest<'a>) -> Vec<&'a Graph> {
    let mut paths = Vec::from_iter(request.rules.iter().filter_map(|constraint| match &constraint.rule {
        Rule::Graph(graph) if graph.property == Property::Reachable => Some(graph),
        _ => None,
    }));
    paths.retain(|graph| graph.ends.iter().all(|end| ends.contains(end)));
    paths.sort_by_key(|graph| graph.terminals.len());
    paths
}

/// What the first of these rules asks for, and a target that a rule in the other direction makes every vertex reach.
fn goal_of(paths: &[&Graph], vertices: usize, solver: &Solver) -> Option<reach::Goal> {
    let vertex = |graph: &Graph, terminal: &Expr| {
        let label = solver.range(terminal)?.value()?;
        usize::try_from(label.checked_sub(graph.first)?).ok().filter(|&vertex| vertex < vertices)
    };
    let main = *paths.first()?;
    match &main.terminals[..] {
        [source, target] => {
            let (source, target) = (vertex(main, source)?, vertex(main, target)?);
            (source != target).then_some(reach::Goal {
                source,
                target: Some(target),
                reaches_all: false,
                all_reach: false,
            })
        }
        [source] => {
            let backwards = paths.iter().find(|other| other.ends != main.ends && other.terminals.len() == 1);
            let target = backwards.and_then(|other| vertex(other, &other.terminals[0]));
            Some(reach::Goal { source: vertex(main, source)?, target, reaches_all: true, all_reach: target.is_some() })
        }
        _ => (vertices > 0).then_some(reach::Goal { source: 0, target: Some(0), reaches_all: true, all_reach: true }),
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
