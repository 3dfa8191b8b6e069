//! The problem's generator programs as sources of inputs, and the ways in which they go wrong.

use super::error::SearchError;
use super::jury::Jury;
use crate::engine::Reuse;
use crate::model::{Recipe, Source};
use crate::text::normalized;
use std::sync::{Arc, OnceLock};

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
        Self { jury, own, case_commands, first_run: OnceLock::new() }
    }

    /// Runs one of the `own` commands, which has been given its seed. A failure stops the search.
    pub fn run_own(&self, recipe: &Recipe) -> Result<Arc<[u8]>, SearchError> {
        let input = self.run_or_stop(recipe)?;
        if input.trim_ascii().is_empty() {
            self.refuse_silent(recipe)?;
        }
        self.first_run.get_or_init(|| (recipe.clone(), input.clone()));
        Ok(input)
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
