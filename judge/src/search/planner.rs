//! Plans the steps of a search. A plan depends only on the first seed and on the feedback of earlier steps, and each
//! step's feedback takes effect at a fixed later step. So the plans are the same for any number of threads.

use super::behaviour::Behaviour;
use super::climber::{Climber, Designed};
use super::corpus::{Addition, Corpus};
use super::schedule::{Bill, Schedule, Terms, Turn};
use super::sources::{InputSource, Start};
use crate::inputs::Scale;
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

/// The last step that is planned without the feedback of `step`.
///
/// A short lag lets a search learn quickly at its start. A long one keeps the other threads busy while one of them
/// waits for a slow run.
pub fn horizon(step: u64) -> u64 {
    step + (step / 4).clamp(16, 2048)
}

pub struct Step<'a> {
    /// The first step is 1.
    pub number: u64,
    pub source: InputSource<'a>,
    /// Each source counts up from the first seed. So a search that starts at this seed begins with this step's input.
    pub seed: u64,
    /// What to start from, for the sources that depend on earlier steps.
    pub start: Option<Start<'a>>,
    /// `None` for a source that was offered, and not scheduled.
    turn: Option<Turn>,
}

/// What later plans learn from a step.
#[derive(Default)]
pub struct Feedback<'a> {
    pub bill: Bill,
    /// The step's input, if it may be worth editing, and why.
    pub to_keep: Option<(Behaviour, Arc<[u8]>)>,
    /// The design of the step's input, if it has one, and the time of each program that the goal wants to make slow.
    pub timed: Option<(Designed<'a>, Vec<Option<Duration>>)>,
}

pub struct Planner<'a> {
    /// The sources that each get one step, before any from the schedule.
    pub offered: VecDeque<InputSource<'a>>,
    /// The schedule refers to these by their indices.
    sources: Vec<InputSource<'a>>,
    schedule: Schedule,
    corpus: Corpus,
    climber: Climber<'a>,
    first_seed: u64,
    /// How many steps have been planned, and how many of those have given their feedback.
    planned: u64,
    recorded: u64,
    /// The feedback whose horizon has not come yet, in the order of the steps.
    waiting: VecDeque<(Step<'a>, Feedback<'a>)>,
}

impl<'a> Planner<'a> {
    pub fn new(sources: Vec<(InputSource<'a>, Terms)>, first_seed: u64) -> Self {
        Self {
            offered: VecDeque::new(),
            schedule: Schedule::new(sources.iter().map(|(_, terms)| *terms)),
            sources: sources.into_iter().map(|(source, _)| source).collect(),
            corpus: Corpus::default(),
            climber: Climber::default(),
            first_seed,
            planned: 0,
            recorded: 0,
            waiting: VecDeque::new(),
        }
    }

    pub fn next_step(&self) -> u64 {
        self.planned + 1
    }

    pub fn next_to_record(&self) -> u64 {
        self.recorded + 1
    }

    pub fn has_steps_under_way(&self) -> bool {
        self.recorded < self.planned
    }

    /// Whether every scheduled source has long given only misses.
    pub fn is_exhausted(&self) -> bool {
        self.schedule.least_spender().is_none()
    }

    /// Whether there will never be another step.
    pub fn is_finished(&self) -> bool {
        self.is_exhausted() && self.waiting.is_empty()
    }

    /// How many designs have not been tried at full size.
    pub fn designs_left(&self) -> u64 {
        let lists = (0..self.sources.len())
            .filter(|&index| matches!(self.sources[index], InputSource::Designs(_, _, Scale::FULL)));
        lists.map(|index| self.schedule.turns_left(index)).sum()
    }

    /// The next step. `None` if it needs the feedback of a step that is under way, or if all sources are exhausted.
    pub fn plan(&mut self) -> Option<Step<'a>> {
        let number = self.next_step();
        if self.has_steps_under_way() && horizon(self.next_to_record()) < number {
            return None;
        }
        self.apply_feedback(|step| horizon(step) < number);
        let step = match self.offered.pop_front() {
            Some(source) => Step { number, source, seed: self.first_seed, start: None, turn: None },
            None => match self.scheduled_step(number) {
                Some(step) => step,
                None if self.has_steps_under_way() => return None,
                None => {
                    // The remaining feedback may give the corpus or the climber something new to edit.
                    self.apply_feedback(|_| true);
                    self.scheduled_step(number)?
                }
            },
        };
        self.planned = number;
        Some(step)
    }

    fn scheduled_step(&mut self, number: u64) -> Option<Step<'a>> {
        loop {
            let turn = self.schedule.next_turn()?;
            let (source, seed) = (self.sources[turn.source], self.first_seed.wrapping_add(turn.earlier_turns));
            let start = match source {
                InputSource::EditOfCorpus => self.corpus.next_parent().map(Start::Input),
                InputSource::Climb(level) => self.climber.next_move(level, seed).map(Start::Design),
                _ => None,
            };
            if start.is_some() || !matches!(source, InputSource::Climb(_)) {
                return Some(Step { number, source, seed, start, turn: Some(turn) });
            }
            self.schedule.suspend(turn);
        }
    }

    /// Takes the feedback of the step that is `next_to_record`.
    pub fn add_feedback(&mut self, step: Step<'a>, feedback: Feedback<'a>) {
        self.recorded = step.number;
        self.waiting.push_back((step, feedback));
    }

    /// Applies the feedback of the steps for whose numbers it `is_due`.
    fn apply_feedback(&mut self, is_due: impl Fn(u64) -> bool) {
        while let Some((step, feedback)) = self.waiting.pop_front_if(|(step, _)| is_due(step.number)) {
            let Feedback { bill, to_keep, timed } = feedback;
            // The edits of a slow input would be slow too, which only the goal's best input is worth.
            let is_slow = bill.cpu.is_some_and(|cpu| self.schedule.is_slow(cpu));
            let addition = match to_keep {
                Some((behaviour, input)) if !is_slow || behaviour == Behaviour::Best => {
                    self.add_to_corpus(behaviour, input)
                }
                _ => Addition::Refused,
            };
            if let Some(turn) = &step.turn {
                self.schedule.settle(turn, &bill, addition == Addition::Discovery);
            }
            if timed.is_some_and(|(designed, times)| self.climber.record(&designed, &times)) {
                self.revive(|source| matches!(source, InputSource::Climb(_)));
            }
        }
    }

    pub fn add_to_corpus(&mut self, behaviour: Behaviour, input: Arc<[u8]>) -> Addition {
        let addition = self.corpus.add(behaviour, input);
        if addition != Addition::Refused {
            self.revive(|source| matches!(source, InputSource::EditOfCorpus));
        }
        addition
    }

    fn revive(&mut self, has_new_work: impl Fn(InputSource) -> bool) {
        for (index, _) in self.sources.iter().enumerate().filter(|&(_, &source)| has_new_work(source)) {
            self.schedule.revive(index);
        }
    }
}
