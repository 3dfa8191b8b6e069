//! Finds statements by their file names.

use super::guard::PathGuard;
use super::paths;
use crate::model::{Problem, Statement};
use std::path::{Path, PathBuf};

const NAMES: [&str; 2] = ["problem", "statement"];
const EXTENSIONS: [&str; 5] = ["md", "tex", "html", "pdf", "txt"];
const MAX_BYTES: u64 = 1 << 20;
const FOLDERS: [&str; 2] = ["statement", "problem_statement"];

/// `problem.EXT` and `statement.EXT` in the root, and those or `problem.LANGUAGE.EXT` in a statement folder.
pub fn find(root: &Path, guard: &PathGuard) -> Vec<Statement> {
    // The root is not listed, because it may hold all the cases.
    let in_root = NAMES.iter().flat_map(|name| EXTENSIONS.map(|end| paths::join(root, format!("{name}.{end}"))));
    let in_folders = FOLDERS.iter().flat_map(|name| paths::children(&paths::join(root, name)).unwrap_or_default());
    in_root.chain(in_folders).filter(|path| path.is_file() && guard.check(path).is_ok()).filter_map(statement).collect()
}

fn statement(path: PathBuf) -> Option<Statement> {
    let file_name = paths::name_of(&path);
    let (stem, extension) = file_name.rsplit_once('.')?;
    let (name, language) = stem.split_once('.').map_or((stem, None), |(name, it)| (name, Some(it.to_owned())));
    (NAMES.contains(&name) && EXTENSIONS.contains(&extension)).then_some(Statement { language, path })
}

/// The statements in Markdown, LaTeX or plain text that can be read, the English one first.
pub fn texts(problem: &Problem) -> Vec<(PathBuf, String)> {
    let is_text = |it: &&Statement| it.path.extension().is_some_and(|end| end == "md" || end == "tex" || end == "txt");
    let mut statements: Vec<_> = problem.metadata.statements.iter().filter(is_text).collect();
    statements.sort_by_key(|it| it.language.as_ref().is_some_and(|language| !language.starts_with("en")));
    statements
        .into_iter()
        .filter_map(|it| Some((it.path.clone(), paths::read_text(&it.path, MAX_BYTES).ok()?)))
        .collect()
}
