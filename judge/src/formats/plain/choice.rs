//! Chooses one program's cases in a folder that holds several problems.
//!
//! A case is left out only if it clearly belongs to another problem, because a hidden failure is a false pass.

use super::label::{Label, Name, Solution};
use crate::formats::{paths, unused};
use crate::model::{Choice, Package, TestCase, listed};
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// It marks a problem's folder, as a solution does.
pub const MANIFEST: &str = "problem.toml";

#[derive(Clone, PartialEq)]
enum Owner {
    Program,
    /// By the name that the user knows it by.
    Other(String),
    Unknown,
}

pub struct Chooser<'a> {
    program: &'a Solution,
    own_labels: Vec<Label>,
    /// Each with whether it reads an input.
    others: Vec<(Solution, OnceCell<bool>)>,
    /// The letters of the problems that have no source yet.
    letters: BTreeSet<char>,
    /// Those of the program's folders that hold cases.
    folders: Vec<PathBuf>,
    /// The program is for one version of a problem, such as `c2`, and there are cases for that version.
    version: Option<(char, char)>,
    has_own_cases: bool,
    /// Some case is named after another problem's letter and source, so a letter alone names a problem here.
    is_lettered: bool,
}

impl<'a> Chooser<'a> {
    /// What `problem_of` calls the program's problem.
    pub const OWN_PROBLEM: &'static str = "";

    pub fn new(program: &'a Solution, package: &Package, has_saved_cases: bool) -> Self {
        let below = |path: &'_ Path| path.strip_prefix(&package.paths.root).unwrap_or(path).to_owned();
        let is_source = |path: &&PathBuf| unused::is_source(&paths::name_of(path)) || path.ends_with(MANIFEST);
        let sources = package.ignored.iter().map(|it| &it.path).filter(is_source);
        let others = sources.map(|path| Solution::new(path, below(path).parent().unwrap_or(Path::new(""))));
        let others: Vec<_> = others.map(|it| (it, OnceCell::new())).collect();
        let mut own_labels: Vec<_> = program.labels().cloned().collect();
        // `paint_v2.cpp` is for the same problem as `paint.cpp`.
        if let Some(Label::Words(own)) = &program.by_name {
            let is_shorter = |label: &&Label| matches!(label, Label::Words(words) if own.starts_with(words));
            own_labels.extend(others.iter().flat_map(|(it, _)| &it.by_name).filter(is_shorter).cloned());
        }
        let names: Vec<_> = package.cases.iter().map(with_folder).collect();
        let cases = || names.iter();
        let lettered: Vec<_> = cases().flat_map(|it| Name::of_case(it)).filter(|it| it.letter().is_some()).collect();
        let folders = program.folder.ancestors().filter(|it| *it != Path::new(""));
        let mut chooser = Self {
            program,
            letters: letters_from_a(&lettered, &others),
            folders: folders.filter(|it| cases().any(|name| Path::new(name).starts_with(it))).map(Into::into).collect(),
            version: own_labels.iter().find_map(|label| match *label {
                Label::Letter(letter, Some(digit)) => {
                    let is_own = |it: &Name| it.letter() == Some(letter) && it.version() == Some(digit);
                    lettered.iter().any(is_own).then_some((letter, digit))
                }
                _ => None,
            }),
            own_labels,
            others,
            has_own_cases: false,
            is_lettered: false,
        };
        chooser.is_lettered = lettered.iter().any(|name| !chooser.is_own(name) && chooser.source_of(name).is_some());
        chooser.has_own_cases = has_saved_cases || cases().any(|name| chooser.owner(name) == Owner::Program);
        chooser
    }

    /// The problem that the case's name or folder gives it to, if any.
    pub fn problem_of(&self, case: &TestCase) -> Option<String> {
        match self.owner(&with_folder(case)) {
            Owner::Program => Some(Self::OWN_PROBLEM.into()),
            Owner::Other(problem) => Some(problem),
            Owner::Unknown => None,
        }
    }

