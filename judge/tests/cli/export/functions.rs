//! A problem that asks for a function is exported so that a contestant's function is judged, or it is refused.

use super::export;
use crate::support::{Folder, have};

const FUNCTION: &str = "#include <vector>\nlong long count_pairs(std::vector<int> all) {\n\
    long long pairs = 0;\nfor (int& a : all) for (int& b : all) pairs += &a < &b && a == b;\nreturn pairs;\n}\n";

/// The problem of `judge new --grader`, with a PDF so that no browser is needed.
fn with_grader(options: &str) -> Folder {
    let folder = Folder::new();
    folder.judge(&format!("new sum --grader {options}")).exits(0);
    folder.write("sum/statement.pdf", "%PDF-1.4\n").write("contestant.cpp", FUNCTION);
    folder
}

#[test]
fn a_mandatory_driver_goes_to_the_targets_that_can_add_it() {
    if !have("g++") || !have("python3") {
        return;
    }
    let folder = with_grader("--lang cpp");
    export(&folder, "domjudge").exits(1).says("cannot express code that is added to every submission");
    export(&folder, "kattis").exits(0).says("has a driver for python that Kattis 2025-09 cannot use");
    assert!(folder.read("kattis/problem.yaml").contains("languages: [\"cpp\"]"));
    export(&folder, "cms").exits(0).says("has a driver for python, which is exported untested");
    for package in ["sum", "kattis", "cms"] {
        folder.judge(&format!("run contestant.cpp -p {package}")).exits(0);
    }
    // The real grader may hold secrets.
    assert_eq!(folder.entries("cms/att"), "input0.txt output0.txt pairs.cpp pairs.py");
}

#[test]
fn a_grader_of_cms_finds_no_source_to_open() {
    if !have("python3") {
        return;
    }
    let folder = with_grader("--subtasks");
    export(&folder, "cms").exits(0).says("3 submissions judged as before");
    let by_path = "import os, runpy\nnames = runpy.run_path(os.path.dirname(__file__) + '/{{solution}}')\n\
        input()\nprint(names['count_pairs'](input().split()))\n";
    folder.write("sum/drivers/python/grader.py", by_path).judge("verify -p sum").exits(0);
    export(&folder, "cms").exits(1).says("RTE in the package");
}

#[test]
fn an_optional_driver_is_refused_if_whole_programs_are_not_asked_for() {
    if !have("python3") {
        return;
    }
    let folder = with_grader("");
    folder.write("sum/problem.toml", folder.read("sum/problem.toml").replace("\"mandatory\"", "\"optional\""));
    folder.write("sum/drivers/python/main.py", folder.read("sum/drivers/python/grader.py"));
    std::fs::remove_file(folder.path("sum/drivers/python/grader.py")).unwrap();
    export(&folder, "domjudge").exits(1).says("every accepted solution is a function");
    let whole = "input()\nall = input().split()\nprint(sum(all[:at].count(it) for at, it in enumerate(all)))\n";
    folder.write("sum/submissions/accepted/whole.py", whole);
    export(&folder, "domjudge").exits(0).says("contestants must send whole programs");
    folder.write("sum/statement.md", "Implement the function `count_pairs`.\n");
    export(&folder, "domjudge").exits(1).says("the statement asks for a function");
}

#[test]
fn a_grader_gets_the_name_that_cms_gives_a_solution() {
    if !have("python3") {
        return;
    }
    let folder = with_grader("");
    let driver = folder.read("sum/drivers/python/grader.py");
    folder.write("sum/drivers/python/grader.py", format!("# {{{{no_constant}}}} {{{{solution}}}}\n{driver}"));
    export(&folder, "cms").exits(0);
    assert!(folder.read("cms/sol/grader.py").starts_with("# {{no_constant}} sum.py\n"));
}

#[test]
fn a_grader_that_includes_the_solution_would_define_it_twice_on_cms() {
    if !have("g++") || !have("python3") {
        return;
    }
    let folder = with_grader("--lang cpp");
    let driver = folder.read("sum/drivers/cpp/grader.cpp");
    folder.write("sum/drivers/cpp/grader.cpp", format!("#include \"{{{{solution}}}}\"\n{driver}"));
    folder.judge("run contestant.cpp -p sum").exits(0);
    export(&folder, "cms").exits(1).says("CE in the package").says("multiple definition").omits("hint:");
}
