//! Finds and reads a problem's input spec, and tells each case which of its groups apply.

use super::guard::PathGuard;
use super::paths;
use crate::error::FileError;
use crate::model::{CaseSettings, Format, Package, Settings, Source, SpecFile, TestCase, TestGroup};
use std::collections::HashMap;
use std::sync::Arc;

pub const FILE: &str = "input.spec";
const MAX_BYTES: u64 = 64 * 1024;

/// The problem's own `input.spec` counts as stated, unless its manifest names another.
pub fn find(package: &mut Package, guard: &PathGuard) -> Result<(), FileError> {
    let path = paths::join(&package.paths.root, FILE);
    if package.stated.spec.is_none() && paths::present(&path) {
        guard.check(&path)?;
        package.stated.spec = Some(Source::at(path));
    }
    Ok(())
}

pub fn read(source: &Source, package: &Package, flags: &Settings) -> Result<SpecFile, FileError> {
    let backs_programs = match package.format {
        Format::Plain => true,
        // An export has only the problem's own spec, and a program that a flag names may be meant for another judge.
        Format::Native => package.stated.spec.is_some() && flags.spec.is_none() && flags.validator.is_none(),
        // The judge of a published package knows no spec.
        _ => false,
    };
    Ok(SpecFile { text: paths::read_text(&source.path(), MAX_BYTES)?, source: source.clone(), backs_programs })
}

/// The folders that a case is in.
pub fn folders(name: &str) -> impl Iterator<Item = String> {
    name.split('/').rev().skip(1).map(str::to_owned)
}

/// A case is in each subtask above it, and in a group for each of its folders.
pub fn assign_groups(package: &mut Package) {
    fn add(group: &TestGroup, names: &mut [Vec<String>]) {
        let own = [group.name.as_str(), group.name.rsplit('/').next().unwrap_or_default()];
        names[group.span()].iter_mut().for_each(|names| names.extend(own.map(str::to_owned)));
        group.subgroups().for_each(|it| add(it, names));
    }
    let validation_cases = package.validation_cases.iter_mut().map(|it| &mut it.case);
    let cases: Vec<&mut TestCase> = package.cases.iter_mut().chain(validation_cases).collect();
    let mut names: Vec<Vec<String>> = cases.iter().map(|case| folders(&case.name).collect()).collect();
    add(&package.scoring.root, &mut names);
    let mut shared = HashMap::new();
    for (case, mut groups) in cases.into_iter().zip(names) {
        groups.retain(|name| !name.is_empty());
        groups.sort();
        groups.dedup();
        // The old value is kept too, so that its address is not reused.
        let (_, new) = (shared.entry((Arc::as_ptr(&case.settings), groups.clone())))
            .or_insert_with(|| (case.settings.clone(), Arc::new(CaseSettings { groups, ..(*case.settings).clone() })));
        case.settings = new.clone();
    }
}
