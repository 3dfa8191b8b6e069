//! The terminal, JSON, JUnit and HTML reports.

use crate::support::{Folder, Outcome, SUM_SH, have};

use std::process::{Command, Stdio};

/// Prints a terminal escape sequence, markup, a NUL and a byte that is not UTF-8, to both streams.
const NOISY_SH: &str = r#"noise() { printf '\033]0;x\007<img/src=x>]]>\000\377\n'; }; noise; noise >&2"#;

fn sum_and_wrong() -> Folder {
    let folder = Folder::with_sum_cases();
    folder.script("sum.sh", SUM_SH).script("wrong.sh", "echo 3; echo thinking >&2");
    folder
}

#[test]
fn a_failure_shows_its_evidence_and_a_command_that_repeats_it() {
    let folder = sum_and_wrong();
    folder.case("it's [3]", "1 1\n", "2\n");
    let outcome = folder.judge("run wrong.sh");
    outcome.exits(1).says("│ 20 22").says("- expected 1 │ 42").says("+ got      1 │ 3").says("│ thinking");
    assert!(outcome.stdout.lines().last().unwrap().starts_with("WA  1 passed, 2 failed"), "{}", outcome.stdout);
    let again = outcome.stdout.lines().rev().find_map(|line| line.trim().strip_prefix("again: judge ")).unwrap();
    assert_eq!(folder.json(again).verdicts("WA").report()["runs"][0]["cases"][0]["name"], "it's [3]");
}

#[test]
fn many_failures_stay_short() {
    let folder = sum_and_wrong();
    for at in 3..=40 {
        folder.case(&at.to_string(), "0 0\n", "0\n");
    }
    let outcome = folder.judge("run wrong.sh");
    outcome.says("and 26 more (26 WA)").says("1 passed, 39 failed");
    assert_eq!(outcome.stdout.matches("- expected").count(), 3);
}

