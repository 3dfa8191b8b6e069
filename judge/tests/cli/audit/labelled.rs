//! What `judge audit` does with real submissions: those that should fail and do not, and slow inputs for accepted ones.

use crate::support::{Folder, have};

/// The answer is the length of the array.
fn package(most: u32, greatest: u32) -> Folder {
    let folder = Folder::new();
    folder.write("problem.toml", "reference = \"submissions/accepted/a.sh\"\ntime_limit = \"0.5s\"\n");
    folder.write("input.spec", format!("n\na[n]\nwhere\n    1 <= n <= {most}\n    1 <= a <= {greatest}\n"));
    folder.case("data/sample/1", "1\n1\n", "1\n").script("submissions/accepted/a.sh", "head -n 1");
    folder
}

#[test]
fn a_wrong_submission_that_passes_the_data_gets_a_case_that_rejects_it() {
    let folder = package(2, 3);
    folder.script("submissions/wrong_answer/rare.sh", "read n; read a; [ \"$a\" = '3 2' ] && echo 0 || echo $n");
    folder.script("submissions/wrong_answer/caught.sh", "echo 7");
    folder.script("submissions/wrong_answer/mislabelled.sh", "head -n 1");
    let outcome = folder.judge("audit --duration 10m --save data/secret");
    outcome.exits(1).says("rejects-1 rejects wrong_answer/rare.sh").says("│ 3 2\n").omits("caught.sh");
    outcome.says("mislabelled.sh is labelled wrong_answer, but passes the data and 12 new inputs\n");
    outcome.says("1 proven gap, 1 labelled submission not rejected");
    assert_eq!(folder.read("data/secret/rejects-1.ans"), "2\n");
    folder.judge("audit --duration 10m").omits("rare.sh");
}

#[test]
fn the_attacks_that_a_labelled_submission_did_not_get_are_counted() {
    let folder = package(400, 1_000_000);
    folder.script("submissions/wrong_answer/mislabelled.sh", "sleep 0.1; head -n 1");
    let audit = &folder.json("audit --duration 2s").report()["audits"][0];
    assert!(audit["unrejected"][0]["not_tried"].as_u64().unwrap() > 0, "{audit}");
}

#[test]
fn no_case_is_saved_for_an_answer_that_an_accepted_submission_contests() {
    let folder = package(2, 3);
    let rare = "read n; read a; [ \"$a\" = '3 2' ] && echo 0 || echo $n";
    folder.script("submissions/wrong_answer/rare.sh", rare).script("submissions/accepted/b.sh", rare);
    let outcome = folder.json("audit --duration 10m");
    let audit = &outcome.exits(1).report()["audits"][0];
    assert!(
        audit["unrejected"][0]["rejection"].is_null() && audit["disputes"][0]["program"] == "accepted/b.sh",
        "{audit}"
    );
}

#[test]
fn attacks_time_out_both_a_slow_and_an_accepted_submission() {
    let folder = package(400, 1_000_000);
    // This loops if the first values go up and down by half of the range at every step.
    let zigzag = "awk 'NR == 1 { print } NR == 2 && NF > 300 { for (i = 1; i < 100; i += 2) \
        if ($i >= $(i + 2) || $(i + 1) <= $(i + 3) || $(i + 1) - $i < 500000) exit; while (1) i++ }'";
    folder.script("submissions/time_limit_exceeded/tree.sh", zigzag).script("submissions/accepted/b.sh", zigzag);
    let outcome = folder.json("audit --duration 20s");
    let audit = &outcome.exits(1).report()["audits"][0];
    let rejection = &audit["unrejected"][0]["rejection"];
    assert!(
        rejection["verdict"] == "TLE" && rejection["generated_by"].as_str().unwrap().contains("`zigzag`"),
        "{audit}"
    );
    assert!(audit["disputes"][0]["program"] == "accepted/b.sh" && audit["disputes"][0]["verdict"] == "TLE", "{audit}");
    assert!(audit["extra_cases"].as_array().unwrap().iter().any(|extra| extra["reason"] == "attack"), "{audit}");
}

#[test]
fn another_answer_of_a_slow_submission_is_a_dispute_and_no_gap() {
    let folder = package(2, 3);
    folder
        .script("submissions/time_limit_exceeded/brute.sh", "read n; read a; [ \"$a\" = '3 2' ] && echo 0 || echo $n");
    folder.write("submissions/compile_error/broken.c", "int main(");
    let outcome = folder.judge("audit --duration 10m");
    outcome.exits(1).says("brute.sh gets WA on dispute-1").says("0 proven gaps").omits("broken.c");
}

#[test]
fn no_case_is_saved_with_the_answer_of_a_solution_that_fails_the_data() {
    if !have("python3") {
        return;
    }
    let folder = Folder::new();
    folder.write("problem.toml", "reference = \"submissions/accepted/a.py\"\n");
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 5\n    whitespace is loose\n");
    // Only a small case that it fails stops the audit at once.
    folder.case("data/secret/1", "1\n", "1\n").case("data/secret/2", format!("{}5\n", " ".repeat(5000)), "5\n");
    folder.write("submissions/accepted/a.py", "print(min(int(input()), 3))\n");
    folder.script("submissions/wrong_answer/right.sh", "read n; echo $n");
    folder.judge("audit --duration 10m --save new").says("without any mutation").says("0 proven gaps");
    assert_eq!(folder.entries("new"), "");
}

#[test]
fn a_climb_with_no_legal_input_is_not_complete() {
    let folder = package(400, 9);
    folder.script("short", "read n; [ $n -le 2 ]");
    let outcome = folder.json("audit --duration 5s --validator short");
    let climb = &outcome.report()["audits"][0]["climb"];
    assert!(climb["tried"] == 0 && climb["is_complete"] == false, "{climb}");
}

#[test]
fn a_reference_that_is_an_accepted_submission_gets_one_dispute() {
    let folder = package(2, 3);
    folder.script("submissions/accepted/a.sh", "read n; read a; [ \"$a\" != '3 3' ] && echo $n");
    let outcome = folder.json("audit --duration 10m");
    let disputes = &outcome.exits(1).report()["audits"][0]["disputes"];
    assert!(disputes[0]["program"] == "accepted/a.sh" && disputes[1].is_null(), "{disputes}");
}

#[test]
fn a_reference_that_is_labelled_too_slow_is_not_held_to_the_limit() {
    let folder = package(2, 3);
    folder.write("problem.toml", "reference = \"submissions/time_limit_exceeded/brute.sh\"\n");
    folder.script("submissions/time_limit_exceeded/brute.sh", "head -n 1");
    let outcome = folder.json("audit --duration 10m");
    assert_eq!(outcome.report()["audits"][0]["compared"], serde_json::json!(["accepted/a.sh"]));
}
