//! Failures that are not the fault of the submissions: a wrong answer file, or a checker that fails.

use super::diagnostics::{Diagnostics, first_error};
use super::rows::Row;
use crate::commands::verify::observations::Observations;
use crate::model::{CaseResult, Cause, Code, Problem, Run, Side, Source, Verdict, listed};
use std::collections::BTreeSet;

/// One submission on a case that no accepted submission passes.
struct Vote<'a> {
    run: &'a Run,
    is_accepted: bool,
    result: &'a CaseResult,
    /// With the output of an accepted submission as the answer. `None` if this submission gave no output.
    retrial: Option<&'a CaseResult>,
}

impl Vote<'_> {
    fn is_against_the_file(&self) -> bool {
        !passes(self.result) && self.retrial.is_some_and(passes)
    }
}

fn passes(result: &CaseResult) -> bool {
    result.verdict == Verdict::Accepted
}

/// Returns the cases whose answer file is wrong.
pub fn wrong_answers(diagnostics: &mut Diagnostics<'_>, observations: &Observations) -> BTreeSet<usize> {
    let (problem, mut wrong) = (diagnostics.problem, BTreeSet::new());
    for (&index, retrials) in &observations.retrials {
        let mut votes = Vec::new();
        for ((submission, run), retrial) in observations.submissions.iter().zip(&observations.runs).zip(retrials) {
            let (is_accepted, retrial) = (submission.expectation.is_accepted(), retrial.as_ref());
            votes.extend(run.as_ref().map(|run| Vote { run, is_accepted, result: &run.cases[index], retrial }));
        }
        let (case, against) = (&problem.cases[index], accepted_against(&votes));
        let (Some(answer), Some(first)) = (&case.answer, against.first()) else { continue };
        let names = listed(against.iter().map(|vote| &vote.run.program));
        let who = match against.len() {
            1 => format!("{names}, the only accepted submission that gives an output, differs from it"),
            _ => format!("{names} agree with each other and not with it"),
        };
        let hint = first.result.hint.as_ref().map(|hint| format!(" ({hint})")).unwrap_or_default();
        let message = format!("is probably wrong: {who}: {}{hint}", first.result.message);
        let diff = first.result.detail.as_ref().and_then(|detail| detail.diff.clone());
        let line = diff.iter().flat_map(|diff| &diff.lines).find(|it| it.side == Side::Expected).map(|it| it.number);
        let mut finding = problem.finding(Code::WrongAnswerFile, &problem.file_of(case, answer), message);
        if against.len() == 1 {
            finding = finding
                .with_help("fix the answer or the submission; a second accepted submission would show which is wrong");
        }
        diagnostics.add(finding.at_line(line).with_diff(diff));
        wrong.insert(index);
    }
    wrong
}

/// The accepted submissions that agree with each other, if they are enough to outvote the answer file.
fn accepted_against<'v, 'a>(votes: &'v [Vote<'a>]) -> Vec<&'v Vote<'a>> {
    let voters: Vec<_> = votes.iter().filter(|vote| vote.is_accepted && vote.retrial.is_some()).collect();
    let against: Vec<_> = voters.iter().copied().filter(|vote| vote.is_against_the_file()).collect();
    let [only] = against[..] else { return against };
    // Alone, it must pass half the cases, and more submissions must agree with it than with the file.
    let is_mostly_right = 2 * only.run.cases.iter().filter(|case| passes(case)).count() >= only.run.cases.len();
    let for_the_file = votes.iter().filter(|vote| passes(vote.result)).count();
    let has_majority = votes.iter().filter(|vote| vote.is_against_the_file()).count() > for_the_file;
    if voters.len() == 1 && is_mostly_right && has_majority { against } else { Vec::new() }
}

/// Whether the checker rejects every output of several accepted submissions, even with that output as the answer.
pub fn checker_rejects_all(diagnostics: &mut Diagnostics<'_>, observations: &Observations) -> bool {
    let problem = diagnostics.problem;
    let accepted =
        observations.submissions.iter().zip(&observations.runs).filter(|(it, _)| it.expectation.is_accepted());
    let is_always_rejected = |run: &&Run| run.cases.iter().all(|case| case.verdict == Verdict::WrongAnswer);
    let rejected: Vec<_> = accepted.filter_map(|(_, run)| run.as_ref()).filter(is_always_rejected).collect();
    let results = observations.runs.iter().flatten().flat_map(|run| &run.cases);
    let any_passes = results.chain(observations.retrials.values().flatten().flatten()).any(passes);
    let (Some(checker), [first, _, ..], false) = (problem.kind.final_checker(), &rejected[..], any_passes) else {
        return false;
    };
    let (program, case) = (&first.program, &first.cases[0]);
    let message = format!("rejects every output; for {program} on {} it says: {}", case.name, case.message);
    diagnostics.add(problem.finding(Code::ValidRejected, &checker.path(), message));
    true
}

/// One finding, however many runs have a `JE`.
pub fn judge_errors(diagnostics: &mut Diagnostics<'_>, rows: &[Row<'_>]) {
    // Ignore errors that an invalid case caused, and those that only correcting it caused.
    let Some(row) = rows.iter().find(|row| row.shown.has_judge_error() && row.corrected.has_judge_error()) else {
        return;
    };
    let (problem, run) = (diagnostics.problem, &row.corrected);
    let case = run.cases.iter().find(|case| case.verdict == Verdict::JudgeError);
    let why = run.message.as_deref().unwrap_or("JE");
    let message = match (case, why.split_once('\n')) {
        (Some(case), _) => format!("{} could not be judged on {}: {}", run.program, case.name, case.message),
        (None, Some((first_line, compiler))) => format!("{first_line} {}", first_error(compiler)),
        (None, None) => format!("{} could not be judged: {why}", run.program),
    };
    let cause = case.map_or(run.cause, |case| case.cause);
    let path = failed_program(problem, cause).map_or_else(|| problem.paths.root.clone(), Source::path);
    let finding = problem.finding(Code::JudgeError, &path, message);
    diagnostics.add(match (case, cause) {
        (Some(_), Some(Cause::Checker(_) | Cause::Interactor)) => {
            finding.with_help("it must give a verdict for every output, even a malformed one")
        }
        _ => finding,
    });
}

fn failed_program(problem: &Problem, cause: Option<Cause>) -> Option<&Source> {
    match cause? {
        Cause::Grader => problem.scoring.grader.as_ref(),
        cause => problem.kind.program_for(cause),
    }
}
