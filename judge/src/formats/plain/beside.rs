//! Finds the checker, the interactor, the brute force and the generator beside a source, by their names.
//!
//! Another problem's program would give wrong verdicts, so in doubt none is used, and the report says why.

use super::label::{Label, Name, Solution};
use super::reach::is_named_for_cases;
use crate::formats::companion::is_received;
use crate::formats::{paths, source_text};
use crate::model::{Beside, Format, Neighbour, Package, Role, is_hidden_or_backup};
use regex::Regex;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

const SEPARATORS: [char; 4] = ['_', '-', '.', ' '];

/// Sets the package's `neighbours` for these roles, and where a new one would go.
pub fn find(package: &mut Package, source: Option<&Path>, roles: &[Role]) {
    if !is_contestants(package) || source.is_some_and(Path::is_dir) {
        return;
    }
    let root = &package.paths.root;
    let program = Solution::named(source.unwrap_or(&paths::join(root, "solution")), root);
    let mut folders = vec![Folder::new(program.path.with_file_name(""), &program, package)];
    // The source of a received problem may be kept outside that problem's folder.
    if package.format == Format::Native && paths::real(&folders[0].path) != paths::real(root) {
        folders.push(Folder::new(root.clone(), &program, package));
    }
    let best_for = |&role: &Role| {
        let found = folders.iter().filter_map(|folder| folder.best(role, &program));
        found.min_by_key(|neighbour| neighbour.doubt.is_some())
    };
    package.neighbours = roles.iter().filter(|_| source.is_some()).filter_map(best_for).collect();
    let Folder { path, is_shared, .. } = folders.swap_remove(0);
    let needs_label = is_shared || (package.format == Format::Plain && may_get_other_problems(&path, &program));
    let prefix = if needs_label { format!("{}_", program.stem) } else { String::new() };
    package.paths.beside = Some(Beside { source: source.map(Path::to_owned), folder: path, is_shared, prefix });
}

/// Whether a source is named like a checker, an interactor or a generator, and so is no solution.
pub fn is_named_as_tool(source: &Path) -> bool {
    let stem = Solution::new(source, Path::new("")).stem;
    let tools = Role::ALL.into_iter().filter(|&role| role != Role::Trusted);
    // `a_gen` is a generator, but `oxygen` and `spell_check` are the names of problems, and so is `checker/checker`.
    let is_letter = |label: String| label.is_empty() || (label.len() <= 2 && stem.contains(SEPARATORS));
    let folder = paths::real(source).and_then(|file| Some(paths::name_of(file.parent()?)));
    folder.as_ref() != Some(&stem)
        && tools.flat_map(Role::names).any(|name| label_in(&stem, name).is_some_and(is_letter))
}

/// An author's problem has a data folder, generated cases or solutions, and names its programs in its manifest.
fn is_contestants(package: &Package) -> bool {
    let (paths, programs) = (&package.paths, &package.programs);
    let has_solutions = programs.reference.is_some() || !programs.submissions.is_empty();
    match package.format {
        _ if paths.archive.is_some() => false,
        Format::Native if paths.data != paths.root || !package.generated.is_empty() => false,
        Format::Native => is_received(&paths.root) || !has_solutions,
        format => format == Format::Plain,
    }
}

/// `b.cpp` may join `a.cpp` in its folder, unless that is named after `a` too.
fn may_get_other_problems(folder: &Path, program: &Solution) -> bool {
    let folder_name = paths::name_of(&paths::real(folder).unwrap_or_default());
    program.by_name.is_some() && Name::new(&folder_name, true).label() != program.by_name
}

struct Folder {
    path: PathBuf,
    /// The sources in it, other than the program.
    programs: Vec<Solution>,
    /// It is not only this problem's, so a file has to be named after the source.
    is_shared: bool,
}

/// A file that is named for a role. The best is the least.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Candidate<'a> {
    is_unlabelled: bool,
    /// The place of its name among those of the role.
    rank: usize,
    path: &'a Path,
}

impl Folder {
    fn new(path: PathBuf, program: &Solution, package: &Package) -> Self {
        let names = paths::or_dot(&path).read_dir().into_iter().flatten().flatten().map(|entry| entry.file_name());
        let files = names.filter(|name| Some(name.as_os_str()) != program.path.file_name()).map(|name| path.join(name));
        let programs: Vec<_> =
            files.filter(|file| is_program(file)).map(|file| Solution::new(&file, Path::new(""))).collect();
        let is_shared = match (paths::real(&path), paths::real(&package.paths.root)) {
            (Some(folder), Some(root)) if package.format == Format::Native && folder.starts_with(&root) => false,
            (Some(folder), Some(root)) => {
                let is_around_cases = root.parent() == Some(&folder) && is_named_for_cases(&paths::name_of(&root));
                !(folder.starts_with(&root) || is_around_cases)
                    || has_other_cases(&folder, program, package)
                    || has_other_problems(program, &programs)
            }
            _ => true,
        };
        Self { path, programs, is_shared }
    }

