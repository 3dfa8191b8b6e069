//! Which bounds of the spec the valid cases reach, in the whole problem and in each subtask.

use crate::engine::{ProblemContext, ValidationMode};
use crate::error::Error;
use crate::inputs::probe::{Bound, bounds};
use crate::inputs::{Closest, GenerateError, Spec};
use crate::judging::case::Content;
use crate::model::{BoundResult, Problem, Severity, TestGroup};
use serde::{Deserialize, Serialize};

/// One bound, on the cases of one group.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Coverage {
    pub result: BoundResult,
    pub id: usize,
    pub line: u64,
    /// How far the nearest case is from it.
    #[serde(skip)]
    pub distance: i128,
    pub subject: String,
    pub is_upper: bool,
    pub is_constant: bool,
    /// The bound is a subtask's own, and not one of the whole problem.
    pub is_of_group: bool,
    /// Of a finding, if it is not reached. A subtask need not reach every bound of the whole problem.
    pub severity: Option<Severity>,
    /// A case of the group, whose settings a new case would have.
    pub example: usize,
    pub remedy: Remedy,
}

/// For a bound that is not reached.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Remedy {
    #[default]
    Unknown,
    /// The other constraints keep every input from it.
    Impossible,
    /// A validator program rejects the input that the spec gave.
    Refused,
    Case {
        constraint: String,
        is_small: bool,
    },
}

/// The groups of the spec, and the subtasks that score.
pub fn groups(problem: &Problem, spec: Option<&Spec>) -> Vec<String> {
    fn scored(group: &TestGroup, names: &mut Vec<String>) {
        let name = group.name.rsplit('/').next().unwrap_or_default();
        let is_leaf = group.subgroups().all(|it| it.name.is_empty());
        if is_leaf
            && group.is_scored()
            && !["", "sample", "secret"].contains(&name)
            && !names.iter().any(|it| it == name || *it == group.name)
        {
            names.push(name.to_owned());
        }
        group.subgroups().for_each(|it| scored(it, names));
    }
    let mut names = Vec::from_iter(spec.into_iter().flat_map(|it| &it.groups).map(|(name, _)| name.clone()));
    scored(&problem.scoring.root, &mut names);
    names
}

/// `valid` has the index of each valid case, and how near it comes to the bounds.
pub fn measure(problem: &Problem, spec: &Spec, valid: &[(usize, &Closest)]) -> Vec<Coverage> {
    let mut all = Vec::new();
    for group in [String::new()].into_iter().chain(groups(problem, Some(spec))) {
        let cases: Vec<_> = valid
            .iter()
            .copied()
            .filter(|(at, _)| group.is_empty() || problem.cases[*at].settings.groups.contains(&group))
            .collect();
        let Some(&(example, _)) = cases.last() else { continue };
        let selected = spec.select(std::slice::from_ref(&group));
        for bound in bounds(&selected) {
            let values = cases.iter().filter_map(|(at, closest)| Some((*closest.get(&bound.constraint.id)?, *at)));
            let nearest = values.min_by_key(|(sides, _)| bound.distance(*sides));
            let result = BoundResult {
                problem: problem.name.clone(),
                group: group.clone(),
                bound: bound.guards() + &bound.text(),
                reached: nearest.is_some_and(|(sides, _)| bound.distance(sides) == 0),
                nearest: nearest.map(|(sides, _)| bound.show(sides)),
                case: nearest.map(|(_, at)| problem.cases[at].name.clone()),
                is_from_statement: false,
            };
            all.push(Coverage {
                result,
                id: bound.constraint.id,
                distance: nearest.map_or(1, |(sides, _)| bound.distance(sides).try_into().unwrap_or(1)),
                line: bound.constraint.line as u64,
                subject: bound.subject().to_owned(),
                is_upper: bound.is_upper(),
                is_constant: bound.is_constant(),
                is_of_group: bound.constraint.group.is_some(),
                severity: match bound.is_constant() && bound.is_upper() {
                    _ if group.is_empty() || bound.constraint.group.is_some() => Some(Severity::Warning),
                    true => Some(if bound.limits_size(spec) { Severity::Warning } else { Severity::Note }),
                    false => None,
                },
                example,
                remedy: Remedy::Unknown,
            });
        }
    }
    all
}

/// Cases with one seed may come out the same.
pub fn seed(id: usize) -> u64 {
    id as u64 + 1
}

pub fn remedy(
    context: &ProblemContext<'_>,
    spec: &Spec,
    group: &str,
    id: usize,
    example: usize,
) -> Result<Remedy, Error> {
    let settings = &context.problem.cases[example].settings;
    context.remembered(&format!("remedy for {id} in {group}"), &[settings], || {
        let spec = spec.select(&[group.to_owned()]);
        let bound: Option<Bound> = bounds(&spec).find(|it| it.constraint.id == id);
        Ok(match bound.map(|it| it.suggest(&spec, seed(id))) {
            Some(Ok(it)) => {
                match context.validate(&mut Content::of_bytes(it.input), settings, ValidationMode::Probe)? {
                    None => Remedy::Case { constraint: it.constraint, is_small: it.is_small },
                    Some(_) => Remedy::Refused,
                }
            }
            Some(Err(GenerateError::Impossible(_))) => Remedy::Impossible,
            _ => Remedy::Unknown,
        })
    })
}
