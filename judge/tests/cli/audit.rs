//! `judge audit`, on problems with so few valid inputs that the search ends by itself.

mod hardening;
mod labelled;

use crate::support::{Folder, Outcome, have};
use serde_json::Value;
use std::time::{Duration, Instant};

const AUDIT: &str = "audit --against adult.py --validator valid --duration 10m";

/// Is an age from 16 to 20 at least 18? The cases miss the boundary.
fn adult() -> Folder {
    let folder = Folder::new();
    folder
        .case("young", "16\n", "False\n")
        .case("old", "20\n", "True\n")
        .write("adult.py", "age = int(input())\nprint(age >= 18)\n")
        .script("valid", "case $(cat) in 1[6-9] | 20) ;; *) exit 1 ;; esac");
    folder
}

/// An audit that had time for every mutant, and judged each.
#[track_caller]
fn audit(outcome: &Outcome) -> Value {
    let audit = partial_audit(outcome);
    assert_eq!(audit["not_tried"], 0, "{audit}");
    audit
}

fn partial_audit(outcome: &Outcome) -> Value {
    outcome.report()["audits"][0].clone()
}

/// The mutated lines of `gaps` or `undecided`, sorted.
fn lines(mutants: &Value) -> Vec<&str> {
    let mut lines: Vec<_> =
        mutants.as_array().unwrap().iter().map(|mutant| mutant["mutation"]["after"].as_str().unwrap()).collect();
    lines.sort_unstable();
    lines
}

#[test]
fn a_missing_boundary_is_proven_and_the_saved_cases_close_it() {
    if !have("python3") {
        return;
    }
    let folder = adult();
    folder.write("new/gap-1.in", "16\n");
    let outcome = folder.json(&format!("{AUDIT} --save new -t young -t old"));
    let first = audit(outcome.exits(1));
    assert_eq!(lines(&first["gaps"]), ["print(age > 18)", "print(age >= 17)", "print(age >= 19)"]);
    // `>=` and `18` have two mutants each, and each statement can be dropped.
    assert_eq!([&first["mutants"], &first["killed"], &first["not_compiled"]], [6, 3, 0]);
    let saved =
        ["gap-1.in", "gap-2.in", "gap-2.ans", "gap-3.in", "gap-3.ans"].map(|it| folder.read(&format!("new/{it}")));
    assert_eq!(saved, ["16\n", "18\n", "True\n", "17\n", "False\n"]);
    let finding = &outcome.report()["findings"][0];
    assert!(finding["code"] == "proven-gap" && finding["path"] == "adult.py" && finding["line"] == 2, "{finding}");

    let second = audit(folder.json(AUDIT).exits(0));
    assert_eq!([&second["mutants"], &second["killed"]], [6, 6]);
}

#[test]
fn a_gap_is_shown_as_a_diff_with_its_input() {
    if have("python3") {
        let outcome = adult().judge(AUDIT);
        outcome.exits(1).says("gap-1 closes 2 proven gaps").says("adult.py:2").says("- print(age >= 18)\n");
        outcome.says("+ print(age > 18)\n").says("│ 18\n").says("3 proven gaps, 3 killed, 0 undecided");
    }
}

#[test]
fn a_mutant_that_only_invalid_inputs_break_is_undecided() {
    if have("python3") {
        let folder = adult();
        folder.case("17", "17\n", "False\n").case("18", "18\n", "True\n");
        folder.write("adult.py", "age = int(input())\nprint(18 <= age < 99)\n");
        let audit = audit(folder.json(AUDIT).exits(0));
        assert_eq!(
            lines(&audit["undecided"]),
            ["print(18 <= age < 100)", "print(18 <= age < 98)", "print(18 <= age <= 99)"]
        );
        assert_eq!(audit["undecided"][0]["tried"], 1);
    }
}

#[test]
fn without_a_validator_only_generated_inputs_are_used() {
    if have("python3") {
        let folder = adult();
        folder.script("gen", "echo $((19 - $1 % 2))");
        let audit = audit(folder.json("audit --against adult.py --generator gen --duration 10m").exits(1));
        assert_eq!(lines(&audit["undecided"]), ["print(age >= 17)"]);
    }
}

#[test]
fn a_slower_mutant_is_a_gap_only_if_it_exceeds_the_real_limit() {
    if !have("gcc") {
        return;
    }
    let folder = adult();
    let source = "#include <stdio.h>\n#include <time.h>\nint main() {\nint n = getchar();\n\
                  while (n > '3') {}\nwhile (n < '2' && n > '1' && clock() < CLOCKS_PER_SEC / 4) {}\nreturn puts(\"ok\") == EOF;\n}\n";
    folder.write("wait.c", source);
    folder.case("young", "0\n", "ok\n").case("old", "2\n", "ok\n").script("gen", "echo $((1 + $1 % 2 * 2))");
    let audit = audit(folder.json("audit --against wait.c --generator gen --time-limit 0.5s --duration 10m").exits(1));
    assert_eq!(lines(&audit["gaps"]), ["while (n >= '3') {}"]);
    assert_eq!(audit["gaps"][0]["verdict"], "TLE");
    assert!(lines(&audit["undecided"]).iter().any(|line| line.contains("n >= '1'")), "{audit}");
    assert!(audit["cut_short"].as_u64() > Some(0), "{audit}");
}

