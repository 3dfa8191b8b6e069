//! The trusted solution of a search. It may be a brute force, so this learns which inputs are not worth its time.

use super::case::{NewCase, SMALL};
use crate::engine::ProblemContext;
use crate::error::Error;
use crate::exec::compile::Program;
use crate::model::{CaseResult, Limits, Source, TimeLimit, Verdict};
use std::sync::{Arc, Mutex};
use std::time::Duration;

/// With short patience, it gets `SLOWDOWN` times as long as its quickest run took, but at least `MIN_TIME`.
const SLOWDOWN: u32 = 10;
const MIN_TIME: Duration = Duration::from_millis(500);
/// On an input that is not small, it also gets at least this multiple of the problem's limit.
const LARGE_INPUT_ALLOWANCE: f64 = 1.5;
/// After this many timeouts on large inputs, it is given no other input of about that size.
const MAX_TIMEOUTS: usize = 2;

pub struct Trusted<'a> {
    pub source: &'a Source,
    pub program: Arc<Program>,
    timings: Mutex<Timings>,
}

#[derive(Default)]
struct Timings {
    quickest: Option<Duration>,
    largest_solved: usize,
    /// The sizes of the large inputs that it was too slow for.
    timeouts: Vec<usize>,
}

/// How long to wait for the trusted solution.
#[derive(Clone, Copy, PartialEq)]
pub enum Patience {
    /// The user's generator wrote the input, so the trusted solution is meant to solve it.
    Full,
    /// The input may be far too large for a brute force.
    Short,
}

/// A case after the trusted solution has had its turn.
pub struct Solved {
    pub case: NewCase,
    /// Why the case has no answer, if it has none.
    pub unsolved: Option<Unsolved>,
    /// The CPU time that the trusted solution took.
    pub cpu: Duration,
}

pub enum Unsolved {
    /// There is no trusted solution, or it has timed out on inputs of this size before.
    NotRun,
    /// It needs too much time or memory.
    TooSlow(CaseResult),
    Failed(CaseResult),
}

impl Solved {
    pub fn not_run(case: NewCase) -> Self {
        Self { case, unsolved: Some(Unsolved::NotRun), cpu: Duration::ZERO }
    }

    /// The trusted solution's result, if it crashed or failed in another way than by being slow.
    pub fn failure(&self) -> Option<&CaseResult> {
        if let Some(Unsolved::Failed(result)) = &self.unsolved { Some(result) } else { None }
    }
}

impl<'a> Trusted<'a> {
    pub fn new(source: &'a Source, program: Arc<Program>) -> Self {
        Self { source, program, timings: Mutex::default() }
    }

    /// `limit` is the problem's time limit.
    pub(super) fn solve(
        &self,
        context: &ProblemContext<'_>,
        case: NewCase,
        limit: Duration,
        patience: Patience,
    ) -> Result<Solved, Error> {
        let bytes = case.input.len();
        let mut limits: Limits = context.trusted_limits(&self.program, TimeLimit::Fixed(limit));
        if patience == Patience::Short {
            let own_limit = context.limits_in(self.program.language.as_ref(), context.problem.limits(limit)).time;
            let Some(time) = self.timings.lock().unwrap().time_for(bytes, own_limit) else {
                return Ok(Solved::not_run(case));
            };
            limits.time = limits.time.min(time);
        }
        match context.answer_within(&self.program, &case.to_test_case(), limits)? {
            Ok(mut answer) => {
                self.timings.lock().unwrap().add_success(bytes, answer.cpu);
                let case = NewCase { answer: Some(answer.output.bytes(u64::MAX)?.into()), ..case };
                Ok(Solved { case, unsolved: None, cpu: answer.cpu })
            }
            Err(result) if matches!(result.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) => {
                if bytes > SMALL {
                    self.timings.lock().unwrap().timeouts.push(bytes);
                }
                Ok(Solved { case, cpu: result.cpu(), unsolved: Some(Unsolved::TooSlow(result)) })
            }
            Err(result) => Ok(Solved { case, cpu: result.cpu(), unsolved: Some(Unsolved::Failed(result)) }),
        }
    }
}

impl Timings {
    fn add_success(&mut self, bytes: usize, cpu: Duration) {
        self.quickest = Some(self.quickest.map_or(cpu, |quickest| quickest.min(cpu)));
        self.largest_solved = self.largest_solved.max(bytes);
    }

    /// The time to allow for an input of this size, or `None` if the solution would only time out again.
    fn time_for(&self, bytes: usize, limit: Duration) -> Option<Duration> {
        let short = self.quickest.map_or(Duration::MAX, |quickest| MIN_TIME.max(quickest * SLOWDOWN));
        if bytes <= SMALL {
            return Some(short);
        }
        let similar_timeouts = self.timeouts.iter().filter(|&&size| size <= 2 * bytes).count();
        let is_hopeless = similar_timeouts >= MAX_TIMEOUTS && bytes > self.largest_solved;
        (!is_hopeless).then(|| short.max(limit.mul_f64(LARGE_INPUT_ALLOWANCE)))
    }
}
