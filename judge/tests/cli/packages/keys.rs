//! Every key of a manifest has an effect, is harmless, or gives a finding.

use super::polygon::polygon;
use super::{CURRENT, complete, findings, native};

#[test]
fn a_yaml_key_that_has_no_effect_is_named() {
    for (manifest, group, expected) in [
        ("limits:\n  memory: 256\nlimits:\n  output: 16\n", "", "repeated-key p/problem.yaml:3"),
        ("limits: {memory: 64, memory: 256}\n", "", "repeated-key p/problem.yaml:1"),
        ("limits:\n  validation_passes: 3\n", "", "unknown-key p/problem.yaml:2"),
        ("memory: 256\n", "", "unknown-key p/problem.yaml:1"),
        ("grading:\n  objectiv: min\n", "", "unknown-key p/problem.yaml:2"),
        ("type: scoring\n", "max_score: 50\n", "unknown-key p/data/secret/testdata.yaml:1"),
        ("", "input_validator_flags: {other: n=1}\n", "unknown-key p/data/secret/testdata.yaml:1"),
        ("", "output_validator_args: []\noutput_validator_flags: x\n", "unknown-key p/data/secret/testdata.yaml:2"),
        ("", "accept_score: 5\n", "conflicting-settings p/data/secret/testdata.yaml:1"),
        ("type: pass-fail scoring\n", "", "conflicting-settings p/problem.yaml:1"),
        ("limits: {time_limit: 4}\n", "", "conflicting-settings p/.timelimit:1"),
        (
            "validator_flags: float_tolerance 0.1 float_absolute_tolerance 0.2\n",
            "",
            "conflicting-settings p/problem.yaml:1",
        ),
    ] {
        let folder = complete(manifest);
        folder.write("p/data/secret/testdata.yaml", group).script("p/input_validators/v", "exit 42");
        assert_eq!(findings(&folder), [format!("warning {expected}")], "{manifest}{group}");
    }
    let folder = complete(CURRENT);
    assert_eq!(
        findings(folder.write("p/data/secret/1.yaml", "max_score: 5\n")),
        ["warning unknown-key p/data/secret/1.yaml:1"]
    );
    complete("name: a\n---\ntype: scoring\n").judge("list -p p").exits(2).says("p/problem.yaml:3: has a second YAML");
}

#[test]
fn a_merged_key_may_be_overridden_and_equal_limits_agree() {
    let manifest = "---\nlimits:\n  <<: {memory: 64}\n  memory: 256\n  time_limit: 5.0\n---\n";
    assert_eq!(findings(&complete(manifest)), [""; 0]);
}

#[test]
fn an_ini_file_has_comments_and_no_silent_line() {
    for (text, expected) in [
        ("; a = b\n[x]\ntimelimit = 5 ; seconds\nname = 'a;b' ; it's\ncolor = #ff0000\n", None),
        ("TimeLimit = 5\n", Some("warning unknown-key p/domjudge-problem.ini:1")),
        ("timelimit: 5\n", Some("warning unknown-key p/domjudge-problem.ini:1")),
        ("balloon = red\n", Some("note unknown-key p/domjudge-problem.ini:1")),
        ("timelimit = 1\ntimelimit = 5\n", Some("warning repeated-key p/domjudge-problem.ini:2")),
        ("timelimit = 1\n", Some("warning conflicting-settings p/domjudge-problem.ini:1")),
    ] {
        assert_eq!(findings(complete("").write("p/domjudge-problem.ini", text)), Vec::from_iter(expected), "{text}");
    }
}

#[test]
fn an_element_or_attribute_that_has_no_effect_is_named() {
    for (old, new, expected) in [
        ("</time-limit>", "</time-limit><time-limit>1</time-limit>", "warning repeated-key p/problem.xml:5"),
        ("</time-limit>", "</time-limit><memorylimit>1</memorylimit>", "warning unknown-key p/problem.xml:5"),
        ("input-file", "Input-File", "warning unknown-key p/problem.xml:3"),
        ("<assets>", "<assets><scorer/>", "note unknown-key p/problem.xml:26"),
        ("<groups>", r#"<groups><group name="3" points="5"/>"#, "warning empty-group p/problem.xml:16"),
    ] {
        assert_eq!(findings(&polygon(|xml| xml.replace(old, new))), [expected], "{new}");
    }
    polygon(|xml| xml.replace("complete-group", "complete_group")).judge("list -p p").exits(2).says("complete-group");
}

#[test]
fn a_comparison_beside_a_checker_is_named() {
    let folder = native("tolerance = 1e-6\nchecker = 'check'\n");
    assert_eq!(findings(folder.script("p/check", "cmp $2 $3")), ["warning conflicting-settings p/problem.toml:1"]);
    polygon(str::to_owned).json("run sum -p p --protocol kattis").says("idle-setting");
}

#[test]
fn a_submission_over_the_code_limit_is_named() {
    let folder = complete("limits: {code: 1}\n");
    folder.script("p/submissions/accepted/long", &"#".repeat(1024)).script("p/submissions/accepted/short", "");
    assert_eq!(findings(&folder), ["warning conflicting-settings p/submissions/accepted/long"]);
}

#[test]
fn a_no_break_space_in_yaml_is_named() {
    let folder = crate::support::Folder::new();
    folder.write("problem.yaml", "name:\u{a0}Sum\ntype: pass-fail\n");
    folder.judge("list").exits(2).says("line 1 contains U+00A0");
}
