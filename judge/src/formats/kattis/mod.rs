//! Kattis, ICPC and DOMjudge packages: `legacy`, `2023-07-draft` and `2025-09`.
//!
//! Real packages mix the versions, so a folder or key of any version is read in all of them.

mod data;
mod domjudge;
mod generators;
mod grading;
mod inherited;
mod manifest;
mod metadata;
mod programs;

use super::guard::PathGuard;
use super::labels::LabelScope;
use super::{label_rules, pairing, paths, statements, submissions, subtasks};
use crate::error::FileError;
use crate::model::{Code, Conventions, Limits, MIB, Package, TestCase, show_size};
use inherited::Inherited;
use manifest::{Manifest, Version};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub fn read(package: &mut Package, guard: &PathGuard) -> Result<Vec<PathBuf>, FileError> {
    let manifests = ["problem.yaml", "domjudge-problem.ini", ".timelimit", label_rules::FILE];
    let manifests = manifests.map(|name| paths::join(&package.paths.root, name));
    manifests.iter().try_for_each(|path| guard.check(path))?;
    package.paths.data = paths::join(&package.paths.root, "data");
    package.conventions = Conventions {
        default_limits: Limits { memory: 2048 * MIB, output: 8 * MIB, ..Limits::default() },
        checker_limits: Limits { time: Duration::from_secs(60), ..Limits::TOOL },
        generator_time: Duration::from_secs(60),
        needs_answer_files: true,
        derives_time_limit: true,
        lexicographic: true,
        judge_macro: None,
        preferred_languages: vec!["pypy".to_owned()],
        ..Conventions::default()
    };
    let manifest = manifest::read(package)?;
    package.metadata.statements = statements::find(&package.paths.root, guard);
    programs::read(&manifest, guard, package)?;
    let rules = generators::read(&manifest, guard, package)?;
    if paths::present(&package.paths.data) || paths::present(&paths::join(&package.paths.root, "problem.yaml")) {
        let (data, group_files) = data::read(&manifest, &rules, guard, package)?;
        let secret = data.subfolders().find(|folder| folder.name == "secret");
        package.case_settings = Arc::new(secret.unwrap_or(&data).inherited.settings(Vec::new(), package)?);
        if !secret.is_some_and(data::Folder::has_cases) {
            warn_of_no_secret_cases(package);
        }
        let grader = programs::grader(&manifest, guard, package)?;
        grading::Builder { manifest: &manifest, grader, package, earlier: Vec::new() }.build(data)?;
        group_files.iter().for_each(|file| file.warn_of_unread_keys(&data::KEYS, package));
    } else {
        read_loose_cases(package, guard)?;
    }
    warn_of_wide_tolerance(package);
    read_submissions(&manifest, guard, package)?;
    generators::add_to(package, rules);
    if manifest.version == Version::Current {
        warn_of_invalid_names(package);
    }
    manifest.file.warn_of_unread_keys(&manifest::KEYS, package);
    Ok(manifests.into())
}

fn read_submissions(manifest: &Manifest, guard: &PathGuard, package: &mut Package) -> Result<(), FileError> {
    let scope = if manifest.version == Version::Legacy { LabelScope::Overall } else { LabelScope::EveryCase };
    let mut found = submissions::read(package, scope, Some(guard))?;
    for source in found.iter_mut().map(|submission| &mut submission.source) {
        source.constants = manifest.constants.clone();
        let size = source.path().metadata().ok().filter(|file| file.is_file()).map_or(0, |file| file.len());
        if let Some(limit) = manifest.code_limit.filter(|limit| size > *limit) {
            let message = format!("has {}, which exceeds the `code` limit of {}", show_size(size), show_size(limit));
            let warning = FileError::new(&source.path(), message).with_help("shorten it, or raise the limit");
            warning.warn(Code::ConflictingSettings, package);
        }
    }
    if let Err(error) = domjudge::read_details(&package.paths.root, &mut found) {
        error.warn(Code::UnknownKey, package);
    }
    label_rules::apply(&mut found, package)?;
    submissions::add(package, found);
    Ok(())
}

/// The format tells a judge to ignore such a file, so there the data would be weaker than here.
fn warn_of_invalid_names(package: &mut Package) {
    let is_valid =
        |part: &str| !part.starts_with('-') && part.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
    let invalid = package.cases.iter().filter(|case| !case.name.split('/').all(is_valid));
    for input in invalid.filter_map(|case| TestCase::files(case).next().cloned()).collect::<Vec<_>>() {
        FileError::new(&input, "has a name that the format does not allow, so other judges ignore this case")
            .warn(Code::InvalidName, package);
    }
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
    FileError::new(&paths::join(&package.paths.data, "secret"), "there are no secret cases")
        .with_help("add cases")
        .warn(Code::EmptyGroup, package);
}

/// The oldest DOMjudge packages keep their cases beside `domjudge-problem.ini`.
fn read_loose_cases(package: &mut Package, guard: &PathGuard) -> Result<(), FileError> {
    package.paths.data = package.paths.root.clone();
    guard.check_all(&package.paths.data)?;
    package.cases = pairing::cases(&package.paths.data.clone(), &["submissions", "output_validators"], package)?;
    package.conventions.lexicographic = false;
    package.case_settings = Arc::new(Inherited::default().settings(Vec::new(), package)?);
    package.cases.iter_mut().for_each(|case| case.settings = package.case_settings.clone());
    subtasks::arrange(package, &[])
}
