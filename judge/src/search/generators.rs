//! The problem's generator programs as sources of inputs, and the ways in which they go wrong.

use super::error::SearchError;
use super::jury::Jury;
use crate::engine::Reuse;
use crate::model::{Recipe, Source};
use crate::text::normalized;
use std::collections::HashSet;
use std::sync::{Arc, Mutex, OnceLock};

/// A generator that prints nothing for this many seeds in a row is broken. One empty input may well be legal.
const MAX_EMPTY_OUTPUTS: u64 = 8;
/// Fewer repeats than this may be chance.
const MIN_REPEATS: u64 = 20;

pub struct Generators<'a> {
    jury: &'a Jury<'a>,
    /// The commands that the user wrote for searches.
    pub own: Vec<Recipe>,
    /// Without those, the commands of the package's cases, which may work with other seeds too.
    pub case_commands: Vec<Recipe>,
    /// The first of the own commands that was run, and its output. It is run again in the end, for `seed_fault`.
    first_run: OnceLock<(Recipe, Arc<[u8]>)>,
    /// The own commands may have warm runs, because the search asks `confirms` before it reports on one of their inputs.
    pub may_run_warm: bool,
    /// The hashes of the inputs from warm runs.
    warm_inputs: Mutex<HashSet<blake3::Hash>>,
    /// Those that an ordinary run with the same seed did not give.
    unconfirmed: Mutex<HashSet<blake3::Hash>>,
}

/// How a generator fails to give one input for each seed.
#[derive(Clone, Copy)]
pub enum SeedFault {
    /// It gave only so many different inputs.
    Repeats(u64),
    /// One seed gave two different inputs, and yet most seeds gave one of only so many.
    FollowsClock(u64),
    /// One seed gave two different inputs.
    Unrepeatable,
}

impl<'a> Generators<'a> {
    /// If there are `arguments`, they replace the problem's own lists of them.
    pub fn new(jury: &'a Jury<'a>, arguments: &[String]) -> Self {
        let programs = &jury.problem.programs;
        // In a package of another tool, which names no generator, `stress` holds the commands of its cases.
        let (own, case_commands) = match &programs.generator {
            None => (Vec::new(), programs.stress.clone()),
            Some(_) if arguments.is_empty() && !programs.stress.is_empty() => (programs.stress.clone(), Vec::new()),
            Some(generator) => (vec![Recipe::seeded(generator.clone(), arguments)], Vec::new()),
        };
        Self {
            jury,
            own,
            case_commands,
            first_run: OnceLock::new(),
            may_run_warm: false,
            warm_inputs: Mutex::default(),
            unconfirmed: Mutex::default(),
        }
    }

    /// Runs one of the `own` commands, which has been given its seed. A failure stops the search.
    pub fn run_own(&self, recipe: &Recipe) -> Result<Arc<[u8]>, SearchError> {
        if self.may_run_warm
            && self.first_run.get().is_some()
            && let Some(output) = self.jury.generate_warm(recipe)?.filter(|output| !output.trim_ascii().is_empty())
        {
            let input: Arc<[u8]> = normalized(&output).into();
            self.warm_inputs.lock().unwrap().insert(blake3::hash(&input));
            return Ok(input);
        }
        let input = self.run_or_stop(recipe)?;
        if input.trim_ascii().is_empty() {
            self.refuse_silent(recipe)?;
        }
        self.first_run.get_or_init(|| (recipe.clone(), input.clone()));
        Ok(input)
    }

    /// Whether an ordinary run of one of the `own` commands with this seed gives the `input` that `run_own` gave.
    pub fn confirms(&self, recipe: &Recipe, seed: u64, input: &Arc<[u8]>) -> Result<bool, SearchError> {
        let hash = blake3::hash(input);
        if !self.warm_inputs.lock().unwrap().contains(&hash) {
            return Ok(true);
        }
        let is_same = self.run_or_stop(&recipe.with_seed(seed))? == *input;
        if !is_same {
            self.warm_inputs.lock().unwrap().remove(&hash);
            self.unconfirmed.lock().unwrap().insert(hash);
            if let Ok(program) = self.jury.context.build_generator(&recipe.generator)? {
                self.jury.warm.retire(&program);
            }
        }
        Ok(is_same)
    }

    /// Whether `confirms` has just refused this input. It has then not been judged, and an ordinary run may yet give it.
    pub(super) fn take_refusal(&self, hash: &blake3::Hash) -> bool {
        self.unconfirmed.lock().unwrap().remove(hash)
    }

    /// The `case_commands` take turns. Each may read its seed as a 32-bit number.
    pub fn case_command_for(&self, seed: u64) -> Recipe {
        let count = self.case_commands.len() as u64;
        self.case_commands[(seed % count) as usize].with_seed(seed / count % (1 << 31))
    }

    /// The output, cleaned as a case's file is, so that a saved input behaves as it did in the search. The inner error
    /// says how the generator failed.
    pub fn run(&self, recipe: &Recipe) -> Result<Result<Arc<[u8]>, String>, SearchError> {
        Ok(match self.jury.context.generate_input(recipe, Reuse::Fresh)? {
            Ok(mut output) => Ok(normalized(&output.bytes(u64::MAX)?).into()),
            Err(why) => Err(why),
        })
    }

    fn run_or_stop(&self, recipe: &Recipe) -> Result<Arc<[u8]>, SearchError> {
        let stop = |why| SearchError::stopped(self.jury.problem, &recipe.generator, format!("the generator {why}"));
        self.run(recipe)?.map_err(stop)
    }

    /// Stops the search if the next seeds give no output either.
    fn refuse_silent(&self, recipe: &Recipe) -> Result<(), SearchError> {
        for offset in 1..MAX_EMPTY_OUTPUTS {
            if !self.run_or_stop(&recipe.with_seed(recipe.seed.wrapping_add(offset)))?.trim_ascii().is_empty() {
                return Ok(());
            }
        }
        let message = format!(
            "the generator `{}` printed nothing; it must write the input to standard output, and not to a file",
            recipe.command()
        );
        Err(SearchError::stopped(self.jury.problem, &recipe.generator, message))
    }

    /// The user's generator and its fault, if it does not give one input for each seed.
    /// It has given so many `different` inputs, and so many `repeats` of those.
    pub(super) fn seed_fault(&self, different: u64, repeats: u64) -> Result<Option<(&Source, SeedFault)>, SearchError> {
        let Some((recipe, first_input)) = self.first_run.get() else { return Ok(None) };
        let is_repeatable = self.run(recipe)?.is_ok_and(|input| input == *first_input);
        let mostly_repeats = repeats > 4 * different + MIN_REPEATS;
        let fault = match (is_repeatable, mostly_repeats) {
            (true, false) => return Ok(None),
            (true, true) => SeedFault::Repeats(different),
            (false, true) => SeedFault::FollowsClock(different),
            (false, false) => SeedFault::Unrepeatable,
        };
        Ok(Some((&recipe.generator, fault)))
    }
}
