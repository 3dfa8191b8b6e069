//! What is written, and what may be replaced.

use super::{FORMATS, export, listing, results, sum};
use crate::support::{Folder, SUM_SH};
use insta::assert_snapshot;
use std::fs;
use std::io::Write;
use std::process::Command;

fn names_in(folder: &Folder, zip: &str) -> Vec<String> {
    let archive = zip::ZipArchive::new(fs::File::open(folder.path(zip)).unwrap()).unwrap();
    archive.file_names().map(|name| name.unwrap().into_owned()).collect()
}

#[test]
fn the_same_source_gives_the_same_bytes_wherever_it_is() {
    let (first, second) = (sum(""), sum(""));
    let old = fs::FileTimes::new().set_modified(std::time::UNIX_EPOCH);
    fs::File::open(second.path("sum/data/secret/2.in")).unwrap().set_times(old).unwrap();
    for (format, manifest) in FORMATS.into_iter().zip(["problem.yaml", "sum/problem.yaml"]) {
        first.judge(&format!("export -p sum --format {format} -o a.zip")).exits(0);
        second.judge(&format!("export -p sum --format {format} -o new/b.zip --no-cache -j1")).exits(0);
        assert!(fs::read(first.path("a.zip")).unwrap() == fs::read(second.path("new/b.zip")).unwrap());
        assert!(names_in(&first, "a.zip").contains(&manifest.to_owned()));
    }
}

#[test]
fn only_an_unchanged_export_is_replaced() {
    let folder = sum("");
    let refuses = |output: &str| {
        folder.judge(&format!("export -p sum --format kattis -o {output}")).exits(2).says("not an earlier export");
    };
    folder.write("mine.zip", "mine").write("mine/problem.yaml", "name: Mine\n");
    ["mine.zip", "mine", "sum", "."].into_iter().for_each(refuses);
    assert_eq!([folder.read("mine.zip"), folder.read("mine/problem.yaml")], ["mine", "name: Mine\n"]);

    export(&folder, "kattis").exits(0);
    fs::remove_file(folder.path("sum/submissions/wrong_answer/digit.sh")).unwrap();
    export(&folder, "kattis").exits(0);
    assert!(!folder.path("kattis/submissions/wrong_answer").exists());
    for changed in ["problem.yaml", "data/secret/1-2.in", ".git/HEAD"] {
        let path = format!("kattis/{changed}");
        let old = fs::read_to_string(folder.path(&path)).unwrap_or_default();
        folder.write(&path, format!("{old}# mine\n"));
        refuses("kattis");
        folder.write(&path, old);
    }

    (0..2).for_each(|_| _ = folder.judge("export -p sum --format kattis -o sum.zip").exits(0));
    let file = fs::File::options().read(true).write(true).open(folder.path("sum.zip")).unwrap();
    let mut zip = zip::ZipWriter::new_append(file).unwrap();
    zip.start_file("mine", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(b"mine").unwrap();
    zip.finish().unwrap();
    refuses("sum.zip");
    assert!(
        folder.path(".").read_dir().unwrap().all(|it| !it.unwrap().file_name().to_string_lossy().starts_with(".judge"))
    );
}

#[test]
fn a_contest_gets_a_zip_for_each_listed_problem_and_its_two_files() {
    let folder = sum("");
    for copy in ["Sum-2", "spare"] {
        assert!(Command::new("cp").args(["-R", "sum", copy]).current_dir(folder.path(".")).status().unwrap().success());
    }
    let manifest = folder.read("sum/problem.toml").replace("Sum", "no: \\\"yes\\\"");
    folder.write("Sum-2/problem.toml", manifest + "[groups.all]\ncases = [\"secret/*\"]\npoints = 100\n");
    folder.write("problems.yaml", "- id: sum\n  label: X\n  rgb: '#ff0000'\n- id: Sum-2\n");
    folder.judge("export --format domjudge -o all.zip").exits(2).says("give -o a folder");
    folder.judge("export --format domjudge-10 -o dist").exits(0).says("needs `start_time` and `duration`");

    folder.write("contest.yaml", "{name: Round 1, start_time: 2030-01-31T10:00:00Z, duration: '5:00:00'}\n");
    let outcome = folder.judge("export --format domjudge-10 -o dist");
    outcome.exits(0).says("does not list them: spare").says("sum: is exported with 100 points").omits("start_time");
    assert_snapshot!(listing(&folder, "dist"));
    assert_eq!(results(&folder, "dist/sum.zip", [SUM_SH, "echo 4"]), ["AC 100", "WA 0"]);
    // The export is no part of the contest around it.
    folder.judge("verify").exits(0).says("3 of 3 problems ready");
    folder.judge("verify -p dist").exits(0).says("2 of 2 problems ready");

    folder.write("problems.yaml", "- id: sum\n- id: sun\n");
    folder.judge("export --format kattis -o other").exits(2).says("problems.yaml:2: lists `sun`");
}

#[test]
fn one_problem_does_not_replace_a_contest() {
    let folder = sum("");
    assert!(Command::new("cp").args(["-R", "sum", "again"]).current_dir(folder.path("")).status().unwrap().success());
    folder.judge("export --format domjudge -o dist").exits(0);
    for output in ["dist", "dist/sum.zip"] {
        folder.judge(&format!("export -p sum --format domjudge -o {output}")).exits(2).says("the whole contest");
    }
    assert!(folder.path("dist/sum.zip").is_file());
}
