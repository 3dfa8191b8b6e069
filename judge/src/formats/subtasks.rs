//! `[groups.NAME]` tables: subtasks for native problems and plain folders.

use super::toml_file::Entry;
use crate::error::FileError;
use crate::model::{
    Aggregation, Code, Data, Grading, GroupRules, INPUT, Member, Package, TestCase, TestGroup, split_words,
    with_constants,
};
use globset::{Glob, GlobSet, GlobSetBuilder};

pub const MAX_GROUPS: usize = 1000;

#[derive(Clone, Debug)]
pub struct Subtask {
    pub name: String,
    cases: GlobSet,
    points: f64,
    aggregation: Aggregation,
    requires: Vec<String>,
    /// With where they are written.
    validator_args: Option<(String, FileError)>,
    /// The error to report if no case matches.
    if_empty: FileError,
}

pub fn read(groups: &Entry) -> Result<Vec<Subtask>, FileError> {
    let tables = groups.table()?;
    if tables.len() > MAX_GROUPS {
        return Err(groups.error(format!("there are more than {MAX_GROUPS} groups")));
    }
    let mut subtasks = Vec::new();
    for table in tables {
        subtasks.push(read_one(&table, &subtasks)?);
    }
    Ok(subtasks)
}

fn read_one(table: &Entry, earlier: &[Subtask]) -> Result<Subtask, FileError> {
    let name = table.key.to_owned();
    let (mut cases, mut validator_args) = (None, None);
    let (mut points, mut aggregation, mut requires) = (0.0, Aggregation::Min, Vec::new());
    for entry in table.table()? {
        match entry.key {
            "cases" => cases = Some(globs(&entry, &entry.strings()?)?),
            "points" => points = entry.parsed(parse_points)?,
            "score" => aggregation = entry.choice(&[("min", Aggregation::Min), ("sum", Aggregation::Sum)])?,
            "requires" => {
                requires = entry.strings()?;
                if let Some(other) = requires.iter().find(|other| earlier.iter().all(|group| group.name != **other)) {
                    return Err(entry.error(format!("there is no group `{other}` above this one")));
                }
            }
            "validator_args" => validator_args = Some((entry.get()?, entry.error(""))),
            _ => return Err(entry.unknown(&["cases", "points", "score", "requires", "validator_args"])),
        }
    }
    let folder = globset::escape(&name);
    let cases = cases.map_or_else(|| globs(table, &[format!("{folder}/*"), format!("*/{folder}/*")]), Ok)?;
    let if_empty =
        table.error(format!("group `{name}` has no cases")).with_help(r#"name them, as in cases = ["small-*"]"#);
    Ok(Subtask { name, cases, points, aggregation, requires, validator_args, if_empty })
}

pub fn parse_points(text: &str) -> Result<f64, String> {
    let points = text.trim().parse().ok().filter(|points| (0.0..=1e15).contains(points));
    points.ok_or_else(|| format!("`{text}` is not a number of points, 0 or more"))
}

pub fn points(aggregation: Aggregation, worth: Option<f64>) -> GroupRules {
    GroupRules { grading: Grading::Points { aggregation, worth }, ..GroupRules::default() }
}

pub fn checker_points() -> GroupRules {
    GroupRules { grading: Grading::CheckerPoints, ..GroupRules::default() }
}

fn globs(entry: &Entry, patterns: &[String]) -> Result<GlobSet, FileError> {
    let mut set = GlobSetBuilder::new();
    for pattern in patterns {
        set.add(Glob::new(pattern).map_err(|error| entry.error(error.to_string()))?);
    }
    set.build().map_err(|error| entry.error(error.to_string()))
}

/// Builds the group tree, and orders the cases by it, with ungrouped cases first.
///
/// A case that is in several groups is listed in each, as `NAME@GROUP` after the first. Equal cases are run once.
pub fn arrange(package: &mut Package, subtasks: &[Subtask]) -> Result<(), FileError> {
    for case in &mut package.generated {
        let own = subtasks.iter().filter(|it| it.cases.is_match(&case.name)).map(|it| it.name.clone());
        if let Some(Data::Generated(recipe)) = case.files.get_mut(INPUT) {
            recipe.groups = own.chain(super::spec::folders(&case.name)).collect();
        }
    }
    for Subtask { name, validator_args, .. } in subtasks {
        let words = |(line, place): &(String, FileError)| {
            let line = with_constants(line, &package.programs.constants).map_err(|why| place.with_message(why))?;
            split_words(&line).ok_or_else(|| place.with_message(format!("a quote is not closed in `{line}`")))
        };
        let args = validator_args.as_ref().map(words).transpose()?;
        package.programs.subtask_args.insert(name.clone(), args.unwrap_or_default());
    }
    if subtasks.is_empty() || package.cases.is_empty() {
        package.scoring.root = TestGroup::of_cases("", 0..package.cases.len(), checker_points());
        return Ok(());
    }
    let mut ungrouped = Vec::new();
    let mut sorted: Vec<Vec<TestCase>> = vec![Vec::new(); subtasks.len()];
    for case in std::mem::take(&mut package.cases) {
        let mut matching = (0..subtasks.len()).filter(|index| subtasks[*index].cases.is_match(&case.name));
        let first = matching.next();
        for other in matching {
            sorted[other].push(case.listed_again_in(&subtasks[other].name));
        }
        first.map_or(&mut ungrouped, |first| &mut sorted[first]).push(case);
    }
    let mut groups = Vec::new();
    for (subtask, cases) in subtasks.iter().zip(sorted) {
        if cases.is_empty() && package.generated.iter().any(|it| subtask.cases.is_match(&it.name)) {
            subtask.if_empty.clone().with_help("run `judge gen`").warn(Code::EmptyGroup, package);
            continue;
        } else if cases.is_empty() {
            return Err(subtask.if_empty.clone());
        }
        let rules =
            GroupRules { requires: subtask.requires.clone(), ..points(subtask.aggregation, Some(subtask.points)) };
        groups.push(ListedGroup { name: subtask.name.clone(), rules, cases });
    }
    set_groups(package, ungrouped, groups, subtasks.iter().map(|subtask| subtask.points).sum());
    Ok(())
}

/// A subtask with all the cases that count in it.
pub struct ListedGroup {
    pub name: String,
    pub rules: GroupRules,
    pub cases: Vec<TestCase>,
}

/// Gives a package its cases, with the ungrouped ones first, and a score that is the sum of the groups'.
pub fn set_groups(package: &mut Package, ungrouped: Vec<TestCase>, groups: Vec<ListedGroup>, total: f64) {
    let mut members: Vec<Member> = Vec::new();
    if !ungrouped.is_empty() {
        members.push(TestGroup::of_cases("", 0..ungrouped.len(), GroupRules::default()).into());
    }
    package.cases = ungrouped;
    for ListedGroup { name, rules, cases } in groups {
        let start = package.cases.len();
        package.cases.extend(cases);
        members.push(TestGroup::of_cases(&name, start..package.cases.len(), rules).into());
    }
    package.scoring.root = TestGroup { name: String::new(), members, rules: points(Aggregation::Sum, Some(total)) };
}
