//! Finds statements by their file names, and the files that replace a sample in them.

use super::guard::{PathGuard, check_own_file};
use super::paths;
use crate::error::FileError;
use crate::inputs::statement::{Document, Markup, Outline};
use crate::model::{Data, Format, Package, Problem, Statement, StatementText, TestCase};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

const NAMES: [&str; 2] = ["problem", "statement"];
/// From the best to read to the worst.
const EXTENSIONS: [&str; 6] = ["md", "tex", "html", "htm", "txt", "pdf"];
const FOLDERS: [&str; 2] = ["statement", "problem_statement"];
/// The name of a pasted statement. In a folder of several problems it follows the name of a source, and a dot.
pub const PASTED: &str = "statement.txt";
pub const MAX_BYTES: u64 = 1 << 20;
/// A saved page has its scripts and styles too.
const MAX_HTML_BYTES: u64 = 8 << 20;

/// `problem.EXT` and `statement.EXT` in the root, and those or `problem.LANGUAGE.EXT` in a statement folder.
pub fn find(root: &Path, guard: &PathGuard) -> Vec<Statement> {
    in_folder(root)
        .into_iter()
        .filter(|path| path.is_file() && guard.check(path).is_ok())
        .filter_map(statement)
        .collect()
}

/// What has the name of a statement of the problem in this folder, even if it cannot be read.
pub fn in_folder(root: &Path) -> Vec<PathBuf> {
    // The root is not listed, because it may hold all the cases.
    let in_root = NAMES.iter().flat_map(|name| EXTENSIONS.map(|end| paths::join(root, format!("{name}.{end}"))));
    let in_folders = FOLDERS.iter().flat_map(|name| paths::children(&paths::join(root, name)).unwrap_or_default());
    in_root
        .filter(|path| paths::present(path))
        .chain(in_folders)
        .filter_map(statement)
        .map(|found| found.path)
        .collect()
}

/// The names that the statement for a source with this stem may have.
pub fn names_for(stem: &str) -> impl Iterator<Item = String> {
    EXTENSIONS.iter().map(move |extension| format!("{stem}.statement.{extension}"))
}

/// The `a` of `a.statement.txt`.
pub fn source_stem(path: &Path) -> Option<String> {
    let (stem, extension) = path.file_name()?.to_str()?.rsplit_once(".statement.")?;
    (!stem.is_empty() && EXTENSIONS.contains(&extension)).then(|| stem.to_owned())
}

/// Whether a statement may be in a file of this type.
pub fn is_document(path: &Path) -> bool {
    path.extension().is_some_and(|extension| EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)))
}

pub fn is_pdf(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("pdf"))
}

fn statement(path: PathBuf) -> Option<Statement> {
    let file_name = paths::name_of(&path);
    let (stem, extension) = file_name.rsplit_once('.')?;
    let (name, language) = stem.split_once('.').map_or((stem, None), |(name, it)| (name, Some(it.to_owned())));
    (NAMES.contains(&name) && EXTENSIONS.contains(&extension)).then_some(Statement { language, path })
}

/// The statements to read, from the best: text before PDF, and English before other languages.
pub fn paths_to_read(package: &Package) -> Vec<PathBuf> {
    let with_no_language = |path: &PathBuf| Statement { language: None, path: path.clone() };
    let mut statements = match package.format {
        Format::Plain => {
            let own = package.choice.statement.own.iter();
            own.map(|path| statement(path.clone()).unwrap_or_else(|| with_no_language(path))).collect()
        }
        _ => package.metadata.statements.clone(),
    };
    if statements.is_empty() && package.format == Format::Native {
        let beside_cases = in_folder(&package.paths.data).into_iter();
        statements
            .extend(beside_cases.filter(|path| check_own_file(&package.paths, path).is_ok()).filter_map(statement));
    }
    statements.sort_by_key(|statement| {
        let extension = statement.path.extension().unwrap_or_default();
        let is_foreign = statement.language.as_ref().is_some_and(|language| !language.starts_with("en"));
        (is_pdf(&statement.path), is_foreign, EXTENSIONS.iter().position(|known| extension == *known))
    });
    statements.into_iter().map(|statement| statement.path).collect()
}

