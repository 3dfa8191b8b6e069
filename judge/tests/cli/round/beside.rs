//! The programs beside a source are found, but only where they are clearly this problem's.

use crate::support::*;

const ANY_SPLIT: &str = r#"read n <"$1"; read a b <"$2"; [ "$a" -gt 0 ] && [ "$((a + b))" = "$n" ] || exit 1"#;
const RECEIVED: &str = "url = 'https://example.com/a'\n";

/// Each `beside-source` note, as its file and its first words.
fn notes(outcome: &Outcome) -> Vec<String> {
    let report = outcome.report();
    let own = report["findings"].as_array().unwrap().iter().filter(|it| it["code"] == "beside-source");
    let start = |message: &str| message.split(',').next().unwrap().to_owned();
    own.map(|it| format!("{} {}", it["path"].as_str().unwrap(), start(it["message"].as_str().unwrap()))).collect()
}

#[test]
fn stress_needs_only_the_source() {
    let folder = Folder::with_sum_cases();
    folder
        .write("a.sh", "read a b; echo $((a == 7 ? 0 : a + b))")
        .write("brute.sh", SUM_SH)
        .write("gen.sh", "echo $1 1");
    let found = folder.json("stress a.sh");
    assert_eq!(notes(found.exits(1)), ["brute.sh is used as the trusted solution", "gen.sh is used as the generator"]);
    assert_eq!(found.report()["stress"][0]["against"], "brute.sh");
    assert_eq!(notes(&folder.json("run a.sh")), [""; 0]);
    assert_eq!(notes(folder.json("stress a.sh --against brute.sh --where 'n == 7'").exits(1)), [""; 0]);
    folder.judge("stress brute.sh --duration 0.2s").exits(2).omits("against brute.sh");
}

#[test]
fn a_checker_is_used_only_for_the_problem_that_it_belongs_to() {
    for (source, cases, others, checker, is_used) in [
        ("sol.sh", "1", "", "checker.sh", true),
        ("a.sh", "1", "tree.sh a_v2.sh", "Checker.sh", true),
        ("a.sh", "1", "b.sh", "checker.sh", false),
        ("paint.sh", "1", "mow.sh", "checker.sh", false),
        ("paint.sh", "1", "mow.sh", "paint-checker.sh", true),
        ("a.sh", "a_1 b_1", "", "checker.sh", false),
        ("a.sh", "a_1 b_1", "b.sh", "a_checker.sh", true),
        ("a_v2.sh", "a_1 b_1", "b.sh", "checker_A.sh", true),
        ("a.sh", "a_1 b_1", "b.sh", "b_checker.sh", false),
        ("c1.sh", "1", "c2.sh", "c2_checker.sh", false),
        ("a.sh", "1", "", "a_old_checker.sh", false),
        ("A/main.sh", "A/1 B/1", "B/main.sh", "A/checker.sh", true),
        ("A/main.sh", "A/1 B/1", "B/main.sh", "B/checker.sh", false),
        ("r2/a.sh", "r2/a_1 r2/b_1", "r2/b.sh", "r2/checker.sh", false),
        ("sol.sh", "1", "", "check.sh", false),
        ("task1.sh", "1", "task2.sh", "checker.sh", false),
        ("sol1.sh", "1", "sol2.sh", "checker.sh", true),
        ("2.sh", "1", "1.sh", "2_checker.sh", true),
    ] {
        let folder = Folder::new();
        cases.split(' ').for_each(|name| _ = folder.case(name, "10\n", "3 7\n"));
        others.split_whitespace().chain([source]).for_each(|name| _ = folder.write(name, "read n; echo 1 $((n - 1))"));
        let outcome = folder.write(checker, ANY_SPLIT).json(&format!("run {source}"));
        assert_eq!(outcome.case()["verdict"], if is_used { "AC" } else { "WA" }, "{source} {checker}");
    }
}

#[test]
fn a_file_that_is_passed_over_says_why() {
    let folder = Folder::new();
    folder.case("1", "10\n", "3 7\n").write("a.sh", "echo 1 9").write("checker.sh", ANY_SPLIT);
    folder.judge("run a.sh").exits(0).says("checker.sh: is used as the checker");
    folder.judge("run a.sh --compare tokens").exits(1).says("a comparison is set");
    folder.configure("compare = 'lines'").judge("run a.sh").exits(0);
    folder.write("checker.py", "import sys").judge("run a.sh").exits(1).says("could be meant too");
    std::fs::remove_file(folder.path("checker.py")).unwrap();
    folder.write("checker.sh", "./a <$1 | diff - out").judge("run a.sh").exits(1).says("it starts other programs");
    folder.write("checker.sh", "exit 1").judge("run a.sh").exits(1).says("does not read the files");
    folder.write("b.sh", "read n").judge("run a.sh").says("rename it to a_checker.sh");
    folder.write("a_checker.sh", ANY_SPLIT).write("judge.toml", "compare = 'lines'").judge("run a.sh").exits(0);
}

