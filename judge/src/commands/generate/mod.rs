//! `judge gen` writes the cases that a problem describes, and `judge new` creates a problem.

mod make;
mod record;
mod scaffold;
mod update;

pub use scaffold::{Scaffold, ScaffoldError};
pub use update::Mode;

use super::session::{Session, Setup};
use crate::engine::ProblemContext;
use crate::error::Error;
use crate::model::{AnswerUse, Code, Data, NotChecked, Problem, Recipe, Report, TestCase, Workflow};
use make::{Maker, Target};
use record::Record;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use update::Update;

pub fn generate(setup: &Setup, mode: Mode) -> Result<Report, Error> {
    let mut session = Session::open(setup)?;
    let locations = session.locate(&[])?;
    let loaded = session.load(&locations)?;
    if let ([_], [(_, error)]) = (&locations[..], &loaded.unreadable[..]) {
        return Err(error.clone().into());
    }
    let engine = session.engine(&loaded.problems)?;
    let mut report = Report::new(Workflow::Gen);
    report.not_checked.extend(loaded.unreadable.iter().map(|(name, error)| NotChecked::whole_problem(name, error)));
    for problem in &loaded.problems {
        generate_problem(&ProblemContext::new(&engine, problem, false), mode, &mut report)?;
    }
    if report.generated_nothing() && report.not_checked.is_empty() {
        report
            .notes
            .push("there is nothing to generate: no case is under [generated], and none lacks an answer".into());
    }
    Ok(session.finish(&engine, report))
}

/// Brings one problem's generated files up to date, or only compares them.
fn generate_problem(context: &ProblemContext<'_>, mode: Mode, report: &mut Report) -> Result<(), Error> {
    let problem = context.problem;
    if let Some(Err(error)) = context.parse_spec() {
        report.findings.push(error.finding(Code::InvalidSpec, &problem.name));
        return Ok(());
    }
    let Some(mut update) = Update::open(problem, mode, report) else { return Ok(()) };
    let outcome = fill(&Maker { context }, &mut update);
    // Close even after an error, so that the record lists what was written.
    let closed = update.close();
    outcome.and(closed)
}

fn fill(maker: &Maker, update: &mut Update) -> Result<(), Error> {
    let problem = maker.context.problem;
    let generated = generated(problem);
    if !maker.make_all(&generated, update)? {
        return Ok(());
    }
    let inputs: HashSet<_> = generated.iter().map(|target| &target.input).collect();
    let mut kept: HashSet<_> =
        generated.iter().flat_map(|target| [Some(&target.input), target.answer.as_ref()]).flatten().cloned().collect();
    // After the generated cases, because an input may be a link to one of them.
    let mut literal = Vec::new();
    for case in &problem.cases {
        let Some(input) = case.input.path().filter(|input| !inputs.contains(input)) else { continue };
        if update.is_own(input)? {
            continue;
        }
        let answer = answer_path(problem, Some(case), &case.name, input);
        kept.insert(answer.clone());
        if (case.answer.is_none() || update.is_recorded(&answer)) && writes_answers(problem) {
            literal.push(Target { case: case.clone(), input: input.clone(), answer: Some(answer) });
        }
    }
    maker.make_all(&literal, update)?;
    update.remove_obsolete(&kept)
}

/// A case that already exists under other file names keeps those names, so that it is not duplicated.
fn generated(problem: &Problem) -> Vec<Target> {
    let target = |(name, recipe): &(String, Recipe)| {
        let known = problem.cases.iter().find(|case| case.name == *name);
        let input = known.and_then(|case| case.input.path().cloned());
        let input = input.unwrap_or_else(|| Record::path_of(problem, &format!("{name}.in")));
        let settings =
            known.map_or_else(|| recipe.settings(&problem.case_settings).into(), |case| case.settings.clone());
        let case = TestCase::new(name, Data::Generated(Box::new(recipe.clone())), settings);
        Target { case, answer: writes_answers(problem).then(|| answer_path(problem, known, name, &input)), input }
    };
    problem.generated.iter().map(target).collect()
}

fn writes_answers(problem: &Problem) -> bool {
    match problem.kind.answer_use() {
        AnswerUse::Required => true,
        AnswerUse::Optional => problem.programs.reference.is_some(),
        AnswerUse::NotComputed => false,
    }
}

fn answer_path(problem: &Problem, known: Option<&TestCase>, name: &str, input: &Path) -> PathBuf {
    match known.and_then(|case| case.answer.as_ref()?.path()) {
        Some(answer) => answer.clone(),
        None if input.extension().is_some_and(|end| end == "in") => input.with_extension("ans"),
        None => Record::path_of(problem, &format!("{name}.ans")),
    }
}
