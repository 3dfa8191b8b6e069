//! Looks for cases that reject the submissions which are labelled as wrong or too slow, and which pass the data.

use super::disputes::Disputes;
use super::failure::Failure;
use super::original::AuditedCase;
use super::survivor::is_own_fault;
use crate::exec::compile::Program;
use crate::inputs::Budget;
use crate::model::{Bound, CaseResult, Event, NotChecked, Submission, Verdict};
use crate::search::{
    AnswerKind, Behaviour, CLEARLY_LATE, Explorer, Goal, Jury, NewCase, Proposal, Repertoire, Score, SearchError,
    Solved, Sources, parallel,
};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// How long one rejecting case is shrunk at most.
const SHRINKING_TIME: Duration = Duration::from_secs(2);

/// A labelled submission that no audited case was seen to reject.
pub struct Suspect<'a> {
    pub submission: &'a Submission,
    /// `None` if time ran out before it was judged on all the data.
    pub program: Option<Arc<Program>>,
}

/// What the search has done about one suspect.
#[derive(Default)]
pub struct Pursuit {
    pub tried: u64,
    /// A case that rejects it, and where that came from.
    pub proof: Option<(Failure, String)>,
    is_shrunk: bool,
}

pub struct Labelled<'a> {
    pub suspects: &'a [Suspect<'a>],
    pub pursuits: Vec<Pursuit>,
    explorer: Explorer<'a>,
    sources: &'a Sources<'a>,
    disputes: &'a Disputes<'a>,
}

/// Judges the submissions that are meant to fail, each until a case rejects it.
pub fn suspects<'a>(
    jury: &Jury<'a>,
    data: &[AuditedCase],
    not_checked: &mut Vec<NotChecked>,
    deadline: Instant,
) -> Result<Vec<Suspect<'a>>, SearchError> {
    let problem = jury.problem;
    // A partial score from a checker is no failure that a case could show.
    let is_meant_to_fail = |submission: &&Submission| {
        submission.expectation.must_fail() || submission.expectation.is_partial() && problem.kind.is_compared()
    };
    let submissions: Vec<_> = problem.programs.submissions.iter().filter(is_meant_to_fail).collect();
    let outcomes =
        parallel::each(jury.engine, &submissions, deadline, |submission| on_data(submission, jury, data, deadline))?;
    let mut suspects = Vec::new();
    for (submission, outcome) in submissions.into_iter().zip(outcomes) {
        match outcome.unwrap_or(OnData::OutOfTime) {
            OnData::Rejected => {}
            OnData::NotJudged(why) => not_checked.push(NotChecked::new(&problem.name, &submission.source.name, why)),
            OnData::Passed(program) => suspects.push(Suspect { submission, program: Some(program) }),
            OnData::OutOfTime => suspects.push(Suspect { submission, program: None }),
        }
    }
    Ok(suspects)
}

enum OnData {
    Rejected,
    Passed(Arc<Program>),
    NotJudged(String),
    OutOfTime,
}

fn on_data(
    submission: &Submission,
    jury: &Jury,
    data: &[AuditedCase],
    deadline: Instant,
) -> Result<OnData, SearchError> {
    let source = &submission.source;
    jury.engine.observe(Event::Status(format!("judging {}", source.name)));
    let program = match jury.context.build_solution(source)? {
        Ok(program) => program,
        Err(why) => return Ok(OnData::NotJudged(format!("it cannot be built: {why}"))),
    };
    let mut cases: Vec<_> = data.iter().collect();
    cases.sort_by_key(|audited| audited.bytes());
    if submission.expectation.has_bound(Bound::Upper) {
        cases.reverse();
    }
    let mut unsure = None;
    for AuditedCase { case, .. } in cases {
        if Instant::now() >= deadline {
            return Ok(OnData::OutOfTime);
        }
        let result = jury.judge_ignoring_points(&program, case)?;
        if is_own_fault(result.verdict) {
            return Ok(OnData::Rejected);
        } else if result.verdict != Verdict::Accepted {
            unsure.get_or_insert(format!("it gets {} on {}: {}", result.verdict, case.name, result.message));
        }
    }
    Ok(unsure.map_or(OnData::Passed(program), OnData::NotJudged))
}

