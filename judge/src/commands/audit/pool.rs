//! The valid new inputs that all surviving mutants share: generated ones, and edits of any known input.

use super::original::AuditedCase;
use crate::commands::search::{Generator, Search, SearchError, Unusable, input_of};
use crate::inputs::{Guide, vary};
use crate::model::{CaseResult, CaseSettings, Data, TestCase};
use fastrand::Rng;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

const MAX_CASES: usize = 5000;
const MAX_BYTES: usize = 256 << 20;
/// Editing stops after this many invalid or duplicate edits in a row.
const MAX_FAILED_EDITS: usize = 1000;
/// An input of this size is edited half as often as a tiny one.
const HALF_WEIGHT_BYTES: f64 = 4096.0;

type Input = (Arc<[u8]>, Arc<CaseSettings>);

pub struct Pool<'a> {
    pub cases: Vec<TestCase>,
    /// The smallest valid edit on which the trusted solution failed.
    pub unsolved: Option<(TestCase, CaseResult)>,
    search: &'a Search<'a>,
    generator: Option<Generator<'a>>,
    guide: Guide,
    /// The audited inputs, and those that have broken a mutant. Half of all edits start from these.
    seeds: Vec<Input>,
    seen: HashSet<blake3::Hash>,
    rng: Rng,
    bytes: usize,
    failed_edits: usize,
}

impl<'a> Pool<'a> {
    pub fn new(search: &'a Search<'a>, data: &[AuditedCase], seed: u64) -> Result<Self, SearchError> {
        let inputs = data.iter().filter_map(|audited| Some((audited.input.clone()?, audited.case.settings.clone())));
        let seeds: Vec<Input> = inputs.collect();
        let smallest = seeds.iter().map(|(input, _)| &input[..]).min_by_key(|input| input.len());
        Ok(Self {
            guide: search.guide(&search.problem.case_settings, smallest.as_slice())?,
            cases: Vec::new(),
            unsolved: None,
            search,
            generator: Generator::source(search.problem).map(|source| Generator::new(search, source, seed)),
            seen: seeds.iter().map(|(input, _)| blake3::hash(input)).collect(),
            seeds,
            rng: Rng::with_seed(seed),
            bytes: 0,
            failed_edits: if search.has_validator() { 0 } else { MAX_FAILED_EDITS },
        })
    }

    pub fn can_grow(&self) -> bool {
        let has_room = self.cases.len() < MAX_CASES && self.bytes < MAX_BYTES;
        has_room
            && (self.failed_edits < MAX_FAILED_EDITS || self.generator.as_ref().is_some_and(|it| !it.is_exhausted()))
    }

    pub fn add_seed(&mut self, case: &TestCase) {
        self.seeds.push((input_of(case).clone(), case.settings.clone()));
    }

    /// Adds a batch, smallest first.
    pub fn grow(&mut self, deadline: Instant) -> Result<(), SearchError> {
        let mut batch = self.generated(deadline)?;
        if self.failed_edits < MAX_FAILED_EDITS {
            batch.extend(self.edited(deadline)?);
        }
        batch.sort_by_key(|case| input_of(case).len());
        for case in batch {
            let answer = if let Some(Data::Bytes(answer)) = &case.answer { answer.len() } else { 0 };
            self.bytes += input_of(&case).len() + answer;
            self.cases.push(case);
        }
        Ok(())
    }

    fn generated(&mut self, deadline: Instant) -> Result<Vec<TestCase>, SearchError> {
        let Some(generator) = self.generator.as_mut().filter(|it| !it.is_exhausted()) else { return Ok(Vec::new()) };
        let mut batch = generator.batch(deadline)?;
        batch.retain(|generated| self.seen.insert(blake3::hash(&generated.input)));
        Ok(self.search.each(&batch, deadline, |generated| generator.case(generated))?.into_iter().flatten().collect())
    }

    fn edited(&mut self, deadline: Instant) -> Result<Vec<TestCase>, SearchError> {
        let (search, attempts) = (self.search, 12 * self.search.engine.jobs());
        let plan: Vec<(Input, u64)> = (0..attempts).filter_map(|_| Some((self.parent()?, self.rng.u64(..)))).collect();
        let edits = search.each(&plan, deadline, |((input, settings), seed)| {
            Ok((Arc::<[u8]>::from(vary(input, &self.guide, &mut Rng::with_seed(*seed))), settings.clone()))
        })?;
        let edits: Vec<_> = edits.into_iter().flatten().filter(|(it, _)| self.seen.insert(blake3::hash(it))).collect();
        let outcomes = search.each(&edits, deadline, |(input, settings)| search.case(input, settings))?;
        let mut cases = Vec::new();
        for ((input, settings), outcome) in edits.into_iter().zip(outcomes) {
            let is_smallest = self.unsolved.as_ref().is_none_or(|(case, _)| input.len() < input_of(case).len());
            match outcome {
                Some(Ok(case)) => cases.push(case),
                Some(Err(Unusable::Unsolved(result))) if is_smallest => {
                    self.unsolved = Some((TestCase::new("", Data::Bytes(input), settings), result));
                }
                _ => {}
            }
        }
        self.failed_edits = if cases.is_empty() { self.failed_edits + attempts } else { 0 };
        Ok(cases)
    }

    /// Large inputs are chosen less often, because every survivor has to run on them.
    fn parent(&mut self) -> Option<Input> {
        let mut last = None;
        for _ in 0..64 {
            let from_pool = self.rng.choice(&self.cases).filter(|_| self.seeds.is_empty() || self.rng.bool());
            let from_pool = from_pool.map(|case| (input_of(case).clone(), case.settings.clone()));
            let (input, _) = last.insert(from_pool.or_else(|| self.rng.choice(&self.seeds).cloned())?);
            if self.rng.f64() * (HALF_WEIGHT_BYTES + input.len() as f64) < HALF_WEIGHT_BYTES {
                break;
            }
        }
        last
    }
}
