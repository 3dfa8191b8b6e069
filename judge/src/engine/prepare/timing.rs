//! The time limit of a package that states none.

use super::{Error, Preparation};
use crate::engine::{Policy, ProblemContext, SubmissionRun};
use crate::judging::case::RunLimits;
use crate::judging::scoring::derive_time_limit;
use crate::model::{
    Bound, CaseResult, Event, Expectation, Finding, GroupRules, Limits, Problem, Severity, Submission, TestGroup,
    Verdict, show_duration,
};
use std::time::Duration;

/// What an accepted submission may take on a case while the limit is unknown.
const GENEROUS: Duration = Duration::from_secs(30);
/// The other submissions may be mislabelled and never end, so they can raise the limit only this many times.
const MAX_RAISE: u32 = 4;

struct Slowest<'a> {
    submission: &'a Submission,
    case: CaseResult,
}

impl Preparation<'_> {
    /// Times the submissions that may not time out. Their results are cached, and so the limit stays the same.
    pub fn derive_time_limit(&self, problem: &mut Problem) -> Result<(), Error> {
        if !problem.timing.derive {
            return Ok(());
        }
        self.engine.observe(Event::Status("deriving the time limit".into()));
        let whole = with_all_cases(problem);
        let limit_for =
            |slowest: &Slowest| derive_time_limit(&whole.timing, Duration::from_secs_f64(slowest.case.cpu_ms / 1000.0));
        let (accepted, others): (Vec<_>, Vec<_>) =
            whole.submissions.iter().partition(|submission| submission.expectation.is_accepted());
        let first = self.slowest(&whole, &accepted, timing_terms(&whole, None))?;
        let room = timing_terms(&whole, first.as_ref().map(limit_for));
        let slowest = slowest_of(first.into_iter().chain(self.slowest(&whole, &others, room)?));

        problem.timing.derive = false;
        problem.limits.time = slowest.as_ref().map_or(problem.limits.time, limit_for);
        let limit = show_duration(problem.limits.time);
        let (code, mut message) = match slowest {
            Some(Slowest { submission, case }) => {
                let (name, time) =
                    (&submission.source.name, show_duration(Duration::from_secs_f64(case.cpu_ms / 1000.0)));
                (
                    "derived-time-limit",
                    format!("the time limit of {limit} is derived from {name}, which took {time} on {}", case.name),
                )
            }
            None => ("no-time-limit", format!("states no time limit, and no submission could be timed; using {limit}")),
        };
        let mut unbuilt = Vec::new();
        for Submission { source, .. } in accepted {
            if self.engine.build_solution(source, &whole, false)?.is_err() {
                unbuilt.push(source.name.as_str());
            }
        }
        if !unbuilt.is_empty() {
            message += &format!("; not built, and so not timed: {}", unbuilt.join(", "));
        }
        problem.findings.push(Finding::new(
            Severity::Note,
            code,
            &problem.name,
            &problem.shown(&problem.root),
            message,
        ));
        Ok(())
    }

    fn slowest<'a>(
        &self,
        problem: &Problem,
        submissions: &[&'a Submission],
        terms: RunLimits,
    ) -> Result<Option<Slowest<'a>>, Error> {
        let parts: Vec<_> =
            submissions.iter().filter_map(|submission| Some((*submission, timed_part(problem, submission)?))).collect();
        let shared = ProblemContext::new(self.engine, problem, self.raw);
        let own: Vec<_> = parts
            .iter()
            .map(|(_, part)| part.as_ref().map(|part| ProblemContext::new(self.engine, part, self.raw)))
            .collect();
        let attempts = parts.iter().zip(&own).map(|((submission, _), own)| {
            let policy = Policy {
                terms,
                cached: true,
                fail_fast: submission.expectation.is_accepted(),
                ..Policy::of(terms.limits)
            };
            SubmissionRun::new(own.as_ref().unwrap_or(&shared), &submission.source, policy)
        });
        let runs = self.engine.judge(&attempts.collect::<Vec<_>>())?;
        Ok(slowest_of(parts.iter().zip(runs).flat_map(|((submission, _), run)| {
            let counts = |case: &CaseResult| needs_time(&submission.expectation, case);
            run.cases.into_iter().filter(counts).map(|case| Slowest { submission, case })
        })))
    }
}

/// What submissions are timed under: the accepted ones first, then the others, given the limit so far.
pub fn timing_terms(problem: &Problem, so_far: Option<Duration>) -> RunLimits {
    let room = |limit: Duration| limit.mul_f64(f64::from(MAX_RAISE) / problem.timing.accepted_margin).min(GENEROUS);
    let time = so_far.map_or(GENEROUS, room);
    RunLimits { limits: Limits { time, ..problem.limits }, stop_at: time, explain: true }
}

/// Whether the limit must leave room for this result. One that its label forbids says nothing of the time needed.
pub fn needs_time(expectation: &Expectation, case: &CaseResult) -> bool {
    let counts = match case.verdict {
        Verdict::TimeLimit | Verdict::Skipped | Verdict::JudgeError => false,
        verdict => !verdict.is_failure() || !expectation.is_accepted(),
    };
    counts && expectation.requirements.iter().any(|rule| rule.bound == Some(Bound::Lower) && rule.covers(&case.name))
}

fn slowest_of<'a>(all: impl Iterator<Item = Slowest<'a>>) -> Option<Slowest<'a>> {
    all.max_by(|a, b| a.case.cpu_ms.total_cmp(&b.case.cpu_ms))
}

/// The limit must not depend on which cases were chosen, nor the timing on rules that skip cases.
fn with_all_cases(problem: &Problem) -> Problem {
    let mut whole = problem.clone();
    whole.cases.append(&mut whole.unchosen);
    whole.cases.sort_by(|a, b| a.name.cmp(&b.name));
    whole.groups = TestGroup::of_cases("", 0..whole.cases.len(), GroupRules::default());
    whole
}

/// `None` if the submission does not bound the limit from below; `Some(None)` if it does on every case.
fn timed_part(problem: &Problem, submission: &Submission) -> Option<Option<Problem>> {
    let rules = || submission.expectation.requirements.iter().filter(|rule| rule.bound == Some(Bound::Lower));
    rules().next()?;
    Some(rules().all(|rule| rule.scope.is_some()).then(|| {
        let mut part = problem.clone();
        part.retain_cases(|case| rules().any(|rule| rule.covers(&case.name)));
        part
    }))
}
