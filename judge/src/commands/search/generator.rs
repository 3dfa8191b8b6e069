//! New valid inputs for any number of threads: from the generator program, from the spec, and by editing others.

use super::Options;
use super::answers::AnswerKind;
use super::family::{CASE_COMMAND_FAMILIES, Family, Origin};
use super::format::Reach;
use super::format::{Basis, Format, Goal};
use super::found::SMALL;
use super::searcher::{Search, SearchError};
use super::trusted::TimeBudget;
use crate::engine::{Reuse, ValidationMode};
use crate::inputs::draft::Departure;
use crate::inputs::{Guide, Random, vary};
use crate::judging::case::Content;
use crate::model::{Recipe, Source};
use fastrand::Rng;
use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// For each kind of answer, so many inputs are kept to be edited.
const PARENTS_PER_KIND: usize = 12;
const MAX_KINDS: usize = 300;
const MAX_PARENT_BYTES: usize = 16 * SMALL;
/// How many of the generator program's inputs are kept, to guess their format from.
const MAX_EXAMPLES: usize = 40;
/// A family whose inputs are slow to make or to judge gets at most this multiple of an equal share of the time.
const MAX_SHARE: f64 = 1.5;

/// Where an input is from, and the input.
type Candidate = (String, Arc<[u8]>);

pub struct Generated {
    /// Its place in the order of the search.
    pub step: u64,
    pub seed: u64,
    /// A search from this seed makes it again.
    pub first_seed: u64,
    /// The generator's command, or the kind of input.
    pub origin: String,
    pub input: Arc<[u8]>,
    pub departure: Departure,
    /// Full if the generator program wrote it.
    pub time_budget: TimeBudget,
    family: usize,
    started: Instant,
}

pub struct Request<'a> {
    pub deadline: Instant,
    pub last_step: u64,
    /// After a failure, only small inputs that this accepts.
    pub filter: Option<&'a dyn Fn(&Generated) -> bool>,
}

pub struct Generator<'a> {
    search: &'a Search<'a>,
    format: &'a Format<'a>,
    commands: Vec<Recipe>,
    families: Vec<Family>,
    guide: Option<Guide>,
    goal: Goal,
    first_seed: u64,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// Counts the pairs of a seed and a family.
    position: u64,
    steps: u64,
    /// By family.
    usage: Vec<Usage>,
    /// With the first step that gave each.
    seen: HashMap<blake3::Hash, u64>,
    parents: BTreeMap<AnswerKind, Vec<Arc<[u8]>>>,
    examples: Vec<Arc<[u8]>>,
    /// The first command for a search that was run, its seed and its output.
    first_run: Option<(usize, u64, Arc<[u8]>)>,
    /// Why the spec last gave no valid input.
    obstacle: Option<String>,
    /// Why an input was last skipped as invalid.
    last_rejection: Option<String>,
}

#[derive(Clone, Copy, Default)]
struct Usage {
    spent: Duration,
    given: u32,
    /// How many of those a later step had given already.
    given_twice: u32,
    repeats: u32,
    /// In a row.
    misses: usize,
}

impl Request<'_> {
    pub fn until(deadline: Instant) -> Self {
        Self { deadline, last_step: u64::MAX, filter: None }
    }
}

impl<'a> Generator<'a> {
    pub fn new(search: &'a Search<'a>, format: &'a Format<'a>, options: &'a Options, goal: Goal) -> Self {
        let programs = &search.problem.programs;
        let commands = match options.generator_args.is_empty() && !programs.stress.is_empty() {
            true => programs.stress.clone(),
            false => programs.generator.iter().map(|it| Recipe::seeded(it.clone(), &options.generator_args)).collect(),
        };
        let families = Family::all(commands.len(), programs.generator.is_some(), format, goal);
        let state = State { usage: vec![Usage::default(); families.len()], ..State::default() }.into();
        Self { search, format, commands, families, guide: format.guide(None), goal, first_seed: options.seed, state }
    }

    /// One of the problem's cases as an input of the search. It comes before all others, and is not given again.
    pub fn adopt(&self, name: &str, input: &Arc<[u8]>) -> Generated {
        self.reserve(input);
        Generated {
            step: 0,
            seed: self.first_seed.wrapping_sub(1),
            first_seed: self.first_seed,
            origin: format!("case {name}"),
            input: input.clone(),
            departure: Departure::default(),
            time_budget: TimeBudget::Short,
            family: usize::MAX,
            started: Instant::now(),
        }
    }

