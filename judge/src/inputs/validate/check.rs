//! Checks one constraint on the values of an input.

use super::graph;
use super::read::quoted;
use crate::inputs::spec::{Comparison, Constraint, Expr, Graph, Kind, Pattern, ROOT, Rule, Spec, VarId, Wording};
use crate::inputs::spec::{identity, show_number};
use crate::inputs::values::{ABSENT, Cursor, Undefined, Values};
use std::ops::Range;

pub struct Violation {
    /// The values involved, each as a variable and a row.
    pub places: Vec<(VarId, usize)>,
    /// How far into a string the fault is.
    pub inside: usize,
    pub message: String,
}

pub struct Checker<'a> {
    pub spec: &'a Spec,
    pub values: &'a Values,
    pub constraint: &'a Constraint,
}

impl Checker<'_> {
    /// For an inequality, returns the values of its sides where they are closest.
    pub fn check(&self) -> Result<Option<[i128; 2]>, Violation> {
        let mut closest = None;
        match &self.constraint.rule {
            Rule::Compare(comparison, _) if let Some(sides) = self.compare_columns(comparison) => closest = sides,
            Rule::Compare(comparison, wording) => {
                let mut least = u128::MAX;
                self.each_row(self.constraint.scope, |cursor| {
                    let Some(sides) = self.compare(cursor, comparison, wording)? else { return Ok(()) };
                    if sides[0].abs_diff(sides[1]) < least {
                        (least, closest) = (sides[0].abs_diff(sides[1]), Some(sides));
                    }
                    Ok(())
                })?;
            }
            Rule::Matches(var, pattern) => {
                self.each_row(self.constraint.scope, |it| self.matches(it, *var, pattern))?
            }
            Rule::Distinct(vars) => self.each_run(|_, run| self.distinct(vars, run))?,
            Rule::Graph(graph) => self.each_run(|cursor, run| self.graph(cursor, graph, run))?,
        }
        Ok(closest)
    }

    /// The same as comparing row by row, but much faster, for sides that are names or do not change within a run.
    /// `None` if that does not apply, or if a row fails.
    fn compare_columns(&self, comparison: &Comparison) -> Option<Option<[i128; 2]>> {
        let (spec, values, scope) = (self.spec, self.values, self.constraint.scope);
        let is_fixed = |side: &Expr| spec.scope_of([side]) != Ok(scope);
        let is_simple = |side: &Expr| side.as_var().is_some() || is_fixed(side);
        if scope == ROOT || !self.constraint.guards.is_empty() || !comparison.sides().into_iter().all(is_simple) {
            return None;
        }
        let (sides, mut closest) = (comparison.sides().map(|side| (side, is_fixed(side))), (u128::MAX, None));
        let outcome = Cursor::new(spec).each_row((spec, values), [ROOT, spec.scopes[scope].parent], &mut |cursor| {
            let run = cursor.run(spec, values, scope).unwrap_or_default();
            let mut fixed = [[0]; 2];
            for at in (0..2).filter(|&at| sides[at].1 && !run.is_empty()) {
                fixed[at] = [cursor.eval(spec, values, sides[at].0).map_err(drop)?];
            }
            // A fixed side is a column of one value, with a stride of 0.
            let [(left, left_stride), (right, right_stride)] = [0, 1].map(|at| match sides[at] {
                (&Expr::Var(var), false) => (values.slice(var, run.clone()), 1),
                _ => (&fixed[at][..], 0),
            });
            for row in 0..run.len() {
                let (Some(&a), Some(&b)) = (left.get(row * left_stride), right.get(row * right_stride)) else { break };
                if a == ABSENT || b == ABSENT {
                    continue;
                } else if !comparison.relation.holds(a, b) {
                    return Err(());
                } else if a.abs_diff(b) < closest.0 {
                    closest = (a.abs_diff(b), Some([a, b]));
                }
            }
            Ok(())
        });
        outcome.ok().map(|()| closest.1)
    }

    /// The rows in which the guards hold.
    fn each_row(
        &self,
        scope: usize,
        mut visit: impl FnMut(&mut Cursor) -> Result<(), Violation>,
    ) -> Result<(), Violation> {
        Cursor::new(self.spec).each_row((self.spec, self.values), [ROOT, scope], &mut |cursor| {
            for guard in &self.constraint.guards {
                match cursor.holds(self.spec, self.values, guard) {
                    Ok(true) => {}
                    Ok(false) | Err(Undefined::Absent) => return Ok(()),
                    Err(Undefined::Arithmetic) => return Err(self.arithmetic(cursor)),
                }
            }
            visit(cursor)
        })
    }

    fn each_run(&self, visit: impl Fn(&mut Cursor, Range<usize>) -> Result<(), Violation>) -> Result<(), Violation> {
        let scope = self.constraint.scope;
        self.each_row(self.spec.scopes[scope].parent, |cursor| {
            cursor.run(self.spec, self.values, scope).map_or(Ok(()), |run| visit(cursor, run))
        })
    }

    #[inline]
    fn compare(&self, cursor: &mut Cursor, it: &Comparison, wording: &Wording) -> Result<Option<[i128; 2]>, Violation> {
        match (cursor.eval(self.spec, self.values, &it.left), cursor.eval(self.spec, self.values, &it.right)) {
            (Ok(left), Ok(right)) if it.relation.holds(left, right) => Ok(Some([left, right])),
            (Err(Undefined::Absent), _) | (_, Err(Undefined::Absent)) => Ok(None),
            (Ok(left), Ok(right)) => Err(self.false_comparison(cursor, it, wording, [left, right])),
            _ => Err(self.arithmetic(cursor)),
        }
    }

    #[cold]
    fn false_comparison(&self, cursor: &Cursor, it: &Comparison, wording: &Wording, sides: [i128; 2]) -> Violation {
        let named = (0..2).filter(|&at| !wording.sides[at].is_empty() && it.sides()[at].as_const().is_none());
        let show = |at: usize| format!("{} is {}", wording.sides[at], show_number(sides[at], 0, wording.places));
        let mut shown: Vec<_> = named.map(show).collect();
        if shown.is_empty() {
            shown = self.own_values(cursor);
        }
        self.violation(cursor, if shown.is_empty() { "the input".into() } else { shown.join(" and ") })
    }

    #[cold]
    fn arithmetic(&self, cursor: &Cursor) -> Violation {
        let values = self.own_values(cursor).into_iter().chain(["a result overflows or is undefined".into()]);
        self.violation(cursor, values.collect::<Vec<_>>().join(" and "))
    }

    fn own_values(&self, cursor: &Cursor) -> Vec<String> {
        let mut vars: Vec<_> = self.constraint.exprs().flat_map(Expr::vars).collect();
        vars.sort_unstable();
        vars.dedup();
        let shown = vars.into_iter().filter(|&var| !matches!(self.spec.vars[var].kind, Kind::Choice(_)));
        let places = shown.map(|var| (var, cursor.rows[self.spec.vars[var].scope]));
        places.filter(|&(var, row)| self.values.get(var, row).is_some()).map(|(var, row)| self.show(var, row)).collect()
    }

    fn show(&self, var: VarId, row: usize) -> String {
        let about = &self.spec.vars[var];
        let value = match (&about.kind, self.values.get(var, row).unwrap_or(0)) {
            (&Kind::Identity(source), _) => return self.show(source, row),
            (Kind::Text { .. }, _) => quoted(self.values.text(var, row)),
            (&Kind::Number { places, .. }, value) => show_number(value, 0, places),
            (&Kind::Previous(source), value) if let Kind::Number { places, .. } = self.spec.vars[source].kind => {
                show_number(value, 0, places)
            }
            (_, value) => value.to_string(),
        };
        format!("{} is {value}", about.name)
    }

    fn violation(&self, cursor: &Cursor, message: String) -> Violation {
        let mut places = Vec::new();
        self.constraint.exprs().for_each(|expr| self.find_places(&mut cursor.clone(), expr, &mut places));
        Violation { places, inside: 0, message }
    }

    /// A fold is at its last row.
    fn find_places(&self, cursor: &mut Cursor, expr: &Expr, places: &mut Vec<(VarId, usize)>) {
        for operand in expr.operands() {
            match operand {
                Expr::Var(var) => {
                    let about = &self.spec.vars[*var];
                    places.push((about.kind.source().unwrap_or(*var), cursor.rows[about.scope]));
                }
                Expr::Fold(fold)
                    if let Some(last) = cursor.run(self.spec, self.values, fold.scope).and_then(Range::last) =>
                {
                    cursor.move_to(fold.scope, last, last);
                    self.find_places(cursor, &fold.term, places);
                }
                _ => {}
            }
        }
    }

    fn matches(&self, cursor: &mut Cursor, var: VarId, pattern: &Pattern) -> Result<(), Violation> {
        let row = cursor.rows[self.spec.vars[var].scope];
        let (text, mut undefined) = (self.values.text(var, row), None);
        let mut count = |expr: &Expr| match cursor.eval(self.spec, self.values, expr) {
            Ok(count) => usize::try_from(count.max(0)).unwrap_or(usize::MAX),
            Err(why) => {
                undefined = Some(why);
                0
            }
        };
        let outcome = pattern.matches(text, &mut count);
        if outcome == Some(true) || self.values.get(var, row).is_none() || undefined == Some(Undefined::Absent) {
            return Ok(());
        }
        let (name, letters) = (&self.spec.vars[var].name, pattern.letters());
        let stray =
            text.iter().position(|&byte| !letters.contains(byte) && (byte.is_ascii() || pattern.alphabet().is_some()));
        let message = match (outcome, stray) {
            (None, _) => format!("`{name}` can be matched in too many ways to check"),
            (_, Some(at)) if text.len() > 1 => {
                format!("{name} has {:?}", String::from_utf8_lossy(&text[at..]).chars().next().unwrap_or_default())
            }
            _ => self.show(var, row),
        };
        Err(Violation { places: vec![(var, row)], inside: stray.unwrap_or(0), message })
    }

    /// The rows in which all these variables have a value.
    fn rows_with(&self, vars: &[VarId], run: Range<usize>) -> Vec<usize> {
        run.filter(|&row| vars.iter().all(|&var| self.values.get(var, row).is_some())).collect()
    }

    fn distinct(&self, vars: &[VarId], run: Range<usize>) -> Result<(), Violation> {
        let rows = self.rows_with(vars, run);
        let value = |var: &VarId, row: usize| self.values.get(*var, row).unwrap_or(0);
        let key = |&row: &usize| match vars {
            [only] => [value(only, row), 0],
            [first, second] => [value(first, row), value(second, row)],
            _ => [identity(&vars.iter().flat_map(|var| value(var, row).to_le_bytes()).collect::<Vec<_>>()), 0],
        };
        let Some(row) = graph::first_repeat(rows.iter().map(key)).map(|at| rows[at]) else { return Ok(()) };
        let shown: Vec<_> = vars.iter().map(|&var| self.show(var, row)).collect();
        let place = self.spec.vars[vars[0]].kind.source().unwrap_or(vars[0]);
        Err(Violation { places: vec![(place, row)], inside: 0, message: format!("{} again", shown.join(" and ")) })
    }

    fn graph(&self, cursor: &mut Cursor, graph: &Graph, run: Range<usize>) -> Result<(), Violation> {
        let count = match cursor.eval(self.spec, self.values, &graph.vertices) {
            Err(Undefined::Absent) => return Ok(()),
            count => count.map_err(|_| self.arithmetic(cursor))?,
        };
        let count = usize::try_from(count.max(0)).map_err(|_| self.arithmetic(cursor))?;
        let [from, to] = graph.ends.map(|var| self.values.slice(var, run.clone()));
        let vertex = |value: i128| usize::try_from(value - graph.first).ok().filter(|&it| it < count);
        let mut edges = Vec::with_capacity(from.len());
        for (&a, &b) in from.iter().zip(to).filter(|(a, b)| **a != ABSENT && **b != ABSENT) {
            // The same line of the spec has comparisons that report an end out of range.
            let (Some(a), Some(b)) = (vertex(a), vertex(b)) else { return Ok(()) };
            edges.push([a, b]);
        }
        graph::check(graph.property, count, graph.first, &edges).map_err(|(at, message)| {
            let rows = self.rows_with(&graph.ends, run);
            let mut places = Vec::from_iter(at.map_or(rows.last(), |at| rows.get(at)).map(|&row| (graph.ends[0], row)));
            self.find_places(&mut cursor.clone(), &graph.vertices, &mut places);
            Violation { places, inside: 0, message }
        })
    }
}
