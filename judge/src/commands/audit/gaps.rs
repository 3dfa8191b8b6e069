//! Looks for inputs that break the mutants which passed the data.

use super::cover;
use super::original::Baseline;
use super::pool::Pool;
use crate::commands::search::{Search, SearchError, input_of};
use crate::exec::compile::Program;
use crate::inputs::Budget;
use crate::model::{CaseResult, Mutation, TestCase, Verdict};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// How long one surviving mutant is tested before moving on to the next.
const TURN_TIME: Duration = Duration::from_millis(150);
/// How many smaller inputs from the pool are tried as replacements for one that broke a mutant.
const MAX_ALTERNATIVES: usize = 64;
/// The pool is grown to this size in advance, so that it has such replacements.
const MIN_POOL_SIZE: usize = 256;

pub struct Survivor {
    pub mutation: Mutation,
    pub proof: Option<Proof>,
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

impl Survivor {
    pub fn new(mutation: Mutation, program: Arc<Program>, baseline: Arc<Baseline>) -> Self {
        Self { mutation, proof: None, program, baseline, seen: [0, 0], spent: Duration::ZERO }
    }

    pub fn tried(&self) -> usize {
        self.seen.iter().sum()
    }

    fn awaits_shrinking(&self) -> bool {
        self.proof.as_ref().is_some_and(|proof| proof.witness.is_none())
    }
}

pub struct GapSearch<'a> {
    pub survivors: Vec<Survivor>,
    pub pool: Pool<'a>,
    /// For each program, the smallest valid input that it fails with no mutation.
    pub disputes: Mutex<BTreeMap<String, (TestCase, CaseResult)>>,
    /// How the checker or the interactor first failed on a survivor's output.
    pub checker_failure: OnceLock<String>,
    search: &'a Search<'a>,
    /// Shrunk cases that have broken a mutant. Every survivor tries them first.
    witnesses: Vec<TestCase>,
}

impl<'a> GapSearch<'a> {
    pub fn new(search: &'a Search<'a>, pool: Pool<'a>) -> Self {
        Self {
            survivors: Vec::new(),
            pool,
            disputes: Mutex::default(),
            checker_failure: OnceLock::new(),
            search,
            witnesses: Vec::new(),
        }
    }

    /// The survivors that were tried on fewer than `enough` inputs and have untried ones, sorted by time spent.
    fn open(&self, enough: usize) -> Vec<usize> {
        let has_tried_all = |it: &Survivor| it.seen == [self.witnesses.len(), self.pool.cases.len()];
        let is_open =
            |it: &Survivor| it.proof.is_none() && it.tried() < enough && (self.pool.can_grow() || !has_tried_all(it));
        let mut open: Vec<usize> = (0..self.survivors.len()).filter(|&at| is_open(&self.survivors[at])).collect();
        open.sort_by_key(|&at| self.survivors[at].spent);
        open
    }

    pub fn is_over(&self) -> bool {
        self.open(usize::MAX).is_empty()
    }

    pub fn gaps(&self) -> usize {
        self.survivors.iter().filter(|survivor| survivor.proof.is_some()).count()
    }

    /// Gives the survivors equal shares of the time, until each was tried on `enough` inputs.
    pub fn search(&mut self, enough: usize, until: Instant) -> Result<(), SearchError> {
        let fill_until = Instant::now() + (until - Instant::now()) / 4;
        while Instant::now() < until {
            let mut next = self.open(enough);
            next.truncate(8 * self.search.engine.jobs());
            let Some(&least_tried) = next.first() else { break };
            if self.survivors[least_tried].seen[1] == self.pool.cases.len() && self.pool.can_grow() {
                let started = Instant::now();
                self.pool.grow(until)?;
                self.survivors[least_tried].spent += started.elapsed();
            }
            while self.pool.cases.len() < MIN_POOL_SIZE && self.pool.can_grow() && Instant::now() < fill_until {
                self.pool.grow(until)?;
            }
            let turns = self.search.each(&next, until, |&at| self.turn(&self.survivors[at]))?;
            for (at, (seen, spent, proof)) in next.into_iter().zip(turns).filter_map(|(at, turn)| Some((at, turn?))) {
                let survivor = &mut self.survivors[at];
                (survivor.seen, survivor.spent, survivor.proof) = (seen, survivor.spent + spent, proof);
            }
        }
        Ok(())
    }

