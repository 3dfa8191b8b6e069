//! Which problem the name of a source, a folder or a case stands for.

use crate::formats::words::words;
use crate::formats::{paths, source_text};
use regex::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// Words that say what a file is, and not which problem it is for.
const COMMON_WORDS: &str = "sol soln solution solutions solve main code prog program src bin problem problems task \
    brute bf force bruteforce naive slow fast greedy dp correct good bad wrong ac wa tle old new copy final my alt \
    gen generator generate check checker validator interactor grader template debug lib stress random rand hack \
    test tests testcase testcases case cases sample samples example examples data secret extra custom manual \
    in out input output ans big small large max min edge tmp temp submit submission bundle bundled interact cpp py python java rust";

#[derive(Clone, Debug, PartialEq)]
pub enum Label {
    /// `b`, or `c2` for one version of a problem.
    Letter(char, Option<char>),
    /// `paint`, `1234A`.
    Words(Vec<String>),
}

impl Label {
    pub fn is_letter(&self) -> bool {
        matches!(self, Self::Letter(..))
    }
}

/// One part of a path, from its first word that is not common.
pub struct Name {
    pub words: Vec<String>,
    /// A digit that directly follows a single letter.
    digit: Option<char>,
    pub is_folder: bool,
}

fn is_common(word: &str) -> bool {
    !is_number(word) && COMMON_WORDS.split_whitespace().any(|other| other == word)
}

fn is_number(word: &str) -> bool {
    word.bytes().all(|byte| byte.is_ascii_digit())
}

/// It names a problem only as a folder: `1.py` is not the only program for `1.in`.
fn is_short_number(words: &[String]) -> bool {
    matches!(words, [only] if is_number(only) && only.len() < 4)
}

/// Whether a source with this stem is named after a problem.
pub fn names_a_problem(stem: &str) -> bool {
    Name::new(stem, false).label().is_some()
}

/// Whether a source with this stem is named by a problem's letter.
pub fn is_lettered(stem: &str) -> bool {
    let name = Name::new(stem, false);
    name.letter().is_some() && name.core()[1..].iter().all(|word| is_number(word))
}

/// Whether a case's file has the name of this source's problem, and no number of its own.
pub fn is_named_only_after(case: &str, source: &str) -> bool {
    let (case, source) = (Name::new(case, false), Name::new(source, false));
    source.label().is_some() && !case.core().is_empty() && source.core().starts_with(case.core())
}

/// What the name of a new case starts with, so that this source chooses it.
pub fn case_prefix(source: &Path) -> String {
    let stem = source.file_stem().unwrap_or_default().to_string_lossy();
    if names_a_problem(&stem) { format!("{stem}_") } else { String::new() }
}

impl Name {
    pub fn new(part: &str, is_folder: bool) -> Self {
        let all = words(part);
        let mut start = all.iter().take_while(|word| is_common(word)).count();
        if start > 0
            && all[start..].iter().all(|word| is_number(word))
            && !(is_folder && ["problem", "task"].contains(&&*all[0]))
        {
            // As in `sol2` and `sample-1`, but not `problem2/`.
            start = all.len();
        }
        let words = all[start..].to_vec();
        let digit = match &words[..] {
            [letter, digit, ..] if digit.len() == 1 && part.to_lowercase().contains(&format!("{letter}{digit}")) => {
                digit.chars().next().filter(char::is_ascii_digit)
            }
            _ => None,
        };
        Self { words, digit, is_folder }
    }

    /// The parts of a case's name.
    pub fn of_case(name: &str) -> impl Iterator<Item = Self> {
        let count = name.split('/').count();
        name.split('/').enumerate().map(move |(at, part)| Self::new(part, at + 1 < count))
    }

    pub fn letter(&self) -> Option<char> {
        // `P1001` is a problem's number, but `a001` is a case's.
        let is_numbered = self.words.get(1).is_some_and(|it| is_number(it) && it.len() > 3 && !it.starts_with('0'));
        self.words.first()?.parse().ok().filter(|letter: &char| letter.is_ascii_alphabetic() && !is_numbered)
    }

