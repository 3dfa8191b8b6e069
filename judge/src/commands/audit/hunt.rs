//! Looks for inputs that break the mutants which passed the data.

use super::cover;
use super::original::Baseline;
use super::pool::Pool;
use crate::commands::search::{Error, Search, input_of};
use crate::exec::compile::Program;
use crate::inputs::Budget;
use crate::model::{CaseResult, Mutation, TestCase, Verdict};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

/// How long one survivor is tried before the next has its turn.
const TURN: Duration = Duration::from_millis(150);
/// How many smaller inputs of the pool are tried in place of one that broke a mutant.
const RIVALS: usize = 64;
/// The pool is grown to this size ahead of need, so that there are such inputs.
const STOCK: usize = 256;

pub struct Survivor {
    pub mutation: Mutation,
    pub proof: Option<Proof>,
    program: Arc<Program>,
    baseline: Arc<Baseline>,
    /// How many of the witnesses, and of the pool, it has been through.
    seen: [usize; 2],
    spent: Duration,
}

/// A case that the mutant fails under the problem's limits, and that its original passes.
pub struct Proof {
    pub case: TestCase,
    pub result: CaseResult,
    /// The case's place among the witnesses, once it is one.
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

pub struct Hunt<'a> {
    pub survivors: Vec<Survivor>,
    pub pool: Pool<'a>,
    /// By program, the smallest valid input that it fails with no mutation.
    pub disputes: Mutex<BTreeMap<String, (TestCase, CaseResult)>>,
    /// How the checker or the interactor first failed on a survivor's output.
    pub unruled: OnceLock<String>,
    search: &'a Search<'a>,
    /// Shrunk cases that have broken a mutant. Every survivor tries them first.
    witnesses: Vec<TestCase>,
}

impl<'a> Hunt<'a> {
    pub fn new(search: &'a Search<'a>, pool: Pool<'a>) -> Self {
        Self {
            survivors: Vec::new(),
            pool,
            disputes: Mutex::default(),
            unruled: OnceLock::new(),
            search,
            witnesses: Vec::new(),
        }
    }

    /// The survivors that have met fewer than `enough` inputs and have some left, the least served first.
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

    /// Gives the survivors equal shares of the time, until each has met `enough` inputs.
    pub fn search(&mut self, enough: usize, until: Instant) -> Result<(), Error> {
        let stocked_by = Instant::now() + (until - Instant::now()) / 4;
        while Instant::now() < until {
            let mut due = self.open(enough);
            due.truncate(8 * self.search.engine.jobs());
            let Some(&neediest) = due.first() else { break };
            if self.survivors[neediest].seen[1] == self.pool.cases.len() && self.pool.can_grow() {
                let started = Instant::now();
                self.pool.grow(until)?;
                self.survivors[neediest].spent += started.elapsed();
            }
            while self.pool.cases.len() < STOCK && self.pool.can_grow() && Instant::now() < stocked_by {
                self.pool.grow(until)?;
            }
            let turns = self.search.each(&due, until, |&at| self.turn(&self.survivors[at]))?;
            for (at, (seen, spent, proof)) in due.into_iter().zip(turns).filter_map(|(at, turn)| Some((at, turn?))) {
                let survivor = &mut self.survivors[at];
                (survivor.seen, survivor.spent, survivor.proof) = (seen, survivor.spent + spent, proof);
            }
        }
        Ok(())
    }

    fn turn(&self, survivor: &Survivor) -> Result<([usize; 2], Duration, Option<Proof>), Error> {
        let (started, mut seen, mut proof) = (Instant::now(), survivor.seen, None);
        while proof.is_none() && started.elapsed() < TURN {
            let (case, witness) = match (self.witnesses.get(seen[0]), self.pool.cases.get(seen[1])) {
                (Some(case), _) => (case, Some(seen[0])),
                (None, Some(case)) => (case, None),
                (None, None) => break,
            };
            seen[usize::from(witness.is_none())] += 1;
            proof = self.attempt(survivor, case, witness)?;
        }
        Ok((seen, started.elapsed(), proof))
    }

    fn sift(&self, survivor: &Survivor, case: &TestCase) -> Result<Verdict, Error> {
        let time = survivor.baseline.patience(self.search.problem, input_of(case).len());
        let result = self.search.sift(&survivor.program, case, time)?;
        if result.verdict == Verdict::JudgeError {
            self.unruled.get_or_init(|| format!("on a new input: {}", result.message));
        }
        Ok(result.verdict)
    }

