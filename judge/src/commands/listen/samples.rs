//! Brings the cases of a problem's folder up to date with the samples that the browser has sent.

use crate::commands::files::{self, Draft, is_free};
use crate::formats::Task;
use crate::text::normalized;
use std::collections::{HashMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

/// No sample is larger than a request, so a larger file is the user's own and is not read.
const MAX_INPUT_BYTES: u64 = 64 << 20;

pub struct Sample {
    input: Vec<u8>,
    answer: Option<Vec<u8>>,
}

/// What sending a problem again has done to one case.
pub enum Change {
    Added(PathBuf),
    /// The answer file has the new answer, and `backup` the old one.
    Corrected {
        answer: PathBuf,
        backup: PathBuf,
    },
    /// Beside a new sample, these inputs are not on the page. Each is the user's own, or the sample before a correction.
    Unlisted(Vec<PathBuf>),
}

/// Of several samples with one input, only the first is kept, because a case has one answer.
pub fn distinct(task: &Task) -> Vec<Sample> {
    let clean = |text: &str| normalized(text.as_bytes());
    let mut seen = HashSet::new();
    let samples = task.tests.iter().map(|test| Sample { input: clean(&test.input), answer: test.answer().map(clean) });
    samples.filter(|sample| seen.insert(trimmed(&sample.input))).collect()
}

/// An editor may have removed the spaces at the ends of lines of a saved sample, which is still the same sample.
fn trimmed(text: &[u8]) -> Vec<u8> {
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n').map(<[u8]>::trim_ascii_end);
    lines.collect::<Vec<_>>().join(&b'\n')
}

/// For a folder that has no cases yet.
pub fn add_all(samples: &[Sample], folder: &Path, draft: &mut Draft) -> io::Result<()> {
    samples.iter().zip(1..).try_for_each(|(sample, number)| {
        let [input, answer] = files_of(folder, number);
        sample.answer.iter().try_for_each(|bytes| draft.add_bytes(&answer, bytes))?;
        draft.add_bytes(&input, &sample.input)
    })
}

fn files_of(folder: &Path, number: u64) -> [PathBuf; 2] {
    ["in", "ans"].map(|extension| folder.join(format!("{number}.{extension}")))
}

pub fn update(samples: &[Sample], folder: &Path) -> io::Result<Vec<Change>> {
    let (mut stored, mut changes) = (stored_inputs(folder)?, Vec::new());
    let is_unused = |[input, answer]: &[PathBuf; 2]| {
        [input, answer, &input.with_extension("out")].map(|it| is_free(it)) == [true; 3]
    };
    let mut unused = (1..).map(|number| files_of(folder, number)).filter(is_unused);
    for sample in samples {
        match stored.remove(&blake3::hash(&trimmed(&sample.input))) {
            Some(inputs) => {
                for (input, answer) in inputs.iter().filter_map(|input| Some((input, sample.answer.as_ref()?))) {
                    changes.extend(update_answer(input, answer)?);
                }
            }
            None => {
                let [input, answer] = unused.next().expect("some number is free");
                files::create_case(
                    (&input, &sample.input),
                    sample.answer.as_deref().map(|bytes| (answer.as_path(), bytes)),
                )?;
                changes.push(Change::Added(input));
            }
        }
    }
    let mut unlisted: Vec<_> = stored.into_values().flatten().collect();
    unlisted.sort();
    if !unlisted.is_empty() && changes.iter().any(|change| matches!(change, Change::Added(_))) {
        changes.insert(0, Change::Unlisted(unlisted));
    }
    Ok(changes)
}

/// The inputs in the folder, by their content.
fn stored_inputs(folder: &Path) -> io::Result<HashMap<blake3::Hash, Vec<PathBuf>>> {
    let mut stored: HashMap<_, Vec<_>> = HashMap::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        let is_small_file = || path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MAX_INPUT_BYTES);
        if path.extension().is_some_and(|end| end == "in") && is_small_file() {
            stored.entry(blake3::hash(&read_trimmed(&path)?)).or_default().push(path);
        }
    }
    Ok(stored)
}

fn read_trimmed(path: &Path) -> io::Result<Vec<u8>> {
    Ok(trimmed(&normalized(&std::fs::read(path)?)))
}

fn update_answer(input: &Path, new: &[u8]) -> io::Result<Option<Change>> {
    let usual = ["ans", "out"].map(|extension| input.with_extension(extension));
    let Some(answer) = usual.iter().find(|path| path.is_file()).cloned() else {
        return files::create(&usual[0], new).map(|()| Some(Change::Added(usual[0].clone())));
    };
    if read_trimmed(&answer)? == trimmed(new) {
        return Ok(None);
    }
    // The old answer may be the user's own work. No command takes a `.bak` file for a part of a case.
    let backup = files::back_up(&answer, &std::fs::read(&answer)?)?;
    files::replace(&answer, new)?;
    Ok(Some(Change::Corrected { answer, backup }))
}
