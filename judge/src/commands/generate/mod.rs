//! `judge gen` writes the cases that a problem describes, and `judge new` creates a problem.

mod disk;
mod make;
mod memo;
mod record;
mod scaffold;
mod steps;
mod targets;
mod update;

pub use scaffold::{Scaffold, Template};
pub use update::Mode;

use super::files;
use super::selection::CasePattern;
use super::session::{Session, Setup};
use crate::engine::ProblemContext;
use crate::error::Error;
use crate::model::{Code, INPUT, NotChecked, Report, Workflow};
use make::Maker;
use std::collections::HashSet;
use update::Update;

/// `tests` has the values of `-t`. They are not in `setup`, because they also select cases that do not exist yet.
pub fn generate(setup: &Setup, tests: &[String], mode: Mode) -> Result<Report, Error> {
    let mut session = Session::open(setup)?;
    let locations = session.locate(&[])?;
    let trusts_cache = mode != Mode::Check && tests.is_empty();
    // Another `gen` would overwrite the record with one that lacks these files.
    let _locks = files::lock_folders(locations.iter().map(|location| location.path.as_path()), &setup.cancel)?;
    let loaded = session.load(&locations)?;
    if let ([_], [(_, error)]) = (&locations[..], &loaded.unreadable[..]) {
        return Err(error.clone().into());
    }
    let mut patterns = tests.iter().map(|text| CasePattern::new(text)).collect::<Result<Vec<_>, _>>()?;
    let selections: Vec<_> = loaded.problems.iter().map(|problem| targets::select(problem, &mut patterns)).collect();
    patterns.iter().try_for_each(|pattern| pattern.check_matched(&loaded.problems))?;

    let engine = session.engine(&loaded.problems)?;
    let mut report = Report::new(Workflow::Gen);
    report.not_checked.extend(loaded.unreadable.iter().map(|(name, error)| NotChecked::whole_problem(name, error)));
    for (problem, selected) in loaded.problems.iter().zip(selections) {
        let context = ProblemContext::new(&engine, problem, false);
        generate_problem(Maker::new(&context, trusts_cache), selected.as_ref(), mode, &mut report)?;
    }
    if report.generated_nothing() && report.not_checked.is_empty() {
        let cases = if tests.is_empty() { "no case" } else { "no selected case" };
        report.notes.push(format!("there is nothing to generate: {cases} has a generator, and none lacks an answer"));
    }
    Ok(session.finish(&engine, report))
}

/// Brings one problem's generated files up to date, or only compares them.
fn generate_problem(
    maker: Maker<'_>,
    selected: Option<&HashSet<String>>,
    mode: Mode,
    report: &mut Report,
) -> Result<(), Error> {
    let problem = maker.context.problem;
    if let Some(Err(error)) = maker.context.parse_spec() {
        report.findings.push(error.finding(Code::InvalidSpec, &problem.name));
        return Ok(());
    }
    let Some(mut update) = Update::open(problem, mode, report) else { return Ok(()) };
    let outcome = fill(maker, selected, &mut update);
    // Close even after an error, so that the record lists what was written.
    let closed = update.close();
    outcome.and(closed)
}

fn fill(mut maker: Maker<'_>, selected: Option<&HashSet<String>>, update: &mut Update) -> Result<(), Error> {
    let problem = maker.context.problem;
    let described = targets::described(problem);
    let mut stored = Vec::new();
    for target in targets::stored(problem, &described, |answer| update.is_recorded(answer)) {
        // An input that `gen` wrote belongs to a case that is no longer described.
        stored.extend((!update.is_own(&target.path(INPUT))?).then_some(target));
    }
    let (links, originals): (Vec<_>, Vec<_>) = described.into_iter().partition(|it| it.case.same_as.is_some());
    // The stored inputs come last, because one may be a link to a generated one.
    for mut batch in [originals, links, stored] {
        batch.retain(|target| selected.is_none_or(|names| names.contains(&target.case.name)));
        if !maker.make_all(&batch, update)? {
            return Ok(());
        }
    }
    match selected {
        None => update.remove_obsolete(&maker.kept),
        Some(_) => Ok(()),
    }
}
