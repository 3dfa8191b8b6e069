//! A package's validators, grader and included files.

use super::manifest::{Manifest, Version};
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::{paths, submissions};
use crate::model::{CheckerSpec, Code, DriverKind, Drivers, Kind, Package, Protocol, Source, Validator};
use std::path::PathBuf;

/// The programs in the folders with these names. A folder with a singular name is itself one program.
fn find(names: &[&str], manifest: &Manifest, package: &mut Package) -> Result<Vec<Source>, FileError> {
    let mut sources = Vec::new();
    for name in names {
        let folder = paths::join(&package.paths.root, name);
        let inside = paths::children(&folder)?;
        let mut programs = submissions::programs(&folder, &mut Vec::new())?;
        let has_script = ["build", "run"].iter().any(|script| folder.join(script).is_file());
        let one_program = !name.ends_with('s') && inside.len() > 1 && programs.iter().any(|path| !path.is_dir());
        if has_script || one_program {
            programs = vec![folder.clone()];
        }
        for path in programs {
            let is_header = |other: &&PathBuf| !path.is_dir() && submissions::is_header(other);
            let resources = inside.iter().filter(is_header).cloned().collect();
            sources.push(Source { resources, constants: manifest.constants.clone(), ..Source::at(path) });
        }
    }
    Ok(sources)
}

fn check_inside(source: &Source, guard: &PathGuard) -> Result<(), FileError> {
    source.resources.iter().chain([&source.path()]).try_for_each(|path| guard.check_program(path))
}

pub fn read(manifest: &Manifest, guard: &PathGuard, package: &mut Package) -> Result<(), FileError> {
    package.programs.constants = manifest.constants.clone();
    read_output_validators(manifest, guard, package)?;
    let input_folders = ["input_validators", "input_format_validators", "input_validator"];
    package.programs.validators = validators(&input_folders, manifest, guard, package)?;
    package.programs.answer_validators = validators(&["answer_validators"], manifest, guard, package)?;
    let folder = paths::join(&package.paths.root, "include");
    if folder.is_dir() {
        guard.check_program(&folder)?;
        package.programs.drivers = Some(Drivers { folder, kind: DriverKind::Included });
    }
    if let Some(source) = find(&["static_validator"], manifest, package)?.first() {
        FileError::new(&source.path(), "static validators are not supported, so this one is not run")
            .warn(Code::UnsupportedFeature, package);
    }
    Ok(())
}

fn validators(
    folders: &[&str],
    manifest: &Manifest,
    guard: &PathGuard,
    package: &mut Package,
) -> Result<Vec<Validator>, FileError> {
    let mut validators = Vec::new();
    for source in find(folders, manifest, package)? {
        let path = source.path();
        if path.extension().is_some_and(|end| end == "viva") {
            FileError::new(&path, "VIVA validators are not supported, so this one is not run")
                .note(Code::UnsupportedFeature, package);
        } else if let Err(error) = check_inside(&source, guard) {
            error.warn(Code::ProgramLeftOut, package);
        } else {
            // Checktestdata exits with 0 for a valid input.
            validators.push(Validator { only_42: path.extension().is_none_or(|end| end != "ctd"), source });
        }
    }
    Ok(validators)
}

fn read_output_validators(manifest: &Manifest, guard: &PathGuard, package: &mut Package) -> Result<(), FileError> {
    let mut sources = find(&["output_validator"], manifest, package)?;
    if sources.is_empty() {
        sources = find(&["output_validators"], manifest, package)?;
    }
    if sources.is_empty() {
        let legacy = manifest.version == Version::Legacy;
        let help = if legacy { "put it in output_validators/" } else { "put it in output_validator/" };
        return manifest.needs_validator.clone().map_or(Ok(()), |error| Err(error.with_help(help)));
    }
    if manifest.default_validator {
        for source in sources {
            FileError::new(&source.path(), "is not used, because problem.yaml does not ask for it")
                .warn(Code::UnusedChecker, package);
        }
        return Ok(());
    }
    sources.iter().try_for_each(|source| check_inside(source, guard))?;
    if (manifest.interactive || manifest.max_passes.is_some()) && sources.len() > 1 {
        let message = "is a second output validator, but an interactive or multi-pass problem can have only one";
        return Err(FileError::new(&sources[1].path(), message));
    }
    let mut checkers: Vec<_> =
        sources.into_iter().map(|source| CheckerSpec { source, protocol: Protocol::Kattis }).collect();
    let interactor = checkers.pop_if(|_| manifest.interactive);
    package.kind = Kind::new(checkers, interactor, manifest.max_passes);
    Ok(())
}

pub fn grader(manifest: &Manifest, guard: &PathGuard, package: &mut Package) -> Result<Option<Source>, FileError> {
    let mut graders = find(&["graders", "grader"], manifest, package)?;
    if let Some(second) = graders.get(1) {
        return Err(FileError::new(&second.path(), "is a second grader, but a package can have only one"));
    }
    graders.iter().try_for_each(|source| check_inside(source, guard))?;
    Ok(graders.pop())
}
