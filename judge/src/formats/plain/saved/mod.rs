//! The files in which other tools save all the cases of one source: those of CPH, CompetiTest and cargo-compete.

mod cargo_compete;
mod competitest;
mod cph;
mod merge;
mod suite;

use super::label::{Label, Name, Solution, is_lettered};
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::paths;
use crate::model::{CaseFault, Data, Package, Remedy, Settings, listed};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use suite::Suite;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tool {
    Cph,
    Competitest,
    CargoCompete,
}

pub struct SavedFile {
    path: PathBuf,
    /// Where its source is, or is below. Relative to the plain folder.
    folder: PathBuf,
    /// The file name of its source, which may lack the extension.
    source: String,
    tool: Tool,
}

/// Whether the files are for more problems than one, or for another than the program's.
pub fn are_for_several(files: &[SavedFile], program: Option<&Solution>) -> bool {
    match program {
        Some(program) => files.iter().any(|file| !file.is_for(program)),
        None => files.windows(2).any(|pair| pair[0].stem() != pair[1].stem()),
    }
}

pub fn has_saved_cases(folder: &Path) -> bool {
    [".cph", "testcases"].iter().any(|name| folder.join(name).is_dir())
}

/// Adds the cases that were saved for the program, and returns their settings.
pub fn read(
    package: &mut Package,
    files: &[SavedFile],
    program: Option<&Solution>,
    wants_all: bool,
    guard: &PathGuard,
) -> Settings {
    let is_exact =
        |file: &SavedFile| program.is_some_and(|it| file.is_for(it) && file.stem().eq_ignore_ascii_case(&it.stem));
    let has_exact = files.iter().any(is_exact);
    let is_own = |file: &SavedFile| if has_exact { is_exact(file) } else { program.is_some_and(|it| file.is_for(it)) };
    let stems: BTreeSet<_> = files.iter().map(|file| (&file.folder, file.stem())).collect();
    let takes_any = match program {
        // A source such as `brute.py` is for the only problem.
        Some(it) => {
            stems.len() == 1 && (it.by_name.is_none() || it.path.is_dir()) && it.folder.starts_with(&files[0].folder)
        }
        None => package.cases.is_empty(),
    };
    let (mut chosen, others): (Vec<_>, Vec<_>) = files.iter().partition(|file| wants_all || takes_any || is_own(file));
    // The settings of the first have priority.
    chosen.sort_by_key(|file| (!is_own(file), program.is_none_or(|it| paths::name_of(&it.path) != file.source)));
    let mut suites: Vec<_> = chosen.iter().map(|file| (*file, file.read(guard))).collect();
    // CPH starts a new file when a folder is moved or copied, and never reads the old one again.
    let current: Vec<_> = suites.iter().filter(|(_, it)| !it.is_moved).map(|(file, _)| *file).collect();
    suites.retain(|(file, it)| {
        !it.is_moved || current.iter().all(|it| (&it.folder, &it.source) != (&file.folder, &file.source))
    });

    let is_only = suites.len() == 1;
    let own_suites = suites.iter().filter(|(file, _)| is_only || is_own(file));
    let comparison = own_suites.clone().find_map(|(_, suite)| suite.comparison);
    let mut settings = own_suites.fold(Settings::default(), |all, (_, suite)| all.or(&suite.settings));
    let used = listed(suites.iter().map(|(file, _)| file.shown()));
    let mut cases = Vec::new();
    for (file, mut suite) in suites {
        file.refuse_what_is_lost(&mut suite, &settings);
        merge::name_cases(&mut suite.cases, &file.folder.join(file.stem()));
        cases.append(&mut suite.cases);
        package.ignored.retain(|it| it.path != file.path && Some(it.path.as_path()) != file.path.parent());
        package.choice.saved.push(file.path.clone());
    }
    settings = settings.or(&merge::use_comparison(package, comparison, &cases));
    merge::add_cases(package, cases);
    let left_out = listed(others.iter().map(|file| file.folder.join(&file.source).display().to_string()));
    package.choice.notes.extend(match (used.is_empty(), left_out.is_empty()) {
        (true, true) => None,
        (false, true) => Some(format!("read the cases in {used}")),
        (true, false) => Some(format!("left out the cases saved for {left_out}; --all runs them")),
        (false, false) => {
            Some(format!("read the cases in {used}, and left out those saved for {left_out}; --all runs them too"))
        }
    });
    settings
}

