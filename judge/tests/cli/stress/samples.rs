//! `judge stress` with no generator: from the samples alone, or from a spec.

use super::{awk, found};
use crate::support::Folder;

const STRESS: &str = "stress sol --against sum --duration 5m";

/// Prints the sum of the array, plus what `bug` adds to `s`. The array has `n` items, the last of which is `$NF`.
fn sum_with(bug: &str) -> String {
    awk(&format!("NR == 1 {{ n = $1 }} NR == 2 {{ for (i = 1; i <= NF; i++) s += $i; {bug}; printf \"%.0f\\n\", s }}"))
}

fn samples(bug: &str) -> Folder {
    let folder = Folder::new();
    folder.case("1", "4\n3 14 15 9\n", "41\n").case("2", "6\n20 7 18 7 8 28\n", "88\n");
    folder.script("sum", &sum_with("")).script("sol", &sum_with(bug));
    folder
}

#[test]
fn the_samples_are_enough_and_the_case_can_be_run_again() {
    let folder = samples("if ($1 == $2 && $2 == $3) s++");
    let outcome = folder.judge(STRESS);
    outcome
        .exits(1)
        .says("guessed from 2 cases")
        .says("│ a[n]\n")
        .says("judge spec --write")
        .says("│ 1 1 1\n")
        .omits("check:");
    assert_eq!(
        std::fs::read_dir(folder.path("."))
            .unwrap()
            .filter(|it| it.as_ref().unwrap().path().extension().is_some())
            .count(),
        4
    );

    for flag in ["", "--no-cache"] {
        let found = found(&folder.json(&format!("{STRESS} --time-limit 3s {flag}")));
        let rerun = found["rerun"].as_str().unwrap().strip_prefix("judge ").unwrap();
        folder.judge(rerun).exits(1).says("(3 s").says("0 passed, 1 failed");
        folder.judge(&rerun.replace("run sol", "run sum")).exits(0).says("1 passed");
        std::fs::remove_dir_all(std::path::Path::new(found["case"]["path"].as_str().unwrap()).parent().unwrap())
            .unwrap();
    }
}

#[test]
fn it_widens_to_one_element_and_to_round_bounds_and_says_so() {
    let found_for = |bug| found(&samples(bug).json(STRESS));
    let single = found_for("if (n == 1) s++");
    assert_eq!(
        (single["case"]["text"].as_str(), single["unlike_samples"][0].as_str()),
        (Some("1\n1\n"), Some("2 <= n"))
    );
    assert_eq!(found_for("if ($1 > 99) s++")["case"]["text"], "3\n100 1 1\n");
    assert_eq!(found_for("if (s > 2147483647) s++")["verdict"], "WA");
}

#[test]
fn a_relation_that_the_samples_keep_is_not_broken_for_a_verdict() {
    let folder = samples("for (i = 2; i <= NF; i++) if ($i < $(i - 1)) s++");
    folder.case("1", "5\n3 9 14 15 26\n", "67\n").case("2", "6\n2 7 8 18 20 28\n", "83\n");
    let outcome = folder.json("stress sol --against sum --duration 8s");
    assert!(outcome.report()["stress"][0]["counterexample"].is_null(), "{}", outcome.text());
    assert!(outcome.report()["stress"][0]["drafted"]["text"].as_str().unwrap().contains("increasing(a)"));
}

#[test]
fn inputs_that_the_trusted_solution_fails_are_skipped() {
    let folder = samples("if ($1 == 77) s++");
    folder.script("sum", &sum_with("if (n % 2) exit 1; if (n == 8) while (1) {}"));
    let case = &found(&folder.json(STRESS))["case"];
    // The even length that it ends with depends on which input failed first.
    let (input, answer) = (case["text"].as_str().unwrap(), case["answer"]["lines"][0].as_str().unwrap());
    let numbers: Vec<i64> = input.split_whitespace().map(|word| word.parse().unwrap()).collect();
    assert_eq!((numbers[0] % 2, numbers[1]), (0, 77), "{input}");
    assert_eq!(answer, numbers[1..].iter().sum::<i64>().to_string());
}

#[test]
fn a_crash_is_found_on_an_input_too_large_for_the_trusted_solution() {
    let folder = samples("if (n > 5000) exit 3");
    folder.script("sum", &sum_with("if (n > 50) while (1) {}"));
    folder.write("input.spec", "n\na[n]\nwhere\n    1 <= n <= 10000\n    1 <= a <= 99\n");
    let found = found(&folder.json("stress sol --against sum --time-limit 0.3s --duration 20s"));
    assert_eq!(found["verdict"], "RTE");
    assert!(!std::path::Path::new(found["case"]["path"].as_str().unwrap()).with_extension("ans").exists());
}

#[test]
fn with_no_trusted_solution_a_crash_is_found_and_nothing_passes() {
    assert_eq!(
        found(&samples("if (n == 7) exit 3").json("stress sol --duration 5m"))["case"]["text"],
        "7\n1 1 1 1 1 1 1\n"
    );
    samples("s++")
        .judge("stress sol --duration 2s")
        .exits(2)
        .says("no output was checked")
        .says("--against")
        .omits("AC ");
}

#[test]
fn a_trusted_solution_that_fails_a_sample_is_named() {
    let folder = samples("");
    folder.script("sum", &sum_with("s++"));
    folder.judge(STRESS).says("trusted-fails").says("the trusted solution gets WA on case");
}

#[test]
fn a_spec_with_no_cases_is_enough_to_find_a_constant_of_the_source() {
    let folder = Folder::new();
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 1e9\n").script("sum", "cat");
    folder.script("sol", "read n; [ $n = 735134400 ] || echo $n");
    assert_eq!(found(&folder.json(STRESS))["case"]["text"], "735134400\n");
}

#[test]
fn the_slowest_input_is_shown_against_the_limit() {
    let folder = samples("for (i = 0; i < n * n; i++) t += i");
    folder.write("input.spec", "n\na[n]\nwhere\n    1 <= n <= 1000\n    1 <= a <= 9\n");
    let outcome = folder.json("stress sol --slowest --time-limit 20s --duration 4s");
    let slowest = &outcome.exits(0).report()["stress"][0]["slowest"];
    assert!(slowest["case"]["bytes"].as_u64() > Some(1000) && slowest["cpu_ms"].as_f64() > Some(0.0), "{slowest}");
    folder.judge("stress sol --slowest --time-limit 20s --duration 2s").says("% of the limit of 20.0 s");
    folder.script("sol", &sum_with("while (n > 900) {}"));
    folder.json("stress sol --slowest --time-limit 0.2s --duration 5m").exits(1).verdicts("TLE");
}

#[test]
fn builds_do_not_count_against_the_duration() {
    let folder = samples("");
    folder.script("slow/build", "sleep 4").script("slow/run", "echo 0");
    folder.judge("stress slow --against sum --duration 3s").exits(1);
}

#[test]
fn a_long_guessed_format_is_cut_in_the_terminal_and_whole_in_the_json() {
    let folder = Folder::new();
    for k in 1..=2 {
        let rows = format!("-{k}00 {k}000 {k}.25\n{k}0000 w{k}x\n{k}.5\n{k}00 w{k}x {k}.125 {k}:{k}\n");
        folder.case(&k.to_string(), format!("{rows}x{k} {k}.75 y{k} {k}.5 z{k} {k}.25 v{k} {k}.5\nword\n"), "0\n");
    }
    folder.script("sum", "echo 0").script("sol", "echo 1");
    folder.judge(STRESS).exits(1).says("and more; --json has all").omits("len(");
    folder.json(STRESS).exits(1).says("len(");
}
