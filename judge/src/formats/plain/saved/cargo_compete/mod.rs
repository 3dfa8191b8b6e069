//! The test suites of cargo-compete: `testcases/NAME.yml`.

mod checker;
mod extend;

use super::suite::{SavedCase, Suite};
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::settings::parse_tolerance;
use crate::formats::source_text;
use crate::formats::yaml::{self, Node};
use crate::model::{CompareMode, Comparison, Protocol, Remedy, Settings, parse_duration};
use std::collections::BTreeMap;
use std::path::Path;
use std::time::Duration;

/// Other judges keep their settings in such a folder too.
pub fn is_suite(path: &Path) -> bool {
    let text = source_text::start_of(path);
    ["Batch", "Interactive"].iter().any(|kind| text.contains(kind))
}

/// A case, with the `timelimit` and the `match` that apply to it.
struct Entry<'a> {
    case: SavedCase,
    time_limit: Option<&'a Node>,
    rule: Option<&'a Node>,
}

pub fn read(path: &Path, guard: &PathGuard) -> Result<Suite, FileError> {
    let file = yaml::read(path, &BTreeMap::new())?;
    let mut entries = Vec::new();
    for (node, number) in file.get("cases").map_or(&[][..], Node::items).iter().zip(1..) {
        entries.push(Entry::new(inline_case(node, number)?, node, &file));
    }
    for node in file.get("extend").map_or(&[][..], Node::items) {
        let cases = extend::cases(node, path, guard).unwrap_or_else(|error| vec![SavedCase::missing("extend", error)]);
        entries.extend(cases.into_iter().map(|case| Entry::new(case, node, &file)));
    }
    let kinds = [("Batch", false), ("Interactive", true)];
    let is_interactive = file.get("type").map(|kind| kind.choice(&kinds)).transpose()?;
    let settings = Settings {
        interactive: is_interactive.filter(|is_interactive| *is_interactive),
        time_limit: shared_time_limit(&mut entries, &file)?,
        ..shared_checking(&mut entries, &file, path)?
    };
    let comparison = file.get("match").filter(|rule| rule.get("Checker").is_none()).map(comparison).transpose()?;
    let cases = entries.into_iter().map(|entry| entry.case).collect();
    Ok(Suite { cases, settings, comparison, is_moved: false })
}

impl<'a> Entry<'a> {
    fn new(case: SavedCase, own: &'a Node, file: &'a Node) -> Self {
        let inherited = |key| own.get(key).or(file.get(key));
        Self { case, time_limit: inherited("timelimit"), rule: inherited("match") }
    }
}

fn inline_case(node: &Node, number: usize) -> Result<SavedCase, FileError> {
    let text = |key| node.get(key).map(Node::text).transpose();
    let name = text("name")?.filter(|name| !name.is_empty()).map_or(number.to_string(), str::to_owned);
    let input = text("in")?.ok_or_else(|| node.error("this case has no `in`"))?;
    Ok(SavedCase::of_text(name, input, text("out")?))
}

/// A run has one time limit, so a case that asks for another is refused.
fn shared_time_limit(entries: &mut [Entry<'_>], file: &Node) -> Result<Option<Duration>, FileError> {
    // As in `2s 500ms`.
    let duration = |text: &str| text.split_whitespace().map(parse_duration).sum::<Result<Duration, _>>();
    let read = |node: Option<&Node>| node.map(|node| node.parsed(duration)).transpose();
    let limits = entries.iter().map(|entry| read(entry.time_limit)).collect::<Result<Vec<_>, _>>()?;
    let shared = match &limits[..] {
        [first, others @ ..] if others.iter().all(|other| other == first) => *first,
        _ => read(file.get("timelimit"))?,
    };
    for (entry, _) in entries.iter_mut().zip(limits).filter(|(_, own)| *own != shared) {
        let error =
            entry.time_limit.unwrap_or(file).error("this `timelimit` is for only some cases, but a run has one");
        entry.case.refuse(error.with_help("give --time-limit, and choose cases with -t"), Remedy::TimeLimit);
    }
    Ok(shared.filter(|limit| !limit.is_zero()))
}

/// Gives each case its comparison, and returns the checker if all cases have the same.
fn shared_checking(entries: &mut [Entry<'_>], file: &Node, path: &Path) -> Result<Settings, FileError> {
    let first = entries.first().map_or(file.get("match"), |entry| entry.rule);
    let is_like_first = |entry: &Entry<'_>| entry.rule.zip(first).is_some_and(|(own, first)| own.has_values_of(first));
    let checker = match first.and_then(|rule| rule.get("Checker")).filter(|_| entries.iter().all(is_like_first)) {
        Some(node) => checker::read(node, path).map(Some),
        None => Ok(None),
    };
    for Entry { case, rule, .. } in entries {
        let Some(rule) = rule else { continue };
        match (rule.get("Checker"), &checker) {
            (None, _) => case.comparison = Some(comparison(rule)?),
            (Some(_), Ok(Some(_))) => {}
            (Some(_), Err(error)) => case.refuse(error.clone(), Remedy::Checking),
            (Some(node), Ok(None)) => {
                let error = node.error("this checker is for only some cases, but a run has one for all");
                case.refuse(error.with_help("give --checker or --compare, and choose cases with -t"), Remedy::Checking);
            }
        }
    }
    let checker = checker.ok().flatten();
    Ok(Settings { checker_protocol: checker.as_ref().map(|_| Protocol::Oj), checker, ..Settings::default() })
}

fn comparison(rule: &Node) -> Result<Comparison, FileError> {
    if !rule.is_map() {
        let modes = [
            ("Exact", CompareMode::Exact),
            ("Lines", CompareMode::WholeLines),
            ("SplitWhitespace", CompareMode::Tokens),
        ];
        return Ok(Comparison { mode: rule.choice(&modes)?, ..Comparison::default() });
    }
    let float = rule.all_entries()?.iter().find(|entry| &*entry.key == "Float");
    let float = float.ok_or_else(|| rule.error("this `match` is not known").with_help("write `Float` or `Checker`"))?;
    let tolerance = |key| float.get(key).map(|node| node.parsed(parse_tolerance)).transpose();
    let (absolute, relative) = (tolerance("absolute_error")?, tolerance("relative_error")?);
    Ok(Comparison {
        mode: CompareMode::TokensByLine,
        // Even with no tolerance, numbers are compared by their values.
        abs_tolerance: absolute.or(relative.is_none().then_some(0.0)),
        rel_tolerance: relative,
        ..Comparison::default()
    })
}
