//! The notes for a jury, on things that may be meant. None of them changes the exit status.

use super::{kattis, native, remove};
use crate::support::{Folder, SUM_SH};
use insta::assert_snapshot;
use serde_json::Value;

/// The findings with this code, a line each. They must be notes.
#[track_caller]
fn notes(folder: &Folder, args: &str, code: &str) -> String {
    let report = folder.json(args).report();
    let show = |finding: &Value| {
        assert_eq!(finding["severity"], "note");
        let line = finding["line"].as_u64().map(|line| format!(":{line}")).unwrap_or_default();
        format!("{}{line}: {}", finding["path"].as_str().unwrap(), finding["message"].as_str().unwrap())
    };
    let findings = report["findings"].as_array().unwrap().iter().filter(|finding| finding["code"] == code);
    findings.map(show).collect::<Vec<_>>().join("\n")
}

/// Gives the problem of `native` two subtasks.
fn set_points(folder: &Folder, small: &str, full: &str) {
    let small = format!("[groups.small]\ncases = [\"secret/1\"]\npoints = {small}\n");
    let full = format!("[groups.full]\ncases = [\"secret/*\"]\npoints = {full}\n");
    folder.write("problem.toml", format!("time_limit = \"5s\"\nvalidator = \"validator\"\n{small}{full}"));
}

#[test]
fn a_problem_with_all_three_notes_is_ready_under_strict() {
    let folder = native();
    remove(&folder, "submissions/accepted/swapped");
    set_points(&folder, "30", "60");
    folder.write("drivers/c/sum.h", "long sum();\n").write("attachments/sum.h", "int sum();\n");
    let outcome = folder.judge("verify --strict --json saved.json");
    for code in ["single-solution", "points-total", "attachment-differs"] {
        outcome.exits(0).says(&format!("note[{code}]")).says("0 errors, 0 warnings");
    }
    folder.judge("report saved.json").exits(0);
}

#[test]
fn a_copy_or_a_wrong_submission_is_no_second_solution() {
    let folder = native();
    let note = || notes(&folder, "verify", "single-solution");
    assert_eq!(note(), "");
    let alone = "submissions/accepted/sum: is the only right solution, so no other confirms the answers";
    folder.script("submissions/accepted/swapped", SUM_SH);
    assert_eq!(note(), format!("{alone}; accepted/swapped is a copy of it"));
    remove(&folder, "submissions/accepted/swapped");
    assert_eq!(note(), alone);
    remove(&folder, "submissions/accepted");
    assert_eq!(note(), "");
}

#[test]
fn the_reference_counts_as_a_solution() {
    let folder = native();
    folder.write("problem.toml", "time_limit = \"5s\"\nreference = \"model\"\n").script("model", SUM_SH);
    remove(&folder, "submissions/accepted/sum");
    assert_eq!(notes(&folder, "verify", "single-solution"), "");
    remove(&folder, "submissions/accepted");
    assert!(notes(&folder, "verify", "single-solution").starts_with("model: is the only right solution"));
}

#[test]
fn a_contestants_folder_gets_no_advice_for_a_jury() {
    let folder = Folder::with_sum_cases();
    folder.write("problem.toml", "url = \"https://example.org/1\"\nreference = \"brute\"\n").script("brute", SUM_SH);
    folder.judge("verify").exits(0).says("brute").omits("single-solution");
}

#[test]
fn subtasks_are_expected_to_add_up_to_100() {
    let folder = native();
    let note = |small, full, args| {
        set_points(&folder, small, full);
        notes(&folder, args, "points-total")
    };
    assert_eq!(note("30", "70", "verify"), "");
    assert_eq!(note("33.3", "66.7", "verify"), "");
    assert_eq!(note("30", "60", "verify -t sample"), "");
    assert_snapshot!(note("30", "60", "verify"), @".: the subtasks add up to 30 + 60 = 90, and not to the usual 100");
    assert!(note("40.1", "70.2", "verify").contains("40.1 + 70.2 = 110.3, and"));
}

