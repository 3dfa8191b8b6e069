//! Distinct values or tuples, and permutations, which are distinct labels of their own rows.

use super::checker::{Checker, Violation};
use super::graph::Needs;
use super::labels::{Removal, Renumbering};
use super::lookups::is_paired;
use super::pool::{Pool, RunRequest, Unbuildable};
use super::sets::first_repeat;
use super::{Call, Declaration, Form, Structure};
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Comparison, Constraint, Expr, Kind, Op, ROOT, Relation, Rule, ScopeId, Spec, VarId};
use crate::inputs::spec::{cpp, identity};

/// Distinct values are drawn one by one if there are more than this many for each row.
const DENSE: i128 = 6;

pub const DISTINCT: Form = Form { names: &["distinct"], takes_count: false, declare: declare_distinct };
pub const PERMUTATION: Form = Form { names: &["permutation"], takes_count: false, declare: declare_permutation };

pub struct Distinct<'a>(pub &'a [VarId]);

fn declare_distinct(spec: &mut Spec, call: Call) -> Result<Declaration, String> {
    let key = |&var: &VarId| spec.comparable(var);
    Ok(Declaration { rules: vec![Rule::Distinct(call.vars.iter().map(key).collect())], label_count: None })
}

fn declare_permutation(spec: &mut Spec, call: Call) -> Result<Declaration, String> {
    match *call.vars {
        [var] if spec.vars[var].kind == Kind::INTEGER && spec.is_in_every_row(var) => {
            let count = spec.scopes[spec.vars[var].scope].count.clone();
            Ok(Declaration { rules: vec![Rule::Distinct(vec![var])], label_count: Some(count) })
        }
        _ => Err("it takes one array of numbers".into()),
    }
}

impl Structure for Distinct<'_> {
    fn check(&self, checker: &Checker) -> Result<(), Violation> {
        let vars = self.0;
        let value = |var: &VarId, row: usize| checker.values.get(*var, row).unwrap_or(0);
        let key = |&row: &usize| match vars {
            [only] => [value(only, row), 0],
            [first, second] => [value(first, row), value(second, row)],
            _ => [identity(&vars.iter().flat_map(|var| value(var, row).to_le_bytes()).collect::<Vec<_>>()), 0],
        };
        checker.each_run(|_, run| {
            let rows = checker.rows_with(vars, run);
            let Some(row) = first_repeat(rows.iter().map(key)).map(|at| rows[at]) else { return Ok(()) };
            let shown: Vec<_> = vars.iter().map(|&var| checker.show(var, row)).collect();
            let place = checker.spec.vars[vars[0]].kind.source().unwrap_or(vars[0]);
            Err(Violation { places: vec![(place, row)], inside: 0, message: format!("{} again", shown.join(" and ")) })
        })
    }

    fn implied(&self, spec: &Spec, _: &Constraint, _: &Solver) -> Vec<Comparison> {
        Vec::from_iter(enough_values(spec, self.0))
    }

    /// Shuffles all the tuples in the variables' ranges, unless there are far more than the rows need.
    fn build(&self, request: &mut RunRequest) -> Result<Option<Pool>, Unbuildable> {
        let spec = request.spec;
        let is_in_any_order = |var: VarId| {
            let has_previous = spec.vars.iter().any(|other| other.kind == Kind::Previous(var));
            request.shape.order.is_none()
                && !has_previous
                && !is_paired(spec, var)
                && spec.vars[var].kind.source().is_none()
        };
        let ranges = self.0.iter().map(|&var| request.solver.domains[var].filter(|_| is_in_any_order(var)));
        let Some(ranges) = ranges.collect::<Option<Vec<_>>>() else { return Ok(None) };
        let tuples = ranges.iter().try_fold(1i128, |tuples, range| tuples.checked_mul(range.width() + 1));
        let Some(tuples) = tuples.filter(|&tuples| tuples <= DENSE * request.count as i128) else { return Ok(None) };
        let mut numbers: Vec<i128> = (0..tuples).collect();
        request.random.shuffle(&mut numbers);
        // A tuple is the digits of its number, with a base for each variable.
        let digits = |mut number: i128| {
            ranges.iter().map(move |range| {
                let digit = number % (range.width() + 1);
                number /= range.width() + 1;
                range.lo + digit
            })
        };
        Ok(Some(Pool::of_tuples(self.0, numbers.into_iter().flat_map(digits).collect())))
    }

    fn unique_vars(&self) -> Option<Vec<VarId>> {
        Some(self.0.to_vec())
    }

    fn cpp(&self, scope: ScopeId) -> String {
        format!("return are_distinct(tuples<{}>({scope}, {}));", self.0.len(), cpp::columns(self.0))
    }
}