    fn best(&self, role: Role, program: &Solution) -> Option<Neighbour> {
        let mut candidates = Vec::new();
        for file in &self.programs {
            let mut readings =
                role.names().iter().enumerate().filter_map(|(rank, name)| Some((rank, label_in(&file.stem, name)?)));
            if let Some((rank, label)) =
                readings.find(|(_, label)| label.is_empty() || names_problem_of(label, program))
            {
                candidates.push(Candidate { is_unlabelled: label.is_empty(), rank, path: &file.path });
            }
        }
        candidates.sort();
        let (best, others) = candidates.split_first()?;
        let rival = others.first().filter(|other| (other.is_unlabelled, other.rank) == (best.is_unlabelled, best.rank));
        let flag = role.flag();
        let doubt = if best.is_unlabelled && self.is_shared {
            let own_name = format!("{}_{}", program.stem, paths::name_of(best.path));
            Some(format!(
                "it may be for another problem; if it is not, rename it to {own_name}, or give it with {flag}"
            ))
        } else if let Some(rival) = rival {
            Some(format!("{} could be meant too; remove one, or give one with {flag}", paths::name_of(rival.path)))
        } else {
            doubt_about_code(role, best.path).map(|why| format!("{why}; if it is one, give it with {flag}"))
        };
        Some(Neighbour { role, path: best.path.to_owned(), is_labelled: !best.is_unlabelled, doubt })
    }
}

/// A compiled program does not count, since it may be older than its source. `check.sh` is nearly always a script for testing.
fn is_program(file: &Path) -> bool {
    let name = paths::name_of(file);
    let is_excluded = [".h", ".hh", ".hpp", ".inc", "check.sh"].iter().any(|end| name.ends_with(end));
    source_text::is_source(&name) && !is_excluded && !is_hidden_or_backup(&name) && file.is_file()
}

/// What a stem has besides a role's name: `a` in `a_brute`, `aBrute` and `brute_a`, and nothing in `brute`.
fn label_in(stem: &str, role_name: &str) -> Option<String> {
    let stem = stem.to_lowercase();
    let after = || stem.strip_prefix(role_name).filter(|rest| rest.starts_with(SEPARATORS));
    Some(stem.strip_suffix(role_name).or_else(after)?.trim_matches(SEPARATORS).to_owned())
}

/// `a` names the problem of `a.cpp`, `a_v2.cpp` and `a/main.cpp`, but `a_big` does not.
fn names_problem_of(label: &str, program: &Solution) -> bool {
    let name = Name::new(label, false);
    let is_only_a_label = |found: &Label| match found {
        Label::Letter(_, digit) => label.chars().count() == 1 + usize::from(digit.is_some()),
        Label::Words(words) => *words == name.words,
    };
    // A source that has a label of its own may be in the folder of a whole contest, such as `r2/a.cpp`.
    let own = program.by_name.as_ref().or(program.by_folder.last());
    label == program.stem.to_lowercase()
        || name.label().is_some_and(|found| is_only_a_label(&found) && Some(&found) == own)
}

fn has_other_cases(folder: &Path, program: &Solution, package: &Package) -> bool {
    let left_out = package.cases.iter().filter(|case| package.choice.left_out.contains(&case.name));
    let places: HashSet<_> = left_out.filter_map(|case| case.input.path()?.parent()).collect();
    let is_in_own_folder = !program.by_folder.is_empty() && program.folder != Path::new("");
    (package.choice.has_several_problems && !is_in_own_folder)
        || places.into_iter().filter_map(paths::real).any(|place| place.starts_with(folder))
}

/// Whether the sources are named after several problems. Beside `a.cpp` or `sol.cpp`, `tree.cpp` is more likely a second try.
fn has_other_problems(program: &Solution, others: &[Solution]) -> bool {
    let mut letters =
        others.iter().chain([program]).filter_map(|it| it.by_name.as_ref()).filter(|label| label.is_letter());
    let has_several_letters = letters.next().is_some_and(|first| letters.any(|other| other != first));
    let is_other_problem = |other: &Solution| match (&program.by_name, &other.by_name) {
        (Some(Label::Words(own)), Some(Label::Words(words))) => {
            !own.starts_with(words) && !words.starts_with(own) && other.reads_input()
        }
        _ => false,
    };
    let numbers: HashSet<_> = others.iter().chain([program]).filter_map(|it| problem_number(&it.stem)).collect();
    has_several_letters || numbers.len() > 1 || others.iter().any(is_other_problem)
}

/// The number in `2` or `task2`. That of `sol2` counts tries.
fn problem_number(stem: &str) -> Option<u32> {
    let stem = stem.to_lowercase();
    ["", "task", "problem"].iter().find_map(|word| stem.strip_prefix(word)?.trim_matches(SEPARATORS).parse().ok())
}

/// Contestants give the same names to their own scripts for stress testing.
fn doubt_about_code(role: Role, path: &Path) -> Option<&'static str> {
    static STARTS_PROGRAMS: LazyLock<Regex> = LazyLock::new(|| {
        let calls = r"(?m-u)\b(?:subprocess|ProcessBuilder|Command::new)\b|\b(?:system|popen) ?\(|(?:^|[\s;|(])\./\w";
        Regex::new(calls).expect("a valid pattern")
    });
    static READS_ARGUMENTS: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i-u)arg[sv]|argparse|ParamStr|\$\{?[123@]").expect("a valid pattern"));
    let code = source_text::start_of(path);
    match role {
        Role::Trusted => None,
        _ if STARTS_PROGRAMS.is_match(&code) => Some("it starts other programs, as a script for testing does"),
        Role::Checker if !READS_ARGUMENTS.is_match(&code) => Some("it does not read the files that its arguments name"),
        _ => None,
    }
}
