//! Several generators, constants, shared headers, and limits by language.

use super::case;
use crate::support::{Folder, SUM_SH, have};

fn problem(rest: &str) -> Folder {
    let folder = Folder::new();
    folder.write("sum.sh", SUM_SH).write("twice.sh", "echo $1 $1").write("seeded.sh", "echo $1 $(($2 % 50))");
    folder.write("problem.toml", format!("data = 'data'\nreference = 'sum.sh'\n{rest}"));
    folder
}

#[test]
fn each_case_may_have_its_own_generator() {
    let cases = "[generated]\na = { generator = 'twice.sh', args = '7', seed = 1 }\nb = { args = '8', seeds = [2] }";
    let folder = problem(&format!("generator = 'seeded.sh'\n{cases}"));
    folder.judge("gen").exits(0);
    assert_eq!([case(&folder, "a"), case(&folder, "b-2")], ["7 7\n14\n", "8 2\n10\n"]);
    problem(cases).judge("gen").exits(2).says("problem.toml:5").says("need a `generator`");
    problem(&cases.replace("twice", "twic")).judge("gen").exits(2).says("problem.toml:4").says("twic.sh");
}

#[test]
fn each_stress_line_may_have_its_own_generator() {
    let folder = problem("generator = 'seeded.sh'\nstress = ['1', { generator = 'twice.sh', args = '77' }]");
    folder.script("wrong", "read a b; echo $((a == 77 ? 0 : a + b))");
    let report = folder.json("stress wrong --seed 1").exits(1).report();
    assert!(report["stress"][0]["counterexample"]["generated_by"].as_str().unwrap().starts_with("twice.sh 77 "));
}

#[test]
fn a_constant_reaches_the_spec_the_statement_the_arguments_and_the_programs() {
    let keys = "validator = 'v.sh'\n[constants]\nmost = 40\n[generated]\n";
    let cases = "a = { generator = 'twice.sh', args = '{{most}}', seed = 1 }\nb = { where = 'a == 1; b == most - 39', seed = 1 }";
    let folder = problem(&format!("{keys}{cases}"));
    folder.write("input.spec", "a b\nwhere\n    1 <= a <= most\n    1 <= b <= most\n");
    folder.write("v.sh", "read a b; [ $a -le {{most}} ]").write("statement.md", "$1 \\le a \\le {{most}}$\n");
    folder.judge("gen").exits(0);
    assert_eq!([case(&folder, "a"), case(&folder, "b")], ["40 40\n80\n", "1 1\n2\n"]);
    folder.judge("verify").exits(0).says("a <= most  reached").omits("statement-mismatch");
    folder.write("input.spec", "a b\nwhere\n    1 <= a <= 41\n    1 <= b <= most\n");
    folder.judge("verify").exits(0).says("warning[statement-mismatch]");
    let misspelt = problem(&format!("{keys}{}", cases.replace("{{most}}", "{{mots}}")));
    misspelt.write("v.sh", "").judge("gen").exits(2).says("problem.toml:7").says("did you mean `most`");
}

#[test]
fn the_problems_of_a_workspace_share_its_headers() {
    if !have("gcc") {
        return;
    }
    let folder = Folder::new();
    let manifest = "data = 'data'\nreference = 'sum.sh'\n[generated]\na = { generator = 'gen.c', seed = 1 }";
    folder.write("problems/p/problem.toml", manifest).write("problems/p/sum.sh", SUM_SH);
    folder.write("problems/p/gen.c", "#include <stdio.h>\n#include \"shared.h\"\nint main(void) { puts(LINE); }");
    for (line, answer) in [("1 2", "3\n"), ("4 5", "9\n")] {
        folder.write("include/shared.h", format!("#define LINE \"{line}\"\n")).judge("gen -p p").exits(0);
        assert_eq!(folder.read("problems/p/data/a.ans"), answer);
    }
}

#[test]
fn a_language_may_have_limits_of_its_own() {
    if !have("python3") {
        return;
    }
    let limits = "time_limit = '200ms'\n[limits.python]\ntime_limit = '100x'\nmemory_limit = '+1G'\n";
    let folder = problem(limits);
    folder.case("data/1", "1 2\n", "3\n").write("submissions/time_limit_exceeded/loop.sh", "while :; do :; done");
    folder.write("submissions/accepted/slow.py", "import time\nwhile time.process_time() < 0.5: pass\nprint(3)\n");
    let limits_of = |command: &str| {
        let runs = folder.json(command).report()["runs"].clone();
        let show =
            |it: &serde_json::Value| format!("{} {} {}", it["verdict"], it["time_limit_ms"], it["memory_limit_kib"]);
        Vec::from_iter(runs.as_array().unwrap().iter().map(show)).join(", ").replace('"', "")
    };
    let (python, other) = ("AC 20000.0 2097152", "TLE 200.0 1048576");
    assert_eq!(
        limits_of("run submissions/accepted/slow.py submissions/time_limit_exceeded/loop.sh"),
        [python, other].join(", ")
    );
    assert!(limits_of("verify").ends_with(&[python, other].join(", ")));
    folder.judge("verify").says("Python: 20 s, 2048 MiB").omits("slow.py: takes");
    folder.judge("list").says("python: 100x of time, 1x + 1024 MiB of memory");
    folder
        .write("problem.toml", limits.replace("python", "pyhton"))
        .judge("run sum.sh")
        .exits(2)
        .says("problem.toml:2")
        .says("`python`");
    folder.write("problem.toml", limits.replace("100x", "x2")).judge("list").exits(2).says("problem.toml:3");
}
