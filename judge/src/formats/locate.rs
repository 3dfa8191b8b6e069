//! Finds the problems that a command applies to.

use super::companion::is_received;
use super::contest::{self, is_exported_contest, is_package, may_be_package};
use super::detect::{Layout, MANIFESTS};
use super::markers::{self, Role, Style};
use super::plain::{self, Focus};
use super::words::words;
use super::{library_checker, paths, walk};
use crate::error::FileError;
use crate::model::Code;
use crate::model::listed_up_to;
use std::path::{Path, PathBuf};

/// How many levels below a folder to search for packages: `contest/round/problems/NAME`.
const PACKAGE_DEPTH: usize = 3;
/// How many problems a message offers.
const MAX_CHOICES: usize = 15;
/// How many entries are looked at to tell whether a folder has cases.
const MAX_ENTRIES: usize = 20_000;

#[derive(Clone, Debug, Default)]
pub struct Location {
    pub name: String,
    /// A folder or a zip.
    pub path: PathBuf,
    /// For the first problem of a contest: what may be other problems, and is not read.
    pub left_out: Vec<(Code, FileError)>,
    pub focus: Focus,
}

impl Location {
    pub fn is_plain(&self) -> bool {
        Layout::of(&self.path) == Layout::Plain
    }

    fn at(path: &Path) -> Self {
        let full = if path.is_symlink() { Ok(path.to_owned()) } else { path.canonicalize() };
        let full = full.as_deref().unwrap_or(path);
        let name = if full.is_file() { full.file_stem() } else { full.file_name() };
        let name = name.unwrap_or(full.as_os_str()).to_string_lossy().into_owned();
        Self { name, path: paths::simplify(path), ..Self::default() }
    }
}

/// The problems that `wanted` names, or else those that the current folder and the programs' names point to.
pub fn locate(wanted: &[String], programs: &[PathBuf]) -> Result<Vec<Location>, FileError> {
    let here = std::env::current_dir().map_err(|error| FileError::io(Path::new("."), &error))?;
    let workspace = Workspace::around(&here);
    let mut found: Vec<Location> = Vec::new();
    if wanted.is_empty() {
        found = by_default(&here, workspace.as_ref(), programs)?;
    }
    for word in wanted {
        for location in named(word, workspace.as_ref())? {
            if found.iter().all(|other| other.path != location.path) {
                found.push(location);
            }
        }
    }
    // Results are identified by name, so problems with the same name use their paths instead.
    let names: Vec<_> = found.iter().map(|location| location.name.clone()).collect();
    for location in &mut found {
        location.focus = Focus { source: programs.first().cloned(), is_named: !wanted.is_empty(), ..Focus::default() };
        if names.iter().filter(|name| **name == location.name).count() > 1 {
            location.name = location.path.display().to_string();
        }
    }
    Ok(found)
}

/// Like `locate`, for a source that is named only to choose the problem. So a package that it is in comes first.
pub fn locate_by_source(wanted: &[String], source: &Path) -> Result<Vec<Location>, FileError> {
    match paths::real(source).and_then(|full| enclosing(&full)).filter(|_| wanted.is_empty()) {
        Some(package) => {
            Ok(vec![Location { focus: Focus { source: Some(source.into()), ..Focus::default() }, ..package }])
        }
        None => locate(wanted, &[source.to_owned()]),
    }
}

/// A folder with `problems/NAME/problem.toml`.
struct Workspace {
    root: PathBuf,
    problems: Vec<Location>,
}

/// A workspace that has no problems yet is recognized by its `problems` and `testdata` folders.
pub fn is_workspace(folder: &Path) -> bool {
    ["problems", "testdata"].iter().all(|name| folder.join(name).is_dir()) || Workspace::at(folder).is_some()
}

impl Workspace {
    fn around(folder: &Path) -> Option<Self> {
        folder.ancestors().find_map(Self::at)
    }

    fn at(root: &Path) -> Option<Self> {
        let mut problems = paths::children(&root.join("problems")).ok()?;
        if !problems.iter().any(|path| Layout::of(path) == Layout::Native) {
            return None;
        }
        problems.retain(|path| is_package(path) || may_be_package(path));
        Some(Self { root: root.to_owned(), problems: problems.iter().map(|path| Location::at(path)).collect() })
    }

    fn data_of(&self, problem: &Location) -> PathBuf {
        self.root.join("testdata").join(&problem.name)
    }
}

