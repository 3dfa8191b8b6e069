//! `gen` writes the cases that a problem describes, and `new` starts a problem.

mod make;
mod record;
mod scaffold;
mod update;

pub use scaffold::{Scaffold, ScaffoldError};
pub use update::Mode;

use crate::engine::Engine;
use crate::error::Error;
use crate::model::{Data, Problem, Report, TestCase};
use make::{Maker, Order};
use record::Record;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use update::Update;

/// Brings one problem's generated files up to date, or only compares them, and adds the outcome to `report`.
pub fn generate(
    engine: &Engine,
    problem: &Problem,
    mode: Mode,
    scratch: &Path,
    report: &mut Report,
) -> Result<(), Error> {
    let Some(mut update) = Update::open(problem, mode, report) else { return Ok(()) };
    let outcome = fill(&Maker { engine, problem, scratch }, &mut update);
    // Even after an error, so that what has been written is known.
    let closed = update.close();
    outcome.and(closed)
}

fn fill(maker: &Maker, update: &mut Update) -> Result<(), Error> {
    let problem = maker.problem;
    let generated = generated(problem);
    if !maker.fulfil(&generated, update)? {
        return Ok(());
    }
    let inputs: HashSet<_> = generated.iter().map(|order| &order.input).collect();
    let mut kept: HashSet<_> =
        generated.iter().flat_map(|order| [Some(&order.input), order.answer.as_ref()]).flatten().cloned().collect();
    // After the generated cases, because an input may be a link to one of them.
    let mut literal = Vec::new();
    for case in &problem.cases {
        let Some(input) = file(&case.input).filter(|input| !inputs.contains(input)) else { continue };
        if update.is_own(input)? {
            continue;
        }
        let answer = answer_path(problem, Some(case), &case.name, input);
        kept.insert(answer.clone());
        if (case.answer.is_none() || update.is_recorded(&answer)) && has_answers(problem) {
            literal.push(Order { case: case.clone(), input: input.clone(), answer: Some(answer) });
        }
    }
    maker.fulfil(&literal, update)?;
    update.sweep(&kept)
}

/// A case that is already there under other file names keeps them, or the problem would have it twice.
fn generated(problem: &Problem) -> Vec<Order> {
    let order = |(name, recipe): &(String, crate::model::Recipe)| {
        let known = problem.cases.iter().find(|case| case.name == *name);
        let input = known.and_then(|case| file(&case.input).cloned());
        let input = input.unwrap_or_else(|| Record::path_of(problem, &format!("{name}.in")));
        let case = TestCase {
            name: name.clone(),
            input: Data::Generated(Box::new(recipe.clone())),
            answer: None,
            answered_by: None,
            settings: known.map(|case| case.settings.clone()).unwrap_or_default(),
        };
        Order { case, answer: has_answers(problem).then(|| answer_path(problem, known, name, &input)), input }
    };
    problem.generated.iter().map(order).collect()
}

/// An interactor with no checker behind it reads no answer, and a checker may do without.
fn has_answers(problem: &Problem) -> bool {
    if problem.checkers.is_empty() { problem.interactor.is_none() } else { problem.reference.is_some() }
}

fn answer_path(problem: &Problem, known: Option<&TestCase>, name: &str, input: &Path) -> PathBuf {
    match known.and_then(|case| file(case.answer.as_ref()?)) {
        Some(answer) => answer.clone(),
        None if input.extension().is_some_and(|end| end == "in") => input.with_extension("ans"),
        None => Record::path_of(problem, &format!("{name}.ans")),
    }
}

fn file(data: &Data) -> Option<&PathBuf> {
    match data {
        Data::File(path) => Some(path),
        _ => None,
    }
}
