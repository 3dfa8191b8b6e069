use super::screen::Screen;
use super::*;
use crate::model::{CaseResult, Code, Finding, Report, Run, Verdict, Workflow};
use serde_json::json;
use std::path::Path;
use unicode_width::UnicodeWidthStr;

fn on_terminal(report: &Report, width: usize) -> String {
    let mut styled = Vec::new();
    let mut screen = Screen::with_width(&mut styled, Some(width));
    terminal::show(&mut screen, report).unwrap();
    screen.finish().unwrap();
    anstream::adapter::strip_str(str::from_utf8(&styled).unwrap()).to_string()
}

fn run(program: &str, verdicts: impl Iterator<Item = Verdict>) -> Run {
    let case = |(at, verdict)| CaseResult { name: format!("g{}/{at}", at / 100), verdict, ..CaseResult::default() };
    let cases: Vec<_> = verdicts.enumerate().map(case).collect();
    let verdict = cases.iter().map(|case| case.verdict).max().unwrap();
    Run { problem: "p".into(), program: program.into(), verdict, cases, ..Run::default() }
}

#[test]
fn a_large_matrix_fits_and_hides_no_failure() {
    let mut report = Report::new(Workflow::Verify);
    for row in 0..50 {
        let odd = if row % 2 == 0 { Verdict::WrongAnswer } else { Verdict::Unchecked };
        let verdicts = (0..500).map(|at| if at == row * 10 { odd } else { Verdict::Accepted });
        report.runs.push(run(&format!("{}{row}.cpp", "長い名前".repeat(row)), verdicts));
    }
    for width in [60, 80, 200, 1000] {
        let text = on_terminal(&report, width);
        assert!(text.lines().all(|line| line.width() <= width) && text.lines().count() < 62, "{text}");
        for (row, line) in text.lines().filter(|line| line.contains(".cpp")).enumerate() {
            let (name, cells) = line.split_once(".cpp").unwrap();
            assert!(name.ends_with(&row.to_string()), "{line}");
            assert_eq!(cells.matches(["W", "?"][row % 2]).count(), 1, "{line}");
        }
    }
}

#[test]
fn similar_findings_are_one_message() {
    let mut report = Report::new(Workflow::Verify);
    let finding =
        |at| Finding::new(Code::LineEnds, "p", Path::new(&format!("{at}.in")), "has CRLF").with_help("convert");
    report.findings.extend((1..=40).map(finding));
    report
        .findings
        .push(Finding::new(Code::InvalidInput, "p", Path::new("7.in"), "too big").with_help("fix it").at_line(Some(3)));
    let expected = "\
p  not ready  1 error: 7.in:3: too big

p

error[invalid-input] 7.in:3: too big
    help: fix it

warning[line-ends] 1.in: has CRLF
    also: 2.in, 3.in, 4.in, 5.in and 35 more
    help: convert

1 error, 40 warnings · not ready · 0 submissions · 0.000 s
";
    assert_eq!(on_terminal(&report, 80), expected);
}

#[test]
fn every_string_of_a_report_is_escaped() {
    let bad = "\x1b]0;x\x07\u{9b}\r\0\u{202e}\u{ffff}<evil a='\">]]>&";
    let text = json!({"lines": [bad], "clipped": true});
    let diff = json!({"lines": [{"side": "got", "number": 1, "spans": [{"text": bad, "differs": true}]}]});
    let detail =
        json!({"input_path": bad, "input": text, "diff": diff, "output": text, "stderr": text, "transcript": text});
    let case = |verdict| json!({"name": bad, "verdict": verdict, "cpu_ms": -1e300, "message": bad, "hint": bad, "rerun_alone": true, "detail": detail});
    let run = json!({
        "problem": bad, "program": bad, "language": bad, "verdict": "WA", "message": bad, "label": bad, "again": bad,
        "groups": [{"name": bad, "verdict": "WA", "score": 1e300, "max_score": null}], "cases": [case("AC"), case("WA")],
    });
    let finding = json!({"severity": "error", "code": bad, "problem": bad, "path": bad, "line": 1, "message": bad, "mend": bad, "diff": diff});
    let mutation = json!({"program": bad, "path": bad, "kind": bad, "before": bad, "after": bad});
    let found = json!({"name": bad, "input": text, "answer": text, "text": bad, "saved": bad});
    let styles = regex::Regex::new("\x1b\\[[0-9]*m").unwrap();
    for (command, runs) in [("run", 1), ("run", 5), ("verify", 2), ("gen", 0), ("stress", 1), ("audit", 0)] {
        let saved = json!({
            "command": command, "runs": vec![&run; runs], "findings": [finding], "notes": [bad],
            "not_checked": [{"problem": bad, "what": bad, "why": bad}],
            "files": [{"problem": bad, "path": bad, "state": "written"}],
            "stress": [{
                "problem": bad, "program": bad, "against": bad,
                "counterexample": {"generated_by": bad, "again": bad, "not_shrunk": bad, "case": found},
                "growth": {"generated_by": bad, "points": [{"divisor": 2}]},
            }],
            "audits": [{
                "problem": bad, "programs": [bad], "gaps": [{"mutation": mutation, "message": bad, "case": bad}],
                "undecided": [{"mutation": mutation}], "new_cases": [found],
                "disputes": [{"program": bad, "message": bad, "case": found}],
                "unrejected": [{"program": bad, "label": bad}, {"program": bad, "rejection": {"generated_by": bad, "case": found}}],
                "climb": {"slowest": [{"program": bad, "generated_by": bad}]},
            }],
        });
        let report: Report = serde_json::from_value(saved.clone()).unwrap();
        // Reading ignores a field that does not exist, which would then go untested.
        let count = |text: String| text.matches("evil").count();
        assert_eq!(count(serde_json::to_string(&report).unwrap()), count(saved.to_string()));
        let [terminal, json, junit, html] = [terminal, json, junit, html].map(|render| {
            let mut bytes = Vec::new();
            render(&report, &mut bytes).unwrap();
            String::from_utf8(bytes).unwrap()
        });
        let unstyled = styles.replace_all(&terminal, "");
        for text in [&*unstyled, &json, &junit, &html] {
            assert!(
                text.contains("evil")
                    && !text.contains(|c| c != '\n' && crate::judging::compare::is_invisible(c) && c != ' '),
                "{text}"
            );
        }
        assert!(!junit.contains("<evil") && !html.contains("<evil") && !html.contains("a='"));
        assert_eq!(serde_json::from_str::<Report>(&json).unwrap().notes, [bad]);
    }
}

#[test]
fn the_command_for_one_case_is_escaped_for_the_shell_and_the_glob() {
    let run = Run { again: Some("judge run a.py".into()), ..Run::default() };
    for name in ["sample/3", "it's a [1]*", "-x", r"a\b{c}"] {
        let command = wording::again(&run, &CaseResult { name: name.into(), ..CaseResult::default() }).unwrap();
        let word = shlex::split(&command).unwrap().pop().unwrap();
        assert_eq!(word.starts_with("--test="), name.starts_with('-'));
        let glob = globset::Glob::new(word.trim_start_matches("--test=")).unwrap().compile_matcher();
        assert!(glob.is_match(name) && !glob.is_match(format!("{name}x")), "{command}");
    }
}
