//! `judge stress` with a statement, and with `--where`.

use super::found;
use crate::support::{Folder, JUDGE, Outcome};
use std::process::Command;

const STRESS: &str = "stress sol --against right --duration 1m";

/// The problem is to print the first of two numbers. `bug` may change it.
fn pair(bug: &str) -> Folder {
    let folder = Folder::new();
    folder.case("1", "5 2\n", "5\n").case("2", "8 4\n", "8\n").script("right", "read n k; echo $n");
    folder.script("sol", &format!("read n k; {bug}; echo $n"));
    folder
}

fn with_statement(bug: &str, input: &str) -> Folder {
    let folder = pair(bug);
    folder.write("statement.md", format!("# First\n\n## Input\n\n{input}\n\n## Output\n\nPrint $n$.\n"));
    folder
}

const BOUNDS: &str = "The only line contains two integers $n$ and $k$ ($1 \\le n \\le 300$, $0 \\le k \\le 20$).";
const FAILS_AT_THE_BOUND: &str = "[ $n -lt 300 ] || n=0";

/// Runs a command that a report has printed, as a user's shell would.
fn paste(folder: &Folder, command: &str) -> Outcome {
    let judge = folder.command("doctor");
    let mut shell = Command::new("bash");
    shell.envs(judge.get_envs().filter_map(|(name, value)| Some((name, value?))));
    Outcome::of(shell.args(["-c", &command.replacen("judge", JUDGE, 1)]).current_dir(folder.path(".")))
}

#[test]
fn a_failure_within_the_statements_bounds_is_firm() {
    let folder = with_statement(FAILS_AT_THE_BOUND, BOUNDS);
    let outcome = folder.judge(STRESS);
    outcome.exits(1).says("read from statement.md and 2 cases").says("│ 300 0\n").omits("check:").omits("judge add");
    folder.script("sol", "read n k; [ $n -le 300 ] && [ $k -ge 0 ] && echo $n");
    folder.judge("stress sol --against right --duration 1m --where 'n >= 298'").exits(0).says("n from 5 to 300");
}

#[test]
fn a_sentence_that_was_not_understood_is_quoted_and_only_a_relation_answers_it() {
    let promise = "It is guaranteed that $n$ is a lucky number of the king.";
    let folder = with_statement(FAILS_AT_THE_BOUND, &format!("{BOUNDS}\n\n{promise}"));
    let report = folder.json(STRESS).exits(2).report();
    let doubtful = &report["stress"][0]["doubtful"];
    assert!(
        doubtful["checks"][0].as_str().unwrap().contains("line 7: \"It is guaranteed that n is a lucky"),
        "{report}"
    );
    paste(&folder, doubtful["where_command"].as_str().unwrap()).exits(2).says("lucky");
    for answer in ["n % 2 == 0", "n == n"] {
        folder.judge(&format!("{STRESS} --where '{answer}'")).exits(1).says("│ 300 0\n");
    }
    folder.judge("spec --write").exits(0);
    assert!(folder.read("input.spec").contains("# check: a sentence was not understood, in line 7"));
    folder.judge(STRESS).says("`# check`");
}

#[test]
fn each_sentence_that_was_not_understood_needs_a_constraint_of_its_own() {
    let promises = "It is guaranteed that $n$ is a lucky number. It is guaranteed that the king likes $n$.";
    let folder = with_statement(FAILS_AT_THE_BOUND, &format!("{BOUNDS}\n\n{promises}"));
    folder.judge(&format!("{STRESS} --where 'n % 2 == 0'")).exits(2).says("lucky").says("likes");
    folder.judge(&format!("{STRESS} --where 'n % 2 == 0; n == n'")).exits(1).says("dropped: the doubt about line 7");
}

#[test]
fn a_bound_that_a_sample_contradicts_is_dropped_and_named() {
    let folder = with_statement("[ $n != 6 ] || n=0", &BOUNDS.replace("300", "7"));
    let outcome = folder.judge(STRESS);
    outcome.exits(2).says("dropped: a sample contradicts `n <= 7`").says("no upper bound was read for n");
    folder.judge("spec").exits(0).says("# dropped: a sample contradicts").says("dropped from the draft");
}

#[test]
fn one_line_says_that_there_is_no_statement_or_that_nothing_was_read() {
    let folder = pair("[ $n != 8 ] || n=0");
    folder.judge(STRESS).exits(1).says("guessed from 2 cases").says("`judge add --statement`");
    folder.write("statement.txt", "Eingabe\n\nZwei Zahlen in einer Zeile.\n");
    folder.judge(STRESS).exits(1).says("guessed from 2 cases").says("No constraint was read in statement.txt");
}

#[test]
fn the_printed_where_makes_a_doubtful_failure_firm() {
    let numbers = pair("[ $n -ge 3 ] || n=0");
    let words = Folder::new();
    words.case("1", "a'\n", "2\n").case("2", "';$\n", "3\n").script("right", "read -r s; echo ${#s}");
    words.script("sol", "read -r s; [ ${#s} -gt 1 ] && echo ${#s}");
    for folder in [numbers, words] {
        let outcome = folder.judge(&format!("{STRESS} --json r.json"));
        let report: serde_json::Value = serde_json::from_str(&folder.read("r.json")).unwrap();
        let command = report["stress"][0]["doubtful"]["where_command"].as_str().unwrap();
        outcome.exits(2).says(command);
        let settled = paste(&folder, command);
        let again = settled.exits(1).stdout.lines().find_map(|line| line.strip_prefix("again: ")).unwrap();
        assert!(again.starts_with(command), "{again}");
    }
}

#[test]
fn where_narrows_a_search_under_a_spec_or_a_validator() {
    let folder = pair("[ $n -le 10 ] || n=0");
    folder.script("valid", "read n k; [ $n -ge 1 ] && [ $n -le 50 ] && [ $k -ge 1 ] && [ $k -le 9 ]");
    folder.write("pair.spec", "n m\nwhere\n    1 <= n <= 50\n    1 <= m <= 9\n");
    for authority in ["--spec pair.spec", "--validator valid"] {
        let outcome = folder.json(&format!("{STRESS} {authority} --where 'n >= 30' --where 'm == 7'"));
        assert_eq!(found(&outcome)["case"]["text"], "30 7\n", "{authority}");
        folder.judge(&format!("{STRESS} {authority} --where 'n > 50'")).exits(2).says("in --where:");
    }
}

#[test]
fn a_faulty_where_is_an_error_that_says_why() {
    let folder = pair(":");
    for command in [STRESS, "spec"] {
        let error = |constraints: &str| folder.judge(&format!("{command} --where '{constraints}'"));
        error("q <= 5").exits(2).says("unknown name `q`").says("the names of the input are n, m");
        error("n = 5").exits(2).says("write `==`");
        error("n <= 5; n >= 6").exits(2).says("leaves no value for `n`");
    }
    folder.judge("spec --where '-5 <= n <= 2e5'").exits(0).says("-5 <= n <= 2e5  # from --where");
    folder
        .script("gen", "echo 1 1")
        .judge(&format!("{STRESS} --generator gen --where 'n <= 5'"))
        .exits(2)
        .says("cannot narrow");
}

#[test]
fn a_spec_that_is_still_a_draft_is_named() {
    let folder = pair("[ $n != 1 ] || n=0");
    folder.judge("spec --write").exits(0);
    folder.judge(STRESS).exits(1).says("still marked `# guess`");
    folder.write("input.spec", folder.read("input.spec").replace("# guess;", "#").replace("# guess", ""));
    folder.judge(STRESS).exits(1).omits("still marked");
}
