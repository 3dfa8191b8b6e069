//! The built-in comparison and its messages. The program is `cat`, so each case's input is its output.

use crate::support::Folder;

fn echoing(pairs: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    folder.script("echo.sh", "exec cat");
    for (at, (answer, output)) in pairs.iter().enumerate() {
        folder.case(&(at + 1).to_string(), output, answer);
    }
    folder
}

#[test]
fn each_mode_ignores_only_its_own_whitespace() {
    let answer = "a b\n";
    let folder = echoing(&[
        (answer, "a b\n"),
        (answer, "a b \r\n\n"),
        (answer, "a\nb"),
        (answer, "A B\n"),
        (answer, "ab\n"),
        ("", "\n"),
    ]);
    for (options, verdicts) in [
        ("", "AC AC AC WA WA AC"),
        ("--ignore-case", "AC AC AC AC WA AC"),
        ("--compare lines", "AC AC WA WA WA AC"),
        ("--compare exact", "AC WA WA WA WA WA"),
        ("--compare exact --ignore-case", "AC WA WA AC WA WA"),
    ] {
        folder.json(&format!("run echo.sh --raw {options}")).exits(1).verdicts(verdicts);
    }
}

#[test]
fn tolerances_apply_to_finite_decimal_numbers() {
    let folder = echoing(&[
        ("0\n", "0.005\n"),
        ("1000\n", "1005\n"),
        ("nan\n", "nan\n"),
        ("inf\n", "0\n"),
        ("16\n", "0x10\n"),
        ("9007199254740993\n", "9007199254740992\n"),
    ]);
    for (options, verdicts) in [
        ("", "WA WA AC WA WA WA"),
        ("--abs-tolerance 0.01", "AC WA AC WA WA WA"),
        ("--rel-tolerance 0.01", "WA AC AC WA WA AC"),
        ("--tolerance 0.01", "AC AC AC WA WA AC"),
    ] {
        folder.json(&format!("run echo.sh {options}")).verdicts(verdicts);
    }
}

#[test]
fn a_wrong_token_among_a_million_is_shown_in_less_than_one_screen() {
    for (gap, place) in [("\n", "line 500001, column 1"), (" ", "line 1, column 1000001")] {
        let half = format!("7{gap}").repeat(500_000);
        let folder = echoing(&[(&format!("{half}right{gap}{half}\n"), &format!("{half}wrong{gap}{half}\n"))]);
        let outcome = folder.judge("run echo.sh");
        outcome.exits(1).says(&format!(r#"{place}: expected "right", got "wrong""#));
        let lines: Vec<_> = outcome.stdout.lines().collect();
        let shows = |side, token| lines.iter().any(|line| line.contains(side) && line.contains(token));
        assert!(shows("- expected", "right") && shows("+ got", "wrong"), "{}", outcome.stdout);
        let widest = lines.iter().filter(|line| line.contains('│')).map(|line| line.chars().count()).max();
        assert!(lines.len() <= 30 && widest <= Some(120), "{}", outcome.stdout);
    }
}

#[test]
fn invisible_differences_are_made_visible() {
    let folder = echoing(&[("a\n", "a \n"), ("a b\n", "a\u{a0}b\n")]);
    folder.judge("run echo.sh --compare exact").says("expected a line end, got a space").says("a·").says(r"a\u{a0}b");
}

#[test]
fn an_exact_comparison_names_how_the_answer_was_saved() {
    let folder = echoing(&[("1\r\n", "1\n"), ("\u{feff}1\n", "1\n"), ("1", "1\n")]);
    let outcome = folder.judge("run echo.sh --compare exact");
    for cause in ["CRLF line ends", "a byte-order mark", "no final newline"] {
        outcome.exits(1).says(&format!("the answer file has {cause}"));
    }
}

#[test]
fn hints_are_reported_only_with_evidence() {
    let folder = echoing(&[("4000000000\n", "-294967296\n"), ("3\n", "n = 1\n3\n"), ("3\n", "4\n")]);
    let report = folder.json("run echo.sh").verdicts("WA WA WA").report();
    let hint = |at: usize| report["runs"][0]["cases"][at]["hint"].as_str();
    assert!(hint(0).unwrap().contains("wrapped to 32 bits"));
    assert!(hint(1).unwrap().contains("debug output"));
    assert_eq!(hint(2), None);
}

#[test]
fn a_difference_of_exactly_the_tolerance_passes_and_any_more_fails() {
    let folder = echoing(&[
        ("0.3\n", "0.4\n"),
        ("0.3\n", "0.40000000000000000001\n"),
        ("0.3\n", "0.33\n"),
        ("0.3\n", "0.33000000000000000001\n"),
    ]);
    folder.json("run echo.sh --abs-tolerance 0.1").verdicts("AC WA AC AC");
    folder.json("run echo.sh --rel-tolerance 0.1").verdicts("WA WA AC WA");
}
