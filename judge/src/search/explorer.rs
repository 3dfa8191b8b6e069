//! The loop of every search.
//!
//! Its steps are numbered. Any number of threads carry them out, and the outcome is that of one thread:
//!
//! - A step is *planned* under a lock, in order: its source, its seed and any input to edit.
//! - It is *carried out* in parallel with others: the input is made and validated, and programs run on it.
//! - It is *recorded* under the lock, in order again: the goal scores it.
//! - Its *feedback* reaches the schedule and the corpus at its `horizon`, a fixed number of steps later. Applying it
//!   any sooner would make later plans depend on which thread was quickest.
//!
//! Only time can still make two searches differ: a deadline, or a run that is slow or times out in one of them.

use super::behaviour::Behaviour;
use super::case::NewCase;
use super::error::SearchError;
use super::generators::SeedFault;
use super::history::History;
use super::planner::{Feedback, Planner, Step};
use super::schedule::Bill;
use super::sources::{Draw, InputSource, Proposal, Repertoire, Sources};
use crate::model::{Event, Source};
use std::collections::{BTreeMap, HashSet};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

/// What a command looks for. Its methods are called under the lock, so they run no program.
pub trait Goal<'a>: Send {
    /// What the command's programs did on one case.
    type Observation: Send;

    /// Takes the observations in the order of the steps.
    fn score(&mut self, proposal: &Proposal<'a>, observation: Self::Observation) -> Score;

    /// Whether a source's inputs are worth making. Once this refuses a source, it must go on refusing it.
    fn wants_source(&self, _source: InputSource<'a>) -> bool {
        true
    }

    /// Whether an input is worth running programs on. Once this refuses an input, it must go on refusing it.
    fn wants(&self, _proposal: &Proposal<'a>) -> bool {
        true
    }

    /// Whether the search should end before this step. Steps up to the `horizon` of the last one that was scored may
    /// already be under way, so a goal that is to give the same result at any number of jobs waits for those.
    fn ends_before(&self, step: u64) -> bool;

    /// A line about its progress, unless the command shows its own.
    fn status(&self) -> Option<String>;
}

pub struct Score {
    /// If the input may be worth editing, why.
    pub behaviour: Option<Behaviour>,
    /// The CPU time of the programs that ran on it.
    pub cpu: Duration,
    /// The time of each program that the search should make slow, as `Climber::record` takes them.
    pub times: Vec<Option<Duration>>,
}

/// A search, which can be run for one goal after another.
pub struct Explorer<'a> {
    sources: &'a Sources<'a>,
    planner: Planner<'a>,
    /// The hashes of the inputs of all recorded steps.
    seen: HashSet<blake3::Hash>,
    pub history: History,
}

/// One call of `Explorer::run`, which its threads share.
struct Progress<'e, 'a, G: Goal<'a>> {
    explorer: &'e mut Explorer<'a>,
    goal: &'e mut G,
    /// The steps that are done, but wait for an earlier one to be recorded.
    done: BTreeMap<u64, (Step<'a>, Outcome<'a, G::Observation>)>,
    error: Option<SearchError>,
}

/// What came of carrying out a step.
enum Outcome<'a, O> {
    NoInput,
    /// The spec's generator found no input, for this reason.
    Obstacle(String),
    /// The source failed in a way that stops the search.
    Stopped(SearchError),
    Made {
        proposal: Proposal<'a>,
        hash: blake3::Hash,
        /// `None` if the input was already known to be a repeat, or not wanted.
        examination: Option<Result<Examination<O>, SearchError>>,
    },
}

enum Examination<O> {
    Illegal(String),
    /// There is one observation for each of the input's cases.
    Observed(Vec<O>),
}

impl<'a> Explorer<'a> {
    pub fn new(sources: &'a Sources<'a>, repertoire: Repertoire, first_seed: u64) -> Self {
        let planner = Planner::new(sources.scheduled(repertoire), first_seed);
        Self { sources, planner, seen: HashSet::new(), history: History::default() }
    }

