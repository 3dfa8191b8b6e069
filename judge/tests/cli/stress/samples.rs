//! `judge stress` with no generator: from the samples alone, or from a spec.

use super::{awk, found};
use crate::support::{Folder, JUDGE, Outcome};
use serde_json::Value;

const STRESS: &str = "stress sol --against sum --duration 1m";

/// Prints the sum of the array, plus what `bug` adds to `s`. The array has `n` items, the last of which is `$NF`.
fn sum_with(bug: &str) -> String {
    awk(&format!("NR == 1 {{ n = $1 }} NR == 2 {{ for (i = 1; i <= NF; i++) s += $i; {bug}; printf \"%.0f\\n\", s }}"))
}

fn samples(bug: &str) -> Folder {
    let folder = Folder::new();
    folder.case("1", "4\n3 14 15 9\n", "41\n").case("2", "6\n20 7 18 7 8 28\n", "88\n");
    folder.script("sum", &sum_with("")).script("sol", &sum_with(bug));
    folder
}

/// The failure of a search that claims no verdict.
fn doubtful(outcome: &Outcome) -> Value {
    let report = outcome.exits(2).report();
    assert!(report["stress"][0]["counterexample"].is_null() && report["runs"][0]["verdict"] == "UNCHECKED", "{report}");
    assert_eq!(report["findings"].as_array().unwrap().last().unwrap()["code"], "doubtful-failure");
    report["stress"][0]["doubtful"].clone()
}

/// Two samples between which there are so few inputs that the search for a firm failure soon ends.
fn numbers(program: &str) -> Folder {
    let folder = Folder::new();
    folder.case("1", "5\n", "5\n").case("2", "32\n", "32\n").script("sum", "cat");
    folder.script("sol", &format!("read n; {program}; echo $n"));
    folder
}

#[test]
fn the_samples_are_enough_and_the_case_can_be_run_again() {
    let folder = samples("if ($1 == $2 && $2 == $3) s++");
    let outcome = folder.judge(STRESS);
    outcome.exits(1).says("guessed from 2 cases").says("│ a[n]\n").says("│ 4\n").says("│ 3 3 3 3\n").omits("check:");
    assert_eq!(folder.entries("."), "1.ans 1.in 2.ans 2.in sol sum");

    for flag in ["", "--no-cache"] {
        let found = found(&folder.json(&format!("{STRESS} --time-limit 3s {flag}")));
        let rerun = found["rerun"].as_str().unwrap().strip_prefix("judge ").unwrap();
        folder.judge(rerun).exits(1).says("(3 s").says("0 passed, 1 failed");
        folder.judge(&rerun.replace("run sol", "run sum")).exits(0).says("1 passed");
        std::fs::remove_dir_all(std::path::Path::new(found["case"]["path"].as_str().unwrap()).parent().unwrap())
            .unwrap();
    }
}

#[test]
fn a_failure_beyond_the_samples_is_doubtful_and_says_what_to_check() {
    for (bug, verdict, input) in [("[ $n != 1 ] || n=2", "WA", "1"), ("[ $n -le 150 ] || exit 3", "RTE", "151")] {
        let folder = numbers(bug);
        let outcome = folder.judge(&format!("{STRESS} --save kept --json r.json"));
        outcome.exits(2).says(&format!("{verdict}? doubtful-1")).says(&format!("│ {input}\n")).omits("\nAC ");
        outcome.says(&format!("check: that the statement allows n = {input}")).says("again: ");
        assert_eq!(folder.entries("kept"), "");
        assert_eq!(folder.judge("report r.json").exits(2).stdout, outcome.stdout);
    }
}

#[test]
fn a_doubtful_failure_does_not_hide_a_firm_one() {
    let folder = numbers("[ $n -ge 5 ] && [ $n -le 32 ] && [ $((n * n)) != 529 ] || exit 3");
    assert_eq!(found(&folder.json(STRESS))["case"]["text"], "23\n");
}

#[test]
fn an_input_that_breaks_a_relation_of_the_samples_is_doubtful() {
    let folder = Folder::new();
    folder.case("1", "1 3\n", "2\n").case("2", "2 2\n", "0\n").case("3", "3 3\n", "0\n");
    folder.script("sum", "read a b; echo $((b - a))").script("sol", "read a b; echo $((a > b ? a - b : b - a))");
    let broken = doubtful(&folder.json(STRESS))["unlike_samples"].to_string();
    assert!(broken.contains(" < ") || broken.contains(" <= "), "{broken}");
}

#[test]
fn inputs_that_the_trusted_solution_fails_are_skipped() {
    let folder = numbers("[ $n -lt 7 ] || [ $n = 32 ] || n=0");
    folder.script("sum", "read n; [ $n = 7 ] && exit 1; while [ $n = 8 ]; do :; done; echo $n");
    let case = &found(&folder.json(STRESS))["case"];
    assert_eq!((case["text"].as_str(), case["answer"]["lines"][0].as_str()), (Some("9\n"), Some("9")));
}

#[test]
fn an_input_on_which_both_programs_hang_is_doubtful() {
    let folder = numbers("while [ $n = 7 ]; do :; done");
    folder.write("sum", folder.read("sol") + "# Another file.\n");
    let found = doubtful(&folder.json(&format!("{STRESS} --time-limit 0.1s")));
    assert!(found["checks"][0].as_str().unwrap().contains("the trusted solution does not answer"), "{found}");
}

