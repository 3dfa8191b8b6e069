//! `--shard` and `judge report`.

use crate::support::{Folder, JUDGE, Outcome, SUM_SH, have, have_file_names_that_are_not_utf8, path_with};
use serde_json::Value;
use std::path::Path;

const MANUAL: &str = include_str!("../../../docs/reports.md");

fn without_timings(mut value: Value) -> Value {
    fn strip(value: &mut Value) {
        if let Some(object) = value.as_object_mut() {
            object.retain(|key, _| !["cpu_ms", "wall_ms", "memory_kib", "rerun_alone", "cached"].contains(&&**key));
            object.values_mut().for_each(strip);
        }
        value.as_array_mut().into_iter().flatten().for_each(strip);
    }
    strip(&mut value);
    for finding in value["findings"].as_array_mut().unwrap() {
        if ["time-limit", "derived-time-limit"].contains(&finding["code"].as_str().unwrap()) {
            let message = finding["message"].as_str().unwrap();
            finding["message"] =
                message.split([';', '\n']).next().unwrap().split(", which took").next().unwrap().into();
        }
    }
    value
}

fn shards(folder: &Folder, command: &str, count: usize) -> Vec<Outcome> {
    (1..=count).map(|index| folder.json(&format!("{command} --shard {index}/{count}"))).collect()
}

/// Merges in a separate folder, with the files in a different order.
fn merge(shards: &[Outcome]) -> Outcome {
    let elsewhere = Folder::new();
    let names: Vec<_> = (0..shards.len()).rev().map(|at| format!("{at}.json")).collect();
    names.iter().zip(shards).for_each(|(name, shard)| _ = elsewhere.write(name, &shard.stdout));
    elsewhere.json(&format!("report {}", names.join(" ")))
}

#[track_caller]
fn assert_merges_to_the_whole(folder: &Folder, command: &str, counts: &[usize]) -> Value {
    let whole = folder.json(command);
    for &count in counts {
        let merged = merge(&shards(folder, command, count));
        assert_eq!(without_timings(merged.report()), without_timings(whole.report()), "{command} in {count}");
        assert_eq!(merged.status, whole.status, "{command} in {count}");
    }
    whole.report()
}

/// Groups `a`, `b` and `c` of three cases each, the last of them twice. `weak` fails only the second case of `b`.
fn package(problem_yaml: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", problem_yaml).write("p/.timelimit", "5\n").case("p/data/sample/1", "1 2\n", "3\n");
    for (name, a) in "a/1 a/2 a/3 b/1 b/2 b/3 c/1 c/2 c/3".split(' ').zip([11, 12, 13, 14, 15, 16, 17, 18, 11]) {
        folder.case(&format!("p/data/secret/{name}"), format!("{a} 0\n"), format!("{a}\n"));
    }
    folder.script("sum", SUM_SH).script("weak", "read a b; [ $a = 15 ] || echo $((a + b))").script("echo", "cat");
    folder
}

#[test]
fn shards_merge_to_the_whole_with_scores_dependencies_and_fail_fast() {
    let folder = package("problem_format_version: 2025-09\ntype: scoring\nsurprise: 1\n");
    folder.write("p/data/secret/a/test_group.yaml", "max_score: 20\nrequire_pass: sample\n");
    folder.write("p/data/secret/b/test_group.yaml", "max_score: 50\nscore_aggregation: sum\n");
    folder.write("p/data/secret/c/test_group.yaml", "max_score: 30\nrequire_pass: [secret/a, secret/b]\n");
    let whole = assert_merges_to_the_whole(&folder, "run sum weak echo -p p", &[1, 2, 3, 11]);
    assert_eq!(whole["runs"][1]["score"].as_f64().map(f64::round), Some(53.0));
    assert_eq!(whole["runs"][0]["cases"][9]["same_as"], "secret/a/1");
    assert_merges_to_the_whole(&folder, "run sum weak echo -p p --fail-fast", &[2, 3]);
    assert_merges_to_the_whole(&folder, "run sum -p p --strict -t secret/b", &[2]);
}

