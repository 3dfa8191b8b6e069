//! `judge stress`. The test problem is to find the maximum of an array. Its tools use awk, which starts fast.

mod attacks;
mod generators;
mod samples;
mod slowest;
mod stated;
mod subtasks;
mod warm;

use crate::support::{Folder, Outcome, SUM_SH, have, have_sanitizers, repository};
use serde_json::Value;

const TOOLS: &str = "--generator gen --against right --duration 1m";

/// A checker that accepts a wrong answer for a fifth of the points.
pub const PARTIAL_CREDIT: &str = r#"cmp -s "$2" "$3" && echo points 1 >&2 || echo points 0.2 >&2; exit 7"#;

fn awk(program: &str) -> String {
    format!("exec awk -v seed=\"$1\" '{program}'")
}

/// `wrong` never looks at the last number. `gen` prints `length` numbers, where `length` may use `seed`.
fn largest(length: &str) -> Folder {
    let folder = Folder::new();
    let numbers =
        r#"for (i = 1; i <= n; i++) printf "%d%s", 1 + (seed * 7919 + i * i * 31) % 1009, i < n ? " " : "\n""#;
    let scan = |end| awk(&format!("NR == 2 {{ m = $1; for (i = 1; i {end} NF; i++) if ($i > m) m = $i; print m }}"));
    let valid = r#"NR == 1 { n = $0 } !/^[1-9][0-9]*( [1-9][0-9]*)*$/ || (NR == 2 && NF != n) { bad = 1 }
        END { if (bad || NR != 2 || n ~ / /) { print "not an array"; exit 1 } }"#;
    folder
        .script("gen", &awk(&format!("BEGIN {{ n = {length}; print n; {numbers} }}")))
        .script("right", &scan("<="))
        .script("wrong", &scan("<"))
        .script("valid", &awk(valid));
    folder
}

fn found(outcome: &Outcome) -> Value {
    outcome.exits(1).report()["stress"][0]["counterexample"].clone()
}

#[track_caller]
fn assert_blames(outcome: &Outcome, program: &str, words: &str) {
    let finding = &outcome.exits(2).says(words).report()["findings"][0];
    assert_eq!((finding["code"].as_str(), finding["path"].as_str()), (Some("search-stopped"), Some(program)));
}

#[test]
fn an_array_of_200_shrinks_to_two_at_any_job_count() {
    let folder = largest("200");
    let outcome = folder.json(&format!("stress wrong {TOOLS} --validator valid -j1"));
    let first = found(&outcome);
    assert_eq!(first["case"]["text"], "2\n1 2\n");
    assert_eq!(first["case"]["answer"]["lines"][0], "2");
    outcome.verdicts("WA");
    assert_eq!(outcome.report()["findings"][0]["code"], "counterexample");

    let again = first["again"].as_str().unwrap().replace("-j1", "-j4");
    let second = folder.json(again.strip_prefix("judge ").unwrap());
    assert_eq!(second.report()["stress"][0]["tried"], 1, "the seed fails at once");
    assert_eq!((&found(&second)["case"], &found(&second)["generated_by"]), (&first["case"], &first["generated_by"]));
}

#[test]
fn shrinking_keeps_the_verdict() {
    let folder = largest("20");
    folder.script("crashes", "read n; [ $n -ge 3 ] && exit 3; echo wrong");
    let found = found(&folder.json(&format!("stress crashes {TOOLS} --validator valid")));
    assert_eq!((found["verdict"].as_str(), found["case"]["text"].as_str()), (Some("RTE"), Some("3\n1 1 1\n")));
}

#[test]
fn an_endless_loop_is_found_under_the_problems_limit() {
    let folder = largest("2");
    folder.script("loops", "while :; do :; done").script("gen", "echo 1; echo 7");
    let outcome = folder.json(&format!("stress loops {TOOLS} --time-limit 100ms"));
    outcome.exits(1).verdicts("TLE").says("the limit is 0.1 s");
}

