//! The cases that other tools have saved.

use super::folders::layout;
use crate::discovery::names;
use crate::support::*;
use serde_json::json;

fn cph(source: &str, answer: &str) -> serde_json::Value {
    let tests = json!([{"id": 1, "input": "1 2\r\n", "output": "3\n"}, {"id": 2, "input": "2 2", "output": answer}]);
    json!({"name": "A", "url": "", "memoryLimit": 256, "timeLimit": 1500, "srcPath": source, "tests": tests})
}

#[test]
fn cph_gives_each_source_its_cases_and_limits() {
    let folder = layout("a.sh a_brute.sh b.sh c.sh");
    folder
        .write(".cph/.a.sh_01.prob", cph("a.sh", "4").to_string())
        .write(".cph/.b.sh_02.prob", cph("b.sh", "").to_string());
    folder.judge("run a.sh").exits(0).says("1.5 s, 256 MiB").says("2 passed").says("left out those saved for b.sh");
    folder.judge("run a_brute.sh --time-limit 9").exits(0).says("9 s, 256 MiB");
    folder.json("run b.sh").exits(2).verdicts("AC UNCHECKED");
    folder.judge("run c.sh").exits(2).says("no cases");
    assert_eq!(names(&folder.json("run a.sh --all")), "a/1 a/2 b/1 b/2");

    folder
        .write(".cph/.a.sh_03.prob", cph("/elsewhere/a.sh", "5").to_string())
        .write(".cph/.b.sh_02.prob", "{\n\"tests\": 7");
    folder.json("run a.sh").verdicts("AC AC");
    folder.judge("run b.sh").exits(2).says(".b.sh_02.prob:2: is not a problem of CPH");
}

#[test]
fn other_cases_do_not_hide_the_saved_ones() {
    let folder = layout("sol.sh a2.sh a_fixed.sh a_1");
    folder.write(".cph/.a.cpp_01.prob", cph("a.cpp", "5").to_string()).write("testcases/config.yml", "type: default\n");
    for program in ["sol.sh", "a2.sh", "a_fixed.sh"] {
        folder.judge(&format!("run {program}")).exits(1).says("2 passed, 1 failed");
    }
    folder.write(".cph/.a.cpp_01.prob", "").judge("run a2.sh -t a_1").exits(0);
}

#[test]
fn saved_cases_serve_a_search() {
    let folder = layout("a.sh");
    folder.write(".cph/.a.sh_01.prob", cph("a.sh", "4").to_string());
    folder.write("a_bad.sh", "read a b; echo $((a == 1 ? a + b : 0))");
    folder.judge("stress a_bad.sh --against a.sh --duration 100s").exits(1);
}

#[test]
fn an_interactive_problems_dialogue_is_no_check() {
    let (folder, mut problem) = (layout("a.sh"), cph("a.sh", "4"));
    problem["interactive"] = true.into();
    folder.write(".cph/.a.sh_01.prob", problem.to_string());
    folder.json("run a.sh").exits(2).verdicts("UNCHECKED UNCHECKED").says("no-interactor");
}

#[test]
fn competitest_saves_pairs_of_files_or_one_file() {
    let folder = layout("a.sh b.sh c.sh d.sh");
    folder.write("a_input0.txt", "1 2\n").write("a_output0.txt", "3\n").write("a_input1.txt", "1 2\n");
    let case = b"\x82\xa5input\xa41 2\n\xa6output\xa13";
    folder.write("b.testcases", [b"\x81\x00", &case[..]].concat()).write("c.testcases", [b"\x91", &case[..]].concat());
    folder.json("run a.sh").verdicts("AC UNCHECKED");
    assert_eq!(names(folder.json("run b.sh").exits(0)), "b/0");
    assert_eq!(names(folder.json("run c.sh").exits(0)), "c/1");
    folder.write("d.testcases", "1 2\n").judge("run d.sh").exits(2).says("d.testcases: is not a file of CompetiTest");
}

