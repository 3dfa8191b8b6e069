//! `judge gen` and `judge new`.

mod programs;
mod subtasks;

use crate::support::{Folder, Outcome, SUM_SH, eventually, have, repository};
use std::fs;

const RECORD: &str = "data/.generated.toml";

/// The sum problem, whose generator prints its argument and its seed.
fn problem(generated: &str) -> Folder {
    let folder = Folder::new();
    folder.script("sum", SUM_SH).script("generator", "echo $1 $2").script("validator", "grep -qx '[0-9]* [0-9]*'");
    list(&folder, generated);
    folder
}

fn list(folder: &Folder, generated: &str) {
    let keys = "data = 'data'\nreference = 'sum'\ngenerator = 'generator'\nvalidator = 'validator'";
    folder.write("problem.toml", format!("{keys}\n[generated]\n{generated}\n"));
}

/// Each finding's code and file.
fn findings(outcome: &Outcome) -> Vec<String> {
    let line = |it: &serde_json::Value| format!("{} {}", it["code"].as_str().unwrap(), it["path"].as_str().unwrap());
    outcome.report()["findings"].as_array().unwrap().iter().map(line).collect()
}

fn case(folder: &Folder, name: &str) -> String {
    folder.read(&format!("data/{name}.in")) + &folder.read(&format!("data/{name}.ans"))
}

#[test]
fn gen_writes_cases_and_missing_answers_and_check_changes_nothing() {
    let folder = problem("'secret/a' = { args = '10', seeds = [1, 2] }");
    folder.write("data/own.in", "3 4\n").case("data/answered", "1 1\n", "the setter's\n");
    let missing = findings(folder.json("gen --check").exits(1));
    let names = ["secret/a-1.in", "secret/a-1.ans", "secret/a-2.in", "secret/a-2.ans", "own.ans"];
    assert_eq!(missing, names.map(|name| format!("missing-file data/{name}")));
    assert_eq!(fs::read_dir(folder.path("data")).unwrap().count(), 3);

    folder.judge("gen").exits(0).says("18 B: secret/a-1, secret/a-2 and own").says("5 files written");
    assert_eq!([case(&folder, "secret/a-2"), case(&folder, "own")], ["10 2\n12\n", "3 4\n7\n"]);
    assert_eq!(folder.read("data/answered.ans"), "the setter's\n");
    folder.judge("gen --check --strict").exits(0).says("5 files up to date");

    folder.write("data/own.in", "3 5\n").script("generator", "echo $1 $((2 * $2 - 1))");
    let stale = ["secret/a-2.in", "secret/a-2.ans", "own.ans"].map(|name| format!("stale-file data/{name}"));
    assert_eq!(findings(folder.json("gen --check").exits(1)), stale);
    folder.judge("gen").exits(0).says("3 files written");
    assert_eq!([case(&folder, "secret/a-2"), case(&folder, "own")], ["10 3\n13\n", "3 5\n8\n"]);
}

#[test]
fn a_file_that_was_edited_or_not_generated_is_overwritten_only_with_force() {
    let folder = problem("a = { args = '10', seed = 1 }\nb = { args = '20', seed = 1 }\nc = { args = '30', seed = 1 }");
    folder.write("data/b.in", "5 5\n");
    assert_eq!(findings(folder.json("gen").exits(1)), ["foreign-file data/b.in"]);
    assert!(!folder.path("data/b.ans").exists(), "the answer to another input");

    folder.write("data/a.ans", "mine\n").write("data/c.in", "30 1\r\n");
    folder.script("generator", "[ $1 = 10 ] && echo 1 1 || echo $1 $2");
    for command in ["gen", "gen --check"] {
        folder.judge(command).exits(1).says("data/a.ans: was edited").says("data/c.in: differs").says("line ends");
    }
    assert_eq!([case(&folder, "a"), folder.read("data/b.in")], ["10 1\nmine\n", "5 5\n"]);
    folder.judge("gen --force").exits(0);
    assert_eq!(["a", "b", "c"].map(|name| case(&folder, name)), ["1 1\n2\n", "20 1\n21\n", "30 1\n31\n"]);
}

