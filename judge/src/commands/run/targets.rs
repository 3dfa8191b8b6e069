//! Which programs are judged on which problems.

use super::options::Options;
use crate::commands::command_line;
use crate::commands::named::NamedProgram;
use crate::commands::session::{Loaded, Session, Setup};
use crate::error::Error;
use crate::formats::{Location, names_a_problem};
use crate::model::{Neighbour, Problem, Source};
use std::ffi::OsString;

pub struct Targets {
    /// Their names differ. A plain folder has one for each set of cases that a program chooses.
    pub locations: Vec<Location>,
    /// Each with the indices of its problems. Each program's file name may name a different problem.
    programs: Vec<(NamedProgram, Vec<usize>)>,
}

/// A program to judge on one problem.
pub struct Entry {
    pub source: Source,
    /// The command that judges it again.
    pub again: Option<String>,
}

impl Targets {
    pub fn find(session: &Session<'_>, options: &Options) -> Result<Self, Error> {
        let (language, bin) = (options.language.as_deref(), options.bin.as_deref());
        let paths = options.programs.iter().map(|path| NamedProgram::path(path, language)?.with_bin(bin));
        let named = paths.chain(options.commands.iter().map(|line| NamedProgram::command(line)));
        let named = named.collect::<Result<Vec<_>, _>>()?;
        let mut locations = if named.is_empty() { session.locate(&[])? } else { Vec::new() };
        let mut found = Vec::new();
        for (index, program) in named.iter().enumerate() {
            for location in session.locate(std::slice::from_ref(&program.file))? {
                let choice = (named.len() > 1).then(|| OwnChoice::of(session, &location)).flatten();
                found.push((index, location, choice.unwrap_or_default()));
            }
        }
        // A program that chooses nothing, such as `brute.py`, joins the others if they all choose the same.
        found.sort_by_key(|(.., choice)| (choice.cases.is_none(), choice.neighbours.is_empty()));
        let mut programs: Vec<_> = named.into_iter().map(|program| (program, Vec::new())).collect();
        let mut choices = Vec::new();
        for (program, mut location, choice) in found {
            let same: Vec<_> = (0..locations.len()).filter(|&at| locations[at].path == location.path).collect();
            let known = same.iter().find(|&&at| choice.joins(&choices[at], same.len() == 1));
            programs[program].1.push(known.copied().unwrap_or(locations.len()));
            if known.is_none() {
                if locations.iter().any(|other| other.name == location.name) {
                    location.name = format!("{} ({})", location.name, programs[program].0.name());
                }
                locations.push(location);
                choices.push(choice);
            }
        }
        locations.iter_mut().for_each(|location| location.focus.wants_none = options.input.is_some());
        Ok(Self { locations, programs })
    }

    fn index_of(&self, problem: &str) -> Option<usize> {
        self.locations.iter().position(|location| location.name == problem)
    }

    pub fn location_of(&self, problem: &str) -> &Location {
        &self.locations[self.index_of(problem).expect("a problem has the name of its location")]
    }

    fn programs_for(&self, problem: &str) -> impl Iterator<Item = &NamedProgram> {
        let index = self.index_of(problem);
        self.programs.iter().filter(move |(_, own)| index.is_some_and(|it| own.contains(&it))).map(|it| &it.0)
    }

    /// In the order of `entries`. `None` stands for the reference.
    pub fn sources_for(&self, problem: &str) -> Vec<Option<&Source>> {
        if self.programs.is_empty() {
            vec![None]
        } else {
            self.programs_for(problem).map(|it| Some(&it.source)).collect()
        }
    }

    /// `-t` drops a problem in which it selects no case, which must not drop a program that was named.
    pub fn check_all_have_cases(&self, selected: &[&Problem], loaded: &Loaded) -> Result<(), Error> {
        let names = selected.iter().map(|it| &it.name).chain(loaded.unreadable.iter().map(|(name, _)| name));
        let remaining: Vec<_> = names.filter_map(|name| self.index_of(name)).collect();
        match self.programs.iter().find(|(_, own)| own.iter().all(|index| !remaining.contains(index))) {
            Some((program, _)) => Err(Error::Usage(format!(
                "-t matches no case of the problem that {} is for; add a -t for it, or leave the program out",
                program.name()
            ))),
            None => Ok(()),
        }
    }

    /// The named programs that are for this problem or, if none was named, its reference.
    pub fn entries(&self, problem: &Problem, setup: &Setup, options: &Options) -> Vec<Entry> {
        let again = |program: &[OsString]| {
            let choice = match &setup.problems[..] {
                [only] if self.locations.len() == 1 => Some(only.into()),
                [] if self.locations.len() == 1 || !program.is_empty() => None,
                _ => Some(self.location_of(&problem.name).path.clone().into()),
            };
            let mut words: Vec<OsString> = vec!["judge".into(), "run".into()];
            words.extend_from_slice(program);
            words.extend(choice.into_iter().flat_map(|problem| ["-p".into(), problem]));
            words.extend(options.verdict_flags.iter().map(Into::into));
            options.input.is_none().then(|| command_line::join(words))
        };
        if self.programs.is_empty() {
            let reference = problem.programs.reference.clone();
            let is_exact = |source: &Source| source.language_is_exact || options.language.is_some();
            let reference = reference.map(|source| Source { language_is_exact: is_exact(&source), ..source });
            return Vec::from_iter(reference.map(|source| Entry { source, again: again(&[]) }));
        }
        let own = self.programs_for(&problem.name);
        own.map(|program| Entry { source: program.source_for(problem), again: again(&program.words) }).collect()
    }
}

/// What a program's name chooses in a plain folder.
#[derive(Default)]
struct OwnChoice {
    /// The cases and their settings, if it chooses any.
    cases: Option<String>,
    /// The checker and the interactor beside it.
    neighbours: Vec<Neighbour>,
    /// Its name is that of a problem, so the checker of another name is not for it.
    names_a_problem: bool,
}

impl OwnChoice {
    fn of(session: &Session<'_>, location: &Location) -> Option<Self> {
        let package = location.is_plain().then(|| session.read(location).ok())??;
        let choice = &package.choice;
        let names: Vec<_> =
            package.cases.iter().map(|case| &case.name).filter(|it| !choice.left_out.contains(*it)).collect();
        let has_chosen = !choice.own.is_empty() || !choice.saved.is_empty() || names.is_empty();
        Some(Self {
            cases: has_chosen.then(|| format!("{names:?} {:?}", package.stated)),
            neighbours: package.neighbours.iter().filter(|neighbour| neighbour.doubt.is_none()).cloned().collect(),
            names_a_problem: names_a_problem(&location.focus.source.as_ref()?.file_stem()?.to_string_lossy()),
        })
    }

    /// Whether the program is judged together with those of an earlier choice, which may be the only one in its folder.
    fn joins(&self, earlier: &Self, is_only_one: bool) -> bool {
        let takes_any_checker = self.neighbours.is_empty() && !self.names_a_problem;
        (self.cases == earlier.cases || (self.cases.is_none() && is_only_one))
            && (self.neighbours == earlier.neighbours || (takes_any_checker && is_only_one))
    }
}