    /// Keeps it from giving an input that was made elsewhere. Returns whether that is new.
    pub fn reserve(&self, input: &[u8]) -> bool {
        let hash = blake3::hash(input);
        self.state.lock().unwrap().seen.insert(hash, 0).is_none()
    }

    pub fn is_exhausted(&self) -> bool {
        let state = self.state.lock().unwrap();
        self.families.iter().zip(&state.usage).all(|(family, usage)| usage.misses >= family.max_misses())
    }

    /// `None` if the request has ended, or if there are no more inputs. An error comes with its step.
    pub fn next(&self, request: &Request) -> Result<Option<Generated>, (u64, SearchError)> {
        while let Some((step, family, seed)) = self.claim(request) {
            let started = Instant::now();
            let attempt = || {
                self.search.engine.check_cancelled()?;
                let Some((origin, input)) = self.make(family, seed)? else { return Ok(Err(true)) };
                if !self.is_new(family, step, &input) {
                    return Ok(Err(true));
                }
                let own = self.families[family].origin;
                let first_seed = if matches!(own, Origin::EditedInput) { self.first_seed } else { seed };
                let time_budget = if matches!(own, Origin::Program(..)) { TimeBudget::Full } else { TimeBudget::Short };
                let is_packages = matches!(own, Origin::CaseCommands(_));
                let departure = if is_packages { Departure::default() } else { self.format.departure(&input) };
                let generated =
                    Generated { step, seed, first_seed, origin, input, departure, time_budget, family, started };
                if request.filter.is_some_and(|is_wanted| !is_wanted(&generated)) {
                    return Ok(Err(false));
                }
                Ok(if self.is_valid(&generated)? { Ok(generated) } else { Err(true) })
            };
            let outcome = attempt().map_err(|error| (step, error))?;
            let usage = &mut self.state.lock().unwrap().usage[family];
            usage.misses = if matches!(outcome, Err(true)) { usage.misses + 1 } else { 0 };
            match outcome {
                Ok(generated) => return Ok(Some(generated)),
                Err(_) => usage.spent += started.elapsed(),
            }
        }
        Ok(None)
    }

    /// The next step, its family and its seed.
    fn claim(&self, request: &Request) -> Option<(u64, usize, u64)> {
        let (mut state, count) = (self.state.lock().unwrap(), self.families.len() as u64);
        let is_live = |at: &usize| {
            let family = &self.families[*at];
            let is_unwanted =
                request.filter.is_some() && (family.is_large() || matches!(family.origin, Origin::EditedInput));
            state.usage[*at].misses < family.max_misses() && !is_unwanted
        };
        let mut live: Vec<_> = (0..self.families.len()).filter(is_live).collect();
        if self.goal != Goal::Slowness {
            let usages: Vec<_> = live.iter().map(|&at| state.usage[at]).collect();
            live.retain(|&at| !state.usage[at].exceeds_share(&usages));
        }
        if live.is_empty() || state.steps >= request.last_step || Instant::now() >= request.deadline {
            return None;
        }
        loop {
            let (family, seed) =
                ((state.position % count) as usize, self.first_seed.wrapping_add(state.position / count));
            state.position += 1;
            if live.contains(&family) && self.families[family].is_due(seed) {
                state.steps += 1;
                return Some((state.steps, family, seed));
            }
        }
    }

