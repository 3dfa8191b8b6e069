//! Plans the steps of a search. A plan depends only on the first seed and on the feedback of earlier steps, and each
//! step's feedback takes effect at a fixed later step. So the plans are the same for any number of threads.

use super::behaviour::Behaviour;
use super::corpus::{Addition, Corpus, Parent};
use super::schedule::{Bill, Schedule, Terms, Turn};
use super::sources::InputSource;
use std::collections::VecDeque;
use std::sync::Arc;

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
    /// The input to edit, for `InputSource::EditOfCorpus`.
    pub parent: Option<Parent>,
    /// `None` for a source that was offered, and not scheduled.
    turn: Option<Turn>,
}

/// What later plans learn from a step.
#[derive(Default)]
pub struct Feedback {
    pub bill: Bill,
    /// The step's input, if it may be worth editing, and why.
    pub to_keep: Option<(Behaviour, Arc<[u8]>)>,
}

pub struct Planner<'a> {
    /// The sources that each get one step, before any from the schedule.
    pub offered: VecDeque<InputSource<'a>>,
    /// The schedule refers to these by their indices.
    sources: Vec<InputSource<'a>>,
    schedule: Schedule,
    corpus: Corpus,
    first_seed: u64,
    /// How many steps have been planned, and how many of those have given their feedback.
    planned: u64,
    recorded: u64,
    /// The feedback whose horizon has not come yet, in the order of the steps.
    waiting: VecDeque<(Step<'a>, Feedback)>,
}

impl<'a> Planner<'a> {
    pub fn new(sources: Vec<(InputSource<'a>, Terms)>, first_seed: u64) -> Self {
        Self {
            offered: VecDeque::new(),
            schedule: Schedule::new(sources.iter().map(|(_, terms)| *terms)),
            sources: sources.into_iter().map(|(source, _)| source).collect(),
            corpus: Corpus::default(),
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

    /// The next step. `None` if it needs the feedback of a step that is under way, or if all sources are exhausted.
    pub fn plan(&mut self) -> Option<Step<'a>> {
        let number = self.next_step();
        if self.has_steps_under_way() && horizon(self.next_to_record()) < number {
            return None;
        }
        self.apply_feedback(|step| horizon(step) < number);
        if self.offered.is_empty() && self.is_exhausted() && !self.has_steps_under_way() {
            // The remaining feedback may give the corpus something new to edit.
            self.apply_feedback(|_| true);
        }
        let step = match self.offered.pop_front() {
            Some(source) => Step { number, source, seed: self.first_seed, parent: None, turn: None },
            None => {
                let turn = self.schedule.next_turn()?;
                let source = self.sources[turn.source];
                let parent = if matches!(source, InputSource::EditOfCorpus) { self.corpus.next_parent() } else { None };
                Step {
                    number,
                    source,
                    seed: self.first_seed.wrapping_add(turn.earlier_turns),
                    parent,
                    turn: Some(turn),
                }
            }
        };
        self.planned = number;
        Some(step)
    }

    /// Takes the feedback of the step that is `next_to_record`.
    pub fn add_feedback(&mut self, step: Step<'a>, feedback: Feedback) {
        self.recorded = step.number;
        self.waiting.push_back((step, feedback));
    }

    /// Applies the feedback of the steps for whose numbers it `is_due`.
    fn apply_feedback(&mut self, is_due: impl Fn(u64) -> bool) {
        while let Some((step, Feedback { bill, to_keep })) = self.waiting.pop_front_if(|(step, _)| is_due(step.number))
        {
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
        }
    }

    pub fn add_to_corpus(&mut self, behaviour: Behaviour, input: Arc<[u8]>) -> Addition {
        let addition = self.corpus.add(behaviour, input);
        let editor = self.sources.iter().position(|source| matches!(source, InputSource::EditOfCorpus));
        if let Some(editor) = editor.filter(|_| addition != Addition::Refused) {
            self.schedule.revive(editor);
        }
        addition
    }
}
