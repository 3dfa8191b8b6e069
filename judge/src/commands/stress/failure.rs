//! The goal of `stress`: a firm failure, on as simple an input as possible.

use super::found::{Conclusion, Found, Tally, why_nothing_was_tried};
use super::shrinking;
use super::trial::{Trial, TrialResult, TrustedFault};
use crate::exec::compile::Program;
use crate::inputs::Extent;
use crate::inputs::draft::Departure;
use crate::model::{Verdict, show_duration};
use crate::search::parallel::halfway_to;
use crate::search::{
    AnswerKind, Authority, Behaviour, Explorer, Goal, InputSource, InputSpace, Proposal, SMALL, Score, SearchError,
    SeedFault, Sources, horizon,
};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A pass on fewer inputs than this says nothing.
const MIN_INPUTS: u64 = 20;
/// How many of the problem's small cases are judged first, where it has no generator.
const MAX_CASES: usize = 8;
/// How many more steps look for a simpler failure. With a spec, shrinking does most of that work.
const STEPS_FOR_SIMPLER: u64 = 200;
const STEPS_FOR_SIMPLER_WITH_SPEC: u64 = 40;
/// How many more steps look for a firm failure after a doubtful one. Few inputs are like the samples, and these steps
/// try thousands of them.
const STEPS_FOR_FIRM: u64 = 10_000;

struct FailureGoal<'a> {
    space: &'a InputSpace<'a>,
    deadline: Instant,
    /// The failure that is closest to the samples, and then smallest.
    best: Option<Found>,
    /// Whether `best` has changed since it was last shrunk.
    awaits_shrinking: bool,
    /// The search ends after this step, or at this time.
    last_step: u64,
    ends_at: Instant,
    tally: Tally,
    first_failure: Option<Instant>,
    trusted_fault: Option<TrustedFault>,
}

/// Searches and shrinks by turns, until a failure is firm or there is no hope of one.
pub fn search<'a>(
    explorer: &mut Explorer<'a>,
    sources: &'a Sources<'a>,
    program: &Arc<Program>,
    deadline: Instant,
) -> Result<Conclusion<'a>, SearchError> {
    let space = sources.space;
    if sources.generators.own.is_empty() {
        let small_cases = space.cases.iter().filter(|stored| stored.input.len() <= SMALL);
        small_cases.take(MAX_CASES).for_each(|stored| explorer.offer(InputSource::Case(stored)));
    }
    let mut goal = FailureGoal::new(space, deadline);
    let mut drafted_for_shrinking = None;
    loop {
        match explorer.run(&mut goal, deadline, |proposal, case| Trial::run(sources, program, proposal, case)) {
            // A firm failure stands, even if a later input shows that another program is broken.
            Err(SearchError::Stopped(_)) if goal.has_firm_input() => {}
            outcome => outcome?,
        }
        let shrinking_ends = if goal.has_firm_input() { deadline } else { halfway_to(deadline) };
        let Some(found) = goal.best.as_mut().filter(|_| goal.awaits_shrinking) else { break };
        drafted_for_shrinking =
            shrinking::shrink(sources, &explorer.history.generated_examples, program, found, shrinking_ends)?;
        if goal.has_firm_input() {
            break;
        }
        goal.awaits_shrinking = false;
        goal.last_step = explorer.next_step() + STEPS_FOR_FIRM;
        goal.ends_at = deadline;
    }

    let FailureGoal { mut best, tally, first_failure, trusted_fault, .. } = goal;
    if let Some(found) = best.as_mut().filter(|found| found.result.verdict == Verdict::WrongAnswer)
        && trusted_fault.as_ref().is_some_and(|fault| fault.is_wrong_answer)
    {
        found.distrust = Some("the trusted solution, which fails one of the problem's own cases".into());
    }
    let seed_fault = explorer.seed_fault()?;
    let why_inconclusive = why_inconclusive(explorer, sources, &tally, seed_fault.map(|(_, fault)| fault));
    let trusted_fault = trusted_fault.map(|fault| fault.how);
    Ok(Conclusion {
        found: best,
        tally,
        first_failure,
        why_inconclusive,
        trusted_fault,
        seed_fault,
        drafted_for_shrinking,
    })
}

