//! DOMjudge's comments `@EXPECTED_RESULTS@:` and `@EXPECTED_SCORE@:`, with which a submission labels itself.

use super::labels::{self, CRASHES, LabelScope};
use super::paths::{self, MANIFEST_SIZE};
use super::yaml;
use crate::error::FileError;
use crate::model::Verdict::{Accepted, CompileError, MemoryLimit, OutputLimit, TimeLimit, WrongAnswer};
use crate::model::{Code, Expectation, Package, Requirement, ScoreRule, Verdict};
use std::path::Path;

const RESULTS: &str = "@EXPECTED_RESULTS@:";
/// This one may also list verdicts, as the other does.
const SCORE: &str = "@EXPECTED_SCORE@:";
/// It matches no verdict, and only keeps DOMjudge from marking the submission as verified.
const CHECK_MANUALLY: &str = "CHECK-MANUALLY";
const MAX_TAGS: usize = 10;

pub struct Tag {
    /// The rest of its line, in capitals.
    text: String,
    score: Option<f64>,
    place: FileError,
}

/// The tags in a program's file, or in the files of its folder.
pub fn find(program: &Path) -> Result<Vec<Tag>, FileError> {
    if !program.is_dir() && !program.is_file() {
        return Err(FileError::new(program, "is not a regular file, and was left out"));
    }
    let files = if program.is_dir() { paths::children(program)? } else { vec![program.to_owned()] };
    let mut tags = Vec::new();
    for file in files {
        let source = paths::read_for_searching(&file, MANIFEST_SIZE).unwrap_or_default().to_ascii_uppercase();
        for (line, number) in source.lines().zip(1..) {
            let after = |name| line.split_once(name).map(|(_, text)| text);
            let Some(text) = after(RESULTS).or(after(SCORE)) else { continue };
            let score = after(SCORE).and_then(|text| yaml::number(text.split_whitespace().next()?).ok());
            tags.push(Tag { text: text.to_owned(), score, place: FileError::new(&file, "").at_line(Some(number)) });
        }
    }
    tags.truncate(MAX_TAGS);
    Ok(tags)
}

/// Changes the label that a submission has from its `folder`, which is the name of a standard one or `None`.
pub fn apply(tags: &[Tag], folder: Option<&str>, scope: LabelScope, label: &mut Expectation, package: &mut Package) {
    let mut lists = tags.iter().filter(|tag| tag.score.is_none());
    if let Some(tag) = lists.next() {
        match (tag.label(package), folder) {
            (Some(own), None) => *label = own,
            (Some(own), Some(folder)) => match relation(&own.requirements[0].overall, folder, scope) {
                Relation::AddsNothing => {}
                Relation::Replaces => *label = own,
                Relation::Contradicts => {
                    tag.warn(format!("expects {}, but is in `{folder}`; the folder decides", own.label), package);
                }
            },
            (None, _) => {}
        }
    }
    lists.for_each(|tag| tag.warn("lists the expected results a second time, which has no effect", package));
    for (tag, score) in tags.iter().filter_map(|tag| Some((tag, tag.score?))) {
        if package.scoring.root.is_scored() {
            let score = Some(ScoreRule::Between(score, score));
            label.requirements.push(Requirement { score, ..Requirement::default() });
        } else {
            tag.warn("expects a score, but the problem has none", package);
        }
    }
}

/// What a tag does to the label of a standard folder.
enum Relation {
    AddsNothing,
    Replaces,
    Contradicts,
}

/// A tag may allow more than its folder does, except in `accepted` and in the Kattis versions that have no tags.
fn relation(listed: &[Verdict], folder: &str, scope: LabelScope) -> Relation {
    let by_folder = labels::requirement(folder, LabelScope::Overall).overall;
    let shared = listed.iter().filter(|verdict| by_folder.contains(verdict)).count();
    let is_binding = folder == "accepted" || scope == LabelScope::EveryCase;
    match shared {
        _ if listed.is_empty() => Relation::AddsNothing,
        _ if by_folder.is_empty() => Relation::Replaces,
        _ if is_binding && shared == listed.len() => Relation::AddsNothing,
        1.. if !is_binding => Relation::Replaces,
        _ => Relation::Contradicts,
    }
}

impl Tag {
    fn warn(&self, message: impl Into<String>, package: &mut Package) {
        self.place.with_message(message).warn(Code::ConflictingLabel, package);
    }

    /// A label with one requirement. `None` if the tag has no word that is known.
    fn label(&self, package: &mut Package) -> Option<Expectation> {
        let words = self.text.split(',').map(|word| word.trim_matches(|c: char| !c.is_ascii_alphabetic()));
        let (known, unknown): (Vec<_>, Vec<_>) =
            words.filter(|word| !word.is_empty()).partition(|word| verdicts(word).is_some());
        match unknown.first() {
            Some(word) => self.warn(format!("`{word}` is not a verdict, so it has no effect"), package),
            None if known.is_empty() => self.warn("lists no verdict", package),
            None => {}
        }
        let mut overall: Vec<_> = known.iter().filter_map(|word| verdicts(word)).flatten().copied().collect();
        overall.dedup();
        let requirement = match overall[..] {
            _ if known.is_empty() => return None,
            [Accepted] => labels::requirement("accepted", LabelScope::Overall),
            [TimeLimit] => labels::requirement("time_limit_exceeded", LabelScope::Overall),
            _ => Requirement { overall, ..Requirement::default() },
        };
        Some(Expectation { label: known.join(", ").to_lowercase(), requirements: vec![requirement] })
    }
}

fn verdicts(word: &str) -> Option<&'static [Verdict]> {
    Some(match word.replace(['_', ' '], "-").as_str() {
        "CORRECT" | "ACCEPTED" | "AC" => &[Accepted],
        "WRONG-ANSWER" | "NO-OUTPUT" | "PRESENTATION-ERROR" | "WA" => &[WrongAnswer],
        "TIMELIMIT" | "TIME-LIMIT-EXCEEDED" | "TLE" => &[TimeLimit],
        "RUN-ERROR" | "RUN-TIME-ERROR" | "RTE" => &CRASHES,
        "MEMORY-LIMIT" | "MLE" => &[MemoryLimit],
        "OUTPUT-LIMIT" | "OLE" => &[OutputLimit],
        "COMPILER-ERROR" | "CE" => &[CompileError],
        CHECK_MANUALLY => &[],
        _ => return None,
    })
}