#[test]
fn shards_merge_to_the_whole_under_legacy_graders() {
    let folder = package("type: scoring\n");
    folder.write("p/data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n");
    folder.write("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n");
    for (group, points) in [("a", 20), ("b", 30), ("c", 50)] {
        let rules = format!("on_reject: break\naccept_score: {points}\ngrader_flags: min\n");
        folder.write(&format!("p/data/secret/{group}/testdata.yaml"), rules);
    }
    let whole = assert_merges_to_the_whole(&folder, "run sum weak echo -p p", &[2, 3]);
    assert_eq!(whole["runs"][1]["score"], 70.0);
    folder.write("p/data/secret/testdata.yaml", "grading: custom\n").script("p/graders/g/run", "echo AC $(grep -c AC)");
    assert_eq!(assert_merges_to_the_whole(&folder, "run weak -p p", &[2])["runs"][0]["score"], 3.0);
}

#[test]
fn shards_merge_to_the_whole_with_a_derived_limit_a_broken_problem_and_a_program_that_cannot_run() {
    let folder = package("");
    folder.write("q/problem.yaml", "").case("q/data/secret/1", "1 2\n", "3\n");
    folder.script("q/submissions/accepted/sum", SUM_SH).write("r/problem.toml", "time_limit = 'soon'");
    folder.write("s/problem.toml", "").write("notes.txt", "");
    let whole = assert_merges_to_the_whole(&folder, "run weak notes.txt -p p -p q -p r -p s", &[2]);
    assert_eq!(whole["findings"][0]["code"], "derived-time-limit");
    assert_eq!(whole["not_checked"].as_array().unwrap().len(), 2);
    assert_merges_to_the_whole(&folder, "verify -p p -p q -p r -p s", &[2]);
}

fn codes(report: &Value) -> Vec<&str> {
    report["findings"].as_array().unwrap().iter().map(|finding| finding["code"].as_str().unwrap()).collect()
}

/// Like `package`, but scored, with a validator and submissions that all match their labels.
fn labelled_package() -> Folder {
    let folder = package("problem_format_version: 2025-09\ntype: scoring\n");
    for (group, points) in [("a", 20), ("b", 30), ("c", 50)] {
        folder.write(&format!("p/data/secret/{group}/test_group.yaml"), format!("max_score: {points}\n"));
    }
    folder.script("p/input_validators/v/run", "grep -qx '[0-9]* [0-9]*' && exit 42");
    folder.script("p/submissions/accepted/one", SUM_SH).script("p/submissions/accepted/two", "read a b; expr $a + $b");
    folder
        .script("p/submissions/wrong_answer/echo", "cat")
        .script("p/submissions/wrong_answer/weak", &folder.read("weak"));
    folder
}

#[test]
fn one_problems_verify_is_sharded_and_merges_to_the_whole() {
    let folder = labelled_package();
    for shard in shards(&folder, "verify -p p", 4) {
        assert_eq!(shard.exits(0).says("this is shard").report()["runs"].as_array().unwrap().len(), 1);
    }
    folder.judge("verify -p p --shard 5/5").exits(0).says("only a part of the work");
    assert!(codes(&assert_merges_to_the_whole(&folder, "verify -p p", &[1, 3])).contains(&"single-case"));

    folder.script("p/submissions/wrong_answer/right", SUM_SH).case("p/data/secret/c/4", "-1 5\n", "4\r\n");
    folder
        .write("p/submissions/submissions.yaml", "wrong_answer/weak:\n  score: 99\n  secret/b:\n    permitted: [AC]\n");
    let whole = assert_merges_to_the_whole(&folder, "verify -p p", &[2, 5]);
    assert!(["invalid-input", "weak-data", "wrong-verdict"].iter().all(|code| codes(&whole).contains(code)), "{whole}");
    assert_merges_to_the_whole(&folder, "verify -p p -t secret/b", &[2]);
}

#[test]
fn shards_blame_the_answer_or_the_checker_as_one_machine_does() {
    let folder = labelled_package();
    folder.write("p/data/secret/a/2.ans", "99\n");
    assert!(codes(&assert_merges_to_the_whole(&folder, "verify -p p", &[3])).contains(&"wrong-answer-file"));
    folder.write("p/data/secret/a/2.ans", "12\n").script("p/output_validator/run", "cmp -s - $2 && exit 42");
    assert!(codes(&assert_merges_to_the_whole(&folder, "verify -p p", &[3])).contains(&"judge-error"));
}