    /// The only source of proofs. The mutant has to fail twice, the second time under the real limits.
    fn attempt(&self, survivor: &Survivor, case: &TestCase, witness: Option<usize>) -> Result<Option<Proof>, Error> {
        let is_its_fault = |verdict: Verdict| verdict.is_failure() && verdict != Verdict::JudgeError;
        if !is_its_fault(self.sift(survivor, case)?) {
            return Ok(None);
        }
        let control = self.search.prove(&survivor.baseline.program, case)?;
        if control.verdict != Verdict::Accepted {
            let (mut disputes, program) = (self.disputes.lock().unwrap(), &survivor.mutation.program);
            let is_smallest = disputes.get(program).is_none_or(|(old, _)| input_of(case).len() < input_of(old).len());
            if is_smallest && is_its_fault(control.verdict) {
                disputes.insert(program.clone(), (case.clone(), control));
            }
            return Ok(None);
        }
        let result = self.search.prove(&survivor.program, case)?;
        Ok(is_its_fault(result.verdict).then(|| Proof { case: case.clone(), result, witness }))
    }

    /// Turns the new proofs into witnesses, spending at most `each` on one. A witness serves every mutant that it can.
    pub fn shrink(&mut self, each: Duration, deadline: Instant) -> Result<(), Error> {
        loop {
            let mut waiting: Vec<usize> =
                (0..self.survivors.len()).filter(|&at| self.survivors[at].awaits_shrinking()).collect();
            // A mutant that runs out of time is dear to shrink for, so it may as well use another's witness.
            waiting.sort_by_key(|&at| {
                let proof = self.survivors[at].proof.as_ref();
                proof.map(|proof| (proof.result.verdict == Verdict::TimeLimit, input_of(&proof.case).len()))
            });
            let Some((&first, others)) = waiting.split_first() else { return Ok(()) };
            let Some(found) = self.survivors[first].proof.take() else { return Ok(()) };
            let witness = Some(self.witnesses.len());
            let budget = Budget { deadline: deadline.min(Instant::now() + each), lowering: each / 6 };
            let shrunk = self.shrunk(&self.survivors[first], &found, budget);
            let proof = self.survivors[first].proof.insert(Proof { witness, ..found });
            if let Some(shrunk) = shrunk? {
                *proof = Proof { witness, ..shrunk };
            }
            let case = proof.case.clone();
            self.pool.favour(&case);
            self.witnesses.push(case.clone());
            let proofs = self.search.each(others, deadline, |&at| self.attempt(&self.survivors[at], &case, witness))?;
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

    fn shrunk(&self, survivor: &Survivor, proof: &Proof, budget: Budget) -> Result<Option<Proof>, Error> {
        let recurs = |case: &TestCase| Ok((self.sift(survivor, case)? == proof.result.verdict).then_some(()));
        // In a format that edits can hardly shrink, a smaller input of the pool gains most.
        let half = input_of(&proof.case).len() / 2;
        let unseen = self.pool.cases.iter().skip(survivor.seen[1]);
        let mut rivals: Vec<_> = unseen.filter(|case| input_of(case).len() <= half).take(RIVALS).collect();
        rivals.sort_by_key(|case| input_of(case).len());
        let rival = self.search.first(&rivals, budget.deadline, |case| recurs(case))?;
        let mut smaller = rival.map(|(at, ())| rivals[at].clone());
        if self.search.has_validator() {
            let (edited, _) = self.search.shrink(smaller.as_ref().unwrap_or(&proof.case), budget, recurs)?;
            smaller = edited.map(|(case, ())| case).or(smaller);
        }
        smaller.map_or(Ok(None), |case| self.attempt(survivor, &case, None))
    }

    /// Moves proofs to fewer witnesses, as far as the time allows.
    pub fn cover(&mut self, deadline: Instant) -> Result<(), Error> {
        let witness_of = |(at, survivor): (usize, &Survivor)| Some((at, survivor.proof.as_ref()?.witness?));
        let (proven, mut assigned): (Vec<_>, Vec<_>) = self.survivors.iter().enumerate().filter_map(witness_of).unzip();
        let sizes: Vec<usize> = self.witnesses.iter().map(|case| input_of(case).len()).collect();
        let mut proofs = BTreeMap::new();
        cover::reassign(&mut assigned, &sizes, |mutant, cases| {
            let attempt = |&at: &usize| self.attempt(&self.survivors[proven[mutant]], &self.witnesses[at], Some(at));
            let Some((at, proof)) = self.search.first(cases, deadline, attempt)? else { return Ok::<_, Error>(None) };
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
