//! Which cases a source's name or folder chooses.

use crate::discovery::names;
use crate::support::*;

/// Each word is a solution (`.sh`), a generator (`.py`), or a case of the sum problem.
pub fn layout(files: &str) -> Folder {
    let folder = Folder::new();
    for name in files.split_whitespace() {
        match name.rsplit_once('.') {
            Some((_, "sh")) => folder.write(name, SUM_SH),
            Some((_, "py")) => folder.write(name, "# Makes an input() for threads\nprint(1, 2)\n"),
            _ => folder.case(name, "1 2\n", "3\n"),
        };
    }
    folder
}

/// The first file is the one to judge.
fn chosen(files: &str) -> String {
    names(layout(files).json(&format!("run {}", files.split(' ').next().unwrap())).exits(0))
}

#[test]
fn the_cases_of_other_problems_are_left_out() {
    for (files, expected) in [
        ("a.sh b.sh A_1 A_2 B_1 extra", "A_1 A_2 extra"),
        ("B.sh a1 b1 b2 c1", "b1 b2"),
        ("a.sh b.sh a b c", "a"),
        ("b_brute.sh sample-a-1 sample-b-1", "sample-b-1"),
        ("solA.sh tests/A/1 tests/B/1", "tests/A/1"),
        ("A/main.sh B/main.sh A/1 B/1 C/1 tests/9", "A/1 tests/9"),
        ("B/a.sh A/a.sh A/1 B/1", "B/1"),
        ("2/main.sh 1/main.sh 1/2 2/1", "2/1"),
        ("round1/a.sh round2/a.sh round1/a_1 round1/b_1 round2/a_1", "round1/a_1"),
        ("paint/sol.sh mow/sol.sh paint/tests/1 mow/tests/1", "paint/tests/1"),
        ("paint.sh mow.sh paint mow mow_2", "paint"),
        ("paint_v2.sh paint.sh mow.sh paint mow", "paint"),
        ("1234A.sh 1234B.sh 1234A_1 1234B_1", "1234A_1"),
        ("abc300_a.sh abc300_a_1 abc300_b_1", "abc300_a_1"),
        ("P1001.sh P1002.sh P1001 P1002", "P1001"),
        ("r2/a.sh r2/b.sh r2/a_1 r2/b_1", "r2/a_1"),
        ("c1.sh c1_1 c2_1 c_1", "c1_1 c_1"),
    ] {
        assert_eq!(chosen(files), expected, "{files}");
    }
}

#[test]
fn a_case_that_may_be_the_programs_is_kept() {
    for files in [
        "a.sh a b c",
        "a.sh a_1 t1 n5 x_1",
        "a.sh a_max b_max n_max",
        "a.sh a_1 greedy.sh greedy_1 tree.sh tree",
        "a2.sh a1.sh a1 a2",
        "1.sh 2.sh 1 2",
        "sol.sh gen.py brute.sh sol_1 gen_1 brute_1",
        "paint.sh tree.py paint tree",
        "paint.sh paint a1 b1",
        "src/a.sh src/1 tests/brute.sh tests/2",
        "A/main.sh A/1 A/small/1 A/b/1 A/c/1",
        "b.sh a.sh a1 a2",
        "a.sh a_1 upsolve/a.sh upsolve/a_2",
        "sum.sh sum1 subtask2/partial.sh subtask2/1",
        "sum_v2.sh sum_v1.sh sum_v2_1 sum_v1_1",
        "main.sh 1 old/main.sh old/1",
    ] {
        let cases = files.split(' ').filter(|name| !name.contains('.')).count();
        assert_eq!(chosen(files).split(' ').count(), cases, "{files}");
    }
}

#[test]
fn the_report_says_what_was_chosen_and_how_to_get_all() {
    let folder = layout("a.sh b.sh c.sh sol.sh A_1 B_1");
    folder.judge("run a.sh").exits(0).says("chose A_1 for a.sh, and left out the cases of b; --all runs them too");
    folder.judge("list b.sh").exits(0).says("B_1.in").omits("A_1.in");
    assert_eq!(names(&folder.json("run a.sh --all")), "A_1 B_1");
    folder.judge("run sol.sh").says("2 passed").says("several problems (a and b)").says("-t a");
    folder.judge("run c.sh").exits(2).says("no cases").says("--all");
}

