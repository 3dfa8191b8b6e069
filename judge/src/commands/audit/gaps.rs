//! Looks for inputs that break the mutants which passed the data.

use super::disputes::Disputes;
use super::original::{Baseline, Original};
use super::pool::Pool;
use crate::commands::search::{AnswerKind, Format, SMALL, Search, SearchError, TimeBudget, input_of};
use crate::exec::compile::Program;
use crate::inputs::Budget;
use crate::model::{CaseResult, Limits, Mutation, Problem, TestCase, Verdict};
use crate::mutation::Change;
use std::collections::HashSet;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// How long one surviving mutant is tested before moving on to the next.
const TURN_TIME: Duration = Duration::from_millis(150);
/// How many smaller inputs from the pool are tried as replacements for one that broke a mutant.
const MAX_ALTERNATIVES: usize = 64;
/// While other mutants are waiting, a survivor is tried on only this many inputs, and for this long. Most that pass
/// them are correct.
const FIRST_ROUND: (usize, Duration) = (120, Duration::from_millis(400));
/// The pool is grown to this size in advance, so that it has such replacements.
const MIN_POOL_SIZE: usize = 256;

pub struct Survivor<'a> {
    pub mutation: Mutation,
    pub proof: Option<Proof>,
    original: &'a Original<'a>,
    change: &'a Change,
    program: Arc<Program>,
    baseline: Arc<Baseline>,
    /// How many witnesses, and how many pool inputs, it was tried on.
    seen: [usize; 2],
    spent: Duration,
}

/// A case that the mutant fails under the problem's limits, and that its original passes.
pub struct Proof {
    pub case: TestCase,
    pub result: CaseResult,
    /// The case's index in `witnesses`, once it has been added there.
    witness: Option<usize>,
}

impl<'a> Survivor<'a> {
    pub fn new(
        problem: &Problem,
        original: &'a Original<'a>,
        change: &'a Change,
        program: Arc<Program>,
        baseline: Arc<Baseline>,
    ) -> Self {
        let mutation = original.describe(problem, change);
        Self { mutation, proof: None, original, change, program, baseline, seen: [0, 0], spent: Duration::ZERO }
    }

    pub fn tried(&self) -> usize {
        self.seen.iter().sum()
    }

    fn awaits_shrinking(&self) -> bool {
        self.proof.as_ref().is_some_and(|proof| proof.witness.is_none())
    }
}

pub struct GapSearch<'a> {
    pub survivors: Vec<Survivor<'a>>,
    pub pool: Pool<'a>,
    disputes: &'a Disputes<'a>,
    /// How the checker or the interactor first failed on a survivor's output.
    pub checker_failure: OnceLock<String>,
    search: &'a Search<'a>,
    format: &'a Format<'a>,
    /// Shrunk cases that have broken a mutant. Every survivor tries them first.
    witnesses: Vec<TestCase>,
}

impl<'a> GapSearch<'a> {
    pub fn new(search: &'a Search<'a>, format: &'a Format<'a>, pool: Pool<'a>, disputes: &'a Disputes<'a>) -> Self {
        Self {
            survivors: Vec::new(),
            pool,
            disputes,
            format,
            checker_failure: OnceLock::new(),
            search,
            witnesses: Vec::new(),
        }
    }

    /// The survivors that have untried inputs, sorted by time spent.
    fn open(&self, is_first_round: bool) -> Vec<usize> {
        let has_tried_all = |it: &Survivor| it.seen == [self.witnesses.len(), self.pool.cases.len()];
        let has_had_enough =
            |it: &Survivor| is_first_round && (it.tried() >= FIRST_ROUND.0 || it.spent >= FIRST_ROUND.1);
        let is_open =
            |it: &Survivor| it.proof.is_none() && !has_had_enough(it) && (self.pool.can_grow() || !has_tried_all(it));
        let mut open: Vec<usize> = (0..self.survivors.len()).filter(|&at| is_open(&self.survivors[at])).collect();
        open.sort_by_key(|&at| self.survivors[at].spent);
        open
    }

    pub fn is_over(&self) -> bool {
        self.open(false).is_empty()
    }

    pub fn gaps(&self) -> usize {
        self.survivors.iter().filter(|survivor| survivor.proof.is_some()).count()
    }

