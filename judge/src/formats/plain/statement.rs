//! Chooses the statement of the cases that a command uses, in a folder that may hold several problems.
//!
//! The statement of another problem would give wrong bounds and wrong verdicts, so in doubt none is chosen.

use super::choice::Chooser;
use super::label::{Name, Solution};
use super::reach::is_named_for_cases;
use crate::error::FileError;
use crate::formats::guard::PathGuard;
use crate::formats::{paths, statements};
use crate::model::{Package, StatementChoice};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Statements are looked for beside the cases only if those are in at most this many folders.
const MAX_CASE_FOLDERS: usize = 8;

struct Folder<'a> {
    package: &'a Package,
    program: &'a Solution,
    cases: Vec<Case<'a>>,
    /// Another tool has saved cases here for several sources.
    has_several_saved: bool,
}

struct Case<'a> {
    folder: &'a Path,
    /// The problem that its name or its folder gives it to.
    problem: Option<String>,
    is_used: bool,
}

/// `program` has no name if the command was given none.
pub fn choose(
    package: &Package,
    program: &Solution,
    chooser: &Chooser,
    has_several_saved: bool,
    guard: &PathGuard,
) -> StatementChoice {
    let root = package.paths.root.as_path();
    let cases = package.cases.iter().map(|case| Case {
        folder: case.input.path().and_then(|input| input.parent()).map_or(root, paths::or_dot),
        problem: chooser.problem_of(case),
        is_used: !package.choice.left_out.contains(&case.name),
    });
    let folder = Folder { package, program, cases: cases.collect(), has_several_saved };
    let mut choice = folder.choose();
    // The folder above that of the samples is the user's own, and no part of the package.
    let fault = choice.own.iter().filter(|path| folder.is_inside(path)).find_map(|path| guard.check(path).err());
    if let Some(fault) = fault {
        (choice.own, choice.passed_over) = (Vec::new(), Some(fault));
    }
    choice
}

