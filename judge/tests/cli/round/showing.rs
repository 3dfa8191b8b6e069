//! What a contestant can ask to see, and what is shown unasked.

use crate::discovery::names;
use crate::support::*;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

#[test]
fn a_single_case_or_verbose_shows_everything_of_a_pass() {
    let (folder, long) = (Folder::new(), format!("{}\n{}end\n", "x".repeat(500), "line\n".repeat(100)));
    folder.case("1", &long, &long).case("2", "2\n", "2\n").script("echo", "seq 9000 >&2; cat");
    for args in ["-v", "-t 1"] {
        let outcome = folder.judge(&format!("run echo {args}"));
        outcome.exits(0).says("│ 1\n").says("│ 4500\n").says("│ 9000\n").omits("⋮");
        assert_eq!(outcome.stdout.matches(&"x".repeat(500)).count() + outcome.stdout.matches("│ end").count(), 4);
    }
    folder.judge("run echo").exits(0).omits("│");
    folder.case("3", "y\n".repeat(40_000), "n\n").judge("run echo -t 3").exits(1).says("a text was cut").says("answer");
    folder.judge("run echo -t 3 -v").exits(1).omits("a text was cut");
}

#[test]
fn a_transcript_names_who_wrote_each_line() {
    let folder = Folder::with_sum_cases();
    folder.script("ask", "for i in $(seq 30); do echo \"> $i\"; read reply; done");
    folder.script("reply", "for i in $(seq 30); do read question || exit 1; echo '<'; done");
    folder
        .judge("run ask --interactor reply -t 1")
        .exits(0)
        .says("   program │ > 1\n      interactor │ <\n")
        .says("> 30");
}

#[test]
fn an_input_is_run_once_and_needs_no_case() {
    let folder = Folder::new();
    folder
        .script("sum", &format!("{SUM_SH}; echo noted >&2"))
        .script("crash", "exit 3")
        .script("zero", "echo 0")
        .write("typed", "40 2");
    let piped = std::fs::File::open(folder.path("typed")).unwrap();
    Outcome::of(folder.command("run sum --input -").stdin(piped))
        .exits(0)
        .says("UNCHECKED")
        .says("│ 42")
        .says("│ noted");
    folder.case("1", "1 2\n", "4\n").judge("run sum --input typed").exits(0).says("│ 42").omits("AC");
    folder.judge("run crash --input typed").exits(1).says("exit code 3");
    folder.judge("run zero --input typed --against sum").exits(1).says("expected \"42\"");
    folder.judge("run sum --input gone").exits(2).says("gone");
}

#[test]
fn failed_runs_the_last_failures_until_there_are_none() {
    let folder = Folder::with_sum_cases();
    folder.case("3", "2 3\n", "5\n").script("sum", "echo 3").script("other", SUM_SH).judge("run sum").exits(1);
    folder.judge("run other").exits(0);
    folder.judge("run sum -t 1").exits(0);
    assert_eq!(names(folder.script("sum", "echo 5").json("run sum --failed").exits(1)), "2 3");
    assert_eq!(
        names(folder.script("sum", SUM_SH).json("run sum --failed").exits(0).says("only 1 of the 3 cases")),
        "2"
    );
    assert_eq!(names(folder.json("run sum --failed").says("no failure")), "1 2 3");
}

