//! A package is judged as its target would judge it.

use super::{export, results, sum};
use crate::support::{Folder, have};

const GROUPS: &str = "[groups.free]\ncases = [\"secret/2\"]\n[groups.paid]\ncases = [\"secret/10\"]\npoints = 100\n";

#[test]
fn what_only_a_later_domjudge_can_judge_needs_its_version() {
    let with_flags = Folder::new();
    with_flags.write("sum/problem.yaml", "").write("sum/.timelimit", "5").case("sum/data/sample/1", "1\n", "1\n");
    with_flags.case("sum/data/secret/1", "1\n", "1\n");
    with_flags.write("sum/data/secret/testdata.yaml", "output_validator_flags: float_tolerance 1e-3\n");
    let with_passes = sum("checker = \"check.sh\"\nprotocol = \"kattis\"\npasses = 2\n");
    with_passes.write("sum/check.sh", "cmp -s - \"$2\" && exit 42\nexit 43\n");
    for (folder, version) in [(sum(GROUPS), "domjudge-10"), (with_flags, "domjudge-10"), (with_passes, "domjudge-9")] {
        export(&folder, "domjudge").exits(1).says("DOMjudge 8.3 or 9.0 cannot express").says(version);
        export(&folder, version).exits(0).says("written for");
    }
}

#[test]
fn a_solution_that_writes_a_file_fails_unless_the_package_allows_that() {
    const SPILL: &str = "cat >scratch && read a b <scratch && echo $((a + b))";
    let folder = sum("");
    folder.write("sum/submissions/accepted/spill.sh", SPILL);
    std::fs::remove_file(folder.path("sum/statement.md")).unwrap();
    for format in ["domjudge", "kattis", "cms"] {
        export(&folder, format).exits(1).says("spill.sh: gets AC on sample/1, and RTE in the package");
    }
    let folder = Folder::new();
    folder.write(
        "sum/problem.yaml",
        "problem_format_version: 2025-09\nallow_file_writing: true\nlimits: {time_limit: 5}\n",
    );
    folder.case("sum/data/secret/1", "1 2\n", "3\n").write("sum/submissions/accepted/spill.sh", SPILL);
    export(&folder, "kattis").exits(0).says("1 submission judged as before");
}

#[test]
fn a_solution_gets_the_stack_and_the_edition_of_the_target() {
    let deep = "const [a, b] = require('fs').readFileSync(0, 'utf8').split(' ').map(Number);\n\
        const down = (n) => (n ? down(n - 1) + 0 : a + b);\nconsole.log(down(100000));\n";
    // In the edition of 2015, `into_iter` on an array gives references.
    let by_value = "fn main() { let line = std::io::stdin().lines().next().unwrap().unwrap();\n\
        let words: Vec<i32> = line.split(' ').map(|word| word.parse().unwrap()).collect();\n\
        println!(\"{}\", [words[0], words[1]].into_iter().collect::<Vec<i32>>().iter().sum::<i32>()); }\n";
    for (tool, name, code, verdict) in [("node", "deep.js", deep, "RTE"), ("rustc", "new.rs", by_value, "CE")] {
        if have(tool) {
            let folder = sum("");
            folder.write(&format!("sum/submissions/accepted/{name}"), code);
            export(&folder, "domjudge").exits(1).says(name).says(&format!("and {verdict}"));
        }
    }
}

#[test]
fn a_memory_limit_that_leaves_java_no_heap_is_a_warning() {
    export(&sum("memory_limit = \"128M\"\n"), "domjudge").exits(0).says("leaves Java no heap");
    export(&sum("memory_limit = \"256M\"\n"), "domjudge").exits(0).omits("Java");
}

#[test]
fn a_checker_must_build_with_the_tools_of_domjudge() {
    let folder = sum("checker = \"check\"\nprotocol = \"kattis\"\n");
    folder.script("sum/check/run", "cmp -s - \"$2\" && exit 42\nexit 43").script("sum/check/build", "rustc --version");
    export(&folder, "kattis").exits(0);
    export(&folder, "domjudge").exits(1).says("rustc is not installed where this is built");
}

