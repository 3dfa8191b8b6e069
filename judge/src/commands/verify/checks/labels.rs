//! Whether each submission gets what its label says.

use super::diagnostics::{Diagnostics, UNKNOWN_LANGUAGE, first_error};
use super::rows::Row;
use crate::commands::command_line;
use crate::commands::verify::observations::Observations;
use crate::judging::scoring::{Unmet, unmet};
use crate::model::{
    CaseResult, Cause, Code, Expectation, NotChecked, NotCheckedKind, Origin, Problem, Requirement, Severity, Source,
    Submission, Verdict, listed,
};

pub fn check(diagnostics: &mut Diagnostics<'_>, observations: &Observations, rows: &mut [Row<'_>]) {
    let (problem, submissions) = (diagnostics.problem, &observations.submissions);
    let accepted = submissions.iter().filter(|submission| submission.expectation.is_accepted()).count();
    if accepted == 0 {
        diagnostics.skip("the answers and the time limit", "there is no accepted submission");
    }
    if accepted == submissions.len() {
        diagnostics.skip("the strength of the data", "there is no wrong submission for it to catch");
    }
    if !problem.has_all_cases() && !submissions.is_empty() {
        let what = "scores, that wrong submissions fail, and the time limit";
        diagnostics.skip(what, "these need all the cases, and -t selected only some");
    }
    let is_unchecked = |case: &&usize| rows.iter().any(|row| row.shown.cases[**case].verdict == Verdict::Unchecked);
    let unanswered: Vec<_> =
        observations.unanswered.iter().filter(is_unchecked).map(|&it| &problem.cases[it].name).collect();
    if !unanswered.is_empty() {
        diagnostics
            .skip(format!("the outputs on {}", listed(unanswered)), "there is no answer, and the reference gives none");
    }
    rows.iter_mut().for_each(|row| row.shown.meets_label = check_submission(diagnostics, observations, row));
}

/// Returns whether it meets its label, if that is known.
fn check_submission(diagnostics: &mut Diagnostics<'_>, observations: &Observations, row: &Row<'_>) -> Option<bool> {
    let (problem, Submission { source, expectation }, run) = (diagnostics.problem, row.submission, &row.official);
    let why_not_judged = match (run.verdict, &run.message) {
        _ if run.cause == Some(Cause::UnknownLanguage) => Some(UNKNOWN_LANGUAGE),
        (Verdict::Skipped, Some(why)) => Some(why.as_str()),
        _ => run.has_judge_error().then_some("it could not be judged"),
    };
    if let Some(why) = why_not_judged {
        diagnostics.skip(&source.name, why);
        return None;
    }
    let has_other_answer = row.shown.has_other_answer();
    if has_other_answer {
        let why = "it differs from the answer, and only a checker can tell whether it is right too";
        diagnostics.skip(format!("the output of {}", source.name), why);
    }
    let mut cases = row.shown.cases.iter().enumerate().filter(|(_, case)| !case.is_other_answer());
    if cases.any(|(index, case)| case.verdict == Verdict::Unchecked && !observations.is_ignored(index, case)) {
        let why = "its output is used as the answer for the cases that have no answer file";
        diagnostics.skip(format!("the output of {}", source.name), why);
    }
    if row.is_partial {
        skip_remaining_cases(diagnostics, source, observations.is_quick);
    }
    let mut expectation = expectation.clone();
    let is_whole_label = keep_what_can_be_checked(diagnostics, row, &mut expectation);
    let (expectation, has_all_cases) = (&expectation, problem.has_all_cases() && !row.is_partial);
    let mismatch = match problem.has_all_cases() || run.verdict == Verdict::CompileError {
        true if row.is_partial => unmet(&problem.scoring, &without_required_cases(expectation), run),
        true => unmet(&problem.scoring, expectation, run),
        false => unmet(&problem.scoring, &case_by_case(expectation), run),
    };
    // The outputs that differ were graded as right, and may be the wrong ones that its label expects.
    let mismatch = mismatch.filter(|mismatch| !(mismatch.too_weak && has_other_answer));
    // It may be right only once a case is fixed, or only on the selected cases.
    let is_certain = is_whole_label && has_all_cases && !has_other_answer && row.shown.verdict == run.verdict;
    let meets_label = if mismatch.is_some() { Some(false) } else { is_certain.then_some(true) };
    match mismatch {
        Some(_) if run.verdict == Verdict::CompileError => {
            let message = format!("does not compile: {}", first_error(run.message.as_deref().unwrap_or_default()));
            let finding = problem.finding(Code::CompileError, &source.path(), message);
            diagnostics.add(finding.with_help(how_to_see_more(problem, source, None)));
        }
        Some(mismatch) if mismatch.too_weak => weak_data(diagnostics, observations, row, &mismatch),
        Some(mismatch) => wrong_verdict(diagnostics, row, &mismatch),
        None if has_all_cases && !has_other_answer && !expectation.is_accepted() => single_case(diagnostics, row),
        None => {}
    }
    meets_label
}