    fn turn(&self, survivor: &Survivor) -> Result<([usize; 2], Duration, Option<Proof>), SearchError> {
        let (started, mut seen, mut proof) = (Instant::now(), survivor.seen, None);
        while proof.is_none() && started.elapsed() < TURN_TIME {
            let (case, witness) = match (self.witnesses.get(seen[0]), self.pool.cases.get(seen[1])) {
                (Some(case), _) => (case, Some(seen[0])),
                (None, Some(case)) => (case, None),
                (None, None) => break,
            };
            seen[usize::from(witness.is_none())] += 1;
            proof = self.try_case(survivor, case, witness)?;
        }
        Ok((seen, started.elapsed(), proof))
    }

    fn judge_quickly(&self, survivor: &Survivor, case: &TestCase) -> Result<Verdict, SearchError> {
        let time = survivor.baseline.timeout(self.search.limits.time, input_of(case).len());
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
        let is_its_fault = |verdict: Verdict| verdict.is_failure() && verdict != Verdict::JudgeError;
        if !is_its_fault(self.judge_quickly(survivor, case)?) {
            return Ok(None);
        }
        let control = self.search.judge(&survivor.baseline.program, case)?;
        if control.verdict != Verdict::Accepted {
            let (mut disputes, program) = (self.disputes.lock().unwrap(), &survivor.mutation.program);
            let is_smallest = disputes.get(program).is_none_or(|(old, _)| input_of(case).len() < input_of(old).len());
            if is_smallest && is_its_fault(control.verdict) {
                disputes.insert(program.clone(), (case.clone(), control));
            }
            return Ok(None);
        }
        let result = self.search.judge(&survivor.program, case)?;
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
            self.pool.add_seed(&case);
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
        let unseen = self.pool.cases.iter().skip(survivor.seen[1]);
        let mut alternatives: Vec<_> =
            unseen.filter(|case| input_of(case).len() <= half).take(MAX_ALTERNATIVES).collect();
        alternatives.sort_by_key(|case| input_of(case).len());
        let alternative = self.search.first(&alternatives, budget.deadline, |case| recurs(case))?;
        let mut smaller = alternative.map(|(at, ())| alternatives[at].clone());
        if self.search.has_validator() {
            let (edited, _) = self.search.shrink(smaller.as_ref().unwrap_or(&proof.case), budget, recurs)?;
            smaller = edited.map(|(case, ())| case).or(smaller);
        }
        smaller.map_or(Ok(None), |case| self.try_case(survivor, &case, None))
    }

    /// Reassigns proofs so that fewer witnesses are needed, until the deadline.
    pub fn cover(&mut self, deadline: Instant) -> Result<(), SearchError> {
        let witness_of = |(at, survivor): (usize, &Survivor)| Some((at, survivor.proof.as_ref()?.witness?));
        let (proven, mut assigned): (Vec<_>, Vec<_>) = self.survivors.iter().enumerate().filter_map(witness_of).unzip();
        let sizes: Vec<usize> = self.witnesses.iter().map(|case| input_of(case).len()).collect();
        let mut proofs = BTreeMap::new();
        cover::reassign(&mut assigned, &sizes, |mutant, cases| {
            let try_case = |&at: &usize| self.try_case(&self.survivors[proven[mutant]], &self.witnesses[at], Some(at));
            let Some((at, proof)) = self.search.first(cases, deadline, try_case)? else {
                return Ok::<_, SearchError>(None);
            };
            proofs.insert((mutant, cases[at]), proof);
            Ok(Some(cases[at]))
        })?;
        for (mutant, witness) in assigned.into_iter().enumerate() {
            if let Some(proof) = proofs.remove(&(mutant, witness)) {
                self.survivors[proven[mutant]].proof = Some(proof);
            }
        }
        Ok(())
    }
}
