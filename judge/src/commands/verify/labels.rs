//! Whether each submission gets what its label says.

use super::diagnostics::{Diagnostics, gist, unavailable};
use super::matrix::{Graded, Matrix};
use crate::judging::scoring::{Unmet, unmet};
use crate::model::{
    CaseResult, Expectation, Origin, Problem, Requirement, Run, Severity, Source, Submission, Verdict, listed,
};

/// `fair` has the runs as they would be if every case were sound.
pub fn check(diagnostics: &mut Diagnostics<'_>, matrix: &Matrix, shown: &[Graded], fair: &[Graded]) {
    let problem = diagnostics.problem;
    let accepted = problem.submissions.iter().filter(|submission| submission.expectation.is_accepted()).count();
    if accepted == 0 {
        diagnostics.skip("the answers and the time limit", "there is no accepted submission");
    }
    if accepted == problem.submissions.len() {
        diagnostics.skip("the strength of the data", "there is no wrong submission for it to catch");
    }
    if !problem.unchosen.is_empty() && !problem.submissions.is_empty() {
        diagnostics.skip(
            "scores, that wrong submissions fail, and the time limit",
            "that takes all the cases, and -t chose some",
        );
    }
    let is_unchecked = |at: usize| shown.iter().any(|run| run.all.cases[at].verdict == Verdict::Unchecked);
    let unanswered: Vec<_> = matrix.unanswered.iter().filter(|&&at| is_unchecked(at)).collect();
    if !unanswered.is_empty() {
        let names = listed(unanswered.into_iter().map(|&at| &problem.cases[at].name));
        diagnostics.skip(format!("the outputs on {names}"), "there is no answer, and the reference gives none");
    }
    for ((submission, shown), fair) in problem.submissions.iter().zip(shown).zip(fair) {
        check_one(diagnostics, matrix, submission, &shown.all, fair);
    }
}

fn check_one(diagnostics: &mut Diagnostics<'_>, matrix: &Matrix, submission: &Submission, shown: &Run, fair: &Graded) {
    let (problem, Submission { source, expectation }, run) = (diagnostics.problem, submission, &fair.by_rules);
    let is_partial = !problem.unchosen.is_empty();
    match (run.verdict, &run.message) {
        (Verdict::Skipped, Some(why)) => return diagnostics.skip(&source.name, unavailable(why)),
        (Verdict::JudgeError, _) => return diagnostics.skip(&source.name, "it could not be judged"),
        _ if run.cases.iter().any(|case| case.verdict == Verdict::JudgeError) => {
            return diagnostics.skip(&source.name, "it could not be judged");
        }
        _ => {}
    }
    if shown.cases.iter().enumerate().any(|(at, it)| it.verdict == Verdict::Unchecked && !matrix.is_void(at, it)) {
        diagnostics.skip(
            format!("the output of {}", source.name),
            "where a case has no answer file, that output is the answer",
        );
    }
    let fault = match run.verdict {
        Verdict::CompileError => unmet(problem, expectation, run),
        _ if is_partial => unmet(problem, &case_by_case(expectation), run),
        _ => unmet(problem, expectation, run),
    };
    match fault {
        Some(_) if run.verdict == Verdict::CompileError => {
            let message = format!("does not compile: {}", gist(run.message.as_deref().unwrap_or_default()));
            diagnostics.add(Severity::Error, "compile-error", &source.path(), message, see_why(problem, source, None));
        }
        Some(fault) if fault.too_weak => too_weak(diagnostics, matrix, source, shown, fault),
        Some(fault) => {
            let case = fault.case.map(|index| &run.cases[index]);
            let said = case.map(|case| &case.message).filter(|said| !said.is_empty());
            let message = said.iter().fold(fault.message, |message, said| format!("{message}: {said}"));
            let severity = if fault.minor { Severity::Warning } else { Severity::Error };
            let help = format!("mend it or its label; {}", see_why(problem, source, case));
            diagnostics.add(severity, "wrong-verdict", &source.path(), message, help).diff =
                case.and_then(|case| case.detail.as_ref()?.diff.clone());
        }
        None if is_partial || expectation.is_accepted() => {}
        None => single_case(diagnostics, source, &fair.all),
    }
}

/// What a label says of each case alone, and so of any choice of cases.
fn case_by_case(expectation: &Expectation) -> Expectation {
    let permitted = |rule: &Requirement| Requirement {
        scope: rule.scope.clone(),
        permitted: if expectation.is_accepted() { vec![Verdict::Accepted] } else { rule.permitted.clone() },
        ..Requirement::default()
    };
    Expectation {
        label: expectation.label.clone(),
        requirements: expectation.requirements.iter().map(permitted).collect(),
    }
}

fn too_weak(diagnostics: &mut Diagnostics<'_>, matrix: &Matrix, source: &Source, shown: &Run, fault: Unmet) {
    if matrix.blind_checker {
        return diagnostics.skip(&source.name, "the checker accepts junk");
    }
    let unusable = shown.cases.iter().enumerate().filter(|(at, case)| matrix.is_void(*at, case)).map(|(_, case)| case);
    let doubts: Vec<_> = unusable.filter(|case| case.verdict != Verdict::Accepted).map(|case| &case.name).collect();
    let (severity, message) = match doubts[..] {
        [] => (Severity::Error, format!("{}: the data is too weak", fault.message)),
        // Once mended, those cases may well catch it.
        _ => (Severity::Warning, format!("{}, leaving out {}, which cannot count", fault.message, listed(doubts))),
    };
    let search = command("stress", diagnostics.problem, source).map(|line| format!(" (`{line}` looks for one)"));
    let help = format!("add a case that it fails{}, or mend its label", search.unwrap_or_default());
    diagnostics.add(severity, "weak-data", &source.path(), message, help);
}

fn single_case(diagnostics: &mut Diagnostics<'_>, source: &Source, run: &Run) {
    let failures: Vec<_> =
        run.cases.iter().filter(|case| case.verdict.is_failure() && case.same_as.is_none()).collect();
    if let ([only], true) =
        (&failures[..], run.cases.len() > 1 && run.cases.iter().all(|it| it.verdict != Verdict::Skipped))
    {
        let help = "add more cases like it, since a submission with a similar fault may pass this one";
        diagnostics.add(Severity::Note, "single-case", &source.path(), format!("fails only {}", only.name), help);
    }
}

fn see_why(problem: &Problem, source: &Source, case: Option<&CaseResult>) -> String {
    let test = case.and_then(|case| Some(format!(" -t {}", shlex::try_quote(&globset::escape(&case.name)).ok()?)));
    match command("run", problem, source) {
        Some(line) => format!("`{line}{}` shows more", test.unwrap_or_default()),
        None => "`judge run` shows more".to_owned(),
    }
}

/// `None` for a program that a command line cannot name.
fn command(verb: &str, problem: &Problem, source: &Source) -> Option<String> {
    let (Origin::Path(path), None) = (&source.origin, &problem.archive) else { return None };
    let root = problem.root.to_str()?;
    let choice = ["-p", root].into_iter().filter(|_| !["", "."].contains(&root));
    shlex::try_join(["judge", verb, path.to_str()?].into_iter().chain(choice)).ok()
}
