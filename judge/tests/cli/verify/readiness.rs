//! What the jury sees first.

use super::native;
use crate::support::{Outcome, SUM_SH};

#[test]
fn the_first_line_says_whether_the_problem_is_ready_and_why() {
    let folder = native();
    let first_line = |args: &str| {
        folder.judge(args).stdout.lines().next().unwrap().split("  ").skip(1).collect::<Vec<_>>().join(": ")
    };
    assert_eq!(first_line("verify"), "ready: 4 valid cases; 3 submissions as labelled");
    assert!(first_line("verify -t sample").starts_with("needs review: not checked: scores"));
    folder.write("data/secret/1.ans", "3 \n");
    assert!(first_line("verify").starts_with("needs review: 1 warning: data/secret/1.ans:1: has a space"));
    folder.case("data/secret/big", "100 1\n", "101\n");
    assert!(first_line("verify").starts_with("not ready: 1 error: data/secret/big.in:1: validator rejects it"));
}

#[test]
fn only_a_failure_that_the_label_does_not_ask_for_is_red() {
    let folder = native();
    folder.script("submissions/accepted/bad", "echo 0").script("submissions/wrong_answer/right", SUM_SH);
    let report = folder.json("verify --html page.html").exits(1).report();
    let met = report["runs"].as_array().unwrap().iter().map(|run| run["meets_label"].as_bool().unwrap());
    assert_eq!(Vec::from_iter(met), [false, true, true, true, false]);

    let coloured = Outcome::of(folder.command("verify").env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR")).stdout;
    let is_red = |name: &str| coloured.lines().skip(1).find(|line| line.contains(name)).unwrap().contains("\x1b[31m");
    assert_eq!(["accepted/bad", "wrong_answer/product", "wrong_answer/right"].map(is_red), [true, false, true]);
    assert_eq!(folder.read("page.html").matches("label NOT MET").count(), 2);
}

#[test]
fn the_page_has_faults_above_the_matrix_and_notes_below_with_short_paths_and_code() {
    let folder = native();
    folder.write(
        "problem.toml",
        "validator = \"validator\"\n[groups.\"a long name\"]\ncases = [\"secret/*\"]\npoints = 9\n",
    );
    folder.script("submissions/accepted/bad", "echo 0");
    let outcome = folder.judge(&format!("verify --html page.html -p {}", folder.path(".").display()));
    outcome.exits(1).says("sample a long name");
    let page = folder.read("page.html");
    let parts =
        ["not ready", "<code>submissions/accepted/bad</code>", "<code>judge run", ">a long name</th>", "time-limit"];
    assert!(parts.map(|part| page.find(part).expect(part)).is_sorted());
}
