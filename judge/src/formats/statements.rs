//! Finds statements by their file names.

use super::guard::PathGuard;
use super::paths;
use crate::model::Statement;
use std::path::{Path, PathBuf};

const NAMES: [&str; 2] = ["problem", "statement"];
const EXTENSIONS: [&str; 5] = ["md", "tex", "html", "pdf", "txt"];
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
