//! `submissions/submissions.yaml`, in a Kattis package or beside a `problem.toml`.

use super::labels::{self, CRASHES, LabelScope};
use super::paths::{self, MANIFEST_SIZE};
use super::yaml::{self, Keys, Node};
use crate::error::FileError;
use crate::model::Verdict::{Accepted, TimeLimit, WrongAnswer};
use crate::model::{Bound, Code, Package, Requirement, Scope, ScoreRule, Source, Submission, Verdict};
use std::collections::{BTreeMap, BTreeSet};

pub const FILE: &str = "submissions/submissions.yaml";
const RULE_KEYS: [&str; 5] = ["permitted", "required", "score", "message", "use_for_time_limit"];
const KEYS: Keys = Keys {
    used: "permitted required score message use_for_time_limit language entrypoint",
    harmless: "authors model_solution",
};
const MAX_PATTERNS: usize = 10_000;

fn read(package: &Package) -> Result<Node, FileError> {
    let file = yaml::read(&paths::join(&package.paths.root, FILE), &BTreeMap::new())?;
    if file.all_entries()?.len() > MAX_PATTERNS {
        return Err(file.error(format!("has more than {MAX_PATTERNS} patterns")));
    }
    Ok(file)
}

/// The patterns that give verdicts or a score to some submissions. One for all of them says nothing about a folder.
pub fn patterns_with_results(package: &Package) -> Result<Vec<Scope>, FileError> {
    let states_result = |rule: &Node| rule.any(&["permitted", "required", "score"]).is_some();
    let mut patterns = Vec::new();
    for entry in read(package)?.entries()?.filter(|entry| !entry.key.chars().all(|c| "*/".contains(c))) {
        if states_result(entry) || entry.entries()?.any(states_result) {
            patterns.push(glob(entry)?);
        }
    }
    Ok(patterns)
}

/// Applies the file to the submissions.
pub fn apply(submissions: &mut [Submission], package: &mut Package) -> Result<(), FileError> {
    let (file, format) = (read(package)?, package.format);
    let is_verdict_folder = |entry: &Node| labels::is_defined_by(format, &entry.key);
    let mut models = Vec::new();
    // A key that names a verdict folder changes that folder's own rule, which must stay first in the list.
    let (folders, patterns): (Vec<_>, Vec<_>) = file.entries()?.partition(|entry| is_verdict_folder(entry));
    for entry in folders.into_iter().chain(patterns) {
        let (matcher, is_folder) = (glob(entry)?, is_verdict_folder(entry));
        let (own, scoped) = (own_rules(entry, is_folder)?, scoped_rules(entry, package)?);
        let (language, entry_point) = (text(entry, "language")?, text(entry, "entrypoint")?);
        let is_model =
            text(entry, "model_solution").ok().flatten().is_some_and(|text| text.eq_ignore_ascii_case("true"));
        let mut matched = false;
        for Submission { source, expectation } in submissions.iter_mut().filter(|it| matcher.covers(&it.source.name)) {
            language.iter().for_each(|code| set_language(source, code));
            source.entry = entry_point.clone().or(source.entry.take());
            if is_folder && !own.is_empty() {
                expectation.requirements.clear();
            }
            expectation.requirements.extend(own.iter().chain(&scoped).cloned());
            models.extend(is_model.then(|| source.name.clone()));
            matched = true;
        }
        let has_effect = !own.is_empty() || !scoped.is_empty() || language.or(entry_point).is_some();
        if !matched && !labels::FOLDERS.contains(&&*entry.key) && has_effect {
            entry.error(format!("`{}` matches no submission", entry.key)).warn(Code::UnusedPattern, package);
        }
    }
    // Naming a folder adds it to the package, even with no rule. Its submissions may then get any verdict.
    let keys: BTreeSet<_> = file.all_entries()?.iter().map(|entry| entry.key.trim_end_matches('/')).collect();
    for Submission { expectation, .. } in submissions.iter_mut() {
        if expectation.requirements.is_empty() && keys.contains(expectation.label.as_str()) {
            expectation.requirements.push(Requirement::default());
        }
    }
    file.warn_of_unread_keys(&KEYS, package);
    let model = submissions.iter().find(|it| models.contains(&it.source.name) && it.expectation.is_accepted());
    package.programs.reference = package.programs.reference.take().or(model.map(|it| it.source.clone()));
    Ok(())
}

