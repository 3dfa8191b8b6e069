//! `extend`, with which a suite takes more cases from files.

use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::paths::{self, MANIFEST_SIZE};
use crate::formats::plain::saved::suite::SavedCase;
use crate::formats::walk;
use crate::formats::yaml::Node;
use crate::model::{Data, Scope};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The cases of one entry of `extend` in the file `suite`.
pub fn cases(entry: &Node, suite: &Path, guard: &PathGuard) -> Result<Vec<SavedCase>, FileError> {
    let is_text = required(entry, "type")?.choice(&[("Text", true), ("SystemTestCases", false)])?;
    if is_text { text_cases(entry, suite, guard) } else { system_cases(entry, suite) }
}

fn required<'a>(entry: &'a Node, key: &str) -> Result<&'a Node, FileError> {
    entry.get(key).ok_or_else(|| entry.error(format!("this entry of `extend` has no `{key}`")))
}

fn text_cases(entry: &Node, suite: &Path, guard: &PathGuard) -> Result<Vec<SavedCase>, FileError> {
    let path = required(entry, "path")?;
    let folder: PathBuf = suite.with_file_name(path.text()?).components().collect();
    if folder.is_dir() {
        guard.check(&folder)?;
        return cases_in(&folder, &glob(required(entry, "in")?)?, &glob(required(entry, "out")?)?, Some(guard));
    }
    // Every suite names an empty folder for the user's own cases, which Git does not keep.
    if folder == suite.with_extension("") {
        return Ok(Vec::new());
    }
    let error = path.error(format!("`extend` takes cases from {}, which is not a folder", folder.display()));
    Err(error.with_help("correct the path, remove the entry, or choose other cases with -t"))
}

fn glob(node: &Node) -> Result<Scope, FileError> {
    node.parsed(as_in_gitignore)
}

/// A pattern with no slash matches at any depth.
fn as_in_gitignore(pattern: &str) -> Result<Scope, String> {
    let whole = match pattern.contains('/') {
        true => pattern.trim_start_matches("./").trim_start_matches('/').to_owned(),
        false => format!("**/{pattern}"),
    };
    Scope::try_from(whole).map_err(|error| error.to_string())
}

/// The files that match are paired by their names, without folders and extensions.
fn cases_in(
    folder: &Path,
    inputs: &Scope,
    answers: &Scope,
    guard: Option<&PathGuard>,
) -> Result<Vec<SavedCase>, FileError> {
    let files = walk::list(folder, |_| None, guard)?.files;
    let by_name = |pattern: &Scope| {
        let below =
            |file: &walk::File| paths::text_of(file.path.strip_prefix(folder).unwrap_or(&file.path).as_os_str());
        let mut found = BTreeMap::new();
        for file in files.iter().filter(|file| pattern.matches(&below(file))) {
            let name = paths::text_of(file.path.file_stem().unwrap_or_default());
            if let Some(other) = found.insert(name, file.usable()?) {
                let message = format!("would be the same case as {}", other.display());
                return Err(FileError::new(&file.path, message).with_help("rename one of them"));
            }
        }
        Ok(found)
    };
    let (inputs, mut answers) = (by_name(inputs)?, by_name(answers)?);
    let with_answer =
        |(name, input): (String, _)| SavedCase::new(&name, Data::File(input), answers.remove(&name).map(Data::File));
    let mut cases = Vec::from_iter(inputs.into_iter().map(with_answer));
    for (name, answer) in answers {
        let error = FileError::new(&answer, "this answer has no input").with_help("add the input, or remove it");
        cases.push(SavedCase::missing(&name, error));
    }
    cases.sort_by(|a, b| paths::natural_order(&a.name, &b.name));
    Ok(cases)
}

/// cargo-compete downloads these into its cache, in a folder that is named after the problem's address.
fn system_cases(entry: &Node, suite: &Path) -> Result<Vec<SavedCase>, FileError> {
    let alias = paths::text_of(suite.file_stem().unwrap_or_default());
    let url = entry.get("problem").map(Node::text).transpose()?.map(str::to_owned);
    let folder = url.or_else(|| url_in_manifest(suite, &alias)).and_then(|url| download_folder(&url));
    let pattern = |text| as_in_gitignore(text).expect("a valid pattern");
    let cases = folder.filter(|folder| folder.is_dir());
    let cases = cases.map(|folder| cases_in(&folder, &pattern("in/*.txt"), &pattern("out/*.txt"), None)).transpose()?;
    cases.filter(|cases| !cases.is_empty()).ok_or_else(|| {
        let help = format!("run `cargo compete test {alias}` once, remove the entry, or choose other cases with -t");
        entry.error("`extend` asks for the system test cases, which are not downloaded").with_help(help)
    })
}

fn url_in_manifest(suite: &Path, alias: &str) -> Option<String> {
    let text = paths::read_text(&suite.ancestors().nth(2)?.join("Cargo.toml"), MANIFEST_SIZE).ok()?;
    let manifest: toml::Table = text.parse().ok()?;
    let metadata = manifest.get("package")?.get("metadata")?.get("cargo-compete")?;
    let mut targets = ["bin", "example"].iter().filter_map(|kind| metadata.get(kind)?.as_table()).flatten();
    let (_, target) =
        targets.find(|(name, it)| it.get("alias").and_then(toml::Value::as_str).unwrap_or(name) == alias)?;
    let problem = target.get("problem")?;
    // Older versions wrote a table.
    Some(problem.get("url").unwrap_or(problem).as_str()?.to_owned())
}

fn download_folder(url: &str) -> Option<PathBuf> {
    let host_and_path = url.split_once("://")?.1.split(['?', '#']).next()?;
    let mut folder = dirs::cache_dir()?.join("cargo-compete/system-test-cases");
    folder.extend(host_and_path.split('/').filter(|part| !["", ".", ".."].contains(part)));
    Some(folder)
}
