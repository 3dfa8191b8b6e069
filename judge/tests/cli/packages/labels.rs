//! What each format's labels require of a submission, tested through `verify`.

use super::polygon::polygon;
use super::{CURRENT, package};
use crate::support::{Folder, SUM_SH, have};

/// Wrong on the case `2 2`; crashes on the case `3 3`.
const WRONG: &str = "read a b; [ $a = 2 ] || echo $((a + b))";
const WRONG_THEN_CRASH: &str = "read a b; [ $a = 3 ] && exit 1; [ $a = 2 ] || echo $((a + b))";

fn with_secrets(problem_yaml: &str) -> Folder {
    let folder = package(problem_yaml);
    folder.case("p/data/secret/2", "2 2\n", "4\n").case("p/data/secret/3", "3 3\n", "6\n");
    folder.script("p/submissions/accepted/good.sh", SUM_SH);
    folder
}

/// The file names of the submissions that `verify` finds an error in, sorted.
fn blamed(folder: &Folder) -> String {
    let report = folder.json("verify -p p").report();
    let errors = report["findings"].as_array().unwrap().iter().filter(|finding| finding["severity"] == "error");
    let mut names: Vec<_> =
        errors.filter_map(|finding| finding["path"].as_str()?.rsplit('/').next()?.strip_suffix(".sh")).collect();
    names.sort();
    names.dedup();
    names.join(" ")
}

#[test]
fn a_legacy_folder_applies_to_the_first_failure_and_a_newer_one_to_every_case() {
    for (yaml, expected) in [("", "passes"), (CURRENT, "both passes")] {
        let folder = with_secrets(yaml);
        folder
            .script("p/submissions/wrong_answer/wrong.sh", WRONG)
            .script("p/submissions/wrong_answer/both.sh", WRONG_THEN_CRASH);
        folder
            .script("p/submissions/rejected/passes.sh", SUM_SH)
            .script("p/submissions/rejected/any.sh", WRONG_THEN_CRASH);
        assert_eq!(blamed(&folder), expected);
    }
}

#[test]
fn a_tag_in_the_source_lists_the_verdicts() {
    let folder = with_secrets("");
    folder.script("p/submissions/mixed/either.sh", &format!("# @EXPECTED_RESULTS@: CORRECT, WRONG-ANSWER\n{WRONG}"));
    folder.script("p/submissions/mixed/other.sh", &format!("# @EXPECTED_RESULTS@: run-error\n{WRONG}"));
    assert_eq!(blamed(&folder), "other");
}

#[test]
fn submissions_yaml_replaces_a_folders_rule_and_adds_others() {
    let folder = with_secrets(&format!("{CURRENT}type: scoring\n"));
    folder.script(
        "p/output_validator/run",
        "read n; [ \"$n\" = $(cat \"$2\") ] && exit 42; echo no sum > \"$3judgemessage.txt\"; exit 43",
    );
    folder.script("p/submissions/wrong_answer/both.sh", WRONG_THEN_CRASH);
    for name in ["scope_ok", "scope_bad", "score_ok", "score_bad", "message_ok", "message_bad"] {
        folder.script(&format!("p/submissions/other/{name}.sh"), WRONG);
    }
    let rules = "wrong_answer:\n  permitted: [AC, WA, RTE]\n\
        other/scope_*:\n  sample: {permitted: [AC]}\n  secret: {required: [WA]}\n\
        other/scope_bad.sh:\n  secret/{3,4}: {required: [WA]}\n\
        other/score_ok.sh: {score: 50}\nother/score_bad.sh: {score: [60, 100]}\n\
        other/message_ok.sh: {message: no sum}\nother/message_bad.sh: {message: too long}\n";
    folder.write("p/submissions/submissions.yaml", rules);
    assert_eq!(blamed(&folder), "message_bad scope_bad score_bad");
}

#[test]
fn a_required_message_is_not_met_by_the_judges_own() {
    let folder = with_secrets(CURRENT);
    folder.script("p/submissions/run_time_error/crash.sh", "exit 3");
    folder.write("p/submissions/submissions.yaml", "run_time_error/crash.sh: {message: exit code}\n");
    assert_eq!(blamed(&folder), "crash");
}