/// The comparison that these variables have at least as many different tuples as their run has rows.
pub fn enough_values(spec: &Spec, vars: &[VarId]) -> Option<Comparison> {
    let bounds = vars.iter().map(|&var| bounds_in_run(spec, var).filter(|_| spec.is_in_every_row(var)));
    let bounds: Vec<_> = bounds.collect::<Option<_>>()?;
    let size = |[lo, hi]: &[Expr; 2]| Op::Sub.of(hi.clone(), lo.clone()).plus(1);
    let tuples = match (vars, &bounds[..]) {
        // Pairs from one range are the edges of a graph, which may lack loops or reversed edges.
        (&[from, to], [first, second]) if first == second => {
            let needs = Needs::of([from, to], spec.constraints.iter().filter(|other| other.guards.is_empty()));
            let partners = size(first).plus(if needs.no_loops { -1 } else { needs.no_reversals.into() });
            Op::Div.of(Op::Mul.of(size(first), partners), Expr::Const(1 + i128::from(needs.no_reversals)))
        }
        _ => bounds.iter().map(size).reduce(|product, size| Op::Mul.of(product, size))?,
    };
    Some(Relation::AtMost.of(spec.scopes[spec.vars[vars[0]].scope].count.clone(), tuples))
}

/// The lower and the upper bound that a variable has throughout a run, directly or through another name of its row.
fn bounds_in_run(spec: &Spec, var: VarId) -> Option<[Expr; 2]> {
    let scope = spec.vars[var].scope;
    let is_fixed =
        |limit: &Expr| spec.scope_of([limit]).is_ok_and(|own| own == ROOT || own != scope && spec.encloses(own, scope));
    // `side` is where the limit stands in an inequality: 0 for a lower bound, and 1 for an upper one.
    let bound = |side: usize, tightest: Op| {
        let limits_of = |bounded: VarId| {
            let unguarded = spec.constraints.iter().filter(|constraint| constraint.guards.is_empty());
            let comparisons = unguarded.filter_map(Constraint::comparison);
            let own = comparisons.filter(move |comparison| comparison.sides()[1 - side].as_var() == Some(bounded));
            own.filter_map(move |comparison| Some((comparison.sides()[side], comparison.relation.gap()?)))
        };
        let neighbours = limits_of(var).filter_map(|(limit, _)| limit.as_var());
        let in_row = [var].into_iter().chain(neighbours.filter(|&neighbour| spec.vars[neighbour].scope == scope));
        let fixed = in_row.flat_map(limits_of).filter(|(limit, _)| is_fixed(limit));
        let mut limits = Vec::from_iter(fixed.map(|(limit, gap)| limit.clone().plus([gap, -gap][side])));
        limits.sort();
        limits.dedup();
        limits.into_iter().reduce(|a, b| tightest.of(a, b))
    };
    Some([bound(0, Op::Max)?, bound(1, Op::Min)?])
}

/// Keeps a permutation: the values that remain are replaced by their ranks.
pub fn rank(removal: &Removal) -> Option<Renumbering> {
    let Removal { spec, values, labels, size, row, .. } = *removal;
    let var = spec.constraints.iter().find_map(|constraint| {
        let Rule::Distinct(vars) = &constraint.rule else { return None };
        let scope = &spec.scopes[constraint.scope];
        let is_counted = scope.count == Expr::Var(size) && scope.parent == spec.vars[size].scope;
        (is_counted && labels.of(size).contains(&vars[0])).then_some(vars[0])
    })?;
    let rows = values.run(spec.vars[var].scope, row)?.skip(removal.items.start).take(removal.items.len());
    Some(Renumbering::without(size, rows.filter_map(|row| values.get(var, row))))
}
