//! Judges submissions on the pool, with the same results for any number of jobs.

use super::{Engine, SubmissionRun};
use crate::error::Error;
use crate::judging::case::RunLimits;
use crate::model::{CaseResult, Event};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Decides which cases a submission need not run, from the results that it has been given.
pub trait StopRule: Send {
    fn skips(&self, case: usize) -> bool;
    fn record(&mut self, case: usize, result: &CaseResult);

    /// Whether a timeout on this case need not show by how much the limit is missed.
    fn stops_at_limit(&self, _case: usize) -> bool {
        false
    }

    /// Whether a case that starts before the earlier ones have ended is likely to be a wasted timeout.
    fn is_running_ahead_costly(&self) -> bool {
        false
    }
}

type Rule<'a> = Mutex<Box<dyn StopRule + 'a>>;
type OnResult<'a> = Box<dyn Fn(&CaseResult) -> Result<(), Error> + Send + Sync + 'a>;
type Task<'a> = Box<dyn FnOnce() -> Result<(), Error> + Send + 'a>;

/// One submission on the selected cases, under one set of limits.
///
/// Threads run ahead in `work`, where results arrive in any order. `finish` then applies a new copy of the rule in case
/// order, so that what ran only because a failure was not yet known is skipped after all.
pub struct Job<'a> {
    submission: &'a SubmissionRun<'a>,
    limits: RunLimits,
    cases: usize,
    next: AtomicUsize,
    rule_for_work: Rule<'a>,
    rule_for_finish: Rule<'a>,
    on_result: Option<OnResult<'a>>,
}

impl<'a> Job<'a> {
    pub fn new(submission: &'a SubmissionRun<'a>, limits: RunLimits, rule: impl StopRule + Clone + 'a) -> Self {
        submission.plan_progress();
        Self {
            submission,
            limits,
            cases: submission.cases.context.problem.cases.len(),
            next: AtomicUsize::new(0),
            rule_for_work: Mutex::new(Box::new(rule.clone())),
            rule_for_finish: Mutex::new(Box::new(rule)),
            on_result: None,
        }
    }

    /// Passes on each result as soon as it is known, also one that `finish` will skip.
    pub fn on_result(self, tell: impl Fn(&CaseResult) -> Result<(), Error> + Send + Sync + 'a) -> Self {
        Self { on_result: Some(Box::new(tell)), ..self }
    }

    /// Also judges the unselected cases of the `CaseSet`.
    pub(super) fn with_unselected(self) -> Self {
        Self { cases: self.submission.cases.all().len(), ..self }
    }

    /// Takes the cases that no other thread has taken.
    fn work(&self) -> Result<(), Error> {
        let context = self.submission.cases.context;
        while let Some(case) = Some(self.next.fetch_add(1, Relaxed)).filter(|&case| case < self.cases) {
            context.engine.check_cancelled()?;
            // This waits for the build, so that a program that hangs is not taken for a slow compiler.
            if case == 0 && self.submission.store()?.is_some() {
                context.engine.observe(Event::Status(format!("{}: judging", context.problem.name)));
            }
            let result = self.step(case, &self.rule_for_work)?;
            self.submission.count_progress(case, result.as_ref());
            if let Some((tell, result)) = self.on_result.as_ref().zip(result.as_ref()) {
                tell(result)?;
            }
        }
        Ok(())
    }

    /// Adds a thread, unless that is better used on another problem.
    fn join(&self) -> Result<(), Error> {
        let is_costly = self.rule_for_work.lock().unwrap().is_running_ahead_costly();
        if is_costly && self.submission.cases.context.engine.has_waiting_work() { Ok(()) } else { self.work() }
    }

    fn finish(&self) -> Result<Vec<CaseResult>, Error> {
        let mut results = Vec::with_capacity(self.cases);
        for (index, case) in self.submission.cases.all()[..self.cases].iter().enumerate() {
            results.push(self.step(index, &self.rule_for_finish)?.unwrap_or_else(|| CaseResult::skipped(&case.name)));
        }
        Ok(results)
    }

    fn step(&self, case: usize, rule: &Rule<'_>) -> Result<Option<CaseResult>, Error> {
        let limits = match &*rule.lock().unwrap() {
            rule if rule.skips(case) => return Ok(None),
            rule if rule.stops_at_limit(case) => RunLimits::with_overrun(self.limits.limits, 1.0),
            _ => self.limits,
        };
        let result = self.submission.result(case, limits)?;
        Ok(result.inspect(|result| rule.lock().unwrap().record(case, result)))
    }
}

/// Work for the pool that does not depend on other work in the same queue, except on builds.
#[derive(Default)]
pub struct Queue<'a> {
    builds: Vec<Task<'a>>,
    jobs: Vec<Job<'a>>,
    tasks: Vec<Task<'a>>,
    /// Where each job's results go.
    outputs: Vec<&'a mut Vec<CaseResult>>,
}

impl<'a> Queue<'a> {
    /// Builds start first, so that few threads have to wait for one.
    pub fn add_build<T>(&mut self, build: impl FnOnce() -> Result<T, Error> + Send + 'a) {
        self.builds.push(Box::new(|| build().map(drop)));
    }

    pub fn add_job(&mut self, job: Job<'a>, results: &'a mut Vec<CaseResult>) {
        let submission = job.submission;
        self.add_build(|| submission.store());
        self.jobs.push(job);
        self.outputs.push(results);
    }

    /// Short tasks, which keep the other threads busy while the last jobs run.
    pub fn add_task<T: Send>(&mut self, output: &'a mut T, task: impl FnOnce() -> Result<T, Error> + Send + 'a) {
        self.tasks.push(Box::new(|| task().map(|value| *output = value)));
    }

    pub fn run(self, engine: &Engine) -> Result<(), Error> {
        let Self { builds, jobs, tasks, outputs } = self;
        let work = || jobs.iter().map(|job| Box::new(|| job.work()) as Task<'_>);
        // One thread for each job runs no case that a failure will skip. More threads join the jobs that are left.
        let mut all: Vec<Task<'_>> = builds;
        all.extend(work());
        all.extend(tasks.into_iter().map(|task| task as Task<'_>));
        all.extend(jobs.iter().flat_map(|job| (1..engine.jobs()).map(move |_| Box::new(|| job.join()) as Task<'_>)));
        let all: Vec<_> = all.into_iter().map(|task| Mutex::new(Some(task))).collect();
        engine.each(all.len(), |at| all[at].lock().unwrap().take().map_or(Ok(()), |task| task()))?;
        let results = engine.each(jobs.len(), |at| jobs[at].finish())?;
        outputs.into_iter().zip(results).for_each(|(output, results)| *output = results);
        Ok(())
    }
}
