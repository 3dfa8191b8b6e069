//! `[submissions]` in `problem.toml`: the score that a submission must get, and its result in each group.

use crate::error::FileError;
use crate::formats::labels::{self, CRASHES};
use crate::formats::subtasks::parse_points;
use crate::formats::toml_file::Entry;
use crate::model::Verdict::{Accepted, MemoryLimit, OutputLimit, TimeLimit, WrongAnswer};
use crate::model::{Bound, Package, Requirement, Scope, ScoreRule, Submission, Verdict};

const VERDICTS: [(&str, &[Verdict]); 6] = [
    ("AC", &[Accepted]),
    ("WA", &[WrongAnswer]),
    ("TLE", &[TimeLimit]),
    ("RTE", &CRASHES),
    ("MLE", &[MemoryLimit]),
    ("OLE", &[OutputLimit]),
];

/// `groups` has all the declared names, also those of groups whose cases are not generated yet.
pub fn apply(
    table: &Entry,
    groups: &[&str],
    submissions: &mut [Submission],
    package: &Package,
) -> Result<(), FileError> {
    for entry in table.table()? {
        let mut rules = Vec::new();
        for key in entry.table()? {
            match key.key {
                "score" => rules.push(score(&key)?),
                "groups" => {
                    for group in key.table()? {
                        if !groups.contains(&group.key) {
                            return Err(group
                                .error(format!("there is no group `{}`", group.key))
                                .suggest(group.key, groups));
                        }
                        let rule = if group.is_number() { score(&group)? } else { verdicts(&group)? };
                        rules.extend(labels::for_subtask(group.key, rule, package));
                    }
                }
                _ => return Err(key.unknown(&["score", "groups"])),
            }
        }
        let pattern = entry.key.strip_prefix("submissions/").unwrap_or(entry.key).to_owned();
        let scope = Scope::try_from(pattern).map_err(|error| entry.error(error.to_string()))?;
        if !submissions.iter().any(|it| scope.covers(&it.source.name)) {
            let names: Vec<_> = submissions.iter().map(|it| it.source.name.as_str()).collect();
            return Err(entry.error(format!("`{}` matches no submission", entry.key)).suggest(entry.key, &names));
        }
        for submission in submissions.iter_mut().filter(|it| scope.covers(&it.source.name)) {
            submission.expectation.requirements.extend(rules.iter().cloned());
        }
    }
    Ok(())
}

/// A number, or the lowest and the highest.
fn score(entry: &Entry) -> Result<Requirement, FileError> {
    let numbers = entry.list().iter().map(|it| it.parsed(parse_points)).collect::<Result<Vec<_>, _>>()?;
    let score = match numbers[..] {
        [exactly] => ScoreRule::Between(exactly, exactly),
        [min, max] if min <= max => ScoreRule::Between(min, max),
        _ => return Err(entry.error(format!("`{}` must be a number, or two in increasing order", entry.key))),
    };
    Ok(Requirement { score: Some(score), ..Requirement::default() })
}

/// Each case passes or gets one of these, and some case gets one.
fn verdicts(entry: &Entry) -> Result<Requirement, FileError> {
    let required = entry.list().iter().map(|it| it.choice(&VERDICTS)).collect::<Result<Vec<_>, _>>()?.concat();
    let (permitted, bound) = match required[..] {
        [] => return Err(entry.error(format!("`{}` lists no verdict", entry.key))),
        [Accepted] => (vec![Accepted], Some(Bound::Lower)),
        [TimeLimit] => (vec![Accepted, TimeLimit], Some(Bound::Upper)),
        _ => ([Accepted].into_iter().chain(required.iter().copied().filter(|it| *it != Accepted)).collect(), None),
    };
    let required = if required.contains(&Accepted) { Vec::new() } else { required };
    Ok(Requirement { permitted, required, bound, ..Requirement::default() })
}
