//! `run` and `verify` give a submission the same limits and the same verdicts.

use crate::limits::c_program;
use crate::support::{Folder, Outcome, SUM_SH, TEST_PACKAGES, have, repository};
use serde_json::Value;
use std::path::Path;

/// Runs each submission that `verify` judged on the problem at `root`, and returns their verdicts.
#[track_caller]
fn assert_agree(folder: &Folder, root: &Path, run_flags: &str) -> Vec<String> {
    let judge = |args: &str| {
        let mut command = folder.command(&format!("{args} --json -"));
        Outcome::of(command.current_dir(root)).report()["runs"].as_array().unwrap().clone()
    };
    let verified = judge("verify");
    assert!(!verified.is_empty(), "{} has no submission", root.display());
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    for expected in &verified {
        let name = text(&expected["program"]);
        // Only a reference in a Cargo project has no path, and `run` judges it by default.
        let path = ["submissions/", "sol/", ""]
            .map(|folder| format!("{folder}{name}"))
            .into_iter()
            .find(|path| root.join(path).exists());
        let run = judge(&format!("run {} {run_flags}", path.unwrap_or_default())).remove(0);
        for field in ["verdict", "score", "language", "time_limit_ms", "memory_limit_kib"] {
            assert_eq!(run[field], expected[field], "the {field} of {name}");
        }
        let cases = run["cases"].as_array().unwrap().iter().zip(expected["cases"].as_array().unwrap());
        let judged: Vec<_> = cases.filter(|(a, b)| a["verdict"] != "SKIPPED" && b["verdict"] != "SKIPPED").collect();
        assert!(!judged.is_empty(), "{name} was not judged");
        judged.iter().for_each(|(a, b)| assert_eq!(a["verdict"], b["verdict"], "{name} on {}", a["name"]));
    }
    verified.iter().map(|run| text(&run["verdict"])).collect()
}

#[test]
fn on_every_labelled_submission_of_the_test_packages() {
    // A plain folder has no submissions.
    let packages = TEST_PACKAGES.into_iter().filter(|name| *name != "plain");
    let verdicts = packages.map(|name| {
        let folder = Folder::with_package(name);
        if name == "kattis-legacy" {
            // One of its submissions spins, and its derived limit is a whole second.
            folder.write("p/.timelimit", "0.2\n");
        }
        assert_agree(&folder, &folder.path("p"), "").join(" ")
    });
    assert_eq!(
        Vec::from_iter(verdicts),
        ["AC WA RTE TLE WA", "AC WA", "AC AC TLE WA", "AC AC AC WA", "UNCHECKED WA", "UNCHECKED WA", "WA UNCHECKED AC"]
    );
}

#[test]
#[ignore = "takes minutes, and needs the JVM"]
fn on_every_labelled_submission_of_bingo_and_crossword() {
    for name in ["bingo", "crossword"].into_iter().filter(|_| have("g++") && have("javac") && have("python3")) {
        let verdicts = assert_agree(&Folder::new(), &repository().join("problems").join(name), "--fail-fast");
        assert!(["AC", "WA", "TLE", "RTE"].iter().all(|verdict| verdicts.contains(&verdict.to_string())));
    }
}

/// `verify` lets a program run for longer than `run` does, to measure its margin.
#[test]
fn on_a_program_that_fails_in_another_way_after_its_time_limit() {
    for after_the_limit in ["touch(400)", "abort()", "for (;;) puts(\"ok\")", "return puts(\"wrong\") < 0"] {
        if have("gcc") {
            let folder = c_program(&format!("spin(0.2); {after_the_limit}"));
            folder
                .write("p/problem.yaml", "limits: {time_limit: 0.15, memory: 64, output: 1, time_safety_margin: 20}\n");
            folder.case("p/data/secret/1", "1\n", "ok\n");
            folder.write("p/submissions/time_limit_exceeded/late.c", folder.read("sol.c"));
            assert_eq!(assert_agree(&folder, &folder.path("p"), ""), ["TLE"], "{after_the_limit}");
        }
    }
}

#[test]
fn on_a_program_that_sleeps_past_its_limit_and_then_answers() {
    let folder = Folder::new();
    folder.write("problem.yaml", "limits: {time_limit: 0.3, time_safety_margin: 20}\n").case(
        "data/secret/1",
        "1 2\n",
        "3\n",
    );
    folder.script("submissions/accepted/late", &format!("sleep 2; {SUM_SH}"));
    assert_eq!(assert_agree(&folder, &folder.path("."), "-j1"), ["TLE"]);
}

#[test]
fn a_slow_wrong_answer_sets_the_derived_limit_unless_its_label_allows_a_timeout() {
    if !have("gcc") {
        return;
    }
    let folder = c_program("spin(0.6); return puts(\"wrong\") < 0");
    folder.write("p/problem.yaml", "problem_format_version: 2025-09\nlimits: {time_resolution: 0.1}\n");
    folder.case("p/data/secret/1", "1\n", "ok\n").script("p/submissions/accepted/fast", "echo ok");
    folder.write("p/submissions/wrong_answer/slow.c", folder.read("sol.c"));
    assert_eq!(assert_agree(&folder, &folder.path("p"), ""), ["AC", "WA"]);
    let limit = || folder.json("verify -p p").exits(0).report()["runs"][0]["time_limit_ms"].as_f64().unwrap();
    assert!(limit() >= 1200.0);
    std::fs::rename(folder.path("p/submissions/wrong_answer"), folder.path("p/submissions/rejected")).unwrap();
    assert!(limit() < 1200.0);
}

#[test]
fn only_the_packages_own_programs_get_its_constants() {
    let folder = Folder::new();
    folder.write("problem.yaml", "problem_format_version: 2025-09\nlimits: {time_limit: 5}\nconstants: {k: 3}\n");
    folder
        .case("data/secret/1", "1 2\n", "3\n")
        .script("generator", "echo $(($1 % 25)) $((3 - $1 % 25))")
        .script("sum", SUM_SH);
    for name in ["submissions/accepted/own.sh", "submissions/unlabelled/own.sh", "copy.sh"] {
        folder.write(name, "echo {{k}}\n");
    }
    std::os::unix::fs::symlink("submissions/accepted/own.sh", folder.path("link.sh")).unwrap();
    for args in [
        "run ./submissions/accepted/../accepted/own.sh",
        "run link.sh --lang bash",
        "run submissions/unlabelled/own.sh",
        "run sum --against submissions/accepted/own.sh",
        "stress submissions/accepted/own.sh --against sum --generator generator --duration 10m",
    ] {
        folder.judge(args).exits(0);
    }
    folder.judge("run copy.sh").exits(1).says("got \"{{k}}\"");
}
