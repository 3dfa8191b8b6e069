//! DOMjudge's `@EXPECTED_RESULTS@:` comment, with which a submission lists the verdicts that it may get.

use super::labels::{self, CRASHES, LabelScope};
use super::paths::{self, MANIFEST_SIZE};
use crate::error::FileError;
use crate::model::Verdict::{Accepted, CompileError, MemoryLimit, OutputLimit, TimeLimit, WrongAnswer};
use crate::model::{Expectation, Requirement, Verdict};
use std::path::Path;

const TAG: &str = "@EXPECTED_RESULTS@:";

pub struct Tag {
    pub expectation: Expectation,
    verdicts: Vec<Verdict>,
    place: FileError,
}

impl Tag {
    /// A tag may allow more than its folder does, except in `accepted`.
    pub fn conflict_with(&self, folder: &str) -> Option<FileError> {
        let by_folder = labels::requirement(folder, LabelScope::Overall).overall;
        let agrees = match folder {
            "accepted" => self.verdicts.iter().all(|verdict| *verdict == Accepted),
            _ => by_folder.is_empty() || self.verdicts.iter().any(|verdict| by_folder.contains(verdict)),
        };
        let label = &self.expectation.label;
        (!agrees).then(|| self.place.with_message(format!("expects {label}, but is in `{folder}`; the folder decides")))
    }
}

pub fn expected_results(program: &Path) -> Result<Option<Tag>, FileError> {
    let files = if program.is_dir() { paths::children(program)? } else { vec![program.to_owned()] };
    if !program.is_dir() && !program.is_file() {
        return Err(FileError::new(program, "is not a regular file, and was left out"));
    }
    for file in files {
        let text = paths::read_for_searching(&file, MANIFEST_SIZE).unwrap_or_default().to_ascii_uppercase();
        if let Some((list, line)) = text.lines().zip(1..).find_map(|(text, line)| Some((text.split_once(TAG)?.1, line)))
        {
            let place = FileError::new(&file, "").at_line(Some(line));
            let (expectation, verdicts) = parse(list).map_err(|why| place.with_message(why))?;
            return Ok(Some(Tag { expectation, verdicts, place }));
        }
    }
    Ok(None)
}

fn parse(list: &str) -> Result<(Expectation, Vec<Verdict>), String> {
    let words: Vec<_> = list
        .split(',')
        .map(|word| word.trim_matches(|c: char| !c.is_ascii_alphabetic()))
        .filter(|word| !word.is_empty())
        .collect();
    let mut overall = Vec::new();
    for word in &words {
        overall.extend(
            verdicts(word).ok_or_else(|| format!("`{word}` is not a verdict, so this submission is left out"))?,
        );
    }
    let requirement = match overall[..] {
        [] => return Err("no verdict is listed, so this submission is left out".to_owned()),
        [Accepted] => labels::requirement("accepted", LabelScope::Overall),
        [TimeLimit] => labels::requirement("time_limit_exceeded", LabelScope::Overall),
        _ => Requirement { overall: overall.clone(), ..Requirement::default() },
    };
    Ok((Expectation { label: words.join(", ").to_lowercase(), requirements: vec![requirement] }, overall))
}

fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    Some(match word.replace('_', "-").as_str() {
        "CORRECT" | "ACCEPTED" | "AC" => &[Accepted],
        "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" | "WA" => &[WrongAnswer],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" | "TLE" => &[TimeLimit],
        "RUN-ERROR" | "RUN-TIME-ERROR" | "RTE" => &CRASHES,
        "MEMORY-LIMIT" | "MLE" => &[MemoryLimit],
        "OUTPUT-LIMIT" | "OLE" => &[OutputLimit],
        "COMPILER-ERROR" | "CE" => &[CompileError],
        _ => return None,
    })
}
