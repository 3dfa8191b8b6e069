//! The cases' names and which files they have, without reading any.

use super::diagnostics::Diagnostics;
use crate::model::{Finding, Problem, Severity, TestCase, listed};
use std::collections::{BTreeMap, HashSet};
use std::path::Path;

/// Returns whether there are any cases.
pub fn check(diagnostics: &mut Diagnostics<'_>) -> bool {
    let problem = diagnostics.problem;
    if problem.cases.is_empty() {
        let help = match problem.generated.is_empty() {
            true => "name cases like 1.in and 1.ans, or choose a problem with -p; `judge list` shows what was ignored",
            false => "run `judge gen`",
        };
        let place = if problem.data.as_os_str().is_empty() { Path::new(".") } else { &problem.data };
        diagnostics.add(Severity::Error, Finding::NO_CASES, place, "holds no cases, so nothing was checked", help);
        return false;
    }
    let help = match problem.reference {
        Some(_) if problem.generator.is_some() => "`judge gen` writes the answers",
        _ => "add its answer file, or remove the input",
    };
    for case in problem.cases.iter().filter(|case| case.answer.is_none()) {
        if needs_answers(problem) && !problem.answers_are_optional {
            diagnostics.add(Severity::Error, "missing-answer", &diagnostics.input_of(case), "has no answer file", help);
        }
    }
    ungenerated(diagnostics);
    if problem.lexicographic {
        numbering(diagnostics);
    }
    true
}

/// A checker or an interactor may need none, and then no case has one.
fn needs_answers(problem: &Problem) -> bool {
    let has_file = |case: &TestCase| case.answer.is_some() && case.answered_by.is_none();
    (problem.checkers.is_empty() && problem.interactor.is_none()) || all_cases(problem).any(has_file)
}

fn all_cases(problem: &Problem) -> impl Iterator<Item = &TestCase> {
    problem.cases.iter().chain(&problem.unchosen)
}

fn ungenerated(diagnostics: &mut Diagnostics<'_>) {
    let problem = diagnostics.problem;
    let validation = problem.validation_cases.iter().map(|it| &it.case);
    let present: HashSet<_> = all_cases(problem).chain(validation).map(|case| &case.name).collect();
    let absent: Vec<_> =
        problem.generated.iter().map(|(name, _)| name).filter(|name| !present.contains(name)).collect();
    if !absent.is_empty() {
        let message = format!("lacks generated cases that the problem lists: {}", listed(absent));
        diagnostics.add(Severity::Error, "not-generated", &problem.data, message, "run `judge gen`");
    }
}

/// A 9 and a 10 after the same prefix are a count; other numbers may be sizes or seeds, whose order means nothing.
fn numbering(diagnostics: &mut Diagnostics<'_>) {
    let problem = diagnostics.problem;
    let mut numbered = BTreeMap::new();
    for (index, case) in problem.cases.iter().enumerate() {
        let name = &case.name;
        for start in [0].into_iter().chain(name.match_indices('/').map(|(at, _)| at + 1)) {
            let part = name[start..].split('/').next().unwrap_or_default();
            let Some(at) = part.find(|c: char| c.is_ascii_digit()) else { continue };
            let digits = part[at..].split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
            numbered.entry((&name[..start + at], digits)).or_insert((index, &name[..start + part.len()]));
        }
    }
    let mut folders = HashSet::new();
    for (&(prefix, nines), &(later, smaller)) in &numbered {
        let next = format!("1{}", "0".repeat(nines.len()));
        let Some(&(earlier, larger)) = numbered.get(&(prefix, &next)) else { continue };
        let folder = prefix.rsplit_once('/').map(|(folder, _)| folder);
        if nines.bytes().all(|digit| digit == b'9') && earlier < later && folders.insert(folder) {
            let case = &problem.cases[earlier];
            let path = if case.name == larger { diagnostics.input_of(case) } else { problem.data.join(larger) };
            let message = format!("is judged before {smaller}, because this format orders names by their characters");
            diagnostics.add(
                Severity::Warning,
                "unpadded-numbers",
                &path,
                message,
                "pad the numbers with zeros, as in 09",
            );
        }
    }
}
