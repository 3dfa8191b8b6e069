use super::{kattis, native, remove, sum_but};
use crate::support::Folder;

#[test]
fn an_invalid_input_is_named_and_blames_no_submission() {
    let folder = native();
    folder.write("data/secret/2.in", "20 x \n");
    folder.json("verify").exits(1).faults(&["error invalid-input data/secret/2.in:1"]).says("not two small numbers");
}

#[test]
fn a_wrong_answer_file_is_named_with_its_diff() {
    for folder in [native(), kattis("name: Sum\n")] {
        folder.write("data/secret/1.ans", "4\n").write("data/secret/3.ans", "");
        let outcome = folder.json("verify");
        let found = outcome.report()["findings"].as_array().unwrap().clone();
        let paths: Vec<_> = found.iter().filter(|it| it["severity"] != "note").map(|it| &it["path"]).collect();
        assert_eq!(paths, ["data/secret/1.ans", "data/secret/3.ans"]);
        folder.judge("verify").exits(1).says("error[wrong-answer-file]").says("agree with each other").says("+ got");
    }
}

#[test]
fn answers_that_a_wrong_submission_wrote_are_the_fault_and_not_the_submission() {
    let folder = native();
    folder.script("submissions/wrong_answer/odd", &sum_but(20, "echo 41")).write("data/secret/2.ans", "41\n");
    folder.json("verify").exits(1).faults(&["error wrong-answer-file data/secret/2.ans:1"]);
}

#[test]
fn a_wrong_answer_file_on_the_slowest_case_does_not_lower_a_derived_limit() {
    let folder = kattis("limits:\n  time_resolution: 0.001\n");
    let slow = "i=0; while [ $i -lt 100000 ]; do i=$((i + 1)); done; echo 42";
    folder
        .script("submissions/accepted/sum", &sum_but(20, slow))
        .script("submissions/accepted/swapped", &sum_but(20, slow));
    folder.write("data/secret/2.ans", "41\n");
    folder.json("verify").exits(1).faults(&["error wrong-answer-file data/secret/2.ans:1"]);
}

#[test]
fn agreement_is_within_the_tolerance() {
    let folder = native();
    folder
        .script("submissions/accepted/swapped", "read a b; echo $((a + b)).0000001")
        .write("data/secret/1.ans", "9\n");
    folder.json("verify --tolerance 1e-4").faults(&["error wrong-answer-file data/secret/1.ans:1"]);
}

#[test]
fn submissions_that_do_not_agree_are_blamed_themselves() {
    let folder = native();
    folder.script("submissions/accepted/sum", &sum_but(20, "echo 1"));
    folder.script("submissions/accepted/swapped", &sum_but(20, "echo 2"));
    let both = ["error wrong-verdict submissions/accepted/sum", "error wrong-verdict submissions/accepted/swapped"];
    folder.json("verify").exits(1).faults(&both);
}

#[test]
fn a_single_accepted_submission_is_trusted_over_an_answer_only_if_it_passes_most_cases() {
    let folder = native();
    remove(&folder, "submissions/accepted/swapped");
    folder.write("data/secret/2.ans", "43\n");
    folder.json("verify").exits(1).faults(&["error wrong-answer-file data/secret/2.ans:1"]);
    folder.write("data/secret/2.ans", "42\n").script("submissions/accepted/sum", "echo 4");
    folder.json("verify").exits(1).faults(&["error wrong-verdict submissions/accepted/sum"]);
}

#[test]
fn a_bad_case_does_not_count_as_rejecting_a_wrong_submission() {
    let folder = kattis("name: Sum\n");
    folder.script("submissions/wrong_answer/right", &sum_but(100, "echo 0")).write("data/secret/1.ans", "9\n");
    let faults = ["error weak-data submissions/wrong_answer/right", "error wrong-answer-file data/secret/1.ans:1"];
    folder.json("verify").faults(&faults);
    folder.case("data/secret/1", "100 1\n", "101\n");
    let faults = ["error invalid-input data/secret/1.in:1", "warning weak-data submissions/wrong_answer/right"];
    folder.json("verify").faults(&faults);
}

#[test]
fn missing_and_orphan_answers_are_named() {
    let folder = native();
    remove(&folder, "data/secret/2.ans");
    folder.json("verify").exits(1).faults(&["error missing-answer data/secret/2.in"]);
    folder.write("data/secret/2.ans", "42\n").write("data/secret/9.ans", "1\n");
    folder.json("verify").exits(0).faults(&["warning orphan-answer data/secret/9.ans"]);
}

