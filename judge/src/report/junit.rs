//! The report as JUnit XML, for CI systems.

use super::outline::{Section, sections};
use super::screen::{Screen, safe};
use super::wording::{place, severity, tally};
use super::{case, findings};
use crate::judging::compare::visible;
use crate::model::{CaseResult, Finding, Report, Run, Severity, Verdict, Workflow};
use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use std::io::{self, Write};
use std::time::Duration;

pub fn junit(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let mut xml = quick_junit::Report::new("judge");
    xml.set_time(duration(report.wall_ms));
    for section in sections(report) {
        let mut checks = Vec::new();
        if matches!(report.command, Workflow::Verify | Workflow::Export) {
            checks.extend(section.runs.iter().filter_map(|run| submission(&section, run)));
        } else {
            for run in &section.runs {
                xml.add_test_suite(suite(&format!("{}/{}", run.problem, run.program), program(run)?));
            }
        }
        for found in &section.findings {
            checks.push(finding(found)?);
        }
        checks.extend(section.not_checked.iter().map(|check| test(&check.what, TestCaseStatus::skipped(), &check.why)));
        if !checks.is_empty() {
            xml.add_test_suite(suite(section.problem, checks));
        }
    }
    // Serialized in memory, so that a closed pipe is still an `io::Error` of its own kind.
    out.write_all(xml.to_string().map_err(io::Error::other)?.as_bytes())?;
    out.flush()
}

fn suite(name: &str, mut tests: Vec<TestCase>) -> TestSuite {
    let mut suite = TestSuite::new(safe(name));
    for test in &mut tests {
        test.set_classname(safe(name));
    }
    suite.add_test_cases(tests);
    suite
}

fn program(run: &Run) -> io::Result<Vec<TestCase>> {
    let mut tests = run.cases.iter().map(judged_case).collect::<io::Result<Vec<_>>>()?;
    // Some verdicts, such as a compile error, do not come from any case.
    if run.cases.iter().all(|case| case.verdict != run.verdict) && run.verdict != Verdict::Accepted {
        let mut status = status(run.verdict);
        status.set_description(visible(run.message.as_deref().unwrap_or("").as_bytes()));
        tests.insert(0, test("(program)", status, &tally(run)));
    }
    Ok(tests)
}

fn judged_case(case: &CaseResult) -> io::Result<TestCase> {
    let mut status = status(case.verdict);
    if case.verdict != Verdict::Accepted {
        status.set_description(plain(|screen| case::evidence(screen, case))?);
    }
    let mut test = test(&case.name, status, &case.message);
    test.set_time(duration(case.cpu_ms));
    Ok(test)
}

/// A labelled submission may be expected to fail. If it does not match its label, its finding is reported instead.
fn submission(section: &Section, run: &Run) -> Option<TestCase> {
    let at_fault = |found: &&Finding| {
        found.severity == Severity::Error && std::path::Path::new(&found.path).ends_with(&run.program)
    };
    let judged = !matches!(run.verdict, Verdict::JudgeError | Verdict::Unchecked | Verdict::Skipped);
    let status = if judged { TestCaseStatus::success() } else { status(run.verdict) };
    (!section.findings.iter().any(at_fault)).then(|| test(&run.program, status, &tally(run)))
}

fn finding(found: &Finding) -> io::Result<TestCase> {
    let name = format!("{} {}: {}", severity(found.severity), found.code, place(found));
    let text = plain(|screen| findings::show(screen, [found]))?;
    if found.severity == Severity::Error {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_type(safe(found.code.name())).set_description(text);
        return Ok(test(&name, status, &found.message));
    }
    let mut test = test(&name, TestCaseStatus::success(), "");
    test.set_system_out(text);
    Ok(test)
}

fn status(verdict: Verdict) -> TestCaseStatus {
    let mut status = match verdict {
        Verdict::Accepted => TestCaseStatus::success(),
        Verdict::Skipped => TestCaseStatus::skipped(),
        Verdict::JudgeError | Verdict::Unchecked => TestCaseStatus::non_success(NonSuccessKind::Error),
        _ => TestCaseStatus::non_success(NonSuccessKind::Failure),
    };
    status.set_type(verdict.code());
    status
}

fn test(name: &str, mut status: TestCaseStatus, message: &str) -> TestCase {
    if !message.is_empty() {
        status.set_message(safe(message));
    }
    TestCase::new(safe(name), status)
}

/// What the terminal would show, without its styles.
fn plain(draw: impl FnOnce(&mut Screen) -> io::Result<()>) -> io::Result<String> {
    let mut styled = Vec::new();
    let mut screen = Screen::with_width(&mut styled, None);
    draw(&mut screen)?;
    screen.finish()?;
    Ok(anstream::adapter::strip_str(&String::from_utf8_lossy(&styled)).to_string())
}

fn duration(ms: f64) -> Duration {
    Duration::try_from_secs_f64(ms / 1000.0).unwrap_or_default()
}
