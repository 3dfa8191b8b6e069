//! The formats' own tools accept the packages. These take minutes, so only CI runs them, with `--ignored`.

use crate::support::{Folder, Outcome, have};
use std::process::Command;

/// A problem of each kind from `judge new`. Both tools know only LaTeX statements.
fn exported(format: &str, options: &str) -> Folder {
    let folder = Folder::new();
    folder.judge(&format!("new sum {options}")).exits(0);
    std::fs::remove_file(folder.path("sum/statement.md")).unwrap();
    folder.write("sum/statement.tex", "\\problemname{sum}\n");
    folder.judge(&format!("export -p sum --format {format} -o out/sum")).exits(0);
    folder
}

fn peer(folder: &Folder, line: &str) -> Outcome {
    let mut words = line.split(' ');
    let mut command = Command::new(words.next().unwrap());
    command.args(words).current_dir(folder.path("out/sum")).env("TMPDIR", folder.write("tmp/.keep", "").path("tmp"));
    // BAPCtools colours its output in CI, even into a pipe.
    command.env_remove("CI").env_remove("GITLAB_CI");
    Outcome::of(command.env("XDG_CONFIG_HOME", folder.path(".config")))
}

#[test]
#[ignore = "runs a peer, which takes minutes"]
fn problemtools_accepts_the_domjudge_packages() {
    let kinds =
        ["", "--checker --lang cpp", "--interactor", "--checker --subtasks", "--interactor --subtasks --lang cpp"];
    for options in kinds.into_iter().filter(|_| have("verifyproblem")) {
        let format = if options.contains("--subtasks") { "domjudge-10" } else { "domjudge" };
        let outcome = peer(&exported(format, options), "verifyproblem . -t 10 -p config data validators submissions");
        outcome.exits(0).says("sum tested: 0 errors").says("accepted/solution");
        outcome.says(if options.contains("--subtasks") { "OK: AC (30)" } else { "OK: WA" });
    }
}

/// BAPCtools has no scoring problems.
#[test]
#[ignore = "runs a peer, which takes minutes"]
fn bapctools_accepts_the_kattis_packages() {
    for options in ["", "--checker --lang cpp", "--interactor"].into_iter().filter(|_| have("bt")) {
        let folder = exported("kattis", options);
        peer(&folder, "bt validate -B --input").exits(0).says("Input validation: Done");
        peer(&folder, "bt run -B -t 10").exits(0).says("accepted/solution").says(" WA ");
        // Its exit status is 1 for any warning, and it warns of what the format does not have: answer validators.
        let all = peer(&folder, "bt validate -B").text();
        let is_routine = |line: &str| {
            let starts = ["PROBLEM", "LOG:", "WARNING: No dedicated answer validators"];
            line.is_empty()
                || line.ends_with(": Done")
                || line.contains(" based on: ")
                || line.contains("using test case")
                || starts.iter().any(|it| line.starts_with(it))
        };
        assert!(all.contains("Invalidation: Done") && all.lines().all(is_routine), "{all}");
    }
}