#[test]
fn an_unchecked_output_is_shown_and_is_not_a_pass() {
    let folder = Folder::new();
    folder.write("1.in", "40 2\n").script("sum.sh", SUM_SH);
    folder.judge("run sum.sh").exits(2).says("│ 42").says("UNCHECKED 0 passed, 1 unchecked");
    folder.judge("run sum.sh --junit -").says(r#"errors="1""#);
}

#[test]
fn several_programs_give_a_matrix() {
    let folder = Folder::with_sum_cases();
    folder.script("all/sum.sh", SUM_SH).script("all/wrong.sh", "echo 3");
    let outcome = folder.judge("run all/sum.sh all/wrong.sh");
    let row = |name| outcome.stdout.lines().find(|line| line.contains(name)).unwrap();
    assert!(row("sum.sh").ends_with("AC   AC") && row("wrong.sh").ends_with("AC   WA"), "{}", outcome.stdout);
    outcome.exits(1).says("WA  wrong.sh · 2").says("2 programs: 1 AC, 1 WA");
}

#[test]
fn colour_is_only_for_terminals_and_never_the_programs_own() {
    let folder = Folder::with_sum_cases();
    folder.script("noisy.sh", NOISY_SH).case("\x1b[2J", "1 1\n", "2\n");
    let with = |variables: &[(&str, &str)]| {
        let mut command = folder.command("run noisy.sh");
        Outcome::of(command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").envs(variables.iter().copied()))
    };
    with(&[]).omits("\x1b").says(r"\x1b]0;x\x07<img/src=x>]]>\x00\xff");
    with(&[("CLICOLOR_FORCE", "1")]).says("\x1b[31m").omits("\x1b]").omits("\x1b[2J").omits("\x07");
    with(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]).exits(1).omits("\x1b");
    Outcome::of(folder.command("list").env("CLICOLOR_FORCE", "1")).says(r"\x1b[2J").omits("\x1b[2J");
}

#[test]
fn a_closed_pipe_changes_nothing() {
    let folder = sum_and_wrong();
    for (args, status) in [
        ("list", 0),
        ("run sum.sh", 0),
        ("run wrong.sh", 1),
        ("run wrong.sh --json -", 1),
        ("run wrong.sh --junit -", 1),
        ("run wrong.sh --html -", 1),
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        Outcome::of(folder.command(args).stdout(closed)).exits(status).omits("error");
    }
}

#[test]
fn list_shows_the_rules_the_pairs_and_what_was_ignored() {
    let folder = Folder::with_sum_cases();
    folder.write("3.in", "1 1\n").write("9.ans", "2\n");
    let outcome = folder.judge("list --compare lines --tolerance 1e-6 --time-limit 1.5");
    outcome
        .exits(0)
        .says("1.5 s")
        .says("lines, absolute tolerance 1e-6")
        .says("2  2.in  2.ans")
        .says("3.in  (no answer)");
    outcome.says("ignored 9.ans");
}

#[test]
fn every_json_field_is_in_the_manual() {
    fn keys(value: &serde_json::Value) -> Vec<String> {
        let fields =
            value.as_object().into_iter().flatten().flat_map(|(key, value)| [vec![key.clone()], keys(value)].concat());
        fields.chain(value.as_array().into_iter().flatten().flat_map(keys)).collect()
    }
    let report = sum_and_wrong().json("run wrong.sh").report();
    assert_eq!(report["schema"], 1);
    assert_eq!(report["runs"][0]["cases"][1]["message"], r#"line 1, column 1: expected "42", got "3""#);
    let manual = std::fs::read_to_string(crate::support::repository().join("docs/reports.md")).unwrap();
    for key in keys(&report) {
        assert!(manual.contains(&format!("`{key}`")) || manual.contains(&format!("\"{key}\"")), "{key}");
    }
}

#[test]
fn junit_is_well_formed_whatever_was_printed() {
    if !have("gcc") {
        return;
    }
    let folder = sum_and_wrong();
    folder.script("a<&\".sh", NOISY_SH).write("broken.c", "int main( {");
    let outcome = folder.judge("run sum.sh 'a<&\".sh' broken.c --junit -");
    assert!(!outcome.exits(1).stdout.contains(|c: char| c.is_control() && c != '\n'));
    let document = roxmltree::Document::parse(&outcome.stdout).unwrap();
    let failures = document.descendants().filter(|node| node.has_tag_name("failure"));
    let failures: Vec<_> = failures.map(|node| node.attribute("type").unwrap()).collect();
    assert_eq!(failures, ["WA", "WA", "CE"]);
}

#[test]
#[ignore = "starts Chromium"]
fn a_cell_of_the_page_opens_its_diff_as_text() {
    if !have("chromium") {
        return;
    }
    let folder = sum_and_wrong();
    folder.script("<img src=y>.sh", NOISY_SH);
    folder.judge("run sum.sh '<img src=y>.sh' --html page.html").exits(1);
    let source = folder.read("page.html");
    assert!(source.contains("default-src 'none'") && !source.contains("://"));

    let mut chromium = Command::new("chromium");
    chromium
        .args(["--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync", "--dump-dom"])
        .args(["--disable-background-networking", "--disable-component-update"])
        .args(rustix::process::geteuid().is_root().then_some("--no-sandbox"))
        .arg(format!("--user-data-dir={}", folder.path(".profile").display()))
        .arg(format!("file://{}#p1-2-2", folder.path("page.html").display()))
        .stdin(Stdio::null());
    let page = Outcome::of(&mut chromium).exits(0).stdout.clone();
    let dialog = &page[page.find("<dialog").unwrap()..page.find("</dialog>").unwrap()];
    for part in ["open=\"\"", "WA · &lt;img src=y&gt;.sh · 2", "20 22", "<mark>42</mark>", r"\x07&lt;img/src=x&gt;"] {
        assert!(dialog.contains(part), "`{part}` is not in {dialog}");
    }
    assert!(!page.contains("<img"));
}

#[test]
fn a_report_replaces_only_an_empty_file_or_an_earlier_report() {
    let folder = Folder::with_sum_cases();
    folder.script("sum", SUM_SH).write("empty", "");
    for option in ["--json", "--junit", "--html", "--json"] {
        folder.judge(&format!("run sum {option} empty")).exits(0);
    }
    folder.judge("run sum --json /dev/null").exits(0);
    for (name, text) in
        [("a.xml", "<?xml version=\"1.0\"?><problem/>"), ("a.json", "{\"a\":1}"), ("a.html", "<!doctype html>")]
    {
        folder
            .write(name, text)
            .judge(&format!("run sum --html {name}"))
            .exits(2)
            .says("something other than a report");
        assert_eq!(folder.read(name), text);
    }
}

#[test]
fn a_bad_report_path_is_refused_before_anything_is_judged() {
    let folder = Folder::with_sum_cases();
    std::os::unix::fs::symlink("gone/out", folder.script("sum", SUM_SH).path("dangling")).unwrap();
    for options in ["--json dangling", "--json new/", "--json out --html ./out", &format!("--json {}", "a".repeat(300))]
    {
        assert_eq!(folder.judge(&format!("run sum {options}")).exits(2).says("cannot write a report").stdout, "");
    }
    assert!(!folder.path("out").exists());
}
