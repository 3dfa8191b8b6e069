//! What a statement promises about the output: a tolerance, any letter case, and several answers.

use crate::support::*;
use rustix::process::Signal;
use std::fs::File;

const TOLERANCE: &str = "Print it with an absolute or relative error of at most $10^{-6}$.";
const ANY_CASE: &str = "You can print each letter in any case.";
const SEVERAL: &str = "If there are several, print any of them.";

/// The sentences start on line 5, one on a line.
fn statement(sentences: &[&str]) -> String {
    format!("Solve it.\n\n## Output\n\n{}\n", sentences.join("\n\n"))
}

/// The program is `cat`, so each case's input is its output.
fn echoing(sentences: &[&str], pairs: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.script("echo.sh", "exec cat").write("statement.md", statement(sentences));
    for (number, (answer, output)) in (1..).zip(pairs) {
        folder.case(&number.to_string(), format!("{output}\n"), format!("{answer}\n"));
    }
    folder
}

/// The code and the line of each finding about the statement.
fn citations(outcome: &Outcome) -> Vec<String> {
    let report = outcome.report();
    let findings = report["findings"].as_array().unwrap().iter();
    let own = findings.filter(|finding| finding["path"].as_str().unwrap().ends_with("statement.md"));
    own.map(|finding| format!("{}:{}", finding["code"].as_str().unwrap(), finding["line"])).collect()
}