#[test]
fn shards_of_verify_must_have_the_same_submissions_and_validators() {
    let first = || labelled_package().json("verify -p p --shard 1/2");
    for (file, why) in [("p/submissions/accepted/one", "the programs"), ("p/input_validators/v/run", "is validated")] {
        let other = labelled_package().script(file, "exit 42").json("verify -p p --shard 2/2");
        merge(&[first(), other]).exits(2).says(why);
    }
    merge(&[first(), labelled_package().json("verify -p p --shard 2/2")]).exits(0);
}

#[test]
fn a_shard_does_its_part_alone_and_never_looks_like_a_pass() {
    let folder = Folder::with_sum_cases();
    folder.script("sum", SUM_SH).script("three", "echo 3");
    for (shard, verdicts) in shards(&folder, "run sum", 3).iter().zip(["AC SKIPPED", "SKIPPED AC"]) {
        assert_eq!(shard.exits(0).verdicts(verdicts).report()["runs"][0]["verdict"], "SKIPPED");
    }
    folder.judge("run sum --shard 3/3").exits(0).says("shard 3 of 3, only a part of the work: no case");
    folder.judge("run sum --shard 1/3 --junit -").exits(0).says("this is shard 1 of 3");
    folder.judge("run three --shard 1/2").exits(0);
    folder.judge("run three --shard 2/2").exits(1);
    folder.write("notes.txt", "").judge("run notes.txt --shard 1/2").exits(2);
    for bad in ["0/2", "3/2", "1/0", "1", "a/b", "1/99999999999", "1/2 --watch"] {
        folder.judge(&format!("run sum --shard {bad}")).exits(2).says("--shard");
    }
}

