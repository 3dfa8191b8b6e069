//! The goal of `stress`: a firm failure, on as simple an input as possible.

use super::found::{Conclusion, Found, Tally, why_nothing_was_tried};
use super::shrinking;
use super::trial::{Trial, TrialResult, doubt_if_unsolved};
use crate::exec::compile::Program;
use crate::inputs::Extent;
use crate::inputs::draft::Departure;
use crate::model::{CaseResult, Hint, Role, Verdict, show_duration};
use crate::search::parallel::halfway_to;
use crate::search::{
    AnswerKind, Authority, Behaviour, Explorer, Goal, InputSource, Proposal, Score, SearchError, SeedFault, Sources,
    horizon,
};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A pass on fewer inputs than this says nothing.
const MIN_INPUTS: u64 = 20;
/// How many of the problem's small cases the trusted solution is checked on. With no generator, they are the first inputs too.
const MAX_CASES: usize = 8;
/// How many more steps look for a simpler failure. With a spec, shrinking does most of that work.
const STEPS_FOR_SIMPLER: u64 = 200;
const STEPS_FOR_SIMPLER_WITH_SPEC: u64 = 40;
/// How many more steps look for a firm failure after a doubtful one. Few inputs are like the samples, and these steps
/// try thousands of them.
const STEPS_FOR_FIRM: u64 = 10_000;
/// No failure can be firm if the reading of the statement has gaps, but these steps may find one with fewer doubts.
const STEPS_FOR_CLOSER: u64 = 1000;
/// The search climbs only from inputs that take this long, so that noise cannot change its course on a quick program.
const NOTICEABLE: Duration = Duration::from_millis(100);

struct FailureGoal<'a> {
    sources: &'a Sources<'a>,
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
    /// How the trusted solution first crashed on a validated input.
    trusted_crash: Option<String>,
}

/// Searches and shrinks by turns, until a failure is firm or there is no hope of one.
pub fn search<'a>(
    explorer: &mut Explorer<'a>,
    sources: &'a Sources<'a>,
    program: &Arc<Program>,
    deadline: Instant,
) -> Result<Conclusion<'a>, SearchError> {
    let small_cases: Vec<_> = sources.space.small_cases().take(MAX_CASES).collect();
    let test_cases: Vec<_> = small_cases.iter().map(|stored| stored.case).collect();
    let failed_case = sources.jury.trusted_failure_on(&test_cases, halfway_to(deadline))?;
    if sources.generators.own.is_empty() {
        small_cases.into_iter().for_each(|stored| explorer.offer(InputSource::Case(stored)));
    }
    let mut goal = FailureGoal::new(sources, deadline);
    let mut drafted_for_shrinking = None;
    loop {
        match explorer.run(&mut goal, deadline, |proposal, case| Trial::run(sources, program, proposal, case)) {
            // A firm failure stands, even if a later input shows that another program is broken.
            Err(SearchError::Stopped(_)) if goal.has_undoubted_input() => {}
            outcome => outcome?,
        }
        let shrinking_ends = if goal.has_undoubted_input() { deadline } else { halfway_to(deadline) };
        let Some(found) = goal.best.as_mut().filter(|_| goal.awaits_shrinking) else { break };
        drafted_for_shrinking =
            shrinking::shrink(sources, &explorer.history.generated_examples, program, found, shrinking_ends)?;
        let more_steps = if found.departure.gaps.is_empty() { STEPS_FOR_FIRM } else { STEPS_FOR_CLOSER };
        if goal.has_undoubted_input() {
            break;
        }
        goal.awaits_shrinking = false;
        goal.last_step = explorer.next_step() + more_steps;
        goal.ends_at = deadline;
    }

    let FailureGoal { mut best, tally, first_failure, trusted_crash, .. } = goal;
    let is_trusted_wrong = failed_case.as_ref().is_some_and(|result| result.verdict == Verdict::WrongAnswer);
    if is_trusted_wrong && let Some(found) = &mut best {
        found.is_answer_suspect = found.result.verdict == Verdict::WrongAnswer;
        if !found.is_answer_suspect {
            // A crash or a timeout stands, but the case must not be saved with that solution's answer.
            found.case.answer = None;
        }
    }
    let seed_fault = explorer.seed_fault()?;
    let why_inconclusive = if is_trusted_wrong {
        Some("the trusted solution is wrong on one of the problem's cases".into())
    } else {
        why_inconclusive(explorer, sources, &tally, seed_fault.map(|(_, fault)| fault))
    };
    let describe = |result: CaseResult| format!("gets {} on case {}: {}", result.verdict, result.name, result.message);
    let trusted_fault = failed_case.map(describe).or(trusted_crash);
    Ok(Conclusion {
        found: best,
        tally,
        first_failure,
        why_inconclusive,
        trusted_fault,
        seed_fault,
        drafted_for_shrinking,
        growth: None,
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
    } else if checked < MIN_INPUTS && tally.unchecked > 0 && sources.jury.trusted.is_none() {
        let why =
            "no output was checked on a new input; name a trusted solution, such as a brute force, with --against";
        Hint::with_program(why, Role::Trusted).worded(&sources.jury.problem.paths)
    } else if tally.other_answers > 0 {
        format!(
            "the output differs from the answer on {} of them, and only a checker can judge that",
            tally.other_answers
        )
    } else if matches!(seed_fault, Some(SeedFault::FollowsClock(different)) if different >= checked) {
        "the generator ignores its seed".into()
    } else if checked >= MIN_INPUTS {
        return None;
    } else if tally.unchecked > checked {
        format!("the trusted solution gave no answer to {} of them", tally.unchecked)
    } else if explorer.is_exhausted() {
        "there were too few different inputs".into()
    } else {
        "there was time for too few inputs; give a longer --duration".into()
    })
}

