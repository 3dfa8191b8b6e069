//! A task's subtasks: what `task.yaml` says of them, and the tree of groups that they give.

use crate::error::FileError;
use crate::formats::subtasks::{MAX_GROUPS, parse_points, points};
use crate::formats::yaml::Node;
use crate::model::{Aggregation, CaseSettings, Code, GroupRules, Member, Package, TestCase, TestGroup};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::Arc;

pub const MAX_CASES: usize = 10_000;
/// A case counts once for each subtask that it is in.
const MAX_LISTED_CASES: usize = 100_000;

pub struct Subtask {
    pub name: Option<String>,
    pub points: f64,
    /// The numbers of the cases that no earlier subtask owns.
    pub own: BTreeSet<usize>,
    /// The numbers of the other subtasks' cases that count here too.
    pub required: BTreeSet<usize>,
    /// Where it is declared.
    place: FileError,
}

impl Subtask {
    pub fn new(points: f64, own: impl IntoIterator<Item = usize>, place: FileError) -> Self {
        Self { name: None, points, own: own.into_iter().collect(), required: BTreeSet::new(), place }
    }
}

/// CMS's name for the case with this number.
pub fn case_name(number: usize) -> String {
    format!("{number:03}")
}

/// How the scores of a subtask's cases are combined.
fn aggregation(keys: &Node, subtasks: &[Subtask], package: &Package) -> Result<Aggregation, FileError> {
    use Aggregation::{Min, Sum};
    let Some(key) = keys.get("score_type") else { return Ok(if subtasks.len() == 1 { Sum } else { Min }) };
    match key.text()? {
        // With no checker, each case scores 0 or 1, so their product is their minimum.
        "GroupMul" if package.kind.is_compared() => Ok(Min),
        other @ ("GroupMul" | "GroupThreshold") => {
            let error = key.error(format!("the scores of `{other}` cannot be computed"));
            Err(error.with_help("use `GroupMin` or `Sum`"))
        }
        _ => key.choice(&[("GroupMin", Min), ("Min", Min), ("min", Min), ("Sum", Sum), ("sum", Sum)]),
    }
}

/// The subtasks of `score_type_parameters`, which CMS prefers to those of `gen/GEN`. `None` if it has no effect.
pub fn stated(keys: &Node, case_count: usize) -> Result<Option<Vec<Subtask>>, FileError> {
    let Some(parameters) = keys.get("score_type").and(keys.get("score_type_parameters")) else { return Ok(None) };
    parameters.skip();
    if !parameters.is_list() {
        let each = parameters.parsed(parse_points)?;
        return Ok(Some(vec![Subtask::new(each * case_count as f64, 0..case_count, parameters.error(""))]));
    }
    if parameters.items().len() > MAX_GROUPS {
        return Err(parameters.error(format!("there are more than {MAX_GROUPS} subtasks")));
    }
    let (mut subtasks, mut owned) = (Vec::new(), BTreeSet::new());
    for item in parameters.items() {
        let (worth, cases) = match (item.get("max_score").zip(item.get("testcases")), item.items()) {
            (Some(parts), _) => parts,
            (None, [worth, cases, ..]) => (worth, cases),
            _ => {
                return Err(item
                    .error("a subtask needs its points and its cases")
                    .with_help("write it like `[20, 5]`"));
            }
        };
        let (required, own) =
            chosen(cases, owned.len(), case_count)?.into_iter().partition(|case| owned.contains(case));
        let subtask = Subtask { own, required, ..Subtask::new(worth.parsed(parse_points)?, 0..0, item.error("")) };
        owned.extend(subtask.own.iter().copied());
        subtasks.push(subtask);
    }
    Ok(Some(subtasks))
}

/// A list has the names of cases, a number counts those from `next` on, and other text is a pattern for their names.
fn chosen(cases: &Node, next: usize, case_count: usize) -> Result<Vec<usize>, FileError> {
    let beyond = || cases.error(format!("this subtask needs more than the task's {case_count} cases"));
    if cases.is_list() {
        let number = |name: &String| name.parse().ok().filter(|number| *number < case_count).ok_or_else(beyond);
        return cases.words()?.iter().map(number).collect();
    }
    if cases.is_plain()
        && let Ok(count) = cases.text()?.parse::<usize>()
    {
        return if count <= case_count - next { Ok((next..next + count).collect()) } else { Err(beyond()) };
    }
    let at_start = |text: &str| Regex::new(&format!("^(?:{text})")).map_err(|_| format!("`{text}` is not a pattern"));
    let pattern = cases.parsed(at_start)?;
    Ok((0..case_count).filter(|number| pattern.is_match(&case_name(*number))).collect())
}

/// Lists the cases by subtask, with those that are in none first. A case that is in several is listed in each, as
/// `NAME@SUBTASK` where it is not owned.
pub fn arrange(keys: &Node, cases: &[TestCase], subtasks: &[Subtask], package: &mut Package) -> Result<(), FileError> {
    if subtasks.iter().map(|subtask| subtask.required.len()).sum::<usize>() > MAX_LISTED_CASES {
        return Err(subtasks[0].place.with_message(format!("the subtasks share more than {MAX_LISTED_CASES} cases")));
    }
    let aggregation = aggregation(keys, subtasks, package)?;
    let (mut members, mut total) = (Vec::<Member>::new(), 0.0);
    package.case_settings = settings_of(0, None, package);
    for (number, case) in cases.iter().enumerate() {
        if subtasks.iter().all(|subtask| !subtask.own.contains(&number)) {
            package.cases.push(TestCase { settings: package.case_settings.clone(), ..case.clone() });
        }
    }
    if !package.cases.is_empty() {
        members.push(TestGroup::of_cases("", 0..package.cases.len(), GroupRules::default()).into());
    }
    for (subtask, number) in subtasks.iter().zip(1..) {
        let name = subtask.name.clone().unwrap_or_else(|| format!("subtask{number}"));
        let (settings, start) = (settings_of(number, subtask.name.as_ref(), package), package.cases.len());
        for at in subtask.own.union(&subtask.required) {
            let case = TestCase { settings: settings.clone(), ..cases[*at].clone() };
            package.cases.push(match subtask.own.contains(at) {
                true => case,
                false => TestCase { name: format!("{}@{name}", case.name), is_sample: false, ..case },
            });
        }
        if start == package.cases.len() {
            let error = subtask.place.with_message(format!("`{name}` has no cases, so it is left out"));
            error.with_help("add a case to it, or remove it").warn(Code::EmptyGroup, package);
            continue;
        }
        let rules = points(aggregation, Some(subtask.points));
        members.push(TestGroup::of_cases(&name, start..package.cases.len(), rules).into());
        total += subtask.points;
    }
    package.scoring.root = TestGroup { name: String::new(), members, rules: points(Aggregation::Sum, Some(total)) };
    Ok(())
}

/// A validator gets the path of the input and the number of its subtask, which is 0 for none.
fn settings_of(number: usize, name: Option<&String>, package: &Package) -> Arc<CaseSettings> {
    let variables =
        [("TM_SUBTASK", number.checked_sub(1).map(|index| index.to_string())), ("TM_SUBTASK_NAME", name.cloned())];
    Arc::new(CaseSettings {
        validator_args: vec![vec!["/dev/stdin".into(), number.to_string()]],
        validator_variables: variables.into_iter().filter_map(|(name, value)| Some((name.into(), value?))).collect(),
        ..(*package.case_settings).clone()
    })
}
