//! A task's programs, which are known by their folders and their names.

use super::{CASES_GEN, checks};
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::{is_source, paths, submissions};
use crate::model::{
    CheckerSpec, Code, DriverKind, Drivers, Imports, Kind, Package, Protocol, Source, Submission, Validator,
    is_named_grader, listed,
};
use std::path::{Path, PathBuf};

/// The files of limits that task-maker puts beside a generator and a validator.
const LIMIT_FILES: [&str; 2] = ["constraints.yaml", "limiti.yaml"];

/// The one program at any of these `places`, which are paths without an extension. A source hides the executable that
/// was built from it.
fn find(places: &[&str], package: &Package) -> Result<Option<PathBuf>, FileError> {
    let (mut sources, mut executables) = (Vec::new(), Vec::new());
    for place in places.iter().map(|place| paths::join(&package.paths.root, place)) {
        let beside = paths::children(place.parent().unwrap_or(&place)).unwrap_or_default();
        sources.extend(beside.into_iter().filter(|path| path.with_extension("") == place && is_program(path)));
        executables.extend(place.is_file().then_some(place));
    }
    if let [first, _, ..] = &sources[..] {
        let names = listed(sources.iter().map(|path| paths::name_of(path)));
        let error = FileError::new(first, format!("is one of several programs for one role: {names}"));
        return Err(error.with_help("keep one, and rename the others"));
    }
    Ok(sources.into_iter().chain(executables).next())
}

fn program(path: PathBuf, guard: &PathGuard) -> Result<Source, FileError> {
    guard.check_program(&path).map(|()| Source::at(path))
}

/// A program in `gen/`, with the files of limits that it may open.
fn program_in_gen(places: &[&str], package: &Package, guard: &PathGuard) -> Result<Option<Source>, FileError> {
    let Some(path) = find(places, package)? else { return Ok(None) };
    let resources: Vec<_> =
        LIMIT_FILES.iter().map(|name| path.with_file_name(name)).filter(|it| it.is_file()).collect();
    resources.iter().try_for_each(|file| guard.check(file))?;
    Ok(Some(Source { resources, ..program(path, guard)? }))
}

pub fn generator(package: &Package, guard: &PathGuard) -> Result<Option<Source>, FileError> {
    program_in_gen(&["gen/generator", "gen/generatore"], package, guard)
}

pub fn reference(package: &Package, guard: &PathGuard) -> Result<Option<Source>, FileError> {
    find(&["sol/solution", "sol/soluzione"], package)?.map(|path| solution(path, guard)).transpose()
}

fn solution(path: PathBuf, guard: &PathGuard) -> Result<Source, FileError> {
    Ok(Source { imports: Imports::NoShadowing, ..program(path, guard)? })
}

/// In these tasks a solution talks to another program, through pipes that are not provided here.
pub fn refuse_other_kinds(package: &Package) -> Result<(), FileError> {
    for (places, kind) in [
        (["check/manager", "cor/manager"], "a communication task"),
        (["check/controller", "cor/controller"], "an interactive task of task-maker"),
    ] {
        if let Some(path) = find(&places, package)? {
            let error = FileError::new(&path, format!("makes this {kind}, which cannot be judged"));
            return Err(error.with_help("use task-maker for it"));
        }
    }
    Ok(())
}

/// The checker and the validator.
pub fn read_tools(package: &mut Package, guard: &PathGuard) -> Result<(), FileError> {
    if let Some(path) = find(&["check/checker", "cor/correttore"], package)? {
        package.kind = Kind::Checked(vec![CheckerSpec { source: program(path, guard)?, protocol: Protocol::Cms }]);
    }
    // A `cases.gen` names its own validators, and gives them other arguments.
    if !paths::present(&paths::join(&package.paths.root, CASES_GEN)) {
        let validator = program_in_gen(&["gen/validator", "gen/valida"], package, guard)?;
        package.programs.validators.extend(validator.map(|source| Validator { source, only_42: false }));
    }
    Ok(())
}

/// Call this when the subtasks are known, because the labels name them.
pub fn read_solutions(task: &str, package: &mut Package, guard: &PathGuard) -> Result<(), FileError> {
    let folder = paths::join(&package.paths.root, "sol");
    if !folder.is_dir() {
        return Ok(());
    }
    guard.check(&folder)?;
    let drivers = Drivers { folder: folder.clone(), kind: DriverKind::Grader { task: task.to_owned() } };
    let (added, others): (Vec<_>, Vec<_>) = paths::children(&folder)?.into_iter().partition(|path| drivers.has(path));
    if added.iter().any(|path| is_named_grader(path) && !submissions::is_header(path)) {
        added.iter().try_for_each(|path| guard.check_program(path))?;
        package.programs.drivers = Some(drivers);
    }
    package.programs.reference = reference(package, guard)?;
    let reference = package.programs.reference.as_ref().map(Source::path);
    let is_solution = |path: &PathBuf| {
        let is_stub = path.file_stem().is_some_and(|stem| stem == "stub");
        (is_program(path) && !is_stub) || Some(path) == reference.as_ref()
    };
    let mut solutions = Vec::new();
    for path in others.into_iter().filter(is_solution) {
        let is_reference = Some(&path) == reference.as_ref();
        match solution(path, guard) {
            Ok(source) => {
                let expectation = checks::expectation(&source.path(), is_reference, package);
                solutions.push(Submission { source, expectation });
            }
            Err(error) => error.warn(Code::ProgramLeftOut, package),
        }
    }
    submissions::add(package, solutions);
    Ok(())
}

fn is_program(path: &Path) -> bool {
    is_source(&paths::name_of(path)) && !submissions::is_header(path)
}
