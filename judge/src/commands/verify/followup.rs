//! Extra runs that tell whether a failure is the fault of a file or of the submissions.

use super::stopping::run_limits;
use crate::engine::{CaseSet, ProblemContext, Reuse, RunStore, SubmissionRun};
use crate::error::Error;
use crate::model::{CaseResult, Data, Limits, Submission, TestCase, TimeLimit, Verdict};

/// Judges the submissions again on a case, with the output of an accepted one as the answer.
#[derive(Clone, Copy)]
pub struct Retrial<'a> {
    pub cases: &'a CaseSet<'a>,
    pub submissions: &'a [Submission],
    pub runs: &'a [SubmissionRun<'a>],
    pub results: &'a [Vec<CaseResult>],
    pub limits: Limits,
}

impl Retrial<'_> {
    /// By submission, the results with the first of `candidates` that another accepted submission agrees with, or else
    /// with the first that gives an output.
    pub fn run(self, case: usize, candidates: &[usize]) -> Result<Option<Vec<Option<CaseResult>>>, Error> {
        let (context, original, mut first) = (self.cases.context, &self.cases.all()[case], None);
        for &candidate in candidates {
            let Some(store) = self.runs[candidate].store()? else { continue };
            let time_limit = TimeLimit::Fixed(self.limits.time);
            let Ok(output) = context.answer(&store.program, original, time_limit, Reuse::Cached)? else { continue };
            let changed = TestCase { answer: Some(Data::File(context.engine.save(output)?)), ..original.clone() };
            let results = (0..self.runs.len()).map(|index| self.judge_again(index, case, &changed));
            let results = results.collect::<Result<Vec<_>, _>>()?;
            let agrees = |(submission, result): &(&Submission, &Option<CaseResult>)| {
                submission.expectation.is_accepted()
                    && result.as_ref().is_some_and(|it| it.verdict == Verdict::Accepted)
            };
            if self.submissions.iter().zip(&results).filter(agrees).count() > 1 {
                return Ok(Some(results));
            }
            first.get_or_insert(results);
        }
        Ok(first)
    }

    /// `None` if the submission gave no output the first time.
    fn judge_again(&self, index: usize, case: usize, changed: &TestCase) -> Result<Option<CaseResult>, Error> {
        let (context, verdict) = (self.cases.context, self.results[index][case].verdict);
        let gave_output = matches!(verdict, Verdict::Accepted | Verdict::WrongAnswer | Verdict::JudgeError);
        let store = self.runs[index].store()?.filter(|_| gave_output);
        let limits = run_limits(context.problem, self.runs[index].limits(self.limits));
        store.map(|store| store.result_on(context, changed, limits)).transpose()
    }
}

/// The first of `runs` that fails on a case when its files are not normalized, and its verdict.
pub fn failure_as_saved<'a>(
    context: &ProblemContext<'_>,
    case: &TestCase,
    runs: impl Iterator<Item = &'a SubmissionRun<'a>>,
    limits: Limits,
) -> Result<Option<(String, Verdict)>, Error> {
    let raw = ProblemContext::new(context.engine, context.problem, true);
    for run in runs {
        let Some(store) = run.store()? else { continue };
        let store = RunStore::new(&raw, store.program.clone(), 0, Reuse::Cached)?;
        let verdict = store.result_on(&raw, case, run_limits(raw.problem, run.limits(limits)))?.verdict;
        if verdict.is_failure() {
            return Ok(Some((run.source.name.clone(), verdict)));
        }
    }
    Ok(None)
}
