//! Submissions in verdict folders, and what each folder asks of them.

use super::error::nearest;
use super::guard::PathGuard;
use super::{Error, paths, tag};
use crate::model::Verdict::{Accepted, CompileError, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer};
use crate::model::{Bound, Expectation, Ignored, Origin, Problem, Requirement, ScoreRule, Source, Submission, Verdict};
use std::path::{Path, PathBuf};

/// Kattis has no verdicts for memory and output: a program that goes past either limit crashes or is cut off.
pub const CRASHES: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];
pub const FAILURES: [Verdict; 5] = [WrongAnswer, TimeLimit, RuntimeError, MemoryLimit, OutputLimit];

const FOLDERS: [&str; 10] = [
    "accepted",
    "partially_accepted",
    "wrong_answer",
    "time_limit_exceeded",
    "run_time_error",
    "memory_limit_exceeded",
    "output_limit_exceeded",
    "compile_error",
    "rejected",
    "brute_force",
];

/// What a verdict folder is about.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reading {
    /// The verdict of the whole run.
    Overall,
    /// Each case: some get the folder's verdict, and the others pass.
    EveryCase,
}

/// The standard folder that `name` means.
pub fn standard_folder(name: &str) -> Option<&'static str> {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let short = match letters(name).as_str() {
        "ac" | "correct" | "ok" => "accepted",
        "pac" | "partial" => "partially_accepted",
        "wa" | "wrong" => "wrong_answer",
        "tle" | "timelimit" => "time_limit_exceeded",
        "rte" | "re" | "runerror" => "run_time_error",
        "mle" | "memorylimit" => "memory_limit_exceeded",
        "ole" | "outputlimit" => "output_limit_exceeded",
        "ce" => "compile_error",
        _ => name,
    };
    FOLDERS
        .into_iter()
        .find(|folder| strsim::damerau_levenshtein(&letters(short), &letters(folder)) <= folder.len() / 8)
}

pub fn requirement(folder: &str, reading: Reading) -> Requirement {
    let none = Requirement::default();
    let (verdicts, bound) = match folder {
        "accepted" if reading == Reading::EveryCase => {
            return Requirement { permitted: vec![Accepted], bound: Some(Bound::Lower), ..none };
        }
        "accepted" => {
            let best = Some(ScoreRule::Best);
            return Requirement { overall: vec![Accepted], score: best, bound: Some(Bound::Lower), ..none };
        }
        "partially_accepted" => return Requirement { score: Some(ScoreRule::Partial), ..none },
        "compile_error" => return Requirement { overall: vec![CompileError], ..none },
        "wrong_answer" => (vec![WrongAnswer], Some(Bound::Lower)),
        "time_limit_exceeded" => (vec![TimeLimit], Some(Bound::Upper)),
        "run_time_error" => (CRASHES.to_vec(), Some(Bound::Lower)),
        "memory_limit_exceeded" => (vec![MemoryLimit], None),
        "output_limit_exceeded" => (vec![OutputLimit], None),
        "brute_force" => ([&[TimeLimit][..], &CRASHES].concat(), None),
        _ => (FAILURES.to_vec(), None),
    };
    match reading {
        Reading::Overall => {
            Requirement { overall: verdicts, bound: bound.filter(|bound| *bound == Bound::Upper), ..none }
        }
        Reading::EveryCase => {
            Requirement { permitted: [&[Accepted][..], &verdicts].concat(), required: verdicts, bound, ..none }
        }
    }
}

pub fn is_header(path: &Path) -> bool {
    path.extension().is_some_and(|end| ["h", "hh", "hpp", "inc"].iter().any(|header| end == *header))
}

/// The programs in a folder: not its notes, its disabled sources, or binaries left by a build.
pub fn programs(folder: &Path, ignored: &mut Vec<Ignored>) -> Result<Vec<PathBuf>, Error> {
    const NOT_SOURCES: &str =
        "md txt yaml yml json pdf png in ans out o class exe log dSYM disabled template tooslow old ignore";
    let (programs, others): (Vec<_>, Vec<_>) = paths::children(folder)?.into_iter().partition(|path| {
        let is_note = path.extension().is_some_and(|end| NOT_SOURCES.split(' ').any(|other| end == other))
            || paths::name_of(path).to_lowercase().starts_with("readme");
        let is_empty = path.is_dir() && paths::children(path).is_ok_and(|inside| inside.is_empty());
        !is_note && !is_empty && !is_header(path) && !paths::is_binary_program(path)
    });
    ignored.extend(others.into_iter().map(|path| Ignored { path, reason: "not a program's source".to_owned() }));
    Ok(programs)
}

/// Every submission below `submissions/`. One that neither its folder nor a tag labels has no requirement yet.
pub fn submissions(
    problem: &mut Problem,
    reading: Reading,
    guard: Option<&PathGuard>,
) -> Result<Vec<Submission>, Error> {
    let mut submissions = Vec::new();
    for folder in programs(&paths::join(&problem.root, "submissions"), &mut Vec::new())? {
        let (label, found) = match folder.is_dir() {
            true => (paths::name_of(&folder), programs(&folder, &mut problem.ignored)?),
            false => (String::new(), vec![folder.clone()]),
        };
        let standard = standard_folder(&label);
        for path in found {
            let name = Path::new(&label).join(paths::name_of(&path)).display().to_string();
            let tagged =
                guard.map_or(Ok(()), |guard| guard.check_all(&path)).and_then(|()| tag::expected_results(&path));
            let expectation = match (tagged, standard) {
                (Err(error), _) => {
                    error.warn("program-left-out", problem);
                    continue;
                }
                (Ok(Some(tagged)), _) => tagged,
                (Ok(None), Some(standard)) => {
                    Expectation { label: label.clone(), requirements: vec![requirement(standard, reading)] }
                }
                (Ok(None), None) => Expectation { label: label.clone(), requirements: Vec::new() },
            };
            submissions.push(Submission { source: Source::new(name, Origin::Path(path)), expectation });
        }
        if let Some(standard) = standard.filter(|standard| *standard != label && label.len() > 3) {
            Error::new(&folder, format!("is read as `{standard}`")).help("rename it").warn("misspelt-folder", problem);
        }
    }
    Ok(submissions)
}

/// Keeps the submissions of which something is expected, and picks a reference among them if there is none.
pub fn adopt(problem: &mut Problem, submissions: Vec<Submission>) {
    let (labelled, mut others): (Vec<_>, Vec<_>) =
        submissions.into_iter().partition(|submission| !submission.expectation.requirements.is_empty());
    others.dedup_by(|a, b| a.expectation.label == b.expectation.label);
    for Submission { source, expectation } in others {
        let path = source.path();
        let near = nearest(&expectation.label, &FOLDERS).unwrap_or("rejected");
        let unlabelled = match path.parent().filter(|_| !expectation.label.is_empty()) {
            Some(folder) => Error::new(folder, "names no verdict, so its submissions are left out"),
            None => Error::new(&path, "is in no verdict folder, so it is left out"),
        };
        unlabelled.help(format!("use a folder such as `{near}`")).warn("unknown-folder", problem);
    }
    let likely_fastest = |source: &&Source| {
        let end = source.name.rsplit('.').next();
        ["cpp", "cc", "c", "rs", "py", "java"].iter().position(|known| end == Some(known)).unwrap_or(usize::MAX)
    };
    let accepted = labelled.iter().filter(|submission| submission.expectation.is_accepted());
    let best = accepted.map(|submission| &submission.source).min_by_key(likely_fastest).cloned();
    problem.reference = problem.reference.take().or(best);
    problem.submissions = labelled;
}
