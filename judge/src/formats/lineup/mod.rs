//! A contest's title, and the order and labels of the problems that were located.

mod letterhead;

pub use super::problem_list::{CONTEST, PROBLEMS};
pub use letterhead::read_letterhead;

use super::locate::Location;
use super::problem_list::{self, ProblemList, letter};
use super::{contest, paths, yaml};
use crate::error::FileError;
use crate::model::{Code, Lineup, LineupEntry, ListedProblem};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// Of several problems, those that the contest's list does not have get no entry.
pub fn read(locations: &[Location]) -> Result<Lineup, FileError> {
    let folder = contest_folder_of(&locations[0]);
    let contest = yaml::read(&paths::join(&folder, CONTEST), &BTreeMap::new())?;
    let text = |keys: &[&str]| contest.any(keys).map(|node| node.text().map(str::to_owned)).transpose();
    let list = problem_list::read(&folder)?;
    let mut entries = list.as_ref().map_or(Ok(Vec::new()), |list| listed(list, &folder, locations))?;
    let is_single = locations.len() == 1;
    if entries.is_empty() {
        if let Some(list) = list.as_ref().filter(|_| !is_single) {
            let error = FileError::new(&list.path, "lists none of these problems");
            return Err(error.with_help("add a line `- id: NAME` for each"));
        }
        let entry = |at| LineupEntry { problem: at, label: (!is_single).then(|| letter(at)), keys: BTreeMap::new() };
        entries = (0..locations.len()).map(entry).collect();
    }
    // In a contest of CMS, `name` is a short one for addresses.
    let is_for_cms = contest.any(&problem_list::CMS_LIST_KEYS).is_some();
    let title_keys = if is_for_cms { ["description", "nome", "name"] } else { ["formal_name", "name", "title"] };
    let title = text(&title_keys)?.or_else(|| problem_list::polygon_title(&folder));
    Ok(Lineup {
        title: title.unwrap_or_else(|| paths::name_of(&paths::real(&folder).unwrap_or_default())),
        date: text(&["start_time", "start-time"])?.map(|time| time.chars().take("2000-01-01".len()).collect()),
        list: list.map(|list| list.path),
        folder,
        entries,
        is_single,
    })
}

/// The locations of the lineup's entries. The first carries the warnings about the contest, so that none is lost with a
/// problem that is not listed, or because the problems were named one by one.
pub fn in_order(lineup: &Lineup, locations: &[Location]) -> Vec<Location> {
    let of_problems = locations.iter().flat_map(|it| &it.left_out).filter(|(code, _)| *code == Code::ProblemLeftOut);
    let of_lists = problem_list::ignored_files(&lineup.folder).into_iter().map(|it| (Code::IgnoredContestFile, it));
    let mut warnings = of_problems.cloned().chain(of_lists).collect();
    let location =
        |entry: &LineupEntry| Location { left_out: std::mem::take(&mut warnings), ..locations[entry.problem].clone() };
    lineup.entries.iter().map(location).collect()
}

/// The located problems that a contest lists, in its order. Unlike `read`, this allows problems of several contests,
/// gives no label where there is no list, and passes over a faulty list, for which the contest has a warning.
pub fn listed_problems(locations: &[Location]) -> Vec<ListedProblem> {
    let mut folders = Vec::new();
    for folder in locations.iter().map(contest_folder_of) {
        if !folders.contains(&folder) {
            folders.push(folder);
        }
    }
    let mut problems = Vec::new();
    for folder in folders {
        let Ok(Some(list)) = problem_list::read(&folder) else { continue };
        for entry in list.entries {
            let package = contest::package_named(&folder, &entry.id);
            if let Some(index) = package.and_then(|package| index_of(&package, locations)) {
                problems.push(ListedProblem { problem: locations[index].name.clone(), label: entry.label });
            }
        }
    }
    problems
}

fn contest_folder_of(location: &Location) -> PathBuf {
    let package = paths::real(&location.path).unwrap_or_default();
    problem_list::contest_folder(package.parent().unwrap_or(&package))
}

fn index_of(package: &Path, locations: &[Location]) -> Option<usize> {
    let package = paths::real(package);
    locations.iter().position(|location| paths::real(&location.path) == package)
}

fn listed(list: &ProblemList, folder: &Path, locations: &[Location]) -> Result<Vec<LineupEntry>, FileError> {
    let mut entries = Vec::new();
    for entry in &list.entries {
        let Some(path) = contest::package_named(folder, &entry.id) else {
            if locations.len() == 1 {
                continue;
            }
            let names: Vec<_> = locations.iter().map(|location| location.name.as_str()).collect();
            return Err(list.no_such_package(entry).suggest(&entry.id, &names));
        };
        if let Some(problem) = index_of(&path, locations) {
            entries.push(LineupEntry { problem, label: Some(entry.label.clone()), keys: entry.keys.clone() });
        }
    }
    Ok(entries)
}