#[test]
fn polygon_tags_are_labels() {
    let tags = [
        ("wrong-answer", "wrong"),
        ("rejected", "passes"),
        ("time-limit-exceeded-or-accepted", "fast"),
        ("accepted", "bad"),
    ];
    let solutions =
        tags.map(|(tag, name)| format!(r#"<solution tag="{tag}"><source path="solutions/{name}.sh"/></solution>"#));
    let folder = polygon(|xml| xml.replace("</solutions>", &format!("{}</solutions>", solutions.concat())));
    for (name, body) in [("wrong", WRONG), ("passes", SUM_SH), ("fast", SUM_SH), ("bad", WRONG)] {
        folder.script(&format!("p/solutions/{name}.sh"), body);
    }
    assert_eq!(blamed(&folder), "bad passes");
}

#[test]
fn a_folder_that_submissions_yaml_defines_is_not_read_as_a_standard_one() {
    let folder = with_secrets(CURRENT);
    for name in ["wrong/crash", "tle/crash", "memory_limit_exceeded/crash", "other/crash", "wa/guessed"] {
        folder.script(&format!("p/submissions/{name}.sh"), "exit 1");
    }
    let rules = "wrong: {required: [WA, RTE]}\ntle/*: {secret: {required: [RTE]}}\n\
        memory_limit_exceeded: {required: [RTE]}\nother:\n'*': {permitted: [AC, WA, TLE, RTE]}\n";
    folder.write("p/submissions/submissions.yaml", rules);
    assert_eq!(blamed(&folder), "guessed");
    folder.judge("verify -p p").omits("-folder]").says("other/crash.sh");
}

#[test]
fn use_for_time_limit_adds_to_the_required_verdicts() {
    let folder = with_secrets(&format!("{CURRENT}limits: {{time_limit: 0.1, time_resolution: 0.1}}\n"));
    folder.script("p/submissions/slow/never_wrong.sh", "while :; do :; done");
    folder.write("p/submissions/submissions.yaml", "slow: {required: [WA], use_for_time_limit: upper}\n");
    assert!(blamed(&folder).contains("never_wrong"));
    folder.write("p/submissions/submissions.yaml", "slow:\n  permitted: [TLE]\n  use_for_time_limit: lower\n");
    folder.judge("verify -p p").exits(2).says("submissions.yaml:3").says("contradicts");
}

#[test]
fn a_tag_may_state_the_score() {
    let folder = with_secrets(&format!("{CURRENT}type: scoring\n"));
    folder.script("p/submissions/other/right.sh", &format!("# @EXPECTED_SCORE@: 50\n{WRONG}"));
    folder.script("p/submissions/other/high.sh", &format!("# @EXPECTED_SCORE@: 60\n{WRONG}"));
    folder.script("p/submissions/other/verdict.sh", &format!("# @EXPECTED_SCORE@: TIMELIMIT\n{WRONG}"));
    assert_eq!(blamed(&folder), "high verdict");
}

#[test]
fn python_with_numpy_runs_on_cpython_in_every_command() {
    if have("python3") && have("pypy3") {
        let folder = package(CURRENT);
        let code = "import sys\nassert sys.implementation.name == 'cpython'\nprint(sum(map(int, input().split())))\n";
        folder.write("p/submissions/accepted/np.py", code);
        folder.write("p/submissions/submissions.yaml", "accepted/np.py: {language: python3numpy}\n");
        for command in ["verify -p p", "run -p p", "run p/submissions/accepted/np.py -p p"] {
            folder.judge(command).exits(0).omits("PyPy");
        }
    }
}

#[test]
fn a_source_that_needs_the_library_of_its_language_is_not_blamed() {
    let folder = with_secrets(CURRENT);
    folder.write("p/submissions/accepted/big.cpp", "#include <gmpxx.h>\n");
    folder.write("p/submissions/submissions.yaml", "accepted/big.cpp: {language: cppgmp}\n");
    folder.judge("verify -p p").exits(0).says("`cppgmp` is not a known language");
}