fn named(word: &str, workspace: Option<&Workspace>) -> Result<Vec<Location>, FileError> {
    let known = workspace.map_or(&[][..], |workspace| &workspace.problems);
    let path = Path::new(word);
    let exact = known.iter().find(|problem| problem.name == word);
    let loose = || known.iter().find(|problem| problem.name.eq_ignore_ascii_case(word) && !path.is_dir());
    if let Some(problem) = exact.or_else(loose) {
        return Ok(vec![problem.clone()]);
    }
    let full = path.canonicalize().map_err(|error| {
        let names: Vec<_> = known.iter().map(|problem| problem.name.as_str()).collect();
        match error.kind() {
            std::io::ErrorKind::NotFound if names.is_empty() => FileError::new(path, "there is no such folder or zip"),
            std::io::ErrorKind::NotFound => {
                FileError::new(path, "there is no such problem, folder or zip").suggest(word, &names)
            }
            _ => FileError::io(path, &error),
        }
    })?;
    if !full.is_dir() {
        return match full.parent() {
            Some(folder)
                if full.ends_with(library_checker::FILE) || MANIFESTS.iter().any(|(name, _)| full.ends_with(name)) =>
            {
                Ok(vec![Location::at(folder)])
            }
            _ if full.is_file() => Ok(vec![Location::at(path)]),
            _ => Err(FileError::new(path, "is neither a folder nor a zip")),
        };
    }
    if let Some(workspace) = Workspace::around(&full)
        && let Some(owner) = workspace.problems.iter().find(|problem| workspace.data_of(problem) == full)
    {
        return Ok(vec![owner.clone()]);
    }
    let packages = packages_in(&full);
    Ok(if packages.is_empty() { vec![Location::at(path)] } else { packages })
}

fn by_default(here: &Path, workspace: Option<&Workspace>, programs: &[PathBuf]) -> Result<Vec<Location>, FileError> {
    let full = programs.first().and_then(|program| program.canonicalize().ok());
    let owner = full.as_deref().and_then(enclosing).filter(|_| workspace.is_none());
    if let Some(package) = owner.clone().filter(|it| is_received(&it.path)).or_else(|| enclosing(here)) {
        return Ok(vec![package]);
    }
    let choices = match workspace {
        Some(workspace) => {
            if let Some(owner) = workspace.problems.iter().find(|problem| here.starts_with(workspace.data_of(problem)))
            {
                return Ok(vec![owner.clone()]);
            }
            let mut problems = workspace.problems.clone();
            let paths: Vec<_> = problems.iter().map(|problem| problem.path.clone()).collect();
            if let Some(first) = problems.first_mut() {
                first.left_out = contest::list_faults(&workspace.root.join("problems"), &paths);
            }
            problems
        }
        // Whatever lies deep in a home folder, it was not meant.
        None if plain::is_home(here) && !programs.is_empty() => {
            let packages = paths::children(here).unwrap_or_default().into_iter().filter(|path| is_package(path));
            let packages: Vec<_> = packages.map(|path| Location::at(&path)).collect();
            packages.iter().filter(|it| is_for(&programs[0], it, &packages)).cloned().collect()
        }
        None => packages_in(here),
    };
    let meant: Vec<_> =
        choices.iter().filter(|choice| programs.iter().any(|program| is_for(program, choice, &choices))).collect();
    if let Some(program) = programs.first().filter(|_| workspace.is_none() && !choices.is_empty())
        && choices.iter().all(|choice| is_received(&choice.path))
    {
        // A plain folder has the received cases too, with their limits, and it misses none beside them.
        let is_other_letter = meant.is_empty()
            && plain::is_lettered(&program.file_stem().unwrap_or_default().to_string_lossy())
            && choices.iter().all(|choice| plain::is_lettered(&choice.name));
        let has_saved_cases = [here, program.parent().unwrap_or(here)].into_iter().any(plain::has_saved_cases);
        if is_other_letter || !meant.is_empty() && (has_saved_cases || contains_cases(here, PACKAGE_DEPTH)) {
            return Ok(vec![Location::at(here)]);
        }
    }
    let own_cases = || workspace.is_some_and(|workspace| workspace.root != here) && contains_cases(here, 2);
    if let ([program, ..], None, [first, ..], []) = (programs, workspace, &choices[..], &meant[..])
        && contains_cases(here, PACKAGE_DEPTH)
    {
        let error =
            FileError::new(program, "it is not clear whether this is for the cases here or for a package below");
        return Err(error.with_help(format!(
            "name the folder of the cases with -p, or a package, as in -p {}",
            first.path.display()
        )));
    }
    match meant[..] {
        [only] => Ok(vec![Location { left_out: Vec::new(), ..only.clone() }]),
        [] if choices.is_empty() => {
            let elsewhere = full.as_deref().and_then(|program| folder_elsewhere(program, owner, here));
            Ok(vec![elsewhere.unwrap_or_else(|| Location::at(here))])
        }
        [] if !programs.is_empty() && own_cases() => Ok(vec![Location::at(here)]),
        [] if programs.is_empty() || choices.len() == 1 => Ok(choices),
        _ => {
            let listed = if meant.is_empty() { choices.iter().collect() } else { meant };
            let flags: Vec<_> = listed.iter().map(|choice| format!("-p {}", flag_for(choice, workspace))).collect();
            let error = FileError::new(&programs[0], "it is not clear which problem this is for");
            Err(error.with_help(format!("choose one: {}", listed_up_to(MAX_CHOICES, flags).replace(" and -p", ", -p"))))
        }
    }
}