/// The goal: a proof for each suspect. The climber works on those that have none yet.
struct RejectionGoal<'g> {
    sources: &'g Sources<'g>,
    pursuits: &'g mut [Pursuit],
    /// The threads read these to skip the suspects that need no more inputs.
    are_open: &'g [AtomicBool],
}

/// Runs a suspect, which has been built as this program.
type Attempter<'f> = dyn Fn(&Suspect, &Arc<Program>) -> Result<Attempt, SearchError> + 'f;

/// What one suspect did on a case.
struct Attempt {
    result: CaseResult,
    /// It failed, the case has an answer, and no accepted submission contests that.
    is_proof: bool,
    /// It failed in a way that does not depend on the machine's speed.
    is_decisive: bool,
}

impl<'a> Labelled<'a> {
    pub fn new(suspects: &'a [Suspect<'a>], sources: &'a Sources<'a>, disputes: &'a Disputes<'a>, seed: u64) -> Self {
        let pursuits = suspects.iter().map(|_| Pursuit::default()).collect();
        Self { suspects, pursuits, explorer: Explorer::new(sources, Repertoire::Everything, seed), sources, disputes }
    }

    /// Drops the proofs, because their answers may be wrong.
    pub fn distrust(&mut self) {
        self.pursuits.fill_with(Pursuit::default);
    }

    /// How many of the standard attacks and shapes have not been tried at full size.
    pub fn designs_left(&self) -> u64 {
        self.explorer.designs_left()
    }

    /// The cases that reject a suspect.
    pub fn cases(&self) -> impl Iterator<Item = &NewCase> {
        self.pursuits.iter().filter_map(|pursuit| pursuit.proof.as_ref()).map(|(proof, _)| &proof.case)
    }

    /// Searches until each suspect is clearly rejected. It can be called again to go on. If nothing vouches for new
    /// inputs, a failure would prove nothing, so there is no search.
    pub fn search(&mut self, deadline: Instant) -> Result<(), SearchError> {
        let Self { suspects, sources, disputes, .. } = *self;
        let jury = sources.jury;
        if sources.space.is_guessed() {
            return Ok(());
        }
        let is_open = |(suspect, pursuit): (&Suspect, &Pursuit)| {
            let is_settled =
                |program| pursuit.proof.as_ref().is_some_and(|(proof, _)| is_decisive(jury, program, &proof.result));
            AtomicBool::new(suspect.program.as_ref().is_some_and(|program| !is_settled(program)))
        };
        let are_open: Vec<_> = suspects.iter().zip(&self.pursuits).map(is_open).collect();
        let mut goal = RejectionGoal { sources, pursuits: &mut self.pursuits, are_open: &are_open };
        self.explorer.run(&mut goal, deadline, |proposal, case| {
            // Each suspect may take its whole limit, so the time is checked before each.
            let attempts_on = |solved: &Solved, run: &Attempter| {
                let attempt = |(suspect, is_open): (&Suspect, &AtomicBool)| {
                    let is_wanted = is_open.load(Relaxed) && solved.case.answer.is_some() && Instant::now() < deadline;
                    suspect.program.as_ref().filter(|_| is_wanted).map(|program| run(suspect, program)).transpose()
                };
                suspects.iter().zip(&are_open).map(attempt).collect::<Result<Vec<_>, _>>()
            };
            // A warm answer is enough to show that they all pass.
            if let Some(solved) = jury.solve_warm(&case)?.filter(|solved| solved.unsolved.is_none()) {
                let attempts = attempts_on(&solved, &|_, program| {
                    Ok(Attempt::without_proof(jury.screen(program, &solved.case)?))
                })?;
                if attempts.iter().flatten().all(|attempt| !attempt.result.verdict.is_failure()) {
                    return Ok((solved, attempts));
                }
            }
            let solved = jury.solve_or_blame(case, proposal.source.patience(), &proposal.origin)?;
            let attempts = attempts_on(&solved, &|suspect, program| {
                Attempt::new(suspect.submission, program, &solved.case, jury, disputes)
            })?;
            Ok((solved, attempts))
        })?;
        self.shrink_proofs(deadline)
    }

    /// Shrinking may overrun `deadline` by a little.
    fn shrink_proofs(&mut self, deadline: Instant) -> Result<(), SearchError> {
        let (jury, disputes) = (self.sources.jury, self.disputes);
        let latest = deadline + SHRINKING_TIME;
        for (suspect, pursuit) in self.suspects.iter().zip(&mut self.pursuits) {
            let Some((program, (proof, _))) = suspect.program.as_ref().zip(pursuit.proof.as_mut()) else { continue };
            if !proof.is_worth_shrinking() || std::mem::replace(&mut pursuit.is_shrunk, true) {
                continue;
            }
            let budget =
                Budget { deadline: latest.min(Instant::now() + SHRINKING_TIME), lowering_time: SHRINKING_TIME / 4 };
            if let Some(smaller) = proof.shrunk(program, jury, self.sources.space, budget)?
                && !disputes.compare(&smaller.case)?.is_contested
            {
                *proof = smaller;
            }
        }
        Ok(())
    }
}

