//! Published packages, as small copies with the quirks of real ones.

mod bapctools;
mod confinement;
mod kattis;
mod keys;
mod labels;
mod library_checker;
mod polygon;
mod programs;
mod scoring;
mod tasks;
mod unused;

use crate::support::{Folder, Outcome, SUM_SH};
pub use polygon::polygon;
use serde_json::Value;

/// The first run's score and those of its groups, as in `35: small=20 large=-`.
pub fn scores(outcome: &Outcome) -> String {
    let run = &outcome.report()["runs"][0];
    let score = |of: &Value| of["score"].as_f64().map_or("-".to_owned(), |score| score.to_string());
    let groups = run["groups"].as_array().into_iter().flatten();
    groups.fold(format!("{}:", score(run)), |all, group| {
        format!("{all} {}={}", group["name"].as_str().unwrap(), score(group))
    })
}

/// The codes of the findings, sorted, with spaces between them.
fn codes(outcome: &Outcome) -> String {
    let report = outcome.report();
    let mut codes: Vec<_> =
        report["findings"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap()).collect();
    codes.sort();
    codes.join(" ")
}

/// The findings, each as `SEVERITY CODE PATH[:LINE]`, of judging `sum` on the package `p`.
fn findings(folder: &Folder) -> Vec<String> {
    let report = folder.json("run sum -p p").report();
    let show = |it: &Value| {
        let line = it["line"].as_u64().map(|line| format!(":{line}")).unwrap_or_default();
        ["severity", "code", "path"].map(|key| it[key].as_str().unwrap()).join(" ") + &line
    };
    report["findings"].as_array().unwrap().iter().map(show).collect()
}

/// Like `package`, with a secret case, so that it has no findings.
fn complete(problem_yaml: &str) -> Folder {
    let folder = package(problem_yaml);
    folder.case("p/data/secret/1", "2 2\n", "4\n");
    folder
}

/// The same as a problem with a `problem.toml`.
fn native(problem_toml: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.toml", problem_toml).case("p/data/secret/1", "2 2\n", "4\n").script("sum", SUM_SH);
    folder
}

const CURRENT: &str = "problem_format_version: 2025-09\n";

/// A Kattis package `p` of the sum problem with one sample, and the programs `sum` and `echo` beside it.
fn package(problem_yaml: &str) -> Folder {
    let folder = Folder::new();
    folder.write("p/problem.yaml", problem_yaml).write("p/.timelimit", "5\n").case("p/data/sample/1", "1 2\n", "3\n");
    folder.script("sum", SUM_SH).script("echo", "cat");
    folder
}
