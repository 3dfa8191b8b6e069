//! The verdict folders, and what each requires of its submissions.

use crate::model::Verdict::{Accepted, CompileError, MemoryLimit, OutputLimit, RuntimeError, TimeLimit, WrongAnswer};
use crate::model::{Bound, Format, Package, Requirement, Scope, ScoreRule, Verdict};

/// Kattis has no verdicts for memory and output: a program that exceeds either limit has a run-time error.
pub const CRASHES: [Verdict; 3] = [RuntimeError, MemoryLimit, OutputLimit];
pub const FAILURES: [Verdict; 5] = [WrongAnswer, TimeLimit, RuntimeError, MemoryLimit, OutputLimit];

pub const FOLDERS: [&str; 10] = [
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

/// What a verdict folder applies to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LabelScope {
    /// The verdict of the whole run.
    Overall,
    /// Each case: some get the folder's verdict, and the others pass.
    EveryCase,
}

/// Whether the format itself gives a meaning to a folder of exactly this name.
pub fn is_defined_by(format: Format, folder: &str) -> bool {
    const NOT_IN_NEWER_KATTIS: [&str; 4] =
        ["partially_accepted", "memory_limit_exceeded", "output_limit_exceeded", "compile_error"];
    FOLDERS.contains(&folder) && !(format.is_newer_kattis() && NOT_IN_NEWER_KATTIS.contains(&folder))
}

/// The standard folder that `name` means.
pub fn standard_folder(name: &str) -> Option<&'static str> {
    let letters = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
    let short = match letters(name).as_str() {
        "ac" | "correct" | "ok" => "accepted",
        "pac" | "partial" => "partially_accepted",
        "wa" | "wrong" | "nooutput" => "wrong_answer",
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

pub fn requirement(folder: &str, scope: LabelScope) -> Requirement {
    let none = Requirement::default();
    let (verdicts, bound) = match folder {
        "accepted" if scope == LabelScope::EveryCase => {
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
    match scope {
        LabelScope::Overall => {
            Requirement { overall: verdicts, bound: bound.filter(|bound| *bound == Bound::Upper), ..none }
        }
        LabelScope::EveryCase => {
            Requirement { permitted: [&[Accepted][..], &verdicts].concat(), required: verdicts, bound, ..none }
        }
    }
}

/// A rule for a subtask of our own format, whose name need not be a folder. `None` if none of that name has cases.
pub fn for_subtask(name: &str, rule: Requirement, package: &Package) -> Option<Requirement> {
    let group = package.scoring.root.subgroups().find(|group| group.name == name && package.format.is_native())?;
    let cases = package.cases[group.span()].iter().map(|case| case.name.clone()).collect();
    Some(Requirement { scope: Scope::try_from(globset::escape(name)).ok(), cases: Some(cases), ..rule })
}
