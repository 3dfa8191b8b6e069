//! Runs the program on one new case, and decides whose fault a failure is.

use crate::exec::compile::Program;
use crate::inputs::Extent;
use crate::inputs::draft::{Departure, Doubt};
use crate::model::{CaseResult, MIB, Verdict};
use crate::search::{InputSource, Jury, NewCase, Proposal, SMALL, SearchError, Solved, Sources};
use std::sync::Arc;
use std::time::Duration;

pub struct Trial {
    pub solved: Solved,
    pub result: TrialResult,
    /// The CPU time of the program.
    pub cpu: Duration,
}

pub enum TrialResult {
    /// The input is too far from the samples, and too much for the trusted solution, to be worth a run.
    NotRun,
    /// The output could not be checked, or the input is probably illegal.
    Unchecked,
    /// The output differs from the answer, and the statement says that several are right.
    OtherAnswer,
    Passed(Extent),
    Failed(Box<CaseResult>),
}

/// Who is to blame for a failure of the program.
pub enum Culprit {
    Program,
    /// Nothing vouches for the input, and the jury's own programs fail on it too.
    Input,
    /// The trusted solution, the checker or the interactor has failed, with this result.
    Jury(Box<CaseResult>),
}

impl Trial {
    pub fn run(
        sources: &Sources,
        program: &Arc<Program>,
        proposal: &Proposal,
        case: NewCase,
    ) -> Result<Self, SearchError> {
        let trial = Self::on_case(sources, program, proposal, case.clone());
        let is_reportable =
            matches!(trial, Ok(Self { result: TrialResult::Failed(_), .. }) | Err(SearchError::Stopped(_)));
        if is_reportable
            && let InputSource::Generator(recipe) = proposal.source
            && !sources.generators.confirms(recipe, proposal.seed, &proposal.input)?
        {
            return Ok(Self { solved: Solved::not_run(case), result: TrialResult::NotRun, cpu: Duration::ZERO });
        }
        trial
    }

    /// Only an input that the program passes is left to warm runs.
    fn on_case(
        sources: &Sources,
        program: &Arc<Program>,
        proposal: &Proposal,
        case: NewCase,
    ) -> Result<Self, SearchError> {
        let jury = sources.jury;
        let passed = |case: &NewCase| TrialResult::Passed(Extent::of(sources.space.layout(), &case.input));
        let stored_answer = match proposal.source {
            InputSource::Case(stored) => jury.read_answer(stored.case, MIB)?,
            _ => None,
        };
        let warm = if stored_answer.is_none() { jury.solve_warm(&case)? } else { None };
        let mut screened = None;
        let warm_answer = warm.as_ref().map(|warm| warm.case.answer.clone());
        if let Some(solved) = warm.filter(|warm| warm.unsolved.is_none()) {
            let run = jury.screen(program, &solved.case)?;
            if run.verdict == Verdict::Accepted {
                return Ok(Self { result: passed(&solved.case), solved, cpu: run.cpu() });
            }
            screened = Some(run);
        }
        // A case's own answer counts for more than the trusted solution's, which may have the program's bug.
        let solved = match stored_answer {
            Some(answer) => {
                Solved { case: NewCase { answer: Some(answer), ..case }, unsolved: None, cpu: Duration::ZERO }
            }
            None => jury.solve_or_blame(case, proposal.source.patience(), &proposal.origin)?,
        };
        if warm_answer.is_some_and(|answer| answer != solved.case.answer) {
            jury.retire_warm_trusted();
            screened = None;
        }
        if solved.unsolved.is_some() && jury.trusted.is_some() && proposal.departure.is_beyond_draft {
            return Ok(Self { solved, result: TrialResult::NotRun, cpu: Duration::ZERO });
        }
        let run = screened.map_or_else(|| jury.screen(program, &solved.case), Ok)?;
        let cpu = run.cpu();
        let result = if run.verdict == Verdict::Accepted {
            passed(&solved.case)
        } else if run.is_other_answer() {
            TrialResult::OtherAnswer
        } else if !run.verdict.is_failure() {
            TrialResult::Unchecked
        } else {
            match culprit(jury, &solved, &run, proposal.is_vouched_for)? {
                Culprit::Program => TrialResult::Failed(Box::new(run)),
                Culprit::Input => TrialResult::Unchecked,
                Culprit::Jury(fault) => return Err(jury.blame(&proposal.origin, &fault)),
            }
        };
        Ok(Self { solved, result, cpu })
    }
}

pub fn culprit(
    jury: &Jury,
    solved: &Solved,
    failure: &CaseResult,
    is_vouched_for: bool,
) -> Result<Culprit, SearchError> {
    if solved.failure().is_some() && !is_vouched_for {
        return Ok(Culprit::Input);
    }
    // The trusted solution is run again and judged against its own answer. If it fails, that answer proves nothing.
    let rerun = jury.judge_trusted(&solved.case.to_test_case())?;
    let seems_legal = is_vouched_for || rerun.as_ref().is_some_and(CaseResult::may_be_right);
    let jury_fault = match rerun {
        Some(rerun) if !rerun.may_be_right() => rerun,
        _ if failure.verdict == Verdict::JudgeError => failure.clone(),
        _ => return Ok(Culprit::Program),
    };
    Ok(if seems_legal { Culprit::Jury(Box::new(jury_fault)) } else { Culprit::Input })
}

/// Adds a doubt about a small input that nothing vouches for, if the trusted solution has no answer to it. Both programs may
/// loop forever, say, because the input breaks a promise that an answer exists.
pub fn doubt_if_unsolved(departure: &mut Departure, jury: &Jury, case: &NewCase) {
    if jury.trusted.is_some() && case.answer.is_none() && case.input.len() <= SMALL {
        let question = "this input, which the trusted solution does not answer either".into();
        departure.doubts.push(Doubt { constraint: String::new(), question });
        departure.distance += 1;
    }
}
