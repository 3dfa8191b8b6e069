//! One run of one program, before anything is checked.

use super::Content;
use super::verdict::{Signs, fault};
use crate::checker::Ruling;
use crate::compare::{clip, visible};
use crate::compile::Program;
use crate::model::Limits;
use crate::process::{Doing, End, Error, Facts, Folder, Launch, Worker, blob};
use std::os::fd::AsFd;

pub struct Execution {
    pub facts: Facts,
    pub output: Content,
    pub output_size: u64,
}

impl Execution {
    pub fn run(worker: &Worker<'_>, launch: Launch, folder: &Folder, input: &mut Content) -> Result<Self, Error> {
        let output = blob().doing(|| "make a buffer for the output".into())?;
        input.as_input(|input| worker.start(launch, folder, input, output.as_fd(), None))?;
        Self::with_output(worker.finish()?, output.into())
    }

    pub(super) fn with_output(facts: Facts, mut output: Content) -> Result<Self, Error> {
        Ok(Self { facts, output_size: output.size().doing(|| "measure the output".into())?, output })
    }

    /// What went wrong with the run itself, if anything.
    pub fn fault(&self, program: &Program, limits: Limits) -> Option<Ruling> {
        let mut signs = Signs { output_size: self.output_size, ..Signs::default() };
        if let Some(language) = program.language.as_ref().filter(|_| self.facts.end != End::Exited(0)) {
            let stderr = self.stderr(program);
            signs.exception = language.exception(&stderr).map(|exception| clip(&visible(exception.as_bytes()), 300));
            signs.out_of_memory = language.ran_out_of_memory(&stderr);
        }
        fault(&self.facts, &signs, limits)
    }

    /// Names the program's files as the user knows them.
    pub fn stderr(&self, program: &Program) -> String {
        let stderr = String::from_utf8_lossy(&self.facts.stderr);
        match program.folder() {
            Some(folder) => stderr.replace(&format!("{}/", folder.display()), ""),
            None => stderr.into_owned(),
        }
    }
}
