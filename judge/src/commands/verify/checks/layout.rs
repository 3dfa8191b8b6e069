//! The cases' names, which files they have, and whether the generated ones are up to date.

use super::diagnostics::{Diagnostics, first_error};
use crate::commands::verify::freshness::Freshness;
use crate::commands::verify::observations::DataObservations;
use crate::model::{AnswerUse, Code, Finding, Format, Problem, Severity, TestCase, listed};
use std::collections::{BTreeMap, HashSet};

/// The most that neighbours in a sequence differ by, after some cases were removed.
const MAX_GAP: u64 = 20;

pub fn check(diagnostics: &mut Diagnostics<'_>) {
    unsupported_checks(diagnostics);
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

/// A note alone would leave the problem `ready`, although a check that the package declares was not made.
fn unsupported_checks(diagnostics: &mut Diagnostics<'_>) {
    let notes = diagnostics.problem.findings.iter().filter(|finding| finding.severity == Severity::Note);
    // The other notes are about what contestants may send, and about files that `gen` does not write.
    let is_about_a_check = |note: &&Finding| {
        let is_match_pattern = note.path.ends_with("generators.yaml") && note.line.is_some();
        is_match_pattern || note.path.ends_with(".viva") || note.path.ends_with("problem.xml")
    };
    for note in notes.filter(|note| note.code == Code::UnsupportedFeature).filter(is_about_a_check) {
        diagnostics.skip(format!("what {} asks for", note.path), &note.message);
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

/// The first case that has a certain number after a certain prefix.
#[derive(Clone, Copy)]
struct Numbered<'a> {
    index: usize,
    /// The name of the case, or of its folder if the number is in that.
    name: &'a str,
    is_folder: bool,
}

fn numbering(diagnostics: &mut Diagnostics<'_>) {
    let problem = diagnostics.problem;
    let mut folders = HashSet::new();
    for (prefix, series) in numbered_series(&problem.cases) {
        let folder = prefix.rsplit_once('/').map(|(folder, _)| folder);
        if let Some((smaller, larger)) = first_out_of_order(&series).filter(|_| folders.insert(folder)) {
            let path = match larger.is_folder {
                true => problem.paths.data.join(larger.name),
                false => problem.input_of(&problem.cases[larger.index]),
            };
            let message =
                format!("is judged before {}, because this format orders names by their characters", smaller.name);
            diagnostics.add(problem.finding(Code::UnpaddedNumbers, &path, message));
        }
    }
}

/// Every number in the names of the cases, by the text before it.
fn numbered_series(cases: &[TestCase]) -> BTreeMap<&str, BTreeMap<u64, Numbered<'_>>> {
    let mut all: BTreeMap<_, BTreeMap<_, _>> = BTreeMap::new();
    for (index, TestCase { name, .. }) in cases.iter().enumerate() {
        let mut end = 0;
        for piece in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            let start = end;
            end += piece.len();
            let Ok(number) = name[start..end].parse::<u64>() else { continue };
            let folder_end = name[end..].find('/').map(|at| end + at);
            let own = &name[..folder_end.unwrap_or(name.len())];
            let numbered = Numbered { index, name: own, is_folder: folder_end.is_some() };
            all.entry(&name[..start]).or_default().entry(number).or_insert(numbered);
        }
    }
    all
}

/// Two neighbours of a sequence, of which the larger is judged first. Sizes and seeds are no sequence, and their order
/// means nothing: they lie further apart, or are on cases with no neighbour.
fn first_out_of_order<'a>(series: &BTreeMap<u64, Numbered<'a>>) -> Option<(Numbered<'a>, Numbered<'a>)> {
    series.iter().zip(series.iter().skip(1)).find_map(|((&low, &smaller), (&high, &larger))| {
        let is_counted = larger.is_folder || series.contains_key(&low.wrapping_sub(1));
        let is_sequence = high - low == 1 || (is_counted && high / 10 <= low && high - low <= MAX_GAP);
        (is_sequence && larger.index < smaller.index).then_some((smaller, larger))
    })
}
