//! New inputs from the problem's generator, in an order that depends only on the first seed.

use super::searcher::{Search, SearchError, Unusable};
use crate::engine::Reuse;
use crate::model::{CaseSettings, Recipe, Source, TestCase};
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

/// After this many repeats in a row, the generator is assumed to have no new inputs.
const MAX_REPEATS: usize = 300;
/// Inputs up to this size all cost about the same to judge.
const SMALL: usize = 4096;
/// Even the argument list with the largest inputs is run on one seed in this many.
const MAX_PERIOD: usize = 64;

pub struct Generated {
    pub seed: u64,
    /// The generator's name and arguments.
    pub command: String,
    pub input: Arc<[u8]>,
}

pub struct Generator<'a> {
    search: &'a Search<'a>,
    source: &'a Source,
    /// Those of the last case, since a problem's last group is usually its least restricted.
    settings: Arc<CaseSettings>,
    /// Argument lists, each with a period: it is run on one seed in that many. After the first seed, the smallest inputs come first.
    families: Vec<(&'a [String], u64)>,
    first_seed: u64,
    seeds_used: u64,
    seen: HashSet<blake3::Hash>,
    repeats: usize,
}

impl<'a> Generator<'a> {
    pub fn new(search: &'a Search<'a>, source: &'a Source, first_seed: u64) -> Self {
        let problem = search.problem;
        let mut families: Vec<_> = problem.programs.stress_args.iter().map(|args| (&args[..], 1)).collect();
        if families.is_empty() {
            families.push((&[], 1));
        }
        Self {
            search,
            source,
            settings: problem.cases.last().map_or(&problem.case_settings, |case| &case.settings).clone(),
            families,
            first_seed,
            seeds_used: 0,
            seen: HashSet::new(),
            repeats: 0,
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.repeats >= MAX_REPEATS
    }

    /// The inputs of the next few seeds that were not given before.
    pub fn batch(&mut self, deadline: Instant) -> Result<Vec<Generated>, SearchError> {
        let Self { search, source, .. } = *self;
        let is_first = self.seeds_used == 0;
        let wanted = if is_first { 1 } else { (self.seeds_used as usize).min(8) * search.engine.jobs() };
        let mut plan = Vec::new();
        while plan.len() < wanted {
            let seed = self.first_seed.wrapping_add(self.seeds_used);
            let due = self.families.iter().filter(|(_, period)| self.seeds_used.is_multiple_of(*period));
            plan.extend(due.map(|&(args, _)| (args, seed)));
            self.seeds_used += 1;
        }
        let made = search.each(&plan, deadline, |&(family, seed)| {
            let recipe = Recipe { generator: source.clone(), args: [family, &[seed.to_string()]].concat() };
            let failed = |why| SearchError::stopped(search.problem, source, format!("the generator {why}"));
            let (mut output, command) =
                (search.context.generate(&recipe, Reuse::Fresh)?.map_err(failed)?, recipe.command());
            Ok((family, Generated { seed, command, input: output.bytes(u64::MAX)?.into() }))
        })?;
        let mut made: Vec<_> = made.into_iter().flatten().collect();
        if is_first && !made.is_empty() {
            made.sort_by_key(|(_, generated)| generated.input.len());
            let unit = made[0].1.input.len().max(SMALL);
            let period = |generated: &Generated| (generated.input.len() / unit).clamp(1, MAX_PERIOD) as u64;
            self.families = made.iter().map(|(family, generated)| (*family, period(generated))).collect();
        }
        Ok(made.into_iter().map(|(_, generated)| generated).filter(|generated| self.is_new(generated)).collect())
    }

    fn is_new(&mut self, generated: &Generated) -> bool {
        let is_new = !self.is_exhausted() && self.seen.insert(blake3::hash(&generated.input));
        self.repeats = if is_new { 0 } else { self.repeats + 1 };
        is_new
    }

    /// A generated input must be valid and have an answer. Otherwise this blames the program at fault.
    pub fn case(&self, generated: &Generated) -> Result<TestCase, SearchError> {
        let (search, command) = (self.search, &generated.command);
        let rejection = match search.case(&generated.input, &self.settings)? {
            Ok(case) => return Ok(case),
            Err(Unusable::Unsolved(failure)) => return Err(search.blame_for(command, &failure)),
            Err(Unusable::Invalid(rejection)) => rejection,
        };
        let (validator, why) = (&search.problem.programs.validators[rejection.validator].source, &rejection.message);
        let (culprit, message) = match rejection.is_invalid() {
            true => (self.source, format!("`{command}` wrote an input that {} rejects: {why}", validator.name)),
            false => (validator, format!("the validator {} fails on the input of `{command}`: {why}", validator.name)),
        };
        Err(SearchError::stopped(search.problem, culprit, message))
    }
}
