//! A package's validators, grader and included files.

use super::metadata::{Metadata, Version};
use crate::formats::guard::PathGuard;
use crate::formats::{Error, labels, paths};
use crate::model::{CheckerSpec, Drivers, Problem, Protocol, Source, Validator};
use std::path::PathBuf;

/// The programs in the folders of these names. A folder named in the singular is itself one program.
fn find(names: &[&str], metadata: &Metadata, problem: &mut Problem) -> Result<Vec<Source>, Error> {
    let mut sources = Vec::new();
    for name in names {
        let folder = paths::join(&problem.root, name);
        let inside = paths::children(&folder)?;
        let mut programs = labels::programs(&folder, &mut Vec::new())?;
        let has_script = ["build", "run"].iter().any(|script| folder.join(script).is_file());
        let one_program = !name.ends_with('s') && inside.len() > 1 && programs.iter().any(|path| !path.is_dir());
        if has_script || one_program {
            programs = vec![folder.clone()];
        }
        for path in programs {
            let is_header = |other: &&PathBuf| !path.is_dir() && labels::is_header(other);
            let resources = inside.iter().filter(is_header).cloned().collect();
            sources.push(Source { resources, constants: metadata.constants.clone(), ..Source::at(path) });
        }
    }
    Ok(sources)
}

fn inside(source: &Source, guard: &PathGuard) -> Result<(), Error> {
    source.resources.iter().chain([&source.path()]).try_for_each(|path| guard.check_all(path))
}

pub fn read(metadata: &Metadata, guard: &PathGuard, problem: &mut Problem) -> Result<(), Error> {
    read_output_validators(metadata, guard, problem)?;
    for source in find(&["input_validators", "input_format_validators", "input_validator"], metadata, problem)? {
        let path = source.path();
        if path.extension().is_some_and(|end| end == "viva") {
            Error::new(&path, "VIVA validators are not supported, so this one is not run")
                .note("unsupported-feature", problem);
        } else if let Err(error) = inside(&source, guard) {
            error.warn("program-left-out", problem);
        } else {
            // Checktestdata accepts with 0.
            let only_42 = path.extension().is_none_or(|end| end != "ctd");
            problem.validators.push(Validator { source, only_42 });
        }
    }
    let folder = paths::join(&problem.root, "include");
    if folder.is_dir() {
        guard.check_all(&folder)?;
        problem.constants = metadata.constants.clone();
        problem.drivers = Some(Drivers { folder, always: true });
    }
    if let Some(source) = find(&["static_validator"], metadata, problem)?.first() {
        Error::new(&source.path(), "static validators are not supported, so this one is not run")
            .warn("unsupported-feature", problem);
    }
    Ok(())
}

fn read_output_validators(metadata: &Metadata, guard: &PathGuard, problem: &mut Problem) -> Result<(), Error> {
    let mut sources = find(&["output_validator"], metadata, problem)?;
    if sources.is_empty() {
        sources = find(&["output_validators"], metadata, problem)?;
    }
    let Some(first) = sources.first().map(Source::path) else {
        let legacy = metadata.version == Version::Legacy;
        let help = if legacy { "put it in output_validators/" } else { "put it in output_validator/" };
        return metadata.needs_validator.clone().map_or(Ok(()), |error| Err(error.help(help)));
    };
    if metadata.default_validator {
        Error::new(&first, "is not used, because problem.yaml does not ask for it")
            .help("write `validation: custom` there, or remove it")
            .warn("unused-checker", problem);
        return Ok(());
    }
    sources.iter().try_for_each(|source| inside(source, guard))?;
    if (metadata.interactive || problem.passes.is_some()) && sources.len() > 1 {
        let message = "is a second output validator, but an interactive or multi-pass problem can have only one";
        return Err(Error::new(&sources[1].path(), message));
    }
    problem.checkers = sources.into_iter().map(|source| CheckerSpec { source, protocol: Protocol::Kattis }).collect();
    problem.interactor = problem.checkers.pop_if(|_| metadata.interactive);
    Ok(())
}

pub fn grader(metadata: &Metadata, guard: &PathGuard, problem: &mut Problem) -> Result<Option<Source>, Error> {
    let mut graders = find(&["graders", "grader"], metadata, problem)?;
    if let Some(second) = graders.get(1) {
        return Err(Error::new(&second.path(), "is a second grader, but a package can have only one"));
    }
    graders.iter().try_for_each(|source| inside(source, guard))?;
    Ok(graders.pop())
}