#[test]
fn a_missing_repeated_or_foreign_file_is_refused() {
    let folder = Folder::with_sum_cases();
    folder.script("sum", SUM_SH).judge("run sum --json whole.json").exits(0);
    for (index, shard) in (1..).zip(shards(&folder, "run sum", 3)) {
        folder.write(&format!("{index}.json"), shard.stdout);
    }
    folder.judge("run sum --shard 2/2 --json half.json").exits(0);
    let whole = folder.read("whole.json");
    folder.write("edited.json", folder.read("2.json").replace(r#"{"Case":1}"#, r#"{"Case":7}"#));
    folder.write("newer.json", r#"{"schema": 2, "runs": "anything"}"#).write("cut.json", &whole[..whole.len() / 2]);
    folder.write("other.json", r#"{"schema": 1, "command": "verify"}"#).write("array.json", "[1, [], []]");
    for (files, why) in [
        ("1.json 3.json", "shard 2 of 3 is missing"),
        ("1.json", "shards 2, 3 of 3 are missing"),
        ("1.json 2.json 2.json 3.json", "shard 2 of 3 is repeated"),
        ("1.json half.json 3.json", "differ in the number of shards"),
        ("1.json 2.json 3.json whole.json", "whole.json is a whole report"),
        ("1.json edited.json 3.json", "edited.json: the shard is damaged"),
        ("newer.json", "install a newer judge"),
        ("cut.json", "cut.json: is not a complete report"),
        ("other.json", "other.json: is not a complete report"),
        ("array.json", "array.json: is not a complete report"),
        ("absent.json", "absent.json: cannot be read"),
        ("1.json 2.json 3.json --json 1.json", "it is also an input file"),
    ] {
        folder.judge(&format!("report {files}")).exits(2).says(why);
    }
    folder.judge("report 1.json 2.json 3.json").exits(0).says("2 passed");
}

#[test]
fn shards_are_matched_by_content_and_not_by_path() {
    let copy = || {
        let folder = Folder::with_sum_cases();
        folder.script("sum", SUM_SH).script("check", "cmp -s $2 $3");
        folder
    };
    let first = || copy().json("run sum --shard 1/2");
    let moved = copy();
    merge(&[first(), moved.script("bin/renamed", SUM_SH).json("run bin/renamed -j1 --shard 2/2")]).exits(0);
    for (change, flags, why) in [
        (Some(("sum", "#!/bin/sh\necho 42\n")), "", "the programs"),
        (Some(("1.in", "2 1\n")), "", "the cases"),
        (Some(("1.ans", "4\n")), "", "the cases"),
        (Some(("3.in", "4\n")), "", "the cases"),
        (None, "sum", "the programs"),
        (None, "-t 2", "the cases"),
        (None, "--time-limit 3", "the limits"),
        (None, "--ignore-case", "checked and scored"),
        (None, "--checker check", "checked and scored"),
        (None, "--against check", "checked and scored"),
        (None, "--fail-fast", "--fail-fast"),
        (None, "--raw", "--raw"),
    ] {
        let other = copy();
        change.into_iter().for_each(|(file, text)| _ = other.write(file, text));
        merge(&[first(), other.json(&format!("run sum {flags} --shard 2/2"))]).exits(2).says("do not match").says(why);
    }
}

#[test]
fn a_file_name_that_is_not_utf8_does_not_stop_sharding() {
    use std::os::unix::ffi::OsStrExt;
    if !have_file_names_that_are_not_utf8() {
        return;
    }
    let folder = labelled_package();
    std::fs::write(folder.path("p/data/secret").join(std::ffi::OsStr::from_bytes(b"notes\xff")), "").unwrap();
    assert_merges_to_the_whole(&folder, "verify -p p", &[2]);
}

#[test]
fn a_module_that_a_program_imports_is_part_of_it() {
    if have("python3") {
        let folder = Folder::with_sum_cases();
        folder.write("main.py", "import answer\nprint(answer.IT)\n");
        let shard = |index, it| {
            folder.write("answer.py", format!("IT = {it}\n")).json(&format!("run main.py --shard {index}/2"))
        };
        merge(&[shard(1, 3), shard(2, 42)]).exits(2).says("differ in the programs");
    }
}

#[test]
fn a_saved_report_renders_and_exits_as_the_original_did() {
    let folder = Folder::with_sum_cases();
    folder.script("sum", SUM_SH).script("echo", "cat").write("orphan.ans", "1\n").script("generator", "echo 1 1");
    let stress = "stress echo --against sum --generator generator";
    let runs = [("run sum", 0), ("run sum --strict", 1), ("run sum echo", 1)];
    for (command, status) in runs.into_iter().chain([("gen", 2), ("verify --strict", 2), (stress, 1)]) {
        let original = folder.judge(&format!("{command} --json r.json --junit r.xml --html r.html"));
        let again = folder.judge("report r.json --json s.json --junit s.xml --html s.html");
        assert_eq!(again.exits(status).stdout, original.exits(status).stdout);
        for kind in ["json", "xml", "html"] {
            assert_eq!(folder.read(&format!("s.{kind}")), folder.read(&format!("r.{kind}")), "{command}");
        }
    }
}

#[test]
fn the_example_for_gnu_parallel_works() {
    if !have("parallel") {
        return;
    }
    let recipe = MANUAL.split("```sh\n").find(|block| block.starts_with("parallel -j")).unwrap();
    let folder = Folder::with_sum_cases();
    folder.script("solutions/sum", SUM_SH).script("solutions/three", "echo 3");
    let judge = folder.command("");
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", recipe.split("```").next().unwrap()]).current_dir(folder.path(""));
    shell.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?))));
    shell.env("PATH", path_with(Path::new(JUDGE).parent().unwrap())).env("HOME", folder.path(".config"));
    Outcome::of(&mut shell).exits(1).says("2 programs: 1 AC, 1 WA");
    assert!(folder.read("result.html").contains("three"));
}

#[test]
fn a_choice_of_cases_cannot_drop_a_program_that_was_named() {
    let folder = Folder::new();
    for name in ["aa", "bb"] {
        folder.write(&format!("problems/{name}/problem.toml"), "").case(
            &format!("problems/{name}/{name}"),
            "1 2\n",
            "3\n",
        );
    }
    folder.script("aa", SUM_SH).script("bb", "echo 0");
    for shard in ["", "--shard 1/2"] {
        folder.judge(&format!("run ./aa ./bb -t aa {shard}")).exits(2).says("the problem that ./bb is for");
    }
    folder.judge("run ./aa -t aa").exits(0);
    folder.judge("run ./aa ./bb -t aa -t bb").exits(1);
}
