//! Finding problems, and the cases in a folder.

use crate::support::{Folder, Outcome, SUM_SH};
use std::os::unix::fs::symlink;
use std::process::Command;

/// The names of the first run's cases, with spaces between them.
pub fn names(outcome: &Outcome) -> String {
    let report = outcome.report();
    let cases = report["runs"][0]["cases"].as_array().unwrap();
    cases.iter().map(|case| case["name"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn problems(outcome: &Outcome) -> String {
    let report = outcome.report();
    report["runs"].as_array().unwrap().iter().map(|run| run["problem"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn with_sum() -> Folder {
    let folder = Folder::new();
    folder.script("sum", SUM_SH);
    folder
}

#[test]
fn every_naming_convention_is_paired_in_natural_order() {
    for (input, answer, name) in [
        ("#.in", "#.ans", "#"),
        ("#.IN", "#.Sol", "#"),
        ("test/sample-#.in", "test/sample-#.out", "test/sample-#"),
        ("tests/#", "tests/#.a", "tests/#"),
        ("in/#.txt", "out/#.txt", "#"),
        ("input/input#.txt", "output/output#.txt", "#"),
        ("Input#.txt", "output#.txt", "#"),
        ("name.in.#", "name.out.#", "name.#"),
        ("I.#", "O.#", "#"),
        ("тест Σ/例 #.in", "тест Σ/例 #.ans", "тест Σ/例 #"),
    ] {
        let folder = with_sum();
        for (number, sum) in [("10", "0\n"), ("2", "3\n")] {
            folder.write(&input.replace('#', number), "1 2\n").write(&answer.replace('#', number), sum);
        }
        let outcome = folder.json("run sum");
        outcome.exits(1).verdicts("AC WA");
        assert_eq!(names(&outcome), format!("{} {}", name.replace('#', "2"), name.replace('#', "10")));
    }
}

#[test]
fn other_files_beside_the_cases_are_listed_but_not_judged() {
    let folder = Folder::with_sum_cases();
    folder.script("sum", SUM_SH);
    for name in
        [".3.in", "1.in~", "1.ans.bak", "target/4.in", ".git/5.in", "input.cpp", "LICENSE", "libm.a", "out/log.txt"]
    {
        folder.write(name, "junk\n");
    }
    std::fs::copy("/bin/sh", folder.path("a.out")).unwrap();
    folder.json("run sum --strict").exits(0).verdicts("AC AC");
    folder.judge("list").exits(0).says("a.out: a program").says("target: a build folder").says("1.in~");
}

#[test]
fn a_missing_answer_is_unchecked_and_an_orphan_is_a_warning() {
    let folder = Folder::with_sum_cases();
    folder.script("sum", SUM_SH).write("3.in", "5 5\n").write("4.ans", "1\n");
    let outcome = folder.json("run sum");
    outcome.exits(2).verdicts("AC AC UNCHECKED");
    let finding = &outcome.report()["findings"][0];
    assert_eq!((&finding["code"], &finding["path"]), (&"orphan-answer".into(), &"4.ans".into()));
}

#[test]
fn two_answers_are_ambiguous_unless_they_agree() {
    let folder = Folder::with_sum_cases();
    folder.script("sum", SUM_SH).write("1.out", "3\n");
    folder.json("run sum").exits(0).verdicts("AC AC");
    folder.write("1.out", "4\n").judge("run sum").exits(2).says("1.ans and 1.out").says("ambiguous");
}

#[test]
fn two_conventions_may_use_the_same_number() {
    let folder = with_sum();
    folder.case("1", "1 2\n", "3\n").write("input1.txt", "2 2\n").write("output1.txt", "4\n");
    let outcome = folder.json("run sum");
    outcome.exits(0);
    assert_eq!(names(&outcome), "1.in input1.txt");
}

#[test]
fn a_case_that_is_not_a_regular_file_is_named() {
    for fault in ["dangling link", "link loop", "pipe"] {
        let folder = Folder::with_sum_cases();
        let path = folder.script("sum", SUM_SH).path("3.in");
        match fault {
            "dangling link" => symlink("gone", path).unwrap(),
            "link loop" => symlink("3.in", path).unwrap(),
            _ => assert!(Command::new("mkfifo").arg(path).status().unwrap().success()),
        }
        folder.judge("run sum").exits(2).says(&format!("3.in: is a {fault}"));
    }
}

#[test]
fn a_folder_that_links_to_itself_is_walked_once() {
    let folder = Folder::with_sum_cases();
    symlink(".", folder.script("sum", SUM_SH).path("again")).unwrap();
    folder.json("run sum").exits(0).verdicts("AC AC").says("link loop");
}

#[test]
fn no_cases_is_never_a_pass() {
    with_sum().judge("run sum").exits(2);
    Folder::with_sum_cases().script("sum", SUM_SH).judge("run sum -t nothing").exits(2);
    with_sum().judge("run sum -p nowhere").exits(2).says("nowhere: there is no such");
}

fn workspace() -> Folder {
    let folder = with_sum();
    for name in ["add", "add2", "plus"] {
        let manifest = format!("data = \"../../testdata/{name}\"\nreference = \"../../sum\"\n");
        folder.write(&format!("problems/{name}/problem.toml"), manifest);
        folder
            .case(&format!("testdata/{name}/secret/1"), "1 2\n", "3\n")
            .write(&format!("testdata/{name}/invalid/x.in"), "x\n");
    }
    folder
}

#[test]
fn a_programs_name_chooses_the_problem_of_a_workspace() {
    let folder = workspace();
    for (program, problem) in [("Plus.sh", "plus"), ("myPlus_v2.sh", "plus"), ("add2.sh", "add2"), ("add.sh", "add")] {
        assert_eq!(problems(folder.script(program, SUM_SH).json(&format!("run {program}")).exits(0)), problem);
    }
    folder.script("surplus.sh", SUM_SH).judge("run surplus.sh").exits(2).says("-p add, -p add2, -p plus");
    folder.script("add_plus.sh", SUM_SH).judge("run add_plus.sh").exits(2).says("-p add, -p plus");
    folder.judge("run sum -p plsu").exits(2).says("did you mean `plus`?");
    assert_eq!(problems(folder.json("run").exits(0).verdicts("AC")), "add add2 plus");
}

#[test]
fn the_current_folder_chooses_the_problem_that_it_is_in() {
    let folder = workspace();
    for inside in ["problems/plus", "testdata/plus/secret"] {
        let outcome = Outcome::of(folder.command("run --json -").current_dir(folder.path(inside)));
        assert_eq!(problems(outcome.exits(0)), "plus");
    }
    folder.case("scratch/1", "2 2\n", "4\n");
    let outcome = Outcome::of(folder.command("run ../sum --json -").current_dir(folder.path("scratch")));
    assert_eq!(problems(outcome.exits(0)), "scratch");
}

#[test]
fn a_folder_of_packages_selects_all_of_them() {
    let folder = with_sum();
    for name in ["round/p10", "round/p9"] {
        folder.write(&format!("contest/{name}/problem.yaml"), "").case(
            &format!("contest/{name}/data/secret/1"),
            "1 2\n",
            "3\n",
        );
    }
    assert_eq!(problems(folder.json("run sum -p contest").exits(0)), "p9 p10");
}

#[test]
fn a_package_below_is_not_judged_in_place_of_the_folders_own_cases() {
    let folder = with_sum();
    folder.write("old/x/problem.toml", "").case("old/x/1", "1 2\n", "3\n").judge("run sum").exits(0);
    folder.case("test/1", "1 2\n", "4\n").judge("run sum").exits(2).says("-p old/x");
}
