//! Packages whose cases `generators/generators.yaml` describes.

use super::{CURRENT, package};
use crate::support::{Folder, SUM_SH};
use std::fs;

const RULES: &str = "p/generators/generators.yaml";

/// Each file below `p/data`, with its content or the target of its link.
fn data(folder: &Folder) -> Vec<String> {
    let (root, mut files) = (folder.path("p/data"), Vec::new());
    for entry in walkdir::WalkDir::new(&root).sort_by_file_name().into_iter().flatten() {
        let (path, name) = (entry.path(), entry.path().strip_prefix(&root).unwrap().display());
        match path.read_link() {
            Ok(target) => files.push(format!("{name} -> {}", target.display())),
            Err(_) if path.is_dir() || path.ends_with(".generated.toml") => {}
            Err(_) => files.push(format!("{name}: {}", fs::read_to_string(path).unwrap().replace('\n', "$"))),
        }
    }
    files
}

fn edit(folder: &Folder, old: &str, new: &str) {
    assert!(folder.read(RULES).contains(old));
    folder.write(RULES, folder.read(RULES).replace(old, new));
}

/// The expected files are those that `bt generate` of BAPCtools 2026.10.0 writes for this package.
#[test]
fn gen_writes_the_files_that_bapctools_does() {
    let folder = Folder::with_package("bapctools");
    folder.judge("gen -p p --strict").exits(0).says("wrote 10 cases of p");
    let expected = [
        "invalid_input/large.ans: 101$",
        "invalid_input/large.in: 100 1$",
        "sample/1.ans: 3$",
        "sample/1.in: 1 2$",
        "secret/1-small/2-zero.ans: 0$",
        "secret/1-small/2-zero.in: 0 0$",
        "secret/1-small/3-random-1.ans: 108$",
        "secret/1-small/3-random-1.in: 9 99$",
        "secret/1-small/4-random-2.ans: 93$",
        "secret/1-small/4-random-2.in: 8 85$",
        "secret/1-small/test_group.yaml: input_validator_args: [\"9\"]$",
        "secret/2-large/2-zero.ans -> ../1-small/2-zero.ans",
        "secret/2-large/2-zero.in -> ../1-small/2-zero.in",
        "secret/2-large/3-random-1.ans -> ../1-small/3-random-1.ans",
        "secret/2-large/3-random-1.in -> ../1-small/3-random-1.in",
        "secret/2-large/4-random-2.ans -> ../1-small/4-random-2.ans",
        "secret/2-large/4-random-2.in -> ../1-small/4-random-2.in",
        "secret/2-large/5-random.ans: 168$",
        "secret/2-large/5-random.in: 96 72$",
        "secret/2-large/6-own-answer.ans: 100$",
        "secret/2-large/6-own-answer.in: 99 1$",
    ];
    assert_eq!(data(&folder), expected);
    folder.judge("gen -p p --check --strict").exits(0).says("21 files up to date");
    folder.judge("verify -p p --strict").exits(0).omits("not checked").omits("stale-file");
}

#[test]
fn the_commands_that_only_read_generate_the_cases_and_write_nothing() {
    let folder = Folder::with_package("bapctools");
    folder.json("run p/submissions/wrong_answer/small.sh -p p").exits(1).verdicts("AC AC AC AC AC AC AC WA WA");
    folder.judge("verify -p p").exits(0).says("0 warnings");
    folder.write("p/generators/random.sh", "echo $2 1").judge("verify -p p").says("duplicate-input");
    folder.write("p/generators/random.sh", "echo 10 1").judge("verify -p p").exits(1).says("`range.sh 9` rejects it");
    folder
        .write("p/generators/random.sh", "exit 3")
        .judge("verify -p p")
        .exits(2)
        .says("`random.sh 1298029929 9` failed");
    assert!(!folder.path("p/data").exists());
}

#[test]
fn the_commands_of_the_cases_serve_a_search() {
    let folder = package(CURRENT);
    folder.write("p/submissions/accepted/sum.sh", SUM_SH).write("p/generators/broken.sh", "exit 1");
    folder.write("p/generators/rare.sh", "echo $((7770000 + $1 % 9000)) 1");
    folder.write(RULES, "data:\n  secret:\n    data:\n      a: rare.sh {seed}\n      b: broken.sh {seed}\n");
    folder.script("wrong", "read a b; echo $((a / 10000 == 777 ? 0 : a + b))");
    let report = folder.json("stress wrong -p p --seed 1").exits(1).report();
    assert!(report["stress"][0]["counterexample"]["generated_by"].as_str().unwrap().starts_with("rare.sh "));
}

