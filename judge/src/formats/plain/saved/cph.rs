//! The `.prob` files of CPH.

use super::suite::{MAX_BYTES, SavedCase, Suite};
use crate::error::FileError;
use crate::formats::companion::Task;
use crate::formats::paths;
use crate::formats::unused::is_source;
use crate::model::{Protocol, Source};
use std::path::{Path, PathBuf};

pub fn read(path: &Path) -> Result<Suite, FileError> {
    let task: Task = serde_json::from_str(&paths::read_text(path, MAX_BYTES)?).map_err(|error| {
        let error =
            FileError::new(path, format!("is not a problem of CPH: {error}")).at_line(Some(error.line() as u64));
        error.with_help("save the problem again, or remove the file")
    })?;
    let source_folder = path.ancestors().nth(2).unwrap_or(Path::new(""));
    let saved_folder = task.src_path.as_deref().and_then(|source| Path::new(source).parent());
    let cases = task.tests.iter().zip(1..).map(|(it, number)| SavedCase::of_text(number, &it.input, it.answer()));
    let mut suite = Suite {
        cases: cases.collect(),
        settings: task.settings().map_err(|why| FileError::new(path, why))?,
        comparison: None,
        is_moved: saved_folder.and_then(paths::real) != paths::real(source_folder),
    };
    if let Some(written) = task.custom_checker_path.as_deref().map(str::trim).filter(|it| !it.is_empty()) {
        match find_checker(written.as_ref(), saved_folder, source_folder) {
            Some(checker) => {
                let language = (!is_source(&paths::name_of(&checker))).then(|| "python".to_owned());
                suite.settings.checker = Some(Source { language, ..Source::at(checker) });
                suite.settings.checker_protocol = Some(Protocol::Cph);
            }
            None => suite.refuse_checking(
                &FileError::new(path, format!("names the checker {written}, which does not exist"))
                    .with_help("correct that in CPH, or give `--checker FILE --protocol cph`, or --compare"),
            ),
        }
    }
    Ok(suite)
}

/// CPH saves full paths, so a checker below the source's folder has moved with that folder.
fn find_checker(written: &Path, saved_folder: Option<&Path>, source_folder: &Path) -> Option<PathBuf> {
    let below = saved_folder.filter(|it| it.is_absolute()).and_then(|folder| written.strip_prefix(folder).ok());
    below.into_iter().chain([written]).map(|path| source_folder.join(path)).find(|path| path.is_file())
}