impl Attempt {
    fn new(
        submission: &Submission,
        program: &Arc<Program>,
        case: &NewCase,
        jury: &Jury,
        disputes: &Disputes,
    ) -> Result<Self, SearchError> {
        let result = jury.screen(program, case)?;
        // A submission that is only meant to be slow may well be right, so another answer puts the trusted one in doubt.
        if result.verdict == Verdict::WrongAnswer && submission.expectation.has_bound(Bound::Upper) {
            disputes.record(&submission.source, case, result.clone());
            return Ok(Self::without_proof(result));
        }
        let is_proof = is_own_fault(result.verdict) && !disputes.compare(case)?.is_contested;
        Ok(Self { is_decisive: is_proof && is_decisive(jury, program, &result), is_proof, result })
    }

    fn without_proof(result: CaseResult) -> Self {
        Self { result, is_proof: false, is_decisive: false }
    }
}

/// A run that is only a little over the limit may pass on a faster machine.
fn is_decisive(jury: &Jury, program: &Program, failure: &CaseResult) -> bool {
    let limit = jury.limits_of(program).time;
    failure.verdict != Verdict::TimeLimit || !(limit..limit.mul_f64(CLEARLY_LATE)).contains(&failure.cpu())
}

impl<'a> Goal<'a> for RejectionGoal<'_> {
    type Observation = (Solved, Vec<Option<Attempt>>);

    fn score(&mut self, proposal: &Proposal<'a>, (solved, attempts): Self::Observation) -> Score {
        let (mut cpu, mut times) = (solved.cpu, Vec::new());
        for ((pursuit, is_open), attempt) in self.pursuits.iter_mut().zip(self.are_open).zip(attempts) {
            let time = attempt.as_ref().map_or(Duration::ZERO, |attempt| attempt.result.cpu());
            if let Some(Attempt { result, is_proof, is_decisive }) = attempt.filter(|_| is_open.load(Relaxed)) {
                pursuit.tried += 1;
                let is_better = pursuit.proof.as_ref().is_none_or(|(old, _)| is_decisive || old.result.cpu() < time);
                if is_proof && is_better {
                    pursuit.proof = Some((Failure { case: solved.case.clone(), result }, proposal.origin.clone()));
                }
                is_open.store(!is_decisive, Relaxed);
            }
            cpu += time;
            times.push(is_open.load(Relaxed).then_some(time));
        }
        let kind = solved.case.answer.map(|answer| AnswerKind::of(&answer, &self.sources.space.hints));
        Score { behaviour: kind.map(Behaviour::Answer), cpu, times }
    }

    fn ends_before(&self, _: u64) -> bool {
        !self.are_open.iter().any(|is_open| is_open.load(Relaxed))
    }

    fn status(&self) -> Option<String> {
        let open = self.are_open.iter().filter(|is_open| is_open.load(Relaxed)).count();
        Some(format!(
            "{}: searching for cases that reject the labelled submissions · {open} left",
            self.sources.jury.problem.name
        ))
    }
}
