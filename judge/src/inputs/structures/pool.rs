//! Values that a structure chooses for a whole run at once, and that the generator then takes row by row.

use crate::inputs::choice::{Random, Shape};
use crate::inputs::solver::Solver;
use crate::inputs::spec::{Constraint, Spec, VarId};
use std::collections::VecDeque;

/// A run that is about to be drawn.
pub struct RunRequest<'a> {
    pub spec: &'a Spec,
    pub solver: &'a Solver<'a>,
    /// All the rules that are about this run as a whole.
    pub rules: &'a [&'a Constraint],
    pub count: usize,
    pub shape: Shape,
    /// How far from zero the chooser would like numbers to be at most.
    pub reach: Option<i128>,
    pub random: &'a mut Random,
}

/// No run with this many rows has the structure.
pub struct Unbuildable;

pub struct Pool {
    pub vars: Vec<VarId>,
    /// The values of each tuple in turn.
    queue: VecDeque<i128>,
    /// The tuples are edges, which may be written in either direction.
    can_turn: bool,
    /// The first edge has been turned round.
    is_turned: bool,
    /// The tuples have the structure only in this order.
    is_ordered: bool,
}

impl Pool {
    pub fn of_tuples(vars: &[VarId], queue: VecDeque<i128>) -> Self {
        Self { vars: vars.to_vec(), queue, can_turn: false, is_turned: false, is_ordered: false }
    }

    pub fn in_order(vars: &[VarId], queue: VecDeque<i128>) -> Self {
        Self { is_ordered: true, ..Self::of_tuples(vars, queue) }
    }

    pub fn of_edges(ends: [VarId; 2], queue: VecDeque<i128>) -> Self {
        Self { can_turn: true, ..Self::of_tuples(&ends, queue) }
    }

    /// The value that the pool gives `var` in the next row.
    pub fn next(&self, var: VarId) -> Option<i128> {
        self.queue.get(self.vars.iter().position(|&own| own == var)?).copied()
    }

    pub fn len(&self) -> usize {
        self.queue.len() / self.vars.len()
    }

    pub fn advance(&mut self) {
        self.queue.drain(..self.vars.len().min(self.queue.len()));
        self.is_turned = false;
    }

    /// After a row has failed, turns its edge round, or keeps its tuple for a later row.
    pub fn postpone(&mut self) {
        if self.can_turn && self.len() > 0 {
            self.queue.swap(0, 1);
            self.is_turned = !self.is_turned;
        }
        if !self.is_turned && !self.is_ordered {
            self.queue.rotate_left(self.vars.len().min(self.queue.len()));
        }
    }
}