    fn make(&self, family: usize, seed: u64) -> Result<Option<Candidate>, SearchError> {
        let (format, mut rng) = (self.format, Rng::with_seed(seed ^ (family as u64) << 48));
        let edit = |origin: String, input: &[u8], rng: &mut Rng| {
            Some((origin, vary(input, self.guide.as_ref()?, &format.hints, &mut Random::keyed(rng.u64(..), 0)).into()))
        };
        Ok(match self.families[family].origin {
            Origin::Program(at) => {
                let recipe = self.commands[at].with_seed(seed);
                let input = self.run(&recipe)?;
                self.state.lock().unwrap().first_run.get_or_insert_with(|| (at, seed, input.clone()));
                Some((recipe.command(), input))
            }
            Origin::CaseCommands(number) => {
                // Such a generator may read its seed as a 32-bit number, and may fail with some.
                let (turn, count) = (seed % (1 << 29) * CASE_COMMAND_FAMILIES + number, self.commands.len() as u64);
                let recipe = self.commands[(turn % count) as usize].with_seed(turn / count);
                match self.search.context.generate_input(&recipe, Reuse::Fresh)? {
                    Ok(mut input) => Some((recipe.command(), input.bytes(u64::MAX)?.into())),
                    Err(_) => None,
                }
            }
            Origin::Spec(mix, reach) => {
                let name = self.search.problem.programs.spec.as_ref().map_or("the draft", |it| &it.source.name);
                match format.spec(reach).map(|spec| mix.input(spec, &format.hints, seed ^ (reach as u64) << 48)) {
                    Some(Ok(input)) => Some((format!("{name}: {}", mix.name()), input.into())),
                    Some(Err(why)) if !mix.is_large() => {
                        self.state.lock().unwrap().obstacle.get_or_insert(why.to_string());
                        None
                    }
                    _ => None,
                }
            }
            Origin::EditedCase => {
                // Small cases come first, and are chosen most.
                let case = rng.choice(0..format.cases.len()).map(|last| &format.cases[rng.usize(..=last)]);
                case.and_then(|(case, input)| edit(format!("an edit of case {}", case.name), input, &mut rng))
            }
            Origin::EditedInput => {
                let state = self.state.lock().unwrap();
                let parent = rng.choice(state.parents.values()).and_then(|inputs| rng.choice(inputs)).cloned();
                drop(state);
                parent.and_then(|input| edit("an edit of an earlier input".into(), &input, &mut rng))
            }
        })
    }

    fn run(&self, recipe: &Recipe) -> Result<Arc<[u8]>, SearchError> {
        let failed = |why| SearchError::stopped(self.search.problem, &recipe.generator, format!("the generator {why}"));
        Ok(self.search.context.generate_input(recipe, Reuse::Fresh)?.map_err(failed)?.bytes(u64::MAX)?.into())
    }

    fn is_new(&self, family: usize, step: u64, input: &Arc<[u8]>) -> bool {
        let (hash, mut state) = (blake3::hash(input), self.state.lock().unwrap());
        let first = state.seen.get(&hash).copied();
        if first.is_some_and(|first| first < step) {
            state.usage[family].repeats += 1;
            return false;
        }
        state.seen.insert(hash, step);
        state.usage[family].given_twice += u32::from(first.is_some());
        if first.is_none() && state.examples.len() < MAX_EXAMPLES && input.len() <= MAX_PARENT_BYTES {
            state.examples.push(input.clone());
        }
        true
    }

    /// The generator program's input must be valid. Otherwise this blames the program at fault.
    fn is_valid(&self, generated: &Generated) -> Result<bool, SearchError> {
        let (search, Generated { origin, input, .. }) = (self.search, generated);
        let rejection = match self.families[generated.family].origin {
            Origin::Spec(..) => {
                let mut content = Content::of_bytes(input.clone());
                let mut rejections =
                    search.context.program_rejections(&mut content, None, &search.settings, ValidationMode::New);
                rejections.next().transpose()?
            }
            _ => search.validate(input)?,
        };
        let Some(rejection) = rejection else { return Ok(true) };
        let (validator, why) = (search.problem.programs.input_validator(rejection.validator), &rejection.message);
        self.state.lock().unwrap().last_rejection = Some(format!("{} did not accept the last: {why}", validator.name));
        let (culprit, message) = match (self.families[generated.family].origin, rejection.is_invalid()) {
            (Origin::Program(at), true) => (
                &self.commands[at].generator,
                format!("`{origin}` wrote an input that {} rejects: {why}", validator.name),
            ),
            (Origin::Program(..), false) => {
                (validator, format!("the validator {} fails on the input of `{origin}`: {why}", validator.name))
            }
            (Origin::Spec(..), _) => {
                self.state.lock().unwrap().obstacle = Some(format!("{} rejects what it gives: {why}", validator.name));
                return Ok(false);
            }
            _ => return Ok(false),
        };
        Err(SearchError::stopped(search.problem, culprit, message))
    }

