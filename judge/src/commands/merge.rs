//! `judge report`: reads one whole saved report, or merges one full set of shards.

use super::shard::{Share, work_of};
use super::{run, verify};
use crate::error::Error;
use crate::model::{NotCheckedKind, Report, SCHEMA, Shard, Workflow};
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

struct Saved<'a> {
    path: &'a Path,
    shard: Shard,
    report: Report,
}

pub fn merge(paths: &[PathBuf]) -> Result<Report, Error> {
    let mut shards = Vec::new();
    for path in paths {
        let mut report = read(path).map_err(|why| Error::Usage(format!("{}: {why}", path.display())))?;
        match report.shard.take() {
            Some(shard) => shards.push(Saved { path, shard, report }),
            None if paths.len() == 1 => return Ok(report),
            None => {
                let why = "is a whole report, not a shard; give it alone, or give only the files of --shard";
                return Err(Error::Usage(format!("{} {why}", path.display())));
            }
        }
    }
    shards.sort_by_key(|saved| saved.shard.index);
    check(&shards).map_err(Error::Usage)?;
    let merged = match shards[0].report.command {
        Workflow::Run => run::merge(works(&shards)?),
        Workflow::Verify => verify::merge(works(&shards)?),
        _ => Err("their command is not one that can be split".into()),
    };
    let mut merged = merged.map_err(|why| Error::Usage(format!("the shards cannot be merged: {why}")))?;
    for Saved { report, .. } in shards {
        merged.wall_ms = merged.wall_ms.max(report.wall_ms);
        merged.strict |= report.strict;
        for note in report.notes {
            if !merged.notes.contains(&note) {
                merged.notes.push(note);
            }
        }
    }
    Ok(merged)
}

fn read(path: &Path) -> Result<Report, String> {
    /// Read first, because the rest of a newer report may not parse.
    #[derive(Deserialize)]
    struct Header {
        schema: u32,
        runs: Option<IgnoredAny>,
        findings: Option<IgnoredAny>,
    }
    let bytes = std::fs::read(path).map_err(|error| format!("cannot be read: {error}"))?;
    let invalid = |why: &dyn std::fmt::Display| format!("is not a complete report from --json: {why}");
    let text = crate::text::decode(path, &bytes).map_err(|error| invalid(&error))?;
    if !text.trim_start().starts_with('{') {
        return Err(invalid(&"it is not a JSON object"));
    }
    match serde_json::from_str(&text).map_err(|error| invalid(&error))? {
        Header { schema, .. } if schema > SCHEMA => {
            Err(format!("has schema {schema}, and this judge reads only up to {SCHEMA}; install a newer judge"))
        }
        Header { schema: 1.., runs: Some(_), findings: Some(_) } => {
            serde_json::from_str(&text).map(migrate).map_err(|error| invalid(&error))
        }
        _ => Err(invalid(&"it needs a `schema` from 1, `runs` and `findings`")),
    }
}

/// `shards` are in order.
fn check(shards: &[Saved]) -> Result<(), String> {
    let first = shards.first().ok_or("no report was given")?;
    let count = first.shard.count;
    for Saved { path, shard, report } in shards {
        if !(Share { index: shard.index, count: shard.count }).is_valid() {
            return Err(format!("{}: there is no shard {} of {}", path.display(), shard.index, shard.count));
        }
        let (own, others) = (&shard.fingerprints, &first.shard.fingerprints);
        let differing = match own.iter().zip(others).find(|(own, other)| own.digest != other.digest) {
            _ if report.command != first.report.command => "the command",
            _ if shard.count != count => "the number of shards",
            Some((_, fingerprint)) => &fingerprint.of,
            None if own.len() != others.len() => "the choice of problems",
            None => continue,
        };
        let (a, b) = (first.path.display(), path.display());
        return Err(format!(
            "{a} and {b} do not match: they differ in {differing}\nrun every shard with the same command and files"
        ));
    }
    if let Some([a, b]) = shards.array_windows().find(|[a, b]| a.shard.index == b.shard.index) {
        let (index, a, b) = (a.shard.index, a.path.display(), b.path.display());
        return Err(format!("shard {index} of {count} is repeated, in {a} and {b}; give each shard once"));
    }
    let is_missing = |index: &usize| shards.binary_search_by_key(index, |saved| saved.shard.index).is_err();
    let missing: Vec<_> = (1..=count).filter(is_missing).map(|index| index.to_string()).collect();
    match &missing[..] {
        [] => Ok(()),
        [index] => {
            Err(format!("shard {index} of {count} is missing; run --shard {index}/{count}, and give its file too"))
        }
        _ => Err(format!("shards {} of {count} are missing; give the files of all {count}", missing.join(", "))),
    }
}

fn works<T: Serialize + DeserializeOwned>(shards: &[Saved]) -> Result<Vec<T>, Error> {
    let work = |Saved { path, shard, .. }: &Saved| {
        work_of(shard).map_err(|why| {
            let help = "merge shards with the version of judge that made them";
            Error::Usage(format!("{}: the shard is damaged, or of another version ({why}); {help}", path.display()))
        })
    };
    shards.iter().map(work).collect()
}

/// Release `4fb0c57` saved no `kind`, and recognized these entries by their text.
fn migrate(mut report: Report) -> Report {
    for entry in report.not_checked.iter_mut().filter(|entry| entry.kind.is_none()) {
        entry.kind = match entry.what.as_str() {
            "the problem" => Some(NotCheckedKind::Problem),
            "the mutants that the checker or interactor fails on" => Some(NotCheckedKind::Mutants),
            _ => None,
        };
    }
    report
}
