//! What users see: help, listings, terminal output and JSON. `INSTA_UPDATE=always cargo test` rewrites the snapshots.

use crate::support::{Folder, Outcome, SUM_SH, TEST_PACKAGES};
use insta::assert_snapshot;
use regex::Regex;

#[test]
fn help() {
    let commands = [
        "",
        "run",
        "list",
        "listen",
        "add",
        "verify",
        "gen",
        "stress",
        "audit",
        "spec",
        "new",
        "report",
        "doctor",
        "clean",
        "statement",
        "export",
        "man",
    ];
    let help = |command| Outcome::of(Folder::new().command(&format!("{command} --help")).env("COLUMNS", "110"));
    assert_snapshot!(commands.map(|command| help(command).exits(0).text()).join("\n----\n"));
}

#[test]
fn each_format_is_listed() {
    for name in TEST_PACKAGES {
        assert_snapshot!(format!("list-{name}"), Folder::with_package(name).judge("list -p p").exits(0).text());
    }
}

/// The exit status, the terminal output and the JSON of a command, with fixed values for all that is measured.
fn output_of(folder: &Folder, args: &str) -> String {
    let outcome = folder.json(args);
    let replacements = [
        (r#""(cpu_ms|wall_ms|first_failure_ms|memory_kib)":[0-9.]+"#, r#""$1":1"#),
        (r#","(cached|rerun_alone)":true"#, ""),
        (r#""notes":\[[^\]]*\]"#, r#""notes":[]"#),
        (r#"[^ "]+/found-[0-9a-f]+/"#, "CACHE/"),
        // Which submission is the slowest depends on the load.
        ("slowest that must finish", "slowest accepted"),
        (r"(after|with|took) [0-9.]+ s", "$1 TIME"),
        (r"[^ ]+, [0-9.]+ s on [^ ]+ \([0-9]+%", "PROGRAM, TIME on CASE (N%"),
        (r#"TIME on [^ "]+""#, r#"TIME on CASE""#),
    ];
    let replace =
        |text: String, (pattern, new): &(&str, &str)| Regex::new(pattern).unwrap().replace_all(&text, *new).into();
    let json = replacements.iter().fold(outcome.stdout.clone(), replace);
    let terminal = Folder::new().write("saved.json", &json).judge("report saved.json");
    let terminal = terminal.exits(outcome.status.unwrap()).text();
    format!("$ judge {args}\n{terminal}\nexit status {}\n\n{json}", outcome.status.unwrap())
}

#[test]
fn each_format_is_verified() {
    for name in TEST_PACKAGES {
        assert_snapshot!(format!("verify-{name}"), output_of(&Folder::with_package(name), "verify -p p"));
    }
}

#[test]
fn run_one_program() {
    let folder = Folder::with_package("plain");
    folder.script("sol", "read a b; [ $a = 20 ] && { echo oops >&2; exit 3; }; echo $((a * b))");
    assert_snapshot!(output_of(&folder, "run sol -p p"));
}

#[test]
fn run_several_programs() {
    let folder = Folder::with_package("kattis-legacy");
    folder.script("sum", SUM_SH);
    assert_snapshot!(output_of(&folder, "run sum p/submissions/partially_accepted/small.sh -p p"));
}

#[test]
fn verify_a_faulty_problem() {
    let folder = Folder::with_package("native");
    folder.write("p/data/secret/small/1.ans", "9\n").write("p/data/sample/1.in", "2 2\r\n");
    folder.write("p/data/secret/small/3.in", "100 1 \n").write("p/submissions/accepted/a.unknown", "\n");
    folder.write("p/submissions/accepted/again.sh", SUM_SH).write("p/submissions/wrong_answer/right.sh", SUM_SH);
    assert_snapshot!(output_of(&folder, "verify -p p"));
}

#[test]
fn generate() {
    let folder = Folder::with_package("native");
    std::fs::remove_dir_all(folder.path("p/data/secret/large")).unwrap();
    folder.case("p/data/secret/large/other", "50 50\n", "100\n");
    assert_snapshot!([output_of(&folder, "gen -p p --check"), output_of(&folder, "gen -p p")].join("\n"));
}

#[test]
fn stress() {
    let args = "stress p/submissions/wrong_answer/product.sh -p p --duration 10m";
    assert_snapshot!(output_of(&Folder::with_package("native"), args));
}

#[test]
fn verify_with_a_spec() {
    let folder = Folder::new();
    folder.write("p/problem.toml", "[groups.small]\npoints = 30\n[groups.large]\npoints = 70\n");
    folder.write("p/input.spec", "a b\nwhere\n    1 <= a <= b <= 1000\ngroup small\n    b <= 10\n");
    folder.case("p/data/small/1", "1 10\n", "11\n").case("p/data/small/2", "5 11\n", "16\n").case(
        "p/data/large/1",
        "7 900\n",
        "907\n",
    );
    folder.script("p/submissions/accepted/sum", SUM_SH);
    assert_snapshot!(output_of(&folder, "verify -p p"));
}