#[test]
fn without_its_record_gen_adopts_equal_files_and_overwrites_none() {
    let folder = problem("a = { args = '10', seed = 1 }\nb = { args = '20', seed = 1 }");
    folder.judge("gen").exits(0);
    let whole = folder.read(RECORD);
    fs::remove_file(folder.path(RECORD)).unwrap();
    assert_eq!(findings(folder.json("gen --check").exits(0)), [format!("stale-record {RECORD}")]);
    folder.judge("gen").exits(0).omits("wrote");
    assert_eq!(folder.read(RECORD), whole);

    folder.script("generator", "echo $(($1 == 10 ? 11 : $1)) $2").write("outside.in", "10 1\n");
    let escaping = whole.replace("\"a.in\"", "\"../outside.in\"");
    for damaged in [format!("<<<<<<< HEAD\n{whole}"), escaping, String::new()] {
        let outcome = folder.write(RECORD, damaged).json("gen");
        let expected = [&format!("damaged-record {RECORD}"), "foreign-file data/a.in", "foreign-file data/a.ans"];
        assert_eq!(findings(outcome.exits(1)), expected);
        assert_eq!([case(&folder, "a"), folder.read("outside.in")], ["10 1\n11\n", "10 1\n"]);
    }
    folder.write(RECORD, "version = 2\nfiles = []\n").judge("gen --force").exits(2).says("newer judge");
    assert_eq!([case(&folder, "a"), folder.read(RECORD)], ["10 1\n11\n", "version = 2\nfiles = []\n"]);
}

#[test]
fn a_record_of_version_1_is_read() {
    let folder = problem("a = { args = '10', seed = 1 }");
    // The published BLAKE3 digest of empty input.
    let empty = "af1349b9f5f9a1a6a0404dea36dcc9499bcb25c9adc112b7cc9a93cae41f3262";
    folder
        .write(RECORD, format!("\u{feff}version = 1\r\n[files]\r\n\"a.in\" = \"{empty}\"\r\n"))
        .write("data/a.in", "");
    assert_eq!(findings(&folder.json("gen --check")), ["stale-file data/a.in", "missing-file data/a.ans"]);
}

#[test]
fn a_case_that_is_no_longer_listed_is_removed_unless_it_was_edited() {
    let folder = problem("a = { args = '10', seeds = [1, 2, 3] }");
    folder.judge("gen").exits(0);
    list(&folder, "a = { args = '10', seeds = [1] }");
    folder.write("data/a-3.in", "7 7\n");
    let expected = ["stale-file data/a-3.ans", "obsolete-file data/a-2.ans", "obsolete-file data/a-2.in"];
    assert_eq!(findings(folder.json("gen --check").exits(1))[..3], expected);
    // The data folder alone lists no cases, which must not make them all obsolete.
    folder.judge("gen -p data").exits(2).says("not a folder with a problem.toml");
    folder.judge("gen").exits(0).says("removed data/a-2.in");
    assert!(!folder.path("data/a-2.in").exists() && !folder.path("data/a-2.ans").exists());
    assert_eq!([case(&folder, "a-1"), case(&folder, "a-3")], ["10 1\n11\n", "7 7\n14\n"]);
    folder.judge("gen --check --strict").exits(0);
}

