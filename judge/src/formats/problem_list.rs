//! The files in which a contest lists its problems, and the files that look like them but have no effect.

use super::messages::near_miss;
use super::paths::{self, MANIFEST_SIZE};
use super::polygon::xml::{self, Element};
use super::yaml::{self, Node};
use crate::error::FileError;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

pub const CONTEST: &str = "contest.yaml";
pub const PROBLEMS: &str = "problems.yaml";
const PROBLEM_SET: &str = "problemset.yaml";
const POLYGON: &str = "contest.xml";
/// The first of these that has a list is used.
const LISTS: [&str; 4] = [PROBLEMS, PROBLEM_SET, CONTEST, POLYGON];
/// A file with the stem of a list and one of these extensions is probably meant as that list.
const LIKELY_EXTENSIONS: [&str; 5] = ["yaml", "yml", "json", "toml", "xml"];
const ID_KEYS: [&str; 4] = ["id", "short-name", "short_name", "shortname"];
/// A `contest.yaml` of CMS lists its tasks under one of these.
pub const CMS_LIST_KEYS: [&str; 2] = ["tasks", "problemi"];
const LABEL_KEYS: [&str; 2] = ["label", "letter"];

pub struct ProblemList {
    pub path: PathBuf,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    /// The name of the problem's folder or zip.
    pub id: String,
    pub label: String,
    /// Its other plain values.
    pub keys: BTreeMap<String, String>,
    line: Option<u64>,
}

impl ProblemList {
    pub fn no_such_package(&self, entry: &Entry) -> FileError {
        FileError::new(&self.path, format!("lists `{}`, and there is no such package", entry.id)).at_line(entry.line)
    }

    fn agrees_with(&self, other: &Self) -> bool {
        let is_same = |(own, other): (&Entry, &Entry)| own.id == other.id && own.label == other.label;
        self.entries.len() == other.entries.len() && self.entries.iter().zip(&other.entries).all(is_same)
    }
}

/// Where the files of a contest are, given the folder that holds its problems: there, or beside `problems/`.
pub fn contest_folder(holder: &Path) -> PathBuf {
    let is_subfolder = holder.ends_with("problems") && contest_files(holder).is_empty();
    paths::simplify(holder.parent().filter(|_| is_subfolder).unwrap_or(holder))
}

/// The list that decides the order and the labels.
pub fn read(folder: &Path) -> Result<Option<ProblemList>, FileError> {
    LISTS.iter().find_map(|name| read_file(folder, name).transpose()).transpose()
}

/// The lists that cannot be read or differ from the one that is used, and the files that are nearly named like one.
pub fn ignored_files(folder: &Path) -> Vec<FileError> {
    let (mut ignored, mut used) = (Vec::new(), None);
    for name in LISTS {
        match (read_file(folder, name), &used) {
            (Err(error), _) => ignored.push(error),
            (Ok(list), None) => used = list,
            (Ok(Some(list)), Some(used)) if !list.agrees_with(used) => {
                let message =
                    format!("lists other problems or labels than {}, which is used", paths::name_of(&used.path));
                ignored.push(FileError::new(&list.path, message));
            }
            (Ok(_), Some(_)) => {}
        }
    }
    for (name, meant) in contest_files(folder).into_iter().filter(|(name, meant)| name != meant) {
        let help = match paths::present(&folder.join(meant)) {
            true => format!("{meant} is read instead; move this file out of the contest, or give it another name"),
            false => format!("if it is meant for this contest, save it as {meant}"),
        };
        let error = FileError::new(&paths::join(folder, name), format!("is not read, because it is not named {meant}"));
        ignored.push(error.with_help(help));
    }
    ignored
}

/// The name of each file here that is a contest's file or is nearly named like one, with the right name.
fn contest_files(folder: &Path) -> Vec<(String, &'static str)> {
    let mut spellings = Vec::from(LISTS.map(|list| (list.to_owned(), list)));
    for list in [PROBLEMS, PROBLEM_SET, CONTEST] {
        spellings.extend(LIKELY_EXTENSIONS.map(|extension| (list.replace("yaml", extension), list)));
    }
    let known: Vec<_> = spellings.iter().map(|(spelling, _)| spelling.as_str()).collect();
    let mut found = Vec::new();
    for path in paths::children(paths::or_dot(folder)).unwrap_or_default() {
        let name = paths::name_of(&path);
        // A problem's own manifest is one letter away from a list.
        let near = near_miss(&name, &known).filter(|_| !name.starts_with("problem.") && !path.is_dir());
        if let Some((_, meant)) = spellings.iter().find(|(spelling, _)| Some(spelling.as_str()) == near) {
            found.push((name, *meant));
        }
    }
    found
}