impl Folder<'_> {
    fn root(&self) -> &Path {
        &self.package.paths.root
    }

    fn is_inside(&self, path: &Path) -> bool {
        let real_folder = |path: &Path| paths::real(path.parent()?);
        real_folder(path).zip(paths::real(self.root())).is_none_or(|(folder, root)| folder.starts_with(root))
    }

    fn choose(&self) -> StatementChoice {
        let folders = self.candidate_folders();
        let named = self.named_statements();
        let mut own = Vec::from_iter(named.iter().filter(|path| self.is_named_for_program(path)).cloned());
        let mut unclaimed = Vec::new();
        for folder in &folders {
            let found = statements::in_folder(folder);
            if found.is_empty() {
                continue;
            } else if !self.is_only_for_used_cases(folder) {
                unclaimed.extend(found);
            } else if own.is_empty() {
                own = found;
            }
        }
        let passed_over = match (unclaimed.first(), named.first()) {
            _ if !own.is_empty() => None,
            (Some(path), _) => {
                let message = "is not used, since the cases here are for several problems";
                let help = "name it after its source, as in a.statement.txt, or give it with --statement";
                Some(FileError::new(path, message).with_help(help))
            }
            (None, Some(path)) if self.program.by_name.is_none() => {
                let message = "is not used, since the command names no source that it is for";
                Some(FileError::new(path, message).with_help("give it with --statement"))
            }
            _ => None,
        };
        StatementChoice { own, passed_over, new_path: self.new_path(&folders) }
    }

    fn used_cases(&self) -> impl Iterator<Item = &Case<'_>> {
        self.cases.iter().filter(|case| case.is_used)
    }

    fn source_folder(&self) -> PathBuf {
        paths::join(self.root(), &self.program.folder)
    }

    /// The folders of the program and of the used cases, and those above them, from the deepest.
    fn candidate_folders(&self) -> Vec<PathBuf> {
        let mut starts: BTreeSet<&Path> = self.used_cases().map(|case| case.folder).collect();
        if starts.len() > MAX_CASE_FOLDERS {
            starts = starts.first().and_then(|first| first.parent()).into_iter().collect();
        }
        let below_root = starts.into_iter().map(|folder| self.below_root(folder)).chain([&*self.program.folder]);
        let all: BTreeSet<&Path> = below_root.flat_map(Path::ancestors).collect();
        let mut folders: Vec<&Path> = all.into_iter().collect();
        folders.sort_by_key(|folder| std::cmp::Reverse(folder.components().count()));
        let mut folders = Vec::from_iter(folders.into_iter().map(|folder| paths::join(self.root(), folder)));
        // With `-p samples`, the statement may be beside that folder.
        if self.package.paths.archive.is_none() && is_named_for_cases(&paths::name_of(self.root())) {
            folders.extend(self.root().parent().map(|parent| paths::or_dot(parent).to_owned()));
        }
        folders
    }

    fn below_root<'p>(&self, folder: &'p Path) -> &'p Path {
        let below = folder.strip_prefix(self.root()).unwrap_or(folder);
        if below == Path::new(".") { Path::new("") } else { below }
    }

    /// Whether a statement in this folder can only be that of the used cases.
    fn is_only_for_used_cases(&self, folder: &Path) -> bool {
        let folder = if self.is_inside(&folder.join("statement")) { self.below_root(folder) } else { Path::new("") };
        let is_below = |case: &Case| self.below_root(case.folder).starts_with(folder);
        let holds_other_cases = self.cases.iter().any(|case| is_below(case) && !case.is_used);
        if holds_other_cases || problems_of(self.used_cases()).len() > 1 {
            return false;
        }
        let holds_used_cases = self.used_cases().any(is_below);
        match (Name::new(&paths::name_of(folder), true).label(), &self.program.by_name) {
            // The folder is named after the program, or a program such as `main.cpp` is known by its folder.
            (Some(label), Some(own_label)) if label == *own_label => true,
            (Some(_), None) if folder == self.program.folder => true,
            _ if self.has_several_saved => false,
            (Some(_), _) => holds_used_cases && self.used_cases().all(is_below),
            // A folder such as `src` may be that of every problem.
            (None, _) => holds_used_cases || self.cases.iter().all(|case| case.is_used),
        }
    }

    /// The files such as `a.statement.txt`.
    fn named_statements(&self) -> Vec<PathBuf> {
        let in_folder = self.package.ignored.iter().map(|ignored| ignored.path.clone());
        let beside_source =
            statements::names_for(&self.program.stem).map(|name| self.program.path.with_file_name(name));
        let mut named = Vec::from_iter(in_folder.filter(|path| statements::source_stem(path).is_some()));
        named.extend(beside_source.filter(|path| paths::present(path) && !self.is_inside(path)));
        named
    }

    fn is_named_for_program(&self, path: &Path) -> bool {
        let stem = statements::source_stem(path).unwrap_or_default();
        let label = Name::new(&stem, false).label();
        let folder = self.below_root(paths::or_dot(path.parent().unwrap_or(path)));
        let is_near = !self.is_inside(path)
            || folder == self.program.folder
            || (folder == Path::new("") && self.program.by_folder.is_empty())
            || self.used_cases().any(|case| self.below_root(case.folder) == folder);
        let problems = problems_of(self.used_cases());
        let is_for_source = stem == self.program.stem || (label.is_some() && label == self.program.by_name);
        let names_this = |problem: &&str| match *problem {
            Chooser::OWN_PROBLEM => is_for_source,
            other => label.is_some() && Name::new(other, false).label() == label,
        };
        is_near && problems.len() <= 1 && problems.first().map_or(is_for_source, names_this)
    }

    /// Where a pasted statement goes. `None` if the problem that it is for is not known.
    fn new_path(&self, folders: &[PathBuf]) -> Option<PathBuf> {
        let is_named = self.program.by_name.is_some();
        let is_other_source = |path: &Path| {
            let other = Solution::new(path, Path::new(""));
            crate::formats::is_source(&paths::name_of(path))
                && other.by_name.is_some()
                && other.by_name != self.program.by_name
        };
        let has_other_sources = self.package.ignored.iter().any(|ignored| is_other_source(&ignored.path));
        let has_named_cases = self.cases.is_empty() || self.cases.iter().any(|case| case.problem.is_some());
        let of_source = self.program.path.with_file_name(format!("{}.{}", self.program.stem, statements::PASTED));
        if is_named && (has_other_sources || has_named_cases || self.has_several_saved) {
            return self.is_named_for_program(&of_source).then_some(of_source);
        }
        let mut likeliest_first =
            [self.source_folder(), self.root().to_owned()].into_iter().chain(folders.iter().cloned());
        likeliest_first
            .find(|folder| self.is_only_for_used_cases(folder))
            .map(|folder| paths::join(&folder, statements::PASTED))
    }
}

fn problems_of<'c>(cases: impl Iterator<Item = &'c Case<'c>>) -> BTreeSet<&'c str> {
    cases.filter_map(|case| case.problem.as_deref()).collect()
}
