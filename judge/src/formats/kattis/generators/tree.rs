//! The folders of `generators.yaml`: what they pass on, how their entries are numbered, and what they include.

use super::case::{Context, Inherited, Rule, counts, is_case};
use crate::error::FileError;
use crate::formats::yaml::Node;
use crate::model::GeneratedCase;
use std::collections::HashMap;

const MAX_CASES: usize = 100_000;
/// In the order in which their cases are numbered. The plural names are those of older versions.
const TOP_FOLDERS: [&str; 12] = [
    "sample",
    "secret",
    "invalid_output",
    "invalid_outputs",
    "invalid_answer",
    "invalid_answers",
    "invalid_input",
    "invalid_inputs",
    "valid_output",
    "valid_outputs",
    "testing_tool_test",
    "fuzz",
];

struct Reader<'a> {
    context: &'a Context<'a>,
    rules: Vec<Rule>,
    /// By name, an index in `rules`.
    named: HashMap<String, usize>,
    /// By key, the names of the cases and folders that `include` can mean by it.
    keys: HashMap<&'a str, Vec<String>>,
    /// Cases are numbered through the whole file, and folders within their parent.
    cases: Numbering,
}

struct Numbering {
    last: usize,
    total: usize,
}

impl Numbering {
    fn next(&mut self, key: &str) -> String {
        self.last += 1;
        let number = format!("{:01$}", self.last, self.total.to_string().len());
        if key.is_empty() { number } else { format!("{number}-{key}") }
    }
}

pub fn read(context: &Context<'_>) -> Result<Vec<Rule>, FileError> {
    if let Some(data) = context.file.get("data").filter(|data| data.is_list()) {
        return Err(data.error("the top `data` must not be a list").with_help("write `sample:` with no dash"));
    }
    let cases = Numbering { last: 0, total: numbered_cases(context.file)? };
    let mut reader = Reader { context, rules: Vec::new(), named: HashMap::new(), keys: HashMap::new(), cases };
    reader.folder("", context.file, &Inherited::default())?;
    Ok(reader.rules)
}

/// A folder's entries in the order in which they are read, and whether they are numbered.
fn children(folder: &Node) -> Result<(Vec<&Node>, bool), FileError> {
    let Some(data) = folder.get("data") else { return Ok((Vec::new(), false)) };
    if !data.is_list() {
        let mut entries: Vec<_> = data.all_entries()?.iter().collect();
        entries.sort_by_key(|entry| &entry.key);
        return Ok((entries, false));
    }
    let only_entry = |item| match Node::all_entries(item)? {
        [entry] => Ok(entry),
        _ => {
            Err(item.error("an item of a numbered list must have one name").with_help("indent its keys below the name"))
        }
    };
    Ok((data.list().iter().map(only_entry).collect::<Result<_, _>>()?, true))
}

fn numbered_cases(folder: &Node) -> Result<usize, FileError> {
    let (entries, is_numbered) = children(folder)?;
    let cases_of = |entry| match is_case(entry) {
        true if is_numbered => Ok(counts(entry)?.len()),
        true => Ok(0),
        false => numbered_cases(entry),
    };
    entries.into_iter().map(cases_of).sum()
}

/// The name of an entry of a folder. It is checked, because it becomes a path.
fn below(folder: &str, name: &str, at: &Node) -> Result<String, FileError> {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || "_.-".contains(c);
    if name.is_empty() || name.starts_with(['.', '-']) || name.len() > 240 || !name.chars().all(is_allowed) {
        let help = "use up to 240 ASCII letters, digits, `_`, `.` and `-`, and no `.` or `-` first";
        return Err(at.error(format!("{name:?} is not a name for a case or a folder")).with_help(help));
    }
    Ok(if folder.is_empty() { name.to_owned() } else { format!("{folder}/{name}") })
}

