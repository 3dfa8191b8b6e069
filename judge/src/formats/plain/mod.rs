//! A plain folder: cases under any of the usual names, perhaps of several problems, and among any other files.

mod choice;
mod label;
mod reach;
mod saved;

pub use label::{case_prefix, is_lettered, is_named_only_after, names_a_problem};
pub use reach::is_home;
pub use saved::has_saved_cases;

use super::config::{self, Config};
use super::guard::PathGuard;
use super::settings::SharedKeys;
use super::{markers, native, pairing, paths};
use crate::error::FileError;
use crate::model::{Code, Format, Package, Settings};
use choice::{Chooser, MANIFEST};
use label::Solution;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// What a command needs from a plain folder.
#[derive(Clone, Debug, Default)]
pub struct Focus {
    /// The program whose name and folder choose the cases.
    pub source: Option<PathBuf>,
    /// The cases of other problems too.
    pub wants_all: bool,
    /// Only the settings.
    pub wants_none: bool,
    /// The user named the folder, so all of it is searched.
    pub is_named: bool,
}

pub fn read(package: &mut Package, focus: &Focus, guard: &PathGuard) -> Result<(), FileError> {
    let root = package.paths.root.clone();
    package.format = Format::Plain;
    package.paths.data = root.clone();
    let mut own = read_config(&root)?;
    let solution = focus.source.as_deref().map(|source| Solution::named(source, &root));
    let reach = reach::Reach::of(&root, focus.is_named, solution.as_ref());
    (package.cases, package.case_faults) = pairing::cases_and_faults(&root, |below| reach.skips(below), package)?;
    reach.report(package);
    let saved_files = saved::find(package);

    if let Some(solution) = &solution {
        let chooser = Chooser::new(solution, package, saved_files.iter().any(|file| file.is_for(solution)));
        package.choice = chooser.choose(&package.cases);
        let name_of = |file: &str| {
            Some(markers::read(Path::new(file).strip_prefix(&root).unwrap_or(file.as_ref()).to_str()?)?.name)
        };
        if focus.wants_all {
            (package.choice.left_out, package.choice.notes) = Default::default();
        } else {
            package.findings.retain(|it| name_of(&it.path).is_none_or(|name| !chooser.is_foreign(&name)));
        }
    }
    let mut settings = saved::read(package, &saved_files, solution.as_ref(), focus.wants_all);
    settings = own.defaults.or(&settings);
    if let Some(solution) = &solution {
        note_own_output(package, solution);
        settings = of_subfolder(package, solution)?.or(&settings);
    }
    if package.paths.archive.is_some() {
        settings = settings.named_by_user(false);
    }
    if focus.wants_none {
        (package.cases, package.findings, own.subtasks) = Default::default();
    }
    own.conflicts.into_iter().for_each(|conflict| conflict.warn(Code::ConflictingSettings, package));
    native::finish(package, SharedKeys { settings, subtasks: own.subtasks, ..SharedKeys::default() }, guard)
}

fn read_config(folder: &Path) -> Result<Config, FileError> {
    let (mut config, path) = (Config::default(), paths::join(folder, config::FILE));
    if paths::present(&path) {
        config.read(&path)?;
    }
    Ok(config)
}

/// The settings of the problem's own subfolder, as if the command had been started there.
fn of_subfolder(package: &Package, solution: &Solution) -> Result<Settings, FileError> {
    let root = &package.paths.root;
    let own = package.cases.iter().filter(|case| package.choice.own.contains(&case.name));
    let inputs: BTreeSet<_> = own.filter_map(|case| case.input.path()?.parent()).collect();
    let own_folder = (!inputs.is_empty()).then_some(solution.folder.as_path());
    let starts = own_folder.into_iter().chain(inputs.into_iter().map(|it| it.strip_prefix(root).unwrap_or(it)));
    for folder in starts.flat_map(Path::ancestors).filter(|folder| *folder != Path::new("")) {
        let folder = paths::join(root, folder);
        let settings = match [MANIFEST, config::FILE].map(|name| paths::present(&folder.join(name))) {
            [true, _] => native::settings_of(&folder)?,
            [_, true] => read_config(&folder)?.defaults,
            _ => continue,
        };
        // The globs of its groups do not fit the names that the cases have from here.
        return Ok(Settings { has_groups: false, ..settings });
    }
    Ok(Settings::default())
}

/// A template that redirects its output leaves a file that looks like an answer, and that it then matches.
fn note_own_output(package: &mut Package, solution: &Solution) {
    let beside = [package.paths.root.clone(), paths::join(&package.paths.root, &solution.folder)];
    let text = label::text_of(&solution.path);
    let is_in_source = |name: &str| [format!("\"{name}\""), format!("'{name}'")].iter().any(|it| text.contains(it));
    let writes_files = ["freopen", "ofstream", "FileWriter", "open("].iter().any(|call| text.contains(call));
    let is_suspect = |answer: &&PathBuf| {
        let name = paths::name_of(answer);
        beside.iter().any(|folder| paths::or_dot(folder) == paths::or_dot(answer.parent().unwrap_or(answer)))
            && (pairing::is_named_output(answer)
                || writes_files
                    && (is_in_source(&name)
                        || name.rsplit_once('.').is_some_and(|it| is_in_source(it.0) && it.0.len() > 2)))
    };
    let chosen = package.cases.iter().filter(|case| !package.choice.left_out.contains(&case.name));
    for answer in chosen.filter_map(|case| case.answer.as_ref()?.path()).filter(is_suspect).cloned().collect::<Vec<_>>()
    {
        let message = "is used as the answer, but may be a program's own earlier output";
        FileError::new(&answer, message).note(Code::OwnOutput, package);
    }
}