/// `None` if the file is missing, or describes the contest without listing its problems.
fn read_file(folder: &Path, name: &str) -> Result<Option<ProblemList>, FileError> {
    let path = paths::join(folder, name);
    if !paths::present(&path) {
        return Ok(None);
    }
    let entries = match name {
        POLYGON => polygon_entries(&path)?,
        CONTEST => {
            let contest = yaml::read(&path, &BTreeMap::new())?;
            match (contest.get("problems"), contest.any(&CMS_LIST_KEYS)) {
                (Some(problems), _) => yaml_entries(problems.items())?,
                (None, Some(tasks)) => cms_entries(tasks.items())?,
                (None, None) => Vec::new(),
            }
        }
        _ => {
            let items = yaml::read_list(&path)?;
            // The list may be the whole file, or the value of its key `problems`.
            let inner = items.first().and_then(|first| first.get("problems"));
            yaml_entries(inner.map_or(&items, Node::items))?
        }
    };
    let (mut ids, mut labels) = (HashSet::new(), HashSet::new());
    for Entry { id, label, line, .. } in &entries {
        for (seen, word) in [(&mut ids, id), (&mut labels, label)] {
            if !seen.insert(word) {
                let error = FileError::new(&path, format!("`{word}` is used for two problems")).at_line(*line);
                return Err(error.with_help("give each its own"));
            }
        }
    }
    Ok((name == PROBLEMS || !entries.is_empty()).then_some(ProblemList { path, entries }))
}

fn yaml_entries(nodes: &[Node]) -> Result<Vec<Entry>, FileError> {
    let mut entries = Vec::new();
    for node in nodes.iter().filter(|node| !node.is_null()) {
        let id =
            node.any(&ID_KEYS).ok_or_else(|| node.error("a problem has no `id`").with_help("write `- id: NAME`"))?;
        let label = node.any(&LABEL_KEYS).map_or(Ok(letter(entries.len())), |it| it.text().map(str::to_owned))?;
        let others = node.entries()?.filter(|it| !ID_KEYS.contains(&&*it.key) && !LABEL_KEYS.contains(&&*it.key));
        let keys = others.filter_map(|it| Some((it.key.to_string(), it.text().ok()?.to_owned()))).collect();
        entries.push(Entry { id: id.text()?.to_owned(), label, keys, line: id.error("").line });
    }
    Ok(entries)
}

/// CMS lists only the names of the tasks' folders.
fn cms_entries(names: &[Node]) -> Result<Vec<Entry>, FileError> {
    let entry = |(index, name): (usize, &Node)| {
        Ok(Entry {
            id: name.text()?.to_owned(),
            label: letter(index),
            keys: BTreeMap::new(),
            line: name.error("").line,
        })
    };
    names.iter().enumerate().map(entry).collect()
}

/// Polygon names a problem's folder after the end of its address, and prints its index in capitals.
fn polygon_entries(path: &Path) -> Result<Vec<Entry>, FileError> {
    let text = paths::read_text(path, MANIFEST_SIZE)?;
    let document = xml::parse(&text, path)?;
    let mut entries = Vec::new();
    for problem in Element::root(&document, path).all("problems/problem") {
        let id = problem.require("url")?.trim_end_matches('/').rsplit('/').next().unwrap_or_default().to_owned();
        let label = problem.get("index").map_or(letter(entries.len()), str::to_uppercase);
        entries.push(Entry { id, label, keys: BTreeMap::new(), line: None });
    }
    Ok(entries)
}

/// The English name in `contest.xml`, or else the first.
pub fn polygon_title(folder: &Path) -> Option<String> {
    let path = paths::join(folder, POLYGON);
    let text = paths::read_text(&path, MANIFEST_SIZE).ok()?;
    let document = xml::parse(&text, &path).ok()?;
    let names = Element::root(&document, &path).all("names/name");
    let english = names.iter().find(|name| name.get("language") == Some("english"));
    english.or(names.first())?.get("value").map(str::to_owned)
}

/// `A` to `Z`, then `AA`.
pub fn letter(index: usize) -> String {
    let front = if index < 26 { String::new() } else { letter(index / 26 - 1) };
    format!("{front}{}", char::from(b'A' + (index % 26) as u8))
}
