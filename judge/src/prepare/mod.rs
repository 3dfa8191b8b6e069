//! Completes a loaded problem: the cases that it only describes, its missing answers, and a derived time limit.

mod timing;

use crate::cache::Key;
use crate::model::{Data, Event, Finding, Limits, Problem, Recipe, Severity, Source};
use crate::process::{self, Doing};
use crate::schedule::{Docket, Engine};
use crate::trial::{Content, Terms};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Process(#[from] process::Error),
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
        let entry = match self.engine.cache.get(&key) {
            Some(entry) => entry,
            None => {
                let mut output = self.engine.output_of(generator, args, &mut Content::empty())?.map_err(at_fault)?;
                self.engine.cache.publish(&key, |files| output.copy_to(&mut File::create(files.join("data"))?))?
            }
        };
        // A second name, where eviction cannot take it.
        let (cached, path) = (entry.files.join("data"), self.scratch.join(key.to_hex().as_str()));
        if !path.exists() {
            let linked = std::fs::hard_link(&cached, &path).or_else(|_| std::fs::copy(&cached, &path).map(drop));
            linked.doing(|| format!("write {}", path.display()))?;
        }
        Ok(path)
    }

    pub fn compute_answers(&self, problem: &mut Problem) -> Result<(), Error> {
        let wanted = |index: &usize| self.against.is_some() || problem.cases[*index].answer.is_none();
        let wanted: Vec<_> = (0..problem.cases.len()).filter(wanted).collect();
        // An interactor with no checker behind it needs no answer.
        let needs_none = problem.interactor.is_some() && problem.checkers.is_empty();
        let Some(source) = self.against.or(problem.reference.as_ref()).filter(|_| !wanted.is_empty() && !needs_none)
        else {
            return Ok(());
        };
        let source = Arc::new(source.clone());
        let at_fault = |message| Error::Program { path: source.path(), message };
        self.engine.observe(Event::Status(format!("computing answers with {}", source.name)));
        let docket = Docket::new(self.engine, problem, self.raw);
        let referee = docket.referee()?.map_err(|why| at_fault(why.to_string()))?;
        let program = self.engine.build_solution(&source, problem, false)?;
        let program = program
            .map_err(|why| at_fault(format!("{}, which gives the answers, cannot be built: {why}", source.name)))?;
        let answers = self.engine.each(wanted.len(), |at| {
            let solved =
                self.engine.sharing(|| referee.solve(&program, &problem.cases[wanted[at]], trusted_terms(problem)))?;
            let write = |mut output: Content| {
                let (mut file, path) = tempfile::NamedTempFile::new_in(self.scratch)?.keep()?;
                output.copy_to(&mut file).map(|()| path)
            };
            match solved {
                Ok(output) => write(output).map(Ok).doing(|| format!("write an answer in {}", self.scratch.display())),
                Err(failure) => Ok(Err(failure)),
            }
        })?;
        drop(docket);
        for (index, answer) in wanted.into_iter().zip(answers) {
            let case = &mut problem.cases[index];
            (case.answer, case.answered_by) = (None, None);
            match answer {
                Ok(path) => (case.answer, case.answered_by) = (Some(Data::File(path)), Some(source.clone())),
                Err(failure) => {
                    let message = format!(
                        "{} gives no answer to {}: {}, {}",
                        source.name, case.name, failure.verdict, failure.message
                    );
                    // A checker would take the lack of an answer for an empty one.
                    if !problem.checkers.is_empty() {
                        return Err(at_fault(message));
                    }
                    problem.findings.push(Finding::new(
                        Severity::Warning,
                        "no-answer",
                        &problem.name,
                        &source.path(),
                        message,
                    ));
                }
            }
        }
        Ok(())
    }
}

/// A trusted solution may be a slow one, so it gets far more than a submission.
pub fn trusted_terms(problem: &Problem) -> Terms {
    let (own, tool) = (problem.limits, Limits::TOOL);
    Terms::of(Limits {
        time: tool.time.max(own.time * 5),
        memory: tool.memory.max(own.memory),
        output: tool.output.max(own.output),
    })
}
