//! Judges the accepted submissions on the standard attacks, and climbs to the input on which each is slowest.

use super::disputes::{Agreement, Disputes};
use super::pool::PooledCase;
use crate::inputs::{Attack, Scale};
use crate::model::{Climb, SlowestRun, milliseconds};
use crate::search::{Explorer, Goal, InputSource, Proposal, Repertoire, Score, SearchError, Solved, Sources};
use std::time::{Duration, Instant};

/// How many variants of one attack are kept as new cases, and how many attacks in all.
const MAX_VARIANTS: usize = 2;
const MAX_ATTACKS: usize = 16;
/// A submission's slowest input is worth a case only if it takes this part of the limit.
const NOTABLE_SHARE: f64 = 0.1;

pub struct Ascent<'a> {
    explorer: Explorer<'a>,
    goal: AscentGoal<'a>,
}

struct AscentGoal<'a> {
    sources: &'a Sources<'a>,
    disputes: &'a Disputes<'a>,
    tried: u64,
    /// By accepted submission, its longest time and the case for it.
    slowest: Vec<Option<(Duration, PooledCase)>>,
    attacks: Vec<(Attack, PooledCase)>,
}

impl<'a> Ascent<'a> {
    pub fn new(sources: &'a Sources<'a>, disputes: &'a Disputes<'a>, known_inputs: &[&[u8]], seed: u64) -> Self {
        let mut explorer = Explorer::new(sources, Repertoire::Designs, seed);
        known_inputs.iter().for_each(|input| explorer.exclude(input));
        let slowest = disputes.accepted.iter().map(|_| None).collect();
        Self { explorer, goal: AscentGoal { sources, disputes, tried: 0, slowest, attacks: Vec::new() } }
    }

    /// Climbs until no edit gains any more. It can be called again to go on.
    pub fn search(&mut self, deadline: Instant) -> Result<(), SearchError> {
        let AscentGoal { sources, disputes, .. } = self.goal;
        self.explorer.run(&mut self.goal, deadline, |proposal, case| {
            let solved = sources.jury.solve_or_blame(case, proposal.source.patience(), &proposal.origin)?;
            let agreement = if disputes.note_trusted(&solved, sources.space) {
                disputes.compare(&solved.case)?
            } else {
                Agreement { is_contested: false, times: vec![Some(Duration::ZERO); disputes.accepted.len()] }
            };
            Ok((solved, agreement))
        })
    }

    /// The inputs of the attacks, in the order in which they were tried.
    pub fn attacks(&self) -> impl Iterator<Item = &PooledCase> {
        self.goal.attacks.iter().map(|(_, pooled)| pooled)
    }

    /// The slowest input of each submission that is not quick on all of them.
    pub fn slow_cases(&self) -> impl Iterator<Item = &PooledCase> {
        let is_notable = |(run, _): &(SlowestRun, _)| run.cpu_ms >= NOTABLE_SHARE * run.time_limit_ms;
        self.slowest_runs().filter(is_notable).map(|(_, pooled)| pooled).filter(|pooled| pooled.case.answer.is_some())
    }

    fn slowest_runs(&self) -> impl Iterator<Item = (SlowestRun, &PooledCase)> {
        let AscentGoal { sources, disputes, slowest, .. } = &self.goal;
        disputes.accepted.iter().zip(slowest).filter_map(|(accepted, slowest)| {
            let (time, pooled) = slowest.as_ref()?;
            let run = SlowestRun {
                program: accepted.source.name.clone(),
                cpu_ms: milliseconds(*time),
                time_limit_ms: milliseconds(sources.jury.limits_of(&accepted.program).time),
                generated_by: pooled.origin.clone(),
            };
            Some((run, pooled))
        })
    }

    /// `None` if there was nothing to build large inputs from.
    pub fn describe(&self) -> Option<Climb> {
        let climb = Climb {
            tried: self.goal.tried,
            not_tried: self.explorer.designs_left(),
            not_legal: self.explorer.history.failed_designs,
            is_complete: self.goal.tried > 0 && self.explorer.is_finished(),
            slowest: self.slowest_runs().map(|(run, _)| run).collect(),
        };
        (!self.goal.sources.designers.is_empty()).then_some(climb)
    }
}

impl AscentGoal<'_> {
    /// A collision for the constants of a right solution says nothing about a wrong one, so none is kept.
    fn has_room_for(&self, attack: Attack) -> bool {
        let variants = self.attacks.iter().filter(|(kept, _)| *kept == attack).count();
        variants < MAX_VARIANTS && self.attacks.len() < MAX_ATTACKS && !matches!(attack, Attack::Collision(..))
    }
}

impl<'a> Goal<'a> for AscentGoal<'a> {
    type Observation = (Solved, Agreement);

    fn score(&mut self, proposal: &Proposal<'a>, (solved, Agreement { times, .. }): Self::Observation) -> Score {
        self.tried += 1;
        let pooled = || PooledCase::new(proposal, solved.case.clone());
        for (slowest, time) in self.slowest.iter_mut().zip(&times) {
            if let Some(time) = *time
                && slowest.as_ref().is_none_or(|(longest, _)| *longest < time)
            {
                *slowest = Some((time, pooled()));
            }
        }
        if let InputSource::Designs(_, _, Scale::FULL) = proposal.source
            && let Some(attack) = proposal.designed.as_ref().and_then(|designed| designed.design.attack)
            && solved.case.answer.is_some()
            && self.has_room_for(attack)
        {
            self.attacks.push((attack, pooled()));
        }
        Score { behaviour: None, cpu: solved.cpu + times.iter().flatten().sum(), times }
    }

    fn ends_before(&self, _: u64) -> bool {
        false
    }

    fn status(&self) -> Option<String> {
        Some(format!("{}: searching for slow inputs · {} tried", self.sources.jury.problem.name, self.tried))
    }
}