#[test]
fn a_search_with_no_valid_input_names_the_validator() {
    let folder = Folder::with_package("bapctools");
    folder.write(RULES, "data:\n  secret:\n    data:\n      a: random.sh {seed} 9\n");
    folder.write("p/input_validators/range.sh", "echo needs arguments >&2; exit 43");
    folder.script("sum", SUM_SH);
    folder.judge("stress sum -p p").exits(2).says("no generated input was valid; range.sh").says("needs arguments");
}

#[test]
fn renumbered_cases_are_moved_and_the_setters_files_stay() {
    let folder = Folder::with_package("bapctools");
    folder.judge("gen -p p").exits(0);
    edit(
        &folder,
        "      - small:\n",
        "      - first:\n          data:\n            - one: files.sh 1\n      - small:\n",
    );
    folder.judge("gen -p p").exits(0).says("removed p/data/secret/2-large/2-zero.in");
    assert!(!folder.path("p/data/secret/1-small").exists() && !folder.path("p/data/secret/2-large").exists());
    assert!(data(&folder).contains(&"secret/3-large/3-zero.in -> ../2-small/3-zero.in".to_owned()));
    folder.judge("gen -p p --check --strict").exits(0);

    folder.write("p/data/secret/2-small/3-zero.in", "1 1\n").case("p/data/secret/own", "5 5\n", "10\n");
    let before = data(&folder);
    folder.judge("gen -p p").exits(1).says("2-small/3-zero.in: was edited");
    folder.judge("verify -p p").says("note[stale-file] p/data/secret/2-small/3-zero.in");
    edit(&folder, "count: 2", "count: many");
    folder.judge("gen -p p --force").exits(2).says("generators.yaml:20").says("`count` must give");
    folder.judge("verify -p p").says("unreadable-generators");
    assert_eq!(data(&folder), before);
}

#[test]
fn a_fault_in_the_file_is_named_with_its_line() {
    for (old, new, message) in [
        ("random.sh {seed} 9", "randm.sh {seed} 9", "generators.yaml:16: there is no program"),
        ("manual/zero", "manual/none", "generators.yaml:14: there is no file"),
        ("include: [small]", "include: [tiny]", "generators.yaml:20: there is no earlier case or folder `tiny`"),
        ("{{most}}", "{{mots}}", "did you mean `most`"),
        ("- zero:", "- ../zero:", "is not a name for a case"),
        ("count: 2", "count: 1000000000", "from 1 to 100"),
        ("manual/zero", "../../../outside", "outside"),
    ] {
        let folder = Folder::with_package("bapctools");
        edit(folder.write("outside.in", "1 1\n"), old, new);
        folder.judge("gen -p p").exits(2).says(message);
        assert!(!folder.path("p/data").exists());
    }
}

#[test]
fn a_feature_that_is_left_out_is_named() {
    let folder = Folder::with_package("bapctools");
    edit(&folder, "count: 2", "count: 2\n                match: '9'\n                sede: 1");
    folder.write("p/input_visualizer/draw.sh", "");
    folder
        .judge("gen -p p")
        .exits(0)
        .says("`match` is not supported")
        .says("pictures of input_visualizer")
        .says("`sede`");
}

#[test]
fn a_generator_that_fails_is_tried_with_the_next_seeds() {
    let folder = Folder::with_package("bapctools");
    folder.write("p/generators/random.sh", "[ $(($1 % 4)) = 0 ] && echo $(($1 % 10)) 1");
    folder.judge("gen -p p").exits(1).says("generator-failed");
    edit(&folder, "solution:", "retries: 4\nsolution:");
    folder.judge("gen -p p").exits(0);
    assert_eq!(folder.read("p/data/secret/1-small/3-random-1.in"), "2 1\n");
}

#[test]
fn in_any_kattis_package_gen_writes_the_missing_answers() {
    let folder = Folder::with_package("kattis-legacy");
    folder.write("p/.timelimit", "0.2\n");
    folder.write("p/data/sample/new.in", "4 5\n").judge("verify -p p").says("`judge gen` writes the answers");
    folder.judge("gen -p p").exits(0).says("1 file written");
    assert_eq!(folder.read("p/data/sample/new.ans"), "9\n");
    let interactive = Folder::with_package("kattis-2025");
    interactive.write("p/data/secret/new.in", "4\n").judge("gen -p p").exits(0);
    assert_eq!(interactive.read("p/data/secret/new.ans"), "");
}