    /// Gives the survivors equal shares of the time.
    pub fn search(&mut self, is_first_round: bool, until: Instant) -> Result<(), SearchError> {
        let fill_until = until.min(Instant::now() + 4 * TURN_TIME);
        while Instant::now() < until {
            let mut next = self.open(is_first_round);
            next.truncate(8 * self.search.engine.jobs());
            let Some(&least_tried) = next.first() else { break };
            if self.survivors[least_tried].seen[1] == self.pool.cases.len() && self.pool.can_grow() {
                self.pool.grow(until)?;
            }
            self.fill_pool(fill_until)?;
            let turns = self.search.each(&next, until, |&at| self.turn(&self.survivors[at]))?;
            for (at, (seen, spent, proof)) in next.into_iter().zip(turns).filter_map(|(at, turn)| Some((at, turn?))) {
                let survivor = &mut self.survivors[at];
                (survivor.seen, survivor.spent, survivor.proof) = (seen, survivor.spent + spent, proof);
            }
        }
        Ok(())
    }

    pub fn fill_pool(&mut self, until: Instant) -> Result<(), SearchError> {
        while self.pool.cases.len() < MIN_POOL_SIZE && self.pool.can_grow() && Instant::now() < until {
            self.pool.grow(until)?;
        }
        Ok(())
    }

    fn turn(&self, survivor: &Survivor) -> Result<([usize; 2], Duration, Option<Proof>), SearchError> {
        let (started, mut seen, mut proof) = (Instant::now(), survivor.seen, None);
        while proof.is_none() && started.elapsed() < TURN_TIME {
            let (case, witness) = match (self.witnesses.get(seen[0]), self.pool.cases.get(seen[1])) {
                (Some(case), _) => (case, Some(seen[0])),
                (None, Some(new)) => (&new.case, None),
                (None, None) => break,
            };
            seen[usize::from(witness.is_none())] += 1;
            proof = self.try_case(survivor, case, witness)?;
        }
        Ok((seen, started.elapsed(), proof))
    }

    fn judge_quickly(&self, survivor: &Survivor, case: &TestCase) -> Result<Verdict, SearchError> {
        let time =
            survivor.baseline.timeout(self.search.limits_of(&survivor.baseline.program).time, input_of(case).len());
        let result = self.search.judge_quickly(&survivor.program, case, time)?;
        if result.verdict == Verdict::JudgeError {
            self.checker_failure.get_or_init(|| format!("on a new input: {}", result.message));
        }
        Ok(result.verdict)
    }

    /// Only this function creates proofs. The mutant must fail twice, the second time under the real limits.
    fn try_case(
        &self,
        survivor: &Survivor,
        case: &TestCase,
        witness: Option<usize>,
    ) -> Result<Option<Proof>, SearchError> {
        if !self.kills(survivor, case)? {
            return Ok(None);
        }
        let control = self.search.judge(&survivor.baseline.program, case)?;
        if control.verdict != Verdict::Accepted {
            self.disputes.record(&survivor.mutation.program, case, control);
            return Ok(None);
        }
        let mut result = self.search.judge(&survivor.program, case)?;
        // In a shared build, the switches may be what took it over a limit, or overflowed its stack.
        if result.verdict != Verdict::WrongAnswer
            && is_its_fault(result.verdict)
            && !is_light(&control, case, self.search.limits_of(&survivor.program))
        {
            let Ok(alone) = survivor.original.build_alone(survivor.change, self.search)? else { return Ok(None) };
            result = self.search.judge(&alone, case)?;
        }
        Ok(is_its_fault(result.verdict).then(|| Proof { case: case.clone(), result, witness }))
    }

