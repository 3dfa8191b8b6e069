//! The valid new inputs of an audit, with their answers: the boundary inputs, and then those of the search.

use super::original::AuditedCase;
use crate::commands::search::Reach;
use crate::commands::search::{
    Format, Generator, Request, Search, SearchError, TimeBudget, Unsolved, answer_of, input_of,
};
use crate::inputs::Boundary;
use crate::model::{CaseResult, TestCase};
use std::sync::Arc;
use std::time::Instant;

const MAX_CASES: usize = 5000;
const MAX_BYTES: usize = 512 << 20;
/// How many inputs each job adds at a time.
const BATCH: usize = 12;
/// How many seeds a small and a large boundary input get, to find one that the validator accepts.
const BOUNDARY_SEEDS: [u64; 2] = [6, 2];

pub struct NewCase {
    pub case: TestCase,
    /// The generator's command, or the kind of input.
    pub origin: String,
    /// For a boundary input, whether it reaches a bound that the data does not.
    pub boundary: Option<bool>,
}

pub struct Pool<'a> {
    pub cases: Vec<NewCase>,
    /// The inputs that the trusted solution gave no answer to, each with its result if it failed.
    pub unsolved: Vec<(TestCase, Option<CaseResult>)>,
    pub generator: &'a Generator<'a>,
    search: &'a Search<'a>,
    boundaries: Vec<Boundary>,
    seed: u64,
    bytes: usize,
}

impl NewCase {
    pub fn bytes(&self) -> usize {
        input_of(&self.case).len()
    }
}

impl<'a> Pool<'a> {
    pub fn new(
        search: &'a Search<'a>,
        format: &Format,
        generator: &'a Generator<'a>,
        data: &[AuditedCase],
        seed: u64,
    ) -> Self {
        let inputs: Vec<_> = data.iter().filter_map(|audited| Some((audited.input.as_ref()?, &audited.case))).collect();
        inputs.iter().for_each(|(input, case)| drop(generator.adopt(&case.name, input)));
        let inputs: Vec<&[u8]> = inputs.iter().map(|(input, _)| &input[..]).collect();
        let boundaries = format.spec(Reach::Likely).map(|spec| Boundary::all(spec, &inputs)).unwrap_or_default();
        Self { cases: Vec::new(), unsolved: Vec::new(), generator, search, boundaries, seed, bytes: 0 }
    }

    pub fn can_grow(&self) -> bool {
        self.cases.len() + self.unsolved.len() < MAX_CASES && self.bytes < MAX_BYTES && !self.generator.is_exhausted()
    }

    /// Adds the small boundary inputs, or the large ones. Returns how many there was no time for.
    pub fn add_boundaries(&mut self, are_large: bool, deadline: Instant) -> Result<usize, SearchError> {
        let wanted: Vec<_> = self.boundaries.iter().filter(|it| it.is_large == are_large).collect();
        let made = self.search.each(&wanted, deadline, |boundary| {
            let Some(input) = self.boundary_input(boundary)? else { return Ok(None) };
            let (case, unsolved) = self.search.solve(&input, TimeBudget::Short)?;
            Ok(Some((NewCase { case, origin: boundary.name.clone(), boundary: Some(boundary.is_missing) }, unsolved)))
        })?;
        let late = made.iter().filter(|it| it.is_none()).count();
        made.into_iter().flatten().flatten().for_each(|made| self.add(made));
        Ok(late)
    }

    fn boundary_input(&self, boundary: &Boundary) -> Result<Option<Arc<[u8]>>, SearchError> {
        let seeds = (0..BOUNDARY_SEEDS[usize::from(boundary.is_large)]).map(|it| self.seed.wrapping_add(it));
        for input in seeds.map_while(|seed| boundary.input(seed)).map(Arc::from) {
            if self.generator.reserve(&input) && self.search.validate(&input)?.is_none() {
                return Ok(Some(input));
            }
        }
        Ok(None)
    }

    /// Adds a batch, smallest first.
    pub fn grow(&mut self, deadline: Instant) -> Result<(), SearchError> {
        let search = self.search;
        let mut batch = search.engine.each(BATCH * search.engine.jobs(), |_| {
            let Some(generated) = self.generator.next(&Request::until(deadline)).map_err(|(_, error)| error)? else {
                return Ok(None);
            };
            let (case, unsolved) = search.solve(&generated.input, generated.time_budget)?;
            self.generator.finish(&generated, answer_of(&case));
            match unsolved.as_ref().and_then(Unsolved::result).filter(|_| generated.time_budget == TimeBudget::Full) {
                Some(failure) => Err(search.blame_for(&generated.origin, failure)),
                None => Ok(Some((NewCase { case, origin: generated.origin, boundary: None }, unsolved))),
            }
        })?;
        batch.sort_by_key(|made| made.as_ref().map(|(new, _)| new.bytes()));
        batch.into_iter().flatten().for_each(|made| self.add(made));
        Ok(())
    }

    fn add(&mut self, (new, unsolved): (NewCase, Option<Unsolved>)) {
        self.bytes += new.bytes() + answer_of(&new.case).map_or(0, <[u8]>::len);
        match unsolved {
            None => self.cases.push(new),
            Some(Unsolved::Failed(result)) => self.unsolved.push((new.case, Some(result))),
            Some(_) => self.unsolved.push((new.case, None)),
        }
    }
}