#[test]
fn a_total_in_the_statements_table_takes_the_place_of_100() {
    let folder = native();
    set_points(&folder, "20", "30");
    let note = |last_rows: &str| {
        let table = format!("## Scoring\n\n| subtask | points |\n| --- | --- |\n| small | 20 |\n{last_rows}\n");
        notes(folder.write("statement.md", table), "verify", "points-total")
    };
    assert_eq!(note("| full | 30 |\n| **Total** | 50 |"), "");
    assert_snapshot!(note("| full | 30 |\n| Total | 100 |"), @"statement.md:7: gives a total of 100 points, but the subtasks add up to 20 + 30 = 50");
    assert!(note("| full | 30 |").contains("not to the usual 100"));
    // The warning `subtask-mismatch` names the row, which says more.
    assert_eq!(note("| full | 80 |"), "");
}

#[test]
fn a_kattis_packages_own_total_takes_the_place_of_100() {
    let folder = kattis("name: Sum\ntype: scoring\n");
    remove(&folder, "data/secret");
    folder.write("data/sample/testdata.yaml", "accept_score: 0\n");
    for (group, points, input, answer) in [(1, 20, "5 9\n", "14\n"), (2, 30, "99 99\n", "198\n")] {
        folder.case(&format!("data/secret/group{group}/1"), input, answer);
        let settings = format!("accept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n");
        folder.write(&format!("data/secret/group{group}/testdata.yaml"), settings);
    }
    let note =
        |total: u32| notes(folder.write("data/testdata.yaml", format!("range: 0 {total}\n")), "verify", "points-total");
    assert_eq!(note(50), "");
    assert_snapshot!(note(60), @".: is worth 60 points, but the subtasks add up to 20 + 30 = 50");
}

const DRIVER: &str = "#include \"{{solution}}\"\nint a[{{most}}];\nint main() {}\n";

#[test]
fn an_attachment_is_compared_with_the_driver_of_its_name() {
    let folder = native();
    folder.write("problem.toml", "time_limit = \"5s\"\n[constants]\nmost = 50\n").write("drivers/c/main.c", DRIVER);
    folder.write("attachments/readme.txt", "This has no driver.\n");
    let note = |text: &[u8]| notes(folder.write("attachments/main.c", text), "verify", "attachment-differs");
    let filled_in = DRIVER.replace("{{solution}}", "sum.c").replace("{{most}}", "50");
    for same in [DRIVER, &filled_in, &format!("\u{feff}{}\r\n", DRIVER.replace('\n', " \r\n"))] {
        assert_eq!(note(same.as_bytes()), "", "{same}");
    }
    let differing = [
        filled_in.replace("50", "40"),
        DRIVER.replace("int main() {}\n", ""),
        format!("{DRIVER}int more;\n"),
        DRIVER.replace("{}", &format!("{{ \x1b[31m{} }}", "long; ".repeat(50))),
        String::new(),
        "\x7fELF\0\0\0\x01\x02".to_owned(),
    ];
    assert_snapshot!(differing.map(|text| note(text.as_bytes())).join("\n"));
}

#[test]
fn an_attachment_may_equal_any_languages_driver_unless_its_folder_names_one() {
    let folder = kattis("name: Sum\n");
    folder.write("include/c/sum.h", "int sum();\n").write("include/cpp/sum.h", "auto sum();\n");
    folder.write("attachments/sum.h", "auto sum();\n").write("attachments/c/sum.h", "auto sum();\n");
    assert_snapshot!(notes(&folder, "verify", "attachment-differs"));
}

#[test]
fn an_attachment_that_links_out_of_the_package_is_not_quoted() {
    let (folder, elsewhere) = (native(), Folder::new());
    folder.write("drivers/c/sum.h", "int sum();\n").write("attachments/readme.txt", "");
    let private = elsewhere.write("notes.txt", "my own words\n").path("notes.txt");
    std::os::unix::fs::symlink(private, folder.path("attachments/sum.h")).unwrap();
    folder.judge("verify").exits(0).omits("my own words");
}
