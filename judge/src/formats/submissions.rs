//! Finds the programs in a folder, and the submissions with their labels.

use super::guard::PathGuard;
use super::labels::{FOLDERS, LabelScope, is_defined_by, requirement, standard_folder};
use super::{label_rules, paths, tag};
use crate::error::FileError;
use crate::model::{Code, Expectation, Ignored, Imports, Origin, Package, Source, Submission, nearest};
use std::path::{Path, PathBuf};

pub fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["h", "hh", "hpp", "inc"].iter().any(|header| end == *header))
}

/// The programs in a folder. Skips notes, disabled sources, and binaries left by a build.
pub fn programs(folder: &Path, ignored: &mut Vec<Ignored>) -> Result<Vec<PathBuf>, FileError> {
    const NOT_SOURCES: &str =
        "md txt yaml yml json pdf png in ans out o class exe log dSYM disabled template tooslow old ignore";
    let (programs, others): (Vec<_>, Vec<_>) = paths::children(folder)?.into_iter().partition(|path| {
        let is_note = path.extension().is_some_and(|end| NOT_SOURCES.split(' ').any(|other| end == other))
            || paths::name_of(path).to_lowercase().starts_with("readme");
        let is_empty = path.is_dir() && paths::children(path).is_ok_and(|inside| inside.is_empty());
        !is_note && !is_empty && !is_header(path) && !paths::is_binary_program(path)
    });
    ignored.extend(others.into_iter().map(|path| Ignored { path, reason: "not a program's source".to_owned() }));
    Ok(programs)
}

/// Every submission below `submissions/`. One with no label from its folder or a tag has no requirement yet.
pub fn read(package: &mut Package, scope: LabelScope, guard: Option<&PathGuard>) -> Result<Vec<Submission>, FileError> {
    let mut submissions = Vec::new();
    // A published package is judged as its judge would. Our own may share code between submissions.
    let imports = if guard.is_some() { Imports::None } else { Imports::NoShadowing };
    let stated_results = label_rules::patterns_with_results(package)?;
    for folder in programs(&paths::join(&package.paths.root, "submissions"), &mut Vec::new())? {
        let (label, found) = match folder.is_dir() {
            true => (paths::name_of(&folder), programs(&folder, &mut package.ignored)?),
            false => (String::new(), vec![folder.clone()]),
        };
        let (is_defined, mut was_guessed) = (is_defined_by(package.format, &label), None);
        for path in found {
            let name = Path::new(&label).join(paths::name_of(&path)).display().to_string();
            // The meaning of any other folder is a guess, which gives way to what `submissions.yaml` says.
            let standard = standard_folder(&label)
                .filter(|_| is_defined || !stated_results.iter().any(|pattern| pattern.covers(&name)));
            was_guessed = was_guessed.or(standard.filter(|standard| *standard != label));
            let tags = match guard.map_or(Ok(()), |guard| guard.check_program(&path)).and_then(|()| tag::find(&path)) {
                Ok(tags) => tags,
                Err(error) => {
                    error.warn(Code::ProgramLeftOut, package);
                    continue;
                }
            };
            let requirements = Vec::from_iter(standard.map(|standard| requirement(standard, scope)));
            let mut expectation = Expectation { label: label.clone(), requirements };
            tag::apply(&tags, standard, scope, &mut expectation, package);
            submissions
                .push(Submission { source: Source { imports, ..Source::new(name, Origin::Path(path)) }, expectation });
        }
        if let Some(standard) = was_guessed.filter(|_| label.len() > 3) {
            FileError::new(&folder, format!("is read as `{standard}`")).warn(Code::MisspeltFolder, package);
        }
    }
    Ok(submissions)
}

/// Adds the submissions to the package, and picks a reference among the accepted ones if it has none.
pub fn add(package: &mut Package, submissions: Vec<Submission>) {
    let (labelled, mut others): (Vec<_>, Vec<_>) =
        submissions.into_iter().partition(|submission| !submission.expectation.requirements.is_empty());
    package.programs.unlabelled = others.iter().map(|submission| submission.source.clone()).collect();
    others.dedup_by(|a, b| a.expectation.label == b.expectation.label);
    for Submission { source, expectation } in others {
        let path = source.path();
        let near = nearest(&expectation.label, &FOLDERS).unwrap_or("rejected");
        let unlabelled = match path.parent().filter(|_| !expectation.label.is_empty()) {
            Some(folder) => FileError::new(folder, "is not the name of a verdict, so its submissions are left out"),
            None => FileError::new(&path, "is not in a verdict folder, so it is left out"),
        };
        unlabelled.with_help(format!("use a folder such as `{near}`")).warn(Code::UnknownFolder, package);
    }
    let likely_fastest = |source: &&Source| {
        let end = source.name.rsplit('.').next();
        ["cpp", "cc", "c", "rs", "py", "java"].iter().position(|known| end == Some(known)).unwrap_or(usize::MAX)
    };
    let accepted = labelled.iter().filter(|submission| submission.expectation.is_accepted());
    let best = accepted.map(|submission| &submission.source).min_by_key(likely_fastest).cloned();
    package.programs.reference = package.programs.reference.take().or(best);
    package.programs.submissions = labelled;
}
