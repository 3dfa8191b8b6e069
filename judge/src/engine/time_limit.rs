//! The one derivation of a time limit, for a package that states none.
//!
//! The submissions that must finish are timed under a generous limit. Their runs are cached, so the limit stays the same
//! from one command to the next, and `verify` does not run them twice.

use super::{CaseSet, Job, ProblemContext, Purpose, Queue, StopRule, SubmissionRun};
use crate::error::Error;
use crate::judging::case::RunLimits;
use crate::judging::scoring::{RequiredTime, limit_for, required_time};
use crate::model::{
    Bound, CaseResult, Code, Expectation, Finding, Limits, Problem, Submission, TestCase, TimeLimit, Verdict,
    show_duration,
};

/// The limits for submissions and, if the time limit was derived, a note that says how.
pub fn determine(context: &ProblemContext<'_>) -> Result<(Limits, Option<Finding>), Error> {
    let problem = context.problem;
    if let TimeLimit::Fixed(time) = problem.time_limit {
        return Ok((problem.limits(time), None));
    }
    let cases = CaseSet::for_labelled(context)?;
    let submissions = &problem.programs.submissions;
    let runs: Vec<_> = submissions.iter().map(|it| SubmissionRun::new(&cases, &it.source, Purpose::Labelled)).collect();
    let (mut timed, mut queue) = (vec![Vec::new(); runs.len()], Queue::default());
    for ((submission, run), results) in submissions.iter().zip(&runs).zip(&mut timed) {
        if let Some(job) = timing_job(run, &submission.expectation) {
            queue.add_job(job, results);
        }
    }
    queue.run(context.engine)?;
    Ok(from_results(problem, submissions, &timed))
}

/// The job that times a submission, if the limit depends on it. Its cases must be `CaseSet::for_labelled`.
pub fn timing_job<'a>(run: &'a SubmissionRun<'a>, expectation: &'a Expectation) -> Option<Job<'a>> {
    let problem = run.cases.context.problem;
    (problem.time_limit.is_derived() && expectation.has_bound(Bound::Lower)).then(|| {
        let rule = TimingRule { cases: run.cases.all(), expectation, timed_out: false };
        let time = TimeLimit::MAX_TIMED_RUN;
        let limits = Limits { time, ..run.limits(problem.limits(time)) };
        Job::new(run, RunLimits::quick(limits), rule).with_unselected()
    })
}

/// Like `determine`. `timed` has the results of each submission's `timing_job`, and is empty where it has none.
pub fn from_results(
    problem: &Problem,
    submissions: &[Submission],
    timed: &[Vec<CaseResult>],
) -> (Limits, Option<Finding>) {
    let fallback = match problem.time_limit {
        TimeLimit::Fixed(time) => return (problem.limits(time), None),
        TimeLimit::Derived { fallback } => fallback,
    };
    let (mut timings, mut left_out) = (Vec::new(), Vec::new());
    for (Submission { source, expectation }, results) in submissions.iter().zip(timed) {
        match required_time(expectation, results) {
            RequiredTime::Slowest(case) => timings.push((&source.name, case)),
            _ if expectation.has_bound(Bound::Lower) => left_out.push(source.name.as_str()),
            _ => {}
        }
    }
    let (time, code, mut message) = match timings.into_iter().max_by_key(|(_, case)| case.cpu()) {
        Some((program, case)) => {
            let time = limit_for(&problem.timing, case.cpu());
            let (limit, took) = (show_duration(time), show_duration(case.cpu()));
            let message =
                format!("the time limit of {limit} is derived from {program}, which took {took} on {}", case.name);
            (time, Code::DerivedTimeLimit, message)
        }
        None => {
            let message =
                format!("states no time limit, and no submission could be timed; using {}", show_duration(fallback));
            (fallback, Code::NoTimeLimit, message)
        }
    };
    if !left_out.is_empty() {
        message += &format!("; not timed, because they could not be built or did not finish: {}", left_out.join(", "));
    }
    (problem.limits(time), Some(problem.finding(code, &problem.paths.root, message)))
}

/// A submission that times out even here is mislabelled, and may do so on every case.
#[derive(Clone)]
struct TimingRule<'a> {
    cases: &'a [TestCase],
    expectation: &'a Expectation,
    timed_out: bool,
}

impl StopRule for TimingRule<'_> {
    fn skips(&self, case: usize) -> bool {
        self.timed_out || !self.expectation.must_finish(&self.cases[case].name)
    }

    fn record(&mut self, _: usize, result: &CaseResult) {
        self.timed_out |= result.verdict == Verdict::TimeLimit;
    }
}
