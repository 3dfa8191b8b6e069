use super::{CURRENT, codes, package};
use crate::discovery::names;
use crate::support::{SUM_SH, have};
use std::os::unix::fs::symlink;

#[test]
fn cases_go_in_byte_order_and_only_the_legacy_format_stops_at_a_failure() {
    for (yaml, verdicts) in [("", "AC WA SKIPPED SKIPPED"), (CURRENT, "AC WA AC AC")] {
        let folder = package(yaml);
        folder.case("p/data/secret/2", "1 1\n", "2\n").case("p/data/secret/10", "1 1\n", "0\n");
        for end in ["in", "ans"] {
            symlink(format!("../sample/1.{end}"), folder.path(&format!("p/data/secret/3.{end}"))).unwrap();
        }
        folder.write("p/data/secret/.gitkeep", "").write("p/data/secret/2.desc", "").write("p/data/sample/1.out", "x");
        let outcome = folder.json("run sum -p p");
        outcome.exits(1).verdicts(verdicts);
        assert_eq!((names(&outcome).as_str(), codes(&outcome).as_str()), ("sample/1 secret/10 secret/2 secret/3", ""));
    }
}

#[test]
fn the_default_validator_follows_its_flags() {
    for (flags, output, answer, verdict) in [
        ("", "YES  1\n", "yes 1\n", "AC"),
        ("", "1.0\n", "1\n", "WA"),
        ("case_sensitive", "YES\n", "yes\n", "WA"),
        ("space_change_sensitive", "A b\n", "a b\n", "AC"),
        ("space_change_sensitive", "a  b\n", "a b\n", "WA"),
        ("space_change_sensitive float_tolerance 1e-2", "1.001 2\n", "1 2\n", "AC"),
        ("float_absolute_tolerance 0.5", "101\n", "100\n", "WA"),
        ("float_relative_tolerance 0.5", "101\n", "100\n", "AC"),
        ("float_relative_tolerance 0.5", "0.1\n", "0\n", "WA"),
    ] {
        let folder = package(&format!("validator_flags: {flags}\n"));
        folder.case("p/data/sample/1", output, answer).json("run echo -p p").verdicts(verdict);
    }
}

#[test]
fn groups_and_cases_inherit_settings_and_may_override_them() {
    let folder = package(&format!("{CURRENT}constants:\n  eps: 0.5\n"));
    folder.script("show", "cat - extra.txt 2>/dev/null; echo \"$@\"");
    folder.write(
        "p/data/secret/test_group.yaml",
        "args: [007]\noutput_validator_args: [float_absolute_tolerance, \"{{eps}}\"]\n",
    );
    folder.case("p/data/sample/1", "1\n", "1\n").case("p/data/secret/deep/1", "1\n", "1.25 7\n");
    folder.case("p/data/secret/own", "1\n", "1 a b\n").write("p/data/secret/own.yaml", "args: [a b]\n");
    folder
        .case("p/data/secret/strict", "1\n", "1.25 007\n")
        .write("p/data/secret/strict.yaml", "output_validator_args: []\n");
    folder.case("p/data/secret/with", "1\n", "1 file 7\n").write("p/data/secret/with.files/extra.txt", "file\n");
    folder.json("run show -p p").verdicts("AC AC AC WA AC");
}

const ODD_IS_RIGHT: &str = "read n; [ \"$4 $5\" = 'one two' ] || exit 1\n\
    [ $((n % 2)) = 1 ] && exit 42; echo \"$n is even\" > \"$3judgemessage.txt\"; exit 43";

#[test]
fn a_validator_is_found_under_any_versions_folder_name() {
    for (yaml, place) in [
        ("validation: custom\n", "output_validators/odd"),
        ("validation: custom\n", "output_validator"),
        (CURRENT, "output_validator"),
        (CURRENT, "output_validator/odd"),
        (CURRENT, "output_validators/odd"),
    ] {
        let folder = package(&format!("{yaml}validator_flags: one\n"));
        folder.write("p/data/testdata.yaml", "output_validator_flags: two\n").case("p/data/secret/1", "2 2\n", "4\n");
        folder
            .script(&format!("p/{place}/build"), "cp check.sh run")
            .script(&format!("p/{place}/check.sh"), ODD_IS_RIGHT);
        folder.write("p/output_validators/other.ctd.template", "");
        folder.json("run sum -p p").verdicts("AC WA").says("4 is even");
    }
}

#[test]
fn a_validator_that_the_legacy_format_does_not_ask_for_is_not_used() {
    let folder = package("");
    folder.case("p/data/secret/1", "1 1\n", "2\n").script("p/output_validators/v/run", "exit 42");
    assert_eq!(codes(folder.json("run echo -p p").verdicts("WA SKIPPED")), "unused-checker");
}

#[test]
fn included_files_and_constants_reach_a_submission() {
    if have("python3") {
        let folder = package(&format!("{CURRENT}constants:\n  n: {{value: 3, word: three}}\n"));
        folder.write("p/include/python3/given.py", "N = {{n}}\nassert '{{n.word}}' == 'three'\n");
        folder.write("mine.py", "from given import N\nprint(N)\n").json("run mine.py -p p").verdicts("AC");
    }
}

