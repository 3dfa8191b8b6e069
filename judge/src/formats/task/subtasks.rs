//! A task's subtasks: what `task.yaml` says of them, and the tree of groups that they give.

use super::manifest::Manifest;
use crate::error::FileError;
use crate::formats::subtasks::{ListedGroup, MAX_GROUPS, parse_points, points, set_groups};
use crate::formats::yaml::Node;
use crate::model::{Aggregation, CaseSettings, Code, Package, TestCase};
use regex::Regex;
use std::collections::BTreeSet;
use std::sync::Arc;

pub const MAX_CASES: usize = 10_000;
/// A case counts once for each subtask that it is in.
const MAX_LISTED_CASES: usize = 100_000;

/// The points of a task that states none.
pub const USUAL_POINTS: f64 = 100.0;

/// The subtasks as `gen/GEN` has them.
pub struct GenSubtasks {
    pub all: Vec<Subtask>,
    /// The file has a line `#ST:`. Without one, all its cases are one subtask.
    pub has_headings: bool,
}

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
fn stated(keys: &Node, case_count: usize) -> Result<Option<Vec<Subtask>>, FileError> {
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

/// Lists the cases by subtask. `in_gen` has the subtasks of `gen/GEN`, if there is that file.
pub fn arrange(
    manifest: &Manifest,
    cases: &[TestCase],
    in_gen: Option<GenSubtasks>,
    package: &mut Package,
) -> Result<(), FileError> {
    let keys = &manifest.keys;
    let total_value = keys.get("total_value").map_or(Ok(USUAL_POINTS), |key| key.parsed(parse_points))?;
    let stated = stated(keys, cases.len())?;
    // From a `task.yaml.orig`, task-maker writes its own reading for CMS.
    let cms_decides = stated.is_none() && !manifest.is_original;
    let has_headings = in_gen.as_ref().is_some_and(|in_gen| in_gen.has_headings);
    let subtasks = match (stated, in_gen) {
        (Some(stated), Some(in_gen)) => with_names_of(in_gen.all, stated),
        (Some(stated), None) => stated,
        (None, Some(in_gen)) => in_gen.all,
        (None, None) => vec![Subtask::new(total_value, 0..cases.len(), keys.error(""))],
    };
    if cases.is_empty() {
        return Ok(());
    }
    let aggregation = aggregation(keys, &subtasks, package)?;
    if cms_decides && let Some(how) = difference_on_cms(&subtasks, aggregation, has_headings, total_value) {
        let error = keys.error(format!("is scored as task-maker does it, but CMS {how}")).at_line(None);
        error.with_help("state both `score_type` and `score_type_parameters`").warn(Code::ConflictingSettings, package);
    }
    list_cases(cases, &subtasks, aggregation, package)
}

fn with_names_of(named: Vec<Subtask>, mut subtasks: Vec<Subtask>) -> Vec<Subtask> {
    for (subtask, named) in subtasks.iter_mut().zip(named) {
        subtask.name = named.name;
    }
    subtasks
}

/// What CMS does instead, where `task.yaml` leaves the scores to it. `has_headings` says whether there is a `#ST:`.
fn difference_on_cms(
    subtasks: &[Subtask],
    aggregation: Aggregation,
    has_headings: bool,
    total_value: f64,
) -> Option<String> {
    let shares_points = subtasks.iter().any(|subtask| subtask.points > 0.0 && subtask.own.len() > 1);
    if subtasks.iter().any(|subtask| !subtask.required.is_empty()) {
        Some("does not read `#STDEP:`".into())
    } else if shares_points && has_headings && aggregation == Aggregation::Sum {
        Some("gives a subtask the score of its worst case, and not a share for each case".into())
    } else if shares_points && !has_headings && aggregation == Aggregation::Min {
        Some("gives each case a share of the points, since there is no `#ST:`".into())
    } else if !has_headings && subtasks[0].points != total_value {
        Some(format!("gives {total_value} points for it, and not {}", subtasks[0].points))
    } else {
        None
    }
}

/// A case that counts in several subtasks is listed in each.
fn list_cases(
    cases: &[TestCase],
    subtasks: &[Subtask],
    aggregation: Aggregation,
    package: &mut Package,
) -> Result<(), FileError> {
    if subtasks.iter().map(|subtask| subtask.required.len()).sum::<usize>() > MAX_LISTED_CASES {
        return Err(subtasks[0].place.with_message(format!("the subtasks share more than {MAX_LISTED_CASES} cases")));
    }
    package.case_settings = settings_of(0, None, package);
    let has_no_subtask = |number: &usize| subtasks.iter().all(|subtask| !subtask.own.contains(number));
    let ungrouped = (0..cases.len()).filter(has_no_subtask);
    let ungrouped =
        ungrouped.map(|at| TestCase { settings: package.case_settings.clone(), ..cases[at].clone() }).collect();

    let (mut groups, mut total) = (Vec::new(), 0.0);
    for (subtask, number) in subtasks.iter().zip(1..) {
        let name = subtask.name.clone().unwrap_or_else(|| format!("subtask{number}"));
        let settings = settings_of(number, subtask.name.as_ref(), package);
        let listed = |at: &usize| {
            let case = TestCase { settings: settings.clone(), ..cases[*at].clone() };
            if subtask.own.contains(at) { case } else { case.listed_again_in(&name) }
        };
        let cases: Vec<_> = subtask.own.union(&subtask.required).map(listed).collect();
        if cases.is_empty() {
            let error = subtask.place.with_message(format!("`{name}` has no cases, so it is left out"));
            error.with_help("add a case to it, or remove it").warn(Code::EmptyGroup, package);
            continue;
        }
        groups.push(ListedGroup { name, rules: points(aggregation, Some(subtask.points)), cases });
        total += subtask.points;
    }
    set_groups(package, ungrouped, groups, total);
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
