//! The order and the letters of a contest's problems.

use super::{SWAPPED_SH, VALIDATOR};
use crate::support::{Folder, Outcome, SUM_SH};
use insta::assert_snapshot;

/// Three ready problems, of which the list has two.
fn contest() -> Folder {
    let folder = Folder::new();
    for (name, title) in [("apples", "Apples"), ("extra", "Extra"), ("pears", "Ripe Fruit")] {
        let manifest = format!("title = \"{title}\"\ntime_limit = \"5s\"\nvalidator = \"validator\"\n");
        folder.write(&format!("{name}/problem.toml"), manifest).script(&format!("{name}/validator"), VALIDATOR);
        folder.case(&format!("{name}/data/sample/1"), "2 2\n", "4\n");
        folder.case(&format!("{name}/data/secret/1"), "1 2\n", "3\n");
        for (program, body) in
            [("accepted/sum", SUM_SH), ("accepted/swapped", SWAPPED_SH), ("wrong_answer/zero", "echo 0")]
        {
            folder.script(&format!("{name}/submissions/{program}"), body);
        }
    }
    folder.write("problems.yaml", "- id: pears\n- id: apples\n");
    folder
}

/// The lines of the closing summary, one for each of `count` problems.
fn summary(outcome: &Outcome, count: usize) -> String {
    let states: Vec<_> = outcome.stdout.lines().filter(|line| line.contains(" ready  ")).collect();
    states[states.len() - count..].join("\n")
}

#[test]
fn the_problems_have_the_order_and_the_letters_of_the_printed_set() {
    let folder = contest();
    let outcome = folder.judge("verify --strict --json saved.json --html jury.html");
    assert_snapshot!(summary(outcome.exits(0), 3), @r"
    A. Ripe Fruit (pears)  ready  2 valid cases; 3 submissions as labelled
    B. Apples              ready  2 valid cases; 3 submissions as labelled
    Extra                  ready  2 valid cases; 3 submissions as labelled
    ");
    assert_eq!(outcome.stdout.matches("B. Apples").count(), 2, "its own section has the letter too");
    assert_eq!(summary(&folder.judge("report saved.json"), 3), summary(&outcome, 3));

    let page = folder.read("jury.html");
    assert!(["A. Ripe Fruit", "B. Apples", "Extra"].map(|title| page.find(title).unwrap()).is_sorted());
    let lineup = folder.json("verify").report()["lineup"].to_string();
    assert_eq!(lineup, r#"[{"label":"A","problem":"pears"},{"label":"B","problem":"apples"}]"#);
}

#[test]
fn a_problem_keeps_its_letter_when_it_is_verified_alone() {
    let folder = contest();
    folder.write("problems.yaml", "- {id: pears, label: P}\n- {id: apples, label: <Q>}\n");
    folder.judge("verify -p apples --html jury.html").exits(0).says("<Q>. Apples").omits("P. ");
    assert!(!folder.read("jury.html").contains("<Q>"));
    Outcome::of(folder.command("verify").current_dir(folder.path("pears"))).exits(0).says("P. Ripe Fruit");
}

#[test]
fn an_unreadable_problem_keeps_its_place() {
    let folder = contest();
    let outcome = folder.write("pears/problem.toml", "colour = 1\n").judge("verify");
    assert!(summary(outcome.exits(2), 3).starts_with("A. pears "), "{}", outcome.text());
}

#[test]
fn merged_shards_have_the_same_order_and_letters() {
    let folder = contest();
    for index in 1..=2 {
        folder.judge(&format!("verify --shard {index}/2 --json {index}.json")).exits(0);
    }
    assert_eq!(summary(&folder.judge("report 1.json 2.json"), 3), summary(&folder.judge("verify"), 3));
}

#[test]
fn without_a_list_that_can_be_read_there_are_no_letters() {
    let folder = contest();
    folder.write("problems.yaml", "- label: A\n").judge("verify").exits(0).says("has no `id`").omits("A. ");
    std::fs::remove_file(folder.path("problems.yaml")).unwrap();
    assert!(summary(&folder.judge("verify"), 3).starts_with("Apples "));
    assert!(folder.json("verify").report().get("lineup").is_none());
}
