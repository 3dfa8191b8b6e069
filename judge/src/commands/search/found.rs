//! Cases that a search made, as reports show them and as files.

use crate::commands::files::{create_case, is_free, remove_leftovers};
use crate::error::{Error, IoContext};
use crate::judging::compare::head;
use crate::model::{Data, FoundCase, TestCase};
use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::sync::Arc;

/// Inputs up to this size all cost about the same to judge.
pub const SMALL: usize = 4096;
/// The largest input that a report holds whole.
const MAX_TEXT_BYTES: usize = 64 * 1024;

/// For a case that a search made. Those live in memory.
pub fn input_of(case: &TestCase) -> &Arc<[u8]> {
    let Data::Bytes(input) = &case.input else { unreachable!("a search keeps its cases in memory") };
    input
}

pub fn answer_of(case: &TestCase) -> Option<&[u8]> {
    if let Some(Data::Bytes(answer)) = &case.answer { Some(answer) } else { None }
}

/// Writes an `.in` and an `.ans` file, under the first of `names` that is free or that already holds this case.
pub fn write(case: &TestCase, folder: &Path, mut names: impl FnMut() -> String) -> Result<FoundCase, Error> {
    fs::create_dir_all(folder).context(|| format!("make the folder {}", folder.display()))?;
    remove_leftovers(folder);
    let (input, answer) = (&input_of(case)[..], answer_of(case));
    let holds = |path: &Path, bytes: &[u8]| path.is_file() && fs::read(path).is_ok_and(|old| old == bytes);
    loop {
        let name = names();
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
}

pub fn describe(case: &TestCase, name: String) -> FoundCase {
    let input = input_of(case);
    FoundCase {
        name,
        bytes: input.len() as u64,
        input: head(&input[..]).unwrap_or_default(),
        answer: head(answer_of(case).unwrap_or_default()).unwrap_or_default(),
        text: str::from_utf8(input).ok().filter(|text| text.len() <= MAX_TEXT_BYTES).map(str::to_owned),
        ..FoundCase::default()
    }
}