#[test]
fn a_checker_that_crashes_on_the_programs_output_is_no_pass() {
    let folder = numbers("[ $n != 7 ] || n=seven");
    folder.script("check", r#"grep -q seven "$2" && exit 3; cmp -s "$2" "$3""#);
    folder.judge(&format!("{STRESS} --checker check")).exits(2).says("the checker check fails");
}

#[test]
fn a_crash_is_found_on_an_input_too_large_for_the_trusted_solution() {
    let folder = samples("if (n > 50) exit 3");
    folder.script("sum", &sum_with("if (n > 50) while (1) {}"));
    folder.write("input.spec", "n\na[n]\nwhere\n    1 <= n <= 51\n    1 <= a <= 9\n");
    let found = found(&folder.json("stress sol --against sum --time-limit 0.3s --duration 1m"));
    assert_eq!(found["verdict"], "RTE");
    assert!(!std::path::Path::new(found["case"]["path"].as_str().unwrap()).with_extension("ans").exists());
}

#[test]
fn with_no_trusted_solution_a_crash_is_found_and_nothing_passes() {
    assert_eq!(found(&numbers("[ $n != 7 ] || exit 3").json("stress sol --duration 1m"))["case"]["text"], "7\n");
    let folder = numbers("[ $n != 9 ] || n=0");
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 30\n");
    folder.judge("stress sol --duration 1m").exits(2).says("no output was checked").says("--against").omits("\nAC ");
}

#[test]
fn a_trusted_solution_that_fails_a_sample_is_named_and_convicts_nobody() {
    let folder = numbers(":");
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 30\n").script("sum", "read n; echo $((n + 1))");
    let outcome = folder.json(STRESS);
    assert!(doubtful(&outcome)["checks"][0].as_str().unwrap().starts_with("that the trusted solution is right"));
    outcome.says("trusted-fails").says("the trusted solution gets WA on case 1");

    let folder = numbers(":");
    folder.script("sum", "exit 3");
    let outcome = folder.judge("stress sol --against sum --duration 1s");
    outcome.exits(2).says("gets RTE on case 1: exit code 3").says("gave no answer to");
}

#[test]
fn a_program_that_fails_a_sample_never_passes() {
    let folder = numbers("[ $n != 32 ] || n=0");
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 40\n");
    assert_eq!(found(&folder.json("stress sol --duration 1m"))["case"]["text"], "32\n");
    // The trusted solution has the same bug.
    folder.write("sum", folder.read("sol") + "# Another file.\n").script("gen", "echo $((1 + $1 % 30))");
    folder.judge(STRESS).exits(2).says("the trusted solution sum fails on the input of `case 2`");
    folder.judge(&format!("{STRESS} --generator gen")).exits(2).says("the trusted solution is wrong on one");
}

#[test]
fn the_printed_spec_command_works_from_the_same_folder() {
    let run_advice = |folder: &Folder, program: &str| {
        let report = folder.json(&format!("stress {program} --against sum --duration 1m")).exits(1).report();
        let advice = report["stress"][0]["drafted"]["advice"].as_str().unwrap().to_owned();
        let command = advice.split('`').nth(1).unwrap().replacen("judge", JUDGE, 1);
        Outcome::of(std::process::Command::new("sh").args(["-c", &command]).current_dir(folder.path("."))).exits(0);
        advice
    };
    let contest = Folder::new();
    contest
        .script("sum", "cat")
        .script("a b/wrong", "echo 0")
        .case("a b/1", "2 2\n", "2 2\n")
        .case("c/1", "5\n", "5\n");
    contest.write("a b/problem.toml", "title = 'A'\n").write("c/problem.toml", "title = 'C'\n");
    assert!(run_advice(&contest, "'a b/wrong'").ends_with("edit a b/input.spec"));
    assert!(contest.read("a b/input.spec").contains("n m"));

    let shared = Folder::new();
    shared.script("sum", "cat").write("a.sh", "echo 0").write("b.sh", "cat").write("a.spec", "mine");
    shared.case("a_1", "2 2\n", "2 2\n").case("b_1", "word\n", "word\n");
    assert!(run_advice(&shared, "a.sh").ends_with("add `--spec a-2.spec`"));
    assert!(shared.read("a-2.spec").contains("n m") && shared.read("a.spec") == "mine");
}

#[test]
fn a_spec_with_no_cases_is_enough_to_find_a_constant_of_the_source() {
    let folder = Folder::new();
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 1e9\n").script("sum", "cat");
    folder.script("sol", "read n; [ $n = 735134400 ] || echo $n");
    assert_eq!(found(&folder.json(STRESS))["case"]["text"], "735134400\n");
}

#[test]
fn builds_do_not_count_against_the_duration() {
    let folder = samples("");
    folder.script("slow/build", "sleep 1.5").script("slow/run", "echo 0");
    folder.judge("stress slow --against sum --duration 1400ms").exits(1);
}

#[test]
fn a_long_guessed_format_is_cut_in_the_terminal_and_whole_in_the_json() {
    let folder = Folder::new();
    for k in 1..=2 {
        let rows = format!("-{k}00 {k}000 {k}.25\n{k}0000 w{k}x\n{k}.5\n{k}00 w{k}x {k}.125 {k}:{k}\n");
        folder.case(&k.to_string(), format!("{rows}x{k} {k}.75 y{k} {k}.5 z{k} {k}.25 v{k} {k}.5\nword\n"), "0\n");
    }
    folder.script("sum", "echo 0").script("sol", "echo 1");
    folder.judge(STRESS).exits(1).says("and more; --json has all").omits("len(");
    folder.json(STRESS).exits(1).says("len(");
}
