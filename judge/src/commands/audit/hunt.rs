//! Looks for cases that break the survivors, and shrinks them. A shrunk case becomes a *witness*, which every other
//! survivor meets before the cases of the pool.

use super::disputes::Disputes;
use super::pool::Pool;
use super::survivor::{Effort, Proof, Survivor};
use crate::inputs::Budget;
use crate::model::Verdict;
use crate::search::{self, Behaviour, NewCase, Patience, SearchError, Sources, parallel};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// How long one survivor is tried before the next, and how many survivors for each job take their turns together.
const TURN_TIME: Duration = Duration::from_millis(150);
const TURNS_PER_JOB: usize = 8;
/// A first look ends after this many inputs, or this long. Most survivors that pass it are correct programs.
const FIRST_LOOK_INPUTS: usize = 120;
const FIRST_LOOK_TIME: Duration = Duration::from_millis(400);
/// How many smaller cases of the pool are tried as replacements for one that broke a survivor.
const MAX_REPLACEMENTS: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub enum Thoroughness {
    /// Other mutants are still waiting to be judged.
    FirstLook,
    Full,
}

pub struct Hunt<'a> {
    pub survivors: Vec<Survivor<'a>>,
    pub pool: Pool<'a>,
    /// The cases that close the gaps.
    pub witnesses: Vec<NewCase>,
    sources: &'a Sources<'a>,
    disputes: &'a Disputes<'a>,
    /// How the checker or the interactor first failed on a mutant's output for the data.
    checker_failure: Option<String>,
}

impl<'a> Hunt<'a> {
    pub fn new(sources: &'a Sources<'a>, pool: Pool<'a>, disputes: &'a Disputes<'a>) -> Self {
        Self { survivors: Vec::new(), pool, witnesses: Vec::new(), sources, disputes, checker_failure: None }
    }

    pub fn note_checker_failure(&mut self, why: String) {
        self.checker_failure.get_or_insert(why);
    }

    pub fn checker_failure(&self) -> Option<&String> {
        self.checker_failure.as_ref().or(self.survivors.iter().find_map(|survivor| survivor.checker_failure.get()))
    }

    /// Whether every survivor is broken, or has passed all the cases that there will be.
    pub fn is_over(&self) -> bool {
        self.open_survivors(Thoroughness::Full).is_empty()
    }

    /// The indices of the survivors that need more inputs. Those that have had the least time come first.
    fn open_survivors(&self, thoroughness: Thoroughness) -> Vec<usize> {
        let can_grow = self.pool.can_grow();
        let is_open = |&index: &usize| {
            let Survivor { proof, effort, .. } = &self.survivors[index];
            let has_had_first_look = effort.inputs() >= FIRST_LOOK_INPUTS || effort.time >= FIRST_LOOK_TIME;
            let has_had_enough = thoroughness == Thoroughness::FirstLook && has_had_first_look;
            let is_decided = proof.is_some() || self.survivors[index].is_killed();
            !is_decided && !has_had_enough && (can_grow || self.next_case(*effort).is_some())
        };
        let mut open: Vec<usize> = (0..self.survivors.len()).filter(is_open).collect();
        open.sort_by_key(|&index| self.survivors[index].effort.time);
        open
    }

    /// The first case that a survivor has not met, and its effort once it has.
    fn next_case(&self, effort: Effort) -> Option<(&NewCase, Effort)> {
        if let Some(witness) = self.witnesses.get(effort.witnesses) {
            return Some((witness, Effort { witnesses: effort.witnesses + 1, ..effort }));
        }
        Some((&self.pool.cases().get(effort.pooled)?.case, Effort { pooled: effort.pooled + 1, ..effort }))
    }

    /// Gives the survivors equal shares of the time.
    pub fn search(&mut self, thoroughness: Thoroughness, deadline: Instant) -> Result<(), SearchError> {
        let engine = self.sources.jury.engine;
        self.pool.fill(deadline.min(Instant::now() + 4 * TURN_TIME))?;
        while Instant::now() < deadline {
            let mut next = self.open_survivors(thoroughness);
            next.truncate(TURNS_PER_JOB * engine.jobs());
            let Some(&neediest) = next.first() else { break };
            if self.next_case(self.survivors[neediest].effort).is_none() {
                self.pool.grow(deadline)?;
            }
            let turns = parallel::each(engine, &next, deadline, |&index| self.take_turn(&self.survivors[index]))?;
            for (index, turn) in next.into_iter().zip(turns) {
                if let Some((effort, proof)) = turn {
                    self.survivors[index].effort = effort;
                    self.survivors[index].proof = proof;
                }
            }
        }
        Ok(())
    }

