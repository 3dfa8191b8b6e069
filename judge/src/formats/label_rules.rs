//! `submissions/submissions.yaml`, in a Kattis package or beside a `problem.toml`.

use super::labels::{self, CRASHES, LabelScope};
use super::paths;
use super::yaml::{self, Keys, Node};
use crate::error::FileError;
use crate::model::Verdict::{Accepted, TimeLimit, WrongAnswer};
use crate::model::{Bound, Code, Package, Requirement, Scope, ScoreRule, Submission, Verdict};
use std::collections::BTreeMap;

pub const FILE: &str = "submissions/submissions.yaml";
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const KEYS: Keys = Keys {
    used: "permitted required score message use_for_time_limit language entrypoint",
    harmless: "authors model_solution",
};
const MAX_PATTERNS: usize = 10_000;

/// Applies the file to the submissions.
pub fn apply(submissions: &mut [Submission], package: &mut Package) -> Result<(), FileError> {
    let path = paths::join(&package.paths.root, FILE);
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
        let (rule, [language, entry_point]) =
            (own_rule(entry)?, ["language", "entrypoint"].map(|key| text(entry, key)));
        let (language, entry_point, mut matched) = (language?, entry_point?, false);
        let is_model =
            text(entry, "model_solution").ok().flatten().is_some_and(|text| text.eq_ignore_ascii_case("true"));
        for Submission { source, expectation } in submissions.iter_mut().filter(|it| matcher.covers(&it.source.name)) {
            source.language = language.clone().or(source.language.take());
            source.entry = entry_point.clone().or(source.entry.take());
            if rule.is_some() && is_verdict_folder(&entry.key) {
                expectation.requirements.clear();
            }
            expectation.requirements.extend(rule.iter().chain(&scoped).cloned());
            models.extend(is_model.then(|| source.name.clone()));
            matched = true;
        }
        let has_effect = rule.is_some() || !scoped.is_empty() || language.or(entry_point).is_some();
        if !matched && !is_verdict_folder(&entry.key) && has_effect {
            entry.error(format!("`{}` matches no submission", entry.key)).warn(Code::UnusedPattern, package);
        }
    }
    file.warn_of_unread_keys(&KEYS, package);
    let model = submissions.iter().find(|it| models.contains(&it.source.name) && it.expectation.is_accepted());
    package.programs.reference = package.programs.reference.take().or(model.map(|it| it.source.clone()));
    Ok(())
}

fn is_verdict_folder(name: &str) -> bool {
    labels::standard_folder(name) == Some(name)
}

fn glob(entry: &Node) -> Result<Scope, FileError> {
    let pattern: String = entry.key.trim_end_matches('/').split_whitespace().collect();
    Scope::try_from(pattern).map_err(|error| entry.error(error.to_string()))
}

fn text(entry: &Node, key: &str) -> Result<Option<String>, FileError> {
    entry.get(key).map(|node| node.text().map(str::to_owned)).transpose()
}

/// The rule for all the cases, if the entry has one.
fn own_rule(entry: &Node) -> Result<Option<Requirement>, FileError> {
    let base = match is_verdict_folder(&entry.key) {
        true => labels::requirement(&entry.key, LabelScope::EveryCase),
        false => Requirement::default(),
    };
    entry.any(&RULE_KEYS).map(|_| rule(entry, base)).transpose()
}

/// The rules under keys that name cases or groups.
fn scoped_rules(entry: &Node, package: &mut Package) -> Result<Vec<Requirement>, FileError> {
    let mut rules = Vec::new();
    for inner in entry.entries()?.filter(|inner| inner.is_map() && &*inner.key != "authors").take(MAX_PATTERNS) {
        let rule = rule(inner, Requirement { scope: Some(glob(inner)?), ..Requirement::default() })?;
        let rule = labels::for_subtask(&inner.key, rule.clone(), package).unwrap_or(rule);
        if package.cases.iter().any(|case| rule.covers(&case.name)) {
            rules.push(rule);
        } else {
            inner.error(format!("`{}` matches no case", inner.key)).warn(Code::UnusedPattern, package);
        }
    }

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
