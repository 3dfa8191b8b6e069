//! Kattis, ICPC and DOMjudge packages: `legacy`, `2023-07-draft` and `2025-09`.
//!
//! Real packages mix the versions, so a folder or key of any version is read in all of them.

mod data;
mod grading;
mod inherited;
mod metadata;
mod programs;
mod submissions;
mod yaml;

use super::guard::PathGuard;
use super::{Error, Settings, pairing, paths, subtasks};
use crate::model::{Bound, Problem};
use inherited::Inherited;
use std::sync::Arc;

pub fn load(problem: &mut Problem, defaults: &Settings, guard: &PathGuard) -> Result<(), Error> {
    for name in ["problem.yaml", "domjudge-problem.ini", ".timelimit"] {
        guard.check(&paths::join(&problem.root, name))?;
    }
    problem.data = paths::join(&problem.root, "data");
    problem.lexicographic = true;
    problem.preferred_languages = vec!["pypy".to_owned()];
    problem.stress_args = vec![Vec::new()];
    let metadata = metadata::read(problem, defaults)?;
    programs::read(&metadata, guard, problem)?;
    if paths::present(&problem.data) || paths::present(&paths::join(&problem.root, "problem.yaml")) {
        let data = data::read(&metadata, guard, problem)?;
        let secret = data.subfolders().find(|folder| folder.name == "secret");
        problem.settings = Arc::new(secret.unwrap_or(&data).inherited.settings(Vec::new(), problem)?);
        if !secret.is_some_and(data::Folder::has_cases) {
            warn_of_no_secrets(problem);
        }
        let grader = programs::grader(&metadata, guard, problem)?;
        grading::Builder { metadata: &metadata, grader, problem, earlier: Vec::new() }.build(data)?;
    } else {
        read_loose_cases(problem, guard)?;
    }
    warn_of_wide_tolerance(problem);
    submissions::read(&metadata, guard, problem)?;
    let mut rules = problem.submissions.iter().flat_map(|submission| &submission.expectation.requirements);
    if problem.timing.derive && !rules.any(|rule| rule.bound == Some(Bound::Lower)) {
        problem.timing.derive = false;
        let time = crate::model::show_duration(problem.limits.time);
        Error::new(
            &problem.root,
            format!("states no time limit and has no accepted submission to derive one from; using {time}"),
        )
        .help("--time-limit sets another")
        .note("no-time-limit", problem);
    }
    Ok(())
}

fn warn_of_wide_tolerance(problem: &mut Problem) {
    let compared = problem.cases.iter().filter(|_| problem.checkers.is_empty() && problem.interactor.is_none());
    let tolerances =
        compared.flat_map(|case| [case.settings.comparison.abs_tolerance, case.settings.comparison.rel_tolerance]);
    if let Some(wide) = tolerances.flatten().find(|tolerance| *tolerance >= 1.0) {
        Error::new(&problem.root, format!("a tolerance of {wide} lets numbers pass that are far off"))
            .help("check its exponent's sign")
            .warn("wide-tolerance", problem);
    }
}

fn warn_of_no_secrets(problem: &mut Problem) {
    let described = paths::present(&paths::join(&problem.root, "generators/generators.yaml"));
    let help =
        if described { "generators.yaml is not read, so run BAPCtools' `bt generate` first" } else { "add some" };
    Error::new(&paths::join(&problem.data, "secret"), "there are no secret cases")
        .help(help)
        .warn("empty-group", problem);
}

/// The oldest DOMjudge packages keep their cases beside `domjudge-problem.ini`.
fn read_loose_cases(problem: &mut Problem, guard: &PathGuard) -> Result<(), Error> {
    problem.data = problem.root.clone();
    guard.check_all(&problem.data)?;
    problem.cases = pairing::cases(&problem.data.clone(), &["submissions", "output_validators"], problem)?;
    problem.lexicographic = false;
    problem.settings = Arc::new(Inherited::default().settings(Vec::new(), problem)?);
    problem.cases.iter_mut().for_each(|case| case.settings = problem.settings.clone());
    subtasks::arrange(problem, &[])
}
