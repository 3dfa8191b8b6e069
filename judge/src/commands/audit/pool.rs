//! The valid new inputs that all surviving mutants share: generated ones, and edits of any known input.

use super::original::Audited;
use crate::commands::search::{Error, Flaw, Generator, Search, input_of};
use crate::inputs::vary;
use crate::model::{CaseResult, CaseSettings, Data, TestCase};
use fastrand::Rng;
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

const MAX_CASES: usize = 5000;
const MAX_BYTES: usize = 256 << 20;
/// After this many edits in a row that are invalid or known, editing has no more to give.
const STALE: usize = 1000;
/// An input of this size is edited half as often as a tiny one.
const HEAVY: f64 = 4096.0;

type Input = (Arc<[u8]>, Arc<CaseSettings>);

pub struct Pool<'a> {
    pub cases: Vec<TestCase>,
    /// The smallest valid edit on which the trusted solution failed.
    pub unsolved: Option<(TestCase, CaseResult)>,
    search: &'a Search<'a>,
    generator: Option<Generator<'a>>,
    /// The audited inputs, and those that have broken a mutant. Half of all edits start from these.
    favourites: Vec<Input>,
    seen: HashSet<blake3::Hash>,
    rng: Rng,
    bytes: usize,
    fruitless_edits: usize,
}

impl<'a> Pool<'a> {
    pub fn new(search: &'a Search<'a>, data: &[Audited], seed: u64) -> Self {
        let inputs = data.iter().filter_map(|audited| Some((audited.input.clone()?, audited.case.settings.clone())));
        let favourites: Vec<Input> = inputs.collect();
        Self {
            cases: Vec::new(),
            unsolved: None,
            search,
            generator: search.problem.generator.as_ref().map(|source| Generator::new(search, source, seed)),
            seen: favourites.iter().map(|(input, _)| blake3::hash(input)).collect(),
            favourites,
            rng: Rng::with_seed(seed),
            bytes: 0,
            fruitless_edits: if search.has_validator() { 0 } else { STALE },
        }
    }

    pub fn can_grow(&self) -> bool {
        let has_room = self.cases.len() < MAX_CASES && self.bytes < MAX_BYTES;
        has_room && (self.fruitless_edits < STALE || self.generator.as_ref().is_some_and(|it| !it.is_exhausted()))
    }

    pub fn favour(&mut self, case: &TestCase) {
        self.favourites.push((input_of(case).clone(), case.settings.clone()));
    }

    /// Adds a batch, smallest first.
    pub fn grow(&mut self, deadline: Instant) -> Result<(), Error> {
        let mut batch = self.generated(deadline)?;
        if self.fruitless_edits < STALE {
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

    fn generated(&mut self, deadline: Instant) -> Result<Vec<TestCase>, Error> {
        let Some(generator) = self.generator.as_mut().filter(|it| !it.is_exhausted()) else { return Ok(Vec::new()) };
        let mut batch = generator.batch(deadline)?;
        batch.retain(|generated| self.seen.insert(blake3::hash(&generated.input)));
        Ok(self.search.each(&batch, deadline, |generated| generator.case(generated))?.into_iter().flatten().collect())
    }

    fn edited(&mut self, deadline: Instant) -> Result<Vec<TestCase>, Error> {
        let (search, attempts) = (self.search, 12 * self.search.engine.jobs());
        let plan: Vec<(Input, u64)> = (0..attempts).filter_map(|_| Some((self.parent()?, self.rng.u64(..)))).collect();
        let edits = search.each(&plan, deadline, |((input, settings), seed)| {
            Ok((Arc::<[u8]>::from(vary(input, &mut Rng::with_seed(*seed))), settings.clone()))
        })?;
        let edits: Vec<_> = edits.into_iter().flatten().filter(|(it, _)| self.seen.insert(blake3::hash(it))).collect();
        let outcomes = search.each(&edits, deadline, |(input, settings)| search.case(input, settings))?;
        let mut cases = Vec::new();
        for ((input, settings), outcome) in edits.into_iter().zip(outcomes) {
            let is_smallest = self.unsolved.as_ref().is_none_or(|(case, _)| input.len() < input_of(case).len());
            match outcome {
                Some(Ok(case)) => cases.push(case),
                Some(Err(Flaw::Unsolved(result))) if is_smallest => {
                    let (name, input) = (String::new(), Data::Bytes(input));
                    self.unsolved = Some((TestCase { name, input, answer: None, answered_by: None, settings }, result));
                }
                _ => {}
            }
        }
        self.fruitless_edits = if cases.is_empty() { self.fruitless_edits + attempts } else { 0 };
        Ok(cases)
    }

    /// Large inputs are chosen seldom, since every survivor pays for them.
    fn parent(&mut self) -> Option<Input> {
        let mut last = None;
        for _ in 0..64 {
            let from_pool = self.rng.choice(&self.cases).filter(|_| self.favourites.is_empty() || self.rng.bool());
            let from_pool = from_pool.map(|case| (input_of(case).clone(), case.settings.clone()));
            let (input, _) = last.insert(from_pool.or_else(|| self.rng.choice(&self.favourites).cloned())?);
            if self.rng.f64() * (HEAVY + input.len() as f64) < HEAVY {
                break;
            }
        }
        last
    }
}