#[test]
fn cargo_compete_gives_a_binary_its_cases_limit_and_comparison() {
    if !have("cargo") {
        return;
    }
    let folder = Folder::new();
    let bin = |name| format!("[[bin]]\nname = 'abc-{name}'\npath = 'src/bin/{name}.rs'\n");
    folder.write("Cargo.toml", format!("[package]\nname = 'abc'\nedition = '2021'\n{}{}", bin("a"), bin("b")));
    folder.write("src/lib.rs", "pub fn next(n: u8) -> u8 { std::hint::black_box(n) + 1 }");
    folder.write("src/bin/a.rs", "fn main() { println!(\"{}.001\", abc::next(2)) }");
    folder.write("src/bin/b.rs", "fn main() { println!(\"{}\", abc::next(255)) }");
    let suite = |rule, answer| {
        format!(
            "---\ntype: Batch\ntimelimit: 2s 500ms\nmatch: {rule}\n\ncases:\n  - name: sample1\n    in: |\n      1 2\n    out: |\n      {answer}\n"
        )
    };
    folder
        .write("testcases/a.yml", suite("{Float: {absolute_error: 1e-2}}", 3))
        .write("testcases/b.yml", suite("Lines", 0));
    folder.judge("run src/bin/a.rs").exits(0).says("2.5 s").says("a/sample1").omits("b/sample1");
    Outcome::of(folder.command("run a.rs").current_dir(folder.path("src/bin"))).exits(0);
    folder.judge("run --bin b").exits(0);
    folder.judge("run . --bin abc-b --debug").exits(1).says("attempt to add with overflow");
    folder.judge("run . --all").exits(2).says("--bin").says("abc-a, abc-b");
}

#[test]
fn more_names_are_paired() {
    for (input, answer) in [
        ("a.inp", "a.out"),
        ("a.in1", "a.out1"),
        ("a_in1.txt", "a_ans1.txt"),
        ("sample_input_1.txt", "sample_output_1.txt"),
    ] {
        layout("a.sh").write(input, "1 2\n").write(answer, "4\n").json("run a.sh").verdicts("WA");
    }
    layout("a.sh 1").write("check_in_2024.txt", "notes\n").judge("run a.sh").exits(0);
}