/// If there are no cases here, a program's own package or folder may have some.
fn folder_elsewhere(program: &Path, package: Option<Location>, here: &Path) -> Option<Location> {
    let has_cases = |folder: &Path| plain::has_saved_cases(folder) || contains_cases(folder, walk::MAX_DEPTH);
    let project = program.ancestors().take(3).find(|it| it.ends_with("src")).and_then(Path::parent);
    let project = project.filter(|it| !plain::is_home(it));
    let folder = project.or(program.parent()).filter(|folder| !folder.starts_with(here) && !has_cases(here))?;
    package.or_else(|| has_cases(folder).then(|| Location::at(folder)))
}

fn flag_for(choice: &Location, workspace: Option<&Workspace>) -> String {
    if workspace.is_some() { choice.name.clone() } else { choice.path.display().to_string() }
}

fn enclosing(path: &Path) -> Option<Location> {
    path.ancestors().find(|folder| folder.is_dir() && Layout::of(folder) != Layout::Plain).map(Location::at)
}

/// Whether a program is inside this problem's folder, or else is named after the problem.
fn is_for(program: &Path, problem: &Location, all: &[Location]) -> bool {
    if let Some(owner) = program.canonicalize().ok().and_then(|full| enclosing(&full))
        && all.iter().any(|other| other.path == owner.path)
    {
        return owner.path == problem.path;
    }
    let stem = words(&program.file_stem().unwrap_or_default().to_string_lossy());
    let letters = |problem: &Location| words(&problem.name).concat();
    let name = letters(problem);
    if all.iter().any(|other| letters(other) == stem.concat()) {
        return name == stem.concat();
    }
    (0..stem.len()).any(|from| (from..stem.len()).any(|to| stem[from..=to].concat() == name))
}

/// The packages at or below a folder. A folder with its own cases is a plain folder, even if it contains packages.
fn packages_in(folder: &Path) -> Vec<Location> {
    fn search(folder: &Path, depth: usize, found: &mut Vec<Location>) {
        let mut inside = paths::children(folder).unwrap_or_default();
        inside.sort_by(|a, b| paths::natural_order(&a.to_string_lossy(), &b.to_string_lossy()));
        let is_package: Vec<_> = inside.iter().map(|path| is_package(path)).collect();
        let is_contest = is_package.contains(&true);
        let (mut problems, mut first) = (Vec::new(), None);
        for (path, is_package) in inside.into_iter().zip(is_package) {
            if is_package || (is_contest && may_be_package(&path)) {
                first = first.or(is_package.then_some(found.len()));
                found.push(Location::at(&path));
                problems.push(path);
            } else if depth > 1
                && path.is_dir()
                && !path.ends_with("target")
                && !(is_contest && is_exported_contest(&path))
            {
                search(&path, depth - 1, found);
            }
        }
        if let Some(first) = first {
            found[first].left_out = contest::left_out(folder, &problems);
        }
    }
    let mut found = Vec::new();
    if Layout::of(folder) == Layout::Plain && !contains_cases(folder, 1) {
        search(folder, PACKAGE_DEPTH, &mut found);
    }
    found
}

/// Cases inside a package do not count.
fn contains_cases(folder: &Path, depth: usize) -> bool {
    let walk = walkdir::WalkDir::new(folder).min_depth(1).max_depth(depth).into_iter();
    let walk = walk.filter_entry(|entry| {
        !entry.is_hidden() && (!entry.file_type().is_dir() || Layout::of(entry.path()) == Layout::Plain)
    });
    walk.flatten().take(MAX_ENTRIES).filter(|entry| !entry.file_type().is_dir()).any(|entry| {
        let marked = markers::read(&entry.relative_path().to_string_lossy());
        marked.is_some_and(|marked| (marked.role == Role::Input) != matches!(marked.style, Style::Bare | Style::Middle))
    })
}
