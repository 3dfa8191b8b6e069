//! Who is blamed for a failure, from observations alone.

use super::run;
use crate::commands::verify::observations::Observations;
use crate::judging::scoring::NO_GRADER;
use crate::model::{
    CaseResult, Cause, CheckerSpec, Data, Expectation, GroupRules, Kind, Paths, Problem, Requirement, Run, Scoring,
    Severity, Source, Submission, TestCase, TestGroup, Verdict,
};
use std::time::Duration;

const CASES: usize = 3;

fn problem(kind: Kind) -> Problem {
    let case = |at: usize| TestCase {
        answer: Some(Data::File(format!("{at}.ans").into())),
        ..TestCase::new(at.to_string(), Data::File(format!("{at}.in").into()), Default::default())
    };
    let scoring = Scoring { root: TestGroup::of_cases("", 0..CASES, GroupRules::default()), ..Scoring::default() };
    let paths = Paths { root: "root".into(), ..Paths::default() };
    Problem { kind, cases: (0..CASES).map(case).collect(), scoring, paths, ..Problem::default() }
}

fn checker(name: &str) -> CheckerSpec {
    CheckerSpec { source: Source::at(name), protocol: Default::default() }
}

/// `0` and `1` are a `JE` of that checker, `I` of the interactor, and `M` of the machine. `-` is no result.
fn result(letter: char) -> Option<CaseResult> {
    let (verdict, cause) = match letter {
        '.' => (Verdict::Accepted, None),
        'W' => (Verdict::WrongAnswer, None),
        'R' => (Verdict::RuntimeError, None),
        '0' | '1' => (Verdict::JudgeError, Some(Cause::Checker(usize::from(letter == '1')))),
        'I' => (Verdict::JudgeError, Some(Cause::Interactor)),
        'M' => (Verdict::JudgeError, Some(Cause::Judge)),
        _ => return None,
    };
    // The message must not decide anything.
    Some(CaseResult { verdict, cause, message: "the checker first failed".into(), ..CaseResult::default() })
}

/// Each row is a name, which starts with `ac` or `wa`, and a letter for each case.
/// `retrials` has a letter for each row, on case 1.
fn observations(rows: &[(&str, &str)], retrials: &str) -> Observations {
    let mut observations = Observations { time_limit: Duration::from_secs(1), ..Observations::default() };
    for (name, letters) in rows {
        let rule = match name.starts_with("ac") {
            true => Requirement { permitted: vec![Verdict::Accepted], ..Requirement::default() },
            false => Requirement { overall: vec![Verdict::WrongAnswer], ..Requirement::default() },
        };
        let expectation = Expectation { label: String::new(), requirements: vec![rule] };
        observations.submissions.push(Submission { source: Source::at(name), expectation });
        let cases = letters.chars().filter_map(result).collect();
        observations.runs.push(Some(Run { program: (*name).to_owned(), cases, ..Run::default() }));
    }
    observations.retrials.extend((!retrials.is_empty()).then(|| (1, retrials.chars().map(result).collect())));
    observations
}

fn blamed(kind: &Kind, observations: &Observations) -> String {
    let findings = run(&problem(kind.clone()), observations, NO_GRADER).findings;
    let faults = findings.iter().filter(|finding| finding.severity != Severity::Note);
    faults.map(|finding| format!("{} {}", finding.code, finding.path)).collect::<Vec<_>>().join(", ")
}

#[test]
fn an_answer_file_is_blamed_only_if_the_submissions_outvote_it() {
    let file = "wrong-answer-file 1.ans";
    for (rows, retrials, expected) in [
        (&[("ac1", ".W."), ("ac2", ".W.")][..], "..", file),
        (&[("ac1", ".W."), ("ac2", ".W.")], ".W", "wrong-verdict ac1, wrong-verdict ac2"),
        (&[("ac1", ".W."), ("ac2", ".W."), ("ac3", ".W.")], "W..", "wrong-answer-file 1.ans, wrong-verdict ac1"),
        (&[("ac1", ".W."), ("ac2", ".R.")], ".-", "wrong-answer-file 1.ans, wrong-verdict ac2"),
        (&[("ac", ".W.")], ".", file),
        (&[("ac", "WW.")], ".", "wrong-verdict ac"),
        (&[("ac", ".W."), ("wa", "W..")], ".W", "wrong-verdict ac"),
        // The wrong submission wrote the answer, and is caught once that is replaced.
        (&[("ac1", ".W."), ("ac2", ".W."), ("wa", "...")], "..W", file),
        // Only the wrong answer file rejected it.
        (&[("ac1", ".W."), ("ac2", ".W."), ("wa", ".W.")], "...", "wrong-answer-file 1.ans, weak-data wa"),
    ] {
        assert_eq!(blamed(&Kind::Compared, &observations(rows, retrials)), expected, "{rows:?} {retrials}");
    }
}

#[test]
fn an_invalid_input_blames_no_submission_and_catches_none() {
    let kind = Kind::Checked(vec![checker("first")]);
    let observations = observations(&[("ac1", ".R."), ("ac2", ".0."), ("wa", ".W.")], "");
    assert_eq!(blamed(&kind, &Observations { unusable: [1].into(), ..observations }), "weak-data wa");
}

#[test]
fn a_judge_error_is_one_finding_against_the_program_that_caused_it() {
    let kind = Kind::new(vec![checker("first"), checker("second")], Some(checker("interactor")), None);
    for (letters, path) in [(".0.", "first"), (".1.", "second"), (".I.", "interactor"), (".M.", "root")] {
        let observations = observations(&[("ac", letters), ("wa", letters)], "");
        assert_eq!(blamed(&kind, &observations), format!("judge-error {path}"));
    }
}

#[test]
fn a_checker_is_blamed_if_it_rejects_every_output() {
    let (kind, rows) = (Kind::Checked(vec![checker("first")]), [("ac1", "WWW"), ("ac2", "WWW")]);
    assert_eq!(blamed(&kind, &observations(&rows, "WW")), "valid-rejected first");
    assert_eq!(blamed(&kind, &observations(&rows, ".W")), "wrong-verdict ac1, wrong-verdict ac2");
    assert_eq!(blamed(&kind, &observations(&rows[..1], "W")), "wrong-verdict ac1");
}
