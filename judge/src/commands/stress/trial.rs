//! Runs the program on one new case, and decides whether a failure is the program's own.

use crate::exec::compile::Program;
use crate::inputs::Extent;
use crate::model::{CaseResult, Verdict};
use crate::search::{InputSource, NewCase, Proposal, SearchError, Solved, Sources};
use std::sync::Arc;
use std::time::Duration;

pub struct Trial {
    pub case: NewCase,
    pub result: TrialResult,
    /// The CPU time of the trusted solution and the program together.
    pub cpu: Duration,
    pub trusted_fault: Option<TrustedFault>,
}

pub enum TrialResult {
    /// The input is too far from the samples, and too much for the trusted solution, to be worth a run.
    NotRun,
    /// The output could not be checked, or the failure proves nothing.
    Unchecked,
    Passed(Extent),
    Failed(CaseResult),
}

/// How the trusted solution failed on an input that is known to be legal.
pub struct TrustedFault {
    pub how: String,
    /// It gave an answer that one of the problem's cases contradicts.
    pub is_wrong_answer: bool,
}

impl Trial {
    pub fn run(
        sources: &Sources,
        program: &Arc<Program>,
        proposal: &Proposal,
        case: NewCase,
    ) -> Result<Self, SearchError> {
        let solved = sources.jury.solve_or_blame(case, proposal.source.patience(), &proposal.origin)?;
        let trusted_fault = trusted_fault(sources, proposal, &solved)?;
        if solved.unsolved.is_some() && sources.jury.trusted.is_some() && proposal.departure.is_beyond_draft {
            return Ok(Self { case: solved.case, result: TrialResult::NotRun, cpu: solved.cpu, trusted_fault });
        }
        let result = sources.jury.judge(program, &solved.case)?;
        let cpu = solved.cpu + result.cpu();
        let result = if result.verdict == Verdict::Accepted {
            TrialResult::Passed(Extent::of(sources.space.layout(), &solved.case.input))
        } else if !result.verdict.is_failure() {
            TrialResult::Unchecked
        } else {
            let is_vouched_for = !sources.space.is_guessed() || matches!(proposal.source, InputSource::Case(_));
            match objection(sources, &solved, &result, is_vouched_for)? {
                None => TrialResult::Failed(result),
                Some(fault) if is_vouched_for => return Err(sources.jury.blame(&proposal.origin, &fault)),
                // The input is probably illegal.
                Some(_) => TrialResult::Unchecked,
            }
        };
        Ok(Self { case: solved.case, result, cpu, trusted_fault })
    }
}

/// The result of another program that keeps a `failure` from counting against the judged one, if there is any.
pub fn objection(
    sources: &Sources,
    solved: &Solved,
    failure: &CaseResult,
    is_vouched_for: bool,
) -> Result<Option<CaseResult>, SearchError> {
    // If nothing says that an input is legal, a crash of both programs says that it is not.
    if let Some(crash) = solved.failure().filter(|_| !is_vouched_for) {
        return Ok(Some(crash.clone()));
    }
    // An answer proves nothing if the checker rejects it, or if the trusted solution does not give it twice.
    let second_opinion = sources.jury.judge_trusted(&solved.case.to_test_case())?;
    let is_checkers_fault = failure.verdict == Verdict::JudgeError;
    Ok(second_opinion
        .filter(|trusted| trusted.verdict != Verdict::Accepted)
        .or_else(|| is_checkers_fault.then(|| failure.clone())))
}

fn trusted_fault(sources: &Sources, proposal: &Proposal, solved: &Solved) -> Result<Option<TrustedFault>, SearchError> {
    let stored = if let InputSource::Case(stored) = proposal.source { Some(stored.case) } else { None };
    if let Some(crash) = solved.failure() {
        let input = match stored {
            Some(case) => format!("case {}", case.name),
            None if sources.space.is_validated() => format!("a valid input ({})", proposal.origin),
            None => return Ok(None),
        };
        let how = format!("gets {} on {input}: {}", crash.verdict, crash.message);
        return Ok(Some(TrustedFault { how, is_wrong_answer: false }));
    }
    let Some(case) = stored.filter(|_| solved.unsolved.is_none()) else { return Ok(None) };
    let wrong_answer = sources.jury.judge_trusted(case)?.filter(|result| result.verdict == Verdict::WrongAnswer);
    Ok(wrong_answer.map(|result| TrustedFault {
        how: format!("gets WA on case {}: {}", case.name, result.message),
        is_wrong_answer: true,
    }))
}
