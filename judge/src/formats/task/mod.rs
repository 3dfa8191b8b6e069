//! Olympiad tasks, as CMS imports them and task-maker prepares them.

mod cases;
mod checks;
mod gen_file;
mod manifest;
mod programs;
mod samples;
mod subtasks;

use super::guard::PathGuard;
use super::{paths, statements};
use crate::error::FileError;
use crate::model::{
    CaseSettings, CompareMode, Comparison, Conventions, Format, JudgeMacro, Limits, Package, Statement,
};
use manifest::Manifest;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

pub use cases::{input_path, output_path};
pub use manifest::KEYS_FOR_CMS;
pub use subtasks::case_name;

pub const FILE: &str = "task.yaml";
/// The folders of statements. The second name is the Italian one, as for most parts of a task.
const STATEMENT_FOLDERS: [&str; 2] = ["statement", "testo"];
/// This is another way of task-maker to describe cases, which is not read.
const CASES_GEN: &str = "gen/cases.gen";
pub const ATTACHMENTS: &str = "att";

pub fn read(package: &mut Package, guard: &PathGuard) -> Result<Vec<PathBuf>, FileError> {
    let root = package.paths.root.clone();
    package.format = Format::Task;
    package.paths.data.clone_from(&root);
    package.conventions = Conventions {
        default_limits: Limits { output: Limits::TOOL.output, ..Limits::default() },
        generator_time: Duration::from_secs(60),
        answers_are_optional: true,
        judge_macro: Some(JudgeMacro::Eval),
        ..Conventions::default()
    };
    let comparison = Comparison { mode: CompareMode::WhiteDiff, ..Comparison::default() };
    package.case_settings = Arc::new(CaseSettings { comparison, ..CaseSettings::default() });

    let manifest = Manifest::read(package, guard)?;
    programs::refuse_other_kinds(package)?;
    programs::read_tools(package, guard)?;
    let mut used = cases::read(&manifest, package, guard)?;
    programs::read_solutions(&manifest.name, package, guard)?;
    package.metadata.statements = find_statements(&manifest, package, guard);
    manifest.warn_of_unread_keys(package);

    used.extend(
        [FILE, manifest::ORIGINAL, ATTACHMENTS].iter().chain(&STATEMENT_FOLDERS).map(|name| paths::join(&root, name)),
    );
    Ok(used)
}

/// Besides the usual names, a statement may be called `testo`, or after its language, as `english.pdf` is.
fn find_statements(manifest: &Manifest, package: &Package, guard: &PathGuard) -> Vec<Statement> {
    let root = &package.paths.root;
    let mut found = statements::find(root, guard);
    let files = STATEMENT_FOLDERS.iter().flat_map(|name| paths::children(&paths::join(root, name)).unwrap_or_default());
    for path in files.filter(|path| statements::is_document(path) && path.is_file() && guard.check(path).is_ok()) {
        let stem = paths::text_of(path.file_stem().unwrap_or_default());
        let code = statements::language_code(Some(&stem));
        if stem == "testo" {
            found.push(Statement { language: manifest.language.clone().or(Some("it".into())), path });
        } else if code != stem {
            found.push(Statement { language: Some(code), path });
        }
    }
    for statement in found.iter_mut().filter(|statement| statement.language.is_none()) {
        statement.language.clone_from(&manifest.language);
    }
    found
}