#[test]
fn each_of_several_programs_gets_its_own_cases() {
    let folder = layout("a.sh b.sh brute.sh A_1 B_1");
    let cases = |args: &str| {
        let report = folder.json(args).exits(0).report();
        let runs = report["runs"].as_array().unwrap().iter();
        runs.map(|run| format!("{} {}", run["program"], run["cases"][0]["name"]))
            .collect::<Vec<_>>()
            .join(" ")
            .replace('"', "")
    };
    assert_eq!(cases("run a.sh b.sh"), "a.sh A_1 b.sh B_1");
    assert_eq!(cases("run brute.sh b.sh"), "brute.sh B_1 b.sh B_1");
}

#[test]
fn a_problems_own_folder_gives_its_settings() {
    let folder = layout("A/main.sh B/main.sh A/1 B/1");
    folder.write("A/judge.toml", "time_limit = 7\n").write("judge.toml", "memory_limit = 99\n");
    folder.judge("run A/main.sh").says("7 s, 99 MiB");
    folder.judge("run A/main.sh --all").says("7 s, 99 MiB");
    folder.judge("run B/main.sh").says("2 s, 99 MiB");
    std::fs::create_dir(folder.path("empty")).unwrap();
    Outcome::of(folder.command("run ../A/main.sh").current_dir(folder.path("empty"))).exits(0).says("7 s");
}

#[test]
fn a_test_pattern_means_what_it_seems_to() {
    let folder = layout("a.sh b.sh A_1 A_10 B_1 abc tests/9 tests/19 tests/sample-03");
    folder.write("target/7.in", "1 2\n").write("target/7.out", "3\n");
    for (pattern, expected) in [
        ("a", "A_1 A_10"),
        ("b", "B_1"),
        ("1", "A_1"),
        ("3", "tests/sample-03"),
        ("9", "tests/9"),
        ("9.in", "tests/9"),
        ("tests/9.ans", "tests/9"),
        ("target/7.in", "target/7.in"),
    ] {
        assert_eq!(names(folder.json(&format!("run a.sh -t {pattern}")).exits(0)), expected, "{pattern}");
    }
    folder.judge("run a.sh -t ab").exits(2).says("no case matches");
}

#[test]
fn a_fault_stops_only_the_case_that_it_is_in() {
    let folder = layout("a.sh b.sh a_1 b_1");
    folder.write("b_1.out", "4\n").write("b_2.ans", "4\n");
    folder.judge("run a.sh --strict").exits(0);
    folder.judge("run b.sh").exits(2).says("two different answers");
    folder.judge("run b.sh -t a_1").exits(0);
}

#[test]
fn an_answer_that_a_program_may_have_written_is_named() {
    let folder = layout("sum.sh");
    folder.write("input.txt", "1 2\n").write("output.txt", "3\n");
    folder.judge("run sum.sh --strict").exits(0).says("note[own-output] output.txt");
    folder.write("expected.txt", "4\n").judge("run sum.sh").exits(1).omits("own-output");
}

