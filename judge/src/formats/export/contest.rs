//! `contest.yaml` and `problems.yaml`.

use super::names::problem_id;
use super::{Entry, Layout, Material, Target, TargetFormat, Yaml};
use crate::error::FileError;
use crate::formats::lineup::{CONTEST, PROBLEMS};
use crate::formats::paths;
use crate::formats::yaml::{self, Node};
use crate::model::{Code, Finding, Lineup};
use std::collections::BTreeMap;

pub fn contest_files(lineup: &Lineup, problems: &[Material<'_>], target: &Target) -> Result<Layout, FileError> {
    let (path, mut layout) = (paths::join(&lineup.folder, CONTEST), Layout::default());
    let own = yaml::read(&path, &BTreeMap::new())?;
    let contest = match target.format {
        TargetFormat::Cms => for_cms(&own, lineup, problems),
        _ => for_contest_api(&own, lineup, problems, target),
    };
    let lacks = |keys: &[&str]| own.any(keys).is_none();
    if target.format == TargetFormat::Legacy && (lacks(&["start_time", "start-time"]) || lacks(&["duration"])) {
        let message = "needs `start_time` and `duration` for DOMjudge to import it";
        layout.findings.push(Finding::new(Code::IncompleteContest, &lineup.title, &path, message));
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

/// The user's own keys are kept, and those that an import needs are added.
fn for_contest_api(own: &Node, lineup: &Lineup, problems: &[Material<'_>], target: &Target) -> Yaml {
    let has_scores =
        target.format == TargetFormat::Legacy && problems.iter().any(|it| it.problem.scoring.root.is_scored());
    let lacks = |keys: &[&str]| own.any(keys).is_none();
    Yaml(without_problems(&own.to_lines()))
        .with_some("id", lacks(&["id", "short_name", "short-name"]).then(|| problem_id(&lineup.title)))
        .with_some("name", lacks(&["name"]).then_some(&lineup.title))
        .with_some("scoreboard_type", (has_scores && lacks(&["scoreboard_type", "scoreboard-type"])).then_some("score"))
}

/// The user's own keys are kept if they were written for CMS, where `name` is a short one.
fn for_cms(own: &Node, lineup: &Lineup, problems: &[Material<'_>]) -> Yaml {
    let start = match own.get("tasks") {
        Some(_) => Yaml(without_problems(&own.to_lines())),
        None => Yaml::default()
            .with("name", problem_id(&lineup.title))
            .with("description", &lineup.title)
            .with("token_mode", "disabled"),
    };
    start.with("tasks", Vec::from_iter(problems.iter().map(|problem| problem.id)))
}

/// The package gets a list with the exported names. An import would follow the old list too, if it stayed.
fn without_problems(contest: &str) -> String {
    let mut is_in_list = false;
    let kept = contest.split_inclusive('\n').filter(|line| {
        is_in_list =
            line.starts_with("problems:") || line.starts_with("tasks:") || (is_in_list && line.starts_with(' '));
        !is_in_list
    });
    kept.collect()
}