#[test]
fn the_failed_test_of_an_input_is_shown_only_if_that_is_certain() {
    let failed_test = |input: &str, answer: &str, body: &str| {
        let folder = Folder::new();
        folder.case("1", input, answer).script("sol", &format!("read t; s=0; for i in $(seq $t); do {body}; done"));
        let test = &folder.json("run sol").exits(1).case()["detail"]["failed_test"];
        format!("{} {} {}", test["number"], test["input"]["lines"], test["passes_alone"])
    };
    let (input, answer) = ("4\n1\n0\n2\n1 2\n3\n5 6 7\n1\n9\n", "0\n3\n18\n9\n");
    assert_eq!(failed_test(input, answer, "read n; read a b c; echo $((a + ${b:-0}))"), r#"3 ["3","5 6 7"] false"#);
    let keeps_state = "read n; read all; for a in $all; do s=$((s + a)); done; echo $s";
    assert_eq!(failed_test(input, answer, keeps_state), r#"3 ["3","5 6 7"] true"#);
    // The running sums of one list.
    assert_eq!(failed_test("4\n1\n2\n3\n4\n", "1\n3\n6\n11\n", "read a; s=$((s + a)); echo $s"), "null null null");
}

const CRASH: &str = "#include <cstdio>\nint t[5];\nint main() { int n; scanf(\"%d\", &n);\nif (n == 4) t[n * 100000000] = 1;\nprintf(\"%d\", n + t[0]); }\n";

#[test]
fn the_verdict_comes_before_the_sanitizers_build_and_the_crashing_line_after() {
    if !(have("g++") && have_sanitizers() && have_proc()) {
        return;
    }
    let folder = Folder::new();
    (1..=4).for_each(|number| _ = folder.case(&number.to_string(), format!("{number}\n"), "0\n"));
    folder
        .write("a.cpp", CRASH)
        .judge("run a.cpp --json saved.json")
        .exits(1)
        .says("hint: case 4, with sanitizers")
        .says("a.cpp:4");
    folder.judge("report saved.json").says("a.cpp:4");

    // This compiler never finishes the build with sanitizers.
    let sleep = unique_sleep_arg();
    folder.script("bin/cxx", &format!("case \"$*\" in *sanitize*) exec sleep {sleep};; esac; exec g++ \"$@\""));
    folder.write("judge.toml", "[languages.cpp]\ncompile = 'bin/cxx -o main {sources}'\n");
    let mut judge = folder.command("run a.cpp").stdout(Stdio::piped()).spawn().unwrap();
    assert!(BufReader::new(judge.stdout.take().unwrap()).lines().any(|line| line.unwrap().contains("4 failed")));
    eventually("the second build", || !processes_with(&sleep).is_empty());
    signal(judge.id() as i32, rustix::process::Signal::INT);
    judge.wait().unwrap();
}

#[test]
fn only_warnings_that_usually_mean_a_bug_are_shown() {
    if !have("g++") {
        return;
    }
    let folder = Folder::with_sum_cases();
    let source = "#include <cstdio>\nint half(int l, int r) { int unused; return l + r >> 1; }\nint sign(int n) { if (n & 1 == 0) return 1; }\n\
        int main() { int a, b; scanf(\"%d %d\", &a, &b); printf(\"%d\", a + b); }\n";
    // The second build comes from the cache.
    for _ in 0..2 {
        let outcome = folder.write("a.cpp", source).judge("run a.cpp --strict");
        outcome
            .exits(0)
            .says("compiler: a.cpp:3: control reaches end")
            .says("a.cpp:3: suggest parentheses around comparison")
            .omits("a.cpp:2");
    }
    folder
        .write("a.cpp", format!("{source}int f() {{ return g(); }}"))
        .judge("run a.cpp")
        .exits(1)
        .says("a.cpp:5")
        .omits("warning");
}

#[test]
fn an_exception_in_a_thread_is_named() {
    let java = "class A { public static void main(String[] a) { new Thread(null, () -> a[1].trim(), \"\", 1 << 26).start(); } }";
    for (tool, name, source, exception) in [
        (
            "python3",
            "a.py",
            "import threading\nthreading.Thread(target=lambda: [][1]).start()\n",
            "IndexError: list index",
        ),
        ("javac", "A.java", java, "java.lang.ArrayIndexOutOfBoundsException"),
    ] {
        if have(tool) {
            let outcome = Folder::with_sum_cases().write(name, source).judge(&format!("run {name} --time-limit 20"));
            outcome.exits(1).says(&format!("hint: a thread ended with {exception}"));
        }
    }
}

#[test]
fn a_driver_that_was_not_used_is_named() {
    if have("python3") && have("gcc") {
        let folder = Folder::with_sum_cases();
        folder.write("problem.toml", "").write("drivers/python/main.py", "print(3)\n");
        folder
            .write("a.py", "def add(a, b): pass\nprint('testing')\n")
            .judge("run a.py")
            .says("the driver in drivers/python was not used");
        folder.write("a.c", "int add(int a, int b) { return a + b; }").judge("run a.c").says("has no driver for C");
    }
}

#[test]
fn a_case_with_only_some_points_does_not_look_like_a_pass() {
    let folder = Folder::new();
    folder.script("echo", "cat").script(
        "score",
        r#"read points <"$2"; [ "$points" != "${points#[0-9]}" ] || exit 1; echo "points $points so so" >&2; exit 7"#,
    );
    (1..=11).for_each(|case| _ = folder.case(&case.to_string(), "1\n", "1\n"));
    let partial = folder.case("12", "0.25\n", "1\n").judge("run echo --checker score");
    partial.exits(1).says("PARTIAL 12  0.25/1 points").says("PARTIAL score 11.25/12").omits("AC");
    let open = folder.case("12", "40\n", "1\n").judge("run echo --checker score -t 12");
    open.exits(0).says("SCORED 12  40 points").omits("AC");
}

#[test]
fn only_the_colours_of_standard_error_reach_the_terminal() {
    let folder = Folder::with_sum_cases();
    folder.script(
        "loud",
        r"printf '\033[38;5;208morange\033[0m \033[2J\033]0;x\007\033[8mhidden\n' >&2; printf '\033[35mout'",
    );
    let coloured = Outcome::of(folder.command("run loud").env("CLICOLOR_FORCE", "1"));
    coloured.says("\x1b[38;5;208morange\x1b[0m").says(r"\x1b[2J\x1b]0;x\x07").says(r"\x1b[35mout").omits("\x1b[8m");
    folder.judge("run loud").says(r"│ orange \x1b[2J").omits("\x1b");
}

#[test]
fn a_timeout_is_blamed_on_debug_output_only_if_that_took_the_time() {
    let folder = Folder::new();
    folder
        .case("1", "\n", "\n")
        .script("loud", "exec yes debug >&2")
        .script("busy", "seq 100000 >&2; while :; do :; done");
    folder.judge("run loud --time-limit 0.3").exits(1).says("TLE").says("writing debug output");
    folder.judge("run busy --time-limit 0.3").exits(1).says("TLE").omits("debug output");
}
