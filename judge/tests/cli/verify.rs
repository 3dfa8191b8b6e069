//! `judge verify`. Each test adds a fault to a correct problem, and checks that only the faulty file is reported.

mod advice;
mod caching;
mod contest;
mod data;
mod declared;
mod order;
mod promises;
mod readiness;
mod scoring_table;
mod spec;
mod submissions;
mod tools;

use crate::support::{Folder, Outcome, SUM_SH, path_with};
use serde_json::Value;

/// Accepts one line of two numbers from 0 to 99, with exit code 42.
const VALIDATOR: &str = r#"IFS= read -r line || exit 1
n='(0|[1-9][0-9]?)'
printf '%s\n' "$line" | grep -Eqx "$n $n" || { echo "line 1: not two small numbers" >&2; exit 1; }
IFS= read -r more && { echo "line 2: expected the end" >&2; exit 1; }
exit 42"#;

const SWAPPED_SH: &str = "read a b; echo $((b + a))";
const SPIN_SH: &str = "while :; do :; done";

/// The sum problem, with its validator and submissions, in the folder that `judge` runs in.
fn native() -> Folder {
    let folder = Folder::new();
    folder.write("problem.toml", "time_limit = \"5s\"\nvalidator = \"validator\"\n").script("validator", VALIDATOR);
    fill(folder)
}

fn kattis(problem_yaml: &str) -> Folder {
    let folder = Folder::new();
    folder.write("problem.yaml", problem_yaml).script("input_validators/validator", VALIDATOR);
    fill(folder)
}

fn fill(folder: Folder) -> Folder {
    folder.case("data/sample/1", "2 2\n", "4\n").case("data/secret/1", "1 2\n", "3\n");
    folder.case("data/secret/2", "20 22\n", "42\n").case("data/secret/3", "0 7\n", "7\n");
    folder.script("submissions/accepted/sum", SUM_SH).script("submissions/accepted/swapped", SWAPPED_SH);
    folder.script("submissions/wrong_answer/product", "read a b; echo $((a * b))");
    folder
}

/// Prints the correct sum, but runs `fault` instead when `a` equals `at`.
fn sum_but(at: u32, fault: &str) -> String {
    format!("read a b; if [ \"$a\" = {at} ]; then {fault}; else echo $((a + b)); fi")
}

fn remove(folder: &Folder, name: &str) {
    let path = folder.path(name);
    std::fs::remove_file(&path).or_else(|_| std::fs::remove_dir_all(&path)).unwrap();
}

impl Outcome {
    /// Asserts the errors and warnings, each as `SEVERITY CODE PATH[:LINE]`.
    #[track_caller]
    fn faults(&self, expected: &[&str]) -> &Self {
        let report = self.report();
        let all = report["findings"].as_array().unwrap().iter().filter(|it| it["severity"] != "note");
        let show = |it: &Value| {
            let line = it["line"].as_u64().map(|line| format!(":{line}")).unwrap_or_default();
            ["severity", "code", "path"].map(|key| it[key].as_str().unwrap()).join(" ") + &line
        };
        let mut found: Vec<_> = all.map(show).collect();
        found.sort();
        assert_eq!(found, expected, "\n{:#}", report["findings"]);
        self
    }

    #[track_caller]
    fn leaves_unchecked(&self, expected: &[&str]) -> &Self {
        let report = self.report();
        let found: Vec<_> = report["not_checked"].as_array().unwrap().iter().map(|it| &it["what"]).collect();
        assert_eq!(found, expected, "\n{:#}", report["not_checked"]);
        self
    }

    /// One field of each case of a submission, with spaces between them.
    #[track_caller]
    fn row(&self, program: &str, field: &str) -> String {
        let report = self.report();
        let run = report["runs"].as_array().unwrap().iter().find(|run| run["program"] == program).unwrap();
        let cells = run["cases"].as_array().unwrap().iter().map(|case| case[field].to_string().replace('"', ""));
        cells.collect::<Vec<_>>().join(" ")
    }
}

