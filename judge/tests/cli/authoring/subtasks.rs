//! Subtasks of `problem.toml`: their validator arguments, shared cases and expected results.

use super::findings;
use crate::packages::scores;
use crate::support::{Folder, SUM_SH, have};

const GROUPS: &str = "
[groups.small]
cases = ['secret/s*']
points = 30
validator_args = '9'
[groups.large]
cases = ['secret/*']
points = 70
validator_args = '99'
";

/// `weak.sh` is right only below 10. The validator's argument is the largest first number.
fn problem(rest: &str) -> Folder {
    let folder = Folder::new();
    folder.write("problem.toml", format!("validator = 'v.sh'\n{rest}"));
    folder
        .write("v.sh", "IFS= read -r l && grep -Eqx '[1-9][0-9]? [1-9]' <<<$l && ! read -r && [ ${l% *} -le ${1-99} ]");
    folder.case("data/secret/s1", "1 2\n", "3\n").case("data/secret/l1", "50 2\n", "52\n");
    folder.write("submissions/accepted/sum.sh", SUM_SH);
    folder.write("submissions/wrong_answer/weak.sh", "read a b; echo $((a % 10 + b))");
    folder
}

#[test]
fn a_case_counts_in_each_of_its_subtasks_and_is_validated_for_each() {
    let folder = problem(GROUPS);
    assert_eq!(
        scores(folder.json("run submissions/wrong_answer/weak.sh").verdicts("AC WA AC")),
        "30: small=30 large=0"
    );
    folder.script("fails-small", "read a b; echo $((a < 10 ? 0 : a + b))");
    assert_eq!(scores(&folder.json("run fails-small")), "0: small=0 large=0");
    folder.judge("verify --strict").exits(0).omits("indistinct").omits("ungrouped");

    folder.write("data/secret/s2.in", "10 2\n");
    folder.judge("gen").exits(1).says("`v.sh 9` rejects it");
    folder.write("data/secret/s2.ans", "12\n").judge("verify").exits(1).says("s2.in: `v.sh 9` rejects it");
}

#[test]
fn a_generated_case_is_validated_for_its_subtasks_before_they_have_any_case() {
    let cases = "[generated]\n'secret/s' = { generator = 'g.sh', seeds = [9, 10] }";
    let folder = problem(&format!("{GROUPS}{cases}"));
    std::fs::remove_dir_all(folder.path("data/secret")).unwrap();
    folder.write("g.sh", "echo $1 1").judge("gen").exits(1).says("`v.sh 9` rejects secret/s-10").says(": secret/s-9\n");
}

#[test]
fn a_testlib_validator_is_told_the_group() {
    if !have("g++") {
        return;
    }
    let folder = problem(GROUPS);
    folder.write("problem.toml", format!("validator = 'v.cpp'\n{}", GROUPS.replace("validator_args", "# ")));
    let source = "#include <stdio.h>\nvoid registerValidation(int, char** v) { printf(\"%s=%s\", v[1], v[2]); }
        int main(int argc, char** argv) { registerValidation(argc, argv); return argv[2][0] == 's'; }";
    folder.write("v.cpp", source).judge("verify").exits(1).says("`v.cpp --group small` rejects it").omits("l1.in");
}

#[test]
fn a_submission_may_have_an_expected_score_and_a_result_for_each_group() {
    for (expected, fault) in [
        ("score = 30\ngroups = { small = 'AC', large = ['WA', 'TLE'] }", ""),
        ("score = [20, 40]\ngroups = { small = 30, large = 0 }", ""),
        ("score = 70", "scores 30, but its label says 70"),
        ("groups.small = 'WA'", "passes in small, but its label requires WA"),
        ("groups.large = 'AC'", "got WA on secret/l1"),
        ("groups.large = 70", "scores 0 in large, but its label says 70"),
    ] {
        let folder = problem(&format!("{GROUPS}[submissions.'wrong_answer/weak.sh']\n{expected}"));
        folder.judge("verify").exits(i32::from(!fault.is_empty())).says(fault);
    }
    for (table, fault) in [
        ("'wrong_answer/week.sh']\nscore = 1", "did you mean `wrong_answer/weak.sh`"),
        ("'*/weak.sh']\ngroups.smal = 'AC'", "did you mean `small`"),
        ("'*/weak.sh']\ngroups.small = 'OK'", "problem.toml:12"),
    ] {
        problem(&format!("{GROUPS}[submissions.{table}")).judge("verify").exits(2).says(fault);
    }
}

#[test]
fn a_secret_case_in_no_group_and_subtasks_that_no_submission_tells_apart_are_named() {
    let folder = problem(GROUPS);
    folder.case("data/sample/1", "2 2\n", "4\n").case("data/other/1", "3 3\n", "6\n");
    folder.judge("verify --strict").exits(0).says("note[ungrouped-case] data/other/1.in").omits("sample/1.in");
    folder.write("submissions/wrong_answer/weak.sh", "read a b; echo $((a == 3 ? 0 : a + b))");
    let outcome = folder.json("verify --strict");
    outcome
        .exits(1)
        .says("weak.sh fails there, and gets the full score")
        .says("no submission scores differently on small and large");
    assert!(findings(&outcome).contains(&"indistinct-subtask data".to_owned()));
}

#[test]
fn a_submission_that_times_out_still_has_a_score() {
    let groups = "time_limit = '300ms'\ngroups.a.points = 20\ngroups.b.points = 30\ngroups.c.points = 50";
    let folder = Folder::new();
    folder.write("problem.toml", groups).case("data/a/1", "1 1\n", "2\n").case("data/c/1", "2 2\n", "4\n");
    (1..5).for_each(|n| _ = folder.case(&format!("data/b/{n}"), format!("50 {n}\n"), format!("{}\n", 50 + n)));
    folder.write("submissions/time_limit_exceeded/slow.sh", "read a b; while [ $a = 50 ]; do :; done; echo $((a + b))");
    assert_eq!(scores(folder.json("verify").verdicts("AC TLE TLE SKIPPED SKIPPED AC")), "70: a=20 b=0 c=50");
}