/// Gives a source the language with this code, which may stand for a language together with a library.
pub fn set_language(source: &mut Source, code: &str) {
    let mentions = |library: &str| {
        let path = source.path();
        let files = if path.is_dir() { paths::children(&path).unwrap_or_default() } else { vec![path] };
        files.iter().any(|file| paths::read_text(file, MANIFEST_SIZE).is_ok_and(|text| text.contains(library)))
    };
    // A source that needs the library keeps its code. It is then not checked, unless `judge.toml` adds that language.
    let language = match code {
        "cgmp" if !mentions("<gmp") => "c",
        "cppgmp" if !mentions("<gmp") => "cpp",
        "javaalgs4" if !mentions("algs4") && !mentions("StdIn") && !mentions("StdOut") => "java",
        _ => code,
    };
    source.language = Some(language.to_owned());
    // Any other Python runs on PyPy, which has no NumPy.
    source.language_is_exact = ["python3numpy", "cpython"].contains(&code);
}

fn glob(entry: &Node) -> Result<Scope, FileError> {
    let pattern: String = entry.key.trim_end_matches('/').split_whitespace().collect();
    Scope::try_from(pattern).map_err(|error| entry.error(error.to_string()))
}

fn text(entry: &Node, key: &str) -> Result<Option<String>, FileError> {
    entry.get(key).map(|node| node.text().map(str::to_owned)).transpose()
}

/// The rules for all the cases. Those for a verdict folder inherit the keys that they do not set.
fn own_rules(entry: &Node, is_verdict_folder: bool) -> Result<Vec<Requirement>, FileError> {
    match entry.any(&RULE_KEYS) {
        None => Ok(Vec::new()),
        Some(_) if is_verdict_folder => rules(entry, labels::requirement(&entry.key, LabelScope::EveryCase)),
        Some(_) => rules(entry, Requirement::default()),
    }
}

/// The rules under keys that name cases or groups.
fn scoped_rules(entry: &Node, package: &mut Package) -> Result<Vec<Requirement>, FileError> {
    let mut all = Vec::new();
    for inner in entry.entries()?.filter(|inner| inner.is_map() && &*inner.key != "authors").take(MAX_PATTERNS) {
        for rule in rules(inner, Requirement { scope: Some(glob(inner)?), ..Requirement::default() })? {
            let rule = labels::for_subtask(&inner.key, rule.clone(), package).unwrap_or(rule);
            if package.cases.iter().any(|case| rule.covers(&case.name)) {
                all.push(rule);
            } else {
                inner.error(format!("`{}` matches no case", inner.key)).warn(Code::UnusedPattern, package);
            }
        }
    }
    Ok(all)
}

/// `base` with the keys that `node` sets, and a second rule if it requires two different verdicts.
fn rules(node: &Node, mut base: Requirement) -> Result<Vec<Requirement>, FileError> {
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
    let mut second = None;
    let may_time_out = base.permitted.is_empty() || base.permitted.contains(&TimeLimit);
    let must_time_out = base.required == [TimeLimit] || base.permitted == [TimeLimit];
    match forced {
        Some(Bound::Lower) if must_time_out => return Err(contradiction(usage.unwrap_or(node), "forbids")),
        Some(Bound::Upper) if !may_time_out => return Err(contradiction(usage.unwrap_or(node), "requires")),
        Some(Bound::Lower) if base.permitted.is_empty() => {
            base.permitted = [&[Accepted, WrongAnswer][..], &CRASHES].concat()
        }
        Some(Bound::Lower) => base.permitted.retain(|verdict| *verdict != TimeLimit),
        Some(Bound::Upper) => {
            let required = std::mem::replace(&mut base.required, vec![TimeLimit]);
            if !required.is_empty() && !required.contains(&TimeLimit) {
                second = Some(Requirement { scope: base.scope.clone(), required, ..Requirement::default() });
            }
        }
        None => {}
    }
    let never_slow = !base.permitted.is_empty() && !base.permitted.contains(&TimeLimit);
    base.bound = if base.required == [TimeLimit] { Some(Bound::Upper) } else { never_slow.then_some(Bound::Lower) }
        .filter(|_| used);
    Ok([base].into_iter().chain(second).collect())
}

fn contradiction(usage: &Node, verb: &str) -> FileError {
    let message = format!("this `use_for_time_limit` {verb} a timeout, which contradicts `permitted` or `required`");
    usage.error(message).with_help("remove it, or change those")
}

fn verdicts(node: &Node) -> Result<Vec<Verdict>, FileError> {
    let names: [(&str, &[Verdict]); 4] =
        [("AC", &[Accepted]), ("WA", &[WrongAnswer]), ("TLE", &[TimeLimit]), ("RTE", &CRASHES)];
    let lists = node.words()?.iter().map(|word| node.choose(word, &names)).collect::<Result<Vec<_>, _>>()?;
    Some(lists.concat())
        .filter(|all| !all.is_empty())
        .ok_or_else(|| node.error(format!("`{}` lists no verdict", node.key)))
}
