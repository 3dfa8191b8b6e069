//! `judge stress` searches each subtask under its own arguments, comparison and points.

use super::found;
use crate::support::{Folder, Outcome};

fn run_printed(folder: &Folder, command: &serde_json::Value) -> Outcome {
    folder.judge(command.as_str().unwrap().strip_prefix("judge ").unwrap())
}

/// The first subtask allows more than the last. `wrong` fails from 41 on.
fn wide_then_narrow() -> Folder {
    let folder = Folder::new();
    let groups =
        "[groups.full]\npoints = 70\nvalidator_args = '100'\n[groups.small]\npoints = 30\nvalidator_args = '30'\n";
    folder.write("problem.toml", format!("reference = 'right'\nvalidator = 'valid'\n{groups}"));
    folder.case("data/full/1", "35\n", "35\n").case("data/small/1", "2\n", "2\n");
    folder.script("valid", r#"read n; [ "$n" -ge 1 ] && [ "$n" -le "${1:-100}" ] || exit 1"#);
    folder.script("right", "cat").script("wrong", "read n; echo $((n > 40 ? 40 : n))");
    folder
}

#[test]
fn an_input_that_only_an_earlier_subtask_allows_is_found_from_every_source() {
    let folder = wide_then_narrow();
    folder.script("gen", "echo $((50 + $1 % 9))");
    for source in ["", "--generator gen"] {
        assert_eq!(found(&folder.json(&format!("stress wrong --duration 1m {source}")))["case"]["text"], "41\n");
    }
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 100\n");
    let saved = found(&folder.json("stress wrong --duration 1m --save data/full"));
    assert_eq!(saved["case"]["saved"], "data/full/stress-1.in");
    std::fs::remove_file(folder.path("data/full/stress-1.in")).unwrap();
    std::fs::remove_file(folder.path("data/full/stress-1.ans")).unwrap();
    run_printed(&folder, &saved["again"]).exits(1);
    folder.judge("stress wrong --duration 1m --save data/small").exits(0).says("n from 1 to 30");
}

#[test]
fn each_subtask_has_its_own_comparison_and_the_printed_command_uses_it() {
    let folder = Folder::new();
    folder.write("problem.yaml", "problem_format_version: 2025-09\nname: Near\nlimits: {time_limit: 2}\n");
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 40\ngroup exact\n    n <= 9\n");
    folder.case("data/secret/exact/1", "1\n", "1\n").case("data/secret/loose/1", "20\n", "20\n");
    folder.write("data/secret/loose/test_group.yaml", "output_validator_args: [float_tolerance, '0.01']\n");
    folder.script("right", "cat");
    let near_at = |n| folder.script("near", &format!("read n; [ $n = {n} ] && echo $n.001 || echo $n"));
    near_at(30).judge("stress near --against right --duration 1m").exits(0);
    let found = found(&near_at(7).json("stress near --against right --duration 1m"));
    assert_eq!(found["case"]["text"], "7\n");
    run_printed(&folder, &found["rerun"]).exits(1).says("7.001");
}

#[test]
fn full_credit_is_what_the_subtask_is_worth() {
    let folder = Folder::new();
    folder.write("problem.toml", "interactor = 'talks'\n[groups.all]\ncases = ['*']\npoints = 10\n");
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 30\n").write("data/1.in", "3\n");
    let reply = r#"read n < "$1"; echo $n; read reply; [ "$reply" = $n ] && points=10 || points=1"#;
    folder.script("talks", &format!("{reply}; echo points $points >&2; exit 7"));
    folder.script("right", "read n; echo $n").script("wrong", "read n; echo $((n % 20))");
    folder.judge("run right").exits(0);
    folder.judge("stress right --duration 1m").exits(0).says("no failure in 30 inputs");
    let found = found(&folder.json("stress wrong --duration 1m"));
    assert_eq!(found["message"], "it earns 1 points, and full credit is 10");
    run_printed(&folder, &found["rerun"]).exits(1);
}

#[test]
fn an_input_that_no_subtask_allows_is_not_tried() {
    let folder = wide_then_narrow();
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 100\ngroup full\n    n <= 40\ngroup small\n    n <= 9\n");
    folder.judge("stress wrong --duration 1m").exits(0).says("n from 1 to 40");
}