    /// The number that the next step will have.
    pub fn next_step(&self) -> u64 {
        self.planner.next_step()
    }

    /// Gives a source one step, before those of the schedule.
    pub fn offer(&mut self, source: InputSource<'a>) {
        self.planner.offered.push_back(source);
    }

    /// How many of the offered sources have not had their step yet.
    pub fn offers_left(&self) -> usize {
        self.planner.offered.len()
    }

    /// Drops the offers that are left, and returns how many there were.
    pub fn withdraw_offers(&mut self) -> usize {
        self.planner.offered.drain(..).count()
    }

    /// Keeps the search from trying an input that is already known.
    pub fn exclude(&mut self, input: &[u8]) {
        self.seen.insert(blake3::hash(input));
    }

    /// Takes an input that was found outside the loop.
    pub fn add_to_corpus(&mut self, behaviour: Behaviour, input: Arc<[u8]>) {
        self.planner.add_to_corpus(behaviour, input);
    }

    /// Whether the sources have stopped giving new inputs.
    pub fn is_exhausted(&self) -> bool {
        self.planner.is_exhausted()
    }

    /// Whether the sources have nothing left, even with all that the search has learnt.
    pub fn is_finished(&self) -> bool {
        self.planner.is_finished()
    }

    /// How many of the standard attacks and shapes have not been tried at full size.
    pub fn designs_left(&self) -> u64 {
        self.planner.designs_left()
    }

    /// Takes steps until the goal ends the search, the sources are exhausted, or `deadline` has passed. `observe` runs
    /// the command's programs on a legal case, which has no answer yet. Many threads call it at once.
    pub fn run<G: Goal<'a>>(
        &mut self,
        goal: &mut G,
        deadline: Instant,
        observe: impl Fn(&Proposal<'a>, NewCase) -> Result<G::Observation, SearchError> + Sync,
    ) -> Result<(), SearchError> {
        let sources = self.sources;
        let engine = sources.jury.engine;
        let progress = Mutex::new(Progress { explorer: self, goal, done: BTreeMap::new(), error: None });
        let step_recorded = Condvar::new();
        engine.each(engine.jobs(), |_| {
            let mut locked = progress.lock().unwrap();
            while locked.error.is_none() && Instant::now() < deadline {
                if let Some(step) = locked.plan() {
                    if let Some(status) = locked.goal.status() {
                        engine.observe(Event::Status(status));
                    }
                    drop(locked);
                    let outcome = carry_out(sources, &step, &progress, &observe);
                    locked = progress.lock().unwrap();
                    locked.finish(step, outcome);
                    step_recorded.notify_all();
                } else if locked.explorer.planner.has_steps_under_way() {
                    (locked, _) = step_recorded.wait_timeout(locked, deadline - Instant::now()).unwrap();
                } else {
                    break;
                }
            }
            Ok::<_, SearchError>(())
        })?;
        progress.into_inner().unwrap().error.map_or(Ok(()), Err)
    }

    /// The user's generator and its fault, if it does not give one input for each seed.
    pub fn seed_fault(&self) -> Result<Option<(&'a Source, SeedFault)>, SearchError> {
        self.sources.generators.seed_fault(self.history.generated, self.history.generated_again)
    }
}

