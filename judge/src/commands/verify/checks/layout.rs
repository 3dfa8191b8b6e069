//! The cases' names, which files they have, and whether the generated ones are up to date.

use super::diagnostics::{Diagnostics, first_error};
use crate::commands::verify::freshness::Freshness;
use crate::commands::verify::observations::DataObservations;
use crate::model::{AnswerUse, Code, Format, Problem, Severity, TestCase, listed};
use std::collections::{BTreeMap, HashSet};

pub fn check(diagnostics: &mut Diagnostics<'_>) {
    missing_answers(diagnostics);
    if diagnostics.problem.format.is_native() {
        not_generated(diagnostics);
    }
    if diagnostics.problem.conventions.lexicographic {
        numbering(diagnostics);
    }
}

pub fn check_freshness(diagnostics: &mut Diagnostics<'_>, data: &DataObservations) {
    let (problem, mut failure) = (diagnostics.problem, None);
    for (case, freshness) in problem.generated.iter().zip(&data.freshness) {
        match freshness {
            Freshness::Fresh => {}
            Freshness::GeneratorFailed(why) => _ = failure.get_or_insert(why),
            Freshness::Stale(input) => {
                let path = input.path().cloned().unwrap_or_else(|| problem.paths.data.join(&case.name));
                let origin = case.recipe().map_or("the package".into(), |recipe| format!("`{}`", recipe.command()));
                let finding = problem.finding(Code::StaleFile, &path, format!("is not what {origin} gives"));
                diagnostics.add(match problem.format.is_native() {
                    true => finding.with_severity(Severity::Warning),
                    // A generator that uses the standard library's randomness gives other cases on another system.
                    false if case.recipe().is_some() => finding
                        .with_severity(Severity::Note)
                        .with_help("if the generator has changed, generate the cases again, as with `judge gen`"),
                    false => finding.with_severity(Severity::Note),
                });
            }
        }
    }
    if let Some(why) = failure {
        diagnostics.skip("whether the generated cases are up to date", first_error(why));
    }
}

fn all_cases(problem: &Problem) -> impl Iterator<Item = &TestCase> {
    problem.cases.iter().chain(&problem.unselected)
}

fn missing_answers(diagnostics: &mut Diagnostics<'_>) {
    let problem = diagnostics.problem;
    // A checker or an interactor that needs no answers has none for any case.
    let has_answers =
        problem.kind.answer_use() == AnswerUse::Required || all_cases(problem).any(|it| it.answer.is_some());
    if !has_answers || problem.conventions.answers_are_optional {
        return;
    }
    let can_generate = problem.programs.reference.is_some() && problem.format != Format::Plain;
    let is_described = |case: &TestCase| case.answered_by.is_some() || case.input.recipe().is_some();
    let lacking = problem.cases.iter().filter(|case| case.answer.is_none() && !is_described(case));
    let mut seen = HashSet::new();
    for input in lacking.map(|case| problem.input_of(case)).filter(|input| seen.insert(input.clone())) {
        let finding = problem.finding(Code::MissingAnswer, &input, "has no answer file");
        diagnostics.add(if can_generate { finding.with_help("`judge gen` writes the answers") } else { finding });
    }
}

fn not_generated(diagnostics: &mut Diagnostics<'_>) {
    let problem = diagnostics.problem;
    let validation = problem.validation_cases.iter().map(|it| &it.case);
    let present: HashSet<_> = all_cases(problem).chain(validation).map(|case| &case.name).collect();
    let absent: Vec<_> =
        problem.generated.iter().map(|case| &case.name).filter(|name| !present.contains(name)).collect();
    if !absent.is_empty() {
        let message = format!("lacks generated cases that the problem lists: {}", listed(absent));
        diagnostics.add(problem.finding(Code::NotGenerated, &problem.paths.data, message));
    }
}

/// A 9 and a 10 after the same prefix are sequence numbers. Other numbers may be sizes or seeds, whose order means nothing.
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
            let path = if case.name == larger { problem.input_of(case) } else { problem.paths.data.join(larger) };
            let message = format!("is judged before {smaller}, because this format orders names by their characters");
            diagnostics.add(problem.finding(Code::UnpaddedNumbers, &path, message));
        }
    }
}