    /// Call this when an input has been used. With an answer, it may be edited later.
    pub fn finish(&self, generated: &Generated, answer: Option<&[u8]>) {
        if let Some(usage) = self.state.lock().unwrap().usage.get_mut(generated.family) {
            (usage.spent, usage.given) = (usage.spent + generated.started.elapsed(), usage.given + 1);
        }
        let is_parent = generated.input.len() <= MAX_PARENT_BYTES && generated.departure.doubts.is_empty();
        if let Some(answer) = answer.filter(|_| is_parent) {
            self.add_parent(AnswerKind::of(answer, &self.format.hints), &generated.input);
        }
    }

    /// Edits start from each kind equally often, and so favour the rare kinds.
    pub fn add_parent(&self, kind: AnswerKind, input: &Arc<[u8]>) {
        let state = &mut *self.state.lock().unwrap();
        if state.parents.len() < MAX_KINDS || state.parents.contains_key(&kind) {
            let inputs = state.parents.entry(kind).or_default();
            inputs.insert(0, input.clone());
            inputs.truncate(if self.goal == Goal::Slowness { 2 } else { PARENTS_PER_KIND });
            let edits =
                self.families.iter().zip(&mut state.usage).filter(|(it, _)| matches!(it.origin, Origin::EditedInput));
            edits.for_each(|(_, usage)| usage.misses = 0);
        }
    }

    pub fn examples(&self) -> Vec<Arc<[u8]>> {
        self.state.lock().unwrap().examples.clone()
    }

    pub fn last_rejection(&self) -> Option<String> {
        self.state.lock().unwrap().last_rejection.clone()
    }

    /// An error if the problem's spec has given no input at all.
    pub fn check_spec(&self) -> Result<(), SearchError> {
        let (state, programs) = (self.state.lock().unwrap(), &self.search.problem.programs);
        let mut of_spec = self
            .families
            .iter()
            .zip(&state.usage)
            .filter(|(it, _)| matches!(it.origin, Origin::Spec(_, Reach::Likely)));
        let is_needed =
            matches!(self.format.basis, Basis::Spec(_)) && self.commands.is_empty() && self.format.cases.is_empty();
        match (&programs.spec, &state.obstacle) {
            (Some(spec), Some(why)) if is_needed && of_spec.all(|(_, usage)| usage.given == 0) => {
                Err(SearchError::stopped(self.search.problem, &spec.source, format!("the spec gives no input: {why}")))
            }
            _ => Ok(()),
        }
    }

    /// The generator program, and how it fails to give one input for each seed.
    pub fn seed_fault(&self) -> Result<Option<(&Source, SeedFault)>, SearchError> {
        let state = self.state.lock().unwrap();
        let own = self.families.iter().zip(&state.usage).filter(|(it, _)| matches!(it.origin, Origin::Program(..)));
        let own: Vec<_> = own.collect();
        let [given, repeats] = own.iter().fold([0, 0], |[given, repeats], (_, it)| {
            [given + it.given.saturating_sub(it.given_twice), repeats + it.repeats]
        });
        let is_exhausted = own.iter().all(|(family, usage)| usage.misses >= family.max_misses());
        let Some((at, seed, input)) = &state.first_run else { return Ok(None) };
        let fault = match self.run(&self.commands[*at].with_seed(*seed))? != *input {
            true if repeats > 4 * given => SeedFault::FollowsClock(given),
            true => SeedFault::Unrepeatable,
            false if is_exhausted => SeedFault::Repeats(given),
            false => return Ok(None),
        };
        Ok(Some((&self.commands[*at].generator, fault)))
    }
}

#[derive(Clone, Copy)]
pub enum SeedFault {
    /// It gave only so many different inputs.
    Repeats(u32),
    /// One seed gave two different inputs, and most seeds gave one of so many.
    FollowsClock(u32),
    /// One seed gave two different inputs.
    Unrepeatable,
}

impl Usage {
    /// At least one of `all` does not.
    fn exceeds_share(&self, all: &[Self]) -> bool {
        let cost = |it: &Self| it.spent.as_secs_f64() / f64::from(it.given.max(1));
        let total: f64 = all.iter().map(|it| it.spent.as_secs_f64()).sum();
        let cheapest = all.iter().filter(|it| it.given > 0).map(cost).fold(f64::INFINITY, f64::min);
        let spent = self.spent.as_secs_f64();
        spent > 0.5 && spent > MAX_SHARE * total / all.len() as f64 && cost(self) > 4.0 * cheapest
    }
}
