//! `submissions/submissions.yaml`.

use super::manifest::{Manifest, Version};
use super::yaml::{self, Node};
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::labels::{self, CRASHES, LabelScope};
use crate::formats::{paths, submissions};
use crate::model::Verdict::{Accepted, TimeLimit, WrongAnswer};
use crate::model::{Bound, Code, Package, Requirement, Scope, ScoreRule, Submission, Verdict};

use std::collections::BTreeMap;

const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const PROGRAM_KEYS: [&str; 4] = ["language", "entrypoint", "authors", "model_solution"];
const MAX_PATTERNS: usize = 10_000;

pub fn read(manifest: &Manifest, guard: &PathGuard, package: &mut Package) -> Result<(), FileError> {
    let scope = if manifest.version == Version::Legacy { LabelScope::Overall } else { LabelScope::EveryCase };
    let mut submissions = submissions::read(package, scope, Some(guard))?;
    let path = paths::join(&package.paths.root, "submissions/submissions.yaml");
    guard.check(&path)?;
    let file = yaml::read(&path, &BTreeMap::new())?;
    if file.entries()?.count() > MAX_PATTERNS {
        return Err(file.error(format!("has more than {MAX_PATTERNS} patterns")));
    }
    let mut models = Vec::new();
    // A key that names a verdict folder changes that folder's own rule, which must stay first in the list.
    let (folders, patterns): (Vec<_>, Vec<_>) = file.entries()?.partition(|entry| is_verdict_folder(&entry.key));
    for entry in folders.into_iter().chain(patterns) {
        let matcher = glob(entry)?;
        let scoped = scoped_rules(entry, package)?;
        let mut matched = false;
        for submission in submissions.iter_mut().filter(|submission| matcher.covers(&submission.source.name)) {
            apply(entry, submission)?;
            submission.expectation.requirements.extend(scoped.iter().cloned());
            if entry
                .get("model_solution")
                .is_some_and(|node| node.text().is_ok_and(|text| text.eq_ignore_ascii_case("true")))
            {
                models.push(submission.source.name.clone());
            }
            matched = true;
        }
        if !matched && !is_verdict_folder(&entry.key) && (entry.any(&RULE_KEYS).is_some() || !scoped.is_empty()) {
            entry.error(format!("`{}` matches no submission", entry.key)).warn(Code::UnusedPattern, package);
        }
    }
    for submission in &mut submissions {
        submission.source.constants = manifest.constants.clone();
    }
    let model = submissions.iter().find(|it| models.contains(&it.source.name) && it.expectation.is_accepted());
    package.programs.reference = model.map(|submission| submission.source.clone());
    submissions::add(package, submissions);
    Ok(())
}

fn is_verdict_folder(name: &str) -> bool {
    labels::standard_folder(name) == Some(name)
}

fn glob(entry: &Node) -> Result<Scope, FileError> {
    let pattern: String = entry.key.trim_end_matches('/').split_whitespace().collect();
    Scope::try_from(pattern).map_err(|error| entry.error(error.to_string()))
}

fn apply(entry: &Node, submission: &mut Submission) -> Result<(), FileError> {
    let text = |key| entry.get(key).map(|node| node.text().map(str::to_owned)).transpose();
    let source = &mut submission.source;
    source.language = text("language")?.or(source.language.take());
    source.entry = text("entrypoint")?.or(source.entry.take());
    if entry.any(&RULE_KEYS).is_none() {
        return Ok(());
    }
    let requirements = &mut submission.expectation.requirements;
    if is_verdict_folder(&entry.key) {
        *requirements = vec![rule(entry, labels::requirement(&entry.key, LabelScope::EveryCase))?];
    } else {
        requirements.push(rule(entry, Requirement::default())?);
    }
    Ok(())
}

/// The rules under keys that name cases or groups.
fn scoped_rules(entry: &Node, package: &mut Package) -> Result<Vec<Requirement>, FileError> {
    let mut known = [&RULE_KEYS[..], &PROGRAM_KEYS].concat();
    let mut rules = Vec::new();
    for inner in
        entry.entries()?.filter(|inner| inner.is_map() && !PROGRAM_KEYS.contains(&&*inner.key)).take(MAX_PATTERNS)
    {
        inner.warn_of_unknown_keys(&RULE_KEYS, package)?;
        known.push(&inner.key);
        let rule = rule(inner, Requirement { scope: Some(glob(inner)?), ..Requirement::default() })?;
        if package.cases.iter().any(|case| rule.covers(&case.name)) {
            rules.push(rule);
        } else {
            inner.error(format!("`{}` matches no case", inner.key)).warn(Code::UnusedPattern, package);
        }
    }
    entry.warn_of_unknown_keys(&known, package)?;
    Ok(rules)
}

/// `base`, with the keys that `node` sets.
fn rule(node: &Node, mut base: Requirement) -> Result<Requirement, FileError> {
    base.permitted = node.get("permitted").map_or(Ok(base.permitted), verdicts)?;
    base.required = node.get("required").map_or(Ok(base.required), verdicts)?;
    if let Some(score) = node.get("score") {
        base.score = Some(match score.words()?.iter().map(|word| yaml::number(word)).collect::<Vec<_>>()[..] {
            [Ok(exactly)] => ScoreRule::Between(exactly, exactly),
            [Ok(min), Ok(max)] if min <= max => ScoreRule::Between(min, max),
            _ => return Err(score.error("`score` must be a number, or two in increasing order")),
        });
    }
    base.message = node.get("message").map(Node::text).transpose()?.filter(|text| !text.is_empty()).map(str::to_owned);
    let usage = node.get("use_for_time_limit");
    let word = usage.map(Node::text).transpose()?.unwrap_or("true").to_lowercase();
    let words = [
        ("true", (true, None)),
        ("false", (false, None)),
        ("lower", (true, Some(Bound::Lower))),
        ("upper", (true, Some(Bound::Upper))),
    ];
    let (used, forced) = usage.unwrap_or(node).choose(&word, &words)?;
    match forced {
        Some(Bound::Lower) if base.permitted.is_empty() => {
            base.permitted = [&[Accepted, WrongAnswer][..], &CRASHES].concat()
        }
        Some(Bound::Lower) => base.permitted.retain(|verdict| *verdict != TimeLimit),
        Some(Bound::Upper) => base.required = vec![TimeLimit],
        None => {}
    }
    let never_slow = !base.permitted.is_empty() && !base.permitted.contains(&TimeLimit);
    base.bound = if base.required == [TimeLimit] { Some(Bound::Upper) } else { never_slow.then_some(Bound::Lower) }
        .filter(|_| used);
    Ok(base)
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>, FileError> {
    let names: [(&str, &[Verdict]); 4] =
        [("AC", &[Accepted]), ("WA", &[WrongAnswer]), ("TLE", &[TimeLimit]), ("RTE", &CRASHES)];
    let lists = node.words()?.iter().map(|word| node.choose(word, &names)).collect::<Result<Vec<_>, _>>()?;
    Some(lists.concat())
        .filter(|all| !all.is_empty())
        .ok_or_else(|| node.error(format!("`{}` lists no verdict", node.key)))
}
