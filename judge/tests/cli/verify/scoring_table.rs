//! The statement's list of subtasks, against the problem's subtasks and the spec's groups.

use super::kattis;
use crate::support::{Folder, Outcome};

const SPEC: &str = "n\nwhere\n    1 <= n <= 100\ngroup small\n    n <= 10\n";
const HEADING: &str = "| subtask | points | constraints |\n| --- | --- | --- |\n";

fn problem() -> Folder {
    let folder = Folder::new();
    folder.write("problem.toml", "[groups.small]\npoints = 30\n[groups.full]\ncases = [\"secret/*\"]\npoints = 70\n");
    folder.write("input.spec", SPEC).case("data/sample/1", "1\n", "1\n");
    folder.case("data/secret/small/1", "10\n", "10\n").case("data/secret/big", "100\n", "100\n");
    folder
}

/// Verifies with this text from line 3 on, so that the first row of a table is on line 5.
fn with_scoring(folder: &Folder, text: &str) -> Outcome {
    println!("{text}");
    folder.write("statement.md", format!("## Scoring\n\n{text}\n")).json("verify")
}

#[test]
fn a_right_table_or_list_gives_nothing() {
    let folder = problem();
    for text in [
        &format!("{HEADING}| small | 30 | $n \\le 10$ |\n| full | 70 | No further constraints. |"),
        &format!(
            "{HEADING}| 0 | 0 | The samples |\n| 1 | 30 | $n < 11$ |\n| 2 | 70 | $n \\le 100$ |\n| Total | 100 | |"
        ),
        &format!("{HEADING}| 1 | 70 | None |\n| 2 | 30 | The number has a peculiar property. |"),
        "| Limits | Score |\n| --- | --- |\n| $1 \\le n \\le 10$ | 30 points |\n| | 70 points |",
        "- Subtask 1 (30 points): $n \\le 10$\n- Subtask 2 (70 points): no further constraints",
        "1. (30 points) $n \\le 10$\n2. (70 points) No additional constraints.",
        "In tests worth 45 points, the number is small.",
    ] {
        with_scoring(&folder, text).departs(&[]);
    }
}

#[test]
fn other_points_or_rows_are_named() {
    let folder = problem();
    let table = |rows: &str| with_scoring(&folder, &format!("{HEADING}{rows}"));
    table("| small | 45 | |\n| full | 70 | |").departs(&["warning subtask-mismatch 5"]).says("`small` is worth 30");
    table("| 1 | 30 | |\n| 2 | 60 | |").departs(&["warning subtask-mismatch 6"]).says("`full` is worth 70");
    table("| small | 30 | |").departs(&["warning subtask-mismatch 5"]).says("does not list the subtask `full`");
    table("| small | 30 | |\n| medium | 20 | |\n| full | 70 | |").departs(&["warning subtask-mismatch 6"]);
    table("| 1 | 30 | |\n| 2 | 20 | |\n| 3 | 50 | |").departs(&["warning subtask-mismatch 5"]).says("lists 3 subtasks");
    with_scoring(&folder, "Subtask 1 (30 points): $n \\le 10$.\n\nSubtask 2: anything else (75 points).")
        .departs(&["warning subtask-mismatch 5"]);
    folder.json("verify -t sample").departs(&[]);
    folder.write("problem.toml", "").json("verify").says("the problem has no subtasks");
}

#[test]
fn a_rows_constraints_are_held_against_its_group() {
    let folder = problem();
    let small = |cell: &str| with_scoring(&folder, &format!("{HEADING}| small | 30 | {cell} |\n| full | 70 | None |"));
    for cell in
        ["$n \\le 5$", "$n \\le 20$", "$n$ is at most 20.", "No further constraints.", "$n \\le 5$ and it rains"]
    {
        small(cell).departs(&["warning statement-mismatch 5"]);
    }
    with_scoring(
        &folder,
        "| $n$ | Points | Group |\n| --- | --- | --- |\n| $\\le 5$ | 30 | 1 |\n| $\\le 100$ | 70 | 2 |",
    )
    .departs(&["warning statement-mismatch 5"]);
    with_scoring(&folder, "- Subtask 1 (30 points): $n \\le 5$\n- Subtask 2 (70 points): $n \\le 100$")
        .departs(&["warning statement-mismatch 3"]);
    folder.write("input.spec", "n\nwhere\n    1 <= n <= 100\n");
    small("$n \\le 10$").departs(&["warning unchecked-promise 5"]);
    small("$n \\le 5$").departs(&["warning broken-promise 5"]);
}

#[test]
fn a_published_packages_tabular_is_compared_with_its_groups() {
    let folder = kattis("name: Sum\ntype: scoring\n");
    std::fs::remove_dir_all(folder.path("data/secret")).unwrap();
    folder.write("data/sample/testdata.yaml", "accept_score: 0\n");
    for (group, points, input, answer) in [(1, 40, "5 9\n", "14\n"), (2, 60, "99 99\n", "198\n")] {
        folder.case(&format!("data/secret/group{group}/1"), input, answer);
        folder.write(
            &format!("data/secret/group{group}/testdata.yaml"),
            format!("accept_score: {points}\ngrader_flags: min\n"),
        );
    }
    let verify = |first_row: &str| {
        let statement = [
            r"\section*{Input}",
            r"The only line contains two integers $a$ and $b$ ($0 \le a, b \le 99$).",
            r"\section*{Scoring}",
            r"\begin{tabular}{|l|l|l|} \hline",
            r"Group & Points & Constraints \\ \hline",
            &format!(r"$1$ & {first_row} \\ \hline"),
            r"$2$ & $60$ & No additional constraints. \\ \hline",
            r"\end{tabular}",
        ];
        folder.write("problem_statement/problem.en.tex", statement.join("\n")).json("verify")
    };
    verify(r"$40$ & $a \le 99$").departs(&[]);
    verify(r"$40$ & $B \le 4$").departs(&[]);
    verify(r"$45$ & $a \le 99$").departs(&["warning subtask-mismatch 6"]);
    verify(r"$40$ & $a \le 4$").departs(&["note broken-promise 6"]).says("secret/group1/1");
    verify(r"$40$ & $a \le 6$").departs(&["note unchecked-promise 6"]).says("no case of `group1` reaches a <= 6");
}

#[test]
fn a_table_under_the_constraints_promises_nothing_about_every_input() {
    let folder = problem();
    folder.write("problem.toml", "").write("input.spec", "n\nwhere\n    1 <= n <= 100\n");
    let statement = format!("## Constraints\n\n{HEADING}| 1 | 30 | $1 \\le n \\le 20$ |\n| 2 | 70 | |\n");
    folder.write("statement.md", statement).json("verify").departs(&["warning subtask-mismatch 5"]);
}

#[test]
fn what_judge_new_writes_agrees_with_its_statement() {
    for kind in ["", "--checker", "--interactor"] {
        let folder = Folder::new();
        folder.judge(&format!("new p --subtasks {kind}")).exits(0);
        folder.json("verify -p p").departs(&[]);
        folder.write("p/statement.md", folder.read("p/statement.md").replace("| 30 |", "| 35 |"));
        folder.judge("verify -p p").says("warning[subtask-mismatch]");
    }
}
