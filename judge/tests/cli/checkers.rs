//! Custom checkers, and multi-pass problems.

use crate::support::*;

fn judge_with(checker: &str, flags: &str) -> Outcome {
    let folder = Folder::with_sum_cases();
    folder.script("sol", "echo 3").script("check", checker).json(&format!("run sol --checker check {flags}"))
}

#[test]
fn each_protocol_gets_its_files_and_shows_its_message() {
    let testlib = r#"[ "$(cat $2)" = "$(cat $3)" ] || { echo "wrong sum of $(cat $1)" >&2; exit 1; }"#;
    let kattis = r#"[ "$(cat)" = "$(cat $2)" ] && exit 42; echo "wrong sum of $(cat $1)" >$3judgemessage.txt; exit 43"#;
    for (checker, flags) in [(testlib, ""), (testlib, "--protocol oj"), (kattis, "--protocol kattis")] {
        judge_with(checker, flags).exits(1).verdicts("AC WA").says("wrong sum of 20 22");
    }
}

#[test]
fn a_broken_checker_is_a_judge_error() {
    for (checker, flags) in [
        ("kill -SEGV $$", ""),
        ("exit 3", ""),
        ("exit 42", ""),
        ("exit 0", "--protocol kattis"),
        ("kill -ABRT $$", "--protocol oj"),
    ] {
        judge_with(checker, flags).exits(2).verdicts("JE JE");
    }
    let folder = Folder::with_sum_cases();
    folder.script("sol", SUM_SH).write("crashes.py", "print(1 // 0)\n").write("broken.c", "int main(");
    if have("python3") && have("gcc") {
        folder.json("run sol --checker crashes.py").exits(2).verdicts("JE JE").says("ZeroDivisionError");
        folder.judge("run sol --checker broken.c").exits(2).says("JE").says("does not compile");
    }
    folder.judge("run sol --checker missing.cpp").exits(2).says("missing.cpp");
}

#[test]
fn a_checker_that_hangs_is_a_judge_error() {
    judge_with("sleep 1000", "-t 1").exits(2).verdicts("JE");
}

#[test]
fn passes_follow_one_another_and_share_only_the_feedback_folder() {
    let folder = Folder::new();
    folder.case("1", "1\n", "8\n").script("double", "[ -e mark ] && exit 1; touch mark; read n; echo $((n * 2))");
    folder.script("check", "read n; echo >>$3log; [ $(wc -l <$3log) -lt 3 ] && echo $n >$3nextpass.in && exit 42; [ $n = $(cat $2) ] && exit 42; exit 43");
    folder.script("adds", "read n; echo $((n + 1))");
    let settings = |passes| format!("checker = 'check'\nprotocol = 'kattis'\npasses = {passes}\n");
    folder.write("judge.toml", settings(3)).json("run double").verdicts("AC");
    folder.json("run adds").verdicts("WA");
    folder.write("judge.toml", settings(2)).json("run double").verdicts("JE").says("more passes");
}

#[test]
fn a_case_with_no_answer_is_checked_only_by_a_checker_that_needs_none() {
    let folder = Folder::new();
    folder.write("1.in", "1 2\n").script("sum", SUM_SH).script("silent", "true");
    folder.script("compares", "cmp $2 $3").script("computes", &format!(r#"[ "$( ({SUM_SH}) <$1)" = "$(cat $2)" ]"#));
    for (program, verdict) in [("sum", "AC"), ("silent", "WA")] {
        folder.json(&format!("run {program} --checker compares")).exits(2).verdicts("UNCHECKED");
        folder.json(&format!("run {program} --checker computes")).verdicts(verdict);
    }
}
