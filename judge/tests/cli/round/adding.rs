//! `judge add`.

use super::folders::layout;
use crate::support::*;

#[test]
fn a_case_is_named_like_the_last_one_of_its_problem() {
    for (files, program, expected) in [
        ("", "", "1"),
        ("1 2 big", "", "3"),
        ("sol.sh tests/sample-09", "sol.sh", "tests/sample-10"),
        ("a.sh b.sh A_1 B_1 B_2", "a.sh", "A_2"),
        ("a.sh c.sh A_1", "c.sh", "c_1"),
        ("a.sh b.sh a b", "b.sh", "b_1"),
        ("bai1.sh bai2.sh bai1", "bai1.sh", "bai1_1"),
        ("1234A_brute.sh 1234A", "1234A_brute.sh", "1234A_brute_1"),
        ("r1/a.sh r2/a.sh r1/a", "r1/a.sh", "r1/a_1"),
        ("A/main.sh B/main.sh A/1", "B/main.sh", "B/1"),
        ("A/main.sh B/main.sh A/1 B/1", "A/main.sh", "A/2"),
    ] {
        let folder = layout(files);
        folder.write(".given", "\u{feff}5 6\r\n").write(".right", "12");
        folder
            .judge(&format!("add {program} --input .given --answer .right"))
            .exits(0)
            .says(&format!("saved {expected}.in and"));
        assert_eq!(
            [folder.read(&format!("{expected}.in")), folder.read(&format!("{expected}.ans"))],
            ["5 6\n", "12\n"]
        );
        if !program.is_empty() {
            folder.judge(&format!("run {program}")).exits(1).says(&format!("WA  {expected} "));
        }
    }
}

#[test]
fn the_folders_own_convention_is_kept_and_nothing_is_replaced() {
    let folder = Folder::new();
    folder.write("in/1.txt", "1 2\n").write("out/1.txt", "3\n").write("out/2.txt", "mine\n").write(".given", "5 6\n");
    let piped = std::fs::File::open(folder.path(".given")).unwrap();
    Outcome::of(folder.command("add").stdin(piped))
        .exits(0)
        .says("saved in/3.txt; it has no answer until you write out/3.txt");
    assert_eq!(folder.read("out/2.txt"), "mine\n");
}

#[test]
fn nothing_is_saved_where_the_place_or_the_input_is_unclear() {
    let folder = layout("a.sh b.sh A_1 B_1");
    folder.judge("add --input A_1.in").exits(2).says("name the source");
    folder.judge("add a.sh").exits(2).says("the input is empty");
    folder.judge("add a.sh --answer -").exits(2).says("only one of");
    assert!(!folder.path("A_2.in").exists());
    Folder::with_package("polygon").judge("add -p p").exits(2).says("Polygon");
}