/// Adds the cases that CompetiTest's options point to, and returns the settings among those options.
pub fn read_competitest_options(
    package: &mut Package,
    program: Option<&Solution>,
    guard: &PathGuard,
) -> Result<Settings, FileError> {
    let below = program.map_or(Path::new(""), |it| &it.folder);
    let folder = paths::join(&package.paths.root, below);
    let options = competitest::Options::find(&folder)?;
    if let Some(program) = program {
        let mut cases = options.paired_cases(&program.path, &folder, guard)?;
        // Under the usual names, only a case with no input file has not been found already.
        cases.retain(|case| !options.are_default() || case.input == Data::of_text(""));
        let is_new = |path: &PathBuf| !options.are_default() && !package.choice.saved.contains(path);
        if let Some(path) = options.single_file(&program.path, &folder, guard)?.filter(is_new) {
            cases.extend(competitest::read(&path).unwrap_or_else(Suite::unreadable).cases);
            package.choice.saved.push(path);
        }
        merge::name_cases(&mut cases, &below.join(&program.stem));
        merge::add_cases(package, cases);
    }
    let mut settings = Settings::default();
    for (read, remedy) in [(options.time_limit(), Remedy::TimeLimit), (options.comparison(), Remedy::Checking)] {
        match read {
            Ok(own) => settings = settings.or(&own),
            Err(error) => {
                let fault = |name| CaseFault { remedy: Some(remedy), ..CaseFault::new(name, error.clone()) };
                package.case_faults.extend(package.cases.iter().map(|case| fault(&case.name)));
            }
        }
    }
    Ok(settings)
}

/// The search for cases has listed these files, or their folder, as ignored.
pub fn find(package: &Package) -> Vec<SavedFile> {
    let mut files = Vec::new();
    for path in package.ignored.iter().map(|it| &it.path) {
        let below = path.strip_prefix(&package.paths.root).unwrap_or(path);
        let (folder, name) = (below.parent().unwrap_or(below), paths::name_of(path));
        let file = |path: &Path, folder: &Path, source: &str, tool| SavedFile {
            path: path.to_owned(),
            folder: folder.to_owned(),
            source: source.to_owned(),
            tool,
        };
        if name == ".cph" {
            for path in paths::entries(path).unwrap_or_default() {
                // `.a.cpp_HASH.prob`
                let name = paths::name_of(&path);
                let source = name.strip_suffix(".prob").and_then(|it| it.trim_start_matches('.').rsplit_once('_'));
                files.extend(source.map(|(source, _)| file(&path, folder, source, Tool::Cph)));
            }
        } else if let Some(source) = name.strip_suffix(".testcases") {
            files.push(file(path, folder, source, Tool::Competitest));
        } else if let Some(source) =
            name.strip_suffix(".yml").filter(|_| folder.ends_with("testcases") && cargo_compete::is_suite(path))
        {
            files.push(file(path, folder.parent().unwrap_or(folder), source, Tool::CargoCompete));
        }
    }
    files
}

impl SavedFile {
    fn read(&self, guard: &PathGuard) -> Suite {
        let suite = match self.tool {
            Tool::Cph => cph::read(&self.path),
            Tool::Competitest => competitest::read(&self.path),
            Tool::CargoCompete => cargo_compete::read(&self.path, guard),
        };
        suite.unwrap_or_else(Suite::unreadable)
    }

    /// A run has one way to check outputs, so a suite that needs another must not be judged by the `used` one.
    fn refuse_what_is_lost(&self, suite: &mut Suite, used: &Settings) {
        if suite.settings.checker.is_some() && suite.settings.checker != used.checker {
            let error = FileError::new(&self.path, "has a checker of its own, which the other cases do not share");
            suite.refuse_checking(&error.with_help("name the source that it is for, or give --checker or --compare"));
        }
        if suite.settings.interactive.is_some() && used.interactive.is_none() {
            suite.cases.iter_mut().for_each(|case| case.answer = None);
        }
    }

    fn stem(&self) -> &str {
        let has_extension = self.tool == Tool::Cph;
        self.source.rsplit_once('.').filter(|_| has_extension).map_or(&self.source, |(stem, _)| stem)
    }

    /// The file of `a.cpp` may also be for `a2.cpp` and `a_fixed.py`, but that of `c1.cpp` is not for `c2.cpp`.
    pub fn is_for(&self, program: &Solution) -> bool {
        let is_same_problem = match (Name::new(self.stem(), false).label(), &program.by_name) {
            (Some(Label::Letter(letter, version)), Some(Label::Letter(other, other_version))) => {
                is_lettered(self.stem()) && letter == *other && (version.is_none() || version == *other_version)
            }
            (Some(Label::Words(words)), Some(Label::Words(other))) => other.starts_with(&words),
            _ => false,
        };
        program.folder.starts_with(&self.folder) && (is_same_problem || self.stem().eq_ignore_ascii_case(&program.stem))
    }

    /// Without the hash of CPH.
    fn shown(&self) -> String {
        match self.tool == Tool::Cph {
            true => self.path.with_file_name(format!(".{}_*.prob", self.source)).display().to_string(),
            false => self.path.display().to_string(),
        }
    }
}
