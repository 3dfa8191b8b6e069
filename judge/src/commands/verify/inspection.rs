//! Reads one case's files, and has the validators check them.

use crate::engine::{LoggedBound, ProblemContext, Rejection, ValidationMode};
use crate::error::{Error, IoContext};
use crate::exec::cache::Digest;
use crate::inputs::Closest;
use crate::judging::case::{Content, Normalize};
use crate::model::{Data, Problem, TestCase};
use crate::text::TextIssues;
use serde::{Deserialize, Serialize};
use std::collections::BTreeSet;
use std::io::{self, BufRead, BufReader, Read};
use std::os::unix::fs::MetadataExt;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Inspection {
    pub input: FileSummary,
    /// `None` for a computed answer too.
    pub answer: Option<FileSummary>,
    /// The input's device and inode, which links to one file share.
    pub input_id: Option<(u64, u64)>,
    /// Of the input as clean text.
    pub rejections: Vec<Rejection>,
    /// By the answer validators, if the input is valid.
    pub answer_rejections: Vec<Rejection>,
    /// A validator that rejects the input only because of how it was saved.
    pub strict_validator: Option<usize>,
    /// For the bounds of the spec. Only used before the observations are saved.
    #[serde(skip)]
    pub closest: Closest,
    /// The bounds of the validator programs, if there is no spec.
    pub logged: Vec<LoggedBound>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FileSummary {
    /// Of the clean text.
    pub digest: Digest,
    pub issues: TextIssues,
    /// The first line that ends in a space or a tab.
    pub trailing_space: Option<u64>,
}

/// The index and the inspection of each case that can be read and that no validator rejects.
pub fn valid_cases(inspections: &[Result<Inspection, String>]) -> impl Iterator<Item = (usize, &Inspection)> {
    let readable =
        inspections.iter().enumerate().filter_map(|(index, inspection)| Some((index, inspection.as_ref().ok()?)));
    readable.filter(|(_, inspection)| inspection.rejections.is_empty())
}

impl Inspection {
    /// The inner error is a file that cannot be read.
    pub fn of(context: &ProblemContext<'_>, case: &TestCase) -> Result<Result<Self, String>, Error> {
        let answer = case.answer.as_ref().filter(|_| case.answered_by.is_none());
        let summarize = |data| FileSummary::of(context.problem, data);
        let files = summarize(&case.input).and_then(|input| Ok((input, answer.map(summarize).transpose()?)));
        let ((input, mut clean), mut answer) = match files {
            Ok(files) => files,
            Err(error) => return Ok(Err(error.to_string())),
        };
        let (rejections, closest) = context.validate_with_all(&mut clean, input.digest, &case.settings)?;
        let wants_log =
            rejections.is_empty() && context.problem.programs.spec.is_none() && context.problem.has_all_cases();
        let logged =
            if wants_log { context.logged_bounds(&mut clean, input.digest, &case.settings)? } else { Vec::new() };
        let mut strict_validator = None;
        if !input.issues.is_clean() && rejections.is_empty() {
            strict_validator = validate_as_saved(context, case)?.filter(Rejection::is_invalid).map(|it| it.validator);
        }
        let input_id = case.input.path().and_then(|path| path.metadata().ok()).map(|file| (file.dev(), file.ino()));
        let answer_rejections = match answer.as_mut().filter(|_| rejections.is_empty()) {
            Some((_, clean)) => context.validate_answer(case, clean)?,
            None => Vec::new(),
        };
        let answer = answer.map(|(summary, _)| summary);
        Ok(Ok(Self { input, answer, input_id, rejections, answer_rejections, strict_validator, closest, logged }))
    }

    fn is_invalid_for(&self, validator: usize) -> bool {
        self.rejections.iter().any(|rejection| rejection.validator == validator && rejection.is_invalid())
    }
}

/// Then the validator is more likely at fault than the inputs.
fn rejects_every_input(problem: &Problem, inspections: &[Result<Inspection, String>], validator: usize) -> bool {
    let all_rejected = inspections.iter().all(|it| it.as_ref().is_ok_and(|it| it.is_invalid_for(validator)));
    all_rejected && inspections.len() > 1 && problem.has_all_cases()
}

/// The cases with an invalid input or an unreadable file.
pub fn unusable_cases(problem: &Problem, inspections: &[Result<Inspection, String>]) -> BTreeSet<usize> {
    let validators = 0..problem.programs.input_validators().count();
    let trusted: Vec<_> = validators
        .filter(|&validator| {
            validator == problem.programs.validators.len() || !rejects_every_input(problem, inspections, validator)
        })
        .collect();
    let is_invalid = |inspection: &Inspection| trusted.iter().any(|&validator| inspection.is_invalid_for(validator));
    (0..inspections.len()).filter(|&case| inspections[case].as_ref().map_or(true, is_invalid)).collect()
}

pub fn validate_as_saved(context: &ProblemContext<'_>, case: &TestCase) -> Result<Option<Rejection>, Error> {
    let mut input = Content::open(&case.input, Normalize::as_saved(context.problem))?.0;
    context.validate(&mut input, &case.settings, ValidationMode::Stored)
}

impl FileSummary {
    /// Also returns the file as clean text.
    fn of(problem: &Problem, data: &Data) -> Result<(Self, Content), Error> {
        let (mut clean, mut issues) = Content::open(data, Normalize::All)?;
        issues.crlf &= !problem.conventions.crlf_is_normal;
        let trailing_space = clean.start().and_then(trailing_space).context(|| "read a case".into())?;
        Ok((Self { digest: clean.digest()?, issues, trailing_space }, clean))
    }
}

/// `None` for a binary file.
fn trailing_space(text: impl Read) -> io::Result<Option<u64>> {
    let mut text = BufReader::with_capacity(64 * 1024, text);
    let (mut line, mut last, mut found) = (1, b'\n', None);
    loop {
        let chunk = text.fill_buf()?;
        let Some(&end) = chunk.last() else { return Ok(found) };
        for at in memchr::memchr2_iter(b'\n', 0, chunk) {
            if chunk[at] == 0 {
                return Ok(None);
            }
            let before = at.checked_sub(1).map_or(last, |before| chunk[before]);
            found = found.or(matches!(before, b' ' | b'\t').then_some(line));
            line += 1;
        }
        let length = chunk.len();
        text.consume(length);
        last = end;
    }
}

#[cfg(test)]
mod tests {
    use super::trailing_space;

    #[test]
    fn a_trailing_space_is_found_on_its_line_across_chunks() {
        let line = |text: &str| trailing_space(text.as_bytes()).unwrap();
        assert_eq!(line("1 2\n\n3\n"), None);
        assert_eq!(line("1\n2\t\n3 \n"), Some(2));
        assert_eq!(line(&format!("1\n{} \n", "a".repeat(64 * 1024 - 3))), Some(2));
        assert_eq!(line("1 \n\0"), None);
    }
}
