//! A task's cases: those that `gen/GEN` describes, and those that are stored in `input/` and `output/`.

use super::gen_file::{self, GenFile, Input};
use super::manifest::Manifest;
use super::subtasks::{self, MAX_CASES, Subtask, case_name};
use super::{ATTACHMENTS, STATEMENT_FOLDERS, programs};
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::paths;
use crate::formats::subtasks::parse_points;
use crate::model::{ANSWER, Code, Data, GeneratedCase, INPUT, Package, Recipe, TestCase, Validation, ValidationCase};
use std::path::{Path, PathBuf};

const GEN: &str = "gen/GEN";
pub const CASES_GEN: &str = "gen/cases.gen";
/// A larger file is not compared with the cases to find out whether it is a sample.
const MAX_SAMPLE_BYTES: u64 = 1 << 20;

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
    let mut gen_file = read_gen_file(package, guard)?;
    let count = gen_file.as_ref().map_or(stored.len(), |file| file.cases.len());
    let uses_stored = stored.len() == count;
    if !uses_stored && !stored.is_empty() {
        let message = format!("has {} inputs and {GEN} describes {count}, so they are generated instead", stored.len());
        let error = FileError::new(&paths::join(&root, "input"), message);
        error.with_help("run `judge gen --force`, or remove the folder").warn(Code::UnusedFile, package);
    }
    if let Some(key) = keys.get("n_input").filter(|key| key.text().is_ok_and(|stated| stated.parse() != Ok(count))) {
        let error = key.error(format!("`n_input` is {}, but the task has {count} cases", key.text()?));
        error.with_help("correct it, or add the missing files").warn(Code::ConflictingSettings, package);
    }
    let mut subtasks = gen_file.as_mut().map(|file| std::mem::take(&mut file.subtasks));
    if paths::present(&paths::join(&root, CASES_GEN)) {
        let knows_subtasks = subtasks.is_some() || keys.get("score_type_parameters").is_some();
        follow_cases_gen(uses_stored && count > 0 && knows_subtasks, package)?;
        gen_file = None;
    }

    let mut cases = Vec::new();
    let described = gen_file.map(|file| described_inputs(file, uses_stored, package, guard)).transpose()?;
    let mut shown = shown_inputs(&root, guard);
    // With no solution, task-maker takes the answers from `output/` even for inputs that it copies.
    let uses_stored_answers = uses_stored || programs::reference(package, guard)?.is_none();
    for number in 0..count {
        let described = described.as_ref().and_then(|inputs| inputs[number].clone());
        let input = if uses_stored { Some(Data::File(stored[number].clone())) } else { described.clone() };
        let input = input.expect("an input that is not stored is described");
        let mut case = TestCase::new(case_name(number), input, package.case_settings.clone());
        let answer = paths::join(&root, output_path(number));
        guard.check(&answer)?;
        case.answer = (uses_stored_answers && answer.is_file()).then_some(Data::File(answer));
        // A later case with the same input is not a second sample.
        let copies: Vec<_> = shown.extract_if(.., |sample| sample.is_input_of(&case)).collect();
        case.is_sample = !copies.is_empty();
        package.validation_cases.extend(copies.iter().filter_map(|sample| sample.output_check(&case, guard)));
        let paths = [(INPUT.into(), input_path(number)), (ANSWER.into(), output_path(number))].into();
        package.generated.push(GeneratedCase { paths, ..GeneratedCase::new(&case.name, described) });
        cases.push(case);
    }

    if let Some(mut stated) = subtasks::stated(keys, count)? {
        let named = subtasks.iter().flatten();
        stated.iter_mut().zip(named).for_each(|(stated, named)| stated.name.clone_from(&named.name));
        subtasks = Some(stated);
    }
    let total = keys.get("total_value").map_or(Ok(100.0), |key| key.parsed(parse_points))?;
    let subtasks = subtasks.unwrap_or_else(|| vec![Subtask::new(total, 0..count, keys.error(""))]);
    if count > 0 {
        subtasks::arrange(keys, &cases, &subtasks, package)?;
    }
    let copied = package.generated.iter().filter_map(|case| case.input()?.path().cloned());
    Ok(copied.chain([paths::join(&root, GEN)]).collect())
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
fn follow_cases_gen(is_written: bool, package: &mut Package) -> Result<(), FileError> {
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
    file: GenFile,
    is_stored: bool,
    package: &mut Package,
    guard: &PathGuard,
) -> Result<Vec<Option<Data>>, FileError> {
    let generator = programs::generator(package, guard)?;
    let mut inputs = Vec::new();
    for gen_file::Case { input, place } in file.cases {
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

/// A file that contestants see, beside the statement or among the attachments.
struct ShownInput {
    path: PathBuf,
    text: String,
}

fn sample_text(path: &Path) -> Option<String> {
    let is_small = path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_SAMPLE_BYTES);
    is_small.then(|| paths::read_text(path, MAX_SAMPLE_BYTES).ok())?
}

fn shown_inputs(root: &Path, guard: &PathGuard) -> Vec<ShownInput> {
    let folders = STATEMENT_FOLDERS.iter().chain([&ATTACHMENTS]).map(|name| paths::join(root, name));
    let files = folders.flat_map(|folder| paths::children(&folder).unwrap_or_default());
    let inputs = files.filter(|path| paths::name_of(path).contains("input") && guard.check(path).is_ok());
    inputs.filter_map(|path| Some(ShownInput { text: sample_text(&path)?, path })).collect()
}

impl ShownInput {
    fn is_input_of(&self, case: &TestCase) -> bool {
        // Most cases are much larger than any sample, and need not be read.
        let is_near = |path: &&PathBuf| path.metadata().is_ok_and(|file| file.len() <= 4 * self.text.len() as u64 + 4);
        case.input.path().filter(is_near).and_then(|path| sample_text(path)).is_some_and(|text| text == self.text)
    }

    /// The output that is shown beside this input must be accepted.
    fn output_check(&self, case: &TestCase, guard: &PathGuard) -> Option<ValidationCase> {
        let output = self.path.with_file_name(paths::name_of(&self.path).replace("input", "output"));
        let is_own = output.is_file() && guard.check(&output).is_ok();
        is_own.then(|| ValidationCase { case: case.clone(), kind: Validation::SampleOutput(Data::File(output)) })
    }
}
