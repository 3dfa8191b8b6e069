//! The trusted solution of a search. It may be a brute force, so it learns which inputs are not worth its time.

use super::found::{SMALL, input_of};
use crate::engine::ProblemContext;
use crate::error::Error;
use crate::exec::compile::Program;
use crate::model::{CaseResult, Data, Limits, Source, TestCase, TimeLimit, Verdict};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

/// On a small input it gets at least this long, and this many times as long as on its quickest.
const MIN_TIME: Duration = Duration::from_millis(500);
const SLOWDOWN: u32 = 10;
/// After so many timeouts on large inputs, it gets none of that size again.
const MAX_TIMEOUTS: usize = 2;

pub struct Trusted<'a> {
    pub source: &'a Source,
    pub program: Arc<Program>,
    history: Mutex<History>,
}

#[derive(Default)]
struct History {
    quickest: Option<Duration>,
    largest_solved: usize,
    /// The sizes of the large inputs that it was too slow for.
    timeouts: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum TimeBudget {
    /// For an input that it is meant to solve.
    Full,
    Short,
}

/// Why an input has no answer.
pub enum Unsolved {
    NoTrustedSolution,
    /// It needs too much time or memory. With no result, it was not run.
    TooSlow(Option<CaseResult>),
    Failed(CaseResult),
}

impl Unsolved {
    pub fn result(&self) -> Option<&CaseResult> {
        if let Self::Failed(result) | Self::TooSlow(Some(result)) = self { Some(result) } else { None }
    }
}

impl<'a> Trusted<'a> {
    pub fn new(source: &'a Source, program: Arc<Program>) -> Self {
        Self { source, program, history: Mutex::default() }
    }

    pub fn largest_solved(&self) -> usize {
        self.history.lock().unwrap().largest_solved
    }

    /// Adds the answer to a case. `limit` is the problem's time limit.
    pub(super) fn solve(
        &self,
        context: &ProblemContext<'_>,
        case: &mut TestCase,
        limit: Duration,
        time_budget: TimeBudget,
    ) -> Result<Option<Unsolved>, Error> {
        let (bytes, full) = (input_of(case).len(), context.trusted_limits(&self.program, TimeLimit::Fixed(limit)));
        let limit = context.limits_in(self.program.language.as_ref(), context.problem.limits(limit)).time;
        let time = match time_budget {
            TimeBudget::Full => Some(full.time),
            TimeBudget::Short => self.history.lock().unwrap().time_for(bytes, limit).map(|it| it.min(full.time)),
        };
        let (Some(time), started) = (time, Instant::now()) else { return Ok(Some(Unsolved::TooSlow(None))) };
        let outcome = context.answer_within(&self.program, case, Limits { time, ..full })?;
        let (took, mut history) = (started.elapsed(), self.history.lock().unwrap());
        Ok(match outcome {
            Ok(mut answer) => {
                history.quickest = Some(history.quickest.map_or(took, |it| it.min(took)));
                history.largest_solved = history.largest_solved.max(bytes);
                case.answer = Some(Data::Bytes(answer.bytes(u64::MAX)?.into()));
                None
            }
            Err(result) if matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) => {
                history.timeouts.extend((bytes > SMALL).then_some(bytes));
                Some(Unsolved::TooSlow(Some(result)))
            }
            Err(result) => Some(Unsolved::Failed(result)),
        })
    }
}

impl History {
    /// `None` if it would only time out again.
    fn time_for(&self, bytes: usize, limit: Duration) -> Option<Duration> {
        let short = self.quickest.map_or(Duration::MAX, |it| MIN_TIME.max(it * SLOWDOWN));
        let timeouts = self.timeouts.iter().filter(|&&size| size <= 2 * bytes).count();
        match bytes {
            ..=SMALL => Some(short),
            _ if timeouts >= MAX_TIMEOUTS && bytes > self.largest_solved => None,
            _ => Some(short.max(limit.mul_f64(1.5))),
        }
    }
}
