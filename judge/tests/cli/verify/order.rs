//! What is shown first, and what runs last.

use super::{SPIN_SH, kattis, remove, sum_but};
use crate::support::{Folder, Outcome, SUM_SH, signal};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const SLOW: &str = "time_limit_exceeded/slow";

/// Its too-slow submission spins, but on the last case it runs `at_last`.
fn with_slow_submission(at_last: &str) -> Folder {
    let folder =
        kattis("problem_format_version: 2025-09\nname: Sum\nlimits: {time_limit: 0.3, time_resolution: 0.1}\n");
    remove(&folder, "submissions/wrong_answer");
    folder.script(&format!("submissions/{SLOW}"), &sum_but(0, at_last).replace("echo $((a + b))", SPIN_SH));
    folder
}

fn slow_run(outcome: &Outcome) -> (Vec<String>, serde_json::Value) {
    let report = outcome.report();
    let run = report["runs"].as_array().unwrap().iter().find(|run| run["program"] == SLOW).unwrap();
    let verdicts = run["cases"].as_array().unwrap().iter().map(|case| case["verdict"].as_str().unwrap().to_owned());
    (verdicts.collect(), run["meets_label"].clone())
}

#[test]
fn the_remaining_cases_of_a_slow_submission_run_after_the_rest_is_reported() {
    let folder = with_slow_submission("echo wrong");
    let text = folder.judge("verify").exits(1).text();
    let parts = ["pending", "they run last", "note[time-limit]", "not ready", "error[wrong-verdict]", "0 warnings"];
    assert!(parts.map(|part| text.find(part).expect(&text)).is_sorted(), "{text}");
    assert_eq!(text.matches("accepted/swapped  ").count(), 1, "{text}");
    let outcome = folder.json("verify");
    outcome.leaves_unchecked(&[]);
    assert_eq!(slow_run(&outcome), (["TLE", "TLE", "TLE", "WA"].map(String::from).into(), false.into()));
}

#[test]
fn quick_lists_what_it_skips_and_so_do_its_shards() {
    let folder = with_slow_submission("echo wrong");
    for index in 1..=3 {
        folder.judge(&format!("verify --quick --shard {index}/3 --json {index}.json")).exits(0);
    }
    for outcome in [folder.json("verify --quick"), folder.json("report 1.json 2.json 3.json")] {
        outcome.exits(0).leaves_unchecked(&[&format!("the remaining cases of {SLOW}")]);
        assert_eq!(slow_run(&outcome), (["TLE", "TLE", "SKIPPED", "SKIPPED"].map(String::from).into(), ().into()));
    }
    folder.judge("verify --quick").says("needs review").omits("pending");
    folder.judge("verify --shard 3/3 --json 3.json");
    folder.judge("report 1.json 2.json 3.json").exits(2).says("--quick");
}

#[test]
fn only_the_first_timeout_runs_on_to_show_its_margin() {
    let report = with_slow_submission(SPIN_SH).json("verify -j1 --no-cache --time-limit 0.5").exits(0).report();
    let cases = report["runs"][2]["cases"].as_array().unwrap();
    let has_margin: Vec<_> = cases.iter().map(|case| case["cpu_ms"].as_f64().unwrap() >= 750.0).collect();
    assert_eq!(has_margin, [true, false, false, false]);
}

#[test]
fn a_problem_that_cannot_be_read_is_shown_first_and_once() {
    let folder = Folder::new();
    folder.write("a/problem.toml", "").case("a/data/1", "1 2\n", "3\n").write("b/problem.toml", "colour = 1\n");
    let text = folder.judge("verify").exits(2).text();
    assert!(text.starts_with("b  not ready") && text.matches("error[unreadable-problem]").count() == 1, "{text}");
}

#[test]
fn a_problem_is_shown_while_another_is_still_running() {
    for [quick, endless] in [["a", "b"], ["b", "a"]] {
        let folder = Folder::new();
        for (name, program) in [(quick, SUM_SH), (endless, "sleep 1000")] {
            folder.write(&format!("{name}/problem.toml"), "time_limit = \"100s\"\n");
            folder.case(&format!("{name}/data/1"), "1 2\n", "3\n");
            folder.script(&format!("{name}/submissions/accepted/sol"), program);
        }
        let mut judge = folder.command("verify -j2").stdout(Stdio::piped()).spawn().unwrap();
        let first_line = BufReader::new(judge.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        signal(judge.id() as i32, rustix::process::Signal::INT);
        assert_eq!(judge.wait().unwrap().code(), Some(130));
        assert!(first_line.starts_with(&format!("{quick}  needs review")), "{first_line}");
    }
}
