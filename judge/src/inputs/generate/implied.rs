//! Comparisons that follow from a spec's other rules. They let the solver choose counts for which those can be met.

use super::edges::Needs;
use super::strings::lengths;
use crate::inputs::range::Range;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{
    Comparison, Constraint, Expr, Graph, Item, Kind, Node, Op, Property, ROOT, Relation, Rule, Spec, VarId, Wording,
};

/// All that the rules ask of the graph on these ends.
pub fn needs<'a>(ends: [VarId; 2], constraints: impl Iterator<Item = &'a Constraint>) -> Needs {
    let (mut needs, is_both) = (Needs::default(), |vars: &[VarId]| vars == ends || vars == [ends[1], ends[0]]);
    for constraint in constraints {
        match &constraint.rule {
            Rule::Graph(graph) if is_both(&graph.ends) => match graph.property {
                Property::Tree | Property::Connected => needs.connected = true,
                Property::Simple => (needs.no_repeats, needs.no_reversals) = (true, true),
                Property::Acyclic => needs.acyclic = true,
                Property::Bipartite => needs.bipartite = true,
            },
            Rule::Distinct(vars) if is_both(vars) => needs.no_repeats = true,
            Rule::Compare(it, _) if is_both(&Vec::from_iter(it.sides().into_iter().filter_map(Expr::as_var))) => {
                needs.no_loops |= matches!(it.relation, Relation::Less | Relation::Unequal);
                needs.no_reversals |= it.relation.gap().is_some();
            }
            _ => {}
        }
    }
    needs
}

pub fn add_to(spec: &mut Spec) {
    let (mut added, solver) = (Vec::new(), Solver::new(spec));
    for origin in &spec.constraints {
        let comparisons = match &origin.rule {
            Rule::Graph(graph) => of_graph(spec, origin, graph),
            Rule::Distinct(vars) => of_distinct(spec, origin, vars),
            Rule::Matches(var, pattern) if pattern.alphabet().is_none() => {
                let Range { lo, hi } = lengths(&solver, pattern);
                vec![
                    Relation::AtMost.of(Expr::Const(lo), Expr::Var(*var)),
                    Relation::AtMost.of(Expr::Var(*var), Expr::Const(hi)),
                ]
            }
            _ => continue,
        };
        let scope =
            if matches!(origin.rule, Rule::Matches(..)) { origin.scope } else { spec.scopes[origin.scope].parent };
        let rules = comparisons.into_iter().map(|it| Rule::Compare(it, Wording::default()));
        added.extend(rules.map(|rule| Constraint { rule, scope, ..origin.clone() }));
    }
    let mut of_layout = |comparison, scope, line, text: String| {
        let rule = Rule::Compare(comparison, Wording::default());
        added.push(Constraint { id: usize::MAX, rule, guards: Vec::new(), scope, group: None, line, text });
    };
    for scope in spec.scopes.iter().skip(1).filter(|it| it.branch.is_none()) {
        of_layout(Relation::AtMost.of(Expr::Const(0), scope.count.clone()), scope.parent, 0, "count >= 0".into());
    }
    let mut nodes: Vec<&Node> = spec.layout.iter().collect();
    while let Some(node) = nodes.pop() {
        let Node::Repeat { scope, until, body } = node else { continue };
        if let Some((end, differs)) = until.as_ref().and_then(|end| Some((end, differs_from(spec, &body[0], end)?))) {
            of_layout(differs.into_condition(), *scope, 0, format!("repeat until {end:?}"));
        }
        nodes.extend(body);
    }
    spec.constraints.extend(added);
}

/// That a line of integers is not the sentinel.
fn differs_from(spec: &Spec, node: &Node, sentinel: &str) -> Option<Expr> {
    let Node::Line(line) = node else { return None };
    let differs = |(item, word): (&Item, &str)| match item {
        Item::Value(var) if spec.vars[*var].kind == Kind::INTEGER => {
            Some(Relation::Unequal.of(Expr::Var(*var), Expr::Const(word.parse().ok()?)).test())
        }
        _ => None,
    };
    let tests: Option<Vec<_>> = line.items.iter().zip(sentinel.split(' ')).map(differs).collect();
    tests.filter(|_| line.items.len() == sentinel.split(' ').count())?.into_iter().reduce(|a, b| Op::Max.of(a, b))
}

