//! Makes a failing input as small as it can be, without making it more doubtful.

use super::found::Found;
use super::trial::{Culprit, culprit, doubt_if_unsolved};
use crate::exec::compile::Program;
use crate::inputs::draft::{Departure, Draft};
use crate::inputs::{Budget, Guide};
use crate::model::{CaseResult, DraftedSpec, Verdict};
use crate::search::{self, Authority, CLEARLY_LATE, NewCase, Patience, SMALL, SearchError, Solved, Sources};
use std::sync::Arc;
use std::time::{Duration, Instant};

/// How many timeouts a round of shrinking has time for, and how long it is at least.
const RUNS_PER_ROUND: f64 = 3.0;
const MIN_ROUND: Duration = Duration::from_secs(5);

/// Shrinks `found` in place. If only the generator vouches for it, the format has to be guessed from the
/// `generated_examples` of its inputs, and that guess is returned for the report.
pub fn shrink(
    sources: &Sources,
    generated_examples: &[Arc<[u8]>],
    program: &Arc<Program>,
    found: &mut Found,
    deadline: Instant,
) -> Result<Option<DraftedSpec>, SearchError> {
    let space = sources.space;
    let is_only_generated = matches!(space.authority, Authority::Generator);
    if !is_only_generated && let Some(guide) = space.guide_for_shrinking(&found.case.input) {
        let guess = if space.is_guessed() { space.draft() } else { None };
        return Shrinker { sources, program, guide, guess }.shrink(found, deadline).map(|()| None);
    }
    let stored = space.cases.iter().map(|stored| &stored.input);
    let mut examples: Vec<&[u8]> =
        generated_examples.iter().chain(stored).chain([&found.case.input]).map(|input| &input[..]).collect();
    examples.sort_unstable();
    examples.dedup();
    let Some(draft) = Draft::from_samples(&examples, None) else {
        let why = "it is the smallest failing input that the generator gave; its format could not be guessed, so name \
                   a --validator or write an input spec";
        found.not_shrunk = Some(why.into());
        return Ok(None);
    };
    let drafted = DraftedSpec {
        text: draft.text.clone(),
        cases: examples.len() as u64,
        is_validated: false,
        is_from_generator: true,
        advice: "copy it to input.spec".into(),
        ..DraftedSpec::default()
    };
    let guide = Guide::exact(draft.around(&found.case.input));
    Shrinker { sources, program, guide, guess: Some(&draft) }.shrink(found, deadline).map(|()| Some(drafted))
}

struct Shrinker<'a> {
    sources: &'a Sources<'a>,
    program: &'a Arc<Program>,
    guide: Guide,
    /// If nothing validates the edits, they must not depart further from the examples of this draft than the input does.
    guess: Option<&'a Draft>,
}

impl Shrinker<'_> {
    /// Each edit of a timeout takes seconds. An endless loop soon gets a short input even so, but a slow algorithm needs its
    /// long one. So a long input is given up once a few runs have not made it much shorter.
    fn shrink(&self, found: &mut Found, deadline: Instant) -> Result<(), SearchError> {
        let round =
            self.sources.jury.limits_of(self.program).time.mul_f64(CLEARLY_LATE * RUNS_PER_ROUND).max(MIN_ROUND);
        while found.result.verdict == Verdict::TimeLimit
            && found.case.input.len() > SMALL
            && Instant::now() + round < deadline
        {
            let old_length = found.case.input.len();
            if self.shrink_until(found, Instant::now() + round)? {
                return Ok(());
            } else if found.case.input.len() > old_length * 2 / 3 {
                found.not_shrunk =
                    Some("the smaller inputs that were tried did not time out, so shrinking was given up".into());
                return Ok(());
            }
        }
        if !self.shrink_until(found, deadline)? {
            found.not_shrunk = Some("the time ran out while shrinking; search again with a longer --duration".into());
        }
        Ok(())
    }

    /// Returns whether every edit was tried.
    fn shrink_until(&self, found: &mut Found, deadline: Instant) -> Result<bool, SearchError> {
        let Self { sources, program, ref guide, guess } = *self;
        let jury = sources.jury;
        let is_timeout = found.result.verdict == Verdict::TimeLimit;
        let limit = jury.limits_of(program).time;
        let clearly_late = limit.mul_f64(CLEARLY_LATE);
        // The program fails without an answer, and the trusted solution would only time out on most edits too. But under a
        // guess, its crashes are what shows that an edit is illegal.
        let can_skip_trusted = found.case.answer.is_none() && guess.is_none();
        let still_fails = |edited: NewCase, may_run_warm: bool| {
            let mut departure = guess.map(|draft| draft.departure(&edited.input)).unwrap_or_default();
            // Checking this first spares the trusted solution a run.
            let adds_gaps = departure.gaps.len() > found.departure.gaps.len();
            if departure.distance > found.departure.distance || adds_gaps || !sources.space.is_asked_for(&edited.input)
            {
                return Ok(None);
            }
            let warm_solved = if may_run_warm && !can_skip_trusted { jury.solve_warm(&edited)? } else { None };
            let mut is_warm = warm_solved.is_some();
            let solved = match warm_solved {
                Some(solved) => solved,
                None if can_skip_trusted => Solved::not_run(edited),
                None => jury.solve(edited, found.patience)?,
            };
            if guess.is_some() {
                doubt_if_unsolved(&mut departure, jury, &solved.case);
            }
            let has_lost_answer = found.case.answer.is_some() && solved.unsolved.is_some();
            if departure.distance > found.departure.distance || has_lost_answer {
                return Ok(None);
            }
            let warm_result = if may_run_warm { jury.judge_warm(program, &solved.case.to_test_case())? } else { None };
            is_warm |= warm_result.is_some();
            let result = warm_result.map_or_else(|| jury.judge(program, &solved.case), Ok)?;
            // A timeout would otherwise shrink until it is just at the limit, where the next run might pass.
            let is_borderline = is_timeout && (limit..clearly_late).contains(&result.cpu());
            let recurs = result.verdict == found.result.verdict
                && !is_borderline
                && ((is_warm && solved.unsolved.is_none())
                    || matches!(culprit(jury, &solved, &result, guess.is_none())?, Culprit::Program));
            Ok(recurs.then_some(Smaller { case: solved.case, result, departure, is_warm }))
        };
        // A run that times out must end by the deadline too.
        let last_start = if is_timeout { deadline.checked_sub(clearly_late).unwrap_or(deadline) } else { deadline };
        let budget = Budget { deadline: last_start, lowering_time: Duration::MAX };
        let shrink =
            |may_run_warm| search::shrink(jury, &found.case, guide, budget, |edited| still_fails(edited, may_run_warm));
        let mut shrunk = shrink(matches!(found.result.verdict, Verdict::WrongAnswer | Verdict::RuntimeError))?;
        if let Some(unconfirmed) = shrunk.simplest.take_if(|smaller| smaller.is_warm) {
            shrunk.simplest = still_fails(NewCase { answer: None, ..unconfirmed.case }, false)?;
            if shrunk.simplest.is_none() {
                jury.warm.retire(program);
                jury.retire_warm_trusted();
                shrunk = shrink(false)?;
            }
        }
        if let Some(smaller) = shrunk.simplest {
            found.case = if can_skip_trusted { jury.solve(smaller.case, Patience::Short)?.case } else { smaller.case };
            found.result = smaller.result;
            found.departure = smaller.departure;
        }
        Ok(shrunk.is_complete)
    }
}

struct Smaller {
    case: NewCase,
    result: CaseResult,
    departure: Departure,
    /// The answer or the result is from a warm run, so it cannot be reported.
    is_warm: bool,
}
