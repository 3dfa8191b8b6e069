//! A write is whole or absent: after a kill, on a full disk, and with two judges at once.

use crate::support::*;
use std::process::{Command, Stdio};

/// How a write that goes past 4 KiB ends.
#[derive(Clone, Copy)]
enum Cut {
    Killed,
    DiskFull,
}

fn judge_cut_short(folder: &Folder, cut: Cut, args: &str) -> Outcome {
    let trap = if matches!(cut, Cut::DiskFull) { "trap '' XFSZ;" } else { "" };
    let script = format!("{trap} ulimit -c 0; ulimit -S -f 8; exec \"$@\"");
    let outcome = judge_after(folder, &["sh", "-c", &script], args);
    assert_eq!(outcome.status, if matches!(cut, Cut::DiskFull) { Some(2) } else { None }, "{}", outcome.text());
    outcome
}

fn visible(folder: &Folder, below: &str) -> String {
    Vec::from_iter(folder.entries(below).split(' ').filter(|name| !name.starts_with('.'))).join(" ")
}

#[test]
fn a_case_is_saved_as_a_pair_or_not_at_all() {
    for cut in [Cut::Killed, Cut::DiskFull] {
        let folder = Folder::new();
        folder.case("p/1", "0\n", "0\n").write("small", "1\n").write("large", "7\n".repeat(5000));
        judge_cut_short(&folder, cut, "add -p p --input small --answer large");
        assert_eq!(visible(&folder, "p"), "1.ans 1.in");
        folder.judge("add -p p --input small --answer large").exits(0);
        assert_eq!(folder.entries("p"), "1.ans 1.in 2.ans 2.in");
    }
}

#[test]
fn an_answer_that_a_killed_judge_left_without_its_input_is_removed() {
    if !have("strace") {
        return;
    }
    let folder = Folder::new();
    folder.case("p/1", "0\n", "0\n").write("first", "1\n").write("second", "2\n");
    let kill = ["strace", "-o", "/dev/null", "-e", "inject=renameat2:signal=KILL:when=2", "sh", "-c", "exec \"$@\""];
    judge_after(&folder, &kill, "add -p p --input first --answer first");
    assert_eq!(visible(&folder, "p"), "1.ans 1.in 2.ans");
    folder.judge("add -p p --input second").exits(0);
    assert_eq!(folder.entries("p"), "1.ans 1.in 2.in");
}

#[test]
fn a_report_replaces_the_last_one_only_when_it_is_complete() {
    for cut in [Cut::Killed, Cut::DiskFull] {
        let folder = Folder::with_sum_cases();
        folder.script("sum", SUM_SH).write("out/.keep", "").judge("run sum --json all.json --html out/r.html").exits(0);
        let before = folder.read("out/r.html");
        judge_cut_short(&folder, cut, "report all.json --html out/r.html");
        assert!(folder.read("out/r.html") == before);
        folder.judge("report all.json --html out/r.html").exits(0);
        assert_eq!(folder.entries("out"), ".keep r.html");
    }
}

#[test]
fn a_report_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = Folder::with_sum_cases();
    symlink("real.json", folder.script("sum", SUM_SH).path("link.json")).unwrap();
    folder.judge("run sum --json link.json").exits(0);
    std::fs::set_permissions(folder.path("real.json"), PermissionsExt::from_mode(0o600)).unwrap();
    folder.judge("run sum --json link.json").exits(0);
    assert!(folder.path("link.json").is_symlink());
    assert_eq!(folder.path("real.json").metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn a_full_disk_leaves_no_spec_and_no_part_of_a_new_problem() {
    let folder = Folder::with_sum_cases();
    for args in ["spec --write", "new p"] {
        judge_after(&folder, &["sh", "-c", "trap '' XFSZ; ulimit -S -f 0; exec \"$@\""], args).exits(2);
        assert_eq!(folder.entries(""), "1.ans 1.in 2.ans 2.in");
    }
}

#[test]
fn cases_that_are_added_at_once_all_keep_their_answers() {
    let folder = Folder::new();
    folder.case("p/1", "1\n", "1\n").script("same", "cat");
    let add = |number: u8| {
        let args = format!("add -p p --input {number} --answer {number}");
        folder.write(&number.to_string(), format!("{number}\n")).command(&args).stdout(Stdio::null()).spawn().unwrap()
    };
    for mut judge in Vec::from_iter((2..=8).map(add)) {
        assert!(judge.wait().unwrap().success());
    }
    folder.judge("run same -p p --strict").exits(0).says("8 passed");
}

#[test]
fn two_gens_at_once_both_stay_in_the_record() {
    let folder = Folder::new();
    let manifest = "reference = 'sol.sh'\ngenerator = 'g.sh'\ndata = 'data'\n[generated]\na.seed = 1\nb.seed = 2\n";
    folder.write("problem.toml", manifest).write("sol.sh", "cat\n").write("g.sh", "echo 1$1\n");
    let start = |case| folder.command(&format!("gen -t {case}")).stdout(Stdio::null()).spawn().unwrap();
    for mut judge in ["a", "b"].map(start) {
        assert!(judge.wait().unwrap().success());
    }
    let record = folder.read("data/.generated.toml");
    assert!(record.contains("a.in") && record.contains("b.in"), "{record}");
}

#[test]
fn the_next_export_removes_the_secret_data_that_a_killed_one_left() {
    let folder = Folder::new();
    folder.write("p/problem.toml", "reference = 'sol.sh'\n").case("p/data/secret/1", "3\n", "3\n");
    folder.write("p/sol.sh", "sleep 0.5; cat\n").write("tmp/.keep", "");
    let export = || -> Command {
        let mut command = folder.command("export -p p --format kattis -o dist/p --no-cache");
        command.env("TMPDIR", folder.path("tmp")).stdout(Stdio::null());
        command
    };
    let mut judge = export().spawn().unwrap();
    let has_copy =
        || walkdir::WalkDir::new(folder.path("dist")).into_iter().flatten().any(|it| it.file_name() == "1.ans");
    eventually("the package is written", has_copy);
    judge.kill().and_then(|()| judge.wait()).unwrap();
    Outcome::of(&mut export()).exits(0);
    assert_eq!(folder.entries("dist"), "p");
    eventually("the temporary files are gone", || folder.entries("tmp") == ".keep");
}