#[test]
fn a_correct_program_passes_and_the_report_says_what_was_tried() {
    let folder = largest("5");
    folder.write("input.spec", "n\na[n]\nwhere\n    1 <= n <= 3\n    7 <= a <= 9\n");
    folder.script("sorts", "read n; tr ' ' '\\n' | sort -n | tail -1");
    // There are only 39 inputs, so the search ends by itself.
    let outcome = folder.judge("stress sorts --against right --duration 1m --json r.json");
    outcome
        .exits(0)
        .says("tried: n from 1 to 3; a from 7 to 9; inputs of up to 8 B")
        .says("AC  no failure in 39 inputs");
    let report: Value = serde_json::from_str(&folder.read("r.json")).unwrap();
    assert_eq!(report["stress"][0]["ranges"][1], serde_json::json!({"name": "a", "least": "7", "greatest": "9"}));
}

#[test]
fn a_failure_on_a_set_under_queries_is_found_and_made_small() {
    let folder = Folder::new();
    let layout = "q\nrepeat q:\n    t x\nwhere\n    1 <= q <= 1e5; 1 <= t <= 2; 1 <= x <= 1e9\n";
    folder.write("input.spec", format!("{layout}    if t == 1: insert(live, x)\n    if t == 2: remove(live, x)\n"));
    folder.script("right", &awk("NR > 1 { print size += $1 == 1 ? 1 : -1 }"));
    // This one misses a value that comes back.
    folder.script("wrong", &awk("NR > 1 { print size += $1 == 1 ? !seen[$2]++ : -1 }"));
    let outcome = folder.json("stress wrong --against right --duration 1m");
    assert_eq!(found(&outcome)["case"]["text"], "3\n1 1\n2 1\n1 1\n");
}

#[test]
fn a_search_ends_when_its_time_is_up() {
    // This generator never repeats itself, so only the clock can end the search.
    let report = largest("5 + seed").json("stress wrong --generator gen --duration 300ms").exits(2).report();
    assert!((300.0..30_000.0).contains(&report["wall_ms"].as_f64().unwrap()), "{report}");
}

