//! Which of the user's files a package may use.
//!
//! The nearest `judge.toml` may have come with the package. It then opens nothing outside its own folder and the project.

use super::config::{Config, own_config_file};
use super::guard::{CONTEST_FILES, PathGuard};
use super::paths::real;
use crate::error::FileError;
use crate::model::{
    Format, LanguageEntry, Package, Problem, Settings, Source, Territory, TestCase, is_software, listed,
};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

fn folder_of(file: &Path) -> PathBuf {
    file.parent().and_then(real).unwrap_or_default()
}

impl Config {
    /// The nearest `judge.toml`, if it is above the package or in its project.
    pub fn file_around(&self, territory: &Territory) -> Option<&Path> {
        self.nearest.as_deref().filter(|file| territory.may_have_brought(&folder_of(file)))
    }

    /// The same if it is in the package or beside its contest's list, where a contestant would not keep settings.
    fn file_of_package(&self, territory: &Territory) -> Option<&Path> {
        let is_contests = |folder: &Path| CONTEST_FILES.iter().any(|name| folder.join(name).exists());
        self.file_around(territory)
            .filter(|file| folder_of(file).starts_with(&territory.package) || is_contests(&folder_of(file)))
    }

    /// Whether a real path that `file` names is open to the package.
    fn opens(&self, file: &Path, path: &Path, territory: &Territory) -> bool {
        self.file_around(territory) != Some(file)
            || path.starts_with(folder_of(file))
            || is_software(path)
            // A folder around the package would bring its hidden files with it.
            || (territory.check(path).is_ok() && !territory.package.starts_with(path))
    }

    /// Each real path of `sandbox_read`, after the file that names it.
    fn readable(&self) -> impl Iterator<Item = (&Path, PathBuf)> {
        let all = self.sandbox_read.iter();
        all.flat_map(|(file, folders)| folders.iter().filter_map(move |folder| Some((file.as_path(), real(folder)?))))
    }

    /// The same for the compilers and libraries of `[languages]`.
    fn for_builds(&self, territory: &Territory) -> Vec<(&Path, PathBuf)> {
        // The `python` of a project's virtual environment is such a link. The build checks where it leads.
        let is_projects_link = |path: &PathBuf| path.is_symlink() && folder_of(path).starts_with(&territory.project);
        let mut all = Vec::new();
        for (file, table) in &self.languages {
            let named = table.values().flat_map(LanguageEntry::named_paths);
            let named = named.filter(|path| self.file_around(territory) != Some(file) || !is_projects_link(path));
            all.extend(named.filter_map(|path| Some((file.as_path(), real(&path)?))));
        }
        all
    }

    /// Lets a package's links lead into the folders of `sandbox_read` that count for it.
    pub(super) fn open_to(&self, guard: &mut PathGuard) {
        let opened = self.readable().filter(|(file, path)| self.opens(file, path, &guard.territory));
        guard.territory.opened = opened.map(|(_, path)| path).collect();
    }

    /// The folders that programs may read while these problems are judged, and a note on those of the nearest file.
    pub fn sandbox_read_for(&self, problems: &[Problem]) -> (Vec<PathBuf>, Option<String>) {
        let foreign: Vec<_> = problems.iter().map(|it| &it.paths.territory).filter(|it| it.is_foreign).collect();
        let (open, closed): (Vec<_>, Vec<_>) =
            self.readable().partition(|(file, path)| foreign.iter().all(|territory| self.opens(file, path, territory)));
        let note = self.nearest.as_deref().and_then(|nearest| {
            let is_wide = |(file, path): &&(&Path, PathBuf)| *file == nearest && !path.starts_with(folder_of(nearest));
            let [open, closed] =
                [&open, &closed].map(|all| listed(all.iter().filter(is_wide).map(|it| it.1.to_string_lossy())));
            let (file, own) = (nearest.display(), own_config_file().unwrap_or_default());
            if !closed.is_empty() {
                let help = format!("if you want that, move its `sandbox_read` to {}", own.display());
                return Some(format!("{file} may have come with the package, so it cannot open {closed}; {help}"));
            }
            (!open.is_empty()).then(|| format!("{file} lets programs read {open}"))
        });
        (open.into_iter().map(|(_, path)| path).collect(), note)
    }

    /// The settings of all the files. The programs of one that may have come with the package count as the package's.
    pub(super) fn defaults_for(&self, territory: &Territory) -> Settings {
        let mut defaults = self.defaults.clone();
        if territory.is_foreign && self.file_around(territory).is_some() {
            let is_own = |source: &Source| self.own_programs.contains(&source.path());
            defaults.programs_mut().for_each(|source| source.is_users = is_own(source));
        }
        defaults
    }
}

