//! `judge add`: saves an input and its answer as the next case.

use super::files::{create_case, is_free, remove_leftovers};
use super::named::NamedProgram;
use super::session::{Session, Setup};
use crate::error::{Error, IoContext};
use crate::exec::process::real;
use crate::formats::{case_prefix, is_named_only_after, names_a_problem};
use crate::model::{Choice, Format, Problem, TestCase};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

/// The files of a case that does not exist yet.
pub struct NewCase {
    pub input: PathBuf,
    pub answer: PathBuf,
    /// An interactor reads only the input, and a case with an answer would look like the statement's dialogue.
    pub is_interactive: bool,
    /// Only the numbers below this folder count cases.
    data: PathBuf,
}

impl NewCase {
    /// Named like the last case of the program's problem, with the next number.
    pub fn next(setup: &Setup, program: Option<&NamedProgram>) -> Result<Self, Error> {
        let (problem, choice) = Session::open(setup)?.load_one(program)?;
        Self::next_in(&problem, &choice, program)
    }

    /// Like `next`, for a problem that is loaded already.
    pub fn next_in(problem: &Problem, choice: &Choice, program: Option<&NamedProgram>) -> Result<Self, Error> {
        let source = program.map(|it| &*it.file);
        if problem.paths.archive.is_some() || problem.format == Format::Polygon {
            let help = "run it with --input, or keep it in a folder of your own";
            return Err(Error::Usage(format!("a case cannot be added to a zip or a Polygon package; {help}")));
        }
        if problem.format == Format::Task {
            let help = "run it with --input, or save it and name it in gen/GEN with a `#COPY:` line";
            return Err(Error::Usage(format!("a task's cases are numbered by subtask, so none can be added; {help}")));
        }
        let case = Self::starting_point(problem, choice, source)?;
        remove_leftovers(&case.input.with_file_name(""));
        case.first_free()
    }

    /// This case or the next one whose files do not exist.
    fn first_free(mut self) -> Result<Self, Error> {
        while !(is_free(&self.input)
            && is_free(&self.answer)
            && ["ans", "out"].iter().all(|end| is_free(&self.input.with_extension(end))))
        {
            let next = with_next_number(&self.input, &self.data).zip(with_next_number(&self.answer, &self.data));
            (self.input, self.answer) =
                next.ok_or_else(|| Error::Usage(format!("cannot number a case after {}", self.input.display())))?;
        }
        Ok(self)
    }

    /// The files to count on from.
    fn starting_point(problem: &Problem, choice: &Choice, source: Option<&Path>) -> Result<Self, Error> {
        let data = problem.paths.data.strip_prefix(".").unwrap_or(&problem.paths.data);
        let is_interactive = problem.takes_only_inputs();
        let first = |folder: &Path, prefix: &str| Self {
            input: folder.join(format!("{prefix}1.in")),
            answer: folder.join(format!("{prefix}1.ans")),
            is_interactive,
            data: problem.paths.data.clone(),
        };
        let is_own = |case: &&TestCase| choice.own.is_empty() || choice.own.contains(&case.name);
        let cases: Vec<_> = problem.cases.iter().filter(is_own).filter(|case| case.input.path().is_some()).collect();
        let is_for_some_problem = |case: &&TestCase| case.name.split('/').any(names_a_problem);
        if problem.format == Format::Plain && choice.own.is_empty() {
            let without_numbers = |case: &TestCase| case.name.replace(|c: char| c.is_ascii_digit(), "");
            let mut named = problem
                .cases
                .iter()
                .filter(is_for_some_problem)
                .filter(|it| it.name.ends_with(char::is_numeric))
                .map(without_numbers);
            match source {
                None if named.next().is_some_and(|first| named.any(|other| other != first)) => {
                    return Err(Error::Usage(
                        "the cases here are for several problems; name the source, as in `judge add a.cpp`".into(),
                    ));
                }
                Some(source) if cases.iter().all(is_for_some_problem) => {
                    // A case in a project's sources would hide the others from a judge that is started there.
                    let holds_sources =
                        |it: &Path| real(it).is_some_and(|it| it.ends_with("src") || it.ends_with("src/bin"));
                    let folder = source.parent().filter(|it| is_below(it, data) && !holds_sources(it));
                    return Ok(first(folder.unwrap_or(data), &case_prefix(source)));
                }
                _ => {}
            }
        }
        let prefix = source.map(case_prefix).unwrap_or_default();
        let numbered = cases.iter().rev().find_map(|case| {
            let (input, answer) = (case.input.path()?.clone(), case.answer.as_ref()?.path()?.clone());
            let next = with_next_number(&answer, data).and(with_next_number(&input, data))?;
            counts_cases(&input, &next, source).then_some(Self {
                input,
                answer,
                is_interactive,
                data: problem.paths.data.clone(),
            })
        });
        let last = cases.last().and_then(|case| case.input.path());
        let folder = last.and_then(|input| input.parent()).unwrap_or(data);
        let is_named =
            !choice.own.is_empty() && cases.last().is_some_and(|it| it.name.rsplit('/').take(1).any(names_a_problem));
        Ok(match numbered {
            // The names of generated and published cases mean something.
            _ if !problem.generated.is_empty() || !problem.format.is_native() => first(folder, "custom-"),
            Some(numbered) => numbered,
            None => first(folder, if is_named { &prefix } else { "" }),
        })
    }

    /// Returns where it went: another judge may have taken the number while the user typed.
    pub fn save(mut self, input: &[u8], answer: Option<&[u8]>) -> Result<Self, Error> {
        loop {
            self = self.first_free()?;
            match create_case((&self.input, input), answer.map(|bytes| (self.answer.as_path(), bytes))) {
                Err(error)
                    if error.kind() == ErrorKind::AlreadyExists && !(is_free(&self.input) && is_free(&self.answer)) => {
                }
                written => return written.context(|| format!("write {}", self.input.display())).map(|()| self),
            }
        }
    }
}

/// Whether the number in which these paths differ is a case's. That of `day1/input.txt` or `1234A.in` is a problem's.
fn counts_cases(input: &Path, next: &Path, source: Option<&Path>) -> bool {
    let stem = |path: &Path| path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let folder = input.parent().unwrap_or(input);
    if Some(folder) == next.parent() {
        return source.is_none_or(|source| !is_named_only_after(&stem(input), &stem(source)));
    }
    let is_like_input = stem(input).to_lowercase().starts_with("in");
    is_like_input && stem(folder).parse::<u16>().is_ok() && source.is_none_or(|source| !is_below(source, folder))
}

fn is_below(path: &Path, folder: &Path) -> bool {
    real(path).zip(real(folder)).is_some_and(|(path, folder)| path.starts_with(folder))
}

/// Adds 1 to the last number in a case's path, and keeps its leading zeros.
fn with_next_number(path: &Path, data: &Path) -> Option<PathBuf> {
    let (below, whole) = (path.strip_prefix(data).unwrap_or(path).to_str()?, path.to_str()?);
    let suffix = &below[below.rfind(|c: char| c.is_ascii_digit())? + 1..];
    let numbered = whole.strip_suffix(suffix)?;
    let prefix = numbered.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = &numbered[prefix.len()..];
    Some(format!("{prefix}{:01$}{suffix}", digits.parse::<u64>().ok()?.checked_add(1)?, digits.len()).into())
}