#[test]
fn programs_of_two_problems_get_their_own_checkers() {
    let folder = Folder::new();
    folder.case("1", "10\n", "3 7\n").write("a.sh", "echo 1 9").write("b.sh", "echo 1 9");
    let report = folder.write("a_checker.sh", ANY_SPLIT).json("run a.sh b.sh").report();
    assert_eq!([&report["runs"][0]["verdict"], &report["runs"][1]["verdict"]], ["AC", "WA"]);
}

#[test]
fn a_found_checker_that_rejects_the_answer_gives_no_verdict() {
    let folder = Folder::with_sum_cases();
    folder.write("sum.sh", SUM_SH).write("checker.sh", r#"grep -q YES "$2""#);
    for command in ["run", "stress"] {
        folder.judge(&format!("{command} sum.sh")).exits(2).says("checker.sh is taken as the checker, but");
    }
}

#[test]
fn a_failed_assertion_rejects_or_is_explained() {
    if !(have("python3") && have("g++")) {
        return;
    }
    let python = "import sys\nassert open(sys.argv[2]).read() == '3\\n'\n";
    let cpp = "#include <cassert>\n#include <cstdio>\nint main(int, char** argv) { assert(getc(fopen(argv[2], \"r\")) == '3'); }";
    for (name, code, message) in [("check.py", python, "`assert open("), ("checker.cpp", cpp, "== '3'' failed")] {
        let folder = Folder::new();
        folder.case("1", "1 2\n", "3\n").write("a.sh", "echo 4").write(name, code);
        folder.judge("run a.sh").exits(1).says("WA").says(message);
        folder.judge(&format!("run a.sh --checker {name}")).exits(2).says("JE").says("exit with status 1");
    }
}

#[test]
fn the_skeleton_of_a_checker_works_at_once_and_is_never_overwritten() {
    if !(have("python3") && have("g++")) {
        return;
    }
    for (options, name) in [("", "a_checker.py"), ("--lang cpp", "a_checker.cpp")] {
        let folder = Folder::new();
        folder
            .case("a_1", "1 2\n", "3\n")
            .case("b_1", "1\n", "1\n")
            .write("a.sh", SUM_SH)
            .write("b.sh", "read n; echo $n");
        folder.judge("add --checker").exits(2).says("name the source");
        folder.judge(&format!("add a.sh --checker {options}")).exits(0).says(name);
        folder.judge("run a.sh").exits(0).says("is used as the checker");
        folder.judge("run b.sh").exits(0).omits("checker");
        for wrong in ["echo 4", "echo 3 3", "true", r"printf '\377'"] {
            folder.write("a.sh", format!("read n; {wrong}")).json("run a.sh").verdicts("WA");
        }
        folder.judge("add a.sh --checker").exits(2).says("already judges");
    }
    Folder::with_package("kattis-legacy").judge("add -p p --checker").exits(2).says("whole package");
}

#[test]
fn the_line_in_a_hint_does_what_its_flag_does() {
    let line = regex::Regex::new(r"put `(.*)` at the top of (\S+)").unwrap();
    for (is_received, program) in
        [(true, "echo 0.5000001 yes"), (false, "echo 0.5 YES"), (false, "echo 0.5 yes >out.txt")]
    {
        let folder = Folder::new();
        folder.case("a/1", "\n", "0.5 yes\n").write("a/a.sh", program);
        if is_received {
            folder.write("a/problem.toml", RECEIVED);
        }
        let shown = folder.judge("run a/a.sh").exits(1).text();
        let found = line.captures(&shown).expect(&shown);
        let old = std::fs::read_to_string(folder.path(&found[2])).unwrap_or_default();
        folder.write(&found[2], format!("{}\n{old}", found[1].replace("` and `", "\n"))).judge("run a/a.sh").exits(0);
    }
}

#[test]
fn every_command_takes_a_source_to_choose_the_problem() {
    let folder = Folder::new();
    for (name, input) in [("a", "1 2\n"), ("b", "x\n")] {
        folder.case(&format!("{name}/1"), input, "3\n").write(&format!("{name}/problem.toml"), RECEIVED);
        folder
            .write(&format!("{name}/{name}.sh"), SUM_SH)
            .write(&format!("{name}/statement.md"), format!("Text of {name}."));
    }
    folder.judge("spec a/a.sh --write").exits(0).says("a/input.spec").says("judge stress a/a.sh").omits("verify");
    let verified = folder.json("verify a/a.sh");
    assert_eq!(verified.omits("secret/").report()["problems"].as_array().unwrap().len(), 1);
    folder.judge("statement b/b.sh -o set.html").says("1 of 1 statement");
    assert!(folder.read("set.html").contains("Text of b."));
    folder.judge("audit b/b.sh").exits(2).says("b has no trusted solution");
    for command in ["gen", "export --format kattis -o out"] {
        folder.judge(&format!("{command} gone.sh")).exits(2).says("gone.sh");
        assert!(!folder.json(&format!("{command} b/b.sh")).stdout.contains(r#""problem":"a""#), "{command}");
    }
}
