//! Grades each submission twice: as it ran, and as it would have run if every case were sound.

use crate::commands::verify::observations::Observations;
use crate::judging::scoring::{RunGrader, grade};
use crate::model::{CaseResult, Problem, Run, Submission, Verdict};
use std::collections::BTreeSet;

pub struct Row<'a> {
    pub submission: &'a Submission,
    /// What the report shows. It keeps the cases that ran although the package's rules skip them.
    pub shown: Run,
    /// The same with invalid inputs counted as passed, and wrong answer files replaced.
    pub corrected: Run,
    /// `corrected`, without the cases that the package's rules skip. Labels are about this.
    pub official: Run,
    /// Some cases that its label needs have not run.
    pub is_partial: bool,
}

pub fn grade_all<'a>(
    problem: &Problem,
    observations: &'a Observations,
    wrong_answers: &BTreeSet<usize>,
    run_grader: RunGrader,
) -> Vec<Row<'a>> {
    let graded = |run: &Run| {
        let mut graded = Run { problem: problem.name.clone(), ..run.clone() };
        if run.is_built() {
            grade(&problem.scoring, &mut graded, run_grader);
        }
        graded
    };
    let mut rows = Vec::new();
    for (index, (submission, run)) in observations.submissions.iter().zip(&observations.runs).enumerate() {
        let Some(run) = run else { continue };
        let corrected = correct(run, index, observations, wrong_answers);
        let official = graded(&corrected);
        let (shown, corrected) = (with_skipped(graded(run), run), with_skipped(official.clone(), &corrected));
        rows.push(Row { submission, shown, corrected, official, is_partial: observations.postponed.contains(&index) });
    }
    rows
}

fn correct(run: &Run, submission: usize, observations: &Observations, wrong_answers: &BTreeSet<usize>) -> Run {
    let mut run = run.clone();
    for (index, case) in run.cases.iter_mut().enumerate().filter(|(_, case)| case.verdict != Verdict::Skipped) {
        if observations.is_ignored(index, case) {
            *case = CaseResult { verdict: Verdict::Accepted, ..CaseResult::skipped(&case.name) };
        } else if wrong_answers.contains(&index) {
            if let Some(retrial) = &observations.retrials[&index][submission] {
                // A derived limit comes from the first run's time, which a second run may exceed by chance.
                let CaseResult { cpu_ms, wall_ms, .. } =
                    *if retrial.verdict == Verdict::TimeLimit { retrial } else { &*case };
                *case = CaseResult { cpu_ms, wall_ms, ..retrial.clone() };
            }
        } else if case.verdict == Verdict::Unchecked {
            // The case has an answer, so that is this program's own output, or one of several. `labels` says so.
            case.verdict = Verdict::Accepted;
        }
    }
    run
}

/// Restores the results that grading marked as skipped.
fn with_skipped(mut graded: Run, ran: &Run) -> Run {
    for (case, ran) in graded.cases.iter_mut().zip(&ran.cases).filter(|(case, _)| case.verdict == Verdict::Skipped) {
        case.clone_from(ran);
    }
    graded
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_retrial_changes_the_verdict_and_not_the_time_unless_it_times_out() {
        let result = |verdict, cpu_ms| CaseResult { verdict, cpu_ms, ..CaseResult::default() };
        let run = Run { cases: vec![result(Verdict::WrongAnswer, 185.0)], ..Run::default() };
        for (verdict, cpu_ms, expected) in [(Verdict::Accepted, 193.0, 185.0), (Verdict::TimeLimit, 1500.0, 1500.0)] {
            let retrials = [(0, vec![Some(result(verdict, cpu_ms))])].into();
            let corrected = correct(&run, 0, &Observations { retrials, ..Observations::default() }, &[0].into());
            assert_eq!((corrected.cases[0].verdict, corrected.cases[0].cpu_ms), (verdict, expected));
        }
    }
}
