//! The goal of `audit`'s search: a pool of legal new cases with their answers, on which the survivors are then tried.

use super::disputes::Disputes;
use crate::inputs::Boundary;
use crate::search::{
    AnswerKind, Behaviour, Explorer, Goal, InputSource, InputSpace, NewCase, Proposal, Score, SearchError, Solved,
    Sources,
};
use std::time::Instant;

const MAX_CASES: usize = 5000;
const MAX_BYTES: usize = 512 << 20;
/// The pool is filled to this size in any event, so that there is a choice of small and of further cases.
const MIN_CASES: usize = 256;
/// How many steps for each job it grows by at a time.
const STEPS_PER_JOB: u64 = 16;
/// Between the small and the large boundary inputs, the accepted submissions are compared in so many ordinary steps.
const COMPARED_STEPS: u64 = 32;

pub struct PooledCase {
    pub case: NewCase,
    /// The generator's command, or the kind of input.
    pub origin: String,
    pub is_boundary: bool,
    /// It reaches a bound that the data does not.
    pub reaches_missing_bound: bool,
}

impl PooledCase {
    pub fn new(proposal: &Proposal, case: NewCase) -> Self {
        let boundary = if let InputSource::Boundary(boundary) = proposal.source { Some(boundary) } else { None };
        Self {
            case,
            origin: proposal.origin.clone(),
            is_boundary: boundary.is_some(),
            reaches_missing_bound: boundary.is_some_and(|boundary| boundary.is_missing),
        }
    }
}

pub struct Pool<'a> {
    pub explorer: Explorer<'a>,
    sources: &'a Sources<'a>,
    disputes: &'a Disputes<'a>,
    goal: PoolGoal<'a>,
    /// How many boundary inputs the accepted submissions were not compared on, because time ran out.
    pub late_boundaries: usize,
}

struct PoolGoal<'a> {
    space: &'a InputSpace<'a>,
    cases: Vec<PooledCase>,
    /// How many cases have been seen, with or without an answer, and the size of those that were kept.
    seen: usize,
    bytes: usize,
    last_step: u64,
}

impl<'a> Pool<'a> {
    pub fn new(explorer: Explorer<'a>, sources: &'a Sources<'a>, disputes: &'a Disputes<'a>) -> Self {
        let goal = PoolGoal { space: sources.space, cases: Vec::new(), seen: 0, bytes: 0, last_step: 0 };
        Self { explorer, sources, disputes, goal, late_boundaries: 0 }
    }

    pub fn cases(&self) -> &[PooledCase] {
        &self.goal.cases
    }

    pub fn can_grow(&self) -> bool {
        self.goal.seen < MAX_CASES && self.goal.bytes < MAX_BYTES && !self.explorer.is_exhausted()
    }

    /// Adds the boundary inputs and a few others, and compares the accepted submissions on each. The large ones come
    /// last, since they may take all the time there is.
    pub fn start(&mut self, boundaries: &'a [Boundary], deadline: Instant) -> Result<(), SearchError> {
        for (is_large, other_steps) in [(false, COMPARED_STEPS), (true, 0)] {
            for boundary in boundaries.iter().filter(|boundary| boundary.is_large == is_large) {
                self.explorer.offer(InputSource::Boundary(boundary));
            }
            self.take_steps(self.explorer.offers_left() as u64 + other_steps, true, deadline)?;
        }
        self.late_boundaries = self.explorer.withdraw_offers();
        Ok(())
    }

    pub fn grow(&mut self, deadline: Instant) -> Result<(), SearchError> {
        let old_length = self.goal.cases.len();
        self.take_steps(STEPS_PER_JOB * self.sources.jury.engine.jobs() as u64, false, deadline)?;
        // The survivors meet the cases in order, and a small proof needs less shrinking.
        self.goal.cases[old_length..].sort_by_key(|pooled| pooled.case.input.len());
        Ok(())
    }

    /// Grows the pool to its least size.
    pub fn fill(&mut self, deadline: Instant) -> Result<(), SearchError> {
        while self.cases().len() < MIN_CASES && self.can_grow() && Instant::now() < deadline {
            self.grow(deadline)?;
        }
        Ok(())
    }

    fn take_steps(&mut self, count: u64, compares: bool, deadline: Instant) -> Result<(), SearchError> {
        let Self { sources, disputes, .. } = *self;
        self.goal.last_step = self.explorer.next_step() + count - 1;
        self.explorer.run(&mut self.goal, deadline, |proposal, case| {
            let solved = sources.jury.solve_or_blame(case, proposal.source.patience(), &proposal.origin)?;
            if disputes.note_trusted(&solved, sources.space) && compares {
                disputes.compare(&solved.case)?;
            }
            Ok(solved)
        })
    }
}

impl<'a> Goal<'a> for PoolGoal<'a> {
    type Observation = Solved;

    fn score(&mut self, proposal: &Proposal<'a>, Solved { case, cpu, .. }: Solved) -> Score {
        self.seen += 1;
        let Some(answer) = &case.answer else { return Score { behaviour: None, cpu, times: Vec::new() } };
        let behaviour = Behaviour::Answer(AnswerKind::of(answer, &self.space.hints));
        self.bytes += case.input.len() + answer.len();
        self.cases.push(PooledCase::new(proposal, case));
        Score { behaviour: Some(behaviour), cpu, times: Vec::new() }
    }

    fn wants(&self, proposal: &Proposal<'a>) -> bool {
        !proposal.departure.is_beyond_draft
    }

    fn ends_before(&self, step: u64) -> bool {
        step > self.last_step
    }

    fn status(&self) -> Option<String> {
        None
    }
}
