//! Cases that a search made, as reports show them and as files.

use crate::error::{Error, IoContext};
use crate::judging::compare::head;
use crate::model::{Data, FoundCase, TestCase};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

/// The largest input that a report holds whole.
const MAX_TEXT_BYTES: usize = 64 * 1024;

/// For a case that a search made. Those live in memory.
pub fn input_of(case: &TestCase) -> &Arc<[u8]> {
    let Data::Bytes(input) = &case.input else { unreachable!("a search keeps its cases in memory") };
    input
}

fn answer_of(case: &TestCase) -> &[u8] {
    if let Some(Data::Bytes(answer)) = &case.answer { answer } else { &[] }
}

pub fn describe(case: &TestCase, name: String) -> FoundCase {
    let input = input_of(case);
    FoundCase {
        name,
        bytes: input.len() as u64,
        input: head(&input[..]).unwrap_or_default(),
        answer: head(answer_of(case)).unwrap_or_default(),
        text: str::from_utf8(input).ok().filter(|text| text.len() <= MAX_TEXT_BYTES).map(str::to_owned),
        saved: None,
    }
}

/// Writes `STEM-N.in` and `STEM-N.ans` for the first N that is free, or that already holds this case.
pub fn save(case: &TestCase, folder: &Path, stem: &str) -> Result<FoundCase, Error> {
    fs::create_dir_all(folder).context(|| format!("make the folder {}", folder.display()))?;
    let mut number = 0;
    loop {
        number += 1;
        let name = format!("{stem}-{number}");
        let files = [("in", &input_of(case)[..]), ("ans", answer_of(case))]
            .map(|(extension, bytes)| (folder.join(format!("{name}.{extension}")), bytes));
        if files.iter().all(|(path, _)| path.symlink_metadata().is_err()) {
            for (path, bytes) in &files {
                write_new(path, bytes).context(|| format!("write {}", path.display()))?;
            }
        } else if !files.iter().all(|(path, bytes)| path.is_file() && fs::read(path).is_ok_and(|old| old == *bytes)) {
            continue;
        }
        return Ok(FoundCase { saved: Some(files[0].0.display().to_string()), ..describe(case, name) });
    }
}

/// Leaves no half-written case behind.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    fs::File::create_new(path)?.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path))
}