#[test]
fn how_a_file_was_saved_is_one_finding() {
    for (file, bytes, fault) in [
        ("data/secret/1.in", &b"1 2\r\n"[..], "error line-ends data/secret/1.in"),
        ("data/secret/1.in", b"\xef\xbb\xbf1 2\r\n", "error encoding data/secret/1.in"),
        ("data/secret/1.in", b"1 2", "error no-final-newline data/secret/1.in"),
        ("data/secret/1.ans", b"3\r\n", "warning line-ends data/secret/1.ans"),
        ("data/secret/1.ans", b"\xff\xfe3\0\n\0", "error encoding data/secret/1.ans"),
        ("data/secret/1.ans", b"3", "warning no-final-newline data/secret/1.ans"),
        ("data/secret/1.ans", b"3\n \n", "warning trailing-space data/secret/1.ans:2"),
    ] {
        let folder = native();
        folder.write(file, bytes);
        folder.json("verify").exits(i32::from(fault.starts_with("error"))).faults(&[fault]).omits("--raw");
        folder.judge("verify --strict").exits(1);
    }
}

#[test]
fn line_ends_that_break_an_accepted_submission_are_an_error_with_no_validator_too() {
    let folder = native();
    folder.write("problem.toml", "time_limit = \"5s\"\n").write("data/secret/1.in", "1 2\r\n");
    folder.script("submissions/accepted/sum", "read a b; expr $a + $b");
    folder.json("verify").exits(1).faults(&["error line-ends data/secret/1.in"]).says("accepted/sum gets");
}

#[test]
fn a_copy_is_a_duplicate_and_a_link_between_groups_is_not() {
    let folder = kattis("name: Sum\n");
    for end in ["in", "ans"] {
        std::os::unix::fs::symlink(format!("../sample/1.{end}"), folder.path(&format!("data/secret/4.{end}"))).unwrap();
    }
    folder.json("verify").faults(&[]);
    folder.case("data/secret/5", "1 2\n", "3\n");
    folder.json("verify").exits(0).faults(&["warning duplicate-input data/secret/5.in"]).says("as secret/1");
}

#[test]
fn numbers_need_padding_only_where_order_is_by_characters() {
    let with_ten = |folder: Folder| {
        folder.case("data/secret/9", "9 9\n", "18\n").case("data/secret/10", "5 5\n", "10\n").json("verify")
    };
    with_ten(kattis("name: Sum\n")).faults(&["warning unpadded-numbers data/secret/10.in"]);
    with_ten(native()).faults(&[]);

    let with_cases = |names: [&str; 2]| {
        let [first, second] = names.map(|name| format!("data/secret/{name}"));
        kattis("name: Sum\n").case(&first, "9 9\n", "18\n").case(&second, "5 5\n", "10\n").json("verify")
    };
    with_cases(["g2/a", "g10/a"]).faults(&["warning unpadded-numbers data/secret/g10"]);
    with_cases(["g1-9", "g1-10"]).faults(&["warning unpadded-numbers data/secret/g1-10.in"]);
    with_cases(["n5", "n1000"]).faults(&[]);
}

#[test]
fn an_empty_group_is_named() {
    let folder = kattis("name: Sum\n");
    std::fs::create_dir(folder.path("data/secret/large")).unwrap();
    folder.json("verify").faults(&["warning empty-group data/secret/large"]);
}

#[test]
fn listed_cases_that_were_never_generated_are_an_error() {
    let folder = native();
    let more = "generator = \"gen\"\n[generated]\n\"secret/big\" = { seed = 1 }\n";
    folder.write("problem.toml", folder.read("problem.toml") + more).script("gen", "echo 9 9");
    folder.json("verify").exits(1).faults(&["error not-generated data"]).says("secret/big");
}

#[test]
fn one_disagreeing_submission_does_not_hide_a_wrong_answer_file() {
    let folder = native();
    folder.script("submissions/accepted/a", &sum_but(20, "echo 7")).write("data/secret/2.ans", "99\n");
    let faults = ["error wrong-answer-file data/secret/2.ans:1", "error wrong-verdict submissions/accepted/a"];
    folder.json("verify").exits(1).faults(&faults);
}

#[test]
fn a_reference_that_gives_no_answer_is_blamed_and_later_cases_keep_theirs() {
    let folder = native();
    for case in ["sample/1", "secret/1", "secret/2", "secret/3"] {
        remove(&folder, &format!("data/{case}.ans"));
    }
    folder.write("problem.toml", folder.read("problem.toml") + "reference = \"model\"\nchecker = \"check\"\n");
    folder.script("check", r#"[ -s "$3" ] || exit 3; cmp -s "$2" "$3""#).script("model", &sum_but(1, "exit 5"));
    folder.script("submissions/accepted/bad", &sum_but(20, "echo 0"));
    let faults = ["error wrong-verdict model", "error wrong-verdict submissions/accepted/bad"];
    folder.json("verify").faults(&faults).says("the outputs on secret/1");
}
