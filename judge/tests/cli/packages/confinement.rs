//! Zips, and the restrictions on untrusted packages.

use super::package;
use crate::support::{Folder, SUM_SH};
use std::io::{Cursor, Write};
use std::os::unix::fs::symlink;
use zip::write::SimpleFileOptions;

/// A text that starts with `-> ` makes a link.
fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        match text.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(name, target, SimpleFileOptions::default()).unwrap(),
            None => {
                zip.start_file(name, SimpleFileOptions::default()).unwrap();
                zip.write_all(text.as_bytes()).unwrap();
            }
        }
    }
    zip.finish().unwrap().into_inner()
}

fn with_zip(bytes: &[u8]) -> Folder {
    let folder = Folder::new();
    folder.write("p.zip", bytes).script("sum", SUM_SH);
    folder
}

#[test]
fn a_zip_is_judged_as_its_folder_is_and_its_files_are_named_inside_it() {
    for top in ["", "p/"] {
        let files = [
            ("problem.yaml", "oddity: 1\n"),
            ("data/sample/1.in", "1 2\n"),
            ("data/sample/1.ans", "3\n"),
            ("data/secret/1.in", "-> ../sample/1.in"),
            ("data/secret/1.ans", "4\n"),
        ];
        let files = files.map(|(name, text)| (format!("{top}{name}"), text));
        let mut entries: Vec<_> = files.iter().map(|(name, text)| (name.as_str(), *text)).collect();
        entries.push(("__MACOSX/._p", ""));
        let folder = with_zip(&zip(&entries));
        folder.json("run sum -p p.zip").exits(1).verdicts("AC WA").says(&format!("\"p.zip/{top}problem.yaml\""));
        folder.judge("run sum -p p.zip").says(&format!("p.zip/{top}data/secret/1.in"));
    }
}

#[test]
fn a_zip_of_plain_cases_is_a_plain_folder() {
    with_zip(&zip(&[("cases/1.in", "1 2\n"), ("cases/1.out", "3\n")])).json("run sum -p p.zip").exits(0).verdicts("AC");
}

#[test]
fn nothing_in_a_zip_may_point_outside_it() {
    let outside = Folder::new();
    let absolute = outside.path("1.in").display().to_string();
    for entries in [
        &[("../1.in", "1 2\n")][..],
        &[("a\\..\\..\\1.in", "1 2\n")],
        &[(&absolute, "1 2\n")],
        &[("1.in", &format!("-> {absolute}"))],
        &[("1.in", "-> ../1.in")],
        &[("a/here", "-> .."), ("up", "-> a/here/..")],
    ] {
        with_zip(&zip(entries)).judge("run sum -p p.zip").exits(2).says("points outside the package");
    }
    let through = [("a", &*format!("-> {}", outside.path("").display())), ("a/1.in", "1 2\n")];
    with_zip(&zip(&through)).judge("run sum -p p.zip").exits(2);
    assert!(!outside.path("1.in").exists());
}

#[test]
fn a_zip_must_match_its_declared_size_and_stay_within_the_limit() {
    let stating = |size: u32| {
        let mut bytes = zip(&[("1.in", "1 2\n"), ("1.ans", "3\n")]);
        let records: Vec<_> = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"PK\x01\x02")).collect();
        records.into_iter().for_each(|at| bytes[at + 24..at + 28].copy_from_slice(&size.to_le_bytes()));
        with_zip(&bytes).judge("run sum -p p.zip")
    };
    stating(3 << 30).exits(2).says("exceeds the limit of 4096 MiB");
    stating(1).exits(2).says("cannot be unpacked");
    with_zip(b"1 2\n").judge("run sum -p p.zip").exits(2).says("not a folder or a readable zip");
}

#[test]
fn a_link_may_point_outside_a_package_only_to_an_allowed_folder() {
    for (link, target) in
        [("data/sample/2.in", "../../../shared/1.in"), ("data/secret", "../../shared"), ("include", "../shared")]
    {
        let folder = package("");
        symlink(target, folder.case("shared/1", "1 2\n", "3\n").path(&format!("p/{link}"))).unwrap();
        folder.judge("list -p p").exits(2).says(&format!("p/{link}: points outside the package"));
        folder.write("judge.toml", "sandbox_read = [\"shared\"]\n").judge("list -p p").exits(0);
    }
}

#[test]
fn a_manifest_that_exceeds_the_limits_is_refused() {
    let laughs: String = (1..30).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1)).collect();
    for (file, text, message) in [
        ("problem.yaml", format!("a0: &a0 x\n{laughs}"), "once its aliases are expanded"),
        ("problem.yaml", "- ".repeat(100_000), "deep"),
        ("problem.yaml", "#".repeat(2 << 20), "larger than the limit"),
        ("problem.xml", "<a>".repeat(100_000), "not valid XML"),
        ("problem.xml", "<a>".repeat(100_000) + &"</a>".repeat(100_000), "has no <judging>"),
        ("problem.xml", r#"<!DOCTYPE a [<!ENTITY b "c">]><a>&b;</a>"#.to_owned(), "not valid XML"),
        ("problem.toml", format!("a = {}", "[".repeat(100_000)), "problem.toml:1: "),
    ] {
        Folder::new().write(file, text).judge("list").exits(2).says(message);
    }
}

#[test]
fn a_manifest_in_a_zip_cannot_name_a_path_outside_it() {
    let outside = Folder::with_sum_cases();
    outside.script("check", "true");
    for (key, name) in [("data", "."), ("checker", "check")] {
        let manifest = format!("{key} = {:?}\n", outside.path(name));
        let folder = with_zip(&zip(&[("problem.toml", &manifest), ("1.in", "1 2\n"), ("1.ans", "3\n")]));
        folder.judge("run sum -p p.zip").exits(2).says("outside the package");
    }
    let folder = with_zip(&zip(&[("1.in", "1 2\n"), ("1.ans", "3\n")]));
    folder.script("check", "cmp $2 $3").judge("run sum -p p.zip --checker check").exits(0);
}

#[test]
fn a_zip_with_two_entries_of_one_name_is_refused() {
    let mut bytes = zip(&[("1.in", "1 2\n"), ("1.anz", "0\n"), ("1.ans", "3\n")]);
    let names: Vec<_> = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"1.anz")).collect();
    names.into_iter().for_each(|at| bytes[at + 4] = b's');
    with_zip(&bytes).judge("run sum -p p.zip").exits(2).says("two entries with the same name");
}
