//! `contest.yaml` and `problems.yaml`.

use super::names::problem_id;
use super::{Entry, Layout, Material, Target, Yaml};
use crate::error::FileError;
use crate::formats::lineup::{CONTEST, PROBLEMS};
use crate::formats::{paths, yaml};
use crate::model::{Code, Finding, Lineup};
use std::collections::BTreeMap;

/// The user's own keys are kept, and those that an import needs are added.
pub fn contest_files(lineup: &Lineup, problems: &[Material<'_>], target: Target) -> Result<Layout, FileError> {
    let (path, mut layout) = (paths::join(&lineup.folder, CONTEST), Layout::default());
    let own = yaml::read(&path, &BTreeMap::new())?;
    let has_scores = target == Target::Domjudge && problems.iter().any(|it| it.problem.scoring.root.is_scored());
    let lacks = |keys: &[&str]| own.any(keys).is_none();
    let contest = Yaml(without_problems(&own.to_lines()))
        .with_some("id", lacks(&["id", "short_name", "short-name"]).then(|| problem_id(&lineup.title)))
        .with_some("name", lacks(&["name"]).then_some(&lineup.title))
        .with_some(
            "scoreboard_type",
            (has_scores && lacks(&["scoreboard_type", "scoreboard-type"])).then_some("score"),
        );
    if target == Target::Domjudge && (lacks(&["start_time", "start-time"]) || lacks(&["duration"])) {
        let finding = Finding::new(
            Code::IncompleteContest,
            &lineup.title,
            &path,
            "needs `start_time` and `duration` for DOMjudge to import it",
        );
        layout.findings.push(finding);
    }
    let mut list = String::new();
    for Material { id, entry, problem, time_limit, .. } in problems {
        let mut yaml = Yaml::default().with("id", id).with("label", &entry.label);
        yaml = yaml
            .with("name", problem.metadata.title().unwrap_or(&problem.name))
            .with("time_limit", time_limit.as_secs_f64());
        for (key, value) in entry.keys.iter().filter(|(key, _)| !["name", "time_limit"].contains(&key.as_str())) {
            yaml = yaml.with(key, value);
        }
        list += &format!("- {}", textwrap::indent(&yaml.0, "  ").trim_start());
    }
    layout.files =
        [(CONTEST.into(), Entry::Bytes(contest.0.into())), (PROBLEMS.into(), Entry::Bytes(list.into()))].into();
    Ok(layout)
}

/// `problems.yaml` gets the list, with the exported names. An import would follow the old list too, if it stayed.
fn without_problems(contest: &str) -> String {
    let mut is_in_list = false;
    let kept = contest.split_inclusive('\n').filter(|line| {
        is_in_list = line.starts_with("problems:") || (is_in_list && line.starts_with(' '));
        !is_in_list
    });
    kept.collect()
}
