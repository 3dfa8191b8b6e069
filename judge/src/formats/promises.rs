//! Lets the statement say how outputs are compared, in a problem that has no manifest of its author's to say so.

use super::companion::is_received;
use super::paths;
use super::statements::main_statement;
use crate::inputs::draft::may_describe;
use crate::inputs::statement::{Document, OutputPromises, Sentence};
use crate::model::{CaseSettings, Code, CompareMode, Comparison, Data, Format, Hint, Problem, Role, Settings};
use std::collections::HashMap;
use std::sync::Arc;

/// A statement is held against so many cases, of up to this size.
const CHECKED_CASES: usize = 3;
const MAX_CHECKED_BYTES: u64 = 16 * 1024;

/// Changes the comparison of each case where no setting conflicts, and adds a note for each promise that is followed.
/// `settings` are all that apply to the problem, including the `flags`.
pub fn follow(problem: &mut Problem, settings: &Settings, flags: &Settings) {
    if !problem.kind.is_compared() || !is_only_samples(problem) {
        return;
    }
    let Some((path, document)) = main_statement(problem) else { return };
    let mut promises = OutputPromises::read(&document);
    let first = promises.tolerance.map(|(_, sentence)| sentence).or(promises.any_case).or(promises.several_answers);
    if first.is_some() && !fits_the_cases(&document, problem) {
        let message = "describes another input than the cases have, so what it says of the output does not apply";
        return problem.findings.push(problem.finding(Code::StatedComparison, &path, message));
    }
    if settings.ignore_case.is_some() {
        promises.any_case = None;
    }
    // Other tools save `tokens` or `lines` for every problem, so those say nothing about this problem's answer.
    if flags.compare.is_some() || settings.compare == Some(CompareMode::Exact) {
        promises.several_answers = None;
    }
    let mut followed = OutputPromises::default();
    change_comparisons(problem, |comparison| apply(&promises, comparison, &mut followed));

    let note = |code, sentence: &Sentence, message| problem.finding(code, &path, message).at_line(Some(sentence.line));
    let mut notes = Vec::new();
    if let Some((tolerance, sentence)) = followed.tolerance {
        notes.push(note(Code::StatedComparison, sentence, format!("allows {tolerance}")));
    }
    if let Some(sentence) = followed.any_case {
        notes.push(note(Code::StatedComparison, sentence, "allows any letter case".into()));
    }
    if let Some(sentence) = followed.several_answers {
        let message = format!("says \"{}\", so an output that differs from the answer is not checked", sentence.text);
        let help = "with `--compare tokens` a difference is a WA, and `--checker FILE` names a checker";
        let help = Hint::with_program(help, Role::Checker).worded(&problem.paths);
        notes.push(note(Code::SeveralAnswers, sentence, message).with_help(help));
    }
    problem.findings.extend(notes);
}

/// A folder that is used for one problem after another may still have the statement of the last.
fn fits_the_cases(document: &Document, problem: &Problem) -> bool {
    let text = |data: &Data| match data {
        Data::File(path) => paths::read_for_searching(path, MAX_CHECKED_BYTES).ok().map(String::into_bytes),
        Data::Bytes(bytes) => Some(bytes.to_vec()).filter(|bytes| bytes.len() as u64 <= MAX_CHECKED_BYTES),
        Data::Generated(_) => None,
    };
    let inputs: Vec<_> = problem.cases.iter().take(CHECKED_CASES).filter_map(|case| text(&case.input)).collect();
    inputs.is_empty() || inputs.iter().any(|input| may_describe(document, &[input]))
}

pub fn is_only_samples(problem: &Problem) -> bool {
    match problem.format {
        Format::Plain => true,
        // An author's problem has no data folder either, until its cases are generated.
        Format::Native => problem.generated.is_empty() && is_received(&problem.paths.root),
        _ => false,
    }
}

/// Copies the promises that have an effect to `followed`.
fn apply<'a>(promises: &OutputPromises<'a>, comparison: &mut Comparison, followed: &mut OutputPromises<'a>) {
    // Whoever chooses a stricter mode wants the texts compared.
    let is_lenient = comparison.mode == CompareMode::Tokens;
    if let Some((tolerance, _)) = promises.tolerance.filter(|_| is_lenient && !comparison.has_tolerance()) {
        comparison.abs_tolerance = tolerance.absolute;
        comparison.rel_tolerance = tolerance.relative;
        comparison.exact_integers = true;
        followed.tolerance = promises.tolerance;
    }
    if promises.any_case.is_some() && is_lenient {
        comparison.ignore_case = true;
        followed.any_case = promises.any_case;
    }
    comparison.several_answers = promises.several_answers.is_some();
    followed.several_answers = promises.several_answers;
}

/// Cases that share their settings still do afterwards.
fn change_comparisons(problem: &mut Problem, mut change: impl FnMut(&mut Comparison)) {
    let of_cases = problem.cases.iter_mut().chain(&mut problem.unselected).map(|case| &mut case.settings);
    let mut changed = HashMap::new();
    for settings in of_cases.chain([&mut problem.case_settings]) {
        // The old value is kept too, so that its address is not reused.
        let (_, new) = changed.entry(Arc::as_ptr(settings)).or_insert_with(|| {
            let mut new = CaseSettings::clone(settings);
            change(&mut new.comparison);
            (settings.clone(), Arc::new(new))
        });
        *settings = new.clone();
    }
}
