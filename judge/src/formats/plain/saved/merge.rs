//! Puts saved cases among those that the search of the folder has found.

use super::suite::SavedCase;
use crate::formats::{pairing, paths};
use crate::model::{CaseFault, CaseSettings, Code, Comparison, Package, Settings, TestCase};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Names them like `a/1`, where `a` is the source that they were saved for.
pub fn name_cases(cases: &mut [SavedCase], source: &Path) {
    for case in cases {
        case.name = source.join(case.name.replace('/', "-")).display().to_string();
    }
}

/// Gives the folder's other cases the `general` comparison of the program's suite. If no saved case has another, that
/// is returned as a setting, which has priority over a `judge.toml` above the folder.
pub fn use_comparison(package: &mut Package, general: Option<Comparison>, saved: &[SavedCase]) -> Settings {
    let Some(comparison) = general else { return Settings::default() };
    package.case_settings = Arc::new(CaseSettings { comparison, ..CaseSettings::default() });
    package.cases.iter_mut().for_each(|case| case.settings = package.case_settings.clone());
    if saved.iter().any(|case| case.comparison.is_some_and(|own| own != comparison)) {
        return Settings::default();
    }
    let Comparison { mode, abs_tolerance, rel_tolerance, .. } = comparison;
    Settings { compare: Some(mode), abs_tolerance, rel_tolerance, ..Settings::default() }
}

/// A case whose input the search has found too replaces that one, and keeps its name.
pub fn add_cases(package: &mut Package, saved: Vec<SavedCase>) {
    if saved.is_empty() {
        return;
    }
    let found =
        package.cases.iter().enumerate().filter_map(|(at, case)| Some((paths::simplify(case.input.path()?), at)));
    let mut found: HashMap<_, _> = found.collect();
    let mut taken: HashSet<_> = package.cases.iter().map(|case| case.name.clone()).collect();
    let (mut replaced, mut new_faults, mut files) = (HashSet::new(), Vec::new(), HashSet::<PathBuf>::new());
    for SavedCase { name, input, answer, comparison, faults } in saved {
        let known = input.path().and_then(|path| found.remove(&paths::simplify(path)));
        let name = known.map_or_else(|| free_name(&name, &mut taken), |at| package.cases[at].name.clone());
        let settings = match comparison {
            Some(comparison) => Arc::new(CaseSettings { comparison, ..CaseSettings::default() }),
            None => package.case_settings.clone(),
        };
        let case = TestCase { answer, is_sample: pairing::is_sample(&name), ..TestCase::new(&name, input, settings) };
        files.extend(case.files().cloned());
        new_faults.extend(faults.into_iter().map(|fault| CaseFault { case: name.clone(), ..fault }));
        match known {
            Some(at) => {
                package.cases[at] = case;
                replaced.insert(name);
            }
            None => package.cases.push(case),
        }
    }
    package.choice.left_out.retain(|name| !replaced.contains(name));
    package.case_faults.retain(|fault| !replaced.contains(&fault.case));
    package.case_faults.extend(new_faults);
    package.ignored.retain(|ignored| !files.contains(&ignored.path));
    package.findings.retain(|it| it.code != Code::OrphanAnswer || !files.contains(Path::new(&it.path)));
}

fn free_name(wanted: &str, taken: &mut HashSet<String>) -> String {
    let mut names = [wanted.to_owned()].into_iter().chain((2..).map(|count| format!("{wanted}-{count}")));
    names.find(|name| taken.insert(name.clone())).expect("some number is free")
}
