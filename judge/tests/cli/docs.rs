//! The manual's commands work, and its links are not broken.

use crate::support::*;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

fn pages() -> Vec<(PathBuf, String)> {
    let docs = fs::read_dir(repository().join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let docs = docs.filter(|path| path.extension().is_some_and(|it| it == "md"));
    let mut paths: Vec<_> = docs.chain([repository().join("README.md")]).collect();
    paths.sort();
    paths.into_iter().map(|page| (page.clone(), fs::read_to_string(page).unwrap())).collect()
}

fn blocks<'a>(page: &'a str, kind: &'a str) -> impl Iterator<Item = &'a str> {
    page.split("```").skip(1).step_by(2).filter_map(move |block| block.strip_prefix(kind)?.strip_prefix('\n'))
}

/// A copy of the repository that commands may write in. Always in one place, so that its builds stay cached.
fn playground() -> PathBuf {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("playground");
    let _ = fs::remove_dir_all(&copy);
    let copy_into = |folder: &Path, parts: &[&str]| {
        fs::create_dir_all(folder).unwrap();
        let status = Command::new("cp").arg("-Rp").args(parts).arg(folder).current_dir(repository()).status();
        assert!(status.unwrap().success());
    };
    copy_into(&copy, &["Cargo.toml", "Cargo.lock", "problems", "solutions", "testdata"]);
    // Not the extension, whose `node_modules` may be large.
    copy_into(&copy.join("judge"), &["judge/Cargo.toml", "judge/src", "judge/benches", "judge/templates"]);
    copy
}

/// Without the measured times and memory, which differ from run to run, and without the wrapping.
fn shape(text: &str) -> String {
    let varying = regex::Regex::new(r"slowest [0-9.]+ s on \S+|[0-9]+\.[0-9]+ s(  [0-9.]+ [KM]iB)?|\s+").unwrap();
    varying.replace_all(text, "").into_owned()
}

#[test]
fn only_measurements_may_differ_from_the_manual() {
    let summary =
        |passed, time| shape(&format!("WA  {passed} passed, 1 failed · slowest {time} s on {time} · {time} s"));
    assert_eq!(summary(8, "0.078"), summary(8, "1.50"));
    assert_ne!(summary(8, "0.078"), summary(0, "0.078"));
    assert_ne!(shape("(Python, 2 s, 256 MiB)"), shape("(Python, 2 s, 64 MiB)"));
}

#[test]
fn every_console_session_prints_what_the_manual_shows() {
    if !(have("g++") && have("javac") && have("python3")) {
        return;
    }
    let (folder, mut ran) = (Folder::new(), 0);
    let path = path_with(Path::new(JUDGE).parent().unwrap());
    let playground = playground();
    for (page, text) in pages() {
        for step in blocks(&text, "console").flat_map(|block| block.strip_prefix("$ ").unwrap().split("\n$ ")) {
            let (line, shown) = step.split_once('\n').unwrap_or((step, ""));
            let mut shell = Command::new("sh");
            shell.envs(folder.command("").get_envs().map(|(name, value)| (name, value.unwrap())));
            let outcome = Outcome::of(shell.args(["-c", line]).current_dir(&playground).env("PATH", &path));
            assert!(matches!(outcome.status, Some(0 | 1)), "{}: {line}\n{}", page.display(), outcome.text());
            let printed = shape(&outcome.text());
            for expected in shown.lines().filter(|line| !line.contains("...")) {
                assert!(
                    printed.contains(&shape(expected)),
                    "{}: `{expected}` is not in:\n{}",
                    page.display(),
                    outcome.text()
                );
            }
            ran += 1;
        }
    }
    assert!(ran >= 3);
}

/// Runs the commands in a new problem. If one needs the reader's own files or takes minutes, only checks its options.
#[test]
fn every_other_command_is_one_that_the_judge_accepts() {
    if !have("python3") {
        return;
    }
    let folder = Folder::new();
    folder.judge("new here").exits(0);
    let mut ran = 0;
    for (page, text) in pages() {
        for line in blocks(&text, "sh").flat_map(str::lines).filter_map(|line| line.strip_prefix("judge ")) {
            let words = shlex::split(line).unwrap();
            let has_its_files = |pair: &[String]| pair[0] != "-p" || folder.path(&pair[1]).exists();
            let can_run = ["new", "verify", "report"].contains(&&*words[0])
                && words.windows(2).all(has_its_files)
                && !line.contains('*')
                // The next test runs that page.
                && !page.ends_with("organizers.md");
            let mut command = folder.command(line);
            command.args((!can_run).then_some("--help"));
            if words[0] != "new" && !line.contains(" -p ") {
                command.current_dir(folder.path("here"));
            }
            Outcome::of(&mut command).exits(0);
            ran += usize::from(can_run);
        }
    }
    assert!(ran >= 8, "{ran}");
}

#[test]
#[ignore = "builds and verifies three problems, and prints them with Chromium"]
fn the_organizers_guide_works_from_top_to_bottom() {
    if !(have("g++") && have("python3") && have("chromium")) {
        return;
    }
    let (folder, guide) = (Folder::new(), fs::read_to_string(repository().join("docs/organizers.md")).unwrap());
    for file in blocks(&guide, "yaml") {
        folder.write(file.lines().next().unwrap().trim_start_matches("# "), file);
    }
    let lines = blocks(&guide, "sh").flat_map(str::lines).map(|line| line.strip_prefix("judge ").unwrap());
    let printed: String = lines.map(|line| folder.judge(line).exits(0).text()).collect();
    assert!(blocks(&guide, "text").all(|shown| printed.contains(shown)), "{printed}");
    assert!(printed.contains("3 packages · 0 errors, 2 warnings"), "{printed}");
    for file in ["jury.html", "set.pdf", "dist/split.zip", "dist/contest.yaml"] {
        assert!(folder.path(file).is_file(), "{file}");
    }
}

fn anchor_of(heading: &str) -> String {
    let kept = heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
    kept.trim().to_lowercase().replace(' ', "-")
}

#[test]
fn every_link_has_its_target_and_the_readme_lists_every_page() {
    let link = regex::Regex::new(r"\]\(([^)#:]*)(?:#([^)]+))?\)").unwrap();
    let code = regex::Regex::new("`[^`\n]+`").unwrap();
    let readme = fs::read_to_string(repository().join("README.md")).unwrap();
    for (page, text) in pages() {
        for found in link.captures_iter(&code.replace_all(&text, "")) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let target = fs::read(target).unwrap_or_else(|_| panic!("{}: {}", page.display(), &found[0]));
            let target = String::from_utf8_lossy(&target);
            let mut anchors = target.lines().filter(|line| line.starts_with('#')).map(anchor_of);
            let is_there = found.get(2).is_none_or(|wanted| anchors.any(|anchor| anchor == wanted.as_str()));
            assert!(is_there, "{}: {}", page.display(), &found[0]);
        }
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(name == "README.md" || readme.contains(&format!("(docs/{name})")), "{name}");
    }
}
