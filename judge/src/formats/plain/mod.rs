//! A plain folder: cases under any of the usual names, perhaps of several problems, and among any other files.

mod beside;
mod choice;
mod label;
mod reach;
mod saved;
mod statement;

pub use beside::find as find_neighbours;
pub use beside::is_named_as_tool;
pub use label::{case_prefix, is_lettered, is_named_only_after, names_a_problem};
pub use reach::is_home;
pub use saved::has_saved_cases;

use super::config::{self, Config};
use super::guard::PathGuard;
use super::own_output::Writers;
use super::settings::SharedKeys;
use super::{markers, native, pairing, paths};
use crate::error::FileError;
use crate::model::{Code, Format, Package, Role, Settings};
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
    /// The programs to look for beside the source.
    pub roles: Vec<Role>,
}

pub fn read(package: &mut Package, focus: &Focus, guard: &PathGuard) -> Result<(), FileError> {
    let root = package.paths.root.clone();
    package.format = Format::Plain;
    package.paths.data = root.clone();
    let mut own = read_config(&root)?;
    let solution = focus.source.as_deref().map(|source| Solution::named(source, &root));
    let reach = reach::Reach::of(&root, focus.is_named, solution.as_ref());
    let for_program = |it: &Solution| Writers::for_program(&it.path, &paths::join(&root, &it.folder));
    let writers = solution.as_ref().map(for_program).unwrap_or_default();
    (package.cases, package.case_faults) =
        pairing::cases_and_faults(&root, |below| reach.skips(below), writers, package)?;
    reach.report(package);
    let saved_files = saved::find(package);

    let unnamed = Solution::new(Path::new(""), Path::new(""));
    let program = solution.as_ref().unwrap_or(&unnamed);
    let chooser = Chooser::new(program, package, saved_files.iter().any(|file| file.is_for(program)));
    if solution.is_some() {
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
    let has_several_saved = saved::are_for_several(&saved_files, solution.as_ref());
    let problems: BTreeSet<_> = package.cases.iter().filter_map(|case| chooser.problem_of(case)).collect();
    package.choice.has_several_problems = has_several_saved || problems.len() > 1;
    package.choice.statement = statement::choose(package, program, &chooser, has_several_saved, guard);
    let saved = saved::read(package, &saved_files, solution.as_ref(), focus.wants_all, guard);
    let saved = saved.or(&saved::read_competitest_options(package, solution.as_ref(), guard)?);
    let mut settings = own.defaults;
    if let Some(solution) = &solution {
        settings = of_subfolder(package, solution)?.or(&settings);
    }
    package.case_faults.retain(|fault| !fault.is_remedied_by(&settings));
    let mut settings = settings.or(&saved.named_by_user(true));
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