#[test]
fn a_program_at_fault_is_named_and_its_case_is_not_written() {
    for (program, body, expected) in [
        ("generator", "[ $1 = 10 ] && exit 3; echo $1 $2", "generator-failed generator"),
        ("generator", "[ $1 = 10 ] && echo x || echo $1 $2", "invalid-input generator"),
        ("generator", "[ $1 = 10 ] && echo 1 $(date +%s) || echo $1 $2", "nondeterministic-generator generator"),
        ("sum", "read a b; [ $a = 10 ] && exit 1; echo $((a + b))", "reference-failed sum"),
    ] {
        let folder = problem("a = { args = '10', seed = 1 }\nb = { args = '20', seed = 1 }");
        assert_eq!(findings(folder.script(program, body).json("gen").exits(1)), [expected]);
        assert!(!folder.path("data/a.in").exists() && !folder.path("data/a.ans").exists());
        assert_eq!(case(&folder, "b"), "20 1\n21\n");
    }
    let folder = problem("");
    folder.judge("gen --check").exits(2).says("nothing to generate");
    assert_eq!(findings(folder.write("data/own.in", "x\n").json("gen").exits(1)), ["invalid-input data/own.in"]);
    assert!(!folder.path("data/own.ans").exists());
}

#[test]
fn t_generates_only_some_cases_and_removes_nothing() {
    let folder = problem("a = { args = '10', seeds = [1, 2] }\nb = { args = '20', seed = 1 }");
    folder.judge("gen -t a-2").exits(0).says("wrote 1 case").says("2 files written");
    assert!(!folder.path("data/a-1.in").exists() && !folder.path("data/b.in").exists());
    folder.judge("gen").exits(0).says("4 files written");
    list(&folder, "a = { args = '11', seeds = [1, 2] }");
    folder.judge("gen -t 'a-1*'").exits(0).omits("removed");
    assert_eq!(["a-1", "a-2", "b"].map(|name| case(&folder, name)), ["11 1\n12\n", "10 2\n12\n", "20 1\n21\n"]);
    folder.judge("gen -t c").exits(2).says("no case matches -t c");
}

#[test]
fn a_second_gen_runs_only_what_has_changed() {
    let folder = problem("a = { args = '10', seed = 1 }\nb = { args = '20', seed = 1 }");
    let elsewhere = Folder::new();
    let log = elsewhere.path("log");
    folder.script("generator", &format!("echo $1 >> {}; echo $1 $2", log.display()));
    let runs = |args: &str, status| {
        elsewhere.write("log", "");
        folder.judge(&format!("gen --sandbox off -j1 {args}")).exits(status);
        elsewhere.read("log").replace('\n', " ")
    };
    assert_eq!(runs("", 0), "10 20 10 20 ");
    assert_eq!(
        [runs("", 0), runs("--check", 0), runs("-t b", 0), runs("--no-cache", 0)],
        ["", "10 20 ", "20 ", "10 20 "]
    );
    fs::remove_file(folder.path("data/b.ans")).unwrap();
    assert_eq!(runs("", 0), "20 ");
    folder.script("sum", "read a b; echo $((a * b))");
    assert_eq!((runs("", 0), case(&folder, "b")), ("10 20 ".into(), "20 1\n20\n".into()));
    assert_eq!(runs("", 0), "");
    folder.write("data/new/own.in", "3 4\n");
    assert_eq!((runs("", 0), case(&folder, "new/own")), (String::new(), "3 4\n12\n".into()));
    fs::remove_dir_all(folder.path("data/new")).unwrap();
    folder.script("validator", "grep -q 10");
    assert_eq!([runs("", 1), runs("", 1)], ["10 20 ", "20 "]);
    folder.write("data/a.ans", "99\n").judge("gen --sandbox off").exits(1).says("a.ans: was edited");
}

#[test]
fn a_gen_that_was_killed_knows_its_own_files() {
    let folder = problem("a = { args = '10', seed = 1 }");
    folder.judge("gen").exits(0);
    // It is killed while it computes the answer to `own`, which is after it has replaced `a`.
    list(&folder, "a = { args = '11', seed = 1 }");
    folder.write("data/own.in", "3 4\n").script("sum", "read a b; [ $a = 3 ] && sleep 100; echo $((a + b))");
    let mut child = folder.command("gen").stdout(std::process::Stdio::null()).spawn().unwrap();
    eventually("a is replaced", || case(&folder, "a") == "11 1\n12\n");
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(folder.read(RECORD).contains("[pending]"));

    list(&folder, "a = { args = '12', seed = 1 }");
    folder.script("sum", SUM_SH).judge("gen --strict").exits(0);
    assert_eq!(case(&folder, "a"), "12 1\n13\n");
    assert!(!folder.read(RECORD).contains("pending"));
}

