//! Completes a loaded problem: the cases that it only describes, its missing answers, and a derived time limit.

mod answers;
mod timing;

pub use timing::{needs_time, timing_terms};

use crate::engine::Engine;
use crate::error::IoContext;
use crate::exec::cache::{Digest, Key};
use crate::judging::case::{Content, RunLimits};
use crate::model::{Data, Event, Limits, Problem, Recipe, Source};
use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Process(#[from] crate::error::Error),
    /// One of the problem's own programs, or the trusted one, is at fault.
    #[error("{message}")]
    Program { path: PathBuf, message: String },
}

pub struct Preparation<'a> {
    pub engine: &'a Engine,
    /// A folder that outlives the problem, for the files made here.
    pub scratch: &'a Path,
    /// Gives every answer, in place of the answer files and the reference.
    pub against: Option<&'a Source>,
    pub raw: bool,
}

impl Preparation<'_> {
    pub fn complete(&self, problem: &mut Problem) -> Result<(), Error> {
        self.generate_inputs(problem)?;
        self.derive_time_limit(problem)?;
        self.compute_answers(problem)
    }

    pub fn generate_inputs(&self, problem: &mut Problem) -> Result<(), Error> {
        let recipes = problem.cases.iter().enumerate().filter_map(|(index, case)| match &case.input {
            Data::Generated(recipe) => Some((index, recipe.clone())),
            _ => None,
        });
        let recipes: Vec<_> = recipes.collect();
        let files = self.engine.each(recipes.len(), |at| self.generate(&recipes[at].1))?;
        recipes.iter().zip(files).for_each(|((index, _), file)| problem.cases[*index].input = Data::File(file));
        Ok(())
    }

    fn generate(&self, Recipe { generator, args }: &Recipe) -> Result<PathBuf, Error> {
        self.engine.observe(Event::Status("generating cases".into()));
        let at_fault = |message| Error::Program { path: generator.path(), message };
        let program = self
            .engine
            .build_tool(generator)?
            .map_err(|why| at_fault(format!("{} cannot be built: {why}", generator.name)))?;
        let key = Key::new("generated").value(&(program.digest, args)).digest();
        if let Some(path) = self.recall(&key)? {
            return Ok(path);
        }
        let output = self.engine.output_of(generator, args, &mut Content::empty())?.map_err(at_fault)?;
        Ok(self.keep(Some(&key), output)?)
    }

    /// A file of the cache, under a second name where eviction cannot take it.
    fn recall(&self, key: &Digest) -> Result<Option<PathBuf>, crate::error::Error> {
        let Some(entry) = self.engine.cache.get(key) else { return Ok(None) };
        let (cached, path) = (entry.files.join("data"), self.scratch.join(key.to_hex().as_str()));
        match std::fs::hard_link(&cached, &path) {
            Err(error) if error.kind() != ErrorKind::AlreadyExists => {
                let mut file = File::open(&cached).context(|| format!("read {}", cached.display()))?.into();
                self.write(&mut file).map(Some)
            }
            _ => Ok(Some(path)),
        }
    }

    /// Writes a file, and with a `key` caches it too.
    fn keep(&self, key: Option<&Digest>, mut content: Content) -> Result<PathBuf, crate::error::Error> {
        if let Some(key) = key {
            self.engine.cache.publish(key, |files| content.copy_to(&mut File::create(files.join("data"))?))?;
            if let Some(path) = self.recall(key)? {
                return Ok(path);
            }
        }
        self.write(&mut content)
    }

    fn write(&self, content: &mut Content) -> Result<PathBuf, crate::error::Error> {
        let file = tempfile::NamedTempFile::new_in(self.scratch).and_then(|file| Ok(file.keep()?));
        let written = file.and_then(|(mut file, path)| content.copy_to(&mut file).map(|()| path));
        written.context(|| format!("write a file in {}", self.scratch.display()))
    }
}

/// A trusted solution may be a slow one, so it gets far more than a submission.
pub fn trusted_terms(problem: &Problem) -> RunLimits {
    let (own, tool) = (problem.limits, Limits::TOOL);
    RunLimits::of(Limits {
        time: tool.time.max(own.time * 5),
        memory: tool.memory.max(own.memory),
        output: tool.output.max(own.output),
    })
}
