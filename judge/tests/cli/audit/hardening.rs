//! What `judge audit` does besides mutation: boundary inputs, more cases, and saving into the data.

use crate::support::{Folder, have};

const SPEC: &str = "n\nwhere\n    1 <= n <= 30\ngroup small\n    n <= 9\n";

/// The answer is whether n is above 4.
fn package(manifest: (&str, &str), data: [&str; 2]) -> Folder {
    let folder = Folder::new();
    folder.write(manifest.0, manifest.1).write("input.spec", SPEC);
    folder.case("data/sample/1", "2\n", "False\n").case(data[0], "7\n", "True\n").case(data[1], "20\n", "True\n");
    folder.write("submissions/accepted/a.py", "print(int(input()) > 4)\n");
    folder
}

/// The values of the saved cases whose path starts with `start`.
fn saved(report: &serde_json::Value, start: &str) -> Vec<u32> {
    let audit = &report["audits"][0];
    let extras = audit["extra_cases"].as_array().unwrap().iter().map(|it| &it["case"]);
    let cases = audit["new_cases"].as_array().unwrap().iter().chain(extras);
    let own = cases.filter(|case| case["saved"].as_str().unwrap().starts_with(start));
    let mut values: Vec<_> = own.map(|case| case["text"].as_str().unwrap().trim().parse().unwrap()).collect();
    values.sort_unstable();
    values
}

#[test]
fn an_accepted_submission_that_fails_at_a_bound_is_the_first_finding() {
    if have("python3") {
        let folder = package(
            ("problem.toml", "reference = \"submissions/accepted/a.py\"\n"),
            ["data/secret/1", "data/secret/2"],
        );
        folder.case("data/secret/3", "4\n", "False\n").case("data/secret/4", "5\n", "True\n");
        folder.script(
            "submissions/accepted/b.sh",
            "read n; [ $n = 30 ] && exit 1; [ $n -gt 4 ] && echo True || echo False",
        );
        let outcome = folder.judge("audit --duration 10m");
        outcome
            .exits(1)
            .says("accepted/b.sh gets RTE on dispute-1")
            .says("│ 30\n")
            .says("1 failing solution, 0 proven gaps");
    }
}

#[test]
fn saved_cases_go_to_the_subtask_that_allows_them() {
    if !have("python3") {
        return;
    }
    let groups = "reference = \"submissions/accepted/a.py\"\n[groups.small]\npoints = 1\ncases = [\"secret/small-*\"]\n\
                  [groups.large]\npoints = 2\ncases = [\"secret/large-*\"]\n";
    let kattis = "problem_format_version: 2025-09\nname: Four\nlimits:\n  time_limit: 2\n";
    for (manifest, data, [small, large], first) in [
        (("problem.toml", groups), ["data/secret/small-1", "data/secret/large-1"], ["small-", "large-"], "small-gap-1"),
        (
            ("problem.yaml", kattis),
            ["data/secret/small/1", "data/secret/whole/1"],
            ["small/", "whole/"],
            "small/gap-001",
        ),
    ] {
        let folder = package(manifest, data);
        let report = folder.json("audit --duration 10m --save data/secret").exits(1).report();
        assert_eq!(saved(&report, &format!("data/secret/{small}")), [1, 3, 4, 5, 6, 8, 9]);
        assert_eq!(saved(&report, &format!("data/secret/{large}")), Vec::from_iter((10..=30).filter(|&it| it != 20)));
        assert!(folder.path(&format!("data/secret/{first}.in")).exists());
        let verified = folder.json("verify").omits("invalid-input").omits("bound-not-reached").report();
        assert_eq!(verified["runs"][0]["cases"].as_array().unwrap().len(), 30, "each value has a case");
    }
}

#[test]
fn saving_into_one_subtask_searches_within_it() {
    if have("python3") {
        let manifest = ("problem.toml", "reference = \"submissions/accepted/a.py\"\n");
        let folder = package(manifest, ["data/secret/small/1", "data/secret/whole/1"]);
        let report = folder.json("audit --duration 10m --save data/secret/small").exits(1).report();
        assert_eq!(saved(&report, "data"), [1, 3, 4, 5, 6, 8, 9]);
    }
}

#[test]
#[ignore = "searches for a fixed time"]
fn a_validator_alone_gives_the_bounds_to_try() {
    if !have("gcc") {
        return;
    }
    let folder = Folder::new();
    let source = "#include <stdio.h>\nint main() { int a, b, c; if (scanf(\"%d%d%d\", &a, &b, &c)) {\nlong long s = a;\n\
                  s += b; s += c; printf(\"%.0f\\n\", 1.0 * s); } }\n";
    folder.write("sum.c", source).case("1", "1 2 3\n", "6\n").case("2", "5 4 1\n", "10\n").script("gen", "echo 1 1 1");
    folder.script(
        "valid",
        "awk 'NF != 3 || NR > 1 { exit 1 } { for (i = 1; i <= 3; i++) if ($i < 1 || $i > 8e8) exit 1 }'",
    );
    let outcome = folder.judge("audit --against sum.c --generator gen --validator valid --duration 20s");
    outcome.exits(1).says("<= 8e8").says("+ int s = a;");
}

#[test]
fn an_input_that_nothing_vouches_for_proves_no_gap_and_is_not_saved() {
    if have("python3") {
        let folder = Folder::new();
        folder.write("problem.toml", "reference = 'half.py'\n").write("half.py", "print((int(input()) + 1) // 2)\n");
        folder.case("data/1", "4\n", "2\n").case("data/2", "10\n", "5\n");
        let outcome = folder.judge("audit --duration 10m --save data --json r.json");
        outcome.exits(2).says("0 proven gaps, 1 doubtful gap").says("+ print((int(input()) + 0) // 2)");
        assert_eq!(folder.entries("data"), "1.ans 1.in 2.ans 2.in");
        assert!(!folder.read("r.json").contains("proven-gap"));
    }
}

#[test]
fn an_answer_that_an_accepted_submission_disputes_is_never_saved() {
    if have("python3") {
        let folder = Folder::new();
        folder.write("problem.toml", "reference = 'sol.py'\n").write("sol.py", "print(int(input()) > 18)\n");
        folder.write("input.spec", "n\nwhere\n    16 <= n <= 20\n");
        folder.case("data/1", "16\n", "False\n").case("data/2", "20\n", "True\n");
        for (on_18, saved_in) in [("n=19", "answer"), ("exit 3", "crash")] {
            let other = format!("read n; [ $n != 18 ] || {on_18}; [ $n -gt 18 ] && echo True || echo False");
            let outcome = folder
                .script("submissions/accepted/b.sh", &other)
                .json(&format!("audit --duration 10m --save {saved_in}"));
            assert_eq!(saved(&outcome.exits(1).says("accepted-fails").report(), saved_in), [17, 19]);
            std::fs::remove_dir_all(folder.path(saved_in)).unwrap();
        }
    }
}

#[test]
fn a_trusted_solution_that_fails_a_case_answers_no_new_one() {
    if have("python3") {
        let folder = Folder::new();
        folder.write("input.spec", SPEC).write("wrong.py", "print(int(input()) > 9)\n").case("1", "7\n", "True\n");
        folder.judge("audit --against wrong.py --save new").exits(2).says("gets WA on case 1");
        assert_eq!(folder.entries("new"), "");
    }
}
