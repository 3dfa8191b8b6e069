use super::{SPIN_SH, VALIDATOR, kattis, native};
use crate::support::{Folder, Outcome, SUM_SH, have};

const NONE: &str = "null null null null";
const ALL: &str = "true true true true";

fn verify(folder: &Folder, args: &str) -> Outcome {
    Outcome::of(folder.command(&format!("verify --json - {args}")).env("JUDGE_CACHE_DIR", folder.path(".cache")))
}

#[test]
fn only_the_edited_row_or_column_runs_again() {
    let folder = native();
    let cached = |args| {
        ["accepted/sum", "accepted/swapped"].map({
            let outcome = verify(&folder, args);
            move |program| outcome.row(program, "cached")
        })
    };
    assert_eq!(cached(""), [NONE, NONE]);
    assert_eq!(cached(""), [ALL, ALL]);
    folder.case("data/secret/1", "1 3\n", "4\n");
    assert_eq!(cached(""), ["true null true true"; 2]);
    folder.script("submissions/accepted/sum", "read a b; echo $((a + b + 0))");
    assert_eq!(cached(""), [NONE, ALL]);
    // A run that ended by itself can be reused under any time limit.
    assert_eq!(cached("--time-limit 4"), [ALL, ALL]);
    for change in ["--memory-limit 512", "--ignore-case", "--no-cache"] {
        assert_eq!(cached(change), [NONE, NONE], "{change}");
    }
}

#[test]
fn a_run_that_was_stopped_is_reused_only_for_a_limit_that_is_no_higher() {
    let folder = Folder::new();
    folder
        .write("problem.toml", "")
        .case("data/1", "1\n", "1\n")
        .script("submissions/time_limit_exceeded/spin", SPIN_SH);
    let cached =
        |limit| verify(&folder, &format!("--time-limit {limit}")).exits(0).row("time_limit_exceeded/spin", "cached");
    assert_eq!(["0.2", "0.2", "0.1", "0.3"].map(cached), ["null", "true", "true", "null"]);
}

#[test]
fn a_reused_run_that_is_now_too_slow_shows_its_input() {
    let folder = Folder::new();
    folder
        .write("problem.toml", "")
        .case("data/1", "7\n", "1\n")
        .script("submissions/accepted/late", "sleep 1.5; echo 1");
    verify(&folder, "--time-limit 10 -j1").exits(0);
    let case = verify(&folder, "--time-limit 0.1 -j1").exits(1).verdicts("TLE").case();
    assert!(case["cached"] == true && case["detail"]["input"]["lines"][0] == "7", "{case}");
}

#[test]
fn an_unchanged_rerun_starts_no_validator_checker_or_submission() {
    let folder = kattis("validation: custom\n");
    let log = format!("echo >> '{}'\n", folder.path(".log").display());
    folder.script("input_validators/validator", &format!("{log}{VALIDATOR}"));
    folder.script("output_validators/check", &format!("{log}[ \"$(cat)\" = \"$(cat \"$2\")\" ] && exit 42; exit 43"));
    folder.write("data/secret/2.ans", "41\n").write("data/invalid_input/big.in", "100 1\n");
    let faults = ["error wrong-answer-file data/secret/2.ans"];
    verify(&folder, "--sandbox off").faults(&faults);
    let started = folder.read(".log").len();
    assert!(started > 20, "{started}");
    verify(&folder, "--sandbox off").faults(&faults);
    assert_eq!(folder.read(".log").len(), started);
}

#[test]
fn a_change_to_a_validator_or_its_flags_is_seen() {
    let folder = kattis("name: Sum\n");
    let no_zero = format!("[ \"$1\" = positive ] && {{ grep -q '^0' && exit 43; exit 42; }}\n{VALIDATOR}");
    verify(&folder, "").exits(0);
    folder.script("input_validators/validator", &no_zero);
    verify(&folder, "").exits(0);
    folder.write("data/secret/testdata.yaml", "input_validator_flags: positive\n");
    verify(&folder, "").exits(1).faults(&["error invalid-input data/secret/3.in"]);
    folder.script("input_validators/validator", VALIDATOR);
    verify(&folder, "").exits(0);
}

/// The sum problem, where the first submission that runs also runs `action`. The sandbox must be off.
fn interrupted_by(action: &str) -> Folder {
    let folder = native();
    let root = folder.path("").display().to_string();
    let body = format!("cd {root}; mkdir .done 2>/dev/null && {action}\n{SUM_SH}\n");
    super::remove(&folder, "submissions");
    folder.write("submissions/accepted/sum.sh", body);
    folder
}

#[test]
fn a_result_is_not_stored_under_content_that_the_run_did_not_see() {
    let folder = interrupted_by("echo 7 >data/secret/3.ans");
    folder.write("data/secret/3.ans", "8\n");
    verify(&folder, "-j1 --sandbox off");
    folder.write("data/secret/3.ans", "8\n");
    assert_eq!(verify(&folder, "-j1 --sandbox off").exits(1).row("accepted/sum.sh", "verdict"), "AC AC AC WA");
}

#[test]
fn damage_to_the_cache_during_a_run_is_no_verdict() {
    for action in ["rm -r .cache/*", r#"{ cp "$0" .old; rm "$0"; echo 'echo 0' >"$0"; }"#] {
        let folder = interrupted_by(action);
        assert_eq!(verify(&folder, "-j1 --sandbox off").exits(2).row("accepted/sum.sh", "verdict"), "AC JE JE JE");
        verify(&folder, "-j1 --sandbox off").exits(0);
    }
}

#[test]
fn the_results_of_a_program_that_imports_an_installed_module_are_not_reused() {
    for (import, cached) in [("math", ALL), ("installed_later", NONE)].into_iter().filter(|_| have("python3")) {
        let folder = native();
        let source = format!("try: import {import}\nexcept ImportError: pass\nprint(sum(map(int, input().split())))\n");
        verify(folder.write("submissions/accepted/a.py", source), "");
        assert_eq!(verify(&folder, "").row("accepted/a.py", "cached"), cached);
    }
}

#[test]
fn a_change_under_sandbox_read_is_noticed() {
    let folder = native();
    folder.write("judge.toml", "sandbox_read = ['tables']\n").write("tables/zero.txt", "0\n");
    let table = folder.path("tables/zero.txt");
    folder.script("submissions/accepted/a", &format!("read a b; echo $((a + b + $(cat {})))", table.display()));
    verify(&folder, "").exits(0);
    assert_eq!(verify(&folder, "").row("accepted/a", "cached"), ALL);
    verify(folder.write("tables/zero.txt", "1\n"), "").exits(1);
}