impl<'a> FailureGoal<'a> {
    fn new(sources: &'a Sources<'a>, deadline: Instant) -> Self {
        Self {
            sources,
            deadline,
            best: None,
            awaits_shrinking: false,
            last_step: u64::MAX,
            ends_at: deadline,
            tally: Tally::default(),
            first_failure: None,
            trusted_crash: None,
        }
    }

    /// Whether no other input could be less doubtful than that of the best failure.
    fn has_undoubted_input(&self) -> bool {
        self.best.as_ref().is_some_and(|best| best.departure.doubts.is_empty())
    }

    fn would_be_best(&self, departure: &Departure, input: &[u8]) -> bool {
        let rank = |departure: &Departure, input: &[u8]| (departure.gaps.len(), departure.distance, input.len());
        self.best.as_ref().is_none_or(|best| rank(departure, input) < rank(&best.departure, &best.case.input))
    }

    /// The report says how many inputs it took to find a firm failure, so later ones are not counted.
    fn count(&mut self, proposal: &Proposal, extent: Option<Extent>) {
        if !self.has_undoubted_input() {
            self.tally.add(proposal, extent);
        }
    }

    /// Takes a failure that is better than the best so far, and gives the search a little longer to improve on it.
    fn set_best(&mut self, found: Found, step: u64) {
        let has_spec = matches!(self.sources.space.authority, Authority::Spec(_));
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

    fn score(&mut self, proposal: &Proposal<'a>, Trial { solved, result, cpu }: Trial) -> Score {
        let space = self.sources.space;
        if let Some(CaseResult { verdict, message, .. }) = solved.failure().filter(|_| space.is_validated()) {
            self.trusted_crash
                .get_or_insert(format!("gets {verdict} on a valid input ({}): {message}", proposal.origin));
        }
        let answer_kind = solved.case.answer.as_ref().map(|answer| AnswerKind::of(answer, &space.hints));
        let mut behaviour = if proposal.departure.is_beyond_draft { None } else { answer_kind.map(Behaviour::Answer) };
        match result {
            TrialResult::NotRun => {}
            TrialResult::Unchecked => self.count(proposal, None),
            TrialResult::OtherAnswer => {
                self.count(proposal, None);
                self.tally.other_answers += 1;
            }
            TrialResult::Passed(extent) => self.count(proposal, Some(extent)),
            TrialResult::Failed(result) => {
                self.count(proposal, Some(Extent::of(space.layout(), &proposal.input)));
                let mut found = Found::new(proposal, solved.case, *result);
                if !proposal.is_vouched_for {
                    doubt_if_unsolved(&mut found.departure, self.sources.jury, &found.case);
                }
                if self.would_be_best(&found.departure, &proposal.input) {
                    self.set_best(found, proposal.step);
                    // An edit of a doubtful failure may fail too, and be closer to the samples.
                    behaviour = Some(Behaviour::Best);
                }
            }
        }
        let noticed = if cpu >= NOTICEABLE { cpu } else { Duration::ZERO };
        Score { behaviour, cpu: solved.cpu + cpu, times: vec![Some(noticed)] }
    }

    /// After a failure, a large input is no improvement. After a firm one, shrinking does better than random edits.
    fn wants_source(&self, source: InputSource<'a>) -> bool {
        match source {
            InputSource::EditOfCorpus => !self.has_undoubted_input(),
            _ => self.best.is_none() || !source.is_larger_than_samples(),
        }
    }

    fn wants(&self, proposal: &Proposal<'a>) -> bool {
        self.would_be_best(&proposal.departure, &proposal.input)
    }

    fn ends_before(&self, step: u64) -> bool {
        step > self.last_step || Instant::now() >= self.ends_at
    }

    fn status(&self) -> Option<String> {
        let left = show_duration(Duration::from_secs((self.deadline - Instant::now()).as_secs()));
        Some(match &self.best {
            None => format!("inputs passed: {} · {left} left", self.tally.tried),
            Some(best) if self.has_undoubted_input() => format!("{}; looking for a simpler input", best.result.verdict),
            Some(best) => format!(
                "{}? on an input that may be illegal; looking for a surer one · {left} left",
                best.result.verdict
            ),
        })
    }
}
