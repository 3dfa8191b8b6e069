//! `judge export --format cms`.

use super::{export, listing, results, sum};
use crate::support::{Folder, SUM_SH, have};
use insta::assert_snapshot;

const GROUPS: &str = "[groups.small]\ncases = [\"secret/2\"]\npoints = 30\n\
    [groups.large]\ncases = [\"secret/1*\"]\npoints = 70\n";

/// It has a PDF, so that no browser is needed.
fn printed_sum(manifest: &str) -> Folder {
    let folder = sum(manifest);
    folder.write("sum/statement.pdf", "%PDF-1.4\n");
    folder
}

/// A solution that is off by one where the first number is this one.
fn failing_on(number: u32) -> String {
    format!("read a b; echo $((a + b + (a == {number})))")
}

#[test]
fn a_task_keeps_its_numbers_its_subtasks_and_its_own_keys() {
    let folder = Folder::with_package("task");
    folder.write("p/statement/statement.pdf", "%PDF-1.4\n").write("p/statement/hungarian.pdf", "%PDF-1.5\n");
    folder.judge("export -p p --format cms -o cms").exits(0).says("3 submissions judged as before");
    assert_snapshot!(listing(&folder, "cms"));
    folder.judge("export -p p --format cms -o cms").exits(0);
    folder.judge("export -p p --format cms -o cms.zip").exits(0);
}

#[test]
fn dependencies_and_sums_give_the_same_scores() {
    let scripts = [SUM_SH.to_owned(), failing_on(1), failing_on(20), failing_on(2)];
    for (more, expected) in [
        ("", ["AC 100", "WA 70", "WA 30", "WA 100"]),
        ("requires = [\"small\"]\n", ["AC 100", "WA 0", "WA 30", "WA 100"]),
        ("requires = [\"small\"]\nscore = \"sum\"\n", ["AC 100", "WA 0", "WA 65", "WA 100"]),
    ]
    .into_iter()
    .filter(|_| have("python3"))
    {
        let folder = printed_sum(&format!("{GROUPS}{more}"));
        folder.case("sum/data/secret/11", "30 3\n", "33\n");
        export(&folder, "cms").exits(0);
        let score_mode = if more.contains("sum") { "max" } else { "max_subtask" };
        assert!(folder.read("cms/task.yaml").contains(&format!("score_mode: \"{score_mode}\"\n")));
        for package in ["sum", "cms"] {
            assert_eq!(results(&folder, package, scripts.each_ref().map(String::as_str)), expected, "{more} {package}");
        }
    }
}

#[test]
fn any_checker_becomes_one_executable_with_its_points() {
    let in_shell =
        "cmp -s \"$2\" \"$3\" && exit 0\n[ $(cat \"$2\") -gt $(cat \"$3\") ] || exit 1\necho 'points 10' >&2\nexit 7\n";
    let in_cpp = "#include <fstream>\n#include <iostream>\nint main(int, char** files) { int wanted, got = 0;\n\
        std::ifstream(files[2]) >> wanted; std::ifstream(files[3]) >> got; std::cout << (got == wanted ? 1 : got > wanted ? 0.2 : 0); }";
    let equal_groups = GROUPS.replace("30", "50").replace("70", "50");
    for (tool, name, code, protocol) in [("bash", "check.sh", in_shell, "testlib"), ("g++", "check.cpp", in_cpp, "cms")]
    {
        if !have(tool) {
            continue;
        }
        let folder = printed_sum(&format!("checker = \"{name}\"\nprotocol = \"{protocol}\"\n{equal_groups}"));
        folder.write(&format!("sum/{name}"), code);
        export(&folder, "cms").exits(0);
        assert_eq!(folder.entries("cms/check"), "checker");
        assert_eq!(results(&folder, "cms", [SUM_SH, &failing_on(20), "echo 0"]), ["AC 100", "AC 60", "WA 0"], "{name}");
    }
    let folder = printed_sum(&format!("checker = \"check.sh\"\n{GROUPS}"));
    folder.write("sum/check.sh", in_shell);
    export(&folder, "cms").exits(1).says("where the cases are not all worth the same");
}

#[test]
fn an_interactive_problem_is_refused() {
    let folder = Folder::new();
    if have("python3") {
        folder.judge("new sum --interactor").exits(0);
        folder.write("sum/statement.pdf", "%PDF-1.4\n");
        export(&folder, "cms").exits(1).says("CMS 1.5 cannot express an interactor");
    }
}

#[test]
fn a_contest_has_a_folder_for_each_task() {
    let folder = printed_sum("compare = \"exact\"\n");
    folder.write("a-b/problem.toml", "").case("a-b/data/secret/1", "1\n", "1\n");
    folder.write("problems.yaml", "- id: sum\n- id: a-b\n").write("contest.yaml", "name: Day 1\n");
    if have("python3") {
        folder.judge("export --format cms -o out").exits(0);
        let expected = "name: \"day1\"\ndescription: \"Day 1\"\ntoken_mode: \"disabled\"\ntasks: [\"sum\", \"a-b\"]\n";
        assert_eq!(folder.read("out/contest.yaml").replace("\",\"", "\", \""), expected);
        assert_eq!(folder.entries("out"), "a-b contest.yaml problems.yaml sum");
    }
}

#[test]
#[ignore = "needs Chromium"]
fn a_markdown_statement_is_printed_the_same_each_time() {
    if have("chromium") && have("python3") {
        let folder = sum("");
        let printed = || {
            export(&folder, "cms").exits(0);
            std::fs::read(folder.path("cms/statement/statement.pdf")).unwrap()
        };
        let first = printed();
        assert!(first.starts_with(b"%PDF") && first == printed());
    }
}

#[test]
fn contestants_get_a_sample_as_the_statement_shows_it() {
    let folder = Folder::new();
    folder.write("sum/problem.yaml", "problem_format_version: 2025-09\nname: Sum\nlimits:\n  time_limit: 5\n");
    folder.write("sum/statement/problem.en.pdf", "%PDF-1.4\n").write("sum/submissions/accepted/sum.sh", SUM_SH);
    folder.case("sum/data/sample/1", "1 2\n", "3 secret\n").write("sum/data/sample/1.out", "3\n");
    folder.case("sum/data/secret/1", "2 2\n", "4 secret\n").write("sum/attachments/output0.txt", "a hint\n");
    let checker = "#!/bin/bash\nread wanted rest <\"$2\"; [ \"$(cat)\" = \"$wanted\" ] && exit 42\nexit 43\n";
    folder.write("sum/output_validator/check.sh", checker);
    export(&folder, "cms").exits(0);
    assert_eq!(folder.entries("cms/att"), "input1.txt output0.txt output1.txt");
    assert_eq!([folder.read("cms/att/output1.txt"), folder.read("cms/output/output0.txt")], ["3\n", "3 secret\n"]);
}

#[test]
fn a_case_whose_name_has_an_at_sign_is_a_case_of_its_own() {
    let folder = printed_sum("");
    folder.case("sum/data/secret/2@b", "77 1\n", "78\n");
    if have("python3") {
        export(&folder, "cms").exits(0);
        assert_eq!(results(&folder, "cms", [&failing_on(1), &failing_on(77)]), ["WA 0", "WA 0"]);
    }
}
