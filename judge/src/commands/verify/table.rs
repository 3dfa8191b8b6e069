//! Runs the submissions on the cases. Every result is computed once, by whichever thread first needs it.

use super::stopping::Stopping;
use crate::engine::prepare::{needs_time, timing_terms};
use crate::engine::{Policy, ProblemContext, SubmissionRun};
use crate::error::Error;
use crate::exec::process::Bounds;
use crate::judging::case::RunLimits;
use crate::judging::scoring::derive_time_limit;
use crate::model::{Bound, CaseResult, Event, Limits, Problem, Run, Submission, TestCase, Verdict, show_duration};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

/// A timeout closer to the limit than this would be run again, alone.
const LEAST_MARGIN: f64 = 1.5;
/// More times its CPU time on the clock than load explains.
const WAITING: f64 = 50.0;

/// Whether a case, by index, is fit to hold against a submission.
pub type IsUsable<'a> = &'a dyn Fn(usize) -> Result<bool, Error>;

pub struct Table<'a> {
    context: &'a ProblemContext<'a>,
    problem: &'a Problem,
    rows: Vec<Row<'a>>,
    limit: Once<Duration>,
}

struct Row<'a> {
    submission: &'a Submission,
    /// Under generous terms, while the time limit is yet to be derived.
    timed: Once<SubmissionRun<'a>>,
    proper: Once<SubmissionRun<'a>>,
    next: AtomicUsize,
    stopping: Mutex<Stopping<'a>>,
    finished: Once<Vec<CaseResult>>,
}

pub type Once<T> = OnceLock<Result<T, Error>>;

pub fn once<T>(cell: &Once<T>, compute: impl FnOnce() -> Result<T, Error>) -> Result<&T, Error> {
    cell.get_or_init(compute).as_ref().map_err(Clone::clone)
}

