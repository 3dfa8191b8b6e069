//! The `@check-` comments of a solution, which say what it gets on each subtask.

use crate::error::FileError;
use crate::formats::labels::{self, CRASHES, LabelScope};
use crate::formats::source_text;
use crate::model::Verdict::{Accepted, MemoryLimit, TimeLimit, WrongAnswer};
use crate::model::{Bound, Code, Expectation, Grading, Package, Requirement, Scope, ScoreRule, TestGroup, Verdict};
use regex::Regex;
use std::path::Path;

const MARK: &str = "@check-";
/// A partial score differs from none and from the full one by at least this.
const MARGIN: f64 = 0.001;

#[derive(Clone, Copy, PartialEq)]
enum Check {
    Accepted,
    PartialScore,
    /// Some case gets one of these.
    Fails(&'static [Verdict]),
}

const CHECKS: [(&str, Check); 7] = [
    ("accepted", Check::Accepted),
    ("partial-score", Check::PartialScore),
    ("wrong-answer", Check::Fails(&[WrongAnswer])),
    ("time-limit-exceeded", Check::Fails(&[TimeLimit])),
    ("memory-limit-exceeded", Check::Fails(&[MemoryLimit])),
    ("runtime-error", Check::Fails(&CRASHES)),
    ("zero", Check::Fails(&labels::FAILURES)),
];

/// A solution with no check may get any result, unless it is the reference.
pub fn expectation(solution: &Path, is_reference: bool, package: &mut Package) -> Expectation {
    let (mut checks, mut faults) = (Vec::new(), Vec::new());
    for (line, number) in source_text::start_of(solution).lines().zip(1..) {
        let Some((_, comment)) = line.split_once(MARK) else { continue };
        match parse(comment, &FileError::new(solution, "").at_line(Some(number)), package) {
            Ok(found) => checks.extend(found),
            Err(fault) => faults.push(fault),
        }
    }
    let expectation = expectation_of(checks, is_reference, package);
    faults.into_iter().for_each(|fault| fault.warn(Code::UnknownKey, package));
    expectation
}

fn expectation_of(mut checks: Vec<(Check, &TestGroup)>, is_reference: bool, package: &Package) -> Expectation {
    let is_accepted = |subtask: &TestGroup| {
        checks.iter().any(|(check, checked)| *check == Check::Accepted && checked.name == subtask.name)
    };
    let passes_all = is_reference || (!checks.is_empty() && package.scoring.root.subgroups().all(is_accepted));
    let (label, overall) = if passes_all {
        // The requirement for the whole run covers these checks.
        checks.retain(|(check, _)| *check != Check::Accepted);
        ("accepted", labels::requirement("accepted", LabelScope::Overall))
    } else if checks.is_empty() {
        ("no check", Requirement::default())
    } else {
        ("by subtask", Requirement::default())
    };
    let mut requirements = vec![overall];
    requirements.extend(checks.into_iter().map(|(check, subtask)| requirement(check, subtask, package)));
    Expectation { label: label.into(), requirements }
}

/// `comment` is what follows the mark, such as `accepted: small big*`.
fn parse<'p>(comment: &str, place: &FileError, package: &'p Package) -> Result<Vec<(Check, &'p TestGroup)>, FileError> {
    let ignored = |why: String| place.with_message(format!("this check has no effect: {why}"));
    let Some((word, patterns)) = comment.split_once(':') else {
        return Err(ignored("it has no colon".into()).with_help("write it like `@check-accepted: *`"));
    };
    let Some((_, check)) = CHECKS.iter().find(|(name, _)| *name == word) else {
        return Err(ignored(format!("`{word}` is not a result")).suggest(word, &CHECKS.map(|(name, _)| name)));
    };
    let subtasks = || package.scoring.root.subgroups().filter(|subtask| !subtask.name.is_empty());
    let mut checks = Vec::new();
    // The check may end a comment of C.
    for pattern in patterns.split_whitespace().filter(|word| *word != "*/") {
        let wildcards = regex::escape(pattern).replace(r"\*", ".*").replace(r"\?", ".");
        let matcher = Regex::new(&format!("^{wildcards}$")).map_err(|_| ignored("a name is too long".into()))?;
        let matching: Vec<_> = subtasks().filter(|subtask| matcher.is_match(&subtask.name)).collect();
        if matching.is_empty() {
            let names: Vec<_> = subtasks().map(|subtask| subtask.name.as_str()).collect();
            return Err(ignored(format!("no subtask is called `{pattern}`")).suggest(pattern, &names));
        }
        checks.extend(matching.into_iter().map(|subtask| (*check, subtask)));
    }
    Ok(checks)
}

fn requirement(check: Check, subtask: &TestGroup, package: &Package) -> Requirement {
    let cases = package.cases[subtask.span()].iter().map(|case| case.name.clone()).collect();
    let scope = Scope::try_from(globset::escape(&subtask.name)).ok();
    let on_subtask = Requirement { scope, cases: Some(cases), ..Requirement::default() };
    let worth = match subtask.rules.grading {
        Grading::Points { worth: Some(worth), .. } => worth,
        _ => 0.0,
    };
    let passes = Requirement { permitted: vec![Accepted], bound: Some(Bound::Lower), ..on_subtask.clone() };
    match check {
        // Only a checker can accept an output and give it less than its points.
        Check::Accepted if package.kind.is_compared() => passes,
        Check::Accepted => Requirement { score: Some(ScoreRule::Between(worth, worth)), ..passes },
        Check::PartialScore => {
            Requirement { score: (worth > 0.0).then_some(ScoreRule::Between(MARGIN, worth - MARGIN)), ..passes }
        }
        Check::Fails(verdicts) => {
            let bound = (verdicts == [TimeLimit]).then_some(Bound::Upper);
            Requirement { required: verdicts.to_vec(), bound, ..on_subtask }
        }
    }
}