#[test]
fn a_time_limit_is_stated_or_else_derived_from_the_accepted_submissions() {
    let folder = package("limits:\n  time_resolution: 7\n  memory: 300\n");
    folder
        .script("p/submissions/accepted/a.sh", SUM_SH)
        .write("p/domjudge-problem.ini", "name = x\ntimelimit='2.5' ; seconds\n");
    let limits = || {
        let run = &folder.json("run sum -p p").exits(0).report()["runs"][0];
        (run["time_limit_ms"].as_f64().unwrap(), run["memory_limit_kib"].as_u64().unwrap())
    };
    assert_eq!(limits(), (5000.0, 300 * 1024));
    std::fs::remove_file(folder.path("p/.timelimit")).unwrap();
    assert_eq!(limits().0, 2500.0);
    std::fs::remove_file(folder.path("p/domjudge-problem.ini")).unwrap();
    assert_eq!(limits().0, 7000.0);
}

#[test]
fn an_old_domjudge_package_keeps_its_cases_beside_its_settings() {
    let folder = package("");
    folder.write("old/domjudge-problem.ini", "timelimit=3\n").write("old/a.in", "Yes\n").write("old/a.out", "YES\n");
    folder.json("run echo -p old").exits(0).verdicts("AC");
}

#[test]
fn what_is_unambiguous_is_judged_with_a_warning() {
    let folder = package("limit:\n  memory: 1\n");
    folder.script("p/submissions/runtime_error/a.sh", "exit 1").script("p/submissions/slow/a.sh", SUM_SH);
    folder
        .write("p/data/secret/g/.gitkeep", "")
        .case("p/data/secret/1", "1 1\n", "2\n")
        .write("p/data/secret/2.ans", "");
    folder.script("p/static_validator/run", "exit 42").case("p/data/secrets/1", "", "");
    let outcome = folder.json("run sum -p p");
    let expected =
        "empty-group misspelt-folder orphan-answer unknown-folder unknown-folder unknown-key unsupported-feature";
    assert_eq!(codes(outcome.exits(0).verdicts("AC AC").says("did you mean `limits`?")), expected);
}

#[test]
fn what_cannot_be_judged_correctly_is_refused() {
    for (file, text, message) in [
        ("problem.yaml", "validation: custom", "needs an output validator"),
        ("problem.yaml", "type: interactive", "needs an output validator"),
        ("problem.yaml", "type: pass-fail submit-answer", "submit-answer problems are not supported"),
        ("problem.yaml", "problem_format_version: 2031-01", "cannot be `2031-01`"),
        ("problem.yaml", "validator_flags: float_tolerence 1e-6", "did you mean `float_tolerance`?"),
        ("problem.yaml", "validator_flags: float_tolerance", "needs a number"),
        ("problem.yaml", "limits: {memory: -1}", "not a size"),
        ("problem.yaml", "name: a: b", "not valid YAML"),
        ("problem.yaml", "name:\u{a0}Sum", "`problem.yaml` must be a map of keys to values; write `key: value`"),
        ("domjudge-problem.ini", "special_compare=boolfind_cmp", "not in the package"),
        ("data/testdata.yaml", "grading: custom", "needs a grader"),
        ("data/testdata.yaml", "on_reject: brake", "did you mean `break`?"),
        ("data/sample/test_group.yaml", "static_validation_score: 5", "static validators are not supported"),
    ] {
        let folder = package("");
        folder.write(&format!("p/{file}"), format!("# A comment.\n{text}\n"));
        folder.judge("run sum -p p").exits(2).says(&format!("p/{file}:2: ")).says(message);
    }
}

#[test]
fn a_derived_time_limit_is_measured_once_and_on_all_cases() {
    let folder = package("limits:\n  time_multiplier: 10000\n  time_resolution: 0.001\n");
    std::fs::remove_file(folder.path("p/.timelimit")).unwrap();
    folder.case("p/data/secret/slow", "20000 0\n", "20000\n");
    folder.script(
        "p/submissions/accepted/count.sh",
        "read a b; i=0; while [ $i -lt $a ]; do i=$((i + 1)); done; echo $((i + b))",
    );
    let limit = |flags: &str| {
        let outcome = folder.json(&format!("run sum -p p {flags}"));
        outcome.exits(0).says("derived from accepted/count.sh").says("on secret/slow").report()["runs"][0]["time_limit_ms"].clone()
    };
    assert_eq!(limit("-t sample/1"), limit(""));
}

#[test]
fn a_tolerance_that_passes_nearly_anything_is_applied_with_a_warning() {
    let folder = package("validator_flags: float_tolerance 1e6\n");
    folder.case("p/data/sample/1", "5\n", "3\n").json("run echo -p p").verdicts("AC").says("wide-tolerance");
}

#[test]
fn a_validator_is_limited_by_the_packages_validation_time() {
    let folder = package("validation: custom\nlimits: {validation_time: 0.01}\n");
    folder.script("p/output_validators/v/run", "i=0; while [ $i -lt 1000000 ]; do i=$((i + 1)); done; exit 42");
    folder.json("run sum -p p").verdicts("JE");
}

#[test]
fn against_needs_no_reference_even_if_the_time_limit_is_derived() {
    let folder = package("");
    std::fs::remove_file(folder.path("p/.timelimit")).unwrap();
    folder
        .write("p/data/secret/1.in", "2 2\n")
        .write("p/submissions/accepted/a.unknown", "\n")
        .script("trusted", SUM_SH);
    folder.json("run sum -p p --against trusted").exits(0).verdicts("AC AC").says("no-time-limit");
}