#[test]
#[ignore = "builds mutants with four compilers"]
fn overflow_is_found_in_each_compiled_language() {
    let c = "#include <stdio.h>\nint main() {\nint n;\nif (scanf(\"%d\", &n))\nprintf(\"%.0Lf\\n\", (long double)(\n\
             (long long)n * n));\n}\n";
    let java = "public class Square { public static void main(String[] a) {\nint n = new java.util.Scanner(System.in)\n\
                .nextInt(); System.out.println(\n(long)n * n);\n} }\n";
    let rust = "fn main() {\nlet n: i64 = std::io::read_to_string(std::io::stdin()).unwrap().trim().parse().unwrap();\n\
                println!(\"{}\", n * n);\n}\n";
    for (tool, name, source, narrowed) in [
        ("gcc", "square.c", c, "(int)n"),
        ("g++", "square.cpp", c, "(int)n"),
        ("javac", "Square.java", java, "(int)n"),
        ("rustc", "square.rs", rust, "n: i32"),
    ] {
        if have(tool) {
            let folder = Folder::new();
            folder.case("1", "3\n", "9\n").write(name, source).script("gen", "echo 100000");
            let audit = audit(folder.json(&format!("audit --against {name} --generator gen --duration 10m")).exits(1));
            assert!(lines(&audit["gaps"]).iter().any(|line| line.contains(narrowed)), "{audit}");
        }
    }
}

#[test]
fn mutants_share_a_build_only_if_it_passes_the_data() {
    if !have("gcc") {
        return;
    }
    // The five mutants of `unused` are harmless, so only the assertion can kill them, and only in a shared build.
    for (allowed, killed) in [("!number || *number == '0'", 6), ("!number", 1)] {
        let source = format!(
            "#include <assert.h>\n#include <stdio.h>\n#include <stdlib.h>\nint main() {{\n\
             char *number = getenv(\"JUDGE_MUTANT\");\nassert({allowed});\nint unused = 3 + 7;\nputs(\"ok\");\n}}\n"
        );
        let folder = Folder::new();
        folder.case("1", "1\n", "ok\n").write("a.c", source).script("gen", "echo 2");
        let audit = audit(&folder.json("audit --against a.c --generator gen --duration 10m"));
        assert_eq!([&audit["mutants"], &audit["killed"]], [6, killed], "{audit}");
    }
}

/// A problem whose reference is a script, with one accepted submission.
fn with_submission(source: &str) -> Folder {
    let folder = adult();
    folder
        .write("problem.toml", "reference = \"right\"\nvalidator = \"valid\"\ndata = \"data\"\n")
        .script("right", "read age; [ $age -ge 18 ] && echo True || echo False")
        .case("data/young", "16\n", "False\n")
        .case("data/old", "20\n", "True\n")
        .write("submissions/accepted/a.py", source);
    folder
}

#[test]
fn an_input_that_the_original_fails_proves_no_gap() {
    if have("python3") {
        let outcome = with_submission("print(int(input()) >= 19)\n").json("audit --duration 10m");
        let audit = audit(&outcome);
        assert_eq!(lines(&audit["gaps"]), ["print(int(input()) > 19)", "print(int(input()) >= 20)"]);
        assert_eq!([&audit["new_cases"][0]["text"], &audit["disputes"][0]["case"]["text"]], ["19\n", "18\n"]);
        outcome.says("accepted-fails");
    }
}

#[test]
fn a_submission_that_fails_the_data_is_not_mutated() {
    if have("python3") {
        let outcome = with_submission("print(int(input()) >= 21)\n").judge("audit --duration 10m");
        outcome.exits(2).says("gets WA on old").says("judged 0");
    }
}

#[test]
fn the_audit_stops_at_its_duration_and_reports_the_rest_as_not_tried() {
    if have("python3") {
        let folder = adult();
        folder.write("adult.py", format!("age = int(input())\n{}print(age >= 18)\n", "x = 1 + 2 * 3\n".repeat(500)));
        let started = Instant::now();
        let audit = partial_audit(&folder.json("audit --against adult.py --validator valid --duration 1s"));
        assert!(started.elapsed() < Duration::from_secs(20));
        assert!(audit["not_tried"].as_u64() > Some(0), "{audit}");
    }
}

#[test]
fn missing_parts_are_named() {
    let folder = adult();
    folder.judge("audit --validator valid").exits(2).says("--against");
    folder.judge("audit --validator valid --against valid").exits(2).says("nothing to mutate");
}

#[test]
fn lost_points_kill_a_mutant_and_prove_a_gap() {
    if have("python3") {
        let folder = adult();
        folder.script("marks", crate::stress::PARTIAL_CREDIT);
        folder.judge(&format!("{AUDIT} --checker marks")).exits(1).says("3 proven gaps, 3 killed, 0 undecided");
    }
}

#[test]
fn a_checker_that_fails_kills_nothing() {
    if have("python3") {
        let folder = adult();
        folder.script("fragile", r#"cmp -s "$2" "$3" || exit 3"#);
        let audit = partial_audit(folder.json(&format!("{AUDIT} --checker fragile")).exits(2).says("the checker or"));
        // One mutant crashes, which is detected without the checker.
        assert!(audit["killed"] == 1 && audit["not_tried"] == 2, "{audit}");
    }
}

#[test]
fn a_case_with_no_answer_is_refused() {
    if have("python3") {
        let folder = adult();
        folder.write("odd.in", "x\n").judge(AUDIT).exits(2).says("no answer to odd");
    }
}

#[test]
fn survivors_tried_on_no_new_input_are_not_undecided() {
    if have("python3") {
        let folder = adult();
        folder.script("gen", "echo 16");
        let audit = partial_audit(folder.json("audit --against adult.py --generator gen --duration 10m").exits(2));
        assert!(audit["unsearched"] == 3 && lines(&audit["undecided"]).is_empty(), "{audit}");
    }
}
