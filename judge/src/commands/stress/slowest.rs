//! The goal of `stress --slowest`: the input on which a program takes longest. It ends at a crash or a timeout.

use super::found::{Conclusion, Found, Tally, why_nothing_was_tried};
use super::growth::{self, SizedRun};
use super::trial::doubt_if_unsolved;
use crate::exec::compile::Program;
use crate::inputs::Extent;
use crate::model::{AnswerUse, CaseResult, Verdict, show_duration, show_size};
use crate::search::parallel::part_way_to;
use crate::search::{
    Authority, Behaviour, Explorer, Goal, Jury, NewCase, Patience, Proposal, SMALL, Score, SearchError, Sources,
};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// A legal input of this size says something about speed, even if nothing shows that it is the largest.
const LARGE_ENOUGH: usize = 4 * SMALL;
/// The rest of the time is for measuring the growth.
const SHARE_OF_SEARCH: f64 = 0.85;

#[derive(Default)]
struct SlownessGoal<'a> {
    slowest: Option<Found>,
    /// The slowest of the designs and the large mixes, which can be made again at other sizes.
    slowest_large: Option<(Duration, Proposal<'a>)>,
    tally: Tally,
    /// Whether an input with no doubts was `LARGE_ENOUGH`, or as large as the spec or the validator allows.
    has_tried_large: bool,
    first_failure: Option<Instant>,
    /// The statement or the user gives the upper bounds of the draft.
    is_draft_bounded: bool,
}

struct Timing {
    case: NewCase,
    result: CaseResult,
    extent: Extent,
}

pub fn search<'a>(
    explorer: &mut Explorer<'a>,
    sources: &'a Sources<'a>,
    program: &Arc<Program>,
    deadline: Instant,
) -> Result<Conclusion<'a>, SearchError> {
    let jury = sources.jury;
    let is_draft_bounded = sources.space.draft().is_some_and(|draft| draft.is_bounded);
    let mut goal = SlownessGoal { is_draft_bounded, ..SlownessGoal::default() };
    let observe = |proposal: &Proposal, case: NewCase| {
        let result = time(jury, program, &case)?;
        if result.verdict == Verdict::JudgeError {
            return Err(jury.blame(&proposal.origin, &result));
        }
        Ok(Timing { extent: Extent::of(sources.space.layout(), &case.input), case, result })
    };
    let share = if sources.designers.is_empty() { 1.0 } else { SHARE_OF_SEARCH };
    explorer.run(&mut goal, part_way_to(deadline, share), observe)?;

    let has_crashed = goal
        .slowest
        .as_ref()
        .is_some_and(|found| found.result.verdict.is_failure() && found.result.verdict != Verdict::TimeLimit);
    let mut growth = None;
    if let Some((_, original)) = goal.slowest_large.clone().filter(|_| !has_crashed && !sources.designers.is_empty()) {
        // These runs count like any other, since one of them may be the slowest, or fail.
        let mut step = explorer.next_step();
        growth = growth::measure(original.origin_at_full_scale(), deadline, |scale| {
            step += 1;
            let Some((proposal, case)) = sources.rescaled(&original, scale, step)? else { return Ok(None) };
            let timing = observe(&proposal, case)?;
            let run = SizedRun { bytes: proposal.input.len(), result: timing.result.clone() };
            goal.score(&proposal, timing);
            Ok(Some(run))
        })?;
    }
    let SlownessGoal { mut slowest, mut tally, has_tried_large, first_failure, .. } = goal;
    if let Some(found) = &mut slowest {
        // The greatest of many parallel measurements is too high, so the reported one is new.
        if !found.result.verdict.is_failure() {
            found.result = time(jury, program, &found.case)?;
        }
        found.case = jury.solve(found.case.clone(), Patience::Short)?.case;
        if !found.is_vouched_for {
            doubt_if_unsolved(&mut found.departure, jury, &found.case);
        }
    }
    let why_inconclusive = if slowest.is_none() {
        Some(why_nothing_was_tried(explorer))
    } else if has_tried_large {
        None
    } else {
        Some(why_only_small(explorer, sources, &tally))
    };
    // The tally has the extent of every input that was timed, but no output was checked.
    tally.unchecked = tally.tried;
    let seed_fault = explorer.seed_fault()?;
    Ok(Conclusion {
        found: slowest,
        tally,
        first_failure,
        why_inconclusive,
        seed_fault,
        growth,
        ..Conclusion::default()
    })
}

/// Runs the program, and ignores what a checker makes of its output. Only an interactor that decides alone gives a verdict.
fn time(jury: &Jury, program: &Arc<Program>, case: &NewCase) -> Result<CaseResult, SearchError> {
    let result = jury.judge_ignoring_points(program, &case.to_test_case())?;
    let is_about_output = matches!(result.verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::JudgeError);
    if (is_about_output || result.is_other_answer()) && jury.problem.kind.answer_use() != AnswerUse::NotComputed {
        return Ok(CaseResult { verdict: Verdict::Unchecked, message: String::new(), cause: None, ..result });
    }
    Ok(result)
}

fn why_only_small(explorer: &Explorer, sources: &Sources, tally: &Tally) -> String {
    let largest = show_size(tally.largest_bytes as u64);
    match (&sources.space.authority, &explorer.history.full_size_obstacle) {
        (Authority::Samples(draft), _) if !draft.is_bounded => format!(
            "the samples do not show how large an input may be, so this guessed up to {largest}; give the \
             statement's bounds with --where"
        ),
        (Authority::Generator | Authority::Validator(None), _) => format!(
            "the largest input had only {largest}; give the generator arguments for larger ones, or write an input spec"
        ),
        (_, Some(obstacle)) => {
            format!("the largest input had only {largest}, and none of full size could be made: {obstacle}")
        }
        (_, None) => format!("the largest input had only {largest}; give a longer --duration"),
    }
}

impl<'a> Goal<'a> for SlownessGoal<'a> {
    type Observation = Timing;

    fn score(&mut self, proposal: &Proposal<'a>, Timing { case, result, extent }: Timing) -> Score {
        let cpu = result.cpu();
        if self.first_failure.is_some() {
            return Score { behaviour: None, cpu, times: Vec::new() };
        }
        self.tally.add(proposal, Some(extent));
        let is_at_true_bounds = proposal.has_full_size() && (proposal.is_vouched_for || self.is_draft_bounded);
        let is_large_enough = proposal.input.len() >= LARGE_ENOUGH && proposal.departure.doubts.is_empty();
        self.has_tried_large |= is_at_true_bounds || is_large_enough;
        self.first_failure = result.verdict.is_failure().then(Instant::now);
        let is_best = result.verdict.is_failure() || self.slowest.as_ref().is_none_or(|old| old.result.cpu() < cpu);
        if is_best {
            self.slowest = Some(Found::new(proposal, case, result));
        }
        let is_slowest_large = self.slowest_large.as_ref().is_none_or(|(longest, _)| *longest < cpu);
        if is_slowest_large && proposal.source.is_larger_than_samples() {
            self.slowest_large = Some((cpu, proposal.clone()));
        }
        Score { behaviour: is_best.then_some(Behaviour::Best), cpu, times: vec![Some(cpu)] }
    }

    fn wants(&self, _: &Proposal<'a>) -> bool {
        self.first_failure.is_none()
    }

    fn ends_before(&self, _: u64) -> bool {
        self.first_failure.is_some()
    }

    fn status(&self) -> Option<String> {
        let slowest = self.slowest.as_ref().map(|found| found.result.cpu()).unwrap_or_default();
        Some(format!("slowest of {} inputs: {}", self.tally.tried, show_duration(slowest)))
    }
}