#[test]
#[ignore = "uses a slow toolchain: Cargo"]
fn the_data_of_our_problems_is_what_gen_makes() {
    let folder = Folder::new();
    let outcome = Outcome::of(folder.command("gen --check --strict").current_dir(repository()));
    outcome.exits(0).says("files up to date");
}

#[test]
fn a_new_problem_passes_its_checks_unedited() {
    if !have("python3") {
        return;
    }
    let folder = Folder::new();
    folder.judge("new two-sums").exits(0).says("two-sums/data");
    assert!(folder.read("two-sums/problem.toml").starts_with("title = \"two-sums\"\n"));
    folder.judge("gen --check --strict -p two-sums").exits(0).says("10 files up to date");
    folder.judge("verify --strict -p two-sums").exits(0).omits("not checked").omits("100/100");
    folder.judge("stress two-sums/submissions/wrong_answer/allows_empty.py --seed 1 -p two-sums").exits(1).says("WA");
}

#[test]
fn a_new_problem_of_each_kind_and_language_passes_its_checks() {
    for (language, tool, extension) in [("python", "python3", "py"), ("cpp", "g++", "cpp")] {
        for kind in ["", "checker", "interactor", "grader"].into_iter().filter(|_| have(tool)) {
            let (folder, flag) = (Folder::new(), if kind.is_empty() { String::new() } else { format!("--{kind}") });
            folder.judge(&format!("new p --lang {language} {flag} --subtasks")).exits(0).omits("could not");
            let place = if kind == "grader" { format!("p/drivers/{language}") } else { "p".to_owned() };
            assert!(kind.is_empty() || folder.path(&format!("{place}/{kind}.{extension}")).is_file());
            folder.judge("gen --check --strict -p p").exits(0);
            folder.judge("verify --strict -p p").exits(0).omits("not checked").says("30/100").omits("indistinct");
        }
    }
    Folder::new().judge("new p --checker --interactor").exits(2).says("cannot be used with");
}

#[test]
fn without_its_toolchain_a_new_problem_lacks_only_the_generated_cases() {
    let folder = Folder::new();
    Outcome::of(folder.command("new p --lang cpp").env("PATH", "")).exits(0).says("`judge gen` says why");
    assert!(folder.path("p/solution.cpp").is_file() && !folder.path("p/data/secret/largest.in").exists());
}

#[test]
fn in_a_workspace_a_new_problem_has_its_data_in_testdata() {
    if !have("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("problems/first/problem.toml", "");
    Outcome::of(folder.command("new second").current_dir(folder.path("problems/first"))).exits(0);
    assert!(folder.path("testdata/second/.generated.toml").is_file() && !folder.path("problems/second/data").exists());
    folder.judge("list -p second").exits(0).says("secret/largest");
    folder.write("testdata/third/1.in", "").judge("new third").exits(2).says("testdata/third already exists");
    assert!(!folder.path("problems/third").exists());
}

#[test]
fn new_refuses_bad_names_and_overwrites_nothing() {
    let folder = Folder::new();
    for name in ["''", "..", "a/b", "'a b'", ".hidden", "-- -a", "'a\"b'", &"a".repeat(65)] {
        folder.judge(&format!("new {name}")).exits(2).says("not a valid problem name");
    }
    assert_eq!(folder.entries(""), "");
    folder.write("mine/problem.toml", "# mine").write("file", "");
    for name in ["mine", "Mine", "file"] {
        folder.judge(&format!("new {name}")).exits(2).says("already exists");
    }
    Outcome::of(folder.command("new inner").current_dir(folder.path("mine"))).exits(2).says("inside the problem");
    assert_eq!(folder.read("mine/problem.toml"), "# mine");
}
