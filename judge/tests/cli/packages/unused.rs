//! Every file of a package is used, is harmless, or gives a finding.

use super::polygon::polygon;
use super::{CURRENT, complete, findings, native};
use crate::support::{Folder, SUM_SH, have_file_names_that_are_not_utf8};
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

const LFS: &str = "version https://git-lfs.github.com/spec/v1\noid sha256:01\nsize 9\n";

#[track_caller]
fn assert_named(folder: impl Fn() -> Folder, rows: &[(&str, &str)]) {
    for (file, expected) in rows {
        assert_eq!(findings(folder().write(&format!("p/{file}"), "x: 1\n")), [*expected], "{file}");
    }
}

#[test]
fn a_file_that_a_kattis_package_does_not_use_is_named() {
    assert_named(
        || complete(""),
        &[
            ("data/secret/testdata.yml", "warning unused-file p/data/secret/testdata.yml"),
            ("data/secret/TestData.yaml", "warning unused-file p/data/secret/TestData.yaml"),
            ("data/secret/2.IN", "warning unused-file p/data/secret/2.IN"),
            ("data/secret/2.in.txt", "warning unused-file p/data/secret/2.in.txt"),
            ("data/secret/2.yaml", "warning unused-file p/data/secret/2.yaml"),
            ("data/secret/more.zip", "warning unused-file p/data/secret/more.zip"),
            ("data/secret/.2.in", "note unused-file p/data/secret/.2.in"),
            ("data/Secret/g/2.in", "warning unused-file p/data/Secret"),
            ("secret/2.in", "warning unused-file p/secret"),
            (".time_limit", "warning unused-file p/.time_limit"),
            ("problem.xml", "warning unused-file p/problem.xml"),
            ("Submissions/accepted/a.py", "warning unused-file p/Submissions"),
            ("submissions/submissions.yml", "warning unused-file p/submissions/submissions.yml"),
            ("input-validators/v.py", "warning unused-file p/input-validators"),
            ("graders/g.py", "warning unused-file p/graders"),
            ("include/lib.py", "warning unused-file p/include/lib.py"),
            ("include/Python3/lib.py", "warning unused-file p/include/Python3"),
            ("checker.cpp", "warning unused-checker p/checker.cpp"),
            ("wrong_answer/a.py", "note unused-file p/wrong_answer"),
            ("judge.toml", "note unused-file p/judge.toml"),
            ("weights.bin", "note unused-file p/weights.bin"),
        ],
    );
}

#[test]
fn a_file_that_another_format_does_not_use_is_named() {
    assert_named(
        || native(""),
        &[
            ("problem.yaml", "warning unused-file p/problem.yaml"),
            ("submission/accepted/a.py", "warning unused-file p/submission"),
            ("data/secret/2.in.gz", "warning unused-file p/data/secret/2.in.gz"),
            ("answer_validators/v.py", "warning unused-file p/answer_validators"),
            ("check.py", "warning unused-checker p/check.py"),
            ("validator.py", "note unused-file p/validator.py"),
        ],
    );
    assert_named(
        || polygon(str::to_owned),
        &[
            ("tests/05", "warning unused-file p/tests/05"),
            ("solutions/new.cpp", "warning unused-file p/solutions/new.cpp"),
        ],
    );
    let plain = || {
        let folder = Folder::new();
        folder.case("p/1", "2 2\n", "4\n").script("sum", SUM_SH);
        folder
    };
    assert_named(
        plain,
        &[
            ("task.toml", "warning unsupported-feature p/task.toml"),
            ("problem.json", "warning unsupported-feature p/problem.json"),
            ("Problem.toml", "warning unused-file p/Problem.toml"),
        ],
    );
    assert_eq!(findings(plain().case("p/target/1", "1 1\n", "0\n")), ["note unused-file p/target"]);
}

#[test]
fn a_file_that_another_one_hides_is_named() {
    let folder = complete(CURRENT);
    folder.write("p/data/secret/test_group.yaml", "").write("p/data/secret/testdata.yaml", "");
    folder
        .script("p/output_validator/new", "cmp - $2 && exit 42; exit 43")
        .script("p/output_validators/old", "exit 43");
    assert_eq!(
        findings(&folder),
        ["warning unused-file p/output_validators", "warning unused-file p/data/secret/testdata.yaml"]
    );
}

