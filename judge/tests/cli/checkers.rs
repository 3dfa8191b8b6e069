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

/// A package with this checker or interactor, which is stopped after about a second. Elsewhere that takes twelve.
pub fn with_short_limits(validation: &str, validator: &str) -> Folder {
    let folder = Folder::new();
    let limits = "limits: {time_limit: 0.2, validation_time: 0.2}";
    folder.write("problem.yaml", format!("validation: {validation}\n{limits}\n"));
    folder.case("data/secret/1", "1 2\n", "3\n").script("output_validators/validator", validator);
    folder
}

#[test]
fn a_checker_that_hangs_is_a_judge_error() {
    let folder = with_short_limits("custom", "sleep 1000");
    folder.script("sol", SUM_SH).json("run sol").exits(2).verdicts("JE").says("timed out while waiting");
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

#[test]
fn a_checker_that_reads_a_missing_answer_checks_nothing() {
    let folder = Folder::new();
    folder.write("1.in", "1 2\n").script("sum", SUM_SH);
    // It takes any answer that is not a number for 0, so every answer that could be made up gives the same result.
    folder.script("lenient", r#"best=$(tr -cd 0-9 <$3); [ "$(cat $2)" -ge "${best:-0}" ]"#);
    folder.json("run sum --checker lenient").exits(2).verdicts("UNCHECKED");
    folder.script("opens", "exec 4<$3; [ $(cat $2) = 3 ]").json("run sum --checker opens").exits(0);
    folder
        .script("talk", "cat $3 >/dev/null; cat $1; read sum")
        .json("run sum --interactor talk")
        .verdicts("UNCHECKED");
}

const CMS: &str =
    r#"if cmp -s $2 $3; then echo 1.0; echo translate:success >&2; else echo 0.0; echo translate:wrong >&2; fi"#;

#[test]
fn a_cms_checker_gets_the_answer_before_the_output_and_prints_a_score() {
    judge_with(CMS, "--protocol cms").exits(1).verdicts("AC WA").says("the output is not correct");
    let half = judge_with("[ $(cat $3) = 3 ] && echo 0.5", "--protocol cms");
    assert_eq!(half.exits(1).verdicts("AC AC").case()["points"]["fraction"], 0.5);
    judge_with("echo many", "--protocol cms").exits(2).verdicts("JE JE");
    judge_with(CMS, "--protocol cms --interactor check").exits(2).says("only for checkers");
}

#[test]
fn a_checker_that_always_exits_with_0_passes_no_wrong_output() {
    for (right, wrong) in [("OK", "WRONG"), ("AC", "WA"), ("100", "0"), ("ja", "nein"), ("1", "0")] {
        for protocol in ["testlib", "oj"] {
            let checker = format!("cmp -s $2 $3 && echo {right} || echo {wrong}");
            judge_with(&checker, &format!("--protocol {protocol}")).exits(2).verdicts("JE JE").says("another protocol");
        }
    }
    judge_with(CMS, "").exits(2).verdicts("JE JE").says("--protocol cms");
    let fails_on_junk = "grep -qx '[0-9]*' $2 || exit 3; cmp -s $2 $3 && echo YES || echo NO";
    judge_with(fails_on_junk, "").exits(2).verdicts("JE JE");
    let folder = Folder::with_sum_cases();
    folder.script("sol", "true").script("talk", "echo 0.0 >&2").json("run sol --interactor talk").verdicts("JE JE");
}

#[test]
fn a_checker_that_accepts_junk_gives_no_pass() {
    for (checker, flags) in [
        ("cmp -s $2 $3; true", ""),
        ("echo ok >&2", ""),
        ("true", "--protocol oj"),
        ("exit 42", "--protocol kattis"),
        ("echo 1.0", "--protocol cms"),
        ("echo 'points 1' >&2; exit 7", ""),
        ("grep -qx '[-0-9]*' $2 || exit 3", ""),
    ] {
        judge_with(checker, flags).exits(2).verdicts("UNCHECKED UNCHECKED").says("lax-checker");
    }
    let folder = Folder::with_sum_cases();
    folder.script("sol", "echo 3").script("sum", SUM_SH).script("lax", "true");
    folder.json("run sol --interactor lax").exits(2).verdicts("UNCHECKED UNCHECKED").says("lax-checker");
    folder.script("parses", "read n; [ $n -ne 0 ] || exit 3").json("run sol --interactor parses").exits(2);
    folder.case("1", "1 2", "3").json("run sol --checker lax -t 1").verdicts("UNCHECKED");
    folder.judge("stress sol --against sum --checker lax").exits(2).says("accepts junk");
}

#[test]
fn junk_that_passes_one_case_or_earns_little_is_no_fault_of_the_checker() {
    let folder = Folder::new();
    folder.case("1", "1\n", "NO\n").case("2", "22\n", "YES\n").script("sol", "[ $(cat) = 1 ] && echo NO || echo YES");
    folder.script("check", "[ $(grep -c YES $2) = $(grep -c YES $3) ]");
    folder.json("run sol --checker check -t 1").exits(0);
    folder.script("check", "cmp -s $2 $3 && echo 'points 1' >&2 || echo 'points 0.1' >&2; exit 7");
    folder.json("run sol --checker check").exits(0);
    folder.script("any_other_word", "! cmp -s $1 $2").json("run sol --checker any_other_word").exits(0);
}

#[test]
fn a_line_of_the_message_is_not_the_result() {
    let partial = "cmp -s $2 $3 || printf 'partially correct (0) bad:\\npoints 1 and 2 coincide\\n' >&2";
    judge_with(partial, "").exits(1).verdicts("AC WA");
}

#[test]
fn a_checker_that_rejects_with_its_exit_code_may_print_anything() {
    for log in ["cost 3", "0.0", "Failed: 0", "WRONG"] {
        judge_with(&format!("echo {log}; cmp -s $2 $3"), "").exits(1).verdicts("AC WA");
    }
}

#[test]
fn the_checker_sees_the_output_that_the_answers_come_from() {
    let folder = Folder::new();
    folder.write("data/1.in", "1 2\n").script("sum", SUM_SH).script("junk", "echo x");
    folder.script("check", "grep -qx '[0-9]*' $2 && cmp $2 $3");
    let with_reference = |name| folder.write("problem.toml", format!("checker = 'check'\nreference = '{name}'\n"));
    with_reference("junk").json("run").exits(1).verdicts("WA");
    folder.json("run sum").exits(1).says("reference-failed");
    folder.json("verify").exits(1).says("wrong-verdict");
    folder.json("gen").exits(1).says("reference-failed");
    assert!(!folder.path("data/1.ans").exists());
    with_reference("sum").json("run").exits(2).verdicts("UNCHECKED");
    folder.script("check", "[ $(cat $2) = 3 ]").json("run").exits(0);
}
