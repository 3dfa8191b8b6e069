use super::{CURRENT, package, scores};
use crate::support::Folder;

/// Groups `a`, `b` and `c` of two cases each. The program `weak` fails only the first case of `b`.
fn with_groups(problem_yaml: &str) -> Folder {
    let folder = package(problem_yaml);
    for (name, a) in ["a/1", "a/2", "b/1", "b/2", "c/1", "c/2"].into_iter().zip(11..) {
        folder.case(&format!("p/data/secret/{name}"), format!("{a} 0\n"), format!("{a}\n"));
    }
    folder.script("weak", "read a b; [ $a = 13 ] || echo $((a + b))");
    folder
}

#[test]
fn legacy_subtasks_score_the_same_under_a_newer_version_number() {
    for version in ["legacy", "2023-07-draft"] {
        let folder = with_groups(&format!("problem_format_version: {version}\ntype: scoring\n"));
        folder.write("p/data/testdata.yaml", "on_reject: continue\nrange: 0 100\ngrader_flags: ignore_sample\n");
        folder.write("p/data/secret/testdata.yaml", "grader_flags: first_error accept_if_any_accepted\n");
        for (group, points) in [("a", 20), ("b", 30), ("c", 50)] {
            let rules = format!("on_reject: break\naccept_score: {points}\ngrader_flags: min\n");
            folder.write(&format!("p/data/secret/{group}/testdata.yaml"), rules);
        }
        for jobs in [1, 8] {
            let outcome = folder.json(&format!("run weak -p p -j{jobs}"));
            outcome.exits(1).verdicts("AC AC AC WA SKIPPED AC AC");
            assert_eq!(scores(&outcome), "70: sample=1 secret=70 secret/a=20 secret/b=0 secret/c=50");
            assert_eq!(outcome.report()["runs"][0]["verdict"], "AC");
        }
        let stopped = folder.json("run weak -p p --fail-fast").exits(1).report();
        assert_eq!((&stopped["runs"][0]["verdict"], stopped["runs"][0]["score"].as_f64()), (&"WA".into(), None));
        assert!(scores(folder.json("run sum -p p").exits(0)).starts_with("100:"));
    }
}

#[test]
fn a_packages_own_grader_decides_and_one_with_invalid_output_is_a_judge_error() {
    let folder = package("type: scoring\n");
    folder.case("p/data/secret/1", "1 1\n", "2\n").case("p/data/secret/2", "1 1\n", "0\n");
    folder.write("p/data/sample/testdata.yaml", "accept_score: 0\n");
    folder.write("p/data/secret/testdata.yaml", "grading: custom\ngrader_flags: 7\non_reject: continue\n");
    folder.script("p/graders/g/run", "echo AC $(($1 * $(grep -c '^WA 0') + 1))");
    assert_eq!(scores(&folder.json("run sum -p p")), "8: sample=0 secret=8");
    for broken in ["echo fine", "echo AC 1; exit 3"] {
        let outcome = folder.script("p/graders/g/run", broken).json("run sum -p p");
        assert_eq!(outcome.exits(2).report()["runs"][0]["verdict"], "JE");
    }
}

#[test]
fn groups_have_points_aggregations_and_dependencies() {
    let folder = with_groups(&format!("{CURRENT}type: scoring\n"));
    folder.write("p/data/secret/a/test_group.yaml", "max_score: 20\nrequire_pass: sample\n");
    folder.write("p/data/secret/b/test_group.yaml", "max_score: 30\nscore_aggregation: sum\n");
    folder.write("p/data/secret/c/test_group.yaml", "max_score: 50\nrequire_pass: [secret/a, secret/b]\n");
    let outcome = folder.json("run weak -p p");
    outcome.exits(1).verdicts("AC AC AC WA AC SKIPPED SKIPPED");
    assert_eq!(scores(&outcome), "35: sample=- secret=35 secret/a=20 secret/b=15 secret/c=0");
    folder.write("p/data/secret/a/test_group.yaml", "max_score: 20\nrequire_pass: secret/c\n");
    folder.judge("run weak -p p").exits(2).says("test_group.yaml:2: `secret/c` is not an earlier group");
}

#[test]
fn a_draft_shares_the_points_that_are_left_among_the_groups_that_state_none() {
    let folder = with_groups("problem_format_version: 2023-07-draft\ntype: scoring\n");
    folder.write("p/data/secret/a/testdata.yaml", "scoring:\n  score: 10\n  aggregation: min\n");
    assert_eq!(scores(&folder.json("run weak -p p")), "55: sample=- secret=55 secret/a=10 secret/b=0 secret/c=45");
}

#[test]
fn a_validator_scores_each_case() {
    for (yaml, file, value, total) in [
        ("type: scoring\nvalidation: custom score\n".to_owned(), "score.txt", "2.5", "17.5:"),
        (format!("{CURRENT}type: scoring\n"), "score.txt", "2.5", "15:"),
        (format!("{CURRENT}type: scoring\n"), "score_multiplier.txt", "0.3", "30:"),
        (format!("{CURRENT}type: scoring\n"), "score.txt", "17", "-:"),
    ] {
        let folder = with_groups(&yaml);
        folder
            .script("p/output_validators/v/run", &format!("cmp - $2 || exit 43; echo {value} > \"$3{file}\"; exit 42"));
        let scores = scores(&folder.json("run sum -p p"));
        assert!(scores.starts_with(total), "{scores} for {yaml}");
    }
}

#[test]
fn the_exit_status_tolerates_rounding_but_not_a_failed_case() {
    let folder = with_groups("type: scoring\n");
    folder.write("p/data/testdata.yaml", "on_reject: continue\ngrader_flags: always_accept\n");
    folder.judge("run weak -p p").exits(1);
    folder.write("p/data/testdata.yaml", "range: 0 100\naccept_score: 0\n");
    for group in ["a", "b", "c"] {
        folder.write(
            &format!("p/data/secret/{group}/testdata.yaml"),
            "accept_score: 33.33333333333\ngrader_flags: min\n",
        );
    }
    folder.judge("run sum -p p").exits(0);
}

#[test]
fn a_chosen_case_that_earns_only_part_of_its_points_is_not_a_pass() {
    let folder = with_groups(&format!("{CURRENT}type: scoring\n"));
    folder.write("p/data/secret/a/test_group.yaml", "max_score: 20\nscore_aggregation: sum\n");
    folder.write("p/data/secret/b/test_group.yaml", "max_score: 10\nscore_aggregation: min\n");
    folder.write("p/data/secret/c/test_group.yaml", "max_score: 10\nscore_aggregation: min\nrequire_pass: secret/a\n");
    for (points, status) in [(5, 1), (10, 0)] {
        folder.script(
            "p/output_validators/v/run",
            &format!("cmp - $2 || exit 43; echo {points} > \"$3score.txt\"; exit 42"),
        );
        for cases in ["a/1", "a/*", "b/2", "b/*", "c/*"] {
            let command = format!("run sum -p p -t 'secret/{cases}'");
            assert_eq!(folder.json(&command).exits(status).case()["max_points"], 10.0);
            assert_eq!(folder.judge(&command).text().contains("for only part of the points"), status == 1);
        }
    }
}
