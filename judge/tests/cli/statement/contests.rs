//! The files that list a contest's problems.

use super::{add_sum, body};
use crate::support::Folder;

/// A contest of `apples` and `pears`, whose folders are below `prefix`.
fn contest(prefix: &str) -> Folder {
    let folder = Folder::new();
    for name in ["apples", "pears"] {
        add_sum(&folder, &format!("{prefix}{name}"), &format!("Add {name}.\n"));
    }
    folder
}

const LIST: &str = "problems:\n  - {letter: X, short-name: pears, color: red}\n  - {letter: Y, short-name: apples}\n";
const POLYGON: &str = r#"<contest><names><name language="english" value="Cup"/></names><problems>
<problem index="x" url="https://example.org/p/me/pears"/><problem index="y" url="https://example.org/p/me/apples"/>
</problems></contest>"#;

#[test]
fn each_kind_of_list_gives_the_order_and_the_labels() {
    for (prefix, file, text) in [
        ("", "problemset.yaml", LIST),
        ("", "problems.yaml", LIST),
        ("problems/", "contest.yaml", LIST),
        ("problems/", "contest.xml", POLYGON),
    ] {
        let folder = contest(prefix);
        folder.write(file, text).judge("statement -o set.html").exits(0);
        let page = body(&folder);
        let places = ["Problem X", "Add pears", "Problem Y", "Add apples"].map(|part| page.find(part).unwrap());
        assert!(places.is_sorted(), "{file}");
        assert_eq!(page.contains("<h1>Cup</h1>"), file == "contest.xml");

        folder.write(file, text.replace("pears", "peas"));
        folder.judge("verify").says("warning[problem-left-out]").says("lists `peas`");
    }
}

#[test]
fn a_polygon_list_finds_a_package_that_has_a_revision_in_its_name() {
    let folder = Folder::new();
    add_sum(&folder, "apples-3$linux", "Add.\n");
    add_sum(&folder, "pears", "Add.\n");
    folder.write("contest.xml", POLYGON).judge("statement -o set.html").exits(0).says("2 of 2 statements");
}

#[test]
fn an_export_moves_the_list_to_problems_yaml() {
    let folder = contest("");
    folder.write("contest.yaml", format!("name: Cup\n{LIST}penalty_time: 20\n"));
    folder.judge("export --format kattis -o dist").exits(0);
    assert!(folder.read("dist/contest.yaml").contains("name: Cup\npenalty_time: 20\nid: "));
    let list = folder.read("dist/problems.yaml").replace('"', "");
    assert!(
        list.contains("- id: pears\n  label: X\n  name: Sum\n  time_limit: 1.5\n  color: red\n- id: apples"),
        "{list}"
    );
}

#[test]
fn a_near_miss_and_a_list_that_disagrees_are_named() {
    let folder = contest("problems/");
    let names = ["problems.yml", "Problemset.yaml", "problems.json", "contest.yml", "contest.yaml"];
    for name in names {
        folder.write(name, LIST);
    }
    // The problem that is found first is not listed, and the warnings must not go with it.
    folder.write("problems.yaml", "- id: pears\n");
    for command in ["statement -o set.html", "verify --strict", "export --format kattis -o dist --strict"] {
        let outcome = folder.judge(command);
        outcome.exits(1).says("warning[ignored-contest-file]");
        for name in names {
            outcome.says(name);
        }
    }
}

#[test]
fn verify_names_a_list_that_cannot_be_read() {
    let folder = contest("");
    folder.write("problemset.yaml", "problems:\n  - letter: A\n");
    folder.judge("verify").says("warning[ignored-contest-file] problemset.yaml:2: a problem has no `id`");
    folder.judge("statement -o set.html").exits(2).says("problemset.yaml:2");
}