impl<'a> Table<'a> {
    pub fn new(context: &'a ProblemContext<'a>) -> Self {
        let problem = context.problem;
        let row = |submission: &'a Submission| Row {
            submission,
            timed: Once::new(),
            proper: Once::new(),
            next: AtomicUsize::new(0),
            stopping: Mutex::new(Stopping::new(problem, &submission.expectation)),
            finished: Once::new(),
        };
        Self { context, problem, rows: problem.submissions.iter().map(row).collect(), limit: Once::new() }
    }

    pub fn is_accepted(&self, row: usize) -> bool {
        self.rows[row].submission.expectation.is_accepted()
    }

    pub fn accepted(&self) -> impl Iterator<Item = usize> {
        (0..self.rows.len()).filter(|&row| self.is_accepted(row))
    }

    /// Whether this result is needed before the time limit is known.
    pub fn is_timed(&self, row: usize, case: usize) -> bool {
        let mut rules = self.rows[row].submission.expectation.requirements.iter();
        let bounds = rules.any(|rule| rule.bound == Some(Bound::Lower) && rule.covers(&self.problem.cases[case].name));
        self.problem.timing.derive && (bounds || self.is_accepted(row))
    }

    /// Runs ahead on the cases that no other thread has taken. `finish` decides which of the results count.
    pub fn work(&self, row: usize, is_usable: IsUsable<'_>) -> Result<(), Error> {
        let Row { next, stopping, .. } = &self.rows[row];
        while let Some(case) = Some(next.fetch_add(1, Relaxed)).filter(|&case| case < self.problem.cases.len()) {
            self.step(row, case, stopping, is_usable)?;
            self.context.engine.observe(Event::Finished { failed: false });
        }
        Ok(())
    }

    pub fn finish(&self, row: usize, is_usable: IsUsable<'_>) -> Result<&[CaseResult], Error> {
        self.work(row, is_usable)?;
        let results = once(&self.rows[row].finished, || {
            let stopping = Mutex::new(Stopping::new(self.problem, &self.rows[row].submission.expectation));
            let result = |(index, case): (usize, &TestCase)| {
                let skipped = || CaseResult { name: case.name.clone(), ..CaseResult::default() };
                Ok(self.step(row, index, &stopping, is_usable)?.unwrap_or_else(skipped))
            };
            self.problem.cases.iter().enumerate().map(result).collect()
        });
        results.map(Vec::as_slice)
    }

    /// Runs a case unless `stopping` skips it, and tells it of a failure that is the submission's own.
    fn step(
        &self,
        row: usize,
        case: usize,
        stopping: &Mutex<Stopping<'_>>,
        is_usable: IsUsable<'_>,
    ) -> Result<Option<CaseResult>, Error> {
        if stopping.lock().unwrap().skips(case) {
            return Ok(None);
        }
        let Some(result) = self.result(row, case, is_usable)? else { return Ok(None) };
        let counts = match result.verdict {
            Verdict::TimeLimit => true,
            Verdict::JudgeError => false,
            verdict => verdict.is_failure() && !self.is_accepted(row) && self.refused(case, is_usable)?.is_empty(),
        };
        if counts && is_usable(case)? {
            // The limit may follow from the accepted submissions, whose stopping does not depend on it.
            let limit = if self.is_accepted(row) { Duration::ZERO } else { self.limit(is_usable)? };
            stopping.lock().unwrap().fail(case, &result, milliseconds(limit));
        }
        Ok(Some(result))
    }

    fn result(&self, row: usize, case: usize, is_usable: IsUsable<'_>) -> Result<Option<CaseResult>, Error> {
        if self.is_timed(row, case) {
            let result = self.timed(row, is_usable)?.result_of(case)?;
            // What was stopped early may yet fit a limit that others have raised.
            if self.is_accepted(row) || result.as_ref().is_none_or(|result| result.verdict != Verdict::TimeLimit) {
                return Ok(result);
            }
        }
        self.proper(row, is_usable)?.result_of(case)
    }

    /// If no accepted submission passes a case, those whose output was refused.
    pub fn refused(&self, case: usize, is_usable: IsUsable<'_>) -> Result<Vec<usize>, Error> {
        let mut refused = Vec::new();
        for row in self.accepted() {
            match self.finish(row, is_usable)?[case].verdict {
                Verdict::Accepted | Verdict::Unchecked => return Ok(Vec::new()),
                Verdict::WrongAnswer | Verdict::JudgeError => refused.push(row),
                _ => {}
            }
        }
        Ok(refused)
    }

    pub fn timed(&self, row: usize, is_usable: IsUsable<'_>) -> Result<&SubmissionRun<'a>, Error> {
        once(&self.rows[row].timed, || {
            let so_far = if self.is_accepted(row) { None } else { self.limit_from(self.accepted(), is_usable)? };
            Ok(self.attempt_under(self.context, row, timing_terms(self.problem, so_far)))
        })
    }

    fn proper(&self, row: usize, is_usable: IsUsable<'_>) -> Result<&SubmissionRun<'a>, Error> {
        once(&self.rows[row].proper, || Ok(self.attempt_under(self.context, row, self.terms(is_usable)?)))
    }

    /// The attempt that most of a row's results come from.
    pub fn attempt(&self, row: usize, is_usable: IsUsable<'_>) -> Result<&SubmissionRun<'a>, Error> {
        if self.is_accepted(row) && self.problem.timing.derive {
            self.timed(row, is_usable)
        } else {
            self.proper(row, is_usable)
        }
    }

    pub fn attempt_under<'b>(
        &self,
        context: &'b ProblemContext<'b>,
        row: usize,
        terms: RunLimits,
    ) -> SubmissionRun<'b> {
        let policy = Policy { terms, cached: true, ..Policy::of(terms.limits) };
        SubmissionRun::new(context, &context.problem.submissions[row].source, policy)
    }

    /// Runs on past the limit, to see whether a too-slow submission is slow enough.
    pub fn terms(&self, is_usable: IsUsable<'_>) -> Result<RunLimits, Error> {
        let limits = Limits { time: self.limit(is_usable)?, ..self.problem.limits };
        let stop_at = limits.time.mul_f64(self.problem.timing.too_slow_margin.max(LEAST_MARGIN));
        Ok(RunLimits { stop_at, ..RunLimits::of(limits) })
    }

    pub fn limit(&self, is_usable: IsUsable<'_>) -> Result<Duration, Error> {
        let stated = self.problem.limits.time;
        if !self.problem.timing.derive {
            return Ok(stated);
        }
        // Outside the cell, so that a thread helps where it would wait.
        if self.limit.get().is_none() {
            self.accepted().try_for_each(|row| self.work(row, is_usable))?;
        }
        once(&self.limit, || Ok(self.limit_from(0..self.rows.len(), is_usable)?.unwrap_or(stated))).copied()
    }

    fn limit_from(
        &self,
        rows: impl Iterator<Item = usize>,
        is_usable: IsUsable<'_>,
    ) -> Result<Option<Duration>, Error> {
        let mut slowest = None;
        for row in rows {
            for case in (0..self.problem.cases.len()).filter(|&case| self.is_timed(row, case)) {
                let result = match self.is_accepted(row) {
                    true => Some(self.finish(row, is_usable)?[case].clone()),
                    false => self.timed(row, is_usable)?.result_of(case)?,
                };
                let result = result.filter(|result| needs_time(&self.rows[row].submission.expectation, result));
                slowest = slowest.max(result.map(|result| Duration::from_secs_f64(result.cpu_ms / 1000.0)));
            }
        }
        Ok(slowest.map(|slowest| derive_time_limit(&self.problem.timing, slowest)))
    }

    /// The row as a run under the time limit, not yet graded.
    pub fn run(&self, row: usize, is_usable: IsUsable<'_>) -> Result<Run, Error> {
        let terms = self.terms(is_usable)?;
        let cases = self.finish(row, is_usable)?.iter().cloned().enumerate();
        let cases = cases.map(|(case, it)| if self.is_timed(row, case) { classify(it, terms) } else { it }).collect();
        let run = self.attempt(row, is_usable)?.run_of(cases)?;
        let label = Some(self.rows[row].submission.expectation.label.clone());
        Ok(Run { label, time_limit_ms: milliseconds(terms.limits.time), ..run })
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1000.0
}

/// What a run under generous terms would have got under these.
fn classify(result: CaseResult, terms: RunLimits) -> CaseResult {
    let (limit, wall) = (terms.limits.time, Bounds::of(Limits { time: terms.stop_at, ..terms.limits }).wall);
    // Time on the clock grows with the load, so it counts only for a program that did little but wait.
    let waited = result.wall_ms > milliseconds(wall).max(WAITING * result.cpu_ms);
    let (time, kind) = match result.verdict {
        Verdict::TimeLimit | Verdict::JudgeError | Verdict::MemoryLimit | Verdict::OutputLimit => return result,
        _ if result.cpu_ms > milliseconds(limit) => (result.cpu_ms, "of CPU time"),
        _ if waited => (result.wall_ms, "on the clock"),
        _ => return result,
    };
    let time = show_duration(Duration::from_secs_f64(time / 1000.0));
    let message = format!("took {time} {kind}; the limit is {}", show_duration(limit));
    CaseResult { verdict: Verdict::TimeLimit, message, hint: None, points: None, detail: None, ..result }
}