/// The text of a statement other than a PDF.
pub fn read(path: &Path) -> Result<String, FileError> {
    let max_bytes = if markup(path) == Markup::Html { MAX_HTML_BYTES } else { MAX_BYTES };
    // A package's LaTeX may be in Latin-1, and its bounds are still ASCII. In other text, `≤` or `·` would be lost.
    match markup(path) {
        Markup::Latex => paths::read_for_searching(path, max_bytes),
        _ => paths::read_text(path, max_bytes),
    }
}

/// Fails if the statement must not be used. Otherwise it gives what makes it less useful than it could be.
pub fn check(statement: &StatementText) -> Result<Option<FileError>, FileError> {
    let document = document(statement, &BTreeMap::new());
    let fault = |message| FileError::new(&statement.path, message);
    if document.sentences.is_empty() {
        return Err(fault("has no text"));
    } else if document.has_several_problems() {
        return Err(fault("describes several problems").with_help("keep only this problem's part"));
    }
    let lost = fault("has no formulas, since a browser cannot copy those of that page")
        .with_help("save the whole page as statement.html instead");
    Ok(document.has_lost_formulas().then_some(lost))
}

fn markup(path: &Path) -> Markup {
    Markup::of_extension(&path.extension().unwrap_or_default().to_string_lossy())
}

fn document(statement: &StatementText, constants: &BTreeMap<String, String>) -> Document {
    Document::read(&statement.text, markup(&statement.path), constants)
}

/// The statements that the command has read, as sentences. The best one is first.
pub fn documents(problem: &Problem) -> Vec<(PathBuf, Document)> {
    let read = |statement: &StatementText| (statement.path.clone(), document(statement, &problem.programs.constants));
    problem.metadata.texts.iter().map(read).collect()
}

/// The statement that a draft and the comparison follow.
pub fn main_statement(problem: &Problem) -> Option<(PathBuf, Document)> {
    let statement = problem.metadata.texts.first()?;
    Some((statement.path.clone(), document(statement, &problem.programs.constants)))
}

/// Whether the grammar finds any value of an input in it.
pub fn lists_an_input(statement: &StatementText) -> bool {
    !Outline::of(&document(statement, &BTreeMap::new())).values.is_empty()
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

/// The English names of languages, with their ISO 639 codes.
const LANGUAGES: &str = "arabic:ar armenian:hy azerbaijani:az belarusian:be bengali:bn bulgarian:bg chinese:zh \
    croatian:hr czech:cs danish:da dutch:nl english:en estonian:et finnish:fi french:fr georgian:ka german:de \
    greek:el hebrew:he hindi:hi hungarian:hu indonesian:id italian:it japanese:ja kazakh:kk korean:ko kyrgyz:ky \
    latvian:lv lithuanian:lt mongolian:mn norwegian:no persian:fa polish:pl portuguese:pt romanian:ro russian:ru \
    serbian:sr slovak:sk slovene:sl slovenian:sl spanish:es swedish:sv tajik:tg thai:th turkish:tr ukrainian:uk uzbek:uz \
    vietnamese:vi";

fn languages() -> impl Iterator<Item = (&'static str, &'static str)> {
    LANGUAGES.split(' ').filter_map(|pair| pair.split_once(':'))
}

/// The ISO 639 code of a language as a package names it. Polygon and CMS use English names.
pub fn language_code(language: Option<&str>) -> String {
    let given = language.filter(|name| !name.is_empty()).unwrap_or("en");
    languages().find(|(name, _)| *name == given).map_or(given, |(_, code)| code).to_owned()
}

/// The English name of the language with this code.
pub fn language_name(code: &str) -> Option<&'static str> {
    languages().find(|(_, own)| *own == code).map(|(name, _)| name)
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

/// The input and the output of a sample, as the statement shows them.
pub fn shown_sample(problem: &Problem, case: &TestCase) -> [Option<Data>; 2] {
    let own = |extension| sample_file(problem, case, extension).map(Data::File);
    [own("in.statement").or(Some(case.input.clone())), own("ans.statement").or(own("out")).or(case.answer.clone())]
}

/// The `.interaction` files among the samples. One need not have an input.
pub fn stored_interactions(problem: &Problem) -> Vec<PathBuf> {
    let mut files = paths::children(&problem.paths.in_data("sample")).unwrap_or_default();
    files.retain(|it| {
        it.extension().is_some_and(|end| end == "interaction") && check_own_file(&problem.paths, it).is_ok()
    });
    files
}