/// Lists the parts of a label that no run can show as not checked, and removes them. Returns whether there are none.
fn keep_what_can_be_checked(diagnostics: &mut Diagnostics<'_>, row: &Row<'_>, label: &mut Expectation) -> bool {
    let name = &row.submission.source.name;
    let allows_anything = |rule: &Requirement| {
        let verdicts = [&rule.overall, &rule.permitted, &rule.required];
        verdicts.iter().all(|list| list.is_empty()) && rule.score.is_none() && rule.message.is_none()
    };
    if label.requirements.iter().all(allows_anything) {
        diagnostics.skip(format!("the result of {name}"), "its label allows any, so check it yourself");
        return false;
    }
    let mut is_whole = true;
    // Each judge has its own default validator, which writes a message only for a wrong answer.
    for rule in label.requirements.iter_mut().filter(|_| diagnostics.problem.kind.is_compared()) {
        let is_rejected = |case: &CaseResult| case.verdict == Verdict::WrongAnswer && rule.covers(&case.name);
        if row.official.cases.iter().any(is_rejected) && rule.message.take().is_some() {
            is_whole = false;
        }
    }
    if !is_whole {
        let why = "the problem has no checker, and each judge words the messages of its own comparison differently";
        diagnostics.skip(format!("the message for {name}"), why);
    }
    is_whole
}

fn skip_remaining_cases(diagnostics: &mut Diagnostics<'_>, source: &Source, is_quick: bool) {
    let (problem, what) = (&diagnostics.problem.name, format!("the remaining cases of {}", source.name));
    diagnostics.report.not_checked.push(match is_quick {
        true => NotChecked::new(problem, what, "--quick skips them after two timeouts"),
        false => NotChecked::new(problem, what, "after two timeouts they run last; --quick skips them")
            .with_kind(NotCheckedKind::Pending),
    });
}

/// Without what some case must show, because that case may not have run.
fn without_required_cases(expectation: &Expectation) -> Expectation {
    let mut known = expectation.clone();
    known.requirements.iter_mut().for_each(|rule| (rule.required, rule.message) = (Vec::new(), None));
    known
}

/// What a label says about each case alone, and so about any selection of cases.
fn case_by_case(expectation: &Expectation) -> Expectation {
    let permitted = |rule: &Requirement| Requirement {
        scope: rule.scope.clone(),
        cases: rule.cases.clone(),
        permitted: if expectation.is_accepted() { vec![Verdict::Accepted] } else { rule.permitted.clone() },
        ..Requirement::default()
    };
    Expectation {
        label: expectation.label.clone(),
        requirements: expectation.requirements.iter().map(permitted).collect(),
    }
}

fn wrong_verdict(diagnostics: &mut Diagnostics<'_>, row: &Row<'_>, mismatch: &Unmet) {
    let (problem, source) = (diagnostics.problem, &row.submission.source);
    let case = mismatch.case.map(|index| &row.official.cases[index]);
    let reason = case.filter(|case| !case.message.is_empty()).map(|case| format!(": {}", case.message));
    let message = format!("{}{}", mismatch.message, reason.unwrap_or_default());
    let help = format!("{}; {}", Code::WrongVerdict.help().unwrap_or_default(), how_to_see_more(problem, source, case));
    let finding = problem.finding(Code::WrongVerdict, &source.path(), message).with_help(help);
    let finding = finding.with_diff(case.and_then(|case| case.detail.as_ref()?.diff.clone()));
    diagnostics.add(if mismatch.minor { finding.with_severity(Severity::Warning) } else { finding });
}

fn weak_data(diagnostics: &mut Diagnostics<'_>, observations: &Observations, row: &Row<'_>, mismatch: &Unmet) {
    let (problem, source) = (diagnostics.problem, &row.submission.source);
    if observations.data.as_ref().is_some_and(|data| data.checker_probes.accepts_junk()) {
        return diagnostics.skip(&source.name, "the checker accepts junk");
    }
    let ignored = row.shown.cases.iter().enumerate().filter(|(index, case)| observations.is_ignored(*index, case));
    let failed: Vec<_> =
        ignored.filter(|(_, case)| case.verdict != Verdict::Accepted).map(|(_, case)| &case.name).collect();
    let (severity, message) = match failed[..] {
        [] => (Severity::Error, format!("{}: the data is too weak", mismatch.message)),
        // Those cases may catch it once they are fixed.
        _ => {
            (Severity::Warning, format!("{}, ignoring {}, which must be fixed first", mismatch.message, listed(failed)))
        }
    };
    let mut finding = problem.finding(Code::WeakData, &source.path(), message).with_severity(severity);
    if let Some(stress) = command("stress", problem, source) {
        finding.help = finding.help.map(|help| format!("{help}; `{stress}` searches for such a case"));
    }
    diagnostics.add(finding);
}

fn single_case(diagnostics: &mut Diagnostics<'_>, row: &Row<'_>) {
    let cases = &row.corrected.cases;
    let failures: Vec<_> = cases.iter().filter(|case| case.verdict.is_failure() && case.same_as.is_none()).collect();
    if let [only] = failures[..]
        && cases.len() > 1
        && cases.iter().all(|case| case.verdict != Verdict::Skipped)
    {
        let message = format!("fails only {}", only.name);
        diagnostics.add(diagnostics.problem.finding(Code::SingleCase, &row.submission.source.path(), message));
    }
}

fn how_to_see_more(problem: &Problem, source: &Source, case: Option<&CaseResult>) -> String {
    let test = case.map(|case| format!(" {}", command_line::case_option(&case.name)));
    match command("run", problem, source) {
        Some(line) => format!("`{line}{}` shows more", test.unwrap_or_default()),
        None => "`judge run` shows more".to_owned(),
    }
}

/// `None` for a program that a command line cannot name.
fn command(verb: &str, problem: &Problem, source: &Source) -> Option<String> {
    let (Origin::Path(path), None) = (&source.origin, &problem.paths.archive) else { return None };
    let root = problem.paths.root.to_str()?;
    let choice = ["-p", root].into_iter().filter(|_| !["", "."].contains(&root));
    Some(command_line::join(["judge", verb, path.to_str()?].into_iter().chain(choice)))
}