#[test]
fn the_checker_that_cph_names_is_run_or_the_run_fails() {
    let (folder, mut problem) = (layout("a.sh"), cph("/moved/a.sh", "5"));
    problem["customCheckerPath"] = "/moved/check.sh".into();
    folder.write(".cph/.a.sh_01.prob", problem.to_string());
    folder.judge("run a.sh").exits(2).says("names the checker /moved/check.sh, which does not exist");
    folder.json("run a.sh --compare tokens").verdicts("AC WA");
    folder.write("check.sh", r#"[ $# = 2 ] && [ "$(cat "$2")" = 4 ]"#).json("run a.sh").verdicts("WA AC");
    folder
        .write("testlib.sh", r#"[ $# = 3 ] && cmp -s "$2" "$3""#)
        .json("run a.sh --checker testlib.sh")
        .verdicts("AC WA");
}

#[test]
fn an_output_that_is_uploaded_is_printed() {
    let (folder, mut problem) = (layout("a.sh"), cph("a.sh", "4"));
    problem["input"] = json!({"type": "regex", "pattern": "a.*input[.]txt"});
    problem["output"] = json!({"type": "file", "fileName": "a_output.txt"});
    folder.write(".cph/.a.sh_01.prob", problem.to_string()).json("run a.sh").verdicts("AC AC");
    problem["input"] = json!({"type": "socket"});
    folder.write(".cph/.a.sh_01.prob", problem.to_string()).judge("run a.sh").exits(2).says("not a known type");
}

/// A program that prints its input, with a suite of cargo-compete that has these lines.
fn echo_with_suite(lines: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.sh", "exec cat").write("testcases/a.yml", format!("type: Batch\n{lines}\n"));
    folder
}

#[test]
fn each_case_of_cargo_compete_has_its_own_comparison() {
    let suite = r#"match: Lines
cases:
  - {in: "1\n", out: "1"}
  - {in: "1 \n", out: "1\n"}
  - {in: "1\n2\n", out: "1 2\n", match: SplitWhitespace}
  - {in: "1.0  2\n", out: "1 2\n", match: {Float: {}}}
  - {in: "1\n2\n", out: "1 2\n", match: {Float: {absolute_error: 0.1}}}
  - {in: "1\n"}"#;
    let folder = echo_with_suite(suite);
    folder.json("run a.sh").verdicts("AC WA AC AC WA UNCHECKED");
    folder.json("run a.sh --compare tokens").verdicts("AC AC AC AC AC UNCHECKED");
    let folder = echo_with_suite("match: {Float: {absolute_error: 0.1}}\ncases: []");
    folder.case("a_1", "1.1\n", "1\n").json("run a.sh").verdicts("AC");
}

#[test]
fn a_time_limit_for_one_case_is_used_or_refused() {
    let cases = "timelimit: 2s\nmatch: Lines\ncases:\n  - {in: a, out: a, timelimit: 7s}";
    echo_with_suite(cases).judge("run a.sh").exits(0).says("7 s");
    let folder = echo_with_suite(&format!("{cases}\n  - {{in: b, out: b}}"));
    folder.judge("run a.sh").exits(2).says("a.yml:5: this `timelimit` is for only some cases");
    folder.judge("run a.sh -t a/2").exits(0);
    folder.judge("run a.sh --time-limit 7").exits(0);
}

#[test]
fn the_checker_command_of_cargo_compete_is_run_or_the_run_fails() {
    let with_command = |command: &str| {
        let cases = "cases: [{in: a, out: b}, {in: c, out: c}]";
        let folder = echo_with_suite(&format!("match:\n  Checker:\n    cmd: '{command}'\n    shell: Bash\n{cases}"));
        folder.write("differs.sh", r#"! cmp -s "$2" "$3""#);
        folder
    };
    with_command(r#"grep -q a "$ACTUAL_OUTPUT""#).json("run a.sh").verdicts("AC WA");
    with_command(r#"bash differs.sh "$INPUT" "$ACTUAL_OUTPUT" "$EXPECTED_OUTPUT""#).json("run a.sh").verdicts("AC WA");
    with_command("bash differs.sh < $INPUT").judge("run a.sh").exits(2).says("a.yml:4").says("not find `differs.sh`");
}

#[test]
fn cargo_compete_extends_a_suite_with_files() {
    let entry = |path, globs| format!("  - {{type: Text, path: {path}, {globs}}}\n");
    let own = entry("./a", "in: /in/*.txt, out: /out/*.txt");
    let suite = format!("match: Lines\ncases: [{{in: a, out: a}}]\nextend:\n{own}");
    let folder = echo_with_suite(&suite);
    folder.json("run a.sh").verdicts("AC");
    folder.write("testcases/a/in/1.txt", "1\n").write("testcases/a/out/1.txt", "2\n");
    assert_eq!(names(folder.json("run a.sh").verdicts("WA AC")), "testcases/a/1 a/1");

    let folder = echo_with_suite(&(suite + &entry("../.more", "in: '*.q', out: '*.r'")));
    folder.judge("run a.sh").exits(2).says("a.yml:6").says("which is not a folder");
    folder.write(".more/deep/x.q", "1\n").write(".more/x.r", "2\n").json("run a.sh").verdicts("AC WA");
}

#[test]
#[cfg(target_os = "linux")]
fn the_system_cases_of_cargo_compete_come_from_its_cache() {
    let folder = echo_with_suite("match: Lines\ncases: [{in: a, out: a}]\nextend: [{type: SystemTestCases}]");
    let metadata = "[package.metadata.cargo-compete.bin]\nabc-a = { alias = 'a', problem = 'https://x.test/abc/a' }\n";
    let run = |args| Outcome::of(folder.command(args).env("XDG_CACHE_HOME", folder.path(".cache")));
    folder.write("Cargo.toml", metadata);
    run("run a.sh").exits(2).says("a.yml:4").says("system test cases, which are not downloaded");
    run("run a.sh -t a/1").exits(0);
    let cache = ".cache/cargo-compete/system-test-cases/x.test/abc/a";
    folder.write(&format!("{cache}/in/big.txt"), "1\n").write(&format!("{cache}/out/big.txt"), "2\n");
    run("run a.sh --json -").verdicts("AC WA");
}

#[test]
fn the_options_of_competitest_are_used_or_refused() {
    let folder = Folder::new();
    folder.write("a.sh", "exec cat").write("a_input0.txt", "1 \n").write("a_output0.txt", "1\n");
    folder.write("a_output1.txt", "2\n").json("run a.sh").verdicts("AC WA");
    std::fs::remove_file(folder.path("a_output1.txt")).unwrap();
    let with_options = |options: &str| folder.write(".competitest.lua", format!("return {{\n{options}\n}}\n"));
    with_options("-- output_compare_method = 'exact',\nmaximum_time = 2500").judge("run a.sh").exits(0).says("2.5 s");
    with_options("output_compare_method = 'exact',").json("run a.sh").verdicts("WA");
    with_options("output_compare_method = function(a, b) return false end");
    folder.judge("run a.sh").exits(2).says(".competitest.lua:2: `output_compare_method` is Lua code");
    folder.judge("run a.sh --compare tokens").exits(0);
    with_options("testcases_directory = '.tests', testcases_input_file_format = '$(FNOEXT).q$(TCNUM)'");
    folder.write(".tests/a.q0", "1\n").write(".tests/a_output0.txt", "2\n").json("run a.sh").verdicts("AC WA");
}
