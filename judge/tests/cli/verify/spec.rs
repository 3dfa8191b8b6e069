//! What `verify` learns from an input spec, and from the logs of validators.

use super::{fill, kattis, native};
use crate::support::{Folder, SUM_SH, TEST_PACKAGES, have};

/// The bounds that the cases of `fill` reach.
const REACHED: &str = "a b\nwhere\n    0 <= a <= 20\n    2 <= b <= 22\n";

fn with_spec(spec: &str) -> Folder {
    let folder = Folder::new();
    folder
        .write("problem.toml", "time_limit = \"5s\"\nreference = \"submissions/accepted/sum\"\n")
        .write("input.spec", spec);
    fill(folder)
}

/// A validator that is strict about the format, and checks `condition`.
fn validating(folder: &Folder, condition: &str) {
    let format = "IFS= read -r line || exit 1; IFS= read -r more && exit 1\nn='(0|-?[1-9][0-9]{0,8})'";
    folder.script(
        "valid",
        &format!("{format}\necho \"$line\" | grep -Eqx -e \"$n $n\" || exit 1\nset -- $line\n[ $(({condition})) = 1 ]"),
    );
}

#[test]
fn a_spec_is_the_validator_in_every_format() {
    with_spec(REACHED).json("verify --strict").exits(0).faults(&[]).leaves_unchecked(&[]);
    let folder = with_spec(&REACHED.replace("2 <= b", "3 <= b"));
    folder.judge("verify").exits(1).says(
        "data/sample/1.in:1: input.spec rejects it: line 1, column 3: b is 2, which breaks `3 <= b <= 22` (line 4",
    );
    for name in TEST_PACKAGES {
        let folder = Folder::with_package(name);
        folder
            .write("p/input.spec", "a b c d\n")
            .judge("verify -p p")
            .exits(1)
            .says("input.spec")
            .says("line 1 of the spec is `a b c d`")
            .omits("unused-file");
    }
}

#[test]
fn a_fault_in_the_spec_stops_verify_but_not_run() {
    let folder = with_spec("a b\nwhere\n    0 <= aa <= 20\n");
    folder.json("verify").exits(2).faults(&["error invalid-spec input.spec:3"]);
    folder.judge("verify").says("3 |     0 <= aa <= 20").says("did you mean `a`?");
    folder.judge("run").exits(0);
    folder.write("other.spec", REACHED).judge("verify --strict --spec other.spec").exits(0);
    folder.judge("verify --spec missing.spec").exits(2).says("missing.spec");
}

#[test]
fn a_case_must_meet_the_group_of_its_subtask() {
    let folder = with_spec(&format!("{REACHED}group tiny\n    b <= 7\n"));
    folder.json("verify").exits(0).faults(&["warning empty-group input.spec:5"]);
    folder.write("problem.toml", "[groups.tiny]\ncases = [\"secret/*\"]\npoints = 1\n");
    folder.judge("verify").exits(1).says("data/secret/2.in:1").says("b is 22, which breaks `b <= 7` (line 6");

    let folder = kattis("name: Sum\n");
    folder.write("input.spec", format!("{REACHED}group small\n    b <= 7\n")).case(
        "data/secret/small/1",
        "1 8\n",
        "9\n",
    );
    folder.judge("verify").exits(1).says("data/secret/small/1.in:1");
}

#[test]
fn the_suggested_lines_reach_every_bound() {
    let spec = "a b\nwhere\n    0 <= a <= b <= 50\n    a % 2 == 0 or a < 40\ngroup small\n    b < 10\n";
    let folder = with_spec(spec);
    let manifest =
        "reference = \"submissions/accepted/sum\"\n[groups.small]\ncases = [\"secret/3*\"]\npoints = 1\n[generated]\n";
    folder.write("problem.toml", manifest);
    let outcome = folder.judge("verify --html page.html");
    outcome
        .exits(0)
        .says("no case reaches `b <= 50`; the nearest is 22, in secret/2")
        .says("no case of `small` reaches `b < 10`");
    assert!(folder.read("page.html").contains("nearest 22"));
    let lines: String =
        outcome.stdout.lines().filter(|line| line.contains("where = ")).map(|line| format!("{line}\n")).collect();
    folder.write("problem.toml", format!("{manifest}{lines}")).judge("gen").exits(0);
    folder.json("verify --strict").exits(0).faults(&[]);
    folder.judge("verify -t sample").exits(0).omits("bound");
}

