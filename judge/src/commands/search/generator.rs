//! New inputs from the problem's generator or its spec, in an order that depends only on the first seed.

use super::searcher::{Search, SearchError, Unusable};
use crate::engine::{Reuse, ValidationMode};
use crate::inputs::{self, Shape, Size};
use crate::judging::case::Content;
use crate::model::{CaseSettings, Problem, Recipe, Source, TestCase};
use std::collections::HashSet;
use std::sync::Arc;
use std::time::Instant;

/// After this many repeats in a row, the generator is assumed to have no new inputs.
const MAX_REPEATS: usize = 300;
/// Inputs up to this size all cost about the same to judge.
const SMALL: usize = 4096;
/// Even the argument list with the largest inputs is run on one seed in this many.
const MAX_PERIOD: usize = 64;

/// The sizes of the inputs from a spec, each with its name and its period.
const SPEC_SIZES: [(Size, &str, u64); 7] = [
    (Size::Within(1), "tiny", 1),
    (Size::Within(3), "very small", 1),
    (Size::Within(7), "small", 1),
    (Size::Within(20), "medium", 2),
    (Size::Within(200), "large", 16),
    (Size::Any, "very large", 128),
    (Size::Largest, "full-size", 128),
];
/// The most values in an input from a spec.
const MAX_SPEC_VALUES: usize = 3_000_000;

#[derive(Clone, Copy)]
enum Family<'a> {
    Args(&'a [String]),
    Spec(Size, &'static str),
}

pub struct Generated {
    pub seed: u64,
    /// The generator's name and arguments.
    pub command: String,
    pub input: Arc<[u8]>,
}

pub struct Generator<'a> {
    search: &'a Search<'a>,
    source: &'a Source,
    /// Those of the last case, since a problem's last group is usually its least restricted, but no group of the spec.
    settings: Arc<CaseSettings>,
    /// Each has a period: it is run on one seed in that many. After the first seed, the smallest inputs come first.
    families: Vec<(Family<'a>, u64)>,
    first_seed: u64,
    seeds_used: u64,
    seen: HashSet<blake3::Hash>,
    repeats: usize,
}

impl<'a> Generator<'a> {
    /// The generator program, or else the spec.
    pub fn source(problem: &Problem) -> Option<&Source> {
        problem.programs.generator.as_ref().or(problem.programs.spec.as_ref().map(|it| &it.source))
    }

    pub fn new(search: &'a Search<'a>, source: &'a Source, first_seed: u64) -> Self {
        let problem = search.problem;
        let mut families: Vec<_> = problem.programs.stress_args.iter().map(|args| (Family::Args(args), 1)).collect();
        if problem.programs.generator.is_none() {
            // A solution that is named with `--against` is usually a brute force.
            let sizes = if problem.programs.reference.as_ref() == Some(search.trusted) {
                &SPEC_SIZES[..]
            } else {
                &SPEC_SIZES[..3]
            };
            families = sizes.iter().map(|&(size, name, period)| (Family::Spec(size, name), period)).collect();
        } else if families.is_empty() {
            families.push((Family::Args(&[]), 1));
        }
        let last = problem.cases.last().map_or(&problem.case_settings, |case| &case.settings);
        Self {
            search,
            source,
            settings: Arc::new(CaseSettings { groups: Vec::new(), ..(**last).clone() }),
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
        let search = self.search;
        let is_first = self.seeds_used == 0;
        let wanted = if is_first { 1 } else { (self.seeds_used as usize).min(8) * search.engine.jobs() };
        let mut plan = Vec::new();
        while plan.len() < wanted {
            let seed = self.first_seed.wrapping_add(self.seeds_used);
            let due = self.families.iter().filter(|(family, period)| match family {
                Family::Args(_) => self.seeds_used.is_multiple_of(*period),
                Family::Spec(..) => (self.seeds_used + 1).is_multiple_of(*period),
            });
            plan.extend(due.map(|&(args, _)| (args, seed)));
            self.seeds_used += 1;
        }
        let outcomes = search.each(&plan, deadline, |&(family, seed)| Ok((family, self.make(family, seed)?)))?;
        let mut made = Vec::new();
        for (family, outcome) in outcomes.into_iter().flatten() {
            self.repeats += usize::from(outcome.is_err());
            match outcome {
                Ok(generated) => made.push((family, generated)),
                Err(why) if self.is_exhausted() && self.seen.is_empty() && made.is_empty() => {
                    return Err(SearchError::stopped(
                        search.problem,
                        self.source,
                        format!("the spec gives no input: {why}"),
                    ));
                }
                Err(_) => {}
            }
        }
        if is_first && matches!(made.first(), Some((Family::Args(_), _))) {
            made.sort_by_key(|(_, generated)| generated.input.len());
            let unit = made[0].1.input.len().max(SMALL);
            let period = |generated: &Generated| (generated.input.len() / unit).clamp(1, MAX_PERIOD) as u64;
            self.families = made.iter().map(|(family, generated)| (*family, period(generated))).collect();
        }
        Ok(made.into_iter().map(|(_, generated)| generated).filter(|generated| self.is_new(generated)).collect())
    }

    /// The inner error says why the spec gave no input for this seed.
    fn make(&self, family: Family, seed: u64) -> Result<Result<Generated, String>, SearchError> {
        let Self { search, source, .. } = *self;
        match (family, search.context.spec()?) {
            (Family::Spec(size, name), Some(spec)) => {
                let shape = Shape { is_mixed: true, max_values: Some(MAX_SPEC_VALUES), ..Shape::of_size(size) };
                let input: Arc<[u8]> = match inputs::generate(&spec.select(&[]), shape, seed) {
                    Ok(input) => input.into(),
                    Err(why) => return Ok(Err(why.to_string())),
                };
                // The generator has checked it against the spec.
                let (mut content, mode) = (Content::of_bytes(input.clone()), ValidationMode::New);
                let rejection =
                    search.context.program_rejections(&mut content, None, &self.settings, mode).next().transpose()?;
                Ok(match rejection.filter(|it| it.is_invalid()) {
                    Some(it) => Err(format!(
                        "{} rejects what it gives: {}",
                        search.problem.programs.input_validator(it.validator).name,
                        it.message
                    )),
                    None => Ok(Generated { seed, command: format!("{}, {name}, seed {seed}", source.name), input }),
                })
            }
            _ => {
                let args = if let Family::Args(args) = family { args } else { &[] };
                let recipe = Recipe::new(source.clone(), [args, &[seed.to_string()]].concat());
                let failed = |why| SearchError::stopped(search.problem, source, format!("the generator {why}"));
                let mut output = search.context.generate(&recipe, Reuse::Fresh)?.map_err(failed)?;
                Ok(Ok(Generated { seed, command: recipe.command(), input: output.bytes(u64::MAX)?.into() }))
            }
        }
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
        let (validator, why) = (search.problem.programs.input_validator(rejection.validator), &rejection.message);
        let (culprit, message) = match rejection.is_invalid() {
            true => (self.source, format!("`{command}` wrote an input that {} rejects: {why}", validator.name)),
            false => (validator, format!("the validator {} fails on the input of `{command}`: {why}", validator.name)),
        };
        Err(SearchError::stopped(search.problem, culprit, message))
    }
}