/// Why finding no failure would not be a pass.
fn why_inconclusive(
    explorer: &Explorer,
    sources: &Sources,
    tally: &Tally,
    seed_fault: Option<SeedFault>,
) -> Option<String> {
    let checked = tally.tried - tally.unchecked;
    Some(if tally.tried == 0 {
        why_nothing_was_tried(explorer)
    } else if checked == 0 && sources.jury.trusted.is_none() {
        "no output was checked; name a trusted solution, such as a brute force, with --against".into()
    } else if matches!(seed_fault, Some(SeedFault::FollowsClock(different)) if different >= checked) {
        "the generator ignores its seed".into()
    } else if checked >= MIN_INPUTS {
        return None;
    } else if checked == 0 {
        "the trusted solution answered none of them".into()
    } else if tally.unchecked > checked {
        format!("the trusted solution answered only {checked} of the inputs")
    } else if explorer.is_exhausted() {
        "there were too few different inputs".into()
    } else {
        "there was time for too few inputs; give a longer --duration".into()
    })
}

/// Orders failures, the best first. A firm one has a distance of zero.
fn rank(departure: &Departure, input: &[u8]) -> (u32, usize) {
    (departure.distance, input.len())
}

impl<'a> FailureGoal<'a> {
    fn new(space: &'a InputSpace<'a>, deadline: Instant) -> Self {
        Self {
            space,
            deadline,
            best: None,
            awaits_shrinking: false,
            last_step: u64::MAX,
            ends_at: deadline,
            tally: Tally::default(),
            first_failure: None,
            trusted_fault: None,
        }
    }

    fn has_firm_input(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.departure.doubts.is_empty())
    }

    /// Takes a failure that is better than the best so far, and gives the search a little longer to improve on it.
    fn keep(&mut self, found: Found, step: u64) {
        let has_spec = matches!(self.space.authority, Authority::Spec(_));
        let more_steps = if has_spec { STEPS_FOR_SIMPLER_WITH_SPEC } else { STEPS_FOR_SIMPLER };
        self.last_step = horizon(step).max(step + more_steps);
        self.ends_at = self.ends_at.min(halfway_to(self.deadline));
        self.first_failure.get_or_insert_with(Instant::now);
        self.best = Some(found);
        self.awaits_shrinking = true;
    }
}

impl<'a> Goal<'a> for FailureGoal<'a> {
    type Observation = Trial;

    fn score(&mut self, proposal: &Proposal<'a>, trial: Trial) -> Score {
        self.trusted_fault = self.trusted_fault.take().or(trial.trusted_fault);
        let answer_kind = trial.case.answer.as_ref().map(|answer| AnswerKind::of(answer, &self.space.hints));
        let mut behaviour = answer_kind.map(Behaviour::Answer).filter(|_| !proposal.departure.is_beyond_draft);
        // The report says how many inputs it took to find a firm failure, so later ones are not counted.
        let is_counted = !self.has_firm_input();
        match trial.result {
            TrialResult::Unchecked if is_counted => self.tally.add(proposal, None),
            TrialResult::Passed(extent) if is_counted => self.tally.add(proposal, Some(extent)),
            TrialResult::NotRun | TrialResult::Unchecked | TrialResult::Passed(_) => {}
            TrialResult::Failed(result) => {
                if is_counted {
                    self.tally.add(proposal, Some(Extent::of(self.space.layout(), &proposal.input)));
                }
                self.keep(Found::new(proposal, trial.case, result), proposal.step);
                // An edit of a doubtful failure may fail too, and be closer to the samples.
                behaviour = Some(Behaviour::Best);
            }
        }
        Score { behaviour, cpu: trial.cpu }
    }

    /// After a failure, a large input is no improvement. After a firm one, shrinking does better than random edits.
    fn wants_source(&self, source: InputSource<'a>) -> bool {
        match source {
            InputSource::EditOfCorpus => !self.has_firm_input(),
            _ => self.best.is_none() || !source.is_large(),
        }
    }

    fn wants(&self, proposal: &Proposal<'a>) -> bool {
        let own = rank(&proposal.departure, &proposal.input);
        self.best.as_ref().is_none_or(|best| own < rank(&best.departure, &best.case.input))
    }

    fn ends_before(&self, step: u64) -> bool {
        step > self.last_step || Instant::now() >= self.ends_at
    }

    fn status(&self) -> Option<String> {
        let left = show_duration(Duration::from_secs((self.deadline - Instant::now()).as_secs()));
        Some(match &self.best {
            None => format!("{} inputs passed · {left} left", self.tally.tried),
            Some(best) if self.has_firm_input() => format!("{}; looking for a simpler input", best.result.verdict),
            Some(best) => format!(
                "{}? on an input that may be illegal; looking for a surer one · {left} left",
                best.result.verdict
            ),
        })
    }
}
