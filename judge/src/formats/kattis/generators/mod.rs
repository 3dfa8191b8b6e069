//! BAPCtools' `generators/generators.yaml`, which describes the files of `data/`.

mod case;
mod tree;

pub use case::Rule;

use super::manifest::Manifest;
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::yaml::{self, Keys};
use crate::formats::{paths, walk};
use crate::model::{Code, Data, GeneratedCase, Package, Source, listed, seeded_commands};
use std::collections::BTreeMap;
use std::sync::Arc;

const FILE: &str = "generators/generators.yaml";
const KEYS: Keys = Keys {
    used: "data include generate copy count solution random_salt retries generators test_group.yaml in ans out yaml \
        interaction in.statement ans.statement in.download ans.download sample secret invalid_input invalid_answer \
        invalid_output valid_output",
    harmless: "version type parallel gitignore_generated visualizer desc hint",
};

/// The rules in the order of the file. A package whose secret cases are stored can be judged without them.
pub fn read(manifest: &Manifest, guard: &PathGuard, package: &mut Package) -> Result<Vec<Rule>, FileError> {
    match read_rules(manifest, guard, package) {
        Err(error) if has_stored_secret_cases(package) => {
            let message = format!("{}; only the stored cases are used", error.message);
            FileError { message, ..error }.warn(Code::UnreadableGenerators, package);
            Ok(Vec::new())
        }
        rules => rules,
    }
}

fn has_stored_secret_cases(package: &Package) -> bool {
    let listing = walk::list(&paths::join(&package.paths.data, "secret"), |_| None, None).unwrap_or_default();
    listing.files.iter().any(|file| file.path.extension().is_some_and(|end| end == "in"))
}

fn read_rules(manifest: &Manifest, guard: &PathGuard, package: &mut Package) -> Result<Vec<Rule>, FileError> {
    let path = paths::join(&package.paths.root, FILE);
    guard.check(&path)?;
    let file = yaml::read(&path, &BTreeMap::new())?;
    let context = case::Context { manifest, guard, root: package.paths.root.clone(), file: &file };
    let mut rules = tree::read(&context)?;
    if let Some(node) = rules.iter().find_map(|rule| rule.unchecked_match.as_ref()) {
        node.error("`match` is not supported, so its patterns are not checked").note(Code::UnsupportedFeature, package);
    }
    let left_out = left_out(manifest, package);
    if !left_out.is_empty() && !rules.is_empty() {
        let message = format!("`gen` does not write {}, which BAPCtools also makes", listed(left_out));
        FileError::new(&path, message).note(Code::UnsupportedFeature, package);
    }
    for rule in &mut rules {
        prefer_stored_layout(rule, manifest, guard, package);
    }
    file.warn_of_unread_keys(&KEYS, package);
    Ok(rules)
}

/// A stored file of settings with the same values is up to date, even if it has comments.
fn prefer_stored_layout(rule: &mut Rule, manifest: &Manifest, guard: &PathGuard, package: &mut Package) {
    let path = package.paths.in_data(&rule.case.path("yaml"));
    let Some(settings) = rule.settings.as_ref().filter(|_| path.is_file() && guard.check(&path).is_ok()) else {
        return;
    };
    if yaml::read(&path, &manifest.constants).is_ok_and(|stored| stored.has_values_of(settings)) {
        rule.case.files.insert("yaml".into(), Data::File(path));
    } else {
        FileError::new(&path, "differs from generators.yaml, whose settings are used").warn(Code::StaleFile, package);
    }
}

/// Call this when the submissions have been read, because they give the answers.
pub fn add_to(package: &mut Package, rules: Vec<Rule>) {
    let programs = &package.programs;
    let as_submitted = |solution: &Source| {
        let mut submissions = programs.submissions.iter().map(|it| &it.source).chain(&programs.unlabelled);
        submissions.find(|it| it.origin == solution.origin).unwrap_or(solution).clone()
    };
    let with_solution =
        |case: GeneratedCase| GeneratedCase { solution: case.solution.as_ref().map(as_submitted), ..case };
    package.generated = rules.into_iter().map(|rule| with_solution(rule.case)).collect();

    let by_name: BTreeMap<_, _> = package.generated.iter().map(|it| (&it.name, it)).collect();
    for case in package.cases.iter_mut().filter(|case| case.answer.is_none()) {
        let described = by_name.get(&case.name).filter(|it| it.input() == Some(&case.input));
        let solution = described.and_then(|it| it.solution.as_ref().or(programs.reference.as_ref()));
        case.answered_by = solution.cloned().map(Arc::new);
    }
    let judged = package.generated.iter().filter(|it| !it.is_declared);
    package.programs.stress = seeded_commands(judged.filter_map(GeneratedCase::recipe));
}

/// The files that `bt generate` writes and `gen` does not.
fn left_out(manifest: &Manifest, package: &Package) -> Vec<String> {
    let has = |name: &&str| paths::present(&paths::join(&package.paths.root, name));
    let pictures = ["input_visualizer", "output_visualizer"].into_iter().filter(has);
    let mut left_out: Vec<_> = pictures.map(|name| format!("the pictures of {name}")).collect();
    if manifest.interactive || manifest.max_passes.is_some() {
        left_out.push("the samples' .interaction files".into());
    }
    left_out
}
