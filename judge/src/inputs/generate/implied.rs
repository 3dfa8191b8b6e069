//! Comparisons that follow from a spec's other rules. They let the solver choose counts for which those can be met.

use crate::inputs::solver::Solver;
use crate::inputs::spec::{Constraint, Expr, Item, Kind, Node, Op, Relation, Rule, Spec, Wording};
use crate::inputs::structures;

pub fn added_to(spec: &Spec) -> Spec {
    let (mut full, solver) = (spec.clone(), Solver::new(spec));
    for origin in &spec.constraints {
        full.constraints.extend(structures::lookups::implied(spec, origin));
        full.constraints.extend(structures::brackets::implied(spec, origin));
        let enough = structures::named_set::implied(spec, origin).map(|enough| origin.comparing(enough));
        full.constraints.extend(enough.map(|enough| Constraint { scope: spec.scopes[origin.scope].parent, ..enough }));
        let Some(structure) = structures::of(&origin.rule) else { continue };
        for comparison in structure.implied(spec, origin, &solver) {
            full.constraints.push(Constraint { scope: spec.outer_scope(origin), ..origin.comparing(comparison) });
        }
    }
    let mut of_layout = |comparison, scope, text: String| {
        let rule = Rule::Compare(comparison, Wording::default());
        full.constraints.push(Constraint {
            id: usize::MAX,
            rule,
            guards: Vec::new(),
            scope,
            group: None,
            line: 0,
            text,
        });
    };
    for scope in spec.scopes.iter().skip(1).filter(|scope| scope.branch.is_none()) {
        of_layout(Relation::AtMost.of(Expr::Const(0), scope.count.clone()), scope.parent, "count >= 0".into());
    }
    let mut nodes: Vec<&Node> = spec.layout.iter().collect();
    while let Some(node) = nodes.pop() {
        let Node::Repeat { scope, until, body } = node else { continue };
        if let Some(sentinel) = until
            && let Some(differs) = differs_from(spec, &body[0], sentinel)
        {
            of_layout(differs.into_condition(), *scope, format!("repeat until {sentinel:?}"));
        }
        nodes.extend(body);
    }
    full
}

/// The test that a line of integers is not the sentinel.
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
