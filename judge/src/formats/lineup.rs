//! A contest's title and the order and labels of its problems, from `contest.yaml` and `problems.yaml`.

use super::locate::Location;
use super::yaml::{self, Node};
use super::{contest, paths};
use crate::error::FileError;
use crate::model::{Lineup, LineupEntry};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub const CONTEST: &str = "contest.yaml";
pub const PROBLEMS: &str = "problems.yaml";

/// Of several problems, those that `problems.yaml` does not list get no entry.
pub fn read(locations: &[Location]) -> Result<Lineup, FileError> {
    let folder = folder_of(&locations[0].path);
    let contest = yaml::read(&paths::join(&folder, CONTEST), &BTreeMap::new())?;
    let text = |keys: &[&str]| contest.any(keys).map(|node| node.text().map(str::to_owned)).transpose();
    let list = paths::join(&folder, PROBLEMS);
    let mut entries = Vec::new();
    if paths::present(&list) {
        entries = listed(&yaml::read_list(&list)?, &folder, locations)?;
    }
    let is_single = locations.len() == 1;
    if !paths::present(&list) || (is_single && entries.is_empty()) {
        let entry = |at| LineupEntry { problem: at, label: (!is_single).then(|| letter(at)), keys: BTreeMap::new() };
        entries = (0..locations.len()).map(entry).collect();
    } else if entries.is_empty() {
        return Err(FileError::new(&list, "lists none of these problems").with_help("add a line `- id: NAME` for each"));
    }
    let own_name = || paths::name_of(&folder.canonicalize().unwrap_or_default());
    Ok(Lineup {
        title: text(&["formal_name", "name", "title"])?.unwrap_or_else(own_name),
        date: text(&["start_time", "start-time"])?.map(|time| time.chars().take("2000-01-01".len()).collect()),
        folder,
        entries,
        is_single,
    })
}

/// The folder around a problem, or the one around `problems/`.
fn folder_of(problem: &Path) -> PathBuf {
    let full = paths::or_dot(problem).canonicalize().unwrap_or_default();
    let parent = full.parent().unwrap_or(&full);
    let has_files = [CONTEST, PROBLEMS].iter().any(|name| paths::present(&parent.join(name)));
    paths::simplify(parent.parent().filter(|_| parent.ends_with("problems") && !has_files).unwrap_or(parent))
}

fn listed(nodes: &[Node], folder: &Path, locations: &[Location]) -> Result<Vec<LineupEntry>, FileError> {
    let (mut entries, mut seen) = (Vec::new(), Vec::<[String; 2]>::new());
    for (at, node) in nodes.iter().filter(|node| !node.is_null()).enumerate() {
        let id = node.get("id").ok_or_else(|| node.error("a problem has no `id`").with_help("write `- id: NAME`"))?;
        let name = id.text()?;
        let label = node.get("label").map_or(Ok(letter(at)), |label| label.text().map(str::to_owned))?;
        if let Some(repeated) = seen.iter().find_map(|[a, b]| (a == name).then_some(a).or((*b == label).then_some(b))) {
            return Err(id.error(format!("`{repeated}` is used for two problems")).with_help("give each its own"));
        }
        seen.push([name.to_owned(), label.clone()]);
        let places = [name.to_owned(), format!("{name}.zip"), format!("{name}.kpp"), format!("problems/{name}")];
        let Some(path) = places.iter().map(|it| folder.join(it)).find(|path| contest::is_package(path)) else {
            if locations.len() == 1 {
                continue;
            }
            let names: Vec<_> = locations.iter().map(|location| location.name.as_str()).collect();
            return Err(id.error(format!("lists `{name}`, and there is no such package")).suggest(name, &names));
        };
        let keys = node.entries()?.filter_map(|it| Some((it.key.to_string(), it.text().ok()?.to_owned()))).collect();
        let problem = locations.iter().position(|it| it.path.canonicalize().ok() == path.canonicalize().ok());
        entries.extend(problem.map(|problem| LineupEntry { problem, label: Some(label), keys }));
    }
    Ok(entries)
}

/// `A` to `Z`, then `AA`.
fn letter(index: usize) -> String {
    let front = if index < 26 { String::new() } else { letter(index / 26 - 1) };
    format!("{front}{}", char::from(b'A' + (index % 26) as u8))
}
