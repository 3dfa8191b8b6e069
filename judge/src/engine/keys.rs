//! The parts of a cache key that stand for a case, and for how a problem is judged.

use crate::error::{Error, IoContext};
use crate::exec::cache::{Digest, Key};
use crate::judging::case::{CaseJudge, Content, Normalize};
use crate::model::{CaseSettings, TestCase};

/// Covers all of a case that could change a verdict, and not its name.
pub fn case_digest(case: &TestCase) -> Result<Digest, Error> {
    let TestCase { name, input, answer, answered_by, is_sample: _, settings } = case;
    let CaseSettings { comparison, args, files, checker_args, validator_args: _ } = &**settings;
    let answered_by = answered_by.as_ref().map(|source| &source.name);
    let mut key = Key::new("case").value(&(comparison, args, checker_args, answered_by));
    for data in [input].into_iter().chain(answer) {
        key = key.content(Content::open(data, Normalize::Nothing)?.0).context(|| format!("read case {name}"))?;
    }
    for folder in files {
        key = key.tree(folder).context(|| format!("read {}", folder.display()))?;
    }
    Ok(key.digest())
}

/// Covers all of a problem that could change a verdict, except its cases and the limits of submissions.
pub fn judging_key(purpose: &str, judge: &CaseJudge<'_>) -> Key {
    let problem = judge.problem;
    let checkers: Vec<_> = judge.checkers.all().map(|it| (it.program.digest, it.protocol, it.role)).collect();
    Key::new(purpose).value(&(checkers, problem.kind.max_passes(), &problem.io, &problem.conventions, judge.raw))
}