    fn take_turn(&self, survivor: &Survivor) -> Result<(Effort, Option<Proof>), SearchError> {
        let started = Instant::now();
        let (mut effort, mut proof) = (survivor.effort, None);
        while proof.is_none() && started.elapsed() < TURN_TIME {
            let Some((case, effort_after)) = self.next_case(effort) else { break };
            effort = effort_after;
            proof = survivor.try_to_break(self.sources.jury, self.disputes, case)?;
        }
        effort.time += started.elapsed();
        Ok((effort, proof))
    }

    /// Turns the cases of new proofs into witnesses, and spends at most `time_each` on shrinking one. A new witness
    /// replaces the case of every other new proof that it can, so that few cases close all the gaps.
    pub fn shrink_proofs(&mut self, time_each: Duration, deadline: Instant) -> Result<(), SearchError> {
        let jury = self.sources.jury;
        loop {
            let waiting = self.survivors_without_witness();
            let Some((&first, others)) = waiting.split_first() else { return Ok(()) };
            let budget = Budget { deadline: deadline.min(Instant::now() + time_each), lowering_time: time_each / 6 };
            let survivor = &self.survivors[first];
            let proof = survivor.proof.as_ref().expect("a waiting survivor has a proof");
            let shrunk = self.shrunk(survivor, proof, budget)?;
            let witness = shrunk.as_ref().unwrap_or(proof).case.clone();
            if shrunk.is_some() {
                self.survivors[first].proof = shrunk;
            }
            self.pool.explorer.add_to_corpus(Behaviour::BreaksMutant, witness.input.clone());
            self.witnesses.push(witness.clone());
            let proofs = parallel::each(jury.engine, others, deadline, |&index| {
                self.survivors[index].try_to_break(jury, self.disputes, &witness)
            })?;
            for (&index, proof) in others.iter().zip(proofs) {
                if let Some(Some(proof)) = proof {
                    self.survivors[index].proof = Some(proof);
                }
            }
        }
    }

    /// The indices of the broken survivors whose case is not a witness, in the order in which to shrink them.
    fn survivors_without_witness(&self) -> Vec<usize> {
        let proofs =
            self.survivors.iter().enumerate().filter_map(|(index, survivor)| Some((index, survivor.proof.as_ref()?)));
        let mut waiting: Vec<_> =
            proofs.filter(|(_, proof)| !self.witnesses.iter().any(|witness| witness.is_same_as(&proof.case))).collect();
        // A timeout is slow to shrink, so it comes last, when the other witnesses may have replaced its case.
        waiting.sort_by_key(|(_, proof)| (proof.result.verdict == Verdict::TimeLimit, proof.case.input.len()));
        waiting.into_iter().map(|(index, _)| index).collect()
    }

    /// A proof with a smaller case, if one is found.
    fn shrunk(&self, survivor: &Survivor, proof: &Proof, budget: Budget) -> Result<Option<Proof>, SearchError> {
        let jury = self.sources.jury;
        let if_it_fails = |case: NewCase| Ok((survivor.glance(jury, &case)? == proof.result.verdict).then_some(case));

        // Where edits can hardly shrink the format, a smaller case from the pool helps most.
        let unseen = self.pool.cases().iter().skip(survivor.effort.pooled).map(|pooled| &pooled.case);
        let is_much_smaller = |case: &&NewCase| case.input.len() <= proof.case.input.len() / 2;
        let mut replacements: Vec<_> = unseen.filter(is_much_smaller).take(MAX_REPLACEMENTS).collect();
        replacements.sort_by_key(|case| case.input.len());
        let replacement =
            parallel::first(jury.engine, &replacements, budget.deadline, |&case| if_it_fails(case.clone()))?;
        let mut smaller = replacement.map(|(_, case)| case);

        let start = smaller.as_ref().unwrap_or(&proof.case);
        if let Some(guide) = self.sources.space.guide_for_shrinking(&start.input) {
            let shrunk = search::shrink(jury, start, &guide, budget, |edited| {
                let solved = jury.solve(edited, Patience::Short)?;
                if solved.unsolved.is_none() { if_it_fails(solved.case) } else { Ok(None) }
            })?;
            smaller = shrunk.simplest.or(smaller);
        }
        smaller.map_or(Ok(None), |case| survivor.try_to_break(jury, self.disputes, &case))
    }

    /// Up to `most` broken survivors that are quick to run. As many as possible were broken by different cases.
    pub fn panel(&self, most: usize) -> Vec<&Survivor<'a>> {
        let proofs = self.survivors.iter().filter_map(|survivor| Some((survivor, survivor.proof.as_ref()?)));
        let mut broken: Vec<_> = proofs.filter(|(_, proof)| proof.result.verdict != Verdict::TimeLimit).collect();
        broken.sort_by_key(|(_, proof)| proof.result.cpu());
        let mut inputs = HashSet::new();
        let (first_of_a_case, others): (Vec<_>, Vec<_>) =
            broken.into_iter().partition(|(_, proof)| inputs.insert(&proof.case.input));
        first_of_a_case.into_iter().chain(others).map(|(survivor, _)| survivor).take(most).collect()
    }
}
