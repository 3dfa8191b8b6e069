//! Which programs are judged on which problems.

use super::Options;
use crate::commands::named::NamedProgram;
use crate::commands::session::{Loaded, Session, Setup};
use crate::error::Error;
use crate::formats::Location;
use crate::model::{Problem, Source};
use std::path::PathBuf;

pub struct Targets {
    pub locations: Vec<Location>,
    /// Each with the paths of its problems. In a workspace, each program's file name may name a different problem.
    programs: Vec<(NamedProgram, Vec<PathBuf>)>,
}

/// A program to judge on one problem.
pub struct Entry {
    pub source: Source,
    /// The command that judges it again.
    pub again: Option<String>,
}

impl Targets {
    pub fn find(session: &Session<'_>, options: &Options) -> Result<Self, Error> {
        let paths = options.programs.iter().map(|path| NamedProgram::path(path, options.language.as_deref()));
        let named = paths.chain(options.commands.iter().map(|line| NamedProgram::command(line)));
        let named = named.collect::<Result<Vec<_>, _>>()?;
        let locations = if named.is_empty() { session.locate(&[])? } else { Vec::new() };
        let mut targets = Self { locations, programs: Vec::new() };
        for program in named {
            let own = session.locate(std::slice::from_ref(&program.file))?;
            targets.programs.push((program, own.iter().map(|location| location.path.clone()).collect()));
            for location in own {
                if targets.locations.iter().all(|known| known.path != location.path) {
                    targets.locations.push(location);
                }
            }
        }
        Ok(targets)
    }

    fn path_of(&self, problem: &str) -> Option<&PathBuf> {
        self.locations.iter().find(|location| location.name == problem).map(|location| &location.path)
    }

    /// `-t` drops a problem in which it selects no case, which must not drop a program that was named.
    pub fn check_all_have_cases(&self, selected: &[&Problem], loaded: &Loaded) -> Result<(), Error> {
        let names = selected.iter().map(|it| &it.name).chain(loaded.unreadable.iter().map(|(name, _)| name));
        let remaining: Vec<_> = names.filter_map(|name| self.path_of(name)).collect();
        match self.programs.iter().find(|(_, own)| own.iter().all(|path| !remaining.contains(&path))) {
            Some((program, _)) => Err(Error::Usage(format!(
                "-t matches no case of the problem that {} is for; add a -t for it, or leave the program out",
                program.name()
            ))),
            None => Ok(()),
        }
    }

    /// The named programs that are for this problem or, if none was named, its reference.
    pub fn entries(&self, problem: &Problem, setup: &Setup, options: &Options) -> Vec<Entry> {
        let path = self.path_of(&problem.name);
        let again = |words: &[String]| {
            let choice = match &setup.problems[..] {
                [only] if self.locations.len() == 1 => Some(only.clone()),
                [] if self.locations.len() == 1 || !words.is_empty() => None,
                _ => path.map(|path| path.display().to_string()),
            };
            let choice = choice.iter().flat_map(|problem| ["-p", problem]);
            let command = ["judge", "run"].into_iter().chain(words.iter().map(String::as_str)).chain(choice);
            shlex::try_join(command.chain(options.verdict_flags.iter().map(String::as_str))).ok()
        };
        if self.programs.is_empty() {
            let reference = problem.programs.reference.clone();
            let reference = reference.map(|source| Source { language_is_exact: options.language.is_some(), ..source });
            return Vec::from_iter(reference.map(|source| Entry { source, again: again(&[]) }));
        }
        let own = self.programs.iter().filter(|(_, own)| path.is_none_or(|path| own.contains(path)));
        own.map(|(program, _)| Entry { source: program.source_for(problem), again: again(&program.words) }).collect()
    }
}
