//! What a package declares is checked.

use super::{SUM_SH, VALIDATOR, kattis, native, sum_but};
use crate::packages::{polygon, scores};
use crate::support::Folder;

const CURRENT: &str = "problem_format_version: 2025-09\n";
const CHECKER: &str = "cmp -s - $2 && exit 42; exit 43";

#[test]
fn answer_validators_get_the_answer_and_the_input() {
    let folder = kattis(CURRENT);
    folder.script(
        "answer_validators/v",
        "read a b <$1; read sum; [ $sum = $((a + b)) ] && [ $sum -le ${2:-99} ] && exit 42",
    );
    folder.case("data/invalid_answer/1", "1 1\n", "3\n").json("verify").faults(&[]);
    folder.write("data/secret/test_group.yaml", "answer_validator_args: ['9']\n");
    folder
        .case("data/invalid_answer/2", "1 1\n", "2\n")
        .json("verify")
        .exits(1)
        .faults(&["error invalid-accepted data/invalid_answer/2.ans", "error invalid-answer data/secret/2.ans"]);
    folder
        .script("answer_validators/v", "exit 43")
        .json("verify")
        .faults(&["error broken-validator answer_validators/v"]);
}

#[test]
fn the_output_that_contestants_see_must_be_accepted() {
    let folder = kattis(CURRENT);
    folder.write("data/sample/1.out", "4\n").json("verify").faults(&[]);
    folder
        .write("data/sample/1.out", "5\n")
        .json("verify")
        .exits(1)
        .faults(&["error wrong-sample-output data/sample/1.out"]);

    // Here an answer is not an output.
    let folder = kattis(CURRENT);
    folder.script("output_validator/v", r#"[ "sum $(cat)" = "$(cat $2)" ] && exit 42; exit 43"#);
    for name in ["sample/1", "secret/1", "secret/2", "secret/3"].map(|name| format!("data/{name}.ans")) {
        folder.write(&name, format!("sum {}", folder.read(&name)));
    }
    folder.json("verify").faults(&["error wrong-sample-output data/sample/1.ans"]);
    folder.write("data/sample/1.ans.statement", "4\n").json("verify").faults(&[]);
}

#[test]
fn polygons_validator_and_checker_tests_must_get_their_verdicts() {
    let with = |validator_verdict: &str, checker_verdict: &str| {
        let set = |name: &str, verdict: &str| {
            let patterns = [("input", ""), ("output", ".o"), ("answer", ".a")]
                .map(|(file, end)| format!("<{file}-path-pattern>files/{name}%d{end}</{file}-path-pattern>"));
            format!(r#"<testset>{}<tests><test verdict="{verdict}"/></tests></testset>"#, patterns.concat())
        };
        let validator = format!(r#"<validator><source path="files/v"/>{}</validator>"#, set("v", validator_verdict));
        let end = format!("{}</checker><validators>{validator}</validators>", set("c", checker_verdict));
        let folder = polygon(|xml| xml.replace("</checker>", &end));
        folder.script("p/files/v", VALIDATOR).write("p/files/v1", "100 1\n");
        folder.write("p/files/c1", "not an input\n").write("p/files/c1.o", "1\n").write("p/files/c1.a", "2\n");
        folder.json("verify -p p")
    };
    with("invalid", "wrong-answer").faults(&[]);
    with("valid", "presentation-error").faults(&["error valid-rejected p/files/v"]);
    with("invalid", "ok").faults(&["error valid-rejected p/files/check.sh"]);
}

#[test]
fn testlibs_partial_points_count_and_never_pass() {
    let folder = polygon(str::to_owned);
    folder.script("p/files/check.sh", "echo cost: 12 >&2; echo 'partially correct (4) some' >&2; exit 4");
    assert_eq!(scores(folder.json("run sum -p p").exits(1)), "8: 0=- 1=8 2=0");
}

#[test]
fn rules_beside_a_problem_toml_apply() {
    let folder = native();
    folder.write("problem.toml", folder.read("problem.toml") + "[groups.a]\npoints = 30\n[groups.b]\npoints = 70\n");
    folder.case("data/secret/a/1", "5 1\n", "6\n").case("data/secret/b/1", "6 1\n", "7\n");
    folder.script("submissions/partially_accepted/a", &sum_but(6, "echo 0"));
    let rules = |score| format!("partially_accepted/a:\n  score: {score}\n  secret/a:\n    score: 30\n");
    folder.write("submissions/submissions.yaml", rules(30)).json("verify").faults(&[]);
    folder
        .write("submissions/submissions.yaml", rules(70))
        .json("verify")
        .faults(&["error wrong-verdict submissions/partially_accepted/a"]);
}

#[test]
fn a_group_that_is_skipped_is_not_accepted() {
    let folder = kattis(&format!("{CURRENT}type: scoring\n"));
    folder
        .write("data/secret/test_group.yaml", "require_pass: sample\n")
        .script("submissions/rejected/a", &sum_but(2, "echo 0"));
    let with_rule =
        |rule| folder.write("submissions/submissions.yaml", format!("rejected/a:\n  secret:\n    {rule}\n"));
    with_rule("permitted: [AC]").json("verify").exits(1).faults(&["error wrong-verdict submissions/rejected/a"]);
    with_rule("required: [WA, TLE, RTE]").json("verify").faults(&[]);
}

#[test]
fn a_failed_sample_is_reported_although_it_does_not_score() {
    let folder = kattis("type: scoring\n");
    folder.write("data/testdata.yaml", "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 3\n");
    folder.script("submissions/accepted/a", &sum_but(2, "echo 0"));
    folder.json("verify").faults(&["warning wrong-verdict submissions/accepted/a"]).says("WA on sample/1");
    folder.judge("run submissions/accepted/a").exits(1);
}

#[test]
fn the_folder_wins_over_a_tag_that_contradicts_it() {
    let tagged = |path: &str, tag: &str, body: &str| {
        let folder = kattis("");
        folder.script(&format!("submissions/{path}"), &format!("# @EXPECTED_RESULTS@: {tag}\n{body}")).json("verify")
    };
    tagged("accepted/a", "CORRECT, WRONG-ANSWER", &sum_but(20, "echo 0"))
        .faults(&["error wrong-verdict submissions/accepted/a", "warning conflicting-label submissions/accepted/a:2"]);
    tagged("wrong_answer/a", "CORRECT", SUM_SH).faults(&[
        "error weak-data submissions/wrong_answer/a",
        "warning conflicting-label submissions/wrong_answer/a:2",
    ]);
    tagged("wrong_answer/a", "WRONG-ANSWER, RUN-ERROR", "exit 1").faults(&[]);
}

#[test]
fn a_required_message_is_found_anywhere_in_the_checkers_text() {
    let folder = kattis(CURRENT);
    folder.script("output_validator/v", &format!("(seq 9999; echo bad sum) >$3judgemessage.txt; {CHECKER}"));
    let requiring =
        |text| folder.write("submissions/submissions.yaml", format!("wrong_answer/*:\n  message: {text}\n"));
    requiring("bad sum").json("verify").faults(&[]);
    requiring("good sum").json("verify").faults(&["error wrong-verdict submissions/wrong_answer/product"]);
}

#[test]
fn a_custom_score_must_be_written() {
    let folder = kattis("type: scoring\nvalidation: custom score\n");
    folder.script("output_validators/v", CHECKER).judge("run submissions/accepted/sum").exits(2).says("no score.txt");
    folder
        .script("output_validators/v", &format!("echo 1 >$3score.txt; {CHECKER}"))
        .judge("run submissions/accepted/sum")
        .exits(0);
}

#[test]
fn a_grader_is_told_only_the_verdicts_of_its_protocol() {
    let folder = kattis("type: scoring\nlimits: {output: 1}\n");
    folder
        .write("data/testdata.yaml", "grading: custom\n")
        .script("graders/g", "! grep -qEv '^(AC|WA|TLE|RTE) ' && echo WA 0");
    folder.script("flood", "yes").judge("run flood").exits(1);
}

#[test]
fn data_that_is_older_than_its_recipe_is_named() {
    let folder = native();
    let manifest =
        folder.read("problem.toml") + "generator = 'gen'\n[generated]\n'secret/g' = { args = '3', seed = 4 }\n";
    folder.write("problem.toml", &manifest).script("gen", "echo $1 $2").judge("gen").exits(0);
    folder.json("verify").faults(&[]);
    folder
        .write("problem.toml", manifest.replace("'3'", "'6'"))
        .json("verify")
        .faults(&["warning stale-file data/secret/g.in"]);
    folder
        .write("problem.toml", &manifest)
        .script("gen", "echo $2 $1")
        .json("verify")
        .faults(&["warning stale-file data/secret/g.in"]);
    folder.script("gen", "exit 1").json("verify").leaves_unchecked(&["whether the generated cases are up to date"]);
}

#[test]
fn a_checker_that_cannot_run_judges_nothing() {
    let language = "[languages.zz]\nextensions = ['zz']\nrun = 'no-such-tool {dir}/{main}'\n";
    for config in [language, ""] {
        let folder: Folder = kattis("validation: custom\n");
        folder.write("judge.toml", config).write("output_validators/v.zz", "");
        folder
            .json("verify")
            .exits(2)
            .faults(&["error judge-error output_validators/v.zz"])
            .leaves_unchecked(&["the submissions"]);
    }
}

#[test]
fn polygons_accepted_solutions_get_full_points_and_its_tests_match_their_recipes() {
    let folder = polygon(str::to_owned);
    folder.write("p/tests/03", "3 4\r\n").json("verify -p p").faults(&[]).omits("stale-file");
    folder.write("p/tests/03", "3 5\r\n").judge("verify -p p").says("note[stale-file] p/tests/03: ");
    folder.script("p/files/check.sh", "cmp -s $2 $3 || exit 1; echo points 4 >&2; exit 7");
    folder.write("p/tests/02.a", "4\n").write("p/tests/03.a", "8\n").write("p/tests/04.a", "11\n");
    folder.json("verify -p p").faults(&["warning wrong-verdict p/solutions/sum.sh"]);
}

#[test]
fn a_required_message_counts_only_in_judgemessage() {
    let folder = kattis(CURRENT);
    folder.write("submissions/submissions.yaml", "wrong_answer/*:\n  message: expected\n");
    folder.json("verify").faults(&[]).leaves_unchecked(&["the message for wrong_answer/product"]);
    for place in ["&2", "$3teammessage.txt", "$3judgeerror.txt"] {
        folder.script("output_validator/v", &format!("echo expected >{place}; {CHECKER}"));
        folder.json("verify").faults(&["error wrong-verdict submissions/wrong_answer/product"]);
    }
}

#[test]
fn a_word_of_a_tag_that_is_no_verdict_leaves_no_submission_out() {
    let tagged = |yaml: &str, path: &str, tag: &str| {
        let folder = kattis(yaml);
        folder.script(&format!("submissions/{path}"), &format!("# @EXPECTED_RESULTS@: {tag}\necho 0")).json("verify")
    };
    tagged("", "mixed/a", "WRONG-ANSWER, CHECK-MANUALLY").faults(&[]).leaves_unchecked(&[]);
    tagged("", "mixed/a", "RUN-ERROR, CHECK-MANUALLY").faults(&["error wrong-verdict submissions/mixed/a"]);
    tagged("", "mixed/a", "CHECK-MANUALLY").faults(&[]).leaves_unchecked(&["the result of mixed/a"]);
    tagged("", "accepted/a", "CHECK-MANUALLY").faults(&["error wrong-verdict submissions/accepted/a"]);
    tagged("", "accepted/a", "CORECT")
        .faults(&["error wrong-verdict submissions/accepted/a", "warning conflicting-label submissions/accepted/a:2"]);
    tagged(CURRENT, "run_time_error/a", "RUN-ERROR, WRONG-ANSWER").faults(&[
        "error wrong-verdict submissions/run_time_error/a",
        "warning conflicting-label submissions/run_time_error/a:2",
    ]);
}

#[test]
fn a_validator_that_cannot_be_run_is_not_checked() {
    let folder = kattis("name: Sum\n");
    folder.write("input_validators/v.viva", "<a b>;\n");
    folder.json("verify").leaves_unchecked(&["what input_validators/v.viva asks for"]);
}
