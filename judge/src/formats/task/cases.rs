//! A task's cases: those that `gen/GEN` describes, and those that are stored in `input/` and `output/`.

use super::gen_file::{self, GenFile, Input};
use super::manifest::Manifest;
use super::subtasks::{self, MAX_CASES, case_name};
use super::{CASES_GEN, programs, samples};
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::paths;
use crate::formats::yaml::Node;
use crate::model::{ANSWER, Code, Data, GeneratedCase, INPUT, Package, Recipe, TestCase};
use std::path::{Path, PathBuf};

const GEN: &str = "gen/GEN";

pub fn input_path(number: usize) -> String {
    format!("input/input{number}.txt")
}

pub fn output_path(number: usize) -> String {
    format!("output/output{number}.txt")
}

/// Returns the files that it has read, besides those of the cases.
pub fn read(manifest: &Manifest, package: &mut Package, guard: &PathGuard) -> Result<Vec<PathBuf>, FileError> {
    let (root, keys) = (package.paths.root.clone(), &manifest.keys);
    let stored = stored_inputs(&root, guard)?;
    let (mut described, subtasks_in_gen) = read_gen_file(package, guard)?.map(GenFile::into_parts).unzip();
    let count = described.as_ref().map_or(stored.len(), Vec::len);
    warn_of_other_counts(count, stored.len(), keys, package)?;
    let uses_stored = stored.len() == count;
    if paths::present(&paths::join(&root, CASES_GEN)) {
        let knows_subtasks = subtasks_in_gen.is_some() || keys.get("score_type_parameters").is_some();
        report_cases_gen(uses_stored && count > 0 && knows_subtasks, package)?;
        described = None;
    }
    let described = match described {
        Some(described) => described_inputs(described, uses_stored, package, guard)?,
        None => vec![None; count],
    };

    // With no solution, task-maker takes the answers from `output/` even for inputs that it copies.
    let uses_stored_answers = uses_stored || programs::reference(package, guard)?.is_none();
    let mut cases = Vec::new();
    for (number, described) in described.into_iter().enumerate() {
        let input = if uses_stored { Some(Data::File(stored[number].clone())) } else { described.clone() };
        let input = input.expect("an input that is not stored is described");
        let mut case = TestCase::new(case_name(number), input, package.case_settings.clone());
        let answer = paths::join(&root, output_path(number));
        guard.check(&answer)?;
        case.answer = (uses_stored_answers && answer.is_file()).then_some(Data::File(answer));
        let paths = [(INPUT.into(), input_path(number)), (ANSWER.into(), output_path(number))].into();
        package.generated.push(GeneratedCase { paths, ..GeneratedCase::new(&case.name, described) });
        cases.push(case);
    }
    samples::mark(&mut cases, package, guard);
    subtasks::arrange(manifest, &cases, subtasks_in_gen, package)?;
    let copied = package.generated.iter().filter_map(|case| case.input()?.path().cloned());
    Ok(copied.chain([paths::join(&root, GEN)]).collect())
}

/// Warns if `input/` or the key `n_input` disagrees with the task's `count` of cases.
fn warn_of_other_counts(count: usize, stored: usize, keys: &Node, package: &mut Package) -> Result<(), FileError> {
    if stored != count && stored > 0 {
        let message = format!("has {stored} inputs and {GEN} describes {count}, so they are generated instead");
        let error = FileError::new(&paths::join(&package.paths.root, "input"), message);
        error.with_help("run `judge gen --force`, or remove the folder").warn(Code::UnusedFile, package);
    }
    if let Some(key) = keys.get("n_input").filter(|key| key.text().is_ok_and(|stated| stated.parse() != Ok(count))) {
        let error = key.error(format!("`n_input` is {}, but the task has {count} cases", key.text()?));
        error.with_help("correct it, or add the missing files").warn(Code::ConflictingSettings, package);
    }
    Ok(())
}

/// The files from `input/input0.txt` up to the first that is missing.
fn stored_inputs(root: &Path, guard: &PathGuard) -> Result<Vec<PathBuf>, FileError> {
    let numbered = (0..=MAX_CASES).map(|number| paths::join(root, input_path(number)));
    let stored: Vec<_> = numbered.take_while(|path| paths::present(path)).collect();
    if let Some(extra) = stored.get(MAX_CASES) {
        return Err(FileError::new(extra, format!("is one more than the {MAX_CASES} cases that a task may have")));
    }
    stored.iter().try_for_each(|path| guard.check(path)).map(|()| stored)
}

fn read_gen_file(package: &mut Package, guard: &PathGuard) -> Result<Option<GenFile>, FileError> {
    let path = paths::join(&package.paths.root, GEN);
    if !paths::present(&path) {
        return Ok(None);
    }
    guard.check(&path)?;
    let mut file = gen_file::parse(&paths::read_text(&path, paths::MANIFEST_SIZE)?, &path)?;
    file.doubts.drain(..).for_each(|doubt| doubt.warn(Code::UnknownKey, package));
    Ok(Some(file))
}

/// A `cases.gen` is not read, so such a task can be judged only on the files that task-maker has written from it.
fn report_cases_gen(is_written: bool, package: &mut Package) -> Result<(), FileError> {
    let path = paths::join(&package.paths.root, CASES_GEN);
    if !is_written {
        let error = FileError::new(&path, "is a format that is not read, so the cases and subtasks are unknown");
        return Err(error.with_help("run task-maker once, which writes input/, output/ and gen/GEN from it"));
    }
    let error = FileError::new(&path, "is a format that is not read, so the stored cases are judged and not validated");
    error.with_help("run task-maker after each change to it").warn(Code::UnsupportedFeature, package);
    Ok(())
}

/// How each input is made. One that cannot be made is `None` if the inputs are stored, and otherwise an error.
fn described_inputs(
    cases: Vec<gen_file::Case>,
    is_stored: bool,
    package: &mut Package,
    guard: &PathGuard,
) -> Result<Vec<Option<Data>>, FileError> {
    let generator = programs::generator(package, guard)?;
    let mut inputs = Vec::new();
    for gen_file::Case { input, place } in cases {
        let input = match (input, &generator) {
            (Input::Generated(args), Some(generator)) => Ok(Recipe::new(generator.clone(), args).into()),
            (Input::Generated(_), None) => {
                Err(place.with_message("this case has no generator").with_help("add one, such as gen/generator.py"))
            }
            (Input::Copied(name), _) => {
                let path = paths::join(&package.paths.root, &name);
                guard.check(&path)?;
                let missing = place.with_message(format!("the task has no file {name}"));
                let missing = missing.with_help("give its path from the task's folder");
                if path.is_file() { Ok(Data::File(path)) } else { Err(missing) }
            }
        };
        inputs.push(if is_stored { input.ok() } else { Some(input?) });
    }
    Ok(inputs)
}