#[test]
fn a_setting_replaces_only_the_promise_that_it_conflicts_with() {
    let pairs = [("0.333333333", "0.3333334"), ("0.333333333", "0.3334"), ("YES", "yes")];
    let folder = echoing(&[TOLERANCE, ANY_CASE], &pairs);
    folder.script("check.sh", r#"cmp -s "$2" "$3""#);
    let (tolerance, any_case) = ("stated-comparison:5", "stated-comparison:7");
    for (options, verdicts, cited) in [
        ("", "AC WA AC", &[tolerance, any_case][..]),
        ("--compare tokens", "AC WA AC", &[tolerance, any_case]),
        ("--ignore-case", "AC WA AC", &[tolerance]),
        ("--tolerance 1e-9", "WA WA AC", &[any_case]),
        ("--compare lines", "WA WA WA", &[]),
        ("--compare exact", "WA WA WA", &[]),
        ("--checker check.sh", "WA WA WA", &[]),
    ] {
        assert_eq!(citations(folder.json(&format!("run echo.sh {options}")).verdicts(verdicts)), cited, "{options}");
    }
    folder
        .judge("run echo.sh -t 1 --strict")
        .exits(0)
        .says("statement.md:5: allows an absolute or relative error of 1e-6");
    folder.write("judge.toml", "ignore_case = false").json("run echo.sh").verdicts("AC WA WA");
    folder.configure("abs_tolerance = 0.01").json("run echo.sh").verdicts("AC AC WA");
}

#[test]
fn a_stated_tolerance_passes_no_wrong_integer() {
    let pairs = [("3000000 0.5", "3000001 0.5"), ("3000000 0.5", "3000000 0.5000001"), ("2", "2.0000001"), ("0", "-0")];
    let folder = echoing(&[TOLERANCE], &pairs);
    folder.json("run echo.sh").verdicts("WA AC AC AC").says("only integers differ");
    folder.json("run echo.sh --tolerance 1e-6").verdicts("AC AC AC AC");
}

#[test]
fn a_received_problem_follows_its_statement_and_a_package_does_not() {
    let folder = echoing(&[TOLERANCE, SEVERAL], &[("0.5", "0.50"), ("1", "2")]);
    folder.write("problem.toml", "url = \"https://example.invalid/a\"\n").json("run echo.sh").verdicts("AC UNCHECKED");
    folder.write("problem.toml", "title = \"Mine\"\n").json("run echo.sh").verdicts("WA WA");
}

#[test]
fn a_difference_from_one_of_several_answers_is_neither_a_pass_nor_a_failure() {
    let folder = echoing(&[SEVERAL], &[("1 2", "1 2"), ("1 2", "2 1")]);
    folder.judge("run echo.sh -t 1").exits(0).omits("several");
    let outcome = folder.json("run echo.sh");
    assert_eq!(citations(outcome.exits(2).verdicts("AC UNCHECKED")), ["several-answers:5"]);
    assert!(outcome.report()["runs"][0]["cases"][1]["detail"]["diff"].is_object());
    folder.judge("run echo.sh").exits(2).says(SEVERAL).says("--checker FILE").omits("passed, 1 failed");
    folder.script("other.sh", "echo 7").judge("run echo.sh --input 1.in --against other.sh").exits(2);
    folder.script("crash.sh", "cat; exit 3").json("run crash.sh").exits(1).verdicts("RTE RTE");
    folder.json("run echo.sh --compare tokens").exits(1).verdicts("AC WA");
    folder.script("check.sh", r#"grep -qx '1 2\|2 1' "$2""#).json("run echo.sh --checker check.sh").exits(0);
}

#[test]
fn an_edit_of_the_statement_reruns_a_watch() {
    let folder = echoing(&["Print it."], &[("YES", "yes")]);
    let log = File::create(folder.path("shown.log")).unwrap();
    let mut command = folder.command("run echo.sh --watch");
    let mut judge = command.stderr(log.try_clone().unwrap()).stdout(log).spawn().unwrap();
    let shows = |text: &str| eventually(text, || folder.read("shown.log").contains(text));
    shows("watching");
    folder.write("statement.md", statement(&[ANY_CASE]));
    shows("1 passed");
    signal(judge.id() as i32, Signal::INT);
    judge.wait().unwrap();
}

/// Any two numbers with the sum n are right. The stored answer is neither program's.
fn splitting() -> Folder {
    let folder = Folder::new();
    folder.write("statement.md", statement(&[SEVERAL])).write("input.spec", "n\nwhere\n    2 <= n <= 40\n");
    folder.case("1", "6\n", "3 3\n").script("trusted.sh", "read n; echo 0 $n");
    folder
}

#[test]
fn stress_looks_past_other_answers_for_a_crash_and_claims_no_pass() {
    let folder = splitting();
    folder.script("other.sh", "read n; echo $n 0");
    let outcome = folder.judge("stress other.sh --against trusted.sh --duration 60s");
    outcome.exits(2).says("inconclusive: no crash or timeout").says(SEVERAL).omits("no failure");
    for crashing_at in [6, 17] {
        folder.script("crash.sh", &format!("read n; echo $n 0; test $n != {crashing_at}"));
        let report = folder.json("stress crash.sh --against trusted.sh --duration 60s").exits(1).report();
        assert_eq!(report["stress"][0]["counterexample"]["verdict"], "RTE");
    }
}

#[test]
fn stress_uses_the_stated_tolerance() {
    let folder = Folder::new();
    folder.write("statement.md", statement(&[TOLERANCE])).write("input.spec", "n\nwhere\n    1 <= n <= 30\n");
    folder.case("1", "1\n", "1.5\n").script("trusted.sh", "read n; echo $n.5");
    folder.script("close.sh", "read n; echo $n.5000001").script("far.sh", "read n; echo $n.501");
    folder.judge("stress close.sh --against trusted.sh --duration 60s").exits(0).says("statement.md:5");
    folder.judge("stress far.sh --against trusted.sh --duration 60s").exits(1);
}

#[test]
fn audit_kills_no_mutant_for_another_answer() {
    if !have("python3") {
        return;
    }
    let folder = splitting();
    folder.write("trusted.py", "n = int(input())\nprint(n - 3, 3)\n");
    let report = folder.json("audit --against trusted.py --duration 60s").exits(2).report();
    let audit = &report["audits"][0];
    assert!(audit["unchecked"].as_u64() > Some(0), "{audit}");
    assert_eq!(audit["gaps"], serde_json::json!([]));
    assert_eq!(report["not_checked"][0]["what"], "the outputs that differ from the answer");
}

/// A package with one case for each answer, which its accepted submission gives.
fn package(manifest: (&str, &str), sentences: &[&str], answers: &[&str]) -> Folder {
    let folder = Folder::new();
    folder.write(manifest.0, manifest.1).write("statement.md", statement(sentences));
    for (number, answer) in (1..).zip(answers) {
        folder.case(&format!("data/secret/{number}"), format!("{answer}\n"), format!("{answer}\n"));
    }
    folder.script("submissions/accepted/echo.sh", "exec cat");
    folder
}

#[test]
fn verify_holds_the_comparison_against_the_statement() {
    let (native, kattis) = ("problem.toml", "problem.yaml");
    let absolute = "The absolute error may be $10^{-6}$.";
    for (manifest, sentence, fault) in [
        ((native, ""), TOLERANCE, Some("has no tolerance")),
        ((native, "tolerance = 1e-6"), TOLERANCE, None),
        ((native, "tolerance = 1e-9"), TOLERANCE, Some("is stricter")),
        ((native, "abs_tolerance = 1e-6"), TOLERANCE, Some("is stricter")),
        ((native, "tolerance = 1e-3"), TOLERANCE, Some("is laxer")),
        ((native, "tolerance = 1e-6"), absolute, Some("is laxer")),
        ((native, "tolerance = 1e-6"), "Print it with an accuracy of $10^{-6}$.", None),
        ((kattis, "name: T"), TOLERANCE, Some("`float_tolerance 1e-6`")),
        ((kattis, "validator_flags: float_tolerance 1e-6"), TOLERANCE, None),
        ((native, ""), ANY_CASE, Some("is case-sensitive")),
        ((native, "ignore_case = true"), ANY_CASE, None),
        ((kattis, "name: T"), ANY_CASE, None),
        ((kattis, "validator_flags: case_sensitive"), ANY_CASE, Some("remove `case_sensitive`")),
        ((kattis, "name: T"), SEVERAL, Some("there is no checker")),
        ((native, "checker = \"check.sh\""), SEVERAL, None),
        ((native, "checker = \"check.sh\""), TOLERANCE, None),
    ] {
        let folder = package(manifest, &[sentence], &["0.333333333"]);
        let outcome = folder.script("check.sh", r#"cmp -s "$2" "$3""#).json("verify");
        assert_eq!(citations(&outcome).len(), usize::from(fault.is_some()), "{manifest:?}\n{}", outcome.text());
        outcome.says(fault.unwrap_or_default());
    }
}

#[test]
fn verify_reports_answers_only_if_they_are_surely_rounded_too_far() {
    for (answers, is_coarse) in [
        (&["1.414", "2.000"][..], true),
        (&["0.33", "33.33", "2.5"], true),
        (&["0.333333", "133.333"], true),
        (&["1.414214", "2.000000"], false),
        (&["0.5", "0.125", "12"], false),
        (&["0.500", "0.125"], false),
        (&["19.99", "4.37"], false),
        (&["0.123", "0.3333333333333333"], false),
        (&["1414213.562"], false),
    ] {
        let outcome = package(("problem.toml", "tolerance = 1e-6"), &[TOLERANCE], answers).judge("verify");
        assert_eq!(outcome.text().contains("coarse-answer"), is_coarse, "{answers:?}\n{}", outcome.text());
    }
}

#[test]
fn verify_gives_no_label_to_a_submission_with_another_answer() {
    let folder = Folder::new();
    folder.write("problem.toml", "url = \"https://example.invalid/a\"\n").write("statement.md", statement(&[SEVERAL]));
    folder.case("1", "6\n", "3 3\n").script("submissions/accepted/other.sh", "echo 2 4");
    folder.script("submissions/accepted/same.sh", "echo 3 3").script("submissions/wrong_answer/bad.sh", "echo 9 9");
    let outcome = folder.json("verify --strict");
    assert_eq!(citations(outcome.exits(1).omits("weak-data").omits("wrong-verdict")), ["no-checker:5"]);
    let report = outcome.report();
    let labels: Vec<_> = report["runs"].as_array().unwrap().iter().map(|run| run["meets_label"].as_bool()).collect();
    assert_eq!(labels, [None, Some(true), None]);
}