    /// In the name of a case. The digit of `c2.in` is more likely the number of a case.
    pub fn version(&self) -> Option<char> {
        self.digit.filter(|_| self.is_folder || self.words.len() > 2)
    }

    /// Whether it is one of a series, as `b/1` and `b_1` are, and `b` and `b_max` may not be.
    pub fn is_in_series(&self) -> bool {
        let rest = &self.words[1..];
        rest.iter().all(|word| is_number(word) || is_common(word))
            && (self.is_folder || rest.iter().any(|it| is_number(it)))
    }

    /// Without the common words at its end, or a version such as `v2`.
    pub fn core(&self) -> &[String] {
        let mut words = &self.words[..];
        loop {
            words = match words {
                [front @ .., last] if is_common(last) => front,
                [front @ .., v, number] if v == "v" && is_number(number) && !front.is_empty() => front,
                _ => return words,
            }
        }
    }

    /// What a source or a folder of this name is for.
    pub fn label(&self) -> Option<Label> {
        if let Some(letter) = self.letter() {
            return Some(Label::Letter(letter, self.digit));
        }
        let words = Some(self.core()).filter(|words| !words.is_empty())?;
        (self.is_folder || !is_short_number(words)).then(|| Label::Words(words.to_vec()))
    }

    /// With `is_strict`, nothing may follow the label that could describe a case of another problem.
    pub fn has(&self, label: &Label, is_strict: bool) -> bool {
        match label {
            Label::Letter(letter, _) => self.letter() == Some(*letter),
            Label::Words(words) => self.words.strip_prefix(&words[..]).is_some_and(|rest| {
                (self.is_folder || !is_short_number(words))
                    && (!is_strict || rest.iter().all(|it| is_number(it) || is_common(it)))
            }),
        }
    }
}

/// A source, and what its name and its folders say.
pub struct Solution {
    pub path: PathBuf,
    /// Below the plain folder. Empty if it is at the top, or outside.
    pub folder: PathBuf,
    pub stem: String,
    pub by_name: Option<Label>,
    pub by_folder: Vec<Label>,
}

impl Solution {
    /// The program that the user named, which may be anywhere.
    pub fn named(path: &Path, root: &Path) -> Self {
        let real = |path: &Path| paths::or_dot(path).canonicalize().unwrap_or_else(|_| path.to_owned());
        let folder = real(if path.is_dir() { path } else { path.parent().unwrap_or(path) });
        match folder.strip_prefix(real(root)) {
            Ok(below) => Self::new(path, below),
            Err(_) => {
                let by_folder = Vec::from_iter(Name::new(&paths::name_of(&folder), true).label());
                Self { by_folder, ..Self::new(path, Path::new("")) }
            }
        }
    }

    pub fn new(path: &Path, folder: &Path) -> Self {
        let stem = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self {
            path: path.to_owned(),
            folder: folder.to_owned(),
            by_name: Name::new(&stem, false).label(),
            by_folder: folder.iter().filter_map(|part| Name::new(&part.to_string_lossy(), true).label()).collect(),
            stem,
        }
    }

    pub fn labels(&self) -> impl Iterator<Item = &Label> {
        self.by_name.iter().chain(&self.by_folder)
    }

    /// A generator reads nothing, and the cases named after it are for another program.
    pub fn reads_input(&self) -> bool {
        static CALLS: LazyLock<Regex> = LazyLock::new(|| {
            let calls = r"\b(?:cin|stdin|scanner|gets|getline|getchar)\b|\b(?:f?scan|read|input)\w*[(!]|system\.in|open\(0|^\s*read ";
            Regex::new(&format!("(?i-u){calls}")).expect("a valid pattern")
        });
        let is_comment = |line: &&str| ["# ", "//", "/*", "*"].iter().any(|mark| line.starts_with(mark));
        source_text::start_of(&self.path)
            .lines()
            .map(str::trim)
            .filter(|line| !is_comment(line))
            .any(|line| CALLS.is_match(line))
    }
}