#[test]
fn a_validator_that_differs_from_the_spec_is_named_with_the_constraint() {
    let folder = with_spec("a b\nwhere\n    0 <= a <= 30\n    2 <= b <= 22\n    a + b <= 42\n");
    let verify = |condition: &str| {
        validating(&folder, &format!("$1 >= 0 && $2 >= 2 && $2 <= 22 && {condition}"));
        folder.judge("verify --validator valid")
    };
    verify("$1 <= 30 && $1 + $2 <= 42").exits(0).omits("-validator");
    verify("$1 <= 30")
        .says("warning[lax-validator] valid: accepts")
        .says("a + b is 43, which breaks `a + b <= 42` (line 5");
    verify("$1 <= 31 && $1 + $2 <= 42").says("a is 31, which breaks `0 <= a <= 30`").omits("strict-validator");
    verify("$1 <= 29 && $1 + $2 <= 42")
        .says("warning[strict-validator] valid: rejects \"30 ")
        .says("at the bound `a <= 30`")
        .omits("lax-");
    verify("$1 <= 20 && $1 + $2 <= 42").says("warning[strict-validator] valid: rejects \"30 ");
    verify("($1 <= 2 || $1 == 20) && $1 + $2 <= 42").says("note[strict-validator]").omits("warning[strict-validator]");
}

#[test]
fn a_damaged_copy_that_the_spec_allows_is_no_sign_of_a_lax_validator() {
    let folder = with_spec("a b\nwhere\n    a, b is 0|-?[1-9][0-9]*\n");
    folder.script(
        "valid",
        "n='(0|-?[1-9][0-9]*)'; IFS= read -r line && ! read more && echo \"$line\" | grep -Eqx -e \"$n $n\"",
    );
    folder.json("verify --validator valid").exits(0).faults(&[]);
}

#[test]
fn a_statement_with_another_bound_is_named() {
    let folder = with_spec(REACHED);
    folder
        .write("statement.md", "# Sum\n\n## Input\n$0 \\le a \\le 20$, $2 \\le b \\le 22$\n")
        .json("verify")
        .faults(&[]);
    folder.write("statement/problem.sv.tex", "\\section*{Indata}\n$0 \\le a \\le 2 \\cdot 10^2$\n");
    folder.json("verify").faults(&["warning statement-mismatch statement/problem.sv.tex:2"]);
}

#[test]
fn answers_that_hardly_vary_are_a_note() {
    let folder = Folder::new();
    (0..5).for_each(|a| _ = folder.case(&format!("data/{a}"), format!("{a} {}\n", 9 - a), "9\n"));
    folder.write("problem.toml", "").script("submissions/accepted/sum", SUM_SH);
    folder.judge("verify").exits(0).says("note[same-answers]").says("all 5 cases have the same answer");
    folder.case("data/other", "1 1\n", "2\n").judge("verify").exits(0).omits("same-answers");
}

/// The libraries themselves are not needed: these validators only write their logs.
#[test]
fn without_a_spec_the_validators_log_gives_the_bounds() {
    let validator = |call: &str, option: &str, log: &str| {
        format!(
            r#"#include <stdio.h>
            #include <string.h>
            // {call}
            int main(int argc, char** argv) {{
                int a, b;
                if (scanf("%d %d", &a, &b) != 2) return 1;
                if (argc == 3 && !strcmp(argv[1], "{option}")) fprintf(fopen(argv[2], "w"), {log});
            }}"#
        )
    };
    let testlib = validator(
        "registerValidation(argc, argv);",
        "--testOverviewLogFileName",
        r#""\"a\":%s\n", a ? "" : " min-value-hit""#,
    );
    let bapctools = validator(
        "InputValidator v(argc, argv);",
        "--constraints_file",
        r#""Location:a a %d 0 %d %d 0 99\n", !a, a, a"#,
    );
    for (source, missed) in
        [(testlib, "no case reaches the maximum of a"), (bapctools, "no case reaches a <= 99 (the nearest is 20)")]
    {
        if have("g++") {
            let folder = native();
            folder
                .write("v.cpp", source)
                .judge("verify --validator v.cpp")
                .exits(0)
                .says("note[bound-not-reached] v.cpp")
                .says(missed);
        }
    }
}

#[test]
fn a_validator_may_leave_to_the_spec_only_what_the_real_judge_checks_too() {
    let own = with_spec(REACHED);
    own.script("rest", "exit 42").write("problem.toml", "time_limit = \"5s\"\nvalidator = \"rest\"\n");
    own.write("data/invalid/big.in", "21 2\n").json("verify --strict").exits(0).faults(&[]);
    std::fs::remove_file(own.path("data/invalid/big.in")).unwrap();
    std::fs::rename(own.path("input.spec"), own.path("outer.spec")).unwrap();
    own.write("judge.toml", "spec = \"outer.spec\"\n").judge("verify").says("rest: accepts damaged copies");

    let published = kattis("name: Sum\n");
    published.write("input.spec", REACHED).judge("verify").says("warning[lax-validator]");
    published.write("data/invalid_input/big.in", "21 2\n").judge("verify").exits(1).says("error[invalid-accepted]");
}