    pub fn is_foreign(&self, case: &str) -> bool {
        self.has_own_cases && matches!(self.owner(case), Owner::Other(_))
    }

    pub fn choose(&self, cases: &[TestCase]) -> Choice {
        let (mut choice, mut problems, mut chosen) = (Choice::default(), BTreeSet::new(), Vec::new());
        for case in cases {
            match self.owner(&with_folder(case)) {
                Owner::Other(problem) => {
                    problems.insert(problem);
                    choice.left_out.insert(case.name.clone());
                    continue;
                }
                Owner::Program => _ = choice.own.insert(case.name.clone()),
                Owner::Unknown => {}
            }
            chosen.push(&case.name);
        }
        let (program, others) = (self.program.path.display(), listed(&problems));
        // `b.py` may be a second try at the problem of `a.py`, but `B/main.py` is not.
        let has_no_cases = chosen.is_empty()
            && (self.program.by_folder.iter().any(Label::is_letter) && !problems.is_empty()
                || self.own_labels.iter().any(Label::is_letter) && problems.len() > 1);
        if self.has_own_cases && !problems.is_empty() {
            let chosen = if chosen.is_empty() { "its saved cases".to_owned() } else { listed(chosen) };
            choice
                .notes
                .push(format!("chose {chosen} for {program}, and left out the cases of {others}; --all runs them too"));
        } else if has_no_cases {
            choice
                .notes
                .push(format!("left out the cases of {others}, since they are not for {program}; --all runs them"));
        } else {
            choice.left_out.clear();
            if let Some(first) = problems.first().filter(|_| problems.len() > 1) {
                let why =
                    format!("the cases seem to be for several problems ({others}), and none is named like {program}");
                choice.notes.push(format!("{why}, so all are used; choose some as in -t {first}"));
            } else if !problems.is_empty() && self.own_labels.iter().any(Label::is_letter) {
                choice.notes.push(format!("no case is named like {program}, so those of {others} are used"));
            }
        }
        choice
    }

    fn owner(&self, case: &str) -> Owner {
        if let Some(folder) = self.folder_of_another_solution(case) {
            return Owner::Other(folder.display().to_string());
        }
        let is_in_own_folder =
            self.folders.first().is_some_and(|it| *it == self.program.folder && Path::new(case).starts_with(it));
        let mut owner = Owner::Unknown;
        // The program's folder may be a round's, as in `r2/b_1`, or its problem's, as in `a/b/1`.
        for name in Name::of_case(case) {
            if self.is_own(&name) {
                owner = Owner::Program;
                let is_problem = match &self.program.by_name {
                    Some(label @ Label::Letter(..)) => name.has(label, false),
                    own => name.letter().is_some() || own.as_ref().is_some_and(|it| name.has(it, false)),
                };
                if is_problem {
                    break;
                }
            } else if let Some(problem) = self.other_problem(&name) {
                return Owner::Other(problem);
            }
        }
        if is_in_own_folder { Owner::Program } else { owner }
    }

