//! Values that are chosen for a whole run at once: the edges of a graph, and distinct values that nearly fill their range.

use super::edges::edges;
use super::implied::needs;
use super::random::Random;
use super::shape::Shape;
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Constraint, Kind, Rule, Spec, VarId};
use std::collections::VecDeque;

/// Distinct values are drawn one by one if there are more than this many for each row.
const DENSE: i128 = 6;

pub struct Pool {
    pub vars: Vec<VarId>,
    /// The values of each tuple in turn.
    queue: VecDeque<i128>,
    is_graph: bool,
    /// The first edge has been turned round.
    is_turned: bool,
}

impl Pool {
    /// The pools for a run of `count` rows. The error is a rule that no graph of this size can meet.
    pub fn all<'a>(
        (spec, solver): (&Spec, &Solver<'a>),
        rules: &[&'a Constraint],
        count: usize,
        shape: Shape,
        random: &mut Random,
    ) -> Result<Vec<Self>, &'a Constraint> {
        let mut pools: Vec<Self> = Vec::new();
        let (graphs, others): (Vec<&Constraint>, Vec<_>) =
            rules.iter().partition(|it| matches!(it.rule, Rule::Graph(_)));
        for constraint in graphs.into_iter().chain(others) {
            let is_free = |vars: &[VarId]| !pools.iter().any(|pool| pool.vars.iter().any(|var| vars.contains(var)));
            let (vars, queue) = match &constraint.rule {
                Rule::Graph(graph) if is_free(&graph.ends) => {
                    let comparisons = solver.constraints_on(graph.ends[0]).filter(|it| solver.guards_hold(it));
                    let needs = needs(graph.ends, rules.iter().copied().chain(comparisons));
                    let vertices = solver.range(&graph.vertices).map_or(0, |it| it.lo.clamp(0, i64::MAX.into()));
                    let edges = edges(vertices as usize, count, needs, shape, random).ok_or(constraint)?;
                    (graph.ends.to_vec(), edges.into_iter().flatten().map(|end| end as i128 + graph.first).collect())
                }
                Rule::Distinct(vars) if is_free(vars) && shape.order.is_none() => {
                    let Some(tuples) = all_tuples(spec, solver, vars, count, random) else { continue };
                    (vars.clone(), tuples)
                }
                _ => continue,
            };
            pools.push(Self { vars, queue, is_graph: matches!(constraint.rule, Rule::Graph(_)), is_turned: false });
        }
        Ok(pools)
    }

    /// The value that the pool gives `var` in the next row.
    pub fn next(&self, var: VarId) -> Option<i128> {
        self.queue.get(self.vars.iter().position(|&it| it == var)?).copied()
    }

    pub fn len(&self) -> usize {
        self.queue.len() / self.vars.len()
    }

    pub fn advance(&mut self) {
        self.queue.drain(..self.vars.len().min(self.queue.len()));
        self.is_turned = false;
    }

    /// After a row failed: turns an edge round, or keeps the tuple for a later row.
    pub fn postpone(&mut self) {
        if self.is_graph && self.len() > 0 {
            self.queue.swap(0, 1);
            self.is_turned = !self.is_turned;
        }
        if !self.is_turned {
            self.queue.rotate_left(self.vars.len().min(self.queue.len()));
        }
    }
}

/// All tuples in the variables' ranges, shuffled. `None` if there are far more than the rows need.
fn all_tuples(
    spec: &Spec,
    solver: &Solver,
    vars: &[VarId],
    count: usize,
    random: &mut Random,
) -> Option<VecDeque<i128>> {
    let is_ordered = |var: VarId| spec.vars.iter().any(|it| it.kind == Kind::Previous(var));
    let range =
        |&var: &VarId| solver.domains[var].filter(|_| spec.vars[var].kind.source().is_none() && !is_ordered(var));
    let ranges: Vec<_> = vars.iter().map(range).collect::<Option<_>>()?;
    let size = ranges.iter().try_fold(1i128, |size, range| size.checked_mul(range.width() + 1))?;
    let mut numbers: Vec<i128> = (0..Some(size).filter(|&size| size <= DENSE * count as i128)?).collect();
    random.shuffle(&mut numbers);
    let tuple = |number: i128| {
        ranges.iter().scan(number, |rest, range| {
            let value = range.lo + *rest % (range.width() + 1);
            *rest /= range.width() + 1;
            Some(value)
        })
    };
    Some(numbers.into_iter().flat_map(tuple).collect())
}
