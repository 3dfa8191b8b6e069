use super::{SPIN_SH, kattis, native, remove, sum_but};
use crate::support::{SUM_SH, have};

#[test]
fn a_submission_that_does_not_match_its_label_is_named() {
    for (path, body, code) in [
        ("accepted/bad", sum_but(20, "echo 41"), "wrong-verdict"),
        ("accepted/bad", sum_but(20, "exit 3"), "wrong-verdict"),
        ("wrong_answer/crashes", sum_but(20, "exit 3"), "wrong-verdict"),
        ("wrong_answer/right", SUM_SH.into(), "weak-data"),
        ("time_limit_exceeded/quick", SUM_SH.into(), "weak-data"),
        ("mixed/tagged", format!("# @EXPECTED_RESULTS@: WRONG-ANSWER\n{SUM_SH}"), "weak-data"),
    ] {
        let folder = native();
        folder.script(&format!("submissions/{path}"), &body);
        folder.json("verify").exits(1).faults(&[&format!("error {code} submissions/{path}")]);
    }
}

#[test]
fn the_reference_is_an_accepted_submission() {
    let folder = native();
    folder.write("problem.toml", folder.read("problem.toml") + "reference = \"model\"\n");
    folder.script("model", &sum_but(20, "echo 41"));
    folder.json("verify").exits(1).faults(&["error wrong-verdict model"]).says("judge run model -t secret/2");
}

#[test]
fn a_submission_that_does_not_compile_is_named() {
    if have("gcc") {
        let folder = native();
        folder.write("submissions/wrong_answer/typo.c", "int main() { return x; }\n");
        folder
            .json("verify")
            .exits(1)
            .faults(&["error compile-error submissions/wrong_answer/typo.c"])
            .says("undeclared");
    }
}

#[test]
fn with_no_wrong_submission_the_strength_of_the_data_is_not_checked() {
    let folder = native();
    remove(&folder, "submissions/wrong_answer");
    folder.json("verify").exits(0).leaves_unchecked(&["the strength of the data"]);
}

#[test]
fn a_submission_that_fails_only_one_case_is_noted_even_where_the_package_stops_at_it() {
    let folder = kattis("name: Sum\n");
    folder.script("submissions/wrong_answer/rare", &sum_but(1, "echo 0"));
    let outcome = folder.json("verify --strict");
    outcome.exits(0).says("fails only secret/1");
    assert_eq!(outcome.stdout.matches("single-case").count(), 1);
    assert_eq!(outcome.row("wrong_answer/rare", "verdict"), "AC WA AC AC");
    assert_eq!(outcome.row("wrong_answer/product", "verdict"), "AC WA WA SKIPPED");
}

#[test]
fn a_too_slow_submission_stops_once_its_label_is_decided_at_any_job_count() {
    let folder = native();
    folder.script("submissions/time_limit_exceeded/spin", SPIN_SH);
    for jobs in [1, 4] {
        let outcome = folder.json(&format!("verify --time-limit 0.15 -j {jobs} --no-cache"));
        outcome.exits(0);
        assert_eq!(outcome.row("time_limit_exceeded/spin", "verdict"), "TLE TLE SKIPPED SKIPPED");
    }
    let folder = kattis("name: Sum\n");
    folder.script("submissions/time_limit_exceeded/spin", SPIN_SH);
    let outcome = folder.json("verify --time-limit 0.15");
    assert_eq!(
        outcome.exits(0).omits("single-case").row("time_limit_exceeded/spin", "verdict"),
        "TLE SKIPPED SKIPPED SKIPPED"
    );
}

#[test]
fn a_label_that_applies_to_every_case_is_checked_on_every_case() {
    let folder = kattis("problem_format_version: 2025-09\n");
    folder.script("submissions/time_limit_exceeded/both", &format!("read a b; [ $a = 0 ] && exit 0; {SPIN_SH}"));
    folder
        .json("verify --time-limit 0.15")
        .exits(1)
        .faults(&["error wrong-verdict submissions/time_limit_exceeded/both"]);
}

/// Uses this much CPU time, however loaded the machine is.
fn burn(seconds: f64) -> String {
    format!("import time\nwhile time.process_time() < {seconds}: pass\nprint(sum(map(int, input().split())))\n")
}

#[test]
fn both_margins_of_the_time_limit_are_checked() {
    if have("python3") {
        let folder = native();
        folder
            .write("submissions/accepted/slow.py", burn(0.55))
            .write("submissions/time_limit_exceeded/near.py", burn(1.1));
        remove(&folder, "data/secret");
        folder.script("submissions/wrong_answer/product", "echo 0");
        let faults = [
            "warning narrow-timeout submissions/time_limit_exceeded/near.py",
            "warning tight-time-limit submissions/accepted/slow.py",
        ];
        folder.json("verify --time-limit 1").exits(0).faults(&faults).says("suggested: 2 s");
    }
}

#[test]
fn an_accepted_submission_that_times_out_gets_no_shorter_limit_suggested() {
    let folder = native();
    folder.script("submissions/accepted/stuck", &sum_but(20, SPIN_SH));
    let outcome = folder.json("verify --time-limit 0.15");
    outcome.exits(1).faults(&["error wrong-verdict submissions/accepted/stuck"]).omits("suggested");
}

#[test]
fn a_derived_limit_is_the_one_that_run_uses_and_costs_no_second_run() {
    if have("python3") {
        let folder = kattis("limits:\n  time_multiplier: 10\n");
        remove(&folder, "data/secret/2.in");
        remove(&folder, "data/secret/2.ans");
        folder.write("submissions/accepted/slow.py", burn(0.21));
        let limit = |args: &str| {
            let outcome =
                crate::support::Outcome::of(folder.command(args).env("JUDGE_CACHE_DIR", folder.path(".cache")));
            outcome.exits(0).omits("\"cached\"").report()["runs"][0]["time_limit_ms"].as_f64().unwrap()
        };
        let derived = limit("verify --json -");
        assert!(derived >= 3000.0, "{derived}");
        assert_eq!(limit("run --json -"), derived);
    }
}

#[test]
fn a_partial_solution_must_lose_points() {
    let folder = native();
    let groups = "[groups.a]\ncases = [\"sample/*\", \"secret/1\"]\npoints = 40\n\
        [groups.b]\ncases = [\"secret/[23]\"]\npoints = 60\n";
    folder.write("problem.toml", folder.read("problem.toml") + groups);
    folder.script("submissions/partially_accepted/small", &sum_but(20, "echo 0"));
    folder.json("verify").exits(0).faults(&[]);
    folder.script("submissions/partially_accepted/small", SUM_SH);
    folder.json("verify").exits(1).faults(&["error weak-data submissions/partially_accepted/small"]);
}