fn of_graph(spec: &Spec, origin: &Constraint, graph: &Graph) -> Vec<Comparison> {
    if spec.vars[graph.ends[0]].branch != spec.scopes[origin.scope].branch {
        return Vec::new();
    }
    let (edges, n) = (|| spec.scopes[origin.scope].count.clone(), || graph.vertices.clone());
    let at_most =
        |product, divisor| Relation::AtMost.of(edges(), Op::Div.of(Op::Mul.of(n(), product), Expr::Const(divisor)));
    let needs =
        needs(graph.ends, spec.constraints.iter().filter(|it| it.guards == origin.guards || it.guards.is_empty()));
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
        let is_possible = [Relation::Equal.of(edges(), Expr::Const(0)), Relation::Less.of(Expr::Const(1), n())];
        implied.extend(
            is_possible.map(Comparison::test).into_iter().reduce(|a, b| Op::Max.of(a, b)).map(Expr::into_condition),
        );
    }
    implied
}

/// There must be as many different values as rows.
fn of_distinct(spec: &Spec, origin: &Constraint, vars: &[VarId]) -> Vec<Comparison> {
    if vars.iter().any(|&var| spec.vars[var].branch != spec.scopes[origin.scope].branch) {
        return Vec::new();
    }
    let Some(sizes) = vars.iter().map(|&var| bounds(spec, var)).collect::<Option<Vec<_>>>() else { return Vec::new() };
    let size = |[lo, hi]: &[Expr; 2]| Op::Sub.of(hi.clone(), lo.clone()).plus(1);
    let mut room = sizes.iter().map(size).reduce(|a, b| Op::Mul.of(a, b)).unwrap_or(Expr::Const(1));
    if let (&[from, to], [first, second]) = (vars, &sizes[..])
        && first == second
    {
        let needs = needs([from, to], spec.constraints.iter().filter(|it| it.guards.is_empty()));
        let others = size(first).plus(if needs.no_loops { -1 } else { needs.no_reversals.into() });
        room = Op::Div.of(Op::Mul.of(size(first), others), Expr::Const(1 + i128::from(needs.no_reversals)));
    }
    vec![Relation::AtMost.of(spec.scopes[origin.scope].count.clone(), room)]
}

/// The lower and the upper bound of a variable in one run, from its own comparisons and those of its row.
fn bounds(spec: &Spec, var: VarId) -> Option<[Expr; 2]> {
    let scope = spec.vars[var].scope;
    let inequalities = spec.constraints.iter().filter(|it| it.guards.is_empty()).filter_map(Constraint::comparison);
    let inequalities: Vec<_> = inequalities.filter_map(|it| Some((it.sides(), it.relation.gap()?))).collect();
    let bound = |side: usize, tightest: Op| {
        let beyond = |var| inequalities.iter().filter(move |(sides, _)| sides[1 - side].as_var() == Some(var));
        let neighbours =
            beyond(var).filter_map(|(sides, _)| sides[side].as_var()).filter(|&it| spec.vars[it].scope == scope);
        let limits = [var].into_iter().chain(neighbours).flat_map(beyond);
        let is_fixed = |limit: &Expr| {
            spec.scope_of([limit]).is_ok_and(|it| it == ROOT || (it != scope && spec.encloses(it, scope)))
        };
        let mut limits: Vec<_> = (limits.filter(|(sides, _)| is_fixed(sides[side])))
            .map(|(sides, gap)| sides[side].clone().plus(if side == 0 { *gap } else { -gap }))
            .collect();
        limits.sort();
        limits.dedup();
        limits.into_iter().reduce(|a, b| tightest.of(a, b))
    };
    Some([bound(0, Op::Max)?, bound(1, Op::Min)?])
}
