//! Finds problems and reads them. Nothing here runs a program or writes into a package.
//!
//! `locate` finds the problems, `read` gives the `Package` of each, and `resolve` applies the user's settings to it.

mod archive;
mod companion;
mod config;
mod contest;
mod detect;
mod dialogue;
pub mod export;
mod guard;
mod kattis;
mod label_rules;
mod labels;
mod library_checker;
pub mod lineup;
mod locate;
pub mod markdown;
mod markers;
mod messages;
mod native;
mod neighbours;
mod own_output;
mod pairing;
mod paths;
mod placeholder;
mod placeholder_check;
mod plain;
mod polygon;
mod problem_list;
mod promises;
mod resolve;
mod settings;
mod settings_file;
mod source_text;
mod spec;
mod statements;
mod submissions;
mod subtask_args;
mod subtasks;
mod tag;
mod task;
#[cfg(test)]
mod tests;
mod toml_file;
mod trust;
mod unused;
mod walk;
mod words;
mod yaml;

pub use companion::Task;
pub use config::{Config, own_config_file, possible_config_files, read_config};
pub use contest::{EXPORT_MARK, is_exported_contest};
pub use detect::manifest_in;
pub use labels::{LabelScope, requirement};
pub use locate::{Location, is_workspace, locate, locate_by_source};
pub use pairing::{answer_beside, answer_for};
pub use paths::{expand_home, files_beside};
pub use plain::{Focus, case_prefix, is_named_as_tool, is_named_only_after, names_a_problem};
pub use resolve::resolve;
pub use settings::{parse_file_name, parse_tolerance};
pub use spec::FILE as SPEC_FILE;
pub use statements::{
    MAX_BYTES as MAX_STATEMENT_BYTES, PASTED as PASTED_STATEMENT, check as check_statement,
    documents as statement_documents, is_document, is_pdf, is_rendered, language_code, lists_an_input, main_statement,
    markup_name, paths_to_read as statement_paths, read as read_statement, sample_file, shown_sample,
    stored_interactions, title_in,
};
pub use unused::is_source;

use crate::error::FileError;
use crate::model::{Archive, Format, Package, Paths, Problem};
use detect::Layout;
use guard::PathGuard;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Reads a package. `config` only says where else its links may lead, and which languages the user has added.
/// A zip is unpacked below `scratch`.
pub fn read(at: &Location, config: &Config, scratch: &Path) -> Result<Package, FileError> {
    let paths = Paths { root: at.path.clone(), ..Paths::default() };
    let mut package = Package { name: at.name.clone(), paths, ..Package::default() };
    read_into(&mut package, &at.focus, config, scratch).map_err(|error| error.shown(&package.paths))?;
    at.left_out.iter().for_each(|(code, error)| error.clone().warn(code.clone(), &mut package));
    Ok(package)
}

fn read_into(package: &mut Package, focus: &Focus, config: &Config, scratch: &Path) -> Result<(), FileError> {
    let new_folder = || {
        let folder = tempfile::tempdir_in(scratch).and_then(|folder| folder.keep().canonicalize());
        folder.map_err(|error| FileError::new(scratch, format!("cannot be written: {error}")))
    };
    let mut guard = match package.paths.archive {
        Some(_) => PathGuard::without_project(&package.paths.root, &[]),
        None => PathGuard::around(&package.paths.root, &[]),
    };
    config.open_to(&mut guard);
    package.paths.territory = Arc::new(guard.territory.clone());
    // Each reader returns the files that it has read or that its manifest declares, besides those in the package.
    let declared = match Layout::of(&package.paths.root) {
        Layout::Native => native::read(package, &guard)?,
        Layout::Plain => plain::read(package, focus, &guard).map(|()| Vec::new())?,
        Layout::Kattis => kattis::read(package, &guard)?,
        Layout::Polygon => polygon::read(package, &guard, &new_folder()?)?,
        Layout::LibraryChecker => library_checker::read(package, &guard)?,
        Layout::Task => task::read(package, &guard)?,
        Layout::Zip => {
            let (zip, unpacked) = (package.paths.root.clone(), new_folder()?);
            package.paths.archive = Some(Archive { zip: zip.clone(), unpacked: unpacked.clone() });
            package.paths.root = archive::unpack(&zip, &unpacked)?;
            return read_into(package, &Focus { is_named: true, ..Focus::default() }, config, scratch);
        }
    };
    spec::find(package, &guard)?;
    plain::find_neighbours(package, focus.source.as_deref(), &focus.roles);
    package.paths.settings_file = settings_file::describe(package, config);
    let is_foreign = trust::is_foreign(package, config);
    Arc::make_mut(&mut package.paths.territory).is_foreign = is_foreign;
    if package.format == Format::Native || (package.format == Format::Plain && is_foreign) {
        trust::check_native(package, &guard)?;
    }
    unused::report(package, declared, config)
}

/// The folder of the files that contestants get with the statement.
pub fn attachments_folder(problem: &Problem) -> PathBuf {
    let name = if problem.format == Format::Task { task::ATTACHMENTS } else { "attachments" };
    paths::join(&problem.paths.root, name)
}