#[test]
fn a_file_that_a_source_writes_is_no_answer_in_any_command() {
    let folder = layout("sum.sh");
    folder.write("input.txt", "1 2\n").write("output.txt", "4\n");
    folder.write("old.cpp", r#"// freopen("output.txt", "w", stdout);"#);
    folder.json("run sum.sh").exits(2).verdicts("UNCHECKED").says("old.cpp may have written it");
    folder.json("run sum.sh -t input.txt").verdicts("UNCHECKED");
    folder.judge("list").says("old.cpp may have written it");
    folder.judge("verify").says("own-output");
    folder.json("run sum.sh --against sum.sh").verdicts("UNCHECKED");
    folder.write("problem.toml", "").json("run sum.sh").verdicts("UNCHECKED");
    folder.write("expected.txt", "3\n").json("run sum.sh").verdicts("AC").omits("own-output");
}

#[test]
fn what_a_script_saves_of_a_program_is_an_answer_only_for_other_programs() {
    let folder = layout("sol.sh brute.sh");
    folder.write("tests/1.in", "1 2\n").write("tests/1.out", "3\n");
    folder.write("all.sh", r#"for f in tests/*.in; do bash sol.sh < "$f" > "${f%.in}.out"; done"#);
    folder.json("run sol.sh").verdicts("UNCHECKED");
    folder.json("run brute.sh").verdicts("AC");
}

#[test]
fn a_named_output_file_is_an_answer_only_if_it_came_with_its_input() {
    let folder = layout("paint.sh");
    folder.write("paint.in", "1 2\n").write("paint.out", "3\n").write("paint.py", "open('paint.out', 'w')");
    // A time in the future counts as the moment at which a file was put here.
    let soon = std::time::SystemTime::now() + std::time::Duration::from_secs(1000);
    let save_at = |name, time| std::fs::File::open(folder.path(name)).unwrap().set_modified(time).unwrap();
    save_at("paint.in", soon);
    save_at("paint.out", soon);
    folder.json("run paint.sh").verdicts("AC");
    save_at("paint.out", soon + std::time::Duration::from_secs(1));
    folder.json("run paint.sh").verdicts("UNCHECKED");
    folder.write("paint.ans", "4\n").json("run paint.sh").verdicts("WA");
}

#[test]
fn a_folder_full_of_other_things_is_not_searched() {
    let folder = layout("a.sh downloads/tool/config");
    let in_home = |args: &str| Outcome::of(folder.command(args).env("HOME", folder.path("")));
    folder.write("downloads/old/problem.toml", "").case("downloads/old/1", "1 2\n", "3\n");
    assert_eq!(in_home("run a.sh").exits(2).says("is the home folder").text().lines().count(), 1);
    folder.case("tests/1", "1 2\n", "3\n").case("cp/1", "1 2\n", "3\n").write("cp/b.sh", SUM_SH);
    assert_eq!(names(in_home("run a.sh --json - --strict").exits(0)), "tests/1");
    assert_eq!(names(in_home("run cp/b.sh --json -").exits(0)), "cp/1 tests/1");

    let folder = layout("a.sh 1 photos/2");
    (0..2000).for_each(|number| _ = folder.write(&format!("photos/{number}.jpg"), ""));
    folder.judge("run a.sh").says("1 passed").says("warning[not-searched]");
    folder.judge("run a.sh -p .").says("2 passed");
}

#[test]
fn a_search_saves_its_case_for_the_programs_problem_only() {
    let folder = layout("a.sh b.sh a_1 b_1");
    folder.write("a_bad.sh", "echo 0").judge("stress a_bad.sh --against a.sh --save . --duration 100s").exits(1);
    assert_eq!(names(&folder.json("run a.sh")), "a_1 a_bad_stress-1");
    assert_eq!(names(&folder.json("run b.sh")), "b_1");
}

#[test]
fn a_pattern_prefers_the_programs_own_cases() {
    let folder = layout("1/main.sh 2/main.sh 1/2 1/test/sample-1 2/1 2/test/sample-1");
    for (pattern, expected) in
        [("2", "1/2"), ("sample-1", "1/test/sample-1"), ("'sample*'", "1/test/sample-1"), ("2/1", "2/1")]
    {
        assert_eq!(names(&folder.json(&format!("run 1/main.sh -t {pattern}"))), expected, "{pattern}");
    }
}

#[test]
fn a_folder_with_one_unnumbered_case_is_a_problem_too() {
    let folder = layout("sum/sol.sh mul/sol.sh");
    for (name, answer) in [("sum", "3\n"), ("mul", "2\n")] {
        folder.write(&format!("{name}/input.txt"), "1 2\n").write(&format!("{name}/expected.txt"), answer);
    }
    assert_eq!(names(folder.json("run sum/sol.sh").exits(0)), "sum");
}

#[test]
fn a_program_is_not_judged_on_another_problem_unannounced() {
    layout("A/main.sh B/main.sh B/1").judge("run A/main.sh").exits(2).says("no cases");
    layout("a.sh b.sh b_1").judge("run a.sh").says("those of b are used");
}

#[test]
fn received_problems_hide_no_cases_beside_them() {
    let folder = layout("a.sh c.sh r1/a/1 r1/b/1 r1/b/b.sh");
    for name in ["a", "b"] {
        folder.write(&format!("r1/{name}/problem.toml"), "url = ''\ntime_limit = 7\n");
    }
    folder.judge("run c.sh").exits(2).says("no cases");
    Outcome::of(folder.command("run ../b/b.sh").current_dir(folder.path("r1/a"))).says("b · ");
    folder.case("r2/a_1", "1 2\n", "4\n").write("r2/a.sh", SUM_SH);
    assert_eq!(names(folder.json("run r2/a.sh").exits(1)), "r2/a_1");
    folder.judge("run a.sh").exits(1).says("7 s").says("1 passed, 1 failed");
}
