//! Finds statements by their file names, and the files that replace a sample in them.

use super::guard::{PathGuard, check_own_file};
use super::paths;
use crate::inputs::statement::{Document, Markup};
use crate::model::{Format, Problem, Statement, TestCase};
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

/// The statements in Markdown, LaTeX or plain text that can be read, to look for formulas in. The English one is first.
pub fn texts(problem: &Problem) -> Vec<(PathBuf, String)> {
    let is_text = |it: &&Statement| it.path.extension().is_some_and(|end| end == "md" || end == "tex" || end == "txt");
    let mut statements: Vec<_> = problem.metadata.statements.iter().filter(is_text).collect();
    statements.sort_by_key(|it| it.language.as_ref().is_some_and(|language| !language.starts_with("en")));
    statements
        .into_iter()
        .filter_map(|it| Some((it.path.clone(), paths::read_for_searching(&it.path, MAX_BYTES).ok()?)))
        .collect()
}

/// The statements that can be read, as sentences. The English one is first.
pub fn documents(problem: &Problem) -> Vec<(PathBuf, Document)> {
    let read = |(path, text): (PathBuf, String)| {
        let markup = Markup::of_extension(&path.extension().unwrap_or_default().to_string_lossy());
        (path, Document::read(&text, markup, &problem.programs.constants))
    };
    texts(problem).into_iter().map(read).collect()
}

/// Whether it is Markdown. Library Checker's `task.md` has markup of its own.
pub fn is_rendered(problem: &Problem, statement: &Statement) -> bool {
    statement.path.extension().is_some_and(|end| end == "md") && problem.format != Format::LibraryChecker
}

/// What a statement that is not rendered is written in.
pub fn markup_name(statement: &Statement) -> &'static str {
    match statement.path.extension().and_then(|it| it.to_str()) {
        Some("tex") => "LaTeX",
        Some("md") => "Library Checker's own markup",
        _ => "not Markdown",
    }
}

/// The ISO 639 code of a language as a package names it. Polygon uses English names.
pub fn language_code(language: Option<&str>) -> String {
    const CODES: &str = "arabic:ar armenian:hy azerbaijani:az belarusian:be bengali:bn bulgarian:bg chinese:zh \
        croatian:hr czech:cs danish:da dutch:nl english:en estonian:et finnish:fi french:fr georgian:ka german:de \
        greek:el hebrew:he hindi:hi hungarian:hu indonesian:id italian:it japanese:ja kazakh:kk korean:ko kyrgyz:ky \
        latvian:lv lithuanian:lt mongolian:mn norwegian:no persian:fa polish:pl portuguese:pt romanian:ro russian:ru \
        serbian:sr slovak:sk slovenian:sl spanish:es swedish:sv tajik:tg thai:th turkish:tr ukrainian:uk uzbek:uz \
        vietnamese:vi";
    let name = language.filter(|name| !name.is_empty()).unwrap_or("en");
    CODES.split(' ').find_map(|pair| pair.strip_prefix(name)?.strip_prefix(':')).unwrap_or(name).to_owned()
}

/// The title in the language of this code, or else the problem's main one.
pub fn title_in<'a>(problem: &'a Problem, code: &str) -> Option<&'a String> {
    let own = problem.metadata.titles.iter().find(|(language, _)| language_code(Some(language)) == code);
    own.map(|(_, title)| title).or(problem.metadata.title())
}

/// A file such as `1.in.statement` beside a case of a Kattis package.
pub fn sample_file(problem: &Problem, case: &TestCase, extension: &str) -> Option<PathBuf> {
    let path = problem.paths.in_data(&format!("{}.{extension}", case.name));
    let is_own = || path.is_file() && check_own_file(&problem.paths, &path).is_ok();
    (problem.format.is_kattis() && is_own()).then_some(path)
}

/// The `.interaction` files among the samples. One need not have an input.
pub fn stored_interactions(problem: &Problem) -> Vec<PathBuf> {
    let mut files = paths::children(&problem.paths.in_data("sample")).unwrap_or_default();
    files.retain(|it| {
        it.extension().is_some_and(|end| end == "interaction") && check_own_file(&problem.paths, it).is_ok()
    });
    files
}