    /// Turns the new proofs into witnesses, spending at most `each` on one. Other mutants reuse a witness if they can.
    pub fn shrink(&mut self, each: Duration, deadline: Instant) -> Result<(), SearchError> {
        loop {
            let mut waiting: Vec<usize> =
                (0..self.survivors.len()).filter(|&at| self.survivors[at].awaits_shrinking()).collect();
            // Shrinking is slow for a mutant that times out, so such a mutant first tries the other mutants' witnesses.
            waiting.sort_by_key(|&at| {
                let proof = self.survivors[at].proof.as_ref();
                proof.map(|proof| (proof.result.verdict == Verdict::TimeLimit, input_of(&proof.case).len()))
            });
            let Some((&first, others)) = waiting.split_first() else { return Ok(()) };
            let Some(found) = self.survivors[first].proof.take() else { return Ok(()) };
            let witness = Some(self.witnesses.len());
            let budget = Budget { deadline: deadline.min(Instant::now() + each), lowering_time: each / 6 };
            let shrunk = self.shrunk(&self.survivors[first], &found, budget);
            let proof = self.survivors[first].proof.insert(Proof { witness, ..found });
            if let Some(shrunk) = shrunk? {
                *proof = Proof { witness, ..shrunk };
            }
            let case = proof.case.clone();
            self.pool.generator.add_parent(AnswerKind::default(), input_of(&case));
            self.witnesses.push(case.clone());
            let proofs =
                self.search.each(others, deadline, |&at| self.try_case(&self.survivors[at], &case, witness))?;
            for (&at, proof) in others.iter().zip(proofs) {
                let old = &mut self.survivors[at].proof;
                match (proof.flatten(), old.as_mut()) {
                    (Some(proof), _) => *old = Some(proof),
                    (None, Some(old)) if old.case.input == case.input => old.witness = witness,
                    _ => {}
                }
            }
        }
    }

    fn shrunk(&self, survivor: &Survivor, proof: &Proof, budget: Budget) -> Result<Option<Proof>, SearchError> {
        let recurs = |case: &TestCase| Ok((self.judge_quickly(survivor, case)? == proof.result.verdict).then_some(()));
        // If edits can hardly shrink this format, a smaller input from the pool helps most.
        let half = input_of(&proof.case).len() / 2;
        let unseen = self.pool.cases.iter().skip(survivor.seen[1]).map(|it| &it.case);
        let mut alternatives: Vec<_> =
            unseen.filter(|case| input_of(case).len() <= half).take(MAX_ALTERNATIVES).collect();
        alternatives.sort_by_key(|case| input_of(case).len());
        let alternative = self.search.first(&alternatives, budget.deadline, |case| recurs(case))?;
        let mut smaller = alternative.map(|(at, ())| alternatives[at].clone());
        let input = input_of(smaller.as_ref().unwrap_or(&proof.case));
        if let Some(guide) = self.format.guide(Some(input)) {
            let (edited, _) = self.search.shrink(input, &guide, budget, |input| {
                let (case, unsolved) = self.search.solve(input, TimeBudget::Short)?;
                Ok(if unsolved.is_none() { recurs(&case)?.map(|()| case) } else { None })
            })?;
            smaller = edited.or(smaller);
        }
        smaller.map_or(Ok(None), |case| self.try_case(survivor, &case, None))
    }

    /// The cases that close the gaps.
    pub fn gap_cases(&self) -> Vec<&TestCase> {
        let mut cases: Vec<_> = self.survivors.iter().filter_map(|it| Some(&it.proof.as_ref()?.case)).collect();
        cases.sort_by_key(|case| input_of(case));
        cases.dedup_by_key(|case| input_of(case));
        cases
    }

    /// Up to `most` mutants with proven gaps that are quick to run, and if possible have different cases.
    pub fn panel(&self, most: usize) -> Vec<&Survivor<'a>> {
        let is_quick =
            |it: &&Survivor| it.proof.as_ref().is_some_and(|proof| proof.result.verdict != Verdict::TimeLimit);
        let mut proven: Vec<_> = self.survivors.iter().filter(is_quick).collect();
        proven.sort_by_key(|it| it.proof.as_ref().map(|proof| proof.result.cpu()));
        let mut witnesses = HashSet::new();
        let (first, later): (Vec<_>, Vec<_>) =
            proven.into_iter().partition(|it| witnesses.insert(it.proof.as_ref().map(|proof| proof.witness)));
        first.into_iter().chain(later).take(most).collect()
    }

    /// Whether a mutant fails a case in one quick run.
    pub fn kills(&self, survivor: &Survivor, case: &TestCase) -> Result<bool, SearchError> {
        Ok(is_its_fault(self.judge_quickly(survivor, case)?))
    }
}

fn is_its_fault(verdict: Verdict) -> bool {
    verdict.is_failure() && verdict != Verdict::JudgeError
}

/// Whether the original needed so little for a case that no switch could matter.
fn is_light(control: &CaseResult, case: &TestCase, limits: Limits) -> bool {
    input_of(case).len() <= SMALL && control.cpu() * 8 < limits.time && control.memory_kib * 1024 * 4 < limits.memory
}
