//! Kattis, ICPC and DOMjudge packages: `legacy`, `2023-07-draft` and `2025-09`.
//!
//! Real packages mix the versions, so a folder or key of any version is read in all of them.

mod data;
mod grading;
mod inherited;
mod manifest;
mod metadata;
mod programs;
mod submissions;
mod yaml;

use super::guard::PathGuard;
use super::{pairing, paths, statements, subtasks, walk};
use crate::error::FileError;
use crate::model::{Code, Conventions, Limits, MIB, Package};
use inherited::Inherited;
use std::sync::Arc;
use std::time::Duration;

pub fn read(package: &mut Package, guard: &PathGuard) -> Result<(), FileError> {
    for name in ["problem.yaml", "domjudge-problem.ini", ".timelimit"] {
        guard.check(&paths::join(&package.paths.root, name))?;
    }
    package.paths.data = paths::join(&package.paths.root, "data");
    package.conventions = Conventions {
        default_limits: Limits { memory: 2048 * MIB, output: 8 * MIB, ..Limits::default() },
        checker_limits: Limits { time: Duration::from_secs(60), ..Limits::TOOL },
        derives_time_limit: true,
        lexicographic: true,
        preferred_languages: vec!["pypy".to_owned()],
        ..Conventions::default()
    };
    let manifest = manifest::read(package)?;
    package.metadata.statements = statements::find(&package.paths.root, guard);
    programs::read(&manifest, guard, package)?;
    if paths::present(&package.paths.data) || paths::present(&paths::join(&package.paths.root, "problem.yaml")) {
        let data = data::read(&manifest, guard, package)?;
        let secret = data.subfolders().find(|folder| folder.name == "secret");
        package.case_settings = Arc::new(secret.unwrap_or(&data).inherited.settings(Vec::new(), package)?);
        if !secret.is_some_and(data::Folder::has_cases) {
            warn_of_no_secret_cases(package);
        }
        let grader = programs::grader(&manifest, guard, package)?;
        grading::Builder { manifest: &manifest, grader, package, earlier: Vec::new() }.build(data)?;
    } else {
        read_loose_cases(package, guard)?;
    }
    warn_of_wide_tolerance(package);
    submissions::read(&manifest, guard, package)
}

fn warn_of_wide_tolerance(package: &mut Package) {
    let compared = package.cases.iter().filter(|_| package.kind.is_compared());
    let tolerances =
        compared.flat_map(|case| [case.settings.comparison.abs_tolerance, case.settings.comparison.rel_tolerance]);
    if let Some(wide) = tolerances.flatten().find(|tolerance| *tolerance >= 1.0) {
        FileError::new(
            &package.paths.root,
            format!("a tolerance of {wide} accepts numbers that are far from the answer"),
        )
        .warn(Code::WideTolerance, package);
    }
}

fn warn_of_no_secret_cases(package: &mut Package) {
    let described = paths::present(&paths::join(&package.paths.root, "generators/generators.yaml"));
    let help =
        if described { "generators.yaml is not read, so run BAPCtools' `bt generate` first" } else { "add cases" };
    FileError::new(&paths::join(&package.paths.data, "secret"), "there are no secret cases")
        .with_help(help)
        .warn(Code::EmptyGroup, package);
}

/// The oldest DOMjudge packages keep their cases beside `domjudge-problem.ini`.
fn read_loose_cases(package: &mut Package, guard: &PathGuard) -> Result<(), FileError> {
    package.paths.data = package.paths.root.clone();
    walk::check_all(guard, &package.paths.data)?;
    package.cases = pairing::cases(&package.paths.data.clone(), &["submissions", "output_validators"], package)?;
    package.conventions.lexicographic = false;
    package.case_settings = Arc::new(Inherited::default().settings(Vec::new(), package)?);
    package.cases.iter_mut().for_each(|case| case.settings = package.case_settings.clone());
    subtasks::arrange(package, &[])
}
