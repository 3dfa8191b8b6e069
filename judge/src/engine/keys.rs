//! The parts of a cache key that stand for a case, and for how a problem is judged.

use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Key, Stamp};
use crate::exec::process::visible_entries;
use crate::judging::case::{CaseJudge, Content, Normalize};
use crate::model::{CaseSettings, TestCase};
use std::path::PathBuf;

/// A case's content at one moment.
#[derive(Clone, Copy)]
pub struct CaseKey {
    /// Covers all of the case that could change a verdict, and not its name.
    pub digest: Digest,
    stamp: Stamp,
}

impl CaseKey {
    pub fn of(case: &TestCase) -> Result<Self, Error> {
        let stamp = stamp(case);
        let TestCase { name, input, answer, answered_by, is_sample: _, is_dialogue: _, copy_of: _, settings } = case;
        let CaseSettings {
            comparison,
            args,
            files,
            checker_args,
            validator_args: _,
            validator_variables: _,
            answer_validator_args: _,
            groups: _,
        } = &**settings;
        let answered_by = answered_by.as_ref().map(|source| &source.name);
        let mut key = Key::new("case").value(&(comparison, args, checker_args, answered_by));
        for data in [input].into_iter().chain(answer) {
            key = key.content(Content::open(data, Normalize::Nothing)?.0).context(|| format!("read case {name}"))?;
        }
        Ok(Self { digest: with_files(key, files)?.digest(), stamp })
    }

    /// Whether every run so far has seen the content that the digest stands for.
    pub fn is_current(&self, case: &TestCase) -> bool {
        stamp(case) == self.stamp
    }
}

fn stamp(case: &TestCase) -> Stamp {
    Stamp::of(case.files().chain(&entries(&case.settings.files)))
}

/// What is copied from a case's folders of files.
pub fn entries(folders: &[PathBuf]) -> Vec<PathBuf> {
    folders.iter().flat_map(|folder| visible_entries(folder)).collect()
}

pub fn with_files(mut key: Key, folders: &[PathBuf]) -> Result<Key, Error> {
    for folder in folders {
        for path in visible_entries(folder) {
            key = key.value(&path.strip_prefix(folder));
            if path.is_file() {
                key = key.tree(&path).context(|| format!("read {}", path.display()))?;
            }
        }
    }
    Ok(key)
}

/// Covers all of a problem that could change a verdict, except its cases and the limits of submissions.
pub fn judging_key(purpose: &str, judge: &CaseJudge<'_>) -> Key {
    let problem = judge.problem;
    let checkers: Vec<_> = judge
        .checkers
        .all()
        .map(|it| (it.program.digest, it.protocol, it.role, it.assertion_rejects, &it.required_texts))
        .collect();
    Key::new(purpose).value(&(checkers, problem.kind.max_passes(), &problem.io, &problem.conventions, judge.raw))
}