/// Makes a step's input and runs programs on it. It holds the lock only to skip work that would be thrown away.
fn carry_out<'a, G: Goal<'a>>(
    sources: &Sources<'a>,
    step: &Step<'a>,
    progress: &Mutex<Progress<'_, 'a, G>>,
    observe: &impl Fn(&Proposal<'a>, NewCase) -> Result<G::Observation, SearchError>,
) -> Outcome<'a, G::Observation> {
    if let Err(cancelled) = sources.jury.engine.check_cancelled() {
        return Outcome::Stopped(cancelled.into());
    }
    if !progress.lock().unwrap().goal.wants_source(step.source) {
        return Outcome::NoInput;
    }
    let proposal = match sources.propose(step.source, step.number, step.seed, step.start.clone()) {
        Ok(Draw::Input(proposal)) => proposal,
        Ok(Draw::Obstacle(why)) => return Outcome::Obstacle(why),
        Ok(Draw::Nothing) => return Outcome::NoInput,
        Err(error) => return Outcome::Stopped(error),
    };
    let hash = blake3::hash(&proposal.input);
    let is_worth_trying = {
        let locked = progress.lock().unwrap();
        !locked.explorer.seen.contains(&hash) && locked.goal.wants(&proposal)
    };
    let try_input = || match sources.admit(&proposal)? {
        Ok(cases) => {
            cases.into_iter().map(|case| observe(&proposal, case)).collect::<Result<_, _>>().map(Examination::Observed)
        }
        Err(why) => Ok(Examination::Illegal(why)),
    };
    let examination = is_worth_trying.then(try_input);
    Outcome::Made { proposal, hash, examination }
}

impl<'a, G: Goal<'a>> Progress<'_, 'a, G> {
    /// `None` if there is no next step, or if it has to wait for the feedback of a step that is under way.
    fn plan(&mut self) -> Option<Step<'a>> {
        if self.goal.ends_before(self.explorer.next_step()) { None } else { self.explorer.planner.plan() }
    }

    /// Takes a step that is done, and records every step that no longer waits for an earlier one.
    fn finish(&mut self, step: Step<'a>, outcome: Outcome<'a, G::Observation>) {
        self.done.insert(step.number, (step, outcome));
        while let Some((step, outcome)) = self.done.remove(&self.explorer.planner.next_to_record()) {
            let mut feedback = Feedback::default();
            // With one thread, the steps after an error would not have been taken.
            if self.error.is_none() {
                match self.record(&step, outcome) {
                    Ok(own) => feedback = own,
                    Err(error) => self.error = Some(error),
                }
            }
            self.explorer.planner.add_feedback(step, feedback);
        }
    }

    /// Only now are all earlier steps known. So this asks the questions of `carry_out` again, and throws away the
    /// work that a single thread would not have done.
    fn record(&mut self, step: &Step<'a>, outcome: Outcome<'a, G::Observation>) -> Result<Feedback<'a>, SearchError> {
        if !self.goal.wants_source(step.source) {
            return Ok(Feedback::default());
        }
        let (proposal, hash, examination) = match outcome {
            Outcome::Made { proposal, hash, examination } => (proposal, hash, examination),
            Outcome::NoInput => return Ok(Feedback::default()),
            Outcome::Obstacle(why) => {
                self.explorer.history.add_obstacle(step.source, why);
                return Ok(Feedback::default());
            }
            Outcome::Stopped(error) => return Err(error),
        };
        let mut feedback = Feedback { bill: Bill { bytes: proposal.input.len(), cpu: None }, ..Feedback::default() };
        if self.explorer.sources.generators.take_refusal(&hash) {
            return Ok(feedback);
        }
        let is_repeat = !self.explorer.seen.insert(hash);
        self.explorer.history.add_input(&proposal, is_repeat);
        if is_repeat || !self.goal.wants(&proposal) {
            return Ok(feedback);
        }
        match examination.expect("an input that was refused then would be refused now")? {
            Examination::Illegal(why) => self.explorer.history.add_obstacle(step.source, why),
            Examination::Observed(observations) => {
                self.explorer.history.has_tried_input = true;
                let scores: Vec<_> = observations.into_iter().map(|seen| self.goal.score(&proposal, seen)).collect();
                feedback.bill.cpu = Some(scores.iter().map(|score| score.cpu).sum());
                feedback.timed =
                    proposal.designed.map(|designed| *designed).zip(scores.first().map(|score| score.times.clone()));
                let behaviour = scores.into_iter().filter_map(|score| score.behaviour).min();
                feedback.to_keep = behaviour.map(|behaviour| (behaviour, proposal.input));
            }
        }
        Ok(feedback)
    }
}