/// Our own manifest may name any path, and its reader follows any link. So all that it has found is checked here.
pub fn check_native(package: &Package, guard: &PathGuard) -> Result<(), FileError> {
    let sources = package.stated.programs().chain(package.sources());
    let mut named: BTreeSet<_> = sources.flat_map(|it| it.include.iter().cloned().chain([it.path()])).collect();
    // `gen` writes to folders that may not exist yet.
    let generated = package.generated.iter().map(|case| package.paths.in_data(&case.name));
    for planned in generated.chain([package.paths.data.clone()]) {
        named.extend(planned.ancestors().find(|path| path.exists()).map(Path::to_owned));
    }
    let cases = package.cases.iter().chain(package.validation_cases.iter().map(|it| &it.case));
    for file in cases.flat_map(TestCase::files) {
        named.extend(if file.is_symlink() { Some(file.as_path()) } else { file.parent() }.map(Path::to_owned));
    }
    named.iter().try_for_each(|path| guard.check(path))?;
    package.programs.drivers.iter().try_for_each(|drivers| guard.check_program(&drivers.folder))
}

/// Whether it is more than the samples and the limits that a contestant has saved.
pub fn is_foreign(package: &Package, config: &Config) -> bool {
    let is_from_package = |source: &Source| {
        config.file_of_package(&package.paths.territory).is_some() && !config.own_programs.contains(&source.path())
    };
    let has_programs = package.sources().any(|source| Some(source) != package.stated.spec.as_ref())
        || config.defaults.programs().any(is_from_package);
    match package.format {
        _ if package.paths.archive.is_some() => true,
        Format::Plain => false,
        Format::Native => has_programs || package.programs.drivers.is_some(),
        _ => true,
    }
}

/// Adds to the territory what only builds need: the libraries that the user has named, and the jury's programs.
pub fn complete_territory(package: &mut Package, config: &Config, flags: &Settings) -> Result<(), FileError> {
    let mut territory = Territory::clone(&package.paths.territory);
    let (opened, closed): (Vec<_>, Vec<_>) = config
        .for_builds(&territory)
        .into_iter()
        .partition(|(file, path)| !territory.is_foreign || config.opens(file, path, &territory));
    // The commands of the package's own file would also build the user's source, which may read anything.
    if let Some((file, path)) = closed.iter().find(|(file, _)| Some(*file) == config.file_of_package(&territory)) {
        let message = format!("is part of the package, and names {}, which is outside it", path.display());
        let own = own_config_file().unwrap_or_default();
        return Err(
            FileError::new(file, message).with_help(format!("if you want that, move the line to {}", own.display()))
        );
    }
    let beside_programs = config.nearest.iter().flat_map(|file| {
        let folders = config.defaults.programs().map(|source| folder_of(&source.path()));
        folders.filter(|folder| folder.starts_with(folder_of(file)))
    });
    territory.opened.extend(opened.into_iter().map(|(_, path)| path).chain(beside_programs));
    territory.opened.extend(flags.preprocessing.include.iter().filter_map(|folder| real(folder)));
    territory.jurys = jurys_files(package);
    package.paths.territory = Arc::new(territory);
    Ok(())
}

/// The flags, with their programs marked as the user's. A program inside a package stays the package's.
pub fn of_flags(flags: &Settings, territory: &Territory) -> Settings {
    let mut flags = flags.clone();
    for source in flags.programs_mut() {
        let path = real(&source.path()).unwrap_or_default();
        let is_inside = territory.is_foreign && path.starts_with(&territory.package);
        source.is_users = !is_inside && !territory.jurys.contains(&path);
    }
    flags
}

/// A solution's folder is included, because it may keep its code in a header there.
fn jurys_files(package: &Package) -> Vec<PathBuf> {
    let answering = package.generated.iter().filter_map(|case| case.solution.as_ref());
    let programs = package.sources().chain(answering).filter(|source| !source.is_users).map(Source::path);
    let solutions = package.programs.submissions.iter().map(|it| &it.source).chain(&package.programs.reference);
    let folders = solutions.map(Source::path).filter(|path| path.is_file()).map(|file| folder_of(&file));
    let all = BTreeSet::from_iter(programs.chain(folders));
    // A folder or a Cargo project around the package also holds what the contestants get.
    all.iter().filter_map(|path| real(path)).filter(|path| !package.paths.territory.package.starts_with(path)).collect()
}