#[test]
fn a_clean_problem_passes_with_nothing_left_unchecked() {
    for folder in [native(), kattis("name: Sum\n"), kattis("problem_format_version: 2025-09\n")] {
        folder.json("verify --strict").exits(0).faults(&[]).leaves_unchecked(&[]);
    }
    native().judge("verify").says("wrong_answer/product").says("0 errors, 0 warnings").says("suggested: 1 s");
}

#[test]
fn a_plain_folder_says_what_it_lacks_and_takes_a_validator() {
    let folder = Folder::with_sum_cases();
    let lacking = ["the inputs", "the answers and the time limit", "the strength of the data"];
    folder.json("verify").exits(2).faults(&[]).leaves_unchecked(&lacking);
    folder.judge("verify").exits(2).says("nothing was checked");
    folder.script("validator", VALIDATOR).judge("verify --validator validator").exits(0);
    folder.case("3", "100 1\n", "101\n").script("validator", &VALIDATOR.replace("exit 42", "exit 0"));
    folder.json("verify --validator validator").exits(1).faults(&["error invalid-input 3.in:1"]);
}

#[test]
fn no_cases_is_not_a_pass() {
    Folder::new().json("verify").exits(2).faults(&["error no-cases ."]);
}

#[test]
fn an_unreadable_problem_does_not_stop_the_others() {
    let folder = Folder::new();
    folder.write("a/problem.toml", "time_limit = \n").write("b/problem.toml", "").case("b/data/1", "1 \n", "1\n");
    let faults = ["error unreadable-problem a/problem.toml:1", "warning trailing-space b/data/1.in:1"];
    folder.json("verify -p a -p b").exits(2).faults(&faults);
}

#[test]
fn a_missing_toolchain_is_not_checked_and_fails_only_under_strict() {
    let folder = native();
    folder.write("judge.toml", "[languages.rare]\nextensions = [\"rare\"]\nrun = \"no-such-tool {dir}/{main}\"\n");
    folder.write("submissions/accepted/a.rare", "x\n");
    folder.json("verify").exits(0).faults(&[]).leaves_unchecked(&["accepted/a.rare"]);
    folder.judge("verify --strict --json saved.json").exits(1).says("needs review");
    folder.judge("report saved.json").exits(1);
    folder.judge("export --strict --format kattis -o .out").exits(1).says("accepted/a.rare");
    assert!(!folder.path(".out").exists());
    std::fs::remove_file(folder.path("saved.json")).unwrap();
    folder.write("submissions/accepted/b.unheard", "x\n");
    folder.judge("verify").exits(0).says("accepted/b.unheard: its language is not known").omits("--lang");
}

#[test]
fn shards_that_disagree_on_a_toolchain_are_not_merged() {
    let (folder, tools) = (native(), Folder::new());
    folder.write("judge.toml", "[languages.rare]\nextensions = [\"rare\"]\nrun = \"rare-tool {dir}/{main}\"\n");
    folder.write("submissions/wrong_answer/a.rare", "x\n");
    let path = path_with(&tools.script("bin/rare-tool", "echo 0").path("bin"));
    Outcome::of(folder.command("verify --shard 1/2 --json 1.json").env("PATH", path));
    folder.judge("verify --shard 2/2 --json 2.json");
    folder.judge("report 1.json 2.json").exits(2).says("only some of the shards could build wrong_answer/a.rare");
}

#[test]
fn chosen_cases_are_checked_and_the_rest_is_reported_as_not_checked() {
    let folder = native();
    let rest = ["scores, that wrong submissions fail, and the time limit"];
    folder.json("verify -t sample").exits(0).faults(&[]).leaves_unchecked(&rest);
    folder.script("submissions/accepted/bad", &sum_but(2, "echo 5"));
    folder.json("verify -t sample").exits(1).faults(&["error wrong-verdict submissions/accepted/bad"]);
}
