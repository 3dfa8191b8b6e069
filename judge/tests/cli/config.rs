//! `problem.toml` and `judge.toml`.

use crate::discovery::names;
use crate::packages::scores;
use crate::support::{Folder, SUM_SH};

fn with_sum() -> Folder {
    let folder = Folder::with_sum_cases();
    folder.script("sum", SUM_SH);
    folder
}

#[test]
fn precedence_is_flags_then_problem_then_nearest_config_then_user_config() {
    let folder = with_sum();
    let limit =
        |flags: &str| folder.json(&format!("run sum {flags}")).exits(0).report()["runs"][0]["time_limit_ms"].as_f64();
    assert_eq!(limit(""), Some(2000.0));
    folder.configure("time_limit = 3\n");
    assert_eq!(limit(""), Some(3000.0));
    folder.write("judge.toml", "time_limit = \"4s\"\n");
    assert_eq!(limit(""), Some(4000.0));
    folder.write("problem.toml", "\u{feff}time_limit = 5.5\r\n");
    assert_eq!(limit(""), Some(5500.0));
    assert_eq!(limit("--time-limit 6"), Some(6000.0));
}

#[test]
fn an_error_points_at_its_line_and_says_how_to_fix_it() {
    for (file, text, message) in [
        ("problem.toml", "time_limt = 1", "unknown key `time_limt`; did you mean `time_limit`?"),
        ("problem.toml", "time_limit = \"fast\"", "write it like 2s"),
        ("problem.toml", "time_limit = 2s", ""),
        ("problem.toml", "format = 2\nnovelty = 1", "format 2 is newer"),
        ("problem.toml", "compare = \"token\"", "did you mean `tokens`?"),
        ("problem.toml", "tolerance = 1e6", "did you mean 1e-6?"),
        ("problem.toml", "checker = \"check.cpp\"", "the checker `check.cpp` does not exist"),
        ("problem.toml", "reference = { cargo = \".\", bim = \"a\" }", "did you mean `bin`?"),
        ("problem.toml", "input_file = \"../x\"", "not a plain file name"),
        ("problem.toml", "generated.\"../x\" = { seed = 1 }", "not a name below the data folder"),
        ("problem.toml", "generated.x = { seed = 1 }", "need a `generator`"),
        ("judge.toml", "job = 2", "did you mean `jobs`?"),
        ("judge.toml", "jobs = 0", "from 1 to"),
        ("judge.toml", "languages.cpp.compil = \"g++\"", "did you mean `compile`?"),
        ("judge.toml", "groups.a = { cases = \"x*\" }", "group `a` has no cases"),
        ("judge.toml", "groups.a = { requires = \"b\" }", "no group `b` above"),
    ] {
        let folder = with_sum();
        folder.write(file, format!("# A comment.\n\n{text}\n"));
        folder.judge("run sum").exits(2).says(&format!("{file}:3: ")).says(message);
    }
}

#[test]
fn a_problem_may_keep_its_cases_in_its_own_folder() {
    let folder = with_sum();
    folder
        .write("problem.toml", "reference = \"sum\"\n")
        .write("invalid/x.in", "x\n")
        .write("submissions/accepted/9.in", "");
    assert_eq!(names(folder.json("run").exits(0)), "1 2");
    folder.case("data/secret/7", "3 4\n", "7\n");
    assert_eq!(names(folder.json("run").exits(0)), "secret/7");
}

fn with_subtasks() -> Folder {
    let folder = Folder::new();
    for (name, a) in [("sample", 1), ("small/1", 1), ("small/2", 2), ("large/1", 30), ("large/2", 40), ("huge/1", 500)]
    {
        folder.case(name, format!("{a} 0\n"), format!("{a}\n"));
    }
    let groups = "[groups.small]\npoints = 20\n[groups.large]\npoints = 30\nscore = \"sum\"\n\
                  [groups.top]\ncases = \"huge/*\"\npoints = 50\nrequires = \"large\"\n";
    folder.write("judge.toml", groups).script("sum", SUM_SH).script("weak", "read a b; [ $a = 30 ] || echo $a");
    folder
}

#[test]
fn subtasks_score_a_plain_folder_the_same_at_any_job_count() {
    let folder = with_subtasks();
    assert_eq!(scores(folder.json("run sum").exits(0)), "100: small=20 large=30 top=50");
    for jobs in [1, 8] {
        let outcome = folder.json(&format!("run weak -j{jobs}"));
        outcome.exits(1).verdicts("AC AC AC WA AC SKIPPED");
        assert_eq!(scores(&outcome), "35: small=20 large=15 top=0");
    }
}

#[test]
fn a_score_that_depends_on_unjudged_cases_is_left_out() {
    let folder = with_subtasks();
    assert_eq!(scores(folder.json("run sum -t 'small/*' -t large/1").exits(0)), "-: small=20 large=-");
    assert_eq!(scores(folder.json("run sum -t 'huge/*'").exits(0).verdicts("AC")), "-:");
    assert_eq!(scores(folder.json("run weak --fail-fast").exits(1)), "-: small=20 large=- top=0");
}

#[test]
fn a_checkers_points_add_up_where_the_problem_sets_none() {
    let folder = with_sum();
    folder.script("check", "[ $(cat \"$2\") = 3 ] && exit 0; echo 'points 0.25 so-so' >&2; exit 7");
    assert_eq!(scores(folder.json("run sum --checker check").exits(1)), "1.25:");
    folder.judge("run sum --checker check -t 2").exits(1);
    assert_eq!(scores(folder.json("run sum --checker check -t 1").exits(0)), "-:");
}

#[test]
fn settings_that_would_leave_something_unchecked_are_refused() {
    let folder = with_sum();
    folder.script("yes", "exit 42");
    folder.judge("run sum --interactor yes --compare lines").exits(2).says("no output to compare");
    folder.judge("run sum --interactor yes --against sum").exits(2).says("remove --against");
    folder.write("judge.toml", "passes = 2\n").judge("run sum").exits(2).says("several passes");
    folder.judge("run sum --checker yes --protocol kattis --against sum").exits(2).says("multi-pass");
}

#[test]
fn a_tolerance_still_distinguishes_large_integers() {
    let folder = with_sum();
    folder.case("3", "1000000000000000000 60\n", "1000000000000000001\n");
    folder.json("run sum --abs-tolerance 1e-9").verdicts("AC AC WA");
}

#[test]
fn a_non_ascii_lookalike_character_is_reported() {
    for (line, code) in [("jobs =\u{a0}2", "U+00A0"), ("time_limit = “2s”", "U+201C")] {
        Folder::with_sum_cases().write("judge.toml", line).judge("list").exits(2).says("judge.toml:1").says(code);
    }
}
