//! The subtasks of a search. Each has its own legal inputs, and may judge and score outputs in its own way.

use crate::inputs::Spec;
use crate::model::{CaseSettings, Problem, TestCase};
use std::sync::Arc;

pub struct Subtask {
    pub settings: Arc<CaseSettings>,
    /// The points that a perfect output earns on one case, if a checker may give fewer.
    pub full_points: Option<f64>,
    /// The name of one of its cases. It is left out if all the problem's cases are judged and scored in the same way.
    pub example: Option<String>,
}

impl Subtask {
    /// Every subtask of a problem, and the problem as a whole. If `only` is not empty, just those with these settings.
    ///
    /// Of the subtasks that judge alike, an input goes to the first that allows it. So those that are worth least come first, which never
    /// demands more points than an output can earn. Among equals the later come first, as they usually allow most.
    pub fn all(problem: &Problem, spec: Option<&Spec>, only: &[&CaseSettings]) -> Vec<Arc<Self>> {
        let mut candidates =
            if only.is_empty() { every_settings(problem, spec) } else { only.iter().copied().cloned().collect() };
        candidates.reverse();
        let mut subtasks: Vec<Self> = Vec::new();
        for settings in candidates {
            let subtask = Self::with_settings(problem, spec, settings);
            let is_duplicate =
                |other: &Self| other.settings == subtask.settings && other.full_points == subtask.full_points;
            if !subtasks.iter().any(is_duplicate) {
                subtasks.push(subtask);
            }
        }
        let worth = |subtask: &Self| subtask.full_points.unwrap_or(f64::INFINITY);
        subtasks.sort_by(|first, second| worth(first).total_cmp(&worth(second)));
        subtasks.into_iter().map(Arc::new).collect()
    }

    fn with_settings(problem: &Problem, spec: Option<&Spec>, mut settings: CaseSettings) -> Self {
        let member = problem.cases.iter().rposition(|case| *case.settings == settings);
        let full_points = match member {
            _ if problem.kind.is_compared() => None,
            _ if problem.scoring.points_are_percent => Some(100.0),
            Some(case) => problem.scoring.root.innermost(case).case_worth(),
            None => None,
        };
        let mut all_cases = problem.cases.iter().chain(&problem.unselected);
        let is_ordinary = full_points.is_none() && all_cases.all(|case| are_judged_alike(&settings, &case.settings));
        let example = member.filter(|_| !is_ordinary).map(|case| problem.cases[case].name.clone());
        // A case's folders count among its groups, but only those that the spec names restrict an input.
        settings.groups.retain(|group| spec.is_some_and(|spec| spec.groups.iter().any(|(name, _)| name == group)));
        Self { settings: Arc::new(settings), full_points, example }
    }

    pub fn is_judged_like(&self, other: &Self) -> bool {
        are_judged_alike(&self.settings, &other.settings)
    }
}

/// Whether an output gets the same verdict under both settings. They may still allow different inputs.
pub fn are_judged_alike(first: &CaseSettings, second: &CaseSettings) -> bool {
    first.comparison == second.comparison
        && first.args == second.args
        && first.files == second.files
        && first.checker_args == second.checker_args
}

/// The settings of the subtasks that have no case yet, of each case, and last of the problem as a whole.
fn every_settings(problem: &Problem, spec: Option<&Spec>) -> Vec<CaseSettings> {
    let has_case =
        |name: &String| problem.cases.iter().chain(&problem.unselected).any(|case| case.settings.groups.contains(name));
    let in_spec = spec.into_iter().flat_map(|spec| &spec.groups).map(|(name, _)| name);
    let without_cases = problem.programs.subtask_args.keys().chain(in_spec).filter(|name| !has_case(name));
    let mut all: Vec<_> = without_cases.flat_map(|name| problem.settings_in(std::slice::from_ref(name))).collect();

    // Samples often have no validator arguments, and so would allow what no subtask does.
    let secret: Vec<&TestCase> = problem.cases.iter().filter(|case| !case.is_sample).collect();
    all.extend(secret.iter().map(|case| CaseSettings::clone(&case.settings)));
    // Where subtasks give the points, no test has an input outside all of them.
    if secret.is_empty() || !problem.scoring.is_scored() {
        let last = secret.last().map_or(problem.last_settings(), |case| &case.settings);
        all.push(CaseSettings { groups: Vec::new(), ..last.clone() });
    }
    all.dedup();
    all
}
