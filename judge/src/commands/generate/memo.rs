//! Remembers in the cache which cases are up to date, so that a second `gen` builds and runs nothing for them.

use super::disk::{Files, NewFile};
use super::targets::{Role, Target};
use crate::engine::ProblemContext;
use crate::error::Error;
use crate::exec::cache::{Digest, Key, Stamp};
use crate::exec::process::visible_entries;
use crate::model::{ANSWER, Data, GeneratedCase, INPUT, Source};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// For each file its extension, its digest and what it links to.
type Entry = (Stamp, Vec<(String, Digest, Option<PathBuf>)>);

pub struct Memo<'a> {
    context: &'a ProblemContext<'a>,
    /// They cover the compilers, the libraries and the modules too, as under `verify`.
    programs: HashMap<(Role, &'a Source), Option<Digest>>,
}

impl<'a> Memo<'a> {
    pub fn new(context: &'a ProblemContext<'a>, targets: &'a [Target]) -> Result<Self, Error> {
        let programs: HashSet<_> = targets.iter().flat_map(|target| programs_of(context, target)).collect();
        let programs = Vec::from_iter(programs);
        let digests = context.engine.each(programs.len(), |at| {
            let (role, source) = programs[at];
            let how = match role {
                Role::Generator => context.generator_context(),
                Role::Solution => context.build_context(false),
                Role::Tool => context.tool_context(),
            };
            context.digest_of(source, how)
        })?;
        Ok(Self { context, programs: programs.into_iter().zip(digests).collect() })
    }

    /// Covers all that the case's files are made from. `original` has the files that it links to.
    pub fn key(&self, target: &Target, original: Option<&Files>) -> Digest {
        let problem = self.context.problem;
        let programs: Vec<_> = programs_of(self.context, target).map(|program| self.programs[&program]).collect();
        let given = target.case.files.values().chain(&target.stored_input).filter_map(Data::path).cloned();
        let folders = target.settings.iter().flat_map(|it| &it.files).flat_map(|folder| visible_entries(folder));
        let linked: Vec<_> = original.into_iter().flatten().map(|(_, file)| (&file.path, file.digest)).collect();
        // Its `paths` differ once it is on disk, although the places are the same.
        let GeneratedCase { files, links, is_declared, hashes, name: _, same_as: _, solution: _, paths: _ } =
            &target.case;
        let places = [INPUT, ANSWER].map(|extension| std::path::absolute(target.path(extension)).ok());
        let key = Key::new("generated case").value(&(files, links, is_declared, hashes, places));
        let key = key.value(&(&target.settings, programs, linked));
        let spec = (problem.programs.spec.as_ref().map(|it| &it.text), &problem.programs.constants);
        let judging = (&problem.kind, &problem.io, problem.time_limit, &problem.language_limits);
        key.value(&(Stamp::of(given.chain(folders)), spec, judging)).digest()
    }

    /// The files on disk, if none has changed since they were stored under this key.
    pub fn get(&self, key: &Digest, target: &Target) -> Option<Files> {
        let (stamp, entries): Entry = self.context.engine.read_cached(key)?;
        let file = |(extension, digest, link): (String, _, _)| {
            let path = target.path(&extension);
            (extension, NewFile { content: Data::File(path.clone()), path, digest, link })
        };
        Some(entries.into_iter().map(file).collect()).filter(|files| stamp_of(files) == stamp)
    }

    pub fn put(&self, key: &Digest, files: &Files) {
        let entries = files.iter().map(|(extension, file)| (extension.clone(), file.digest, file.link.clone()));
        self.context.engine.write_cached::<Entry>(key, &(stamp_of(files), entries.collect()));
    }
}

/// All that have a say in one case.
fn programs_of<'a>(
    context: &ProblemContext<'a>,
    target: &'a Target,
) -> impl Iterator<Item = (Role, &'a Source)> + use<'a> {
    let validators = context.problem.programs.validators.iter().map(|it| &it.source);
    let tools = validators.chain(context.problem.kind.programs().map(|it| &it.source)).map(|tool| (Role::Tool, tool));
    let generator = target.generator().map(|generator| (Role::Generator, generator));
    generator.into_iter().chain(target.solution().map(|solution| (Role::Solution, solution))).chain(tools)
}

fn stamp_of(files: &Files) -> Stamp {
    Stamp::of(files.values().map(|file| &file.path))
}