#[test]
fn a_checker_must_survive_the_output_of_a_crashed_program_on_domjudge() {
    let checker = |fragile: &str| format!("[ \"$(cat \"$2\")\" = '{fragile}' ] && exit 3\ncmp -s \"$2\" \"$3\"\n");
    let folder = sum("checker = \"check.sh\"\n");
    folder.write("sum/check.sh", checker(""));
    export(&folder, "kattis").exits(0);
    export(&folder, "domjudge").exits(1).says("has a checker that fails on an empty output");
    folder
        .write("sum/check.sh", checker("debug"))
        .write("sum/submissions/run_time_error/crash.sh", "echo debug; exit 1");
    export(&folder, "domjudge").exits(1).says("crash.sh: gets RTE on sample/1, and JE in the package");
}

#[test]
fn a_lone_script_gets_a_run_script() {
    let folder = sum("checker = \"check\"\nprotocol = \"kattis\"\n");
    folder.script("sum/check", "cmp -s - \"$2\" && exit 42\nexit 43");
    export(&folder, "kattis").exits(0);
    assert_eq!(folder.entries("kattis/output_validator"), "build check run");
}

#[test]
fn the_checker_writes_no_score_in_a_pass_fail_group() {
    let folder = sum(&format!("checker = \"check.sh\"\nprotocol = \"cms\"\n{GROUPS}"));
    folder.write("sum/check.sh", "cmp -s \"$2\" \"$3\" && echo 1.0 || echo 0.0\n");
    export(&folder, "kattis").exits(0);
    let script = "./build && mkdir free paid && echo 3 >answer && ./run answer answer free worth=0 <answer; \
        ./run answer answer paid <answer; ls free/score* paid/score*";
    let listed = std::process::Command::new("sh")
        .args(["-c", script])
        .current_dir(folder.path("kattis/output_validator"))
        .output();
    assert_eq!(listed.unwrap().stdout, b"paid/score_multiplier.txt\n");
    for (group, is_free) in [("sample", true), ("secret/free", true), ("secret/paid", false)] {
        assert_eq!(
            folder.read(&format!("kattis/data/{group}/test_group.yaml")).contains("worth=0"),
            is_free,
            "{group}"
        );
    }
}

#[test]
fn an_attachment_gets_a_name_that_the_target_keeps() {
    let folder = sum("");
    folder.write("sum/attachments/my tools/testing tool.tar.gz", "1").write("sum/attachments/empty.txt", "");
    export(&folder, "kattis").exits(0).says("is attached as `testing_tool.tar.gz`");
    assert_eq!(folder.entries("kattis/attachments/my_tools"), "testing_tool.tar.gz");
    export(&folder, "domjudge").exits(0).says("an empty attachment");
    assert_eq!(folder.entries("domjudge/attachments"), "testing_tool.tar.gz");
}

/// Each output is judged in the source too, so the exported checker is held against our own comparison.
#[test]
fn a_comparison_that_the_target_lacks_becomes_a_checker() {
    const OUTPUTS: [&str; 9] = [
        r"Yes 0.5\n7\n",
        r"Yes 0.5 \r\n7\n\n",
        r"Yes  0.5\n7",
        r"Yes 0.5 7\n",
        r"YES 0.5\n7\n",
        r"Yes 0.6\n7.0\n",
        r"Yes 0.6000001\n7\n",
        r"Yes nan\n7\n",
        r"Yes 0.5\n",
    ];
    for (manifest, format) in [
        ("compare = \"lines\"", "domjudge"),
        ("compare = \"lines\"\nignore_case = true\nrel_tolerance = 0.2", "kattis"),
        ("", "cms"),
        ("abs_tolerance = 0.1", "cms"),
        ("compare = \"exact\"", "cms"),
    ]
    .into_iter()
    .filter(|_| have("python3"))
    {
        let folder = Folder::new();
        folder.write("sum/problem.toml", manifest).case("sum/data/secret/1", "1\n", "Yes 0.5\n7\n");
        folder.write("sum/submissions/accepted/a.sh", "printf 'Yes 0.5\\n7\\n'");
        export(&folder, format).exits(0);
        let scripts = OUTPUTS.map(|output| format!("printf '{output}'"));
        let verdicts =
            |package| results(&folder, package, scripts.each_ref().map(String::as_str)).map(|it| it[..2].to_owned());
        assert_eq!(verdicts(format), verdicts("sum"), "{manifest} for {format}");
    }
}
