//! One run of one program, before anything is checked.

use super::Content;
use super::verdict::{Signs, fault};
use crate::error::{Error, IoContext};
use crate::exec::compile::Program;
use crate::exec::process::{End, Folder, Launch, RunStats, Worker, blob};
use crate::judging::checker::CheckResult;
use crate::judging::compare::{clip, visible};
use crate::model::Limits;
use std::os::fd::AsFd;

pub struct Execution {
    pub stats: RunStats,
    pub output: Content,
    pub output_size: u64,
}

impl Execution {
    pub fn run(worker: &Worker<'_>, launch: Launch, folder: &Folder, input: &mut Content) -> Result<Self, Error> {
        let output = blob().context(|| "make a buffer for the output".into())?;
        input.as_input(|input| worker.start(launch, folder, input, output.as_fd(), None))?;
        Self::with_output(worker.finish()?, output.into())
    }

    pub(super) fn with_output(stats: RunStats, mut output: Content) -> Result<Self, Error> {
        Ok(Self { stats, output_size: output.size().context(|| "measure the output".into())?, output })
    }

    /// What went wrong with the run itself, if anything.
    pub fn fault(&self, program: &Program, limits: Limits) -> Option<CheckResult> {
        let mut signs = Signs { output_size: self.output_size, ..Signs::default() };
        if let Some(language) = program.language.as_ref().filter(|_| self.stats.end != End::Exited(0)) {
            let stderr = self.stderr(program);
            signs.exception = language.exception(&stderr).map(|exception| clip(&visible(exception.as_bytes()), 300));
            signs.out_of_memory = language.ran_out_of_memory(&stderr);
        }
        fault(&self.stats, &signs, limits)
    }

    /// Names the program's files as the user knows them.
    pub fn stderr(&self, program: &Program) -> String {
        let stderr = String::from_utf8_lossy(&self.stats.stderr);
        match program.folder() {
            Some(folder) => stderr.replace(&format!("{}/", folder.display()), ""),
            None => stderr.into_owned(),
        }
    }
}