    /// With a folder for each problem: the one beside the program's that has this case, and a solution of its own.
    fn folder_of_another_solution<'c>(&self, case: &'c str) -> Option<&'c Path> {
        let mut folders = Path::new(case).ancestors().skip(1).filter(|it| !self.program.folder.starts_with(it));
        let folder = folders.find(|folder| self.folders.iter().any(|own| own.parent() == folder.parent()))?;
        let name = Name::new(&paths::name_of(folder), true);
        let is_shared = self.program.by_folder.iter().any(|label| name.label().as_ref() == Some(label));
        let has_solution = || self.solutions(|it| it.folder.starts_with(folder)).next().is_some();
        let is_named_like_the_source = self.program.by_folder.is_empty() && self.is_own(&name);
        (name.label().is_some() && !is_shared && !is_named_like_the_source && has_solution()).then_some(folder)
    }

    fn is_own(&self, name: &Name) -> bool {
        let is_other_version = self.version.zip(name.version()).is_some_and(|((_, own), digit)| own != digit);
        !is_other_version && self.own_labels.iter().any(|label| name.has(label, false))
    }

    fn other_problem(&self, name: &Name) -> Option<String> {
        let Some(letter) = name.letter() else {
            return self.source_of(name).or_else(|| self.sibling_of(name));
        };
        let is_version = self.version.is_some_and(|(own, _)| own == letter);
        let is_listed = self.letters.contains(&letter) && (self.is_lettered || name.is_in_series());
        // Among problems that are named by words, letters may name cases or subtasks.
        let may_be_lettered = self.own_labels.is_empty() || self.own_labels.iter().any(Label::is_letter);
        (is_version || self.source_of(name).is_some() || is_listed && may_be_lettered)
            .then(|| [letter].into_iter().chain(name.version().filter(|_| is_version)).collect())
    }

    /// The other solution that is named like this. Beside `a.py`, `tree.py` is more likely for the same problem.
    fn source_of(&self, name: &Name) -> Option<String> {
        let is_alike =
            |label: &Label| self.program.by_name.as_ref().is_none_or(|own| own.is_letter() == label.is_letter());
        let is_named = |it: &Solution| it.by_name.iter().any(|label| name.has(label, true) && is_alike(label));
        // Any other folder may hold a subtask, or a stress test, with a solution of its own.
        let is_in_folder = |it: &Solution| {
            (name.letter().is_some() || it.path.ends_with(MANIFEST))
                && name.is_folder
                && it.by_name.as_ref().is_none_or(|own| !own.is_letter())
                && it.by_folder.last().is_some_and(|label| name.has(label, true))
        };
        let found =
            (!name.words.is_empty()).then(|| self.solutions(|it| is_named(it) || is_in_folder(it)).next())??;
        Some(if is_named(found) { found.stem.clone() } else { paths::name_of(&found.folder) })
    }

    /// `abc300_b` for the program `abc300_a`, even before it has a solution.
    fn sibling_of(&self, name: &Name) -> Option<String> {
        let Some(Label::Words(own)) = &self.program.by_name else { return None };
        let ((letter, contest), other) = (own.split_last()?, name.words.get(..own.len())?);
        let is_letter = |word: &String| matches!(word.as_bytes(), [b'a'..=b'z']);
        let is_numbered = contest.last()?.ends_with(char::is_numeric);
        (is_numbered && other.starts_with(contest) && is_letter(letter) && is_letter(other.last()?))
            .then(|| other.concat())
    }

    fn solutions(&self, is_wanted: impl Fn(&Solution) -> bool) -> impl Iterator<Item = &Solution> {
        let is_solution = |(it, reads): &&(Solution, OnceCell<bool>)| {
            *reads.get_or_init(|| it.path.ends_with(MANIFEST) || it.reads_input())
        };
        self.others.iter().filter(move |(it, _)| is_wanted(it)).filter(is_solution).map(|(it, _)| it)
    }
}

/// The case of `b/input.txt` is called `b`, which hides that `b` is a folder.
fn with_folder(case: &TestCase) -> String {
    let is_folder =
        case.input.path().and_then(|input| input.parent()).is_some_and(|folder| folder.ends_with(&case.name));
    if is_folder { format!("{}/1", case.name) } else { case.name.clone() }
}

/// A contest's letters have no gaps, which tells them from the `t` of `t1.in`.
fn letters_from_a(cases: &[Name], sources: &[(Solution, OnceCell<bool>)]) -> BTreeSet<char> {
    let of_sources = sources.iter().flat_map(|(it, _)| it.labels());
    let of_sources =
        of_sources.filter_map(|label| if let Label::Letter(letter, _) = label { Some(*letter) } else { None });
    let all: BTreeSet<_> = cases.iter().filter_map(Name::letter).chain(of_sources).collect();
    ('a'..='z').take_while(|letter| all.contains(letter)).collect()
}