#[test]
fn the_same_failure_is_found_at_any_job_count() {
    let folder = Folder::new();
    folder.write("input.spec", "n\na[n]\nwhere\n    1 <= n <= 8\n    1 <= a <= 40\n");
    // Random inputs seldom have the rare answer, and the bug is in a few of those.
    let program = |bug| awk(&format!(r#"NR == 2 {{ is = NF > 2 && $1 + $2 == $3; print is {bug} ? "Yes" : "No" }}"#));
    folder.script("right", &program("")).script("wrong", &program("&& !(NF > 3 && $4 > $3 && $1 != $2)"));
    let search = |args: &str| {
        let mut stress = folder.json(args).exits(1).report()["stress"][0].take();
        let found = stress["counterexample"].take();
        (stress["tried"].take(), found)
    };
    let (tried, first) = search("stress wrong --against right --duration 1m -j1");
    assert!(tried.as_u64() > Some(16), "the search must outlast its first horizon");
    let (tried_in_parallel, second) = search("stress wrong --against right --duration 1m -j8");
    assert_eq!(tried, tried_in_parallel);
    for field in ["case", "seed", "generated_by", "generated_bytes"] {
        assert_eq!(first[field], second[field]);
    }
    search(&first["again"].as_str().unwrap().replace("-j1", "-j3")["judge ".len()..]);
}

#[test]
fn a_checker_that_needs_no_answer_needs_no_trusted_solution() {
    let folder = Folder::new();
    folder.case("1", "8\n", "3 5\n").write("input.spec", "n\nwhere\n    2 <= n <= 30\n");
    folder.script("check", r#"read n < "$1"; read a b < "$2"; [ "$a" -gt 0 ] && [ $((a + b)) = $n ] || exit 1"#);
    folder.script("halves", "read n; echo $((n / 2)) $((n / 2))").script("splits", "read n; echo 1 $((n - 1))");
    assert_eq!(found(&folder.json("stress halves --checker check --duration 1m"))["case"]["text"], "3\n");
    folder.judge("stress splits --checker check --duration 1m").exits(0).says("no failure in 29 inputs");
    folder.script("check", r#"cmp -s "$2" "$3""#);
    folder
        .case("1", "8\n", "4 4\n")
        .judge("stress halves --checker check --duration 1m")
        .exits(2)
        .says("no output was checked");
}

#[test]
fn judging_next_to_nothing_is_not_a_pass() {
    let outcome = largest("5").judge("stress wrong --generator gen --against right --duration 1ms");
    // A quick machine may start one input in that time.
    assert!(outcome.exits(2).stdout.contains("nothing was judged") || outcome.stdout.contains("inconclusive"));
}

#[test]
fn the_program_at_fault_is_blamed() {
    let folder = largest("5");
    folder.script("fails", "echo 'no luck' >&2; exit 7").script("junk", "echo 3; echo 1 2");
    let stress = |tools: &str| folder.json(&format!("stress wrong {tools} --duration 1m"));
    assert_blames(&stress("--generator fails --against right"), "fails", "`fails 1` failed");
    assert_blames(&stress("--generator gen --against fails"), "fails", "the trusted solution fails");
    assert_blames(&stress("--generator junk --against right --validator valid"), "junk", "not an array");
    assert_blames(&stress("--generator gen --against right --checker fails"), "fails", "the checker fails");
}

#[test]
fn an_answer_that_the_checker_rejects_is_not_the_programs_fault() {
    let folder = largest("5");
    folder.script("rejects", "exit 1");
    assert_blames(&folder.json(&format!("stress wrong {TOOLS} --checker rejects")), "right", "WA");
}

#[test]
fn the_comparison_applies_in_a_folder_with_no_cases() {
    let folder = largest("5");
    folder.script("gen", "echo 1; echo $((1 + $1 % 20))").script("near", "read n; read x; echo $x.0001");
    folder.judge(&format!("stress near {TOOLS}")).exits(1);
    folder.judge(&format!("stress near {TOOLS} --tolerance 1e-3")).exits(0);
}

#[test]
fn missing_parts_are_named() {
    let folder = largest("5");
    folder.judge("stress wrong --against right").exits(2).says("no sample").says("--generator");
    folder.judge("stress right --generator gen --against ./right").exits(2).says("compared with itself");
    folder.judge(&format!("stress wrong {TOOLS} --save gen")).exits(2).says("--save");
}

#[test]
fn a_compile_error_is_the_programs_failure() {
    if have("gcc") {
        let folder = largest("5");
        folder.write("bad.c", "int main( {");
        folder.judge(&format!("stress bad.c {TOOLS}")).exits(1).says("bad.c:1").says("did not compile");
    }
}

#[test]
fn saving_overwrites_nothing_and_gives_a_case() {
    let folder = largest("5");
    folder.script("gen", "echo 2; echo 4 9").write("new/stress-1.ans", "mine\n");
    for _ in 0..2 {
        folder.judge(&format!("stress wrong {TOOLS} --save new")).exits(1).says("saved new/stress-2.in");
    }
    assert_eq!([folder.read("new/stress-1.ans"), folder.read("new/stress-2.ans")], ["mine\n", "5\n"]);
    assert_eq!(std::fs::read_dir(folder.path("new")).unwrap().count(), 3);
    folder.json("run wrong -p new").verdicts("WA");
}

#[test]
fn an_interactive_problem_is_searched_and_shrunk() {
    let folder = Folder::new();
    folder
        .script("gen", "echo 900")
        .script("valid", "[ \"$(cat)\" -ge 1 ]")
        .script("talks", "read n < \"$1\"; echo $n; read reply; [ \"$reply\" = $((2 * n)) ]")
        .script("right", "read n; echo $((2 * n))")
        .script("wrong", "read n; echo $((2 * n % 100))");
    let outcome = folder.json(&format!("stress wrong {TOOLS} --validator valid --interactor talks"));
    assert_eq!(found(&outcome)["case"]["text"], "50\n");
    let alone = folder.json("stress wrong --generator gen --validator valid --interactor talks --duration 1m");
    assert_eq!(found(&alone)["case"]["text"], "50\n");
}

#[test]
fn a_case_is_saved_without_an_answer_where_the_data_has_none() {
    let folder = Folder::new();
    folder
        .write("problem.toml", "reference = 'right'\ninteractor = 'talks'\n")
        .write("data/secret/1.in", "2\n")
        .write("input.spec", "n\nwhere\n    1 <= n <= 9\n")
        .script("talks", "read n < \"$1\"; echo $n; read reply; [ \"$reply\" = $n ]")
        .script("right", "read n; echo $n")
        .script("wrong", "read n; echo $((n % 5))");
    folder.judge("stress wrong --duration 1m --save data/secret").exits(1);
    assert_eq!(folder.read("data/secret/stress-1.in"), "5\n");
    assert!(!folder.path("data/secret/stress-1.ans").exists());
}

#[test]
fn an_interactor_that_needs_answer_files_is_refused() {
    let folder = Folder::new();
    folder
        .case("1", "5\n", "10\n")
        .script("gen", "echo 900")
        .script("talks", "cat \"$1\"; read reply; [ \"$reply\" = \"$(cat \"$3\")\" ]")
        .script("right", "read n; echo $((2 * n))");
    folder.judge(&format!("stress right {TOOLS} --interactor talks")).exits(2).says("answer file");
}

#[test]
#[ignore = "builds three Cargo projects"]
fn fifty_bingo_calls_shrink_to_the_few_that_matter() {
    if !have("g++") {
        return;
    }
    for (program, family, most) in [("skips_last_call.cpp", "line", 6), ("tie_goes_to_last_line.cpp", "tie", 10)] {
        let cargo = |member, bin| format!("{{ cargo = {:?}, bin = {bin:?} }}", repository().join(member));
        let manifest = format!(
            "reference = {}\nvalidator = {}\ngenerator = {}\nstress = [\"{family} any 50\"]\n",
            cargo("solutions", "bingo"),
            cargo("problems", "bingo-validator"),
            cargo("problems", "bingo-generator"),
        );
        let source = std::fs::read(repository().join("problems/bingo/submissions/wrong_answer").join(program)).unwrap();
        let folder = Folder::new();
        folder.write("problem.toml", manifest).write(program, source);
        folder.configure(&format!("sandbox_read = [{:?}]\n", repository()));
        std::os::unix::fs::symlink(repository().join("problems/bingo/drivers"), folder.path("drivers")).unwrap();
        let found = found(&folder.json(&format!("stress {program} --duration 10m")));
        let calls: u32 = found["case"]["text"].as_str().unwrap().lines().nth(6).unwrap().parse().unwrap();
        assert!(calls <= most && found["generated_bytes"].as_u64() > Some(270), "{found}");
    }
}

#[test]
fn fewer_points_than_the_trusted_solution_is_a_failure() {
    let folder = largest("5");
    folder.script("gen", "echo 2; echo 4 $((5 + $1 % 20))").script("marks", PARTIAL_CREDIT);
    folder.json(&format!("stress wrong {TOOLS} --checker marks")).exits(1).verdicts("WA").says("earns 0.2 points");
    folder.judge(&format!("stress right {TOOLS} --checker marks")).exits(0);
}

#[test]
fn debug_finds_a_memory_error_that_changes_no_answer() {
    if !have_sanitizers() {
        return;
    }
    let folder = Folder::with_sum_cases();
    let source = "#include <stdio.h>\n#include <stdlib.h>\nint main() { int a, b; scanf(\"%d %d\", &a, &b);\n\
        volatile char* seen = malloc(7); seen[a == 7 ? a : 0] = 1; printf(\"%d\", a + b); }";
    folder.write("a.c", source).write("brute.sh", SUM_SH).write("gen.sh", "echo $(($1 % 30)) 1");
    folder.judge("stress a.c").exits(0);
    let found = folder.judge("stress a.c --debug");
    found.exits(1).says("RTE").says("at a.c:4").says("rerun: judge run a.c --debug -t");
    // The sanitizers hold on to freed memory, so they need more than the limit, and the program far less.
    let frees_much =
        "for (int i = 0; i < 16000; i++) { char* block = malloc(4096); *(volatile char*) block = 1; free(block); }";
    folder.write("a.c", source.replace("seen[a == 7 ? a : 0] = 1;", frees_much));
    let sanitized = folder.json("run a.c --debug").report();
    assert!(sanitized["runs"][0]["cases"][0]["memory_kib"].as_u64().unwrap() > 32 * 1024);
    folder.judge("stress a.c --debug --memory-limit 32M").exits(0);
}
