//! A task does not mark its samples. They are the cases whose inputs contestants are shown.

use super::{ATTACHMENTS, STATEMENT_FOLDERS};
use crate::formats::guard::PathGuard;
use crate::formats::paths;
use crate::model::{Data, Package, TestCase, Validation, ValidationCase};
use std::path::{Path, PathBuf};

/// A larger file is not compared with the cases to find out whether it is a sample.
const MAX_SAMPLE_BYTES: u64 = 1 << 20;

/// Marks the samples, and has the output that is shown with each of them checked.
pub fn mark(cases: &mut [TestCase], package: &mut Package, guard: &PathGuard) {
    let mut shown = shown_inputs(&package.paths.root, guard);
    for case in cases {
        // A later case with the same input is not a second sample.
        let copies: Vec<_> = shown.extract_if(.., |sample| sample.is_input_of(case)).collect();
        case.is_sample = !copies.is_empty();
        package.validation_cases.extend(copies.iter().filter_map(|sample| sample.output_check(case, guard)));
    }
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
