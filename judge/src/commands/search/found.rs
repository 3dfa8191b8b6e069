//! Cases that a search made, as reports show them and as files.

use crate::commands::files::{create_case, is_free, remove_leftovers};
use crate::error::{Error, IoContext};
use crate::judging::compare::head;
use crate::model::FoundCase;
use crate::search::NewCase;
use std::fs;
use std::io::ErrorKind;
use std::path::Path;

/// The largest input that a report holds whole.
const MAX_TEXT_BYTES: usize = 64 * 1024;

/// Writes an `.in` and an `.ans` file, under the first of the endless `names` that is free or that already holds this case.
pub fn write(case: &NewCase, folder: &Path, names: impl Iterator<Item = String>) -> Result<FoundCase, Error> {
    fs::create_dir_all(folder).context(|| format!("make the folder {}", folder.display()))?;
    remove_leftovers(folder);
    let (input, answer) = (&case.input[..], case.answer.as_deref());
    let holds = |path: &Path, bytes: &[u8]| path.is_file() && fs::read(path).is_ok_and(|old| old == bytes);
    for name in names {
        let [input_path, answer_path] = ["in", "ans"].map(|extension| folder.join(format!("{name}.{extension}")));
        if is_free(&input_path) && is_free(&answer_path) {
            match create_case((&input_path, input), answer.map(|bytes| (answer_path.as_path(), bytes))) {
                // Another judge has just taken the name, perhaps for the same case.
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                written => written.context(|| format!("write {}", input_path.display()))?,
            }
        }
        if holds(&input_path, input) && answer.map_or(is_free(&answer_path), |answer| holds(&answer_path, answer)) {
            return Ok(FoundCase { path: Some(input_path.display().to_string()), ..describe(case, name) });
        }
    }
    unreachable!("the names are endless")
}

pub fn describe(case: &NewCase, name: String) -> FoundCase {
    let input = &case.input;
    FoundCase {
        name,
        bytes: input.len() as u64,
        input: head(&input[..]).unwrap_or_default(),
        answer: head(case.answer.as_deref().unwrap_or_default()).unwrap_or_default(),
        text: str::from_utf8(input).ok().filter(|text| text.len() <= MAX_TEXT_BYTES).map(str::to_owned),
        ..FoundCase::default()
    }
}