#[test]
fn statements_notes_scripts_and_litter_are_harmless() {
    let files = "README.md LICENSE .gitignore problem.yaml~ .problem.yaml.swp problem_statement/map.dat attachments/1.in \
        generators/manual/1.in solution/a.cpp data/gen.py data/secret/1.desc data/secret/1.png data/secret/._1.in \
        data/sample/1.interaction data/sample/1.in.statement graders/.gitkeep submissions/accepted/notes.txt";
    let folder = complete("");
    files.split_whitespace().for_each(|file| _ = folder.write(&format!("p/{file}"), ""));
    assert_eq!(findings(&folder), [""; 0]);
    native("").script("p/check.sh", "cmp $2 $3").judge("run sum -p p --checker p/check.sh --strict").exits(0);
}

#[test]
fn a_case_is_judged_whatever_its_name_is() {
    if !have_file_names_that_are_not_utf8() {
        return;
    }
    for folder in [native(""), complete("")] {
        for (name, answer) in [(&b"\xe0"[..], "4\n"), (b"\xe1", "0\n"), (b"#1", "0\n"), (b"target/1", "0\n")] {
            let base = folder.path("p/data/secret").join(OsStr::from_bytes(name));
            std::fs::create_dir_all(base.parent().unwrap()).unwrap();
            std::fs::write(base.with_extension("in"), "2 2\n").unwrap();
            std::fs::write(base.with_extension("ans"), answer).unwrap();
        }
        for name in ["secret/?xe1", "secret/#1", "secret/target/1"] {
            folder.json(&format!("run sum -p p -t '{name}'")).exits(1).verdicts("WA");
        }
    }
    let folder = complete(CURRENT);
    assert_eq!(
        findings(folder.case("p/data/secret/a b", "1 1\n", "2\n")),
        ["warning invalid-name p/data/secret/a b.in"]
    );
}

#[test]
fn what_git_leaves_in_place_of_a_file_is_named() {
    for (folder, file) in [
        (complete(""), "data/secret/1.ans"),
        (complete(""), "problem.yaml"),
        (complete(CURRENT), "output_validator/check.py"),
        (native(""), "data/secret/1.in"),
        (polygon(str::to_owned), "tests/02"),
    ] {
        folder.write(&format!("p/{file}"), LFS).judge("run sum -p p").exits(2).says(file).says("git lfs pull");
    }
    Folder::new().case("1", LFS, LFS).script("cat", "cat").judge("run cat").exits(2).says("git lfs pull");
    complete("").case("p/data/secret/2", "1.in", "1.ans").judge("run sum -p p").exits(2).says("checked out as text");
    for (file, target) in [("data/secret/more", "../sample"), ("input_validators/v/v.h", "../../../v.h")] {
        let folder = complete("");
        folder.script("p/input_validators/v/run", "exit 42").write(&format!("p/{file}"), target);
        assert_eq!(findings(&folder), [format!("warning link-as-text p/{file}")]);
    }
    assert_eq!(findings(complete("").case("p/data/secret/2", "..", "1.5")), [""; 0]);
}

#[test]
fn a_contest_names_what_may_be_a_problem_and_cannot_be_read() {
    for file in ["b.zip", "b/Problem.yaml", "b/task.yaml"] {
        let folder = complete("");
        folder.script("p/submissions/accepted/sum", SUM_SH).judge("verify -p .").exits(0);
        folder.write(file, "cut short").judge("verify -p .").exits(2).says(file);
    }
    for (file, text, named) in [
        ("b.tar.gz", "", "b.tar.gz"),
        ("b", "p/data", "b"),
        ("b/submissions/accepted/a.py", "", "b"),
        ("problems.yaml", "- id: p\n- id: b\n", "problems.yaml:2"),
    ] {
        let folder = complete("");
        folder.script("p/submissions/accepted/sum", SUM_SH).write(file, text);
        folder.judge("verify -p . --strict").exits(1).says(&format!("warning[problem-left-out] {named}: "));
    }
    let folder = complete("");
    folder.write("p.zip", "an old copy").write("slides/logos.tar.gz", "").judge("list -p .").exits(0);
    folder.write("problems/a/problem.toml", "").write("problems/b/problem.yaml", "").judge("list").says("b (Kattis");
}
