//! Tells the validator of our own format which subtask a case is in.

use super::paths;
use crate::error::FileError;
use crate::model::{Code, Package, Source};
use regex::Regex;
use std::collections::HashMap;
use std::sync::Arc;

/// Call this when the validator is known and the cases have their groups.
pub fn assign(package: &mut Package) {
    let programs = &mut package.programs;
    let Some(validator) = programs.validators.first().filter(|_| !programs.subtask_args.is_empty()) else {
        if let Some((name, _)) = programs.subtask_args.iter().find(|(_, args)| !args.is_empty()) {
            let message =
                format!("the `validator_args` of group `{name}` have no effect, because there is no `validator`");
            FileError::new(&package.paths.root, message).warn(Code::ConflictingSettings, package);
        }
        return package.programs.subtask_args.clear();
    };
    if uses_testlib(&validator.source) {
        programs.subtask_args.iter_mut().for_each(|(name, args)| args.extend(["--group".to_owned(), name.clone()]));
    }
    programs.subtask_args.retain(|_, args| !args.is_empty());

    let mut subtask_of = vec![None; package.cases.len()];
    package.scoring.root.subgroups().for_each(|group| subtask_of[group.span()].fill(Some(&group.name)));
    let judged = package.cases.iter_mut().zip(subtask_of).map(|(case, name)| (case, name.cloned()));
    // An invalid input belongs to the subtask that its folder is named after.
    let declared = package.validation_cases.iter_mut().map(|it| {
        let name = it.case.settings.groups.iter().find(|name| programs.subtask_args.contains_key(*name)).cloned();
        (&mut it.case, name)
    });
    let mut shared = HashMap::new();
    for (case, name) in judged.chain(declared) {
        if let Some(args) = name.and_then(|name| programs.subtask_args.get(&name)) {
            let mut settings = (*case.settings).clone();
            settings.validator_args = vec![args.clone()];
            case.settings = shared.entry((args, settings.groups.clone())).or_insert_with(|| Arc::new(settings)).clone();
        }
    }
}

/// Whether it passes its arguments to testlib, which reads `--group` from them.
fn uses_testlib(validator: &Source) -> bool {
    let (path, call) = (validator.path(), Regex::new(r"registerValidation\s*\(\s*\w").expect("a valid pattern"));
    let files = paths::children(&path).unwrap_or_default().into_iter().chain([path]);
    let sources =
        files.filter(|file| file.extension().is_some_and(|end| ["cpp", "cc", "cxx"].iter().any(|it| end == *it)));
    sources.flat_map(|file| paths::read_for_searching(&file, paths::MANIFEST_SIZE)).any(|text| call.is_match(&text))
}
