//! Remembers in the cache which cases are up to date, so that a second `gen` builds and runs nothing for them.

use super::disk::{Files, NewFile};
use super::targets::Target;
use crate::engine::ProblemContext;
use crate::error::Error;
use crate::exec::cache::{Digest, Key, Stamp};
use crate::exec::compile::BuildContext;
use crate::exec::process::visible_entries;
use crate::model::{ANSWER, Data, GeneratedCase, INPUT, Source};
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

/// For each file its extension, its digest and what it links to.
type Entry = (Stamp, Vec<(String, Digest, Option<PathBuf>)>);

pub struct Memo<'a> {
    context: &'a ProblemContext<'a>,
    /// Of their sources, which needs no build.
    programs: HashMap<&'a Source, Option<Digest>>,
}

impl<'a> Memo<'a> {
    pub fn new(context: &'a ProblemContext<'a>, targets: &'a [Target]) -> Result<Self, Error> {
        let solutions: HashSet<_> = targets.iter().filter_map(Target::solution).collect();
        let tools = targets.iter().filter_map(Target::generator).chain(checking_programs(context));
        let sources = Vec::from_iter(tools.chain(solutions.iter().copied()).collect::<HashSet<_>>());
        let digests = context.engine.each(sources.len(), |at| {
            let (source, compiler) = (sources[at], &context.engine.compiler);
            let is_solution = solutions.contains(source);
            if compiler.is_cargo(source) {
                // Only its build knows the crates that it depends on.
                let build = if is_solution { context.build_solution(source) } else { context.build_generator(source) }?;
                return Ok(build.ok().map(|program| program.digest));
            }
            let build = if is_solution { context.build_context(false) } else { BuildContext::default() };
            compiler.content(source, &build).map(Some)
        })?;
        Ok(Self { context, programs: sources.into_iter().zip(digests).collect() })
    }

    /// Covers all that the case's files are made from. `original` has the files that it links to.
    pub fn key(&self, target: &Target, original: Option<&Files>) -> Digest {
        let problem = self.context.problem;
        let sources = target.generator().into_iter().chain(target.solution()).chain(checking_programs(self.context));
        let programs: Vec<_> = sources.map(|source| self.programs[source]).collect();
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

fn checking_programs<'a>(context: &ProblemContext<'a>) -> impl Iterator<Item = &'a Source> + use<'a> {
    let validators = context.problem.programs.validators.iter().map(|it| &it.source);
    validators.chain(context.problem.kind.programs().map(|it| &it.source))
}

fn stamp_of(files: &Files) -> Stamp {
    Stamp::of(files.values().map(|file| &file.path))
}
