use super::{VALIDATOR, kattis, native};
use crate::support::{Folder, have};

/// A Kattis checker: the output is its standard input, and the answer is `$2`.
const CHECKER: &str = r#"[ "$(cat)" = "$(cat "$2")" ] && exit 42; exit 43"#;
const CHECKER_PATH: &str = "output_validators/check";

fn with_checker(body: &str) -> Folder {
    let folder = kattis("validation: custom\n");
    folder.script(CHECKER_PATH, body);
    folder
}

#[test]
fn the_invalid_inputs_that_a_lax_validator_accepts_are_listed() {
    let folder = native();
    folder.script("validator", &VALIDATOR.replace("(0|[1-9][0-9]?)", "[0-9]+"));
    let listed = "with a leading zero; a huge first number; a huge last number\"";
    folder.json("verify").exits(0).faults(&["warning lax-validator validator"]).says(listed);
}

#[test]
fn an_input_is_invalid_if_any_validator_rejects_it() {
    let folder = kattis("name: Sum\n");
    folder.script("input_validators/anything", "exit 42").write("data/invalid_input/big.in", "100 1\n");
    folder.json("verify").exits(0).faults(&[]);
    folder.write("data/secret/1.in", "01 2\n");
    folder.json("verify").exits(1).faults(&["error invalid-input data/secret/1.in:1"]);
}

#[test]
fn a_validator_that_accepts_a_declared_invalid_input_is_at_fault() {
    let folder = native();
    folder.write("data/invalid/big.in", "100 1\n").write("data/invalid/crlf.in", "1 1\r\n");
    folder.json("verify").exits(0).faults(&[]);
    folder.script("validator", "exit 0");
    folder.json("verify").exits(1).faults(&["error invalid-accepted validator"]).says("data/invalid/big.in");
}

#[test]
fn a_validator_that_rejects_everything_is_one_finding() {
    let folder = kattis("name: Sum\n");
    folder.script("input_validators/validator", "exit 0");
    folder.json("verify").exits(1).faults(&["error broken-validator input_validators/validator"]).says("only 42");
}

#[test]
fn checktestdata_accepts_with_exit_code_0_even_in_a_kattis_package() {
    let folder = kattis("name: Sum\n");
    folder.write("judge.toml", "[languages.checktestdata]\ncompile = \"\"\nrun = \"sh {dir}/{main}\"\n");
    folder.write("input_validators/format.ctd", "grep -q '^20' || exit 0; echo '1:1 too large' >&2; exit 1\n");
    folder.json("verify").exits(1).faults(&["error invalid-input data/secret/2.in:1"]);
}

#[test]
fn tools_that_do_not_compile_are_named() {
    if have("gcc") {
        let folder = kattis("validation: custom\n");
        folder.write("input_validators/v.c", "int main() { return x; }\n").write("output_validators/c.c", "}\n");
        let faults = ["error broken-validator input_validators/v.c", "error judge-error output_validators/c.c"];
        folder.json("verify").exits(2).faults(&faults);
    }
}

#[test]
fn a_checker_is_probed_with_outputs_that_cannot_be_right() {
    with_checker(CHECKER).json("verify --strict").exits(0).faults(&[]);
    let first_line = CHECKER.replace("$(cat)", "$(head -n 1)");
    with_checker(&first_line)
        .json("verify")
        .exits(0)
        .faults(&["warning lax-checker output_validators/check"])
        .says("junk appended");
    let fragile = format!("x=$(cat); [ -n \"$x\" ] || exit 1; {}", CHECKER.replace("$(cat)", "$x"));
    with_checker(&fragile).json("verify").exits(0).faults(&["warning fragile-checker output_validators/check"]);
}

#[test]
fn a_checker_that_accepts_anything_is_blamed_and_not_the_data() {
    let outcome = with_checker("exit 42").json("verify");
    outcome.exits(1).faults(&["error lax-checker output_validators/check"]).leaves_unchecked(&["wrong_answer/product"]);
}

#[test]
fn a_checker_that_accepts_nothing_is_blamed_and_not_the_submissions() {
    with_checker("exit 43").json("verify").exits(1).faults(&["error valid-rejected output_validators/check"]);
}

#[test]
fn a_checker_that_fails_is_one_finding() {
    with_checker("exit 1").json("verify").exits(2).faults(&["error judge-error output_validators/check"]);
}

#[test]
fn a_wrong_answer_file_is_found_with_a_custom_checker() {
    let folder = with_checker(CHECKER);
    folder.write("data/secret/2.ans", "41\n");
    folder.json("verify").exits(1).faults(&["error wrong-answer-file data/secret/2.ans"]);
}

#[test]
fn declared_outputs_get_the_verdict_of_their_folder() {
    let folder = with_checker(CHECKER);
    folder.case("data/valid_output/a", "1 1\n", "2\n").write("data/valid_output/a.out", "2\n");
    folder.case("data/invalid_output/b", "1 1\n", "2\n").write("data/invalid_output/b.out", "3\n");
    folder.json("verify").exits(0).faults(&[]);
    folder.write("data/valid_output/a.out", "02\n").write("data/invalid_output/b.out", "2\n\n");
    let faults = ["error invalid-accepted output_validators/check", "error valid-rejected output_validators/check"];
    folder.json("verify").exits(1).faults(&faults);
}

#[test]
fn an_interactive_problem_is_verified() {
    let folder = kattis("validation: custom interactive\n");
    folder.script(CHECKER_PATH, r#"cat "$1"; read -r sum; [ "$sum" = "$(cat "$2")" ] && exit 42; exit 43"#);
    folder.json("verify --strict").exits(0).faults(&[]);
    folder.script("submissions/accepted/swapped", "read a b; echo 4");
    folder.json("verify").exits(1).faults(&["error wrong-verdict submissions/accepted/swapped"]);
}

#[test]
fn a_validator_that_crashes_has_not_rejected_the_input() {
    let folder = native();
    folder.script("validator", &VALIDATOR.replace("exit 42", r#"[ "$line" = "20 22" ] && kill -SEGV $$; exit 42"#));
    folder.json("verify").exits(1).faults(&["error broken-validator validator"]).says("secret/2");
}

#[test]
fn probes_with_no_small_case_are_reported_as_not_checked() {
    let folder = Folder::new();
    folder.case("1", "1\n".repeat(1 << 19), "1\n").script("validator", "exit 0");
    folder.judge("verify --validator validator").exits(0).says("no case is both valid and below 1 MiB");
}

#[test]
fn checktestdata_judges_small_and_large_inputs_alike() {
    if !have("pyctd") {
        return;
    }
    let folder = kattis("name: Sum\n");
    super::remove(&folder, "input_validators");
    let script = "INT(0, 99) SPACE INT(0, 99) NEWLINE\nWHILE(!ISEOF) STRING(\"padding\") NEWLINE END\n";
    folder.write("input_validators/format.ctd", script);
    let padding = "padding\n".repeat(30_000);
    folder.case("data/secret/large", format!("1 3\n{padding}"), "4\n").json("verify").exits(0).faults(&[]);
    folder.case("data/secret/large", format!("1 3\n{padding}oops\n"), "4\n").case("data/secret/1", "100 1\n", "101\n");
    let faults = ["error invalid-input data/secret/1.in:1", "error invalid-input data/secret/large.in:30002"];
    folder.json("verify").exits(1).faults(&faults).says("outside of range");
    folder.write("input_validators/format.ctd", "INT(0, 99) SPAEC\n");
    folder.json("verify").exits(1).faults(&["error broken-validator input_validators/format.ctd"]);
}