impl<'a> Reader<'a> {
    fn folder(&mut self, name: &str, node: &'a Node, outer: &Inherited) -> Result<(), FileError> {
        let inherited = outer.with(node, self.context)?;
        for base in ["test_group", "testdata"] {
            if let Some(settings) = node.get(&format!("{base}.yaml")) {
                self.add(self.context.group_file(below(name, base, settings)?, settings)?, settings)?;
            }
        }
        // Before the folder's own cases exist, so that it cannot include them.
        let included = node.get("include").map_or(&[][..], Node::list).iter().map(|key| Ok((key, self.cases_of(key)?)));
        let included = included.collect::<Result<Vec<_>, FileError>>()?;

        let (mut entries, is_numbered) = children(node)?;
        if name.is_empty() {
            // The others are reported as unknown keys.
            entries = TOP_FOLDERS.iter().flat_map(|top| entries.iter().copied().find(|it| *it.key == **top)).collect();
            entries.retain(|entry| !entry.is_null());
        }
        let mut folders = Numbering { last: 0, total: entries.iter().filter(|entry| !is_case(entry)).count() };
        for entry in entries {
            if is_case(entry) {
                self.cases(name, entry, is_numbered, &inherited)?;
            } else {
                let own = if is_numbered { folders.next(&entry.key) } else { entry.key.to_string() };
                let own = below(name, &own, entry)?;
                self.keys.entry(&entry.key).or_default().push(own.clone());
                self.folder(&own, entry, &inherited)?;
            }
        }
        for (key, originals) in included {
            originals.into_iter().try_for_each(|original| self.include(name, original, key))?;
        }
        Ok(())
    }

    /// One case, or one for each value of its `count`.
    fn cases(&mut self, folder: &str, node: &'a Node, is_numbered: bool, outer: &Inherited) -> Result<(), FileError> {
        let (counts, first) = (counts(node)?, self.rules.len());
        let (lowest, highest) =
            counts.iter().fold((i64::MAX, i64::MIN), |(low, high), &it| (low.min(it), high.max(it)));
        let is_consecutive = highest.abs_diff(lowest) + 1 == counts.len() as u64;
        let width = if is_consecutive { lowest.to_string().len().max(highest.to_string().len()) } else { 0 };
        for count in counts {
            let mut own = if is_numbered { self.cases.next(&node.key) } else { node.key.to_string() };
            own.extend(node.get("count").map(|_| format!("-{count:0width$}")));
            let mut rule = self.context.case(below(folder, &own, node)?, node, count, outer)?;
            if rule.ignores_count {
                rule.case.same_as = self.rules.get(first).map(|first| first.case.name.clone());
            }
            self.keys.entry(&node.key).or_default().push(rule.case.name.clone());
            self.add(rule, node)?;
        }
        Ok(())
    }

    /// The indices of the cases that a key of `include` stands for.
    fn cases_of(&self, key: &Node) -> Result<Vec<usize>, FileError> {
        let text = key.text()?;
        let name = match self.keys.get(text).map_or(&[][..], Vec::as_slice) {
            [only] => only,
            [] => {
                let error = key.error(format!("there is no earlier case or folder `{text}` to include"));
                return Err(error.with_help("write its key, with no folder and no number"));
            }
            [first, second, ..] => return Err(key.error(format!("`{text}` could mean {first} or {second}"))),
        };
        let is_meant = |own: &str| own.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'));
        let cases = self.rules.iter().enumerate().filter(|(_, it)| !it.is_group_file && is_meant(&it.case.name));
        Ok(cases.map(|(index, rule)| rule.included.unwrap_or(index)).collect())
    }

    fn include(&mut self, folder: &str, original: usize, key: &Node) -> Result<(), FileError> {
        let rule = self.rules[original].clone();
        let name = below(folder, rule.case.name.rsplit('/').next().unwrap_or_default(), key)?;
        if self.named.get(&name).is_some_and(|&known| self.rules[known].included == Some(original)) {
            return Ok(());
        }
        let same_as = rule.case.same_as.clone().or(Some(rule.case.name.clone()));
        let case = GeneratedCase { is_declared: super::case::is_declared(&name), name, same_as, ..rule.case.clone() };
        self.add(Rule { case, included: Some(original), ..rule }, key)
    }

    fn add(&mut self, rule: Rule, at: &Node) -> Result<(), FileError> {
        if self.named.insert(rule.case.name.clone(), self.rules.len()).is_some() {
            return Err(at.error(format!("two cases are called {}", rule.case.name)).with_help("rename one of them"));
        }
        if self.rules.len() == MAX_CASES {
            return Err(at.error(format!("there are more than {MAX_CASES} cases")));
        }
        self.rules.push(rule);
        Ok(())
    }
}
